"""What `run` and `compare` return: independent runs of a learner, none of them left out."""

import statistics
from collections import Counter
from dataclasses import asdict, dataclass, field
from typing import Literal

import numpy as np

from properties.core.display import Displayable
from properties.core.results import Json
from properties.core.version import __version__
from properties.statistical.sequential import rate_interval

Outcome = Literal["accurate", "inaccurate", "crashed", "invalid", "unfinished"]


@dataclass(frozen=True)
class PhaseSummary:
    epsilon: float
    """ε_k."""
    candidates: int | None
    """|V_k|, or None for an infinite class."""
    sampled_mass: float
    """In a phase that is `reported`, the mass on which the earlier candidates differ."""
    labels: int
    reported: bool = False
    """Whether it is known only from the learner's calls of `task.report`."""


@dataclass(frozen=True)
class Trial:
    """One run. With no valid answer it has a `fault`, and the labels that it had bought by then."""

    outcome: Outcome
    labels: int
    distinct_labels: int
    excess_error: float | None
    hypothesis: int | None
    """The answer's index, on a finite problem."""
    fault: str | None
    phases: tuple[PhaseSummary, ...]
    seconds: float = field(compare=False)

    def to_json(self) -> Json:
        """All but the time, so that one seed gives one output."""
        kept = {key: value for key, value in vars(self).items() if key != "seconds"}
        return kept | {"phases": [asdict(phase) for phase in self.phases]}


@dataclass(frozen=True)
class Runs(Displayable):
    """One learner on one problem, at one ε and δ."""

    problem: str
    algorithm: str
    assume: str
    constants: str | None
    promised: bool
    """Whether the learner promises (ε, δ) on this problem."""
    epsilon: float
    delta: float
    seed: int
    notes: tuple[str, ...]
    runs: tuple[Trial, ...] = field(default=(), repr=False)
    floor: float | None = field(default=None, compare=False)
    """In `compare`, a lower bound on the mean labels of any learner that is told the same."""
    _panel: int = field(default=0, compare=False, repr=False)
    _value: float = field(default=0.0, compare=False, repr=False)
    """In `compare`, the problem's place in the list, and the value of the swept setting."""

    @property
    def floor_multiple(self) -> float | None:
        """The mean labels, as a multiple of the floor."""
        mean = statistics.fmean(run.labels for run in self.runs)
        return mean / self.floor if self.floor else None

    @property
    def failures(self) -> int:
        """The runs that gave no hypothesis within ε of the best, for whatever reason."""
        return sum(run.outcome != "accurate" for run in self.runs)

    @property
    def failure_interval(self) -> tuple[float, float]:
        """The exact 95% interval for the failure rate (Clopper–Pearson)."""
        return rate_interval(self.failures, len(self.runs))

    @property
    def label_quartiles(self) -> tuple[float, float, float]:
        low, median, high = np.percentile([float(run.labels) for run in self.runs], [25, 50, 75])
        return float(low), float(median), float(high)

    @property
    def median_distinct_labels(self) -> float:
        return float(statistics.median(run.distinct_labels for run in self.runs))

    @property
    def seconds(self) -> float:
        """The median time of a run."""
        return statistics.median(run.seconds for run in self.runs)

    @property
    def exit_status(self) -> int:
        """A miss of ε alone is 0: a share δ of the runs may miss."""
        outcomes = {run.outcome for run in self.runs}
        if self.promised and outcomes & {"crashed", "invalid"}:
            return 1
        return 0 if outcomes and outcomes <= {"accurate", "inaccurate"} else 3

    def to_json(self) -> Json:
        return _envelope("run", self) | self._summary() | {"runs": [r.to_json() for r in self.runs]}

    def _summary(self) -> Json:
        low, median, high = self.label_quartiles
        return {
            "algorithm": self.algorithm,
            "assume": self.assume,
            "constants": self.constants,
            "promised": self.promised,
            "epsilon": self.epsilon,
            "trials": len(self.runs),
            "median_labels": median,
            "label_quartiles": [low, high],
            "median_distinct_labels": self.median_distinct_labels,
            "failures": self.failures,
            "failure_rate": self.failures / len(self.runs),
            "failure_interval": list(self.failure_interval),
            "outcomes": dict(Counter(run.outcome for run in self.runs)),
        }


@dataclass(frozen=True)
class BoundCurve:
    """A number of labels for each value of the sweep, to draw beside the measured ones."""

    name: str
    labels: dict[float, float]
    learner: str | None = None
    """Who declared it."""


@dataclass(frozen=True)
class Panel:
    """One of the problems of a comparison."""

    problem: str
    bounds: tuple[BoundCurve, ...]
    floors: tuple[BoundCurve, ...]


@dataclass(frozen=True)
class Contest(Displayable):
    """Several learners side by side: a row for each problem, learner and value of the sweep."""

    problem: str
    delta: float
    seed: int
    notes: tuple[str, ...]
    sweep: str = "epsilon"
    """The setting that varies."""
    _panels: tuple[Panel, ...] = field(default=(), repr=False)
    rows: tuple[Runs, ...] = field(default=(), repr=False)

    @property
    def bounds(self) -> tuple[BoundCurve, ...]:
        return tuple(bound for panel in self._panels for bound in panel.bounds)

    @property
    def exit_status(self) -> int:
        statuses = {row.exit_status for row in self.rows}
        return 1 if 1 in statuses else max(statuses, default=3)

    def to_json(self) -> Json:
        more = ("seconds", "problem", "delta", "floor", "floor_multiple")
        rows = [
            row._summary() | {key: getattr(row, key) for key in more} | {"value": row._value}
            for row in self.rows
        ]
        bounds = [
            {
                "problem": panel.problem,
                "name": bound.name,
                "labels": [*map(list, bound.labels.items())],
            }
            for panel in self._panels
            for bound in (*panel.bounds, *panel.floors)
        ]
        return _envelope("compare", self) | {"sweep": self.sweep, "rows": rows, "bounds": bounds}


def _envelope(command: str, value: Runs | Contest) -> Json:
    return {
        "version": __version__,
        "command": command,
        "problem": value.problem,
        "seed": value.seed,
        "delta": value.delta,
        "notes": list(value.notes),
    }
