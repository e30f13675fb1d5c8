"""What every linear program here needs of PuLP, in a form that PuLP 3 and 4 both accept."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

OPTIONS = {
    "presolve": "off",
    "primal_feasibility_tolerance": 1e-9,
    "dual_feasibility_tolerance": 1e-9,
    "small_matrix_value": 1e-12,
}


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


def start(program: Any) -> Any:
    """Solve a PuLP program, and return its HiGHS model, which can be changed and run again.

    Read the status from that model: PuLP 3 also reports "Optimal" for a solve that stopped early.
    """
    import pulp

    program.solve(pulp.HiGHS(msg=False, **OPTIONS))
    return program.solverModel
