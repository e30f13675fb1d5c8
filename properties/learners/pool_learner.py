"""The loop that turns a query strategy into a learner: draw a pool, ask, and answer."""

import math
import warnings
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from numbers import Integral
from typing import Any

import numpy as np

from impl.arrays import Counts, Floats
from impl.running import Learner, SetupError
from impl.task import Task
from properties.core.errors import InputError
from properties.runtime.user_code import describe_error

Size = int | Callable[[Task, float, float], float]
"""A number, or a function of (task, epsilon, delta)."""

AMPLE_ROWS = 400
"""A model that cannot be fitted to this many rows of both labels is set up wrongly."""


class AdapterError(InputError, SetupError):
    """A strategy could not be driven. That may be our fault, so it refutes nothing."""


class Strategy(ABC):
    """A library's strategy and model, for one run. A label is 0, 1, or NaN if not yet bought."""

    model: Any = None

    @abstractmethod
    def fit(self, rows: Floats, labels: Counts) -> None:
        """Fit `model` to labelled rows."""

    @abstractmethod
    def choose(self, rows: Floats, labels: Floats, most: int) -> Any:
        """The rows to ask about next, or None if it has no model to go by yet."""

    def is_fitted_to(self, rows: Floats, labels: Floats) -> bool:
        """Fit the model, and say whether it can predict. Too few labels are no error."""
        known = labels >= 0
        if self.model is None or not has_both(labels):
            return False
        try:
            self._fit_and_predict(rows[known], labels[known].astype(np.int64))
        except ValueError:
            # It raises again if the model is at fault, and not the sample.
            ample = np.resize(rows, (AMPLE_ROWS, rows.shape[1]))
            ample = ample + np.random.default_rng(0).random(ample.shape) / 10
            self._fit_and_predict(ample, np.arange(AMPLE_ROWS) % 2)
            return False
        return True

    def _fit_and_predict(self, rows: Floats, labels: Counts) -> None:
        # A model's complaints about so few labels would come again at every query.
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            self.fit(rows, labels)
            self.model.predict(rows[:1])


def has_both(labels: Floats) -> bool:
    return bool((labels == 0).any() and (labels == 1).any())


def pool_learner(
    name: str, start: Callable[[Task], Strategy], budget: Size, pool: Size | None, initial: Size
) -> Learner:
    sizes = {
        "budget": (budget, 1),
        "pool": (1 if pool is None else pool, 1),
        "initial": (initial, 0),
    }
    for what, (size, least) in sizes.items():
        if not callable(size) and not (isinstance(size, Integral) and int(size) >= least):
            raise InputError(f"{what} must be a function or a whole number from {least}: {size!r}")

    def learner(task: Task, epsilon: float, delta: float) -> int:
        def value(size: Size) -> int:
            return math.ceil(size(task, epsilon, delta) if callable(size) else size)

        queries, enough = value(budget), math.log(len(task.hypotheses) / delta) / epsilon
        drawn = task.draw(max(2 * queries, math.ceil(enough)) if pool is None else value(pool))
        try:
            with _global_coins_from(task):
                return _learn(task, start, drawn, queries, value(initial))
        except MemoryError:
            raise
        except Exception as error:
            raise AdapterError(f"the adapter cannot run {name}: {describe_error(error)}") from error

    learner.__name__ = name
    return learner


def seeded(estimator: Any, task: Task) -> Any:
    """A fresh copy, with every `random_state` in it drawn from the task's coins."""
    from sklearn.base import clone

    if isinstance(estimator, list | tuple):
        return [seeded(member, task) for member in estimator]
    fresh = clone(estimator)
    names = sorted(name for name in fresh.get_params() if name.endswith("random_state"))
    return fresh.set_params(**{name: int(task.rng.integers(2**32)) for name in names})


@contextmanager
def _global_coins_from(task: Task) -> Iterator[None]:
    """Some strategies break ties, or start a clustering, with numpy's global generator."""
    state = np.random.get_state()  # noqa: NPY002
    np.random.seed(int(task.rng.integers(2**32)))  # noqa: NPY002
    try:
        yield
    finally:
        np.random.set_state(state)  # noqa: NPY002


def _learn(
    task: Task, start: Callable[[Task], Strategy], drawn: Counts, budget: int, initial: int
) -> int:
    points = task.rng.permutation(np.repeat(np.arange(len(drawn)), drawn))
    # Without features, a point is described by what the hypotheses say about it.
    features = task.predictions.T.astype(float) if task.features is None else task.features
    rows, labels = features[points], np.full(len(points), np.nan)
    strategy, spent, budget = start(task), 0, min(budget, len(points))
    while spent < budget:
        with warnings.catch_warnings():
            # A failed fit only warns. That is expected at first, and worth seeing later.
            if not has_both(labels):
                warnings.simplefilter("ignore")
            chosen = None if spent < initial else strategy.choose(rows, labels, budget - spent)
        if chosen is None:
            chosen = task.rng.choice(np.flatnonzero(np.isnan(labels)))
        if not (batch := np.ravel(chosen)[: budget - spent]).size:
            raise ValueError("the strategy chose no row")
        labels[batch] = [task.ask(point) > 0 for point in points[batch]]
        spent += len(batch)
    bought, positives = (
        np.bincount(points[mask], minlength=len(drawn)) for mask in (labels >= 0, labels == 1)
    )
    mistakes, believed = task.hypotheses.mistakes(bought, positives), positives.any()
    if strategy.is_fitted_to(rows, labels):
        believed = strategy.model.predict(features)
    signs = np.where(np.broadcast_to(believed, len(drawn)), 1, -1).astype(np.int8)
    return int(np.lexsort((task.hypotheses.distances(signs, task.mass), mistakes))[0])
