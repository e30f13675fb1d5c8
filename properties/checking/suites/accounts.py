"""The task's account of a run is true, and the entry points refuse just what they should."""

import math
from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from hypothesis import strategies as st

import spec
from impl import crp, geometry
from impl.assumption import Assumption
from impl.classes.base import checked_shape
from impl.classes.singletons import Singletons
from impl.classes.stumps import Stumps
from impl.classes.table import Table
from impl.classes.thresholds import Thresholds
from impl.limits import LimitReached
from impl.problem import Problem
from impl.sphere import Sphere, SphereTask
from impl.task import Conditions, Task
from properties.checking.suites.choices import members, picks, subset
from properties.checking.universal import holds_for
from properties.core.comparisons import Comparison, all_of, equal
from properties.problems.conversion import to_fast
from properties.problems.strategies import problems, seeds

_CALLS = st.tuples(st.sampled_from(["label", "ask", "report", "note", "draw"]), picks())


@holds_for(problems(), st.lists(_CALLS, min_size=2, max_size=6), st.booleans(), seeds(), cases=80)
def the_account_is_true(
    problem: spec.Problem, calls: list[tuple[str, int]], is_watched: bool, seed: int
) -> Comparison:
    """The transcript has every label, report and note, the first stray label, and a limit."""
    conditions = Conditions(Assumption(), len(calls), True, is_watched)
    task, region = Task(to_fast(problem), conditions, seed), set(problem.points)
    examples, reports, notes = Counter[tuple[int, int]](), [], []
    off_support, off_region, candidates = [], [], list(problem.hypotheses)
    for name, pick in calls:
        counts = [0] * len(problem.mass)
        if name == "label":
            counts = [pick >> 2 * x & 3 for x in problem.points]
            for x, plus in enumerate(task.label(counts).tolist()):
                examples.update({(x, 1): plus, (x, -1): counts[x] - plus})
        elif name == "ask":
            counts[x := pick % len(counts)] = 1
            examples[x, task.ask(x)] += 1
        elif name == "report":
            task.report(mask := subset(problem, pick), pick)
            reports.append([mask, pick, examples.total()])
            candidates = members(problem, mask)
        elif name == "note":
            task.note(value=pick)
            notes.append(["value", pick, len(reports)])
        elif (drawn := task.draw(pick % 3).sum()) != pick % 3:
            return equal(drawn, pick % 3, "the points drawn")
        region = set(spec.disagreement_region(problem, candidates)) if is_watched else region
        off_support += [x for x in problem.points if counts[x] and not problem.mass[x]]
        off_region += [x for x in problem.points if counts[x] and x not in region]
    account = task._transcript
    return all_of(
        [
            equal([account.labels, account.examples], [examples.total(), +examples], "the labels"),
            equal(account.asked, [examples[x, 1] + examples[x, -1] for x in problem.points]),
            equal([[r.candidates, r.excess, r.labels] for r in account.reports], reports),
            equal([[n.name, n.value, n.reports] for n in account.notes], notes, "the notes"),
            equal(account.outside_support, [*off_support, None][0], "a label off the support"),
            equal(account.outside_disagreement, [*off_region, None][0], "a label outside DIS"),
            equal(_outcome(task.note), "a limit", "one call too many"),
        ]
    )


def _outcome(call: Callable[[], object]) -> str:
    try:
        call()
    except ValueError:
        return "refused"
    except LimitReached:
        return "a limit"
    return "accepted"


_TABLE = [[1, 1, 1], [1, -1, 1], [-1, -1, 1]]


def _problem() -> Problem:
    return Problem(_TABLE, [1, 1, 2], [1, 1, 1])


def _task() -> Task:
    return Task(_problem(), Conditions(Assumption()), 0)


def _sphere() -> SphereTask:
    return SphereTask(Sphere(3), Conditions(Assumption()), 0)


def _is_index(v: Any) -> bool:
    return isinstance(v, int) and 0 <= v < 3


def _is_count(v: Any) -> bool:
    return bool(v >= 0 and v % 1 == 0)


def _is_weight(v: Any) -> bool:
    return bool(0 <= v < math.inf)


