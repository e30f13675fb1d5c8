"""A finite problem in floating point, with the truth that a learner never sees."""

from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from impl.arrays import Floats, Mask, Signs, read_only
from impl.classes.base import HypothesisClass
from impl.classes.table import as_class

TIE = 2e-15
"""Errors this close, relative to the distance between two hypotheses, count as equal.

Rounding the masses and probabilities to floats can move a difference of errors by about as much.
"""


class Problem:
    """A class, weights that are normalised to D_X, and P[Y = +1 | x]."""

    def __init__(
        self,
        hypotheses: HypothesisClass | ArrayLike,
        weights: ArrayLike,
        positive: ArrayLike,
        features: ArrayLike | None = None,
    ) -> None:
        self.hypotheses = as_class(hypotheses)
        points = self.hypotheses.shape[1]
        given = np.array(weights, dtype=np.float64)
        if given.shape != (points,) or (given < 0).any() or not 0 < given.sum() < np.inf:
            raise ValueError(f"weights must be {points} non-negative numbers, not all zero")
        self.mass: Floats = read_only(given / given.sum())
        self.positive: Floats = read_only(np.array(positive, dtype=np.float64))
        if self.positive.shape != (points,) or not (abs(self.positive - 0.5) <= 0.5).all():
            raise ValueError(f"positive must be {points} probabilities between 0 and 1")
        self.features: Floats | None = None
        if features is not None:
            rows = np.array(features, dtype=np.float64)
            if rows.shape[:1] != (points,):
                raise ValueError(f"features must have a row for each of the {points} points")
            self.features = read_only(rows.reshape(points, -1))

    @cached_property
    def predictions(self) -> Signs:
        return read_only(self.hypotheses.table())

    @cached_property
    def errors(self) -> Floats:
        """err(h) for each hypothesis."""
        plus = np.ones(len(self.mass), dtype=np.int8)
        false_negatives = self.hypotheses.distances(plus, self.mass * self.positive)
        return false_negatives + self.hypotheses.distances(-plus, self.mass * (1 - self.positive))

    @cached_property
    def excess_errors(self) -> Floats:
        """err(h) − err(h*) for each hypothesis, and exactly 0 for those that tie with h*."""
        leader = int(self.errors.argmin())
        while True:
            # Summing only where a hypothesis differs from the leader keeps tiny gaps.
            labels = self.hypotheses.row(leader)
            gaps = self.hypotheses.distances(labels, self.mass * (2 * self.positive - 1) * labels)
            gaps[np.abs(gaps) <= TIE * self.hypotheses.distances(labels, self.mass)] = 0
            if gaps.min() >= 0:
                return read_only(gaps)
            leader = int(gaps.argmin())

    @cached_property
    def optimal(self) -> Mask:
        return read_only(np.equal(self.excess_errors, 0))

    @cached_property
    def best(self) -> int:
        """h*: the first optimal hypothesis."""
        return int(self.optimal.argmax())

    @property
    def least_gap(self) -> float:
        """The smallest positive excess error. Below it, a smaller ε asks for nothing more."""
        return float(self.excess_errors.min(initial=1, where=self.excess_errors > 0))

    @property
    def vc_dimension(self) -> int:
        return self.hypotheses.vc_dimension

    @property
    def best_error(self) -> float:
        return float(self.errors[self.best])
