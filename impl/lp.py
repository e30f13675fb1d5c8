"""What every linear program here needs of PuLP, in a form that PuLP 3 and 4 both accept."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np

from impl.arrays import Counts, Floats

Row = tuple[Counts, Floats]
"""The variables of a constraint, by number, and their weights."""

OPTIONS = {
    "presolve": "off",
    "primal_feasibility_tolerance": 1e-9,
    "dual_feasibility_tolerance": 1e-9,
    "small_matrix_value": 1e-12,
}
PIVOTS = 100
"""The most simplex steps for each row and column, since at these tolerances a solve may cycle."""


class SolverError(ArithmeticError):
    """A valid program was not solved. That says nothing about the learner that posed it."""


@contextmanager
def solving() -> Iterator[None]:
    """Any error in here is the solver's."""
    try:
        yield
    except (SolverError, MemoryError):
        raise
    except Exception as error:
        raise SolverError(f"the linear program failed: {error}") from error


def weighted(variables: Iterable[Any], weights: Iterable[float]) -> Any:
    """Σ weight·variable, ten times faster than `lpSum`."""
    import pulp

    build = getattr(pulp.LpAffineExpression, "from_list", pulp.LpAffineExpression)
    return build(list(zip(variables, weights, strict=True)))


def start(program: Any, **options: int) -> Any:
    """Solve a PuLP program, and return its HiGHS model, which can be changed and run again.

    Read the status from that model: PuLP 3 also reports "Optimal" for a solve that stopped early.
    """
    import pulp

    program.solve(pulp.HiGHS(msg=False, **OPTIONS, **options))
    return program.solverModel


class Solver:
    """Solves a series of programs: maximise gains·z, with 0 ≤ z ≤ bounds and rows·z ≤ limits.

    PuLP poses the first. The others replace it in the same HiGHS model, since PuLP would spend
    longer on building each than HiGHS does on solving it.
    """

    def __init__(self) -> None:
        self._model: Any = None

    def maximize(
        self, gains: Floats, bounds: Floats, rows: Sequence[Row], limits: Floats
    ) -> tuple[Floats, Floats]:
        """The best z, and the multiplier of each row."""
        from highspy import HighsModelStatus

        solve = self._pose if self._model is None else self._replace
        values, duals = solve(-gains, bounds, rows, limits)
        if (status := self._model.getModelStatus()) != HighsModelStatus.kOptimal:
            raise ArithmeticError(f"HiGHS did not solve the program: {status}")
        return np.maximum(values, 0.0), np.maximum(np.negative(duals), 0.0)

    def _pose(
        self, costs: Floats, bounds: Floats, rows: Sequence[Row], limits: Floats
    ) -> tuple[list[float], list[float]]:
        import pulp

        program = pulp.LpProblem("program", pulp.LpMinimize)
        uppers = [bound if bound < np.inf else None for bound in bounds.tolist()]
        z = [program.add_variable(f"z{i}", 0, upper) for i, upper in enumerate(uppers)]
        program += weighted(z, costs.tolist())
        for i, ((columns, weights), limit) in enumerate(zip(rows, limits.tolist(), strict=True)):
            program += (
                weighted([z[c] for c in columns.tolist()], weights.tolist()) <= limit,
                f"r{i}",
            )
        self._model = start(program, simplex_iteration_limit=PIVOTS * (len(z) + len(rows)))
        duals = [program.get_constraint_by_name(f"r{i}").pi for i in range(len(rows))]
        return [variable.varValue for variable in z], duals

    def _replace(
        self, costs: Floats, bounds: Floats, rows: Sequence[Row], limits: Floats
    ) -> tuple[list[float], list[float]]:
        model, size = self._model, len(costs)
        starts = np.cumsum([0, *(len(columns) for columns, _ in rows[:-1])])
        columns, weights = map(np.concatenate, zip(*rows, strict=True))
        model.clearModel()
        model.addCols(size, costs, np.zeros(size), bounds, 0, [], [], [])
        lower = np.full(len(rows), -np.inf)
        model.addRows(len(rows), lower, limits, len(columns), starts, columns, weights)
        model.setOptionValue("simplex_iteration_limit", PIVOTS * (size + len(rows)))
        model.run()
        solution = model.getSolution()
        return solution.col_value, solution.row_dual
