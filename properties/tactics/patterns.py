"""Find the axioms whose triggers match some terms."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache

from properties.kernel import rules
from properties.kernel.table import axioms
from properties.kernel.theorems import Theorem
from properties.logic.terms import Call, Lambda, Name, Term

Values = dict[str, Term]


def match(pattern: Term, term: Term, values: Mapping[str, Term]) -> Values | None:
    """Terms for the pattern's names with which it is the term, or None."""
    if isinstance(pattern, Name):
        return {**values, pattern.name: term} if values.get(pattern.name, term) == term else None
    if isinstance(pattern, Lambda):
        if not isinstance(term, Lambda) or len(term.variables) != len(pattern.variables):
            return None
        bound = [Name(f"#{variable}") for variable in pattern.variables]
        fixed = {name.name: name for name in bound}
        found = match(pattern(*bound), term(*bound), {**values, **fixed}) or {}
        free = {name: value for name, value in found.items() if name not in fixed}
        return free if found and all(x.names.isdisjoint(fixed) for x in free.values()) else None
    if not (isinstance(pattern, Call) and isinstance(term, Call)):
        return dict(values) if pattern == term else None
    if (pattern.function, len(pattern.parts)) != (term.function, len(term.parts)):
        return None
    result: Values | None = dict(values)
    for own, part in zip(pattern.parts, term.parts, strict=True):
        result = None if result is None else match(own, part, result)
    return result


def triggered(term: Term, others: Sequence[Term] = ()) -> Iterator[tuple[str, Theorem]]:
    """The instances in which one trigger is this term, and a second, if any, is another."""
    for name, (own, *second) in _triggers(getattr(term, "function", "")):
        if (values := match(own, term, {})) is not None:
            found = (
                [match(second[0], o, values) for o in others if o != term] if second else [values]
            )
            yield from ((name, rules.axiom(name, each)) for each in found if each is not None)


@cache
def _triggers(symbol: str) -> list[tuple[str, tuple[Term, ...]]]:
    """Each group of patterns that has one with this symbol, which comes first."""
    groups = ((name, group) for name, row in axioms().items() for group in row.triggers)
    orders = (
        (name, order) for name, group in groups for order in dict.fromkeys((group, group[::-1]))
    )
    return [(name, order) for name, order in orders if getattr(order[0], "function", "") == symbol]
