"""On the same labels, the learners for little noise decide as the spec's do."""

from collections.abc import Mapping
from fractions import Fraction
from functools import partial

import numpy as np
from hypothesis import strategies as st

import spec
from impl.assumption import Assumption
from impl.learners import selective, splitting
from properties.checking.suites.replay import (
    DELTAS,
    EPSILONS,
    RecordingTask,
    decides_alike,
    on_grid,
)
from properties.checking.universal import holds_for
from properties.core.comparisons import Comparison
from properties.core.tolerances import ROUNDING
from properties.problems.strategies import problems, seeds
from spec.learners import little_noise as exact

_FLIPS = st.sampled_from([Fraction(n, 32) for n in (4, 0, 12, 1, 8, 15)])


@holds_for(
    problems("rcn:flip=0.1", max_points=8, max_hypotheses=8).map(on_grid),
    _FLIPS,
    EPSILONS,
    DELTAS,
    seeds(),
    source="Nowak 2011",
    cases=80,
)
def splitting_decides_as_the_spec(
    problem: spec.Problem, flip: Fraction, epsilon: Fraction, delta: Fraction, seed: int
) -> Comparison:
    """Splitting weighs, asks, reports and answers as the spec's does.

    Where points split equally well, it may ask at any of them.
    """
    told = Assumption("rcn", float(flip)) if flip else Assumption("realizable")
    task = RecordingTask(problem, seed, told)
    # This is read only after the fast run has filled the record.
    asked = (int(np.argmax(call.whole)) for call in task.calls if call.name == "label")

    def choose(chances: Mapping[int, Fraction]) -> int:
        chosen, best = next(asked, -1), max(chances, key=chances.__getitem__)
        return chosen if chances.get(chosen, -1) >= chances[best] - ROUNDING else best

    own = partial(exact.splitting, flip=flip, choose=choose)
    return decides_alike(splitting.splitting, own, task, epsilon, delta)


@holds_for(
    problems("realizable").map(on_grid),
    EPSILONS,
    DELTAS,
    seeds(),
    source="El-Yaniv and Wiener 2010",
    cases=40,
)
def selective_decides_as_the_spec(
    problem: spec.Problem, epsilon: Fraction, delta: Fraction, seed: int
) -> Comparison:
    """The selective classifier draws, abstains and answers as the spec's does.

    An honest sample seldom leaves it anything to abstain on, so this one withholds a point.
    """
    task = RecordingTask(problem, seed, "realizable", withheld=seed % len(problem.mass))
    return decides_alike(selective.selective, exact.selective, task, epsilon, delta)


LITTLE_NOISE = (splitting_decides_as_the_spec, selective_decides_as_the_spec)
