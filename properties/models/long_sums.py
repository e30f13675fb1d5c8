"""Enclose a sum that has too many terms to add, block by block.

No formula for a sum is used here, so a wrong one in the prover cannot hide a counterexample. On a
block, the elasticity k·f′(k)/f(k) of the term is enclosed, which puts the term between two powers.
"""

import math
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from itertools import pairwise

from properties.logic.calculus import derivative
from properties.logic.intervals import (
    Arithmetic,
    Ball,
    Imprecise,
    Interval,
    Real,
    between,
    bounds,
    ends,
    signs,
)
from properties.logic.special import absolute, digamma
from properties.logic.symbols import FUNCTIONS
from properties.logic.terms import ONE, Call, Lambda, Name, Number, Term, call, chained
from properties.models.evaluation import INSIDE, PRECISIONS, Value, Values, evaluate

FEW_SPLITS, MANY_SPLITS = 6, 100
"""At the first precision or inside another sum, and otherwise."""
_HEAD, _FAR = 8, 100
_HEADS, _LAST_HEAD = (24, 80, 300), 10**300
_CLOSE_ENOUGH = 1e-12
_0, _1, _HALF = Fraction(0), Fraction(1), Fraction(1, 2)


@dataclass(frozen=True)
class _Block:
    low: int
    high: int | None
    value: Value | None
    """None where a term may be undefined."""


def enclose_long_sum(total: Call, values: Values, arithmetic: Arithmetic) -> Value:
    """Its first index is a number, and so is its last, or inf. A series of terms of one sign
    that certainly diverges is infinite."""
    if total.function != "sum":
        raise Imprecise
    start, stop = (end.value if isinstance(end, Number) else None for end in total.arguments[1:])
    if start is None:
        raise Imprecise
    terms = Summand(total.binder, values, arithmetic)
    is_precise = arithmetic.bits > PRECISIONS[0] and INSIDE not in values
    first, last = int(start), None if stop is None else int(stop)
    if (
        last is None
        and total.calls("factorial")
        and (whole := terms.rapid_series(first)) is not None
    ):
        return whole
    # Most of a sum often lies in its first terms, or in its last.
    cuts = [*range(first, first + _HEAD + 1), *([] if last is None else [last - 1, last])]
    highs = [*(cut - 1 for cut in cuts[1:]), last]
    blocks = [terms.block(low, high) for low, high in zip(cuts, highs, strict=True)]
    # The tail of a series takes a few splits to get far, so one with an inner sum has some more.
    nested = FEW_SPLITS * (1 if last is not None else 2)
    for _ in range(FEW_SPLITS if not is_precise else nested if total.binder.sums else MANY_SPLITS):
        widest = max(blocks, key=_width)
        if _width(widest) <= _CLOSE_ENOUGH * _size(blocks[0]) or widest.low == widest.high:
            break
        cut = _middle(widest.low, widest.high)
        blocks.remove(widest)
        blocks += [terms.block(widest.low, cut), terms.block(cut + 1, widest.high)]
    known = [block.value for block in blocks if block.value is not None]
    if len(known) < len(blocks):
        raise Imprecise
    result: Real = _0
    for value in known:
        if isinstance(value, float):
            return value
        result = arithmetic.add(result, value)
    return result


def _width(block: _Block) -> Ball:
    if block.value is None:
        return math.inf
    if isinstance(block.value, float | Fraction) or block.low == block.high:
        return 0
    width = block.value.high - block.value.low
    return width.upper() if width.is_finite() else math.inf


def _size(block: _Block) -> Ball:
    if block.value is None or isinstance(block.value, float):
        return 0
    return abs(ends(block.value, 64)[0])


def _middle(low: int, high: int | None) -> int:
    """Halfway by scale, where the block spans many scales."""
    if high is None:
        return (min(low * low, low * 10**60) if low > _FAR else 2 * abs(low)) + 16
    return math.isqrt(low * high) if 0 < 4 * low < high else (low + high) // 2


