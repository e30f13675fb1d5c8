"""One case for a learner: a problem, ε and δ."""

from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property

import numpy as np

import spec
from impl.arrays import Floats
from impl.assumption import Assumption
from impl.classes.table import Table
from impl.problem import Problem
from impl.sphere import Sphere
from properties.problems.conversion import satisfies, to_fast
from properties.problems.description import describe_problem, short
from properties.problems.loaded import LoadedProblem
from properties.verification.recipes import Recipe

EXACT_CELLS = 300_000
"""A user's problem up to this size is re-checked in fractions, and shrunk."""


@dataclass(frozen=True)
class Setting:
    problem: spec.Problem | LoadedProblem
    epsilon: Fraction
    delta: Fraction
    recipe: Recipe | None = None
    focus: str | None = None
    """The claim that this case is run for. Its runs are then judged by spec."""
    memo: dict[str, float] = field(default_factory=dict, init=False, compare=False)

    @cached_property
    def fast(self) -> Problem | Sphere:
        given = self.problem
        return to_fast(given) if isinstance(given, spec.Problem) else given.problem

    @cached_property
    def excess_errors(self) -> Floats:
        if self.focus and isinstance(self.problem, spec.Problem):
            errors = {h: spec.error(self.problem, h) for h in set(self.problem.hypotheses)}
            least = min(errors.values())
            return np.array([float(errors[h] - least) for h in self.problem.hypotheses])
        assert isinstance(self.fast, Problem)
        return self.fast.excess_errors

    @cached_property
    def problem_key(self) -> int:
        """Equal for cases on the same problem."""
        return hash(self.problem) if isinstance(self.problem, spec.Problem) else id(self.problem)

    @property
    def cells(self) -> int:
        """The size of the arrays that a run works on."""
        if isinstance(self.problem, spec.Problem):
            return len(self.problem.hypotheses) * len(self.problem.mass)
        if isinstance(self.fast, Sphere):
            return int(10 * self.fast.dimension**2 / self.epsilon)
        hypotheses, points = self.fast.hypotheses.shape
        tabled = isinstance(self.fast.hypotheses, Table)
        return hypotheses * points if tabled else 30 * (hypotheses + points)

    def in_fractions(self) -> "Setting":
        """The same case as a `spec.Problem`, if it is finite and not too large."""
        if isinstance(self.problem, spec.Problem) or isinstance(self.fast, Sphere):
            return self
        small = np.prod(self.fast.hypotheses.shape) <= EXACT_CELLS
        return replace(self, problem=self.problem.exact()) if small else self

    def describe(self) -> str:
        given = self.problem
        told = describe_problem(given) if isinstance(given, spec.Problem) else given.name
        return f"ε = {short(self.epsilon)}, δ = {short(self.delta)}\n{told}"

    def lies_in(self, model: Assumption) -> bool:
        """Whether a problem in fractions lies exactly in the noise model."""
        assert isinstance(self.problem, spec.Problem) and isinstance(self.fast, Problem)
        if model.name == "agnostic":
            return True
        # Every other model is about the Bayes classifier alone, and asks that the class hold it.
        best = self.problem.hypotheses[self.fast.best]
        return satisfies(replace(self.problem, hypotheses=(best,)), model)
