"""Decision stumps, by prefix sums along each feature."""

import copy
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from impl.arrays import Counts, Floats, Mask, Signs, as_floats
from impl.classes.base import HypothesisClass, checked_shape


class Stumps(HypothesisClass):
    """Stumps on a points × features array. Those that agree on every point count once.

    For each feature and each cut between neighbouring values, from the lowest: "+1 above the
    cut", then "+1 below it". Last come the constants +1 and −1.
    """

    def __init__(self, features: ArrayLike) -> None:
        columns = np.ascontiguousarray(as_floats(features, "features").T)
        if columns.ndim != 2 or columns.size == 0 or np.isnan(columns).any():
            raise ValueError("features must be a non-empty points × features array with no NaN")
        checked_shape(2 * columns.size, columns.shape[1])
        self._order = np.argsort(columns, axis=1)
        is_cut = np.zeros(columns.shape, dtype=bool)
        for column, order, cuts in zip(columns, self._order, is_cut, strict=True):
            cuts[:-1] = column[order[1:]] > column[order[:-1]]
        # A cut is the flat position, in `_order`, of the last point below it.
        self._cuts = self._distinct(np.flatnonzero(is_cut))
        self.shape = (2 * len(self._cuts) + 2, columns.shape[1])

    def _distinct(self, cuts: Counts) -> Counts:
        """The first of the cuts that split the points alike, told apart by a 128-bit set hash."""
        keys = np.random.default_rng(0).integers(2**64, size=(2, self._order.shape[1]), dtype="u8")

        def hashes(key: Any, cuts: Counts) -> Any:
            """The sum of the keys on the side of each cut that does not hold point 0."""
            sums = key[self._order]
            below = np.cumsum(sums, axis=1, out=sums).ravel()[cuts]
            return np.subtract(key.sum(), below, out=below, where=first[cuts])

        first = np.logical_or.accumulate(self._order == 0, axis=1).ravel()
        # Few cuts share half of a hash, and only those need the slow sort by both halves.
        ordered = np.sort(half := hashes(keys[0], cuts))
        repeated = np.append(ordered[1:][ordered[1:] == ordered[:-1]], ordered[-1:])
        shared = np.flatnonzero(repeated[repeated.searchsorted(half)] == half)
        both = np.array([half[shared], hashes(keys[1], cuts[shared])])
        by_hash = np.lexsort(both)
        return np.delete(cuts, shared[by_hash[1:][~np.diff(both[:, by_hash]).any(axis=0)]])

    def on(self, points: Counts) -> "Stumps":
        """The same class on some of the points."""
        ranks = np.empty(self._order.shape)
        passed = self._above_cuts(np.ones(len(self._cuts)), 0.0).cumsum(axis=1)
        np.put_along_axis(ranks, self._order, passed, axis=1)
        return Stumps(ranks[:, points].T)

    @property
    def vc_dimension(self) -> int:
        # On k points, f features realise at most 2f(k − 1) + 2 of the 2^k labellings.
        features = len(self._order)
        shatterable = max(k for k in range(1, 64) if 2**k <= 2 * features * (k - 1) + 2)
        return min(shatterable, super().vc_dimension)

    def positive_sums(self, weights: Floats) -> Floats:
        total = weights.sum()
        sums = np.empty(len(self))
        sums[1:-2:2] = np.cumsum(weights[self._order], axis=1).ravel()[self._cuts]
        sums[:-2:2] = total - sums[1:-2:2]
        sums[-2:] = total, 0
        return sums

    def positive_votes(self, votes: Floats) -> Floats:
        passed = np.cumsum(self._above_cuts(votes[:-2:2] - votes[1:-2:2], 0.0), axis=1)
        lowest = votes[1:-2:2].sum() + votes[-2]
        return np.bincount(self._order.ravel(), passed.ravel()) + np.float64(lowest)

    def row(self, hypothesis: int) -> Signs:
        cut, falling = divmod(range(len(self))[hypothesis], 2)
        signs = np.full(self.shape[1], 1 - 2 * falling, dtype=np.int8)
        if cut < len(self._cuts):
            feature, last_below = divmod(self._cuts[cut], self.shape[1])
            signs[self._order[feature, : last_below + 1]] = 2 * falling - 1
        return signs

    def least_dissent(self, labels: Signs, values: Floats) -> Floats:
        def least(says_above: Floats, says_below: Floats, constant: float) -> Floats:
            passed = np.minimum.accumulate(self._above_cuts(says_above, np.inf), axis=1)
            ahead = np.roll(self._above_cuts(says_below, np.inf), -1, axis=1)
            ahead = np.minimum.accumulate(ahead[:, ::-1], axis=1)[:, ::-1]
            result = np.full(self.shape[1], constant)
            np.minimum.at(result, self._order.ravel(), np.minimum(passed, ahead).ravel())
            return result

        rising, falling = values[:-2:2], values[1:-2:2]
        return np.where(
            labels > 0, least(falling, rising, values[-1]), least(rising, falling, values[-2])
        )

    def _narrowed(self, candidates: Mask) -> tuple[HypothesisClass, Mask, slice]:
        """Keep only the cuts that a candidate makes, and their features."""
        used = np.flatnonzero(candidates[:-2:2] | candidates[1:-2:2])
        if not 0 < len(used) < len(self._cuts) / 2:
            return super()._narrowed(candidates)
        feature, place = np.divmod(self._cuts[used], self.shape[1])
        has_cut = np.bincount(feature, minlength=len(self._order)) > 0
        part = copy.copy(self)
        part._order = self._order[has_cut]
        part._cuts = (has_cut.cumsum() - 1)[feature] * self.shape[1] + place
        part.shape = (2 * len(used) + 2, self.shape[1])
        return part, candidates.reshape(-1, 2)[np.append(used, -1)].ravel(), slice(None)

    def _above_cuts(self, values: Floats, elsewhere: float) -> Floats:
        """One value for each cut, laid out like `_order` at the first point above the cut."""
        spread = np.full(self._order.size, elsewhere)
        spread[self._cuts + 1] = values
        return spread.reshape(self._order.shape)
