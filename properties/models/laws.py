"""The mean of a function of a variable with a named law, as a formula in numbers."""

from contextlib import suppress
from functools import partial, reduce

from properties.logic.terms import (
    INF,
    ONE,
    PI,
    ZERO,
    Call,
    Lambda,
    Name,
    Relation,
    Term,
    bind,
    call,
    conjuncts,
    unused,
)
from properties.models.domains import Domain
from properties.models.polynomials import Unsupported, intercept_and_slope, tidied


def mean(law: Call, function: Lambda, domain: Domain) -> Term:
    """`law` is a proposition such as Binomial(X, n, p), of which only the parameters are read."""
    x = Name(unused("x", law.names | function.names))
    body = function(x)
    if x.name not in body.names:
        return body
    if isinstance(body, Call) and body.function == "indicator":
        with suppress(Unsupported):
            return _chance(law, body.parts[0], x, domain)
    match law.function, law.parts[1:]:
        case "Binomial", (n, p) if n == ONE:
            return (1 - p) * function(0) + p * function(1)
        case "Binomial", (n, p):
            return bind("sum", x.name, call("binom", n, x) * p**x * (1 - p) ** (n - x) * body, 0, n)
        case "Poisson", (rate,):
            return call("exp", -rate) * bind(
                "sum", x.name, rate**x / call("factorial", x) * body, 0, INF
            )
        case "Uniform", (low, high):
            return bind("integral", x.name, body, low, high) / (high - low)
        case "Exponential", (rate,):
            return bind("integral", x.name, call("exp", -x) * function(x / rate), 0, INF)
    centre, variance = law.parts[1:]
    if isinstance(body, Call) and body.function == "exp":
        # No power of x bounds this integrand's tail, so the square is completed instead.
        with suppress(Unsupported):
            start, slope = intercept_and_slope(body.parts[0], x)
            return call("exp", start + slope * centre + slope**2 * variance / 2)
    bell = call("exp", -(x**2) / 2) * function(centre + call("sqrt", variance) * x)
    return bind("integral", x.name, bell, -INF, INF) / call("sqrt", 2 * PI)


def _chance(law: Call, event: Term, x: Name, domain: Domain) -> Term:
    """Of an interval, or of |u| against a bound. A closed form stays precise in the tail."""
    if (
        isinstance(event, Relation)
        and event.operator not in ("==", "!=")
        and (sizes := [p for p in event.calls("abs") if x.name in p.names])
    ):
        (u,) = sizes[-1].parts
        halves = ((Relation(u, ">=", 0), u), (Relation(u, "<", 0), -u))
        one, other = (
            call("and", side, event.replaced({sizes[-1]: value})) for side, value in halves
        )
        return _chance(law, one, x, domain) + _chance(law, other, x, domain)
    is_discrete, lows, highs = law.function in ("Binomial", "Poisson"), list[Term](), list[Term]()
    for part in conjuncts(event):
        if not isinstance(part, Relation) or part.operator == "!=":
            raise Unsupported
        for side in (
            [Relation(part.left, sign, part.right) for sign in ("<=", ">=")]
            if part.operator == "=="
            else [part]
        ):
            gap = side.ascending.right - side.ascending.left
            start, slope = intercept_and_slope(gap, x)
            is_rising, is_falling = (
                domain.plainly(Relation(s, ">", 0)) for s in (slope, tidied(-slope))
            )
            if not (is_rising or is_falling):
                raise Unsupported
            end = -start / slope
            if is_discrete and side.admits(0):
                end = call("ceil" if is_rising else "floor", end)
            elif is_discrete:
                end = call("floor", end) + 1 if is_rising else call("ceil", end) - 1
            (lows if is_rising else highs).append(end)
    low, high = (
        reduce(partial(call, pick), ends) if ends else None
        for pick, ends in (("max", lows), ("min", highs))
    )
    if low is None or high is None:
        return _at_least(law, low) if low is not None else _at_most(law, high or ZERO)
    between = _at_least(law, low) - _at_least(law, high + 1 if is_discrete else high)
    return call("cases", Relation(low, "<=", high), between, 0)


def _at_most(law: Call, x: Term) -> Term:
    """For a discrete law, x is an integer."""
    match law.function, law.parts[1:]:
        case "Binomial", (n, p):
            return call("binomial_cdf", x, n, p)
        case "Poisson", (rate,):
            k = Name(unused("k", rate.names))
            return call("exp", -rate) * bind("sum", k.name, rate**k / call("factorial", k), 0, x)
        case "Uniform", (low, high):
            return call("max", 0, call("min", 1, (x - low) / (high - low)))
        case "Exponential", _:
            return 1 - _at_least(law, x)
    centre, variance = law.parts[1:]
    return call("normal_cdf", (x - centre) / call("sqrt", variance))


def _at_least(law: Call, x: Term) -> Term:
    match law.function, law.parts[1:]:
        case "Binomial", (n, p):
            return call("binomial_cdf", n - x, n, 1 - p)
        case "Exponential", (rate,):
            return call("exp", -rate * call("max", 0, x))
    return 1 - _at_most(law, x - 1 if law.function == "Poisson" else x)
