"""Hold a recorded run of the phase loop against spec's definition of a legal phase."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

import spec
from impl.arrays import Mask
from impl.transcript import PhaseDetail, Round, Transcript
from properties.core.tolerances import PROMISE_SLACK, SOLVER_GAP
from spec import phases

Loop = list[tuple[phases.Phase, PhaseDetail]]


def exact_phases(problem: spec.Problem, transcript: Transcript) -> list[phases.Phase]:
    """The phases of a run that kept its rounds. Each float is read as the fraction that it is."""
    return [phase for loop in _loops(problem, transcript) for phase, _ in loop]


def phase_faults(problem: spec.Problem, epsilon: Fraction, transcript: Transcript) -> list[str]:
    """What is illegal in a finished run, whatever its selector and rule. Empty if nothing is."""
    loops = _loops(problem, transcript)
    return [fault for loop in loops for fault in _loop_faults(problem, epsilon, loop)]


def _loops(problem: spec.Problem, transcript: Transcript) -> list[Loop]:
    """A learner may call the phase loop more than once, and each call starts from all of H."""
    loops: list[Loop] = []
    for record in transcript.phases:
        if record.survivors is None or (detail := record.detail) is None:
            continue
        if detail.number == 1:
            loops.append([])
        before = loops[-1][-1][0].after if loops[-1] else frozenset(range(len(problem.hypotheses)))
        rounds, after = tuple(map(_exact_round, detail.rounds)), _indices(record.survivors)
        phase = phases.Phase(Fraction(record.target), before, rounds, after, detail.answer)
        loops[-1].append((phase, detail))
    return loops


def _loop_faults(problem: spec.Problem, epsilon: Fraction, loop: Loop) -> Iterator[str]:
    # A loop that was asked for less than the run's ε, as a first stage, owes no more than that.
    goal = max(Fraction(epsilon), Fraction(loop[0][1].epsilon))
    if not phases.reaches([phase for phase, _ in loop], goal * (1 + PROMISE_SLACK)):
        yield f"the targets ε_k do not fall to ε = {float(goal):g}"
    for phase, detail in loop:
        steps = _selections(detail)
        demands = {
            "V_k is empty, or a dropped candidate came back": phases.is_nested(phase),
            "the error guarantee η is negative or above ε_k/2": phases.has_small_guarantees(phase),
            "a weight lies outside [0, 1], or two candidates differ on more than 2η of the mass "
            "that was not selected": all(
                phases.leaves_out_little(problem, step, SOLVER_GAP * phase.target) for step in steps
            ),
            "a label was bought outside the selection": all(
                any(
                    phases.queries_only_selected(problem, replace(step, sample={example: 1}))
                    for step in steps
                )
                for example in detail.bought
            ),
            "a candidate was dropped though no label contradicted it": phases.prunes_on_evidence(
                problem, phase, detail.seen
            ),
        }
        yield from (f"in phase {detail.number}, {what}" for what, met in demands.items() if not met)


def _selections(detail: PhaseDetail) -> list[phases.Round]:
    """What a phase selected or sampled from, once each, since the exact predicates are slow."""
    distinct = {
        (s.candidates.tobytes(), s.pool.tobytes(), s.guarantee, s.weights.tobytes()): s
        for s in (*detail.selections, *detail.rounds)
    }
    return [_exact_round(step) for step in distinct.values()]


def _indices(mask: Mask) -> frozenset[int]:
    return frozenset(mask.nonzero()[0].tolist())


def _exact_round(step: Round) -> phases.Round:
    weights = map(Fraction, step.weights.tolist())
    return phases.Round(
        _indices(step.candidates),
        tuple(map(Fraction, step.pool.tolist())),
        Fraction(step.guarantee),
        tuple(map(_within_range, weights)),
        step.sample,
    )


def _within_range(weight: Fraction) -> Fraction:
    """A γ computed as 1 − ξ − ζ can leave [0, 1] by a solver's rounding, which is no fault."""
    clipped = min(max(weight, Fraction(0)), Fraction(1))
    return clipped if abs(weight - clipped) <= SOLVER_GAP else weight
