"""Points that the program answers alike, as one variable."""

from collections.abc import Collection, Mapping

import numpy as np

from impl.arrays import Counts, Floats, Mask
from impl.crp.contest import Answers, Contest
from impl.crp.program import solve_program
from impl.lp import Row

FINE_ENTRIES = 6000
"""About how many matrix entries one round spends on cells that are not merged further."""

COLUMN_ENTRIES = 15
"""A variable costs about as much as this many entries."""


def refined(*keys: Counts | Floats | Mask) -> Counts:
    """Number the points from 0, alike where they share every key."""
    order = np.lexsort(keys)
    starts = np.zeros(len(order), dtype=bool)
    for key in keys:
        starts[1:] |= np.diff(key[order]) != 0
    numbers = np.empty(len(order), dtype=np.int64)
    numbers[order] = np.cumsum(starts)
    return numbers


def cells_by_price(dissents: Collection[Counts], price: Floats) -> Counts:
    """Merge the points that no row tells apart, and if many cells remain, those of like price.

    A point is answered if its price is below 1 and not if it is above, so detail matters near 1.
    """
    pattern = np.zeros(len(price), dtype=np.uint64)
    entries = np.full(len(price), COLUMN_ENTRIES)
    keys = np.random.default_rng(0).integers(2**64, size=len(dissents), dtype=np.uint64)
    for dissent, key in zip(dissents, keys, strict=True):
        pattern[dissent] ^= key
        entries[dissent] += 1
    _, first, cells = np.unique(pattern, return_index=True, return_inverse=True)
    surplus = price[first] - 1
    nearest = np.argsort(np.abs(surplus), kind="stable")
    affordable = FINE_ENTRIES + 2 * COLUMN_ENTRIES * len(dissents)
    merged = nearest[np.cumsum(entries[first][nearest]) > affordable]
    names = np.arange(len(first))
    octave = np.frexp(surplus[merged])[1].clip(-30, 2)
    names[merged] = 2 * (octave - 3) + (surplus[merged] > 0)
    return names[cells]


def solve_on_cells(
    contest: Contest, rows: Mapping[int, Counts], cells: Counts, two_sided: Mask
) -> tuple[Answers, Floats, Counts]:
    """The best answers that are even on each cell, for the rows with these dissents.

    Also returns the multipliers, and the coarser cells on which these answers are still even.
    """
    # At most 2η of a contested point is ever answered. Clipping its mass bounds every number.
    usable = np.minimum(contest.mass, 3 * contest.budget)
    capacity = np.maximum(usable / contest.budget, np.finfo(float).tiny)
    totals = np.bincount(cells, capacity).astype(np.float64)

    def row(dissent: Counts) -> Row:
        covered = np.bincount(cells[dissent], capacity[dissent])
        touched = np.flatnonzero(covered)
        return touched, covered[touched] / totals[touched]

    following, opposing, multipliers = solve_program(
        contest.solver,
        totals,
        np.bincount(cells, two_sided) > 0,
        [row(dissent) for dissent in rows.values()],
    )
    duals = np.zeros(len(contest.candidates))
    duals[list(rows)] = multipliers
    shares = np.array([following, opposing]) / np.maximum(totals, following + opposing)
    answers = Answers(*(shares[:, cells] * (usable / contest.mass)))
    return answers, duals, refined(*shares)[cells]


def solve_whole(contest: Contest) -> tuple[Answers, Floats]:
    """With a row for every candidate, and a cell for every point."""
    points = len(contest.mass)
    rows = {row: contest.dissent(row) for row in np.flatnonzero(contest.candidates).tolist()}
    answers, duals, _ = solve_on_cells(contest, rows, np.arange(points), np.ones(points, bool))
    return answers, duals
