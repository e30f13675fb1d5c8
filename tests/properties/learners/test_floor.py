import math

import pytest

from properties import load_problem
from properties.learners.floor import label_floor, worst_target_floor
from properties.problems.noise import noise_model


def kl(p, q):
    return p * math.log(p / q) + (1 - p) * math.log((1 - p) / (1 - q))


def floor(problem, model, epsilon, delta=0.05):
    return label_floor(load_problem(problem).problem, noise_model(model), epsilon, delta)


def test_one_coin_must_be_told_from_a_coin_just_past_fair():
    best = kl(0.05, 0.95) / kl(0.6, 0.495)
    found = floor({"positive": [0.6], "hypotheses": [[1], [-1]]}, "agnostic", 0.01)
    assert 0.99 * best <= found <= best


@pytest.mark.parametrize(
    ("problem", "model", "expected"),
    [
        ("singletons:n=20", "realizable", 20 * 0.9),
        ("thresholds:n=100", "realizable", 2 * 0.9),
        ("thresholds:n=100,flip=0.1", "rcn:flip=0.1", 2 * kl(0.05, 0.95) / kl(0.1, 0.9)),
    ],
)
def test_each_separate_alternative_must_be_ruled_out(problem, model, expected):
    assert floor(problem, model, 0.01) == pytest.approx(expected, rel=1e-5)


@pytest.mark.parametrize("n", [50_000, 100_000])
def test_rounding_does_not_hide_an_answer_that_is_off_by_exactly_epsilon(n):
    """The middle threshold is within 1/2 of every target, so no label is needed."""
    problem = load_problem(f"thresholds:n={n},target=0").problem
    assert label_floor(problem, noise_model("realizable"), 0.5, 0.05) == 0
    assert worst_target_floor(problem, 0.5, 0.05) == 0


def test_the_floor_is_zero_where_a_guess_will_do():
    assert floor("singletons:n=20", "realizable", 0.06) == 0
    assert floor("thresholds:n=20", "agnostic", 0.01, delta=0.5) == 0


def test_a_tiny_gap_does_not_drown_in_rounding():
    found = floor({"positive": [0.5 + 1e-9], "hypotheses": [[1], [-1]]}, "agnostic", 1e-9)
    best = kl(0.05, 0.95) / (2 * 1.5e-9**2)
    assert 0.4 * best <= found <= best


def test_fanos_bound_counts_the_targets_that_share_no_answer():
    problem = load_problem("thresholds:n=100").problem
    bits = 0.95 * math.log2(34) + 0.05 * math.log2(0.05) + 0.95 * math.log2(0.95)
    assert worst_target_floor(problem, 0.01, 0.05) == pytest.approx(bits)


@pytest.mark.medium
@pytest.mark.parametrize("n", [1000, 10_000])
def test_the_agnostic_floor_does_not_fall_as_the_grid_grows(n):
    assert 38 <= floor(f"thresholds:n={n},target=0.37,flip=0.1", "agnostic", 0.001) <= 42
