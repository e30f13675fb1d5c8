"""Decide with z3 whether a proposition follows by logic and by the arithmetic of the reals.

Each term becomes a quotient of polynomials. A part that is not built from +, −, ·, / and whole
powers, such as ln(x), becomes an unknown. Two such parts are one unknown if their arguments are
the same quotients, so a_{n + 1 − 1} is a_{n}. Nothing else is known of an unknown, except that a
floor or a ceiling is an integer.
"""

import math
import operator
from collections.abc import Hashable, Sequence
from contextvars import ContextVar
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache
from typing import Any

import z3
from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from properties.kernel.theorems import Rejected, require
from properties.logic.sorts import argument_sorts
from properties.logic.symbols import END, NUMBER, SIDE, START
from properties.logic.terms import (
    FALSE,
    INF,
    INFINITIES,
    TRUE,
    Call,
    Name,
    Number,
    Relation,
    Term,
    call,
    conjuncts,
)

MOST_STEPS = 3_000_000
"""z3's own count of work in one query, so that an answer does not depend on the machine."""
MOST_UNKNOWNS, MOST_DEGREE, MOST_MONOMIALS, MOST_BITS = 96, 40, 3000, 14_000
METHODS = {"reals": "qfnra-nlsat", "cases": "smt", "integers": "smt"}
"""z3's first solver is complete over the reals. The second is better at many cases, and is also
told which unknowns are integers if the method is `integers`."""
_MILLISECONDS = 4000
"""z3 does not count all of its work on algebraic numbers."""
_MOST_SCALE = 1000
_RING = fmpq_mpoly_ctx.get(("v", MOST_UNKNOWNS), "lex")
_VARIABLES, _ONE = _RING.gens(), _RING.constant(1)
_RING_OPERATIONS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.mul}
_context: ContextVar[z3.Context | None] = ContextVar("z3", default=None)

Polynomial = Any


@dataclass(frozen=True)
class Quotient:
    """A term equals top/bottom wherever none of its divisors is 0."""

    top: Polynomial
    bottom: Polynomial = field(default_factory=lambda: _ONE)
    divisors: frozenset[str] = frozenset()

    @property
    def constant(self) -> Fraction | None:
        if not (self.bottom.is_one() and self.top.is_constant()):
            return None
        value = self.top.leading_coefficient() if self.top else fmpq(0)
        return Fraction(int(value.p), int(value.q))


class Satisfiable(Rejected):
    """z3 has values for the unknowns under which the premises hold and the goal fails."""

    def __init__(self, translation: "Translation", model: Any) -> None:
        super().__init__("z3 finds that it does not follow")
        self.translation, self.model = translation, model


