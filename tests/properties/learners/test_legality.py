"""Each way in which a variant of the phase loop can be illegal is named."""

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

LINE = spec.Problem((Fraction(1, 8),) * 8, (0,) * 3 + (1,) * 5, classes.thresholds(8))


def faults(selector, rule):
    conditions = Conditions(Assumption("realizable"), keep_rounds=True)
    run = run_learner(impl.phased(selector, rule), to_fast(LINE), 0.1, 0.1, conditions, 0)
    assert run.crash is None
    return " ".join(phase_faults(LINE, Fraction(1, 10), run.transcript))


def half_of_the_region(task, candidates, mass, guarantee):
    return task.hypotheses.disagreement(candidates) / 2


def forgetful(phase):
    phase.keep(np.ones_like(phase.candidates) if phase.number > 2 else phase.candidates)
    if phase.number <= 2:
        impl.tight(phase)


def guessing(phase):
    phase.keep(np.arange(9) == 3)


def careless(phase):
    phase.query(phase.select(phase.target), 1)


def content(phase):
    phase.target = 0.5


@pytest.mark.parametrize(
    ("selector", "rule", "fault"),
    [
        (half_of_the_region, impl.tight, "more than 2η"),
        (impl.disagreement_region, forgetful, "came back"),
        (impl.disagreement_region, guessing, "no label contradicted"),
        (impl.disagreement_region, careless, "above ε_k/2"),
        (impl.disagreement_region, content, "do not fall"),
    ],
)
def test_an_illegal_variant(selector, rule, fault):
    assert fault in faults(selector, rule)


@pytest.mark.parametrize("rule", [impl.tight, impl.tight_with_memory, impl.published])
@pytest.mark.parametrize(
    "selector", [impl.everywhere, impl.disagreement_region, impl.abstention_region]
)
def test_any_built_in_selector_fits_any_built_in_rule(selector, rule):
    assert faults(selector, rule) == ""
