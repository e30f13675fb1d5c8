"""The record of the phase loop shows what happened, however a variant is written."""

from fractions import Fraction

import numpy as np
import pytest

import impl
import spec
from impl.assumption import Assumption
from impl.running import run_learner
from impl.task import Conditions
from properties.learners.legality import phase_faults
from properties.problems.conversion import to_fast
from spec import classes

LINE = spec.Problem((Fraction(1, 16),) * 16, (0,) * 5 + (1,) * 11, classes.thresholds(16))
BUFFER = np.zeros(16)


def run(learner):
    conditions = Conditions(Assumption("realizable"), keep_rounds=True, max_calls=1000)
    return run_learner(learner, to_fast(LINE), 0.1, 0.1, conditions, 0)


def faults(learner):
    outcome = run(learner)
    assert outcome.excess is not None, outcome
    return " ".join(phase_faults(LINE, Fraction(1, 10), outcome.transcript))


def in_place(phase):
    while not phase.is_done():
        sample = phase.query(phase.select(0), 1)
        phase.candidates &= phase.task.hypotheses.mistakes(*sample) == 0


def through_the_task(phase):
    while not phase.is_done():
        counts = phase.task.draw(1, phase.select(0).weights)
        mistakes = phase.task.hypotheses.mistakes(counts, phase.task.label(counts))
        phase.keep(phase.candidates & (mistakes == 0))


def point_by_point(phase):
    while not phase.is_done():
        point = int(phase.select(0).weights.argmax())
        phase.keep(
            phase.candidates & (phase.task.hypotheses.column(point) == phase.task.ask(point))
        )


def from_above_one(phase):
    phase.target = phase.epsilon * 3 ** (phase.last - phase.number)
    impl.tight(phase)


def ignoring_the_selection(phase):
    impl.tight(phase)
    phase.task.ask(15)


@pytest.mark.parametrize("rule", [in_place, through_the_task, point_by_point, from_above_one])
def test_a_sound_rule_is_legal(rule):
    assert faults(impl.phased(impl.disagreement_region, rule)) == ""


def test_a_label_from_the_task_must_be_selected_too():
    variant = impl.phased(impl.disagreement_region, ignoring_the_selection)
    assert "outside the selection" in faults(variant)


def reusing_an_array(task, candidates, mass, guarantee):
    BUFFER[:] = task.hypotheses.disagreement(candidates)
    return BUFFER


def rounding_up(task, candidates, mass, guarantee):
    return task.hypotheses.disagreement(candidates) * (0.1 + 0.2) / 0.3


@pytest.mark.parametrize("selector", [reusing_an_array, rounding_up])
def test_a_sound_selector_is_legal(selector):
    assert faults(impl.phased(selector)) == ""


@pytest.mark.parametrize("weight", [0, 1.001])
def test_a_selection_is_judged_even_if_no_label_comes_of_it(weight):
    assert "not selected" in faults(impl.phased(lambda *_: np.full(16, weight)))


@pytest.mark.parametrize("weights", [1.0, np.ones(3), np.full(16, np.nan)])
def test_a_selector_must_weigh_each_point(weights):
    assert "each of the 16 points" in str(run(impl.phased(lambda *_: weights)).crash)


def test_each_call_of_the_loop_is_judged_alone():
    def in_two_stages(task, epsilon, delta):
        impl.dbal(task, 0.25, delta / 2)
        return impl.cbal(task, epsilon, delta / 2)

    assert faults(in_two_stages) == ""