_ARGUMENTS: dict[str, tuple[Callable[[Any], object], Callable[[Any], bool]]] = {
    "a sign": (lambda v: Table([[1, v]]), lambda v: v in (1, -1)),
    "a feature": (lambda v: Stumps([[0], [v]]), lambda v: not math.isnan(v)),
    "a weight": (lambda v: Problem(_TABLE, [1, v, 2], [1, 1, 1]), _is_weight),
    "all weights": (lambda v: Problem(_TABLE, [v] * 3, [1] * 3), lambda v: 0 < v < math.inf),
    "a probability": (lambda v: Problem(_TABLE, [1, 1, 1], [1, v, 1]), lambda v: 0 <= v <= 1),
    "a draw's size": (lambda v: _task().draw(min(v, 9)), lambda v: _is_count(min(v, 9))),
    "a draw's weight": (lambda v: _task().draw(1, [1, v, 1]), _is_weight),
    "a count": (lambda v: _task().label([1, min(v, 9), 0]), lambda v: _is_count(min(v, 9))),
    "a point": (lambda v: _task().ask(v), _is_index),
    "a mask": (lambda v: _task().report([1, v, 0], 1), lambda v: v in (0, 1)),
    "an excess": (lambda v: _task().report([1, 1, 0], v), lambda v: not math.isnan(v)),
    "an answer": (lambda v: _task()._excess(v), _is_index),
    "η": (lambda v: crp.solve_crp(_TABLE, [1, 1, 1], v), _is_weight),
    "a mass": (lambda v: crp.solve_crp(_TABLE, [1, v, 1], 0), _is_weight),
    "a center": (lambda v: geometry.ball(_problem(), 1, v), _is_index),
    "a radius": (lambda v: geometry.ball(_problem(), v), lambda v: v >= 0),
    "a floor": (lambda v: geometry.disagreement_coefficient(_problem(), floor=v), lambda v: v >= 0),
    "a tolerance": (
        lambda v: geometry.confidence_peak(_problem(), 0, tolerance=v),
        lambda v: 0 < v < 1,
    ),
    "a blank": (lambda v: Singletons(2, v), lambda v: 0 <= v <= 2),
    "a line's size": (Thresholds, lambda v: not (v < 1 or v == math.inf)),
    "a dimension": (Sphere, lambda v: isinstance(v, int) and v >= 2),
    "a flip rate": (lambda v: Sphere(3, v), lambda v: 0 <= v < 0.5),
    "a width": (lambda v: _sphere().draw(1, near=[1, 0, 0], width=v), lambda v: v > 0),
    "a width alone": (lambda v: _sphere().draw(1, width=v), lambda v: v >= 1),
    "a vector": (lambda v: _sphere().ask([0, v, 0]), lambda v: 0 < abs(v) < math.inf),
}
_VECTORS: dict[str, Callable[[list[int]], object]] = {
    "weights": lambda v: Problem(_TABLE, v, [1, 1, 1]),
    "probabilities": lambda v: Problem(_TABLE, [1, 1, 1], v),
    "features": lambda v: Problem(_TABLE, [1, 1, 1], [1, 1, 1], v),
    "counts": lambda v: _task().label(v),
    "a report": lambda v: _task().report(v, 1),
    "masses": lambda v: crp.solve_crp(_TABLE, v, 0),
    "candidates": lambda v: crp.solve_crp(_TABLE, [1, 1, 1], 0, candidates=np.array(v, bool)),
    "a point on the sphere": lambda v: _sphere().label([v]),
}
_EDGES = [0, 1, 2, 3, 4, -1, -2, 0.25, 0.5, 0.75, 1.5, -0.5, math.inf, -math.inf, math.nan]


@holds_for(st.sampled_from(_EDGES), cases=2 * len(_EDGES))
def only_valid_arguments_are_accepted(value: float) -> Comparison:
    """A number at the edge of its range is accepted if it is valid, and else refused.

    So is a vector of that length.
    """
    expected = {True: "accepted", False: "refused"}
    checks = [
        equal(_outcome(partial(call, value)), expected[bool(is_valid(value))], name)
        for name, (call, is_valid) in _ARGUMENTS.items()
    ]
    if _is_count(value):
        checks += [
            equal(_outcome(partial(call, [1] * int(value))), expected[value == 3], name)
            for name, call in _VECTORS.items()
        ]
    return all_of(checks)


_LIMITS: dict[str, tuple[int, Callable[[int], object]]] = {
    "points in a draw": (10**16, lambda n: _task().draw(n)),
    "hypotheses": (25_000_000, lambda n: Thresholds(n - 1)),
    "points": (25_000_000, lambda n: checked_shape(1, n)),
    "dimensions": (10**6, Sphere),
}
_FAR_PAST: dict[str, Callable[[], object]] = {
    "labels at once": lambda: _task().label([10**16, 10**15, 0]),
    "cells of a table": lambda: Thresholds(40_000).table(),
    "coordinates in a draw": lambda: _sphere().draw(2 * 10**7),
}


@holds_for(st.sampled_from([*_LIMITS, *_FAR_PAST]), cases=20)
def stated_limits_hold(name: str) -> Comparison:
    """A size is accepted up to the limit that the manual states, and refused at once past it."""
    if name in _FAR_PAST:
        return equal(_outcome(_FAR_PAST[name]), "a limit", name)
    most, call = _LIMITS[name]
    accepted = [_outcome(partial(call, n)) == "accepted" for n in (most, most + 1)]
    return equal(accepted, [True, False], name)


ACCOUNTS = (the_account_is_true, only_valid_arguments_are_accepted, stated_limits_hold)
