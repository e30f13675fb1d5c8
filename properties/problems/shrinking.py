"""Simpler problems that may still show the same fault."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

import spec


def smaller_problems(problem: spec.Problem) -> Iterator[spec.Problem]:
    """Problems with fewer points, fewer hypotheses or plainer numbers, the boldest first.

    Taking one after another always ends. They need not stay in the problem's noise model.
    """
    yield from _with_twins_merged(problem)
    for dropped in blocks(len(problem.hypotheses)):
        kept = tuple(h for index, h in enumerate(problem.hypotheses) if index not in dropped)
        yield replace(problem, hypotheses=kept)
    for dropped in blocks(len(problem.mass)):
        yield from _without_points(problem, dropped)
    yield from _with_plainer_numbers(problem)


def blocks(size: int) -> Iterator[range]:
    """Halves, then quarters, and so on down to single members."""
    width = size // 2
    while width:
        yield from (range(start, start + width) for start in range(0, size, width))
        width //= 2


def _with_twins_merged(problem: spec.Problem) -> Iterator[spec.Problem]:
    """One point for all those where the class agrees, and one for each other set of twins."""
    groups: dict[object, list[int]] = {}
    for x, column in enumerate(zip(*problem.hypotheses, strict=True)):
        groups.setdefault(column if len(set(column)) > 1 else None, []).append(x)
    if len(groups) < len(problem.mass):
        mass = {
            max(group, key=problem.mass.__getitem__): spec.probability(problem, group)
            for group in groups.values()
        }
        yield on_points(problem, sorted(mass), [mass[x] for x in sorted(mass)])


def _without_points(problem: spec.Problem, dropped: Collection[int]) -> Iterator[spec.Problem]:
    """The lost mass goes to the heaviest point, which keeps the other gaps, or else to all."""
    kept = [x for x in problem.points if x not in dropped]
    left = spec.probability(problem, kept)
    heaviest = max(kept, key=problem.mass.__getitem__)
    yield on_points(problem, kept, [problem.mass[x] + (1 - left) * (x == heaviest) for x in kept])
    if problem.mass[heaviest] < left < 1:
        yield on_points(problem, kept, [problem.mass[x] / left for x in kept])


def on_points(problem: spec.Problem, kept: Sequence[int], mass: Sequence[Fraction]) -> spec.Problem:
    """The problem on these points, in this order, with new masses."""
    return spec.Problem(
        tuple(mass),
        tuple(problem.positive[x] for x in kept),
        tuple(tuple(h[x] for x in kept) for h in problem.hypotheses),
        None if problem.features is None else tuple(problem.features[x] for x in kept),
    )


def _with_plainer_numbers(problem: spec.Problem) -> Iterator[spec.Problem]:
    noiseless = tuple(Fraction(round(p)) for p in problem.positive)
    if noiseless != problem.positive:
        yield replace(problem, positive=noiseless)
    if len(set(problem.mass)) > 1:
        yield replace(problem, mass=(Fraction(1, len(problem.mass)),) * len(problem.mass))
