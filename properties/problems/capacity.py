"""The largest star and the largest shattered set, by branch and bound on sets of hypotheses.

A set of hypotheses is an int, with one bit for each. spec tries every subset of the points, which
is out of reach from some twenty points on.
"""

from collections.abc import Callable, Iterable
from typing import TypeVar

import numpy as np

from impl.arrays import Signs
from impl.limits import LimitReached

MAX_STEPS = 150_000

State = TypeVar("State")


def largest_shattered_set(table: Signs) -> tuple[int, ...]:
    """Each further point must split every group of hypotheses that agree on those before it."""

    def split(groups: list[int], column: int) -> list[int] | None:
        if all(0 != group & column != group for group in groups):
            return [group & side for group in groups for side in (column, ~column)]
        return None

    everyone = (1 << len(table)) - 1
    return _largest([([everyone], _columns(table))], split, len(table).bit_length() - 1)


def largest_star(table: Signs) -> tuple[int, ...]:
    """Around some center, each point needs a rival that departs from it there and on no other."""

    def add(state: tuple[int, list[int]], column: int) -> tuple[int, list[int]] | None:
        agreeing, rivals = state
        if not agreeing & column:
            return None
        if column & ~agreeing and not all(rivals := [own & ~column for own in rivals]):
            return None
        return agreeing & ~column, [*rivals, agreeing & column]

    everyone, columns = (1 << len(table)) - 1, _columns(table)
    centers = (
        (
            (everyone, list[int]()),
            {x: c ^ everyone if c >> h & 1 else c for x, c in columns.items()},
        )
        for h in range(len(table))
    )
    return _largest(centers, add, min(len(columns), len(table) - 1))


def _columns(table: Signs) -> dict[int, int]:
    """Who differs from the first hypothesis at each contested point. Equal columns count once."""
    packed = np.packbits(table != table[0], axis=0, bitorder="little").T
    points = {int.from_bytes(column.tobytes(), "little"): x for x, column in enumerate(packed)}
    return {x: column for column, x in points.items() if column}


def _largest(
    starts: Iterable[tuple[State, dict[int, int]]],
    extend: Callable[[State, int], State | None],
    ceiling: int,
) -> tuple[int, ...]:
    best: tuple[int, ...] = ()
    steps = 0
    for start, columns in starts:
        stack: list[tuple[tuple[int, ...], State, list[int]]] = [((), start, list(columns))]
        while stack and len(best) < ceiling:
            chosen, state, options = stack.pop()
            while len(chosen) + len(options) > len(best):
                if (steps := steps + 1) > MAX_STEPS:
                    raise LimitReached(f"the search for vc or star passed {MAX_STEPS:,} steps")
                x = options.pop()
                if (extended := extend(state, columns[x])) is not None:
                    stack.append((chosen, state, options.copy()))
                    chosen, state = (*chosen, x), extended
                    best = max(best, chosen, key=len)
        if len(best) >= ceiling:
            break
    return best
