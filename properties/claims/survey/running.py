"""Survey the displays of a draft in worker processes. No display stops the rest."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial

from properties.claims.claim import Context
from properties.claims.survey import reasons
from properties.claims.survey.judging import JudgedStep, judged, with_plot
from properties.claims.survey.reading import StepReading, read_steps
from properties.claims.survey.results import result_of
from properties.core import progress
from properties.core.results import Result
from properties.drafts.outline import Piece
from properties.drafts.sentences import Display
from properties.runtime.child import begin_step
from properties.runtime.process import Stopped
from properties.runtime.workers import Workers

SECONDS = 30
"""A worker is stopped if it spends so long on one step. Its own limits are far lower."""


def surveyed(
    displays: Mapping[str, Display], context: Context, jobs: int, scheduler: str | None
) -> Iterator[Result]:
    """The result of each display, in the same order."""
    # A worker needs no tokens, and each of those holds its whole file.
    tasks = [
        replace(d, piece=Piece("display", ()), claims=[] if d.piece.problem else d.claims)
        for d in displays.values()
    ]
    with Workers(jobs, scheduler) as workers:
        seconds = SECONDS * max(1, context.effort)
        found = workers.map(partial(_outcomes, context, seconds), tasks, seconds)
        for done, (id, display) in enumerate(displays.items()):
            progress.step(id, done, len(displays))
            if isinstance(outcomes := next(found), Stopped):
                outcomes = [
                    JudgedStep(StepReading(step), None, reasons.UNSETTLED, outcomes.reason)
                    for step in display.claims
                ]
            yield result_of(id, display, outcomes)


def _outcomes(context: Context, seconds: float, display: Display) -> list[JudgedStep]:
    outcomes: list[JudgedStep] = []
    try:
        readings = read_steps(display.claims, display.facts)
    except Exception as error:
        return [_fault(StepReading(step), error) for step in display.claims]
    for reading in readings:
        begin_step(seconds)
        try:
            outcome = judged(reading, display, context)
            outcomes.append(
                with_plot(outcome, context) if _is_shown(outcome, outcomes) else outcome
            )
        except Exception as error:
            outcomes.append(_fault(reading, error))
    return outcomes


def _is_shown(outcome: JudgedStep, earlier: Sequence[JudgedStep]) -> bool:
    """A display has one plot: that of the first step that fails, or else the first of all."""
    if any(other.fails for other in earlier):
        return False
    return outcome.fails or not any(o.result and "plot" in o.result.details for o in earlier)


def _fault(reading: StepReading, error: Exception) -> JudgedStep:
    """A fault of ours on one step must not cost the author the others."""
    return JudgedStep(
        reading, None, reasons.FAULT, f"pacspec failed on it, with {type(error).__name__}: {error}"
    )
