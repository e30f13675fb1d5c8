"""Find the axioms whose triggers match some terms."""

from collections.abc import Iterator, Mapping, Sequence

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
    for name, row in axioms().items():
        orders = [row.triggers, row.triggers[::-1]] if len(row.triggers) > 1 else [row.triggers]
        for own, *second in filter(None, orders):
            if (values := match(own, term, {})) is None:
                continue
            found = [match(second[0], o, values) for o in others if o != term] if second else [values]
            yield from ((name, rules.axiom(name, each)) for each in found if each is not None)
