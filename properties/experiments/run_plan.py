"""Run a learner many times on one problem. `run` does it once, and `compare` for each row."""

import math
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from numbers import Real

import numpy as np

from impl.assumption import Assumption
from impl.problem import Problem
from impl.running import Learner, Run, run_learner
from impl.task import BaseTask, Conditions
from impl.transcript import Reported
from properties.core import progress
from properties.core.errors import InputError
from properties.core.numbers import require_trials
from properties.core.seeds import derive_seed
from properties.experiments.runs import Outcome, PhaseSummary, Runs, Trial
from properties.learners.resolving import NamedLearner, require_answer, resolve_learner
from properties.learners.transcripts import is_inaccurate
from properties.problems.classes import class_of
from properties.problems.loaded import LoadedProblem
from properties.problems.noise import noise_model
from properties.runtime.child import begin_step, count_with
from properties.runtime.process import OUT_OF_TIME, Stopped
from properties.runtime.user_code import describe_error
from properties.runtime.workers import Workers

MAX_SECONDS = 1_000_000
MOST_PHASES = 60
BATCH_SECONDS = 0.05
"""Quick runs go to a worker together, since sending one costs as much as making it."""


@dataclass(frozen=True)
class LearnerSetup:
    """A learner, with the noise model that it is told."""

    learner: NamedLearner
    assumption: Assumption
    promised: bool
    notes: tuple[str, ...]


@dataclass(frozen=True)
class RunPlan:
    problem: LoadedProblem
    assume: str | Assumption | None
    constants: str
    delta: float
    trials: int
    timeout: float
    seed: int

    def __post_init__(self) -> None:
        require_trials(self.trials)
        if not isinstance(self.timeout, Real) or not 0 < self.timeout <= MAX_SECONDS:
            raise InputError(
                f"timeout must be above 0 and at most {MAX_SECONDS:,} s, not {self.timeout!r}"
            )
        if self.assume is not None:
            self.problem.require(self.assume)

    def set_up(self, target: str | Learner) -> LearnerSetup:
        learner = resolve_learner(target, constants=self.constants, domain=self.problem.domain)
        name, declared = learner.name, learner.promises
        if declared.domain == "sphere" != self.problem.domain:
            raise InputError(f"{name} learns halfspaces: give it a problem such as sphere:d=10")
        require_answer(declared, self.problem.domain)
        notes, assumption = [], noise_model(self.assume or declared.assume)
        relied_on = assumption if assumption.name in declared.adapts_to else declared.assume
        try:
            self.problem.require(relied_on or Assumption())
        except InputError:
            notes.append(
                f"{name} assumes {declared.assume}, which this problem does not meet, "
                "so its promise does not apply."
                + "".join(f" It also serves {kind}: see --assume." for kind in declared.adapts_to)
            )
        if declared.classes and not class_of(self.problem, declared.classes):
            notes.append(
                f"{name} is for {' and '.join(declared.classes)} only, "
                "so its promise does not apply."
            )
        if not declared.accuracy:
            notes.append(f"{name} is a heuristic: it does not promise excess error ε.")
        promised = not notes
        if self.constants != "tight" and learner.constants is None:
            notes.append(f"{name} has no {self.constants} constants, and runs as it is.")
        return LearnerSetup(learner, assumption, promised, tuple(notes))

    def result(self, setup: LearnerSetup, epsilon: float, runs: Sequence[Trial]) -> Runs:
        notes = self.problem.notes + setup.notes
        if 0 < len(runs) < self.trials:
            notes += (
                f"The first run of {setup.learner.name} at ε = {epsilon:g} ran out of time, "
                "so no other was started.",
            )
        return Runs(
            problem=self.problem.name,
            algorithm=setup.learner.name,
            assume=str(setup.assumption),
            constants=setup.learner.constants,
            promised=setup.promised,
            epsilon=epsilon,
            delta=self.delta,
            seed=self.seed,
            notes=notes,
            runs=tuple(runs),
        )

    def repeat(self, setup: LearnerSetup, epsilon: float, workers: Workers) -> Iterator[Trial]:
        """The runs in order. If the first runs out of time, the others are not started."""
        trial = partial(_trial, setup, self.problem.problem, epsilon, self.delta, self.timeout)
        doing = f"{setup.learner.name} at ε = {epsilon:g}"
        progress.step(doing, 0, self.trials)
        seeds = [derive_seed(self.seed, "run", number) for number in range(self.trials)]
        first = _finished(*workers.map(trial, seeds[:1]), timeout=self.timeout)
        yield first
        if first.seconds < self.timeout:
            together = min(int(BATCH_SECONDS / first.seconds), self.trials // 8)
            for done, later in enumerate(workers.map_grouped(trial, seeds[1:], together), 2):
                progress.step(doing, done, self.trials)
                yield _finished(later, timeout=self.timeout)


def _finished(found: Trial | Stopped, *, timeout: float) -> Trial:
    if isinstance(found, Trial):
        return found
    labels, distinct = map(int, found.counts)
    outcome: Outcome = "crashed" if found.crashed else "unfinished"
    late = found.reason == OUT_OF_TIME
    fault = f"it had not ended after {timeout:g} s, which --timeout sets" if late else found.reason
    return Trial(outcome, labels, distinct, None, None, fault, (), found.seconds)


def _trial(
    setup: LearnerSetup, problem: object, epsilon: float, delta: float, timeout: float, seed: int
) -> Trial:
    def counted(task: BaseTask, epsilon: float, delta: float) -> object:
        count_with(lambda: (task._transcript.labels, task._transcript.distinct_labels))
        return setup.learner(task, epsilon, delta)

    begin_step(timeout)
    scoring = setup.learner.promises.scoring
    conditions, start = Conditions(setup.assumption, scoring=scoring), time.perf_counter()
    run = run_learner(counted, problem, epsilon, delta, conditions, seed)
    seconds, account = time.perf_counter() - start, run.transcript
    outcome, fault = _judged(problem, run, epsilon)
    phases = tuple(
        PhaseSummary(phase.target, phase.candidates, float(phase.sampled_mass), phase.labels)
        for phase in account.phases
    )
    if not phases and isinstance(problem, Problem):
        phases = tuple(_reported_phases(problem, account.reports))
    is_index = fault is None and isinstance(problem, Problem) and scoring.kind == "hypothesis"
    index = int(run.answer) if is_index else None
    return Trial(
        outcome, account.labels, account.distinct_labels, run.excess, index, fault, phases, seconds
    )


def _reported_phases(problem: Problem, reports: Sequence[Reported]) -> Iterator[PhaseSummary]:
    """A phase for each report, or for each of evenly spaced ones if there are too many."""
    step = math.ceil(len(reports) / MOST_PHASES) or 1
    candidates, labels = np.ones(len(problem.hypotheses), dtype=bool), 0
    for report in reports[::-step][::-1]:
        region = float(problem.mass @ problem.hypotheses.disagreement(candidates))
        candidates, bought, labels = report.candidates, report.labels - labels, report.labels
        yield PhaseSummary(report.excess, int(candidates.sum()), region, bought, reported=True)


def _judged(problem: object, run: Run, epsilon: float) -> tuple[Outcome, str | None]:
    if run.excess is not None:
        return "inaccurate" if is_inaccurate(problem, run, epsilon) else "accurate", None
    if run.crash is not None:
        return "crashed", describe_error(run.crash)
    return ("invalid", run.invalid) if run.invalid else ("unfinished", run.limit)
