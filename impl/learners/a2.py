"""A² (Balcan, Beygelzimer and Langford 2009), for any noise.

The rule is derived here in the form of the paper's rounds, with Chernoff's bound for a finite
class, and is proved in docs/proofs/learners.md. Departures: P[DIS] is read from D_X, each
hypothesis that is dropped stays dropped, and a sample large enough for the ERM ends the run.
"""

import math
from itertools import count

import numpy as np

from impl.arrays import Floats
from impl.learners.deviation import erm_size
from impl.promises import promises
from impl.task import Task


@promises(queries_in_disagreement=True)
def a2(task: Task, epsilon: float, delta: float) -> int:
    """Double a sample of the round's region until DIS has halved, then start a new round."""
    hypotheses, i = task.hypotheses, 0
    candidates = np.ones(len(hypotheses), dtype=bool)
    while True:
        region = hypotheses.disagreement(candidates)
        mass = float(task.mass @ region)
        task.report(candidates, mass)
        if mass <= epsilon:
            return int(candidates.argmax())
        i += 1
        # This much of δ goes to the intervals of round i, and as much again to its ERM.
        share = delta / (2 * i * (i + 1))
        enough, n = erm_size(len(hypotheses), epsilon / mass, share), 0
        counts, positives = np.zeros((2, len(task.mass)), dtype=np.int64)
        for k in count(1):
            nats = math.log(2 * len(hypotheses) * k * (k + 1)) - math.log(share)
            more = task.draw(min(n or math.ceil(nats), enough - n), region)
            counts += more
            positives += task.label(more)
            n = int(counts.sum())
            errors = np.where(candidates, hypotheses.mistakes(counts, positives) / n, 1)
            lower, upper = _error_bounds(errors, nats / n)
            candidates = candidates & (lower <= upper.min())
            if n == enough or mass * (upper.min() - lower.min()) <= epsilon:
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
