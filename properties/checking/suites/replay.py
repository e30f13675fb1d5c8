"""Record each call that a fast learner makes, and give the same answers to the spec's learner."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, cast

import numpy as np
from hypothesis import strategies as st
from numpy.typing import ArrayLike

import spec
from impl.arrays import Counts, Floats
from impl.assumption import Assumption
from impl.running import Learner, run_on
from impl.task import Conditions, Task
from impl.transcript import examples_of
from properties.core.comparisons import Comparison, close, equal
from properties.core.tolerances import PROMISE_SLACK
from properties.problems.conversion import to_fast
from spec.learners.oracle import Oracle
from spec.phases import Candidates
from spec.problem import Sample

MOST_CALLS = 20_000
"""Far more than a replayed run makes. One that is cut off here has left the spec long before."""

EPSILONS = st.sampled_from([Fraction(e) for e in (1 / 8, 0.0503, 1 / 2, 0.907, 0.211, 1 / 64)])
DELTAS = st.sampled_from([Fraction(d) for d in (0.1013, 0.4871, 0.01013, 1.013e-12)])
"""Floats, read exactly. No δ is a simple fraction, so no test ties with its level."""


def on_grid(problem: spec.Problem, is_fine: bool = False) -> spec.Problem:
    """The problem with masses that floats add exactly, so that both sides break ties alike.

    A coarse grid has many ties. A fine one has none, for a learner that goes on to divide.
    """
    steps = 2**30 if is_fine else 64
    parts = [
        int(m * steps * Fraction(127, 128)) + 1 + is_fine * pow(7919, x + 2, 10007) if m else 0
        for x, m in enumerate(problem.mass)
    ]
    parts[parts.index(max(parts))] += steps - sum(parts)
    return replace(problem, mass=tuple(Fraction(part, steps) for part in parts))


@dataclass(frozen=True)
class TaskCall:
    name: str
    whole: Any
    """The arguments that must be equal."""
    real: Any = 0
    """Those that may differ by rounding."""
    answer: Any = None


class RecordingTask(Task):
    """A task that notes each call.

    Two learners must decide alike on any data, so this one may be unfair: it shows the point that
    is `withheld` only if it must, and with `is_even` it makes half of each batch's labels +1.
    """

    def __init__(
        self,
        problem: spec.Problem,
        seed: int,
        model: str | Assumption = "agnostic",
        withheld: int | None = None,
        is_even: bool = False,
    ) -> None:
        told = Assumption(model) if isinstance(model, str) else model
        super().__init__(to_fast(problem), Conditions(told, MOST_CALLS), seed)
        self.exact, self._withheld, self._is_even = problem, withheld, is_even
        self.calls: list[TaskCall] = []
        self._own_coins = self.rng
        self.rng = cast(np.random.Generator, self)

    def draw(self, n: int, weights: ArrayLike | None = None) -> Counts:
        given = np.ones(len(self.mass)) if weights is None else np.asarray(weights)
        selected, shown = self.mass * given, given * (np.arange(len(given)) != self._withheld)
        counts = super().draw(n, shown if self.mass @ shown > 0 else given)
        self.calls.append(TaskCall("draw", n, selected.tolist(), counts.tolist()))
        return counts

    def label(self, counts: ArrayLike) -> Counts:
        given, positives = np.asarray(counts), super().label(counts)
        positives = given // 2 if self._is_even else positives
        self.calls.append(TaskCall("label", given.tolist(), answer=examples_of(given, positives)))
        return positives

    def stream(self) -> Iterator[int]:
        for point in filter(lambda x: x != self._withheld, super().stream()):
            self.calls.append(TaskCall("stream", None, answer=point))
            yield point

    def ask(self, point: int) -> int:
        self.calls.append(TaskCall("ask", point, answer=super().ask(point)))
        return int(self.calls[-1].answer)

    def report(self, candidates: ArrayLike, excess: float) -> None:
        super().report(candidates, excess)
        self.calls.append(TaskCall("report", np.flatnonzero(candidates).tolist(), excess))

    def multinomial(self, n: int, shares: Floats) -> Counts:
        counts = self._own_coins.multinomial(n, shares)
        self.calls.append(TaskCall("toss", n, shares.tolist(), counts.tolist()))
        return counts

    def binomial(self, counts: Counts, chances: Floats | float) -> Counts:
        kept = self._own_coins.binomial(counts, chances)
        each = np.broadcast_to(chances, counts.shape).tolist()
        self.calls.append(TaskCall("thin", counts.tolist(), each, kept.tolist()))
        return kept


class _Departure(Exception):
    pass


class Replay:
    """An oracle that answers from a record, for as long as it is asked the same."""

    def __init__(self, problem: spec.Problem, calls: list[TaskCall]) -> None:
        self._mass, self._calls = problem.mass, enumerate(calls, start=1)

    def expect(self, name: str, whole: Any, real: Any = 0) -> Any:
        number, made = next(self._calls)
        about = f"impl's call {number}, against the spec's {name}"
        same = equal([made.name, made.whole], [name, whole], about)
        if not (same := same and _is_near(made.real, real, about)):
            raise _Departure(same)
        return made.answer

    def draw(self, n: int, weights: Sequence[Fraction]) -> Sequence[int]:
        selected = [m * w for m, w in zip(self._mass, weights, strict=True)]
        return list(self.expect("draw", n, selected))

    def label(self, counts: Sequence[int]) -> Sample:
        return dict(self.expect("label", counts))

    def next_point(self) -> int:
        return int(self.expect("stream", None))

    def ask(self, x: int) -> int:
        return int(self.expect("ask", x))

    def toss(self, n: int, shares: Sequence[Fraction]) -> Sequence[int]:
        return list(self.expect("toss", n, shares))

    def thin(self, counts: Sequence[int], chances: Sequence[Fraction]) -> Sequence[int]:
        return list(self.expect("thin", counts, chances))

    def report(self, candidates: Candidates, excess: Fraction) -> None:
        self.expect("report", sorted(candidates), excess)


def decides_alike(
    fast: Learner,
    exact: Callable[[spec.Problem, Fraction, Fraction, Oracle], int],
    task: RecordingTask,
    epsilon: Fraction,
    delta: Fraction,
) -> Comparison:
    """The first call, or the answer, in which the two learners differ on the same labels."""
    run = run_on(task, fast, float(epsilon), float(delta))
    if run.crash is not None:
        raise run.crash
    last = TaskCall("answer", run.answer) if run.limit is None else TaskCall(run.limit, None)
    replay = Replay(task.exact, [*task.calls, last])
    try:
        replay.expect("answer", exact(task.exact, epsilon, delta, replay))
    except _Departure as departure:
        return cast(Comparison, departure.args[0])
    return equal(run.invalid, None, "what is wrong with the answer")


def around_a_change(
    outcome: Callable[[float], object], low: float, high: float, within: float
) -> list[float]:
    """A value on each side of one where the outcome changes, or `high` if it is the same at `low`.

    They keep a relative distance of `within` to twice that, which no rounding can cross.
    """
    if (at_high := outcome(high)) == outcome(low):
        return [high]
    while high > (1 + within) * low:
        middle = math.sqrt(low * high)
        low, high = (low, middle) if outcome(middle) == at_high else (middle, high)
    return [low / (1 + within), high * (1 + within)]


def _is_near(fast: Any, exact: Any, about: str) -> Comparison:
    size = np.abs(np.array(exact, dtype=float)).max()
    return close(fast, exact, about, within=PROMISE_SLACK * size)
