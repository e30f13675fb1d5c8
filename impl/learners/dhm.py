"""DHM (Dasgupta, Hsu and Monteleoni 2007), for any noise: infer a label if that is safe, else ask.

The threshold and the stop are derived here for a finite class, in docs/proofs/learners.md: the
paper's threshold rests on a VC bound, and it has no stop. Departure: the stream comes in batches
that double it, and each batch is decided from the labels before it.
"""

import math
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count

import numpy as np

from impl.arrays import Floats, Mask
from impl.learners.deviation import bernstein_bounds, erm_size
from impl.task import Task


@dataclass(frozen=True)
class Step:
    """The leader's labels were inferred at the points `inferred`. `excess` bounds its excess."""

    leader: int
    excess: float
    inferred: Mask


def dhm_steps(task: Task, delta: float, most: int = sys.maxsize) -> Iterator[Step]:
    """One step before each batch of the stream is labelled, and one after `most` points."""
    hypotheses, seen = task.hypotheses, 0
    consistent = np.ones(len(hypotheses), dtype=bool)
    counts, positives = np.zeros((2, len(task.mass)), dtype=np.int64)
    for k in count(1):
        nats = math.log(2 * len(hypotheses) * k * (k + 1)) - math.log(delta)
        mistakes = hypotheses.mistakes(counts, positives)
        leader = int(np.where(consistent, mistakes, np.inf).argmin())
        labels, gaps = hypotheses.row(leader), mistakes - mistakes[leader]
        # Forcing the other label at x costs more than the threshold just when no rival gives it.
        rivals = consistent & (gaps <= _threshold(mistakes + mistakes[leader], nats))
        batch = task.draw(min(seen or math.ceil(nats), most - seen))
        inferred = (batch > 0) & ~hypotheses.disagreement(rivals)

        apart = hypotheses.distances(labels, task.mass)[rivals]
        bounds = (
            bernstein_bounds(gaps[rivals] / seen, apart, apart, 1, nats / seen) if seen else apart
        )
        yield Step(leader, float(bounds.max()), inferred)
        if seen == most:
            return

        consistent &= hypotheses.distances(labels, inferred) == 0
        seen += int(batch.sum())
        batch[inferred] = 0
        counts += batch
        positives += task.label(batch)


def dhm(task: Task, epsilon: float, delta: float) -> int:
    """Stop when no hypothesis that could still be h* can beat the leader by more than ε.

    At the latest, stop when the stream is long enough for the ERM.
    """
    for step in dhm_steps(task, delta / 2, erm_size(len(task.hypotheses), epsilon, delta / 2)):
        if step.excess <= epsilon:
            break
    return step.leader


def _threshold(mistakes_of_both: Floats, nats: float) -> Floats:
    """The most by which h* trails a hypothesis, in mistakes, but for a chance of exp(−nats)."""
    return np.sqrt(2 * nats * mistakes_of_both)
