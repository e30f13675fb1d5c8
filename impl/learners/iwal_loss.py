"""The first IWAL, with loss weighting (Beygelzimer, Dasgupta and Langford 2009), for any noise.

It queries with probability p(x) = max |loss(f(x), y) − loss(g(x), y)| over the candidates f and g,
and weighs the label by 1/p(x). Predictions of ±1 have the losses 0 and 1, so p is 1 on DIS(V) and 0
elsewhere. The slack is derived here in the form of the paper's, and is proved in
docs/proofs/learners.md. Departure: V shrinks only when the stream has doubled.
"""

import math

from impl.learners.epochs import Comparison, Epoch, Stream, run_epochs
from impl.promises import promises
from impl.task import Task


@promises(queries_in_disagreement=True)
def iwal_loss(task: Task, epsilon: float, delta: float) -> int:
    """Keep the hypotheses whose weighted loss is within one slack Δ_t of the least."""
    stream = Stream(task)

    def compare(epoch: Epoch) -> Comparison:
        leader, gaps = stream.grow(epoch)
        slack = math.sqrt(2 * (epoch.nats + math.log(len(task.hypotheses))) / stream.size)
        return leader, slack - gaps / stream.size

    return run_epochs(task, epsilon, delta, compare)
