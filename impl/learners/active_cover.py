"""Active Cover (Huang, Agarwal, Hsu, Langford and Schapire 2015), for any noise.

It queries as rarely as it can while each comparison with the leader keeps a low variance. The rule
is derived here in the form of the paper's, and is proved in docs/proofs/learners.md. Departures: an
epoch judges on its own labels, the limits on the variance are simpler, and the cover is greedy.
"""

import math

import numpy as np

from impl.arrays import Floats, Signs
from impl.learners.deviation import bernstein_bounds
from impl.learners.epochs import Comparison, Epoch, run_epochs
from impl.promises import promises
from impl.task import Task

COVER = 12
"""Hypotheses in the cover. Any number is valid, as the test uses the true variances."""
TIED = 1e-12
"""So rounding does not choose among leaders that tie. Any leader is valid."""


@promises(queries_in_disagreement=True)
def active_cover(task: Task, epsilon: float, delta: float) -> int:
    """Stop when a fresh batch shows that no candidate beats the leader by more than ε."""
    hypotheses, regrets = task.hypotheses, np.zeros(len(task.hypotheses))

    def compare(epoch: Epoch) -> Comparison:
        nonlocal regrets
        leader = int(
            (epoch.candidates & (regrets <= regrets[epoch.candidates].min() + TIED)).argmax()
        )
        labels, n, c = hypotheses.row(leader), epoch.size, epoch.nats / epoch.size
        inside = task.mass * epoch.region / epoch.mass
        apart = hypotheses.distances(labels, inside)
        lead = np.maximum(regrets - regrets[leader], epsilon) / epoch.mass
        limits = np.where(epoch.candidates, 2 * apart + lead**2 / (32 * c), np.inf)
        least = min(math.sqrt(c), 1 / 2)
        chances = _query_probabilities(task, labels, inside, apart, limits, least)

        queried = task.rng.binomial(task.draw(n, epoch.region), chances)
        positives = task.label(queried)
        wrong = np.where(labels > 0, queried - positives, positives)
        gaps = hypotheses.distances(labels, (queried - 2 * wrong) / chances / n)
        regrets = epoch.mass * gaps
        variances = hypotheses.distances(labels, inside / chances)
        weight = 1 / float(chances[epoch.region].min())
        return leader, epoch.mass * bernstein_bounds(gaps, apart, variances, weight, c)

    return run_epochs(task, epsilon, delta, compare)


def _query_probabilities(
    task: Task, labels: Signs, mass: Floats, apart: Floats, limits: Floats, least: float
) -> Floats:
    """P = q/(1 + q) with q² = μ² + Σ λ_h·1[h ≠ leader], so that E[1[h ≠ leader]/P] ≤ its limit."""
    hypotheses, squares = task.hypotheses, np.full(len(mass), (least / (1 - least)) ** 2)
    # With q this large wherever h differs, h meets its limit.
    enough = (apart / (limits - apart)) ** 2
    for size in range(COVER + 1):
        excess = hypotheses.distances(labels, mass * (1 + squares**-0.5)) - limits
        if excess[worst := int(excess.argmax())] <= 0:
            break
        if size < COVER:
            squares += enough[worst] * (hypotheses.row(worst) != labels)
        else:
            rest = hypotheses.least_dissent(labels, np.where(excess > 0, -enough, 0))
            squares = np.maximum(squares, -rest)
    return np.asarray(1 / (1 + squares**-0.5))
