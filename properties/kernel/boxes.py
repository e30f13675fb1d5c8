"""Decide a claim by interval arithmetic: split the ranges until each box is decided."""

import math
from collections import deque
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache

from properties.kernel.theorems import Rejected, require
from properties.logic.calculus import derivative
from properties.logic.intervals import Arithmetic, Imprecise, Real, between, bounds, signs
from properties.logic.ranges import Range, ranges_in
from properties.logic.symbols import SYMBOLS
from properties.logic.terms import Call, Lambda, Name, Number, Relation, Term, conjuncts

MOST_BOXES, MOST_TERMS, _MOST_NAMES = 30_000, 3000, 2
_slope = lru_cache(maxsize=100)(derivative)
_BOX_BITS, _POINT_BITS = (64,), (96, 1200)

Box = Mapping[str, Real]


class Uncovered(Rejected):
    """Interval arithmetic left these boxes undecided."""

    def __init__(self, boxes: list[dict[str, Range]]) -> None:
        super().__init__("interval arithmetic does not decide every box")
        self.boxes = boxes


def cover(claim: Term, ranges: Term, most_boxes: int) -> None:
    """Raise `Rejected` unless the claim holds at each point in range where it has a value."""
    require(0 < most_boxes <= MOST_BOXES, "there are too many boxes")
    names, spans = sorted(claim.names), ranges_in(conjuncts(ranges))
    queue = deque([({name: spans.get(name, Range()) for name in names}, 0)])
    for _ in range(most_boxes):
        spans, depth = queue.popleft()
        wide = [name for name, span in spans.items() if span.low is None or span.low != span.high]
        box = {name: between(span.low, span.high) for name, span in spans.items()}
        tried = (truth(claim, box, Arithmetic(bits, lenient=True)) for bits in _bits(wide))
        found = next((found for found in tried if found is not None), None)
        if found and not queue:
            return
        if found is False or (found is None and not wide):
            raise Uncovered([spans])
        if found is None:
            name = wide[depth % len(wide)]
            span, cut = spans[name], middle(spans[name])
            for half in (replace(span, high=cut, high_open=False), span.narrowed(">", cut)):
                queue.append(({**spans, name: half}, depth + 1))
    raise Uncovered([spans for spans, _ in queue])


def _bits(wide: list[str]) -> tuple[int, ...]:
    return _BOX_BITS if wide else _POINT_BITS


def truth(claim: Term, box: Box, arithmetic: Arithmetic) -> bool | None:
    """Its truth at all the points of a box where it has a value, if one enclosure shows it."""
    match claim:
        case Relation():
            try:
                gap = value(claim.left - claim.right, box, arithmetic)
            except ArithmeticError:
                return None
            if len(signs(gap)) == 3:
                with suppress(ArithmeticError):
                    gap = _by_mean_value(claim.left - claim.right, box, Arithmetic(arithmetic.bits))
            truths = {claim.admits(sign) for sign in signs(gap)}
            return truths.pop() if len(truths) == 1 else None
        case Call("not", (operand,)):
            return None if (inner := truth(operand, box, arithmetic)) is None else not inner
        case Call("=>", (premise, conclusion)):
            return truth(Call("or", (conclusion, Call("not", (premise,)))), box, arithmetic)
        case Call("and" | "or" as connective, operands):
            decisive, found = connective == "or", set()
            for operand in operands:
                found.add(truth(operand, box, arithmetic))
                if decisive in found:
                    return decisive
            return None if None in found else not decisive
    return None


def value(term: Term, box: Box, arithmetic: Arithmetic) -> Real:
    """An interval that holds its values on a box."""
    match term:
        case Number(exact):
            return exact
        case Name(name):
            return box[name]
        case Call("sum" | "prod" as function, (Lambda((index,), body), *ends)):
            first, last = (value(end, box, arithmetic) for end in ends)
            if not (isinstance(first, Fraction) and isinstance(last, Fraction)):
                raise Imprecise
            if last - first > (MOST_TERMS if not body.sums else math.isqrt(MOST_TERMS)):
                raise Imprecise
            total: Real = Fraction(function == "prod")
            combine = arithmetic.add if function == "sum" else arithmetic.multiply
            for k in range(math.ceil(first), math.floor(last) + 1):
                total = combine(total, value(body, {**box, index: Fraction(k)}, arithmetic))
            return total
        case Call(function, operands) if enclosure := SYMBOLS[function].enclosure:
            return enclosure(arithmetic, *(value(operand, box, arithmetic) for operand in operands))
    raise Imprecise


def _by_mean_value(term: Term, box: Box, strict: Arithmetic) -> Real:
    """f(c) + Σ f′ᵢ(box)·(boxᵢ − cᵢ), which is much sharper on a small box.

    With `strict` arithmetic, f and its slopes have a value on all of the box, or this raises.
    """
    centre: dict[str, Real] = {}
    for name in term.names:
        low, high = bounds(box[name])
        if low is None or high is None or len(term.names) > _MOST_NAMES:
            raise Imprecise
        centre[name] = Fraction(low + high, 2)
    value(term, box, strict)
    total = value(term, centre, strict)
    for name in sorted(term.names):
        slope = value(_slope(term, name), box, strict)
        total = strict.add(total, strict.multiply(slope, strict.subtract(box[name], centre[name])))
    return total


def middle(span: Range) -> Fraction:
    """A point inside: halfway by scale where the range spans many scales."""
    low, high = span.low, span.high
    if (low is None or low < 0) and (high is None or high > 0):
        return Fraction(0)
    if low is None or low < 0:
        assert high is not None
        mirrored = middle(Range(-high, None if low is None else -low))
        return Fraction(math.floor(-mirrored)) if span.integer else -mirrored
    cut = Fraction(low + high) / 2 if high is not None else Fraction(min(low, 2**64) * low + 2)
    if high is not None and low == 0 and high <= Fraction(1, 4):
        cut = Fraction(max(high, Fraction(1, 2**64)) * high)
    elif high is not None and low > 0 and high > 16 * low:
        cut = Fraction(low) * 2 ** (int(high / low).bit_length() // 2)
    return Fraction(math.floor(cut)) if span.integer else cut
