from statistics import median

import numpy as np
import pytest

from impl.assumption import Assumption
from impl.classes.intervals import Intervals
from impl.classes.stumps import Stumps
from impl.classes.thresholds import Thresholds
from impl.learners.phased import dbal
from impl.learners.splitting import splitting
from impl.problem import Problem
from impl.running import run_learner
from impl.task import Conditions
from properties.statistical.sequential import rate_interval

RNG = np.random.default_rng(0)
CLASSES = {
    "thresholds": Thresholds(1000),
    "intervals": Intervals(40),
    "stumps": Stumps(RNG.random((200, 3))),
    "a random table": RNG.choice([-1, 1], (200, 60)),
}


def labelled_by(hypotheses, flip, target=57):
    points = hypotheses.shape[1]
    signs = Problem(hypotheses, np.ones(points), np.ones(points)).hypotheses.row(target)
    return Problem(hypotheses, np.ones(points), np.where(signs > 0, 1 - flip, flip))


def runs(learner, problem, told, count, epsilon=0.005, delta=0.05):
    conditions = Conditions(Assumption("rcn", told) if told else Assumption("realizable"))
    return [run_learner(learner, problem, epsilon, delta, conditions, s) for s in range(count)]


@pytest.mark.parametrize("name", CLASSES)
@pytest.mark.parametrize("flip", [0, 0.1])
def test_it_takes_fewer_labels_than_dbal_on_any_class(name, flip):
    problem = labelled_by(CLASSES[name], flip)
    own, other = (runs(learner, problem, flip, 7) for learner in (splitting, dbal))
    assert median(r.transcript.labels for r in own) < median(r.transcript.labels for r in other)


@pytest.mark.parametrize("flip", [0, 0.15, 0.3])
def test_failures_are_within_delta_at_any_rate_up_to_the_one_told(flip):
    problem = labelled_by(Thresholds(3), flip, target=1)
    failures = sum(run.excess > 0.005 for run in runs(splitting, problem, 0.3, 150, delta=0.2))
    assert rate_interval(failures, 150, 1e-6)[0] <= 0.2


def test_labels_near_coin_flips_cost_no_time():
    (run,) = runs(splitting, labelled_by(Thresholds(100), 0.4999), 0.4999, 1, delta=1e-12)
    assert run.excess == 0 and run.transcript.labels > 10**7 and run.transcript.calls < 500


def test_it_ends_even_if_the_labels_are_noisier_than_it_was_told():
    for told in (0, 0.01):
        assert runs(splitting, labelled_by(Thresholds(100), 0.5), told, 1)[0].excess == 0
