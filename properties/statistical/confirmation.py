"""Test a suspect on fresh seeds, shrink it, and test what is left again."""

import math
from copy import deepcopy
from dataclasses import dataclass
from typing import Generic

from impl.tilt import Tilt
from properties.core.shrinking import shrunk
from properties.statistical.experiment import Case
from properties.statistical.runner import Record, Runner
from properties.statistical.totals import Totals

LEAST_RUNS = 60
"""Whatever they cost: enough to refute a gross failure."""
SHRINKING_NATS = 4.0
"""Shrinking only proposes, so it asks for little evidence."""
CLEAR_NATS = math.log(1000)
"""A suspect with this much is always tested. A test that ends there leaves the claim undecided."""
LEANING_NATS = 1.5
"""A test that has this much when its runs are used up gets more."""
RETRIAL, EXTENSION = 2, 3
"""A test may have so many times its suspect's runs, and so many times that if it leans."""


@dataclass(frozen=True)
class Confirmation(Generic[Case]):
    """Failures on one case, and the level of the test that they were put to."""

    case: Case
    tilt: Tilt | None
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
        return record.totals.sample(claim).evidence(self._allowed(record, claim))

    def would_test(self, record: Record[Case], claim: str) -> bool:
        """Whether the failures are a proof, or frequent enough for a test to stand a chance."""
        sample, delta = record.totals.sample(claim), self._allowed(record, claim)
        if claim in self.refuted or sample.rate <= delta:
            return False
        if self._is_clear(record, claim):
            return sample.runs > RETRIAL * self._tested.get((record, claim), 0)
        if (record, claim) in self._tested or self._wasted >= self._allowance / 2:
            return False
        reachable = sample.gain(delta) * self._most_runs(record)
        return reachable >= -0.2 * math.log(self.next_level)

    def test_suspect(self, suspect: Record[Case], claim: str) -> None:
        self.runner.doing, start = f"confirming {claim}", self.runner.spent
        self._tested[suspect, claim] = suspect.totals.runs if self._is_clear(suspect, claim) else 0
        if (confirmation := self._confirm(suspect, claim)) is None:
            self._wasted += self.runner.spent - start
            return
        self.runner.doing = f"shrinking {claim}"
        symptom = confirmation.totals.examples[claim].symptom
        smallest = self._shrink(suspect, claim, confirmation.totals, symptom)
        again = None if smallest is suspect else self._confirm(smallest, claim)
        is_alike = again and again.totals.examples[claim].symptom == symptom
        self.refuted[claim] = again if again and is_alike else confirmation

    def _confirm(self, suspect: Record[Case], claim: str) -> Confirmation[Case] | None:
        case, delta = (
            self.runner.experiment.rigorous(suspect.case, claim),
            self._allowed(suspect, claim),
        )
        if delta == 0:
            # One failure is a proof, even if the trial cannot repeat it.
            return Confirmation(case, None, suspect.totals, 0)
        level, is_clear = self.next_level, self._is_clear(suspect, claim)
        self.tests += 1
        least = suspect.totals.runs if is_clear else 0
        record = self._test(case, suspect, claim, -math.log(level), least=least)
        confirmation = Confirmation(case, suspect.tilt, deepcopy(record.totals), level)
        if self.evidence(record, claim) < -math.log(level):
            # Fresh runs that only add to a clear suspicion do not clear the case.
            both = deepcopy(suspect.totals)
            both.add(record.totals)
            grew = is_clear and both.sample(claim).evidence(delta) > self.evidence(suspect, claim)
            if claim in record.totals.examples and (grew or self._is_clear(record, claim)):
                self.doubted.setdefault(claim, confirmation)
            return None
        # The test has decided. Where runs are cheap, some more give a better estimate of the rate.
        more = min(record.totals.runs + 200, self.runner.affordable(record, self._allowance / 40))
        self.runner.run([(record, more)])
        if self.evidence(record, claim) < -math.log(level):
            return confirmation
        return Confirmation(case, suspect.tilt, deepcopy(record.totals), level)

    def _shrink(
        self, current: Record[Case], claim: str, seen: Totals, symptom: str
    ) -> Record[Case]:
        sample, delta = seen.sample(claim), self._allowed(current, claim)
        # A smaller case may fail less often, but not so rarely that it cannot be confirmed.
        if delta == 0:
            runs = min(math.ceil(8 / sample.rate), 2000)
        else:
            needed = 6 * (SHRINKING_NATS + 3) / sample.gain(delta)
            runs = int(min(max(LEAST_RUNS, needed), self._most_runs(current) / 5))
        end = self.runner.spent + 0.6 * self._allowance

        def fails(case: Case) -> bool:
            nonlocal current
            smaller = self._test(case, current, claim, SHRINKING_NATS, most=runs)
            is_clear = self.evidence(smaller, claim) >= SHRINKING_NATS
            if is_alike := is_clear and smaller.totals.examples[claim].symptom == symptom:
                current = smaller
            return is_alike

        runner = self.runner
        shrunk(
            current.case,
            runner.experiment.smaller,
            fails,
            lambda: runner.spent > end or runner.stalled,
        )
        return current

    def _test(
        self,
        case: Case,
        like: Record[Case],
        claim: str,
        nats: float,
        least: int = 0,
        most: float = math.inf,
    ) -> Record[Case]:
        """Run a case afresh, tilted like a record, until the evidence reaches `nats` or cannot.

        It does not give up before `least` runs.
        """
        self.runner.admit([(case, like.tilt)])
        record = self.runner.records[-1]
        self._tested[record, claim] = math.inf
        totals, delta = record.totals, self._allowed(record, claim)
        usual = min(most, max(RETRIAL * least, self._most_runs(record)))
        weight = like.totals.sample(claim).top_weight
        while totals.runs and not totals.stops:
            sample = totals.sample(claim)
            evidence, runs = sample.evidence(delta), sample.runs
            left = int(min(most, usual * (EXTENSION if evidence >= LEANING_NATS else 1)) - runs)
            hoped = sample.optimistic(
                max(sample.top_weight, weight if runs < LEAST_RUNS else 0) or weight
            )
            if evidence >= nats or left <= 0:
                break
            if runs >= least and EXTENSION * left * hoped.gain(delta) < nats - evidence:
                break
            if not self.runner.run([(record, min(left, max(4, runs // 3)))])[record].runs:
                break
        return record

    def _is_clear(self, record: Record[Case], claim: str) -> bool:
        return self.evidence(record, claim) >= CLEAR_NATS

    def _most_runs(self, record: Record[Case]) -> int:
        return max(LEAST_RUNS, self.runner.affordable(record, self._allowance))

    def _allowed(self, record: Record[Case], claim: str) -> float:
        return self.runner.experiment.allowed(record.case, claim)
