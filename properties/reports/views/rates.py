"""Failure rates against δ."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from properties.core.results import Json
from properties.reports.document import Chart, Series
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
    if not (rates := [rate for rate in rates if rate["rate"] > 0 and rate["delta"] < 1]):
        return None
    x = [rate["delta"] for rate in rates]
    y, low, high = (
        [rate[key] / rate["delta"] for rate in rates] for key in ("rate", "low", "high")
    )
    # A logarithmic axis cannot reach a lower end of 0.
    low = [max(end, middle / 100) for end, middle in zip(low, y, strict=True)]
    measured = Series("on the hardest case found", x, y, 0, "points", low, high)
    allowed = Series("allowed", [min(x) / 2, min(1, 2 * max(x))], [1, 1], style="dashed")
    axis = "failure rate over δ, with its 95% interval"
    return Chart(name, title, "δ", axis, [measured, allowed], log_x=True, log_y=True)


def failure_chart(name: str, title: str, counts: Sequence[FailureCount]) -> Chart:
    observed = rate_series("observed", [count.delta for count in counts], counts, 0)
    least, most = min(observed.x), max(observed.x)
    log_x = most > 20 * least > 0
    deltas = np.geomspace(least, most).tolist() if log_x else [0, min(1, 1.5 * most)]
    allowed = Series("allowed: δ", deltas, deltas, style="dashed")
    return Chart(name, title, "δ", AXIS, [observed, allowed], log_x=log_x)
