"""Rigorous arithmetic: exact while a value is a rational of moderate size, else an interval."""

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from mpmath import libmp
from mpmath.libmp import finf, fninf, fone, fzero, libmpi, mpf_cmp

EXACT_BITS = 40_000
"""A rational that would be longer than this becomes an interval."""
_LARGEST_EXPONENT = libmp.from_man_exp(1, 210)
"""exp of anything larger is only bounded from one side."""


@dataclass(frozen=True, slots=True)
class Interval:
    """Some real number between two of mpmath's raw floats. An infinite end means unbounded."""

    low: Any
    high: Any


Real = Fraction | Interval


class Undefined(ArithmeticError):
    """The formula certainly has no value. The message says why."""


class Imprecise(ArithmeticError):
    """The intervals are too wide to tell whether the formula has a value."""


def between(low: Fraction | int | None, high: Fraction | int | None, bits: int = 256) -> Real:
    """A number of which only these bounds are known. None is no bound."""
    if low is not None and low == high:
        return Fraction(low)
    return Interval(
        fninf if low is None else ends(Fraction(low), bits)[0],
        finf if high is None else ends(Fraction(high), bits)[1],
    )


def ends(x: Real, bits: int) -> tuple[Any, Any]:
    if isinstance(x, Interval):
        return x.low, x.high
    p, q = x.numerator, x.denominator
    return libmp.from_rational(p, q, bits, "f"), libmp.from_rational(p, q, bits, "c")


def bounds(x: Real) -> tuple[Fraction | None, Fraction | None]:
    """Rational bounds. None stands for an end that is infinite, or too long to write."""
    return (x, x) if isinstance(x, Fraction) else (_rational(x.low), _rational(x.high))


def signs(x: Real) -> range:
    """The signs that it may have."""
    if isinstance(x, Fraction):
        low = high = (x.numerator > 0) - (x.numerator < 0)
    else:
        low, high = libmp.mpf_sign(x.low), libmp.mpf_sign(x.high)
    return range(low, high + 1)


def to_float(x: Real) -> float:
    return float(libmp.to_float(libmp.mpf_shift(libmp.mpf_add(*ends(x, 64), 64), -1)))


def show(x: Real, digits: int = 6) -> str:
    """A short fraction as it is, and anything else to a few digits."""
    if isinstance(x, Fraction) and x.denominator <= 100 and abs(x) < 10**9:
        return str(x)
    low, high = (_decimal(end, digits) for end in ends(x, 4 * digits + 20))
    return low if low == high else f"between {low} and {high}"


