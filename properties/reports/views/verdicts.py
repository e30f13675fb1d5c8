"""The report of `check`, `verify`, `audit` or `replay`."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate

from properties.core.results import Json, Report, Result, Verdict
from properties.reports.document import (
    Block,
    Cell,
    Chart,
    Command,
    Document,
    Entries,
    Formula,
    Series,
    Table,
    Toned,
)
from properties.reports.views.rates import multiples_chart
from properties.reports.views.witness import picture_of

_COLUMNS = (
    "verdict",
    "id",
    "statement",
    "ranges",
    "reading",
    "over",
    "note",
    "evidence",
    "source",
    "replay",
)
MAX_NESTING, MAX_TYPESET = 8, 3000
"""Matplotlib's parser is slow on longer formulas, and overflows the stack on deeper ones."""
_KNOWN = "refuted as recorded"
_URGENCY = ("refuted", "undecided", _KNOWN, "proved", "supported", "skipped")


def of_report(report: Report, full: bool, replays: Mapping[int, str]) -> Document:
    numbered = list(enumerate(report.results))
    if full:
        # What needs attention comes first. A known misprint stays beside its mended form.
        numbered.sort(key=lambda pair: min(_URGENCY.index(_kind(pair[1])), _URGENCY.index(_KNOWN)))
    blocks: list[Block] = [entries(numbered, full, replays)]
    if full:
        for number, (_, result) in enumerate(numbered, start=1):
            blocks += _figures(result, number)
    counts = Counter(map(_kind, report))
    summary = [
        Toned(f"{counts[kind]} {kind}", "known" if kind == _KNOWN else kind)
        for kind in _URGENCY
        if counts[kind]
    ]
    return Document(
        report.command,
        report.subject,
        report.seed,
        blocks,
        summary or ["nothing was evaluated"],
        report.notes,
    )


def entries(
    numbered: Sequence[tuple[int, Result]], full: bool, replays: Mapping[int, str]
) -> Entries:
    """These results with all their evidence. Each comes with its position in the report."""
    rows = [_row(result, full, replays.get(at)) for at, result in numbered]
    used = [index for index in range(len(_COLUMNS)) if index < 2 or any(r[index] for r in rows)]
    columns = [_COLUMNS[index] for index in used]
    return Entries("verdicts", "Verdicts", columns, [[row[i] for i in used] for row in rows])


def _kind(result: Result) -> str:
    return _KNOWN if result.expected and result.verdict is Verdict.REFUTED else result.verdict.value


def _row(result: Result, full: bool, replay: str | None) -> list[Cell]:
    kind, world = _kind(result), result.details.get("over")
    # A property's id is a sentence, and enough while it holds. A claim's is only a name.
    told = full or world or kind in ("refuted", "undecided")
    return [
        Toned(result.verdict.value, "known" if kind == _KNOWN else kind),
        result.id,
        *(_statement(result, typeset=full) if told else [None] * 3),
        f"over {world}" if world not in (None, "numbers") else None,
        result.details.get("note"),
        result.evidence
        + ("\nthe claim records this refutation as expected" if kind == _KNOWN else ""),
        result.source if told else None,
        Command(replay) if replay else None,
    ]


def _statement(result: Result, *, typeset: bool) -> list[Cell]:
    """The statement, the ranges of its variables, and what else was read into it."""
    if "reading" not in result.details:
        conditions = result.details.get("assume", ())
        return [
            result.statement + (f", if {' and '.join(conditions)}" if conditions else ""),
            None,
            None,
        ]
    lines, forms = result.details["reading"].splitlines(), result.details["latex"]
    cells: list[Cell] = [
        Formula(text, latex) if typeset and can_typeset(latex) else text
        for text, latex in zip(lines, forms, strict=False)
    ]
    return [*[*cells, None][:2], "\n".join(lines[len(forms) :])]


def can_typeset(latex: str) -> bool:
    marks = re.findall(r"[{}]|\\left|\\right", latex)
    depths = accumulate(1 if mark in ("{", r"\left") else -1 for mark in marks)
    return latex.isascii() and len(latex) <= MAX_TYPESET and max(depths, default=0) <= MAX_NESTING


def _figures(result: Result, number: int) -> Iterator[Block]:
    """Their files are numbered as the rows of the verdicts, since an id is no safe name."""
    if result.witness and (picture := picture_of(result.witness, f"{number}-witness")):
        yield picture
    if proof := result.details.get("proof"):
        yield Table(f"{number}-proof", f"Proof of {result.id}", ["step"], [[x] for x in proof])
    rates, title = result.details.get("failure_rates", ()), f"Failure rate against δ: {result.id}"
    if chart := multiples_chart(f"{number}-failures", title, rates):
        yield chart
    if plot := result.details.get("plot"):
        yield sides_chart(f"{number}-sides", result, plot)
    if sweep := result.details.get("sweep"):
        title = f"Labels against 1/ε: {result.id}"
        bound = "its bound"
        if "implied_constant" in result.details:
            bound += " × the implied constant"
        series = list(_curves(sweep, bound))
        yield Chart(f"{number}-labels", title, "1/ε", "labels", series, log_x=True, log_y=True)


def sides_chart(name: str, result: Result, plot: Json) -> Chart:
    x, left, right = plot["x"], plot["left"], plot["right"]
    series = [Series("left side", x, left, 0), Series("right side", x, right, 1, "dashed")]
    if plot["marked"] in x:
        at, label = (
            x.index(plot["marked"]),
            "witness" if result.witness or "counterexample" in result.details else "tightest point",
        )
        series.append(Series(label, [x[at]] * 2, [left[at], right[at]], None, "points"))
    log_x, log_y = (0 < 200 * min(values) < max(values) for values in (x, left + right))
    title = " ".join(filter(None, (f"Both sides of {result.id}", plot["place"])))
    return Chart(name, title, plot["name"], "value", series, log_x, log_y)


def _curves(sweep: list[dict[str, float]], bound: str) -> Iterator[Series]:
    names = list(dict.fromkeys(point.get("series") for point in sweep))
    for color, name in enumerate(names):
        points = sorted((p for p in sweep if p.get("series") == name), key=lambda p: -p["epsilon"])
        x = [1 / point["epsilon"] for point in points]
        yield Series(str(name or "measured"), x, [point["labels"] for point in points], color)
        if bounded := [point for point in points if point.get("bound") is not None]:
            x = [1 / point["epsilon"] for point in bounded]
            yield Series(bound, x, [point["bound"] for point in bounded], color, "dashed")
