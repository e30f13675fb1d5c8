"""Prove by calculus: a gap that only widens away from a pivot is least at the pivot."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from random import Random

from properties.claims.domains import Domain
from properties.claims.proofs.steps import Goal, Step, finite
from properties.claims.sampling import samples
from properties.formulas.exact import PRECISIONS, decide
from properties.formulas.expressions import (
    BINDERS,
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
from properties.formulas.polynomials import Polynomials, Unsupported

_TRIAL_POINTS = 12
_MAX_PARTS = 70
"""Past this size a derivative is no simpler than the claim."""


def reductions(goal: Goal) -> Iterator[Step]:
    """The steps whose goals hold at a few trial points."""
    relation = goal.relation.ascending
    if relation.operator not in ("<", "<=") or len(list(relation.walk())) > _MAX_PARTS:
        return
    gap = (relation.right - relation.left).rewrite(_through_logarithm)
    for name in sorted(gap.names):
        with suppress(Unsupported):
            for step in plans(gap, relation.operator, name, goal.domain):
                if all(map(_is_plausible, step.goals)):
                    yield step


def plans(gap: Expression, operator: str, name: str, domain: Domain) -> Iterator[Step]:
    """A step for each pivot. The gap must have a value at the pivot, and a slope beyond it."""
    algebra, derivative = Polynomials(), _derivative(gap, name)
    slope = algebra.expression(algebra.term(derivative))
    x, span = Name(name), domain.parameters[name]
    rest = Domain(
        {other: s for other, s in domain.parameters.items() if other != name},
        tuple(a for a in domain.assumptions if name not in a.names),
    )
    rays = {
        ">": replace(span, low=None, low_open=False, integer=False),
        "<": replace(span, high=None, high_open=False, integer=False),
    }
    stated = [r for a in domain.side_conditions for r in (a, a.mirrored)] + span.relations(name)
    ends = [
        r for r in stated if r.left == x and name not in r.right.names and r.operator[0] in rays
    ]
    inner = [
        *(number(c) for c in (0, 1) if c in span and c not in (span.low, span.high)),
        *map(Name, sorted(gap.names - {name})),
    ]
    pivots = [(end.right, end.operator[0], "=" not in end.operator) for end in ends]
    for pivot, sides, is_excluded in [*pivots, *((pivot, "><", False) for pivot in inner)]:
        # Away from a pivot outside the domain, a strict slope makes the gap strictly positive.
        by_slope = is_excluded and operator == "<"
        least = gap.substitute({name: pivot})
        goals = [Goal(Relation(ZERO, "<=" if by_slope else operator, least), rest)]
        conditions = [finite(least, rest)]
        for side in sides:
            line = rest.given(**{name: rays[side]})
            beyond = line.given(Relation(x, side, pivot))
            goals.append(Goal(Relation(slope, side if by_slope else f"{side}=", ZERO), beyond))
            conditions += [finite(gap, beyond), finite(derivative, beyond)]
        yield Step(f"the sign of the derivative in {x}", tuple(goals), tuple(conditions))


def _is_plausible(step: Goal) -> bool:
    goal, domain = step.relation, step.domain
    if any(span.is_empty for span in domain.parameters.values()):
        return True
    points = samples(domain.parameters, domain.assumptions, Random(0), patience=10)
    try:
        truths = (decide(goal, point, PRECISIONS[:1]) for point in islice(points, _TRIAL_POINTS))
        return False not in truths
    except ArithmeticError:
        return False


def _through_logarithm(part: Expression) -> Expression:
    """A varying exponent needs a positive base to be continuous, and this form demands one."""
    match part:
        case Call("^", (base, exponent)) if exponent.names:
            return call("exp", exponent * call("ln", base))
    return part


def _derivative(expression: Expression, name: str) -> Expression:
    if name not in expression.names or not isinstance(expression, Call):
        return ONE if expression == Name(name) else ZERO
    if expression.function in BINDERS:
        raise Unsupported
    arguments = expression.arguments
    match expression.function, [*arguments, *(_derivative(part, name) for part in arguments)]:
        case "+" | "-" as function, [_, _, dx, dy]:
            return call(function, dx, dy)
        case "neg", [_, dx]:
            return -dx
        case "*", [x, y, dx, dy]:
            return dx * y + x * dy
        case "/", [x, y, dx, dy]:
            return dx / y - x * dy / y**2
        case "^", [x, y, dx, _] if not y.names:
            return y * x ** (y - 1) * dx
        case function, [x, dx] if (entry := FUNCTIONS.get(function)) and entry.derivative:
            return dx * entry.derivative(x)
    raise Unsupported
