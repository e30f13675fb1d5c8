from functools import partial

import numpy as np
import pytest

import impl
from impl.assumption import Assumption
from impl.running import run_learner
from impl.task import Conditions
from properties import load_problem, verify

LINE = load_problem("thresholds:n=200,target=0.3,flip=0.1").problem


def runs(learner, problem=LINE, epsilon=0.01, delta=0.05, seeds=9):
    conditions = Conditions(Assumption())
    return [run_learner(learner, problem, epsilon, delta, conditions, s) for s in range(seeds)]


def median_labels(*arguments, **options):
    return np.median([run.transcript.labels for run in runs(*arguments, **options)])


def test_it_takes_far_fewer_labels_than_dbal():
    assert median_labels(impl.betting) < median_labels(impl.dbal) / 2.5


def test_copies_of_a_rival_cost_nothing():
    few, many = (impl.Problem([[1]] + [[-1]] * n, [1], [0.6]) for n in (1, 5000))
    told = partial(impl.betting, guess=lambda sample: [0.6])
    assert median_labels(told, many) < median_labels(told, few) + 60


WRONG_PARTS = {
    "a guess that is sure and wrong": {"guess": lambda sample: 1 - LINE.positive.round()},
    "a guess that learns nothing": {"guess": lambda sample: np.full(200, 0.5)},
    "a design of one point": {"design": lambda standing: np.arange(200) == 0},
}


@pytest.mark.parametrize("parts", WRONG_PARTS)
def test_a_poor_part_costs_only_labels(parts):
    learner = partial(impl.betting, **WRONG_PARTS[parts])
    assert all(run.excess <= 0.1 for run in runs(learner, epsilon=0.1, delta=1e-6, seeds=3))


@pytest.mark.parametrize(
    "parts",
    [
        {"guess": lambda sample: [0.5]},
        {"guess": lambda sample: np.full(200, np.nan)},
        {"design": lambda standing: np.zeros(200)},
        {"design": lambda standing: np.arange(200) - 1},
    ],
)
def test_a_part_that_gives_nonsense_is_told_so(parts):
    (run,) = runs(partial(impl.betting, **parts), seeds=1)
    assert f"a {next(iter(parts))} must give" in str(run.crash)


@pytest.mark.parametrize(
    ("weights", "positive", "epsilon"),
    [([1, 1e-13], [1, 0.9], 2e-14), ([1, 1], [0.5, 0.5 + 2e-6], 1e-6), ([1, 0], [0.5, 1], 0.1)],
    ids=["a light point", "a tiny margin", "no mass"],
)
def test_extreme_scales(weights, positive, epsilon):
    problem = impl.Problem([[1, -1], [1, 1]], weights, positive)
    assert all(run.excess <= epsilon for run in runs(impl.betting, problem, epsilon, 1e-9, 3))


@pytest.mark.slow
def test_verify_supports_it_with_a_guess_that_jumps_about():
    def wild(sample):
        return sample.task.rng.random(len(sample.counts))

    assert verify(partial(impl.betting, guess=wild), epsilon=0.2, effort=0.5).ok
