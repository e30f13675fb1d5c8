"""spec against values worked out on paper."""

from fractions import Fraction as F

import pytest
import sympy

import spec
from spec import classes, families
from spec.simplex import maximize

LINE = spec.Problem(
    (F(1, 2), F(1, 4), F(1, 4)), (F(0), F(9, 10), F(1)), ((1, 1, 1), (-1, 1, 1), (-1, -1, 1))
)
ALL_PLUS, BEST, LATE = LINE.hypotheses


def uniform(hypotheses, positive=None):
    n = len(hypotheses[0])
    return spec.Problem((F(1, n),) * n, tuple(map(F, positive or [0] * n)), hypotheses)


def test_errors():
    assert [spec.error(LINE, h) for h in LINE.hypotheses] == [F(21, 40), F(1, 40), F(9, 40)]
    assert spec.best_hypothesis(LINE) == BEST
    assert spec.excess_error(LINE, LATE) == F(1, 5)


def test_the_first_of_several_optima_is_h_star():
    coins = uniform(((1, -1), (-1, 1)), ["1/2", "1/2"])
    assert spec.optimal_hypotheses(coins) == coins.hypotheses
    assert spec.best_hypothesis(coins) == (1, -1)


def test_candidate_sets():
    sample = {(0, -1): 3, (1, 1): 1}
    assert [spec.empirical_error(h, sample) for h in LINE.hypotheses] == [F(3, 4), 0, F(1, 4)]
    assert spec.version_space(LINE.hypotheses, sample) == (BEST,)
    assert spec.confidence_set(LINE.hypotheses, sample, F(1, 4)) == (BEST, LATE)
    assert spec.empirical_risk_minimizers(LINE.hypotheses, {(0, -1): 1}) == (BEST, LATE)


def test_geometry():
    assert spec.disagreement_region(LINE, LINE.hypotheses) == {0, 1}
    assert spec.ball(LINE, BEST, F(1, 4)) == (BEST, LATE)
    assert spec.radius(LINE, LINE.hypotheses) == F(1, 2)
    assert spec.diameter(LINE, LINE.hypotheses) == F(3, 4)
    assert spec.disagreement_coefficient(LINE) == F(3, 2)
    assert spec.disagreement_coefficient(LINE, floor=F(3, 5)) == F(5, 4)


def test_one_hypothesis_has_no_geometry():
    alone = uniform(((1, -1),))
    assert spec.disagreement_coefficient(alone) == spec.confidence_coefficient(alone, F(0)) == 0


def test_thresholds_have_theta_2_and_sigma_2_minus_4_eta():
    line = uniform(classes.thresholds(8), [0] * 4 + [1] * 4)
    assert spec.disagreement_coefficient(line) == 2
    assert spec.confidence_coefficient(line, F(1, 100)) == 2 - F(4, 100)


def test_two_optima_can_have_different_theta():
    star = uniform(classes.singletons(3), ["1/2"] * 3)
    assert [spec.disagreement_coefficient(star, h) for h in star.hypotheses[:2]] == [3, F(3, 2)]


@pytest.mark.parametrize(
    ("hypotheses", "vc", "star"),
    [(classes.thresholds(5), 1, 2), (classes.intervals(5), 2, 5), (classes.singletons(4), 1, 4)],
)
def test_capacity(hypotheses, vc, star):
    problem = uniform(hypotheses)
    assert (spec.vc_dimension(problem), spec.star_number(problem)) == (vc, star)


def test_points_of_mass_zero_count_for_capacity_but_not_for_noise():
    problem = spec.Problem((F(1), F(0)), (F(1), F(1, 2)), ((1, 1), (1, -1), (-1, 1), (-1, -1)))
    assert spec.vc_dimension(problem) == 2
    assert spec.flip_rate(problem) == 0


def test_noise_models():
    flipped = uniform(((1, -1),), ["4/5", "1/5"])
    assert spec.flip_rate(flipped) == F(1, 5)
    assert spec.has_random_classification_noise(flipped, F(1, 5))
    assert not spec.has_random_classification_noise(flipped, F(1, 6))
    assert spec.flip_rate(LINE) is None
    assert not spec.is_realizable(LINE)
    assert spec.tsybakov_constant(LINE, F(1)) == 2
    assert spec.tsybakov_constant(flipped, F(2)) == sympy.sqrt(sympy.Rational(10, 3))


@pytest.mark.parametrize("positive", ["1/2", "1/4"])
def test_tsybakov_noise_needs_a_margin_and_the_bayes_classifier(positive):
    problem = uniform(((1,),), [positive])
    assert spec.tsybakov_constant(problem, F(1)) is None
    assert not spec.has_tsybakov_noise(problem, F(1), F(10**9))


def test_an_infeasible_predictor_is_shrunk_and_charged():
    rash = spec.Predictor((F(1),) * 3, (F(0),) * 3)
    eta = F(1, 8)
    assert not spec.is_feasible(LINE, LINE.hypotheses, eta, rash)
    assert spec.certify(LINE, LINE.hypotheses, eta, rash, [F(1), F(0), F(1)]) == (F(1, 2), F(5, 8))
    assert spec.minimum_abstention(LINE, LINE.hypotheses, eta) == F(1, 2)


def test_the_simplex_ends_on_beales_cycling_program():
    gains = [F(3, 4), F(-150), F(1, 50), F(-6)]
    rows = [[F(1, 4), -60, F(-1, 25), 9], [F(1, 2), -90, F(-1, 50), 3], [0, 0, 1, 0]]
    values, duals = maximize(gains, rows, [0, 0, 1])
    assert sum(g * z for g, z in zip(gains, values, strict=True)) == duals[2] == F(1, 20)


def test_floats_are_refused():
    with pytest.raises(TypeError, match="exact"):
        spec.Problem((0.5, 0.5), (F(0), F(0)), ((1, 1),))
    with pytest.raises(TypeError, match="exact"):
        spec.confidence_coefficient(LINE, 0.1)


def test_the_capacity_function_falls_between_radii_and_peaks_at_theta():
    problem = families.singletons(n=4, flip=F(0))
    values = [spec.capacity_function(problem, F(r, 8)) for r in (1, 2, 4, 8)]
    assert values == [0, 4, 2, 1] and max(values) == spec.disagreement_coefficient(problem)
