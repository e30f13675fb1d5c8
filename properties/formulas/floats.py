"""Evaluate a formula in floating point, on numbers or arrays. This guides a search, no more."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from properties.formulas.expressions import Call, Expression, Name, Number, Relation
from properties.formulas.functions import lookup, without_cancellation
from properties.formulas.intervals import to_float

SUMMED_TERMS = 100
"""A longer sum has the value NaN here."""


def approximate(expression: Expression, values: Mapping[str, Any]) -> Any:
    """The value, or NaN where it is undefined. A computed function is given as a callable."""
    with np.errstate(all="ignore"):
        return _evaluate(expression, values)


def slack(relation: Relation, values: Mapping[str, Any]) -> Any:
    """How well it holds, relative to the sides: from 1 down to −1, negative where it fails."""
    relation = relation.ascending
    left, right = approximate(relation.left, values), approximate(relation.right, values)
    with np.errstate(all="ignore"):
        gap = np.subtract(right, left)
        gap = np.where(np.isinf(gap), np.sign(gap), gap / (np.abs(left) + np.abs(right)))
    gap = np.where(left == right, 0.0, gap)
    return {"==": -np.abs(gap), "!=": np.abs(gap)}.get(relation.operator, gap)


def _evaluate(expression: Expression, values: Mapping[str, Any]) -> Any:
    match expression:
        case Number(value):
            return float(value) if value.numerator.bit_length() < 1000 else to_float(value)
        case Name(name):
            return np.asarray(values[name], dtype=np.float64)
        case Call("sum" | "prod" as function, (term, Name(index), first, last)):
            start, stop = np.ceil(_evaluate(first, values)), np.floor(_evaluate(last, values))
            count = np.where(stop - start < SUMMED_TERMS, stop - start + 1, np.nan)
            combine: Any = np.add if function == "sum" else np.multiply
            total = count * 0 + combine.identity
            for step in range(int(np.nan_to_num(count).max())):
                part = _evaluate(term, {**values, index: start + step})
                total = combine(total, np.where(step < count, part, combine.identity))
            return total
        case Call("recurrence", (term, Name(index), Name(previous), first, last, initial)):
            start = _evaluate(first, values)
            count = _evaluate(last, values) - start
            count = np.where((count >= 0) & (count < SUMMED_TERMS), count, np.nan)
            value = count * 0 + _evaluate(initial, values)
            for step in range(int(np.nan_to_num(count).max())):
                following = _evaluate(term, {**values, index: start + step, previous: value})
                value = np.where(step < count, following, value)
            return value
    assert isinstance(expression, Call)
    if expression.function == "inf":
        return np.inf
    if (precise := without_cancellation(expression)) is not expression:
        return _evaluate(precise, values)
    entry = lookup(expression.function)
    of_arguments = entry.floats if entry else values[expression.function]
    return of_arguments(*(_evaluate(argument, values) for argument in expression.arguments))
