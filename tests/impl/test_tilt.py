"""The mean weight of the tilted runs that fail is the exact probability of failure.

Each estimate must lie within five standard errors, which a right one misses once in 10⁶.
"""

import math
from itertools import islice

import numpy as np
import pytest
from scipy.stats import binom

import impl.tilt
from impl.assumption import Assumption
from impl.classes.singletons import Singletons
from impl.problem import Problem
from impl.task import Conditions, Task
from impl.tilt import Plan, Tilt

# Hypothesis 1 is h*. Its rival differs from it on point 0, of mass 0.3.
NOISY = Problem([[1, -1], [-1, -1]], [3, 7], [0.25, 0.1])
CLEAN = Problem([[1, -1], [-1, -1]], [3, 7], [0, 0])
WHOLE = Tilt((Plan(1),), above=0, nats=100)
MIXED = Tilt((Plan(0.5), Plan(1), Plan(2, 0, 1), Plan(1.5, 1), Plan(-1, 1, 2)), above=0, nats=100)


def assert_estimates(exact, fails, problem, tilt, runs=1500, precision=0.15):
    weights = []
    for seed in range(runs):
        task = Task(problem, Conditions(Assumption(), tilt=tilt), seed)
        weights.append(fails(task) and math.exp(task._sampler.log_weight()))
    error = np.std(weights) / math.sqrt(runs)
    assert abs(np.mean(weights) - exact) <= 5 * error + 1e-6 * exact
    assert error <= precision * exact


def rival_leads(n, share, flip=0.25):
    """P[most labels at point 0 are +1], when n points are drawn and it has this share."""
    hits = np.arange(n + 1)
    return binom.pmf(hits, n, share) @ binom.sf(hits // 2, hits, flip)


def leads(counts, positives):
    return 2 * positives[0] > counts[0]


def test_a_draw_without_noise_has_the_exact_weight():
    def misses(task):
        return task.draw(80)[0] == 0

    assert_estimates(0.7**80, misses, CLEAN, WHOLE, runs=5)


def test_a_draw_of_a_trillion_points_keeps_its_digits():
    light = Problem([[1, -1], [-1, -1]], [3e-11, 1 - 3e-11], [0, 0])
    assert_estimates(math.exp(-30), lambda task: task.draw(10**12)[0] == 0, light, WHOLE, runs=5)


def test_a_draw_that_cannot_avoid_the_rival_has_weight_one():
    assert_estimates(1, lambda task: task.draw(1000, [1, 0])[0] == 1000, CLEAN, WHOLE, runs=5)


@pytest.mark.parametrize("moves_mass", [True, False])
@pytest.mark.parametrize(("weights", "share"), [(None, 0.3), ([7, 1], 0.75)])
def test_draw_and_label(weights, share, moves_mass):
    def fails(task):
        counts = task.draw(120, weights)
        return leads(counts, task.label(counts))

    tilt = Tilt((Plan(1),), above=0, nats=100, moves_mass=moves_mass)
    assert_estimates(rival_leads(120, share), fails, NOISY, tilt)


def test_labels_of_a_nearly_fair_coin():
    n, coin = 10**15, Problem([[1], [-1]], [1], [0.5 - 1e-7])
    exact = math.erfc(2e-7 * math.sqrt(n / 2)) / 2
    assert_estimates(exact, lambda task: leads([n], task.label([n])), coin, WHOLE)


@pytest.mark.parametrize("tilt", [WHOLE, Tilt((Plan(2), Plan(1)), above=0, nats=2)])
def test_stream_and_ask(tilt):
    def fails(task):
        return sum(task.ask(0) for point in islice(task.stream(), 70) if point == 0) > 0

    assert_estimates(rival_leads(70, 0.3), fails, NOISY, tilt)


def test_a_stream_without_noise():
    assert_estimates(0.7**45, lambda task: all(islice(task.stream(), 45)), CLEAN, WHOLE, runs=5)


def test_a_learner_that_chooses_when_to_stop():
    def fails(task):
        lead = 0
        while abs(lead) < 12:
            lead += task.ask(0)
        return lead > 0

    # Under the tilt all but one run in 3¹² fails, and each such run weighs 3⁻¹².
    assert_estimates(3**-12, fails, NOISY, Tilt((Plan(2),), above=0, nats=100), runs=20)


BY_BATCH = Tilt((Plan(4, 0, 1), Plan(4, 1, 2), Plan(6, 2, 3)), above=0, nats=100, by_batch=True)
BY_PHASE = Tilt((Plan(1, 0, 1), Plan(1, 1, 2), Plan(1, 2, 3)), above=0, nats=100, by_phase=True)


@pytest.mark.parametrize("tilt", [MIXED, BY_BATCH, BY_PHASE])
def test_a_mixture_over_stages_sees_the_failure_of_any(tilt):
    sizes = (21, 25, 23)

    def fails(task):
        led = []
        for size in sizes:
            led.append(leads([size], task.label([size, 0])))
            task.report([True, True], 1)
        return any(led)

    exact = 1 - np.prod([binom.cdf(size // 2, size, 0.25) for size in sizes])
    assert_estimates(exact, fails, NOISY, tilt)


def test_stages_of_single_labels():
    def fails(task):
        return any([sum(task.ask(point) for _ in range(15)) > 0 for point in (0, 1, 0)][::2])

    tilt = Tilt((Plan(1, 0, 1), Plan(1, 2, 3)), above=0, nats=100)
    assert_estimates(1 - binom.cdf(7, 15, 0.25) ** 2, fails, NOISY, tilt)


@pytest.mark.parametrize("most_cells", [10**6, 20], ids=["a matrix", "the class's products"])
def test_a_mixture_over_rivals_sees_the_survival_of_any(most_cells, monkeypatch):
    monkeypatch.setattr(impl.tilt, "DENSE_CELLS", most_cells)
    star = Problem(Singletons(8), np.ones(8), np.zeros(8))
    exact = sum((-1) ** (k + 1) * math.comb(8, k) * (1 - k / 8) ** 40 for k in range(1, 8))
    assert_estimates(exact, lambda task: not task.draw(40).all(), star, WHOLE, precision=0.01)


def test_with_no_rival_nothing_is_tilted():
    assert_estimates(1, lambda task: task.draw(3).any(), Problem([[1]], [1], [0.7]), WHOLE, runs=3)
