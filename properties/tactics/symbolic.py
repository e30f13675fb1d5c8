"""Ask sympy for an antiderivative, a limit or a stationary point. The kernel checks each."""

from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from typing import Any

import sympy
from sympy.integrals.manualintegrate import manualintegrate

from properties.logic.calculus import definition
from properties.logic.terms import PI, Call, E, Lambda, Name, Number, Term, call, chained, number
from properties.models.polynomials import FIELD, Unsupported

_MOST_PARTS = 40
_FUNCTIONS = {
    "ln": sympy.log,
    "exp": sympy.exp,
    "sin": sympy.sin,
    "cos": sympy.cos,
    "arctan": sympy.atan,
}


def antiderivative(function: Lambda) -> Lambda:
    with _asking(function) as (body, x):
        return Lambda(function.variables, _term(manualintegrate(body, x)))


def limit(function: Lambda) -> Term:
    with _asking(function) as (body, x):
        return _term(sympy.limit(body, x, sympy.oo))


def stationary_points(function: Lambda) -> list[Term]:
    with _asking(function) as (body, x):
        roots = sympy.solve(body.diff(x), x) or [
            -y for y in sympy.solve(body.diff(x).subs(x, -x), x)
        ]
        return [_term(root) for root in roots if not root.has(sympy.I)]


@contextmanager
def _asking(function: Lambda) -> Iterator[tuple[Any, Any]]:
    if function.size > _MOST_PARTS:
        raise Unsupported
    try:
        yield _symbolic(function.body), _symbolic(Name(function.variables[0]))
    except (NotImplementedError, ValueError, TypeError) as error:
        raise Unsupported from error


def _symbolic(term: Term) -> Any:
    """Names are taken to be positive, which picks a branch. A wrong pick only costs the proof."""
    match term:
        case Number(value):
            return sympy.Rational(value)
        case Name(name):
            return sympy.Symbol(name, positive=True)
        case Call("pi"):
            return sympy.pi
        case Call(function, arguments) if function in (
            operations := {**FIELD, **_FUNCTIONS, "^": pow}
        ):
            return operations[function](*map(_symbolic, arguments))
    assert isinstance(term, Call)
    return _symbolic(definition(term))


def _term(value: Any) -> Term:
    if value.is_Rational:
        return number(Fraction(int(value.p), int(value.q)))
    if value.is_Symbol or value in (sympy.pi, sympy.E):
        return Name(value.name) if value.is_Symbol else PI if value == sympy.pi else E
    if isinstance(value, sympy.Piecewise):
        return _term(value.args[0].expr)
    parts = [_term(part) for part in value.args]
    if value.is_Add or value.is_Mul:
        return chained("+" if value.is_Add else "*", parts)
    if value.is_Pow:
        return parts[0] ** parts[1]
    if isinstance(value, sympy.erf):
        return 2 * call("normal_cdf", call("sqrt", 2) * parts[0]) - 1
    for name, function in _FUNCTIONS.items():
        if isinstance(value, function):
            return call(name, *parts)
    raise Unsupported
