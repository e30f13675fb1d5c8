"""Guess, from a few sizes, whether a claim's margin will be used up at a larger one."""

import numpy as np

from impl.arrays import Floats

SIZES = (12, 24, 48, 96)
"""Where the margin of a sum is watched, if the arithmetic cannot follow it to any size."""


def may_run_out(relative: Floats, gaps: Floats) -> bool:
    """Both are taken at SIZES. Each trend is carried on as a geometric series."""
    *_, first, second, last = relative
    if not first - 1e-9 > second > last > 0:
        return False
    growth = np.diff(gaps)
    early, late = np.diff(growth)
    if 0 > late > early:
        # The gap may still widen, but so much more slowly each time that it will come to close.
        rate = late / early
        if growth[-1] + late * rate / (1 - rate) < 2 * late:
            return True
    if growth[-1] >= max(growth[-2] / 4, 0):
        return False
    # A margin that falls like a power of the size never runs out.
    ratio = (second - last) / (first - second)
    limit = last - (second - last) * ratio / (1 - ratio) if ratio < 1 else -1
    return bool(limit < (last / 2 if ratio > 0.75 else -last / 2))
