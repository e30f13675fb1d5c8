"""One run of a learner, judged against each of its requirements."""

import math
import zlib
from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from impl.crp.predictor import Predictor
from impl.promises import Promises
from impl.running import Run, run_learner
from impl.task import Conditions
from impl.tilt import Tilt
from properties.core.errors import InputError
from properties.core.tolerances import PROMISE_SLACK
from properties.judging.judge import Judgement, LabelBound, Lemma, judge_accuracy
from properties.learners.legality import phase_faults
from properties.learners.resolving import NamedLearner
from properties.learners.transcripts import false_report
from properties.models.evaluation import PROBLEM
from properties.models.problems import SEARCHED_CELLS
from properties.problems.conversion import as_written
from properties.problems.noise import NoiseModel, noise_model
from properties.runtime.user_code import describe_error, place_of
from properties.statistical.experiment import Experiment, Outcome
from properties.verification import requirements
from properties.verification.best import keyword_of
from properties.verification.cases import Cases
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
    given: Mapping[str, int | float]
    """The values that `--best` gave to a keyword of the learner, or a constant in a formula."""
    crash_claim = requirements.ANSWERS

    def trial(self, case: Setting, seed: int, tilt: Tilt | None) -> Outcome:
        conditions = self.conditions(case, tilt)
        if case.focus == requirements.LABELS:
            run = self._run(case, seed, replace(conditions, max_calls=EARLY_LOOK))
            early = self.bounds[requirements.LABELS].judge(case, run)
            if run.limit and early and early.fault:
                idle = [claim for claim in self.claims if claim != requirements.LABELS]
                return Outcome({requirements.LABELS: early.fault}, idle, transcript=run.transcript)
        run = self._run(case, seed, conditions)
        judged = {claim: found for claim, found in self.judge(case, run) if claim in self.claims}
        faults = {claim: found.fault for claim, found in judged.items() if found and found.fault}
        # A run that did not finish may already have broken a claim, but it supports none.
        tested = {claim for claim, found in judged.items() if found and not run.limit} | {*faults}
        shares, amounts = self._shares_of_bounds(case, run), {}
        if requirements.MEAN_LABELS in shares:
            amounts[requirements.MEAN_LABELS] = shares[requirements.MEAN_LABELS] / (
                1 + float(PROMISE_SLACK)
            )
            bound = self.bounds[requirements.MEAN_LABELS].at(case)
            faults[requirements.MEAN_LABELS] = LabelBound.describe(run.transcript.labels, bound)
        idle = [claim for claim in self.claims if claim not in tested and claim not in faults]
        repeated, symptom = partial(trace, run), _symptom(run)
        return Outcome(faults, idle, run.limit, run.transcript, repeated, symptom, amounts, shares)

    def conditions(self, case: Setting, tilt: Tilt | None = None) -> Conditions:
        watched, phased = (
            requirements.DISAGREEMENT in self.claims,
            case.focus == requirements.PHASES,
        )
        return Conditions(self.model, self.max_calls, phased, watched, tilt, self.promises.scoring)

    def allowed(self, case: Setting, claim: str) -> float:
        if claim in requirements.WITH_PROBABILITY or claim in self.lemmas:
            return float(case.delta)
        return 1.0 if claim == requirements.MEAN_LABELS else 0.0

    def tolerance(self, case: Setting) -> float | None:
        has_rival = case.problem.domain == "sphere" or case.excess_errors.any()
        return float(case.epsilon) if has_rival else None

    def cuts(self, case: Setting) -> tuple[float, ...]:
        """A learner may turn uniform numbers into points. Then an end point's mass is a cut."""
        if case.problem.domain == "sphere":
            return (0.5,)
        mass = case.problem.problem.mass
        first, last = mass[mass > 0][[0, -1]].tolist()
        cut = first if first < last else 1 - last
        return (cut if 0 < cut < 1 else 0.5,)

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

    def judge(
        self, case: Setting, run: Run, *, certain: bool = False
    ) -> Iterator[tuple[str, Judgement | None]]:
        """What a run shows about each claim that one run can break."""
        seen = run.transcript
        broke = run.invalid if run.crash is None else f"it raised {describe_error(run.crash)}"
        yield requirements.ANSWERS, Judgement(broke)
        yield requirements.SUPPORT, _stray(seen.outside_support, "which has mass zero")
        yield (
            requirements.DISAGREEMENT,
            _stray(seen.outside_disagreement, "where its candidates agree"),
        )
        if seen.reports:
            fault = false_report(case.excess_errors, seen, float(case.epsilon))
            yield requirements.REPORTS, Judgement(fault)
        if (bound := self.bounds.get(requirements.LABELS)) and self._can_afford(bound, case):
            yield requirements.LABELS, bound.judge(case, run, certain=certain)
        if run.excess is None:
            yield requirements.ACCURACY, Judgement(broke)
            return
        yield requirements.ACCURACY, judge_accuracy(case, run, self.promises.scoring)
        for claim, lemma in self.lemmas.items():
            if self._can_afford(lemma, case):
                yield claim, lemma.judge(case, run, certain=certain)
        if case.problem.table and any(phase.survivors is not None for phase in seen.phases):
            faults = phase_faults(case.problem.table, case.epsilon, seen)
            yield requirements.PHASES, Judgement(next(iter(faults), None))

    def _can_afford(self, formula: LabelBound | Lemma, case: Setting) -> bool:
        is_generated = self.cases is not None and self.cases.constructs and not case.focus
        if is_generated and PROBLEM in formula.names and case.problem.domain == "finite":
            return math.prod(case.problem.problem.hypotheses.shape) <= SEARCHED_CELLS
        return not (formula.is_costly and is_generated and case.cells > COSTLY_CELLS)

    def _shares_of_bounds(self, case: Setting, run: Run) -> dict[str, float]:
        """The labels of a finished run, over each bound that has a value."""
        shares = {}
        for claim, bound in self.bounds.items() if run.excess is not None else ():
            if self._can_afford(bound, case) and not math.isnan(most := bound.at(case, run)):
                shares[claim] = run.transcript.labels / max(most, 1e-30)
        return shares


