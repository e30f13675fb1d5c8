"""Ask z3 whether clauses over the reals can hold together."""

from collections.abc import Iterable, Mapping, Sequence
from contextvars import ContextVar
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache, reduce
from itertools import starmap
from operator import add, mul

import sympy
import z3

from properties.formulas.polynomials import Term, Unsupported

Clause = tuple[tuple[Term, str], ...]
"""Alternatives, each of which compares a term with 0."""

STEPS = 60_000
"""z3's own count of work in one query, so that an answer does not depend on the machine."""
BACKSTOP_MILLISECONDS = 4000
"""z3 does not count all of its work on algebraic numbers."""
_context: ContextVar[z3.Context | None] = ContextVar("z3", default=None)
_DIGITS = 40
_REAL = "(declare-const {0} Real)"
_INTEGER = "(declare-const i{0} Int)(define-fun {0} () Real (to_real i{0}))"


@dataclass(frozen=True, eq=False)
class Query:
    """Clauses, with the rule that gave each and the meaning of each variable, where known."""

    clauses: Sequence[Clause]
    integers: Sequence[Term] = ()
    sources: Mapping[Clause, str] = field(default_factory=dict)
    meanings: Mapping[Term, str] = field(default_factory=dict)

    @property
    def names(self) -> list[str]:
        return sorted({n for clause in self.clauses for term, _ in clause for n in _names(term)})

    @property
    def declarations(self) -> list[str]:
        whole = {symbol.name for symbol in self.integers}
        return [(_INTEGER if name in whole else _REAL).format(name) for name in self.names]

    def smtlib(self) -> str:
        """A script that any solver of nonlinear arithmetic should find unsatisfiable."""
        lines = [f"; {symbol} is {text}" for symbol, text in self.meanings.items()]
        lines += [f"(set-logic {'QF_NIRA' if self.integers else 'QF_NRA'})", *self.declarations]
        lines += [
            f"(assert (! {_disjunction(clause)} :named {self.sources.get(clause, 'fact')}.{n}))"
            for n, clause in enumerate(self.clauses, 1)
        ]
        return "\n".join([*lines, "(check-sat)", ""])


@dataclass(frozen=True)
class Answer:
    """They contradict each other, or have a model, or z3 gave up."""

    contradictory: bool = False
    model: dict[str, Fraction] | None = None


def start_afresh() -> z3.Context:
    """Forget earlier queries, which could steer later ones. This costs as much as ten of them."""
    _context.set(context := z3.Context())
    return context


def solve(
    clauses: Iterable[Clause],
    integers: Sequence[Term] = (),
    steps: int = STEPS,
    *,
    nlsat: bool = True,
) -> Answer:
    """Each denominator must be known not to vanish.

    nlsat is complete over the reals. z3's other solver is better at integers and at many cases.
    """
    query = Query(list(clauses), integers)
    names, whole = query.names, {symbol.name for symbol in integers}
    script = query.declarations + [f"(assert {_disjunction(clause)})" for clause in query.clauses]
    context = _context.get() or start_afresh()
    whole_numbers = z3.With(z3.Tactic("simplify", context), elim_to_real=True, som=True)
    tactic = z3.Tactic("qfnra-nlsat" if nlsat else "smt", context)
    solver = (z3.Then(whole_numbers, tactic, ctx=context) if whole else tactic).solver()
    solver.set(rlimit=steps, timeout=BACKSTOP_MILLISECONDS, ctrl_c=False)
    solver.from_string("".join(script))
    outcome = solver.check()
    if outcome != z3.sat:
        return Answer(contradictory=outcome == z3.unsat)
    model, values = solver.model(), {}
    for name in names:
        variable = (
            z3.ToReal(z3.Int(f"i{name}", context)) if name in whole else z3.Real(name, context)
        )
        value = model.eval(variable, model_completion=True)
        try:
            exact = value.approx(_DIGITS) if z3.is_algebraic_value(value) else value
            values[name] = exact.as_fraction()
        except ValueError:  # It has more digits than Python reads.
            return Answer()
    return Answer(model=values)


def value_in(model: dict[str, Fraction], term: Term) -> Fraction | None:
    """None if a denominator vanishes, as it may where the model is rounded."""
    try:
        return _value(model, term)
    except ZeroDivisionError:
        return None


def _value(model: dict[str, Fraction], term: Term) -> Fraction:
    if term.is_Symbol:
        return model.get(term.name, Fraction(0))
    if term.is_Rational:
        return Fraction(int(term.p), int(term.q))
    parts = [_value(model, part) for part in term.args]
    if term.is_Pow:
        return parts[0] ** int(parts[1])
    return reduce(add if term.is_Add else mul, parts)


def _disjunction(clause: Clause) -> str:
    return f"(or false {' '.join(starmap(_comparison, clause))})"


def _numeral(value: Fraction) -> str:
    if max(abs(value.numerator), value.denominator).bit_length() > 14_000:
        raise Unsupported
    text = f"(/ {abs(value.numerator)}.0 {value.denominator}.0)"
    return f"(- {text})" if value < 0 else text


@lru_cache(maxsize=4096)
def _names(term: Term) -> list[str]:
    return [symbol.name for symbol in term.free_symbols]


@lru_cache(maxsize=4096)
def _comparison(term: Term, operator: str) -> str:
    has_quotient = any(power.exp < 0 for power in term.atoms(sympy.Pow))
    numerator, denominator = (sympy.together(term) if has_quotient else term).as_numer_denom()
    top, name = _polynomial(numerator), {"==": "=", "!=": "distinct"}.get(operator, operator)
    if operator in ("==", "!=") or denominator.is_positive:
        return f"({name} {top} 0.0)"
    return f"(ite (> {_polynomial(denominator)} 0.0) ({name} {top} 0.0) ({name} 0.0 {top}))"


def _polynomial(term: Term) -> str:
    if term.is_Symbol:
        return str(term.name)
    if term.is_Rational:
        return _numeral(Fraction(int(term.p), int(term.q)))
    if term.is_Add or term.is_Mul:
        return f"({'+' if term.is_Add else '*'} {' '.join(map(_polynomial, term.args))})"
    if term.is_Pow and term.exp.is_Integer and 0 < term.exp <= 100:
        return f"(* {' '.join([_polynomial(term.base)] * int(term.exp))})"
    raise Unsupported
