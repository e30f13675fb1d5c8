"""A task whose points, labels and coins are the choices of a path."""

from collections.abc import Iterator
from fractions import Fraction

import numpy as np
from numpy.typing import ArrayLike

import spec
from impl.arrays import Counts, Floats
from impl.problem import Problem
from impl.sampler import Sampler
from impl.task import Conditions, Task
from properties.problems.conversion import as_written
from properties.verification.exact.generator import ExactGenerator
from properties.verification.exact.tree import Path


class ExactTask(Task):
    def __init__(
        self, problem: Problem, table: spec.Problem, conditions: Conditions, path: Path
    ) -> None:
        super().__init__(problem, conditions, 0)
        self._exact = _ExactSampler(problem, self._nature, table, path)
        self._sampler = self._transcript.sampler = self._exact
        self.rng = self._coins = ExactGenerator(path)

    def draw(self, n: int, weights: ArrayLike | None = None) -> Counts:
        # The sampler's shares are rounded, so it takes the weights themselves.
        self._exact.weights = weights
        return super().draw(n, weights)

    @property
    def _has_uniforms(self) -> bool:
        return self._coins._draws.has_uniforms


class _ExactSampler(Sampler):
    def __init__(
        self, problem: Problem, unused: np.random.Generator, table: spec.Problem, path: Path
    ) -> None:
        super().__init__(problem, unused)
        self._table, self._path = table, path
        self.weights: ArrayLike | None = None

    def draw(self, n: int, points: Counts, shares: Floats) -> Counts:
        masses: list[Fraction] = [self._table.mass[x] for x in points]
        if self.weights is not None:
            weights = np.asarray(self.weights, dtype=np.float64)[points]
            self._path.is_rounded |= bool((weights % 1).any())
            masses = [m * as_written(w) for m, w in zip(masses, weights.tolist(), strict=True)]
        return np.array(self._path.multinomial(n, masses), dtype=np.int64)

    def stream(self, n: int) -> Iterator[int]:
        return (self._path.pick(self._table.mass) for _ in range(n))

    def labels(self, points: Counts, counts: Counts) -> Counts:
        asked = zip(counts.tolist(), points.tolist(), strict=True)
        return np.array([self._path.binomial(n, self._table.positive[x]) for n, x in asked])

    def is_positive(self, point: int) -> bool:
        return self._path.binomial(1, self._table.positive[point]) == 1