class Arithmetic:
    """The operations at one precision.

    A lenient one encloses the values at the points where an operation is defined, and leaves
    the question whether it is defined to its caller.
    """

    def __init__(self, bits: int, *, lenient: bool = False) -> None:
        self.bits, self.lenient = bits, lenient

    def add(self, x: Real, y: Real) -> Real:
        if isinstance(x, Fraction) and isinstance(y, Fraction):
            return self._kept(x + y)
        return Interval(*libmpi.mpi_add(ends(x, self.bits), ends(y, self.bits), self.bits))

    def negate(self, x: Real) -> Real:
        return -x if isinstance(x, Fraction) else Interval(*libmpi.mpi_neg((x.low, x.high)))

    def subtract(self, x: Real, y: Real) -> Real:
        return self.add(x, self.negate(y))

    def multiply(self, x: Real, y: Real) -> Real:
        if isinstance(x, Fraction) and isinstance(y, Fraction):
            return self._kept(x * y)
        if x == 0 or y == 0:
            return Fraction(0)
        return Interval(*libmpi.mpi_mul(ends(x, self.bits), ends(y, self.bits), self.bits))

    def divide(self, x: Real, y: Real) -> Real:
        self.require(y, {-1, 1}, "a division by 0")
        if isinstance(y, Fraction):
            return self.multiply(x, 1 / y)
        if len(signs(y)) == 3:
            return self.multiply(x, Interval(fninf, finf))
        low = fninf if y.high == fzero else libmp.mpf_div(fone, y.high, self.bits, "f")
        high = finf if y.low == fzero else libmp.mpf_div(fone, y.low, self.bits, "c")
        return self.multiply(x, Interval(low, high))

    def power(self, x: Real, y: Real) -> Real:
        """xʸ, with 0⁰ = 1. A negative x needs an integer y."""
        if isinstance(y, Fraction) and y.denominator == 1:
            return self._integer_power(x, y.numerator)
        if -1 in signs(x) and isinstance(y, Interval) and self._may_be_integer(y):
            if not self.lenient:
                raise Imprecise
            return Interval(fninf, finf)
        self.require(x, {0, 1}, "a fractional power of a negative number")
        if 0 in signs(x) and max(signs(y)) >= 0 and min(signs(y)) <= 0:
            if not self.lenient:
                raise Imprecise
            if max(signs(x)) == 0:
                return between(0, 1)
        elif max(signs(y)) < 0:
            self.require(x, {1}, "a negative power of 0")
        if max(signs(x)) == 0:
            return Fraction(0)
        if isinstance(x, Fraction) and isinstance(y, Fraction):
            root = _exact_root(x, y.denominator)
            if root is not None:
                return self._integer_power(root, y.numerator)
        return self.exp(self.multiply(y, self._log_of_positive_part(x)))

    def sqrt(self, x: Real) -> Real:
        self.require(x, {0, 1}, "the square root of a negative number")
        if isinstance(x, Fraction) and (root := _exact_root(x, 2)) is not None:
            return root
        return Interval(*libmpi.mpi_sqrt(self._clipped(x), self.bits))

    def exp(self, x: Real) -> Real:
        if x == 0:
            return Fraction(1)
        low, high = ends(x, self.bits)
        least = libmp.mpf_neg(_LARGEST_EXPONENT)
        low = fninf if mpf_cmp(low, least) < 0 else _least(low, _LARGEST_EXPONENT)
        high = finf if mpf_cmp(high, _LARGEST_EXPONENT) > 0 else _greatest(high, least)
        return self._padded(libmp.mpf_exp, low, high, fzero)

    def ln(self, x: Real) -> Real:
        self.require(x, {1}, "the logarithm of a number that is not positive")
        return self._log_of_positive_part(x)

    def log2(self, x: Real) -> Real:
        if isinstance(x, Fraction) and x > 0 and (x.numerator * x.denominator).bit_count() == 1:
            return Fraction(x.numerator.bit_length() - x.denominator.bit_length())
        return self.divide(self.ln(x), self.ln(Fraction(2)))

    def floor(self, x: Real) -> Real:
        if isinstance(x, Fraction):
            return Fraction(math.floor(x))
        low, high = libmp.mpf_floor(x.low), libmp.mpf_floor(x.high)
        exact = _rational(low) if low == high else None
        return Interval(low, high) if exact is None else exact

    def ceil(self, x: Real) -> Real:
        return self.negate(self.floor(self.negate(x)))

    def min(self, x: Real, y: Real) -> Real:
        order = signs(self.subtract(x, y))
        if len(order) < 3:
            return y if 1 in order else x
        return Interval(*map(_least, ends(x, self.bits), ends(y, self.bits)))

    def max(self, x: Real, y: Real) -> Real:
        return self.negate(self.min(self.negate(x), self.negate(y)))

    def pi(self) -> Real:
        return Interval(*libmpi.mpi_pi(self.bits))

    def e(self) -> Real:
        return self.exp(Fraction(1))

    def hull(self, x: Real, y: Real) -> Real:
        """An interval that holds both."""
        if x == y:
            return x
        (a, b), (c, d) = ends(x, self.bits), ends(y, self.bits)
        return Interval(_least(a, c), _greatest(b, d))

    def require(self, x: Real, allowed: set[int], fault: str) -> None:
        """Check the sign of an argument. `fault` says what is undefined with any other."""
        if allowed.isdisjoint(signs(x)):
            raise Undefined(fault)
        if not self.lenient and not allowed.issuperset(signs(x)):
            raise Imprecise

    def _kept(self, x: Fraction) -> Real:
        return x if length(x) <= EXACT_BITS else Interval(*ends(x, self.bits))

    def _clipped(self, x: Real) -> tuple[Any, Any]:
        low, high = ends(x, self.bits)
        return _greatest(low, fzero), high

    def _log_of_positive_part(self, x: Real) -> Real:
        if x == 1:
            return Fraction(0)
        # Near 1 the logarithm is small, and its argument needs that many more bits.
        extra = length(x) if isinstance(x, Fraction) and 0.99 < x < 1.01 else 0
        # Longer ends are rounded: mpmath 1.3 takes the logarithm of 1/4 + 10⁻⁵⁰ to be near 0.
        low, high = libmpi.mpi_pos(ends(x, self.bits + extra), self.bits + extra)
        return self._padded(libmp.mpf_log, _greatest(low, fzero), high, fone)

    def _padded(self, increasing: Any, low: Any, high: Any, exact_at: Any) -> Interval:
        """mpmath does not promise to round exp and ln the right way, so each end moves outwards."""

        def image(end: Any, outwards: Any, rounding: str) -> Any:
            value = increasing(end, self.bits + 20, rounding)
            if end == exact_at or value in (finf, fninf):
                return value
            margin = libmp.mpf_shift(libmp.mpf_abs(value), -self.bits)
            return outwards(value, margin, self.bits, rounding)

        return Interval(image(low, libmp.mpf_sub, "f"), image(high, libmp.mpf_add, "c"))

    def _integer_power(self, x: Real, n: int) -> Real:
        if n == 0:
            return Fraction(1)
        if n < 0:
            return self.divide(Fraction(1), self._integer_power(x, -n))
        if isinstance(x, Fraction) and x in (-1, 0, 1):
            return x if n % 2 else abs(x)
        if isinstance(x, Fraction) and length(x) * n <= EXACT_BITS:
            return x**n
        if n < 1000 or 0 in signs(x):
            return Interval(*libmpi.mpi_pow_int(ends(x, self.bits), n, self.bits))
        size = self.exp(self.multiply(Fraction(n), self.ln(self.max(x, self.negate(x)))))
        return self.negate(size) if n % 2 and -1 in signs(x) else size

    def _may_be_integer(self, x: Interval) -> bool:
        return bool(mpf_cmp(libmp.mpf_ceil(x.low), x.high) <= 0)


