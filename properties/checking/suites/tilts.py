"""A tilted task samples the law of docs/proofs/change-of-measure.md, and weighs it exactly.

Every verdict on a rare failure rests on these weights.
"""

import math
from dataclasses import replace
from itertools import islice

import numpy as np
from hypothesis import strategies as st

import spec
from impl.arrays import Floats
from impl.assumption import Assumption
from impl.problem import Problem
from impl.task import Conditions, Task
from impl.tilt import ALIKE, LARGEST_EXPONENT, Plan, Tilt
from properties.checking.suites.replay import on_grid
from properties.checking.suites.sampling import frequency_width
from properties.checking.universal import holds_for
from properties.core.comparisons import Comparison, close
from properties.core.tolerances import PROMISE_SLACK
from properties.problems.conversion import to_fast
from properties.problems.strategies import problems, seeds

_PROBLEMS = problems().map(on_grid)
_PLANS = st.tuples(
    st.sampled_from([1.0, 0.4, 2.5, -1.0]), st.sampled_from([0, 1]), st.sampled_from([math.inf, 2])
)
_TILTS = st.tuples(
    st.lists(_PLANS, min_size=1, max_size=3),
    st.sampled_from([0, 0.1, 2]),
    st.sampled_from([0, 0.4, 1]),
    st.sampled_from(["all", "alike", "one"]),
    st.sampled_from(["both", "labels", "phases", "batches"]),
)
Drawn = tuple[list[tuple[float, int, float]], float, float, str, str]


def _tilt(drawn: Drawn, nats: float) -> Tilt:
    plans, above, depth, rivals, kind = drawn
    flags = kind != "labels", kind == "phases", kind == "batches"
    return Tilt(tuple(Plan(*plan) for plan in plans), above, nats, depth, rivals, *flags)  # type: ignore[arg-type]


class _Mixture:
    """Each member as a literal table of P[x, y], with the columns y = −1 and y = +1."""

    def __init__(self, problem: Problem, tilt: Tilt) -> None:
        excess, table = problem.excess_errors, problem.predictions
        eligible = [h for h, e in enumerate(excess) if e > tilt.above or e == excess.max()]
        gaps = sorted({excess[h] for h in eligible})
        gap = gaps[round(tilt.depth * (len(gaps) - 1))]
        lead = excess.tolist().index(gap)
        alike = [h for h in eligible if gap / ALIKE <= excess[h] <= gap * ALIKE]
        rivals = {"one": [lead], "alike": alike, "all": eligible}[tilt.rivals] if gap else []
        self.members = [(plan, rival) for plan in tilt.plans for rival in rivals]
        self.labels = np.column_stack([1 - problem.positive, problem.positive])
        self._problem, self._tilt, self._differs = problem, tilt, table != table[problem.best]
        self._lead, self._is_wrong = self._differs[lead], table[problem.best, :, None] != [-1, 1]

    def mass_factors(self, plan: Plan, rival: int) -> Floats:
        moves = self._tilt.moves_mass and not self._tilt.by_batch
        factors = self._factors(rival, self._exponent(plan) if moves else 0)
        return np.asarray((self.labels * factors).sum(axis=1))

    def label_factors(self, plan: Plan, rival: int, batch: Floats | None) -> Floats:
        """dQ/dP of each label, asked singly or in a batch with these counts."""
        exponent = 0 if self._tilt.by_batch else self._exponent(plan)
        if self._tilt.by_batch and batch is not None:
            variance = 4 * (batch * self._lead) @ self.labels.prod(axis=1)
            exponent = math.sqrt(2 * abs(plan.strength) / max(variance, 1e-3))
        factors = self._factors(rival, exponent)
        return np.asarray(factors / (self.labels * factors).sum(axis=1, keepdims=True))

    def _exponent(self, plan: Plan) -> float:
        joint = (self._problem.mass * self._lead)[:, None] * self.labels
        tie = math.log(joint[~self._is_wrong].sum() / max(joint[self._is_wrong].sum(), 1e-300)) / 2
        if plan.strength >= 1:
            return plan.strength * tie
        return -math.log(1 - plan.strength + plan.strength * math.exp(-tie))

    def _factors(self, rival: int, exponent: float) -> Floats:
        signs = np.where(self._is_wrong, 1, -1) * self._differs[rival][:, None]
        return np.asarray(np.exp(signs * min(exponent, LARGEST_EXPONENT)))


