"""The results of `run` and `compare`."""

import math
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import groupby, zip_longest
from statistics import median, median_low

from properties.core.text import counted
from properties.experiments.runs import BoundCurve, Contest, PhaseSummary, Runs
from properties.reports.document import (
    Block,
    Cell,
    Chart,
    Document,
    Entries,
    Formula,
    Series,
    Span,
    Table,
    Toned,
    number,
)
from properties.reports.views import rates

MOST_RUNS = 20
"""A terminal lists this many runs one by one."""
MOST_FAULTS = 5
SYMBOLS = {"epsilon": "ε", "delta": "δ"}


def of_runs(result: Runs, full: bool) -> Document:
    constants = f" with {result.constants} constants" if result.constants else ""
    blocks: list[Block] = [
        f"{result.algorithm}{constants}, assuming {result.assume}, "
        f"at ε = {result.epsilon:g} and δ = {result.delta:g}"
        + ("" if result.promised else " (it promises nothing here)"),
        *_faults([result]),
    ]
    if phases := _typical_phases(result):
        blocks += _phase_blocks(phases, len(result.runs), full)
    if len(result.runs) > 1:
        blocks.append(_comparison([result], "Summary", ("learner", "ε", "seconds")))
        if full:
            count = rates.FailureCount(result.delta, result.failures, len(result.runs))
            blocks.append(rates.failure_chart("failures", "Failure rate against δ", [count]))
    if full or len(result.runs) <= MOST_RUNS:
        columns = ("run", "labels", "distinct labels", "excess error", "hypothesis", "outcome")
        rows = [
            (at, run.labels, run.distinct_labels, run.excess_error, run.hypothesis, run.outcome)
            for at, run in enumerate(result.runs, start=1)
        ]
        blocks.append(Table("runs", "Runs", columns, rows))
    return Document("run", result.problem, result.seed, blocks, [_outcome(result)], result.notes)


def of_contest(contest: Contest, full: bool) -> Document:
    blocks: list[Block] = []
    summary = []
    for at, rows in groupby(contest.rows, lambda row: row._panel):
        panel, results = contest._panels[at], list(rows)
        several, bounds = len(contest._panels) > 1, (*panel.bounds, *panel.floors)
        found = [*_panel_tables(contest.sweep, results, bounds, full), *_faults(results)]
        if full:
            found += _contest_charts(contest.sweep, results, bounds)
        blocks += [_of_problem(block, at, panel.problem) if several else block for block in found]
        summary.append(
            (f"On {panel.problem}: " if several else "") + _winner(contest.sweep, results)
        )
    ends = ".\n".join(summary)
    return Document("compare", contest.problem, contest.seed, blocks, [ends], contest.notes)


def _of_problem(block: Block, at: int, problem: str) -> Block:
    if isinstance(block, str):
        return block
    return replace(block, name=f"{at + 1}-{block.name}", title=f"{problem}: {block.title}")


def _panel_tables(
    sweep: str, rows: Sequence[Runs], bounds: Sequence[BoundCurve], full: bool
) -> Iterator[Table]:
    fixed = {"epsilon": f"ε = {rows[0].epsilon:g}", "delta": f"δ = {rows[0].delta:g}"}
    settings = " and ".join(text for name, text in fixed.items() if name != sweep)
    title, omitted = f"Labels up to each learner's own stop, at {settings}", []
    if not full and len({len(row.runs) for row in rows}) == 1:
        # That leaves room in 80 columns.
        title += f", in {counted(len(rows[0].runs), 'run')} each"
        omitted.append("runs")
    yield _comparison(rows, title, omitted, sweep)
    values = list(dict.fromkeys(row._value for row in rows))
    lines: list[list[Cell]] = [[b.name, *map(b.labels.get, values)] for b in bounds]
    for name, own in groupby(rows, lambda row: row.algorithm):
        if any((multiples := {row._value: row.floor_multiple for row in own}).values()):
            lines.append([f"mean of {name}, over its floor", *map(multiples.get, values)])
    if lines:
        columns = ["", *(f"{SYMBOLS.get(sweep, sweep)} = {number(value)}" for value in values)]
        yield Table("bounds", "Bounds on the labels", columns, lines)


def _winner(sweep: str, rows: Sequence[Runs]) -> str:
    """Few labels mean nothing from a learner that fails too often."""
    value = (min if sweep in SYMBOLS else max)(row._value for row in rows)
    rivals = [row for row in rows if row._value == value]
    at = f"At {SYMBOLS.get(sweep, sweep)} = {value:,.12g}"
    if len(rivals) == 1:
        return f"{at} and with {rivals[0].algorithm}, {_outcome(rivals[0])}"
    sound = [row for row in rivals if row.failures / len(row.runs) <= row.delta]
    if not sound:
        return f"{at} every learner failed in more than a share δ of its runs"
    least = min(row.label_quartiles[1] for row in sound)
    names = " and ".join(row.algorithm for row in sound if row.label_quartiles[1] == least)
    among = ""
    if sound != rivals:
        among = ", of the learners that failed in at most a share δ of their runs"
    return f"{at}{among}, {names} took the fewest labels: a median of {least:,.16g}"


def _outcome(result: Runs) -> str:
    typical = "a median of " if len(result.runs) > 1 else ""
    return (
        f"{len(result.runs) - result.failures:,} of {counted(len(result.runs), 'run')} ended "
        f"within ε of the best, with {typical}{result.label_quartiles[1]:,.16g} labels"
    )


