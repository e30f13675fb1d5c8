"""Evaluate a formula rigorously at one precision. The caller says how to enclose a long sum."""

import math
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any

import numpy as np

from properties.formulas import intervals
from properties.formulas.expressions import BINDERS, Call, Expression, Name, Number, Relation
from properties.formulas.functions import FUNCTIONS, OPERATORS, lookup, without_cancellation
from properties.formulas.intervals import Arithmetic, Imprecise, Real, Undefined, signs

Value = Real | float
"""The only floats are inf and −inf."""
Values = Mapping[str, Value | int | Expression | Callable[..., Value]]
"""What each name stands for. A computed function receives Values and returns one."""

LongSum = Callable[[Call, Fraction, Fraction | float, Values, Arithmetic], Value]
"""Encloses a sum, given its first and last index."""

PRECISIONS = (96, 1200)
"""Bits, in the order tried. The second resolves a fifth-order cancellation at 10⁻⁶⁰."""
FEW_TERMS, MANY_TERMS = 40, 3000
"""The longest sum that is added term by term, at the first precision and at the others."""
_LONG_SUM_BITS = 256


def truth_in(
    relation: Relation, values: Values, arithmetic: Arithmetic, long_sum: LongSum
) -> bool | None:
    left = evaluate(relation.left, values, arithmetic, long_sum)
    right = evaluate(relation.right, values, arithmetic, long_sum)
    if isinstance(left, float) or isinstance(right, float):
        if not (_is_certain(left) and _is_certain(right)):
            return None
        left, right = (Fraction(int(np.sign(end))) for end in _ends(left, right))
    truths = {relation.admits(sign) for sign in signs(arithmetic.subtract(left, right))}
    return truths.pop() if len(truths) == 1 else None


def rational(expression: Expression) -> Fraction | None:
    """The value of a formula that is plainly a rational constant."""
    if isinstance(expression, Number):
        return expression.value
    try:
        value = (
            None
            if expression.names
            else evaluate(expression, {}, Arithmetic(PRECISIONS[0]), _decline)
        )
    except (ArithmeticError, KeyError):
        return None
    return value if isinstance(value, Fraction) else None


def evaluate(
    expression: Expression, values: Values, arithmetic: Arithmetic, long_sum: LongSum
) -> Value:
    if isinstance(expression, Number):
        return expression.value
    if isinstance(expression, Name):
        value: Any = values[expression.name]
        if isinstance(value, Expression):
            return evaluate(value, {}, arithmetic, long_sum)
        return _checked(value)
    assert isinstance(expression, Call)
    function = expression.function
    if function == "-" and (precise := without_cancellation(expression)) is not expression:
        return evaluate(precise, values, arithmetic, long_sum)
    if function in BINDERS:
        return _repeated(expression, values, arithmetic, long_sum)
    arguments = [
        evaluate(argument, values, arithmetic, long_sum) for argument in expression.arguments
    ]
    if function == "inf":
        return math.inf
    if (entry := lookup(function)) is None:
        if function not in values:
            raise Imprecise
        computed: Any = values[function]
        return _checked(computed(*arguments))
    if any(isinstance(argument, float) for argument in arguments):
        return _at_infinity(function, arguments, arithmetic)
    return entry.enclosure(arithmetic, *arguments)


def _decline(*_: object) -> Real:
    raise Imprecise


def _checked(value: Value | int) -> Value:
    if isinstance(value, int) or (isinstance(value, float) and not math.isinf(value)):
        return Fraction(value)
    return value


def _is_certain(value: Value) -> bool:
    """Whether it is known to be finite, or known to be infinite. A series may be neither."""
    return isinstance(value, float) or None not in intervals.bounds(value)


def _ends(*values: Value) -> list[float | int]:
    return [value if isinstance(value, float) else 0 for value in values]


