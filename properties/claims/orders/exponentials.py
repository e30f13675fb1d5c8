"""Compare two products along a curve by their logarithms, where one grows too fast for a series."""

from collections.abc import Mapping

from properties.claims.orders.series import Series, eventual_case, eventually, expand
from properties.claims.proofs.logarithms import logarithm
from properties.formulas.expressions import ZERO, Expression, Relation
from properties.formulas.intervals import Imprecise
from properties.formulas.polynomials import Polynomials


def log_ratio(
    top: Expression, bottom: Expression, values: Mapping[str, Series], integers: frozenset[str]
) -> Series:
    """ln(top/bottom), for two formulas that are known to have a value.

    Raises ArithmeticError unless both are positive from some s on.
    """

    def by_case(part: Expression) -> Expression:
        value = eventual_case(part, values, integers)
        return part if value is None else value.rewrite(by_case)

    factors: list[Expression] = []
    ratio = logarithm((top / bottom).rewrite(by_case), lambda _: True, factors)
    if not all(eventually(Relation(factor, ">", ZERO), values, integers) for factor in factors):
        raise Imprecise
    algebra = Polynomials()
    return expand(algebra.expression(algebra.term(ratio).expand()), values, integers)
