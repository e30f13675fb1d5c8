"""The symbols of the language. To add a function, a binder or a relation, add an entry to SYMBOLS.

An entry needs only its sorts and its domain. An interpreter that needs something which the entry
does not give declines, so a missing field can cost a proof but never gives a wrong verdict.
"""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from properties.logic import special
from properties.logic.intervals import Arithmetic, Real
from properties.logic.terms import (
    INF,
    INFINITIES,
    ONE,
    OUTCOME,
    PI,
    SIGNS,
    TRUE,
    ZERO,
    Lambda,
    Name,
    Number,
    Relation,
    Term,
    bind,
    call,
    conjunction,
    probability,
)

NUMBER, PROPOSITION = "number", "proposition"
START, END, SIDE = "number or −inf", "number or inf", "number, −inf or inf"
FUNCTION = "function"
"""The sort of the name of an unknown sequence, function or random variable."""
BINDING = "call of a binder"
"""What `converges` speaks of. It is about that series or integral, and not about its value."""
SET = "set"
"""Of hypotheses or of points. Every number is the code of some hypothesis, and of some point."""


@dataclass(frozen=True)
class Binds:
    """The sort of an argument that is a `Lambda`."""

    body: str = NUMBER
    variables: int = 1


@dataclass(frozen=True)
class Symbol:
    """All that is known of one symbol. A constant is a symbol with no argument."""

    arguments: tuple[str | Binds, ...] = (NUMBER,)
    sort: str = NUMBER
    repeats: bool = False
    """Whether its last argument may stand any number of times."""
    domain: Callable[..., Term] = lambda *_: TRUE
    """Where it has a finite value, given that its arguments have."""
    over: Callable[..., Term] | None = None
    """For a binder: which values its variable takes, given that variable and the other arguments.
    By default it takes all."""
    definition: Callable[..., Term] | None = None
    """A term that is equal to it, and has a value, throughout its domain."""
    enclosure: Callable[..., Real] | None = None
    """Its rigorous value, given an `Arithmetic` and the arguments."""
    floats: str = ""
    """The function of numpy or of scipy.special that gives its value inside its domain."""
    derivative: Callable[..., Term] | None = None
    """In its last argument. Only for a function that is continuous on its domain. Wherever this
    formula has a value, the function has that slope."""
    taylor: tuple[Fraction, ...] = ()
    """The first coefficients of its series at 0."""
    complement: Callable[..., Term] | None = None
    """A formula for 1 minus its value, which stays precise where that is tiny."""
    linear: bool = False
    """For a binder: it is linear in its function, and not negative on one that is not negative."""
    is_opaque: bool = False
    """It has no formula, so a tactic treats its value as a name."""
    increasing: bool = False
    """It never falls as an argument grows."""
    positive: bool = False
    keeps_positive: bool = False
    """It is positive where all its arguments are."""
    latex: str | tuple[str, str] = ""
    """Its symbol, or the two delimiters around its argument."""


def integer(x: Term) -> Term:
    return TRUE if x.is_integer(()) else call("integer", x)


def within(x: Term, low: Term | int, high: Term | int, operator: str = "<=") -> Term:
    ends = (Relation(low, operator, x), Relation(x, operator, high))
    return conjunction(*(end for end in ends if not {*end.arguments} & {*INFINITIES}))


def _positive(x: Term) -> Term:
    return Relation(x, ">", 0)


def _ln(x: Term | int) -> Term:
    return call("ln", x)


def _cases(condition: Term, value: Term, otherwise: Term) -> Term:
    return call("cases", condition, value, otherwise)


def _power_domain(x: Term, y: Term) -> Term:
    """0⁰ is 1, and a negative number has only whole powers."""
    if isinstance(y, Number) and y.value.denominator == 1:
        return TRUE if y.value >= 0 else Relation(x, "!=", 0)
    if isinstance(y, Number):
        return Relation(x, ">=" if y.value > 0 else ">", 0)
    at_zero = call("and", Relation(x, "==", 0), Relation(y, ">=", 0))
    return call("or", _positive(x), at_zero, conjunction(Relation(x, "<", 0), integer(y)))


def _indices(k: Term, first: Term, last: Term) -> Term:
    return conjunction(call("integer", k), within(k, first, last))


def _converges(function: str) -> Callable[..., Term]:
    return lambda f, first, last: (
        call("converges", call(function, f, first, last)) if last == INF else TRUE
    )


