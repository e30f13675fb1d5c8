"""Rigorous asymptotics along one curve, as its variable s grows without bound.

A series is a sum of terms c·sᵖ·(log s)ᵠ·(log log s)ʳ·…, the largest first. The logarithms are to
base 2, which keeps 2^⌈log₂ x⌉ exact. Where c or an exponent is an interval, it stands for a
function that stays inside from some s on. So a remainder is absorbed by widening a coefficient, and
no error is ever dropped.
"""

import math
from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import reduce

from properties.kernel.table import axioms
from properties.logic.calculus import definition
from properties.logic.intervals import Arithmetic, Imprecise, Real, between, bounds, signs
from properties.logic.symbols import BINDERS, FUNCTIONS
from properties.logic.terms import INF, ZERO, Call, Name, Relation, Term, conjuncts
from properties.models.evaluation import Value, Values, evaluate
from properties.models.long_sums import enclose_long_sum
from properties.models.polynomials import tidied
from properties.models.sums import WeightedTerm, pieces_of
from properties.models.unrolling import integer_limits

Scale = tuple[Real, ...]
Series = tuple[tuple[Scale, Real], ...]

_LEVELS = 4
_TERMS = 4
_A = Arithmetic(96)
_0, _1 = Fraction(0), Fraction(1)
_LN_2 = _A.ln(Fraction(2))
_TINY = between(Fraction(-1, 10**20), Fraction(1, 10**20))
_UNITS: list[Scale] = [
    tuple(Fraction(i == level) for i in range(_LEVELS)) for level in range(_LEVELS)
]
BOUNDED: Scale = (_0,) * _LEVELS
S: Series = ((_UNITS[0], _1),)


def expand(expression: Term, values: Mapping[str, Series], integers: frozenset[str]) -> Series:
    """Raises ArithmeticError unless it has a value, of a form that fits, from some s on."""
    if isinstance(expression, Name):
        return values[expression.name]
    if not expression.names:
        constant = evaluate(expression, {}, _A, enclose_long_sum)
        if isinstance(constant, float):
            raise Imprecise
        return _constant(constant)
    assert isinstance(expression, Call)
    if expression.function == "derivative":
        return expand(definition(expression), values, integers)
    if expression.function in BINDERS:
        return _sum(expression, values, integers)
    if (value := eventual_case(expression, values, integers)) is not None:
        return expand(value, values, integers)
    match expression.function, [expand(part, values, integers) for part in expression.arguments]:
        case "+", [x, y]:
            return _added(x + y)
        case "-", [x, y]:
            return _minus(x, y)
        case "neg", [x]:
            return _minus((), x)
        case "*", [x, y]:
            return _times(x, y)
        case "/", [x, y]:
            return quotient(x, y)
        case "^", [x, y] if all(scale == BOUNDED for scale, _ in y):
            return _power(x, y[0][1] if y else _0)
        case "^", [x, y]:
            return _exp2(_times(y, _log2(x)))
        case "exp", [x]:
            # The vanishing terms keep their exact coefficients, so that they can cancel.
            large, small = _parted(x)
            return _times(_exp2(quotient(large, _constant(_LN_2))), _exp_near_zero(small))
        case "ln", [x]:
            small = _factored(x)[2]
            return _added(_times(_log2(x[:1]), _constant(_LN_2)) + _ln_near_one(small))
        case "log2", [x]:
            return _log2(x)
        case "ceil", [x]:
            return _ceil(x)
        case "abs", [x] if len(order := eventual_signs(x)) < 3:
            return x if 1 in order else _minus((), x)
        case "min" | "max" as function, [x, y]:
            order = eventual_signs(_minus(x, y))
            if len(order) == 3:
                return _hull(x, y)
            return x if (1 in order) == (function == "max") else y
        case function, _ if (entry := FUNCTIONS.get(function)) and entry.definition:
            return expand(entry.definition(*expression.arguments), values, integers)
        case function, [x] if (
            (entry := FUNCTIONS.get(function)) and entry.taylor and not _parted(x)[0]
        ):
            return _constant(entry.taylor[0]) + _taylor(x, *entry.taylor[1:])
        case function, arguments if (entry := FUNCTIONS.get(function)) and entry.enclosure:
            enclosure = entry.enclosure(_A, *map(_eventual_range, arguments))
            if None not in bounds(enclosure):
                return _constant(enclosure)
    raise Imprecise


def eventual_case(
    part: Term, values: Mapping[str, Series], integers: frozenset[str]
) -> Term | None:
    """The formula that a function with cases has from some s on. None for any other part."""
    if not isinstance(part, Call) or part.function in ("min", "max") or part.names - values.keys():
        return None
    value: Term = part
    if (entry := FUNCTIONS.get(part.function)) and entry.definition:
        value = definition(part)
        if _is_choice(value) and not eventually(entry.domain(*part.arguments), values, integers):
            raise Imprecise
    elif part.function == "indicator":
        value = definition(part)
    if not _is_choice(value):
        return None
    condition, then, otherwise = value.parts
    if eventually(condition, values, integers):
        return then
    if any(
        eventually(c.negation, values, integers)
        for c in conjuncts(condition)
        if isinstance(c, Relation)
    ):
        return otherwise
    raise Imprecise


