"""Propose simpler problems, so that `verify` and `audit` can shrink a witness."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

import spec
from impl.arrays import Mask


class Subproblem(NamedTuple):
    """The hypotheses and points that stay, and the new numbers of those points."""

    rows: Sequence[int]
    points: Sequence[int]
    mass: Sequence[Fraction]
    positive: Sequence[Fraction]


def reductions(
    table: Mask, mass: Sequence[Fraction], positive: Sequence[Fraction], *, keep_first: bool = False
) -> Iterator[Subproblem]:
    """Yield fewer points, fewer hypotheses or plainer numbers, the largest change first.

    Taking one after another always ends. They need not stay in the problem's noise model.
    With `keep_first`, hypothesis 0 always stays.
    """
    rows, points = range(len(table)), range(len(mass))

    def on(weights: dict[int, Fraction], rows: Sequence[int] = rows) -> Subproblem:
        kept = sorted(weights)
        return Subproblem(rows, kept, [weights[x] for x in kept], [positive[x] for x in kept])

    def rescaled(kept: list[int], rows: Sequence[int] = rows) -> Iterator[Subproblem]:
        if left := sum(mass[x] for x in kept):
            yield on({x: mass[x] / left for x in kept}, rows)

    for kept in _without_a_block(points) if keep_first else ():
        # A hypothesis that differed from the first only on the lost points goes with them.
        others = (table[:, kept] != table[0, kept]).any(axis=1)
        yield from rescaled(kept, [0, *np.flatnonzero(others).tolist()])
    if len(twins := _twin_points(table)) < len(points):
        yield on(
            {max(g, key=mass.__getitem__): sum((mass[x] for x in g), Fraction()) for g in twins}
        )
    for kept in _without_a_block(rows):
        kept = sorted({0, *kept}) if keep_first else kept
        if len(kept) < len(rows):
            yield Subproblem(kept, points, mass, positive)
    for kept in _without_a_block(points):
        # The lost mass goes to the heaviest point, which keeps the other gaps, or else to all.
        left, heaviest = sum(mass[x] for x in kept), max(kept, key=mass.__getitem__)
        yield on({x: mass[x] for x in kept} | {heaviest: mass[heaviest] + 1 - left})
        if mass[heaviest] < left < 1:
            yield from rescaled(kept)
    if (noiseless := [Fraction(round(p)) for p in positive]) != list(positive):
        yield Subproblem(rows, points, mass, noiseless)
    if len(set(mass)) > 1:
        yield Subproblem(rows, points, [Fraction(1, len(mass))] * len(mass), positive)


def smaller_problems(problem: spec.Problem) -> Iterator[spec.Problem]:
    table = np.array(problem.hypotheses) > 0
    return (_reduced(problem, step) for step in reductions(table, problem.mass, problem.positive))


def on_points(problem: spec.Problem, kept: Sequence[int], mass: Sequence[Fraction]) -> spec.Problem:
    """The problem on these points, in this order, with new masses."""
    positive = [problem.positive[x] for x in kept]
    return _reduced(problem, Subproblem(range(len(problem.hypotheses)), kept, mass, positive))


def _reduced(problem: spec.Problem, step: Subproblem) -> spec.Problem:
    return spec.Problem(
        tuple(step.mass),
        tuple(step.positive),
        tuple(tuple(problem.hypotheses[h][x] for x in step.points) for h in step.rows),
        None if problem.features is None else tuple(problem.features[x] for x in step.points),
    )


def _without_a_block(members: range) -> Iterator[list[int]]:
    """Leave out each half, then each quarter, and so on down to single members."""
    width = len(members)
    while width := width // 2:
        for start in members[::width]:
            yield [*members[:start], *members[start + width :]]


def _twin_points(table: Mask) -> list[list[int]]:
    """Group the points where the whole class agrees, and those with equal predictions."""
    groups: dict[bytes, list[int]] = {}
    for x, column in enumerate(table.T):
        groups.setdefault(column.tobytes() if column.any() != column.all() else b"", []).append(x)
    return list(groups.values())
