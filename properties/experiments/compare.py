"""`compare`: several learners on some problems, over a range of one setting."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from os import PathLike
from typing import Any, Unpack

from impl.assumption import Assumption
from impl.learners.catalogue import BUILT_IN
from impl.promises import several
from impl.running import Learner
from properties.core import progress
from properties.core.errors import InputError
from properties.core.numbers import require_epsilon, require_probability
from properties.experiments.run_plan import LearnerSetup, RunPlan
from properties.experiments.runs import BoundCurve, Contest, Panel, Runs
from properties.experiments.sweep import Sweep
from properties.learners.floor import label_floor, worst_target_floor
from properties.learners.resolving import resolve_learner
from properties.problems.conversion import as_written
from properties.problems.families import parse_family
from properties.problems.loading import LoadedProblem, Reading, is_family, load_problem
from properties.problems.noise import noise_model
from properties.runtime.workers import Workers

ALGORITHMS = {
    "finite": ("passive", "dbal", "cbal", "betting"),
    "sphere": ("passive", "dbal", "margin"),
}
EPSILONS = (0.1, 0.03, 0.01)
SWEEP_EPSILON = 0.01

Value = tuple[str, str | None, float | None]
"""A bound's name, the learner that declares it, and its number of labels at one point."""


def compare(
    problem: Any,
    *,
    algorithms: Iterable[str | Learner] | None = None,
    epsilons: Iterable[float] | None = None,
    delta: float = 0.05,
    sweep: str | Mapping[str, Iterable[Any]] | None = None,
    bounds: str | Iterable[str] = (),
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

    problem: what `load_problem` takes, or a list of those.
    algorithms: by default passive, dbal, and cbal and betting or else margin. "all" stands
        for each built-in learner whose promise applies.
    epsilons: by default 0.1, 0.03 and 0.01, or only 0.01 if another setting is swept.
    sweep: vary delta or a family's parameter in place of ε, as in "flip=0,0.1" or {"n": [10, 100]}.
    bounds: formulas for a number of labels, to draw beside the measured ones.
    The rest is as in `run`, which gives the same runs as one row does.
    """
    delta = require_probability("delta", delta)
    swept, epsilon = _sweep(sweep, epsilons)
    columns = {
        "label": label,
        "positive": positive,
        "features": features,
        "predictions": predictions,
    }
    # A user's file is run once. A built-in's form depends on the problem.
    chosen = [
        resolve_learner(each) if isinstance(each, str) and ":" in each else each
        for each in (() if algorithms is None else _several("algorithm", algorithms))
    ]
    is_one = isinstance(problem, PathLike | dict) or hasattr(problem, "columns")
    sources, points = [problem] if is_one else _several("problem", problem), []
    has_table = not all(map(is_family, sources))

    def load(source: Any) -> LoadedProblem:
        # The flags of a table do not concern a family that stands beside one.
        keywords: dict[str, Any] = {} if has_table and is_family(source) else {**columns, **reading}
        return load_problem(source, **keywords)

    for panel, source in enumerate(sources):
        fixed = load(source) if swept.setting in ("epsilon", "delta") else None
        for value in sorted(swept.values, key=swept.number, reverse=fixed is not None):
            given = {"epsilon": epsilon, "delta": delta, swept.setting: swept.number(value)}
            loaded = fixed or load(swept.member(source, value))
            plan = RunPlan(
                loaded,
                assume,
                constants,
                require_probability("delta", given["delta"]),
                trials,
                timeout,
                seed,
            )
            setups = _named_apart([*_setups(plan, chosen or ALGORITHMS[loaded.domain])])
            if not setups:
                raise InputError(
                    f"no built-in learner promises anything on {loaded.name} as assumed"
                )
            points.append(_Point(panel, swept.number(value), given["epsilon"], plan, setups))
    groups = [[point for point in points if point.panel == at] for at in range(len(sources))]
    panels = tuple(
        _panel(source, group, several(bounds))
        for source, group in zip(sources, groups, strict=True)
    )
    notes = (n for p in points for s in p.setups for n in (*p.plan.problem.notes, *s.notes))
    name = ", ".join(panel.problem for panel in panels)
    blank = Contest(name, delta, seed, tuple(dict.fromkeys(notes)), swept.setting, panels)
    progress.found(blank)
    shared: list[object] = [p.plan.problem.problem for p in points]
    shared += [setup.learner.func for point in points for setup in point.setups]
    rows = []
    with Workers(jobs, scheduler, memory, shared) as workers:
        for group in groups:
            pairs = [(point, setup) for point in group for setup in point.setups]
            names = [setup.learner.name for _, setup in pairs]
            for point, setup in sorted(pairs, key=lambda pair: names.index(pair[1].learner.name)):
                rows.append(point.row(setup, workers))
                progress.found(rows[-1])
    all_notes = tuple(dict.fromkeys(note for row in rows for note in row.notes))
    return replace(blank, notes=all_notes, rows=tuple(rows))


@dataclass(frozen=True)
class _Point:
    """One problem at one value of the sweep."""

    panel: int
    value: float
    epsilon: float
    plan: RunPlan
    setups: Sequence[LearnerSetup]

    @cached_property
    def floors(self) -> dict[Assumption, float | None]:
        """The floor for each noise model that a learner is told, and that the problem meets."""
        loaded = self.plan.problem
        if loaded.domain != "finite":
            return {}
        models = {noise_model(setup.assumption) for setup in self.setups}
        return {
            model: label_floor(loaded.problem, model, self.epsilon, self.plan.delta)
            for model in sorted(models, key=str)
            if not model.fault(loaded.problem)
        }

    def row(self, setup: LearnerSetup, workers: Workers) -> Runs:
        runs = tuple(self.plan.repeat(setup, self.epsilon, workers))
        result = self.plan.result(setup, self.epsilon, runs)
        floor = self.floors.get(setup.assumption)
        return replace(result, floor=floor, _panel=self.panel, _value=self.value)

    def bounds(self, formulas: Iterable[str]) -> Iterator[Value]:
        loaded, delta = self.plan.problem, self.plan.delta
        if loaded.domain == "finite":
            union = math.log(len(loaded.problem.hypotheses)) - math.log(delta)
            if all(setup.assumption.name == "realizable" for setup in self.setups):
                yield "one-shot ERM: ln(|H|/δ)/ε", None, union / self.epsilon
            else:
                labels = 2 * (union + math.log(2)) / self.epsilon / self.epsilon
                yield "one-shot ERM: 2 ln(2|H|/δ)/ε²", None, labels
        for setup in self.setups:
            name, declared = setup.learner.name, setup.learner.promises.labels
            # To fault a declared bound is `verify`'s job.
            with suppress(InputError):
                if declared is not None:
                    yield (
                        f"declared by {name}",
                        name,
                        self._value_of(declared, setup.assumption, {}),
                    )
        own = parse_family(loaded.name)[1] if is_family(loaded.name) else {}
        parameters = {name: value for name, value in own.items() if value is not None}
        for formula in formulas:
            yield formula, None, self._value_of(formula, noise_model(self.plan.assume), parameters)

    def lower_bounds(self) -> Iterator[Value]:
        for model, floor in self.floors.items():
            yield f"floor for any learner told {model}", None, floor
        if (loaded := self.plan.problem).domain == "finite":
            fano = worst_target_floor(loaded.problem, self.epsilon, self.plan.delta)
            yield "Fano's floor, at the worst target", None, fano

    def _value_of(self, formula: str, model: Assumption, given: Mapping[str, Any]) -> float:
        from properties.judging.judge import LabelBound
        from properties.judging.values import Case

        exact = as_written(self.epsilon), as_written(self.plan.delta)
        return LabelBound(formula, model, given).at(Case(self.plan.problem, *exact))


def _sweep(sweep: Any, epsilons: Any) -> tuple[Sweep, float]:
    """The sweep, and the ε that holds if it is of another setting."""
    swept = None if sweep is None else Sweep.of(sweep)
    if swept and swept.setting == "epsilon":
        if epsilons is not None:
            raise InputError("give the values of epsilon once: in --epsilon or in --sweep")
        epsilons = list(map(swept.number, swept.values))
        swept = None
    default = (SWEEP_EPSILON,) if swept else EPSILONS
    given = _several("epsilon", default if epsilons is None else epsilons)
    targets = tuple({require_epsilon(epsilon) for epsilon in given})
    if swept and len(targets) > 1:
        raise InputError(f"one setting is swept at a time: give one epsilon with {swept.setting}")
    return swept or Sweep("epsilon", targets), targets[0]


def _panel(source: Any, points: Sequence[_Point], formulas: Iterable[str]) -> Panel:
    def curves(values_at: Callable[[_Point], Iterable[Value]]) -> tuple[BoundCurve, ...]:
        found: dict[str, BoundCurve] = {}
        for point in points:
            for name, learner, labels in values_at(point):
                if labels is not None:
                    found.setdefault(name, BoundCurve(name, {}, learner)).labels[point.value] = (
                        labels
                    )
        return tuple(found.values())

    name = source.strip() if is_family(source) else points[0].plan.problem.name
    return Panel(name, curves(lambda point: point.bounds(formulas)), curves(_Point.lower_bounds))


def _several(name: str, given: Any) -> list[Any]:
    values = [given] if isinstance(given, str) or not isinstance(given, Iterable) else list(given)
    if not values:
        raise InputError(f"give at least one {name}")
    return values


def _setups(plan: RunPlan, learners: Iterable[str | Learner]) -> Iterator[LearnerSetup]:
    for learner in learners:
        if learner == "all":
            every = (name for name, forms in BUILT_IN.items() if plan.problem.domain in forms)
            yield from (setup for setup in map(plan.set_up, every) if setup.promised)
        else:
            yield plan.set_up(learner)


def _named_apart(setups: Sequence[LearnerSetup]) -> list[LearnerSetup]:
    """Two functions of one name, such as two variants of the phase loop, get a number each."""
    names = [setup.learner.name for setup in setups]
    return [
        replace(setup, learner=replace(setup.learner, name=f"{name} ({at + 1})"))
        if names.count(name) > 1
        else setup
        for at, (setup, name) in enumerate(zip(setups, names, strict=True))
    ]
