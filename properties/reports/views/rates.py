"""Failure rates against δ."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from properties.core.results import Json
from properties.reports.document import Chart, Series
from properties.statistical.findings import FAINTEST
from properties.statistical.sequential import rate_interval

AXIS = "failure rate, with its 95% interval"


@dataclass(frozen=True)
class FailureCount:
    delta: float
    failures: int
    runs: int


def rate_series(
    label: str, x: Sequence[float], counts: Sequence[FailureCount], color: int
) -> Series:
    """Observed rates, with their exact 95% intervals."""
    low, high = zip(*(rate_interval(t.failures, t.runs) for t in counts), strict=True)
    return Series(label, x, [t.failures / t.runs for t in counts], color, "points", low, high)


def multiples_chart(name: str, title: str, rates: Sequence[Json]) -> Chart | None:
    """Failure rates as multiples of δ. A climb as δ falls shows a wrong logarithm."""
    plain = [r for r in rates if not r.get("tilted") and r["rate"] > 0 and r["delta"] < 1]
    tilted = [r for r in rates if r.get("tilted") and r["low"] >= FAINTEST * r["delta"]]
    series = []
    if plain:
        y, low, high = ([r[key] / r["delta"] for r in plain] for key in ("rate", "low", "high"))
        # A logarithmic axis cannot reach a lower end of 0.
        low = [max(end, middle / 100) for end, middle in zip(low, y, strict=True)]
        x = [rate["delta"] for rate in plain]
        series.append(Series("with its 95% interval", x, y, 0, "points", low, high))
    if tilted:
        x, y = [r["delta"] for r in tilted], [r["low"] / r["delta"] for r in tilted]
        series.append(Series("at least, by tilted runs", x, y, 1, "points"))
    if not (x := [rate["delta"] for rate in plain + tilted]):
        return None
    allowed = Series("allowed", [min(x) / 2, min(1, 2 * max(x))], [1, 1], style="dashed")
    axis = "failure rate over δ, on the hardest case found"
    return Chart(name, title, "δ", axis, [*series, allowed], log_x=True, log_y=True)


def failure_chart(name: str, title: str, counts: Sequence[FailureCount]) -> Chart:
    observed = rate_series("observed", [count.delta for count in counts], counts, 0)
    least, most = min(observed.x), max(observed.x)
    log_x = most > 20 * least > 0
    deltas = np.geomspace(least, most).tolist() if log_x else [0, min(1, 1.5 * most)]
    allowed = Series("allowed: δ", deltas, deltas, style="dashed")
    return Chart(name, title, "δ", AXIS, [observed, allowed], log_x=log_x)
