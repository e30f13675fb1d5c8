"""IWAL (Beygelzimer, Hsu, Langford and Zhang 2010), as docs/proofs/learners.md proves it."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction

from spec.disagreement import distance
from spec.learners.dhm import bernstein
from spec.learners.oracle import Oracle, erm_size, everywhere, leader, whole_class
from spec.problem import Problem
from spec.reals import ln, rounded, sqrt


def query_probability(gap: Fraction, g: Fraction) -> Fraction:
    """P at a gap G: 1 if G ≤ √g + g, else the root of the paper's equation, a quadratic in 1/√P."""
    if (gap := min(gap, Fraction(1))) <= sqrt(g) + g:
        return Fraction(1)
    c1, c2 = 5 + 2 * sqrt(2), 5
    a, b, c = c2 * g, c1 * sqrt(g), (1 - c1) * sqrt(g) + (1 - c2) * g - gap
    return 1 / rounded(((sqrt(b**2 - 4 * a * c) - b) / (2 * a)) ** 2)


def iwal(
    problem: Problem,
    epsilon: Fraction,
    delta: Fraction,
    oracle: Oracle,
    choose: Callable[[Sequence[Fraction]], int] = lambda errors: errors.index(min(errors)),
) -> int:
    """Ask with probability P, and weigh the label by 1/P. `choose` picks a least weighted error."""
    table, enough = problem.hypotheses, erm_size(problem, epsilon, delta / 2)
    totals, seen, bought, k = [Fraction(0)] * len(table), 0, 0, 0
    while k == 0 or 2 * bought < enough:
        k += 1
        n = seen or math.ceil(ln(2 * len(table) / delta) + 1)
        g, c = ln(2 * len(table) * n**2 / delta) / n, ln(2 * k * (k + 1) / delta) / n
        best = choose(errors := [total / max(seen, 1) for total in totals])
        differs = [[x for x in problem.points if h[x] != table[best][x]] for h in table]
        # P falls as the gap grows, so the least gap at a point gives it the largest P.
        own = [query_probability(error - errors[best], g) for error in errors]
        least = query_probability(Fraction(1), g)
        chances = [
            max([least, *(p for p, points in zip(own, differs, strict=True) if x in points)])
            for x in problem.points
        ]
        sample = oracle.label(oracle.thin(oracle.draw(n, everywhere(problem)), chances))
        weighed = [sum(m / chances[x] for (x, y), m in sample.items() if h[x] != y) for h in table]
        bounds = []
        for i, h in enumerate(table):
            moment = sum((problem.mass[x] / chances[x] for x in differs[i]), Fraction(0))
            bound = bernstein(c, moment, 1 / own[i]) - Fraction(weighed[i] - weighed[best], n)
            bounds.append(min(distance(problem, h, table[best]), bound))
        if max(bounds) <= epsilon:
            return best
        totals = [total + more for total, more in zip(totals, weighed, strict=True)]
        seen, bought = seen + n, bought + sum(sample.values())
    fresh = oracle.label(oracle.draw(enough, everywhere(problem)))
    return leader(problem, whole_class(problem), fresh)
