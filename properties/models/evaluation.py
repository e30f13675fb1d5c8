"""Evaluate a formula rigorously at one precision. The caller encloses the hard binders."""

import math
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any

import numpy as np

from properties.logic import intervals
from properties.logic.calculus import definition
from properties.logic.intervals import Arithmetic, Imprecise, Real, Undefined, signs
from properties.logic.symbols import BINDERS, FIELD, FUNCTIONS, OPERATORS, SYMBOLS
from properties.logic.terms import Call, Lambda, Name, Number, Relation, Term, call

Value = Real | float
"""The only floats are inf and −inf."""
Values = Mapping[str, Value | int | Term | Callable[..., Value]]
"""What each name stands for. A computed function receives Values and returns one."""

Hard = Callable[[Call, Values, Arithmetic], Value]
"""Encloses a long sum, an integral, a limit or a supremum."""
INSIDE = "inside a binder"
"""Among the values, this key says that the work is repeated, and has to be kept small."""
PROBLEM = "the problem"
"""Among the values, this key holds the `Structure` that gives the terms on sets their values."""

PRECISIONS = (96, 1200)
"""Bits, in the order tried. The second resolves a fifth-order cancellation at 10⁻⁶⁰."""
FEW_TERMS, MANY_TERMS = 40, 3000
"""The longest sum that is added term by term, at the first precision and at the others."""
_LONG_SUM_BITS = 256


def truth_in(proposition: Term, values: Values, arithmetic: Arithmetic, hard: Hard) -> bool | None:
    """None if the intervals cannot tell. Raises Undefined, or Imprecise if it may be undefined."""
    match proposition:
        case Relation():
            return _comparison(proposition, values, arithmetic, hard)
        case Call("true" | "false" as constant):
            return constant == "true"
        case Call("not", (operand,)):
            inner = truth_in(operand, values, arithmetic, hard)
            return None if inner is None else not inner
        case Call("=>", (premise, conclusion)):
            return truth_in(call("or", call("not", premise), conclusion), values, arithmetic, hard)
        case Call("and" | "or" as connective, operands):
            decisive, is_open = connective == "or", False
            for operand in operands:
                try:
                    truth = truth_in(operand, values, arithmetic, hard)
                except Undefined:
                    if is_open:
                        raise Imprecise from None  # An earlier operand may guard this one.
                    raise
                if truth is decisive:
                    return decisive
                is_open |= truth is None
            return None if is_open else not decisive
        case Call("integer", (operand,)):
            return _comparison(
                Relation(operand, "==", call("floor", operand)), values, arithmetic, hard
            )
        case Call(function) if function in FIELD and PROBLEM in values:
            return bool(_on_problem(proposition, values, arithmetic))
    raise Imprecise


def _comparison(
    relation: Relation, values: Values, arithmetic: Arithmetic, hard: Hard
) -> bool | None:
    left, right = (evaluate(side, values, arithmetic, hard) for side in relation.arguments)
    if isinstance(left, float) or isinstance(right, float):
        if not (_is_certain(left) and _is_certain(right)):
            return None
        left, right = (Fraction(int(np.sign(end))) for end in _ends(left, right))
    elif relation.left == relation.right:
        return relation.admits(0)
    truths = {relation.admits(sign) for sign in signs(arithmetic.subtract(left, right))}
    return truths.pop() if len(truths) == 1 else None


def rational(expression: Term) -> Fraction | None:
    """The value of a formula that is plainly a rational constant."""
    if isinstance(expression, Number):
        return expression.value
    try:
        value = (
            None
            if expression.names or isinstance(expression, Lambda)
            else evaluate(expression, {}, Arithmetic(PRECISIONS[0]), _decline)
        )
    except (ArithmeticError, KeyError):
        return None
    return value if isinstance(value, Fraction) else None


def evaluate(expression: Term, values: Values, arithmetic: Arithmetic, hard: Hard) -> Value:
    if isinstance(expression, Number):
        return expression.value
    if isinstance(expression, Name):
        value: Any = values[expression.name]
        if isinstance(value, Term):
            return evaluate(value, {}, arithmetic, hard)
        return _checked(value)
    assert isinstance(expression, Call)
    function = expression.function
    if function == "-" and (precise := without_cancellation(expression)) is not expression:
        return evaluate(precise, values, arithmetic, hard)
    if function in ("sum", "prod", "recurrence"):
        return _repeated(expression, values, arithmetic, hard)
    if function in ("cases", "indicator"):
        return _by_cases(expression, values, arithmetic, hard)
    if function == "derivative":
        evaluate(expression.binder(expression.arguments[1]), values, arithmetic, hard)
        try:
            return evaluate(definition(expression), values, arithmetic, hard)
        except ArithmeticError:
            raise Imprecise from None  # It may have a slope where the formula has no value.
    if function in FIELD and PROBLEM in values:
        return _checked(_on_problem(expression, values, arithmetic))
    if function in BINDERS or function in FIELD:
        return hard(expression, values, arithmetic)
    arguments = [evaluate(argument, values, arithmetic, hard) for argument in expression.arguments]
    if function == "inf":
        return math.inf
    if (entry := SYMBOLS.get(function)) is None or entry.enclosure is None:
        if function not in values:
            raise Imprecise
        computed: Any = values[function]
        return _checked(computed(*arguments))
    if any(isinstance(argument, float) for argument in arguments):
        return _at_infinity(function, arguments, arithmetic)
    return entry.enclosure(arithmetic, *arguments)


