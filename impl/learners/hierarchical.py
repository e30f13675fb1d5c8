"""Hierarchical sampling (Dasgupta and Hsu 2008): refine a pruning of a cluster tree, label each of
its nodes by majority, then take the ERM.

The widths, the admissible labels and the sampling weights follow libact's implementation of
the paper. The widths are not confidence bounds at any δ, so this learner promises
no accuracy and ignores δ. Departures: it stops when its own estimate of the mislabelled mass is at
most ε, where the paper has a budget; it draws with replacement, in growing batches; and its tree
is cut from the top, not merged from the bottom.
"""

import math

import numpy as np

from impl.arrays import Counts, Floats, Mask
from impl.learners.pool import Pool, closest_hypothesis
from impl.promises import promises
from impl.task import Task, draw_size

ADMISSIBLE = 2
"""β: a node's label may err at most this many times as much as the other label."""
GROWTH = 0.25


@promises(accuracy=False)
def hierarchical(task: Task, epsilon: float, delta: float) -> int:
    """Sample each node of the pruning in proportion to the mass that it may mislabel."""
    pool = Pool(task)
    # nodes[level, x] is the node that holds x, and the pruning is a level for each x.
    nodes = np.stack(list(pool.levels()))
    nodes[1:] += np.cumsum(nodes.max(axis=1) + 1)[:-1, None]
    points = np.arange(len(pool.mass))
    depths, draws = np.zeros((2, len(points)), dtype=np.int64)

    def totals(values: Floats | Counts) -> Floats:
        return np.bincount(nodes.ravel(), np.tile(values, len(nodes))).astype(float)

    is_leaf, risks = np.bincount(nodes.ravel()) == 1, pool.mass
    while True:
        draws += task.rng.multinomial(
            draw_size(math.ceil(GROWTH * draws.sum()) + 1), risks / risks.sum()
        )
        pool.buy(draws > 0)
        votes = totals(draws * pool.labels)
        errors, admissible = _node_errors(totals(draws), votes, is_leaf)
        splits = _splits(nodes, pool.mass, errors, admissible)
        while (deeper := splits[nodes[depths, points]]).any():
            depths += deeper
        pruning = nodes[depths, points]
        risks = pool.mass * errors[pruning]
        if risks.sum() <= epsilon:
            majority = np.where(votes[pruning] > 0, np.int8(1), np.int8(-1))
            return closest_hypothesis(task, pool.completed(majority))


def _node_errors(draws: Floats, votes: Floats, is_leaf: Mask) -> tuple[Floats, Mask]:
    """Each node's share that its majority may mislabel, and whether that label is admissible."""
    n = np.maximum(draws, 1)
    majority = (1 + np.abs(votes) / n) / 2
    widths = np.where(is_leaf, 0, 1 / n + np.sqrt(majority * (1 - majority) / n))
    errors = 1 - majority + widths
    admissible = (draws > 0) & (errors < ADMISSIBLE * (majority - widths))
    return np.where(admissible, errors, 1), admissible


def _splits(nodes: Counts, mass: Floats, errors: Floats, admissible: Mask) -> Mask:
    """The admissible nodes below which some pruning may mislabel less than they do."""
    splits, best = np.zeros(len(errors), dtype=bool), mass * errors[nodes[-1]]
    for level in nodes[-2::-1]:
        own, cells = mass * errors[level], level - level.min()
        splits[level] = admissible[level] & (np.bincount(cells, best - own) < 0)[cells]
        best = np.where(splits[level], best, own)
    return splits
