"""Enclose an integral: by Arb's quadrature in the middle, and by a power of x at each hard end."""

import math
from contextlib import suppress
from fractions import Fraction
from itertools import pairwise
from typing import Any

from flint import acb, ctx

from properties.logic.intervals import (
    Arithmetic,
    Imprecise,
    Real,
    Undefined,
    between,
    bounds,
    ends,
    signs,
    spanning,
)
from properties.logic.symbols import FUNCTIONS
from properties.logic.terms import INF, Call, Lambda, Name, Term, call
from properties.models.evaluation import Value, Values, evaluate
from properties.models.long_sums import Summand, enclose_long_sum
from properties.models.pieces import choices_in, pieces

_BITS, _EVALUATIONS, _SPLITS = 64, 3000, 24
_NEAR, _FAR = Fraction(1, 2**60), (64, 2**20, 2**60)
_ENTIRE = {"exp": acb.exp, "sin": acb.sin, "cos": acb.cos, "Gamma": acb.gamma, "neg": acb.__neg__}
_ENTIRE["normal_cdf"] = lambda u: (-u / acb(2).sqrt()).erfc() / 2
_FIELD = {"+": acb.__add__, "-": acb.__sub__, "*": acb.__mul__, "/": acb.__truediv__}


def enclose_integral(whole: Call, values: Values, arithmetic: Arithmetic) -> Value:
    """An integral of one sign that certainly diverges is infinite."""
    function, low, high = whole.binder, *whole.arguments[1:]
    (name,), a = function.variables, Arithmetic(_BITS)
    if low == -INF:
        mirrored = Lambda((name,), function(-Name(name)))
        parts = [call("integral", mirrored, 0 if high == INF else -high, INF)]
        parts += [call("integral", function, 0, INF)] * (high == INF)
        return _total([enclose_integral(part, values, a) for part in parts], a)  # type: ignore[arg-type]
    start, stop = (evaluate(end, values, a, enclose_long_sum) for end in (low, high))
    if isinstance(start, float):
        raise Imprecise
    if isinstance(start, Fraction) and start == stop:
        return Fraction(0)
    if not isinstance(stop, float):
        if max(signs(a.subtract(stop, start))) < 0:
            raise Undefined("an integral whose lower end is above its upper one")
        if min(signs(a.subtract(stop, start))) < 0:
            raise Imprecise
    if choices_in(function):
        smooth = pieces(function, start, stop, values, a)
        return _total([enclose_integral(piece, values, a) for piece in smooth], a)
    integrand, outer = Summand(function, values, a), list[Value]()
    if start == 0 and not _has_value(integrand, start):
        start = _NEAR * min(1, bounds(stop)[0] or 1) if not isinstance(stop, float) else _NEAR
        outer.append(_beyond(integrand, start, between(0, start), -1))
    if isinstance(stop, float):
        reach = max(Fraction(1), abs(Fraction(bounds(start)[1] or 1)))
        tails = [(reach * far, _tail(integrand, Fraction(reach * far))) for far in _FAR]
        known = [(cut, tail) for cut, tail in tails if tail is not None]
        if not known:
            raise Imprecise
        stop, tail = next((pair for pair in known if _is_small(pair[1])), known[-1])
        outer.append(tail)
    return _total(
        [*outer, _quadrature(integrand, start, Fraction(stop) if isinstance(stop, int) else stop)],
        a,
    )


def _total(parts: list[Value], a: Arithmetic) -> Value:
    if len(infinite := {part for part in parts if isinstance(part, float)}) > 1:
        raise Undefined("an integral with infinite parts of both signs")
    total: Real = Fraction(0)
    for part in parts:
        total = total if isinstance(part, float) else a.add(total, part)
    return infinite.pop() if infinite else total


def _is_small(tail: Value) -> bool:
    return isinstance(tail, float) or all(abs(float(end)) < 1e-25 for end in ends(tail, _BITS))


def _has_value(integrand: Summand, at: Real) -> bool:
    with suppress(ArithmeticError):
        integrand.at(integrand.term, at)
        return True
    return False


