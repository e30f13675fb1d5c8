"""Rules with the sharpest constants that docs/proofs/phase-loop.md proves for a finite class."""

import math

import numpy as np

from impl.learners.loop import Phase
from impl.learners.race import Race

# Batch sizes trade labels for time. The guarantee holds for any schedule.
FIRST_BATCH_PER_NAT = 4
CAREFUL_GROWTH = 0.4
"""The next batch as a share of the labels in hand, while DIS(V) shrinks. It doubles if not."""
SHRINKING = 0.9


def tight(phase: Phase) -> None:
    """The rule that is valid for any selector: it allows for the mass that is left out."""
    if phase.task.assumption.name == "realizable":
        _keep_consistent(phase)
    elif not phase.is_done():
        _race_on_fresh_labels(phase)


def tight_with_memory(phase: Phase) -> None:
    """Under noise, let the selector leave out none of DIS(V), so that old labels stay valid."""
    if phase.task.assumption.name == "realizable":
        _keep_consistent(phase)
    elif not phase.is_done():
        _race_on_all_labels(phase)


def _keep_consistent(phase: Phase) -> None:
    if phase.is_done():
        return
    task, candidates = phase.task, phase.candidates
    selection = phase.select(phase.target / 4)
    region = task.hypotheses.disagreement(candidates)
    left_out = float(task.mass @ (region * (1 - selection.weights)))
    # A candidate of error above ε_k errs on more than this much of the selected mass.
    exposed = phase.target - min(2 * selection.guarantee, left_out)
    if exposed >= selection.mass:
        return
    nats = math.log(np.count_nonzero(candidates) * phase.last) - math.log(phase.delta)
    labels = math.ceil(nats / -math.log1p(-exposed / selection.mass))
    mistakes = task.hypotheses.mistakes(*phase.query(selection, labels))
    # The fewest mistakes are none, unless the assumption is false.
    phase.keep(candidates & (mistakes == mistakes[candidates].min()))


def _race_on_fresh_labels(phase: Phase) -> None:
    task, selection = phase.task, phase.select(phase.target / 8)
    contested = task.mass * task.hypotheses.disagreement(phase.candidates)
    selected, field = contested * selection.weights, int(np.count_nonzero(phase.candidates))
    race = Race(task.hypotheses, selected, contested - selected, field, phase.delta / phase.last)
    counts, positives = np.zeros((2, len(task.mass)), dtype=np.int64)
    batch = _first_batch(race)
    while True:
        survivors, bound = race.judge(phase.candidates, counts, positives)
        phase.keep(survivors, bound)
        if phase.is_done():
            return
        more, more_positives = phase.query(selection, batch)
        counts += more
        positives += more_positives
        batch = math.ceil(CAREFUL_GROWTH * counts.sum())


def _race_on_all_labels(phase: Phase) -> None:
    task, before, bound, growth = phase.task, math.inf, math.inf, CAREFUL_GROWTH
    while bound > phase.target:
        contested = task.mass * task.hypotheses.disagreement(phase.candidates)
        region = float(contested.sum())
        if region <= phase.target:
            return
        race = Race(task.hypotheses, contested, None, len(task.hypotheses), phase.delta)
        selection = phase.select(0.0)
        size, inside = np.count_nonzero(phase.candidates), contested > 0
        # Until a candidate is dropped, the region and the selection stay as they are.
        while bound > phase.target and np.count_nonzero(phase.candidates) == size:
            # What the labels that still count would have cost, had they come from this selection.
            useful = float(phase.counts.dot(inside)) * selection.mass / region
            growth = CAREFUL_GROWTH if region < SHRINKING * before else min(2 * growth, 1)
            phase.query(selection, math.ceil(growth * useful) or _first_batch(race))
            survivors, bound = race.judge(phase.candidates, phase.counts, phase.positives)
            phase.keep(survivors, bound)
            before = region


def _first_batch(race: Race) -> int:
    return math.ceil(FIRST_BATCH_PER_NAT * (math.log(race.field) - math.log(race.delta)))
