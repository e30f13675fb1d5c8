"""A case in the form in which the search makes random changes to it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from random import Random

import numpy as np

import spec
from impl.arrays import Mask
from impl.problem import Problem as FastProblem
from properties.models.finite_case import FiniteCase
from properties.problems.loaded import FiniteProblem
from properties.problems.marks import HYPOTHESES, HYPOTHESIS, POINT, POINTS
from properties.problems.shrinking import reductions
from spec.problem import flip_probability

ZERO, HALF, ONE = Fraction(0), Fraction(1, 2), Fraction(1)
POSITIVE = "where h* says +1"
LEAST_SHARE = Fraction(1, 10**200)
"""No variation makes a weight smaller than this share of another: floats would lose it."""


@dataclass(frozen=True, eq=False)
class Construction:
    """A finite case, written as each hypothesis's differences from h*, which are easy to vary.

    h* is hypothesis 0 and says −1 everywhere, but on the points that are marked POSITIVE.
    """

    departures: Mask
    """Hypotheses × points: where each differs from h*."""
    weights: tuple[Fraction, ...]
    noise: tuple[Fraction, ...]
    """The chance that a label contradicts h*."""
    members: Mask
    """The V of the short names, which holds h*."""
    marks: Mapping[str, tuple[str, Mask]] = field(default_factory=dict)
    """The kind of each named hypothesis, point or set, and its members. A lone one is the first."""

    @classmethod
    def of(cls, departures: object, weights: Sequence[Fraction] | None = None) -> "Construction":
        """With no noise, and with V = H."""
        table = np.array(departures, dtype=bool)
        size, points = table.shape
        return cls(table, tuple(weights or [ONE] * points), (ZERO,) * points, np.ones(size, bool))

    @classmethod
    def around(cls, problem: spec.Problem, best: Sequence[int]) -> "Construction":
        rows = list(problem.hypotheses)
        rows.insert(0, rows.pop(rows.index(tuple(best))))
        noise = tuple(flip_probability(problem, rows[0], x) for x in problem.points)
        return replace(cls.of(np.array(rows) != rows[0], problem.mass), noise=noise)

    @cached_property
    def mass(self) -> tuple[Fraction, ...]:
        total = sum(self.weights)
        return tuple(weight / total for weight in self.weights)

    @cached_property
    def case(self) -> FiniteCase:
        # No short name depends on the signs of h*, and floats hold a tiny noise better than 1 − it.
        weights, noise = (np.array(part, dtype=float) for part in (self.weights, self.noise))
        fast = FastProblem(np.where(self.departures, np.int8(1), np.int8(-1)), weights, noise)
        marks = {
            name: (kind, np.flatnonzero(mask).tolist())
            for name, (kind, mask) in self.marks.items()
            if name != POSITIVE
        }
        return FiniteCase(FiniteProblem("the problem", fast, self._table), 0, self.members, marks)

    def _table(self) -> spec.Problem:
        _, positive = self.marks.get(POSITIVE, (POINTS, np.zeros(len(self.mass), bool)))
        signs = np.where(self.departures ^ positive, 1, -1)
        chances = tuple(1 - p if positive[x] else p for x, p in enumerate(self.noise))
        return spec.Problem(self.mass, chances, tuple(map(tuple, signs.tolist())))

    def marked(self, kinds: Mapping[str, str], rng: Random) -> "Construction":
        """With random members for these names, and with no two hypotheses alike, as in a set."""
        rows = np.sort(np.unique(self.departures, axis=0, return_index=True)[1]).tolist()
        distinct, marks = self._on(rows, range(len(self.weights))), {}
        for name, kind in kinds.items():
            count = distinct.departures.shape[kind in (POINT, POINTS)]
            share = rng.choice((0.3, 0.6, 0.6, 1)) if kind in (HYPOTHESES, POINTS) else 0
            mask = np.array([rng.random() < share for _ in range(count)])
            mask[rng.choice((0, rng.randrange(count), rng.randrange(count)))] |= not share
            marks[name] = kind, mask
        return replace(distinct, marks=marks)

    @cached_property
    def is_valid(self) -> bool:
        """It has mass, and h* is optimal, exactly."""
        heaviest = max(self.weights)
        if not heaviest or any(0 < weight < heaviest * LEAST_SHARE for weight in self.weights):
            return False
        if any(
            kind in (HYPOTHESIS, POINT) and not mask.any() for kind, mask in self.marks.values()
        ):
            return False
        if self.marks and len(np.unique(self.departures, axis=0)) < len(self.departures):
            return False
        if max(self.noise) <= HALF:
            return True
        gains = np.array([w * (1 - 2 * p) for w, p in zip(self.weights, self.noise, strict=True)])
        wrong = self.departures[:, gains < 0].any(axis=1)
        return all(gains[row].sum() >= 0 for row in self.departures[wrong])

    def landmarks(self, rng: Random) -> list[Fraction]:
        """Masses at which a ball or a predictor changes."""
        rows = self.departures[[1 % len(self.members), -1, rng.randrange(len(self.members))]]
        regions = [*rows, self.departures[self.members].any(axis=0)]
        masses = [sum((self.mass[x] for x in np.flatnonzero(r).tolist()), ZERO) for r in regions]
        return [mass for mass in (*masses, rng.choice(self.mass), max(self.noise)) if mass]

    def with_noise(self, level: Fraction) -> "Construction":
        """Above 1/2, only where the class agrees, so that h* stays optimal."""
        contested = np.asarray(self.departures.any(axis=0))
        return replace(self, noise=tuple(min(level, HALF) if x else level for x in contested))

    def varied(self, rng: Random) -> "Construction":
        """One random change. The result may not be valid."""
        size, points = self.departures.shape
        h, x = rng.randrange(size), rng.randrange(points)
        if self.marks and not rng.randrange(3):
            name = rng.choice(list(self.marks))
            kind, mask = self.marks[name]
            changed = np.arange(len(mask)) == rng.randrange(len(mask))
            return replace(
                self,
                marks={
                    **self.marks,
                    name: (kind, changed if kind in (HYPOTHESIS, POINT) else mask ^ changed),
                },
            )
        match rng.randrange(8):
            case 0:
                return self._on(range(size), [*range(points), x])._flipped(h, points)
            case 1:
                return self._on([*range(size), h], range(points))._flipped(size, x)
            case 2:
                rows = [row for row in range(size) if row != h or not h]
                return self._on(rows, [y for y in range(points) if y != x] or [x])
            case 3:
                return self._flipped(h, x)
            case 4:
                return replace(self, members=self.members ^ (np.arange(size) == (h or size)))
            case 5:
                return replace(self, noise=_put(self.noise, x, Fraction(rng.randrange(9), 8)))
        factor = Fraction(rng.choice(["2", "9/8", "101/100", "1000"]))
        weight = self.weights[x] * factor ** rng.choice([1, -1])
        return replace(self, weights=_put(self.weights, x, weight or self.weights[x - 1]))

    def simpler(self) -> Iterator["Construction"]:
        """Yield smaller or plainer cases. Some are not valid."""
        for rows, points, mass, noise in reductions(
            self.departures, self.mass, self.noise, keep_first=True
        ):
            yield replace(self._on(rows, points), weights=tuple(mass), noise=tuple(noise))
        if any(self.noise):
            yield self.with_noise(ZERO)
        if not self.members.all():
            yield replace(self, members=np.ones_like(self.members))

    def _on(self, rows: Sequence[int], points: Sequence[int]) -> "Construction":
        weights, noise = (tuple(part[x] for x in points) for part in (self.weights, self.noise))
        marks = {
            n: (kind, mask[list(points if kind in (POINT, POINTS) else rows)])
            for n, (kind, mask) in self.marks.items()
        }
        return Construction(
            self.departures[np.ix_(rows, points)], weights, noise, self.members[list(rows)], marks
        )

    def _flipped(self, h: int, x: int) -> "Construction":
        departures = self.departures.copy()
        departures[h, x] ^= h > 0
        return replace(self, departures=departures)


def _put(values: tuple[Fraction, ...], index: int, value: Fraction) -> tuple[Fraction, ...]:
    return (*values[:index], value, *values[index + 1 :])
