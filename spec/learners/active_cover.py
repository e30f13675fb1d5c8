"""Active Cover (Huang and others 2015), as docs/proofs/learners.md proves it.

All masses are conditional on R = DIS(V).
"""

from collections.abc import Mapping, Sequence
from fractions import Fraction

from spec.learners.dhm import bernstein
from spec.learners.epochs import Bounds, Epoch, run_epochs
from spec.learners.oracle import Oracle
from spec.problem import Point, Problem
from spec.reals import rounded, sqrt

COVER = 12
TIED = Fraction(1, 10**12)
"""A weighted error this close to the least counts as the least."""


def second_moment(
    mass: Sequence[Fraction], chances: Sequence[Fraction], differs: Sequence[Point]
) -> Fraction:
    """v(h) = E[1[h ≠ ĥ]/P]."""
    return sum((rounded(mass[x] / chances[x]) for x in differs), Fraction(0))


def query_probabilities(
    mass: Sequence[Fraction],
    differs: Mapping[int, Sequence[Point]],
    limits: Mapping[int, Fraction],
    least: Fraction,
) -> list[Fraction]:
    """P = q/(1 + q) with q² = μ² + Σ λ_h·1[h ≠ ĥ], where μ gives P = `least`."""
    squares = [(least / (1 - least)) ** 2] * len(mass)

    def chances() -> list[Fraction]:
        return [rounded(q / (1 + q)) for q in map(sqrt, squares)]

    def broken() -> dict[int, Fraction]:
        now = chances()
        excess = {i: second_moment(mass, now, differs[i]) - limits[i] for i in sorted(limits)}
        return {i: by for i, by in excess.items() if by > 0}

    def needed(i: int) -> Fraction:
        """λ_h: the q² at which v(h) = ρ·(1 + 1/q) is its limit."""
        rho = sum((mass[x] for x in differs[i]), Fraction(0))
        return rounded((rho / (limits[i] - rho)) ** 2)

    for _ in range(COVER):
        if not (excess := broken()):
            return chances()
        for x in differs[worst := max(excess, key=excess.__getitem__)]:
            squares[x] += needed(worst)
    for i in broken():
        for x in differs[i]:
            squares[x] = max(squares[x], needed(i))
    return chances()


def active_cover(problem: Problem, epsilon: Fraction, delta: Fraction, oracle: Oracle) -> int:
    """U(h) = P[R]·min(ρ, √(2c·v(h)) + c/(3·min P) − Δ(h)), for the best of the epoch before."""
    table = problem.hypotheses
    last_gaps = dict.fromkeys(range(len(table)), Fraction(0))

    def compare(epoch: Epoch) -> Bounds:
        members, n, c = sorted(epoch.candidates), epoch.size, epoch.nats / epoch.size
        best = next(i for i in members if last_gaps[i] <= min(last_gaps[j] for j in members) + TIED)
        mass = [
            m * inside / epoch.mass for m, inside in zip(problem.mass, epoch.region, strict=True)
        ]
        differs = {i: [x for x in problem.points if table[i][x] != table[best][x]] for i in members}
        rho = {i: sum((mass[x] for x in differs[i]), Fraction(0)) for i in members}
        gap = {i: max(last_gaps[i] - last_gaps[best], epsilon) / epoch.mass for i in members}
        limits = {i: 2 * rho[i] + rounded(gap[i] ** 2 / (32 * c)) for i in members}
        chances = query_probabilities(mass, differs, limits, min(sqrt(c), Fraction(1, 2)))

        sample = oracle.label(oracle.thin(oracle.draw(n, epoch.region), chances))
        weighed = {(x, y): rounded(count / chances[x] / n) for (x, y), count in sample.items()}
        error = {i: sum(w for (x, y), w in weighed.items() if table[i][x] != y) for i in members}
        size, upper = 1 / min(chances[x] for x in problem.points if epoch.region[x]), {}
        for i in members:
            width = bernstein(c, second_moment(mass, chances, differs[i]), size)
            upper[i] = epoch.mass * min(rho[i], width - (error[i] - error[best]))
            last_gaps[i] = epoch.mass * (error[i] - error[best])
        return Bounds(best, upper, sum(sample.values()))

    return run_epochs(problem, epsilon, delta, oracle, compare)
