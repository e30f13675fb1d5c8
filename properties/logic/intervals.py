"""Rigorous arithmetic: exact while a value is a rational of moderate size, else an interval.

Arb computes each end. Its own balls cannot be unbounded on one side, as the range of n is.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from flint import arb, ctx, fmpq, fmpz

EXACT_BITS = 40_000
"""A rational that would be longer than this becomes an interval."""
Ball = Any
"""One of Arb's numbers."""
_INFINITY, _ZERO = arb("inf"), arb(0)
_LARGEST_EXPONENT = arb((1, 120))
"""exp of anything larger is only bounded from one side."""


@dataclass(frozen=True, slots=True)
class Interval:
    """Some real number between two exact balls. An infinite end means unbounded."""

    low: Ball
    high: Ball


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
        -_INFINITY if low is None else ends(Fraction(low), bits)[0],
        _INFINITY if high is None else ends(Fraction(high), bits)[1],
    )


def ends(x: Real, bits: int) -> tuple[Ball, Ball]:
    """Its two ends. This also sets the precision of the operations that follow."""
    ctx.prec = bits
    if isinstance(x, Interval):
        return x.low, x.high
    ball = arb(fmpq(x.numerator, x.denominator))
    return ball.lower(), ball.upper()


def spanning(*balls: Ball) -> Interval:
    """The least interval that holds these balls."""
    if not all(ball.is_finite() for ball in balls):
        return Interval(-_INFINITY, _INFINITY)
    return Interval(min(ball.lower() for ball in balls), max(ball.upper() for ball in balls))


def bounds(x: Real) -> tuple[Fraction | None, Fraction | None]:
    """Rational bounds. None stands for an end that is infinite, or too long to write."""
    return (x, x) if isinstance(x, Fraction) else (_rational(x.low), _rational(x.high))


def signs(x: Real) -> range:
    """The signs that it may have."""
    if isinstance(x, Fraction):
        low = high = (x.numerator > 0) - (x.numerator < 0)
    else:
        low, high = (x.low > 0) - (x.low < 0), (x.high > 0) - (x.high < 0)
    return range(low, high + 1)


def to_float(x: Real) -> float:
    low, high = ends(x, 64)
    return float(low) / 2 + float(high) / 2


def show(x: Real, digits: int = 6) -> str:
    """A short fraction as it is, and anything else to a few digits."""
    if isinstance(x, Fraction) and x.denominator <= 100 and abs(x) < 10**9:
        return str(x)
    low, high = (_decimal(end, digits) for end in ends(x, 4 * digits + 20))
    return low if low == high or isinstance(x, Fraction) else f"between {low} and {high}"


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
        (a, b), (c, d) = ends(x, self.bits), ends(y, self.bits)
        return Interval(_down(a + c), _up(b + d))

    def negate(self, x: Real) -> Real:
        return -x if isinstance(x, Fraction) else Interval(_negated(x.high), _negated(x.low))

    def subtract(self, x: Real, y: Real) -> Real:
        return self.add(x, self.negate(y))

    def multiply(self, x: Real, y: Real) -> Real:
        if isinstance(x, Fraction) and isinstance(y, Fraction):
            return self._kept(x * y)
        if x == 0 or y == 0:
            return Fraction(0)
        (a, b), (c, d) = ends(x, self.bits), ends(y, self.bits)
        if a > 0 and c > 0:
            return Interval(_down(a * c), _up(b * d))
        products = [_product(p, q) for p in (a, b) for q in (c, d)]
        return Interval(min(low for low, _ in products), max(high for _, high in products))

    def divide(self, x: Real, y: Real) -> Real:
        self.require(y, {-1, 1}, "a division by 0")
        if isinstance(y, Fraction):
            return self.multiply(x, 1 / y)
        if len(signs(y)) == 3:
            return self.multiply(x, between(None, None))
        least, most = ends(y, self.bits)
        low = _down(1 / most) if most.is_finite() else _ZERO
        high = _up(1 / least) if least.is_finite() else _ZERO
        return self.multiply(x, Interval(low, high))

    def power(self, x: Real, y: Real) -> Real:
        """xʸ, with 0⁰ = 1. A negative x needs an integer y."""
        if isinstance(y, Fraction) and y.denominator == 1:
            return self._integer_power(x, y.numerator)
        if -1 in signs(x) and isinstance(y, Interval) and self._may_be_integer(y):
            if not self.lenient:
                raise Imprecise
            return between(None, None)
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
        low, high = ends(x, self.bits)
        return Interval(_down(max(low, _ZERO).sqrt()), _up(high.sqrt()))

    def exp(self, x: Real) -> Real:
        if x == 0:
            return Fraction(1)
        low, high = ends(x, self.bits)
        least = _ZERO if low < -_LARGEST_EXPONENT else _down(min(low, _LARGEST_EXPONENT).exp())
        most = _INFINITY if high > _LARGEST_EXPONENT else _up(max(high, -_LARGEST_EXPONENT).exp())
        return Interval(max(least, _ZERO), most)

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
        low, high = _floor(x.low), _floor(x.high)
        exact = _rational(low) if low == high else None
        return Interval(low, high) if exact is None else exact

    def ceil(self, x: Real) -> Real:
        return self.negate(self.floor(self.negate(x)))

    def min(self, x: Real, y: Real) -> Real:
        order = signs(self.subtract(x, y))
        if len(order) < 3:
            return y if 1 in order else x
        return Interval(*map(min, ends(x, self.bits), ends(y, self.bits)))

    def max(self, x: Real, y: Real) -> Real:
        return self.negate(self.min(self.negate(x), self.negate(y)))

    def pi(self) -> Real:
        ctx.prec = self.bits
        return spanning(arb.pi())

    def e(self) -> Real:
        return self.exp(Fraction(1))

    def hull(self, x: Real, y: Real) -> Real:
        """An interval that holds both."""
        if x == y:
            return x
        (a, b), (c, d) = ends(x, self.bits), ends(y, self.bits)
        return Interval(min(a, c), max(b, d))

    def at_ends(self, function: Callable[[Ball], Ball], x: Real) -> Interval:
        """The values of one of Arb's functions on an interval where it is monotone."""
        return spanning(*map(function, ends(x, self.bits)))

    def require(self, x: Real, allowed: set[int], fault: str) -> None:
        """Check the sign of an argument. `fault` says what is undefined with any other."""
        if allowed.isdisjoint(signs(x)):
            raise Undefined(fault)
        if not self.lenient and not allowed.issuperset(signs(x)):
            raise Imprecise

    def _kept(self, x: Fraction) -> Real:
        return x if length(x) <= EXACT_BITS else Interval(*ends(x, self.bits))

    def _log_of_positive_part(self, x: Real) -> Real:
        if x == 1:
            return Fraction(0)
        # Near 1 the logarithm is small, and its argument needs that many more bits.
        extra = length(x) if isinstance(x, Fraction) and 0.99 < x < 1.01 else 0
        low, high = ends(x, self.bits + extra)
        return Interval(_down(low.log()), _up(high.log()))

    def _integer_power(self, x: Real, n: int) -> Real:
        if n == 0:
            return Fraction(1)
        if n < 0:
            return self.divide(Fraction(1), self._integer_power(x, -n))
        if isinstance(x, Fraction) and x in (-1, 0, 1):
            return x if n % 2 else abs(x)
        if isinstance(x, Fraction) and length(x) * n <= EXACT_BITS:
            return x**n
        low, high = ends(x, self.bits + min(n.bit_length(), 4000))
        (a, b), (c, d) = _raised(low, n), _raised(high, n)
        return Interval(_ZERO if n % 2 == 0 and 0 in signs(x) else min(a, c), max(b, d))

    def _may_be_integer(self, x: Interval) -> bool:
        return bool(_floor(x.high) >= x.low)


