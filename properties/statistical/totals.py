"""What a number of trials on one case have shown."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from impl.tilt import Plan, Shift
from properties.statistical.experiment import Outcome
from properties.statistical.sequential import Sample

STEPS_PER_NAT = 1024
"""A tilted run's weight is rounded down to this grid, so that equal ones are counted together."""
LOG_WEIGHTS = -300, 50
"""A larger weight is lowered to the upper end, and one below the lower end counts as 0."""


class Stop(NamedTuple):
    seed: int
    limit: str
    calls: int


class FailedRun(NamedTuple):
    weight: float
    seed: int
    fault: str
    symptom: str


@dataclass
class Totals:
    runs: int = 0
    calls: int = 0
    weights: defaultdict[str, Counter[float]] = field(default_factory=lambda: defaultdict(Counter))
    """For each claim, how many trials failed with each weight."""
    idle: Counter[str] = field(default_factory=Counter)
    examples: dict[str, FailedRun] = field(default_factory=dict)
    """For each claim, the first of its heaviest failures."""
    stops: list[Stop] = field(default_factory=list)
    """The trials that reached a limit. They count among the runs."""
    members: defaultdict[Plan | Shift, float] = field(default_factory=lambda: defaultdict(float))
    """The weight of the failures that each member of a tilt brought about."""
    stages: int = 0
    phases: int = 0
    tosses: int = 0
    coin_calls: int = 0
    """The most that a run had."""
    reads_table: bool = False
    largest: dict[str, float] = field(default_factory=dict)
    """For each claim with a bound, the largest share of it that a trial reached."""

    def sample(self, claim: str) -> Sample:
        return Sample(self.runs, self.weights.get(claim, {}))

    def judged(self, claim: str) -> int:
        return self.runs - self.idle[claim]

    def add_trial(self, seed: int, outcome: Outcome) -> None:
        transcript, sampler, weight = outcome.transcript, outcome.transcript.sampler, 1.0
        self.runs += 1
        self.calls += transcript.calls
        self.reads_table |= transcript.reads_table
        for claim in outcome.idle:
            self.idle[claim] += 1
        if sampler:
            self.stages = max(self.stages, sampler.stage)
            self.phases = max(self.phases, sampler.phase)
        self.tosses = max(self.tosses, transcript.tosses)
        self.coin_calls = max(self.coin_calls, transcript.coin_calls)
        if outcome.faults and (transcript.members or transcript.is_void):
            weight = _rounded_down(transcript.log_weight())
            for member in transcript.members:
                self.members[member] += weight
        self._raise_largest(outcome.shares)
        for claim, fault in outcome.faults.items():
            if amount := weight * outcome.amounts.get(claim, 1):
                self.weights[claim][amount] += 1
                self._offer(claim, FailedRun(amount, seed, fault, outcome.symptom))
        if outcome.limit is not None:
            self.stops.append(Stop(seed, outcome.limit, transcript.calls))

    def add(self, other: "Totals") -> None:
        self.runs += other.runs
        self.calls += other.calls
        self.idle += other.idle
        self.stops += other.stops
        self.stages, self.phases = max(self.stages, other.stages), max(self.phases, other.phases)
        self.tosses = max(self.tosses, other.tosses)
        self.coin_calls = max(self.coin_calls, other.coin_calls)
        self.reads_table |= other.reads_table
        self._raise_largest(other.largest)
        for claim, example in other.examples.items():
            self.weights[claim].update(other.weights[claim])
            self._offer(claim, example)
        for member, weight in other.members.items():
            self.members[member] += weight

    def heaviest(self) -> list[Plan | Shift]:
        """The members whose failures weighed most, down to a hundredth of the first."""
        least = max(self.members.values(), default=0) / 100
        heavy = (member for member, weight in self.members.items() if weight > least)
        return sorted(heavy, key=self.members.__getitem__, reverse=True)

    def _raise_largest(self, shares: Mapping[str, float]) -> None:
        for claim, share in shares.items():
            self.largest[claim] = max(share, self.largest.get(claim, 0))

    def _offer(self, claim: str, example: FailedRun) -> None:
        if claim not in self.examples or example.weight > self.examples[claim].weight:
            self.examples[claim] = example


def _rounded_down(log_weight: float) -> float:
    if not log_weight > LOG_WEIGHTS[0]:
        return 0.0
    return math.exp(math.floor(min(log_weight, LOG_WEIGHTS[1]) * STEPS_PER_NAT) / STEPS_PER_NAT)