class Summand:
    """What a sum sums, or an integral integrates, at given values of the other names."""

    def __init__(self, function: Lambda, values: Values, arithmetic: Arithmetic) -> None:
        self.term, (self.index,) = function.body, function.variables
        self.values, self.a = {**values, INSIDE: 0}, arithmetic

    def block(self, low: int, high: int | None) -> _Block:
        span = between(low, high)
        try:
            each = self.at(self.term, span)
        except Imprecise:
            return _Block(low, high, self._geometric_tail(low) if high is None else None)
        if low == high:
            return _Block(low, high, each)
        count = between(1, None) if high is None else Fraction(high - low + 1)
        plain = self.a.multiply(count, each)
        if high is None and (geometric := self._geometric_tail(low)) is not None:
            return _Block(low, high, geometric)
        with suppress(ArithmeticError):
            if low > 0 and each != 0:
                sharp = self._between_powers(low, high, self.elasticity(self.term, span))
                return _Block(
                    low, high, sharp if isinstance(sharp, float) else _common(sharp, plain)
                )
        # Terms of both signs that are not known to shrink may have no sum.
        return _Block(low, high, None if high is None and len(signs(each)) == 3 else plain)

    def rapid_series(self, first: int) -> Real | None:
        """Term by term, up to a tail that is negligible. None if the terms never fall so fast.

        A factorial changes too fast for an enclosure of many terms at once.
        """
        ends = [
            first + count for count in _HEADS if self._geometric_tail(first + count) is not None
        ]
        if not ends:
            if self._geometric_tail(_LAST_HEAD) is None:
                return None
            raise Imprecise
        head: Real = _0
        for start, end in pairwise([first, *ends]):
            head = reduce(
                self.a.add, (self.at(self.term, Fraction(k)) for k in range(start, end)), head
            )
            tail = self._geometric_tail(end) or _0
            if _width(_Block(end, None, tail)) <= _CLOSE_ENOUGH**2 * _size(
                _Block(first, end, head)
            ):
                break
        return self.a.add(head, tail)

    def _geometric_tail(self, low: int) -> Real | None:
        """The terms from an index on, if each is at most half as large as the one before."""
        with suppress(ArithmeticError):
            span, slope = between(low, None), derivative(self._exponents, self.index)
            is_whole = self._exponents.is_integer([self.index]) and self.index not in slope.names
            rate = self.log_slope(self.term, span) if low > 0 and is_whole else _0
            if max(signs(self.a.add(rate, _1))) < 0:
                size = absolute(self.a, self.at(self.term, Fraction(low)))
                return self.a.multiply(size, between(-2, 2))
        return None

    @property
    def _exponents(self) -> Term:
        """The sum of its varying exponents. If these are whole, a negative base does no harm."""
        exponents = [power.arguments[1] for power in self.term.calls("^")]
        varying = [exponent for exponent in exponents if self.index in exponent.names]
        return chained("+", varying)

    def at(self, part: Term, index: Real) -> Real:
        value = evaluate(part, {**self.values, self.index: index}, self.a, enclose_long_sum)
        if isinstance(value, float):
            raise Imprecise
        return value

    def _between_powers(self, low: int, high: int | None, elasticity: Real) -> Value:
        a, (least, most) = self.a, bounds(elasticity)
        anchor = high if high is not None and least is not None and least > 0 else low
        height = self.at(self.term, Fraction(anchor))
        if high is None and least is not None and least >= -1 and 0 not in signs(height):
            return math.copysign(math.inf, signs(height)[0])
        if most is None or (high is None and most >= -1):
            raise Imprecise
        steep = _0 if least is None else _power_sum(a, low, high, anchor, least)
        return a.multiply(height, a.hull(steep, _power_sum(a, low, high, anchor, most)))

    def elasticity(self, part: Term, span: Real) -> Real:
        """It has a value only if the part is smooth, and keeps its sign or is 0 throughout."""
        a = Arithmetic(self.a.bits)
        if self.index not in part.names:
            return _0
        match part:
            case Name():
                return _1
            case Call("neg", (x,)):
                return self.elasticity(x, span)
            case Call("*" | "/" as function, (x, y)):
                combine = a.add if function == "*" else a.subtract
                return combine(self.elasticity(x, span), self.elasticity(y, span))
            case Call("-", (one, Call("exp", (u,)))) if one == ONE and 1 not in self._signs(
                u, span
            ):
                # v/(eᵛ − 1) is from 0 to 1 for v > 0, also as v vanishes.
                return a.multiply(between(0, 1), self.elasticity(u, span))
            case Call("factorial", (x,)):
                # x·digamma(x + 1) grows with x.
                at = self.at(x, span)
                return a.multiply(
                    a.multiply(at, digamma(a, a.add(at, _1))), self.elasticity(x, span)
                )
            case Call("+" | "-" as function, (x, y)):
                y = y if function == "+" else -y
                x, y = (x, y) if self.index in x.names else (y, x)
                own, other = self.elasticity(x, span), self.elasticity(y, span)
                share = a.divide(_1, a.add(_1, a.divide(self.at(y, span), self.at(x, span))))
                return a.add(other, a.multiply(share, a.subtract(own, other)))
            case Call("^", (x, y)) if self.index not in y.names:
                return a.multiply(self.at(y, span), self.elasticity(x, span))
            case Call("^", (x, y)):
                return self.elasticity(Call("exp", (y * Call("ln", (x,)),)), span)
            case Call("max", (x, y)) if len(order := signs(self.at(x - y, span))) < 3:
                return self.elasticity(x if 1 in order else y, span)
            case Call("sum", (Lambda((index,), term), first, last)) if index not in term.names:
                if (last - first).is_integer([self.index]) and first.is_integer([self.index]):
                    return self.elasticity(term * call("max", 0, last - first + 1), span)
            case Call("exp", (x,)):
                return a.multiply(self.at(x, span), self.elasticity(x, span))
            case Call("ln", (Call("+" | "-" as sign, (one, u)),)) if one == ONE:
                # This stays bounded as u vanishes: u/((1 + u)·ln(1 + u)) is from 1 to 1/(1 + u).
                factor = a.hull(_1, a.divide(_1, self.at(call(sign, ONE, u), span)))
                return a.multiply(factor, self.elasticity(u, span))
            case Call("ln", (x,)):
                return a.divide(self.elasticity(x, span), self.at(part, span))
            case Call("abs", (x,)):
                return self.elasticity(x, span)
            case Call("normal_cdf", (u,)) if len({*self._signs(u, span)} - {0}) == 1:
                # u·φ(u)/Φ(u) has the sign of u, and is at most 2·φ(1) < 1/2.
                is_positive = 1 in self._signs(u, span)
                factor = between(0, Fraction(1, 2)) if is_positive else between(None, 0)
                return a.multiply(factor, self.elasticity(u, span))
            case Call(function, parts) if (entry := FUNCTIONS.get(function)) and entry.definition:
                return self.elasticity(entry.definition(*parts), span)
        raise Imprecise

    def _signs(self, part: Term, span: Real) -> range:
        return signs(self.at(part, span))

    def log_slope(self, part: Term, span: Real) -> Real:
        """Encloses ln |f(k + 1)/f(k)| for each k of a span that has no upper end."""
        a = self.a
        match part:
            case _ if self.index not in part.names:
                return _0
            case Call("*" | "/" as sign, (x, y)):
                combine = a.add if sign == "*" else a.subtract
                return combine(self.log_slope(x, span), self.log_slope(y, span))
            case Call("^", (x, y)) if self.index not in x.names:
                base = absolute(a, self.at(x, span))
                return a.multiply(a.ln(base), self.at(derivative(y, self.index), span))
            case Call("exp", (x,)):
                return self.at(derivative(x, self.index), span)
            case Call("factorial", (x,)):
                # The slope of ln x! is between ln x and ln(x + 1).
                slope = a.hull(*(a.ln(self.at(end, span)) for end in (x, x + 1)))
                return a.multiply(slope, self.at(derivative(x, self.index), span))
        return a.divide(self.elasticity(part, span), span)


def _power_sum(a: Arithmetic, low: int, high: int | None, anchor: int, power: Fraction) -> Real:
    """Σ (k/anchor)^power. A convex or concave term lies between its tangents and its chords."""

    def height(k: Fraction | int) -> Real:
        return a.power(Fraction(k) / anchor, power)

    def area(start: Fraction, margin: Fraction) -> Real:
        if high is not None and power == -1:
            return a.multiply(Fraction(anchor), a.ln((high + margin) / start))
        far = _0 if high is None else a.multiply(high + margin, height(high + margin))
        return a.divide(a.subtract(far, a.multiply(start, height(start))), power + 1)

    edges = a.multiply(_HALF, a.add(height(low), _0 if high is None else height(high)))
    by_tangents = a.add(height(low), area(low + _HALF, _HALF))
    return a.hull(by_tangents, a.add(area(Fraction(low), _0), edges))


def _common(x: Real, y: Real) -> Real:
    """The part that two enclosures of one number share."""
    if isinstance(x, Fraction) or isinstance(y, Fraction):
        return x if isinstance(x, Fraction) else y
    return Interval(max(x.low, y.low), min(x.high, y.high))