def _extreme(place: str) -> Symbol:
    return Symbol(
        _INDEXED,
        domain=_has_index,
        over=_indices,
        definition=lambda f, first, last: f(call(place, f, first, last)),
    )


def _has_index(_: Lambda, first: Term, last: Term) -> Term:
    return Relation(call("ceil", first), "<=", last)


def _stirling(x: Term) -> Term:
    return (x - Fraction(1, 2)) * _ln(x) - x + _ln(2 * PI) / 2 + call("binet", x) / x


def _entropy(p: Term) -> Term:
    return _cases(within(p, 0, 1, "<"), -(p * _ln(p) + (1 - p) * _ln(1 - p)) / _ln(2), ZERO)


def _kl(p: Term, q: Term) -> Term:
    at_ends = _cases(Relation(p, "==", 0), -_ln(1 - q), -_ln(q))
    return _cases(within(p, 0, 1, "<"), p * _ln(p / q) + (1 - p) * _ln((1 - p) / (1 - q)), at_ends)


def _binom(n: Term, k: Term) -> Term:
    quotient = call("factorial", n) / (call("factorial", k) * call("factorial", n - k))
    return _cases(within(k, 0, n), quotient, ZERO)


def _function(enclosure: Callable[..., Real], floats: str, **more: Any) -> Symbol:
    return Symbol(enclosure=enclosure, floats=floats, **more)


_TWO = (NUMBER, NUMBER)
_INDEXED = (Binds(), NUMBER, NUMBER)

OPERATORS = {
    "+": _function(Arithmetic.add, "add", arguments=_TWO, increasing=True, keeps_positive=True),
    "-": _function(Arithmetic.subtract, "subtract", arguments=_TWO),
    "neg": _function(Arithmetic.negate, "negative"),
    "*": _function(Arithmetic.multiply, "multiply", arguments=_TWO, keeps_positive=True),
    "/": _function(
        Arithmetic.divide,
        "divide",
        arguments=_TWO,
        domain=lambda _, y: Relation(y, "!=", 0),
        keeps_positive=True,
    ),
    "^": _function(Arithmetic.power, "power", arguments=_TWO, domain=_power_domain),
}

