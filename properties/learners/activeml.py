"""Make a learner of a scikit-activeml strategy, so that it can be verified and compared."""

import inspect
from functools import partial
from typing import Any

import numpy as np

from impl.arrays import Counts, Floats
from impl.running import Learner
from impl.task import Task
from properties.core.errors import InputError
from properties.learners.pool_learner import Size, Strategy, has_both, pool_learner, seeded
from properties.learners.resolving import name_of

MODEL_KEYWORDS = ("clf", "ensemble", "discriminator", "estimator")


def from_skactiveml(
    strategy: Any,
    *,
    budget: Size,
    model: Any = None,
    pool: Size | None = None,
    initial: Size = 0,
    **arguments: Any,
) -> Learner:
    """A learner that asks what a scikit-activeml pool strategy asks, for `budget` labels in all.

    model: the classifier or ensemble that the strategy consults, if it consults one. A plain
        scikit-learn classifier is wrapped.
    pool: the number of iid unlabeled points. By default ln(|H|/δ)/ε, and at least twice the budget.
    initial: this many of the labels are asked at random first.
    arguments: passed on to `strategy.query`, as `batch_size` is.

    It also asks at random while the strategy fails for want of labels. It answers with a hypothesis
    that errs least on its labels, and among those with the one that is nearest to the fitted model.
    Each run copies the strategy and the model, and seeds both.
    """
    if not hasattr(strategy, "query") or isinstance(strategy, type):
        raise InputError(f"{strategy!r:.80} is no query strategy, such as UncertaintySampling()")
    inner = strategy
    while hasattr(inner, "query_strategy"):
        inner = inner.query_strategy
    wanted = inspect.signature(inner.query).parameters
    if "reg" in wanted:
        raise InputError(f"{name_of(inner)} is for regression, and these labels are classes")
    keyword = next((name for name in MODEL_KEYWORDS if name in wanted), None)
    model = arguments.pop(str(keyword), model)
    if keyword and model is None:
        raise InputError(f"{name_of(strategy)} consults a classifier: give it as `model`")
    parts = _relabelled(strategy), None if model is None else _wrapped(model), keyword, arguments
    return pool_learner(name_of(strategy), partial(_ActiveML, *parts), budget, pool, initial)


class _ActiveML(Strategy):
    def __init__(
        self, strategy: Any, model: Any, keyword: str | None, arguments: dict[str, Any], task: Task
    ) -> None:
        self._strategy = seeded(strategy, task)
        consulted: Any = None if model is None else seeded(model, task)
        self._arguments = arguments | ({keyword: consulted} if keyword else {})
        self._members = consulted if isinstance(consulted, list) else [consulted]
        self.model = self._members[0]

    def fit(self, rows: Floats, labels: Counts) -> None:
        for member in self._members:
            member.fit(rows, labels)
            # The wrapper hides a failed fit.
            if not getattr(member, "is_fitted_", True):
                member.estimator_.fit(rows, labels)
            member.predict(rows[:1])

    def choose(self, rows: Floats, labels: Floats, most: int) -> Any:
        batch = {"batch_size": min(self._arguments.get("batch_size", 1), most)}
        try:
            chosen = self._strategy.query(rows, labels, **self._arguments | batch)
        except ValueError:
            if self.is_fitted_to(rows, labels) or (self.model is None and has_both(labels)):
                raise
            return None
        return chosen[0] if isinstance(chosen, tuple) else chosen


def _wrapped(model: Any) -> Any:
    from skactiveml.base import SkactivemlClassifier
    from skactiveml.classifier import SklearnClassifier

    if isinstance(model, list | tuple):
        return [_wrapped(member) for member in model]
    if not hasattr(model, "get_params") or isinstance(model, type):
        raise InputError(f"{model!r:.80} is no classifier, such as LogisticRegression()")
    return _relabelled(
        model if isinstance(model, SkactivemlClassifier) else SklearnClassifier(model)
    )


def _relabelled(estimator: Any) -> Any:
    """A copy whose classes are 0 for the lesser and 1 for the greater, and NaN for no label."""
    from sklearn.base import clone

    changes: dict[str, Any] = {}
    for name, value in estimator.get_params().items():
        if name.rpartition("__")[2] == "missing_label":
            changes[name] = np.nan
        elif name.rpartition("__")[2] == "classes":
            if value is not None and len(value) != 2:
                raise InputError(f"the labels have two classes, but {name} is {value!r:.60}")
            changes[name] = [0, 1] if value is None else np.argsort(value).tolist()
    return clone(estimator).set_params(**changes)
