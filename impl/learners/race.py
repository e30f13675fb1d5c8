"""Compare each candidate with the leader, by confidence sequences that hold at every sample size.

Where two hypotheses differ, exactly one is right, so a comparison is a run of coin flips. With
probability 1 − α, a coin of bias q has n·KL(q̂ ‖ q) < ln(2√n/α) for every n at once. The proofs
are in docs/proofs/phase-loop.md.
"""

import math
from dataclasses import dataclass

import numpy as np

from impl.arrays import Counts, Floats, Mask
from impl.classes.base import HypothesisClass, rough_distances

_NEARLY_ONE = 1 - 1e-15


@dataclass(frozen=True)
class Race:
    """A sample from the mass `selected`. The mass `leaked`, if any, is never sampled.

    `field` is how many hypotheses there were when the sample began. With probability 1 − `delta`,
    no call of `judge` on the growing sample drops h* or gives too low a bound.
    """

    hypotheses: HypothesisClass
    selected: Floats
    leaked: Floats | None
    field: int
    delta: float

    def judge(self, candidates: Mask, counts: Counts, positives: Counts) -> tuple[Mask, float]:
        """The candidates that the leader has not beaten, and a bound on their excess error."""
        hypotheses, rivals = self.hypotheses, candidates.nonzero()[0]
        # The leader is the best survivor: the sample is biased for hypotheses that were dropped.
        mistakes = hypotheses.positive_sums((counts - 2 * positives).astype(np.float64))[rivals]
        best = mistakes.argmin()
        leader = hypotheses.row(int(rivals[best]))

        def apart(weights: Floats) -> Floats:
            return rough_distances(hypotheses, leader, weights)[rivals]

        flips = np.maximum(apart(counts.astype(np.float64)), 1)
        # The lead is 2q̂ − 1, where q is the chance that the leader is the one that is right.
        lead = np.minimum((mistakes - mistakes[best]) / flips, _NEARLY_ONE)
        peeking = np.log(flips) / 2 + (math.log(2) - math.log(self.delta))
        width = np.sqrt((peeking + 2 * math.log(self.field)) * 2 / flips)
        sampled = np.abs(apart(self.selected))
        behind, ahead = sampled * np.minimum(width + lead, 1), sampled * np.minimum(width - lead, 1)
        if self.leaked is None:
            # A one-sided test of q ≤ 1/2 saves a factor of 2 in the level.
            evidence = (1 + lead) * np.log1p(lead) + (1 - lead) * np.log1p(-lead)
            alive = flips * evidence / 2 < peeking + math.log(self.field + self.delta / 2)
        else:
            # The leader is better for certain only if its lead outweighs all that leaked.
            leak = np.abs(apart(self.leaked))
            even = np.minimum(leak / np.maximum(sampled, 1e-300), lead)
            won, lost = np.log1p(lead) - np.log1p(even), np.log1p(-lead) - np.log1p(-even)
            evidence = (1 + lead) * won + (1 - lead) * lost
            alive = flips * evidence / 2 < peeking + math.log(2 * self.field)
            behind, ahead = behind + leak, ahead + leak
        survivors = np.zeros(len(candidates), dtype=bool)
        survivors[rivals] = alive
        return survivors, float(behind[alive].max() + ahead[alive].max())
