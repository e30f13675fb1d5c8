"""Steps that remove a sum, a product or a recurrence from a goal."""

from collections.abc import Callable, Iterator
from functools import reduce
from operator import mul

from properties.claims.domains import Domain
from properties.claims.proofs.steps import Fact, Goal, Step, finite, fresh
from properties.formulas.expressions import (
    INF,
    ONE,
    ZERO,
    Call,
    Expression,
    Name,
    Relation,
    call,
    number,
)
from properties.formulas.functions import FUNCTIONS
from properties.formulas.sums import form_of, limits
from properties.formulas.unrolling import term_at, written_out
from properties.formulas.vocabulary import Range

WRITTEN_TERMS = 12
"""At most so many terms are written out."""


def sum_steps(goal: Goal, seems_true: Callable[[Goal], bool]) -> Iterator[Step]:
    """For its outermost sum. `seems_true` only picks the steps: each is sound whatever it says."""
    total, domain = goal.relation.sums[-1], goal.domain

    def put(value: Expression, where: Domain = domain) -> Goal:
        return Goal(goal.relation.replaced({total: value}), where)

    if (value := written_out(total, WRITTEN_TERMS)) is not None:
        yield Step("writing out the terms", (put(value),), decisive=True)
    if total.function == "recurrence":
        return
    first, last = limits(total, domain.integers)
    has_term = () if last == INF else (Goal(Relation(first, "<=", last), domain),)
    term, among = some_term(total, domain)
    if total.function == "prod":
        logarithms = Call("sum", (call("ln", total.arguments[0]), *total.arguments[1:]))
        is_positive = Goal(Relation(term, ">", ZERO), among)
        yield Step(
            "a product as a sum of logarithms", (put(call("exp", logarithms)),), (is_positive,)
        )
    elif not all(map(seems_true, has_term)):
        nonempty = Goal(goal.relation, domain.given(Relation(first, "<=", last)))
        empty = put(ZERO, domain.given(Relation(last + 1, "<=", first)))
        yield Step("taking an empty sum apart", (nonempty, empty))
    else:
        yield from by_formula(goal, total)
        if last == INF:
            name = fresh("series", domain)
            yield Step("a name for the series", (put(name, domain.given(**{name.name: Range()})),))
            return
        mean, known = mean_term(total, domain)
        yield Step("the extreme terms of a sum", (put((last - first + 1) * mean, known),), has_term)
        whole = total.arguments[0]
        if isinstance(whole, Call) and whole.function in ("+", "-"):
            parts = tuple(with_term(total, operand) for operand in whole.arguments)
            yield Step("splitting a sum", (put(Call(whole.function, parts)),))
        for weights, rest in weightings(total):
            # Σ w·g is Σ w times a mean of g, if w ≥ 0. It is sharp where g varies slowly.
            weight, among = some_term(weights, domain)
            mean, known = mean_term(rest, domain)
            conditions = (*has_term, Goal(Relation(weight, ">=", ZERO), among))
            yield Step("a weighted mean of the terms", (put(weights * mean, known),), conditions)


def by_formula(goal: Goal, total: Call) -> Iterator[Step]:
    """Its conditions also show that a series converges."""
    domain = goal.domain
    form = form_of(total, domain.integers, fresh("sum", domain).name)
    if form is None:
        return
    first, last = limits(total, domain.integers)
    guards = [*([] if last == INF else [Relation(first, "<=", last)]), *form.guards]
    wider = domain.given(**dict.fromkeys(form.unknowns, Range()))
    facts = tuple(
        tuple(
            Fact(
                (Relation(e.lower, "<=", Name(name)), Relation(Name(name), "<=", e.upper)),
                (
                    *(Goal(g, domain) for g in e.guards),
                    finite(e.lower, domain),
                    finite(e.upper, domain),
                ),
            )
            for e in estimates
        )
        for name, estimates in form.unknowns.items()
    )
    yield Step(
        "a formula for the sum",
        (Goal(goal.relation.replaced({total: form.value}), wider),),
        (*(Goal(guard, domain) for guard in guards), finite(form.value, wider)),
        facts,
        decisive=True,
    )


def with_term(total: Call, term: Expression) -> Call:
    return Call("sum", (term, *total.arguments[1:]))


