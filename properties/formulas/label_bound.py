"""The bound that a learner declares on its labels."""

import math
from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import partial
from typing import Any

from impl.assumption import Assumption
from impl.limits import LimitReached
from impl.problem import Problem
from impl.sphere import Sphere
from properties.core.errors import InputError
from properties.core.tolerances import PROMISE_SLACK
from properties.formulas.enclosures import float_function
from properties.formulas.expressions import AT_RADIUS, Call
from properties.formulas.floats import approximate
from properties.formulas.quantities import Quantities
from properties.formulas.syntax import parse_formula
from properties.problems.loaded import LoadedProblem
from properties.problems.noise import NOISE_MODELS

NOISE = tuple(dict.fromkeys(name for model in NOISE_MODELS.values() for name in model.parameters))
MEASURED = ("hypotheses", "points", "nu", "theta", "theta_sup", "vc", "star")
COSTLY = {"sigma", "theta_sup", "vc", "star"}
MOST_OPTIMA = 16
_HIDDEN = (
    "no run can refute a label bound with hidden constants: write the constants out, "
    'or audit it as a claim with over = "runs"'
)


class LabelBound:
    def __init__(
        self, text: str, model: Assumption, given: Mapping[str, Any] | None = None
    ) -> None:
        """`given` has the values of further names, such as the parameters of a family."""
        given = given or {}
        if not isinstance(text, str):
            raise InputError(f"the label bound must be a formula in a string, not {text!r:.60}")
        self.text = text
        names = ("epsilon", "delta", "d", *MEASURED, *NOISE, *given)
        self._formula = parse_formula(
            text, names, "the label bound", functions={"sigma": 1, "theta": 1}, if_hidden=_HIDDEN
        )
        self._noise = {name: getattr(model, name, None) for name in self._formula.names & {*NOISE}}
        self._noise |= {name: given[name] for name in self._formula.names & given.keys()}
        for name, value in sorted(self._noise.items()):
            if value is None:
                raise InputError(f"the label bound uses {name}, which the model {model} lacks")
        calls = {part.function for part in self._formula.walk() if isinstance(part, Call)}
        self._measured = (self._formula.names | calls) & {*MEASURED, "sigma", AT_RADIUS}

    def at(self, problem: LoadedProblem, epsilon: Fraction, delta: Fraction) -> float:
        """Its most lenient reading on a problem, or NaN if it has no value there."""
        try:
            values = list(self._values(problem, epsilon, delta))
        except (LimitReached, ValueError):
            values = []
        return max(0.0, *values) if values and not any(map(math.isnan, values)) else math.nan

    @property
    def is_costly(self) -> bool:
        return bool(self._measured & COSTLY)

    def _values(
        self, problem: LoadedProblem, epsilon: Fraction, delta: Fraction
    ) -> Iterator[float]:
        if problem.domain == "finite":
            readings = list(self._finite(problem.problem))
        else:
            readings = [_sphere(problem.problem)]
        for names in readings:
            # Under ceil, a learner's own floats may land on the other side of a whole number.
            for nudge in (1, 1 - float(PROMISE_SLACK)):
                given = {"epsilon": epsilon * nudge, "delta": delta * nudge}
                yield float(approximate(self._formula, names | self._noise | given))

    def _finite(self, problem: Problem) -> Iterator[dict[str, Any]]:
        """Any optimal hypothesis may be called h*, and θ differs between them."""
        centered = self._measured & {"theta", AT_RADIUS, "sigma"}
        centers = problem.optimal.nonzero()[0].tolist() if centered else [problem.best]
        for center in centers if len(centers) <= MOST_OPTIMA else ():
            measured = Quantities(problem, center).floats(self._measured)
            yield measured | {"d": problem.vc_dimension}


def _sphere(sphere: Sphere) -> dict[str, Any]:
    from impl import sphere_geometry

    d, theta = sphere.dimension, sphere_geometry.disagreement_coefficient(sphere.dimension)
    sigma = float_function(partial(sphere_geometry.confidence_coefficient, d))
    known = {"d": d, "vc": d, "nu": sphere.flip, "theta": theta, "theta_sup": theta, "sigma": sigma}
    at_radius = float_function(partial(_sphere_theta_at, d), clipped=False)
    return dict.fromkeys(MEASURED, math.inf) | known | {AT_RADIUS: at_radius}


def _sphere_theta_at(d: int, r: float) -> float:
    """P[DIS] is concave in the radius, so the least radius gives the supremum."""
    from impl import sphere_geometry

    if not r:
        return sphere_geometry.disagreement_coefficient(d)
    return float(sphere_geometry.disagreement_mass(d, min(r, 1))) / r
