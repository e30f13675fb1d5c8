"""Thresholds on a line, by prefix sums."""

import numpy as np

from impl.arrays import Floats, Mask, Signs
from impl.classes.base import HypothesisClass, checked_shape


class Thresholds(HypothesisClass):
    """The n + 1 thresholds on n ordered points: hypothesis t says +1 on the points x ≥ t."""

    def __init__(self, points: int) -> None:
        self.shape = checked_shape(points + 1, points)

    @property
    def vc_dimension(self) -> int:
        return 1

    def positive_sums(self, weights: Floats) -> Floats:
        sums = np.zeros(len(self))
        np.cumsum(weights[::-1], out=sums[-2::-1])
        return sums

    def positive_votes(self, votes: Floats) -> Floats:
        return np.cumsum(votes[:-1], dtype=np.float64)

    def row(self, hypothesis: int) -> Signs:
        signs = np.ones(self.shape[1], dtype=np.int8)
        signs[: range(len(self))[hypothesis]] = -1
        return signs

    def least_dissent(self, labels: Signs, values: Floats) -> Floats:
        saying_plus = np.minimum.accumulate(values[:-1])
        saying_minus = np.minimum.accumulate(values[:0:-1])[::-1]
        return np.where(labels > 0, saying_minus, saying_plus)

    def _narrowed(self, candidates: Mask) -> tuple[HypothesisClass, Mask, slice]:
        first, end = int(candidates.argmax()), len(self) - int(candidates[::-1].argmax())
        if end - first < 2:
            return super()._narrowed(candidates)
        return Thresholds(end - first - 1), candidates[first:end], slice(first, end - 1)
