"""What a finished search says about one claim, and on what grounds."""

from dataclasses import dataclass, field
from typing import Generic

from impl.tilt import Tilt
from properties.core.results import Json, Verdict
from properties.core.text import counted
from properties.statistical.confirmation import Confirmation
from properties.statistical.experiment import Case
from properties.statistical.runner import Record
from properties.statistical.search import CaseSearch
from properties.statistical.sequential import Sample

EFFECTIVE_FAILURES = 20
"""With fewer, a few heavy runs make up a tilted estimate, and it is not shown."""
FAINTEST = 1e-3
"""A lower bound below this multiple of δ says more about the tilt than about the learner."""


@dataclass(frozen=True)
class Finding(Generic[Case]):
    """`case`, `tilt` and `seed` are those of a failed or unfinished trial."""

    verdict: Verdict
    evidence: str
    case: Case | None = None
    seed: int | None = None
    details: Json = field(default_factory=dict)
    tilt: Tilt | None = None


def finding(search: CaseSearch[Case], claim: str, scope: str) -> Finding[Case]:
    """`scope` says what was searched, as in "40 problems"."""
    records = search.runner.records
    runs = sum(record.totals.runs for record in records)
    judged = sum(record.totals.judged(claim) for record in records)
    details: Json = {"cases": len({id(r.case) for r in search.searched}), "runs": judged}
    if rates := [
        _rate(record, totals.sample(claim), search.experiment.allowed(record.case, claim))
        for record, totals in search.measured.get(claim, ())
    ]:
        details["failure_rates"] = rates
    if confirmation := search.confirmer.refuted.get(claim):
        return _tested(search, claim, confirmation, Verdict.REFUTED, details)
    if confirmation := search.confirmer.doubted.get(claim):
        return _tested(search, claim, confirmation, Verdict.UNDECIDED, details)
    if not runs:
        return Finding(Verdict.UNDECIDED, "there was no valid case to try")
    if not judged:
        return Finding(Verdict.SKIPPED, f"none of {counted(runs, 'run')} put it to the test")
    return _supported(search, claim, f"{counted(judged, 'run')} on {scope}", details)


def unfinished(search: CaseSearch[Case]) -> Finding[Case] | None:
    """The smallest case on which a trial had to end and did not, if there is one."""
    records = [record for record in search.runner.records if not search.runner.is_optional(record)]
    stopped = [record for record in records if record.totals.stops]
    if not stopped:
        return None
    smallest = min(stopped, key=lambda record: search.experiment.cells(record.case))
    (seed, limit, _), *_ = smallest.totals.stops
    stops = sum(len(record.totals.stops) for record in stopped)
    runs = sum(record.totals.runs for record in records)
    evidence = f"{stops:,} of {counted(runs, 'run')} did not finish: {limit}"
    return Finding(Verdict.UNDECIDED, evidence, smallest.case, seed, {"unfinished": stops})


def _rate(record: Record[Case], sample: Sample, delta: float) -> Json:
    """A tilt may miss ways of failing, so it gives no upper end but 1."""
    low, high = (sample.least_rate(0.025), 1.0) if record.tilt else sample.interval()
    counts = {"failures": sample.failures, "runs": sample.runs, "tilted": record.tilt is not None}
    return {"delta": delta, **counts, "rate": sample.rate, "low": low, "high": high}


def _percent(rate: float) -> str:
    return f"{100 * rate:.3g}%"


def _multiple(rate: float, delta: float) -> str:
    """A rate as a multiple of δ, or a mean as a multiple of its bound."""
    ratio = rate / delta
    digits = 4 if abs(ratio - 1) < 0.05 else 3
    number = f"{ratio:,.0f}" if 1000 <= ratio < 10**7 else f"{ratio:.{digits}g}"
    return f"{number}·δ" if delta < 1 else f"{number} times the bound"


