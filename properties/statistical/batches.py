"""Run trials on one case, and count what they cost.

Work is priced in *counted seconds*, from the function calls that a trial makes. Unlike time, that
count is the same under any load and on any worker, so the seed alone decides the result.
"""

import gc
import math
import sys
import time
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from impl.tilt import Tilt
from properties.runtime.child import begin_step
from properties.runtime.pickling import Reused
from properties.runtime.process import Stopped
from properties.statistical.experiment import Case, Experiment, Outcome
from properties.statistical.totals import Totals

SECONDS_PER_TRIAL = 330e-6
"""Above the true overhead, so that a cheap trial gets its verdict sooner than a costly one."""
SECONDS_PER_STEP = 0.4e-6
SECONDS_PER_CELL = 5e-9
CELLS_THAT_DOUBLE_A_STEP = 30_000
TILTED_STEP = 1.5
"""A tilt works on arrays through operators, which are not counted as steps."""
HIDDEN_WORK = 30
"""A backstop: a trial that takes this many times its price is priced by the clock."""


class BatchRequest(NamedTuple):
    case: Reused[Any]
    tilt: Tilt | None
    seeds: range


@dataclass(frozen=True)
class Batch:
    totals: Totals
    seconds: float
    """By the clock."""
    traces: tuple[Hashable, ...]
    """Of the first trial, and of its repetition if it was priced."""
    price: float = 0
    clocked: bool = False


def run_batch(
    experiment: Experiment[Case], request: BatchRequest, profiler: Callable[..., None] | None = None
) -> Batch:
    """Run a trial for each seed, until one reaches a limit."""
    case, tilt = request.case.value, request.tilt
    totals, traces, start, patience = Totals(), [], time.monotonic(), experiment.patience(case)
    # A tilted run may be too unlikely to hold against a claim that has no δ, such as not crashing.
    weighed = [claim for claim in experiment.claims if 0 < experiment.allowed(case, claim) < 1]
    unweighed = [claim for claim in experiment.claims if claim not in weighed]
    with _profiled_by(profiler):
        for step, seed in enumerate(request.seeds):
            begin_step(patience, step)
            outcome = experiment.trial(case, seed, tilt)
            if tilt:
                faults = {claim: f for claim, f in outcome.faults.items() if claim in weighed}
                outcome = replace(outcome, faults=faults, idle=[*{*outcome.idle, *unweighed}])
            elif step == 0 and outcome.limit is None:
                traces.append(outcome.trace())
            totals.add_trial(seed, outcome)
            if totals.stops:
                break
    begin_step(math.inf)
    return Batch(totals, time.monotonic() - start, tuple(traces))


def price_trial(experiment: Experiment[Case], request: BatchRequest) -> Batch:
    """Run one trial twice, and count the steps of the second, when imports and caches are warm."""
    first = run_batch(experiment, request)
    if first.totals.stops:
        return first
    steps, start = 0, time.thread_time()

    def count(frame: object, event: str, argument: object) -> None:
        nonlocal steps
        steps += 1

    again = run_batch(experiment, request, count)
    busy, cells = (
        min(time.thread_time() - start, first.seconds),
        experiment.cells(request.case.value),
    )
    work = steps * SECONDS_PER_STEP * (1 + cells / CELLS_THAT_DOUBLE_A_STEP)
    price = (
        SECONDS_PER_TRIAL + cells * SECONDS_PER_CELL + work * (TILTED_STEP if request.tilt else 1)
    )
    clocked = busy > HIDDEN_WORK * price + 0.02
    # Coarse, so that a stray step in some library changes nothing.
    price = 2 ** (round(4 * math.log2(busy if clocked else price)) / 4)
    seconds, traces = first.seconds + again.seconds, first.traces + again.traces
    return Batch(first.totals, seconds, traces, price, clocked)


def stopped_batch(experiment: Experiment[Case], request: BatchRequest, stopped: Stopped) -> Batch:
    """The one trial that took its process down. Those before it in the batch are lost."""
    totals, claims, broken = Totals(), experiment.claims, experiment.crash_claim
    faults = {broken: stopped.reason} if stopped.crashed and broken and not request.tilt else {}
    idle = [claim for claim in claims if claim not in faults]
    outcome = Outcome(faults, idle, stopped.reason, symptom=stopped.reason)
    totals.add_trial(request.seeds[stopped.step], outcome)
    return Batch(totals, 0, ())


@contextmanager
def _profiled_by(profiler: Callable[..., None] | None) -> Iterator[None]:
    if profiler is None:
        yield
        return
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