FUNCTIONS = {
    "e": _function(Arithmetic.e, "", arguments=(), definition=lambda: call("exp", 1)),
    "pi": _function(Arithmetic.pi, "", arguments=(), positive=True),
    "ln": _function(
        Arithmetic.ln,
        "log",
        domain=_positive,
        derivative=lambda x: 1 / x,
        increasing=True,
        latex=r"\ln",
    ),
    "log2": _function(
        Arithmetic.log2,
        "log2",
        domain=_positive,
        definition=lambda x: _ln(x) / _ln(2),
        derivative=lambda x: 1 / (x * _ln(2)),
        increasing=True,
        latex=r"\log_2",
    ),
    "exp": _function(
        Arithmetic.exp,
        "exp",
        derivative=lambda x: call("exp", x),
        increasing=True,
        positive=True,
        latex=r"\exp",
    ),
    "sqrt": _function(
        Arithmetic.sqrt,
        "sqrt",
        domain=lambda x: Relation(x, ">=", 0),
        definition=lambda x: x ** Fraction(1, 2),
        derivative=lambda x: 1 / (2 * call("sqrt", x)),
        increasing=True,
        keeps_positive=True,
        latex=(r"\sqrt{", "}"),
    ),
    "ceil": _function(
        Arithmetic.ceil,
        "ceil",
        increasing=True,
        keeps_positive=True,
        latex=(r"\left\lceil ", r"\right\rceil "),
    ),
    "floor": _function(
        Arithmetic.floor,
        "floor",
        definition=lambda x: -call("ceil", -x),
        increasing=True,
        latex=(r"\left\lfloor ", r"\right\rfloor "),
    ),
    "min": _function(
        Arithmetic.min,
        "minimum",
        arguments=_TWO,
        definition=lambda x, y: _cases(Relation(x, "<=", y), x, y),
        increasing=True,
        keeps_positive=True,
        latex=r"\min",
    ),
    "max": _function(
        Arithmetic.max,
        "maximum",
        arguments=_TWO,
        definition=lambda x, y: _cases(Relation(x, ">=", y), x, y),
        increasing=True,
        latex=r"\max",
    ),
    "abs": _function(
        special.absolute,
        "abs",
        definition=lambda x: call("max", x, -x),
        derivative=lambda x: x / call("abs", x),
        keeps_positive=True,
        latex=(r"\left|", r"\right|"),
    ),
    "Gamma": _function(
        special.gamma,
        "gamma",
        domain=_positive,
        definition=lambda x: call("exp", _stirling(x)),
        derivative=lambda x: call("Gamma", x) * call("digamma", x),
        positive=True,
        latex=r"\Gamma",
    ),
    # x times the error of Stirling's formula for ln Γ(x).
    "binet": _function(special.binet, "", domain=_positive, positive=True),
    "digamma": _function(
        special.digamma,
        "digamma",
        domain=_positive,
        derivative=lambda x: call("polygamma", 1, x),
        increasing=True,
    ),
    "polygamma": _function(
        special.polygamma,
        "",
        arguments=_TWO,
        domain=lambda n, x: conjunction(integer(n), Relation(n, ">=", 0), _positive(x)),
        derivative=lambda n, x: call("polygamma", n + 1, x),
    ),
    "lambertW": _function(
        special.lambert_w,
        "lambertw",
        domain=lambda x: Relation(x * call("exp", 1), ">=", -1),
        derivative=lambda x: 1 / (x + call("exp", call("lambertW", x))),
        increasing=True,
        keeps_positive=True,
    ),
    "factorial": _function(
        special.factorial,
        "factorial",
        domain=lambda x: Relation(x, ">=", 0),
        definition=lambda x: _cases(_positive(x), x * call("Gamma", x), ONE),
        positive=True,
    ),
    "binom": _function(
        special.binom,
        "comb",
        arguments=_TWO,
        domain=lambda n, k: conjunction(Relation(n, ">=", 0), integer(n), integer(k)),
        definition=_binom,
    ),
    "entropy": _function(
        special.entropy, "", domain=lambda p: within(p, 0, 1), definition=_entropy
    ),
    "kl": _function(
        special.kl,
        "",
        arguments=_TWO,
        domain=lambda p, q: conjunction(within(p, 0, 1), within(q, 0, 1, "<")),
        definition=_kl,
    ),
    "binomial_cdf": _function(
        special.binomial_cdf,
        "",
        arguments=(NUMBER,) * 3,
        domain=lambda _, n, p: conjunction(Relation(n, ">=", 0), integer(n), within(p, 0, 1)),
        complement=lambda k, n, p: call("binomial_cdf", n - call("floor", k) - 1, n, 1 - p),
    ),
    "normal_cdf": _function(
        special.normal_cdf,
        "ndtr",
        derivative=lambda x: call("exp", -(x**2) / 2) / call("sqrt", 2 * PI),
        complement=lambda x: call("normal_cdf", -x),
        increasing=True,
        positive=True,
    ),
    "sin": _function(
        special.sin,
        "sin",
        derivative=lambda x: call("cos", x),
        taylor=tuple(map(Fraction, ("0", "1", "0", "-1/6"))),
        latex=r"\sin",
    ),
    "cos": _function(
        special.cos,
        "cos",
        derivative=lambda x: -call("sin", x),
        taylor=tuple(map(Fraction, ("1", "0", "-1/2", "0", "1/24"))),
        latex=r"\cos",
    ),
    "arccos": _function(
        special.arccos,
        "arccos",
        domain=lambda x: within(x, -1, 1),
        derivative=lambda x: -1 / call("sqrt", 1 - x**2),
        latex=r"\arccos",
    ),
    "arctan": _function(
        special.arctan,
        "arctan",
        derivative=lambda x: 1 / (1 + x**2),
        taylor=tuple(map(Fraction, ("0", "1", "0", "-1/3"))),
        increasing=True,
        keeps_positive=True,
        latex=r"\arctan",
    ),
}

