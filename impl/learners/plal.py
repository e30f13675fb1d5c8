"""PLAL (Urner, Wulff and Ben-David, COLT 2013): label a pool cell by cell, then take the ERM.

It needs deterministic labels. The budget q_k is proved for this tree in docs/proofs/learners.md.
Departures: the pool is the whole support, weighted by D_X, and a cell is cut in two, not along
every feature at once.
"""

import math

import numpy as np

from impl.arrays import Signs
from impl.learners.pool import Pool, closest_hypothesis
from impl.promises import promises
from impl.task import Task


def plal_labels(task: Task, epsilon: float, delta: float) -> Signs:
    """A label for each point. With probability 1 − δ those that are wrong have mass at most ε."""
    pool = Pool(task)
    guesses = np.zeros_like(pool.labels)
    for level, cells in enumerate(pool.levels(), start=1):
        budget = _budget(level, epsilon, delta)
        unsettled = (guesses == 0) & (np.bincount(cells, pool.labels == 0) > 0)[cells]
        if not unsettled.any():
            break
        sample, sizes = unsettled.copy(), np.bincount(cells)
        # A cell no larger than the budget is labelled in full.
        order, ends = cells.argsort(kind="stable"), sizes.cumsum()
        for cell in np.unique(cells[unsettled & (sizes[cells] > budget)]):
            members = order[ends[cell] - sizes[cell] : ends[cell]]
            shares = pool.mass[members] / pool.mass[members].sum()
            sample[members] = task.rng.multinomial(math.ceil(budget), shares) > 0
        pool.buy(sample)
        says_plus, says_minus = (np.bincount(cells, pool.labels == y) > 0 for y in (1, -1))
        guesses[unsettled] = (says_plus.astype(np.int8) - says_minus)[cells[unsettled]]
    return pool.completed(guesses)


@promises(assume="realizable")
def plal(task: Task, epsilon: float, delta: float) -> int:
    """The ERM errs at most twice as much as the labelling that it is fitted to."""
    return closest_hypothesis(task, plal_labels(task, epsilon / 2, delta))


def _budget(level: int, epsilon: float, delta: float) -> float:
    """q_k: the draws from each open cell of level k, where the root has level 1."""
    return (2 * level * math.log(2) - math.log(delta)) / epsilon
