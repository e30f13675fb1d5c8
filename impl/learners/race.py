"""Compare each candidate with the leader, on all the labels so far, wherever they were drawn.

One inequality bounds err(h) − err(g) at every sample size. It decides who is dropped, what is
reported and when the run ends. The proof is in docs/proofs/phase-loop.md.
"""

import math
from dataclasses import dataclass

import numpy as np

from impl.arrays import Counts, Floats, Mask
from impl.classes.base import HypothesisClass, narrowed

_BLOCK = 2**16
"""Rivals that are compared at once, which bounds the memory."""


def union_nats(size: int, delta: float) -> float:
    """ln(1/α), where α shares δ among the rivals of h* in a class of this size."""
    return math.log(max(size - 1, 1)) - math.log(delta)


def bets(epsilon: float) -> list[tuple[float, float]]:
    """Each bet λ with its share of α. The first suits a tie, and the others a clear lead."""
    least = epsilon / (1 + epsilon**2)
    chosen, j = [(least, 1 / 2)], 1
    while (bet := 3 / 2 ** (j + 1)) > least:
        chosen.append((bet, 1 / (2 * j * (j + 1))))
        j += 1
    return chosen


@dataclass(frozen=True)
class Standing:
    """The candidate with the fewest mistakes, those that it has not beaten, and what is proved."""

    leader: int
    survivors: Mask
    leader_excess: float
    survivor_excess: float


class Race:
    """With probability 1 − δ, no call of `judge` drops h* or gives too low a bound."""

    def __init__(self, hypotheses: HypothesisClass, mass: Floats, epsilon: float, delta: float):
        self.hypotheses, self.mass = hypotheses, mass
        self.nats = union_nats(len(hypotheses), delta)
        self.counts, self.positives = np.zeros((2, len(mass)), dtype=np.int64)
        self.labels = 0
        self.exposure = 0.0
        """T = Σ n/φ: the points of D_X that the labels stand for."""
        self.leaked = np.zeros(len(mass))
        """At each point, how many of those T were expected there and left out."""
        self.last_mass = math.inf
        """φ of the latest batch."""
        bet, share = np.array(bets(epsilon)).T
        self._prices = np.array([-np.log1p(-bet) / bet, -np.log1p(bet) / bet]).T
        self._allowances = ((self.nats - np.log(share)) / bet)[:, None]

    def add(self, weights: Floats, counts: Counts, positives: Counts) -> None:
        """Take in a batch that was drawn in proportion to D_X times `weights`."""
        size, self.last_mass = int(counts.sum()), float(self.mass @ weights)
        self.counts += counts
        self.positives += positives
        self.labels += size
        self.exposure += size / self.last_mass
        self.leaked += size / self.last_mass * self.mass * np.abs(1 - weights)

    def judge(self, candidates: Mask) -> Standing:
        """Compare the candidates with their leader."""
        hypotheses, kept, points = narrowed(self.hypotheses, candidates)
        rivals, counts = kept.nonzero()[0], self.counts[points]
        mistakes = hypotheses.mistakes(counts, self.positives[points])[rivals]
        labels = hypotheses.row(int(rivals[mistakes.argmin()]))
        # Candidates differ nowhere else, and most selectors leak nothing here.
        leaked = self.leaked[points] * hypotheses.disagreement(kept)

        def apart(weights: Floats | Counts) -> Floats:
            return hypotheses.distances(labels, weights)[rivals]

        flips, gaps = apart(counts), mistakes - mistakes.min()
        leaks = apart(leaked) if leaked.any() else np.zeros(len(rivals))
        bounds = np.minimum(self._upper_bounds(-gaps, flips, leaks), apart(self.mass[points]))
        alive = bounds >= 0
        survivors = np.zeros(len(candidates), dtype=bool)
        survivors[candidates] = alive
        leader = int(candidates.nonzero()[0][mistakes.argmin()])
        # Two survivors are at most twice as far apart as the farthest is from the leader.
        gap, flip, leak = (values[alive].max(keepdims=True) for values in (gaps, flips, leaks))
        worst = self._upper_bounds(gap, 2 * flip, 2 * leak)
        return Standing(leader, survivors, float(bounds.max()), float(worst[0]))

    def _upper_bounds(self, gaps: Floats, flips: Floats, leaks: Floats) -> Floats:
        """U(h, g), where the two differ on `flips` labels, and h has `gaps` more mistakes."""
        if not self.labels:
            return np.full(len(gaps), np.inf)
        wrong = np.array([flips + gaps, flips - gaps]) / 2
        least = [
            (self._prices @ wrong[:, start : start + _BLOCK] + self._allowances).min(axis=0)
            for start in range(0, len(gaps), _BLOCK)
        ]
        bounds: Floats = (np.concatenate(least) + leaks) / self.exposure
        return bounds
