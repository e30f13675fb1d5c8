"""Ask where the weighted hypotheses split most evenly, for no noise or for RCN.

It is generalised binary search with multiplicative weights (Burnashev and Zigangirov 1974; Dasgupta
2005; Nowak 2011). The confidence set is derived in docs/proofs/learners.md.
"""

import math

import numpy as np

from impl.arrays import Floats
from impl.promises import promises
from impl.task import Task

MAJORITY = 0.5 + 1e-9
"""So rounding does not decide an even vote."""


@promises(assume="realizable", adapts_to="rcn")
def splitting(task: Task, epsilon: float, delta: float) -> int:
    """Stop when every hypothesis that may be h* lies within ε of one answer."""
    hypotheses, flip = task.hypotheses, task.assumption.flip or 0.0
    least_share = delta / len(hypotheses)
    # With no noise, one mistake must take a hypothesis out of the confidence set for good.
    nats = math.log1p((1 - 2 * flip) / flip) if flip else 1000.0
    # Where one label says little, a point is asked about until its labels should say one nat.
    repeats = max(1, int(1 / ((1 - 2 * flip) * nats)))
    mistakes, reported = np.zeros(len(hypotheses)), 1.0
    while True:
        weights = np.exp(nats * (mistakes.min() - mistakes))
        weights /= weights.sum()
        plausible, votes = weights >= least_share, hypotheses.positive_votes(weights)
        majority = np.where(votes > MAJORITY, 1, -1).astype(np.int8)
        answer = int(hypotheses.distances(majority, task.mass).argmin())
        distances = hypotheses.distances(hypotheses.row(answer), task.mass)
        radius = float(distances[plausible].max())
        if radius <= epsilon or 4 * radius <= reported:
            task.report(plausible, reported := 2 * radius)
        if radius <= epsilon:
            return answer
        point = _best_split(task, votes, np.where(plausible & (distances > epsilon), weights, 0))
        counts = np.zeros(len(task.mass), dtype=np.int64)
        counts[point] = repeats
        positives = task.label(counts)[point]
        mistakes += np.where(hypotheses.column(point) > 0, repeats - positives, positives)


def _best_split(task: Task, votes: Floats, far: Floats) -> int:
    """The point most likely to separate a weighted hypothesis from one that is still too far."""
    far_votes = task.hypotheses.positive_votes(far / far.sum())
    separates = votes * (1 - far_votes) + far_votes * (1 - votes)
    return int(np.where(task.mass > 0, separates, -1).argmax())
