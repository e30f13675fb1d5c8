"""Cancel large terms exactly before a series is taken, and compare products by logarithms."""

from collections.abc import Mapping
from fractions import Fraction

import sympy

from properties.logic.intervals import Imprecise
from properties.logic.symbols import BINDERS, FUNCTIONS
from properties.logic.terms import ONE, ZERO, Call, Relation, Term, call, chained
from properties.models.evaluation import rational
from properties.models.polynomials import Polynomials, tidied
from properties.models.series import Series, eventual_case, eventually, expand


def log_ratio(
    top: Term, bottom: Term, values: Mapping[str, Series], integers: frozenset[str]
) -> Series:
    """ln(top/bottom). Raises ArithmeticError unless it has a value from some s on."""
    return cancelled(call("ln", top / bottom), values, integers)


def cancelled(formula: Term, values: Mapping[str, Series], integers: frozenset[str]) -> Series:
    """The series of a formula whose parts have a value, with each logarithm split into a sum."""
    factors: list[Term] = []

    def by_case(part: Term) -> Term:
        value = eventual_case(part, values, integers)
        return part if value is None else value.rewrite(by_case)

    def split(part: Term) -> Term:
        if not isinstance(part, Call) or part.function in BINDERS:
            return part
        if part.function != "ln":
            return Call(part.function, tuple(map(split, part.arguments)))
        if (value := rational(part.arguments[0])) is not None and 0 < value < 10**6:
            return _by_primes(value)
        argument = (
            tidied(part.arguments[0]) if _is_polynomial(part.arguments[0]) else part.arguments[0]
        )
        parts = _logarithm(argument, factors)
        return parts if parts == call("ln", argument) else split(parts)

    algebra, plain = Polynomials(), split(formula.rewrite(by_case))
    if not all(eventually(Relation(factor, ">", ZERO), values, integers) for factor in factors):
        raise Imprecise
    return expand(algebra.expression(algebra.term(plain).expand()), values, integers)


def _logarithm(product: Term, factors: list[Term]) -> Term:
    """Its logarithm as a sum, which is right if all that it adds to `factors` are positive."""
    match product:
        case Call("e"):
            return ONE
        case Call("exp", (exponent,)):
            return exponent
        case Call("^", (base, exponent)):
            return exponent * _logarithm(base, factors)
        case Call("*" | "/" as function, (x, y)):
            return call(
                "+" if function == "*" else "-", _logarithm(x, factors), _logarithm(y, factors)
            )
        case Call(function, parts) if (
            (entry := FUNCTIONS.get(function)) and entry.definition and entry.positive
        ):
            return _logarithm(entry.definition(*parts), factors)
    factors.append(product)
    return call("ln", product)


def _is_polynomial(part: Term) -> bool:
    return all(p.function in ("+", "-", "*") for p in part.walk() if isinstance(p, Call))


def _by_primes(value: Fraction) -> Term:
    powers = sympy.factorrat(sympy.Rational(value), limit=50, use_rho=False)
    return chained("+", [int(n) * call("ln", int(prime)) for prime, n in powers.items()])
