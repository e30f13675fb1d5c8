"""The report of a survey: in a terminal what needs a look, and on a page the paper in order."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from properties.core.results import Report, Result, Verdict
from properties.core.text import counted, listed
from properties.reports.document import (
    Block,
    Cell,
    Command,
    Document,
    Entries,
    Excerpt,
    Illustrated,
    Lines,
    Toned,
)
from properties.reports.views.verdicts import entries, of_report, sides_chart

_COLUMNS = ("verdict", "id", "statement", "evidence", "mark", "source")


def is_survey(report: Report) -> bool:
    """The results of an interrupted audit may not have their places yet."""
    marks = {result.details.get("marked") for result in report}
    return False in marks and None not in marks


def of_paper(report: Report, full: bool, replays: Mapping[int, str]) -> Document:
    whole, numbered = of_report(report, False, replays), list(enumerate(report))
    failing = [result for result in report if "counterexample" in result.details]
    skipped = [r for r in report if r.verdict is Verdict.SKIPPED and not r.details["marked"]]
    blocks: list[Block] = []
    if full:
        blocks += [f"Fails as read: {', '.join(result.source for result in failing)}"] * bool(
            failing
        )
        blocks.append(_in_order(numbered, replays))
    else:
        rows = [_row(r, r.statement, _of_failures(r), None) for r in failing]
        marked = [pair for pair in numbered if pair[1].details["marked"]]
        holding = [r for r in report if not r.details["marked"] and r not in (*failing, *skipped)]
        blocks += [Entries("failures", "Fails as read", _COLUMNS, rows)] * bool(rows)
        blocks += [entries(marked, False, replays)] * bool(marked)
        lines: list[list[Cell]] = [[_toned(r), r.id, _extent(r)] for r in holding]
        blocks += [Lines("judged", "Judged", ("verdict", "id", "steps"), lines)] * bool(lines)
    return replace(whole, blocks=[*blocks, *[_by_reason(skipped)] * bool(skipped)])


def _toned(result: Result) -> Toned:
    return Toned(result.verdict.value, result.verdict.value)


def _row(result: Result, statement: Cell, evidence: str, replay: str | None) -> list[Cell]:
    mark = result.details.get("mark", "")
    command = Command(mark or replay or "") if mark or replay else None
    return [
        _toned(result),
        result.id,
        statement,
        evidence.removesuffix(mark).rstrip(),
        command,
        result.source,
    ]


def _of_failures(result: Result) -> str:
    """Without the readings of the steps that do not fail."""
    kept, is_failing = [], True
    for line in result.evidence.splitlines():
        is_failing = (
            is_failing if line.startswith(" ") else not line.startswith("step") or "fails" in line
        )
        kept += [line] * (is_failing or not line.startswith(" "))
    return "\n".join(kept)


def _extent(result: Result) -> str:
    steps = result.details["steps"]
    judged = sum(step["verdict"] != "skipped" for step in steps)
    part = f"{judged} of {len(steps)} steps" if judged < len(steps) else counted(judged, "step")
    needs = " and ".join(dict.fromkeys(step["needs"] for step in steps if "needs" in step))
    return f"{part}, {result.source}" + f", if {needs}" * bool(needs)


def _in_order(numbered: Sequence[tuple[int, Result]], replays: Mapping[int, str]) -> Illustrated:
    rows, charts = [], {}
    for row, (at, result) in enumerate(
        sorted(numbered, key=lambda pair: pair[1].details["display"])
    ):
        details = result.details
        evidence = (
            f"{details['reading']}\n{result.evidence}"
            if details["marked"] and "reading" in details
            else result.evidence
        )
        rows.append(
            _row(result, Excerpt(result.statement, details["expanded"]), evidence, replays.get(at))
        )
        if plot := details.get("plot"):
            charts[row] = sides_chart(f"{row + 1}-sides", result, plot)
    return Illustrated("displays", "The displays, in order", _COLUMNS, rows, charts=charts)


def _by_reason(skipped: Sequence[Result]) -> Lines:
    groups: dict[str, list[Result]] = {}
    for result in skipped:
        groups.setdefault(result.details["reason"], []).append(result)
    has_files = len({result.details["file"] for result in skipped}) > 1
    rows: list[list[Cell]] = []
    for reason, results in sorted(groups.items(), key=lambda pair: -len(pair[1])):
        places = [
            f"{Path(r.details['file']).stem}:" * has_files + str(r.details["lines"][0])
            for r in results
        ]
        where = "" if has_files else "line " if len(places) == 1 else "lines "
        rows.append(
            [
                Toned(f"{len(results)} skipped", "skipped"),
                reason,
                where + listed(places, 1 if has_files else 3),
            ]
        )
    return Lines("skipped", "Skipped, by reason", ("count", "reason", "where"), rows)
