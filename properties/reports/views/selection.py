"""The result of `select`."""

from collections.abc import Iterator

import numpy as np

from properties.core.text import counted
from properties.experiments.selection.result import Selection
from properties.reports.document import Block, Cell, Chart, Document, Series, Span, Table
from properties.statistical.sequential import rate_interval

MOST_MODELS = 10
"""A terminal lists this many models."""


def of_selection(found: Selection, full: bool) -> Document:
    name, chance = found.names[found.best], f"{1 - found.delta:.15g}"
    labels = f"{found.labels:,} of {counted(found._rows, 'row')}"
    blocks: list[Block] = [
        f"With {labels} labelled, {name} leads. With probability {chance}, its error on the pool "
        f"is at most {_rounded_up(found.excess_bound)} above that of the best model, and the best "
        f"is among the {len(found.survivors):,} of {counted(len(found.names), 'model')} that are "
        "still in the race.",
        _standings(found, full),
    ]
    if full:
        blocks += _charts(found)
    if found._runs:
        blocks.append(_trials(found))
    if found.done:
        summary = [f"Choose {name}: it is within ε = {found.epsilon:g} of the best."]
    else:
        to_go = f"About {counted(found.labels_to_go, 'label')} to go for ε = {found.epsilon:g}."
        summary = [f"{to_go} {found._next_step}".strip()]
    return Document("select", found._pool, found.seed, blocks, summary, found.notes)


def _rounded_up(bound: float) -> str:
    """Three digits, and never less than the bound."""
    short = float(f"{bound:.3g}")
    return f"{short if short >= bound else short + 10 ** (np.floor(np.log10(bound)) - 2):.3g}"


def _standings(found: Selection, full: bool) -> Table:
    ranked = sorted(found._standings, key=lambda each: each.column != found.best)
    shown = ranked if full else ranked[:MOST_MODELS]
    columns = ["model", "mistakes on the labels", "in the race"]
    rows: list[list[Cell]] = [
        [found.names[s.column], s.mistakes, "yes" if s.survives else "no"] for s in shown
    ]
    if not full:
        title = "Models" if len(shown) == len(ranked) else f"The first {len(shown)} models"
        return Table("models", title, columns, rows)
    bounds = found._certificate()
    return Table(
        "certificate",
        "The certificate",
        [*columns, "if it is the best, the leader's excess error is at most"],
        [[*row, bounds[each.column]] for row, each in zip(rows, shown, strict=True)],
    )


def _charts(found: Selection) -> Iterator[Chart]:
    labels, bounds, survivors = zip(*found._history(), strict=True)
    target = Series("ε", [labels[0], labels[-1]], [found.epsilon] * 2, style="dashed")
    series = [Series("the leader's bound", labels, bounds, 0), target]
    yield Chart("bound", "The bound on the excess error", "labels", "excess error", series)
    yield Chart(
        "race", "The race", "labels", "models", [Series("in the race", labels, survivors, 0)]
    )


def _trials(found: Selection) -> Table:
    runs = found._runs
    low, middle, high = np.percentile([run.labels for run in runs], [25, 50, 75]).tolist()
    failures = sum(run.excess_error > found.epsilon for run in runs)
    interval = Span(*rate_interval(failures, len(runs)))
    worst = max(run.excess_error for run in runs)
    return Table(
        "trials",
        "Against all the labels",
        ("runs", "median labels", "quartiles", "worst excess error", "failures", "95% interval"),
        [(len(runs), middle, Span(low, high), worst, failures, interval)],
    )
