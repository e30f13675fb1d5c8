"""The advice of `measure`, held against runs on other seeds."""

import math
from functools import partial
from statistics import median

import numpy as np
import pytest

from impl.assumption import Assumption
from impl.classes.stumps import Stumps
from impl.learners.catalogue import BUILT_IN
from impl.learners.phased import passive
from impl.running import run_learner
from impl.task import Conditions
from properties.experiments.measure import measure
from properties.problems.arrays import make_problem
from properties.problems.loading import load_problem


def data(rows, rule, flip=0.0):
    rng = np.random.default_rng(0)
    points = rng.normal(size=(rows, 2))
    return make_problem(points, rule(points) ^ (rng.random(rows) < flip))


def first(points):
    return points[:, 0] > 0


def crossed(points):
    return points[:, 0] * np.sign(points[:, 1] + 0.7) > 0


def one_sample(task, epsilon, delta):
    counts = task.draw(math.ceil(2 * math.log(len(task.hypotheses) / delta) / epsilon**2))
    return int(task.hypotheses.mistakes(counts, task.label(counts)).argmin())


CASES = {
    "a clean cut": (lambda: data(1500, first), ["Yes:"]),
    "a noisy cut": (lambda: data(1500, first, 0.1), ["Yes:"]),
    "noisy thresholds": (lambda: "thresholds:n=1000,flip=0.2", ["Yes:", "asked for"]),
    "spurs": (lambda: "spurs:n=1000,line=0.05", ["Yes:", "betting"]),
    "twelve rows": (lambda: data(12, first), ["No:", "too few rows"]),
    "random labels": (lambda: data(300, first, 0.5), ["No:", "coin flip"]),
    "fair coins": (lambda: "thresholds:n=50,flip=0.5", ["No:", "are coin flips"]),
    "a poor class": (lambda: data(150, crossed, 0.1), ["A little:", "is too high"]),
    "a star": (lambda: "singletons:n=50", ["No:", "θ = 50"]),
}


@pytest.mark.parametrize("case", CASES)
@pytest.mark.medium
def test_the_advice_agrees_with_fresh_runs_and_gives_the_reason(case):
    source, phrases = CASES[case]
    loaded = load_problem(source())
    found, problem = measure(loaded), loaded.problem
    is_pool = set(problem.positive) <= {0, 1}

    def cost(learner):
        runs = [
            run_learner(learner, problem, 0.01, 0.05, Conditions(Assumption()), seed).transcript
            for seed in range(15)
        ]
        return median(run.distinct_labels if is_pool else run.labels for run in runs)

    active = min(cost(BUILT_IN[name]["finite"]) for name in ("dbal", "betting"))
    saving = min(cost(passive), cost(one_sample)) / active
    assert found.saves_labels == (saving >= 1.1)
    assert 1 / 2 < found.passive_labels / found.active_labels / saving < 2
    assert [phrase for phrase in phrases if phrase not in found.advice] == []
    assert ("coin flip" in found.advice) == any("coin flip" in phrase for phrase in phrases)


def test_one_sample_is_the_baseline_where_it_beats_the_phases(monkeypatch):
    monkeypatch.setitem(BUILT_IN["passive"], "finite", partial(passive, constants="published"))
    found = measure("thresholds:n=100,flip=0.45", epsilon=0.1)
    assert found.passive_labels == math.ceil(2 * math.log(101 / 0.05) / 0.1**2)


def test_nothing_is_saved_where_nothing_is_needed():
    found = measure("singletons:n=1000", epsilon=0.01)
    assert (found.saves_labels, found.passive_labels) == (False, 0)
    assert "no labels to save" in found.advice


def test_the_assumption_reaches_the_runs():
    costs = [measure("thresholds", assume=model).active_labels for model in ("realizable", None)]
    assert costs[0] < costs[1] / 2


def test_runs_that_reach_a_limit_decide_nothing():
    found = measure("thresholds:n=3,flip=0.5", epsilon=1e-12)
    assert found.saves_labels is None
    assert found.advice.startswith("Undecided")


@pytest.mark.parametrize(
    ("text", "epsilon", "answer", "saves"),
    [
        ("sphere:d=10", 0.01, "Yes", True),
        ("sphere:d=10", 0.3, "No", False),
        ("sphere:d=1000", 0.01, "Probably", None),
        ("sphere:d=10,flip=0.45", 0.01, "Undecided", None),
    ],
)
def test_the_sphere_is_run_where_it_can_be(text, epsilon, answer, saves):
    found = measure(text, epsilon=epsilon)
    assert (found.advice.partition(":")[0], found.saves_labels) == (answer, saves)


def test_a_best_constant_is_said_first_and_rare_labels_are_no_coin_flips():
    rng = np.random.default_rng(1)
    labels = np.arange(395) % 20 == 10
    advice = measure(make_problem(np.arange(395) + rng.random(395), labels)).advice
    assert advice.startswith("A constant is the best hypothesis: none beats saying −1")
    assert "coin flip" not in advice


def test_runs_on_a_part_of_a_long_table_cost_about_what_those_on_all_of_it_do(monkeypatch):
    loaded = data(6000, first, 0.1)
    # A table that is long enough to be sampled is too large for betting.
    monkeypatch.setattr("properties.experiments.forecast.BETTING_SIZE", 0)
    whole = measure(loaded, epsilon=0.1)
    monkeypatch.setattr("properties.experiments.forecast.SAMPLED_ROWS", 1500)
    part = measure(loaded, epsilon=0.1)
    assert "on a random 1,500 rows" in part.advice and "random" not in whole.advice
    assert 2 / 3 < part.active_labels / whole.active_labels < 3 / 2


def test_stumps_on_some_points_are_the_same_class_there():
    stumps = Stumps(np.random.default_rng(0).integers(4, size=(12, 3))[:, [0, 1, 2, 0]])
    points = np.array([7, 2, 3, 11, 0])
    assert {*map(tuple, stumps.on(points).table())} == {*map(tuple, stumps.table()[:, points])}
