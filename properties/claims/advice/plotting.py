"""The values of both sides along one parameter, through the witness or the tightest point."""

import math
from contextlib import suppress
from fractions import Fraction

import numpy as np

from properties.claims.numbers.explicit import Audit
from properties.claims.orders.directions import VARIABLE
from properties.core.results import Json, Result
from properties.logic.intervals import bounds, to_float
from properties.logic.ranges import Range
from properties.logic.terms import Term, number
from properties.models.exact import enclose
from properties.models.points import Constants, as_constants, describe

POINTS = 33
_REACH = 30


def plot_of(audit: Audit, result: Result) -> Json | None:
    witness = result.witness or {}
    if "direction" in witness:
        curves = audit.read(witness, "direction", (VARIABLE,))
        grid = [Fraction(round(s)) for s in np.geomspace(10, 1e8, POINTS)]
        points = [{n: c.substitute({VARIABLE: number(s)}) for n, c in curves.items()} for s in grid]
        return _plot(audit, VARIABLE, f"along {describe(curves)}", grid, points, None)
    through = audit.read(witness, "values") if witness else _tightest(audit)
    names = sorted(audit.sides[0].names | audit.sides[1].names)
    if through is None or not names:
        return None
    name = max(names, key=lambda n: all(n in side.names for side in audit.sides))
    if not (1e-200 < abs(centre := _value(through[name], {})) < 1e200 or centre == 0):
        return None
    grid = _grid(audit.domain.parameters[name], centre)
    points = [{**through, name: number(x)} for x in grid]
    others = describe({other: x for other, x in through.items() if other != name})
    return _plot(audit, name, f"at {others}" if others else "", grid, points, centre)


def _plot(
    audit: Audit,
    name: str,
    place: str,
    grid: list[Fraction],
    points: list[dict[str, Term]],
    marked: float | None,
) -> Json | None:
    rows = [
        (float(x), *(_value(side, point) for side in audit.sides))
        for x, point in zip(grid, points, strict=True)
        if marked is None or audit.judge.contains(point)
    ]
    rows = [row for row in rows if all(abs(value) < 1e250 for value in row)]
    if len(rows) < 3:
        return None
    x, left, right = map(list, zip(*rows, strict=True))
    return {"name": name, "place": place, "x": x, "left": left, "right": right, "marked": marked}


def _value(side: Term, point: Constants) -> float:
    """NaN where it has none, or its enclosure is too wide to draw."""
    with suppress(ArithmeticError):
        if not isinstance(value := enclose(side, point), float):
            low, high = bounds(value)
            if low is not None and high is not None and 50 * (high - low) <= abs(high):
                return to_float(value)
    return math.nan


def _tightest(audit: Audit) -> Constants | None:
    """Among points of moderate scale, since the sides of most bounds meet at an extreme."""

    def gap(point: Constants) -> float:
        left, right = (_value(side, point) for side in audit.sides)
        excess = (right - left) / (abs(left) + abs(right) or math.nan)
        return math.inf if math.isnan(excess) else excess if audit.claim.hidden else abs(excess)

    points = [p for p in audit.draw(60) if all(not x or 1e-3 <= abs(x) <= 1e3 for x in p.values())]
    return min(map(as_constants, points), key=gap, default=None)


def _grid(span: Range, centre: float) -> list[Fraction]:
    low = -math.inf if span.low is None else float(span.low)
    high = math.inf if span.high is None else float(span.high)
    if centre > 0 and low >= 0 and not 0.05 <= centre <= 10:
        values = np.geomspace(max(low, centre / _REACH), min(high, centre * _REACH), POINTS)
    else:
        reach = max(2 * abs(centre), 8 if span.integer else 1)
        values = np.linspace(max(low, centre - reach), min(high, centre + reach), POINTS)
    grid = {Fraction(round(x) if span.integer else x) for x in (*values.tolist(), centre)}
    return sorted(x for x in grid if x in span)