def _is_choice(term: Term) -> bool:
    return isinstance(term, Call) and term.function == "cases"


def enclose_limit(whole: Call, values: Values, arithmetic: Arithmetic) -> Value:
    function = whole.binder
    known = {name: evaluate(Name(name), values, _A, enclose_long_sum) for name in function.names}
    constants = {name: _constant(x) for name, x in known.items() if not isinstance(x, float)}
    if len(constants) < len(known):
        raise Imprecise
    try:
        x = expand(function.body, {**constants, function.variables[0]: S}, frozenset())
    except ArithmeticError:
        raise Imprecise from None
    if x and compare(x[0][0], BOUNDED) > 0:
        return math.copysign(math.inf, signs(_factored(x)[1])[0])
    limit = x[0][1] if x and x[0][0] == BOUNDED else _0
    # A wide coefficient stands for a function that may swing, and have no limit.
    if not isinstance(limit, Fraction) and not limit.high - limit.low < 1e-15 * (
        1 + abs(limit.high)
    ):
        raise Imprecise
    return limit


def _eventual_range(x: Series) -> Real:
    """An interval in which it stays from some s on."""
    if x and compare(x[0][0], BOUNDED) > 0:
        return _A.multiply(_factored(x)[1], between(10**20, None))
    limit, small = (x[0][1], x[1:]) if x and x[0][0] == BOUNDED else (_0, x)
    return _A.add(limit, _TINY) if small else limit


def eventually(proposition: Term, values: Mapping[str, Series], integers: frozenset[str]) -> bool:
    """Whether it certainly holds from some s on."""
    match proposition:
        case Call("and" | "true", parts):
            return all(eventually(part, values, integers) for part in parts)
        case Call("or", parts):
            return any(eventually(part, values, integers) for part in parts)
        case Call("integer", (x,)):
            return x.is_integer(integers)
        case Relation() if proposition.right == INF:
            expand(proposition.left, values, integers)
            return proposition.admits(-1)
        case Relation() if proposition.left == proposition.right:
            expand(proposition.left, values, integers)
            return proposition.admits(0)
        case Relation():
            gap = proposition.left - proposition.right
            if proposition.operator == "==" and not gap.calls("/", "^") and tidied(gap) == ZERO:
                return True
            return all(map(proposition.admits, eventual_signs(expand(gap, values, integers))))
    return False


def eventual_signs(x: Series) -> range:
    leading = signs(x[0][1] if x else _0)
    return range(-1, 2) if 0 in leading and len(x) > 1 else leading


def compare(a: Scale, b: Scale) -> int:
    for p, q in zip(a, b, strict=True):
        order = signs(_A.subtract(p, q))
        if len(order) > 1:
            raise Imprecise
        if order[0]:
            return order[0]
    return 0


def quotient(x: Series, y: Series) -> Series:
    return _times(x, _power(y, -_1))


def _constant(c: Real) -> Series:
    return () if c == 0 else ((BOUNDED, c),)


def _added(terms: Iterable[tuple[Scale, Real]]) -> Series:
    total: list[tuple[Scale, Real]] = []
    for scale, c in terms:
        place = next((i for i, (s, _) in enumerate(total) if compare(scale, s) >= 0), len(total))
        if place < len(total) and compare(scale, total[place][0]) == 0:
            c = _A.add(c, total.pop(place)[1])
        if c != 0:
            total.insert(place, (scale, c))
    if len(total) > _TERMS:
        scale, c = total[_TERMS - 1]
        total[_TERMS - 1 :] = [(scale, _A.add(c, _TINY))]
    return tuple(total)


def _minus(x: Series, y: Series) -> Series:
    return _added((*x, *((scale, _A.negate(c)) for scale, c in y)))


def _times(x: Series, y: Series) -> Series:
    return _added((tuple(map(_A.add, a, b)), _A.multiply(c, d)) for a, c in x for b, d in y)


def _taylor(small: Series, *coefficients: Real) -> Series:
    """f(u) − f(0) for a vanishing u, where f is smooth and has these coefficients at 0."""
    total, power = list[tuple[Scale, Real]](), small
    for c in coefficients[:-1] if small else ():
        total += _times(power, _constant(c))
        power = _times(power, small)
    last = ((scale, _A.add(_A.multiply(coefficients[-1], c), _TINY)) for scale, c in power[:1])
    return _added((*total, *last))


def _ln_near_one(small: Series) -> Series:
    return _taylor(small, _1, Fraction(-1, 2), Fraction(1, 3))


