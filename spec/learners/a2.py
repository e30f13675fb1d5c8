"""A² (Balcan, Beygelzimer and Langford 2009), as docs/proofs/learners.md proves it."""

import math
from collections import Counter
from fractions import Fraction
from itertools import count

from spec.learners.oracle import (
    Oracle,
    erm_size,
    leader,
    on_disagreement,
    weighted_mass,
    whole_class,
)
from spec.problem import Point, Problem, empirical_error
from spec.reals import ln, sqrt


def error_interval(observed: Fraction, c: Fraction) -> tuple[Fraction, Fraction]:
    """It holds every q with KL(q̂ ‖ q) ≤ c."""
    lower = max(observed - sqrt(2 * c * observed), observed - sqrt(c / 2), Fraction(0))
    return lower, observed + min(c + sqrt(c**2 + 2 * c * observed), sqrt(c / 2))


def a2(problem: Problem, epsilon: Fraction, delta: Fraction, oracle: Oracle) -> int:
    """Round i doubles a sample of R = DIS(V) until P[DIS(V)] has halved."""
    candidates, i = whole_class(problem), 0
    while True:
        region = on_disagreement(problem, candidates)
        mass = weighted_mass(problem, region)
        oracle.report(candidates, mass)
        if mass <= epsilon:
            return min(candidates)
        i += 1
        delta_i = delta / (2 * i * (i + 1))
        enough, sample = erm_size(problem, epsilon / mass, delta_i), Counter[tuple[Point, int]]()
        for k in count(1):
            nats = ln(2 * len(problem.hypotheses) * k * (k + 1) / delta_i)
            size = min(sample.total() or math.ceil(nats), enough - sample.total())
            sample.update(oracle.label(oracle.draw(size, region)))
            bounds = {
                j: error_interval(empirical_error(h, sample), nats / sample.total())
                for j, h in enumerate(problem.hypotheses)
                if j in candidates
            }
            least_lower, least_upper = map(min, zip(*bounds.values(), strict=True))
            candidates = frozenset(j for j in candidates if bounds[j][0] <= least_upper)
            if sample.total() == enough or mass * (least_upper - least_lower) <= epsilon:
                return leader(problem, candidates, sample)
            if weighted_mass(problem, on_disagreement(problem, candidates)) <= mass / 2:
                break
