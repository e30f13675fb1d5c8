"""`verify`: hold a learner to its promises."""

from collections.abc import Iterable
from dataclasses import replace
from fractions import Fraction
from typing import Any, Unpack

from impl.assumption import Assumption
from impl.promises import several
from impl.running import Learner
from properties.core import progress
from properties.core.errors import InputError
from properties.core.numbers import require_effort, require_epsilon, require_probability
from properties.core.results import Report, Result, Verdict
from properties.core.search import Search
from properties.core.seeds import derive_seed
from properties.core.tolerances import FALSE_ALARM
from properties.learners.resolving import require_answer, resolve_learner
from properties.problems.classes import require_classes
from properties.problems.conversion import as_written
from properties.problems.loading import Reading
from properties.problems.noise import noise_model
from properties.runtime.workers import Workers
from properties.verification import request, requirements, sources
from properties.verification.best import MOST_SEARCHES, Results, bracket, read_constant
from properties.verification.cases import Cases
from properties.verification.exact.verdicts import judge_exactly
from properties.verification.examination import Examination
from properties.verification.setting import Setting
from properties.verification.trials import trials_of
from properties.verification.verdicts import judge

QUICK = 0.25
"""The share of the effort that `best` spends on a value before it is near the bracket."""


def verify(
    learner: str | Learner,
    *,
    assume: str | Assumption | None = None,
    labels: str | None = None,
    expected_labels: str | None = None,
    queries_in_disagreement: bool | None = None,
    classes: str | Iterable[str] | None = None,
    lemmas: str | Iterable[str] = (),
    problems: Any = None,
    epsilon: float | None = None,
    delta: float | None = None,
    constants: str = "tight",
    label: str | None = None,
    positive: object = None,
    features: Any = None,
    predictions: Any = None,
    effort: float = 1,
    false_alarm: float = FALSE_ALARM,
    seed: int = 0,
    jobs: int = 1,
    scheduler: str | None = None,
    memory: float | None = None,
    answer: str | None = None,
    abstention_cost: float | None = None,
    exact: bool = False,
    best: str | None = None,
    **reading: Unpack[Reading],
) -> Report:
    """Search for a problem on which a learner breaks a promise.

    learner: a function of (task, epsilon, delta), `FILE.py:NAME`, `module:NAME`, or a built-in.
    assume, labels, expected_labels, queries_in_disagreement, classes, answer, abstention_cost:
        as in `promises`, which they override.
    lemmas: as in `promises`, whose lemmas are checked too.
    problems: what to try in place of verify's own: anything that `load_problem` takes (with its
        label, positive, features and predictions), a list of those, or a Hypothesis strategy.
    epsilon, delta: try this value alone.
    exact: walk all the runs on one small problem, at one ε and δ, and so prove or refute.
    best: such as "c=0.1..4": bracket the least or greatest value that keeps the promises, of a
        keyword of the learner or of a constant in its label bound.
    false_alarm: the most probability with which the whole call refutes a sound learner.
    jobs, memory: the worker processes, and the GB that each may take. With jobs=0 the learner runs
        in this process, where a debugger can follow it and no limit can stop it.
    """
    search = Search(seed, require_effort(effort), require_probability("false_alarm", false_alarm))
    only_epsilon = None if epsilon is None else as_written(require_epsilon(epsilon))
    only_delta = None if delta is None else as_written(require_probability("delta", delta))
    own = sources.own_problems(
        problems,
        search,
        label=label,
        positive=positive,
        features=features,
        predictions=predictions,
        **reading,
    )
    if exact and (len(own) != 1 or only_epsilon is None or only_delta is None):
        raise InputError("--exact is about one case: give one --problem, --epsilon and --delta")
    named = resolve_learner(learner, constants=constants, domain=request.domain_of(own))
    domain = request.domain_of(own) or named.promises.domain
    if named.promises.domain == "sphere" != domain:
        raise InputError(f"{named.name} declares that it runs on the sphere, not on {own[0].name}")
    overrides: dict[str, Any] = {
        "assume": assume,
        "labels": labels,
        "expected_labels": expected_labels,
        "queries_in_disagreement": queries_in_disagreement,
        "classes": None if classes is None else several(classes),
        "answer": answer,
        "abstention_cost": abstention_cost,
        "lemmas": tuple(dict.fromkeys((*named.promises.lemmas, *several(lemmas)))),
    }
    promises = replace(named.promises, **{k: v for k, v in overrides.items() if v is not None})
    model = noise_model(promises.assume)
    require_classes(promises.classes)
    require_answer(promises, domain)
    if promises.classes and domain == "sphere":
        raise InputError("a learner on the sphere has its one class, and takes no other")
    for problem in own:
        request.require_covered(problem, model, promises.classes)

    skipped, statements = (
        request.exemptions(promises, domain),
        requirements.statements(promises.lemmas),
    )
    listed = own or sources.default_problems(model, domain, promises.classes, search)
    examined = [requirement for requirement in statements if requirement not in skipped]
    constant = None if best is None else read_constant(best, named, promises)
    workers = Workers(jobs, scheduler, memory, [named.func, *(p.problem for p in own)])
    search_notes: list[str] = []

    def examine(search: Search, given: dict[str, int | float]) -> Results:
        constructs = not own and domain == "finite"
        cases = Cases(model, promises.classes, only_epsilon, only_delta, constructs)
        trials = trials_of(named, promises, examined, effort, None if exact else cases, given)
        if exact and only_epsilon and only_delta:
            case = Setting(own[0], only_epsilon, only_delta)
            return judge_exactly(trials, case, examined, effort, workers)
        examination = Examination(trials, search, workers)
        examination.explore(cases, listed)
        search_notes[:] = examination.notes
        return {
            requirement: judge(examination.searcher, trials, requirement)
            for requirement in examined
        }

    def examine_at(value: Fraction, in_full: bool) -> Results:
        assert constant
        share = replace(
            search,
            effort=search.effort * (1 if in_full else QUICK),
            false_alarm=search.false_alarm / MOST_SEARCHES,
            seed=derive_seed(seed, str(value), in_full),
        )
        return examine(share, {constant.name: int(value) if constant.is_whole else float(value)})

    with workers:
        found = bracket(constant, examine_at) if constant else examine(search, {})
    results = tuple(
        found.get(requirement)
        or Result(requirement, Verdict.SKIPPED, skipped[requirement], statement=statement)
        for requirement, statement in statements.items()
    )
    for result in results:
        progress.found(result)
    notes = (*dict.fromkeys(note for problem in own for note in problem.notes), *search_notes)
    on = f" on {' and '.join(promises.classes)}" if promises.classes else ""
    return Report("verify", f"{named.name}{on}, assuming {model}", seed, results, notes)
