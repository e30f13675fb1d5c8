"""Judge what a run promised against the truth, with room for its rounding."""

import numpy as np

from impl.arrays import Floats
from impl.crp.predictor import Predictor
from impl.problem import TIE, Problem
from impl.running import Run
from impl.transcript import Transcript
from properties.core.tolerances import PROMISE_SLACK, ROUNDING

_SLACK, _ROUNDING = float(PROMISE_SLACK), float(ROUNDING)


def exceeds(value: float, bound: float, error: float = 0) -> bool:
    """By more than a relative slack, and than this absolute error."""
    return value > bound + _SLACK * abs(bound) + error


def is_inaccurate(problem: object, run: Run, epsilon: float) -> bool:
    """Whether a run's answer has excess error above ε, beyond the rounding of that error."""
    if run.excess is None or not exceeds(run.excess, epsilon):
        return False
    if isinstance(problem, Problem) and (np.ndim(run.answer) or isinstance(run.answer, Predictor)):
        # The learner computed this answer's entries in floats.
        return exceeds(run.excess, epsilon, report_rounding(epsilon))
    if exceeds(run.excess, epsilon, TIE):
        return True
    if not isinstance(problem, Problem):
        return False
    # A difference of two errors is accurate relative to the mass on which they differ.
    differ = problem.hypotheses.row(run.answer) != problem.hypotheses.row(problem.best)
    return exceeds(run.excess, epsilon, TIE * float(problem.mass @ differ))


def report_rounding(epsilon: float) -> float:
    """The absolute error allowed in what a learner reports: 1 − Σ mass can fall below zero."""
    return min(_ROUNDING, max(epsilon / 1000, 2 * TIE))


def false_report(excess_errors: Floats, transcript: Transcript, epsilon: float) -> str | None:
    """What is wrong with the first false report of a run, if there is one."""
    error = report_rounding(epsilon)
    for number, report in enumerate(transcript.reports, start=1):
        kept = excess_errors[report.candidates]
        if kept.size == 0 or kept.min() > error:
            return f"report {number} left out every optimal hypothesis"
        if exceeds(worst := float(kept.max()), report.excess, error):
            return (
                f"report {number} promised excess error at most {report.excess:.6g}, "
                f"but kept a hypothesis with {worst:.6g}"
            )
    return None
