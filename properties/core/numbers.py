"""Numbers that a user types."""

import re
from fractions import Fraction
from numbers import Integral, Real
from typing import Any

from impl.limits import SMALLEST_EPSILON
from properties.core.errors import InputError
from properties.core.text import quoted

MAX_DIGITS = 3000
"""Python refuses to convert much longer integers from and to text."""
SMALLEST = Fraction(1, 10**300)
"""The fast code holds numbers as floats, which end near 10⁻³⁰⁸."""
MAX_EFFORT = 10_000
MAX_TRIALS = 1_000_000

_NUMBER = re.compile(r"[+-]?(?:\d+ ?/ ?\d+|(?:\d+(?:\.\d*)?|\.\d+)(?:e([+-]?\d+))?)", re.I | re.A)


def exact_number(value: object, place: str) -> Fraction:
    """A whole number, a decimal or "1/3", exactly as written."""
    if isinstance(value, int | Fraction):
        number = Fraction(value)
    else:
        text = str(value).strip().replace("−", "-")
        if len(text) > 2 * MAX_DIGITS + 2:
            raise InputError(f"{place} is past the limit of {MAX_DIGITS:,} digits")
        if not (match := _NUMBER.fullmatch(text)):
            raise InputError(f"{place} must be a number such as 0.25 or 1/4, not {quoted(value)}")
        if abs(float(match[1] or 0)) > MAX_DIGITS:
            raise InputError(f"{place} must be 0 or of size 1e-300 to 1e300, not {quoted(value)}")
        try:
            number = Fraction(text.replace(" ", ""))
        except ZeroDivisionError:
            raise InputError(f"{place} divides by zero: {quoted(value)}") from None
        except ValueError:
            raise InputError(f"{place} is past the limit of {MAX_DIGITS:,} digits") from None
    if number and not SMALLEST <= abs(number) <= 1 / SMALLEST:
        raise InputError(f"{place} must be 0 or of size 1e-300 to 1e300")
    return number


def require_probability(name: str, value: Any) -> float:
    """ε or δ as a float, strictly between 0 and 1."""
    if not (_is_between(0, value, 1) and 0 < float(value) < 1):
        raise InputError(f"{name} must lie strictly between 0 and 1, not {quoted(value)}")
    return float(value)


def require_epsilon(value: Any) -> float:
    if (epsilon := require_probability("epsilon", value)) < SMALLEST_EPSILON:
        raise InputError(
            f"epsilon must be at least {SMALLEST_EPSILON:g}, not {quoted(value)}: "
            "floating point cannot tell such close errors apart"
        )
    return epsilon


def require_effort(effort: Any) -> float:
    if not (_is_between(0, effort, MAX_EFFORT) and effort > 0):
        raise InputError(f"effort must be above 0 and at most {MAX_EFFORT:,}, not {quoted(effort)}")
    return float(effort)


def require_trials(trials: Any) -> None:
    if not isinstance(trials, Integral) or not 1 <= int(trials) <= MAX_TRIALS:
        raise InputError(f"trials must be a whole number from 1 to {MAX_TRIALS:,}, not {trials!r}")


def require_guarantee(eta: Any) -> float:
    """The CRP's η as a float."""
    if not (_is_between(0, eta, 0.5) and eta < 0.5):
        raise InputError(f"eta must be at least 0 and below 1/2, not {quoted(eta)}")
    return float(eta)


def _is_between(least: float, value: Any, most: float) -> bool:
    is_number: bool = isinstance(value, Real)
    return is_number and bool(least <= value <= most)
