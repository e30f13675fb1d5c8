"""Active learning with a surrogate loss (Hanneke and Yang 2012), for RCN of any rate.

The loss is the square loss, and the functions are a·h with 0 ≤ a ≤ 1. The paper needs the best of
all functions to be among them, and under RCN it is (1 − 2·flip)·h*. The rule is derived here in the
form of the paper's, and is proved in docs/proofs/learners.md. It never reads the flip rate.
"""

import math

import numpy as np

from impl.learners.epochs import Comparison, Epoch, run_epochs
from impl.promises import promises
from impl.task import Task


@promises(assume="rcn:flip=0.25", adapts_to="rcn", queries_in_disagreement=True)
def surrogate(task: Task, epsilon: float, delta: float) -> int:
    """Keep each h with a multiple whose square loss on DIS(V) is close to the least."""
    hypotheses = task.hypotheses

    def compare(epoch: Epoch) -> Comparison:
        n, counts = epoch.size, task.draw(epoch.size, epoch.region)
        margins = n - 2 * hypotheses.mistakes(counts, task.label(counts))
        leader = int(np.where(epoch.candidates, margins, -np.inf).argmax())
        # At its best a, the total loss of a·h is n less this gain.
        gains = np.maximum(margins, 0) ** 2 / n
        slack = 2 * (epoch.nats + math.log(len(hypotheses) * (math.sqrt(n) + 2))) + 1 / 4
        apart = hypotheses.distances(hypotheses.row(leader), task.mass)
        return leader, np.where(gains >= gains[leader] - slack, apart, -1)

    return run_epochs(task, epsilon, delta, compare)
