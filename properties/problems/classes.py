"""The hypothesis classes that a learner can be restricted to. To add one, add it to CLASSES."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import replace

import numpy as np

from impl.arrays import Floats
from impl.classes.base import HypothesisClass
from impl.classes.intervals import Intervals
from impl.classes.singletons import Singletons
from impl.classes.stumps import Stumps
from impl.classes.thresholds import Thresholds
from impl.problem import Problem
from properties.core.errors import InputError
from properties.core.text import listed, quoted, suggestion
from properties.problems.loaded import MAX_EXACT_CELLS, FiniteProblem, LoadedProblem

CLASSES: Mapping[str, Callable[[Floats], HypothesisClass]] = {
    "thresholds": lambda features: Thresholds(len(features)),
    "intervals": lambda features: Intervals(len(features)),
    "singletons": lambda features: Singletons(len(features)),
    "stumps": Stumps,
}
"""Each gives the whole class, in its natural order, on the points that have these features."""


def require_classes(names: Iterable[str]) -> None:
    for name in names:
        if name not in CLASSES:
            hint = suggestion(str(name), CLASSES)
            raise InputError(f"unknown class {quoted(name)}{hint}: use {listed(CLASSES)}")


def class_of(loaded: LoadedProblem, names: Collection[str] = CLASSES) -> str | None:
    """The first of these classes that has the problem's own hypotheses, in the same order."""
    require_classes(names)
    if loaded.domain != "finite":
        return None
    return next((name for name in names if _matching(loaded.problem, name)), None)


def with_class(loaded: FiniteProblem, name: str) -> FiniteProblem:
    """The same problem with that class in place of its table, if the two are equal."""
    fast = loaded.problem
    if not (hypotheses := _matching(fast, name)):
        return loaded
    return replace(loaded, problem=Problem(hypotheses, fast.mass, fast.positive, fast.features))


def _matching(problem: Problem, name: str) -> HypothesisClass | None:
    given = problem.hypotheses
    features = np.arange(given.shape[1])[:, None] if problem.features is None else problem.features
    try:
        wanted = CLASSES[name](features.astype(float))
    except ValueError:
        return None
    if wanted.shape != given.shape:
        return None
    if np.prod(given.shape) > MAX_EXACT_CELLS:
        return wanted if type(wanted) is type(given) else None
    return wanted if np.array_equal(wanted.table(), given.table()) else None
