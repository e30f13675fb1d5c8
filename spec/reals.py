"""The irrational functions that the learners' tests need, as fractions of 50 right digits."""

from decimal import Context, Decimal
from fractions import Fraction
from functools import lru_cache

from spec.problem import require_exact

_DIGITS = Context(prec=50)


@lru_cache(maxsize=4096)
def ln(x: Fraction | int) -> Fraction:
    return Fraction(_DIGITS.ln(_decimal(x)))


def exp(x: Fraction | int) -> Fraction:
    return Fraction(_DIGITS.exp(_decimal(x)))


def sqrt(x: Fraction | int) -> Fraction:
    return Fraction(_DIGITS.sqrt(_decimal(x)))


def rounded(x: Fraction) -> Fraction:
    """To as many digits, which keeps a formula of roots from growing ever longer."""
    return Fraction(_decimal(x))


def _decimal(x: Fraction | int) -> Decimal:
    require_exact(x)
    return _DIGITS.divide(x.numerator, x.denominator)
