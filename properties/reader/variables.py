"""Give each variable of a claim its type and its range, and catch the names that are typos."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction

from properties.logic.ranges import Range
from properties.logic.symbols import BINDERS
from properties.logic.terms import APPLICATIONS, TRUE, Call, Lambda, Name, Number, Relation, Term
from properties.logic.typesetting import GREEK
from properties.models.domains import narrowed
from properties.models.exact import rational
from properties.models.unrolling import INDEXED, limits_of
from properties.reader.operators import SIDE
from properties.reader.quantifiers import Condition, indices_in
from properties.reader.scope import suggestion
from properties.reader.texts import Texts

_COUNT = Range(1, integer=True)
_USUALLY_REAL, _OFTEN_COUNTS = frozenset("xyzu"), frozenset("NMTKnmk")


def function_names(*terms: Term) -> set[str]:
    """The names of the sequences, the random variables and the unknown functions."""
    return {str(value.parts[0]) for term in terms for value in term.calls(*APPLICATIONS)}


def numbers_in(*terms: Term) -> set[str]:
    """The names that stand as numbers. One may be the name of a function as well."""

    def headless(part: Term) -> Term:
        is_value = isinstance(part, Call) and part.function in APPLICATIONS
        return Call("+", part.parts[1:]) if is_value else part

    return {name for term in terms for name in term.rewrite(headless).names} - {SIDE.name}


def ranges_of(
    texts: Texts,
    terms: Sequence[Term],
    conditions: Sequence[Condition],
    usual: Mapping[str, Range],
    computed: Collection[str],
) -> dict[str, Range]:
    """Narrowed by the conditions. `terms` holds all else that the claim says."""
    assumed = [c.proposition for c in conditions if isinstance(c.proposition, Relation)]
    counts, whole = (
        set(counts_in([*terms, *assumed])),
        set(counts_in([*terms, *assumed], strictly=True)),
    )
    laws = [law for term in terms for law in term.calls("Normal", "all")]
    types, ranges = texts.types, {}
    for name in sorted(numbers_in(*terms, *assumed) - {*computed}):
        span = usual.get(name, _COUNT if name.startswith("|") or name in counts else Range())
        lows, highs = _written_ends(name, assumed)
        if name not in usual and not lows and _is_positive(name, [*assumed, *laws], texts):
            span = Range(0, low_open=True)
        kind = (
            "integer"
            if any(_declared_integer(a) == name for a in assumed)
            else types.get(Name(name), "")
        )
        is_integer = kind == "integer"
        if kind not in ("real", "integer"):
            is_integer = _guessed_integer(
                name,
                span,
                [*lows, *highs],
                kind == "interval",
                name in counts,
                name in whole,
                texts,
            )
        if (
            lows
            or kind in ("real", "interval")
            or (types.get(Name(name)) == "integer" and name in texts.scope.declared)
        ):
            span = Range()
        elif (highs and name in texts.scope.declared) or any(
            (rational(r.right) or 0) > (span.high or 0) for r in highs
        ):
            span = replace(span, high=None, high_open=False)
        elif types.get(Name(name)) == "integer" and not span.integer:
            span = Range()
        if span.integer and not is_integer:
            span = Range(1 if name in counts else 0, low_open=name not in counts)
        ranges[name] = span.whole if is_integer else span
    for condition in conditions:
        if isinstance(condition.proposition, Relation):
            ranges = narrowed(ranges, condition.proposition)
        for name in (name for name in ranges if ranges[name].is_empty):
            advice = (
                f" Its usual range is {usual[name].describe(name)}, which `let` can change."
                if name in usual
                else ""
            )
            condition.source.fail(f"no value of {name} satisfies the assumptions.{advice}", 0)
    return ranges


def _written_ends(name: str, assumed: Sequence[Relation]) -> tuple[list[Relation], list[Relation]]:
    """The comparisons with a number that bound it from below, and those that do from above."""
    x, lows, highs = Name(name), [], []
    for relation in (r for a in assumed for r in (a, a.mirrored)):
        if relation.left == x and not relation.right.names and relation.operator != "!=":
            lows += [relation] * (relation.operator[0] in ">=")
            highs += [relation] * (relation.operator[0] in "<=")
        elif relation.left == Call("abs", (x,)) and relation.operator[0] == "<":
            lows.append(relation)
    return lows, highs


def _is_positive(name: str, assumed: Sequence[Term], texts: Texts) -> bool:
    """The σ of a variance σ² is positive. An ε′, a δ_1 or the B of a bound B² may be meant so."""
    x, stem = Name(name), _stem(name)
    if x in texts.types:
        return False
    if any(law.parts[-1] == x**2 for term in assumed for law in term.calls("Normal")):
        return True
    if stem == "sigma":
        return any(x**2 in term.walk() for term in assumed)
    source, at = texts.place_of(name)
    is_fixed = any(isinstance(r, Relation) and r.operator == "==" and x in r.parts for r in assumed)
    bounds = (r.ascending for term in assumed for r in term.walk() if isinstance(r, Relation))
    is_root = any(r.right == x**2 and r.operator in ("<", "<=") for r in bounds)
    is_like = (is_root or stem in ("epsilon", "delta")) and not is_fixed
    return is_like and source.takes_second(at, f"let {name} real", f"{name} > 0")


def _stem(name: str) -> str:
    return name.rstrip("'").partition("_")[0]


def _guessed_integer(
    name: str,
    span: Range,
    ends: Sequence[Relation],
    is_interval: bool,
    counts: bool,
    must: bool,
    texts: Texts,
) -> bool:
    """For a name whose type is not given. Where the other type is natural too, that is a choice."""
    values = [rational(end.right) for end in ends]
    is_between = any(x is None or x % 1 for x in values) or any(
        end.left != Name(name) for end in ends
    )
    is_strict = any(end.operator == ">" for end in ends)
    written = Range(integer=True)
    for end, value in zip(ends, values, strict=True):
        written = written.narrowed(end.operator, value) if value is not None else written
    is_tiny = written.is_empty or (is_interval and (written.high or 2) <= 1)
    if must or name.startswith("|"):
        return True
    if counts:
        guess, is_open = True, name in _USUALLY_REAL or (is_between and not span.integer)
    elif not span.integer:
        guess, is_open = (
            False,
            _stem(name) in _OFTEN_COUNTS and not is_between and not is_tiny and bool(ends),
        )
    elif is_tiny or (name == "t" and (is_between or is_strict or is_interval)):
        return False
    else:
        guess = True
        is_open = (
            name == "t"
            or is_interval
            or any(e.left != Name(name) for e in ends)
            or (is_strict and name != "n")
        )
    source, at = texts.place_of(name)
    readings = f"let {name} integer", f"let {name} real"
    return guess != (is_open and source.takes_second(at, *readings[:: 1 if guess else -1]))


def counts_in(terms: Sequence[Term], *, strictly: bool = False) -> Iterator[str]:
    """The names that stand where an integer is meant, or `strictly` where one is needed."""
    for term in terms:
        places = [index for _, index in indices_in(term)]
        places += [x for whole in term.calls("binom") for x in whole.parts]
        places += [whole.parts[1] for whole in term.calls("Binomial", "binomial_cdf")]
        places += [limits_of(whole)[1] for whole in term.calls("recurrence")]
        places += [
            end
            for w in term.calls(*INDEXED, "independent_family", "same_law")
            if not strictly or indices_in(w)
            for end in limits_of(w)
        ]
        places += [] if strictly else [whole.parts[0] for whole in term.calls("factorial")]
        yield from (name for place in places for name in _whole_names(place) if name in term.names)


def _whole_names(place: Term) -> Iterator[str]:
    """The T of T, 2T or T − 1, but not the α of αn."""
    match place:
        case Name(name):
            yield name
        case Call("+" | "-", parts) if place.is_integer(place.names):
            for part in parts:
                yield from _whole_names(part)
        case Call("*", (Number(factor), Name(name))) if Fraction(factor).denominator == 1:
            yield name


def _declared_integer(assumption: Relation) -> str:
    """The j of `j == floor(j)`, or else the empty text."""
    for side in (assumption.left, assumption.right):
        rounded = {Call("floor", (side,)), Call("ceil", (side,))}
        is_rounded = not rounded.isdisjoint((assumption.left, assumption.right))
        if isinstance(side, Name) and assumption.operator == "==" and is_rounded:
            return side.name
    return ""


def open_thresholds(conditions: Sequence[Condition], others: Sequence[Term]) -> set[str]:
    """Each n_0 of which only n ≥ n_0 is said. That is how one writes "for large n"."""
    terms = [*(c.proposition for c in conditions), *others]
    bounds = [c.proposition for c in conditions if isinstance(c.proposition, Relation)]
    return {
        name
        for bound in bounds
        for name in bound.names
        if re.fullmatch(r"\w+_0|N", name)
        and Name(name) in bound.parts
        and all(isinstance(side, Name) for side in bound.parts)
        and bound.operator != "=="
        and not any(
            name in term.names and term.names != {name} for term in terms if term is not bound
        )
        and not any(name in term.names for term in others)
    }


def reject_bound_names(conditions: Sequence[Condition], asserted: Sequence[Term]) -> None:
    """With y = x² assumed, the y of dy/dx is meant to vary, and would be held constant."""
    free = frozenset[str]().union(*(term.names for term in asserted))
    for whole in (whole for term in asserted for whole in term.calls(*BINDERS)):
        x, ends = (
            whole.binder.variables[0],
            [p.names for p in whole.parts if not isinstance(p, Lambda)],
        )
        for condition in (c for c in conditions if x in c.proposition.names):
            is_bare = whole.function == "sup" and whole.parts[1] == Lambda((x,), TRUE)
            if is_bare and x not in free:
                cause = f"the supremum binds {x}: write its range under it, as in sup_{{{x} > 0}}"
                condition.source.fail(cause, condition.at)
            is_equation = getattr(condition.proposition, "operator", "") == "=="
            tied = (condition.proposition.names & whole.binder.names).difference(*ends)
            for name in sorted(tied) if is_equation or x not in free else ():
                cause = f"{name} is tied to {x} here, and would not vary with it"
                condition.source.fail(f"{cause}: write {name}({x}) = … with let", condition.at)


def reject_typos(
    texts: Texts,
    asserted: Sequence[Term],
    assumed: Sequence[Term],
    usual: Sequence[str],
    homes: Mapping[str, str],
) -> None:
    """`homes` gives a subject over which each computed name has a value."""
    stated, given = numbers_in(*asserted), numbers_in(*assumed)
    subjects = [*texts.assumed.types, *texts.declared.types, *texts.declared.subjects]
    mentioned = {*usual, *counts_in([*asserted, *assumed])}.union(
        *(subject.names for subject in subjects)
    )
    mentioned |= {name for name in stated if Name(name) in texts.assumed.subjects}
    mentioned |= {
        n for term in asserted for whole in term.calls("derivative") for n in whole.parts[1].names
    }
    for name in sorted((stated | given) - mentioned, key=lambda n: texts.place_of(n)[1]):
        source, column = texts.place_of(name)
        advice = suggestion(name, [*usual, *stated, *given])
        if name.startswith("|"):
            continue
        if name not in given:
            advice = f' It has a value with over = "{homes[name]}".' if name in homes else advice
            remedy = f' Declare a new one with let, such as "{name} real > 0".'
            source.fail(f"unknown name {name!r}, a likely typo.{advice}{remedy}", column)
        is_lone = (
            name not in stated and sum(t == name for s in texts.scope.uses for t in s.tokens) == 1
        )
        is_word = (
            len(name) > 1
            and name.isalpha()
            and name not in GREEK
            and Name(name) not in texts.assumed.subjects
        )
        if is_lone and (is_word or (advice and len(name) > 2)):
            source.fail(f"{name!r} is used nowhere else, a likely typo.{advice}", column)
    known = function_names(*assumed, *texts.declared.subjects, *texts.assumed.subjects)
    for stem in sorted(
        {str(value.parts[0]) for term in asserted for value in term.entries} - known
    ):
        if stem in usual or not (len(stem) == 1 or stem in GREEK):
            source, column = texts.place_of(stem)
            remedy = f'Declare it with let, such as "{stem}_k > 0" or "{stem}_k = 2^-k"'
            source.fail(f"nothing is known of the sequence {stem}. {remedy}", column)
