"""The localized Rademacher learner (Koltchinskii 2010), for any noise.

The rule is derived here in the form of the paper's, and is proved in docs/proofs/learners.md. Its
slack comes from the data, with no union over the class. Departures: each epoch draws afresh from
DIS(V), which is all the localization, and McDiarmid's inequality stands in for Talagrand's.
"""

import math

import numpy as np

from impl.learners.epochs import Comparison, Epoch, fewest_mistakes, run_epochs
from impl.promises import promises
from impl.task import Task


@promises(queries_in_disagreement=True)
def rademacher(task: Task, epsilon: float, delta: float) -> int:
    """Keep the hypotheses that trail by no more than the candidates can fit random signs."""

    def compare(epoch: Epoch) -> Comparison:
        n, counts = epoch.size, task.draw(epoch.size, epoch.region)
        leader, gaps = fewest_mistakes(task, epoch.candidates, counts, task.label(counts))
        fits = task.hypotheses.mistakes(counts, task.rng.binomial(counts, 0.5))
        complexity = float(np.ptp(fits[epoch.candidates])) / n
        slack = 2 * complexity + 3 * math.sqrt(2 * epoch.nats / n)
        return leader, epoch.mass * (slack - gaps / n)

    return run_epochs(task, epsilon, delta, compare)
