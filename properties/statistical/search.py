"""The search: many cases a little, then ever more runs on those that come closest to failing."""

import math
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Generic

from properties.core.search import Search
from properties.runtime.workers import Workers
from properties.statistical.batches import Totals
from properties.statistical.confirmation import Confirmer
from properties.statistical.experiment import Case, Experiment
from properties.statistical.runner import Record, Runner

KEPT = 1 / 3
"""The share of the cases that goes on to the next round."""
CLEAR_NATS = 7.0
"""With this much evidence, a suspect is tested before the search is over."""
FAINT_NATS = -1.0
"""At the end, any suspect with this much is."""
VARIED = 6
"""So many of the leading cases are varied, after each of the first rounds."""
AFTER_A_REFUTATION = 0.25
"""The verdict is known by then, so the other claims get this share of their work."""


class CaseSearch(Generic[Case]):
    """One command's search. Every `share` is of `seconds`, which is in counted seconds."""

    def __init__(
        self, experiment: Experiment[Case], search: Search, seconds: float, workers: Workers
    ) -> None:
        self.experiment = experiment
        self.runner = Runner(experiment, search.seed, seconds * search.effort, workers)
        self.confirmer = Confirmer(self.runner, search.false_alarm)
        self.searched: list[Record[Case]] = []
        self.surveyed: dict[str, list[tuple[float, Totals]]] = {}
        """For each claim and each δ, fresh runs on the case that looked worst."""

    def screen(self, cases: Iterable[Case], share: float) -> list[Record[Case]]:
        """Try cases once each, until they or the share run out."""
        self.runner.doing = "screening cases"
        start, cases = self.runner.spent, iter(cases)
        screened: list[Record[Case]] = []
        while not self.runner.stalled and self.runner.spent - start <= self._seconds(share):
            if not (chunk := list(islice(cases, min(16, len(screened) + 1)))):
                break
            screened += self.runner.admit(chunk)
        self.searched += screened
        return screened

    def pursue(self, records: Sequence[Record[Case]], share: float) -> None:
        """Successive halving: each round costs the same, and has a third of the cases."""
        rounds = max(1, math.ceil(math.log(max(1, len(records) / 2), 1 / KEPT)))
        field, met = list(records), list(records)
        for number in range(rounds):
            self.settle(CLEAR_NATS)
            if self.runner.stalled or len(self.confirmer.refuted) == len(self.experiment.claims):
                return
            if number:
                # A case that was dropped comes back when those that passed it turn out to be safe.
                field = self._ranked(met)[: max(2, math.ceil(len(records) * KEPT**number))]
            if 1 < number < 4:
                varied = self._variations(field[: min(VARIED, len(field) // 4)], share / rounds / 4)
                field, met = field + varied, met + varied
            self._spread(field, share / rounds)
        self.settle(CLEAR_NATS)

    def survey(self, share: float) -> None:
        """For each δ, run the case that looks worst on fresh seeds, so as to measure its rate."""
        worst: dict[str, dict[float, Record[Case]]] = {}
        for claim in self.experiment.claims:
            for record in sorted(self.searched, key=lambda record: self.suspicion(record, claim)):
                if self.suspicion(record, claim) > 0 and not record.totals.stops:
                    delta = self.experiment.allowed(record.case, claim)
                    worst.setdefault(claim, {})[delta] = record
        chosen = dict.fromkeys(r for by_delta in worst.values() for r in by_delta.values())
        fresh = {} if self.runner.stalled else self._spread(list(chosen), share)
        for claim, by_delta in worst.items():
            measured = ((delta, fresh.get(by_delta[delta])) for delta in sorted(by_delta))
            self.surveyed[claim] = [(d, totals) for d, totals in measured if totals and totals.runs]

    def settle(self, nats: float = FAINT_NATS) -> None:
        """Put the strongest suspects, of those with this much evidence, to the test."""
        while suspects := [
            (found, -index, claim)
            for index, record in enumerate(self.runner.records)
            for claim in record.totals.failures
            if self.confirmer.would_test(record, claim)
            and (found := self.confirmer.evidence(record, claim)) >= nats
        ]:
            _, index, claim = max(suspects)
            self.confirmer.test_suspect(self.runner.records[-index], claim)

    def suspicion(self, record: Record[Case], claim: str) -> float:
        """An optimistic estimate of the failure rate over δ; 0 where there is nothing to count."""
        delta, totals = self.experiment.allowed(record.case, claim), record.totals
        if delta == 0 or totals.idle[claim] == totals.runs:
            return 0.0
        failures = totals.failures[claim] + 0.15
        return (failures + math.sqrt(failures)) / (totals.runs * delta + 1)

    def _ranked(self, records: list[Record[Case]]) -> list[Record[Case]]:
        open_claims = [
            claim for claim in self.experiment.claims if claim not in self.confirmer.refuted
        ]
        return sorted(
            (record for record in records if not record.totals.stops),
            key=lambda record: -max(self.suspicion(record, claim) for claim in open_claims),
        )

    def _variations(self, leaders: list[Record[Case]], share: float) -> list[Record[Case]]:
        families = [self.experiment.nearby(r.case, r.first_seed + r.used) for r in leaders]
        return self.screen(
            (case for cases in zip(*families, strict=False) for case in cases), share
        )

    def _spread(self, records: list[Record[Case]], share: float) -> dict[Record[Case], Totals]:
        self.runner.doing = "searching"
        each = self._seconds(share) / max(1, len(records))
        return self.runner.run((record, self.runner.affordable(record, each)) for record in records)

    def _seconds(self, share: float) -> float:
        return share * self.runner.seconds * (AFTER_A_REFUTATION if self.confirmer.refuted else 1)
