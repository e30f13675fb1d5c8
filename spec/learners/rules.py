"""The tests by which a phase prunes and ends, as docs/proofs/phase-loop.md proves them."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import count, takewhile

from spec.disagreement import disagreement_mass, disagreement_region, distance
from spec.learners.oracle import leader
from spec.phases import Candidates, Round, members, pooled
from spec.problem import Problem, mistakes
from spec.reals import ln


def level(problem: Problem, delta: Fraction) -> Fraction:
    """α: δ shared among the rivals of h*."""
    return delta / max(len(problem.hypotheses) - 1, 1)


def diameter_bound(problem: Problem, candidates: Candidates) -> Fraction:
    """The less of P[DIS(V)], and the two largest distances from V's majority vote together."""
    voters = members(problem, candidates)
    majority = tuple(1 if sum(h[x] for h in voters) > 0 else -1 for x in problem.points)
    farthest = sorted(distance(problem, h, majority) for h in voters)[-2:]
    return min(disagreement_mass(problem, voters), sum(farthest, Fraction(0)))


def sparing_chance(problem: Problem, step: Round, error: Fraction) -> Fraction:
    """s(e): with no noise, the most chance that a label of this round spares that much error.

    It is 0 if no candidate can err more than e.
    """
    region = disagreement_region(problem, members(problem, step.candidates))
    leak = min(2 * step.guarantee, sum(step.pool[x] - step.selected[x] for x in region))
    exposed, mass = max(error - leak, Fraction(0)), sum(step.selected)
    return 1 - exposed / mass if exposed < mass else Fraction(0)


def bets(epsilon: Fraction) -> list[tuple[Fraction, Fraction]]:
    """Each bet λ, with its share p of α."""
    least = epsilon / (1 + epsilon**2)
    larger = ((Fraction(3, 2 ** (j + 1)), Fraction(1, 2 * j * (j + 1))) for j in count(1))
    return [(least, Fraction(1, 2)), *takewhile(lambda bet: bet[0] > least, larger)]


def exposure(rounds: Sequence[Round]) -> Fraction:
    """T = Σ 1/φ over all labels."""
    return sum((_exposure(step) for step in rounds), Fraction(0))


@dataclass(frozen=True)
class Standing:
    """The leader ĥ, the candidates that it has not beaten, and bounds on their excess errors."""

    leader: int
    survivors: Candidates
    leader_excess: Fraction
    survivor_excess: Fraction


def standing(
    problem: Problem,
    candidates: Candidates,
    rounds: Sequence[Round],
    epsilon: Fraction,
    delta: Fraction,
) -> Standing:
    """With noise: hold the leader against each candidate, on the labels of all rounds."""
    alpha, sample, total = level(problem, delta), pooled(rounds), exposure(rounds)
    best = leader(problem, candidates, sample)
    h = problem.hypotheses[best]
    rho = {i: distance(problem, h, problem.hypotheses[i]) for i in candidates}
    if not rounds:
        return Standing(best, candidates, max(rho.values()), Fraction(1))
    leaked = [
        sum(_exposure(step) * (step.pool[x] - step.selected[x]) for step in rounds)
        for x in problem.points
    ]

    def compared(i: int) -> tuple[int, int, Fraction]:
        """With the leader: a + b, the gap in mistakes, and Λ."""
        g = problem.hypotheses[i]
        apart = sum(n for (x, _), n in sample.items() if h[x] != g[x])
        leak = Fraction(sum(leaked[x] for x in problem.points if h[x] != g[x]))
        return apart, mistakes(g, sample) - mistakes(h, sample), leak

    def upper_bound(apart: int, gap: int, leak: Fraction) -> Fraction:
        """U, where a + b = `apart` and a − b = `gap`."""
        a, b = Fraction(apart + gap, 2), Fraction(apart - gap, 2)
        by_bet = (
            (ln(1 / (share * alpha)) - a * ln(1 - bet) - b * ln(1 + bet)) / bet
            for bet, share in bets(epsilon)
        )
        return (min(by_bet) + leak) / total

    scores = {i: compared(i) for i in candidates}
    bounds = {i: upper_bound(apart, -gap, leak) for i, (apart, gap, leak) in scores.items()}
    survivors = frozenset(i for i in candidates if bounds[i] >= 0)
    apart, gap, leak = map(max, zip(*(scores[i] for i in survivors), strict=True))
    return Standing(
        best,
        survivors,
        max(min(bounds[i], rho[i]) for i in candidates),
        min(upper_bound(2 * apart, gap, 2 * leak), Fraction(1)),
    )


def _exposure(step: Round) -> Fraction:
    return step.size / step.mass
