import math
from fractions import Fraction

import numpy as np
import pytest
from scipy.optimize import linprog, minimize
from scipy.stats import beta, kstest

from impl.assumption import Assumption
from impl.learners.catalogue import BUILT_IN
from impl.learners.halfspaces.separator import (
    labelled,
    phase_targets,
    sample_size,
    widest_separator,
)
from impl.learners.halfspaces.version_space import VersionSpace
from impl.running import run_learner
from impl.sphere import Sphere, SphereTask
from impl.task import Conditions
from properties.statistical.sequential import rate_interval

REALIZABLE = Conditions(Assumption("realizable"))
LEARNERS = {name: domains["sphere"] for name, domains in BUILT_IN.items() if "sphere" in domains}
LEVEL = 1e-6
"""The chance that one statistical assertion fails on correct code."""


def sample(dimension, size, seed=0):
    task = SphereTask(Sphere(dimension), REALIZABLE, seed)
    return task, labelled(task, task.draw(size))


def is_contested(examples, point):
    """The definition: some consistent halfspace gives the point each of the two labels."""
    zeros = np.zeros(len(examples))
    return all(linprog(y * point, -examples, zeros, bounds=(-1, 1)).fun < -1e-9 for y in (1, -1))


@pytest.mark.parametrize(("dimension", "size"), [(2, 2), (2, 30), (3, 3), (3, 40), (6, 9), (6, 80)])
@pytest.mark.parametrize("shrinks", [False, True])
def test_membership_in_dis_is_the_definition(dimension, size, shrinks):
    task, examples = sample(dimension, size)
    center = widest_separator(task, examples)
    space = VersionSpace(examples, center)
    points = np.vstack([task.draw(15), task.draw(25, near=center, width=space.width / 2)])
    found = []
    for point, may in zip(points, space.may_disagree(points), strict=True):
        found.append(is_contested(examples, point))
        assert space.disagrees(point) == found[-1]
        assert not found[-1] or (may and abs(point @ center) <= space.width)
        if shrinks and found[-1]:
            examples = np.vstack([examples, point * task.ask(point)])
            space.add(examples[-1])
    assert any(found)


@pytest.mark.parametrize(("dimension", "size"), [(2, 1), (3, 2), (3, 50), (8, 100)])
def test_the_separator_has_the_widest_margin(dimension, size):
    task, examples = sample(dimension, size)
    fits = {"type": "ineq", "fun": lambda w: examples @ w - 1}
    shortest = minimize(lambda w: w @ w, task._target, constraints=fits, options={"ftol": 1e-10}).x
    margin = (examples @ widest_separator(task, examples)).min()
    assert margin == pytest.approx(1 / np.linalg.norm(shortest), rel=1e-5)


def test_the_separator_errs_no_more_than_the_theorem_says():
    dimension, size = 4, 60
    errors = []
    for seed in range(500):
        task, examples = sample(dimension, size, seed)
        errors.append(task._excess(widest_separator(task, examples)))
    bound = beta(dimension, size - dimension + 1)
    assert kstest(errors, bound.cdf, alternative="less").pvalue > LEVEL


@pytest.mark.parametrize(("d", "epsilon", "delta"), [(2, "1/2", "1/3"), (5, "1/20", "1/100")])
def test_the_sample_size_is_the_least_that_the_theorem_allows(d, epsilon, delta):
    epsilon, delta = Fraction(epsilon), Fraction(delta)

    def tail(n):
        return sum(math.comb(n, i) * epsilon**i * (1 - epsilon) ** (n - i) for i in range(d))

    n = sample_size(d, float(epsilon), float(delta))
    assert tail(n) <= delta < tail(n - 1)


def test_phases_halve_down_to_epsilon():
    assert phase_targets(0.9) == [0.9]
    assert phase_targets(0.25) == [0.5, 0.25]
    assert phase_targets(0.1) == [0.8, 0.4, 0.2, 0.1]


@pytest.mark.parametrize("name", ["cal", "dbal"])
@pytest.mark.parametrize("dimension", [2, 3, 6])
def test_skipped_labels_do_not_change_the_answer(name, dimension, monkeypatch):
    drawn, draw = [], SphereTask.draw

    def recorded(task, n, **band):
        drawn.append(draw(task, n, **band))
        return drawn[-1]

    monkeypatch.setattr(SphereTask, "draw", recorded)
    monkeypatch.setattr(VersionSpace, "width", 1.0)
    task = SphereTask(Sphere(dimension), REALIZABLE, 0)
    answer = LEARNERS[name](task, 0.01, 0.05)
    points = np.vstack(drawn)
    assert 5 * task._transcript.labels < len(points) == sample_size(dimension, 0.01, 0.05)
    assert answer == pytest.approx(widest_separator(task, labelled(task, points)), abs=1e-9)


@pytest.mark.parametrize("name", LEARNERS)
def test_failures_are_within_delta_and_phases_account_for_every_label(name):
    runs = [run_learner(LEARNERS[name], Sphere(3), 0.03, 0.1, REALIZABLE, s) for s in range(60)]
    assert rate_interval(sum(run.excess > 0.03 for run in runs), len(runs), LEVEL)[0] <= 0.1
    for account in (run.transcript for run in runs):
        assert sum(phase.labels for phase in account.phases) == account.labels
        assert account.phases[-1].target == 0.03


@pytest.mark.parametrize("name", ["cal", "dbal", "margin"])
def test_active_learners_reach_a_tiny_epsilon_with_few_labels(name):
    run = run_learner(LEARNERS[name], Sphere(3), 1e-9, 1e-6, REALIZABLE, 0)
    assert run.excess <= 1e-9
    assert run.transcript.labels < 2000


@pytest.mark.parametrize("name", LEARNERS)
def test_an_epsilon_past_floating_point_is_a_limit(name):
    assert run_learner(LEARNERS[name], Sphere(3), 1e-30, 0.1, REALIZABLE, 0).limit


def test_noise_is_named_when_it_breaks_a_fit():
    run = run_learner(LEARNERS["passive"], Sphere(3, 0.2), 0.01, 0.1, Conditions(Assumption()), 0)
    assert "realizable" in str(run.crash)