def _exp_near_zero(small: Series) -> Series:
    return _constant(_1) + _taylor(small, _1, Fraction(1, 2), Fraction(1, 6))


def _parted(x: Series) -> tuple[Series, Series]:
    """The terms that do not vanish, and those that do."""
    small = tuple(term for term in x if compare(term[0], BOUNDED) < 0)
    return x[: len(x) - len(small)], small


def _factored(x: Series) -> tuple[Scale, Real, Series]:
    """x = c·scale·(1 + u), where u vanishes."""
    if 0 in eventual_signs(x):
        raise Imprecise
    (scale, c), *rest = x
    return scale, c, tuple((tuple(map(_A.subtract, s, scale)), _A.divide(d, c)) for s, d in rest)


def _power(x: Series, p: Real) -> Series:
    if isinstance(p, Fraction) and p.denominator == 1 and 0 <= p <= _TERMS:
        return reduce(_times, [x] * int(p), _constant(_1))
    if not x:
        return _constant(_A.power(_0, p))
    scale, c, small = _factored(x)
    leading = ((tuple(_A.multiply(p, a) for a in scale), _A.power(c, p)),)
    second = _A.multiply(p, _A.multiply(_A.subtract(p, _1), Fraction(1, 2)))
    third = _A.multiply(second, _A.multiply(_A.subtract(p, Fraction(2)), Fraction(1, 3)))
    return _times(leading, _constant(_1) + _taylor(small, p, second, third))


def _log2(x: Series) -> Series:
    scale, c, small = _factored(x)
    if scale[-1] != 0:
        raise Imprecise
    growing = zip(_UNITS[1:], scale, strict=False)
    return _added(
        (
            *growing,
            (BOUNDED, _A.log2(c)),
            *_times(_ln_near_one(small), _constant(_A.divide(_1, _LN_2))),
        )
    )


def _exp2(x: Series) -> Series:
    scale, factor = list(BOUNDED), _constant(_1)
    for term, c in x:
        if term in _UNITS[1:]:
            scale[_UNITS.index(term) - 1] = c
        elif term == BOUNDED:
            factor = _constant(_A.power(Fraction(2), c))
        elif compare(term, BOUNDED) > 0:
            raise Imprecise
    small = _times(_parted(x)[1], _constant(_LN_2))
    return _times(_times(((tuple(scale), _1),), factor), _exp_near_zero(small))


def _ceil(x: Series) -> Series:
    if x and compare(x[0][0], BOUNDED) > 0:
        return _added((*x, (BOUNDED, between(0, 1))))
    limit, small = (x[0][1], x[1:]) if x and x[0][0] == BOUNDED else (_0, x)
    side = eventual_signs(small)
    nudge = between(Fraction(side[0], 10**20), Fraction(side[-1], 10**20))
    if isinstance(limit, Fraction) and limit.denominator == 1:
        return _constant(_A.add(limit, _A.ceil(nudge)))
    return _constant(_A.ceil(_A.add(limit, _TINY if small else _0)))


def _hull(x: Series, y: Series) -> Series:
    """Something between the two, which must be of one scale."""
    if not x or not y or compare(x[0][0], y[0][0]):
        raise Imprecise
    return ((x[0][0], _A.add(_A.hull(x[0][1], y[0][1]), _TINY)),)


def _sum(total: Call, values: Mapping[str, Series], integers: frozenset[str]) -> Series:
    """The caller must know that every term is defined."""
    first, last = integer_limits(total, integers) if total.function == "sum" else (INF, INF)
    if first == INF or not eventually(Relation(first, "<=", last), values, integers):
        raise Imprecise
    function = total.binder.apart_from(total.names)

    def is_positive(term: Term) -> bool:
        at_ends = (term.substitute({function.variables[0]: end}) for end in (first, last))
        return last != INF and all(
            eventually(Relation(x, ">", 0), values, integers) for x in at_ends
        )

    if (pieces := pieces_of(function, first, last, is_positive)) is None:
        raise Imprecise
    return _added(
        term
        for piece in pieces
        for term in _times(
            expand(piece.weight, values, integers), _piece(piece, first, last, values, integers)
        )
    )


def _piece(
    piece: WeightedTerm,
    first: Term,
    last: Term,
    values: Mapping[str, Series],
    integers: frozenset[str],
) -> Series:
    """From its antidifference, or from the first axiom whose conditions hold in the end."""
    if primitive := piece.antidifference:
        return expand(primitive(last + 1) - primitive(first), values, integers)
    for name, given in piece.instances(first, last):
        conditions, conclusion = axioms()[name].statement.substitute(given).parts
        if eventually(conditions, values, integers):
            relations = [part for part in conjuncts(conclusion) if isinstance(part, Relation)]
            ends = [r.left if r.right.sums and not r.left.sums else r.right for r in relations]
            low, *high = (expand(end, values, integers) for end in ends)
            return _hull(low, *high) if high else low
    raise Imprecise
