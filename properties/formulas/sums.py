"""A sum with symbolic limits, in closed form or between two integrals.

Polynomials times geometric terms have closed forms. A power or a logarithm of the index is convex
or concave, so the trapezoid and midpoint rules bound it. A form is valid wherever the sum has a
term, all its terms are defined, the form itself is defined, and its guards hold.
"""

from collections import defaultdict
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

import sympy

from properties.formulas.evaluation import rational
from properties.formulas.expressions import (
    INF,
    ONE,
    PI,
    ZERO,
    Call,
    Expression,
    Name,
    Relation,
    call,
    number,
)
from properties.formulas.polynomials import Polynomials, Term, Unsupported

Power = Fraction | Expression | None
"""Of the index. None stands for its logarithm."""

_HALF = Fraction(1, 2)
_STEP = Name("step#")
_HEAD = 16
"""The terms that a sharper estimate adds one by one."""
_ZETA = {-2: PI**2 / 6, -4: PI**4 / 90}


@dataclass(frozen=True)
class Estimate:
    """Bounds that hold wherever the guards do."""

    guards: tuple[Relation, ...]
    lower: Expression
    upper: Expression


@dataclass(frozen=True)
class Form:
    """The sum is `value` where the guards hold. Each name in `unknowns` obeys its estimates."""

    value: Expression
    guards: tuple[Relation, ...]
    unknowns: dict[str, list[Estimate]]


def limits(total: Call, integers: frozenset[str]) -> tuple[Expression, Expression]:
    """The first and the last value of the index."""
    first, last = total.arguments[2:]
    return (
        first if first.is_integer(integers) else call("ceil", first),
        last if last == INF or last.is_integer(integers) else call("floor", last),
    )


@lru_cache(maxsize=256)
def form_of(total: Call, integers: frozenset[str], prefix: str) -> Form | None:
    """The unknowns' names start with the prefix."""
    if total.function != "sum":
        return None
    try:
        return _by_logarithms(total, integers, prefix) or _Summation(total, integers, prefix).form()
    except (Unsupported, sympy.PolynomialError, NotImplementedError):
        return None


def _as_one_power(part: Expression) -> Expression:
    match part:
        case Call("sqrt", (Call("^", (base, exponent)),)) if (rational(base) or 0) > 0:
            return base ** (exponent / 2)
    return part


def _by_logarithms(total: Call, integers: frozenset[str], prefix: str) -> Form | None:
    """Σ 1/(k·lnᵖ k), whose terms fall from k = 2 on, lies between two integrals."""
    algebra, (term, k) = Polynomials(), total.arguments[:2]
    if call("ln", k) not in term.walk():
        return None
    scaled, logarithm = sympy.cancel(algebra.term(term * k)), algebra.symbol(call("ln", k))
    weight, power = scaled.as_coeff_exponent(logarithm)
    first, last = limits(total, integers)
    if power >= 0 or algebra.expression(weight).names & k.names or (last == INF and power == -1):
        return None
    p = int(power)

    def area(x: Expression) -> Expression:
        if x == INF:
            return ZERO
        return call("ln", call("ln", x)) if p == -1 else call("ln", x) ** (p + 1) / (p + 1)

    lower, name = area(last) - area(first), f"{prefix}0"
    upper = lower + call("ln", first) ** p / first
    estimate = Estimate((Relation(first, ">=", number(2)),), lower, upper)
    return Form(algebra.expression(weight) * Name(name), (), {name: [estimate]})


