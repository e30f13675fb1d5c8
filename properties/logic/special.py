"""The values of the special functions: rigorously, from Arb."""

import math
from fractions import Fraction
from functools import reduce
from typing import Any

from flint import arb, fmpq

from properties.logic.intervals import (
    Arithmetic,
    Imprecise,
    Real,
    Undefined,
    between,
    bounds,
    ends,
    signs,
    spanning,
)

_0, _1, _2 = Fraction(0), Fraction(1), Fraction(2)
_HALF, _UNIT = Fraction(1, 2), between(0, 1)
_EXACT_FACTORS = 1000
_EXACT_TRIALS, _MOST_TERMS, _TAIL_BITS = 60, 5000, 200
_LONGEST_EXTRA = 4000


def absolute(a: Arithmetic, x: Real) -> Real:
    return a.max(a.max(x, a.negate(x)), _0)


def gamma(a: Arithmetic, x: Real) -> Real:
    a.require(x, {1}, "Gamma of a number that is not positive")
    if isinstance(x, Fraction) and x.denominator == 1 and x <= _EXACT_FACTORS:
        return Fraction(math.factorial(x.numerator - 1))
    return a.exp(_ln_gamma(a, x))


def factorial(a: Arithmetic, x: Real) -> Real:
    a.require(x, {0, 1}, "the factorial of a negative number")
    return gamma(a, a.add(a.max(x, _0), _1))


def binet(a: Arithmetic, x: Real) -> Real:
    a.require(x, {1}, "Gamma of a number that is not positive")
    if not isinstance(x, Fraction):
        return between(0, Fraction(1, 12))
    a = _finer(a, x**4)
    stirling = a.subtract(a.multiply(x - _HALF, a.ln(x)), x)
    stirling = a.add(stirling, a.multiply(_HALF, a.ln(a.multiply(_2, a.pi()))))
    return a.multiply(x, a.subtract(_ln_gamma(a, x), stirling))


def binom(a: Arithmetic, n: Real, k: Real) -> Real:
    """Of integers. It grows with n, and as k nears n/2."""
    a.require(n, {0, 1}, "binom of a negative number")
    (least_n, most_n), (least_k, most_k) = _integers(n, "binom"), _integers(k, "binom")
    low: Real = _0
    if least_n is not None and least_k is not None and most_k is not None:
        low = a.min(_choose(a, least_n, least_k), _choose(a, least_n, most_k))
    if most_n is None:
        return a.hull(low, a.max(low, between(0, None)))
    middle = most_n // 2 if most_k is None else min(most_n // 2, most_k)
    return a.hull(low, _choose(a, most_n, middle if least_k is None else max(middle, least_k)))


def entropy(a: Arithmetic, p: Real) -> Real:
    """In bits."""
    return a.min(a.divide(_nats(a, _probability(a, p, "entropy")), a.ln(_2)), _1)


def kl(a: Arithmetic, p: Real, q: Real) -> Real:
    """Between two coins, in nats."""
    p = _probability(a, p, "kl")
    for side in (q, a.subtract(_1, q)):
        a.require(side, {1}, "kl with a second argument outside (0, 1)")
    if isinstance(p, Fraction) and p == q:
        return _0
    heads, tails = a.multiply(p, a.ln(q)), a.multiply(a.subtract(_1, p), a.ln(a.subtract(_1, q)))
    return a.max(a.negate(a.add(a.add(heads, tails), _nats(a, p))), _0)


def binomial_cdf(a: Arithmetic, k: Real, n: Real, p: Real) -> Real:
    """P[at most k heads in n tosses of a coin with bias p]."""
    a.require(n, {0, 1}, "binomial_cdf of a negative number of trials")
    _integers(n, "binomial_cdf")
    p, k = _probability(a, p, "binomial_cdf"), a.floor(k)
    if not (isinstance(k, Fraction) and isinstance(n, Fraction)):
        return _UNIT
    if k < 0 or k >= n or p in (0, 1):
        return _1 if k >= n or (k >= 0 and p == 0) else _0
    if n <= _EXACT_TRIALS:
        total: Real = _0
        for i in range(int(k) + 1):
            chance = a.multiply(a.power(p, Fraction(i)), a.power(a.subtract(_1, p), n - i))
            total = a.add(total, a.multiply(_choose(a, int(n), i), chance))
        return total
    low, high = bounds(p)
    assert low is not None and high is not None
    # More heads are likelier as p grows.
    return reduce(a.hull, (_binomial_tail(a, k, n, end) for end in dict.fromkeys((low, high))))


def _binomial_tail(a: Arithmetic, k: Fraction, n: Fraction, p: Fraction) -> Real:
    """Add the terms away from the mean, where they fall faster than a geometric series."""
    if not 0 < p < 1:
        return _1 if p <= 0 else _0
    is_below = k < n * p
    if not is_below:
        k, p = n - k - 1, 1 - p
    a = _finer(Arithmetic(min(a.bits, _TAIL_BITS)), n)
    top, left, right = (_ln_gamma(a, m + 1) for m in (n, k, n - k))
    chance = a.add(a.multiply(k, a.ln(p)), a.multiply(n - k, a.ln(1 - p)))
    last = a.exp(a.add(a.subtract(top, a.add(left, right)), chance))
    odds, term, total = arb(fmpq(*((1 - p) / p).as_integer_ratio())), arb(1), arb(0)
    heads, tails, negligible = int(k), int(n - k), arb(2) ** -a.bits
    for _ in range(_MOST_TERMS if n < _MOST_TERMS**2 else 0):
        if term < negligible:
            break
        total, term = total + term, term * odds * heads / (tails + 1)
        heads, tails = heads - 1, tails + 1
    ratio = max(heads, 0) * (1 - p) / ((tails + 1) * p)
    rest = a.multiply(spanning(term), a.hull(_1, 1 / (1 - ratio)))
    tail = a.max(a.min(a.multiply(last, a.add(spanning(total), rest)), _1), _0)
    return tail if is_below else a.subtract(_1, tail)


