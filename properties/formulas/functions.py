"""The functions of the formula language. To add one, add an entry to `FUNCTIONS`.

An entry needs only its arity and its values. An interpreter that needs something which the entry
does not give declines, so a missing field can cost a proof but never gives a wrong verdict.
"""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from properties.formulas.expressions import ONE, ZERO, Expression, Relation, call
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
    derivative: Callable[[Expression], Expression] | None = None
    """Only for a continuous function of one argument. It must be right wherever it is defined."""
    lemmas: Callable[..., list[list[Relation]]] | None = None
    """Facts for z3, given its value and arguments. Throughout its domain, all the comparisons are
    defined and one in each list holds."""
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
    "e": Function(0, lambda: np.e, Arithmetic.e, everywhere, definition=lambda: call("exp", ONE)),
    "pi": Function(0, lambda: np.pi, Arithmetic.pi, everywhere, positive=True),
}
ALIASES = {"log": "ln"}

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


def lookup(name: str) -> Function | None:
    """The entry of a function or an operator. `sum`, `inf` and computed functions have none."""
    return OPERATORS.get(name) or FUNCTIONS.get(name)
