"""The problems that are tried first: all the smallest, and then known shapes at growing sizes."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import combinations, permutations, product
from random import Random

import numpy as np

from impl.arrays import Mask
from impl.classes.intervals import Intervals
from impl.classes.singletons import Spurs
from impl.classes.thresholds import Thresholds
from properties.claims.finite.cases import ONE, Case

TINY = Fraction(1, 10**40)
LARGEST_CUBE = 11
SMALLEST_WEIGHTS = ((1,), (1, 1), (1, 2), (0, 1), (TINY, 1), (1, 1, 1))
SMALLEST = "every class on 1 to 3 equal points, and on 2 points with masses 1:2, 0:1 and 1e-40:1"


def smallest_cases(*, every_subset: bool) -> Iterator[Case]:
    """Each class, once for each h* and up to the order of equal points; and on request each V."""
    for weights in SMALLEST_WEIGHTS:
        best, *others = product([False, True], repeat=len(weights))
        orders = [
            order
            for order in permutations(range(len(weights)))
            if tuple(weights[x] for x in order) == weights
        ]
        seen = set()
        # A hypothesis is out of the class (0), in V (1), or in the class but not in V (2).
        for roles in sorted(product(range(2 + every_subset), repeat=len(others)), key=sum):
            rows = [(row, role == 1) for row, role in zip(others, roles, strict=True) if role]
            forms = [frozenset((tuple(h[x] for x in o), v) for h, v in rows) for o in orders]
            if forms[0] not in seen:
                seen.update(forms)
                case = Case.of([best, *(row for row, _ in rows)], [ONE * w for w in weights])
                yield replace(case, members=np.array([True, *(inside for _, inside in rows)]))


def weighted(table: Mask, rng: Random) -> Iterator[Case]:
    """A shape with equal masses and its first row as h*, and then with uneven masses."""
    points = table.shape[1]
    yield Case.of(table != table[0])
    profile = rng.choice(_PROFILES)
    weights = [profile(x, points) for x in range(points)][:: rng.choice([1, -1])]
    if rng.randrange(2):
        # A heavy point where all agree makes every distance small.
        table = np.column_stack([table, np.zeros(len(table), bool)])
        weights.append(max(weights) * points * 10 ** rng.choice([0, 1, 3, 12, 40]))
    table = _around(table, rng.choice([0, rng.randrange(len(table))]))
    yield Case.of(table != table[0], weights)


def subsets(case: Case, rng: Random) -> Case:
    """The case with another V: a random share of the class, or the hypotheses nearest to h*."""
    draws = np.array([rng.random() for _ in case.members])
    order = case.departures.sum(axis=1) if rng.randrange(2) else draws
    members = order <= rng.choice(order.tolist())
    members[0] = True
    return replace(case, members=members)


def _sets(points: int, most: int) -> Mask:
    """Every set of at most so many points."""
    sets = [s for size in range(most + 1) for s in combinations(range(points), size)]
    return np.array([[x in s for x in range(points)] for s in sets])


def _around(table: Mask, center: int) -> Mask:
    return np.roll(table, -center, axis=0)


def _random(n: int, rng: Random) -> Mask:
    side, density = min(n, 48), rng.choice([0.05, 0.2, 0.5])
    return np.random.default_rng(rng.getrandbits(64)).random((side, side)) < density


def _root(n: int) -> int:
    return round(math.sqrt(2 * n))


# Each has about n points or hypotheses: a star from its hub and from a leaf, thresholds from the
# middle and from an end, spurs, intervals, pairs, and a cube.
SHAPES: tuple[Callable[[int, Random], Mask], ...] = (
    lambda n, _: np.eye(n + 1, n, -1, dtype=bool),
    lambda n, _: _around(np.eye(n + 1, n, -1, dtype=bool), 1),
    lambda n, _: _around(Thresholds(n).table() > 0, n // 2),
    lambda n, _: Thresholds(n).table() > 0,
    lambda n, _: _around(Spurs(n, target=n // 2).table() > 0, n // 2),
    lambda n, _: _around(Intervals(_root(n)).table() > 0, n // 3),
    lambda n, _: _sets(_root(n), 2),
    lambda n, _: _sets(n if n <= LARGEST_CUBE else n.bit_length(), n),
    # Near rivals on a point each, and one far rival on all the points.
    lambda n, _: np.vstack([np.eye(n + 1, n, -1, dtype=bool), np.ones(n, bool)]),
    # Many points with two hypotheses, and many twins on two points.
    lambda n, rng: np.arange(n) < np.array([[0], [rng.choice([1, n // 2, n])]]),
    lambda n, _: np.arange(n)[:, None] % 3 > np.arange(2),
    _random,
)

_PROFILES: tuple[Callable[[int, int], Fraction], ...] = (
    lambda x, n: ONE,
    lambda x, n: Fraction(x + 1),
    lambda x, n: Fraction(2) ** (x * min(n, 128) // n),
    lambda x, n: Fraction(n if x == 0 else 1),
    lambda x, n: Fraction(x == 0 or 2 * x >= n),
)
