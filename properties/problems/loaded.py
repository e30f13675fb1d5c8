"""A problem with its name, and what was noticed while reading it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction

import spec
from impl.assumption import Assumption
from impl.problem import Problem
from impl.sphere import Sphere
from properties.core.errors import InputError
from properties.problems.conversion import as_written
from properties.problems.noise import noise_fault

MAX_EXACT_CELLS = 10**7
"""The largest table that is written out for the exact definitions."""


@dataclass(frozen=True)
class LoadedProblem:
    """What `load_problem` and `make_problem` return. Every command takes one as its problem."""

    name: str
    problem: Problem | Sphere = field(repr=False)
    notes: tuple[str, ...] = ()
    """The columns that were used, the rows that were left out, and the like."""
    _exact: Callable[[], spec.Problem] | None = field(default=None, repr=False)

    def exact(self) -> spec.Problem:
        """The same problem as a table in fractions, for the functions of `spec`."""
        if isinstance(self.problem, Sphere):
            raise InputError(f"{self.name} is continuous, and this needs a finite problem")
        hypotheses, points = self.problem.hypotheses.shape
        if hypotheses * points > MAX_EXACT_CELLS:
            raise InputError(
                f"{self.name} has {hypotheses:,} hypotheses × {points:,} points, past the limit of "
                f"{MAX_EXACT_CELLS:,} predictions for exact arithmetic"
            )
        return self._exact() if self._exact else _in_fractions(self.problem)

    def require(self, assumption: Assumption | str) -> Assumption:
        """The noise model, or InputError with the cause if the problem lies outside it."""
        try:
            model = Assumption.parse(assumption)
        except ValueError as error:
            raise InputError(str(error)) from None
        problem = self.problem
        if isinstance(problem, Sphere):
            # Its noise is the same everywhere, so one point stands for it.
            problem = Problem([[-1]], [1], [problem.flip])
        if fault := noise_fault(problem, model):
            raise InputError(
                f"{self.name} does not meet the assumption {model}: {fault}. "
                "The model agnostic assumes nothing"
            )
        return model


def _in_fractions(problem: Problem) -> spec.Problem:
    weights = [as_written(weight) for weight in (problem.mass / problem.mass.max()).tolist()]
    total = sum(weights, Fraction(0))
    features = problem.features
    return spec.Problem(
        tuple(weight / total for weight in weights),
        tuple(map(as_written, problem.positive.tolist())),
        tuple(map(tuple, problem.predictions.tolist())),
        None if features is None else tuple(tuple(map(as_written, x)) for x in features.tolist()),
    )
