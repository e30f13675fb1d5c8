"""One run of a learner, judged against each of its duties."""

import math
import zlib
from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from impl.promises import Promises
from impl.running import Run, run_learner
from impl.task import Conditions
from impl.tilt import Tilt
from impl.transcript import Transcript
from properties.core.text import counted
from properties.core.tolerances import PROMISE_SLACK
from properties.formulas.label_bound import LabelBound
from properties.learners.legality import phase_faults
from properties.learners.resolving import NamedLearner
from properties.learners.transcripts import exceeds, false_report, is_inaccurate
from properties.problems.noise import NoiseModel, noise_model
from properties.runtime.user_code import describe_error, place_of
from properties.statistical.experiment import Experiment, Outcome
from properties.statistical.runner import Record
from properties.verification import duties
from properties.verification.cases import Cases
from properties.verification.lemmas import Lemma
from properties.verification.setting import Setting

MAX_CALLS = 300_000
MAX_SECONDS = 12.0
"""Of one run, at the default effort or less. The clock is a backstop for a loop with no calls."""
LARGE_CELLS, LARGE_PATIENCE = 10_000, 5
"""On a larger table a run has this many times as long, since one sound step can take seconds."""
COSTLY_CELLS = 2000
"""A generated table above this size is not judged by a formula that has a costly name."""
EARLY_LOOK = 3000
"""Calls after which a run that has already broken its label bound need not go on."""


@dataclass(frozen=True)
class LearnerTrials(Experiment[Setting]):
    learner: NamedLearner
    promises: Promises
    """What it is held to: its own declaration, with the user's changes."""
    model: NoiseModel
    claims: tuple[str, ...]
    bounds: Mapping[str, LabelBound]
    lemmas: Mapping[str, Lemma]
    max_calls: int
    max_seconds: float
    cases: Cases | None
    """None in a replay, which keeps to its one case."""
    crash_claim = duties.ANSWERS

    def trial(self, case: Setting, seed: int, tilt: Tilt | None) -> Outcome:
        watched, phased = duties.DISAGREEMENT in self.claims, case.focus == duties.PHASES
        conditions = Conditions(self.model, self.max_calls, phased, watched, tilt)
        if case.focus == duties.LABELS:
            run = self._run(case, seed, replace(conditions, max_calls=EARLY_LOOK))
            if run.limit and (fault := self._too_many_labels(case, run.transcript)):
                idle = [claim for claim in self.claims if claim != duties.LABELS]
                return Outcome({duties.LABELS: fault}, idle, transcript=run.transcript)
        run = self._run(case, seed, conditions)
        faults = {claim: fault for claim, fault in self._judge(case, run) if claim in self.claims}
        broken = {claim: fault for claim, fault in faults.items() if fault}
        # A run that did not finish may already have broken a claim, but it supports none.
        judged = faults if run.limit is None else broken
        amounts = {}
        if duties.MEAN_LABELS in broken:
            bound = max(self._label_bound(case, duties.MEAN_LABELS), 1e-30)
            amounts[duties.MEAN_LABELS] = run.transcript.labels / bound / (1 + float(PROMISE_SLACK))
        idle = [claim for claim in self.claims if claim not in judged]
        return Outcome(
            broken, idle, run.limit, run.transcript, partial(_trace, run), _manner(run), amounts
        )

    def allowed(self, case: Setting, claim: str) -> float:
        if claim in duties.WITH_PROBABILITY or claim in self.lemmas:
            return float(case.delta)
        return 1.0 if claim == duties.MEAN_LABELS else 0.0

    def tolerance(self, case: Setting) -> float | None:
        has_rival = case.problem.domain == "finite" and case.excess_errors.any()
        return float(case.epsilon) if has_rival else None

    def can_tilt(self, records: Iterable[Record[Setting]]) -> bool:
        return any(self.tolerance(record.case) for record in records)

    def is_optional(self, case: Setting) -> bool:
        return case.optional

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

    def at_other_deltas(self, case: Setting) -> list[Setting]:
        return self.cases.at_other_deltas(case) if self.cases else []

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
            yield duties.REPORTS, false_report(case.excess_errors, seen, float(case.epsilon))
        if not math.isnan(self._label_bound(case, duties.LABELS)):
            yield duties.LABELS, self._too_many_labels(case, seen)
        if run.excess is None:
            return
        if not math.isnan(self._label_bound(case, duties.MEAN_LABELS)):
            yield duties.MEAN_LABELS, self._labels_against(case, seen, duties.MEAN_LABELS)
        for claim, lemma in self.lemmas.items():
            if not (lemma.is_costly and self._is_too_large(case)):
                was_tested, fault = lemma.judge(case, run)
                if was_tested:
                    yield claim, fault
        if case.problem.table and any(phase.survivors is not None for phase in seen.phases):
            faults = phase_faults(case.problem.table, case.epsilon, seen)
            yield duties.PHASES, next(iter(faults), None)

    def _inaccuracy(self, case: Setting, run: Run) -> str | None:
        is_finite, epsilon = case.problem.domain == "finite", float(case.epsilon)
        if run.excess is not None and case.focus and case.problem.table:
            excess = float(case.excess_errors[run.answer])
            fails = exceeds(excess, epsilon)
        else:
            excess, fails = run.excess or 0, is_inaccurate(case.fast, run, epsilon)
        answer = f"hypothesis {run.answer}" if is_finite else "a halfspace"
        return f"it returned {answer}, with excess error {excess:.6g}" if fails else None

    def _is_too_large(self, case: Setting) -> bool:
        is_generated = self.cases is not None and self.cases.constructs
        return is_generated and not case.focus and case.cells > COSTLY_CELLS

    def _label_bound(self, case: Setting, duty: str) -> float:
        bound = self.bounds.get(duty)
        if bound is None or (bound.is_costly and self._is_too_large(case)):
            return math.nan
        if duty not in case.memo:
            case.memo[duty] = bound.at(case.problem, case.epsilon, case.delta)
        return float(case.memo[duty])

    def _too_many_labels(self, case: Setting, seen: Transcript) -> str | None:
        fails = exceeds(seen.labels, self._label_bound(case, duties.LABELS))
        return self._labels_against(case, seen, duties.LABELS) if fails else None

    def _labels_against(self, case: Setting, seen: Transcript, duty: str) -> str:
        bound = self._label_bound(case, duty)
        return f"it bought {counted(seen.labels, 'label')}, and the bound is {bound:,.10g}"


def _manner(run: Run) -> str:
    """How a run went wrong, apart from the numbers: the exception and its line, or no answer."""
    if run.crash is not None:
        return f"{type(run.crash).__name__}{place_of(run.crash)}"
    return "an invalid answer" if run.invalid else ""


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
    promises: Promises,
    examined: Iterable[str],
    effort: float,
    cases: Cases | None = None,
) -> LearnerTrials:
    """That runs end, and that they repeat, is read off the record and not off one run."""
    claims = tuple(duty for duty in examined if duty not in (duties.ENDS, duties.REPEATS))
    model, more = noise_model(promises.assume), max(1, effort)
    texts = {duties.LABELS: promises.labels, duties.MEAN_LABELS: promises.expected_labels}
    bounds = {duty: LabelBound(text, model) for duty, text in texts.items() if text is not None}
    numbered = {f"{duties.LEMMA}{n}": text for n, text in enumerate(promises.lemmas, start=1)}
    lemmas = {duty: Lemma(text, model) for duty, text in numbered.items() if duty in claims}
    limits = int(MAX_CALLS * more), MAX_SECONDS * more
    return LearnerTrials(learner, promises, model, claims, bounds, lemmas, *limits, cases)