def _down(ball: Ball) -> Ball:
    return ball.lower() if ball.is_finite() else -_INFINITY


def _up(ball: Ball) -> Ball:
    return ball.upper() if ball.is_finite() else _INFINITY


def _negated(end: Ball) -> Ball:
    return end.neg(exact=True)


def _product(p: Ball, q: Ball) -> tuple[Ball, Ball]:
    if p == 0 or q == 0:
        return _ZERO, _ZERO
    if p.is_finite() and q.is_finite():
        return _down(p * q), _up(p * q)
    end = _INFINITY if (p > 0) == (q > 0) else -_INFINITY
    return end, end


def _raised(end: Ball, n: int) -> tuple[Ball, Ball]:
    size = max(end, _negated(end))
    if not size.is_finite() or size == 0:
        low = high = size
    elif n < 10**9:
        low, high = max(_down(size**n), _ZERO), _up(size**n)
    else:
        logarithm = spanning(size.log() * n)
        low, high = ends(Arithmetic(ctx.prec).exp(logarithm), ctx.prec)
    return (_negated(high), _negated(low)) if n % 2 and end < 0 else (low, high)


def _floor(end: Ball) -> Ball:
    if not end.is_finite() or end.is_integer():
        return end
    mantissa, exponent = map(int, end.man_exp())
    return arb(mantissa >> min(-exponent, mantissa.bit_length() + 1))


def length(x: Fraction) -> int:
    return x.numerator.bit_length() + x.denominator.bit_length()


def _rational(end: Ball) -> Fraction | None:
    if not end.is_finite():
        return None
    mantissa, exponent = map(int, end.man_exp())
    return None if abs(exponent) > EXACT_BITS else mantissa * Fraction(2) ** exponent


def _decimal(end: Ball, digits: int) -> str:
    if not end.is_finite():
        return "inf" if end > 0 else "-inf"
    if (exponent := int(end.man_exp()[1])).bit_length() > 50:
        sign = "-" if end < 0 else ""
        return f"{sign}10^({_decimal(arb(exponent * 30103 // 10**5), 3)})"
    mantissa, _, power = end.str(digits, radius=False).partition("e")
    mantissa = mantissa.rstrip("0").rstrip(".") if "." in mantissa else mantissa
    if power and 0 < int(power) < 6:
        return f"{float(f'{mantissa}e{power}'):.{max(digits, 6)}g}"
    return f"{mantissa}e{int(power)}" if power else str(mantissa)


def _exact_root(x: Fraction, degree: int) -> Fraction | None:
    if x == 1 or degree > length(x):
        return x if x in (0, 1) else None
    root = Fraction(*(int(fmpz(n).root(degree)) for n in (x.numerator, x.denominator)))
    return root if root**degree == x else None
