"""Turn a comparison with O, Ω, Θ, ≲ or ≍ into upper bounds of the form left ≤ O(right)."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, NoReturn

from properties.claims.domains import LENIENT, Domain
from properties.formulas.exact import evaluate, rational
from properties.formulas.expressions import (
    ONE,
    ZERO,
    Call,
    Expression,
    Name,
    Relation,
    call,
    chained,
)
from properties.formulas.functions import FUNCTIONS
from properties.formulas.intervals import between, bounds
from properties.formulas.parsing.clauses import Comparison
from properties.formulas.parsing.spelling import ORDERS
from properties.formulas.syntax import explicit, orders_in

_SIGNS = {"≲": ("<=", "O"), "≳": (">=", "Omega"), "≍": ("==", "Theta")}
_AT_MOST_ONE = frozenset(["nu", "flip", "excess", "epsilon_k", "dis", "phi"]) | {
    f"{name}_V" for name in ("radius", "diam", "dis", "excess", "phi")
}


@dataclass(frozen=True)
class Bound:
    relation: Relation
    hidden: str = ""
    role: str = ""
    """Which half of a two-sided comparison it is."""
    takes_floor: bool = True
    is_one_sided: bool = False
    """It was written as left = O(right), which some read as a bound on |left|."""


@dataclass(frozen=True)
class _Term:
    sign: int
    size: Expression
    order: str


def bounds_of(comparison: Comparison, domain: Domain) -> list[Bound]:
    relation = comparison.relation

    def fail(cause: str) -> NoReturn:
        comparison.source.fail(cause, comparison.at)

    if relation.operator in _SIGNS:
        operator, order = _SIGNS[relation.operator]
        right = relation.right if orders_in(relation.right) else call(order, relation.right)
        relation = Relation(relation.left, operator, right)
    if relation.operator == ":=":
        fail("a definition is no claim: give it with let")
    if relation.operator == "!=":
        fail("a statement compares with <=, <, >=, > or ==")
    if not orders_in(relation):
        return [Bound(explicit(comparison))]
    written = relation if orders_in(relation.right) else relation.mirrored
    relation = _without_base(written)
    try:
        (left, own), (known, terms) = (_split(s, domain) for s in (relation.left, relation.right))
    except ValueError:
        fail("O(…) can stand as a term, as a factor, or in the exponent of a number")
    kinds = {term.order.removesuffix("tilde") for term in (*own, *terms)}
    hidden = "Otilde" if any(term.order.endswith("tilde") for term in terms) else "O"
    loses_logarithms = hidden == "O" and any(term.order.endswith("tilde") for term in own)
    if own and (left or loses_logarithms or min(term.sign for term in own) < 0):
        fail("only one side can hide a constant: compare what stands inside")
    if len(kinds) > 1:
        fail("one comparison has one of O, Omega and Theta")
    left, kind = left or chained("+", [term.size for term in own]), kinds.pop()
    size = chained("+", [term.size for term in terms])
    above, below = (left - known, known - left) if known else (left, -left)
    signs, operator = {term.sign for term in terms}, relation.operator
    if kind == "O" and operator == "==" and (known or signs != {1}):
        return [
            Bound(Relation(above, "<=", size), hidden, "upper"),
            Bound(Relation(below, "<=", size), hidden, "lower"),
        ]
    gap, operator = (above, operator) if signs == {1} else (below, relation.mirrored.operator)
    upper = Bound(Relation(gap, "<=", size), hidden, is_one_sided=(kind, operator) == ("O", "=="))
    lower = Bound(Relation(size, "<=", gap), hidden, takes_floor=not known and relation is written)
    is_upper, is_lower = (
        kind != "Omega" and ">" not in operator,
        kind != "O" and "<" not in operator,
    )
    if len(signs) > 1 or not (is_upper or is_lower):
        fail("O is an upper bound and Omega a lower one: write f <= g + O(h), or f >= g + Omega(h)")
    if is_upper and is_lower:
        return [replace(upper, role="upper"), replace(lower, role="lower")]
    return [upper if is_upper else lower]


def _without_base(relation: Relation) -> Relation:
    """f ≤ 2^O(g) says that log₂ f ≤ O(g)."""
    match relation.right:
        case Call("exp", (exponent,)) if not orders_in(relation.left):
            return Relation(call("ln", relation.left), relation.operator, exponent)
        case Call("^", (base, exponent)) if (rational(base) or 0) > 1:
            logarithm = call("ln", relation.left) / call("ln", base)
            return Relation(logarithm, relation.operator, exponent)
    return relation


def _split(side: Expression, domain: Domain) -> tuple[Expression | None, list[_Term]]:
    """Its explicit part, if it has one, and its hidden terms. Raises ValueError if it is no sum."""
    if not orders_in(side):
        return side, []
    match side:
        case Call(order, (size,)) if order in ORDERS and not orders_in(size):
            return None, [_Term(1, size, order)]
        case Call("neg", (x,)):
            known, terms = _split(x, domain)
            return known and -known, [replace(term, sign=-term.sign) for term in terms]
        case Call("+" | "-" as sign, (x, y)):
            (a, first), (b, second) = _split(x, domain), _split(y, domain)
            if sign == "-":
                second = [replace(term, sign=-term.sign) for term in second]
            known = call(sign, a, b) if a and b else a or (b and (b if sign == "+" else -b))
            return known, first + second
        case Call("*", (x, y)) if not orders_in(x):
            return _split(y * x, domain)
        case Call("*" | "/" as sign, (x, y)) if not orders_in(y):
            known, terms = _split(x, domain)
            is_plain = y.names <= domain.parameters.keys() and not y.terms
            is_positive = is_plain and domain.plainly(Relation(y, ">=", ZERO))
            if is_positive or all(term.order in ("O", "Otilde") for term in terms):
                weight = y if is_positive else call("abs", y)
                return known and call(sign, known, y), [
                    replace(
                        t,
                        size=weight if (t.size, sign) == (ONE, "*") else call(sign, t.size, weight),
                    )
                    for t in terms
                ]
    raise ValueError


def floored(bound: Expression, domain: Domain, computed: Mapping[str, int]) -> Expression:
    """With max(1, ln x) for each ln x whose argument can grow without bound.

    The floor is there to keep a bound positive. So a logarithm that is subtracted gets none, and
    one in a divisor gets it only if it may be 0 or less.
    """

    def within(part: Expression, is_divisor: bool) -> Expression:
        if not isinstance(part, Call) or part.function == "neg":
            return part
        if part.function == "-":
            return within(part.arguments[0], is_divisor) - part.arguments[1]
        divisors = [False] * len(part.arguments)
        if part.function == "/" or (
            part.function == "^" and (rational(part.arguments[1]) or 0) < 0
        ):
            divisors[part.function == "/"] = True
        pairs = zip(part.arguments, divisors, strict=True)
        part = Call(part.function, tuple(within(x, is_divisor != flips) for x, flips in pairs))
        if not _is_logarithm(part) or _is_bounded(x := part.arguments[0], domain, computed):
            return part
        return part if is_divisor and _exceeds_one(x, domain) else call("max", 1, part)

    return within(bound, False)


def _exceeds_one(argument: Expression, domain: Domain) -> bool:
    if argument.names - domain.parameters.keys():
        return False
    match argument:
        case Call("+", parts) if ONE in parts:
            return domain.plainly(Relation(parts[parts[0] == ONE], ">", ZERO))
    return domain.plainly(Relation(argument, ">", ONE))


def outside_logarithms(part: Expression) -> Iterator[str]:
    if isinstance(part, Name):
        yield part.name
    elif isinstance(part, Call) and not _is_logarithm(part):
        for argument in part.arguments:
            yield from outside_logarithms(argument)


def _is_logarithm(part: Call) -> bool:
    return part.function in FUNCTIONS and FUNCTIONS[part.function].logarithm


def _is_bounded(argument: Expression, domain: Domain, computed: Mapping[str, int]) -> bool:
    box: dict[str, Any] = dict.fromkeys(argument.names, between(None, None))
    for name, arity in computed.items():
        values = between(0, 1 if name in _AT_MOST_ONE else None)
        box[name] = (lambda *_, values=values: values) if arity else values
    with suppress(ArithmeticError):
        value = evaluate(argument, box | domain.box, LENIENT)
        if not isinstance(value, float) and bounds(value)[1] is not None:
            return True
    uses = [part for part in argument.walk() if isinstance(part, Name)]
    tied = [a for a in domain.side_conditions if a.names & argument.names]
    if argument.names - domain.parameters.keys() or (len(uses) == len({*uses}) and not tied):
        return False
    # An enclosure misses what assumptions and cancellation do, as in (n + 1)/n.
    from properties.claims.orders.sizes import is_bounded

    usable = (a for a in domain.assumptions if a.names <= domain.parameters.keys())
    return is_bounded(argument, Domain(domain.parameters, tuple(usable)))
