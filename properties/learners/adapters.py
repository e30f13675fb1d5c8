"""Make a learner of an existing query strategy, so that it can be verified and compared."""

import inspect
import math
import warnings
from collections.abc import Callable
from copy import copy
from numbers import Integral
from typing import Any

import numpy as np

from impl.arrays import Floats
from impl.running import Learner
from impl.task import Task
from properties.core.errors import InputError
from properties.learners.resolving import name_of

Size = int | Callable[[Task, float, float], float]
"""A number, or a function of (task, epsilon, delta)."""
Chooser = Callable[[Floats, Floats], int]
"""From the pool's rows and their labels (0, 1, or NaN if not yet bought) to the next row."""

MODEL_KEYWORDS = ("clf", "ensemble", "discriminator")


def from_skactiveml(
    strategy: Any, *, budget: Size, model: Any = None, pool: Size | None = None, **arguments: Any
) -> Learner:
    """A learner that asks what a scikit-activeml pool strategy asks, `budget` times.

    model: the classifier or ensemble that the strategy consults, if it consults one. A plain
        scikit-learn classifier is wrapped.
    pool: the number of iid unlabeled points. By default ln(|H|/δ)/ε, and at least twice the budget.
    arguments: passed on to `strategy.query`.

    It answers with a hypothesis that errs least on its labels, and among those with the one that
    is nearest to the fitted model. Each run copies the strategy and the model, and seeds both.
    """
    if not hasattr(strategy, "query") or isinstance(strategy, type):
        raise InputError(f"{strategy!r:.80} is no query strategy, such as UncertaintySampling()")
    wanted = inspect.signature(strategy.query).parameters
    keyword = next((name for name in MODEL_KEYWORDS if name in wanted), None)
    if keyword and model is None and keyword not in arguments:
        raise InputError(f"{name_of(strategy)} consults a classifier: give it as `model`")
    wrapped = None if model is None else _understanding_missing_labels(model)
    consults = keyword is not None and keyword not in arguments

    def start(task: Task) -> tuple[Chooser, Any]:
        own, classifier = _seeded(strategy, task), _seeded(wrapped, task)
        given = arguments | ({str(keyword): classifier} if consults else {})

        def choose(rows: Floats, labels: Floats) -> int:
            with warnings.catch_warnings():
                # A failed fit only warns. That is expected at first, and worth seeing later.
                if not _has_both(labels):
                    warnings.simplefilter("ignore")
                return _first(own.query(rows, labels, **given))

        return choose, classifier

    return _pool_learner(name_of(strategy), start, budget, pool)


def from_modal(
    strategy: Callable[[Any, Floats], Any], *, budget: Size, model: Any, pool: Size | None = None
) -> Learner:
    """A learner that asks what a modAL-style `strategy(fitted_model, X_pool)` asks.

    Until it has seen both labels no model can be fitted, so it asks at random. The other arguments
    and the answer are as in `from_skactiveml`.
    """
    if not callable(strategy) or not hasattr(model, "fit"):
        raise InputError("from_modal takes a function of (model, X_pool), and a classifier")

    def start(task: Task) -> tuple[Chooser, Any]:
        classifier = _seeded(model, task)

        def choose(rows: Floats, labels: Floats) -> int:
            unlabeled = np.flatnonzero(np.isnan(labels))
            if not _fit(classifier, rows, labels):
                return int(task.rng.choice(unlabeled))
            return int(unlabeled[_first(strategy(classifier, rows[unlabeled]))])

        return choose, classifier

    return _pool_learner(name_of(strategy), start, budget, pool)


def _pool_learner(
    name: str, start: Callable[[Task], tuple[Chooser, Any]], budget: Size, pool: Size | None
) -> Learner:
    for what, size in {"budget": budget, "pool": 1 if pool is None else pool}.items():
        if not callable(size) and not (isinstance(size, Integral) and int(size) > 0):
            raise InputError(f"{what} must be a whole number above 0 or a function, not {size!r}")

    def learner(task: Task, epsilon: float, delta: float) -> int:
        def value(size: Size) -> int:
            return math.ceil(size(task, epsilon, delta) if callable(size) else size)

        queries, enough = value(budget), math.log(len(task.hypotheses) / delta) / epsilon
        drawn = task.draw(max(2 * queries, math.ceil(enough)) if pool is None else value(pool))
        points = task.rng.permutation(np.repeat(np.arange(len(drawn)), drawn))
        # Without features, a point is described by what the hypotheses say about it.
        features = task.predictions.T.astype(float) if task.features is None else task.features
        rows, labels = features[points], np.full(len(points), np.nan)
        choose, classifier = start(task)
        for _ in range(min(queries, len(points))):
            row = choose(rows, labels)
            labels[row] = task.ask(points[row]) > 0
        bought, positives = (
            np.bincount(points[mask], minlength=len(drawn)) for mask in (labels >= 0, labels == 1)
        )
        mistakes = task.hypotheses.mistakes(bought, positives)
        fitted = hasattr(classifier, "fit") and _fit(classifier, rows, labels)
        believed = classifier.predict(features) if fitted else np.full(len(drawn), positives.any())
        apart = task.hypotheses.distances(np.where(believed, 1, -1).astype(np.int8), task.mass)
        return int(np.lexsort((apart, mistakes))[0])

    learner.__name__ = name
    return learner


def _fit(classifier: Any, rows: Floats, labels: Floats) -> bool:
    """Fit on the labelled rows, if both labels are among them."""
    if not _has_both(labels):
        return False
    classifier.fit(rows[labels >= 0], labels[labels >= 0].astype(int))
    return True


def _has_both(labels: Floats) -> bool:
    return bool((labels == 0).any() and (labels == 1).any())


def _first(chosen: Any) -> int:
    """Strategies return indices, alone or ahead of their utilities."""
    return int(np.ravel(chosen[0] if isinstance(chosen, tuple) else chosen)[0])


def _seeded(estimator: Any, task: Task) -> Any:
    """A fresh copy, with every `random_state` in it drawn from the task's coins."""
    from sklearn.base import clone

    if estimator is None or isinstance(estimator, list):
        return estimator and [_seeded(member, task) for member in estimator]
    fresh = clone(estimator)
    names = sorted(name for name in fresh.get_params() if name.endswith("random_state"))
    return fresh.set_params(**{name: int(task.rng.integers(2**32)) for name in names})


def _understanding_missing_labels(model: Any) -> Any:
    from skactiveml.base import SkactivemlClassifier
    from skactiveml.classifier import SklearnClassifier

    if isinstance(model, list):
        return [_understanding_missing_labels(member) for member in model]
    if not isinstance(model, SkactivemlClassifier):
        return SklearnClassifier(model, classes=[0, 1])
    return model if model.classes is not None else copy(model).set_params(classes=[0, 1])