def _tail(integrand: Summand, cut: Fraction) -> Value | None:
    with suppress(Imprecise):
        return _beyond(integrand, cut, between(cut, None), 1)
    return None


def _beyond(integrand: Summand, cut: Fraction, span: Real, way: int) -> Value:
    """From a cut to 0 or to infinity, where x·f′/f is enclosed and f lies between two powers."""
    a = integrand.a
    height = a.multiply(cut, integrand.at(integrand.term, cut))
    try:
        rate = a.add(integrand.elasticity(integrand.term, span), Fraction(1))
    except Undefined:
        raise Imprecise from None
    decay = a.multiply(Fraction(-way), rate)
    if max(signs(decay)) <= 0 and 0 not in signs(height):
        return math.copysign(math.inf, signs(height)[0])
    return a.divide(height, decay)


def _quadrature(integrand: Summand, start: Real, stop: Real) -> Real:
    """The range is cut by scale, since one rule cannot span many."""
    a, constants = integrand.a, dict[Term, Any]()

    def at(part: Term, x: Any, analytic: bool) -> Any:
        if integrand.index not in part.names:
            if part not in constants:
                constants[part] = _ball(integrand.at(part, start))
            return constants[part]
        if not isinstance(part, Call):
            return x
        if part.function == "^" and integrand.index not in part.arguments[1].names:
            base, power = (at(argument, x, analytic) for argument in part.arguments)
            return (
                base**power
                if power.is_exact() and power.real.is_integer()
                else base.pow(power, analytic)
            )
        if part.function in ("^", "ln", "sqrt", "abs", *_ENTIRE, *_FIELD):
            u, *others = (at(argument, x, analytic) for argument in part.arguments)
            if part.function in _ENTIRE or part.function in _FIELD:
                return (_ENTIRE | _FIELD)[part.function](u, *others)
            method = {"^": "pow", "ln": "log", "sqrt": "sqrt", "abs": "real_abs"}[part.function]
            return getattr(u, method)(*others, analytic=analytic)
        if part.function in ("min", "max"):
            u, v = part.arguments
            return at(
                (u + v + (1 if part.function == "max" else -1) * call("abs", u - v)) / 2,
                x,
                analytic,
            )
        if part.function in ("log2", "Gamma") and (formula := FUNCTIONS[part.function].definition):
            return at(formula(*part.arguments), x, analytic)
        raise Imprecise

    _require_values(integrand, start, stop)
    at(integrand.term, _ball(start), False)
    low, high = bounds(start)[1], bounds(stop)[0]
    if low is None or high is None or max(abs(low), abs(high)) > 2**200:
        raise Imprecise
    scales = (sign * Fraction(2) ** power for sign in (-1, 1) for power in range(-60, 201, 10))
    cuts = [
        start,
        *sorted(cut for cut in scales if 2 * abs(low) < abs(cut) or low < 0 if low < cut < high),
        stop,
    ]
    total = acb(0)
    for left, right in pairwise(cuts):
        ctx.prec, limits = _BITS, (_ball(left), _ball(right))
        total += acb.integral(
            lambda x, analytic: at(integrand.term, x, analytic), *limits, eval_limit=_EVALUATIONS
        )
    if not total.is_finite():
        raise Imprecise
    return a.add(spanning(total.real), Fraction(0))


def _require_values(integrand: Summand, start: Real, stop: Real) -> None:
    """Complex arithmetic would go on where the real integrand has no value."""
    low, high = bounds(start)[0], bounds(stop)[1]
    if low is None or high is None:
        raise Imprecise
    waiting = [(low, high)]
    for _ in range(_SPLITS):
        low, high = waiting.pop()
        try:
            integrand.at(integrand.term, between(low, high))
        except Imprecise:
            cut = 2**20 * low if 0 < 2**40 * low < high else (low + high) / 2
            waiting += [(low, cut), (cut, high)]
        if not waiting:
            return
    raise Imprecise


def _ball(x: Real) -> Any:
    low, high = ends(x, _BITS)
    return acb(low.union(high))
