"""Each algorithm's invariant catches a mistake that an implementation could really make."""

from dataclasses import replace

import numpy as np
import pytest

from properties.checking.suites import algorithms


def test_a_cal_that_skips_a_contested_point_is_caught(plant, assert_caught):
    def all_but_the_first_point(real):
        return lambda self, mask: real(self, mask) & (np.arange(self.shape[1]) > 0)

    plant("impl.classes.table:Table.disagreement", all_but_the_first_point)
    assert_caught(algorithms.cal_keeps_the_supervised_version_space)


@pytest.mark.medium
def test_a_dhm_with_too_low_a_threshold_is_caught(plant, assert_caught):
    plant("impl.learners.dhm:_threshold", lambda real: lambda *args: real(*args) / 5)
    assert_caught(algorithms.dhm_infers_only_the_labels_of_the_optimum)


@pytest.mark.medium
def test_an_iwal_whose_weights_miss_its_coins_is_caught(plant, assert_caught):
    class Coins:
        def binomial(self, counts, chances):
            return np.random.default_rng(counts).binomial(counts, np.sqrt(chances))

    plant("impl.task:BaseTask.rng", lambda real: Coins())
    assert_caught(algorithms.iwal_weighs_errors_without_bias)


def test_an_iwal_that_overstates_every_error_by_a_tenth_is_caught(plant, assert_caught):
    def inflated(real):
        return lambda *args: (replace(step, errors=1.1 * step.errors) for step in real(*args))

    plant("properties.checking.suites.algorithms:iwal_steps", inflated)
    assert_caught(algorithms.iwal_weighs_errors_without_bias)


@pytest.mark.medium
def test_a_plal_whose_budget_forgets_delta_is_caught(plant, assert_caught):
    plant("impl.learners.plal:_budget", lambda real: lambda level, e, delta: real(level, e, 1))
    assert_caught(algorithms.plal_mislabels_at_most_epsilon)
