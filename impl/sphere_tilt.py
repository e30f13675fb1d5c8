"""Tilt the sphere towards a rival halfspace, as `impl.tilt` does a finite problem.

A rival differs from the target on a wedge, whose mass is their angle over π.
"""

import math
from collections.abc import Callable

import numpy as np

from impl.arrays import Floats, Mask
from impl.sphere_sampler import SphereSampler
from impl.tilt import ROUNDING, Tilt, exponent_of, log_total, log_weight_of

STRETCHES = np.geomspace(1, 4, 9)
"""The rivals' angles, over the least that is too wide. A central answer needs a wide gap."""
DIRECTIONS = 4
CANDIDATES = 12
MOST_CELLS = 20_000_000
"""A call is left alone if its points, times the rivals, are more than this."""


class TiltedSphereSampler(SphereSampler):
    """It follows one plan for one rival, and keeps ln(dQ/dP) of every such member.

    The rivals are drawn before anything is handed out, so the ratio is taken given them.
    """

    def __init__(
        self, target: Floats, flip: float, tilt: Tilt, source: np.random.Generator
    ) -> None:
        super().__init__(flip, source)
        self._target = target
        across = source.standard_normal((DIRECTIONS // 2, len(target)))
        across -= np.outer(across @ target, target)
        across /= np.linalg.norm(across, axis=1, keepdims=True)
        across = np.vstack([across, -across])[:: DIRECTIONS // 2 if len(target) == 2 else 1]
        masses = np.minimum(STRETCHES * tilt.above / (1 - 2 * flip), 0.9)
        self._masses = masses.repeat(len(across))
        angles, turns = math.pi * self._masses[:, None], np.tile(across, (len(masses), 1))
        self._rivals = np.cos(angles) * target + np.sin(angles) * turns

        tie = math.log((1 - flip) / max(flip, 1e-300)) / 2
        strengths, self._starts, self._stops, _ = np.array(tilt.plans).T[:, :, None]
        self._exponents = np.array([[exponent_of(s, tie)] for s in strengths[:, 0]])
        self._log_total = log_total(np.array(1 - flip), np.array(flip), self._exponents)
        # Rejection can only thin a wedge.
        self._log_mass = np.minimum(self._log_total, 0) * tilt.moves_mass
        self._ratios = np.zeros((len(tilt.plans), len(self._rivals)))
        self._member = divmod(int(source.integers(self._ratios.size)), len(self._rivals))
        self._nats = tilt.nats + math.log(self._ratios.size)
        self.plan = tilt.plans[self._member[0]]

    def uniform_points(self, n: int, draw: Callable[[int], Floats]) -> Floats:
        """A point in the wedge is drawn again, unless it passes with the plan's factor."""
        points, active = draw(n), self._active(n)
        pending = np.arange(n if active[self._member] else 0)
        while pending.size:
            pending = pending[self._in_wedges(points[pending])[:, self._member[1]]]
            passes = math.exp(self._log_mass[self._member[0], 0])
            pending = pending[self._source.random(len(pending)) >= passes]
            points[pending] = draw(len(pending))
        if active.any():
            normalizers = np.log1p(self._masses * np.expm1(self._log_mass))
            inside = self._in_wedges(points).sum(axis=0)
            self._add(active, inside * self._log_mass, -n * normalizers)
        return points

    def band_points(self, n: int, draw: Callable[[int], Floats]) -> Floats:
        """A wedge's share of a band has no closed form, so each point is picked from candidates.

        The ratio is that of the candidates and the pick: its factor over their mean factor.
        """
        if not (active := self._active(n * CANDIDATES)).any():
            return draw(n)
        candidates = draw(n * CANDIDATES)
        inside = self._in_wedges(candidates).reshape(n, CANDIDATES, len(self._rivals))
        own = self._log_mass[self._member[0], 0] * active[self._member]
        noise = self._source.gumbel(size=(n, CANDIDATES))
        picks = np.arange(n), (own * inside[:, :, self._member[1]] + noise).argmax(axis=1)
        shares = np.arange(CANDIDATES + 1) / CANDIDATES
        log_means = np.log(1 - shares + shares * np.exp(self._log_mass))
        tallies = [np.bincount(among, minlength=len(shares)) for among in inside.sum(axis=1).T]
        gains = inside[picks].sum(axis=0) * self._log_mass
        self._add(active, gains, -log_means @ np.array(tallies).T)
        return np.asarray(candidates.reshape(n, CANDIDATES, len(self._target))[picks])

    def flips(self, points: Floats) -> Mask:
        chances, active = np.full(len(points), self._flip), self._active(len(points))
        if not (self._flip and active.any()):
            return super().flips(points)
        inside, (plan, rival) = self._in_wedges(points), self._member
        if active[self._member]:
            chances[inside[:, rival]] *= math.exp((self._exponents - self._log_total)[plan, 0])
        flipped = self._source.random(len(points)) < chances
        surplus = (2.0 * flipped - 1) @ inside
        self._add(active, surplus * self._exponents, -inside.sum(axis=0) * self._log_total)
        return flipped

    def log_weight(self) -> float:
        return log_weight_of(self._ratios)

    def _active(self, points: int) -> Mask:
        is_due = (self._starts <= self.stage) & (self.stage < self._stops)
        return np.asarray(
            is_due & (self._ratios <= self._nats) & (0 < points * len(self._rivals) < MOST_CELLS)
        )

    def _in_wedges(self, points: Floats) -> Mask:
        """Points × rivals."""
        return np.asarray((points @ self._rivals.T >= 0) != (points @ self._target >= 0)[:, None])

    def _add(self, active: Mask, gains: Floats, costs: Floats) -> None:
        self._ratios += active * (gains + costs + ROUNDING * (np.abs(gains) + np.abs(costs)))
