"""Cut an integral where an indicator or a `cases` in it changes, as P(X > t) does at each atom."""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from itertools import pairwise

from properties.logic.intervals import Arithmetic, Imprecise, Real
from properties.logic.terms import INF, ONE, ZERO, Call, Lambda, Name, Number, Relation, Term
from properties.models.evaluation import Value, Values, evaluate, truth_in
from properties.models.long_sums import enclose_long_sum
from properties.models.polynomials import Unsupported, intercept_and_slope, tidied


def choices_in(function: Lambda) -> list[Call]:
    """The indicators and the cases whose condition varies with the function's variable."""
    parts = (part for part in function.body.outside_binders() if isinstance(part, Call))
    return [
        part
        for part in parts
        if part.function in ("indicator", "cases") and function.variables[0] in part.parts[0].names
    ]


def pieces(
    function: Lambda, start: Real, stop: Value, values: Values, a: Arithmetic
) -> Iterator[Call]:
    """Integrals with no such choice, which add up to the whole. Each cut must be a fraction."""
    x, choices = Name(function.variables[0]), choices_in(function)
    if not (isinstance(start, Fraction) and isinstance(stop, Fraction | float)):
        raise Imprecise
    cuts = {cut for choice in choices for cut in _changes(choice.parts[0], x, values, a)}
    ends = [start, *sorted(cut for cut in cuts if start < cut < stop)]

    def branch(inside: Fraction, part: Term) -> Term:
        if part not in choices:
            return part
        truth = truth_in(part.parts[0], {**values, x.name: inside}, a, enclose_long_sum)
        if truth is None:
            raise Imprecise
        return (part.parts[1:] or (ONE, ZERO))[not truth]

    for low, high in pairwise([*ends, stop]):
        assert isinstance(low, Fraction)
        inside = (low + high) / 2 if isinstance(high, Fraction) else low + 1
        body = function.body.rewrite(partial(branch, inside))
        last = Number(high) if isinstance(high, Fraction) else INF
        if body == function.body:
            raise Imprecise
        if tidied(body) != ZERO:
            yield Call("integral", (Lambda((x.name,), body), Number(low), last))


def _changes(condition: Term, x: Name, values: Values, a: Arithmetic) -> Iterator[Fraction]:
    """Where a comparison in the condition turns. Each must be linear in x."""
    if x.name not in condition.names:
        return
    if isinstance(condition, Relation):
        try:
            line = intercept_and_slope(condition.left - condition.right, x)
        except Unsupported:
            raise Imprecise from None
        intercept, slope = (evaluate(part, values, a, enclose_long_sum) for part in line)
        if not (isinstance(intercept, Fraction) and isinstance(slope, Fraction)):
            raise Imprecise
        yield from [-intercept / slope] if slope else []
    elif isinstance(condition, Call) and condition.function in ("and", "or", "not"):
        for part in condition.parts:
            yield from _changes(part, x, values, a)
    else:
        raise Imprecise
