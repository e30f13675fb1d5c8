"""Wrap computed values, such as θ and Φ, for the evaluators of the formula language."""

import math
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any

from properties.core.tolerances import ROUNDING
from properties.logic.intervals import Imprecise, Undefined, between, bounds
from properties.logic.symbols import AT_RADIUS
from properties.models.exact import Value

Bounds = tuple[Fraction, Fraction]
"""A lower and an upper bound, equal where the value is exact."""

GROWS_WITH = {"dis": (True,), "phi": (True, False), "phi_V": (False,), "sigma": (False,)} | {
    AT_RADIUS: (False,)
}
"""Whether each computed function grows with each argument. All but θ(r) are constant from 1 on."""


def around(value: float, error: Fraction | float | None = None) -> Bounds:
    """Bounds on a non-negative value: to `error`, or else to rounding. An int is exact."""
    middle = Fraction(value)
    rounding = ROUNDING * middle if isinstance(value, float) else 0
    reach = Fraction(rounding if error is None else error)
    return max(middle - reach, Fraction(0)), middle + reach


def float_function(function: Callable[..., float], *, clipped: bool = True) -> Callable[..., float]:
    """A computed function for `floats.approximate`. It has no value at a negative argument."""

    def at(*arguments: Any) -> float:
        if not all(argument >= 0 for argument in arguments):
            return math.nan
        return function(
            *(min(float(argument), 1.0 if clipped else math.inf) for argument in arguments)
        )

    return at


def claim_values(values: Mapping[str, Bounds | Callable[..., Bounds]]) -> dict[str, Any]:
    """Values for `exact.enclose`, from bounds and from functions that give bounds at rationals."""
    return {
        name: _monotone(name, value) if callable(value) else between(*value)
        for name, value in values.items()
    }


def _monotone(name: str, function: Callable[..., Bounds]) -> Callable[..., Value]:
    def at(*arguments: Value) -> Value:
        ends = [
            _ends(name, argument)[:: 1 if grows else -1]
            for argument, grows in zip(arguments, GROWS_WITH[name], strict=True)
        ]
        least, most = zip(*ends, strict=True)
        low, high = function(*least)
        return between(low, high if least == most else function(*most)[1])

    return at


def _ends(name: str, argument: Value) -> tuple[Fraction, ...]:
    low, high = bounds(
        Fraction(math.copysign(1, argument)) if isinstance(argument, float) else argument
    )
    if high is not None and high < 0:
        raise Undefined(f"{name} of a negative number")
    if low is None or high is None or low < 0:
        raise Imprecise
    if name == AT_RADIUS:
        if isinstance(argument, float):
            raise Imprecise
        return low, high
    return min(low, Fraction(1)), min(high, Fraction(1))