_STEPS = st.lists(st.sampled_from(["batch", "singles", "report"]), min_size=2, max_size=5)


@holds_for(_PROBLEMS, _TILTS, _STEPS, st.sampled_from([1e9, 2.01]), seeds(), cases=120)
def tilted_weights_are_exact(
    exact: spec.Problem, drawn: Drawn, steps: list[str], nats: float, seed: int
) -> Comparison:
    """A tilted run's weight is 1 over the mean of dQ/dP of all that it saw, over all members.

    A member ends at its stop, or once a batch has spent its nats.
    """
    problem, tilt = to_fast(exact), _tilt(drawn, 1e9 if "singles" in steps else nats)
    task, mixture = (
        Task(problem, Conditions(Assumption(), tilt=tilt), seed),
        _Mixture(problem, tilt),
    )
    ratios, stage, phase, last = np.zeros(len(mixture.members)), 0, 0, None

    def active() -> list[tuple[int, Plan, int]]:
        now = phase if tilt.by_phase else stage
        return [
            (i, plan, rival)
            for i, (plan, rival) in enumerate(mixture.members)
            if plan.start <= now < plan.stop and ratios[i] <= tilt.nats + math.log(len(ratios))
        ]

    def drew(counts: Floats, mass: Floats) -> None:
        for i, plan, rival in active():
            factors = mixture.mass_factors(plan, rival)
            ratios[i] += counts @ np.log(factors * mass.sum() / (mass @ factors))

    for step in steps:
        if step == "batch":
            weights = task.rng.integers(3, size=len(problem.mass)) + (
                problem.mass == max(task.mass)
            )
            drew(counts := task.draw(20, weights).astype(float), problem.mass * weights)
            positives = task.label(counts)
            for i, plan, rival in active():
                logs = np.log(mixture.label_factors(plan, rival, counts))
                ratios[i] += (counts - positives) @ logs[:, 0] + positives @ logs[:, 1]
            stage += 1
        elif step == "singles":
            for x in islice(task.stream(), 10):
                drew(np.eye(len(problem.mass))[x], problem.mass)
                stage, last, column = stage + (last not in (None, x)), x, int(task.ask(x) > 0)
                for i, plan, rival in active():
                    ratios[i] += math.log(mixture.label_factors(plan, rival, None)[x, column])
        else:
            task.report(problem.optimal, 1)
            phase += 1
    expected = math.log(len(ratios)) - np.logaddexp.reduce(ratios) if len(ratios) else 0
    within = PROMISE_SLACK * (1 + np.abs(ratios).max(initial=0))
    return close(task._sampler.log_weight(), expected, "ln(dP/dQ)", within=within)


@holds_for(_PROBLEMS, _TILTS, st.sampled_from([10**15, 10**15, 1500]), seeds(), cases=60)
def tilted_samples_follow_a_member(
    exact: spec.Problem, drawn: Drawn, n: int, seed: int
) -> Comparison:
    """A tilted task's batch or stream has the frequencies of one rival's law, under its plan.

    Each frequency gets Hoeffding's interval at level 10⁻¹⁸.
    """
    problem, tilt = to_fast(exact), _tilt(drawn, math.inf)
    # A stream goes through many stages, but stays in its first phase.
    tilt = replace(tilt, by_phase=True)
    task, mixture = (
        Task(problem, Conditions(Assumption(), tilt=tilt), seed),
        _Mixture(problem, tilt),
    )
    seen, batch = np.zeros_like(mixture.labels), None
    if n > 10**6:
        positives = task.label(counts := task.draw(n))
        seen, batch = np.column_stack([counts - positives, positives]), counts.astype(float)
    else:
        for x in islice(task.stream(), n):
            seen[x, int(task.ask(x) > 0)] += 1
    laws = [
        mixture.label_factors(plan, rival, batch) * mixture.mass_factors(plan, rival)[:, None]
        for plan, rival in mixture.members
        if plan == task._sampler.plan and plan.start == 0
    ]
    joints = [problem.mass[:, None] * mixture.labels * law for law in laws or [np.ones(2)]]
    nearest = min((j / j.sum() for j in joints), key=lambda j: np.abs(j - seen / n).max())
    return close(seen / n, nearest, "the frequencies of (x, y)", within=frequency_width(n))


TILTS = (tilted_weights_are_exact, tilted_samples_follow_a_member)
