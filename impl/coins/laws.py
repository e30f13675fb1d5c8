"""The laws of single random numbers, each with a family of shifted laws.

A shift of μ moves a number by about μ standard deviations. Each family is exponential: the
logarithm of dQ/dP is slope·t − offset, where t is the number's statistic.
"""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from impl.arrays import Floats
from impl.sampler import multinomial

LEAST_FACTOR = 1e-4
"""A shift leaves at least this share of a chance or a rate, which keeps its logarithm accurate."""
LARGEST_EXPONENT = 40.0


class Law(ABC):
    """A parameter is one number, or one for each of the numbers that are drawn."""

    @abstractmethod
    def sample(self, source: np.random.Generator, shifts: Floats) -> Any:
        """One number under each shift."""

    @abstractmethod
    def log_ratio(self, shifts: Floats) -> tuple[Floats, Floats]:
        """The slope and the offset, with a row for each row of shifts."""

    def statistic(self, numbers: Any) -> Any:
        return numbers

    @property
    def size(self) -> int:
        """The work of `log_ratio` for one shift."""
        return max(map(np.size, vars(self).values()), default=1)


@dataclass(frozen=True)
class Normal(Law):
    """The standard normal law. Through a quantile function it serves any continuous law."""

    def sample(self, source: np.random.Generator, shifts: Floats) -> Floats:
        return source.standard_normal(len(shifts)) + shifts

    def log_ratio(self, shifts: Floats) -> tuple[Floats, Floats]:
        return shifts, shifts**2 / 2


@dataclass(frozen=True)
class Binomial(Law):
    """The chance should be at most 1/2, where floats are the more accurate."""

    trials: Any
    chance: Any

    def sample(self, source: np.random.Generator, shifts: Floats) -> Any:
        return source.binomial(self.trials, self._shifted(shifts))

    def log_ratio(self, shifts: Floats) -> tuple[Floats, Floats]:
        rise = self._shifted(shifts) - self.chance
        success = np.log1p(rise / np.maximum(self.chance, 1e-300))
        failure = np.log1p(-rise / (1 - self.chance))
        return success - failure, -self.trials * failure

    def _shifted(self, shifts: Floats) -> Floats:
        # The arc sine of the root of a frequency has the variance 1/(4n), whatever the chance.
        angle = np.arcsin(np.sqrt(self.chance)) + shifts / np.sqrt(4.0 * self.trials + 1e-9)
        moved = np.sin(angle.clip(0, math.pi / 2)) ** 2
        moved = moved.clip(LEAST_FACTOR * self.chance, 1 - LEAST_FACTOR)
        return np.asarray(np.where((shifts != 0) & (self.chance > 1e-300), moved, self.chance))


@dataclass(frozen=True)
class Poisson(Law):
    rate: Any

    def sample(self, source: np.random.Generator, shifts: Floats) -> Any:
        return source.poisson(self._shifted(shifts))

    def log_ratio(self, shifts: Floats) -> tuple[Floats, Floats]:
        rise = self._shifted(shifts) - self.rate
        return np.log1p(rise / np.maximum(self.rate, 1e-300)), rise

    def _shifted(self, shifts: Floats) -> Floats:
        moved = np.maximum(np.sqrt(self.rate) + shifts / 2, np.sqrt(LEAST_FACTOR * self.rate)) ** 2
        return np.asarray(np.where((shifts != 0) & (self.rate > 1e-300), moved, self.rate))


@dataclass(frozen=True)
class Gamma(Law):
    """At scale 1, which a shift changes. The shape 1 gives the exponential law."""

    shape: Any

    def sample(self, source: np.random.Generator, shifts: Floats) -> Any:
        plain = source.standard_gamma(self.shape, len(shifts))
        return plain * np.exp(self._log_scale(shifts))

    def log_ratio(self, shifts: Floats) -> tuple[Floats, Floats]:
        log_scale = self._log_scale(shifts)
        return -np.expm1(-log_scale), self.shape * log_scale

    def _log_scale(self, shifts: Floats) -> Floats:
        # Either way the divergence is about μ²/2, though the two tails are so unlike.
        steps = shifts / np.sqrt(np.maximum(self.shape, 1e-3))
        up, down = np.log1p(np.abs(steps) + steps**2 / 2), steps - steps**2 / 3
        return np.asarray(np.where(steps > 0, up, np.maximum(down, -LARGEST_EXPONENT)))


@dataclass(frozen=True, eq=False)
class Categorical(Law):
    """An index with these chances. A shift favours the indices with high scores."""

    chances: Floats
    scores: Floats

    def sample(self, source: np.random.Generator, shifts: Floats) -> Any:
        indices = np.empty(len(shifts), dtype=np.int64)
        for shift in np.unique(shifts):
            at = shifts == shift
            indices[at] = source.choice(len(self.chances), at.sum(), p=self._shifted(shift))
        return indices

    def log_ratio(self, shifts: Floats) -> tuple[Floats, Floats]:
        slopes = self._slopes(shifts)
        return slopes, np.log1p(np.expm1(slopes * self._centered) @ self.chances)[:, None]

    def statistic(self, numbers: Any) -> Any:
        return self._centered[numbers]

    def _shifted(self, shift: Any) -> Floats:
        weights = self.chances * np.exp(self._slopes(shift) * self._centered)
        return np.asarray(weights / weights.sum())

    def _slopes(self, shifts: Floats) -> Floats:
        deviation = math.sqrt(self.chances @ self._centered**2)
        return np.clip(shifts / max(deviation, 1e-100), -LARGEST_EXPONENT, LARGEST_EXPONENT)

    @cached_property
    def _centered(self) -> Floats:
        """The scores with mean 0, and a range of at most 1."""
        scores = np.where(self.chances > 0, self.scores - self.chances @ self.scores, 0)
        return np.asarray(scores / (np.ptp(scores) or 1))


@dataclass(frozen=True, eq=False)
class Multinomial(Categorical):
    """The counts of so many indices, as one row."""

    trials: int

    def sample(self, source: np.random.Generator, shifts: Floats) -> Any:
        laws = {shift: self._shifted(shift / math.sqrt(self.trials)) for shift in set(shifts)}
        return np.array([multinomial(source, self.trials, laws[shift]) for shift in shifts])

    def log_ratio(self, shifts: Floats) -> tuple[Floats, Floats]:
        slopes, offsets = super().log_ratio(shifts / math.sqrt(self.trials))
        return slopes, self.trials * offsets

    def statistic(self, numbers: Any) -> Any:
        return numbers @ self._centered
