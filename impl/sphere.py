"""Homogeneous halfspaces under the uniform distribution on the sphere, and their task."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from numbers import Integral

import numpy as np
from numpy.typing import ArrayLike

from impl.answers import InvalidAnswerError
from impl.arrays import Counts, Floats
from impl.limits import STREAM_POINTS_PER_CALL, LimitReached
from impl.running import open_task
from impl.sphere_sampler import SphereSampler
from impl.sphere_tilt import TiltedSphereSampler
from impl.task import BaseTask, Conditions, draw_size
from impl.transcript import PhaseRecord

MAX_DIMENSION = 10**6

MAX_COORDINATES = 5 * 10**7
"""Points × dimension in one draw: 400 MB."""


@dataclass(frozen=True)
class Sphere:
    """Unit vectors, labelled by a hidden halfspace and then flipped with probability `flip`."""

    dimension: int
    flip: float = 0.0
    least_gap = 0.0
    """Excess errors come arbitrarily close to 0."""

    @property
    def vc_dimension(self) -> int:
        return self.dimension

    def __post_init__(self) -> None:
        if not isinstance(self.dimension, Integral) or not 2 <= self.dimension <= MAX_DIMENSION:
            raise ValueError(
                f"d must be a whole number from 2 to {MAX_DIMENSION:,}, not {self.dimension!r}"
            )
        if not 0 <= self.flip < 0.5:
            raise ValueError(f"flip must be at least 0 and below 1/2, not {self.flip!r}")


class SphereTask(BaseTask):
    """A learner's view of the sphere. Points and the answer are vectors, of which only the
    direction counts. Each seed has its own target."""

    def __init__(self, problem: Sphere, conditions: Conditions, seed: int) -> None:
        super().__init__(conditions, seed)
        self.dimension = self.vc_dimension = int(problem.dimension)
        self._flip = float(problem.flip)
        self._target = unit(self._nature.standard_normal(self.dimension))
        self._sampler = self._transcript.sampler = (
            TiltedSphereSampler(self._target, self._flip, conditions.tilt, self._nature)
            if conditions.tilt and conditions.tilt.plans
            else SphereSampler(self._flip, self._nature)
        )

    def draw(self, n: int, *, near: ArrayLike | None = None, width: float = 1.0) -> Floats:
        """n iid points as rows: uniform, or uniform on the band |near·x| ≤ width. Free."""
        self._count_call()
        n = draw_size(n)
        if n * self.dimension > MAX_COORDINATES:
            raise LimitReached(
                f"it asked for {n:,} points in {self.dimension:,} dimensions, and one draw is "
                f"limited to {MAX_COORDINATES:,} coordinates"
            )
        if not width > 0 or (near is None and width < 1):
            raise ValueError("a band needs a vector `near` and a width above 0")
        if near is None or width >= 1:
            self._transcript.tosses += n
            return self._sampler.uniform_points(n, self._uniform)
        axis = unit(self._vectors(near, "near", 1))
        return self._sampler.band_points(n, partial(self._in_band, axis, width))

    def label(self, points: ArrayLike) -> Counts:
        """One fresh ±1 label for each row. Costs the number of rows."""
        self._count_call()
        labels = self._labels(self._vectors(points, "points", 2))
        self._sampler.stage += 1
        return labels

    def stream(self) -> Iterator[Floats]:
        """An endless stream of iid uniform points. Free."""
        while True:
            yield from self.draw(STREAM_POINTS_PER_CALL)

    def ask(self, point: ArrayLike) -> int:
        """One fresh ±1 label at a point."""
        self._count_call()
        return int(self._labels(self._vectors(point, "a point", 1)[None])[0])

    def _uniform(self, n: int) -> Floats:
        points, tilt = self._nature.standard_normal((n, self.dimension)), self._conditions.tilt
        if n and tilt and tilt.shifts and not tilt.plans:
            # Along one direction, y·x is drawn again like a coin, so that the examples can lean.
            leaning = np.sign(points @ self._target) * self.rng.standard_normal(n)
            points += np.outer(leaning - points @ self._across, self._across)
        return unit(points)

    @cached_property
    def _across(self) -> Floats:
        """A direction at a right angle to the target."""
        direction = self._nature.standard_normal(self.dimension)
        return unit(direction - (direction @ self._target) * self._target)

    def _in_band(self, axis: Floats, width: float, n: int) -> Floats:
        points = self._nature.standard_normal((n, self.dimension))
        heights = self._heights(n, width)[:, None]
        around = unit(points - np.outer(points @ axis, axis))
        # A second projection removes the rounding that normalising a short remainder magnifies.
        around -= np.outer(around @ axis, axis)
        return np.asarray(heights * axis + np.sqrt(1 - heights**2) * around)

    def _labels(self, points: Floats) -> Counts:
        self._transcript.labels += len(points)
        flipped = self._sampler.flips(points)
        return np.where((points @ self._target >= 0) != flipped, 1, -1)

    def _heights(self, n: int, width: float) -> Floats:
        """axis·x for uniform points with |axis·x| ≤ width. Its square is Beta(1/2, (d − 1)/2)."""
        from scipy.special import betainc, betaincinv

        shares, shape = self._nature.uniform(-1, 1, n), (0.5, (self.dimension - 1) / 2)
        squares = betaincinv(*shape, np.abs(shares) * betainc(*shape, width**2))
        return np.asarray(np.copysign(np.sqrt(squares), shares))

    def _vectors(self, given: object, name: str, ndim: int) -> Floats:
        array = np.asarray(given)
        if array.shape == (0,) and ndim == 2:
            array = array.reshape(0, self.dimension)
        if array.dtype.kind not in "iuf" or array.ndim != ndim or array.shape[-1] != self.dimension:
            rows = "rows of " if ndim == 2 else ""
            raise ValueError(f"{name} must be {rows}{self.dimension} numbers")
        if not np.isfinite(array).all() or not array.any(axis=-1).all():
            raise ValueError(f"{name} must be finite, and not the zero vector")
        return array.astype(np.float64, copy=False)

    def _end_phase(self, target: float, sampled_mass: float) -> None:
        account = self._transcript
        labels = account.labels - sum(phase.labels for phase in account.phases)
        account.phases.append(PhaseRecord(target, None, sampled_mass, labels))

    def _excess(self, answer: object) -> float:
        try:
            direction = unit(self._vectors(answer, "a halfspace", 1))
        except (ValueError, TypeError) as error:
            raise InvalidAnswerError(f"it returned {answer!r:.80}, but {error}") from None
        # The arc cosine of a dot product would lose every angle below 10⁻⁸.
        chords = np.linalg.norm([direction - self._target, direction + self._target], axis=1)
        return (1 - 2 * self._flip) * 2 * math.atan2(*chords) / math.pi


def unit(vectors: Floats) -> Floats:
    """A vector, or each row, at length 1. Scaling first keeps the squares in range."""
    scaled = vectors / np.abs(vectors).max(axis=-1, keepdims=True)
    scaled /= np.linalg.norm(scaled, axis=-1, keepdims=True)
    return np.asarray(scaled)


open_task.register(Sphere, SphereTask)
