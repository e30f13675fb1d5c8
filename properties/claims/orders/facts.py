"""Write facts about signs and sizes as clauses for z3."""

from dataclasses import dataclass
from itertools import count, product

import sympy

from properties.claims.proofs.solver import Clause
from properties.formulas.expressions import OPPOSITE, SIGNS
from properties.formulas.polynomials import Term

Literal = tuple[Term, str]


@dataclass(frozen=True)
class Order:
    """A term with the quantity's sign, and its size, which means nothing if it is 0."""

    sign: Term
    size: Term

    def __neg__(self) -> "Order":
        return Order(-self.sign, self.size)


class Facts:
    def __init__(self) -> None:
        self.clauses: list[Clause] = []
        self._numbers = count()

    def variable(self, *, nonnegative: bool = False) -> Term:
        variable = sympy.Symbol(f"w{next(self._numbers):03}", nonnegative=nonnegative or None)
        if nonnegative:
            self.clauses.append(((variable, ">="),))
        return variable

    def when(self, conditions: list[Literal], *consequences: Literal) -> None:
        for consequence in consequences:
            clause = [*((term, OPPOSITE[operator]) for term, operator in conditions), consequence]
            if not any(t.is_Rational and int(sympy.sign(t)) in SIGNS[op] for t, op in clause):
                self.clauses.append(tuple(clause))

    def same(self, conditions: list[Literal], a: Order, b: Order) -> None:
        for operator in (">", "==", "<"):
            self.when([*conditions, (b.sign, operator)], (a.sign, operator))
        self.when([*conditions, (b.sign, "!=")], (a.size - b.size, "=="))

    def at_most(self, a: Order, b: Order) -> None:
        self.when([(a.sign, ">")], (b.sign, ">"), (a.size - b.size, "<="))
        self.when([(b.sign, "<")], (a.sign, "<"), (b.size - a.size, "<="))

    def product_sign(self, a: Term, b: Term) -> Term:
        if a.is_Rational or b.is_Rational:
            return a * b
        sign, operators = self.variable(), {1: ">", 0: "==", -1: "<"}
        for p, q in product(operators, repeat=2):
            self.when([(a, operators[p]), (b, operators[q])], (sign, operators[p * q]))
        return sign
