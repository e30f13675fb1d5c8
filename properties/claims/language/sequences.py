"""Tell an assumption on every term of a free sequence from one on a single term."""

import re
from collections.abc import Sequence

from properties.claims.domains import ANY_INDEX
from properties.formulas.expressions import Call, Name, Relation
from properties.formulas.parsing.clauses import Comparison
from properties.formulas.parsing.source import Source
from properties.formulas.syntax import explicit
from properties.formulas.unrolling import limits_of


def apart(
    conditions: Sequence[Comparison], asserted: Sequence[Relation], statement: Source
) -> tuple[list[Comparison], list[Relation]]:
    """The ordinary conditions, and those that hold with any index in place of ANY_INDEX."""
    free = frozenset[str]().union(*(relation.names for relation in asserted))
    ordinary, universal, indices = [], [], set[str]()
    for condition in conditions:
        relation = explicit(condition)
        names = relation.names & {n for term in relation.terms for n in term.arguments[0].names}
        if relation.sums:
            names -= free
        running = [n for n in sorted(names) if _runs(n, condition, conditions, asserted, statement)]
        if len(running) > 1:
            condition.source.fail("a condition on a sequence has one free index", condition.at)
        if running:
            universal.append(relation.substitute({running[0]: ANY_INDEX}))
            indices.add(running[0])
        else:
            ordinary.append(condition)
    on_indices = [c for c in ordinary if c.relation.names & (indices - free)]
    if on_indices and not _restate_the_limits(on_indices, indices, asserted):
        cause = "a condition on a sequence holds at every index: leave out the range of the index"
        on_indices[0].source.fail(cause, on_indices[0].at)
    return [c for c in ordinary if c not in on_indices], universal


def _runs(
    name: str,
    condition: Comparison,
    conditions: Sequence[Comparison],
    asserted: Sequence[Relation],
    statement: Source,
) -> bool:
    """Whether this index of a condition runs over all its values."""
    source, is_premise = condition.source, condition.source is statement
    text = source.bare[condition.at if is_premise else 0 :]
    text = re.split(r"=>|[⇒⟹]|implies|ightarrow|then", text)[0]
    if not any(name in relation.names for relation in asserted) or re.search(
        rf"(for\s+(all|every|each|any)\s|\\forall|∀)\s*\\?{re.escape(name)}\b", text
    ):
        return True
    is_step = len({term.arguments for term in condition.relation.terms}) > 1
    if is_step and not is_premise:
        return True
    known = {term for other in conditions for term in other.relation.terms if name in term.names}
    if known.issuperset(term for relation in asserted for term in relation.terms):
        return False
    sums = [whole for relation in asserted for whole in relation.sums]
    if not is_step and any(name in end.names for whole in sums for end in limits_of(whole)):
        return False
    source.fail(
        f"this has two readings: for every {name}, or for the one {name} of the claim. "
        f"Write `for all {name}` after it, or give that one term a name",
        condition.at,
    )


def _restate_the_limits(
    ranges: Sequence[Comparison], indices: set[str], asserted: Sequence[Relation]
) -> bool:
    """As `1 <= i <= n` does, where each term is a_i in a sum from 1 to n."""
    sums = [whole for relation in asserted for whole in relation.sums if whole.terms]
    inside = {
        term for whole in sums for term in whole.terms if term.arguments == whole.arguments[1:2]
    }
    if not inside.issuperset(term for relation in asserted for term in relation.terms):
        return False

    def limits(whole: Call) -> set[Relation]:
        first, last = limits_of(whole)
        ends = (((first, Name(i)), (Name(i), last)) for i in indices)
        return {Relation(low, "<=", high) for pair in ends for low, high in pair}

    return all(c.relation.ascending in limits(whole) for c in ranges for whole in sums)
