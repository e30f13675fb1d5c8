"""Hand out fresh seeds, spread trials over the workers, and keep the account of both."""

import math
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Generic

from impl.tilt import Tilt
from properties.core import progress
from properties.core.seeds import derive_seed
from properties.core.text import counted
from properties.runtime.pickling import Reused
from properties.runtime.process import Stopped
from properties.runtime.workers import Workers
from properties.statistical.batches import (
    Batch,
    BatchRequest,
    price_trial,
    run_batch,
    stopped_batch,
)
from properties.statistical.experiment import Case, Experiment
from properties.statistical.totals import Totals

BATCH_SECONDS = 0.5
GROUP = 32
"""So many short batches may go to a worker together."""
SECONDS_PER_CASE = 2e-3
SECONDS_PER_NEW_CELL = 0.4e-6
SECONDS_PER_STOPPED_CALL = 20e-6
SECONDS_PER_STOP, SECONDS_PER_CRASH, SECONDS_PER_KILL = 0.01, 1.0, 20.0
GRACE_SECONDS = 45
SLOWEST_PACE = 4
"""A backstop: past the grace, prices rise if the clock runs this much faster than the count."""

Candidate = tuple[Case, Tilt | None]


@dataclass(eq=False)
class Record(Generic[Case]):
    """Everything seen on one case under one tilt. Its n-th run has the seed `first_seed` + n."""

    sent: Reused[Case]
    tilt: Tilt | None
    first_seed: int
    totals: Totals = field(default_factory=Totals)
    traces: tuple[Hashable, ...] = ()
    used: int = 1
    unit: float = 0
    """Counted seconds for each unit of `_size`."""

    @property
    def case(self) -> Case:
        return self.sent.value

    @property
    def price(self) -> float:
        """The counted seconds of a mean run."""
        return self.unit * _size(self.totals) / max(1, self.totals.runs)

    def request(self, start: int, stop: int) -> BatchRequest:
        return BatchRequest(
            self.sent, self.tilt, range(self.first_seed + start, self.first_seed + stop)
        )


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
        self._sent: dict[int, Reused[Case]] = {}
        self._runs, self._counted, self._elapsed = 0, 0.0, 0.0
        self._lost = {False: 0.0, True: 0.0}
        """The work of the trials that did not end: of those that had to, and of the others."""

    @property
    def stalled(self) -> bool:
        """Whether trials that had to end, and did not, have used up a whole budget."""
        return self._lost[False] > self.seconds

    def is_optional(self, record: Record[Case]) -> bool:
        """Whether its trials may reach a limit without leaving the claims undecided."""
        return record.tilt is not None or self.experiment.is_optional(record.case)

    def admit(
        self, candidates: Sequence[Candidate[Case]], seeds: Sequence[int] = ()
    ) -> list[Record[Case]]:
        """Try each once, and learn its price."""
        start = len(self.records)
        seeds = seeds or [derive_seed(self.seed, start + i) for i in range(len(candidates))]
        records = [
            Record(self._sent.setdefault(id(case), Reused(case)), tilt, seed)
            for (case, tilt), seed in zip(candidates, seeds, strict=True)
        ]
        self.records += records
        for record, batch in self._in_turn(price_trial, [(r, r.request(0, 1)) for r in records]):
            record.traces, record.unit = batch.traces, batch.price / _size(batch.totals)
            setup = SECONDS_PER_CASE + SECONDS_PER_NEW_CELL * self.experiment.cells(record.case)
            self._charge(record, batch, setup + 2 * batch.price)
        return [record for record in records if record.totals.runs]

    def run(self, plan: Iterable[tuple[Record[Case], int]]) -> dict[Record[Case], Totals]:
        """So many runs on each record, with seeds never used before. Returns what they showed."""
        requests: list[tuple[Record[Case], BatchRequest]] = []
        fresh: dict[Record[Case], Totals] = {}
        for record, runs in plan:
            fresh[record] = Totals()
            if record.totals.stops:
                continue
            size, end = math.ceil(BATCH_SECONDS / record.price), record.used + runs
            for start in range(record.used, end, size):
                requests.append((record, record.request(start, min(start + size, end))))
            record.used = end
        for record, batch in self._in_turn(run_batch, requests):
            fresh[record].add(batch.totals)
            self._charge(record, batch)
        return fresh

    def repeat(self, records: Sequence[Record[Case]]) -> None:
        """Do the first run of each record again, and keep its trace. It is no new sample."""
        for record, batch in self._in_turn(run_batch, [(r, r.request(0, 1)) for r in records]):
            record.traces += batch.traces
            record.totals.stops += batch.totals.stops

    def affordable(self, record: Record[Case], seconds: float) -> int:
        return int(seconds / (record.price * self._pace)) if record.price else 0

    @property
    def _pace(self) -> float:
        return max(1.0, (self._elapsed - GRACE_SECONDS) / (SLOWEST_PACE * self._counted + 1))

    def _in_turn(
        self, work: Callable[..., Batch], requests: Sequence[tuple[Record[Case], BatchRequest]]
    ) -> Iterator[tuple[Record[Case], Batch]]:
        """The batches in order. Once its kind has lost a whole budget, a request is dropped."""
        while requests := [
            r for r in requests if self._lost[self.is_optional(r[0])] <= self.seconds
        ]:
            cost = max(record.price * len(request.seeds) for record, request in requests)
            together = min(GROUP, int(BATCH_SECONDS / cost)) if cost else GROUP
            sent = [request for _, request in requests]
            batches = self._workers.map_grouped(partial(work, self.experiment), sent, together)
            for done, ((record, request), batch) in enumerate(
                zip(requests, batches, strict=True), 1
            ):
                kind = self.is_optional(record)
                if isinstance(batch, Stopped):
                    self._lost[kind] += SECONDS_PER_CRASH if batch.crashed else SECONDS_PER_KILL
                    batch = stopped_batch(self.experiment, request, batch)
                for stop in batch.totals.stops:
                    self._lost[kind] += SECONDS_PER_STOP + stop.calls * SECONDS_PER_STOPPED_CALL
                yield record, batch
                if self._lost[kind] > self.seconds or done == len(requests):
                    requests = requests[done:]
                    break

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
        progress.step(f"{self.doing}, {counted(self._runs, 'run')} so far")


def _size(totals: Totals) -> int:
    """Runs differ in length, so their cost is taken to grow with their calls."""
    return totals.calls + 10 * totals.runs
