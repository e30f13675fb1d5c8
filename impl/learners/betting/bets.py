"""The bet of each rival under which its wealth should grow fastest. It affects only the cost."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from impl.arrays import Counts, Floats, Signs, dot
from impl.classes.base import rough_distances
from impl.learners.betting.wealth import break_even, log_factors
from impl.task import Task

RATIO = 1.8
"""Between neighbouring bets. Rivals with the same bet share one pass over the class."""
MOST_BETS = 80
OVERSHOOT = 0.2
"""A label's nats are discounted by this times their square, since a large win is partly wasted."""
BLOCK_CELLS = 4000
"""On few points several bets are worked out together, since numpy's calls are what costs."""


@dataclass(frozen=True)
class Standing:
    """Where a run stands before a batch of labels."""

    task: Task
    epsilon: float
    labels: Signs
    """The leader's, at each point."""
    agreement: Floats
    """The guess at the chance that a point's label agrees with the leader."""
    distances: Floats
    """Of each hypothesis from the leader."""
    need: Floats
    """The nats that are still wanted against each hypothesis."""
    previous: Floats | None
    """The law of the last batch, if the leader was the same."""

    @cached_property
    def rivals(self) -> Counts:
        """The hypotheses that are not yet ruled out."""
        return np.flatnonzero(self.need)

    def over_disagreement(self, values: Floats) -> Floats:
        """For each of `rivals`, the sum over the points where it differs from the leader."""
        return rough_distances(self.task.hypotheses, self.labels, values)[self.rivals]

    def dissent(self, weights: Floats) -> Floats:
        """At each point, the weight of those of `rivals` that differ from the leader there."""
        votes = np.zeros(len(self.need))
        votes[self.rivals] = weights
        plus = self.task.hypotheses.positive_votes(votes)
        return np.asarray(np.where(self.labels > 0, weights.sum() - plus, plus)).clip(min=0)


class Bets(NamedTuple):
    """`sizes` and `growth` are for each of the rivals. `growth` is in nats a label."""

    sizes: Floats
    growth: Floats
    information: dict[float, Floats]
    """For each size, the nats that a label brings at each point where the law is positive."""


def best_bets(
    standing: Standing, law: Floats, *, with_information: bool = False, overshoot: float = OVERSHOOT
) -> Bets:
    """Try ever smaller bets. A rival's growth is concave in its bet, so it has one peak."""
    mass, epsilon, at = standing.task.mass, standing.epsilon, np.flatnonzero(law)
    agreement, shares, masses = standing.agreement[at], law[at], mass[at]
    ratios = masses / shares
    largest = min(6 / epsilon, 3 / ratios.min())
    # With less, even a rival that ties with the leader is slower than it need be.
    least = epsilon * min(1, 1 / dot(masses, ratios)) / 2
    grid = largest / RATIO ** np.arange(MOST_BETS)
    grid = grid[: max(1, np.count_nonzero(grid >= least))]
    sizes, growth = np.zeros((2, len(standing.rivals)))
    information: dict[float, Floats] = {}
    step = max(1, BLOCK_CELLS // len(at))
    for block in np.split(grid[:, None], range(step, len(grid), step)):
        fair = break_even(agreement, odds := block * ratios)
        win, loss = log_factors(fair, odds)
        nats = loss + agreement * (win - loss)
        nats -= overshoot * nats**2
        gains = -block * mass
        gains[:, at] += shares * (nats + 2 * odds * fair)
        for bet, own_gains, own_nats in zip(block[:, 0].tolist(), gains, nats, strict=True):
            rates = standing.over_disagreement(own_gains) + bet * epsilon
            if (is_better := rates > growth).any():
                sizes[is_better], growth[is_better] = bet, rates[is_better]
                information |= {bet: own_nats} if with_information else {}
            elif sizes.all():
                return Bets(sizes, growth, information)
    return Bets(sizes, growth, information)


def labels_needed(standing: Standing, bets: Bets) -> Floats:
    """To rule out each of the rivals, if the guess is right."""
    slowest = standing.epsilon**2 / 1000
    return np.asarray(standing.need[standing.rivals] / np.maximum(bets.growth, slowest))
