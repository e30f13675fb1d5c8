"""The law from which the next points are drawn. A poor one costs labels, never the guarantee."""

import numpy as np

from impl.arrays import Floats, dot
from impl.learners.betting.bets import Standing, best_bets, labels_needed

FIRST_STEPS, LATER_STEPS = 6, 1
SHARPNESS, NEARNESS = 2.0, 0.7
"""A rival's weight has these powers of its labels to go, and of 1/ρ, since far ones are many."""
STEP, MOST_CHANGE = 0.5, 10.0
FRESH_SHARE = 0.05
SHARING = 0.3


def balanced_design(standing: Standing) -> Floats:
    """Make the slowest rival as quick to rule out as may be, by multiplicative steps."""
    law, steps = _first_law(standing), FIRST_STEPS
    if standing.previous is not None:
        kept = standing.previous * (law > 0)
        law, steps = (1 - FRESH_SHARE) * kept / (kept.sum() or 1) + FRESH_SHARE * law, LATER_STEPS
        law /= law.sum()
    for _ in range(steps):
        law = _improved(standing, law)
    return law


def _first_law(standing: Standing) -> Floats:
    """A rival at the distance ρ needs about ρ/(gap + ε)² labels a nat, for each unit of mass."""
    mass, rivals = standing.task.mass, standing.rivals
    gaps = standing.over_disagreement(mass * (2 * standing.agreement - 1)).clip(min=0)
    density = np.zeros(len(standing.need))
    density[rivals] = standing.need[rivals] * standing.distances[rivals]
    density[rivals] /= (gaps + standing.epsilon) ** 2
    most = -standing.task.hypotheses.least_dissent(standing.labels, -density)
    law = mass * most.clip(min=0)
    # A point that counts against many rivals is worth more than one that counts against few.
    law *= (standing.dissent(density[rivals]) / density.sum() + 1e-12) ** SHARING
    return np.asarray(law / law.sum())


def _improved(standing: Standing, law: Floats) -> Floats:
    """Move the law towards the points whose labels tell most against the slow rivals."""
    bets, at = best_bets(standing, law, with_information=True), np.flatnonzero(law)
    labels = labels_needed(standing, bets)
    urgency = (labels / labels.max()) ** (SHARPNESS + 1) / standing.need[standing.rivals]
    urgency /= standing.distances[standing.rivals] ** NEARNESS
    worth = np.zeros(len(at))
    for bet, nats in bets.information.items():
        if (weights := urgency * (bets.sizes == bet)).max() > 1e-4 * urgency.max():
            worth += nats * standing.dissent(weights)[at]
    if not (mean := dot(law[at], worth)) > 0:
        return law
    improved = law.copy()
    improved[at] *= (worth / mean).clip(1 / MOST_CHANGE, MOST_CHANGE) ** STEP
    return np.asarray(improved / improved.sum())
