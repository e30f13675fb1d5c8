"""A solve that does not end within its pivots is an error, and no hang."""

import numpy as np
import pytest

from impl import lp

ROWS = [(np.array([0, 1]), np.array([1.0, 2.0])), (np.array([0, 1]), np.array([2.0, 1.0]))]
PROGRAM = np.ones(2), np.full(2, np.inf), ROWS, np.ones(2)


@pytest.mark.parametrize("solved_before", [0, 1])
def test_a_program_past_its_pivots_is_given_up(monkeypatch, solved_before):
    solver = lp.Solver()
    for _ in range(solved_before):
        assert solver.maximize(*PROGRAM)[0] == pytest.approx([1 / 3, 1 / 3])
    monkeypatch.setattr(lp, "PIVOTS", 0)
    with pytest.raises(lp.SolverError), lp.solving():
        solver.maximize(*PROGRAM)


def test_each_program_of_a_series_has_pivots_of_its_own():
    solver = lp.Solver()
    for _ in range(5 * lp.PIVOTS):
        assert solver.maximize(*PROGRAM)[0] == pytest.approx([1 / 3, 1 / 3])
