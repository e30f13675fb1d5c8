"""Write out the terms of a sum, a product, an extreme or a recurrence."""

import math
from functools import reduce

from properties.logic.terms import INF, Call, Term, call, chained, number
from properties.models.evaluation import rational

MAX_PARTS = 3000
INDEXED = ("sum", "prod", "recurrence", "maximum", "minimum")
"""The binders that run over the integers between two limits."""


def limits_of(whole: Call) -> tuple[Term, ...]:
    """The first and the last index, as they are written."""
    return whole.arguments[1:3]


def integer_limits(whole: Call, integers: frozenset[str]) -> tuple[Term, Term]:
    """The first and the last value of the index."""
    first, last = limits_of(whole)
    return (
        first if first.is_integer(integers) else call("ceil", first),
        last if last == INF or last.is_integer(integers) else call("floor", last),
    )


def written_out(whole: Call, most: int) -> Term | None:
    """An equal formula, if its limits are numbers with at most so many terms between them."""
    first, last = map(rational, limits_of(whole))
    if first is None or last is None or last - first >= most:
        return None
    indices = [number(k) for k in range(math.ceil(first), math.floor(last) + 1)]
    if whole.function in ("sum", "prod"):
        return chained("+" if whole.function == "sum" else "*", [*map(whole.binder, indices)])
    if not indices:
        return None
    if whole.function != "recurrence":
        return reduce(lambda x, y: call(whole.function[:3], x, y), map(whole.binder, indices))
    value = whole.arguments[3]
    for k in indices[:-1]:
        if (value := whole.binder(k, value)).size > MAX_PARTS:
            return None
    return value if last.denominator == 1 else None
