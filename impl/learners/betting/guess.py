"""A guess at the law of the labels. A poor one costs labels, and never the guarantee."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from impl.arrays import Counts, Floats
from impl.task import Task

FLIPS = np.array([0.005, 0.03, 0.07, 0.12, 0.19, 0.27, 0.35, 0.42, 0.47, 0.495])
FLIP_PRIOR = np.array([3, 3, 3, 3, 2.5, 2, 1.5, 1, 0.5, 0.5])
MOST_MISTAKES = 2000
"""A hypothesis with more mistakes than this beyond the fewest is weighed as if it had so many."""
STRENGTHS = np.array([0.05, 0.5, 4, 16, 64, 256, 2048, 1e5])[:, None]
"""How many labels the class's prediction at a point may be worth, beside the point's own."""
TRUST = 0.3


@dataclass(frozen=True)
class Sample:
    """All the labels of a run so far."""

    task: Task
    counts: Counts
    positives: Counts

    @property
    def posterior(self) -> Floats:
        """On the hypotheses, if one of them gives the labels and each is flipped at one rate."""
        return self._fit[0]

    @cached_property
    def predicted(self) -> Floats:
        """P[Y = +1 | x] under that posterior."""
        weights, flipped = self._fit
        votes = self.task.hypotheses.positive_votes(weights - 2 * flipped)
        return np.asarray(flipped.sum() + votes).clip(1e-4, 1 - 1e-4)

    @cached_property
    def _fit(self) -> tuple[Floats, Floats]:
        """The posterior, and the same times each hypothesis's mean flip rate."""
        mistakes = self.task.hypotheses.mistakes(self.counts, self.positives)
        extra = np.minimum(mistakes - mistakes.min(), MOST_MISTAKES).astype(np.intp)
        # Hypotheses with as many mistakes weigh the same, so each number is worked out once.
        wrong = mistakes.min() + np.arange(extra.max() + 1)[:, None]
        logs = wrong * np.log(FLIPS) + (self.counts.sum() - wrong) * np.log1p(-FLIPS)
        joint = np.exp(logs - logs.max()) * FLIP_PRIOR
        weights, flipped = joint.sum(axis=1)[extra], (joint @ FLIPS)[extra]
        return weights / weights.sum(), flipped / weights.sum()


def posterior_guess(sample: Sample) -> Floats:
    """The posterior's prediction, moved towards each point's own labels by empirical Bayes."""
    from scipy.special import betaln

    predicted, at = sample.predicted, np.flatnonzero(sample.counts > 1)
    plus, minus = STRENGTHS * predicted[at], STRENGTHS * (1 - predicted[at])
    positives, negatives = sample.positives[at], (sample.counts - sample.positives)[at]
    fits = (betaln(plus + positives, minus + negatives) - betaln(plus, minus)).sum(axis=1)
    strength = STRENGTHS[(fits + TRUST * np.log(STRENGTHS[:, 0])).argmax(), 0]
    return np.asarray((strength * predicted + sample.positives) / (strength + sample.counts))
