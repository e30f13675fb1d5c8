"""Test a suspect on fresh seeds, shrink it, and test what is left again."""

import math
from copy import deepcopy
from dataclasses import dataclass
from typing import Generic

from properties.statistical.batches import Totals
from properties.statistical.experiment import Case
from properties.statistical.runner import Record, Runner
from properties.statistical.sequential import divergence, evidence

LEAST_RUNS = 60
"""Whatever they cost: enough to refute a gross failure."""
PROBE_NATS = 4.0
"""Shrinking only proposes, so it asks for little evidence."""
DOUBT_NATS = math.log(1000)
"""A suspect with this much is always tested. A test that ends there leaves the claim undecided."""
RETRIAL = 2
"""Its test may have so many times its runs, so that what the search can see can be confirmed."""


@dataclass(frozen=True)
class Confirmation(Generic[Case]):
    """Failures on one case, and the level of the test that they were put to."""

    case: Case
    totals: Totals
    level: float


class Confirmer(Generic[Case]):
    """The k-th test has the level α/(k(k + 1)), so all together err with probability at most α."""

    def __init__(self, runner: Runner[Case], false_alarm: float) -> None:
        self.runner, self.false_alarm = runner, false_alarm
        self.refuted: dict[str, Confirmation[Case]] = {}
        self.doubted: dict[str, Confirmation[Case]] = {}
        self.tests = 0
        self._tested: dict[tuple[Record[Case], str], float] = {}
        """The records that were tested, with their runs then if they were clear suspects."""
        self._allowance = max(0.4 * runner.seconds, min(4.0, 4 * runner.seconds))
        self._wasted = 0.0

    @property
    def next_level(self) -> float:
        return self.false_alarm / ((self.tests + 1) * (self.tests + 2))

    def evidence(self, record: Record[Case], claim: str) -> float:
        totals = record.totals
        return evidence(totals.failures[claim], totals.runs, self._allowed(record, claim))

    def would_test(self, record: Record[Case], claim: str) -> bool:
        """Whether the failures are a proof, or frequent enough for a test to stand a chance."""
        failures, runs = record.totals.failures[claim], record.totals.runs
        if not failures or claim in self.refuted:
            return False
        if self._is_clear(record, claim):
            return runs > RETRIAL * self._tested.get((record, claim), 0)
        if (record, claim) in self._tested:
            return False
        gain = divergence(failures / runs, self._allowed(record, claim))
        hopeful = gain * self._most_runs(record) >= -0.4 * math.log(self.next_level)
        return hopeful and self._wasted < self._allowance / 3

    def test_suspect(self, suspect: Record[Case], claim: str) -> None:
        self.runner.doing, start = f"confirming {claim}", self.runner.spent
        self._tested[suspect, claim] = suspect.totals.runs if self._is_clear(suspect, claim) else 0
        if (confirmation := self._confirm(suspect, claim)) is None:
            self._wasted += self.runner.spent - start
            return
        self.runner.doing = f"shrinking {claim}"
        smallest = self._shrink(suspect, claim, confirmation.totals)
        shrunk = None if smallest is suspect else self._confirm(smallest, claim)
        self.refuted[claim] = shrunk or confirmation

    def _confirm(self, suspect: Record[Case], claim: str) -> Confirmation[Case] | None:
        case = self.runner.experiment.rigorous(suspect.case, claim)
        if self._allowed(suspect, claim) == 0:
            # One failure is a proof, even if the trial cannot repeat it.
            return Confirmation(case, suspect.totals, 0)
        level = self.next_level
        self.tests += 1
        least = suspect.totals.runs * self._is_clear(suspect, claim)
        record = self._test(case, claim, -math.log(level), least=least)
        confirmation = Confirmation(case, deepcopy(record.totals), level)
        if self.evidence(record, claim) < -math.log(level):
            if self._is_clear(record, claim):
                self.doubted.setdefault(claim, confirmation)
            return None
        # The test has decided. Where runs are cheap, some more give a better estimate of the rate.
        more = min(record.totals.runs + 200, self.runner.affordable(record, self._allowance / 40))
        self.runner.run([(record, more)])
        still = self.evidence(record, claim) >= -math.log(level)
        return Confirmation(case, deepcopy(record.totals), level) if still else confirmation

    def _shrink(self, current: Record[Case], claim: str, seen: Totals) -> Record[Case]:
        rate, delta = seen.failures[claim] / seen.runs, self._allowed(current, claim)
        # A smaller case may fail less often, but not so rarely that it cannot be confirmed.
        if delta == 0:
            runs = min(math.ceil(8 / rate), 2000)
        else:
            needed = 2.5 * (PROBE_NATS + 2) / divergence(rate, delta)
            runs = int(min(max(LEAST_RUNS, needed), self._most_runs(current) / 5))
        end = self.runner.spent + 0.6 * self._allowance
        while True:
            for case in self.runner.experiment.smaller(current.case):
                if self.runner.spent > end or self.runner.stalled:
                    return current
                probe = self._test(case, claim, PROBE_NATS, most=runs)
                if self.evidence(probe, claim) >= PROBE_NATS:
                    current = probe
                    break
            else:
                return current

    def _test(
        self, case: Case, claim: str, nats: float, least: int = 0, most: float = math.inf
    ) -> Record[Case]:
        """Run a case afresh until the evidence reaches `nats`, or can no longer be hoped to.

        Hope is not given up before `least` runs.
        """
        (record,) = self.runner.admit([case])
        self._tested[record, claim] = math.inf
        totals, delta = record.totals, self._allowed(record, claim)
        most = min(most, max(RETRIAL * least, self._most_runs(record)))
        while not totals.stops and (left := int(most - totals.runs)) > 0:
            failures, runs = totals.failures[claim], totals.runs
            missing = nats - self.evidence(record, claim)
            optimistic = min(1.0, (failures + 2.5 * math.sqrt(failures) + 3) / runs)
            if missing <= 0 or (runs >= least and left * divergence(optimistic, delta) < missing):
                break
            self.runner.run([(record, min(left, max(4, runs // 3)))])
        return record

    def _is_clear(self, record: Record[Case], claim: str) -> bool:
        return self.evidence(record, claim) >= DOUBT_NATS

    def _most_runs(self, record: Record[Case]) -> int:
        return max(LEAST_RUNS, self.runner.affordable(record, self._allowance))

    def _allowed(self, record: Record[Case], claim: str) -> float:
        return self.runner.experiment.allowed(record.case, claim)
