"""PLAL and hierarchical sampling, and their tree, as docs/proofs/learners.md states them."""

import math
from collections import Counter
from collections.abc import Mapping
from fractions import Fraction
from itertools import count

from spec.learners.oracle import Oracle
from spec.problem import Point, Problem, probability
from spec.reals import ln, sqrt

Cell = tuple[Point, ...]
Labels = dict[Point, int]


def halves(problem: Problem, cell: Cell) -> list[Cell]:
    """Cut across the middle of the widest feature, each scaled to the range of the whole pool.

    Points that no feature tells apart are cut by their order in the pool.
    """
    pool = sorted(problem.support)
    columns = [{x: row[x] for x in pool} for row in zip(*(problem.features or ()), strict=True)]

    def width(column: Mapping[Point, Fraction]) -> Fraction:
        spread = max(column[x] for x in cell) - min(column[x] for x in cell)
        return spread and spread / (max(column.values()) - min(column.values()))

    order = {x: Fraction(place) for place, x in enumerate(pool)}
    cut = max(filter(width, columns), key=width, default=order)
    middle = (max(cut[x] for x in cell) + min(cut[x] for x in cell)) / 2
    sides = tuple(x for x in cell if cut[x] <= middle), tuple(x for x in cell if cut[x] > middle)
    return [side for side in sides if side]


def plal(problem: Problem, epsilon: Fraction, delta: Fraction, oracle: Oracle) -> int:
    """Draw q points of each open cell, and give it their label if they all agree."""
    bought: Labels = {}
    guesses: Labels = {}
    cells = [tuple(sorted(problem.support))]
    for k in count(1):
        if not (cells := [cell for cell in cells if not bought.keys() >= set(cell)]):
            break
        q, wanted = (2 * k * ln(2) + ln(1 / delta)) / (epsilon / 2), set[Point]()
        for cell in cells:
            shares = [problem.mass[x] / probability(problem, cell) for x in cell]
            draws = oracle.toss(math.ceil(q), shares) if len(cell) > q else [1] * len(cell)
            wanted.update(x for x, n in zip(cell, draws, strict=True) if n)
        _buy(problem, oracle, wanted, bought)
        seen = {cell: {bought[x] for x in cell if x in bought} for cell in cells}
        guesses |= {x: min(seen[cell]) for cell in cells if len(seen[cell]) == 1 for x in cell}
        cells = [half for cell in cells if len(seen[cell]) > 1 for half in halves(problem, cell)]
    return _closest(problem, guesses | bought)


def hierarchical(problem: Problem, epsilon: Fraction, delta: Fraction, oracle: Oracle) -> int:
    """Sample each node of a pruning in proportion to the mass that it may mislabel."""
    pool = tuple(sorted(problem.support))
    bought: Labels = {}
    pruning, draws, risks = [pool], Counter[Point](), [problem.mass[x] for x in pool]

    def votes(node: Cell) -> int:
        return sum(draws[x] * bought.get(x, 0) for x in node)

    def estimate(node: Cell) -> Fraction:
        """The share that the majority may mislabel, or 1 if its label is not admissible."""
        if not (n := sum(draws[x] for x in node)):
            return Fraction(1)
        p = Fraction(n + abs(votes(node)), 2 * n)
        width = Fraction(1, n) + sqrt(p * (1 - p) / n) if len(node) > 1 else 0
        return 1 - p + width if 1 - p + width < 2 * (p - width) else Fraction(1)

    def risk(nodes: list[Cell]) -> Fraction:
        return sum((probability(problem, node) * estimate(node) for node in nodes), Fraction(0))

    def refined(node: Cell) -> list[Cell]:
        if len(node) == 1 or estimate(node) == 1:
            return [node]
        below = [part for half in halves(problem, node) for part in refined(half)]
        return below if risk(below) < risk([node]) else [node]

    while True:
        total = sum(risks)
        tossed = oracle.toss(math.ceil(Fraction(draws.total(), 4)) + 1, [r / total for r in risks])
        draws.update(dict(zip(pool, tossed, strict=True)))
        _buy(problem, oracle, set(+draws), bought)
        pruning = [part for node in pruning for part in refined(node)]
        estimates = {x: share for node in pruning for share in [estimate(node)] for x in node}
        risks = [problem.mass[x] * estimates[x] for x in pool]
        if sum(risks) <= epsilon:
            guesses = {x: 1 if votes(node) > 0 else -1 for node in pruning for x in node}
            return _closest(problem, guesses | bought)


def _buy(problem: Problem, oracle: Oracle, wanted: set[Point], bought: Labels) -> None:
    """A point's label is bought at most once."""
    sample = oracle.label([int(x in wanted and x not in bought) for x in problem.points])
    bought.update(example for example, n in sample.items() if n)


def _closest(problem: Problem, labels: Labels) -> int:
    """The first ERM on a labelling of the pool."""
    errors = [
        probability(problem, [x for x, y in labels.items() if h[x] != y])
        for h in problem.hypotheses
    ]
    return errors.index(min(errors))
