"""The functions of the formula language. To add one, add an entry to `FUNCTIONS`.

An entry needs only its arity and its values. An interpreter that needs something which the entry
does not give declines, so a missing field can cost a proof but never gives a wrong verdict.
"""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from properties.formulas import special
from properties.formulas.expressions import (
    ONE,
    PI,
    ZERO,
    Call,
    E,
    Expression,
    Relation,
    call,
    number,
)
from properties.formulas.intervals import Arithmetic, Real


@dataclass(frozen=True)
class Function:
    """All that is known of one function. A constant is a function of no argument."""

    arity: int
    floats: Callable[..., Any]
    """Its value on numpy arrays, and NaN where it has none."""
    enclosure: Callable[..., Real]
    """Its rigorous value, given an `Arithmetic` and the arguments."""
    domain: Callable[..., list[Relation]] | None = None
    """Conditions on the arguments under which it has a finite value."""
    definition: Callable[..., Expression] | None = None
    """An equal formula with the same domain, for an interpreter with no rule of its own."""
    cases: Callable[..., list[tuple[list[Relation], Expression]]] | None = None
    """Conditions that cover its domain, each with an equal formula that is defined under it."""
    derivative: Callable[[Expression], Expression] | None = None
    """Only for a continuous function of one argument. It must be right wherever it is defined."""
    lemmas: Callable[..., dict[str, list[Relation]]] | None = None
    """Named facts for z3, given its value and arguments. Throughout its domain, all the comparisons
    are defined and one in each list holds."""
    taylor: tuple[Fraction, ...] = ()
    """The first coefficients of its series at 0."""
    complement: Callable[..., Expression] | None = None
    """A formula for 1 minus its value, which stays precise where that is tiny."""
    increasing: bool = False
    """It never falls as an argument grows."""
    positive: bool = False
    keeps_positive: bool = False
    """It is positive where all its arguments are."""
    logarithm: bool = False
    """Inside O it is read as at least 1."""
    associative: bool = False
    """It may be written with more than two arguments."""
    latex: str | tuple[str, str] = ""
    """Its symbol, or the two delimiters around its argument."""


def everywhere(*_: Expression) -> list[Relation]:
    return []


def _where_positive(x: Any) -> Any:
    return np.where(x > 0, x, np.nan)


def _within(x: Expression, low: int, high: int) -> list[Relation]:
    return [Relation(x, ">=", number(low)), Relation(x, "<=", number(high))]


def _inside_unit(x: Expression) -> list[Relation]:
    return [Relation(x, ">", ZERO), Relation(x, "<", ONE)]


def _whole(x: Expression) -> Relation:
    return Relation(x, "==", call("floor", x))


def _ln(x: Expression) -> Expression:
    return call("ln", x)


def _at_most(left: Expression, right: Expression, *unless: Relation) -> list[Relation]:
    return [*unless, Relation(left, "<=", right)]


def _binom_lemmas(b: Expression, n: Expression, k: Expression) -> dict[str, list[Relation]]:
    top, bottom = call("max", n, 1), call("max", k, 1)
    outside = Relation(k, "<", ONE), Relation(k, ">", n)
    return {
        "sign": _at_most(ZERO, b),
        "subsets": _at_most(b, number(2) ** n),
        "tuples": _at_most(b, top**bottom),
        "lower-power": _at_most((top / bottom) ** bottom, b, *outside),
        "upper-power": _at_most(b, (E * top / bottom) ** bottom, *outside),
    }


def _normal_lemmas(p: Expression, x: Expression) -> dict[str, list[Relation]]:
    bell, tail = call("exp", -(x**2) / 2), call("min", p, 1 - p)
    density, size = bell / call("sqrt", 2 * PI), call("abs", x)
    return {
        "sign": [Relation(tail, ">", ZERO)],
        "right-half": _at_most(1 - p, p, Relation(x, "<", ZERO)),
        "left-half": _at_most(p, 1 - p, Relation(x, ">", ZERO)),
        "chernoff": _at_most(tail, bell / 2),
        "mills-upper": _at_most(size * tail, density),
        "mills-lower": _at_most(size * density, (1 + x**2) * tail),
    }


def _sin_lemmas(y: Expression, x: Expression) -> dict[str, list[Relation]]:
    negative = Relation(x, "<", ZERO)
    return {
        "range": _at_most(y**2, ONE),
        "chord": _at_most(y**2, x**2),
        "taylor": _at_most(x - x**3 / 6, y, negative),
        "jordan": _at_most(2 * x, PI * y, negative, Relation(2 * x, ">", PI)),
    }


def _cos_lemmas(y: Expression, x: Expression) -> dict[str, list[Relation]]:
    return {
        "range": _at_most(y**2, ONE),
        "taylor-2": _at_most(1 - x**2 / 2, y),
        "taylor-4": _at_most(y, 1 - x**2 / 2 + x**4 / 24),
        "jordan": _at_most(2 * x**2, PI**2 * (1 - y), Relation(x**2, ">", PI**2)),
    }


