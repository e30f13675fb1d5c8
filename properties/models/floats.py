"""Evaluate a formula in floating point, on numbers or arrays. This guides a search, no more."""

from collections.abc import Mapping
from fractions import Fraction
from functools import reduce
from typing import Any

import numpy as np

from properties.logic.calculus import NoFormula, definition
from properties.logic.intervals import Arithmetic, to_float
from properties.logic.symbols import BINDERS, FIELD, SYMBOLS
from properties.logic.terms import Call, Name, Number, Relation, Term
from properties.models.evaluation import PROBLEM, without_cancellation

SUMMED_TERMS = 100
"""A longer sum has the value NaN here."""
_LARGEST_COUNT = 1e8
_CONSTANTS = {"e": np.e, "pi": np.pi, "inf": np.inf, "true": True, "false": False}
_COMPARISONS: dict[str, Any] = {"<": np.less, "<=": np.less_equal, "==": np.equal} | {
    **{">": np.greater, ">=": np.greater_equal, "!=": np.not_equal}
}
_REPEATED: dict[str, tuple[Any, float]] = {"sum": (np.add, 0), "prod": (np.multiply, 1)} | {
    **{"maximum": (np.maximum, -np.inf), "minimum": (np.minimum, np.inf)}
}


def approximate(term: Term, values: Mapping[str, Any]) -> Any:
    """The value, or NaN where it is undefined. A computed function is given as a callable."""
    with np.errstate(all="ignore"):
        return _evaluate(term, values)


def slack(relation: Relation, values: Mapping[str, Any]) -> Any:
    """How well it holds, relative to the sides: from 1 down to −1, negative where it fails."""
    relation = relation.ascending
    left, right = approximate(relation.left, values), approximate(relation.right, values)
    with np.errstate(all="ignore"):
        gap = np.subtract(right, left)
        gap = np.where(np.isinf(gap), np.sign(gap), gap / (np.abs(left) + np.abs(right)))
    gap = np.where(left == right, 0.0, gap)
    return {"==": -np.abs(gap), "!=": np.abs(gap)}.get(relation.operator, gap)


def _evaluate(term: Term, values: Mapping[str, Any]) -> Any:
    if isinstance(term, Number):
        value = term.value
        return float(value) if value.numerator.bit_length() < 1000 else to_float(value)
    if isinstance(term, Name):
        return np.asarray(values[term.name], dtype=np.float64)
    assert isinstance(term, Call)
    if (precise := without_cancellation(term)) is not term:
        return _evaluate(precise, values)
    if term.function in (*_REPEATED, "recurrence"):
        return _repeated(term, values)
    if term.function in FIELD:
        return _on_problem(term, values)
    if term.function in _CONSTANTS:
        return _CONSTANTS[term.function]
    if term.function not in BINDERS:
        arguments = [_evaluate(argument, values) for argument in term.arguments]
        if (value := _applied(term, arguments, values)) is not None:
            return value
    try:
        return _evaluate(definition(term), values)
    except NoFormula:
        return np.nan


def _applied(term: Call, arguments: list[Any], values: Mapping[str, Any]) -> Any:
    """None for a symbol that has no function of its own in floating point."""
    if term.function not in SYMBOLS:
        return values[term.function](*arguments)
    match term.function:
        case "and" | "or":
            return reduce(np.logical_and if term.function == "and" else np.logical_or, arguments)
        case "not":
            return np.logical_not(*arguments)
        case "=>":
            return np.logical_or(np.logical_not(arguments[0]), arguments[1])
        case "integer":
            return arguments[0] % 1 == 0
        case "cases":
            return np.where(*arguments)
        case operator if operator in _COMPARISONS:
            return _COMPARISONS[operator](*arguments)
    name = SYMBOLS[term.function].floats
    if name and hasattr(np, name):
        return getattr(np, name)(*arguments)
    if not name and term.function != "binomial_cdf":
        return None
    from scipy import special

    if not name:
        k, n, p = np.floor(arguments[0]), *arguments[1:]
        # Its time grows with the lesser count, and nothing can interrupt it.
        p = np.where(np.minimum(k, n - k) < _LARGEST_COUNT, p, np.nan)
        return np.where(k < 0, 0, np.where(k >= n, 1, special.betainc(n - k, k + 1, 1 - p)))
    return np.real(getattr(special, name)(*arguments))


def _on_problem(term: Call, values: Mapping[str, Any]) -> Any:
    """A term on sets is only ever computed exactly."""
    try:
        exact = {
            name: Fraction(repr(float(x))) if isinstance(x, float) and np.isfinite(x) else x
            for name, x in values.items()
        }
        value = values[PROBLEM](term, exact, Arithmetic(64))
    except (ArithmeticError, KeyError):
        return np.nan
    return value if isinstance(value, bool) else to_float(value)


def _repeated(whole: Call, values: Mapping[str, Any]) -> Any:
    body, (index, *previous) = whole.binder.body, whole.binder.variables
    first, last, *initial = (_evaluate(part, values) for part in whole.arguments[1:])
    first, count = np.ceil(first), np.floor(last) - np.ceil(first) + (not previous)
    count = np.where((count < SUMMED_TERMS) & ((count >= 0) | (not previous)), count, np.nan)
    combine, start = (None, initial[0]) if previous else _REPEATED[whole.function]
    value = count * 0 + start
    for step in range(int(np.nan_to_num(count, neginf=0).max())):
        part = _evaluate(body, {**values, index: first + step, **dict.fromkeys(previous, value)})
        value = np.where(step < count, combine(value, part) if combine else part, value)
    return value
