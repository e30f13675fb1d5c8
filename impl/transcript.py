"""What happened in one run, as the task saw it."""

import math
from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from impl.arrays import Counts, Floats, Mask
from impl.coins.shifting import Shifter
from impl.sampler import Sampler
from impl.sphere_sampler import SphereSampler
from impl.tilt import Plan, Shift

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
    sampler: Sampler | SphereSampler | None = None
    """It has the run's stages, and nature's part of the weight if the run was tilted."""
    shifter: Shifter | None = None
    """It has the part of the weight that comes from shifting the learner's coins."""
    tosses: int = 0
    coin_calls: int = 0
    """The random numbers that a shift could move, and the calls that gave them."""
    is_void: bool = False
    """Whether the learner read the state of tilted coins. Such a run counts for nothing."""

    @property
    def members(self) -> list[Plan | Shift]:
        """The parts of a tilt that this run followed."""
        parts = self.sampler and self.sampler.plan, self.shifter and self.shifter.shift
        return [part for part in parts if part]

    def log_weight(self) -> float:
        """ln(dP/dQ) of all that was handed out. The plan and the shift are independent."""
        parts = (part.log_weight() for part in (self.sampler, self.shifter) if part)
        return -math.inf if self.is_void else sum(parts)

    @property
    def distinct_labels(self) -> int:
        """The different points asked about. On a continuous domain no point comes twice."""
        return self.labels if self.asked is None else int(np.count_nonzero(self.asked))
