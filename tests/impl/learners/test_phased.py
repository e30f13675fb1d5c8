import math
from functools import partial

import numpy as np
import pytest

from impl.assumption import Assumption
from impl.classes.singletons import Spurs
from impl.classes.thresholds import Thresholds
from impl.learners.cal import cal
from impl.learners.phased import cbal, dbal, passive, phased
from impl.problem import Problem
from impl.running import run_learner
from impl.task import Conditions

CUBE = [[a, b, c] for a in (1, -1) for b in (1, -1) for c in (1, -1)]


def run(learner, problem, model="agnostic", epsilon=0.05, seed=0):
    outcome = run_learner(learner, problem, epsilon, 0.05, Conditions(Assumption(model)), seed)
    assert outcome.excess is not None, outcome
    return outcome


def median_labels(learner, problem, model, trials=15):
    runs = [run(learner, problem, model, 0.001, seed) for seed in range(trials)]
    return np.median([outcome.transcript.labels for outcome in runs])


def line(flip):
    return Problem(Thresholds(10_000), np.ones(10_000), abs((np.arange(10_000) >= 3700) - flip))


@pytest.mark.parametrize("constants", ["tight", "published"])
@pytest.mark.parametrize("learner", [passive, dbal, cbal])
def test_they_stop_when_every_label_is_a_coin_flip(learner, constants):
    outcome = run(partial(learner, constants=constants), Problem(CUBE, [1, 2, 3], [0.5] * 3))
    assert outcome.excess == 0


@pytest.mark.parametrize("learner", [passive, dbal, cbal, cal])
def test_twins_need_no_label(learner):
    twins = Problem([[1, 1], [1, -1]], [1, 0], [1, 0])
    assert run(learner, twins, "realizable").transcript.labels == 0


@pytest.mark.parametrize("learner", [passive, dbal, cbal, cal])
def test_a_false_assumption_does_not_crash_them(learner):
    assert run(learner, Problem(CUBE, [1, 2, 3], [0.5] * 3), "realizable").excess == 0


@pytest.mark.parametrize(("epsilon", "phases"), [(0.5, 1), (0.25, 2), (0.25 - 1e-16, 3), (0.01, 7)])
def test_there_are_log2_phases(epsilon, phases):
    assert len(run(dbal, line(0), "realizable", epsilon).transcript.phases) == phases


def test_dbal_saves_labels_on_thresholds():
    assert median_labels(dbal, line(0), "realizable") <= 30
    noisy = median_labels(dbal, line(0.1), "agnostic")
    assert 20 * noisy <= median_labels(passive, line(0.1), "agnostic")


def test_cbal_keeps_its_labels():
    noisy = [run(learner, line(0.1), epsilon=0.001).transcript.labels for learner in (cbal, dbal)]
    assert noisy[0] <= 1.25 * noisy[1]


@pytest.mark.parametrize("epsilon", [0.9, 0.3, 0.05, 1e-6])
@pytest.mark.parametrize("learner", [passive, dbal, cbal])
def test_a_tie_costs_no_more_than_is_proved(learner, epsilon):
    most = math.ceil(2 * (1 + epsilon**-2) * math.log(2 * 7 / 0.05))
    for seed in range(3):
        outcome = run(learner, Problem(CUBE, [1, 2, 3], [0.5] * 3), epsilon=epsilon, seed=seed)
        assert outcome.transcript.labels <= most


def test_a_certified_answer_does_not_vouch_for_the_other_survivors():
    last = run(dbal, Problem(CUBE, [1, 2, 3], [0.5] * 3)).transcript.reports[-1]
    assert last.candidates.sum() > 1
    assert last.excess > 0.05


@pytest.mark.parametrize("model", ["agnostic", "realizable"])
def test_batches_grow_while_no_label_falls_where_the_candidates_differ(model):
    rare = Problem([[1, -1], [1, 1]], [10**8, 1], [1, 1])
    account = run(passive, rare, model, 5e-9).transcript
    assert account.labels > 10**6
    assert account.calls < 1000


def test_a_selector_may_divide_by_its_guarantee():
    def region(task, candidates, mass, guarantee):
        return task.hypotheses.disagreement(candidates) * min(1, 1 / guarantee)

    assert run(phased(region), line(0.1)).excess <= 0.05


@pytest.mark.parametrize(("model", "flip"), [("realizable", 0), ("agnostic", 0.1)])
def test_cbal_saves_labels_on_spurs(model, flip):
    n = 5000
    positive = np.array([0] * (n // 2) + [1] * (n // 2) + [0] * n)
    spurs = Problem(Spurs(n, n // 2), [0.02] * n + [0.98] * n, abs(positive - flip))
    labels = [median_labels(learner, spurs, model, 5) for learner in (cbal, dbal)]
    assert 15 * labels[0] <= labels[1]


def test_a_variant_is_a_selector():
    def region(task, candidates, mass, guarantee):
        return task.hypotheses.disagreement(candidates)

    runs = [run(learner, line(0), "realizable") for learner in (phased(region), dbal)]
    assert runs[0].transcript.labels == runs[1].transcript.labels > 0


def test_unknown_constants_are_refused():
    with pytest.raises(ValueError, match="tight or published"):
        dbal(None, 0.1, 0.1, constants="loose")
