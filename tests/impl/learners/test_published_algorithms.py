"""The learners for any noise outside the phase loop, and the cluster-based ones."""

import math

import numpy as np
import pytest
from scipy.special import rel_entr

from impl.assumption import Assumption
from impl.classes.thresholds import Thresholds
from impl.learners.a2 import _error_bounds
from impl.learners.catalogue import BUILT_IN
from impl.learners.iwal import C1, C2, query_probability
from impl.learners.pool import Pool
from impl.problem import Problem
from impl.promises import promises_of
from impl.running import run_learner
from impl.task import Conditions, Task
from properties.statistical.sequential import rate_interval

IN_EPOCHS = ["robust_cal", "rademacher", "iwal_loss", "active_cover"]
AGNOSTIC, CLUSTERING = ["a2", "dhm", "iwal", *IN_EPOCHS], ["plal", "hierarchical"]
WATCHED = Conditions(Assumption(), watch_disagreement=True)
LEVEL = 1e-6
"""The chance that one statistical assertion fails on correct code."""

AWKWARD = {
    "one hypothesis": Problem([[1]], [1], [0.5]),
    "twins": Problem([[1, -1], [1, -1]], [1, 1], [0.3, 0.9]),
    "coin flips": Problem(Thresholds(8), np.ones(8), np.full(8, 0.5)),
    "a tie": Problem([[1, -1], [-1, 1]], [1, 1], [1, 1]),
    "masses of zero": Problem(Thresholds(4), [0, 1, 1e-12, 0], [0.5, 0.2, 1, 0.5]),
    "equal features": Problem(Thresholds(4), np.ones(4), [0, 1, 0, 1], np.ones((4, 2))),
    "wild features": Problem(
        Thresholds(4), np.ones(4), [0, 1, 0, 1], [-math.inf, 0, 1e-320, 1e308]
    ),
}
HARD = {
    "a coin of bias just above ε": Problem([[-1], [1]], [1], [0.5 + 0.0505 / 2]),
    "a rare point": Problem([[-1, -1], [1, -1]], [0.0505, 0.9495], [1, 0.5]),
    "a noisy star": Problem(1 - 2 * np.eye(11, 10), np.ones(10), np.full(10, 0.5 + 0.505 / 2)),
}


def run(name, problem, epsilon=0.05, delta=0.1, seed=0):
    return run_learner(BUILT_IN[name]["finite"], problem, epsilon, delta, WATCHED, seed)


def line(n, flip=0.0):
    return Problem(Thresholds(n), np.ones(n), np.where(np.arange(n) < 0.37 * n, flip, 1 - flip))


def test_each_built_in_declares_the_domain_that_it_is_listed_under():
    for domains in BUILT_IN.values():
        assert [promises_of(learner).domain for learner in domains.values()] == list(domains)


@pytest.mark.parametrize("name", AGNOSTIC + CLUSTERING)
@pytest.mark.parametrize("case", AWKWARD)
@pytest.mark.filterwarnings("error")
def test_it_ends_by_itself_in_few_calls(name, case):
    outcome = run(name, AWKWARD[case], epsilon=1e-4, delta=1e-9)
    assert outcome.excess is not None
    assert outcome.transcript.calls < 200
    assert outcome.transcript.outside_support is None


@pytest.mark.parametrize("name", AGNOSTIC)
@pytest.mark.parametrize("case", HARD)
def test_failures_are_within_delta(name, case):
    failures = sum(run(name, HARD[case], seed=seed).excess > 0.05 for seed in range(100))
    assert rate_interval(failures, 100, LEVEL)[0] <= 0.1


# The slacks of the other two do not shrink with the variance, as that of `passive` does.
@pytest.mark.parametrize("name", ["a2", "dhm", "iwal", "robust_cal", "active_cover"])
@pytest.mark.medium
def test_it_needs_fewer_labels_than_passive_learning_on_noisy_thresholds(name):
    # IWAL's labels grow as the root of its stream, which pays only at a small ε.
    active, passive = (run(n, line(100_000, 0.1), 1e-5, 1e-6) for n in (name, "passive"))
    assert active.excess <= 1e-5
    assert active.transcript.labels < passive.transcript.labels


@pytest.mark.parametrize("name", ["a2", *IN_EPOCHS])
def test_it_labels_only_inside_its_reports(name):
    account = run(name, line(100, 0.2), 0.01).transcript
    assert len(account.reports) > 3
    assert account.outside_disagreement is None


@pytest.mark.parametrize("c", [1e-4, 0.03, 2])
def test_a2s_intervals_hold_the_chernoff_region(c):
    observed, true = np.linspace(0, 1, 51), np.linspace(0, 1, 2001)[:, None]
    plausible = rel_entr(observed, true) + rel_entr(1 - observed, 1 - true) <= c
    lower, upper = _error_bounds(observed, c)
    assert ((lower <= true) & (true <= upper))[plausible].all()


@pytest.mark.parametrize("g", [1e-9, 1e-3, 0.2])
def test_iwals_probability_solves_the_published_equation(g):
    gaps = np.linspace(0, 1, 101)
    p, sure = query_probability(gaps, g), gaps <= math.sqrt(g) + g
    assert (p[sure] == 1).all()
    solved = (C1 / np.sqrt(p) - C1 + 1) * math.sqrt(g) + (C2 / p - C2 + 1) * g
    assert solved[~sure] == pytest.approx(gaps[~sure])


def test_the_tree_is_nested_and_separates_clusters_first():
    features = np.array([[0, 5], [9, 5], [1, 5], [10, 5], [0, 5]])
    task = Task(Problem(Thresholds(5), np.ones(5), np.zeros(5), features), WATCHED, 0)
    levels = [cells.tolist() for cells in Pool(task).levels()]
    assert levels == [[0] * 5, [0, 1, 0, 1, 0], [0, 2, 1, 3, 0], [0, 3, 2, 4, 1]]


@pytest.mark.parametrize("name", CLUSTERING)
def test_clusters_in_the_features_save_labels(name):
    side = np.arange(4000) % 2
    features = np.random.default_rng(0).random((4000, 2)) + 5 * side[:, None]
    problem = Problem([2 * side - 1, 1 - 2 * side], np.ones(4000), side, features)
    outcome = run(name, problem)
    assert outcome.excess == 0
    assert outcome.transcript.labels == outcome.transcript.distinct_labels < 1000


def test_hierarchical_sampling_misses_a_small_cluster_far_more_often_than_delta():
    rare = np.arange(200) < 11
    problem = Problem([np.full(200, -1), 2 * rare - 1], np.ones(200), rare)
    runs = [run("hierarchical", problem, delta=0.01, seed=seed) for seed in range(150)]
    assert rate_interval(sum(r.excess > 0.05 for r in runs), len(runs), LEVEL)[0] > 0.01
    assert not promises_of(BUILT_IN["hierarchical"]["finite"]).accuracy
