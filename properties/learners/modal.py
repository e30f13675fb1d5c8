"""Make a learner of a modAL strategy, so that it can be verified and compared."""

from collections.abc import Callable
from copy import copy
from functools import partial
from typing import Any

import numpy as np

from impl.arrays import Counts, Floats
from impl.running import Learner
from impl.task import Task
from properties.core.errors import InputError
from properties.learners.pool_learner import Size, Strategy, pool_learner, seeded
from properties.learners.resolving import name_of


def from_modal(
    strategy: Any,
    *,
    budget: Size,
    model: Any = None,
    pool: Size | None = None,
    initial: Size = 0,
    **arguments: Any,
) -> Learner:
    """A learner that asks what a modAL-style `strategy(fitted_model, X_pool)` asks.

    strategy: such a function, or an ActiveLearner or a Committee, which brings its own model.
    model: a classifier, an ActiveLearner or a Committee. What it has learnt already is not used.
    arguments: passed on to the strategy, as `n_instances` is.

    It asks at random until the model can be fitted. The rest is as in `from_skactiveml`.
    """
    if hasattr(strategy, "query_strategy") and model is None:
        strategy, model = strategy.query_strategy, strategy
    if not callable(strategy) or not hasattr(model, "fit") or isinstance(model, type):
        raise InputError(
            "from_modal takes a function of (model, X_pool) and a classifier as `model`, or else "
            "an ActiveLearner or a Committee"
        )
    start = partial(_Modal, strategy, model, arguments)
    return pool_learner(name_of(strategy), start, budget, pool, initial)


class _Classifier:
    """A classifier, with the few more attributes that strategies expect of an ActiveLearner."""

    on_transformed = False

    def __init__(self, estimator: Any) -> None:
        self.estimator = estimator

    def __getattr__(self, name: str) -> Any:
        return getattr(object.__getattribute__(self, "estimator"), name)


class _Modal(Strategy):
    def __init__(
        self, strategy: Callable[..., Any], model: Any, arguments: dict[str, Any], task: Task
    ) -> None:
        self._strategy, self._arguments = strategy, arguments
        if hasattr(model, "learner_list"):
            self.model = copy(model)
            self._members = self.model.learner_list = [_fresh(each, task) for each in model]
        else:
            self.model = _fresh(model, task)
            self._members = [self.model]

    def fit(self, rows: Floats, labels: Counts) -> None:
        # modAL's own `fit` fails with current versions of scikit-learn.
        for member in self._members:
            member.estimator.fit(rows, labels)
            member.X_training, member.y_training = rows, labels
        if hasattr(self.model, "learner_list"):
            self.model.X_training, self.model.classes_, self.model.n_classes_ = (
                rows,
                np.arange(2),
                2,
            )

    def choose(self, rows: Floats, labels: Floats, most: int) -> Any:
        if not self.is_fitted_to(rows, labels):
            return None
        unlabeled, arguments = np.flatnonzero(np.isnan(labels)), dict(self._arguments)
        if size := arguments.get(
            "n_instances", getattr(self._strategy, "keywords", {}).get("n_instances")
        ):
            arguments["n_instances"] = min(size, most)
        chosen = self._strategy(self.model, rows[unlabeled], **arguments)
        return unlabeled[np.asarray(chosen[0] if isinstance(chosen, tuple) else chosen, dtype=int)]


def _fresh(model: Any, task: Task) -> Any:
    if not hasattr(model, "query_strategy"):
        return _Classifier(seeded(model, task))
    learner = copy(model)
    learner.estimator = seeded(model.estimator, task)
    return learner