def without_cancellation(expression: Call) -> Term:
    """1 − normal_cdf(x) as normal_cdf(−x), which stays precise where it is tiny."""
    match expression:
        case Call("-", (Number(1), Call(name, parts))) if name in FUNCTIONS:
            complement = FUNCTIONS[name].complement
            return complement(*parts) if complement else expression
    return expression


def _by_cases(choice: Call, values: Values, arithmetic: Arithmetic, hard: Hard) -> Value:
    condition, *branches = (choice if choice.function == "cases" else definition(choice)).parts
    if (truth := truth_in(condition, values, arithmetic, hard)) is not None:
        return evaluate(branches[not truth], values, arithmetic, hard)
    try:
        one, other = (evaluate(branch, values, arithmetic, hard) for branch in branches)
    except Undefined:
        raise Imprecise from None
    if isinstance(one, float) or isinstance(other, float):
        raise Imprecise
    return arithmetic.hull(one, other)


def _on_problem(term: Term, values: Values, arithmetic: Arithmetic) -> Any:
    structure: Any = values[PROBLEM]
    return structure(term, values, arithmetic)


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
    if function in FUNCTIONS and not (entry.increasing and len(entry.arguments) == 1):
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
        result = float(getattr(np, entry.floats, lambda _: 1)(*stand_ins))
    if math.isnan(result) or (function == "/" and stand_ins[1] == 0):
        raise Undefined("an indeterminate form with inf")
    if function == "^" and stand_ins[0] == -math.inf:
        raise Imprecise
    if function in FUNCTIONS and result not in (0, math.inf, -math.inf):
        raise Imprecise  # A float only approximates any other limit.
    return _checked(result)


def _as_sum(recurrence: Call) -> Term:
    """A recurrence is followed far only if each step adds to the term before, or scales it."""
    (index, previous), step = recurrence.binder.variables, recurrence.binder.body
    first, last, initial = recurrence.arguments[1:]
    match step:
        case Call("+" | "*" as sign, (x, y)) if Name(previous) in (x, y):
            if previous not in (other := y if x == Name(previous) else x).names:
                whole = call(
                    {"+": "sum", "*": "prod"}[sign], Lambda((index,), other), first, last - 1
                )
                return call(sign, initial, whole)
    raise Imprecise


def _repeated(whole: Call, values: Values, arithmetic: Arithmetic, hard: Hard) -> Value:
    """A sum, a product or a recurrence, over the integers from first to last."""
    function, (first, last) = whole.binder, whole.arguments[1:3]
    term, counter, inner = function.body, function.variables[0], {**values, INSIDE: 0}

    def value_of(part: Term, known: Values = values) -> Real:
        value = evaluate(part, known, arithmetic, hard)
        if isinstance(value, float):
            raise Imprecise
        return value

    start = value_of(Call("ceil", (first,)))
    stop = evaluate(Call("floor", (last,)), values, arithmetic, hard)
    if not isinstance(start, Fraction):
        raise Imprecise
    if isinstance(stop, intervals.Interval):
        least, most = intervals.bounds(stop)
        if whole.function != "sum" or least is None or least < start:
            raise Imprecise
        try:
            later = value_of(term, {**inner, counter: intervals.between(least + 1, most)})
        except Undefined:
            raise Imprecise from None  # The sum may end before these terms.
        count = intervals.between(0, None if most is None else most - least)
        certain = value_of(call("sum", function, first, least))
        return arithmetic.add(certain, arithmetic.multiply(count, later))
    is_precise = arithmetic.bits > PRECISIONS[0] and not term.sums and INSIDE not in values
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
        result = value_of(whole.arguments[3])
        for k in range(int(start), int(stop)):
            result = value_of(term, {**inner, counter: k, function.variables[1]: result})
        return result
    if is_long and whole.function == "sum":
        end = last if isinstance(stop, float) else Number(stop)
        return hard(Call("sum", (function, Number(start), end)), values, arithmetic)
    if is_long:
        try:
            logarithms = call("sum", Lambda((counter,), call("ln", term)), first, last)
            return evaluate(Call("exp", (logarithms,)), values, arithmetic, hard)
        except Undefined:
            raise Imprecise from None  # A product needs no positive factors.
    result = Fraction(0 if whole.function == "sum" else 1)
    combine = arithmetic.add if whole.function == "sum" else arithmetic.multiply
    for k in range(int(start), int(max(stop, start - 1)) + 1):
        result = combine(result, value_of(term, {**inner, counter: k}))
    return result
