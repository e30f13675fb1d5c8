"""The linear program. Masses are in units of η, which keeps the solver accurate."""

from collections.abc import Sequence

import numpy as np

from impl.arrays import Counts, Floats, Mask
from impl.lp import Row, Solver


def solve_program(
    solver: Solver, capacity: Floats, two_sided: Mask, dissents: Sequence[Row]
) -> tuple[Floats, ...]:
    """Answer as much mass as possible, with error at most 1 for each candidate.

    A candidate is given as the cells where it dissents from the majority, and its share of each.
    Returns the mass of each cell answered with the majority, the mass answered against it (only
    in the two-sided cells), and the multiplier of each candidate.
    """
    # The variables: one that follows for each cell, one that opposes for some, and their total.
    size, opposable = len(capacity), np.flatnonzero(two_sided)
    opposing, opposed = size + np.cumsum(two_sided) - 1, size + len(opposable)

    def error(cells: Counts, shares: Floats) -> Row:
        """A candidate is contradicted by every opposing answer but those where it dissents too."""
        both = two_sided[cells]
        variables = np.concatenate([cells, opposing[cells[both]], [opposed]])
        return variables, np.concatenate([shares, -shares[both], [1]])

    total = np.arange(size, opposed + 1), np.append(np.ones(len(opposable)), -1)
    in_cell = [(np.array([cell, opposing[cell]]), np.ones(2)) for cell in opposable]
    values, duals = solver.maximize(
        gains=np.append(np.ones(opposed), 0),
        bounds=np.append(capacity, np.full(len(opposable) + 1, np.inf)),
        rows=[*(error(*dissent) for dissent in dissents), total, *in_cell],
        limits=np.concatenate([np.ones(len(dissents)), [0], capacity[opposable]]),
    )
    against = np.zeros(size)
    against[opposable] = values[size:opposed]
    return values[:size], against, duals[: len(dissents)]