PROPOSITIONS = {
    **{operator: Symbol((SIDE, SIDE), PROPOSITION) for operator in SIGNS},
    **{name: Symbol((), PROPOSITION) for name in ("true", "false")},
    **{name: Symbol((PROPOSITION,), PROPOSITION, repeats=True) for name in ("and", "or")},
    "not": Symbol((PROPOSITION,), PROPOSITION),
    "=>": Symbol((PROPOSITION, PROPOSITION), PROPOSITION),
    "all": Symbol((Binds(PROPOSITION),), PROPOSITION),
    "exists": Symbol(
        (Binds(PROPOSITION),),
        PROPOSITION,
        definition=lambda f: call("not", bind("all", *f.variables, call("not", f.body))),
    ),
    "integer": Symbol(sort=PROPOSITION),
    # The series, integral or expectation converges absolutely, or the limit or supremum is finite.
    "converges": Symbol((BINDING,), PROPOSITION),
    # order(f, g, L, c) says that g ≥ 0 and f ≤ K·g·Lᴷ, for a large K that depends only on c.
    "order": Symbol((NUMBER,) * 4, PROPOSITION),
}

CHOICES = {
    "cases": Symbol((PROPOSITION, NUMBER, NUMBER)),
    "indicator": Symbol((PROPOSITION,), definition=lambda event: _cases(event, ONE, ZERO)),
    "entry": Symbol((FUNCTION, NUMBER), domain=lambda _, index: integer(index)),
    # One number that encodes several, for the last argument of `order`.
    "constants": Symbol((NUMBER,), repeats=True),
    "apply": Symbol((FUNCTION, NUMBER), repeats=True),
}

BINDERS = {
    # Over the integers from first to last.
    "sum": Symbol((Binds(), NUMBER, END), domain=_converges("sum"), over=_indices, linear=True),
    "prod": Symbol((Binds(), NUMBER, END), domain=_converges("prod"), over=_indices),
    "maximum": _extreme("argmax"),
    "minimum": _extreme("argmin"),
    # The first index at which the terms are largest, or least.
    "argmax": Symbol(_INDEXED, domain=_has_index, over=_indices),
    "argmin": Symbol(_INDEXED, domain=_has_index, over=_indices),
    # recurrence(step, k, a, first, last, initial) starts with a = initial at k = first, and takes
    # `step` for the next a until k = last. `calculus.defined` says where its steps have a value.
    "recurrence": Symbol(
        (Binds(variables=2), NUMBER, NUMBER, NUMBER),
        domain=lambda _, first, last, __: conjunction(
            integer(first), integer(last), Relation(first, "<=", last)
        ),
    ),
    "integral": Symbol(
        (Binds(), START, END),
        domain=lambda f, low, high: conjunction(
            within(low, -INF, high) if low not in INFINITIES else TRUE,
            call("converges", call("integral", f, low, high)),
        ),
        over=lambda x, low, high: within(x, low, high, "<"),
        linear=True,
    ),
    "E": Symbol((Binds(),), domain=lambda f: call("converges", call("E", f)), linear=True),
    # The slope of a function at a point. `calculus.definition` gives its formula.
    "derivative": Symbol((Binds(), NUMBER)),
    # As its variable grows without bound, through the reals.
    "limit": Symbol((Binds(),), domain=lambda f: call("converges", call("limit", f))),
    # sup(f, x, condition, x) is over all x that meet the condition.
    "sup": Symbol(
        (Binds(), Binds(PROPOSITION)),
        domain=lambda f, condition: call("converges", call("sup", f, condition)),
        over=lambda x, condition: condition(x),
    ),
}


def _law(count: int, domain: Callable[..., Term]) -> Symbol:
    return Symbol((Binds(), *(NUMBER,) * count), PROPOSITION, domain=domain)


LAWS = {
    "Binomial": _law(2, lambda _, n, p: conjunction(_indices(n, ZERO, INF), within(p, 0, 1))),
    "Poisson": _law(1, lambda _, mean: _positive(mean)),
    "Uniform": _law(2, lambda _, low, high: Relation(low, "<", high)),
    "Exponential": _law(1, lambda _, rate: _positive(rate)),
    "Normal": _law(2, lambda _, mean, variance: _positive(variance)),
}
"""That a random variable has a law with these parameters, and takes no value outside it."""

INDEPENDENCE = {
    # Two or more random variables are mutually independent, or two have one law.
    "independent": Symbol((Binds(), Binds()), PROPOSITION, repeats=True),
    "identical": Symbol((Binds(), Binds()), PROPOSITION),
    # X_i for i from first to last are mutually independent, or all have one law.
    "independent_family": Symbol((Binds(variables=2), NUMBER, END), PROPOSITION),
    "same_law": Symbol((Binds(variables=2), NUMBER, END), PROPOSITION),
}


