"""The test of one model against one rival: `spec.selection.rejects`, in floats."""

from bisect import bisect_left
from dataclasses import dataclass

import numpy as np

from impl.arrays import Counts
from impl.selection.order import LEAST_WEIGHT

BETS = 0.5 ** np.array([[0], [1], [2], [4], [6], [8], [10]])
SHARES = np.array([40, 28, 24, 5, 1, 1, 1]) / 100
"""The share of the first wealth that follows each bet. Any bets and shares are valid."""
LARGEST_STAKE = 0.98
ROUNDING = 1e-6
"""In nats: far more than the rounding error of a sum of a million logarithms."""


@dataclass(frozen=True)
class Comparison:
    """The rows where two models differ: their number, and the first of them in the order."""

    size: int
    scores: Counts
    """2 if only the rival is wrong, 1 if both are, and else 0, as for an unknown label."""
    weights: Counts

    def rejects(self, excess: int, nats: float) -> bool:
        """Test the claim that the model makes at least `excess` more mistakes than the rival."""
        total, seen = self.size - excess, np.cumsum(self.scores)
        if total < (seen[-1] if seen.size else 0):
            return True
        rows_left = self.size - np.arange(len(seen))
        # Where no score is left to find, the row's score is 0, and any divisor will do.
        ratios = self.scores * rows_left / np.maximum(total - seen + self.scores, 1)
        stakes = np.minimum(BETS * (self.size / rows_left), LARGEST_STAKE)
        growth = np.log1p(stakes * (LEAST_WEIGHT / self.weights * (ratios - 1))).cumsum(axis=1)
        wealth = SHARES @ np.exp(np.minimum(growth - nats - ROUNDING, 100))
        return bool((wealth >= 1).any())

    def bound(self, nats: float, least: int = 0) -> int:
        """The most mistakes that the model can make beyond the rival's, or `least` if more."""
        if self.rejects(least + 1, nats):
            return least
        claims = range(least + 1, self.size + 1)
        return least + bisect_left(claims, True, key=lambda excess: self.rejects(excess, nats))
