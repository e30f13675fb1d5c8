"""`compare`: several learners on one problem, over a range of ε."""

import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import product
from typing import Any, Unpack

from impl.assumption import Assumption
from impl.running import Learner
from properties.core import progress
from properties.core.errors import InputError
from properties.core.numbers import require_epsilon, require_probability
from properties.experiments.run_plan import LearnerSetup, RunPlan
from properties.experiments.runs import Bound, Contest
from properties.problems.conversion import as_written
from properties.problems.loading import Reading, load_problem
from properties.runtime.workers import Workers

ALGORITHMS = {"finite": ("passive", "dbal", "cbal"), "sphere": ("passive", "dbal", "margin")}
EPSILONS = (0.1, 0.03, 0.01)


def compare(
    problem: Any,
    *,
    algorithms: Iterable[str | Learner] | None = None,
    epsilons: Iterable[float] | None = None,
    delta: float = 0.05,
    assume: str | Assumption | None = None,
    constants: str = "tight",
    trials: int = 20,
    timeout: float = 120,
    label: str | None = None,
    positive: object = None,
    features: str | Iterable[str] | None = None,
    predictions: str | Iterable[str] | None = None,
    seed: int = 0,
    jobs: int = 1,
    scheduler: str | None = None,
    memory: float | None = None,
    **reading: Unpack[Reading],
) -> Contest:
    """Each learner's labels up to its own stop, its failure rate and its time, at each ε.

    algorithms: by default passive, dbal and cbal, or margin for cbal on the sphere.
    epsilons: by default 0.1, 0.03 and 0.01.
    The rest is as in `run`, which gives the same runs as one row does.
    """
    delta = require_probability("delta", delta)
    given = _several("epsilon", EPSILONS if epsilons is None else epsilons)
    targets = sorted({require_epsilon(epsilon) for epsilon in given}, reverse=True)
    loaded = load_problem(
        problem,
        label=label,
        positive=positive,
        features=features,
        predictions=predictions,
        **reading,
    )
    plan = RunPlan(loaded, assume, constants, delta, trials, timeout, seed)
    chosen = ALGORITHMS[loaded.domain] if algorithms is None else algorithms
    setups = _named_apart([plan.set_up(each) for each in _several("algorithm", chosen)])
    notes = (*loaded.notes, *(note for setup in setups for note in setup.notes))
    bounds = (
        *_passive_bound(plan, setups, targets),
        *(bound for setup in setups for bound in _declared_bound(plan, setup, targets)),
    )
    blank, rows = Contest(loaded.name, delta, seed, notes, bounds), []
    progress.found(blank)
    shared = [loaded.problem, *(setup.learner.func for setup in setups)]
    with Workers(jobs, scheduler, memory, shared) as workers:
        for setup, epsilon in product(setups, targets):
            runs = tuple(plan.repeat(setup, epsilon, workers))
            rows.append(plan.result(setup, epsilon, runs))
            progress.found(rows[-1])
    notes = tuple(dict.fromkeys(note for row in rows for note in row.notes))
    return replace(blank, notes=notes, rows=tuple(rows))


def _several(name: str, given: Any) -> list[Any]:
    values = [given] if isinstance(given, str) or not isinstance(given, Iterable) else list(given)
    if not values:
        raise InputError(f"give at least one {name}")
    return values


def _named_apart(setups: Sequence[LearnerSetup]) -> list[LearnerSetup]:
    """Two functions of one name, such as two variants of the phase loop, get a number each."""
    names = [setup.learner.name for setup in setups]
    return [
        replace(setup, learner=replace(setup.learner, name=f"{name} ({at + 1})"))
        if names.count(name) > 1
        else setup
        for at, (setup, name) in enumerate(zip(setups, names, strict=True))
    ]


def _passive_bound(
    plan: RunPlan, setups: Sequence[LearnerSetup], epsilons: Sequence[float]
) -> Iterator[Bound]:
    """What suffices for ERM on a finite class: a union bound, with Hoeffding's under noise."""
    if plan.problem.domain == "finite":
        union = math.log(len(plan.problem.problem.hypotheses)) - math.log(plan.delta)
        if all(setup.assumption.name == "realizable" for setup in setups):
            yield Bound("one-shot ERM: ln(|H|/δ)/ε", {e: union / e for e in epsilons})
        else:
            labels = {e: 2 * (union + math.log(2)) / e / e for e in epsilons}
            yield Bound("one-shot ERM: 2 ln(2|H|/δ)/ε²", labels)


def _declared_bound(
    plan: RunPlan, setup: LearnerSetup, epsilons: Sequence[float]
) -> Iterator[Bound]:
    """The learner's own label bound, where it has a value. To fault one is `verify`'s job."""
    name, declared = setup.learner.name, setup.learner.promises.labels
    if declared is None:
        return
    from properties.formulas.label_bound import LabelBound

    with suppress(InputError):
        bound, delta = LabelBound(declared, setup.assumption), as_written(plan.delta)
        values = {e: bound.at(plan.problem, as_written(e), delta) for e in epsilons}
        yield Bound(f"declared by {name}", values, name)
