"""Hand out fresh seeds, spread trials over the workers, and keep the account of both."""

import math
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Generic

from properties.core import progress
from properties.core.seeds import derive_seed
from properties.runtime.process import Stopped
from properties.runtime.workers import Workers
from properties.statistical.batches import Batch, Totals, price_trial, run_batch, stopped_batch
from properties.statistical.experiment import Case, Experiment

BATCH_SECONDS = 0.5
SECONDS_PER_CASE = 1e-3
SECONDS_PER_NEW_CELL = 0.2e-6
SECONDS_PER_STOPPED_CALL = 20e-6
SECONDS_PER_STOP, SECONDS_PER_CRASH, SECONDS_PER_KILL = 0.01, 1.0, 20.0

GRACE_SECONDS = 45
SLOWEST_PACE = 4
"""A backstop: past the grace, prices rise if the clock runs this much faster than the count."""


@dataclass(eq=False)
class Record(Generic[Case]):
    """Everything that was seen on one case. Its n-th run has the seed `first_seed` + n."""

    case: Case
    first_seed: int
    totals: Totals = field(default_factory=Totals)
    traces: tuple[Hashable, ...] = ()
    used: int = 0
    unit: float = 0
    """Counted seconds for each unit of `_size`."""

    @property
    def price(self) -> float:
        """The counted seconds of a mean run."""
        return self.unit * _size(self.totals) / max(1, self.totals.runs)


class Runner(Generic[Case]):
    def __init__(
        self, experiment: Experiment[Case], seed: int, seconds: float, workers: Workers
    ) -> None:
        self.experiment, self.seed, self.seconds = experiment, seed, seconds
        self.records: list[Record[Case]] = []
        self.spent = 0.0
        self.clocked = False
        """Whether the clock, and not the count alone, has decided how much was tried."""
        self.doing = "searching"
        self._workers = workers
        self._runs, self._counted, self._elapsed, self._lost = 0, 0.0, 0.0, 0.0

    @property
    def stalled(self) -> bool:
        """Whether trials that did not end have used up a whole budget."""
        return self._lost > self.seconds

    def admit(self, cases: Sequence[Case], seeds: Sequence[int] = ()) -> list[Record[Case]]:
        """Try each case once, and learn its price."""
        seeds = seeds or [derive_seed(self.seed, len(self.records) + i) for i in range(len(cases))]
        orders = [(case, range(seed, seed + 1)) for case, seed in zip(cases, seeds, strict=True)]
        admitted = []
        for i, batch in self._in_turn(price_trial, orders):
            unit = batch.price / _size(batch.totals)
            record = Record(cases[i], seeds[i], traces=batch.traces, used=1, unit=unit)
            self.records.append(record)
            admitted.append(record)
            setup = SECONDS_PER_CASE + SECONDS_PER_NEW_CELL * self.experiment.cells(cases[i])
            self._charge(record, batch, setup + 2 * batch.price)
        return admitted

    def run(self, plan: Iterable[tuple[Record[Case], int]]) -> dict[Record[Case], Totals]:
        """So many runs on each case, with seeds never used before. Returns what they showed."""
        orders: list[tuple[Case, range]] = []
        owners: list[Record[Case]] = []
        fresh: dict[Record[Case], Totals] = {}
        for record, runs in plan:
            fresh[record] = Totals()
            if record.totals.stops:
                continue
            start, size = record.first_seed + record.used, math.ceil(BATCH_SECONDS / record.price)
            record.used += runs
            for offset in range(0, runs, size):
                orders.append(
                    (record.case, range(start + offset, start + min(offset + size, runs)))
                )
                owners.append(record)
        for i, batch in self._in_turn(run_batch, orders):
            fresh[owners[i]].add(batch.totals)
            self._charge(owners[i], batch)
        return fresh

    def repeat(self, records: Sequence[Record[Case]]) -> None:
        """Do the first run of each case again, and keep its trace. It is no new sample."""
        orders = [(r.case, range(r.first_seed, r.first_seed + 1)) for r in records]
        for i, batch in self._in_turn(run_batch, orders):
            records[i].traces += batch.traces
            records[i].totals.stops += batch.totals.stops

    def affordable(self, record: Record[Case], seconds: float) -> int:
        return int(seconds / (record.price * self._pace)) if record.price else 0

    @property
    def _pace(self) -> float:
        return max(1.0, (self._elapsed - GRACE_SECONDS) / (SLOWEST_PACE * self._counted + 1))

    def _in_turn(
        self, work: Callable[..., Batch], orders: Sequence[tuple[Case, range]]
    ) -> Iterator[tuple[int, Batch]]:
        """Numbered batches, in order. Once stalled, nothing more is waited for."""
        for number, batch in enumerate(self._workers.map(partial(work, self.experiment), orders)):
            if isinstance(batch, Stopped):
                self._lost += SECONDS_PER_CRASH if batch.crashed else SECONDS_PER_KILL
                batch = stopped_batch(self.experiment, orders[number][1], batch)
            self._lost += sum(
                SECONDS_PER_STOP + stop.calls * SECONDS_PER_STOPPED_CALL
                for stop in batch.totals.stops
            )
            yield number, batch
            if batch.totals.stops and self.stalled:
                return

    def _charge(self, record: Record[Case], batch: Batch, extra: float = 0) -> None:
        record.totals.add(batch.totals)
        if batch.totals.stops:
            return
        cost = record.unit * _size(batch.totals) + extra
        self._counted += cost
        self._elapsed += batch.seconds
        self.spent += cost * self._pace
        self.clocked |= batch.clocked or self._pace > 1
        self._runs += batch.totals.runs
        progress.step(f"{self.doing}, {self._runs:,} runs so far")


def _size(totals: Totals) -> int:
    """Runs differ in length, so their cost is taken to grow with their calls."""
    return totals.calls + 10 * totals.runs
