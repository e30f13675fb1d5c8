"""Enclose a sum that has too many terms to add."""

from contextlib import suppress
from fractions import Fraction
from itertools import pairwise

from properties.formulas.evaluation import PRECISIONS, Values, evaluate, truth_in
from properties.formulas.expressions import Call, Expression, number
from properties.formulas.intervals import Arithmetic, Imprecise, Real, between, signs
from properties.formulas.sums import Form, form_of

BLOCKS = 24
_FAR = 10**1000
"""A series with no formula is added this far, and its tail is bounded by its sign."""


def enclose_long_sum(
    total: Call, start: Fraction, stop: Fraction | float, values: Values, arithmetic: Arithmetic
) -> Real:
    term, index, first, _ = total.arguments
    (counter,) = index.names

    def over(low: Fraction, high: Fraction | None) -> Real:
        return _finite(term, {**values, counter: between(low, high)}, arithmetic)

    def by_blocks(last: Fraction) -> Real:
        bits = int(last - start).bit_length()
        cuts = {start + 2 ** (bits * i * i // BLOCKS**2) for i in range(BLOCKS)}
        if arithmetic.bits > PRECISIONS[0]:
            fine = (start + (abs(start) + 1) * (Fraction(21, 20) ** i - 1) // 1 for i in range(150))
            # Terms that grow geometrically have nearly all their sum at the far end.
            closing = (last - back for back in (*range(40), *(2**i for i in range(6, 10))))
            cuts |= {cut for cut in (*fine, *closing) if start <= cut <= last}
        result: Real = Fraction(0)
        for low, high in pairwise(sorted(cuts | {start, last + 1})):
            result = arithmetic.add(result, arithmetic.multiply(high - low, over(low, high - 1)))
        return result

    # A form is only valid if every term is defined, which either enclosure shows.
    try:
        over(start, None if isinstance(stop, float) else stop)
    except Imprecise:
        if isinstance(stop, float):
            raise
        by_blocks(stop)
    integers = frozenset(name for name in total.names if _is_whole(values[name]))
    with suppress(ArithmeticError):
        if form := form_of(total, integers, "sum#"):
            return _value(form, values, arithmetic)
    if not isinstance(stop, float):
        return by_blocks(stop)
    tail = signs(over(start + _FAR, None))
    if len(tail) == 3:
        raise Imprecise
    head = _finite(Call("sum", (term, index, first, number(start + _FAR))), values, arithmetic)
    return arithmetic.add(head, between(None if -1 in tail else 0, None if 1 in tail else 0))


def _is_whole(value: object) -> bool:
    return isinstance(value, Fraction | int) and value.denominator == 1


def _finite(expression: Expression, values: Values, arithmetic: Arithmetic) -> Real:
    value = evaluate(expression, values, arithmetic, enclose_long_sum)
    if isinstance(value, float):
        raise Imprecise
    return value


def _value(form: Form, values: Values, arithmetic: Arithmetic) -> Real:
    strict, known = Arithmetic(arithmetic.bits), dict(values)
    if not all(truth_in(guard, values, strict, enclose_long_sum) for guard in form.guards):
        raise Imprecise
    for name, estimates in form.unknowns.items():
        lower = upper = None
        for estimate in estimates:
            if all(truth_in(guard, values, strict, enclose_long_sum) for guard in estimate.guards):
                low, high = (_finite(e, values, strict) for e in (estimate.lower, estimate.upper))
                lower = low if lower is None else strict.max(lower, low)
                upper = high if upper is None else strict.min(upper, high)
        if lower is None or upper is None:
            raise Imprecise
        known[name] = strict.hull(lower, upper)
    return _finite(form.value, known, strict)
