"""The learners in epochs, as docs/proofs/learners.md proves them."""

import math
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations_with_replacement

from spec.disagreement import distance
from spec.learners.dhm import bernstein
from spec.learners.oracle import (
    Oracle,
    Weights,
    erm_size,
    everywhere,
    leader,
    on_disagreement,
    weighted_mass,
    whole_class,
)
from spec.phases import Candidates
from spec.problem import Point, Problem, Sample, mistakes
from spec.reals import ln, sqrt

DROPPED = Fraction(-1)


@dataclass(frozen=True)
class Epoch:
    """V, the indicator of R = DIS(V), P[R], the size n, and L."""

    candidates: Candidates
    region: Weights
    mass: Fraction
    size: int
    nats: Fraction


@dataclass(frozen=True)
class Bounds:
    """The leader ĥ, U(h) for each candidate, and the labels that the epoch bought."""

    leader: int
    upper: Mapping[int, Fraction]
    labels: int


def run_epochs(
    problem: Problem,
    epsilon: Fraction,
    delta: Fraction,
    oracle: Oracle,
    compare: Callable[[Epoch], Bounds],
) -> int:
    """Return ĥ if every U(h) ≤ ε, and else drop the h with U(h) < 0."""
    candidates, masses, bought = whole_class(problem), list[Fraction](), 0
    n = first = math.ceil(ln(4 * len(candidates) / delta))
    while True:
        region = on_disagreement(problem, candidates)
        masses.append(mass := weighted_mass(problem, region))
        oracle.report(candidates, mass)
        if mass <= epsilon:
            return min(candidates)
        if (k := len(masses)) > 1 and mass > masses[-2] / 2:
            n *= 2
        enough = erm_size(problem, epsilon / mass, delta / 2)
        if bought + min(n, bought + first) >= Fraction(enough, 2):
            return leader(problem, candidates, oracle.label(oracle.draw(enough, region)))
        found = compare(Epoch(candidates, region, mass, n, ln(2 * k * (k + 1) / delta)))
        if max(found.upper.values()) <= epsilon:
            return found.leader
        candidates = frozenset(i for i in candidates if found.upper[i] >= 0)
        bought += found.labels


class _Stream:
    """The first t points of a stream from D_X, with the labels of those that fell in R."""

    def __init__(self, oracle: Oracle, problem: Problem) -> None:
        self._oracle, self._problem = oracle, problem
        self.length, self.sample = 0, Counter[tuple[Point, int]]()

    def double(self, epoch: Epoch) -> int:
        """Returns the number of new labels."""
        drawn = self._oracle.draw(self.length or epoch.size, everywhere(self._problem))
        asked = [count if epoch.region[x] else 0 for x, count in enumerate(drawn)]
        self.sample.update(self._oracle.label(asked))
        self.length += sum(drawn)
        return sum(asked)


def _gaps(problem: Problem, epoch: Epoch, sample: Sample) -> tuple[int, dict[int, int]]:
    """The leader, and how many more mistakes each candidate makes."""
    best, table = leader(problem, epoch.candidates, sample), problem.hypotheses
    least = mistakes(table[best], sample)
    return best, {i: mistakes(table[i], sample) - least for i in epoch.candidates}


def robust_cal(problem: Problem, epsilon: Fraction, delta: Fraction, oracle: Oracle) -> int:
    """U(h) is negative if h trails by more than √(2L′N), and else it is Bernstein's bound."""
    table, stream = problem.hypotheses, _Stream(oracle, problem)

    def compare(epoch: Epoch) -> Bounds:
        labels, nats, upper = stream.double(epoch), epoch.nats + ln(2 * len(table)), {}
        best, gaps = _gaps(problem, epoch, stream.sample)
        for i, gap in gaps.items():
            apart = sum(n for (x, _), n in stream.sample.items() if table[i][x] != table[best][x])
            rho, t = distance(problem, table[i], table[best]), stream.length
            bound = min(rho, bernstein(nats / t, rho, Fraction(1)) - Fraction(gap, t))
            upper[i] = DROPPED if gap**2 > 2 * nats * apart else bound
        return Bounds(best, upper, labels)

    return run_epochs(problem, epsilon, delta, oracle, compare)


def iwal_loss(problem: Problem, epsilon: Fraction, delta: Fraction, oracle: Oracle) -> int:
    """U(h) = √(2(L + ln|H|)/t) − Δ(h)."""
    stream = _Stream(oracle, problem)

    def compare(epoch: Epoch) -> Bounds:
        labels, t = stream.double(epoch), stream.length
        best, gaps = _gaps(problem, epoch, stream.sample)
        slack = sqrt(2 * (epoch.nats + ln(len(problem.hypotheses))) / t)
        return Bounds(best, {i: slack - Fraction(gap, t) for i, gap in gaps.items()}, labels)

    return run_epochs(problem, epsilon, delta, oracle, compare)


def rademacher(problem: Problem, epsilon: Fraction, delta: Fraction, oracle: Oracle) -> int:
    """U(h) = P[R]·(2R̂ + 3√(2L/n) − Δ(h))."""

    def compare(epoch: Epoch) -> Bounds:
        n, drawn = epoch.size, oracle.draw(epoch.size, epoch.region)
        best, gaps = _gaps(problem, epoch, oracle.label(drawn))
        plus = oracle.thin(drawn, [Fraction(1, 2)] * len(drawn))
        signs = [2 * some - count for some, count in zip(plus, drawn, strict=True)]
        pairs = combinations_with_replacement([problem.hypotheses[i] for i in gaps], 2)
        fit = max(abs(sum(signs[x] * (h[x] - g[x]) for x in problem.points)) for h, g in pairs)
        slack = 2 * Fraction(fit, 2 * n) + 3 * sqrt(2 * epoch.nats / n)
        upper = {i: epoch.mass * (slack - Fraction(gap, n)) for i, gap in gaps.items()}
        return Bounds(best, upper, n)

    return run_epochs(problem, epsilon, delta, oracle, compare)


def surrogate(problem: Problem, epsilon: Fraction, delta: Fraction, oracle: Oracle) -> int:
    """U(h) is ρ(h, ĥ) if G(h) ≥ G(ĥ) − 2L′ − 1/4, and else it is negative."""
    table = problem.hypotheses

    def compare(epoch: Epoch) -> Bounds:
        n, sample = epoch.size, oracle.label(oracle.draw(epoch.size, epoch.region))
        sums = [sum(y * h[x] * count for (x, y), count in sample.items()) for h in table]
        gains = [Fraction(max(total, 0) ** 2, n) for total in sums]
        best = leader(problem, epoch.candidates, sample)
        least = gains[best] - 2 * (epoch.nats + ln(len(table) * (sqrt(n) + 2))) - Fraction(1, 4)
        upper = {
            i: distance(problem, table[i], table[best]) if gains[i] >= least else DROPPED
            for i in epoch.candidates
        }
        return Bounds(best, upper, n)

    return run_epochs(problem, epsilon, delta, oracle, compare)
