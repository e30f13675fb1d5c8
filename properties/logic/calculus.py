"""Where a term has a value, what its symbol is defined as, and its derivative."""

from functools import lru_cache

from properties.logic.symbols import SYMBOLS, within
from properties.logic.terms import (
    FALSE,
    INFINITIES,
    ONE,
    TRUE,
    ZERO,
    Call,
    Lambda,
    Name,
    Number,
    Relation,
    Term,
    call,
    conjunction,
    for_all,
    implication,
    negation,
)


class NoFormula(ArithmeticError):
    """The tables give no formula here. That says nothing about the term."""


@lru_cache(maxsize=50_000)
def defined(term: Term) -> Term:
    """The proposition that a term has a finite value, or that all sides in a proposition have.

    For ln(x)/y it is `x > 0 and y != 0`. A condition guards what follows it, so
    `x > 0 => ln(x) < x` is defined everywhere.
    """
    if not isinstance(term, Call):
        return TRUE
    match term.function, term.arguments:
        case "and" | "=>" | "or", (first, *rest):
            later = defined(rest[0] if len(rest) == 1 else call(term.function, *rest))
            reached = negation(first) if term.function == "or" else first
            return conjunction(defined(first), implication(reached, later))
        case "cases", (condition, value, otherwise):
            return conjunction(
                defined(condition),
                implication(condition, defined(value)),
                implication(negation(condition), defined(otherwise)),
            )
        case "derivative", (Lambda() as function, point):
            try:
                return conjunction(*map(defined, (point, function(point), definition(term))))
            except NoFormula:
                return FALSE
        case "limit", _:
            return call("converges", term)
        case "converges", _:
            return TRUE
        case function, _ if function not in SYMBOLS or term in INFINITIES:
            return FALSE
    outer = (a for a in term.arguments if not isinstance(a, Lambda) and not _is_end(a, term))
    own = SYMBOLS[term.function].domain(*term.arguments)
    return conjunction(*map(defined, outer), _inside(term), own)


def _is_end(argument: Term, term: Call) -> bool:
    """An infinity may be a whole side of a comparison, or the end of a range."""
    return argument in INFINITIES and (isinstance(term, Relation) or bool(_functions(term)))


def _functions(term: Call) -> list[Lambda]:
    return [argument for argument in term.arguments if isinstance(argument, Lambda)]


def _inside(term: Call) -> Term:
    """That the functions in a binder have a value wherever it takes them."""
    conditions, others, over = [], term.arguments[1:], SYMBOLS[term.function].over
    for place, function in enumerate(f.apart_from(term.names) for f in _functions(term)):
        first, condition = Name(function.variables[0]), defined(function.body)
        if term.function == "recurrence":
            steps = conjunction(call("integer", first), within(first, others[0], others[1] - 1))
            earlier = call("recurrence", function, others[0], first, others[2])
            step = condition.substitute({function.variables[1]: earlier})
            conditions.append(for_all(first.name, implication(steps, step)))
            continue
        if len(function.variables) == 2:
            condition = for_all(function.variables[1], condition)
            is_index = term.function != "chance"
            condition = implication(call("integer", first) if is_index else TRUE, condition)
        if over and not place:
            condition = implication(over(first, *others), condition)
        conditions.append(for_all(first.name, condition))
    return conjunction(*conditions)


def definition(term: Call) -> Term:
    """An equal term, wherever this one has a value."""
    if term.function == "derivative":
        function = term.binder
        return Lambda(function.variables, derivative(function.body, *function.variables))(
            term.arguments[1]
        )
    if term.function == "in":
        return _membership(*term.arguments)
    if (symbol := SYMBOLS.get(term.function)) is None or symbol.definition is None:
        raise NoFormula
    return symbol.definition(*term.arguments)


def _membership(x: Term, members: Term) -> Term:
    match members:
        case Call("everything" | "empty" as name):
            return TRUE if name == "everything" else FALSE
        case Call("union" | "intersection" as name, (one, other)):
            return call(
                "or" if name == "union" else "and", call("in", x, one), call("in", x, other)
            )
        case Call("without", (one, other)):
            return call("and", call("in", x, one), call("not", call("in", x, other)))
        case Call("set", (Lambda() as condition,)):
            return condition(x)
        case Call("B", (center, radius)):
            return Relation(call("rho", center, x), "<=", radius)
    raise NoFormula


def derivative(term: Term, name: str) -> Term:
    """A formula for the slope in one name.

    The term is continuous in that name where it has a value, and it has this slope wherever the
    formula has a value too. Nothing that may lack a value is dropped, so 0·(1/x) stays as it is.
    """
    if name not in term.names or not isinstance(term, Call):
        return ONE if term == Name(name) else ZERO
    if term.function == "derivative":
        return derivative(definition(term), name)
    *constants, x = term.arguments
    if any(isinstance(argument, Lambda) for argument in term.arguments):
        raise NoFormula
    match term.function, constants:
        case "+" | "-", [u]:
            return _plus(derivative(u, name), term.function, derivative(x, name))
        case "neg", _:
            return -derivative(x, name)
        case "*", [u]:
            return _plus(_times(x, u, name), "+", _times(u, x, name))
        case "/", [u]:
            return _plus(_times(1 / x, u, name), "-", _times(u / x**2, x, name))
        case "^", [u] if name not in x.names:
            lower = Number(x.value - 1) if isinstance(x, Number) else x - 1
            return _times(x * u**lower, u, name)
        case "^", [u]:
            # The logarithm also keeps to a positive base, where such a power is continuous.
            return term * _plus(_times(call("ln", u), x, name), "+", _times(x / u, u, name))
    symbol = SYMBOLS.get(term.function)
    if symbol is None or symbol.derivative is None or any(name in c.names for c in constants):
        raise NoFormula
    return _times(symbol.derivative(*term.arguments), x, name)


def _times(factor: Term, varying: Term, name: str) -> Term:
    """The factor times the slope of a term."""
    if name not in varying.names:
        return ZERO
    return factor if varying == Name(name) else factor * derivative(varying, name)


def _plus(left: Term, sign: str, right: Term) -> Term:
    if right == ZERO:
        return left
    return call(sign, left, right) if left != ZERO else right if sign == "+" else -right