def some_term(total: Call, domain: Domain) -> tuple[Expression, Domain]:
    """A term of a sum or a product, and the domain with its index."""
    first, last = limits(total, domain.integers)
    index = fresh("index", domain)
    within = [Relation(index, ">=", first)] + ([] if last == INF else [Relation(index, "<=", last)])
    return term_at(total, index), domain.given(*within, **{index.name: Range(integer=True)})


def some_step(recurrence: Call, domain: Domain, sign: str = "") -> tuple[Expression, Domain]:
    """The term that follows any value, or any that stands in this relation to 0."""
    first, last = recurrence.arguments[3:5]
    index, value = fresh("index", domain), fresh("value", domain)
    known = [Relation(index, ">=", first), Relation(index + 1, "<=", last)]
    known += [Relation(value, sign, ZERO)] if sign else []
    ranges = {index.name: Range(integer=True), value.name: Range()}
    return term_at(recurrence, index, value), domain.given(*known, **ranges)


def sign_conditions(whole: Call, sign: str, domain: Domain) -> tuple[Goal, ...]:
    """What makes a sum ≥ 0, or a product or a recurrence ≥ 0 or > 0."""
    if whole.function == "recurrence":
        term, among = some_step(whole, domain, sign)
        initial = Goal(Relation(whole.arguments[5], sign, ZERO), domain)
        return initial, Goal(Relation(term, sign, ZERO), among)
    term, among = some_term(whole, domain)
    conditions = [Goal(Relation(term, sign, ZERO), among)]
    if whole.function == "sum" and sign == ">":
        first, last = limits(whole, domain.integers)
        conditions.append(Goal(Relation(first, "<=", last), domain))
    return tuple(conditions)


def by_sign(goal: Goal) -> Iterator[Step]:
    """Enough for most side conditions, such as that a sum in a denominator is not 0."""
    whole, name = goal.relation.sums[-1], fresh("total", goal.domain)
    for sign in (">", ">="):
        # An assumption on the same sum is then about its name.
        assumed = [a.replaced({whole: name}) for a in goal.domain.assumptions if whole in a.sums]
        known = goal.domain.given(Relation(name, sign, number(0)), *assumed, **{name.name: Range()})
        named = Goal(goal.relation.replaced({whole: name}), known)
        yield Step("the sign of the terms", (named,), sign_conditions(whole, sign, goal.domain))


def mean_term(total: Call, domain: Domain) -> tuple[Expression, Domain]:
    """Some number between the least and the greatest term of a finite sum that has one."""
    mean = fresh("mean", domain)
    domain = domain.given(**{mean.name: Range()})
    for operator in ("<=", ">="):
        term, domain = some_term(total, domain)
        domain = domain.given(Relation(mean, operator, term))
    return mean, domain


def weightings(total: Call) -> Iterator[tuple[Call, Call]]:
    """Ways to read it as Σ w·g where w may have a formula: Σ w and Σ g, the sharpest first."""
    term, index = total.arguments[:2]
    factors = _factors(term)
    varying = (f for f in factors if f.names & index.names)
    simple = [f for f in varying if form_of(with_term(total, f), frozenset(), "#")]
    growing = [f for f in simple if _is_exponential(f, index)]
    powers = [f for f in simple if not _is_logarithmic(f)]
    for chosen in filter(None, (powers, growing, *([f] for f in powers))):
        rest = list(factors)
        for factor in chosen:
            rest.remove(factor)
        if any(factor.names & index.names for factor in rest):
            yield with_term(total, reduce(mul, chosen)), with_term(total, reduce(mul, rest, ONE))


def _factors(product: Expression) -> list[Expression]:
    match product:
        case Call("*", (x, y)):
            return _factors(x) + _factors(y)
        case Call("/", (x, y)):
            return _factors(x) + [ONE / factor for factor in _factors(y)]
    return [product]


def _is_exponential(factor: Expression, index: Expression) -> bool:
    powers = (p for p in factor.walk() if isinstance(p, Call) and p.function in ("^", "exp"))
    return any(power.arguments[-1].names & index.names for power in powers)


def _is_logarithmic(factor: Expression) -> bool:
    entries = (FUNCTIONS.get(p.function) for p in factor.walk() if isinstance(p, Call))
    return any(entry and entry.logarithm for entry in entries)