def _symptom(run: Run) -> str:
    """How a run went wrong, apart from the numbers: the exception and its line, or no answer."""
    if run.crash is not None:
        return f"{type(run.crash).__name__}{place_of(run.crash)}"
    return "an invalid answer" if run.invalid else ""


def _stray(point: int | None, why: str) -> Judgement:
    return Judgement(None if point is None else f"it labelled point {point}, {why}")


def trace(run: Run) -> Hashable:
    """What a run did, by the names that a difference is told in."""
    seen = run.transcript
    answer = run.answer if run.excess is not None else None
    answer = (answer.xi, answer.zeta) if isinstance(answer, Predictor) else answer
    return (
        (
            "answer",
            None if answer is None else zlib.crc32(np.asarray(answer, float).round(9).tobytes()),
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
    given: Mapping[str, int | float] | None = None,
) -> LearnerTrials:
    """That runs end, and that they repeat, is read off the record and not off one run."""
    claims = tuple(
        requirement
        for requirement in examined
        if requirement not in (requirements.ENDS, requirements.REPEATS)
    )
    model, more = noise_model(promises.assume), max(1, effort)
    given = given or {}
    exact = {name: as_written(value) for name, value in given.items()}
    for name in (name for name in given if getattr(model, name, None) is not None):
        raise InputError(f"{name} is a parameter of the noise model {model}: rename your constant")
    if keywords := {name: value for name, value in given.items() if keyword_of(learner, name)}:
        learner = replace(learner, func=partial(learner.func, **keywords))
    texts = {
        requirements.LABELS: promises.labels,
        requirements.MEAN_LABELS: promises.expected_labels,
    }
    bounds = {
        requirement: LabelBound(text, model, exact)
        for requirement, text in texts.items()
        if text is not None
    }
    if (
        requirements.MEAN_LABELS in bounds
        and "abstention" in bounds[requirements.MEAN_LABELS].names
    ):
        raise InputError(
            "a bound on the expected labels cannot name abstention, which differs between runs"
        )
    bounds = {requirement: bound for requirement, bound in bounds.items() if requirement in claims}
    numbered = {f"{requirements.LEMMA}{n}": text for n, text in enumerate(promises.lemmas, start=1)}
    lemmas = {
        requirement: Lemma.read(text, model, exact)
        for requirement, text in numbered.items()
        if requirement in claims
    }
    limits = int(MAX_CALLS * more), MAX_SECONDS * more
    return LearnerTrials(learner, promises, model, claims, bounds, lemmas, *limits, cases, given)
