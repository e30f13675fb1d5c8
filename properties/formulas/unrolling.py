"""Write out the terms of a sum, a product or a recurrence."""

import math

from properties.formulas.evaluation import rational
from properties.formulas.expressions import BINDERS, Call, Expression, chained, number

MAX_PARTS = 3000


def term_at(whole: Call, *values: Expression) -> Expression:
    """Its term at an index. A recurrence also needs the value there, and gives the next one."""
    bound = whole.arguments[1 : 1 + BINDERS[whole.function]]
    names = (name for part in bound for name in part.names)
    return whole.arguments[0].substitute(dict(zip(names, values, strict=True)))


def limits_of(whole: Call) -> tuple[Expression, ...]:
    """The first and the last index, as they are written."""
    return whole.arguments[1 + BINDERS[whole.function] :][:2]


def written_out(whole: Call, most: int) -> Expression | None:
    """An equal formula, if its limits are numbers with at most so many terms between them."""
    first, last = map(rational, limits_of(whole))
    if first is None or last is None or last - first >= most:
        return None
    indices = [number(k) for k in range(math.ceil(first), math.floor(last) + 1)]
    if whole.function != "recurrence":
        return chained(
            "+" if whole.function == "sum" else "*", [term_at(whole, k) for k in indices]
        )
    value = whole.arguments[5]
    for k in indices[:-1]:
        value = term_at(whole, k, value)
        if len(list(value.walk())) > MAX_PARTS:
            return None
    return value if indices and last.denominator == 1 else None
