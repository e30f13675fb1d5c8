"""The search: many cases a little, then ever more runs on those that come closest to failing."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice, zip_longest
from random import Random
from typing import Generic, TypeVar

from properties.core.search import Search
from properties.runtime.workers import Workers
from properties.statistical import tilts
from properties.statistical.confirmation import CLEAR_NATS, Confirmer
from properties.statistical.experiment import Case, Experiment
from properties.statistical.runner import Candidate, Record, Runner
from properties.statistical.totals import Totals

Item = TypeVar("Item")

KEPT = 1 / 3
"""The share of the records that goes on to the next round."""
FAINT_NATS = -1.0
"""At the end, any suspect with this much evidence is tested."""
VARIED = 6
"""So many of the leading records are varied between rounds."""
AFTER_A_REFUTATION = 0.15
"""The verdict is known by then, so the other claims get this share of their work."""
MIXTURES = 30
"""The screening of tilts has room for at least so many."""
RAREST_PLAIN_RATE = 0.003
"""Plain runs that have not failed are ranked as if δ were at least this."""


class CaseSearch(Generic[Case]):
    """One command's search. Every `share` is of `seconds`, which is in counted seconds."""

    def __init__(
        self, experiment: Experiment[Case], search: Search, seconds: float, workers: Workers
    ) -> None:
        self.experiment = experiment
        self.runner = Runner(experiment, search.seed, seconds * search.effort, workers)
        self.confirmer = Confirmer(self.runner, search.false_alarm)
        self.searched: list[Record[Case]] = []
        self.measured: dict[str, list[tuple[Record[Case], Totals]]] = {}
        """For each claim and each δ, fresh runs on the record that looked worst."""

    def screen(self, cases: Iterable[Case], share: float) -> list[Record[Case]]:
        """Try cases once each in a plain run, until they or the share run out."""
        return self._screen(((case, None) for case in cases), share)

    def screen_tilted(self, plain: Sequence[Record[Case]], share: float) -> list[Record[Case]]:
        """Try tilts on cases that were screened, in their order, until the share runs out."""
        offers = [self._first_tilts(record) for record in plain if not record.totals.stops]
        # A case's later tilts come up as often as a later case's first one.
        ordered = sorted(
            ((1 + turn) ** 1.5 * (1 + place), place, turn)
            for place, offer in enumerate(offers)
            for turn in range(len(offer))
        )
        return self._screen((offers[place][turn] for _, place, turn in ordered), share)

    def narrow(self, records: Sequence[Record[Case]], share: float) -> None:
        """Successive halving: each round costs the same, and has a third of the records."""
        rounds = max(1, math.ceil(math.log(max(1, len(records) / 2), 1 / KEPT)))
        field, met = list(records), list(records)
        for number in range(rounds):
            self.confirm(CLEAR_NATS)
            if self.runner.stalled or not self._open_claims:
                return
            if number:
                # A record that was dropped comes back when those that passed it turn out safe.
                field = self._ranked(met)[: max(2, math.ceil(len(records) * KEPT**number))]
                leaders = field[: min(VARIED, max(1, len(field) // 3))]
                offers = _interleaved(self._variations(leader) for leader in leaders)
                varied = self._screen(offers, share / rounds / 4)
                field, met = field + varied, met + varied
            self._spread(field, share / rounds)
        self.confirm(CLEAR_NATS)

    def measure(self, share: float) -> None:
        """For each claim and δ, run the record that looks worst on fresh seeds, to get its rate."""
        tilted = [record for record in self.searched if record.tilt and record.totals.weights]
        leaders = {max(tilted, key=lambda r: self._badness(r, c)): 0 for c in self._rated if tilted}
        moved = (
            self._moved(leader, case)
            for leader in leaders
            for case in self.experiment.at_other_deltas(leader.case)
        )
        self._spread(self._screen(moved, share / 4), share / 4)
        worst: dict[str, dict[float, Record[Case]]] = {claim: {} for claim in self._rated}
        for claim, by_delta in worst.items():
            judged = [r for r in self.searched if r.totals.judged(claim) and not r.totals.stops]
            for record in sorted(judged, key=lambda record: self._badness(record, claim)):
                by_delta[self.experiment.allowed(record.case, claim)] = record
        chosen = dict.fromkeys(r for by_delta in worst.values() for r in by_delta.values())
        fresh = self._spread(list(chosen), 0.75 * share)
        for claim, by_delta in worst.items():
            records = (by_delta[delta] for delta in sorted(by_delta))
            self.measured[claim] = [(r, fresh[r]) for r in records if fresh[r].judged(claim)]

    def confirm(self, nats: float = FAINT_NATS) -> None:
        """Put the strongest suspects, of those with this much evidence, to the test."""
        while suspects := [
            (found, -index, claim)
            for index, record in enumerate(self.runner.records)
            for claim in record.totals.weights
            if self.confirmer.would_test(record, claim)
            and (found := self.confirmer.evidence(record, claim)) >= nats
        ]:
            _, index, claim = max(suspects)
            self.confirmer.test_suspect(self.runner.records[-index], claim)

    @property
    def _open_claims(self) -> list[str]:
        return [claim for claim in self.experiment.claims if claim not in self.confirmer.refuted]

    @property
    def _rated(self) -> list[str]:
        """The claims that may fail in some runs."""
        cases = [record.case for record in self.searched[:1]]
        claims = self.experiment.claims
        return [claim for case in cases for claim in claims if self.experiment.allowed(case, claim)]

    def _screen(self, candidates: Iterable[Candidate[Case]], share: float) -> list[Record[Case]]:
        self.runner.doing = "screening cases"
        start, candidates = self.runner.spent, iter(candidates)
        screened: list[Record[Case]] = []
        while not self.runner.stalled and self.runner.spent - start <= self._seconds(share):
            if not (chunk := list(islice(candidates, min(24, len(screened) // 2 + 1)))):
                break
            screened += (admitted := self.runner.admit(chunk))
            # A mixture shows what it can do only when most of its plans have had a run.
            most = self._seconds(share) / MIXTURES
            mixed = [
                (r, max(len(r.tilt.plans), len(r.tilt.shifts)) - 1) for r in admitted if r.tilt
            ]
            self.runner.run((r, min(runs, self.runner.affordable(r, most))) for r, runs in mixed)
        self.searched += screened
        return screened

    def _suspicion(self, record: Record[Case], claim: str) -> float:
        """An optimistic estimate of the failure rate over δ; 0 where there is nothing to count."""
        delta, sample = self.experiment.allowed(record.case, claim), record.totals.sample(claim)
        if delta == 0 or not record.totals.judged(claim):
            return 0.0
        if record.tilt or delta == 1:
            # The first few weights usually fall far short of their mean.
            caution = math.exp(3 / sample.failures) if record.tilt and sample.weights else 1
            return (sample.rate + sample.standard_error) * caution / delta
        failures = sample.failures + 0.15
        delta = delta if sample.weights else max(delta, RAREST_PLAIN_RATE)
        return (failures + math.sqrt(failures)) / (sample.runs * delta + 1)

    def _badness(self, record: Record[Case], claim: str) -> tuple[float, bool, bool, int]:
        """A cautious estimate of the failure rate over δ. Ties go to failures, then to runs."""
        sample = record.totals.sample(claim)
        cautious = max(0, sample.rate - sample.standard_error - sample.top_weight / sample.runs)
        delta = self.experiment.allowed(record.case, claim)
        return cautious / delta, bool(sample.weights), not record.tilt, sample.runs

    def _ranked(self, records: list[Record[Case]]) -> list[Record[Case]]:
        """The claims take turns in naming their most suspicious record.

        A tilt at a tiny δ may be far from its best, so tilts are also ranked by ln(rate)/ln(δ).
        """
        running = [record for record in records if not record.totals.stops]
        rankings = []
        for claim in (claim for claim in self._rated if claim in self._open_claims):
            scores = {record: self._suspicion(record, claim) for record in running}
            rankings.append(sorted(filter(scores.get, running), key=lambda r: -scores[r]))
            exponents = {
                record: math.log(score) / math.log(self._delta(record.case))
                for record, score in scores.items()
                if record.tilt and score
            }
            rankings.append(sorted(exponents, key=exponents.__getitem__))
        return list(dict.fromkeys([*_interleaved(rankings), *running]))

    def _first_tilts(self, plain: Record[Case]) -> list[Candidate[Case]]:
        epsilon, delta = self.experiment.tolerance(plain.case), self._delta(plain.case)
        is_open = any(plain.totals.judged(c) for c in self._rated if c in self._open_claims)
        if delta in (0, 1) or not is_open:
            return []
        cuts, rng = self.experiment.cuts(plain.case), Random(plain.first_seed)
        offered = tilts.first_tilts(epsilon, delta, plain.totals, cuts, rng)
        return [(plain.case, tilt) for tilt in offered]

    def _variations(self, record: Record[Case]) -> Iterator[Candidate[Case]]:
        seed = record.first_seed + record.used
        cases = (self._moved(record, case) for case in self.experiment.nearby(record.case, seed))
        others = tilts.varied(record.tilt, record.totals, Random(seed)) if record.tilt else ()
        return _interleaved([((record.case, tilt) for tilt in others), cases])

    def _moved(self, record: Record[Case], case: Case) -> Candidate[Case]:
        """Another case, under the record's tilt."""
        epsilon = self.experiment.tolerance(case)
        tilt, deltas = record.tilt, (self._delta(record.case), self._delta(case))
        if tilt is None or (tilt.plans and epsilon is None) or not 0 < deltas[1] < 1:
            return case, None
        # A cut that was one of the old case's chances becomes the same one of the new case's.
        cuts = dict(zip(*map(self.experiment.cuts, (record.case, case)), strict=False))
        tilt = replace(tilt, cut=cuts.get(tilt.cut, tilt.cut))
        return case, tilts.moved(tilt, epsilon or 0, *deltas)

    def _delta(self, case: Case) -> float:
        return min((self.experiment.allowed(case, claim) for claim in self._rated), default=1)

    def _spread(self, records: list[Record[Case]], share: float) -> dict[Record[Case], Totals]:
        self.runner.doing = "searching"
        each = self._seconds(share) / max(1, len(records))
        return self.runner.run((record, self.runner.affordable(record, each)) for record in records)

    def _seconds(self, share: float) -> float:
        return share * self.runner.seconds * (AFTER_A_REFUTATION if self.confirmer.refuted else 1)


def _interleaved(sequences: Iterable[Iterable[Item]]) -> Iterator[Item]:
    return (item for item in chain.from_iterable(zip_longest(*sequences)) if item is not None)
