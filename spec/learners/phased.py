"""Passive learning, DBAL and CBAL (Zhang 2017, "DBAL" and "CBAL: Algorithmic Framework").

The slides leave the sample sizes and the pruning test at O(·). Here they are the tight rules.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction

from spec.confidence import best_predictor
from spec.learners import rules
from spec.learners.oracle import Oracle, everywhere, leader, on_disagreement, whole_class
from spec.phases import Candidates, Round, members, pooled
from spec.problem import Problem, mistakes
from spec.reals import ln

Selector = Callable[[Candidates, Fraction], tuple[Fraction, ...]]
"""From V and a guarantee η to a weight for each point."""

_QUARTER = Fraction(1, 4)


def passive(
    problem: Problem, epsilon: Fraction, delta: Fraction, oracle: Oracle, *, realizable: bool
) -> int:
    """Query everywhere."""
    loop = _Loop(problem, epsilon, delta, oracle, lambda *_: everywhere(problem))
    return loop.run(realizable)


def dbal(
    problem: Problem, epsilon: Fraction, delta: Fraction, oracle: Oracle, *, realizable: bool
) -> int:
    """Query in DIS(V)."""
    loop = _Loop(problem, epsilon, delta, oracle, lambda v, _: on_disagreement(problem, v))
    return loop.run(realizable)


def cbal(
    problem: Problem,
    epsilon: Fraction,
    delta: Fraction,
    oracle: Oracle,
    *,
    realizable: bool,
    crp: Selector | None = None,
) -> int:
    """Query where the predictor of Algorithm CRP abstains.

    The best predictor is not unique, so `crp` may give the γ of another.
    """

    def gamma(candidates: Candidates, guarantee: Fraction) -> tuple[Fraction, ...]:
        return best_predictor(problem, members(problem, candidates), guarantee).gamma

    return _Loop(problem, epsilon, delta, oracle, crp or gamma, may_leak=True).run(realizable)


@dataclass
class _Loop:
    problem: Problem
    epsilon: Fraction
    delta: Fraction
    oracle: Oracle
    selector: Selector
    may_leak: bool = False

    def __post_init__(self) -> None:
        self.nats = ln(1 / rules.level(self.problem, self.delta))
        self.rounds: list[Round] = []
        self.proved = Fraction(1)
        self._keep(whole_class(self.problem))

    def run(self, realizable: bool) -> int:
        """Phases with ε_k = 2⁻ᵏ, down to ε: select, query, prune."""
        target, answer = Fraction(1), None
        while target > self.epsilon and answer is None:
            target = max(target / 2, self.epsilon)
            if self.proved > target and realizable:
                self._phase_without_noise(target)
            elif self.proved > target:
                answer = self._phase_with_noise(target)
            self.oracle.report(self.candidates, max(target, self.proved))
        if answer is None:
            return leader(self.problem, self.candidates, pooled(self.rounds))
        return answer

    def _phase_without_noise(self, target: Fraction) -> None:
        """Keep the version space, until Π s(ε_k) ≤ α."""
        problem, step, bought = self.problem, self._select(target), 0
        while self.proved > target and (chance := rules.sparing_chance(problem, step, target)):
            lacking = self.nats + sum(
                past.size * ln(rules.sparing_chance(problem, past, target)) for past in self.rounds
            )
            if lacking <= 0:
                break
            size = min(math.ceil(self.nats / 4) + bought, math.ceil(lacking / -ln(chance)))
            sample, bought = self._query(step, size).sample, bought + size
            self._keep(
                frozenset(i for i in self.candidates if not mistakes(problem.hypotheses[i], sample))
            )
            step = self._renewed(step)
        self.proved = min(self.proved, target)

    def _phase_with_noise(self, target: Fraction) -> int | None:
        """Keep a confidence set, until it meets ε_k or its leader is an answer."""
        step = self._select(self.epsilon)
        while True:
            now = rules.standing(
                self.problem, self.candidates, self.rounds, self.epsilon, self.delta
            )
            self._keep(now.survivors, now.survivor_excess)
            if now.leader_excess <= self.epsilon:
                return now.leader
            if self.proved <= target:
                return None
            step = self._renewed(step)
            self._query(step, self._noisy_batch(step.mass, now.leader_excess))

    def _noisy_batch(self, mass: Fraction, leader_excess: Fraction) -> int:
        growth = min(max(leader_excess / self.epsilon - 1, _QUARTER), Fraction(1))
        if self.rounds and mass < self.rounds[-1].mass * Fraction(999, 1000):
            growth = _QUARTER
        size = math.ceil(self.nats / 4 + growth * rules.exposure(self.rounds) * mass)
        most = math.ceil(2 * (1 + 1 / self.epsilon**2) * (self.nats + ln(2)))
        return min(size, most - sum(step.size for step in self.rounds))

    def _select(self, error: Fraction) -> Round:
        """Take η = e/4 only if that more than halves the selected mass."""
        whole = self._selection(Fraction(0))
        leaking = self._selection(error / 4) if self.may_leak else whole
        return leaking if leaking.mass < whole.mass / 2 else whole

    def _selection(self, guarantee: Fraction) -> Round:
        weights = self.selector(self.candidates, guarantee)
        return Round(self.candidates, self.problem.mass, guarantee, weights, {})

    def _renewed(self, step: Round) -> Round:
        return step if step.candidates == self.candidates else self._selection(step.guarantee)

    def _query(self, step: Round, n: int) -> Round:
        sample = self.oracle.label(self.oracle.draw(n, step.weights))
        self.rounds.append(replace(step, sample=sample))
        return self.rounds[-1]

    def _keep(self, candidates: Candidates, proved: Fraction = Fraction(1)) -> None:
        self.candidates = candidates
        self.proved = min(self.proved, proved, rules.diameter_bound(self.problem, candidates))