class _Summation:
    """Sums over steps j = 0 … count − 1."""

    def __init__(self, total: Call, integers: frozenset[str], prefix: str) -> None:
        first, last = limits(total, integers)
        self.algebra, self.prefix, self.endless = Polynomials(), prefix, last == INF
        self.j = self.algebra.symbol(_STEP)
        self.count = self._tidy(last - first + 1)
        self.guards: list[Relation] = []
        self.unknowns: dict[str, list[Estimate]] = {}
        term, index = total.arguments[:2]
        self.term = term.rewrite(_as_one_power).substitute(
            dict.fromkeys(index.names, first + _STEP)
        )

    def form(self) -> Form:
        term = self.algebra.term(self.term)
        varying = [s for s in term.free_symbols if _STEP.name in self.algebra.parts[s].names]
        fractions, value = sympy.Integer(0), ZERO
        for piece in map(sympy.factor, sympy.Add.make_args(sympy.expand(term))):
            if not piece.has(*(symbol for symbol in varying if symbol != self.j)):
                fractions += piece
                continue
            weight, rest = piece.as_independent(*varying, as_Add=False)
            value += self.algebra.expression(weight) * self._product(rest.as_powers_dict())
        value = self.algebra.expression(self.algebra.term(value + self._rational(fractions)))
        return Form(value, tuple(self.guards), self.unknowns)

    def _tidy(self, expression: Expression) -> Expression:
        return self.algebra.expression(sympy.expand(self.algebra.term(expression)))

    def _line(self, expression: Expression) -> tuple[Expression, Expression]:
        """The slope and the intercept of something linear in the step."""
        term = sympy.expand(self.algebra.term(expression))
        slope, start = map(self.algebra.expression, (term.diff(self.j), term.subs(self.j, 0)))
        if _STEP.name in slope.names | start.names:
            raise Unsupported
        return slope, start

    def _product(self, powers: dict[Term, Term]) -> Expression:
        degree = powers.pop(self.j, 0)
        if degree < 0 or not all(symbol.is_Symbol for symbol in powers):
            raise Unsupported
        first, ratio = ONE, ONE
        for symbol, times in powers.items():
            alone, power = len(powers) == 1 and not degree, int(times)
            match self.algebra.parts[symbol]:
                case Call("exp", (exponent,)):
                    slope, start = self._line(exponent * power)
                    first, ratio = first * call("exp", start), ratio * call("exp", slope)
                case Call("^", (base, exponent)) if _STEP.name not in base.names:
                    slope, start = self._line(exponent * power)
                    first, ratio = first * base**start, ratio * base**slope
                case Call("^", (base, exponent)) if alone and _STEP.name not in exponent.names:
                    p = rational(exponent)
                    return self._curve(base, exponent * power if p is None else p * power)
                case Call("sqrt", (base,)) if alone:
                    return self._curve(base, _HALF * power)
                case Call("ln" | "log2" as function, (base,)) if alone and power == 1:
                    return self._curve(base, None) / (call("ln", 2) if function == "log2" else 1)
                case _:
                    raise Unsupported
        return first * self._geometric(int(degree), self._tidy(ratio))

    def _geometric(self, degree: int, ratio: Expression) -> Expression:
        """Σ j^degree·qʲ, by summing by parts until the differences vanish."""
        q, difference, primitive = self.algebra.term(ratio), self.j**degree, sympy.Integer(0)
        if q == 1:
            return self._rational(difference)
        for order in range(degree + 1):
            primitive += (-q) ** order * difference / (q - 1) ** (order + 1)
            difference = sympy.expand(difference.subs(self.j, self.j + 1) - difference)
        at = self.algebra.expression(primitive).substitute
        self.guards.append(Relation(ratio, "!=", ONE))
        if self.endless:
            self.guards += [Relation(ratio, "<", ONE), Relation(ratio, ">", -ONE)]
            return -at({_STEP.name: ZERO})
        return ratio**self.count * at({_STEP.name: self.count}) - at({_STEP.name: ZERO})

    def _rational(self, term: Term) -> Expression:
        """Partial fractions. Those whose poles lie whole steps apart telescope."""
        weights: dict[tuple[Term, int], Term] = defaultdict(int)
        value: Expression = ZERO
        for piece in sympy.Add.make_args(sympy.apart(term, self.j) if term.has(self.j) else term):
            self._require_nonzero(sympy.denom(sympy.factor(piece)).as_poly(self.j).LC())
            if piece.is_polynomial(self.j):
                value += self._polynomial(piece)
                continue
            weight, rest = sympy.factor(piece).as_independent(self.j, as_Add=False)
            base, power = rest.as_base_exp()
            if not base.is_polynomial(self.j) or sympy.degree(base, self.j) != 1:
                raise Unsupported
            slope, start = base.as_poly(self.j).all_coeffs()
            weight, start, power = weight * slope**power, sympy.expand(start / slope), int(power)
            near = (s for s, p in weights if p == power and (start - s).is_Integer)
            anchor = next((s for s in near if abs(start - s) <= _HEAD), start)
            weights[anchor, power] += weight
            shift, count = int(start - anchor), self.algebra.term(self.count)
            for x in (anchor + i for i in range(min(shift, 0), max(shift, 0))):
                gained = (0 if self.endless else (x + count) ** power) - x**power
                value += self.algebra.expression(weight * gained * sympy.sign(shift))
        for (anchor, power), weight in weights.items():
            if sympy.cancel(weight) != 0:
                curve = self._powers(self.algebra.expression(anchor), Fraction(power))
                value += self.algebra.expression(weight) * curve
        return value

    def _require_nonzero(self, divisor: Term) -> None:
        """sympy divides by a parameter as if it could not be 0, and may then cancel it."""
        guard = Relation(self.algebra.expression(divisor), "!=", ZERO)
        if not divisor.is_Rational and guard not in self.guards:
            self.guards.append(guard)

    def _polynomial(self, term: Term) -> Expression:
        """Faulhaber's formula."""
        if self.endless and term != 0:
            raise Unsupported
        total, count = sympy.Integer(0), self.algebra.term(self.count)
        for (degree,), weight in term.as_poly(self.j).terms():
            primitive = sympy.bernoulli(degree + 1, self.j) / (degree + 1)
            total += weight * (primitive.subs(self.j, count) - primitive.subs(self.j, 0))
        return self.algebra.expression(total)

    def _curve(self, base: Expression, power: Power) -> Expression:
        """Σ base^power, or Σ ln(base) for no power."""
        slope, start = self._line(base)
        if not (step := rational(slope)) or (step < 0 and self.endless):
            raise Unsupported
        least = self._tidy((start if step > 0 else start + slope * (self.count - 1)) / abs(step))
        if isinstance(power, Expression):
            total = self._unknown(self._estimates_for_any(least, power))
        else:
            total = self._unknown(self._estimates(least, power))
        if power is None:
            return total + self.count * call("ln", abs(step))
        return total * number(abs(step)) ** power

    def _powers(self, start: Expression, power: Fraction) -> Expression:
        """Σ (start + j)^power for an integer power, on whichever side of the pole it lies."""
        estimates = self._estimates(start, power)
        if not self.endless:
            for e in self._estimates(self._tidy(1 - start - self.count), power):
                estimates.append(Estimate(e.guards, -e.upper, -e.lower) if power % 2 else e)
        return self._unknown(estimates)

    def _unknown(self, estimates: list[Estimate]) -> Name:
        name = f"{self.prefix}{len(self.unknowns)}"
        self.unknowns[name] = estimates
        return Name(name)

    def _estimates_for_any(self, x: Expression, power: Expression) -> list[Estimate]:
        """For a power that depends on a parameter, whose value decides which bound is which."""
        y = None if self.endless else x + self.count - 1
        rules, positive = _rules(x, y, power), Relation(x, ">", ZERO)
        if self.endless:
            return [Estimate((positive, Relation(power, "<", -ONE)), *rules)]
        guards, bend = (positive, Relation(power, "!=", -ONE)), power * (power - 1)
        return [
            Estimate((*guards, Relation(bend, ">=", ZERO)), *rules),
            Estimate((*guards, Relation(bend, "<=", ZERO)), *rules[::-1]),
        ]

    def _estimates(self, x: Expression, power: Fraction | None) -> list[Estimate]:
        if self.endless and (power is None or power >= -1):
            raise Unsupported
        guards = (Relation(x, ">=" if power is not None and power > 0 else ">", ZERO),)
        y = None if self.endless else x + self.count - 1
        head = sum((_height(x + i, power) for i in range(_HEAD)), ZERO)
        is_long = () if self.endless else (Relation(self.count, ">", number(_HEAD)),)
        lower, upper = _integrals(x + _HEAD, y, power)
        estimates = [Estimate(guards, *_integrals(x, y, power))]
        if rational(x) is not None:
            estimates.append(Estimate(guards + is_long, head + lower, head + upper))
            if power is not None and power < -1 and y is not None:
                whole = [head + bound for bound in _integrals(x + _HEAD, None, power)]
                lower, upper = _integrals(y + 1, None, power)
                estimates.append(Estimate(guards, whole[0] - upper, whole[1] - lower))
        if power in _ZETA and rational(x) == 1:
            lower, upper = (ZERO, ZERO) if y is None else _integrals(y + 1, None, power)
            estimates.append(Estimate((), _ZETA[int(power)] - upper, _ZETA[int(power)] - lower))
        return estimates


def _height(x: Expression, power: Power) -> Expression:
    return call("ln", x) if power is None else x**power


def _integrals(
    x: Expression, y: Expression | None, power: Fraction | None
) -> tuple[Expression, Expression]:
    """A lower and an upper bound on f(x) + f(x + 1) + … + f(y). Both are exact for one term."""
    trapezoid, midpoint = _rules(x, y, power)
    is_concave = power is None or 0 < power < 1
    return (midpoint, trapezoid) if is_concave else (trapezoid, midpoint)


def _rules(x: Expression, y: Expression | None, power: Power) -> tuple[Expression, Expression]:
    """That sum by the trapezoid rule, and by the midpoint rule."""

    def area(z: Expression) -> Expression:
        if power is None:
            return z * call("ln", z) - z
        return call("ln", z) if power == -1 else z ** (power + 1) / (power + 1)

    trapezoid, midpoint = _height(x, power) / 2 - area(x), _height(x, power) - area(x + _HALF)
    if y is not None:
        trapezoid, midpoint = (
            trapezoid + area(y) + _height(y, power) / 2,
            midpoint + area(y + _HALF),
        )
    return trapezoid, midpoint
