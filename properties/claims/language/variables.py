"""Give each variable of a claim its type and its range, and catch the names that are typos."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from properties.claims.domains import narrowed
from properties.claims.language.texts import Texts
from properties.claims.subjects import SUBJECTS
from properties.formulas.expressions import BINDERS, Call, Expression, Name, Number, Relation
from properties.formulas.parsing.clauses import Comparison
from properties.formulas.parsing.scope import suggestion
from properties.formulas.parsing.spelling import GREEK
from properties.formulas.unrolling import limits_of
from properties.formulas.vocabulary import Range

_COUNT = Range(1, integer=True)


@dataclass(frozen=True)
class Variables:
    ranges: Mapping[str, Range]
    """Before the assumptions narrow them."""
    defaulted: frozenset[str]
    """Those whose type or range is a default, and not the author's word."""


def variables_of(
    texts: Texts,
    asserted: Sequence[Relation],
    assumed: Sequence[Relation],
    usual: Mapping[str, Range],
    computed: Collection[str],
) -> Variables:
    relations = (*asserted, *assumed)
    names = frozenset[str]().union(*(r.names for r in relations)) - {*computed}
    counts = set() if texts.is_explicit else set(counts_in(relations))
    types = texts.assumed.types | texts.declared.types
    ranges, defaulted = {}, set()
    for name in sorted(name for name in names if "#" not in name):
        is_declared = Name(name) in texts.declared.subjects
        is_bounded = any(Name(name) in (r.left, r.right) for r in assumed)
        span = usual.get(name, _COUNT if name.startswith("|") else Range())
        if name in counts and name not in usual:
            span = Range(integer=True) if is_bounded else _COUNT
        if kind := types.get(Name(name)):
            span = Range(integer=kind == "integer")
        else:
            defaulted.add(name)
            if is_declared or kind is not None:
                span = _overridden(span, name, assumed)
        if any(_declared_integer(assumption) == name for assumption in assumed):
            span = span.whole
            defaulted.discard(name)
        ranges[name] = span
    mentioned = {*usual, *computed, *counts, *(n for n in names if n.startswith("|"))}
    mentioned.update(*(subject.names for subject in (*types, *texts.declared.subjects)))
    for relation in asserted:
        mentioned |= {name for name in relation.names if Name(name) in texts.assumed.subjects}
    _reject_typos(texts, asserted, assumed, mentioned, [*usual, *computed])
    return Variables(ranges, frozenset(defaulted))


def _overridden(span: Range, name: str, assumed: Sequence[Relation]) -> Range:
    """A range of the author's replaces the usual one. An upper bound alone keeps the lower end."""
    rising = [relation.ascending for relation in assumed]
    has_low = any(r.right == Name(name) for r in rising)
    if not has_low and any(r.left == Name(name) for r in rising):
        return replace(span, high=None, high_open=False)
    return Range(integer=span.integer) if has_low else span


def narrowed_by(ranges: Mapping[str, Range], conditions: Sequence[Comparison]) -> dict[str, Range]:
    parameters = dict(ranges)
    for condition in conditions:
        parameters = narrowed(parameters, condition.relation)
        for name in (name for name in parameters if parameters[name].is_empty):
            cause = f"no value of {name} satisfies the assumptions."
            if ranges[name] != Range():
                cause += f" Its range is {ranges[name].describe(name)}, which `let` can change."
            condition.source.fail(cause, 0)
    return parameters


def counts_in(relations: Sequence[Relation]) -> Iterator[str]:
    """The names that stand where only an integer makes sense."""
    for part in (part for relation in relations for part in relation.walk()):
        if isinstance(part, Call):
            is_discrete = part.function in ("binom", "factorial") or part.function.endswith("_")
            places = part.arguments if is_discrete else ()
            for place in limits_of(part) if part.function in BINDERS else places:
                yield from _whole_names(place)


def _whole_names(place: Expression) -> Iterator[str]:
    """The T of T, 2T or T − 1, but not the α of αn."""
    match place:
        case Name(name):
            yield name
        case Call("+" | "-", parts) if place.is_integer(place.names):
            for part in parts:
                yield from _whole_names(part)
        case Call("*", (Number(factor), Name(name))) if factor.denominator == 1:
            yield name


def _declared_integer(assumption: Relation) -> str:
    """The j of `j == floor(j)`, or else the empty text."""
    for side in (assumption.left, assumption.right):
        rounded = {Call("floor", (side,)), Call("ceil", (side,))}
        is_rounded = not rounded.isdisjoint((assumption.left, assumption.right))
        if isinstance(side, Name) and assumption.operator == "==" and is_rounded:
            return side.name
    return ""


def _reject_typos(
    texts: Texts,
    asserted: Sequence[Relation],
    assumed: Sequence[Relation],
    mentioned: Collection[str],
    usual: Sequence[str],
) -> None:
    stated = frozenset[str]().union(*(relation.names for relation in asserted))
    given = frozenset[str]().union(*(relation.names for relation in assumed))
    for name in sorted((stated | given) - {*mentioned}, key=lambda n: texts.place_of(n)[1]):
        source, column = texts.place_of(name)
        advice = suggestion(name, [*usual, *stated, *given])
        if "#" in name:
            continue
        if name not in given:
            homes = [home for home, subject in SUBJECTS.items() if name in subject.computed]
            advice = f' It has a value with over = "{homes[0]}".' if homes else advice
            remedy = f' Declare a new one with let, such as "{name} real > 0".'
            source.fail(f"unknown name {name!r}, a likely typo.{advice}{remedy}", column)
        is_lone = (
            name not in stated and sum(t == name for s in texts.scope.uses for t in s.tokens) <= 1
        )
        is_word = len(name) > 1 and name.isalpha() and name not in GREEK and not texts.is_explicit
        if is_lone and (is_word or (advice and len(name) > 2)):
            source.fail(f"{name!r} is used nowhere else, a likely typo.{advice}", column)
    bound = {term.function for relation in assumed for term in relation.terms}
    bound |= {term.function for subject in texts.declared.subjects for term in subject.terms}
    for stem in sorted({term.function for r in asserted for term in r.terms} - bound):
        if stem[:-1] in usual or not (len(stem) == 2 or stem[:-1] in GREEK):
            source, column = texts.place_of(stem)
            remedy = f'Declare it with let, such as "{stem}k > 0" or "{stem}k = 2^-k"'
            source.fail(f"nothing is known of the sequence {stem[:-1]}. {remedy}", column)
    for name in sorted((stated | given) & texts.scope.called):
        source, column = texts.place_of(name)
        if not texts.is_explicit:
            source.fail(f"{name} stands both as a function and as a variable", column)
