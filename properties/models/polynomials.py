"""Convert a formula to a rational function in sympy. Every other part becomes a symbol."""

import operator
from fractions import Fraction
from functools import lru_cache, reduce
from typing import Any

import sympy

from properties.logic.terms import ONE, ZERO, Call, Name, Number, Term
from properties.models.evaluation import rational

Polynomial = Any
"""A rational function in sympy."""

MAX_DEGREE = 24
FIELD: dict[str, Any] = {
    **{"+": operator.add, "-": operator.sub, "neg": operator.neg},
    **{"*": operator.mul, "/": operator.truediv},
}


class Unsupported(ArithmeticError):
    """A method does not apply to this formula. That says nothing about its truth."""


class Polynomials:
    def __init__(self) -> None:
        self.parts: dict[Polynomial, Term] = {}
        self._symbols: dict[Term, Polynomial] = {}

    def symbol(self, part: Term) -> Polynomial:
        if part not in self._symbols:
            self._symbols[part] = sympy.Symbol(f"p{len(self._symbols)}")
            self.parts[self._symbols[part]] = part
        return self._symbols[part]

    def term(self, expression: Term) -> Polynomial:
        if (value := rational(expression)) is not None:
            return sympy.Rational(value)
        match expression:
            case Call(function, arguments) if function in FIELD:
                return FIELD[function](*map(self.term, arguments))
            case Call("^", (base, exponent)):
                power = rational(exponent)
                if power is not None and power.denominator == 1 and abs(power) <= MAX_DEGREE:
                    return self.term(base) ** int(power)
        return self.symbol(expression)

    def factored(self, expression: Term) -> Term:
        """As a product in which equal factors are written alike, whatever their scale or sign."""
        product: Term = ONE
        parts = sympy.together(self.term(expression)).as_numer_denom()
        for polynomial, side in zip(parts, (1, -1), strict=True):
            content, factors = sympy.factor_list(polynomial)
            for factor, power in [(content, 1), *factors]:
                product *= self.expression(factor) ** (side * int(power))
        return product

    def expression(self, term: Polynomial) -> Term:
        if term.is_Rational:
            return Number(Fraction(int(term.p), int(term.q)))
        if term.is_Symbol:
            return self.parts[term]
        parts = [self.expression(part) for part in term.args]
        if term.is_Add or term.is_Mul:
            return reduce(operator.add if term.is_Add else operator.mul, parts)
        if term.is_Pow:
            return parts[0] ** parts[1]
        raise Unsupported


@lru_cache(maxsize=1024)
def tidied(expression: Term) -> Term:
    """A formula that is equal wherever this one is defined, with like terms collected."""
    algebra = Polynomials()
    return algebra.expression(sympy.expand(algebra.term(expression)))


def intercept_and_slope(term: Term, x: Name) -> tuple[Term, Term]:
    """Raises Unsupported unless the term is linear in x."""
    start = term.substitute({x.name: ZERO})
    slope = tidied(term.substitute({x.name: ONE}) - start)
    if tidied(term - start - slope * x) != ZERO:
        raise Unsupported
    return start, slope
