"""Balls, θ, Φ and σ against their exact definitions and known values."""

from fractions import Fraction

import numpy as np
import pytest
from sklearn.datasets import load_breast_cancer

import spec
from impl import geometry
from impl.classes.singletons import Singletons
from impl.classes.stumps import Stumps
from impl.classes.thresholds import Thresholds
from impl.limits import LimitReached
from impl.problem import Problem
from properties.core.tolerances import ROUNDING, SOLVER_GAP
from properties.problems.conversion import to_fast


def problems(count):
    """Small whole weights make many distances tie, and floats would break those ties."""
    rng = np.random.default_rng(0)
    for number in range(count):
        signs = rng.choice([-1, 1], size=rng.integers(1, 7, 2))
        scales = 10 ** rng.integers(13 if number % 2 else 1, size=signs.shape[1])
        weights = (rng.integers(4, size=len(scales)) * scales).tolist()
        weights[0] += 1
        mass = tuple(Fraction(weight, sum(weights)) for weight in weights)
        positive = tuple(Fraction(int(p), 2) for p in rng.integers(3, size=len(mass)))
        yield spec.Problem(mass, positive, tuple(map(tuple, signs.tolist())))


def rounded(value):
    return pytest.approx(np.array(value, dtype=float), rel=float(ROUNDING), abs=0)


def test_balls_and_their_disagreement_equal_the_definitions():
    for exact in problems(150):
        problem, center = to_fast(exact), exact.hypotheses[-1]
        index = len(exact.hypotheses) - 1
        radii = sorted({spec.distance(exact, center, h) for h in exact.hypotheses})
        balls = [spec.ball(exact, center, r) for r in radii]
        for r, ball in zip(radii, balls, strict=True):
            members = geometry.ball(problem, float(r), index)
            assert members.tolist() == [h in ball for h in exact.hypotheses]
        found, masses = geometry.disagreement_curve(problem, center=index)
        assert found.tolist() == rounded(radii[1:])
        assert masses.tolist() == rounded([spec.disagreement_mass(exact, b) for b in balls[1:]])


@pytest.mark.parametrize("floor", [Fraction(0), Fraction(1, 3), Fraction(2)])
def test_coefficients_equal_the_definitions(floor):
    for number, exact in enumerate(problems(40)):
        problem, eta = to_fast(exact), Fraction(number % 4, 10 ** (1 + number % 3))
        theta = spec.disagreement_coefficient(exact, floor=floor)
        assert geometry.disagreement_coefficient(problem, floor=float(floor)) == rounded(theta)
        assert geometry.sup_disagreement_coefficient(problem, floor=float(floor)) == rounded(
            spec.sup_disagreement_coefficient(exact, floor)
        )
        sigma = geometry.confidence_coefficient(problem, float(eta), floor=float(floor))
        assert (
            abs(sigma - spec.confidence_coefficient(exact, eta, floor=floor)) <= SOLVER_GAP * theta
        )


def test_a_closed_ball_holds_a_distance_that_floats_round_up():
    problem = Problem([[-1] * 4, [1, 1, -1, -1], [-1, -1, 1, -1]], [0.1, 0.2, 0.3, 0.4], [0] * 4)
    assert geometry.ball(problem, 0.3).all()
    assert geometry.ball(problem, 0.3 - 1e-13).tolist() == [True, False, False]
    assert len(geometry.disagreement_curve(problem)[0]) == 1


def test_branch_and_bound_equals_solving_every_radius():
    rng = np.random.default_rng(0)
    features = rng.normal(size=(60, 1)) + rng.normal(size=(60, 4))
    problem = Problem(Stumps(features), np.ones(60), features.sum(axis=1) > 0)
    radii, _ = geometry.disagreement_curve(problem)
    ratios = geometry.abstention_curve(problem, 0.03, radii) / radii
    exact = geometry.confidence_peak(problem, 0.03)
    assert (exact.sigma, exact.radius) == pytest.approx((ratios.max(), radii[ratios.argmax()]))
    assert exact.error < 1e-8
    rough = geometry.confidence_peak(problem, 0.03, tolerance=0.5)
    assert (
        abs(rough.sigma - exact.sigma)
        <= rough.error
        < 0.5 * geometry.disagreement_coefficient(problem)
    )


def test_thresholds_by_the_hundred_thousand():
    n = 100_000
    problem = Problem(Thresholds(n), np.ones(n), np.arange(n) >= n // 2)
    assert geometry.disagreement_coefficient(problem) == rounded(2)
    assert geometry.confidence_coefficient(problem, 0.01) == pytest.approx(2 - 4 * 0.01)
    with pytest.raises(LimitReached, match="θ_sup"):
        geometry.sup_disagreement_coefficient(problem)


def test_no_abstention_is_exactly_zero():
    problem = Problem(Singletons(100), np.ones(100), np.zeros(100))
    assert geometry.minimum_abstention(problem, 0.01) == 0
    assert geometry.confidence_peak(problem, 0.01) == (0, 0, 0)


def test_breast_cancer_stumps():
    features, labels = load_breast_cancer(return_X_y=True)
    problem = Problem(Stumps(features), np.ones(len(labels)), labels)
    assert len(problem.hypotheses) == 30_264
    assert geometry.disagreement_coefficient(problem) == pytest.approx(3.595745, abs=1e-6)
    assert geometry.confidence_coefficient(problem, 0.01) == pytest.approx(3.017787, abs=1e-6)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda problem: geometry.ball(problem, -1), "radius"),
        (lambda problem: geometry.ball(problem, 0.1, 4), "center"),
        (lambda problem: geometry.disagreement_coefficient(problem, floor=np.nan), "floor"),
        (lambda problem: geometry.confidence_coefficient(problem, -1), "eta"),
        (lambda problem: geometry.confidence_peak(problem, 0.1, tolerance=-1), "tolerance"),
    ],
)
def test_bad_arguments_are_named(call, cause):
    with pytest.raises(ValueError, match=cause):
        call(Problem(Thresholds(3), np.ones(3), [0, 1, 1]))
