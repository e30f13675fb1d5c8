"""RobustCAL (Hanneke 2014), for any noise: CAL, with a version space that forgives a few mistakes.

The rule is derived here in the form of the source's, and is proved in docs/proofs/learners.md. Its
slack comes from each pair's own disagreements, so it needs no parameter of the noise.
"""

import math

import numpy as np

from impl.learners.deviation import bernstein_bounds
from impl.learners.epochs import Comparison, Epoch, Stream, run_epochs
from impl.promises import promises
from impl.task import Task


@promises(queries_in_disagreement=True)
def robust_cal(task: Task, epsilon: float, delta: float) -> int:
    """Query the stream inside DIS(V), and shrink V each time that the stream has doubled."""
    hypotheses, stream = task.hypotheses, Stream(task)

    def compare(epoch: Epoch) -> Comparison:
        leader, gaps = stream.grow(epoch)
        labels, nats = hypotheses.row(leader), epoch.nats + math.log(2 * len(hypotheses))
        is_beaten = gaps > np.sqrt(2 * nats * hypotheses.distances(labels, stream.counts))
        apart, c = hypotheses.distances(labels, task.mass), nats / stream.size
        bernstein = bernstein_bounds(gaps / stream.size, apart, apart, 1, c)
        return leader, np.where(is_beaten, -1, bernstein)

    return run_epochs(task, epsilon, delta, compare)
