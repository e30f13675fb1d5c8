"""Enclose a sum that has too many terms to add, block by block.

No formula for a sum is used here, so a wrong one in the prover cannot hide a counterexample. On a
block, the elasticity k·f′(k)/f(k) of the term is enclosed, which puts the term between two powers.
"""

import math
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction

from properties.formulas.evaluation import PRECISIONS, Value, Values, evaluate
from properties.formulas.expressions import ONE, Call, Expression, Name, call
from properties.formulas.functions import FUNCTIONS
from properties.formulas.intervals import (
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

FEW_SPLITS, MANY_SPLITS = 6, 100
"""At the first precision or inside another sum, and otherwise."""
_HEAD = 8
_CLOSE_ENOUGH = 1e-12
_0, _1, _HALF = Fraction(0), Fraction(1), Fraction(1, 2)


@dataclass(frozen=True)
class _Block:
    low: int
    high: int | None
    value: Value | None
    """None where a term may be undefined."""


def enclose_long_sum(
    total: Call, start: Fraction, stop: Fraction | float, values: Values, arithmetic: Arithmetic
) -> Value:
    """A series of terms of one sign that certainly diverges is infinite."""
    terms = _Terms(total, values, arithmetic)
    is_precise = arithmetic.bits > PRECISIONS[0] and not any("#" in name for name in values)
    first, last = int(start), None if isinstance(stop, float) else int(stop)
    # Most of a sum often lies in its first terms, or in its last.
    cuts = [*range(first, first + _HEAD + 1), *([] if last is None else [last - 1, last])]
    highs = [*(cut - 1 for cut in cuts[1:]), last]
    blocks = [terms.block(low, high) for low, high in zip(cuts, highs, strict=True)]
    for _ in range(MANY_SPLITS if is_precise and not total.arguments[0].sums else FEW_SPLITS):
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
        return min(low * low, abs(low) * 10**60) + 16
    return math.isqrt(low * high) if 0 < 4 * low < high else (low + high) // 2


class _Terms:
    def __init__(self, total: Call, values: Values, arithmetic: Arithmetic) -> None:
        self.term, (self.index,) = total.arguments[0], total.arguments[1].names
        self.values, self.a = values, arithmetic

    def block(self, low: int, high: int | None) -> _Block:
        span = between(low, high)
        try:
            each = self._at(self.term, span)
        except Imprecise:
            return _Block(low, high, None)
        if low == high:
            return _Block(low, high, each)
        count = between(1, None) if high is None else Fraction(high - low + 1)
        plain = self.a.multiply(count, each)
        with suppress(ArithmeticError):
            if low > 0 and each != 0:
                sharp = self._between_powers(low, high, self._elasticity(self.term, span))
                return _Block(
                    low, high, sharp if isinstance(sharp, float) else _common(sharp, plain)
                )
        # Terms of both signs that are not known to shrink may have no sum.
        return _Block(low, high, None if high is None and len(signs(each)) == 3 else plain)

    def _at(self, part: Expression, index: Real) -> Real:
        value = evaluate(part, {**self.values, self.index: index}, self.a, enclose_long_sum)
        if isinstance(value, float):
            raise Imprecise
        return value

    def _between_powers(self, low: int, high: int | None, elasticity: Real) -> Value:
        a, (least, most) = self.a, bounds(elasticity)
        anchor = high if high is not None and least is not None and least > 0 else low
        height = self._at(self.term, Fraction(anchor))
        if high is None and least is not None and least >= -1 and 0 not in signs(height):
            return math.copysign(math.inf, signs(height)[0])
        if most is None or (high is None and most >= -1):
            raise Imprecise
        steep = _0 if least is None else _power_sum(a, low, high, anchor, least)
        return a.multiply(height, a.hull(steep, _power_sum(a, low, high, anchor, most)))

    def _elasticity(self, part: Expression, span: Real) -> Real:
        """It has a value only if the part is smooth, and keeps its sign or is 0 throughout."""
        a = Arithmetic(self.a.bits)
        if self.index not in part.names:
            return _0
        match part:
            case Name():
                return _1
            case Call("neg", (x,)):
                return self._elasticity(x, span)
            case Call("*" | "/" as function, (x, y)):
                combine = a.add if function == "*" else a.subtract
                return combine(self._elasticity(x, span), self._elasticity(y, span))
            case Call("+" | "-" as function, (x, y)):
                y = y if function == "+" else -y
                x, y = (x, y) if self.index in x.names else (y, x)
                own, other = self._elasticity(x, span), self._elasticity(y, span)
                share = a.divide(_1, a.add(_1, a.divide(self._at(y, span), self._at(x, span))))
                return a.add(other, a.multiply(share, a.subtract(own, other)))
            case Call("^", (x, y)) if self.index not in y.names:
                return a.multiply(self._at(y, span), self._elasticity(x, span))
            case Call("^", (x, y)):
                return self._elasticity(Call("exp", (y * Call("ln", (x,)),)), span)
            case Call("max", (x, y)) if len(order := signs(self._at(x - y, span))) < 3:
                return self._elasticity(x if 1 in order else y, span)
            case Call("sum", (term, Name(index), first, last)) if index not in term.names:
                if (last - first).is_integer([self.index]) and first.is_integer([self.index]):
                    return self._elasticity(term * call("max", 0, last - first + 1), span)
            case Call("exp", (x,)):
                return a.multiply(self._at(x, span), self._elasticity(x, span))
            case Call("ln", (Call("+" | "-" as sign, (one, u)),)) if one == ONE:
                # This stays bounded as u vanishes: u/((1 + u)·ln(1 + u)) is from 1 to 1/(1 + u).
                factor = a.hull(_1, a.divide(_1, self._at(call(sign, ONE, u), span)))
                return a.multiply(factor, self._elasticity(u, span))
            case Call("ln", (x,)):
                return a.divide(self._elasticity(x, span), self._at(part, span))
            case Call(function, parts) if (entry := FUNCTIONS.get(function)) and entry.definition:
                return self._elasticity(entry.definition(*parts), span)
        raise Imprecise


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
