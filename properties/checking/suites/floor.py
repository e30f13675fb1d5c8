"""No learner that keeps its promise can take fewer labels than the floor."""

from fractions import Fraction
from functools import lru_cache

import numpy as np
from hypothesis import strategies as st

import spec
from impl.learners.catalogue import BUILT_IN
from impl.problem import Problem
from impl.promises import promises_of
from impl.running import run_learner
from impl.task import Conditions
from properties.checking.probabilistic import holds_with_probability
from properties.core.comparisons import Comparison, at_most
from properties.learners.floor import label_floor
from properties.problems.conversion import to_fast
from properties.problems.noise import EXAMPLES, noise_model
from properties.problems.strategies import problems

CAP = 4
"""A run counts for at most this many times the floor. That makes the mean a probability."""
EPSILON = DELTA = 0.02


def _promising(model: str) -> list[str]:
    kind = noise_model(model).name
    declared = {
        n: promises_of(forms["finite"]) for n, forms in BUILT_IN.items() if "finite" in forms
    }
    return [
        name
        for name, own in declared.items()
        if own.accuracy and (not own.assume or kind in (own.assume.name, *own.adapts_to))
    ]


@lru_cache(maxsize=64)
def _with_floor(problem: spec.Problem, model: str) -> tuple[Problem, float]:
    fast = to_fast(problem)
    return fast, label_floor(fast, noise_model(model), EPSILON, DELTA) or 0.0


@holds_with_probability(
    st.one_of(
        [st.tuples(problems(m), st.just(m), st.sampled_from(_promising(m))) for m in EXAMPLES]
    ),
    st.just(1 - Fraction(1, CAP)),
    source="Kaufmann, Cappé and Garivier 2016",
    cases=30,
)
def mean_labels_are_above_the_floor(
    case: tuple[spec.Problem, str, str], delta: Fraction, seed: int
) -> Comparison:
    """Each built-in's mean labels are at least the floor, even if capped at 4 times the floor.

    So they exceed a uniform number from 0 to 4 times the floor with probability 1/4 or more.
    """
    drawn, model, name = case
    problem, floor = _with_floor(drawn, model)
    conditions = Conditions(noise_model(model))
    run = run_learner(BUILT_IN[name]["finite"], problem, EPSILON, DELTA, conditions, seed)
    uniform = CAP * floor * np.random.default_rng((2, seed)).random()
    return at_most(uniform, run.transcript.labels, "a share of 4 times the floor")


FLOOR = (mean_labels_are_above_the_floor,)
