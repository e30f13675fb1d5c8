"""Judge one step of a display: search it, weigh a failure, and then look for a proof."""

from contextlib import suppress
from dataclasses import dataclass, replace

from properties.claims.advice.plotting import plot_of
from properties.claims.agreement import agreed
from properties.claims.chains import WEAKEST_FIRST
from properties.claims.claim import Claim, Context
from properties.claims.numbers.hidden import audit_of
from properties.claims.survey import reasons
from properties.claims.survey.alarms import (
    are_known,
    likely_ranges,
    missing_context,
    usual_conditions,
)
from properties.claims.survey.effort import brief_proof, short_search
from properties.claims.survey.reading import StepReading, narrowed
from properties.claims.unknowns.plans import has_unknowns
from properties.core.results import Result, Verdict
from properties.drafts.sentences import Display
from properties.runtime.interruption import Interrupted, interrupted_after

PLOT_SECONDS = 0.5


@dataclass(frozen=True)
class JudgedStep:
    reading: StepReading
    result: Result | None = None
    """A refutation here is an alarm. None if the step was not judged."""
    reason: str = ""
    cause: str = ""
    """Why it was not judged, in full. For a step that holds, an unwritten condition of it."""

    @property
    def fails(self) -> bool:
        return bool(self.result and self.result.witness)


def judged(reading: StepReading, display: Display, context: Context) -> JudgedStep:
    if not reading.claim:
        return JudgedStep(reading, None, reading.reason, reading.cause)
    claim, result = _weakest(reading, context)
    if result.verdict is Verdict.SUPPORTED:
        proof = None if reading.claim and reading.claim.steps else brief_proof(claim, context)
        return JudgedStep(reading, proof or result)
    if "readings" in result.details:
        return JudgedStep(reading, None, reasons.TWO_READINGS, result.evidence)
    if not result.witness:
        return JudgedStep(reading, None, reading.reason or reasons.UNSETTLED, result.evidence)
    if missing := missing_context(reading, claim, display):
        return JudgedStep(reading, None, reading.reason or reasons.NEEDS_CONTEXT, missing)
    if conditions := usual_conditions(reading, claim):
        usual, joined = narrowed(reading, conditions), " and ".join(map(str, conditions))
        if (again := _weakest(usual, context)[1]).witness:
            reading, result = usual, again
        elif are_known(conditions, display):
            needed = f"it needs {joined}, which is not written near it"
            if again.verdict is Verdict.UNDECIDED:
                return JudgedStep(reading, None, reasons.NEEDS_CONTEXT, needed)
            return JudgedStep(
                usual, replace(again, evidence=f"{needed}; then {again.evidence}"), cause=joined
            )
    for ranges in likely_ranges(claim, display):
        if _weakest(narrowed(reading, ranges), context)[1].verdict is Verdict.SUPPORTED:
            cause = (
                f"it holds if {' and '.join(map(str, ranges))}, which the paper may say elsewhere"
            )
            return JudgedStep(reading, None, reasons.NEEDS_CONTEXT, cause)
    return JudgedStep(reading, result)


def with_plot(outcome: JudgedStep, context: Context) -> JudgedStep:
    claim, result, plot = outcome.reading.claim, outcome.result, None
    if not claim or not result or has_unknowns(claim) or claim.steps:
        return outcome
    with suppress(Interrupted), interrupted_after(PLOT_SECONDS * (4 if result.witness else 1)):
        plot = plot_of(audit_of(claim, context), result)
    return (
        replace(outcome, result=replace(result, details={**result.details, "plot": plot}))
        if plot
        else outcome
    )


def _weakest(reading: StepReading, context: Context) -> tuple[Claim, Result]:
    """An equivalence, or a limit from both sides, is several claims."""
    assert reading.claim
    found = [
        (s, agreed(s, short_search(s, context), context, short_search, short_search))
        for s in reading.claim.parts
    ]
    return min(found, key=lambda pair: WEAKEST_FIRST.index(pair[1].verdict))
