"""What `check` and `verify` print by default: a line where all is well, and the rest in full."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import groupby

from properties.core.results import Report, Result, Verdict
from properties.core.text import counted
from properties.reports.document import Block, Cell, Document, Lines, Toned
from properties.reports.views.verdicts import entries, of_report

ACCURACY = "excess-error-within-epsilon"
_WORST_FIRST = (
    Verdict.REFUTED,
    Verdict.UNDECIDED,
    Verdict.SUPPORTED,
    Verdict.PROVED,
    Verdict.SKIPPED,
)


def in_brief(report: Report, replays: Mapping[int, str]) -> Document:
    whole, numbered = of_report(report, False, replays), list(enumerate(report))
    if report.command == "check":
        if len(numbered) < 2:
            return whole
        rows = [_suite_line(suite, list(results)) for suite, results in groupby(report, _suite)]
        in_full = [pair for pair in numbered if pair[1].verdict in _WORST_FIRST[:2]]
        caveat = "A fault on a case unlike those tried could be missed."
    else:
        numbered.sort(key=lambda pair: pair[1].id != ACCURACY)
        tested = [pair for pair in numbered if pair[1].verdict is not Verdict.SKIPPED]
        if not any(_is_routine(result) for _, result in tested):
            return replace(whole, blocks=[entries(tested or numbered, False, replays)])
        rows = [_promise_line(result) for _, result in tested]
        in_full = [pair for pair in tested if not _is_routine(pair[1])]
        caveat = "A fault on a problem unlike those tried could be missed."
    blocks: list[Block] = [Lines("overview", "Overview", ("verdict", "name", "evidence"), rows)]
    if in_full:
        blocks.append(entries(in_full, False, replays))
    else:
        blocks.append(f"{caveat}\n--verbose shows how far each search went.")
    return replace(whole, blocks=blocks)


def _suite(result: Result) -> str:
    return str(result.details.get("suite", result.id))


def _suite_line(suite: str, results: Sequence[Result]) -> list[Cell]:
    counts = Counter(result.verdict for result in results)
    worst = min(counts, key=_WORST_FIRST.index)
    size = "1 property" if len(results) == 1 else f"{len(results):,} properties"
    if len(counts) > 1:
        size += ": " + ", ".join(f"{counts[v]} {v}" for v in _WORST_FIRST if counts[v])
    return [Toned(worst.value, worst.value), suite, size]


def _is_routine(result: Result) -> bool:
    """Whether all there is to say is that so many runs showed nothing."""
    details = result.details
    return result.verdict is Verdict.SUPPORTED and "runs" in details and "best" not in details


def _promise_line(result: Result) -> list[Cell]:
    details, remark = result.details, "see below"
    if _is_routine(result):
        remark = counted(details["runs"], "run")
        if result.id == ACCURACY and "cases" in details:
            remark += f" on {counted(details['cases'], 'case')}"
        if "worst_ratio" in details:
            remark += f", at most {details['worst_ratio']:.3g} × the bound"
    return [Toned(result.verdict.value, result.verdict.value), result.id, remark]
