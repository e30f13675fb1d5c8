"""Look in floating point for the places where a claim is tightest."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

import numpy as np

from impl.arrays import Floats
from properties.logic.intervals import to_float
from properties.logic.terms import Relation, call
from properties.models.domains import Domain
from properties.models.floats import approximate, slack
from properties.models.points import Point
from properties.tactics.context import check_time

STARTS = 240
STEPS = 60
SWEPT = 100_000
"""Each integer is tried at this many consecutive values, and each real on as fine a grid."""
_REPORTED = 6
_NOISE = 1e-12
"""A relative gap below this may be rounding."""


def tight_points(
    goal: Relation, domain: Domain, starts: Sequence[Point], rng: np.random.Generator
) -> Iterator[Point]:
    objective = _Objective(goal, domain)
    initial = np.array([[to_float(p[name]) for name in objective.names] for p in starts[:STARTS]])
    has_sum = bool(goal.sums)
    # Relative slack finds a dip at any scale, and absolute slack one between sides of unlike sign.
    # Their ratio still tells points apart where both sides are tiny, as far out in a tail.
    is_tail = bool(goal.calls("binomial_cdf", "normal_cdf", "exp"))
    for measure in ("ratio",) * is_tail + ("relative", "absolute"):
        points, slacks = initial, objective.slacks(initial, measure)
        for _ in range(STEPS // 10 if has_sum else STEPS):
            moved = objective.moved(points, rng)
            trial = objective.slacks(moved, measure)
            points = np.where((trial < slacks)[:, None], moved, points)
            slacks = np.minimum(trial, slacks)
        yield from objective.lowest(points, slacks)
    for column in range(len(objective.names)):
        base = points[slacks.argmin()]
        swept = objective.swept(base, column, SWEPT // 100 if has_sum else SWEPT)
        yield from objective.lowest(swept, objective.slacks(swept, "relative"))


class _Objective:
    def __init__(self, goal: Relation, domain: Domain) -> None:
        self.goal, self.conditions = goal.ascending, domain.side_conditions
        self.names, spans = list(domain.parameters), domain.parameters.values()
        self.low = np.array(
            [-np.inf if s.low is None else to_float(Fraction(s.low)) for s in spans]
        )
        self.high = np.array(
            [np.inf if s.high is None else to_float(Fraction(s.high)) for s in spans]
        )
        self.integer = np.array([span.integer for span in spans])
        self.open_ends = [
            np.where([s.low_open for s in spans], self.low, np.nan),
            np.where([s.high_open for s in spans], self.high, np.nan),
        ]

    def slacks(self, points: Floats, measure: str) -> Floats:
        """The slack, and inf at a point that is outside the domain or says nothing."""
        check_time()
        values = dict(zip(self.names, points.T, strict=True))
        gaps = slack(self.goal, values) + np.zeros(len(points))
        usable = np.isfinite(points).all(axis=1) & (np.abs(gaps) > _NOISE)
        if self.goal.operator == "<":
            usable |= gaps == 0
        for ends in self.open_ends:
            usable &= (points != ends).all(axis=1)
        for condition in self.conditions:
            usable &= slack(condition, values) >= 0
        if measure != "relative" and self.goal.operator != "==":
            left, right = self.goal.parts
            gaps = approximate(
                right - left if measure == "absolute" else call("ln", right / left), values
            )
        return np.where(usable & np.isfinite(gaps), gaps, np.inf)

    def moved(self, points: Floats, rng: np.random.Generator) -> Floats:
        """A random step, scaled to each coordinate's distance from its nearest end or from 0."""
        size = 10 ** rng.uniform(-6, 1, (len(points), 1)) * rng.normal(size=points.shape)
        size *= rng.random(points.shape) < 0.7
        with np.errstate(all="ignore"):
            anchor = np.where(points - self.low < self.high - points, self.low, self.high)
            anchor = np.where(np.isfinite(anchor), anchor, 0)
            moved = anchor + (points - anchor) * np.exp(size)
            moved += np.where((points == anchor) | (rng.random(points.shape) < 0.2), size, 0)
        return self._inside(moved)

    def swept(self, base: Floats, column: int, count: int) -> Floats:
        low, high = self.low[column], self.high[column]
        start = low if np.isfinite(low) else min(high, 10) - 20
        points = np.tile(base, (count, 1))
        stop = start + count - 1 if self.integer[column] else high if high < np.inf else start + 20
        points[:, column] = np.linspace(start, stop, count)
        return self._inside(points)

    def lowest(self, points: Floats, slacks: Floats) -> Iterator[Point]:
        """The lowest points, and some from all over those that seem to fail."""
        order = np.argsort(slacks, kind="stable")
        failing = np.flatnonzero(slacks <= 0)
        spread = failing[:: max(1, len(failing) // _REPORTED)]
        for row in (*order[:_REPORTED], *spread):
            if np.isfinite(slacks[row]) and np.isfinite(points[row]).all():
                yield dict(zip(self.names, map(Fraction, points[row].tolist()), strict=True))

    def _inside(self, points: Floats) -> Floats:
        return np.clip(np.where(self.integer, np.round(points), points), self.low, self.high)
