"""Each published algorithm's own invariant."""

import math
from collections import Counter
from fractions import Fraction
from itertools import islice

import numpy as np
from hypothesis import strategies as st

import spec
from impl.assumption import Assumption
from impl.classes.thresholds import Thresholds
from impl.learners.cal import cal_steps
from impl.learners.dhm import dhm_steps
from impl.learners.iwal import iwal_steps
from impl.learners.plal import plal_labels
from impl.problem import Problem
from impl.task import Conditions, Task
from properties.checking.probabilistic import holds_in_runs, holds_with_probability
from properties.checking.universal import holds_for
from properties.core.comparisons import Comparison, all_of, at_most, close, equal
from properties.core.tolerances import ROUNDING
from properties.problems.conversion import to_fast
from properties.problems.strategies import deltas, integers, problems, rare_deltas, seeds
from properties.statistical.single import Coins
from spec.problem import flip_probability

BATCHES = 14
"""By then the stream has tens of thousands of points, and IWAL skips most of them."""
POOL = 500
"""More points than PLAL draws from a cell, so that it has to guess."""


def _task(problem: Problem, seed: int) -> Task:
    return Task(problem, Conditions(Assumption()), seed)


@holds_for(problems("realizable"), seeds(), source="Cohn, Atlas and Ladner 1994", cases=60)
def cal_keeps_the_supervised_version_space(problem: spec.Problem, seed: int) -> Comparison:
    """After each streamed point, CAL's V is the version space of all points, labelled or not."""
    target, sample = spec.best_hypothesis(problem), Counter[tuple[int, int]]()

    def after(point: int, kept: list[bool]) -> Comparison:
        sample[point, target[point]] += 1
        supervised = spec.version_space(problem.hypotheses, sample)
        expected = [h in supervised for h in problem.hypotheses]
        return equal(kept, expected, f"V after {sample.total()} points")

    steps = islice(cal_steps(_task(to_fast(problem), seed)), 30)
    return all_of(after(point, mask.tolist()) for point, mask in steps)


@holds_in_runs(problems(), rare_deltas(), source="Dasgupta, Hsu and Monteleoni 2007", cases=40)
def dhm_infers_only_the_labels_of_the_optimum(
    problem: spec.Problem, delta: Fraction, coins: Coins
) -> Comparison:
    """With probability 1 − δ, every label that DHM infers is the one that h* gives."""
    best = np.array(spec.best_hypothesis(problem))
    task = coins.task(to_fast(problem), Conditions(Assumption()))
    return all_of(
        equal(task.predictions[step.leader, step.inferred], best[step.inferred], "inferred labels")
        for step in islice(dhm_steps(task, float(delta)), BATCHES)
    )


@holds_with_probability(
    problems(), st.just(Fraction(1, 20)), source="Beygelzimer, Hsu, Langford and Zhang 2010"
)
def iwal_weighs_errors_without_bias(
    problem: spec.Problem, delta: Fraction, seed: int
) -> Comparison:
    """IWAL's weighted errors on a batch have the true errors as their means.

    If so, Bernstein's inequality with their exact variances holds with probability 1 − δ.
    """
    step = next(islice(iwal_steps(_task(to_fast(problem), seed), float(delta)), BATCHES, None))
    c = math.log(2 * len(problem.hypotheses) / delta) / step.size

    def centred(weighted: float, h: tuple[int, ...]) -> Comparison:
        wrong = [problem.mass[x] * flip_probability(problem, h, x) for x in problem.points]
        error = float(sum(wrong))
        variance = max(0, (np.array(wrong, dtype=float) / step.chances).sum() - error**2)
        width = math.sqrt(2 * c * variance) + c / (3 * step.chances.min())
        return close(weighted, error, f"the weighted error of {h}", within=width + ROUNDING)

    return all_of(map(centred, step.errors.tolist(), problem.hypotheses))


@holds_with_probability(
    st.lists(integers(0, POOL - 1), min_size=1, max_size=30, unique=True),
    st.sampled_from([Fraction(101, 100), Fraction(2)]),
    st.sampled_from([Fraction(1, 4), Fraction(1, 10), Fraction(1, 30)]),
    deltas(),
    source="Urner, Wulff and Ben-David 2013",
)
def plal_mislabels_at_most_epsilon(
    positives: list[int], multiple: Fraction, epsilon: Fraction, delta: Fraction, seed: int
) -> Comparison:
    """With probability 1 − δ, PLAL's wrong labels have mass at most ε, if labels are deterministic.

    The pool hides a few positive points, whose mass is a small multiple of ε.
    """
    is_positive, hidden = np.isin(np.arange(POOL), positives), multiple * epsilon
    heavy, light = hidden / len(positives), (1 - hidden) / (POOL - len(positives))
    mass = np.where(is_positive, float(heavy), float(light))
    problem = Problem(Thresholds(POOL), mass, is_positive)
    labels = plal_labels(_task(problem, seed), float(epsilon), float(delta))
    missed, invented = (
        int((labels[is_positive] != 1).sum()),
        int((labels[~is_positive] != -1).sum()),
    )
    return at_most(missed * heavy + invented * light, epsilon, "the mislabelled mass")


ALGORITHMS = (
    cal_keeps_the_supervised_version_space,
    dhm_infers_only_the_labels_of_the_optimum,
    iwal_weighs_errors_without_bias,
    plal_mislabels_at_most_epsilon,
)
