"""A problem from arrays, or from fitted classifiers and a pool."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any

import numpy as np

from properties.core.errors import InputError
from properties.problems.dataset import sheet_problem
from properties.problems.loaded import LoadedProblem
from properties.problems.sheet import Column, Sheet, as_column, frame_sheet, require_size

SOURCE = "the data"


def make_problem(
    features: Any,
    labels: Any,
    *,
    classifiers: Iterable[Any] | None = None,
    positive: object = None,
) -> LoadedProblem:
    """A problem whose points are the rows of `features`, each of equal mass.

    features: a rows × columns array or a DataFrame. With classifiers, whatever they take.
    labels: one label for each row, in the same order.
    classifiers: fitted models with a `predict` method. They are the class, in this order. By
        default the class is the decision stumps on the numeric features.
    positive: the label that counts as +1. It is needed unless there are exactly two.
    """
    truth = _vector(labels, "labels")
    models = [] if classifiers is None else _models(classifiers)
    table = _pool_features(features) if models else _table(features)
    sheet = Sheet(
        SOURCE,
        [*table.names, *(f"classifiers[{index}]" for index in range(len(models))), "labels"],
        [*table.columns, *(_predictions(*pair, features) for pair in enumerate(models)), truth],
    )
    for column in sheet.columns:
        if len(column) != len(truth):
            raise InputError(f"there are {len(truth):,} labels, but {len(column):,} rows")
    width, label = len(table.names), len(sheet.names) - 1
    if models:
        return sheet_problem(sheet, label, positive, range(width), range(width, label))
    return sheet_problem(sheet, label, positive, None)


def _pool_features(pool: Any) -> Sheet:
    """Classifiers may take texts or images. A plain table of numbers is kept for the learners."""
    with suppress(ValueError):
        array = np.asarray(pool)
        if array.ndim == 2 and array.dtype.kind in "biuf" and np.isfinite(array).all():
            return _table(pool)
    return Sheet(SOURCE, [], [])


def _table(features: Any) -> Sheet:
    if hasattr(features, "columns"):
        return frame_sheet(features, SOURCE)
    if hasattr(features, "toarray"):
        require_size(SOURCE, features.shape[0] * features.shape[1])
        features = features.toarray()
    array = _array(features, "features")
    if array.ndim not in (1, 2):
        raise InputError(f"features must be rows × columns, not of the shape {array.shape}")
    require_size(SOURCE, array.size)
    columns = [as_column(column) for column in array.reshape(len(array), -1).T]
    return Sheet(SOURCE, [f"x{i}" for i in range(len(columns))], columns)


def _models(classifiers: Any) -> list[Any]:
    # An ensemble is iterable, but its members predict encoded labels.
    if hasattr(classifiers, "predict") or not isinstance(classifiers, Iterable):
        raise InputError("classifiers must be a list of fitted models, not one model")
    if not (models := list(classifiers)):
        raise InputError("classifiers is empty: the class needs at least one hypothesis")
    return models


def _predictions(index: int, model: Any, pool: Any) -> Column:
    place = f"classifiers[{index}]"
    try:
        predicted = model.predict(pool)
    except (AttributeError, TypeError, ValueError) as error:
        raise InputError(f"{place} cannot predict on the features: {error}") from error
    return _vector(predicted, f"the predictions of {place}")


def _vector(values: Any, name: str) -> Column:
    array = _array(values, name)
    if array.shape[1:] not in ((), (1,)) or array.ndim == 0:
        raise InputError(f"{name} must have one value a row, not the shape {array.shape}")
    return as_column(array.ravel())


def _array(values: Any, name: str) -> "np.ndarray[Any, Any]":
    try:
        array = np.asarray(values)
    except ValueError:
        raise InputError(f"the rows of {name} differ in length") from None
    if array.size == 0:
        raise InputError(f"{name} is empty")
    return array
