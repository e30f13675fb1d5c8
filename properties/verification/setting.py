"""One case for a learner: a problem, ε and δ."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import spec
from impl.problem import Problem
from impl.sphere import Sphere
from properties.judging.values import Case
from properties.problems.description import short
from properties.problems.noise import NoiseModel
from properties.verification.recipes import Recipe

EXACT_CELLS = 300_000
"""A user's problem up to this size is re-checked in fractions."""


@dataclass(frozen=True)
class Setting(Case):
    recipe: Recipe | None = None
    focus: str | None = None
    """The claim that this case is run for. Its runs are then judged by spec."""
    optional: bool = False
    """Whether it is tried only as far as the cost of a run allows."""

    def __getstate__(self) -> dict[str, Any]:
        """Fractions are slow to send to a worker, which needs them only with a focus."""
        state = {name: getattr(self, name) for name in ("problem", "epsilon", "delta", "focus")}
        light = {} if self.focus else {"problem": replace(self.problem, table=None)}
        return state | light | {"memo": {}}

    @property
    def fast(self) -> Problem | Sphere:
        return self.problem.problem

    @property
    def exact_table(self) -> spec.Problem | None:
        return self.problem.table if self.focus else None

    @property
    def is_classic(self) -> bool:
        return self.recipe is not None and self.recipe.is_classic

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
