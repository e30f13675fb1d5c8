"""Rules with the sharpest constants that docs/proofs/phase-loop.md proves for a finite class."""

import math
import sys

import numpy as np

from impl.learners.loop import Phase, Selection
from impl.learners.race import Race, union_nats

GROWTH = 1 / 4
"""Batches grow by at least this share. It trades labels for time: any schedule is valid."""
SHRINKING = 0.999
"""A selection has shrunk if less than this share of it is left, which rounding cannot cause."""
NEGLIGIBLE = 2.0**-64
"""A share of the error that leaks nothing, and by which a selector can still divide."""


def tight(phase: Phase) -> None:
    """Offer the selector no leak or half the error, and sample where a label tells more."""
    _run_phase(phase, (NEGLIGIBLE, 1 / 4))


def tight_with_memory(phase: Phase) -> None:
    """Let the selector leave out none of DIS(V), so that every label keeps its full worth."""
    _run_phase(phase, (0,))


def _run_phase(phase: Phase, shares: tuple[float, ...]) -> None:
    phase.target = max(phase.target, phase.epsilon)
    if not phase.is_done():
        prune = _keep_consistent if phase.task.assumption.name == "realizable" else _race
        prune(phase, shares)


def _best_selection(phase: Phase, shares: tuple[float, ...], error: float) -> Selection:
    """Among the guarantees η = share·error, the first with the most (error − 2η)/φ."""
    selections = [phase.select(share * error) for share in shares]
    return min(selections, key=lambda selection: selection.mass / (error - 2 * selection.guarantee))


def _keep_consistent(phase: Phase, shares: tuple[float, ...]) -> None:
    task, target = phase.task, phase.target
    nats = union_nats(len(task.hypotheses), phase.delta)
    selection, bought = _best_selection(phase, shares, target), 0
    while True:
        region = task.hypotheses.disagreement(phase.candidates)
        leak = min(2 * selection.guarantee, float(task.mass @ (region * (1 - selection.weights))))
        lacking = nats - sum(n * _nats_per_label(target, *batch) for n, *batch in phase._batches)
        if lacking <= 0 or (worth := _nats_per_label(target, selection.mass, leak)) == math.inf:
            return
        enough = math.ceil(lacking / worth)
        size = min(enough, math.ceil(GROWTH * nats) + bought)
        mistakes = task.hypotheses.mistakes(*phase.query(selection, size))[phase.candidates]
        phase._batches.append((size, selection.mass, leak))
        bought += size
        # The fewest mistakes are none, unless the assumption is false.
        survivors = phase.candidates.copy()
        survivors[phase.candidates] = mistakes == mistakes.min()
        phase.keep(survivors)
        if size == enough or phase.is_done():
            return
        if mistakes.max() > mistakes.min():
            selection = phase.select(selection.guarantee)


def _nats_per_label(error: float, mass: float, leak: float) -> float:
    """−ln of the greatest chance that one label spares a candidate which errs more than this."""
    exposed = max(error - leak, 0)
    return -math.log1p(-exposed / mass) if exposed < mass else math.inf


def _race(phase: Phase, shares: tuple[float, ...]) -> None:
    race, selection = phase._race, None
    while True:
        standing = race.judge(phase.candidates)
        has_dropped = not np.array_equal(standing.survivors, phase.candidates)
        phase.keep(standing.survivors, standing.survivor_excess)
        if standing.leader_excess <= phase.epsilon:
            phase._finish(standing.leader)
        if phase.is_done():
            return
        # The leak is measured against ε, not ε_k, because these labels serve to the end.
        if selection is None:
            selection = _best_selection(phase, shares, phase.epsilon)
        elif has_dropped:
            selection = phase.select(selection.guarantee)
        size = _batch_size(race, selection.mass, standing.leader_excess / phase.epsilon)
        if (left := _most_labels(race, phase.epsilon) - race.labels) > 0:
            size = min(size, left)
        race.add(selection.weights, *phase.query(selection, size))


def _batch_size(race: Race, mass: float, shortfall: float) -> int:
    """Small while the selection shrinks. If it does not, up to a doubling while the end is far."""
    is_shrinking = mass < SHRINKING * race.last_mass
    growth = GROWTH if is_shrinking else min(max(shortfall - 1, GROWTH), 1)
    return math.ceil(GROWTH * race.nats + growth * race.exposure * mass)


def _most_labels(race: Race, epsilon: float) -> int:
    """By this many labels the leader is certified, whatever they are."""
    labels = 2 * (race.nats + math.log(2)) * (1 + 1 / epsilon / epsilon)
    return math.ceil(min(labels, sys.float_info.max))
