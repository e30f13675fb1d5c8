"""IWAL (Beygelzimer, Hsu, Langford and Zhang 2010), for any noise: ask with probability P, and
weight the label by 1/P.

The formula for P and its constants c₁ and c₂ are those of Vowpal Wabbit's `active` reduction. The
paper fixes C₀ only up to a constant and has no stop: here C₀·ln k is ln(|H|·k²/δ), and the stop is
derived in docs/proofs/learners.md. Departures: the stream comes in batches that double it, each
decided from the labels before it; and G is at most 1, also where no hypothesis dissents.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count

import numpy as np

from impl.arrays import Floats
from impl.learners.deviation import bernstein_bounds, erm_size
from impl.task import Task

C1, C2 = 5 + 2 * math.sqrt(2), 5


@dataclass(frozen=True)
class Step:
    """A batch of `size` points, each queried with its chance in `chances`, for `labels` in all.

    `errors` are the weighted errors on this batch. It is independent of `leader`, which was chosen
    before it, and shows that its excess error is at most `excess`.
    """

    size: int
    chances: Floats
    labels: int
    errors: Floats
    leader: int
    excess: float


def iwal_steps(task: Task, delta: float) -> Iterator[Step]:
    """One step for each batch of the stream."""
    hypotheses, seen, errors = task.hypotheses, 0, np.zeros(len(task.hypotheses))
    nats = math.log(len(hypotheses)) - math.log(delta)
    for k in count(1):
        size, leader = seen or math.ceil(nats + 1), int(errors.argmin())
        labels, gaps = hypotheses.row(leader), errors - errors[leader]
        slack = (nats + 2 * math.log(size)) / size
        chances = query_probability(hypotheses.least_dissent(labels, gaps), slack)
        queried = task.rng.binomial(task.draw(size), chances)
        positives = task.label(queried)
        wrong = np.where(labels > 0, queried - positives, positives) / chances / size
        right = queried / chances / size - wrong
        batch_gaps = hypotheses.distances(labels, right - wrong)
        bounds = bernstein_bounds(
            batch_gaps,
            hypotheses.distances(labels, task.mass),
            hypotheses.distances(labels, task.mass / chances),
            1 / query_probability(gaps, slack),
            (math.log(k * (k + 1)) - math.log(delta)) / size,
        )
        batch_errors = wrong.sum() + batch_gaps
        yield Step(size, chances, int(queried.sum()), batch_errors, leader, float(bounds.max()))
        errors = (seen * errors + size * batch_errors) / (seen + size)
        seen += size


def iwal(task: Task, epsilon: float, delta: float) -> int:
    """Stop when a fresh batch shows that no hypothesis beats the leader by more than ε.

    If that has cost half of what the ERM needs, the next batch would cost the rest: take the ERM.
    """
    enough, bought = erm_size(len(task.hypotheses), epsilon, delta / 2), 0
    for step in iwal_steps(task, delta / 2):
        if step.excess <= epsilon:
            return step.leader
        bought += step.labels
        if 2 * bought >= enough:
            break
    counts = task.draw(enough)
    return int(task.hypotheses.mistakes(counts, task.label(counts)).argmin())


def query_probability(gaps: Floats, slack: float) -> Floats:
    """P at each gap G: 1 if G ≤ √g + g, else the root of G = (c₁/√P − c₁ + 1)√g + (c₂/P − c₂ + 1)g.

    g is `slack`. The equation is a quadratic in √(g/P), and its root passes 1 at G = √g + g.
    """
    reach = np.minimum(gaps, 1) + (C1 - 1) * math.sqrt(slack) + (C2 - 1) * slack
    return np.minimum(slack * ((C1 + np.sqrt(C1**2 + 4 * C2 * reach)) / (2 * reach)) ** 2, 1)
