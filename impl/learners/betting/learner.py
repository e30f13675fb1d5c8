"""The loop: guess, pick a leader, design a batch, bet on its labels, and stop by the wealth."""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from impl.arrays import Counts, Floats, dot
from impl.learners.betting.bets import Standing, best_bets, labels_needed
from impl.learners.betting.design import balanced_design
from impl.learners.betting.guess import Sample, posterior_guess
from impl.learners.betting.sampling import stratified_counts
from impl.learners.betting.wealth import Wealth
from impl.learners.deviation import erm_size
from impl.learners.phased import dbal
from impl.limits import MAX_DRAW
from impl.task import Task

FALLBACK_SHARE, PATIENCE = 0.01, 2.0
"""After so many times the labels of one-shot ERM, DBAL takes over with this share of δ."""
SURE = 1e-3
"""No guess is taken to be nearer than this to 0 or 1, so that one label cannot ruin a bet."""
LEAD = 0.4
"""The leader changes only for one that seems better by this share of ε."""
DOUBT, WIDTH = 0.35, 2.0
"""The posterior is bisected while so much of it lies more than so many ε from the leader."""
BISECTIONS_PER_BIT = 4
CAUTION = 0.04
"""Bets take the guess so much of the way to 1/2. The run lasts as long as its unluckiest rival."""
BATCH_SHARE, MOST_GROWTH, LEAST_GROWTH = 0.2, 0.5, 0.02


class Batch(NamedTuple):
    """The guess, the law and each rival's bet, and then the labels that settled the bets."""

    agreement: Floats
    law: Floats
    bets: Floats
    asked: Counts
    positives: Counts


class Step(NamedTuple):
    """The nats still wanted against each rival, and the batch that followed, if one was bet on."""

    leader: int
    need: Floats
    batch: Batch | None = None


def betting(
    task: Task,
    epsilon: float,
    delta: float,
    *,
    guess: Callable[[Sample], ArrayLike] = posterior_guess,
    design: Callable[[Standing], ArrayLike] = balanced_design,
) -> int:
    """An agnostic learner that pays no union bound over the class.

    guess: from the labels so far, P[Y = +1 | x] at each point.
    design: a weight for each point, in proportion to which the next points are drawn.

    The guarantee holds whatever these two return. They decide only the cost.
    """
    for step in betting_steps(task, epsilon, delta, guess, design):
        if not step.need.any():
            return step.leader
    return dbal(task, epsilon, delta * FALLBACK_SHARE)


def betting_steps(
    task: Task,
    epsilon: float,
    delta: float,
    guess: Callable[[Sample], ArrayLike] = posterior_guess,
    design: Callable[[Standing], ArrayLike] = balanced_design,
) -> Iterator[Step]:
    """Until no rival is left, or the patience runs out."""
    hypotheses, mass = task.hypotheses, task.mass
    sample = Sample(task, *np.zeros((2, len(mass)), dtype=np.int64))
    wealth, law, bisections = None, None, 0
    most_labels = PATIENCE * erm_size(len(hypotheses), epsilon, delta)
    while (labels := int(sample.counts.sum())) < most_labels:
        positive = _per_point(guess(sample), task, "guess").clip(SURE, 1 - SURE)
        errors = hypotheses.positive_sums(mass * (1 - 2 * positive))
        if wealth is None:
            own_delta = delta * (1 - FALLBACK_SHARE)
            wealth = Wealth(hypotheses, mass, epsilon, own_delta, int(errors.argmin()))
        elif errors[wealth.leader] > errors.min() + LEAD * epsilon:
            wealth.change_leader(int(errors.argmin()))
            law = None
        if not (need := wealth.need).any():
            yield Step(wealth.leader, need)
            return

        may_bisect = bisections < BISECTIONS_PER_BIT * math.log2(len(hypotheses))
        if may_bisect and dot(sample.posterior, wealth.distances > WIDTH * epsilon) > DOUBT:
            sample, bisections = _bisected(sample), bisections + 1
            yield Step(wealth.leader, need)
            continue

        agreement = np.where(wealth.labels > 0, positive, 1 - positive)
        agreement += CAUTION * (0.5 - agreement)
        standing = Standing(task, epsilon, wealth.labels, agreement, wealth.distances, need, law)
        law = _law_of(design(standing), task)
        bets, sizes = best_bets(standing, law), np.zeros(len(hypotheses))
        sizes[standing.rivals] = bets.sizes
        asked = _batch(standing, law, labels, float(labels_needed(standing, bets).max()))
        positives = task.label(asked)
        agreed = np.where(wealth.labels > 0, positives, asked - positives)
        wealth.settle(agreement, law, sizes, asked, agreed)
        sample = Sample(task, sample.counts + asked, sample.positives + positives)
        yield Step(wealth.leader, need, Batch(agreement, law, sizes, asked, positives))


def _bisected(sample: Sample) -> Sample:
    """With one more label, where the posterior is most evenly split. Nobody bets on it."""
    task = sample.task
    votes, asked = task.hypotheses.positive_votes(sample.posterior), np.zeros_like(sample.counts)
    asked[np.where(task.mass > 0, votes * (1 - votes), -1).argmax()] = 1
    return Sample(task, sample.counts + asked, sample.positives + task.label(asked))


def _batch(standing: Standing, law: Floats, labels: int, labels_to_go: float) -> Counts:
    """A part of what is still needed, so that the design can follow the rivals that lag."""
    size = min(BATCH_SHARE * labels_to_go, 4 + MOST_GROWTH * labels)
    size = int(min(max(1, LEAST_GROWTH * labels, size), 2 * MAX_DRAW))
    # Points with the same label and a like density tend to count against the same rivals.
    at = np.flatnonzero(law)
    order = at[np.argsort(standing.labels[at] * law[at] / standing.task.mass[at], kind="stable")]
    return stratified_counts(standing.task.rng, law, size, order)


def _law_of(weights: ArrayLike, task: Task) -> Floats:
    law = _per_point(weights, task, "design") * (task.mass > 0)
    if law.min() < 0 or not law.any():
        raise ValueError("a design must give no negative weight, and some to a point with mass")
    law /= law.max()
    # A bet on a point with next to no chance would overflow.
    law[law < 1e-100] = 0
    return np.asarray(law / law.sum())


def _per_point(values: ArrayLike, task: Task, part: str) -> Floats:
    array = np.array(values, dtype=np.float64)
    if array.shape != task.mass.shape or not np.isfinite(array).all():
        raise ValueError(f"a {part} must give a finite number for each of {len(task.mass)} points")
    return array