def normal_cdf(a: Arithmetic, x: Real) -> Real:
    if x == 0:
        return _HALF
    low, high = (
        spanning((-end / arb(2).sqrt()).erfc() / 2) if end.is_finite() else _UNIT
        for end in ends(x, a.bits)
    )
    return a.min(a.max(a.hull(low, high), _0), _1)


def sin(a: Arithmetic, x: Real) -> Real:
    return _0 if x == 0 else _wave(a, x, arb.sin)


def cos(a: Arithmetic, x: Real) -> Real:
    return _1 if x == 0 else _wave(a, x, arb.cos)


def arccos(a: Arithmetic, x: Real) -> Real:
    for side in (a.add(_1, x), a.subtract(_1, x)):
        a.require(side, {0, 1}, "arccos of a number outside [−1, 1]")
    return _0 if x == 1 else a.at_ends(arb.acos, a.min(a.max(x, -_1), _1))


def arctan(a: Arithmetic, x: Real) -> Real:
    if x == 0:
        return _0
    values = (
        end.atan() if end.is_finite() else arb.pi() / (2 if end > 0 else -2)
        for end in ends(x, a.bits)
    )
    return spanning(*values)


def digamma(a: Arithmetic, x: Real) -> Real:
    a.require(x, {1}, "digamma of a number that is not positive")
    return a.at_ends(arb.digamma, a.max(x, _0))


def polygamma(a: Arithmetic, n: Real, x: Real) -> Real:
    """The n-th derivative of digamma is (−1)ⁿ⁺¹·n!·ζ(n + 1, x), for n ≥ 1."""
    a.require(x, {1}, "polygamma of a number that is not positive")
    a.require(n, {0, 1}, "polygamma of a negative order")
    _integers(n, "polygamma")
    if not isinstance(n, Fraction) or n > _EXACT_FACTORS:
        raise Imprecise
    if n == 0:
        return digamma(a, x)
    zeta = a.at_ends(lambda end: arb(int(n) + 1).zeta(end), a.max(x, _0))
    return a.multiply(Fraction((-1) ** (int(n) + 1) * math.factorial(int(n))), zeta)


def lambert_w(a: Arithmetic, x: Real) -> Real:
    """The principal branch, which rises from W(−1/e) = −1."""
    a.require(a.add(a.multiply(x, a.e()), _1), {0, 1}, "Lambert's W of a number below −1/e")
    return _0 if x == 0 else a.at_ends(arb.lambertw, x)


def _wave(a: Arithmetic, x: Real, function: Any) -> Real:
    low, high = ends(x, _finer(a, x).bits)
    return a.min(a.max(spanning(function(low.union(high))), -_1), _1)


def _finer(a: Arithmetic, x: Real) -> Arithmetic:
    """With the bits that a large exact argument uses up before the point."""
    extra = int(abs(x)).bit_length() if isinstance(x, Fraction) else 0
    return Arithmetic(a.bits + min(extra, _LONGEST_EXTRA), lenient=a.lenient)


def _ln_gamma(a: Arithmetic, x: Real) -> Real:
    """It is convex, and least between 1 and 2, where it is above −1/8."""
    low, high = ends(x, _finer(a, x).bits)
    values = [end.lgamma() for end in (low, high) if end.is_finite() and end > 0]
    if low < 2 and high > 1 and not high - low < 1e-3:
        values.append(arb(-0.125))
    elif low < 2 and high > 1:
        values.append(low.union(high).lgamma())
    if not values:
        raise Imprecise
    known = spanning(*values)
    return known if low > 0 and high.is_finite() else a.add(known, between(0, None))


def _choose(a: Arithmetic, n: int, k: int) -> Real:
    if not 0 <= k <= n:
        return _0
    if min(k, n - k) * n.bit_length() <= 4 * _EXACT_FACTORS:
        return Fraction(math.comb(n, k))
    a = _finer(a, Fraction(n))
    top, left, right = (_ln_gamma(a, Fraction(m + 1)) for m in (n, k, n - k))
    return a.exp(a.subtract(top, a.add(left, right)))


def _integers(x: Real, function: str) -> tuple[int | None, int | None]:
    """The least and the greatest integer that it may be."""
    low, high = bounds(x)
    least, most = low and math.ceil(low), high and math.floor(high)
    if least is not None and most is not None and least > most:
        raise Undefined(f"{function} of a number that is not an integer")
    if least == most and low != high and least is not None and 0 < (high or 0) - (low or 0) < 1:
        raise Imprecise  # It may be a number close to an integer.
    return (None if least is None else int(least)), (None if most is None else int(most))


def _probability(a: Arithmetic, p: Real, function: str) -> Real:
    for side in (p, a.subtract(_1, p)):
        a.require(side, {0, 1}, f"{function} of a probability outside [0, 1]")
    return a.min(a.max(p, _0), _1)


def _nats(a: Arithmetic, p: Real) -> Real:
    """−p ln p − (1 − p) ln(1 − p), where 0 ln 0 is 0."""

    def part(x: Real) -> Real:
        if 0 in signs(x):
            # 0 ≤ −x ln x ≤ √x.
            return a.multiply(_UNIT, a.sqrt(a.max(x, _0)))
        return a.negate(a.multiply(x, a.ln(x)))

    return a.add(part(p), part(a.subtract(_1, p)))
