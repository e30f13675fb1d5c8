"""Prove by induction on an integer at which sums, products or recurrences end."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

from properties.claims.domains import Domain
from properties.claims.proofs.steps import Fact, Goal, Step, finite, fresh
from properties.claims.proofs.summands import sign_conditions
from properties.formulas.expressions import INF, ZERO, Call, Expression, Name, Relation, number
from properties.formulas.polynomials import Polynomials
from properties.formulas.unrolling import limits_of, term_at
from properties.formulas.vocabulary import Range

_LARGEST_OFFSET = 3


def induction_steps(goal: Goal) -> Iterator[Step]:
    if INF in goal.relation.walk():
        return
    for name in sorted(goal.relation.names & goal.domain.integers):
        if (step := _on(name, goal)) is not None:
            yield step


def _on(name: str, goal: Goal) -> Step | None:
    relation, n, span = goal.relation, Name(name), goal.domain.parameters[name]
    # An assumption about n may hold at n + 1 and not at n, so the induction does without it.
    others = Domain(
        {other: s for other, s in goal.domain.parameters.items() if other != name},
        tuple(a for a in goal.domain.assumptions if name not in a.names),
        tuple(a for a in goal.domain.sequences if name not in a.names),
    )
    domain = others.given(**{name: replace(span, high=None)})
    offsets: dict[Call, dict[Call, int]] = {}
    for whole in (w for w in relation.sums if name in w.names):
        opened, offset = _ending_at(whole, INF), _offset(limits_of(whole)[1], n)
        is_whole = limits_of(whole)[0].is_integer(domain.integers)
        if (
            offset is None
            or name in opened.names
            or not is_whole
            or whole.names - {*domain.parameters}
        ):
            return None
        offsets.setdefault(opened, {})[whole] = offset
    if span.low is None or not (offsets or any(name in term.names for term in relation.terms)):
        return None
    conditions = [finite(relation.left, domain), finite(relation.right, domain)]
    now: dict[Expression, Expression] = {}
    following: dict[Expression, Expression] = {}
    facts, wider = [], domain
    for opened, uses in offsets.items():
        least, value = min(uses.values()), fresh("total", wider)
        wider = wider.given(**{value.name: Range()})
        reach = n + least if opened.function == "recurrence" else n + least + 1
        conditions.append(Goal(Relation(limits_of(opened)[0], "<=", reach), domain))
        earliest = _ending_at(opened, n + least)
        signed = (
            Fact((Relation(value, sign, ZERO),), sign_conditions(earliest, sign, domain))
            for sign in (">", ">=")
        )
        facts.append((Fact(), *signed))
        for whole, offset in uses.items():
            now[whole] = _advanced(opened, value, n, least, offset)
            later = _advanced(opened, value, n, least, offset + 1)
            following[whole.substitute({name: n + 1})] = later
    successor = relation.substitute({name: n + 1}).replaced(following)
    totals = {total: Range() for total in wider.parameters.keys() - domain.parameters.keys()}
    base = Goal(
        relation.substitute({name: number(Fraction(span.low))}),
        others.given(**dict(sorted(totals.items()))),
    )
    return Step(
        f"induction on {n}",
        (base, Goal(successor, wider.given(relation.replaced(now)))),
        tuple(conditions),
        tuple(facts),
    )


def _ending_at(whole: Call, last: Expression) -> Call:
    place = 4 if whole.function == "recurrence" else 3
    return Call(whole.function, (*whole.arguments[:place], last, *whole.arguments[place + 1 :]))


def _offset(last: Expression, n: Name) -> int | None:
    gap = Polynomials().term(last - n)
    return int(gap) if gap.is_Integer and abs(gap) <= _LARGEST_OFFSET else None


def _advanced(whole: Call, value: Expression, n: Name, start: int, stop: int) -> Expression:
    """Its value at n + stop, given its value at n + start."""
    for k in range(start, stop):
        if whole.function == "recurrence":
            value = term_at(whole, n + k, value)
        else:
            term = term_at(whole, n + (k + 1))
            value = value + term if whole.function == "sum" else value * term
    return value