class Translation:
    """Writes propositions as SMT-LIB."""

    def __init__(self) -> None:
        self.unknowns: list[Term] = []
        """A term for each variable of the polynomials."""
        self.integers: set[int] = set()
        self.nonzero: set[str] = set()
        self.booleans: dict[Hashable, str] = {}
        self.branches: list[Term] = []
        """What the unknown of each `cases` equals."""
        self._by_key: dict[Hashable, Quotient] = {}
        self._values: dict[Term, Quotient] = {}

    def define(self, equation: Term) -> None:
        """Given `unknown == term`, use the term for that unknown, unless it is in use already."""
        match equation:
            case Call("==", (Name() | Call() as left, right)) if {left, right}.isdisjoint(
                INFINITIES
            ):
                value = self.value(right)
                if self._computed(left) is None:
                    key, divisors = self._key(left)
                    value = Quotient(value.top, value.bottom, value.divisors | divisors)
                    self._by_key.setdefault(key, value)

    def mark_integer(self, premise: Term) -> None:
        if isinstance(premise, Call) and premise.function == "integer":
            value = self.value(premise.arguments[0])
            if value.bottom.is_one() and not value.divisors and value.top in _VARIABLES:
                self.integers.add(_VARIABLES.index(value.top))

    def mark_nonzero(self, premise: Term) -> None:
        """Given x > 1, say, no guard is needed against a division by x or by x − 1."""
        if isinstance(premise, Relation) and {*premise.parts}.isdisjoint(INFINITIES):
            left, right = map(self.value, premise.parts)
            gap, bound = _combined("-", left, right), right.constant
            is_excluded = bound is not None and not premise.admits((bound < 0) - (bound > 0))
            for value in [gap] * (not premise.admits(0)) + [left] * is_excluded:
                if gap.divisors <= self.nonzero:
                    self.nonzero |= _factors(str(value.top))

    def value(self, term: Term) -> Quotient:
        if term not in self._values:
            self._values[term] = self._computed(term) or self._unknown(term)
        return self._values[term]

    def formula(self, proposition: Term) -> str:
        assert isinstance(proposition, Call)
        if proposition.function in ("and", "or", "not", "=>"):
            return f"({proposition.function} {' '.join(map(self.formula, proposition.arguments))})"
        if proposition in (TRUE, FALSE):
            return proposition.function
        if isinstance(proposition, Relation):
            text, divisors = self._comparison(proposition)
        else:
            key, divisors = self._key(proposition)
            is_whole = proposition.function == "integer" and self._is_whole(proposition.parts[0])
            text = "true" if is_whole else self._boolean(key)
        if not (divisors := divisors - self.nonzero):
            return text
        # Where a divisor is 0 the quotients say nothing, so the truth is left open.
        nonzero = " ".join(f"(distinct {divisor} 0.0)" for divisor in sorted(divisors))
        return f"(ite (and {nonzero}) {text} {self._boolean(proposition)})"

    def _comparison(self, relation: Relation) -> tuple[str, frozenset[str]]:
        if not {*relation.arguments}.isdisjoint(INFINITIES):
            left, right = ((side == INF) - (side == -INF) for side in relation.arguments)
            return str(relation.admits((left > right) - (left < right))).lower(), frozenset()
        gap = _combined("-", *map(self.value, relation.arguments))
        if (known := gap.constant) is not None:
            return str(relation.admits((known > 0) - (known < 0))).lower(), gap.divisors
        # z3 reasons about integers only where their coefficients are whole.
        scale = math.lcm(*(int(coefficient.q) for coefficient in gap.top.coeffs()))
        top = _text(gap.top * (scale if self.integers and scale <= _MOST_SCALE else 1))
        sign = {"==": "=", "!=": "distinct"}.get(relation.operator)
        if sign or gap.bottom.is_one():
            return f"({sign or relation.operator} {top} 0.0)", gap.divisors
        ways = f"({relation.operator} {top} 0.0) ({relation.operator} 0.0 {top})"
        return f"(ite (> {_text(gap.bottom)} 0.0) {ways})", gap.divisors

    def _is_whole(self, term: Term) -> bool:
        value = self.value(term)
        used = {place for place, degree in enumerate(value.top.degrees()) if degree > 0}
        are_whole = all(coefficient.q == 1 for coefficient in value.top.coeffs())
        return bool(value.bottom.is_one()) and are_whole and used <= self.integers

    def _computed(self, term: Term) -> Quotient | None:
        """None for a term that is an unknown."""
        match term:
            case Number(value):
                return Quotient(_RING.constant(fmpq(value.numerator, value.denominator)))
            case Call("neg", (operand,)):
                return self.value(0 - operand)
            case Call("+" | "-" | "*" | "/" as sign, operands):
                x, y = map(self.value, operands)
                return _combined(sign, x, y) if y.top or sign != "/" else None
            case Call("^", (base, exponent)):
                x, y = self.value(base), self.value(exponent)
                n = y.constant
                if n is not None and n % 1 == 0 and abs(n) <= MOST_DEGREE and (x.top or n >= 0):
                    power = Quotient(_ONE, _ONE, y.divisors)
                    for _ in range(abs(n.numerator)):
                        power = _combined("*" if n > 0 else "/", power, x)
                    return power
        return None

    def _unknown(self, term: Term) -> Quotient:
        key, divisors = self._key(term)
        if key not in self._by_key:
            require(len(self.unknowns) < MOST_UNKNOWNS, "there are too many unknowns")
            if isinstance(term, Call) and term.function in ("floor", "ceil"):
                self.integers.add(len(self.unknowns))
            if isinstance(term, Call) and term.function == "cases":
                condition, *values = term.arguments
                then, otherwise = (Relation(term, "==", value) for value in values)
                self.branches += [call("=>", condition, then), call("or", condition, otherwise)]
            self._by_key[key] = Quotient(_VARIABLES[len(self.unknowns)])
            self.unknowns.append(term)
        value = self._by_key[key]
        return Quotient(value.top, value.bottom, value.divisors | divisors)

    def _key(self, term: Term) -> tuple[Hashable, frozenset[str]]:
        """Parts with one key are equal, wherever the divisors inside them are not 0."""
        if not isinstance(term, Call) or term.function == "cases":
            return term, frozenset()
        keys, divisors = list[Hashable](), frozenset[str]()
        for argument, sort in zip(term.arguments, argument_sorts(term) or (), strict=True):
            key: Hashable
            if argument in INFINITIES:
                key, inner = argument, divisors
            elif sort in (NUMBER, START, END, SIDE):
                value = self.value(argument)
                key, inner = (str(value.top), str(value.bottom)), value.divisors
            else:
                key, inner = self._key(argument)
            keys, divisors = [*keys, key], divisors | inner
        return (term.function, *keys), divisors

    def _boolean(self, key: Hashable) -> str:
        return self.booleans.setdefault(key, f"b{len(self.booleans)}")


