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
    labels: int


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
class Bound:
    """A number of labels for each ε, to draw beside the measured ones."""

    name: str
    labels: dict[float, float]
    learner: str | None = None
    """Who declared it."""


@dataclass(frozen=True)
class Contest(Displayable):
    """Several learners on one problem: a row for each learner and ε."""

    problem: str
    delta: float
    seed: int
    notes: tuple[str, ...]
    bounds: tuple[Bound, ...] = field(default=(), repr=False)
    rows: tuple[Runs, ...] = field(default=(), repr=False)

    @property
    def exit_status(self) -> int:
        statuses = {row.exit_status for row in self.rows}
        return 1 if 1 in statuses else max(statuses, default=3)

    def to_json(self) -> Json:
        rows = [row._summary() | {"seconds": row.seconds} for row in self.rows]
        return _envelope("compare", self) | {"rows": rows}


def _envelope(command: str, value: Runs | Contest) -> Json:
    return {
        "version": __version__,
        "command": command,
        "problem": value.problem,
        "seed": value.seed,
        "delta": value.delta,
        "notes": list(value.notes),
    }
