"""The classes that `verify` and `audit` try, as 0/1 tables with the target first."""

import math
from collections.abc import Callable, Mapping
from itertools import combinations
from random import Random

import numpy as np

from impl.arrays import Mask
from impl.classes.singletons import Spurs

MOST_HYPOTHESES = 600
LARGEST_CUBE = 11


def centered(table: Mask, target: int) -> Mask:
    """The same class with another row first."""
    return np.roll(table, -target, axis=0)


def star(n: int) -> Mask:
    """Each rival differs from the target on one point of its own."""
    return np.eye(n + 1, n, -1, dtype=bool)


def thresholds(n: int) -> Mask:
    return np.arange(n) >= np.arange(n + 1)[:, None]


def intervals(n: int, rng: np.random.Generator | None = None) -> Mask:
    """Every interval, the empty one first. With `rng`, a sample of them around any target."""
    ends = np.array([(0, 0), *combinations(range(n + 1), 2)])
    if rng and len(ends) > MOST_HYPOTHESES:
        ends = ends[np.sort(rng.choice(len(ends), MOST_HYPOTHESES, replace=False))]
    table = (ends[:, :1] <= np.arange(n)) & (np.arange(n) < ends[:, 1:])
    return centered(table, rng.choice([0, int(rng.integers(len(table)))]) if rng else 0)


def cube(n: int) -> Mask:
    """Every labelling of the points."""
    return np.asarray(np.arange(2**n)[:, None] >> np.arange(n) & 1, dtype=bool)


def subsets(n: int, *sizes: int) -> Mask:
    """Every set of points that has one of these sizes."""
    return np.array([[x in s for x in range(n)] for k in sizes for s in combinations(range(n), k)])


def shell(n: int, rng: np.random.Generator) -> Mask:
    """Many rivals, all equally far from the target: where a union bound is needed most."""
    apart = max(1, round(n * rng.choice([0.02, 0.1, 0.25, 0.5])))
    if math.comb(n, apart) <= MOST_HYPOTHESES:
        return subsets(n, 0, apart)
    return np.vstack([subsets(n, 0), rng.random((MOST_HYPOTHESES, n)).argsort(axis=1) < apart])


def scatter(n: int, rng: np.random.Generator) -> Mask:
    """Random hypotheses: a few, or hundreds."""
    rivals = min(int(rng.choice([2, 5, 20, MOST_HYPOTHESES // 2])), 2**n)
    return np.asarray(rng.random((1 + rivals, n)) < 0.5)


def _random_square(n: int, rng: Random) -> Mask:
    side, density = min(n, 48), rng.choice([0.05, 0.2, 0.5])
    return np.random.default_rng(rng.getrandbits(64)).random((side, side)) < density


ON_POINTS: Mapping[str, Callable[[int, np.random.Generator], Mask]] = {
    "star": lambda n, _: star(n),
    # A star without its center: the target, too, has a point of its own.
    "spokes": lambda n, _: star(n)[1:] if n > 1 else star(n),
    "thresholds": lambda n, rng: centered(
        thresholds(n), rng.choice([0, n // 2, int(rng.integers(n + 1))])
    ),
    "intervals": intervals,
    "cube": lambda n, rng: cube(n) if 2**n <= MOST_HYPOTHESES else scatter(n, rng),
    "shell": shell,
    "scatter": scatter,
}
"""Classes on exactly n points, and small enough for many runs of a learner."""

OF_SIZE: Mapping[str, Callable[[int, Random], Mask]] = {
    "star": lambda n, _: star(n),
    "star from a leaf": lambda n, _: centered(star(n), 1),
    "thresholds from the middle": lambda n, _: centered(thresholds(n), n // 2),
    "thresholds from an end": lambda n, _: thresholds(n),
    "spurs": lambda n, _: centered(Spurs(n, target=n // 2).table() > 0, n // 2),
    "intervals": lambda n, _: centered(intervals(round(math.sqrt(2 * n))), n // 3),
    "pairs": lambda n, _: subsets(round(math.sqrt(2 * n)), 0, 1, 2),
    "cube": lambda n, _: cube(n if n <= LARGEST_CUBE else n.bit_length()),
    "star with a far rival": lambda n, _: np.vstack([star(n), np.ones(n, bool)]),
    "two hypotheses": lambda n, rng: np.arange(n) < np.array([[0], [rng.choice([1, n // 2, n])]]),
    "twins on two points": lambda n, _: np.arange(n)[:, None] % 3 > np.arange(2),
    "random": _random_square,
}
"""Whole classes with about n points or hypotheses, on which a claim's names are extreme."""
