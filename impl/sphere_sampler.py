"""Nature's side of a task on the sphere."""

from collections.abc import Callable

import numpy as np

from impl.arrays import Floats, Mask
from impl.tilt import Plan


class SphereSampler:
    """It follows the sphere's own law. A *stage* is one batch of labels, and there is no phase."""

    plan: Plan | None = None

    def __init__(self, flip: float, source: np.random.Generator) -> None:
        self._flip, self._source = flip, source
        self.stage = self.phase = 0

    def uniform_points(self, n: int, draw: Callable[[int], Floats]) -> Floats:
        """n points, given a function that draws uniform ones."""
        return draw(n)

    def band_points(self, n: int, draw: Callable[[int], Floats]) -> Floats:
        """n points, given a function that draws from a band."""
        return draw(n)

    def flips(self, points: Floats) -> Mask:
        """Which of the labels of these points are flipped."""
        return self._source.random(len(points)) < self._flip

    def log_weight(self) -> float:
        return 0.0
