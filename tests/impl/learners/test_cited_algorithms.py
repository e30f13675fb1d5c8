"""What is particular to Active Cover, the surrogate, the selective classifier and noisy margins."""

import math

import numpy as np
import pytest

from impl.assumption import Assumption
from impl.classes.thresholds import Thresholds
from impl.learners import active_cover
from impl.learners.catalogue import BUILT_IN
from impl.learners.deviation import erm_size
from impl.learners.halfspaces import noisy_margin
from impl.problem import Problem
from impl.running import run_learner
from impl.sphere import Sphere, SphereTask
from impl.task import Conditions, Task
from properties.statistical.sequential import rate_interval


def line(n, flip):
    return Problem(Thresholds(n), np.ones(n), np.where(np.arange(n) < 0.37 * n, flip, 1 - flip))


@pytest.mark.parametrize("cover", [0, 3, 100])
def test_the_cover_meets_every_limit_on_the_variance_with_fewer_queries_than_all(
    cover, monkeypatch
):
    monkeypatch.setattr(active_cover, "COVER", cover)
    rng = np.random.default_rng(0)
    table = np.where(rng.random((30, 50)) < 0.1, 1, -1).astype(np.int8)
    task = Task(Problem(table, rng.random(50), np.zeros(50)), Conditions(Assumption()), 0)
    differs = table != table[0]
    apart = differs @ task.mass
    limits = 2 * apart + rng.random(30)
    chances = active_cover._query_probabilities(task, table[0], task.mass, apart, limits, 0.01)
    assert (differs @ (task.mass / chances) <= limits * (1 + 1e-12)).all()
    assert chances.min() >= 0.01 - 1e-15 and task.mass @ chances < 0.5


def test_the_surrogate_keeps_the_target_without_knowing_the_flip_rate():
    problem, told = line(50, 0.4), Conditions(Assumption("rcn", 0.4), watch_disagreement=True)
    runs = [
        run_learner(BUILT_IN["surrogate"]["finite"], problem, 1e-4, 0.1, told, s) for s in range(40)
    ]
    lost = sum(not run.transcript.reports[-1].candidates[problem.best] for run in runs)
    assert rate_interval(lost, 40, 1e-6)[0] <= 0.1
    assert max(run.transcript.labels for run in runs) < erm_size(51, 1e-4, 0.1) / 1000


def test_the_selective_classifier_abstains_just_where_the_version_space_is_split():
    problem, told = line(30, 0), Conditions(Assumption("realizable"))
    account = run_learner(BUILT_IN["selective"]["finite"], problem, 0.9, 0.5, told, 1).transcript
    (report,), (note,) = account.reports, account.notes
    assert report.candidates[problem.best]
    assert note.value == pytest.approx((report.candidates.sum() - 1) / 30) and note.value > 0


@pytest.mark.parametrize("d", [2, 3, 12])
def test_a_band_finds_the_direction_at_the_nearest_angle_that_matters(d):
    """The proof's hardest case: the target is as near as it can be and still need a good step."""
    angle, slope, misses = 0.01, 1 / math.sqrt(4 * (d - 1)), 0
    size = noisy_margin._sample_size(d - 1, 0.6 * (1 - slope**2) ** ((d - 2) / 2), math.log(20))
    for seed in range(30):
        task = SphereTask(Sphere(d, 0.2), Conditions(Assumption()), seed)
        axis, across = np.eye(d)[:2]
        task._target = math.cos(angle) * axis + math.sin(angle) * across
        width = math.sin(math.atan(slope * math.tan(angle)))
        found = noisy_margin._mean_direction(task, size, axis, width)
        misses += found @ across < math.cos(noisy_margin.AIM)
    assert rate_interval(misses, 30, 1e-6)[0] <= 0.1


def test_noisy_margins_cost_the_logarithm_of_one_over_epsilon():
    told = Conditions(Assumption("rcn", 0.2))
    loose, tight = (
        run_learner(noisy_margin.noisy_margin, Sphere(5, 0.2), epsilon, 1e-6, told, 0)
        for epsilon in (1e-4, 1e-8)
    )
    assert loose.excess <= 1e-4 and tight.excess <= 1e-8
    assert tight.transcript.labels < 2.5 * loose.transcript.labels
