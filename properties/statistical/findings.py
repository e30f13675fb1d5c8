"""What a finished searcher says about one claim, and on what grounds."""

from dataclasses import dataclass, field
from statistics import median_low
from typing import Generic

from properties.core.results import Json, Verdict
from properties.core.text import counted
from properties.statistical.confirmation import Confirmation
from properties.statistical.experiment import Case
from properties.statistical.search import CaseSearch
from properties.statistical.sequential import detectable_rate, least_rate, rate_interval

POWER = 0.9


@dataclass(frozen=True)
class Finding(Generic[Case]):
    """`case` and `seed` are those of a failed or unfinished trial. The evidence leaves them out."""

    verdict: Verdict
    evidence: str
    case: Case | None = None
    seed: int | None = None
    details: Json = field(default_factory=dict)


def finding(searcher: CaseSearch[Case], claim: str, scope: str) -> Finding[Case]:
    """`scope` says what was searched, as in "40 problems"."""
    totals_seen = [record.totals for record in searcher.runner.records]
    runs = sum(totals.runs for totals in totals_seen)
    judged = runs - sum(totals.idle[claim] for totals in totals_seen)
    details: Json = {"cases": len(searcher.searched), "runs": judged}
    if rates := searcher.surveyed.get(claim):
        details["failure_rates"] = [
            {"delta": delta, "failures": totals.failures[claim], "runs": totals.runs}
            for delta, totals in rates
        ]
    if confirmation := searcher.confirmer.refuted.get(claim):
        return _tested(searcher, claim, confirmation, Verdict.REFUTED, details)
    if confirmation := searcher.confirmer.doubted.get(claim):
        return _tested(searcher, claim, confirmation, Verdict.UNDECIDED, details)
    if not runs:
        return Finding(Verdict.UNDECIDED, "there was no valid case to try")
    if not judged:
        return Finding(Verdict.SKIPPED, f"none of {counted(runs, 'run')} put it to the test")
    return _supported(searcher, claim, f"{counted(judged, 'run')} on {scope}", details)


def unfinished(searcher: CaseSearch[Case]) -> Finding[Case] | None:
    """The smallest case on which a trial reached a limit, if there is one."""
    stopped = [record for record in searcher.runner.records if record.totals.stops]
    if not stopped:
        return None
    smallest = min(stopped, key=lambda record: searcher.experiment.cells(record.case))
    (seed, limit, _), *_ = smallest.totals.stops
    stops = sum(len(record.totals.stops) for record in stopped)
    runs = sum(record.totals.runs for record in searcher.runner.records)
    evidence = f"{stops:,} of {counted(runs, 'run')} did not finish: {limit}"
    return Finding(Verdict.UNDECIDED, evidence, smallest.case, seed, {"unfinished": stops})


def percent(rate: float) -> str:
    return f"{100 * rate:.3g}%"


def _tested(
    searcher: CaseSearch[Case],
    claim: str,
    confirmation: Confirmation[Case],
    verdict: Verdict,
    details: Json,
) -> Finding[Case]:
    failures, runs = confirmation.totals.failures[claim], confirmation.totals.runs
    (seed, fault), delta = (
        confirmation.totals.examples[claim],
        searcher.experiment.allowed(confirmation.case, claim),
    )
    if delta == 0:
        return Finding(verdict, fault, confirmation.case, seed, details)
    least, budget = least_rate(failures, runs, confirmation.level), searcher.confirmer.false_alarm
    certainty = (
        f"and at least {percent(least)} within the false-alarm budget of {budget:g}"
        if verdict is Verdict.REFUTED
        else "which is suspicious but no proof (more effort may give one)"
    )
    evidence = (
        f"failed {failures:,} of {counted(runs, 'fresh run')}: {percent(failures / runs)}, "
        f"{certainty}; {percent(delta)} is allowed\nin one of them {fault}"
    )
    test = {"delta": delta, "failures": failures, "runs": runs, "least_rate": least}
    return Finding(verdict, evidence, confirmation.case, seed, details | {"confirmation": test})


def _supported(searcher: CaseSearch[Case], claim: str, basis: str, details: Json) -> Finding[Case]:
    counting = [record for record in searcher.searched if searcher.suspicion(record, claim) > 0]
    if not counting:
        return Finding(Verdict.SUPPORTED, f"held in all {basis}", details=details)
    # The search gave the most runs to what came closest to failing.
    hardest = max(counting, key=lambda r: (r.totals.failures[claim] > 0, r.totals.runs))
    failures, runs = hardest.totals.failures[claim], hardest.totals.runs
    delta = searcher.experiment.allowed(hardest.case, claim)
    caught = detectable_rate(runs, delta, searcher.confirmer.next_level, POWER)
    typical = median_low(record.totals.runs for record in counting)
    shown = rate_interval(0, typical, 2 * (1 - POWER))[1]
    power = f"would have caught a rate of {percent(caught)}" if caught < 1 else "prove little"
    evidence = (
        f"no case was found to fail more often than δ, in {basis}\n"
        f"the case tried hardest failed {failures:,} of {counted(runs, 'run')}, where "
        f"{percent(delta)} is allowed; so many runs {power}"
    )
    if len(counting) > 1:
        evidence += (
            f"\na typical case had {counted(typical, 'run')}, "
            f"in which a rate below {percent(shown)} can go unseen"
        )
    test = {"delta": delta, "failures": failures, "runs": runs, "detectable_rate": caught}
    return Finding(Verdict.SUPPORTED, evidence, details=details | {"hardest": test})
