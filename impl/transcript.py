"""What happened in one run, as the task saw it."""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from impl.arrays import Counts, Floats, Mask
from impl.sampler import Sampler

Examples = Counter[tuple[int, int]]
"""How often each labelled example (x, y) was bought."""


def examples_of(counts: Counts, positives: Counts) -> Examples:
    by_label = {1: positives.tolist(), -1: (counts - positives).tolist()}
    return Counter({(x, y): n for y, ns in by_label.items() for x, n in enumerate(ns) if n})


@dataclass(frozen=True)
class Reported:
    """A learner's promise: `candidates` holds an optimal hypothesis, and none above `excess`."""

    candidates: Mask
    excess: float
    labels: int
    """The labels bought until then."""


@dataclass(frozen=True)
class Noted:
    """A number that the learner recorded, and how many reports it had made by then."""

    name: str
    value: float
    reports: int


@dataclass(frozen=True)
class Round:
    """One batch of labels in a phase, drawn in proportion to pool × weights."""

    candidates: Mask
    pool: Floats
    """The distribution that the selector was given: D_X, or the unlabeled sample U_k."""
    guarantee: float
    weights: Floats
    sample: Examples


@dataclass(frozen=True)
class PhaseDetail:
    """All that the phase loop did in its phase `number`, on the way to its own `epsilon`."""

    number: int
    epsilon: float
    selections: tuple[Round, ...]
    """Each answer of the selector, used or not, as a round with no label."""
    rounds: tuple[Round, ...]
    bought: Examples
    """The labels of the rounds, and any that the rule bought from the task itself."""
    seen: Examples
    """The labels of the whole run so far."""
    answer: int | None = None
    """The hypothesis that the phase certified, which ends the run."""


@dataclass(frozen=True)
class PhaseRecord:
    target: float
    """ε_k: the excess error that the phase leaves at most."""
    candidates: int | None
    """|V_k|, or None for an infinite class."""
    sampled_mass: float
    """The mass of the region that the phase first sampled from; 0 if it was skipped."""
    labels: int
    survivors: Mask | None = None
    """V_k, if the phase loop made this record and the rounds were kept."""
    detail: PhaseDetail | None = None
    """Kept with `survivors`, and only on request: a round is as large as the problem."""


@dataclass
class Transcript:
    labels: int = 0
    calls: int = 0
    asked: Floats | None = None
    """Labels bought at each point of a finite problem."""
    examples: Examples = field(default_factory=Counter)
    """The labels themselves, if the rounds are kept."""
    outside_support: int | None = None
    """The first labelled point of mass zero."""
    outside_disagreement: int | None = None
    """The first labelled point outside DIS of the last report, if that is being watched."""
    reports: list[Reported] = field(default_factory=list)
    phases: list[PhaseRecord] = field(default_factory=list)
    notes: list[Noted] = field(default_factory=list)
    reads_table: bool = False
    sampler: Sampler | None = None
    """On a finite problem it has the run's stages, and its weight if the run was tilted."""

    @property
    def distinct_labels(self) -> int:
        """The different points asked about. On a continuous domain no point comes twice."""
        return self.labels if self.asked is None else int(np.count_nonzero(self.asked))
