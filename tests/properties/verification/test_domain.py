"""A witness lies inside what the learner promises."""

from fractions import Fraction

import numpy as np
import pytest

from properties import InputError, promises, replay, run, verify
from properties.problems.classes import CLASSES, class_of
from properties.problems.noise import EXAMPLES, noise_model
from properties.verification import requirements
from properties.verification.building import build_member
from properties.verification.recipes import draw_recipe

TWO = {"positive": [1], "hypotheses": [[1], [-1]]}


@promises(assume="realizable")
def bisects(task, epsilon, delta, early=0):
    low, high = 0, len(task.mass)
    while low + early < high:
        middle = (low + high) // 2
        low, high = (low, middle) if task.ask(middle) > 0 else (middle + 1, high)
    wanted = np.where(np.arange(len(task.mass)) >= low, 1, -1)
    return np.flatnonzero((task.predictions == wanted).all(axis=1))[0]


@pytest.mark.parametrize("name", CLASSES)
@pytest.mark.parametrize("text", EXAMPLES)
def test_members_are_whole_classes_with_a_rival_near_epsilon(name, text):
    rng, model, epsilon, near = np.random.default_rng(0), noise_model(text), Fraction(1, 100), []
    for _ in range(10):
        member = build_member(draw_recipe(rng, large=False, classic=True), epsilon, model, name)
        assert class_of(member, [name]) and min(member.exact().mass) > 0
        gaps = member.problem.excess_errors / 0.01
        near.append(model.contains(member.exact()) and ((gaps > 1) & (gaps < 1.01)).any())
    assert np.mean(near) >= 0.5


@pytest.mark.medium
def test_a_learner_for_one_class_is_tried_on_that_class_alone():
    assert verify(bisects, effort=0.02).exit_status == 1
    assert verify(bisects, classes="thresholds", effort=0.05).ok
    assert verify(bisects, problems="thresholds:n=100", effort=0.02).ok


def test_its_witness_is_a_member_and_replays():
    hasty = promises(assume="realizable", classes=["thresholds"])(lambda *a: bisects(*a, early=1))
    report = verify(hasty, effort=0.05)
    assert [result.id for result in report if result.verdict == "refuted"] == [
        requirements.ACCURACY
    ]
    witness = report[requirements.ACCURACY].witness
    assert witness["class"] == "thresholds"
    assert replay(witness, learner=hasty, effort=0.1).exit_status == 1
    assert not run("singletons:n=3", algorithm=hasty).promised


def test_a_given_problem_is_not_shrunk():
    def gambles(task, epsilon, delta):
        good = int(task.predictions[1, 0] == task.ask(0))
        return 1 - good if task.rng.random() < 0.15 else good

    report = verify(gambles, problems=TWO, delta=0.05, effort=0.05)
    assert [result.id for result in report if result.verdict == "refuted"] == [
        requirements.ACCURACY
    ]
    assert report[requirements.ACCURACY].witness["problem"]["hypotheses"] == TWO["hypotheses"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"classes": "threshold"}, "did you mean 'thresholds'"),
        ({"classes": "thresholds", "problems": "singletons:n=3"}, "another class"),
    ],
)
def test_bad_classes_are_named(options, message):
    with pytest.raises(InputError, match=message):
        verify(bisects, **options)
