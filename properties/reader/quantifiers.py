"""Tell a condition on every index or point from one on a single value, and give it its range."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction

from properties.logic.ranges import Range
from properties.logic.symbols import within
from properties.logic.terms import (
    INF,
    OUTCOME,
    TRUE,
    Call,
    Name,
    Relation,
    Term,
    call,
    conjunction,
    conjuncts,
    for_all,
    implication,
    number,
    unused,
)
from properties.models.exact import rational
from properties.models.unrolling import INDEXED, limits_of
from properties.reader.conditions import INDEX
from properties.reader.names import NAMED_POINT
from properties.reader.source import Source
from properties.reader.texts import Texts

_FOR_ALL = r"(for\s+(all|every|each|any)\s|\\forall|∀)"


@dataclass(frozen=True)
class Condition:
    proposition: Term
    source: Source
    at: int


def indices_in(term: Term) -> list[tuple[str, Term]]:
    """Each sequence with its index, be it random or not."""
    values = [
        p
        for p in term.calls("entry", "apply")
        if p.function == "entry" or (len(p.parts) == 3 and p.parts[2] == Name(OUTCOME))
    ]
    return [(str(value.parts[0]), value.parts[1]) for value in values]


def _points_in(term: Term) -> set[str]:
    """The names that are, alone, the argument of an unknown function."""
    arguments = (
        x
        for value in term.calls("apply")
        if value.parts[-1] != Name(OUTCOME)
        for x in value.parts[1:]
    )
    return {x.name for x in arguments if isinstance(x, Name)}


def quantified(
    conditions: Sequence[Condition],
    asserted: Sequence[Relation],
    lengths: Mapping[str, tuple[Term, Term]],
    texts: Texts,
    usual: Mapping[str, Range],
) -> tuple[list[Condition], list[Term]]:
    """The conditions on single numbers, and the others, quantified where they need it."""
    statement = texts.statement
    free = frozenset[str]().union(*(relation.names for relation in asserted))
    running = [
        (
            c,
            sorted(
                {
                    *_running(c, conditions, asserted, free, statement),
                    *_universal(c, conditions, free, texts),
                }
            ),
        )
        for c in conditions
    ]
    all_running = {name for _, names in running for name in names}
    plain, general, ranges = [], [], list[Condition]()
    for condition, names in running:
        proposition = condition.proposition
        is_range = (
            not names
            and not proposition.calls("entry", "apply")
            and proposition.names & all_running
        )
        is_beside = any(
            other.source is condition.source and proposition.names & {*own}
            for other, own in running
        )
        if is_range and (
            proposition.names & all_running - free
            or (is_beside and condition.source is not statement)
        ):
            ranges.append(condition)
    first = _first_index(asserted, conditions)
    for condition, names in running:
        proposition = condition.proposition
        if condition in ranges:
            continue
        if not names and OUTCOME not in proposition.names and isinstance(proposition, Relation):
            plain.append(condition)
            continue
        proposition = for_all(OUTCOME, proposition) if OUTCOME in proposition.names else proposition
        for at, name in reversed(list(enumerate(names))):
            # A range that links two names stands with the inner one.
            own = [r for r in ranges if name in r.proposition.names]
            own = [r for r in own if r.proposition.names.isdisjoint(names[at + 1 :])]
            # A range that is written beside another condition belongs to that one.
            lone = [r for r in own if not any(r.source is c.source and n for c, n in running)]
            own = [r for r in own if r.source is condition.source] or lone
            is_said = name in texts.scope.universal.get(condition.source, ())
            if name in free and name in _points_in(proposition) and not (own or is_said):
                own = [c for c in conditions if c.proposition.names == {name}]
            guard = _range_of(
                name, condition.proposition, [r.proposition for r in own], lengths, first
            )
            if not any(name in index.names for _, index in indices_in(proposition)):
                guard = conjunction(
                    *_unwritten(name, guard, texts.types.get(Name(name)), usual), guard
                )
            guard = conjunction(guard, *_distinct(condition, name, names[:at], ranges))
            x = Name(unused("i", proposition.names)) if name == INDEX.name else Name(name)
            proposition = for_all(x.name, implication(guard, proposition).substitute({name: x}))
        general.append(proposition)
    return plain, list(dict.fromkeys(general))


def _distinct(
    condition: Condition, j: str, outer: Sequence[str], ranges: Sequence[Condition]
) -> Iterator[Term]:
    """A condition on A_i and A_j, such as A_i ∩ A_j = ∅, may be meant only for i ≠ j."""
    used = indices_in(condition.proposition)
    for i in outer:
        is_pair = any((stem, Name(i)) in used for stem, index in used if index == Name(j))
        is_open = is_pair and not any({i, j} <= r.proposition.names for r in ranges)
        readings = f"the case {i} = {j} as an assumption of its own", f"for all {i} != {j}"
        if is_open and condition.source.takes_second(condition.at, *readings):
            yield Relation(Name(i), "!=", Name(j))


def _universal(
    condition: Condition, conditions: Sequence[Condition], free: frozenset[str], texts: Texts
) -> Iterator[str]:
    """The plain numbers that a condition is about all of, as λ is in E[exp(λX)] ≤ exp(λ²)."""
    proposition, source = condition.proposition, condition.source
    if (source, condition.at) in texts.scope.guards or not isinstance(proposition, Relation):
        return
    said = texts.scope.universal.get(source, set()) & proposition.names
    is_plain = source is texts.statement or not proposition.calls("E", "apply", "entry")
    yield from (name for name in said if not (name in free and is_plain))
    ranged = texts.scope.ranged.get(source, set()) & proposition.names - said
    if source is not texts.statement and proposition.operator != "==":
        yield from () if is_plain else ranged
        for name in sorted((said & free) | (ranged - free)) if is_plain else ():
            first = f"the range of {name} as an assumption of its own"
            if source.takes_second(condition.at, first, f"for all {name}, under another name"):
                yield name
        said |= ranged
    heads = {str(value.parts[0]) for value in proposition.calls("apply", "entry")}
    others = [
        c.proposition.names
        for c in conditions
        if c is not condition and len(c.proposition.names) > 1
    ]
    inside = {name for mean in proposition.calls("E") for name in mean.names}
    inside |= {name for value in proposition.calls("apply") for name in value.parts[1].names}
    inside &= proposition.names - _points_in(proposition)
    inside -= {name for _, index in indices_in(proposition) for name in index.names}
    for name in sorted(inside.difference(said, free, heads, [OUTCOME, INDEX.name], *others)):
        if source.takes_second(condition.at, f"{name} in the statement too", f"for all {name}"):
            yield name


def _is_low(condition: Term, x: Name) -> bool:
    is_bound = isinstance(condition, Relation) and condition.operator != "!="
    return is_bound and condition.ascending.right == x  # type: ignore[attr-defined]


def _unwritten(
    name: str, written: Term, kind: str | None, usual: Mapping[str, Range]
) -> list[Term]:
    """The type and the usual range of a name that a condition is about all of."""
    x, span = Name(name), usual.get(name, Range())
    has_low = bool(kind) or any(_is_low(part, x) for part in conjuncts(written))
    is_integer = kind == "integer" or (not kind and span.integer and name != "t")
    return [
        *[call("integer", x)] * is_integer,
        *([] if has_low or name == "t" else span.relations(name)),
    ]


def _range_of(
    name: str,
    proposition: Term,
    written: Sequence[Term],
    lengths: Mapping[str, tuple[Term, Term]],
    first: Fraction,
) -> Term:
    """A condition holds wherever all the entries in it lie inside their sequences."""
    x, used = (
        Name(name),
        [(stem, index) for stem, index in indices_in(proposition) if name in index.names],
    )
    if not used:
        return conjunction(*written)
    has_low = any(_is_low(condition, x) for condition in written)
    shifts = [rational(index.substitute({name: number(0)})) or 0 for _, index in used]
    low, high = lengths.get(used[0][0], (number(first), INF))
    start = (
        low
        if not min(shifts)
        else low - min(shifts)
        if low.names
        else number((rational(low) or 0) - min(shifts))
    )
    end = high - max(shifts) if max(shifts) and high != INF else high
    is_only_index = not any(
        name in side.names
        for side in [proposition.replaced(dict.fromkeys(proposition.calls("entry", "apply"), TRUE))]
    )
    is_unlimited = is_only_index and {*shifts} == {0} and used[0][0] not in lengths and not written
    bounds = TRUE if is_unlimited else within(x, -INF if has_low else start, end)
    return conjunction(call("integer", x), bounds, *written)


def _running(
    condition: Condition,
    conditions: Sequence[Condition],
    asserted: Sequence[Relation],
    free: frozenset[str],
    statement: Source,
) -> list[str]:
    proposition = condition.proposition
    names = proposition.names & (
        {n for _, index in indices_in(proposition) for n in index.names} | _points_in(proposition)
    )
    if proposition.calls(*INDEXED) or not isinstance(proposition, Relation):
        ends = {
            n
            for whole in proposition.calls(*INDEXED, "independent_family", "same_law")
            for end in limits_of(whole)
            for n in end.names
        }
        names -= ends | free if proposition.calls(*INDEXED) else ends
    return [
        name for name in sorted(names) if _runs(name, condition, conditions, asserted, statement)
    ]


def _runs(
    name: str,
    condition: Condition,
    conditions: Sequence[Condition],
    asserted: Sequence[Relation],
    statement: Source,
) -> bool:
    """Whether this index or point of a condition runs over all its values."""
    source, is_premise, proposition = (
        condition.source,
        condition.source is statement,
        condition.proposition,
    )
    text = source.bare[condition.at if is_premise else 0 :]
    text = re.split(r"=>|[⇒⟹]|implies|ightarrow|then", text)[0]
    if re.search(rf"{_FOR_ALL}[\s\w\\,]*?\b{re.escape(name)}\b", text):
        return True
    values = proposition.calls("entry", "apply")
    has_several = len({value.parts[1] for value in values if name in value.names}) > 1
    if not any(name in relation.names for relation in asserted):
        is_plain = has_several or re.search(r"\b(for|whenever|if)\b|forall|∀", text)
        return bool(is_plain) or _runs_unasked(name, condition)
    if has_several and not is_premise:
        return True
    known = {value for other in conditions for value in other.proposition.calls("entry", "apply")}
    stems = {value.parts[0] for value in values}
    if known.issuperset(
        v for r in asserted for v in r.calls("entry", "apply") if v.parts[0] in stems
    ):
        return False
    one = str(proposition).replace("_{" + name + "}", f"_{name}")
    return source.takes_second(
        condition.at, f"a name for the one value in {one}", f"{one} for all {name}"
    )


def _runs_unasked(name: str, condition: Condition) -> bool:
    """The a of f(a) ≤ 0, and the x of f(x) = 0, may be one point that the statement leaves out."""
    proposition = condition.proposition
    is_equation = getattr(proposition, "operator", "") == "=="
    if name not in _points_in(proposition) or not (is_equation or NAMED_POINT.fullmatch(name)):
        return True
    readings = f"the point of {proposition} in the statement too", f"{proposition} for all …"
    return condition.source.takes_second(condition.at, *readings)


def _first_index(asserted: Sequence[Relation], conditions: Sequence[Condition]) -> Fraction:
    """The least index that the claim is seen to use, and at most 1."""
    relations = [c.proposition.ascending for c in conditions if isinstance(c.proposition, Relation)]
    lows = {
        r.right.name: r.left + (r.operator == "<")
        for r in relations
        if isinstance(r.right, Name) and not r.left.names
    }
    indices = [Fraction(1)]
    for term in (
        *asserted,
        *(r for r in relations if all(not index.names for _, index in indices_in(r))),
    ):
        wholes: list[Call] = term.calls(*INDEXED)
        for end in (0, 1):
            starts = {
                whole.binder.variables[0]: limits_of(whole)[end]
                for whole in wholes
                if INF not in limits_of(whole)[end:] or not end
            }
            for _, index in indices_in(term):
                at = index.substitute(starts).substitute(starts)
                with suppress(KeyError):
                    indices += [
                        x
                        for x in [
                            rational(at.substitute({n: lows.get(n, number(1)) for n in at.names}))
                        ]
                        if x is not None
                    ]
    return min(indices)
