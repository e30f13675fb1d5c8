"""Nature's side of a finite task: the points that are drawn, and their labels."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np

from impl.arrays import Counts, Floats
from impl.problem import Problem
from impl.tilt import Plan

LIGHT = 1e-7
"""A share below this, times the number of points, is too light for a running remainder."""


def multinomial(source: np.random.Generator, n: int, shares: Floats) -> Counts:
    """numpy's multinomial, but right for light shares too."""
    if shares.min() >= LIGHT * len(shares):
        return source.multinomial(n, shares)
    # numpy subtracts each share from a remainder, which must end on the heavy ones.
    order, counts = shares.argsort(kind="stable"), np.empty(len(shares), dtype=np.int64)
    counts[order] = source.multinomial(n, shares[order])
    return counts


class Sampler:
    """It follows the problem's own law P.

    A *stage* is one call of `labels`, or a series of single labels at one point. A *phase* ends
    with a report.
    """

    plan: Plan | None = None
    """The plan that a tilted sampler follows."""

    def __init__(self, problem: Problem, coins: np.random.Generator) -> None:
        self._problem, self._coins = problem, coins
        self.stage = self.phase = 0
        self._last_asked: int | None = None

    def draw(self, n: int, points: Counts, shares: Floats) -> Counts:
        """How many of n iid draws fall on each of these points. The shares sum to 1."""
        return multinomial(self._coins, n, shares)

    def stream(self, n: int) -> Iterable[int]:
        """The next n points of the stream."""
        points, cumulative = self._cumulative
        positions = self._coins.random(n) * cumulative[-1]
        return list(points[cumulative[:-1].searchsorted(positions, side="right")].tolist())

    def labels(self, points: Counts, counts: Counts) -> Counts:
        """How many of so many labels at each of these points are +1."""
        self.stage += 1
        return self._coins.binomial(counts, self._problem.positive[points])

    def is_positive(self, point: int) -> bool:
        self._turn_to(point)
        return bool(self._coins.random() < self._problem.positive[point])

    def end_phase(self) -> None:
        self.phase += 1

    def log_weight(self) -> float:
        """ln(dP/dQ) of all that was handed out, where Q is the law that this sampler follows."""
        return 0.0

    def _turn_to(self, point: int) -> bool:
        """Whether asking about this point begins a stage."""
        is_new = self._last_asked not in (None, point)
        if is_new:
            self.stage += 1
        self._last_asked = point
        return is_new

    @cached_property
    def _cumulative(self) -> tuple[Counts, Floats]:
        points = self._problem.mass.nonzero()[0]
        return points, self._problem.mass[points].cumsum()
