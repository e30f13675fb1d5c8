"""Run trials on one case, and count what they cost.

Work is priced in *counted seconds*, from the function calls that a trial makes. Unlike time, that
count is the same under any load and on any worker, so the seed alone decides the result.
"""

import gc
import math
import sys
import time
from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from properties.runtime.child import begin_step
from properties.runtime.process import Stopped
from properties.statistical.experiment import Case, Experiment, Outcome

SECONDS_PER_TRIAL = 330e-6
"""Above the true overhead, so that a cheap trial gets its verdict sooner than a costly one."""
SECONDS_PER_STEP = 0.4e-6
SECONDS_PER_CELL = 5e-9
CELLS_THAT_DOUBLE_A_STEP = 30_000

HIDDEN_WORK = 30
"""A backstop: a trial that takes this many times its price is priced by the clock."""


class Stop(NamedTuple):
    seed: int
    limit: str
    calls: int


@dataclass
class Totals:
    runs: int = 0
    calls: int = 0
    failures: Counter[str] = field(default_factory=Counter)
    idle: Counter[str] = field(default_factory=Counter)
    examples: dict[str, tuple[int, str]] = field(default_factory=dict)
    """For each claim, the seed and the story of its first failure."""
    stops: list[Stop] = field(default_factory=list)
    """The trials that reached a limit. They count among the runs."""

    def note(self, seed: int, outcome: Outcome) -> None:
        self.runs += 1
        self.calls += outcome.calls
        for claim in outcome.idle:
            self.idle[claim] += 1
        for claim, fault in outcome.faults.items():
            self.failures[claim] += 1
            self.examples.setdefault(claim, (seed, fault))
        if outcome.limit is not None:
            self.stops.append(Stop(seed, outcome.limit, outcome.calls))

    def add(self, other: "Totals") -> None:
        self.runs += other.runs
        self.calls += other.calls
        self.failures += other.failures
        self.idle += other.idle
        self.examples = other.examples | self.examples
        self.stops += other.stops


@dataclass(frozen=True)
class Batch:
    totals: Totals
    seconds: float
    """By the clock."""
    traces: tuple[Hashable, ...]
    """Of the first trial, and of its repetition if it was priced."""
    price: float = 0
    clocked: bool = False


def run_batch(experiment: Experiment[Case], order: tuple[Case, range]) -> Batch:
    """A trial for each seed, until one reaches a limit."""
    case, seeds = order
    return _batch(partial(experiment.trial, case), seeds, experiment.patience(case))


def price_trial(experiment: Experiment[Case], order: tuple[Case, range]) -> Batch:
    """Run one trial twice, and count the steps of the second, when imports and caches are warm."""
    first = run_batch(experiment, order)
    if first.totals.stops:
        return first
    case, seeds = order
    steps, start = 0, time.thread_time()

    def count(frame: object, event: str, argument: object) -> None:
        nonlocal steps
        steps += 1

    def counted_trial(seed: int) -> Outcome:
        with _profiled_by(count):
            return experiment.trial(case, seed)

    again = _batch(counted_trial, seeds, experiment.patience(case))
    busy, cells = min(time.thread_time() - start, first.seconds), experiment.cells(case)
    work = steps * SECONDS_PER_STEP * (1 + cells / CELLS_THAT_DOUBLE_A_STEP)
    price = SECONDS_PER_TRIAL + cells * SECONDS_PER_CELL + work
    clocked = busy > HIDDEN_WORK * price + 0.02
    # Coarse, so that a stray step in some library changes nothing.
    price = 2 ** (round(4 * math.log2(busy if clocked else price)) / 4)
    seconds, traces = first.seconds + again.seconds, first.traces + again.traces
    return Batch(first.totals, seconds, traces, price, clocked)


def _batch(trial: Callable[[int], Outcome], seeds: range, patience: float) -> Batch:
    totals, traces, start = Totals(), [], time.monotonic()
    for step, seed in enumerate(seeds):
        begin_step(patience, step)
        outcome = trial(seed)
        if step == 0 and outcome.limit is None:
            traces.append(outcome.trace())
        totals.note(seed, outcome)
        if totals.stops:
            break
    begin_step(math.inf)
    return Batch(totals, time.monotonic() - start, tuple(traces))


def stopped_batch(experiment: Experiment[Case], seeds: range, stopped: Stopped) -> Batch:
    """The one trial that took its process down. Those before it in the batch are lost."""
    totals, claims = Totals(), experiment.claims
    if stopped.crashed and experiment.crash_claim in claims:
        others = [claim for claim in claims if claim != experiment.crash_claim]
        outcome = Outcome({str(experiment.crash_claim): stopped.reason}, others, stopped.reason)
    else:
        outcome = Outcome(idle=claims, limit=stopped.reason)
    totals.note(seeds[stopped.step], outcome)
    return Batch(totals, 0, ())


@contextmanager
def _profiled_by(profiler: Callable[..., None]) -> Iterator[None]:
    # The collector runs finalizers, whose steps are not the trial's.
    collecting, outer = gc.isenabled(), sys.getprofile()
    gc.disable()
    sys.setprofile(profiler)
    try:
        yield
    finally:
        sys.setprofile(outer if callable(outer) else None)
        if collecting:
            gc.enable()
