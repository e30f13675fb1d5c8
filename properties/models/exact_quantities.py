"""The computed names of a claim on one finite problem, from spec. Every witness is confirmed here.

Where spec would take too long, the fast code proposes a certificate and spec checks it.
"""

from collections.abc import Callable, Collection, Sequence
from fractions import Fraction
from functools import cache, partial
from typing import Any

import numpy as np

import spec
from impl import geometry
from impl.arrays import Floats, Signs
from impl.crp import solve_crp
from properties.logic.symbols import AT_RADIUS
from properties.models.enclosures import Bounds, claim_values
from properties.problems.capacity import largest_shattered_set, largest_star
from properties.problems.conversion import to_fast
from spec.capacity import is_shattered, is_star
from spec.disagreement import critical_radii
from spec.problem import Hypothesis

SIMPLEX_CELLS = 400
"""The largest program, in candidates × points, that the exact simplex solves."""
SUBSET_POINTS = 8
"""Up to this many points, spec finds vc and star by itself."""
ALL_CENTERS = 40
"""Up to this many hypotheses, spec finds θ_sup by itself."""


class ExactQuantities:
    """Each method is the name that it has in a claim. `center` is h*, and `members` is V."""

    def __init__(self, problem: spec.Problem, center: int, members: Sequence[int]) -> None:
        self.problem = problem
        self._best = problem.hypotheses[center]
        self._candidates = tuple(problem.hypotheses[h] for h in members)
        self._abstention = cache(self._abstention_bounds)
        self._ball = cache(partial(spec.ball, problem, self._best))
        self._constant = cache(self._constant_bounds)

    def enclosures(self, names: Collection[str]) -> dict[str, Any]:
        functions: dict[str, Callable[..., Bounds]] = {
            "dis": lambda r: _exactly(spec.disagreement_mass(self.problem, self._ball(r))),
            "phi": lambda r, eta: self._abstention(self._ball(r), eta),
            "phi_V": partial(self._abstention, self._candidates),
            "sigma": self._sigma,
            AT_RADIUS: lambda r: _exactly(
                spec.disagreement_coefficient(self.problem, self._best, r)
            ),
        }
        return claim_values({name: functions.get(name) or self._constant(name) for name in names})

    def _constant_bounds(self, name: str) -> Bounds:
        problem, best, candidates = self.problem, self._best, self._candidates
        if name == "theta_sup":
            return self._theta_sup()
        definitions: dict[str, Callable[[], Fraction | int]] = {
            "theta": lambda: spec.disagreement_coefficient(problem, best),
            "nu": lambda: spec.error(problem, best),
            "vc": lambda: self._size(spec.vc_dimension, largest_shattered_set, is_shattered),
            "star": lambda: self._size(spec.star_number, largest_star, is_star),
            "points": lambda: len(problem.mass),
            "hypotheses": lambda: len(problem.hypotheses),
            "radius_V": lambda: spec.radius(problem, candidates, best),
            "diam_V": lambda: spec.diameter(problem, candidates),
            "dis_V": lambda: spec.disagreement_mass(problem, candidates),
            "excess_V": lambda: spec.excess_error(
                problem, max(candidates, key=partial(spec.error, problem))
            ),
        }
        return _exactly(definitions[name]())

    def _theta_sup(self) -> Bounds:
        """A large class is bounded by one center, and by θ ≤ the number of points."""
        problem = self.problem
        if len(problem.hypotheses) <= ALL_CENTERS:
            return _exactly(spec.sup_disagreement_coefficient(problem))
        fast = to_fast(problem)
        widest = max(
            range(len(problem.hypotheses)),
            key=lambda h: geometry.disagreement_coefficient(fast, center=h),
        )
        least = spec.disagreement_coefficient(problem, problem.hypotheses[widest])
        return least, Fraction(len(problem.support))

    def _size(
        self,
        definition: Callable[[spec.Problem], int],
        search: Callable[[Signs], tuple[int, ...]],
        qualifies: Callable[[spec.Problem, tuple[int, ...]], bool],
    ) -> int:
        if len(self.problem.mass) <= SUBSET_POINTS:
            return definition(self.problem)
        points = search(np.array(self.problem.hypotheses, dtype=np.int8))
        if not qualifies(self.problem, points):
            raise RuntimeError(f"spec rejects the points {points}")
        return len(points)

    def _sigma(self, eta: Fraction) -> Bounds:
        """Φ grows with the ball, so a larger ball's value rules out many smaller radii."""
        low = high = Fraction(0)
        ceiling = Fraction(1)
        for r in reversed(critical_radii(self.problem, self._best, Fraction(0))):
            if ceiling / r > low:
                floor, ceiling = self._abstention(self._ball(r), eta)
                low, high = max(low, floor / r), max(high, ceiling / r)
        return low, high

    def _abstention_bounds(self, candidates: tuple[Hypothesis, ...], eta: Fraction) -> Bounds:
        problem, rivals = self.problem, list(dict.fromkeys(candidates))
        if len(rivals) * len(spec.disagreement_region(problem, rivals)) <= SIMPLEX_CELLS:
            return _exactly(spec.minimum_abstention(problem, rivals, eta))
        answer = solve_crp(np.array(rivals), np.array(problem.mass, dtype=float), float(eta))
        predictor = spec.Predictor(_rounded(answer.xi), _rounded(answer.zeta))
        return spec.certify(problem, rivals, eta, predictor, _rounded(answer.duals))


def _exactly(value: Fraction | int) -> Bounds:
    return Fraction(value), Fraction(value)


def _rounded(values: Floats) -> tuple[Fraction, ...]:
    """Any certificate is sound. One in short fractions is quick to check, and often has no gap."""
    return tuple(Fraction(round(value * _GRID), _GRID) for value in values.tolist())


_GRID = 720_720_000
"""The least multiple of 1 to 16, times 1000."""
