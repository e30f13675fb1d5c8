import math

import numpy as np
import pytest
from scipy.stats import binom

from properties.statistical.sequential import Sample, rate_interval


def refutes(failures, runs, delta, level):
    return Sample(runs, {1.0: failures}).evidence(delta) >= -math.log(level)


@pytest.mark.parametrize(("failures", "runs"), [(1, 10), (7, 200), (49, 50)])
def test_each_end_of_the_interval_leaves_half_the_risk(failures, runs):
    lower, upper = rate_interval(failures, runs, 0.1)
    assert binom.sf(failures - 1, runs, lower) == pytest.approx(0.05)
    assert binom.cdf(failures, runs, upper) == pytest.approx(0.05)


def test_the_interval_reaches_the_ends():
    assert (rate_interval(0, 5)[0], rate_interval(5, 5)[1]) == (0, 1)


@pytest.mark.parametrize(("chance", "weight"), [(0.01, 1.0), (0.3, 1.0), (0.3, 1e-12)])
def test_a_look_after_every_run_stays_within_the_level(chance, weight):
    """The exact probability of ever refuting a rate of δ, by following the distribution."""
    alive, refuted = np.array([1.0]), 0.0
    for runs in range(1, 1500):
        alive = np.convolve(alive, [1 - chance, chance])
        while Sample(runs, {weight: len(alive) - 1}).evidence(chance * weight) >= math.log(20):
            alive, refuted = alive[:-1], refuted + alive[-1]
    assert 0.005 < refuted <= 0.05


def test_the_detectable_rate_is_refuted_with_the_stated_power():
    rate = Sample(500, {}).detectable_rate(0.05, 1e-6)
    power = sum(binom.pmf(k, 500, rate) for k in range(501) if refutes(k, 500, 0.05, 1e-6))
    assert math.isclose(power, 0.9)
    assert Sample(3, {}).detectable_rate(0.5, 1e-6) == 1


def test_the_least_rate_is_the_edge_of_what_is_refuted():
    least = Sample(500, {1.0: 121}).least_rate(1e-6)
    assert refutes(121, 500, least, 1e-6) and not refutes(121, 500, 1.0011 * least, 1e-6)
