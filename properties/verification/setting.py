"""One case for a learner: a problem, ε and δ."""

from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property

import numpy as np

import spec
from impl.arrays import Floats
from impl.problem import Problem
from impl.sphere import Sphere
from properties.problems.description import short
from properties.problems.loaded import LoadedProblem
from properties.problems.noise import NoiseModel
from properties.verification.recipes import Recipe

EXACT_CELLS = 300_000
"""A user's problem up to this size is re-checked in fractions, and shrunk."""


@dataclass(frozen=True)
class Setting:
    problem: LoadedProblem
    epsilon: Fraction
    delta: Fraction
    recipe: Recipe | None = None
    focus: str | None = None
    """The claim that this case is run for. Its runs are then judged by spec."""
    memo: dict[str, float] = field(default_factory=dict, init=False, compare=False)

    @property
    def fast(self) -> Problem | Sphere:
        return self.problem.problem

    @cached_property
    def excess_errors(self) -> Floats:
        if self.focus and (table := self.problem.table):
            errors = {h: spec.error(table, h) for h in set(table.hypotheses)}
            least = min(errors.values())
            return np.array([float(errors[h] - least) for h in table.hypotheses])
        assert self.problem.domain == "finite"
        return self.problem.problem.excess_errors

    @cached_property
    def problem_key(self) -> int:
        """Equal for cases on the same problem."""
        return hash(self.problem.table) if self.problem.table else id(self.problem)

    @property
    def cells(self) -> int:
        return self.problem.cells(self.epsilon)

    def in_fractions(self) -> "Setting":
        """The same case with its problem's `table`, if that is finite and not too large."""
        exact = self.problem.written_out(EXACT_CELLS)
        return self if exact is self.problem else replace(self, problem=exact)

    def describe(self) -> str:
        return f"ε = {short(self.epsilon)}, δ = {short(self.delta)}\n{self.problem.describe()}"

    def lies_in(self, model: NoiseModel) -> bool:
        """Whether a problem in fractions lies exactly in the noise model."""
        assert self.problem.domain == "finite" and self.problem.table
        table = self.problem.table
        # A model is about the Bayes classifier alone, and asks that the class hold it.
        best = table.hypotheses[self.problem.problem.best]
        return model.is_agnostic or model.contains(replace(table, hypotheses=(best,)))
