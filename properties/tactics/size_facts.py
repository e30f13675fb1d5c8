"""Write facts about signs and sizes as clauses for z3."""

from dataclasses import dataclass
from fractions import Fraction
from itertools import product

import sympy
import z3

from properties.logic.terms import OPPOSITE, SIGNS
from properties.models.polynomials import Polynomial

Literal = tuple[Polynomial, str]
"""A rational function, and how it compares with 0."""
Clause = tuple[Literal, ...]
_STEPS, _MILLISECONDS = 1_000_000, 8000


@dataclass(frozen=True)
class SignAndSize:
    """A term with the quantity's sign, and its size, which means nothing if it is 0."""

    sign: Polynomial
    size: Polynomial

    def __neg__(self) -> "SignAndSize":
        return SignAndSize(-self.sign, self.size)


class Facts:
    def __init__(self) -> None:
        self.clauses: list[Clause] = []
        self._variables: list[Polynomial] = []

    def variable(self, *, nonnegative: bool = False) -> Polynomial:
        variable = sympy.Symbol(f"w{len(self._variables):03}", nonnegative=nonnegative or None)
        self._variables.append(variable)
        if nonnegative:
            self.clauses.append(((variable, ">="),))
        return variable

    def when(self, conditions: list[Literal], *consequences: Literal) -> None:
        for consequence in consequences:
            clause = [*((term, OPPOSITE[operator]) for term, operator in conditions), consequence]
            if not any(t.is_Rational and int(sympy.sign(t)) in SIGNS[op] for t, op in clause):
                self.clauses.append(tuple(clause))

    def same(self, conditions: list[Literal], a: SignAndSize, b: SignAndSize) -> None:
        for operator in (">", "==", "<"):
            self.when([*conditions, (b.sign, operator)], (a.sign, operator))
        self.when([*conditions, (b.sign, "!=")], (a.size - b.size, "=="))

    def at_most(self, a: SignAndSize, b: SignAndSize) -> None:
        self.when([(a.sign, ">")], (b.sign, ">"), (a.size - b.size, "<="))
        self.when([(b.sign, "<")], (a.sign, "<"), (b.size - a.size, "<="))

    def product_sign(self, a: Polynomial, b: Polynomial) -> Polynomial:
        if a.is_Rational or b.is_Rational:
            return a * b
        sign, operators = self.variable(), {1: ">", 0: "==", -1: "<"}
        for p, q in product(operators, repeat=2):
            self.when([(a, operators[p]), (b, operators[q])], (sign, operators[p * q]))
        return sign

    def solve(self, script: str) -> dict[str, Fraction] | bool:
        """Values that satisfy the clauses and a script on the constants, or whether none do."""
        lines = [script, *(f"(declare-const {name} Real)" for name in self._variables)]
        lines += [f"(assert (or {' '.join(map(_literal, clause))}))" for clause in self.clauses]
        for method in ("smt", "qfnra-nlsat"):
            solver = z3.Tactic(method, z3.Context()).solver()
            solver.set(rlimit=_STEPS, timeout=_MILLISECONDS, ctrl_c=False)
            solver.from_string("\n".join(lines))
            if (outcome := solver.check()) == z3.sat:
                model = solver.model()
                values = ((d, model[d]) for d in model.decls() if z3.is_arith(model[d]))
                return {str(d): _fraction(value) for d, value in values}
            if outcome == z3.unsat:
                return True
        return False


def _fraction(value: z3.ExprRef) -> Fraction:
    return Fraction((value.approx(20) if z3.is_algebraic_value(value) else value).as_string())


def _literal(literal: Literal) -> str:
    """The divisors are constants that are not 0, so the sign is that of top·bottom."""
    term, operator = literal
    top, bottom = sympy.together(term).as_numer_denom()
    return f"({ {'==': '=', '!=': 'distinct'}.get(operator, operator) } {_text(top * bottom)} 0.0)"


def _text(term: Polynomial) -> str:
    if term.is_Rational:
        return f"(/ (- {max(term.p, 0)}.0 {max(-term.p, 0)}.0) {term.q}.0)"
    if term.is_Pow:
        return f"(* {' '.join([_text(term.base)] * int(term.exp))})"
    parts = " ".join(map(_text, term.args))
    return str(term) if term.is_Symbol else f"({'+' if term.is_Add else '*'} {parts})"