def _tested(
    search: CaseSearch[Case], claim: str, test: Confirmation[Case], verdict: Verdict, details: Json
) -> Finding[Case]:
    sample, example = test.totals.sample(claim), test.totals.examples[claim]
    delta = search.experiment.allowed(test.case, claim)
    if delta == 0:
        return Finding(verdict, example.fault, test.case, example.seed, details)
    least, is_plain = sample.least_rate(test.level), delta < 1 and not test.tilt
    at_least = _percent(least) if is_plain else _multiple(least, delta)
    certainty = (
        f"and at least {at_least} (the chance of a false alarm is at most "
        f"{search.confirmer.false_alarm:g})"
        if verdict is Verdict.REFUTED
        else "which is suspicious but no proof (more effort may give one)"
    )
    runs, rate = counted(sample.runs, "fresh run"), _multiple(sample.rate, delta)
    if is_plain:
        evidence = f"failed {sample.failures:,} of {runs}: {_percent(sample.rate)}, {certainty}"
        evidence += f"; {_percent(delta)} is allowed"
    elif test.tilt:
        if verdict is Verdict.REFUTED:
            evidence = f"it fails with probability {certainty.removeprefix('and ')}"
        else:
            evidence = f"it seems to fail more often than δ, {certainty}"
        evidence += (
            f"\nwith samples made unlucky on purpose, it failed {sample.failures:,} of {runs}"
        )
        if sample.effective_failures >= EFFECTIVE_FAILURES:
            evidence += f"; corrected for that, such failures come to about {rate}"
    else:
        evidence = f"the mean of {runs} is {rate}, {certainty}"
    evidence += f"\nin one of them {example.fault}"
    figures = {"delta": delta, "failures": sample.failures, "runs": sample.runs}
    figures |= {"least_rate": least, "rate": sample.rate, "tilted": test.tilt is not None}
    details = details | {"confirmation": figures}
    return Finding(verdict, evidence, test.case, example.seed, details, test.tilt)


def _supported(search: CaseSearch[Case], claim: str, basis: str, details: Json) -> Finding[Case]:
    judged = [record for record in search.searched if record.totals.judged(claim)]
    if not any(search.experiment.allowed(record.case, claim) for record in judged):
        return Finding(Verdict.SUPPORTED, f"held in all {basis}", details=details)
    plain = [record for record in judged if not record.tilt]
    longest = max(plain or judged, key=lambda record: record.totals.runs)
    measured = search.measured.get(claim) or [(longest, longest.totals)]
    samples = [
        (record, totals.sample(claim), search.experiment.allowed(record.case, claim))
        for record, totals in measured
    ]
    record, sample, delta = max(samples, key=lambda m: (m[1].rate / m[2], m[1].runs * m[2]))
    hardest = _rate(record, sample, delta)
    hardest["detectable_rate"] = sample.detectable_rate(delta, search.confirmer.next_level)
    rate, low, high = (_multiple(hardest[key], delta) for key in ("rate", "low", "high"))
    runs = counted(sample.runs, "tilted run" if record.tilt else "run")
    if delta == 1:
        lines = [f"no case was found whose mean exceeds the bound, in {basis}"]
        lines += [f"on the hardest case found, the mean of {runs} is {rate}"]
        return Finding(Verdict.SUPPORTED, "\n".join(lines), details=details | {"hardest": hardest})
    lines = [f"no case was found to fail more often than δ, in {basis}"]
    if sample.weights and not record.tilt:
        lines.append(
            f"it fails in about {rate} of the runs on the hardest case found, where δ = {delta:g} "
            f"({runs} give the 95% interval {low} to {high})"
        )
    elif hardest["low"] >= FAINTEST * delta:
        lines.append(
            f"it fails in at least {low} of the runs on the hardest case found, "
            f"where δ = {delta:g} ({runs} give no upper bound)"
        )
    elif not record.tilt:
        lines.append(f"none of {runs} failed on the case tried longest, where δ = {delta:g}")
    finest = _rate(*samples[0])
    if (
        len(samples) > 1
        and finest["delta"] != delta
        and finest["low"] >= FAINTEST * finest["delta"]
    ):
        least = _multiple(finest["low"], finest["delta"])
        lines.append(f"at the smallest δ measured, {finest['delta']:g}, it is at least {least}")
    lines.append(
        "a fault on a case unlike these, or a rare one that no tilt finds, could be missed"
    )
    return Finding(Verdict.SUPPORTED, "\n".join(lines), details=details | {"hardest": hardest})