def _typical_phases(result: Runs) -> list[PhaseSummary]:
    """Each figure's median over the runs that reached the phase."""
    typical = []
    for column in zip_longest(*(run.phases for run in result.runs)):
        phases = [phase for phase in column if phase]
        sizes = [phase.candidates for phase in phases if phase.candidates is not None]
        typical.append(
            PhaseSummary(
                median_low(phase.epsilon for phase in phases),
                median_low(sizes) if sizes else None,
                median(phase.sampled_mass for phase in phases),
                median_low(phase.labels for phase in phases),
                phases[0].reported,
            )
        )
    return typical


def _phase_blocks(phases: Sequence[PhaseSummary], runs: int, full: bool) -> Iterator[Block]:
    medians = f" (medians of {runs:,} runs)" if runs > 1 else ""
    numbered = dict(enumerate(phases, start=1))
    rows = [(k, p.epsilon, p.candidates, p.sampled_mass, p.labels) for k, p in numbered.items()]
    target, size = Formula("ε_k", r"\varepsilon_k"), Formula("|V_k|", "|V_k|")
    region = "mass in dispute before" if phases[0].reported else "mass sampled from"
    columns = ("phase", target, size, region, "labels")
    yield Table("phases", f"Phases{medians}", columns, rows, digits=4)
    if not full:
        return
    # An excess error is at most 1, whatever a learner reports.
    targets = [min(max(phase.epsilon, 0), 1) for phase in phases]
    series = [Series("target εₖ", list(numbered), targets, style="dashed")]
    if sampled := {k: phase.sampled_mass for k, phase in numbered.items() if phase.sampled_mass}:
        series.insert(0, Series(region, list(sampled), list(sampled.values()), 0))
    title = f"The shrinking region{medians}"
    yield Chart("region", title, "phase k", "probability", series, log_y=True)


def _comparison(
    results: Sequence[Runs], title: str, omitted: Collection[str], sweep: str = "epsilon"
) -> Table:
    rows: list[dict[str, Cell]] = []
    for result in results:
        low, middle, high = result.label_quartiles
        rows.append(
            {
                "learner": result.algorithm,
                SYMBOLS.get(sweep, sweep): result._value,
                "runs": len(result.runs),
                "median labels": middle,
                "quartiles": Span(low, high),
                "distinct points": result.median_distinct_labels,
                "failure rate": result.failures / len(result.runs),
                "95% interval": Span(*result.failure_interval),
                "seconds": float(f"{result.seconds:.2g}"),
            }
        )
    columns = [column for column in rows[0] if column not in omitted]
    return Table("summary", title, columns, [[row[column] for column in columns] for row in rows])


def _faults(results: Sequence[Runs]) -> Iterator[Block]:
    rows = []
    for result in results:
        faults = Counter((run.outcome, run.fault) for run in result.runs if run.fault)
        commonest = dict(faults.most_common(MOST_FAULTS))
        for (outcome, _), times in (faults - Counter(commonest)).items():
            others = outcome, "other messages, which `run --json` lists"
            commonest[others] = commonest.get(others, 0) + times
        runs = f"{counted(len(result.runs), 'run')} of {result.algorithm} at ε = {result.epsilon:g}"
        for (outcome, fault), times in commonest.items():
            tone = "undecided" if outcome == "unfinished" else "refuted"
            rows.append((Toned(outcome, tone), f"{times:,} of {runs}", fault))
    if rows:
        yield "A run with no valid answer counts as a failure, with the labels that it had bought:"
        yield Entries("faults", "Runs with no valid answer", ("outcome", "runs", "fault"), rows)


def _contest_charts(
    sweep: str, results: Sequence[Runs], bounds: Sequence[BoundCurve]
) -> Iterator[Chart]:
    def position(value: float) -> float:
        return 1 / value if sweep in SYMBOLS else value

    name = f"1/{SYMBOLS[sweep]}" if sweep in SYMBOLS else sweep
    allowed = {position(row._value): row.delta for row in results}
    log_x = sweep in SYMBOLS or max(allowed) >= 10 * min(allowed) > 0
    labels, failures = [], []
    for color, (learner, group) in enumerate(groupby(results, lambda row: row.algorithm)):
        rows = list(group)
        x = [position(row._value) for row in rows]
        low, middle, high = zip(*(row.label_quartiles for row in rows), strict=True)
        labels.append(Series(learner, x, middle, color, low=low, high=high))
        # Side by side, or equal rates would hide each other.
        beside = [at * 1.03**color if log_x else at + color * max(x) / 100 for at in x]
        counts = [rates.FailureCount(row.delta, row.failures, len(row.runs)) for row in rows]
        failures.append(rates.rate_series(learner, beside, counts, color))
    colors = {series.label: series.color for series in labels}
    for bound in bounds:
        if known := {position(at): y for at, y in bound.labels.items() if 0 < y < math.inf}:
            own = colors.get(bound.learner or "", len(labels))
            labels.append(Series(bound.name, list(known), list(known.values()), own, "dashed"))
    failures.append(Series("allowed: δ", list(allowed), list(allowed.values()), style="dashed"))
    axis = "labels: median and quartiles"
    yield Chart("labels", f"Labels against {name}", name, axis, labels, log_x, log_y=True)
    yield Chart("failures", "Failure rate beside δ", name, rates.AXIS, failures, log_x)
