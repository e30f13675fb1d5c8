"""Turn a comparison with O, Ω, Θ, ≲ or ≍ into upper bounds of the form left ≤ O(right)."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import islice
from random import Random
from typing import NoReturn

from properties.logic.ranges import PROBABILITY, Range
from properties.logic.terms import ONE, ZERO, Call, Name, Relation, Term, call, chained
from properties.models.domains import Domain
from properties.models.exact import rational
from properties.models.sampling import holds, samples
from properties.reader.conditions import Comparison
from properties.reader.spelling import ORDERS
from properties.reader.syntax import explicit, orders_in

_SIGNS = {"≲": ("<=", "O"), "≳": (">=", "Omega"), "≍": ("==", "Theta")}
_HUGE, _TRIED = 10**20, 150
_AT_MOST_ONE = frozenset(["nu", "flip", "excess", "epsilon_k", "dis", "phi"]) | {
    f"{name}_V" for name in ("radius", "diam", "dis", "excess", "phi")
}


@dataclass(frozen=True)
class Bound:
    relation: Relation
    hidden: str = ""
    role: str = ""
    """Which half of a two-sided comparison it is."""
    takes_floor: bool = False
    """Whether its right side stood inside a written O."""


@dataclass(frozen=True)
class _Term:
    sign: int
    size: Term
    order: str


def bounds_of(comparison: Comparison, domain: Domain) -> list[Bound]:
    relation = comparison.relation

    def fail(cause: str) -> NoReturn:
        comparison.source.fail(cause, comparison.at)

    is_written = bool(orders_in(relation))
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
    relation = _without_base(relation if orders_in(relation.right) else relation.mirrored)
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
            Bound(Relation(above, "<=", size), hidden, "upper", is_written),
            Bound(Relation(below, "<=", size), hidden, "lower", is_written),
        ]
    gap, operator = (above, operator) if signs == {1} else (below, relation.mirrored.operator)
    may_be_negative = (kind, operator) == ("O", "==") and not domain.plainly(
        Relation(gap, ">=", ZERO)
    )
    if may_be_negative and comparison.source.takes_second(
        comparison.at, f"{gap} <= O(…)", f"|{gap}| <= O(…)"
    ):
        gap = call("abs", gap)
    upper = Bound(Relation(gap, "<=", size), hidden, takes_floor=is_written and kind == "O")
    lower = Bound(Relation(size, "<=", gap), hidden)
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


def _split(side: Term, domain: Domain) -> tuple[Term | None, list[_Term]]:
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
            is_plain = y.names <= domain.parameters.keys() and not y.entries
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


def floored(bound: Term, domain: Domain, computed: Mapping[str, int]) -> Term:
    """With max(1, ln x) for each factor ln x whose argument can grow without bound.

    The floor is there to keep a bound positive. So a logarithm that is subtracted gets none, nor
    does one in an exponent, and one in a divisor gets it only if it may be 0 or less.
    """

    def within(part: Term, is_divisor: bool) -> Term:
        match part:
            case Call("-", (x, y)):
                return within(x, is_divisor) - y
            case Call("/", (x, y)):
                return within(x, is_divisor) / within(y, not is_divisor)
            case Call("^", (x, y)):
                return within(x, is_divisor != ((rational(y) or 0) < 0)) ** y
            case Call("+" | "*" | "sqrt" | "min" | "max" | "ceil" | "floor"):
                return part.with_parts(within(x, is_divisor) for x in part.parts)
            case Call("ln" | "log2", (x,)):
                logarithm = part.with_parts([within(x, is_divisor)])
                if _can_grow(x, domain, computed) and not (
                    is_divisor and _exceeds_one(logarithm.parts[0], domain)
                ):
                    return call("max", 1, logarithm)
                return logarithm
        return part

    return within(bound, False)


def _exceeds_one(argument: Term, domain: Domain) -> bool:
    if argument.names - domain.parameters.keys():
        return False
    match argument:
        case Call("+", parts) if ONE in parts:
            return domain.plainly(Relation(parts[parts[0] == ONE], ">", ZERO))
    return domain.plainly(Relation(argument, ">", ONE))


def outside_logarithms(part: Term) -> frozenset[str]:
    return part.rewrite(lambda p: ONE if getattr(p, "function", "") in ("ln", "log2") else p).names


def _can_grow(argument: Term, domain: Domain, computed: Mapping[str, int]) -> bool:
    """Whether it is seen to be huge somewhere in the domain, without its own logarithms."""

    def plain(part: Term) -> Term:
        function = getattr(part, "function", "")
        return (
            part.parts[0]
            if function in ("ln", "log2")
            else Name(function)
            if function in computed
            else part
        )

    domain, defined = domain.definitions()
    argument = argument.rewrite(plain).substitute(defined)
    spans = {name: PROBABILITY if name in _AT_MOST_ONE else Range(1) for name in argument.names}
    usable = [a for a in domain.assumptions if a.names <= domain.parameters.keys() and not a.sums]
    points = samples(spans | dict(domain.parameters), usable, Random(0), patience=20)
    return any(holds(Relation(argument, ">", _HUGE), point) for point in islice(points, _TRIED))
