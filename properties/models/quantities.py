"""The computed names of a claim on one finite problem, from the fast code."""

from collections.abc import Callable, Collection
from fractions import Fraction
from functools import cache, cached_property
from typing import Any

import numpy as np

from impl import geometry
from impl.arrays import Floats, Mask
from impl.problem import Problem
from properties.core.tolerances import ROUNDING, SOLVER_GAP
from properties.logic.symbols import AT_RADIUS
from properties.models.enclosures import Bounds, around, claim_values, float_function
from properties.problems.capacity import largest_shattered_set, largest_star


class Quantities:
    """Each attribute is the name that it has in a claim. `center` is h*, and `members` is V."""

    def __init__(self, problem: Problem, center: int, members: Mask | None = None) -> None:
        self._problem, self._center = problem, center
        self._members = np.ones(len(problem.hypotheses), bool) if members is None else members
        self.hypotheses, self.points = problem.hypotheses.shape
        self.size_V = int(np.count_nonzero(self._members))
        self.sigma = cache(self._sigma)

    def floats(self, names: Collection[str]) -> dict[str, Any]:
        values = {name: getattr(self, name) for name in names}
        return {
            name: float_function(v, clipped=name != AT_RADIUS) if callable(v) else v
            for name, v in values.items()
        }

    def enclosures(self, names: Collection[str]) -> dict[str, Any]:
        """The same values, each widened by what rounding and the solver can move it."""
        functions: dict[str, Callable[..., Bounds]] = {
            "dis": self._dis_bounds,
            "phi": self._phi_bounds,
            "phi_V": lambda eta: self._abstention_bounds(self._members, eta),
            "sigma": self._sigma_bounds,
            AT_RADIUS: self._theta_bounds,
        }
        values = {name: functions.get(name) or around(getattr(self, name)) for name in names}
        if "excess_V" in values and self.excess_V:
            # A difference of errors is accurate relative to the distance, not to itself.
            values["excess_V"] = around(self.excess_V, ROUNDING * self.radius_V)
        return claim_values(values)

    @cached_property
    def theta(self) -> float:
        return geometry.disagreement_coefficient(self._problem, center=self._center)

    def theta_at(self, r: float) -> float:
        return geometry.disagreement_coefficient(self._problem, center=self._center, floor=r)

    @cached_property
    def theta_sup(self) -> float:
        return geometry.sup_disagreement_coefficient(self._problem)

    @property
    def nu(self) -> float:
        return self._problem.best_error

    @cached_property
    def vc(self) -> int:
        return len(largest_shattered_set(self._problem.predictions))

    @cached_property
    def star(self) -> int:
        return len(largest_star(self._problem.predictions))

    def dis(self, r: float) -> float:
        return self._region(self._ball(r))

    def phi(self, r: float, eta: float) -> float:
        return geometry.minimum_abstention(self._problem, eta, candidates=self._ball(r))

    @cached_property
    def radius_V(self) -> float:
        return float(self._distances(self._center).max())

    @cached_property
    def diam_V(self) -> float:
        return max(float(self._distances(int(h)).max()) for h in np.flatnonzero(self._members))

    @cached_property
    def dis_V(self) -> float:
        return self._region(self._members)

    @property
    def excess_V(self) -> float:
        return float(self._problem.excess_errors[self._members].max())

    def phi_V(self, eta: float) -> float:
        return geometry.minimum_abstention(self._problem, eta, candidates=self._members)

    def _sigma(self, eta: float) -> float:
        return geometry.confidence_coefficient(self._problem, eta, center=self._center)

    def _ball(self, r: float | Fraction) -> Mask:
        return geometry.ball(self._problem, float(r), self._center)

    def _region(self, members: Mask) -> float:
        return float(self._problem.mass[self._problem.hypotheses.disagreement(members)].sum())

    def _distances(self, hypothesis: int) -> Floats:
        hypotheses = self._problem.hypotheses
        return hypotheses.distances(hypotheses.row(hypothesis), self._problem.mass)[self._members]

    def _balls(self, r: Fraction) -> tuple[Mask, Mask]:
        return self._ball(r * (1 - ROUNDING)), self._ball(r * (1 + ROUNDING))

    def _dis_bounds(self, r: Fraction) -> Bounds:
        inner, outer = self._balls(r)
        return around(self._region(inner))[0], around(self._region(outer))[1]

    def _phi_bounds(self, r: Fraction, eta: Fraction) -> Bounds:
        inner, outer = self._balls(r)
        return self._abstention_bounds(inner, eta)[0], self._abstention_bounds(outer, eta)[1]

    def _abstention_bounds(self, members: Mask, eta: Fraction) -> Bounds:
        """Φ ≤ P[DIS] − 2η keeps a zero exact."""
        region = around(self._region(members))[1]
        value = geometry.minimum_abstention(self._problem, float(eta), candidates=members)
        low, high = around(value, SOLVER_GAP * region)
        return low, min(high, max(Fraction(0), region - 2 * eta))

    def _theta_bounds(self, r: Fraction) -> Bounds:
        """Unlike P[DIS], θ(r) is continuous in r."""
        return around(self.theta_at(float(r)))

    def _sigma_bounds(self, eta: Fraction) -> Bounds:
        if self._dis_bounds(Fraction(1))[1] <= 2 * eta:
            return Fraction(0), Fraction(0)
        return around(self.sigma(float(eta)), SOLVER_GAP * self.theta)
