"""The protocol of a hypothesis class, and everything that follows from it."""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from impl.arrays import EXACT_BITS, Counts, Floats, Mask, Signs, dot, whole_parts
from impl.limits import MAX_CLASS_SIZE, MAX_TABLE_CELLS, LimitReached

if TYPE_CHECKING:
    from impl.crp import Predictor


def checked_shape(hypotheses: int, points: int) -> tuple[int, int]:
    """Refuse a class before anything of its size is allocated."""
    if points < 1:
        raise ValueError("a class needs at least one point")
    if max(hypotheses, points) > MAX_CLASS_SIZE:
        raise ValueError(
            f"a class of {hypotheses:,} hypotheses on {points:,} points is past the limit of "
            f"{MAX_CLASS_SIZE:,} of either"
        )
    return hypotheses, points


class HypothesisClass(ABC):
    """A finite class as the 0/1 matrix A with A[h, x] = 1 where h(x) = +1.

    A subclass sets `shape` and gives A·w and Aᵀ·v. Both take any floats, leave them unchanged, and
    must be exact on whole numbers whose sizes total less than 2⁵³, as any plain sum of floats is.
    The other methods follow from these two; override them only for speed. A set of candidates is a
    boolean mask over the hypotheses.
    """

    shape: tuple[int, int]
    """The number of hypotheses, and of points."""

    @abstractmethod
    def positive_sums(self, weights: Floats) -> Floats:
        """A·w: for each hypothesis, the total weight of the points where it says +1."""

    @abstractmethod
    def positive_votes(self, votes: Floats) -> Floats:
        """Aᵀ·v: for each point, the total vote of the hypotheses that say +1 there."""

    def __len__(self) -> int:
        return self.shape[0]

    @property
    def vc_dimension(self) -> int:
        """An upper bound on the VC dimension, at least 1."""
        return max(1, min(len(self).bit_length() - 1, self.shape[1]))

    def row(self, hypothesis: int) -> Signs:
        """One hypothesis's ±1 predictions."""
        votes = np.zeros(len(self))
        votes[hypothesis] = 1
        return (2 * self.positive_votes(votes) - 1).astype(np.int8)

    def column(self, point: int) -> Signs:
        """Every hypothesis's ±1 prediction at one point."""
        weights = np.zeros(self.shape[1])
        weights[point] = 1
        return (2 * self.positive_sums(weights) - 1).astype(np.int8)

    def table(self) -> Signs:
        """All predictions, hypotheses × points."""
        hypotheses, points = self.shape
        if hypotheses * points > MAX_TABLE_CELLS:
            raise LimitReached(
                f"a table of {hypotheses:,} × {points:,} predictions is past the limit of "
                f"{MAX_TABLE_CELLS:,}; use task.hypotheses, which needs no table"
            )
        return self._table()

    def disagreement(self, candidates: Mask) -> Mask:
        """DIS(V), as a mask over the points."""
        part, kept, points = self._narrowed(np.asarray(candidates, dtype=bool))
        votes = part.positive_votes(kept.astype(np.float64))
        region = np.zeros(self.shape[1], dtype=bool)
        region[points] = (votes > 0) & (votes < np.count_nonzero(kept))
        return region

    def mistakes(self, counts: Counts, positives: Counts) -> Floats:
        """For each hypothesis, how many labels of a sample it gets wrong."""
        negatives = counts - positives
        if counts.sum(dtype=np.float64) >= 2.0**EXACT_BITS:
            plus = np.ones(self.shape[1], dtype=np.int8)
            return self.distances(plus, positives) + self.distances(-plus, negatives)
        surplus = (negatives - positives).astype(np.float64)
        return self.positive_sums(surplus) + float(positives.sum())

    def distances(self, labels: Signs, weights: ArrayLike) -> Floats:
        """For each hypothesis, the weight of the points where it differs from `labels`.

        With D_X as the weights this is ρ. It is accurate relative to its own size, however small.
        """
        total = np.zeros(len(self))
        for unit, part in whole_parts(np.asarray(weights, dtype=np.float64)):
            total += unit * self._differences(labels, part)
        return total

    def least_dissent(self, labels: Signs, values: Floats) -> Floats:
        """At each point, the least value of a hypothesis that differs from `labels`, or ∞.

        θ, σ and IWAL need it. This default visits every row, so a large class should override it.
        """
        least = np.full(self.shape[1], np.inf)
        for hypothesis in range(len(self)):
            np.minimum(least, values[hypothesis], out=least, where=self.row(hypothesis) != labels)
        return least

    def solve_crp(self, candidates: Mask, mass: ArrayLike, eta: float) -> "Predictor":
        """The confidence-rated predictor for these candidates: see `impl.solve_crp`."""
        from impl.crp import solve_crp

        return solve_crp(self, mass, eta, candidates=candidates)

    def _table(self) -> Signs:
        table = np.empty(self.shape, dtype=np.int8)
        lines, line = (table, self.row) if len(self) <= self.shape[1] else (table.T, self.column)
        for index in range(len(lines)):
            lines[index] = line(index)
        return table

    def _narrowed(self, candidates: Mask) -> tuple["HypothesisClass", Mask, slice]:
        """See `narrowed`."""
        return self, candidates, slice(None)

    def _differences(self, labels: Signs, weights: Floats) -> Floats:
        """One pass of `distances`. Other modules reach it through `rough_distances`."""
        return dot(weights, labels > 0) - self.positive_sums(weights * labels)


def narrowed(hypotheses: HypothesisClass, candidates: Mask) -> tuple[HypothesisClass, Mask, slice]:
    """A class in which the candidates are quicker to compare, their mask in it, and its points.

    They keep their order, and they agree on every point that is left out.
    """
    return hypotheses._narrowed(candidates)


def rough_distances(hypotheses: HypothesisClass, labels: Signs, weights: Floats) -> Floats:
    """`distances` in one pass: exact on whole numbers, else only as accurate as their total."""
    return hypotheses._differences(labels, weights)