def _of_problem(*arguments: str | Binds, sort: str = NUMBER, **more: Any) -> Symbol:
    return Symbol(arguments, sort, is_opaque=sort != PROPOSITION, **more)


def _not_negative(_: Term, x: Term) -> Term:
    return Relation(x, ">=", 0)


def _chance(event: Callable[[Term, Term], Term]) -> Term:
    """Of an event on the point that is drawn and its label."""
    is_positive = Relation(call("drawn_label", Name(OUTCOME)), ">", 0)
    return probability(event(call("drawn_point", Name(OUTCOME)), _cases(is_positive, ONE, -ONE)))


def _apart(definition: Callable[..., Term]) -> Callable[..., Term]:
    """For a definition that binds the outcome, which must not capture a name in the arguments."""

    def safe(*arguments: Term) -> Term:
        if any(OUTCOME in argument.names for argument in arguments):
            raise ArithmeticError
        return definition(*arguments)

    return safe


FIELD = {
    "best": _of_problem(),
    "everything": _of_problem(sort=SET),
    "empty": _of_problem(sort=SET),
    **{name: _of_problem(SET, SET, sort=SET) for name in ("union", "intersection", "without")},
    "set": _of_problem(Binds(PROPOSITION), sort=SET),
    "DIS": _of_problem(SET, sort=SET),
    "B": _of_problem(NUMBER, NUMBER, sort=SET, domain=_not_negative),
    # `calculus.definition` says what it is to be in each kind of set.
    "in": _of_problem(NUMBER, SET, sort=PROPOSITION),
    "subset": _of_problem(SET, SET, sort=PROPOSITION),
    # The first says +1 at the second. The two are one hypothesis, or one point.
    **{name: _of_problem(*_TWO, sort=PROPOSITION) for name in ("plus", "same", "same_point")},
    "says": _of_problem(*_TWO, definition=lambda h, x: _cases(call("plus", h, x), ONE, -ONE)),
    **{name: _of_problem(NUMBER) for name in ("drawn_point", "drawn_label", "flip_at")},
    "chance": _of_problem(Binds(PROPOSITION, 2), definition=_apart(_chance)),
    "err": _of_problem(
        NUMBER,
        definition=_apart(lambda h: _chance(lambda x, y: Relation(call("says", h, x), "!=", y))),
    ),
    "rho": _of_problem(
        *_TWO,
        definition=_apart(
            lambda h, g: _chance(
                lambda x, _: Relation(call("says", h, x), "!=", call("says", g, x))
            )
        ),
    ),
    "mass": _of_problem(SET, definition=_apart(lambda s: _chance(lambda x, _: call("in", x, s)))),
    **{name: _of_problem(SET) for name in ("size", "point_count", "vc_of", "star_of")},
    "Phi": _of_problem(SET, NUMBER, domain=_not_negative),
    # θ_h(r) and σ_h(η), and radii at which they are attained.
    **{
        name: _of_problem(*_TWO, domain=_not_negative)
        for name in ("theta_of", "sigma_of", "theta_radius", "sigma_radius")
    },
    "largest": _of_problem(
        Binds(),
        SET,
        domain=lambda _, members: call("not", call("subset", members, call("empty"))),
        over=lambda member, members: call("in", member, members),
    ),
    **{
        name: _of_problem(Binds(), SET, over=lambda member, members: call("in", member, members))
        for name in ("attained", "total", "point_total")
    },
    # A member of the first set and not of the second, and one that gives a point a label, if any.
    "outside": _of_problem(SET, SET),
    "voter": _of_problem(SET, *_TWO),
    # P[Y ≠ h*(x) | x] is at most η on the support, or equals it. Tsybakov's condition has β and C.
    **{name: _of_problem(NUMBER, sort=PROPOSITION) for name in ("massart", "rcn")},
    "tsybakov": _of_problem(
        *_TWO, sort=PROPOSITION, domain=lambda b, c: conjunction(_positive(b), _positive(c))
    ),
}
"""The terms about one learning problem. `models/problems.py` gives each its value by `spec`."""

SYMBOLS: dict[str, Symbol] = {
    **FIELD,
    **OPERATORS,
    **FUNCTIONS,
    **PROPOSITIONS,
    **CHOICES,
    **BINDERS,
    **LAWS,
    **INDEPENDENCE,
    "inf": Symbol((), END),
}

AT_RADIUS = "theta_at"
"""The function θ(r). The name `theta` is its value at 0."""
