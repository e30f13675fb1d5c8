"""The test of one model against one rival: `spec.selection.rejects`, in floats."""

from bisect import bisect_left
from dataclasses import dataclass

import numpy as np

from impl.arrays import Counts
from impl.selection.order import LEAST_WEIGHT

BETS = 0.5 ** np.array([[0], [1], [2], [3], [4], [6], [8], [10]])
SHARES = np.array([15, 30, 35, 12, 4, 2, 1, 1]) / 100
"""The share of the first wealth that follows each bet. Any bets and shares are valid."""
LEAST_GAIN = 16
"""A bet λ on D rows can hardly win unless λ²·D is this large. Its share goes to the first bet."""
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
        bets = 1 + np.count_nonzero(BETS[1:] ** 2 * self.size >= LEAST_GAIN)
        shares = np.append(1 - SHARES[1:bets].sum(), SHARES[1:bets])
        stakes = np.minimum(BETS[:bets] * (self.size / rows_left), LARGEST_STAKE)
        growth = np.log1p(stakes * (LEAST_WEIGHT / self.weights * (ratios - 1))).cumsum(axis=1)
        wealth = shares @ np.exp(np.minimum(growth - nats - ROUNDING, 100))
        return bool((wealth >= 1).any())

    def bound(self, nats: float, least: int = 0) -> int:
        """The most mistakes that the model can make beyond the rival's, or `least` if more."""
        if self.rejects(least + 1, nats):
            return least
        claims = range(least + 1, self.size + 1)
        return least + bisect_left(claims, True, key=lambda excess: self.rejects(excess, nats))
