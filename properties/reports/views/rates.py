"""Failure rates against δ."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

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


def failure_chart(name: str, title: str, counts: Sequence[FailureCount]) -> Chart:
    observed = rate_series("observed", [count.delta for count in counts], counts, 0)
    least, most = min(observed.x), max(observed.x)
    log_x = most > 20 * least > 0
    deltas = np.geomspace(least, most).tolist() if log_x else [0, min(1, 1.5 * most)]
    allowed = Series("allowed: δ", deltas, deltas, style="dashed")
    return Chart(name, title, "δ", AXIS, [observed, allowed], log_x=log_x)
