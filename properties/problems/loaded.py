"""A problem as every command holds it. Its two kinds answer the same questions."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any, ClassVar, Literal

import spec
from impl.assumption import Assumption
from impl.classes.table import Table
from impl.problem import Problem
from impl.sphere import Sphere
from properties.core.errors import InputError
from properties.problems.conversion import to_exact, to_fast
from properties.problems.description import describe_problem
from properties.problems.noise import NoiseModel, noise_model
from properties.problems.problem_file import problem_to_json

MAX_EXACT_CELLS = 10**7
"""The largest table that is written out for the exact definitions."""


@dataclass(frozen=True)
class _Named:
    name: str
    notes: tuple[str, ...] = field(default=(), kw_only=True)
    """The columns that were used, the rows that were left out, and the like."""
    table: spec.Problem | None = field(default=None, kw_only=True, repr=False)
    """The problem in fractions, if runs on it are judged in that form."""

    def require(self, assumption: Assumption | str) -> NoiseModel:
        """Return the noise model, or raise InputError with the cause if the problem is outside."""
        model = noise_model(assumption)
        if fault := self._fault(model):
            raise InputError(
                f"{self.name} does not meet the assumption {model}: {fault}. "
                "The model agnostic assumes nothing"
            )
        return model

    def describe(self) -> str:
        return describe_problem(self.table) if self.table else self.name

    def _fault(self, model: NoiseModel) -> str | None:
        raise NotImplementedError


@dataclass(frozen=True)
class FiniteProblem(_Named):
    domain: ClassVar[Literal["finite"]] = "finite"
    problem: Problem = field(repr=False)
    _exact: Callable[[], spec.Problem] | None = field(default=None, repr=False)
    _family: str | None = field(default=None, repr=False)
    reference: dict[str, Any] | None = field(default=None, repr=False, compare=False)
    """If it is a user's table in a file: the path, how it was read, and a digest of its bytes."""

    @classmethod
    def of(cls, table: spec.Problem) -> "FiniteProblem":
        return cls("the problem", to_fast(table), table=table)

    def exact(self) -> spec.Problem:
        """The same problem as a table in fractions, for the functions of `spec`."""
        hypotheses, points = self.problem.hypotheses.shape
        if hypotheses * points > MAX_EXACT_CELLS:
            raise InputError(
                f"{self.name} has {hypotheses:,} hypotheses × {points:,} points, past the limit of "
                f"{MAX_EXACT_CELLS:,} predictions for exact arithmetic"
            )
        return self.table or (self._exact() if self._exact else to_exact(self.problem))

    def written_out(self, most_cells: int) -> "FiniteProblem":
        """The same problem with its `table`, unless that would be larger than this."""
        hypotheses, points = self.problem.hypotheses.shape
        is_done = self.table or hypotheses * points > most_cells
        return self if is_done else replace(self, table=self.exact())

    def cells(self, epsilon: Fraction) -> int:
        """The size of the arrays that a run works on."""
        hypotheses, points = self.problem.hypotheses.shape
        is_table = isinstance(self.problem.hypotheses, Table)
        return hypotheses * points if is_table else 30 * (hypotheses + points)

    def saved(self) -> Any:
        """What a witness stores: a family's text, a JSON object, or None if it is too large.

        A witness gets passed around, so it only refers to a user's table, and holds none of it.
        """
        if self.reference:
            return self.reference
        try:
            return (not self.table and self._family) or problem_to_json(self.exact())
        except InputError:
            return None

    def _fault(self, model: NoiseModel) -> str | None:
        return model.fault(self.problem)


@dataclass(frozen=True)
class SphereProblem(_Named):
    domain: ClassVar[Literal["sphere"]] = "sphere"
    problem: Sphere = field(repr=False)

    def exact(self) -> spec.Problem:
        raise InputError(f"{self.name} is continuous, and this needs a finite problem")

    def written_out(self, most_cells: int) -> "SphereProblem":
        return self

    def cells(self, epsilon: Fraction) -> int:
        return int(10 * self.problem.dimension**2 / epsilon)

    def saved(self) -> str:
        return f"sphere:d={self.problem.dimension},flip={self.problem.flip}"

    def _fault(self, model: NoiseModel) -> str | None:
        # Its noise is the same everywhere, so one point stands for it.
        return model.fault(Problem([[-1]], [1], [self.problem.flip]))


LoadedProblem = FiniteProblem | SphereProblem
"""What `load_problem` and `make_problem` return. Every command takes one as its problem."""


def loaded(
    name: str,
    problem: Problem | Sphere,
    exact: Callable[[], spec.Problem] | None = None,
    family: str | None = None,
) -> LoadedProblem:
    if isinstance(problem, Sphere):
        return SphereProblem(name, problem)
    return FiniteProblem(name, problem, exact, family)
