"""The problems that are tried first: all the smallest, and then known shapes at growing sizes."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import permutations, product
from random import Random

import numpy as np

from impl.arrays import Mask
from properties.claims.finite.variation import ONE, Construction
from properties.problems.shapes import centered

TINY = Fraction(1, 10**40)
SMALLEST_WEIGHTS = ((1,), (1, 1), (1, 2), (0, 1), (TINY, 1), (1, 1, 1))
SMALLEST = "every class on 1 to 3 equal points, and on 2 points with masses 1:2, 0:1 and 1e-40:1"


def smallest_cases(*, every_subset: bool) -> Iterator[Construction]:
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
        for roles in sorted(product(range(3 if every_subset else 2), repeat=len(others)), key=sum):
            rows = [(row, role == 1) for row, role in zip(others, roles, strict=True) if role]
            forms = [frozenset((tuple(h[x] for x in o), v) for h, v in rows) for o in orders]
            if forms[0] not in seen:
                seen.update(forms)
                built = Construction.of(
                    [best, *(row for row, _ in rows)], [ONE * w for w in weights]
                )
                yield replace(built, members=np.array([True, *(inside for _, inside in rows)]))


def weighted(table: Mask, rng: Random) -> Iterator[Construction]:
    """A shape with equal masses and its first row as h*, and then with uneven masses."""
    points = table.shape[1]
    yield Construction.of(table != table[0])
    profile = rng.choice(_PROFILES)
    weights = [profile(x, points) for x in range(points)][:: rng.choice([1, -1])]
    if rng.randrange(2):
        # A heavy point where all agree makes every distance small.
        table = np.column_stack([table, np.zeros(len(table), bool)])
        weights.append(max(weights) * points * 10 ** rng.choice([0, 1, 3, 12, 40]))
    table = centered(table, rng.choice([0, rng.randrange(len(table))]))
    yield Construction.of(table != table[0], weights)


def subsets(built: Construction, rng: Random) -> Construction:
    """The case with another V: a random share of the class, or the hypotheses nearest to h*."""
    draws = np.array([rng.random() for _ in built.members])
    order = built.departures.sum(axis=1) if rng.randrange(2) else draws
    members = order <= rng.choice(order.tolist())
    members[0] = True
    return replace(built, members=members)


_PROFILES: tuple[Callable[[int, int], Fraction], ...] = (
    lambda x, n: ONE,
    lambda x, n: Fraction(x + 1),
    lambda x, n: Fraction(2) ** (x * min(n, 128) // n),
    lambda x, n: Fraction(n if x == 0 else 1),
    lambda x, n: Fraction(x == 0 or 2 * x >= n),
)
