"""Check that each symbol has the arguments that its entry asks for."""

from functools import lru_cache

from properties.logic.symbols import (
    BINDERS,
    BINDING,
    END,
    FUNCTION,
    NUMBER,
    PROPOSITION,
    SET,
    SIDE,
    START,
    SYMBOLS,
    Binds,
)
from properties.logic.terms import INF, INFINITIES, Call, Lambda, Name, Term

_INFINITE = {START: (-INF,), END: (INF,), SIDE: INFINITIES}


def argument_sorts(term: Call) -> list[str | Binds] | None:
    """None if the table lacks its symbol, or it has too few or too many arguments."""
    if (symbol := SYMBOLS.get(term.function)) is None:
        return None
    spare = len(term.arguments) - len(symbol.arguments)
    if spare < 0 or (spare and not symbol.repeats):
        return None
    return [*symbol.arguments, *symbol.arguments[-1:] * spare]


@lru_cache(maxsize=100_000)
def has_sort(term: Term, sort: str | Binds) -> bool:
    """A name takes the sort of its place. Where it has two, it is two variables that look alike."""
    if isinstance(sort, Binds):
        # Its variables are distinct, and none of them is used as a function or a set.
        bound = {*term.variables} - _functions(term.body) if isinstance(term, Lambda) else set()
        is_binder = isinstance(term, Lambda) and len(bound) == len(term.variables) == sort.variables
        return is_binder and has_sort(term.parts[0], sort.body)
    if sort == BINDING:
        return isinstance(term, Call) and term.function in BINDERS and has_sort(term, NUMBER)
    if isinstance(term, Name):
        return sort != PROPOSITION
    if sort in _INFINITE:
        return term in _INFINITE[sort] or has_sort(term, NUMBER)
    if not isinstance(term, Call):
        return sort == NUMBER and not isinstance(term, Lambda)
    wanted = argument_sorts(term)
    if wanted is None or sort == FUNCTION or SYMBOLS[term.function].sort != sort:
        return False
    return all(map(has_sort, term.arguments, wanted))


@lru_cache(maxsize=100_000)
def _functions(term: Term) -> frozenset[str]:
    """The names in it that stand as a function or as a set."""
    sorts = argument_sorts(term) or () if isinstance(term, Call) else ()
    own = (
        x.name
        for x, sort in zip(term.parts, sorts, strict=False)
        if isinstance(x, Name) and sort in (FUNCTION, SET)
    )
    return frozenset(own).union(*map(_functions, term.parts))
