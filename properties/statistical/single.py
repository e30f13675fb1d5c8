"""One statistical claim, given as a function: the engine's front for audits and suites."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from impl.coins.generator import own_coins
from impl.limits import LimitReached
from impl.problem import Problem
from impl.running import Learner, Run, open_task, run_on
from impl.task import BaseTask, Conditions, Task
from impl.tilt import Tilt
from impl.transcript import Transcript
from properties.core.errors import InputError
from properties.core.results import Verdict
from properties.core.search import Search
from properties.core.text import counted
from properties.runtime.user_code import describe_error, outside_errors_as_limits
from properties.runtime.workers import Workers
from properties.statistical.experiment import Case, Experiment, Outcome
from properties.statistical.findings import Finding, finding, unfinished
from properties.statistical.search import CaseSearch

_HOLDS, _RAISES = "the claim", "an exception"


@dataclass
class Coins:
    """The randomness of one trial. If it is tilted, all of it must come from one source."""

    seed: int
    tilt: Tilt | None = None
    transcript: Transcript = field(default_factory=Transcript)

    def generator(self) -> np.random.Generator:
        """The source for a trial that opens no task."""
        return own_coins(self.seed, self.tilt, self.transcript)

    def task(self, problem: Problem, conditions: Conditions) -> Task:
        task = self._opened(problem, conditions)
        assert isinstance(task, Task)
        return task

    def run(
        self, learner: Learner, problem: object, epsilon: float, delta: float, given: Conditions
    ) -> Run:
        return run_on(self._opened(problem, given), learner, epsilon, delta)

    def _opened(self, problem: object, conditions: Conditions) -> BaseTask:
        if self.tilt and self.transcript.sampler:
            raise InputError("a tilted trial may open only one task")
        task = open_task(problem, replace(conditions, tilt=self.tilt), self.seed)
        self.transcript = task._transcript
        return task


@dataclass(frozen=True)
class _Trials(Experiment[Case]):
    attempt: Callable[[Case, Coins], str | None]
    delta: Callable[[Case], float]
    simpler: Callable[[Case], Iterable[Case]] | None = None
    epsilon: Callable[[Case], float | None] | None = None
    near: Callable[[Case, int], Iterable[Case]] | None = None
    chances: Callable[[Case], Sequence[float]] | None = None
    claims = (_HOLDS, _RAISES)

    def trial(self, case: Case, seed: int, tilt: Tilt | None) -> Outcome:
        coins = Coins(seed, tilt)
        try:
            with outside_errors_as_limits():
                fault = self.attempt(case, coins)
        except InputError:
            raise
        except LimitReached as limit:
            return Outcome(idle=self.claims, limit=str(limit))
        except Exception as error:
            raised = f"it raised {describe_error(error)}"
            return Outcome({_RAISES: raised}, symptom=type(error).__name__)
        return Outcome({} if fault is None else {_HOLDS: fault}, transcript=coins.transcript)

    def allowed(self, case: Case, claim: str) -> float:
        return float(self.delta(case)) if claim == _HOLDS else 0.0

    def tolerance(self, case: Case) -> float | None:
        return self.epsilon(case) if self.epsilon else None

    def cuts(self, case: Case) -> Sequence[float]:
        return self.chances(case) if self.chances else ()

    def nearby(self, case: Case, seed: int) -> Iterable[Case]:
        return self.near(case, seed) if self.near else ()

    def smaller(self, case: Case) -> Iterable[Case]:
        return self.simpler(case) if self.simpler else ()


def examine_trials(
    trial: Callable[[Case, Coins], str | None],
    cases: Iterable[Case],
    *,
    delta: Callable[[Case], float],
    search: Search,
    seconds: float,
    smaller: Callable[[Case], Iterable[Case]] | None = None,
    epsilon: Callable[[Case], float | None] | None = None,
    nearby: Callable[[Case, int], Iterable[Case]] | None = None,
    cuts: Callable[[Case], Sequence[float]] | None = None,
) -> Finding[Case]:
    """Examine "on every case, trial(case, coins) fails with probability at most δ".

    A trial returns what failed, or None. If it raises, that one trial refutes the claim. With
    `epsilon`, runs are also tilted towards the hypotheses whose excess error is above it.
    `smaller`, `nearby` and `cuts` are as in `Experiment`.
    """
    trials = _Trials(trial, delta, smaller, epsilon, nearby, cuts)
    searcher = CaseSearch(trials, search, seconds, Workers())
    plain = searcher.screen(cases, 0.25 if epsilon or cuts else 0.4)
    tilted = searcher.screen_tilted(plain, 0.25)
    searcher.narrow(plain, 0.15 if tilted else 0.6)
    searcher.narrow(tilted, 0.4)
    searcher.measure(0.15)
    searcher.confirm()
    claim = _RAISES if _RAISES in searcher.confirmer.refuted else _HOLDS
    found = finding(searcher, claim, counted(len(plain), "case"))
    return found if found.verdict is Verdict.REFUTED else unfinished(searcher) or found
