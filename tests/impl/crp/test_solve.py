"""Every answer of `solve_crp` is held against spec's exact certificate."""

from fractions import Fraction

import numpy as np
import pytest

import spec
from impl.classes.intervals import Intervals
from impl.classes.singletons import Singletons, Spurs
from impl.classes.stumps import Stumps
from impl.classes.thresholds import Thresholds
from impl.crp import cells, generation, solve, solve_crp
from impl.limits import LimitReached
from properties.core.tolerances import SOLVER_GAP


def exact(values):
    return tuple(map(Fraction, values))


def assert_certified(signs, mass, eta, answer, candidates=slice(None)):
    rivals = tuple(map(tuple, signs[candidates].tolist()))
    problem = spec.Problem(mass, (0,) * len(mass), rivals)
    predictor = spec.Predictor(exact(answer.xi), exact(answer.zeta))
    assert spec.is_feasible(problem, rivals, eta, predictor)
    lower, upper = spec.certify(problem, rivals, eta, predictor, exact(answer.duals[candidates]))
    allowed = SOLVER_GAP * spec.disagreement_mass(problem, rivals)
    assert upper - lower <= allowed
    assert abs(Fraction(answer.abstention) - upper) <= allowed
    np.testing.assert_allclose(answer.xi + answer.zeta + answer.gamma, 1, rtol=1e-15)
    assert answer.gamma.min() >= 0
    assert not answer.gamma[np.ptp(rivals, axis=0) == 0].any()


def random_mass(rng, points, decades):
    weights = [
        Fraction(int(rng.integers(5)), 10 ** int(rng.integers(decades))) for _ in range(points)
    ]
    weights[0] += Fraction(1, 3)
    total = sum(weights)
    return tuple(weight / total for weight in weights)


@pytest.fixture(params=["as it is", "a row and a few cells a round"])
def solver(request, monkeypatch):
    """Small programs take the path of large ones when its steps are made small."""
    if request.param != "as it is":
        monkeypatch.setattr(solve, "WHOLE_CELLS", 0)
        monkeypatch.setattr(generation, "FIRST_ROWS", 1)
        monkeypatch.setattr(generation, "NEARLY_WHOLE", 1)
        monkeypatch.setattr(cells, "FINE_ENTRIES", 0)
        monkeypatch.setattr(cells, "COLUMN_ENTRIES", 0)


@pytest.mark.parametrize("decades", [1, 3, 13])
def test_random_tables_are_solved_to_a_certified_optimum(solver, decades):
    rng = np.random.default_rng(decades)
    for _ in range(80):
        signs = np.where(rng.random(rng.integers(1, 11, 2)) < rng.choice([0.1, 0.5]), 1, -1)
        mass = random_mass(rng, signs.shape[1], decades)
        eta = Fraction(int(rng.integers(5)), 10 ** int(rng.integers(1, decades + 2)))
        assert_certified(signs, mass, eta, solve_crp(signs, mass, eta))


