"""What `select` returns."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from typing import NamedTuple

from properties.core.display import Displayable
from properties.core.results import Json
from properties.core.version import __version__


class Standing(NamedTuple):
    column: int
    mistakes: int
    """On the rows that have a label."""
    survives: bool


class Progress(NamedTuple):
    labels: int
    excess_bound: float
    survivors: int


@dataclass(frozen=True)
class SelectionRun:
    """One whole run on a pool whose labels are all known."""

    best: str
    labels: int
    excess_error: float
    excess_bound: float


@dataclass(frozen=True)
class Selection(Displayable):
    """Where the choice stands. With probability 1 − δ, every such statement on a pool is true."""

    done: bool
    """Whether `excess_bound` is at most ε."""
    best: int
    """The position of the leader's column among the predictions."""
    labels: int
    """The number of rows that have a label."""
    excess_bound: float
    """The leader's error on the pool is at most this far above that of the best model."""
    survivors: tuple[int, ...]
    """The columns that may still be the best."""
    labels_to_go: int
    """A rough estimate."""
    epsilon: float
    delta: float
    seed: int
    notes: tuple[str, ...]
    names: tuple[str, ...] = field(repr=False)
    _pool: str = field(repr=False)
    _rows: int = field(repr=False)
    _standings: tuple[Standing, ...] = field(repr=False)
    _certificate: Callable[[], dict[int, float]] = field(repr=False, compare=False)
    """For each column, the most by which the leader's error can exceed its own."""
    _history: Callable[[], list[Progress]] = field(repr=False, compare=False)
    _next_step: str = field(default="", repr=False)
    _runs: tuple[SelectionRun, ...] = field(default=(), repr=False)

    @property
    def exit_status(self) -> int:
        return 0 if self.done else 3

    def to_json(self) -> Json:
        plain = ("done", "labels", "excess_bound", "labels_to_go", "epsilon", "delta", "seed")
        return {
            "version": __version__,
            "command": "select",
            "best": self.names[self.best],
            "best_position": self.best,
            "survivors": [self.names[column] for column in self.survivors],
            **{key: getattr(self, key) for key in plain},
            "notes": list(self.notes),
            **({"runs": list(map(asdict, self._runs))} if self._runs else {}),
        }
