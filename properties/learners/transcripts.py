"""Judge what a run promised against the truth, with room for its rounding."""

from impl.arrays import Floats
from impl.transcript import Transcript
from properties.core.tolerances import PROMISE_SLACK, ROUNDING

_SLACK, _DUST = float(PROMISE_SLACK), float(ROUNDING)


def exceeds(value: float, bound: float) -> bool:
    """Beyond rounding: a bound that was computed as 1 − Σ mass can fall a hair below zero."""
    return value > bound + _SLACK * abs(bound) + _DUST


def false_report(excess_errors: Floats, transcript: Transcript) -> str | None:
    """What is wrong with the first false report of a run, if there is one."""
    for number, report in enumerate(transcript.reports, start=1):
        kept = excess_errors[report.candidates]
        if kept.size == 0 or kept.min() > _DUST:
            return f"report {number} left out every optimal hypothesis"
        if exceeds(worst := float(kept.max()), report.excess):
            return (
                f"report {number} promised excess error at most {report.excess:.6g}, "
                f"but kept a hypothesis with {worst:.6g}"
            )
    return None
