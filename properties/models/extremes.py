"""Enclose a maximum over an index, and a supremum over an interval."""

import math
from contextlib import suppress
from fractions import Fraction
from functools import reduce

from properties.logic.calculus import NoFormula, derivative
from properties.logic.intervals import (
    Arithmetic,
    Imprecise,
    Undefined,
    between,
    signs,
    to_float,
)
from properties.logic.ranges import Range
from properties.logic.terms import Call, Lambda, Name, Relation, Term, call, conjuncts
from properties.models.evaluation import MANY_TERMS, Value, Values
from properties.models.long_sums import Summand

_HALVINGS, _SPLITS = 60, 40


def enclose_extreme_term(whole: Call, values: Values, arithmetic: Arithmetic) -> Value:
    terms, zero = Summand(whole.binder, values, arithmetic), Fraction(0)
    outer = Summand(Lambda(("",), whole), values, arithmetic)
    first = outer.at(call("ceil", whole.arguments[1]), zero)
    last = outer.at(call("floor", whole.arguments[2]), zero)
    if not (isinstance(first, Fraction) and isinstance(last, Fraction)):
        raise Imprecise
    if last < first:
        raise Undefined("an extreme of no terms")
    pick = arithmetic.max if whole.function == "maximum" else arithmetic.min
    if last - first < MANY_TERMS // 10:
        return reduce(pick, (terms.at(terms.term, first + k) for k in range(int(last - first) + 1)))
    reached = pick(terms.at(terms.term, first), terms.at(terms.term, last))
    return pick(reached, terms.at(terms.term, between(first, last)))


def enclose_supremum(whole: Call, values: Values, arithmetic: Arithmetic) -> Value:
    """A value that is reached bounds it below. It is bounded above only if the slope is seen to
    be positive before that place and negative after it."""
    function, a = Summand(whole.binder, values, arithmetic), arithmetic
    span = _range(whole, function)
    try:
        slope = derivative(function.term, function.index)
    except NoFormula:
        raise Imprecise from None
    grid = _grid(span)
    heights = [to_float(function.at(function.term, x)) for x in grid]
    best = max(
        range(len(grid)), key=lambda at: -math.inf if math.isnan(heights[at]) else heights[at]
    )
    low, high = grid[max(best - 1, 0)], grid[min(best + 1, len(grid) - 1)]
    with suppress(ArithmeticError):
        for _ in range(_HALVINGS):
            way = signs(function.at(slope, cut := (low + high) / 2))
            if len(way) > 1:
                break
            low, high = (cut, high) if way[0] > 0 else (low, cut)
    reached = reduce(a.max, (function.at(function.term, x) for x in (low, high, grid[best])))
    with suppress(ArithmeticError):
        left = low if _keeps_sign(function, slope, span.low, low, 1) else span.low
        right = high if _keeps_sign(function, slope, high, span.high, -1) else span.high
        return a.max(reached, function.at(function.term, between(left, right)))
    return a.add(reached, between(0, None))


def _range(whole: Call, function: Summand) -> Range:
    """The interval that the condition gives, if its ends are rational."""
    condition, span, x = whole.arguments[1], Range(), Name(function.index)
    assert isinstance(condition, Lambda)
    for part in conjuncts(condition(x)):
        if not isinstance(part, Relation) or part.operator == "!=":
            raise Imprecise
        bound = part if part.left == x else part.mirrored
        if bound.left != x or x.name in bound.right.names:
            raise Imprecise
        if not isinstance(end := function.at(bound.right, Fraction(0)), Fraction):
            raise Imprecise
        span = span.narrowed(bound.operator, end)
    if span.is_empty:
        raise Undefined("a supremum over nothing")
    return span


def _grid(span: Range) -> list[Fraction]:
    steps = [Fraction(2) ** power for power in range(-12, 13)] + [
        Fraction(2**40),
        Fraction(1, 2**40),
    ]
    centres = [Fraction(end) for end in (span.low, span.high, 0) if end is not None]
    points = {centre + sign * step for centre in centres for sign in (-1, 0, 1) for step in steps}
    if span.low is not None and span.high is not None:
        points |= {span.low + Fraction(k, 16) * (span.high - span.low) for k in range(17)}
    return sorted(point for point in points if point in span)


def _keeps_sign(
    function: Summand,
    slope: Term,
    low: Fraction | int | None,
    high: Fraction | int | None,
    sign: int,
) -> bool:
    """Whether the slope is seen to have this sign, or to be 0, between two places."""
    waiting = [(low, high)] if low is None or low != high else []
    for _ in range(_SPLITS):
        if not waiting:
            return True
        low, high = waiting.pop()
        with suppress(Imprecise):
            function.at(function.term, span := between(low, high))
            if -sign not in signs(function.at(slope, span)):
                continue
        ends = [Fraction(end) for end in (low, high) if end is not None]
        outward = (1 if high is None else -1) * (1 + abs(ends[0])) if ends else 0
        cut = (
            Fraction(sum(ends), 2) if len(ends) == 2 else ends[0] + outward if ends else Fraction(0)
        )
        waiting += [(low, cut), (cut, high)]
    return False
