"""The stopping rule of `betting`. It holds for any guess, design and bets."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from spec.disagreement import distance
from spec.problem import Point, Problem, Sample
from spec.reals import exp, ln, rounded, sqrt

RESERVE = Fraction(2, 25)
FALLBACK_SHARE = Fraction(1, 100)
"""Of δ, for the learner that takes over if the bets are slow."""


@dataclass(frozen=True)
class Wager:
    """What is fixed before a batch: the leader a, the guess p and the law q at each point."""

    leader: int
    agreement: Sequence[Fraction]
    law: Sequence[Fraction]


@dataclass(frozen=True)
class Account:
    """Of one rival: ln of its wealth, and for each leader h the sum S_h of the bets under h."""

    logarithm: Fraction = field(default_factory=lambda: ln(1 - RESERVE))
    stakes: Mapping[int, Fraction] = field(default_factory=dict)


def break_even(problem: Problem, wager: Wager, bet: Fraction, x: Point) -> Fraction:
    """r: the root in (0, p] of p/r − (1 − p)/(1 − r) = 2λm/q, or 0 where q is 0."""
    if not wager.law[x]:
        return Fraction(0)
    p, b = wager.agreement[x], bet * problem.mass[x] / wager.law[x]
    return rounded(2 * p / (1 + 2 * b + sqrt((1 + 2 * b) ** 2 - 8 * b * p)))


def log_factor(
    problem: Problem, wager: Wager, rival: int, bet: Fraction, x: Point, y: int
) -> Fraction:
    """What one label adds to ln of a rival's wealth: λR, and the bet's outcome if x is in D."""
    leader = problem.hypotheses[wager.leader]
    region = [z for z in problem.points if problem.hypotheses[rival][z] != leader[z]]
    fair = {z: break_even(problem, wager, bet, z) for z in region}
    price = bet * sum(problem.mass[z] * (2 * fair[z] - 1) for z in region)
    if x not in region:
        return price
    p, r = wager.agreement[x], fair[x]
    return price + ln(p / r if y == leader[x] else (1 - p) / (1 - r))


def settled(
    problem: Problem, account: Account, wager: Wager, rival: int, bet: Fraction, sample: Sample
) -> Account:
    """After a batch."""
    gain = sum(n * log_factor(problem, wager, rival, bet, x, y) for (x, y), n in sample.items())
    stake = account.stakes.get(wager.leader, 0) + bet * sum(sample.values())
    return Account(rounded(account.logarithm + gain), {**account.stakes, wager.leader: stake})


def credit(problem: Problem, account: Account, leader: int, epsilon: Fraction) -> Fraction:
    """Σ S_h·(ε − ρ(h, a))₊."""
    a, total = problem.hypotheses[leader], Fraction(0)
    for h, stake in account.stakes.items():
        total += stake * max(epsilon - distance(problem, problem.hypotheses[h], a), Fraction(0))
    return total


def topped_up(
    problem: Problem, account: Account, leader: int, epsilon: Fraction, number: int
) -> Account:
    """At the `number`-th change of leader since the first batch. The parts sum to the reserve."""
    part = RESERVE * Fraction(4, (number + 3) * (number + 4))
    owed = credit(problem, account, leader, epsilon)
    held = exp(account.logarithm + owed)
    share = rounded(held / (held + part))
    stakes = {h: rounded(share * stake) for h, stake in account.stakes.items()}
    return Account(rounded(ln(held + part) - share * owed), stakes)


def need(
    problem: Problem, account: Account, rival: int, leader: int, epsilon: Fraction, delta: Fraction
) -> Fraction:
    """The nats still wanted against a rival. The leader may be returned once all needs are 0."""
    if distance(problem, problem.hypotheses[rival], problem.hypotheses[leader]) <= epsilon:
        return Fraction(0)
    evidence = account.logarithm + credit(problem, account, leader, epsilon)
    return max(-ln(delta * (1 - FALLBACK_SHARE)) - evidence, Fraction(0))