def _at_infinity(function: str, arguments: list[Value], arithmetic: Arithmetic) -> Value:
    """An operation on the extended reals, where a finite operand matters only by its class."""
    if function in ("min", "max"):
        pick = min if function == "min" else max
        if not all(map(_is_certain, arguments)) and not arithmetic.lenient:
            raise Imprecise
        return pick(arguments, key=lambda argument: _ends(argument)[0])
    entry = OPERATORS.get(function) or FUNCTIONS[function]
    if function in FUNCTIONS and not (entry.increasing and entry.arity == 1):
        raise Imprecise
    stand_ins = []
    for position, argument in enumerate(arguments):
        if isinstance(argument, float):
            stand_ins.append(argument)
            continue
        # The base of a power is classed against 1, and any other operand against 0.
        is_base = function == "^" and position == 0
        possible = signs(arithmetic.subtract(argument, Fraction(is_base)))
        if len(possible) > 1 and function not in "+-":
            raise Imprecise
        if is_base and min(signs(argument)) < (1 if arguments[1] == -math.inf else 0):
            raise Imprecise
        stand_ins.append(is_base + possible[0] / 2)
    with np.errstate(all="ignore"):
        result = float(entry.floats(*stand_ins))
    if math.isnan(result) or (function == "/" and stand_ins[1] == 0):
        raise Undefined("an indeterminate form with inf")
    if function == "^" and stand_ins[0] == -math.inf:
        raise Imprecise
    if function in FUNCTIONS and result not in (0, math.inf, -math.inf):
        raise Imprecise  # A float only approximates any other limit.
    return _checked(result)


def _is_inner(values: Values) -> bool:
    return any("#" in name for name in values)


def _as_sum(recurrence: Call) -> Expression:
    """A recurrence is followed far only if each step adds to the term before."""
    step, index, previous, first, last, initial = recurrence.arguments
    match step:
        case Call("+", (x, y)) if x == previous and not y.names & previous.names:
            return initial + Call("sum", (y, index, first, last - 1))
    raise Imprecise


def _repeated(whole: Call, values: Values, arithmetic: Arithmetic, long_sum: LongSum) -> Value:
    """A sum, a product or a recurrence, over the integers from first to last."""
    term, index = whole.arguments[:2]
    first, last = whole.arguments[1 + BINDERS[whole.function] :][:2]
    (counter,) = index.names

    def value_of(part: Expression, known: Values = values) -> Real:
        value = evaluate(part, known, arithmetic, long_sum)
        if isinstance(value, float):
            raise Imprecise
        return value

    start = value_of(Call("ceil", (first,)))
    stop = evaluate(Call("floor", (last,)), values, arithmetic, long_sum)
    if not isinstance(start, Fraction):
        raise Imprecise
    if isinstance(stop, intervals.Interval):
        least, most = intervals.bounds(stop)
        if whole.function != "sum" or least is None or least < start:
            raise Imprecise
        try:
            later = value_of(term, {**values, counter: intervals.between(least + 1, most)})
        except Undefined:
            raise Imprecise from None  # The sum may end before these terms.
        certain = value_of(Call("sum", (term, index, first, Number(least))))
        return arithmetic.add(
            certain,
            arithmetic.multiply(
                intervals.between(0, None if most is None else most - least), later
            ),
        )
    is_precise = arithmetic.bits > PRECISIONS[0] and not term.sums and not _is_inner(values)
    if stop > start + FEW_TERMS and arithmetic.bits > _LONG_SUM_BITS:
        arithmetic = Arithmetic(_LONG_SUM_BITS, lenient=arithmetic.lenient)
    is_long = stop > start + (MANY_TERMS if is_precise else FEW_TERMS)
    if whole.function == "recurrence":
        if stop < start:
            raise Undefined("a term before the first of its sequence")
        if value_of(last) != stop:
            raise Imprecise
        if is_long:
            return value_of(_as_sum(whole))
        (previous,), result = whole.arguments[2].names, value_of(whole.arguments[5])
        for k in range(int(start), int(stop)):
            result = value_of(term, {**values, counter: k, previous: result})
        return result
    if is_long and whole.function == "sum":
        return long_sum(whole, start, stop, values, arithmetic)
    if is_long:
        try:
            logarithms = Call("sum", (Call("ln", (term,)), index, first, last))
            return evaluate(Call("exp", (logarithms,)), values, arithmetic, long_sum)
        except Undefined:
            raise Imprecise from None  # A product needs no positive factors.
    result = Fraction(0 if whole.function == "sum" else 1)
    combine = arithmetic.add if whole.function == "sum" else arithmetic.multiply
    for k in range(int(start), int(max(stop, start - 1)) + 1):
        result = combine(result, value_of(term, {**values, counter: k}))
    return result
