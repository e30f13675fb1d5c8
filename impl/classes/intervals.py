"""Intervals on a line, by prefix sums."""

import numpy as np

from impl.arrays import Floats, Signs
from impl.classes.base import HypothesisClass, checked_shape


class Intervals(HypothesisClass):
    """On n ordered points: the empty interval, then each start ≤ x < stop, by start and stop."""

    def __init__(self, points: int) -> None:
        self.shape = checked_shape(points * (points + 1) // 2 + 1, points)
        starts, stops = np.triu_indices(points + 1, k=1)
        self._starts, self._stops = np.append(0, starts), np.append(0, stops)

    @property
    def vc_dimension(self) -> int:
        return min(2, self.shape[1])

    def positive_sums(self, weights: Floats) -> Floats:
        prefix = np.append(0.0, np.cumsum(weights))
        sums: Floats = prefix[self._stops] - prefix[self._starts]
        return sums

    def positive_votes(self, votes: Floats) -> Floats:
        ends = self.shape[1] + 1
        steps = np.bincount(self._starts, votes, ends) - np.bincount(self._stops, votes, ends)
        return np.cumsum(steps[:-1], dtype=np.float64)

    def row(self, hypothesis: int) -> Signs:
        signs = np.full(self.shape[1], -1, dtype=np.int8)
        signs[self._starts[hypothesis] : self._stops[hypothesis]] = 1
        return signs

    def least_dissent(self, labels: Signs, values: Floats) -> Floats:
        grid = np.full((self.shape[1] + 1,) * 2, np.inf)
        grid[self._starts, self._stops] = values
        stopping_later = np.minimum.accumulate(grid[:, ::-1], axis=1)[:, ::-1]
        covering = np.minimum.accumulate(stopping_later, axis=0).diagonal(1)
        stopped_before = np.minimum.accumulate(grid.min(axis=0))[:-1]
        starting_after = np.minimum.accumulate(grid.min(axis=1)[::-1])[::-1][1:]
        return np.where(labels > 0, np.minimum(stopped_before, starting_after), covering)
