"""On the same labels, each learner in epochs makes every decision that the spec's learner makes."""

import math
from collections.abc import Callable
from fractions import Fraction
from functools import partial

import numpy as np
from hypothesis import strategies as st

import spec
from impl.learners import active_cover, iwal_loss, rademacher, robust_cal, surrogate
from impl.running import Learner, run_on
from properties.checking.suites.replay import (
    DELTAS,
    EPSILONS,
    RecordingTask,
    around_a_change,
    decides_alike,
    on_grid,
)
from properties.checking.universal import holds_for
from properties.core.comparisons import Comparison, all_of
from properties.problems.strategies import problems, seeds
from spec.learners import active_cover as exact_cover
from spec.learners import epochs as exact


def _learners(problem: spec.Problem) -> list[tuple[Learner, Callable[..., int], spec.Problem]]:
    """Each fast learner, the spec's, and the problem on the grid that suits them."""
    coarse, fine = on_grid(problem), on_grid(problem, is_fine=True)
    return [
        (robust_cal.robust_cal, exact.robust_cal, coarse),
        (iwal_loss.iwal_loss, exact.iwal_loss, coarse),
        (rademacher.rademacher, exact.rademacher, coarse),
        (surrogate.surrogate, exact.surrogate, coarse),
        (active_cover.active_cover, exact_cover.active_cover, fine),
    ]


@holds_for(
    problems("agnostic", max_points=7, max_hypotheses=7),
    st.booleans(),
    EPSILONS,
    DELTAS,
    seeds(),
    cases=50,
)
def epochs_decide_as_the_spec(
    problem: spec.Problem, is_even: bool, epsilon: Fraction, delta: Fraction, seed: int
) -> Comparison:
    """Each learner in epochs draws, tosses its coins, prunes, reports and answers as the spec's.

    Labels that split evenly take a run to the ERM.
    """
    return all_of(
        decides_alike(fast, own, RecordingTask(placed, seed, is_even=is_even), epsilon, delta)
        for fast, own, placed in _learners(problem)
    )


@holds_for(st.booleans(), seeds(), cases=36)
def epochs_turn_at_the_specs_thresholds(varies_epsilon: bool, seed: int) -> Comparison:
    """Just above and below an ε or δ at which its reports change, each still decides as the spec.

    A bound that is off by a thousandth seldom changes a run, except there.
    """
    rng = np.random.default_rng(seed)
    table = np.where(np.arange(4) >= np.arange(5)[:, None], 1, -1) * rng.choice([1, -1], 4)
    mass = [Fraction(1 + n, 64) for n in rng.multinomial(60, rng.dirichlet([1] * 4)).tolist()]
    positive = [Fraction(n, 8) for n in rng.integers(9, size=4).tolist()]
    problem = spec.Problem(tuple(mass), tuple(positive), tuple(map(tuple, table.tolist())))
    # For δ from here down by a factor of e, the first epoch has one size, and so the same draws.
    epsilon, delta = rng.uniform(0.02, 0.2), 4 * len(table) * math.exp(-rng.integers(4, 9) - 1e-3)

    def setting(factor: float) -> tuple[float, float]:
        return (epsilon * factor, delta) if varies_epsilon else (epsilon, delta * factor)

    def reports(fast: Learner, placed: spec.Problem, factor: float) -> object:
        run_on(task := RecordingTask(placed, seed), fast, *setting(factor))
        return [call.whole for call in task.calls if call.name == "report"]

    return all_of(
        decides_alike(fast, own, RecordingTask(placed, seed), *map(Fraction, setting(factor)))
        for fast, own, placed in _learners(problem)
        for factor in around_a_change(partial(reports, fast, placed), 0.37, 1, within=1e-3)
    )


@holds_for(st.sampled_from([16, 12]), DELTAS, seeds(), cases=4)
def a_full_cover_decides_as_the_spec(size: int, delta: Fraction, seed: int) -> Comparison:
    """Where each rival differs on a point of its own, Active Cover fills the spec's cover."""
    table = tuple(tuple(1 if x == i else -1 for x in range(size)) for i in range(-1, size))
    problem = spec.Problem((Fraction(1, size),) * size, (Fraction(3, 8),) * size, table)
    task = RecordingTask(on_grid(problem, is_fine=True), seed)
    fast, own = active_cover.active_cover, exact_cover.active_cover
    return decides_alike(fast, own, task, Fraction(0.0203), delta)


EPOCHS = (
    epochs_decide_as_the_spec,
    epochs_turn_at_the_specs_thresholds,
    a_full_cover_decides_as_the_spec,
)
