"""The verdicts on one case, from the walk of all its runs."""

from dataclasses import replace
from fractions import Fraction
from functools import partial

from impl.running import Run
from impl.transcript import Transcript
from properties.core.errors import InputError
from properties.core.numbers import MAX_DIGITS
from properties.core.results import Json, Result, Verdict
from properties.core.text import counted
from properties.core.tolerances import PROMISE_SLACK
from properties.runtime.process import Stopped
from properties.runtime.workers import Workers
from properties.statistical.findings import Finding
from properties.verification import requirements
from properties.verification.exact.walk import REPEATED, Walk, walk
from properties.verification.examination import PHASE_CELLS
from properties.verification.setting import EXACT_CELLS, Setting
from properties.verification.trials import LearnerTrials
from properties.verification.verdicts import never_tested, result_of

SHOWN_DIGITS = 60


def judge_exactly(
    trials: LearnerTrials, case: Setting, examined: list[str], effort: float, workers: Workers
) -> dict[str, Result]:
    # The exact predicates of the phases are slow, so they are kept to tiny problems.
    focus = requirements.PHASES if case.cells <= PHASE_CELLS else requirements.ACCURACY
    case = replace(case.in_fractions(), focus=focus)
    if case.exact_table is None:
        raise InputError(f"--exact needs a finite problem of at most {EXACT_CELLS:,} predictions")
    (found,) = workers.map(partial(walk, trials, effort), [case])
    if isinstance(found, Stopped):
        raise InputError(f"the runs cannot all be walked: {found.reason}. Leave out --exact")
    results = {
        requirement: result_of(requirement, trials, _finding(trials, case, found, requirement))
        for requirement in examined
    }
    return {
        requirement: replace(result, witness=result.witness and result.witness | {"exact": True})
        for requirement, result in results.items()
    }


def _finding(
    trials: LearnerTrials, case: Setting, found: Walk, requirement: str
) -> Finding[Setting]:
    basis = f"{counted(found.runs, 'possible run')} of this case"
    if requirement == requirements.ENDS:
        return Finding(Verdict.PROVED, f"all {basis} end")
    if requirement == requirements.REPEATS:
        repeated = counted(min(found.runs, REPEATED), "run")
        return Finding(Verdict.SUPPORTED, f"{repeated} did the same when repeated")
    if requirement == requirements.MEAN_LABELS:
        return _mean_labels(trials, case, found, basis)
    if not (tally := found.tallies[requirement]).judged:
        return never_tested(trials, requirement)
    allowed = case.delta if trials.allowed(case, requirement) else 0
    evidence = f"over all {basis}, it fails with probability {_shown(tally.failed)}"
    evidence += f", and δ = {float(allowed):.12g}" if allowed else ""
    details = _details(found, "probability", tally.failed)
    if tally.failed > allowed * (1 + PROMISE_SLACK * found.is_rounded):
        evidence += f"\nin one of them {tally.example}"
        return Finding(Verdict.REFUTED, evidence, case, details=details)
    if tally.failed + tally.close > allowed:
        evidence += "\nwhether it keeps the promise turns on the rounding of floats"
        return Finding(Verdict.UNDECIDED, evidence, details=details)
    return Finding(Verdict.PROVED, evidence, details=details)


def _mean_labels(trials: LearnerTrials, case: Setting, found: Walk, basis: str) -> Finding[Setting]:
    """The mean is judged as if one run had bought so many labels."""
    bound, mean = trials.bounds[requirements.MEAN_LABELS], found.mean_labels
    evidence = f"over all {basis}, the mean of its labels is {_shown(mean)}"
    evidence += f", and the bound is {bound.at(case):,.8g}"
    details = _details(found, "mean", mean)
    if mean > bound.at(case) * (1 + float(PROMISE_SLACK)):
        return Finding(Verdict.REFUTED, evidence, case, details=details)
    average = Run(Transcript(labels=mean), excess=0)  # type: ignore[arg-type]
    if (judgement := bound.judge(case, average, certain=True)) is None:
        return never_tested(trials, requirements.MEAN_LABELS)
    holds = not (judgement.fault or judgement.is_close)
    return Finding(Verdict.PROVED if holds else Verdict.UNDECIDED, evidence, details=details)


def _details(found: Walk, name: str, value: Fraction) -> Json:
    text = str(value) if value.denominator < 10**MAX_DIGITS else None
    return {"runs": found.runs, "exact": {name: text, "value": float(value)}}


def _shown(value: Fraction) -> str:
    if value.denominator == 1:
        return str(value)
    decimal = f"{float(value):.12g}"
    return f"{value} ≈ {decimal}" if value.denominator < 10**SHOWN_DIGITS else decimal
