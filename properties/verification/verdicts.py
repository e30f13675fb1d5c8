"""The results of a finished examination, each with its evidence and its witness."""

from dataclasses import replace
from fractions import Fraction
from typing import Any, cast

from properties.core.results import Result, Verdict
from properties.core.text import counted
from properties.problems.description import short
from properties.statistical.findings import Finding, finding, unfinished
from properties.statistical.search import CaseSearch
from properties.verification import requirements
from properties.verification.setting import Setting
from properties.verification.trials import LearnerTrials
from properties.verification.witness import learner_witness

_NEVER_TESTED = {
    requirements.REPORTS: "it made no report",
    requirements.LABELS: "the bound had no value on any case",
    requirements.MEAN_LABELS: "the bound had no value on any case",
    requirements.PHASES: "no run on a small problem used the phase loop",
}


def judge(searcher: CaseSearch[Setting], trials: LearnerTrials, requirement: str) -> Result:
    found, stopped = _finding(searcher, requirement), unfinished(searcher)
    if stopped and requirement == requirements.ENDS:
        found = stopped
    elif stopped and found.verdict is Verdict.SUPPORTED:
        evidence = f"{stopped.evidence}\nof those that finished, {found.evidence}"
        found = replace(found, verdict=Verdict.UNDECIDED, evidence=evidence)
    elif stopped and found.verdict is Verdict.SKIPPED:
        found = Finding(
            Verdict.UNDECIDED, f"{stopped.evidence}\nno finished run put it to the test"
        )
    elif found.verdict is Verdict.SKIPPED:
        found = never_tested(trials, requirement)
    if requirement == requirements.LABELS and found.verdict is Verdict.SUPPORTED:
        found = _with_worst_ratio(searcher, found)
    return result_of(requirement, trials, found)


def result_of(requirement: str, trials: LearnerTrials, found: Finding[Setting]) -> Result:
    evidence, witness = found.evidence, None
    if found.case is not None:
        evidence += f"\n{found.case.describe()}"
        witness = learner_witness(requirement, trials, found)
    statement = requirements.statements(trials.promises.lemmas)[requirement]
    return Result(requirement, found.verdict, evidence, witness, statement, details=found.details)


def _with_worst_ratio(searcher: CaseSearch[Setting], found: Finding[Setting]) -> Finding[Setting]:
    """How near a label bound came to failing. A tilted run may be too unlikely to count."""
    plain = [r for r in searcher.searched if not r.tilt and requirements.LABELS in r.totals.largest]
    if not plain:
        return found
    worst = max(plain, key=lambda record: record.totals.largest[requirements.LABELS])
    ratio, case = worst.totals.largest[requirements.LABELS], worst.case
    line = (
        f"The worst ratio of labels to bound was {ratio:.3g}, "
        f"at ε = {short(case.epsilon)} and δ = {short(case.delta)}."
    )
    details = found.details | {"worst_ratio": ratio}
    return replace(found, evidence=f"{found.evidence}\n{line}", details=details)


def never_tested(trials: LearnerTrials, requirement: str) -> Finding[Setting]:
    if lemma := trials.lemmas.get(requirement):
        noted = f"; it needs task.note to give {', '.join(lemma.noted)}" if lemma.noted else ""
        return Finding(
            Verdict.UNDECIDED, f"its two sides had a value in no phase of any run{noted}"
        )
    verdict = (
        Verdict.SKIPPED
        if requirement in (requirements.REPORTS, requirements.PHASES)
        else Verdict.UNDECIDED
    )
    return Finding(verdict, _NEVER_TESTED.get(requirement, "no run gave an answer"))


def _finding(searcher: CaseSearch[Setting], requirement: str) -> Finding[Setting]:
    if requirement == requirements.REPEATS:
        return _repeatability(searcher)
    watched = [r for r in searcher.searched if r.totals.judged(requirement)]
    return finding(
        searcher, requirement, _scope([record.case for record in watched or searcher.searched])
    )


def _repeatability(searcher: CaseSearch[Setting]) -> Finding[Setting]:
    repeated = [record for record in searcher.runner.records if len(record.traces) > 1]
    differing = [record for record in repeated if len(set(record.traces)) > 1]
    if not repeated:
        return Finding(Verdict.UNDECIDED, "no run ended, so none could be repeated")
    if not differing:
        repeats = sum(len(record.traces) - 1 for record in repeated)
        evidence = f"{counted(repeats, 'run')} did the same when repeated, at once or later"
        return Finding(Verdict.SUPPORTED, evidence, details={"runs": repeats})
    record = min(differing, key=lambda record: record.case.cells)
    first, second, *_ = (dict(cast(Any, trace)) for trace in dict.fromkeys(record.traces))
    changed = " and ".join(f"the {name}" for name in first if first[name] != second[name])
    evidence = (
        f"two runs with one seed differed in {changed}\n"
        "all its coins must come from task.rng, and it must keep nothing between runs"
    )
    return Finding(Verdict.REFUTED, evidence, record.case, record.first_seed)


def _scope(settings: list[Setting]) -> str:
    """What was searched: how many problems, how large, and the ranges of ε and δ."""
    if not settings:
        return "no problem"
    problems = {setting.problem_key for setting in settings}
    kinds = [setting.problem for setting in settings]
    if dimensions := [kind.problem.dimension for kind in kinds if kind.domain == "sphere"]:
        size = f"{max(dimensions)} dimensions"
    else:
        shapes = [kind.problem.hypotheses.shape for kind in kinds if kind.domain == "finite"]
        hypotheses, points = map(max, zip(*shapes, strict=True))
        noun = "hypotheses" if hypotheses > 1 else "hypothesis"
        size = f"{counted(points, 'point')} and {hypotheses:,} {noun}"
    epsilons, deltas = _range([s.epsilon for s in settings]), _range([s.delta for s in settings])
    size = f"up to {size}" if len(problems) > 1 else size
    return f"{counted(len(problems), 'problem')} of {size}, ε {epsilons}, δ {deltas}"


def _range(values: list[Fraction]) -> str:
    least, most = min(values), max(values)
    return f"= {short(most)}" if least == most else f"from {short(most)} to {short(least)}"
