"""Cancel large terms exactly before a series is taken, and compare products by logarithms."""

from collections.abc import Mapping
from fractions import Fraction

import sympy

from properties.models.series import Series, eventual_case, eventually, expand
from properties.claims.proofs.logarithms import logarithm
from properties.models.evaluation import rational
from properties.logic.terms import ZERO, Call, Term, Relation, call, chained
from properties.logic.intervals import Imprecise
from properties.models.polynomials import Polynomials, tidied


def log_ratio(
    top: Term, bottom: Term, values: Mapping[str, Series], integers: frozenset[str]
) -> Series:
    """ln(top/bottom). Raises ArithmeticError unless it has a value from some s on."""
    return cancelled(call("ln", top / bottom), values, integers)


def cancelled(
    formula: Term, values: Mapping[str, Series], integers: frozenset[str]
) -> Series:
    """The series of a formula whose parts have a value, with each logarithm split into a sum."""
    factors: list[Term] = []

    def by_case(part: Term) -> Term:
        value = eventual_case(part, values, integers)
        return part if value is None else value.rewrite(by_case)

    def split(part: Term) -> Term:
        if not isinstance(part, Call) or part.function in ("sum", "prod", "recurrence"):
            return part
        if part.function != "ln":
            return Call(part.function, tuple(map(split, part.arguments)))
        if (value := rational(part.arguments[0])) is not None and 0 < value < 10**6:
            return _by_primes(value)
        argument = (
            tidied(part.arguments[0]) if _is_polynomial(part.arguments[0]) else part.arguments[0]
        )
        parts = logarithm(argument, lambda _: True, factors)
        return parts if parts == call("ln", argument) else split(parts)

    algebra, plain = Polynomials(), split(formula.rewrite(by_case))
    if not all(eventually(Relation(factor, ">", ZERO), values, integers) for factor in factors):
        raise Imprecise
    return expand(algebra.expression(algebra.term(plain).expand()), values, integers)


def _is_polynomial(part: Term) -> bool:
    return all(p.function in ("+", "-", "*") for p in part.walk() if isinstance(p, Call))


def _by_primes(value: Fraction) -> Term:
    powers = sympy.factorrat(sympy.Rational(value), limit=50, use_rho=False)
    return chained("+", [int(n) * call("ln", int(prime)) for prime, n in powers.items()])