def _combined(sign: str, x: Quotient, y: Quotient) -> Quotient:
    """In lowest terms, with a bottom whose first coefficient is 1."""
    divisors = x.divisors | y.divisors
    if sign == "/":
        divisors |= _factors(str(y.top))
        y = Quotient(y.bottom, y.top)
    if x.bottom.is_one() and y.bottom.is_one() and len(x.top) * len(y.top) <= MOST_MONOMIALS:
        return Quotient(_RING_OPERATIONS[sign](x.top, y.top), _ONE, divisors)
    left, right = x.top * y.bottom, y.top * x.bottom
    top = left + right if sign == "+" else left - right if sign == "-" else x.top * y.top
    bottom = x.bottom * y.bottom
    require(len(top) + len(bottom) <= MOST_MONOMIALS, "a polynomial is too long")
    if not bottom.is_one():
        common = top.gcd(bottom) * bottom.leading_coefficient()
        top, bottom = top / common, bottom / common
    return Quotient(top, bottom, divisors)


@lru_cache(maxsize=20_000)
def _factors(text: str) -> frozenset[str]:
    """A polynomial other than 0 is 0 just where one of these is."""
    return frozenset(_text(factor) for factor, _ in fmpq_mpoly(text, _RING).factor()[1])


def _text(polynomial: Polynomial) -> str:
    return _written(str(polynomial))


@lru_cache(maxsize=20_000)
def _written(text: str) -> str:
    monomials, polynomial = [], fmpq_mpoly(text, _RING)
    for powers, coefficient in polynomial.terms():
        is_small = coefficient.height_bits() <= MOST_BITS and sum(powers) <= 5 * MOST_DEGREE
        require(is_small, "a polynomial is too large")
        size = f"(/ {abs(coefficient.p)}.0 {coefficient.q}.0)"
        factors = "".join(f" v{place}" * power for place, power in enumerate(powers) if power)
        monomials.append(f"(* 1.0 {size if coefficient > 0 else f'(- {size})'}{factors})")
    return f"(+ 0.0 {' '.join(monomials)})" if monomials else "0.0"


def script(goal: Term, premises: Sequence[Term], method: str, translation: Translation) -> str:
    """SMT-LIB that is unsatisfiable only if the goal follows from the premises."""
    for premise in premises:
        translation.define(premise)
    for premise in (part for whole in premises for part in conjuncts(whole)):
        translation.mark_integer(premise)
        translation.mark_nonzero(premise)
    asserted = [translation.formula(p) for p in (*premises, call("not", goal))]
    for branch in translation.branches:  # The list may grow meanwhile.
        asserted.append(translation.formula(branch))
    lines = [f"(declare-const {name} Bool)" for name in translation.booleans.values()]
    for place in range(len(translation.unknowns)):
        is_whole = method == "integers" and place in translation.integers
        whole = f"(declare-const i{place} Int)(define-fun v{place} () Real (to_real i{place}))"
        lines.append(whole if is_whole else f"(declare-const v{place} Real)")
    lines += [f"(assert {text})" for text in dict.fromkeys(asserted) if text != "true"]
    return "\n".join(lines)


def entail(goal: Term, premises: Sequence[Term], method: str, steps: int) -> None:
    """Raise `Rejected` unless z3 finds that the goal follows."""
    require(method in METHODS and 0 < steps <= MOST_STEPS, "z3 has no such method or limit")
    text = script(goal, premises, method, translation := Translation())
    if text.endswith("(assert (not true))"):
        return
    context = _context.get() or start_afresh()
    tactic = z3.Tactic(METHODS[method], context)
    if method == "integers":
        whole = z3.With(z3.Tactic("simplify", context), elim_to_real=True, som=True)
        tactic = z3.Then(whole, tactic, ctx=context)
    solver = tactic.solver()
    solver.set(rlimit=steps, timeout=_MILLISECONDS * (1 + steps // 500_000), ctrl_c=False)
    solver.from_string(text)
    outcome = solver.check()
    if outcome == z3.sat:
        raise Satisfiable(translation, solver.model())
    require(outcome == z3.unsat, "z3 reached its limit")


def start_afresh() -> z3.Context:
    """Forget earlier queries, which could steer later ones. This costs as much as ten of them."""
    _context.set(context := z3.Context())
    return context