def _least(x: Any, y: Any) -> Any:
    return x if mpf_cmp(x, y) <= 0 else y


def _greatest(x: Any, y: Any) -> Any:
    return x if mpf_cmp(x, y) >= 0 else y


def length(x: Fraction) -> int:
    return x.numerator.bit_length() + x.denominator.bit_length()


def _rational(end: Any) -> Fraction | None:
    if end in (finf, fninf) or abs(end[2]) > EXACT_BITS:
        return None
    return Fraction(*map(int, libmp.to_rational(end)))


def _decimal(end: Any, digits: int) -> str:
    if end[2].bit_length() > 50:
        sign = "-" if end[0] else ""
        return f"{sign}10^({libmp.to_str(libmp.from_int(end[2] * 30103 // 10**5), 3)})"
    return str(libmp.to_str(end, digits)).replace(".0e", "e").replace("e+", "e").removesuffix(".0")


def _exact_root(x: Fraction, degree: int) -> Fraction | None:
    if x == 1 or degree > length(x):
        return x if x in (0, 1) else None
    roots = [
        libmp.to_int(
            libmp.mpf_nthroot(libmp.from_int(n), degree, n.bit_length() // degree + 20), "n"
        )
        for n in (x.numerator, x.denominator)
    ]
    root = Fraction(*map(int, roots))
    return root if root**degree == x else None
