"""A² (Balcan, Beygelzimer and Langford 2009), for any noise.

The rule is derived here in the form of the paper's rounds, with Chernoff's bound for a finite
class, and is proved in docs/proofs/learners.md. Departures: P[DIS] is read from D_X, and each
hypothesis that is dropped stays dropped.
"""

import math
from itertools import count

import numpy as np

from impl.arrays import Floats
from impl.promises import promises
from impl.task import Task


@promises(queries_in_disagreement=True)
def a2(task: Task, epsilon: float, delta: float) -> int:
    """Double a sample of the round's region until DIS has halved, then start a new round."""
    hypotheses, most_rounds = task.hypotheses, 1 - math.log2(epsilon)
    candidates = np.ones(len(hypotheses), dtype=bool)
    while True:
        region = hypotheses.disagreement(candidates)
        mass = float(task.mass @ region)
        task.report(candidates, mass)
        if mass <= epsilon:
            return int(candidates.argmax())
        counts, positives = np.zeros((2, len(task.mass)), dtype=np.int64)
        for k in count(1):
            nats = math.log(2 * len(hypotheses) * most_rounds * k * (k + 1)) - math.log(delta)
            more = task.draw(int(counts.sum()) or math.ceil(nats), region)
            counts += more
            positives += task.label(more)
            n = float(counts.sum())
            errors = np.where(candidates, hypotheses.mistakes(counts, positives) / n, 1)
            lower, upper = _error_bounds(errors, nats / n)
            candidates = candidates & (lower <= upper.min())
            if mass * (upper.min() - lower.min()) <= epsilon:
                return int(np.where(candidates, errors, np.inf).argmin())
            if task.mass @ hypotheses.disagreement(candidates) <= mass / 2:
                break


def _error_bounds(errors: Floats, c: float) -> tuple[Floats, Floats]:
    """An interval around each error q̂ that holds every q with KL(q̂ ‖ q) ≤ c."""
    spread, hoeffding = 2 * c * errors, math.sqrt(c / 2)
    below, above = np.sqrt(spread), c + np.sqrt(c**2 + spread)
    return np.maximum(errors - np.minimum(below, hoeffding), 0), errors + np.minimum(
        above, hoeffding
    )
