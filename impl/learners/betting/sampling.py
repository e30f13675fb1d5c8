"""Draw a batch of points from a law, more evenly than independent draws from it would fall."""

import numpy as np

from impl.arrays import Counts, Floats


def stratified_counts(rng: np.random.Generator, law: Floats, size: int, order: Counts) -> Counts:
    """The counts of `size` independent draws, whose laws have the mean `law`.

    Each point first gets the whole part of its share. What is left is laid out in this order and
    cut into strata of equal mass, with one draw in each.
    """
    shares = size * law[order]
    counts = np.zeros(len(law), dtype=np.int64)
    counts[order] = whole = np.floor(shares)
    ends = np.cumsum(shares - whole)
    if strata := round(ends[-1]):
        spots = (np.arange(strata) + rng.random(strata)) * (ends[-1] / strata)
        np.add.at(counts, order[ends[:-1].searchsorted(spots, side="right")], 1)
    return counts