FUNCTIONS: dict[str, Function] = {
    "ln": Function(
        1,
        lambda x: np.log(_where_positive(x)),
        Arithmetic.ln,
        domain=lambda x: [Relation(x, ">", ZERO)],
        derivative=lambda x: 1 / x,
        increasing=True,
        logarithm=True,
        latex=r"\ln",
    ),
    "log2": Function(
        1,
        lambda x: np.log2(_where_positive(x)),
        Arithmetic.log2,
        domain=lambda x: [Relation(x, ">", ZERO)],
        definition=lambda x: call("ln", x) / call("ln", 2),
        derivative=lambda x: 1 / (x * call("ln", 2)),
        increasing=True,
        logarithm=True,
        latex=r"\log_2",
    ),
    "exp": Function(
        1,
        np.exp,
        Arithmetic.exp,
        domain=everywhere,
        derivative=lambda x: call("exp", x),
        increasing=True,
        positive=True,
        latex=r"\exp",
    ),
    "sqrt": Function(
        1,
        np.sqrt,
        Arithmetic.sqrt,
        domain=lambda x: [Relation(x, ">=", ZERO)],
        definition=lambda x: x ** Fraction(1, 2),
        derivative=lambda x: 1 / (2 * call("sqrt", x)),
        increasing=True,
        keeps_positive=True,
        latex=(r"\sqrt{", "}"),
    ),
    "ceil": Function(
        1,
        np.ceil,
        Arithmetic.ceil,
        domain=everywhere,
        increasing=True,
        keeps_positive=True,
        latex=(r"\left\lceil ", r"\right\rceil "),
    ),
    "floor": Function(
        1,
        np.floor,
        Arithmetic.floor,
        domain=everywhere,
        definition=lambda x: -call("ceil", -x),
        increasing=True,
        latex=(r"\left\lfloor ", r"\right\rfloor "),
    ),
    "min": Function(
        2,
        np.minimum,
        Arithmetic.min,
        domain=everywhere,
        increasing=True,
        keeps_positive=True,
        associative=True,
        latex=r"\min",
    ),
    "max": Function(
        2,
        np.maximum,
        Arithmetic.max,
        domain=everywhere,
        increasing=True,
        associative=True,
        latex=r"\max",
    ),
    "abs": Function(
        1,
        np.abs,
        special.absolute,
        domain=everywhere,
        definition=lambda x: call("max", x, -x),
        keeps_positive=True,
        latex=(r"\left|", r"\right|"),
    ),
    "Gamma": Function(
        1,
        special.gamma_floats,
        special.gamma,
        domain=lambda x: [Relation(x, ">", ZERO)],
        definition=lambda x: call(
            "exp", (x - Fraction(1, 2)) * _ln(x) - x + _ln(2 * PI) / 2 + call("binet", x) / x
        ),
        positive=True,
        latex=r"\Gamma",
    ),
    # x times the error of Stirling's formula for ln Γ(x).
    "binet": Function(
        1,
        special.binet_floats,
        special.binet,
        domain=lambda x: [Relation(x, ">", ZERO)],
        lemmas=lambda y, x: {
            "stirling-upper": [Relation(12 * y, "<", ONE)],
            "stirling-lower": [Relation(360 * y * x**2, ">", 30 * x**2 - 1)],
        },
        positive=True,
    ),
    "factorial": Function(
        1,
        lambda x: special.gamma_floats(np.where(x >= 0, x + 1, np.nan)),
        special.factorial,
        domain=lambda x: [Relation(x, ">=", ZERO)],
        cases=lambda x: [
            ([Relation(x, ">", ZERO)], x * call("Gamma", x)),
            ([Relation(x, "==", ZERO)], ONE),
        ],
        positive=True,
    ),
    "binom": Function(
        2,
        special.binom_floats,
        special.binom,
        domain=lambda n, k: [Relation(n, ">=", ZERO), _whole(n), _whole(k)],
        cases=lambda n, k: [
            (
                [Relation(k, ">=", ZERO), Relation(k, "<=", n)],
                call("factorial", n) / (call("factorial", k) * call("factorial", n - k)),
            ),
            ([Relation(k, "<", ZERO)], ZERO),
            ([Relation(k, ">", n)], ZERO),
        ],
        lemmas=_binom_lemmas,
    ),
    "entropy": Function(
        1,
        special.entropy_floats,
        special.entropy,
        domain=lambda p: _within(p, 0, 1),
        cases=lambda p: [
            (_inside_unit(p), -(p * _ln(p) + (1 - p) * _ln(1 - p)) / _ln(number(2))),
            ([Relation(p, "==", ZERO)], ZERO),
            ([Relation(p, "==", ONE)], ZERO),
        ],
    ),
    "kl": Function(
        2,
        special.kl_floats,
        special.kl,
        domain=lambda p, q: _within(p, 0, 1) + _inside_unit(q),
        cases=lambda p, q: [
            (_inside_unit(p), p * _ln(p / q) + (1 - p) * _ln((1 - p) / (1 - q))),
            ([Relation(p, "==", ZERO)], -_ln(1 - q)),
            ([Relation(p, "==", ONE)], -_ln(q)),
        ],
    ),
    "binomial_cdf": Function(
        3,
        special.binomial_cdf_floats,
        special.binomial_cdf,
        domain=lambda _, n, p: [Relation(n, ">=", ZERO), _whole(n), *_within(p, 0, 1)],
        complement=lambda k, n, p: call("binomial_cdf", n - call("floor", k) - 1, n, 1 - p),
        lemmas=lambda y, k, n, p: {
            "sign": _at_most(ZERO, y),
            "probability": _at_most(y, ONE),
            "hoeffding": _at_most(
                y, call("exp", -2 * (n * p - k) ** 2 / call("max", n, 1)), Relation(k, ">", n * p)
            ),
        },
    ),
    "normal_cdf": Function(
        1,
        special.normal_cdf_floats,
        special.normal_cdf,
        domain=everywhere,
        derivative=lambda x: call("exp", -(x**2) / 2) / call("sqrt", 2 * PI),
        lemmas=_normal_lemmas,
        complement=lambda x: call("normal_cdf", -x),
        increasing=True,
        positive=True,
    ),
    "sin": Function(
        1,
        np.sin,
        special.sin,
        domain=everywhere,
        derivative=lambda x: call("cos", x),
        lemmas=_sin_lemmas,
        taylor=tuple(map(Fraction, ("0", "1", "0", "-1/6"))),
        latex=r"\sin",
    ),
    "cos": Function(
        1,
        np.cos,
        special.cos,
        domain=everywhere,
        derivative=lambda x: -call("sin", x),
        lemmas=_cos_lemmas,
        taylor=tuple(map(Fraction, ("1", "0", "-1/2", "0", "1/24"))),
        latex=r"\cos",
    ),
    "arccos": Function(
        1,
        np.arccos,
        special.arccos,
        domain=lambda x: _within(x, -1, 1),
        derivative=lambda x: -1 / call("sqrt", 1 - x**2),
        lemmas=lambda y, x: (
            {"sign": _at_most(ZERO, y), "angle": _at_most(y, PI)} | _cos_lemmas(x, y)
        ),
        latex=r"\arccos",
    ),
    "e": Function(0, lambda: np.e, Arithmetic.e, everywhere, definition=lambda: call("exp", ONE)),
    "pi": Function(0, lambda: np.pi, Arithmetic.pi, everywhere, positive=True),
}
ALIASES = {"log": "ln", "KL": "kl", "acos": "arccos"}
ABBREVIATIONS: dict[str, Callable[[Expression], Expression]] = {
    "tan": lambda x: call("sin", x) / call("cos", x),
    "arcsin": lambda x: PI / 2 - call("arccos", x),
    "sinh": lambda x: (call("exp", x) - call("exp", -x)) / 2,
    "cosh": lambda x: (call("exp", x) + call("exp", -x)) / 2,
    "tanh": lambda x: (call("exp", 2 * x) - 1) / (call("exp", 2 * x) + 1),
    "log10": lambda x: _ln(x) / _ln(number(10)),
}
"""Functions that the parser writes out."""

OPERATORS = {
    "+": Function(2, np.add, Arithmetic.add, everywhere, increasing=True, keeps_positive=True),
    "-": Function(2, np.subtract, Arithmetic.subtract, everywhere),
    "neg": Function(1, np.negative, Arithmetic.negate, everywhere),
    "*": Function(2, np.multiply, Arithmetic.multiply, everywhere, keeps_positive=True),
    "/": Function(
        2,
        lambda x, y: np.divide(x, np.where(y == 0, np.nan, y)),
        Arithmetic.divide,
        domain=lambda _, y: [Relation(y, "!=", ZERO)],
        keeps_positive=True,
    ),
    # The domain of a power depends on whether its exponent is an integer: see the prover.
    "^": Function(2, np.power, Arithmetic.power),
}


def without_cancellation(expression: Call) -> Expression:
    match expression:
        case Call("-", (one, Call(name, parts))) if one == ONE and name in FUNCTIONS:
            complement = FUNCTIONS[name].complement
            return complement(*parts) if complement else expression
    return expression


def lookup(name: str) -> Function | None:
    """The entry of a function or an operator. `sum`, `inf` and computed functions have none."""
    return OPERATORS.get(name) or FUNCTIONS.get(name)