@pytest.mark.parametrize("decades", [1, 13])
@pytest.mark.parametrize(
    "hypotheses",
    [
        Thresholds(40),
        Intervals(12),
        Singletons(40),
        Spurs(30, 11),
        Stumps(np.random.default_rng(0).normal(size=(25, 3))),
    ],
    ids=lambda hypotheses: type(hypotheses).__name__,
)
def test_classes_are_solved_with_no_table(hypotheses, decades, monkeypatch):
    rng = np.random.default_rng(decades)
    signs = hypotheses.table()
    monkeypatch.setattr(hypotheses, "table", None)
    mass = random_mass(rng, signs.shape[1], decades)
    nearer = np.argsort((signs != signs[5]).sum(axis=1), kind="stable")
    candidates = np.isin(np.arange(len(signs)), nearer[: len(signs) // 2])
    for eta in (Fraction(0), Fraction(1, 10**7), Fraction(1, 100), Fraction(1, 10)):
        answer = solve_crp(hypotheses, mass, eta, candidates=candidates)
        assert_certified(signs, mass, eta, answer, candidates)
        assert not answer.duals[~candidates].any()


@pytest.mark.parametrize("eta", [5e-324, 1e-300, 1e-13, 1e-12, 1 / 6, 0.5, 7.0, 1e300])
def test_extreme_guarantees_and_masses(solver, eta):
    signs = Singletons(4).table()
    for small in (Fraction(1, 4), Fraction(1, 10**300)):
        mass = (small, small, small, 1 - 3 * small)
        assert_certified(signs, mass, Fraction(eta), solve_crp(signs, mass, eta))


def test_mass_is_not_normalised():
    signs = Singletons(5).table()
    assert solve_crp(signs, np.full(5, 20), 3).abstention == pytest.approx(5 * (20 - 3))
    assert solve_crp(signs, np.zeros(5), 0).abstention == 0


def test_thresholds_need_no_program_however_their_sums_round(monkeypatch):
    monkeypatch.setattr(generation, "MAX_PROGRAM_ROWS", 0)
    for n in (100_000, 300_000, 700_000):
        assert solve_crp(Thresholds(n), np.full(n, 1 / n), 0.01).abstention == pytest.approx(0.98)


def test_a_program_in_which_every_row_binds():
    n = 1000
    assert solve_crp(Singletons(n), np.full(n, 1 / n), 1e-4).abstention == pytest.approx(0.9)


def test_a_program_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(generation, "MAX_PROGRAM_ROWS", 50)
    with pytest.raises(LimitReached, match="more than 50 rows"):
        solve_crp(Singletons(100), np.full(100, 0.01), 0.001)


@pytest.mark.parametrize(
    ("changed", "cause"),
    [
        ({"predictions": [[1, 0], [0, 1]]}, "±1"),
        ({"mass": [1]}, "each of the 2 points"),
        ({"mass": [1, -1]}, "non-negative"),
        ({"mass": [1, np.nan]}, "finite"),
        ({"mass": [1, np.inf]}, "finite"),
        ({"mass": ["a", "b"]}, "mass must be numeric"),
        ({"eta": -0.1}, "eta"),
        ({"eta": np.nan}, "eta"),
        ({"eta": None}, "eta"),
        ({"eta": [0.1, 0.2]}, "eta"),
        ({"candidates": [0, 1]}, "boolean mask"),
        ({"candidates": [True]}, "2 hypotheses"),
        ({"candidates": [False, False]}, "at least one candidate"),
    ],
)
def test_bad_input_is_named(changed, cause):
    with pytest.raises(ValueError, match=cause):
        solve_crp(**{"predictions": [[1, 1], [-1, 1]], "mass": [0.5, 0.5], "eta": 0.1} | changed)


def test_merged_cells_are_split_until_the_gap_closes(monkeypatch):
    """On a coin-flip table, many points are best answered against the majority."""
    monkeypatch.setattr(generation, "NEARLY_WHOLE", 1)
    monkeypatch.setattr(cells, "FINE_ENTRIES", 0)
    monkeypatch.setattr(cells, "COLUMN_ENTRIES", 0)
    rng, mass, eta = np.random.default_rng(0), (Fraction(1, 150),) * 150, Fraction(1, 20)
    for _ in range(2):
        signs = rng.choice([-1, 1], size=(60, 150))
        assert_certified(signs, mass, eta, solve_crp(signs, mass, eta))


def test_a_program_that_is_mostly_in_play_is_finished_in_one_round(monkeypatch):
    heights, solve_program = [], cells.solve_program

    def recorded(solver, capacity, two_sided, rows):
        heights.append(len(rows))
        return solve_program(solver, capacity, two_sided, rows)

    monkeypatch.setattr(cells, "solve_program", recorded)
    signs = np.random.default_rng(0).choice([-1, 1], size=(100, 60))
    mass, eta = (Fraction(1, 60),) * 60, Fraction(1, 20)
    assert_certified(signs, mass, eta, solve_crp(signs, mass, eta))
    assert max(heights[:-1]) <= 50
    assert heights[-1] == 100
