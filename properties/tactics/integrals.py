"""Theorems about one integral, derivative, limit or supremum."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import partial

from properties.kernel import rules
from properties.kernel.theorems import Theorem
from properties.logic.calculus import defined, derivative
from properties.logic.terms import (
    INF,
    INFINITIES,
    ONE,
    ZERO,
    Call,
    Lambda,
    Name,
    Relation,
    Term,
    call,
    chained,
    conjuncts,
    number,
)
from properties.tactics import symbolic
from properties.tactics.algebra import tidy
from properties.tactics.context import (
    Context,
    NoProof,
    Prove,
    attempt,
    axiom,
    conclude,
    first,
    is_call,
)
from properties.tactics.linear import Space


def theorems_on(whole: Call, context: Context, quickly: Prove, prove: Prove) -> list[Theorem]:
    """They give its value or bounds on it, and that it converges."""
    match whole.function:
        case "derivative":
            return [rules.definition(whole)]
        case "integral":
            if tail := attempt(integral_of_tail, whole, context, quickly):
                return [tail]
            return _integral(whole, Space.of(whole, context, quickly))
        case "limit":
            return [_limit(whole.binder, context, quickly, prove)]
        case "sup":
            return _supremum(whole, context, quickly, prove)
    return []


def integral_of_tail(whole: Term, context: Context, quickly: Prove) -> Theorem:
    """The integral of P(u > t) over all t above a is the mean of (u − a)₊, or E[u] − a if u ≥ a."""
    match whole:
        case Call("integral", (Lambda((t,), Call("E", (Lambda(outcome, body),))), a, end)):
            event = body.parts[0] if is_call(body, "indicator") else body
            if is_call(event, ">", ">=") and (event.parts[1], end) == (Name(t), INF):
                u = Lambda(outcome, event.parts[0])
                rows = (axiom(f"integral-of-{name}", X=u, a=a) for name in ("whole-tail", "tail"))
                return first(*(partial(conclude, row, context, quickly) for row in rows))
    raise NoProof


def _integral(whole: Call, space: Space) -> list[Theorem]:
    body = whole.binder(space.x)
    for row in _rows(whole, space):
        with suppress(ArithmeticError):
            known = conclude(row, space.context, space.quickly)
            (total,) = dict.fromkeys(known.conclusion.calls("integral"))
            model = total.binder(space.x)
            if total == whole or not space.has(total):
                return [known] if total == whole else []
            at_one = {space.x.name: ONE}
            is_slope = row.rule == "antiderivative"
            weight = ONE if is_slope else body.substitute(at_one) / model.substitute(at_one)
            has_value = space.quickly(defined(weight), space.context)
            return [
                space.knowing(known, has_value).equation(body, [(weight, model)]),
                known,
                has_value,
            ]
    if len(parts := space.monomials(body)) > 1:
        return [space.equation(body, parts)]
    low, high = space.ends
    bound = 1 + call("abs", whole.binder(low)) + call("abs", whole.binder(high))
    return [
        conclude(
            axiom("bounded-integrand", f=whole.binder, a=low, b=high, c=bound),
            space.context,
            space.quickly,
        )
    ]


def _rows(whole: Call, space: Space) -> Iterator[Theorem]:
    """Theorems about an integral over the same range, of which this one may be a multiple."""
    low, high = space.ends
    if {low, high}.isdisjoint(INFINITIES) and (
        primitive := attempt(symbolic.antiderivative, whole.binder)
    ):
        yield rules.antiderivative(primitive, low, high)
    # For xᵖ·exp(ax + bx²), x·f′/f is p + ax + 2bx², which three values fix.
    body = whole.binder(space.x)
    rate = tidy(space.x * derivative(body, space.x.name) / body).rewrite(_without_roots)
    at_1, at_2, at_3 = (tidy(rate).substitute({space.x.name: number(x)}) for x in (1, 2, 3))
    b = tidy((at_1 - 2 * at_2 + at_3) / 4)
    a = tidy(at_2 - at_1 - 6 * b)
    p = tidy(at_1 - a - 2 * b)
    ends = {name: end for name, end in (("a", low), ("b", high)) if end not in INFINITIES}
    if b != ZERO and p == ZERO:
        name = {"": "whole-bell", "a": "bell", "b": "bell-below"}.get("".join(ends), "bell")
        yield axiom(f"integral-of-{name}", c=tidy(-b), m=tidy(-a / (2 * b)), **ends)
    elif b != ZERO:
        yield axiom("integral-of-weighted-bell", c=tidy(-b), **ends)
    elif a == ZERO:
        yield axiom(
            "integral-of-power" if high == INF else "integral-of-power-from-zero", p=p, **ends
        )
    else:
        yield axiom(
            "integral-of-exp" if p == ZERO else "integral-for-gamma", c=tidy(-a), p=p, **ends
        )


def _without_roots(part: Term) -> Term:
    """x^(p − 1) as xᵖ/x, so that the two cancel."""
    if is_call(part, "^") and is_call(exponent := part.parts[1], "-") and exponent.parts[1] == ONE:
        return part.parts[0] ** exponent.parts[0] / part.parts[0]
    return part


def _limit(function: Lambda, context: Context, quickly: Prove, prove: Prove) -> Theorem:
    """Squeeze it between its limit and a power, or do so for its logarithm."""
    size = 2 + chained("+", [Name(name) ** 2 for name in sorted(function.names)])
    if is_call(function.body, "^", "exp"):
        *base, exponent = function.body.parts
        inner = Lambda(function.variables, exponent * call("ln", *base) if base else exponent)
        with suppress(ArithmeticError):
            known = _limit(inner, context, quickly, prove)
            row = axiom(
                "limit-of-exp", f=inner, g=function, y=known.conclusion.parts[1].parts[1], a=size
            )
            return conclude(row, context.knowing(known), quickly)
    value = symbolic.limit(function)
    for power in (1, Fraction(1, 2)):
        with suppress(ArithmeticError):
            row = axiom("squeeze", f=function, y=value, a=size, c=10 * size, p=number(power))
            return conclude(row, context, prove)
    raise NoProof


def _supremum(whole: Call, context: Context, quickly: Prove, prove: Prove) -> list[Theorem]:
    """Where the greatest value is at a stationary point, or at an end of the range."""
    function, condition = whole.arguments
    assert isinstance(function, Lambda) and isinstance(condition, Lambda)
    x = context.fresh("x", whole)
    sides = (
        side
        for part in conjuncts(condition(x))
        if isinstance(part, Relation)
        for side in part.parts
    )
    ends = [side for side in sides if x.name not in side.names]
    for point in [*(attempt(symbolic.stationary_points, function) or []), *ends]:
        with suppress(ArithmeticError):
            known = context.knowing(has_value := quickly(defined(function(point)), context))
            known = known.knowing(quickly(condition(point), known))
            above = conclude(rules.least_upper_bound(whole, point, function(point)), known, prove)
            below = conclude(rules.upper_bound(whole, point), known.knowing(above), quickly)
            equation = known.derive(Relation(whole, "==", function(point)), above, below)
            return [equation, above, has_value]
    raise NoProof
