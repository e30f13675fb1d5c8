"""The stopping rule. The guarantee rests on this file, and on labels that follow the stated law."""

import math

import numpy as np

from impl.arrays import Counts, Floats
from impl.classes.base import HypothesisClass, rough_distances

RESERVE = 0.08
"""The share of the capital that is kept back, to top up the wealth when the leader changes."""
REMEMBERED = 16
"""Stakes are kept for so many leaders. Each takes as much memory as the class."""
ROUNDING, NEGLIGIBLE_NATS = 2.0**-52, 1e-4


def break_even(agreement: Floats, odds: Floats) -> Floats:
    """The root r in (0, p] of p/r − (1 − p)/(1 − r) = 2b, for the guess p and b = λm/q.

    If a label agrees with the leader with this chance, the bet on it is fair.
    """
    spread = 2 * odds - 1
    root = np.sqrt(spread * spread + 8 * odds * (1 - agreement))
    return np.asarray(2 * agreement / (spread + 2 + root))


def log_factors(fair: Floats, odds: Floats) -> tuple[Floats, Floats]:
    """ln(p/r) and ln((1 − p)/(1 − r)), in a form that keeps the bet fair however r is rounded."""
    loss = 2 * odds * fair
    return np.log1p(2 * odds - loss), np.log1p(-loss)


class Wealth:
    """For each rival g, the evidence against "g is h*, and the leader is more than ε worse"."""

    def __init__(
        self, hypotheses: HypothesisClass, mass: Floats, epsilon: float, delta: float, leader: int
    ) -> None:
        self._hypotheses, self._mass, self._epsilon = hypotheses, mass, epsilon
        self._nats = -math.log(delta)
        self.logarithm = np.full(len(hypotheses), math.log1p(-RESERVE))
        self._stakes: dict[int, Floats] = {}
        """For each leader, the latest last: the sum of each rival's bets while it led."""
        self._top_ups = 0
        self.credit: Floats
        self._lead(leader)

    @property
    def need(self) -> Floats:
        """The nats that are still wanted against each rival. The run may stop if all are 0."""
        missing = np.maximum(self._nats - self.logarithm - self.credit, 0)
        return np.asarray(missing * (self.distances > self._epsilon))

    def change_leader(self, leader: int) -> None:
        self._lead(leader)
        if self._stakes:
            self._top_up()

    def settle(
        self, agreement: Floats, law: Floats, bets: Floats, asked: Counts, agreed: Counts
    ) -> None:
        """Account for a batch. The guess, the law and the bets were all fixed before its draw."""
        size, at = float(asked.sum()), np.flatnonzero(law)
        ratios, seen = self._mass[at] / law[at], np.flatnonzero(asked[at])
        points = at[seen]
        for bet in np.unique(bets[bets > 0]).tolist():
            fair = break_even(agreement[at], bet * ratios)
            # Where no label can fall, r is 0.
            gains = -size * bet * self._mass
            gains[at] *= 1 - 2 * fair
            win, loss = log_factors(fair[seen], bet * ratios[seen])
            gains[points] += agreed[points] * win + (asked - agreed)[points] * loss
            self.logarithm += (bets == bet) * self._over_disagreement(gains)
        self._stakes[self.leader] = self._stakes.pop(self.leader, 0) + size * bets
        self.credit += size * bets * self._epsilon
        if len(self._stakes) > REMEMBERED:
            del self._stakes[next(iter(self._stakes))]
            self.credit = self._credit()

    def _lead(self, leader: int) -> None:
        self.leader, self.labels = leader, self._hypotheses.row(leader)
        self.distances = self._hypotheses.distances(self.labels, self._mass)
        self.credit = self._credit()

    def _credit(self) -> Floats:
        """If the leader is more than ε worse than h*, one at the distance ρ is ε − ρ worse."""
        credit = np.zeros(len(self._hypotheses))
        for past, stake in self._stakes.items():
            credit += stake * max(self._epsilon - self.distances[past], 0)
        return credit

    def _top_up(self) -> None:
        """Add a part of the reserve. The stakes shrink to the old wealth's share of the sum."""
        self._top_ups += 1
        part = RESERVE * 4 / ((self._top_ups + 3) * (self._top_ups + 4))
        held = self.logarithm + self.credit
        total = np.logaddexp(held, math.log(part))
        share = np.exp(held - total)
        self._stakes = {past: share * stake for past, stake in self._stakes.items()}
        self.credit *= share
        self.logarithm = total - self.credit

    def _over_disagreement(self, gains: Floats) -> Floats:
        """The sum over the points where each rival differs from the leader, less its rounding."""
        error = ROUNDING * len(gains) * float(np.abs(gains).sum())
        if error > NEGLIGIBLE_NATS:
            return self._hypotheses.distances(self.labels, gains)
        return rough_distances(self._hypotheses, self.labels, gains) - error
