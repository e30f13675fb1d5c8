"""Splitting and the selective classifier, as docs/proofs/learners.md proves them."""

import math
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction

from spec.disagreement import distance
from spec.learners.oracle import Oracle, everywhere, on_disagreement, weighted_mass
from spec.problem import Point, Problem, mistakes
from spec.reals import ln

MAJORITY = Fraction(1, 2) + Fraction(1, 10**9)
"""The vote for +1 must exceed this. So rounding does not decide an even vote."""


def _votes(problem: Problem, weights: Sequence[Fraction]) -> list[Fraction]:
    """At each point, the share of the weight that says +1."""
    voters, total = list(zip(problem.hypotheses, weights, strict=True)), sum(weights, Fraction(0))
    return [sum(w for h, w in voters if h[x] > 0) / total for x in problem.points]


def splitting(
    problem: Problem,
    epsilon: Fraction,
    delta: Fraction,
    oracle: Oracle,
    flip: Fraction,
    choose: Callable[[Mapping[Point, Fraction]], Point] = lambda c: max(c, key=c.__getitem__),
) -> int:
    """Weigh h by (f/(1 − f))^m, for f = `flip`. `choose` picks a point of the largest chance."""
    table, sample, reported = problem.hypotheses, Counter[tuple[Point, int]](), Fraction(1)
    repeats = max(1, math.floor(1 / ((1 - 2 * flip) * ln(1 / flip - 1)))) if flip else 1
    while True:
        wrong = [mistakes(h, sample) for h in table]
        weights = [(flip / (1 - flip)) ** (m - min(wrong)) for m in wrong]
        least = sum(weights) * delta / len(table)
        plausible = frozenset(i for i, w in enumerate(weights) if w >= least)
        votes = _votes(problem, weights)
        majority = tuple(1 if vote > MAJORITY else -1 for vote in votes)
        answer = min(range(len(table)), key=lambda i: distance(problem, table[i], majority))
        apart = {i: distance(problem, table[i], table[answer]) for i in plausible}
        if (radius := max(apart.values())) <= max(epsilon, reported / 4):
            oracle.report(plausible, reported := 2 * radius)
        if radius <= epsilon:
            return answer
        far = _votes(problem, [w * (apart.get(i, 0) > epsilon) for i, w in enumerate(weights)])
        x = choose({x: votes[x] * (1 - far[x]) + far[x] * (1 - votes[x]) for x in problem.support})
        sample.update(oracle.label([repeats * (point == x) for point in problem.points]))


def selective(problem: Problem, epsilon: Fraction, delta: Fraction, oracle: Oracle) -> int:
    """Label (ln 2·min(|H|, |X|) + ln(1/δ))/ε points, and abstain on DIS(V)."""
    table = problem.hypotheses
    size = math.ceil((ln(2) * min(len(table), len(problem.mass)) + ln(1 / delta)) / epsilon)
    sample = oracle.label(oracle.draw(size, everywhere(problem)))
    version_space = frozenset(i for i, h in enumerate(table) if not mistakes(h, sample))
    oracle.report(version_space, weighted_mass(problem, on_disagreement(problem, version_space)))
    return min(version_space)
