"""One run of a learner, judged against each of its duties."""

import math
import zlib
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from impl.running import Run, run_learner
from impl.task import Conditions
from impl.transcript import Transcript
from properties.core.text import counted
from properties.formulas.label_bound import LabelBound
from properties.learners.legality import phase_faults
from properties.learners.resolving import NamedLearner
from properties.learners.transcripts import exceeds, false_report
from properties.problems.noise import NoiseModel
from properties.runtime.user_code import describe_error
from properties.statistical.experiment import Experiment, Outcome
from properties.verification import duties
from properties.verification.cases import Cases
from properties.verification.setting import Setting

MAX_CALLS = 300_000
MAX_SECONDS = 12.0
"""Of one run, at the default effort or less. The clock is a backstop for a loop with no calls."""
LARGE_CELLS, LARGE_PATIENCE = 10_000, 5
"""On a larger table a run has this many times as long, since one sound step can take seconds."""
COSTLY_CELLS = 2000
"""A generated table above this size is not judged by a bound that has a costly name."""
EARLY_LOOK = 3000
"""Calls after which a run that has already broken its label bound need not go on."""


@dataclass(frozen=True)
class LearnerTrials(Experiment[Setting]):
    learner: NamedLearner
    model: NoiseModel
    claims: tuple[str, ...]
    bound: LabelBound | None
    max_calls: int
    max_seconds: float
    cases: Cases | None
    """None in a replay, which keeps to its one case."""
    crash_claim = duties.ANSWERS

    def trial(self, case: Setting, seed: int) -> Outcome:
        if case.focus == duties.LABELS:
            run = self._run(case, seed, replace(self._conditions, max_calls=EARLY_LOOK))
            if run.limit and (fault := self._too_many_labels(case, run.transcript)):
                idle = [claim for claim in self.claims if claim != duties.LABELS]
                return Outcome({duties.LABELS: fault}, idle, calls=run.transcript.calls)
        phased = case.focus == duties.PHASES
        run = self._run(
            case, seed, replace(self._conditions, keep_rounds=True) if phased else self._conditions
        )
        faults = {claim: fault for claim, fault in self._judge(case, run) if claim in self.claims}
        broken = {claim: fault for claim, fault in faults.items() if fault}
        # A run that did not finish may already have broken a claim, but it supports none.
        judged = faults if run.limit is None else broken
        return Outcome(
            broken,
            [claim for claim in self.claims if claim not in judged],
            run.limit,
            run.transcript.calls,
            partial(_trace, run),
        )

    def allowed(self, case: Setting, claim: str) -> float:
        return float(case.delta) if claim in duties.WITH_PROBABILITY else 0.0

    def patience(self, case: Setting) -> float:
        return self.max_seconds * (LARGE_PATIENCE if case.cells > LARGE_CELLS else 1)

    def cells(self, case: Setting) -> int:
        return case.cells

    def rigorous(self, case: Setting, claim: str) -> Setting:
        return replace(case.in_fractions(), focus=claim)

    def nearby(self, case: Setting, seed: int) -> Iterator[Setting]:
        return self.cases.near(case, seed) if self.cases else iter(())

    def smaller(self, case: Setting) -> Iterator[Setting]:
        return self.cases.simpler(case) if self.cases else iter(())

    @cached_property
    def _conditions(self) -> Conditions:
        watched = duties.DISAGREEMENT in self.claims
        return Conditions(self.model, self.max_calls, watch_disagreement=watched)

    def _run(self, case: Setting, seed: int, conditions: Conditions) -> Run:
        problem, epsilon, delta = case.fast, float(case.epsilon), float(case.delta)
        run = run_learner(self.learner, problem, epsilon, delta, conditions, seed)
        # A bare `except:` can swallow our interruption, and what follows it proves nothing.
        if run.limit is None and run.transcript.calls > conditions.max_calls:
            return Run(
                run.transcript, limit=f"it had not ended after {conditions.max_calls:,} calls"
            )
        return run

    def _judge(self, case: Setting, run: Run) -> Iterator[tuple[str, str | None]]:
        """Each duty that the run can be judged on, with its fault if it has one."""
        seen = run.transcript
        broke = run.invalid if run.crash is None else f"it raised {describe_error(run.crash)}"
        yield duties.ANSWERS, broke
        yield duties.ACCURACY, broke or self._inaccuracy(case, run)
        yield duties.SUPPORT, _stray(seen.outside_support, "which has mass zero")
        yield duties.DISAGREEMENT, _stray(seen.outside_disagreement, "where its candidates agree")
        if seen.reports:
            yield duties.REPORTS, false_report(case.excess_errors, seen)
        if self.bound and not math.isnan(self._label_bound(case)):
            yield duties.LABELS, self._too_many_labels(case, seen)
        recorded = any(phase.survivors is not None for phase in seen.phases)
        if recorded and run.excess is not None and (table := case.problem.table):
            yield duties.PHASES, next(iter(phase_faults(table, case.epsilon, seen)), None)

    def _inaccuracy(self, case: Setting, run: Run) -> str | None:
        if run.excess is None:
            return None
        finite = case.problem.domain == "finite"
        excess = float(case.excess_errors[run.answer]) if finite else run.excess
        if not exceeds(excess, float(case.epsilon)):
            return None
        answer = f"hypothesis {run.answer}" if finite else "a halfspace"
        return f"it returned {answer}, with excess error {excess:.6g}"

    def _label_bound(self, case: Setting) -> float:
        if self.bound and "labels" not in case.memo:
            generated = case.problem.table and not case.focus
            if generated and case.cells > COSTLY_CELLS and self.bound.is_costly:
                return math.nan
            case.memo["labels"] = self.bound.at(case.problem, case.epsilon, case.delta)
        return case.memo.get("labels", math.nan)

    def _too_many_labels(self, case: Setting, seen: Transcript) -> str | None:
        if self.bound and exceeds(seen.labels, bound := self._label_bound(case)):
            return f"it bought {counted(seen.labels, 'label')}, and the bound is {bound:,.10g}"
        return None


def _stray(point: int | None, why: str) -> str | None:
    return None if point is None else f"it labelled point {point}, {why}"


def _trace(run: Run) -> Hashable:
    """What a run did, by the names that a difference is told in."""
    seen = run.transcript
    answer = run.answer if run.excess is not None else None
    return (
        (
            "answer",
            None if answer is None else np.asarray(answer, dtype=float).round(9).tobytes(),
        ),
        ("number of labels", seen.labels),
        ("labelled points", None if seen.asked is None else zlib.crc32(seen.asked.data)),
        ("reports", zlib.crc32(b"".join(report.candidates.tobytes() for report in seen.reports))),
    )


def trials_of(
    learner: NamedLearner,
    model: NoiseModel,
    examined: Iterable[str],
    labels: str | None,
    effort: float,
    cases: Cases | None = None,
) -> LearnerTrials:
    """That runs end, and that they repeat, is read off the record and not off one run."""
    claims = tuple(duty for duty in examined if duty not in (duties.ENDS, duties.REPEATS))
    bound = None if labels is None else LabelBound(labels, model)
    more = max(1, effort)
    return LearnerTrials(
        learner, model, claims, bound, int(MAX_CALLS * more), MAX_SECONDS * more, cases
    )
