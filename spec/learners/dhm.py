"""DHM (Dasgupta, Hsu and Monteleoni 2007), as docs/proofs/learners.md proves it."""

import math
from collections import Counter
from fractions import Fraction

from spec.disagreement import distance
from spec.learners.oracle import Oracle, erm_size, everywhere, leader, on_disagreement, whole_class
from spec.problem import Point, Problem, mistakes
from spec.reals import ln, sqrt


def bernstein(c: Fraction, second_moment: Fraction, size: Fraction) -> Fraction:
    """√(2vc) + bc/3: a true mean exceeds that of n terms by more with probability exp(−nc)."""
    return sqrt(2 * second_moment * c) + size * c / 3


def dhm(problem: Problem, epsilon: Fraction, delta: Fraction, oracle: Oracle) -> int:
    """Infer the label of a point on which all rivals of the leader agree, and else buy it."""
    table, kept, sample = problem.hypotheses, whole_class(problem), Counter[tuple[Point, int]]()
    enough, n, k = erm_size(problem, epsilon, delta / 2), 0, 0
    while True:
        k += 1
        nats = ln(4 * len(table) * k * (k + 1) / delta)
        best, m = leader(problem, kept, sample), [mistakes(h, sample) for h in table]
        rivals = frozenset(i for i in kept if (m[i] - m[best]) ** 2 <= 2 * nats * (m[i] + m[best]))
        batch = oracle.draw(min(n or math.ceil(nats), enough - n), everywhere(problem))

        bounds = {i: distance(problem, table[i], table[best]) for i in rivals}
        if n > 0:
            for i, rho in bounds.items():
                width = bernstein(nats / n, rho, Fraction(1))
                bounds[i] = min(rho, width - Fraction(m[i] - m[best], n))
        if max(bounds.values()) <= epsilon or n == enough:
            return best

        contested = on_disagreement(problem, rivals)
        inferred = [x for x in problem.points if batch[x] and not contested[x]]
        kept = frozenset(i for i in kept if all(table[i][x] == table[best][x] for x in inferred))
        sample.update(oracle.label([0 if x in inferred else batch[x] for x in problem.points]))
        n += sum(batch)
