"""What the cluster-based learners share: a pool, its cluster tree, and the ERM on its labels."""

from collections.abc import Iterator

import numpy as np

from impl.arrays import Counts, Floats, Mask, Signs
from impl.task import Task

ORDER_SCALE = 2.0**-20
"""The points' order is one more feature, so faint that it splits only what the others cannot."""


class Pool:
    """The points of positive mass, each weighted by it. A point's label is bought at most once."""

    def __init__(self, task: Task) -> None:
        self._task, self._points = task, task.mass.nonzero()[0]
        self.mass: Floats = task.mass[self._points]
        self.labels: Signs = np.zeros(len(self._points), dtype=np.int8)
        """±1, or 0 where no label was bought."""

    def buy(self, wanted: Mask) -> None:
        new = wanted & (self.labels == 0)
        counts = np.zeros(len(self._task.mass), dtype=np.int64)
        counts[self._points[new]] = 1
        self.labels[new] = 2 * self._task.label(counts)[self._points[new]] - 1

    def levels(self) -> Iterator[Counts]:
        """Each point's cell, numbered from 0, at each level of a tree that ends in single points.

        A cell is cut across the middle of its widest feature, with all features scaled alike.
        """
        features, size = self._features(), len(self.mass)
        cells = np.zeros(size, dtype=np.int64)
        yield cells
        while cells.max() < size - 1:
            order = cells.argsort(kind="stable")
            starts = np.flatnonzero(np.diff(cells[order], prepend=-1))
            low, high = (end.reduceat(features[order], starts) for end in (np.minimum, np.maximum))
            widest = (high - low).argmax(axis=1)[cells]
            above = 2 * features[np.arange(size), widest] > (low + high)[cells, widest]
            halves = 2 * cells + above
            cells = np.cumsum(np.bincount(halves) > 0)[halves] - 1
            yield cells

    def completed(self, guesses: Signs) -> Signs:
        """A label for each point of the task: the one bought, else the guess; 0 at mass zero."""
        labels = np.zeros(len(self._task.mass), dtype=np.int8)
        labels[self._points] = np.where(self.labels == 0, guesses, self.labels)
        return labels

    def _features(self) -> Floats:
        # Steps of a power of two, so that rounding never decides the side of a middle point.
        size = len(self.mass)
        order: Floats = np.arange(size)[:, None] * (ORDER_SCALE / 2 ** size.bit_length())
        if self._task.features is None:
            return order
        # Halving keeps the range of the largest floats finite.
        given = np.nan_to_num(self._task.features[self._points]) / 2
        spans = np.ptp(given, axis=0)
        return np.hstack([(given - given.min(axis=0)) / np.where(spans > 0, spans, 1), order])


def closest_hypothesis(task: Task, labels: Signs) -> int:
    """The ERM on a labelling of the whole pool."""
    return int(task.hypotheses.distances(labels, task.mass).argmin())
