"""The random order in which a pool's rows are used.

Saved answers rely on this order, so a change to it needs a new version of their format.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from impl.arrays import Counts

Classes = NDArray[np.integer[Any]]
"""Class numbers, from 0. Predictions are models × rows."""

LEAST_WEIGHT = 2


def agreement(predictions: Classes) -> Counts:
    """For each model, the rows on which it predicts the commonest class."""
    commonest = _plurality(predictions)[0]
    return np.array([np.count_nonzero(model == commonest) for model in predictions])


def row_weights(predictions: Classes, agreements: Counts) -> Counts:
    """A row weighs more where the most typical models differ, since close races turn on it."""
    size = min(max(len(predictions) // 5, 3), 20)
    committee = predictions[np.argsort(-agreements, kind="stable")[:size]]
    return LEAST_WEIGHT + len(committee) - _plurality(committee)[1]


def random_order(weights: Counts, seed: int) -> Counts:
    """Each next row is drawn from those that are left, in proportion to its weight."""
    # numpy keeps a bit generator's stream across versions, but not that of a distribution.
    uniform = ((np.random.PCG64(seed).random_raw(len(weights)) >> 12) + 0.5) / 2**52
    return np.argsort(-np.log(uniform) / weights, kind="stable")


def _plurality(predictions: Classes) -> tuple[Classes, Counts]:
    """At each row, the least of the commonest classes, and its votes."""
    ranked = np.sort(predictions, axis=0, kind="stable")
    best, most = ranked[0].copy(), np.zeros(predictions.shape[1], dtype=np.int32)
    run, previous = most.copy(), ranked[0]
    for current in ranked:
        run = np.where(current == previous, run + 1, 1)
        np.copyto(best, current, where=run > most)
        most, previous = np.maximum(most, run), current
    return best, most.astype(np.int64)
