"""Curves along which parameters run to the ends of their ranges, and a ratio's growth on them."""

from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import chain, islice, product
from random import Random

from properties.claims.orders.exponentials import cancelled, log_ratio
from properties.claims.orders.minorants import SHARE, Minorant
from properties.logic.intervals import Imprecise, between, show, signs
from properties.logic.ranges import Range
from properties.logic.terms import ONE, ZERO, Name, Relation, Term, call, number
from properties.models.domains import Domain
from properties.models.points import Constants, Point, as_constants, describe
from properties.models.series import (
    BOUNDED,
    S,
    Scale,
    Series,
    compare,
    eventual_signs,
    eventually,
    expand,
    quotient,
)
from properties.tactics.sizes import Sizes

Direction = Mapping[str, Term]
"""Each parameter as a formula in s."""

VARIABLE = "s"
_BASES = 6
_S = Name(VARIABLE)
_LN_S = call("ln", _S)
SLOW = (call("ln", _LN_S), _LN_S, _S)
VANISHES = "a bound that is not positive"
_SPEEDS = (_S, _S, _S, _S**2, _S**3, _S**10, 2 * _S, _S / 2, _LN_S, _LN_S, _LN_S**2, _S * _LN_S)
_LEVEL_NAMES = ("s", "ln(s)", "ln(ln(s))", "ln(ln(ln(s)))")


def follow(domain: Domain, direction: Direction) -> dict[str, Series] | None:
    """The parameters' series, or None unless the curve stays in the domain from some s on."""
    values = {name: expand(direction[name], {VARIABLE: S}, frozenset()) for name in direction}
    ends = [end for name, span in domain.parameters.items() for end in span.relations(name)]
    is_inside = all(direction[name].is_integer(()) for name in domain.integers) and all(
        eventually(r, values, domain.integers) for r in (*ends, *domain.side_conditions)
    )
    return values if is_inside else None


def growth(
    goal: Relation,
    allowance: Term,
    domain: Domain,
    direction: Direction,
    minorants: Callable[[], list[Minorant]],
    is_defined: bool,
) -> str | None:
    """How left/right grows, beyond each power of the allowance: empty if it does not.

    None if the curve does not stay in the domain. Raises ArithmeticError if it cannot tell.
    """
    integers, values = domain.integers, follow(domain, direction)
    if values is None or any(direction[name].names for name in domain.fixed & direction.keys()):
        return None
    spare = expand(allowance, values, integers)

    def rate_of(left: Term) -> str:
        try:
            top, bottom = (expand(side, values, integers) for side in (left, goal.right))
            return _rate(top, bottom, spare)
        except Imprecise:
            if not is_defined:
                raise
        with suppress(Imprecise):
            top, bottom = (cancelled(side, values, integers) for side in (left, goal.right))
            return _rate(top, bottom, spare)
        gap = log_ratio(left, goal.right, values, integers)
        return _exponential_rate(gap, expand(call("ln", allowance), values, integers))

    with suppress(Imprecise):
        return rate_of(goal.left)
    values[SHARE.name] = ((BOUNDED, between(Fraction(1, 2), 1)),)
    for minorant in minorants():
        with suppress(ArithmeticError):
            if eventually(minorant.condition, values, integers) and (
                rate := rate_of(minorant.formula)
            ):
                return rate if rate == VANISHES else f"{rate} or faster"
    raise Imprecise


def _exponential_rate(gap: Series, spare: Series) -> str:
    """The same, from the logarithms of the ratio and of the allowance."""
    slowest = spare[0][0] if spare and compare(spare[0][0], BOUNDED) > 0 else BOUNDED
    if 1 not in eventual_signs(gap) or compare(gap[0][0], slowest) <= 0:
        return ""
    if min(eventual_signs(gap)) < 1:
        raise Imprecise
    if _written(gap[0][0]) == "ln(s)":
        return "a power of s"
    return f"exp(c*{_written(gap[0][0])}), for some c > 0,"


def _rate(left: Series, right: Series, spare: Series) -> str:
    if 1 not in eventual_signs(left) and -1 not in eventual_signs(right):
        return ""
    if min(eventual_signs(left)) == 1 and 1 not in eventual_signs(right):
        return VANISHES
    if min(eventual_signs(left)) < 1 or min(eventual_signs(right)) < 1:
        raise Imprecise
    scale = quotient(left[:1], right[:1])[0][0]
    if compare(scale, BOUNDED) <= 0 or _level(scale) >= _level(spare[0][0]):
        return ""
    return _written(scale)


def _written(scale: Scale) -> str:
    powers = zip(_LEVEL_NAMES, scale, strict=True)
    return "*".join(_raised(name, show(p, 4)) for name, p in powers if p != 0)


def starting_points(domain: Domain, points: Sequence[Point]) -> list[Constants]:
    """A plain point, the shortest of those drawn, and extremes of β."""
    drawn = sorted(map(as_constants, points), key=lambda point: len(describe(point)))
    plain = {
        name: next((number(x) for x in (1, Fraction(1, 4), 2) if x in span), drawn[0][name])
        for name, span in domain.parameters.items()
    }
    zeros = {name: ZERO for name, span in domain.parameters.items() if 0 in span}
    bases = [plain, plain | zeros, *drawn[:: max(1, len(drawn) // 2 // _BASES)][:_BASES]]
    for name in sorted(domain.fixed & plain.keys()):
        bases += [{**plain, name: number(x)} for x in (Fraction(1, 1000), 1000)]
    return bases


def candidates(
    domain: Domain,
    bases: Sequence[Constants],
    rng: Random,
    count: int,
    hints: Iterable[Direction] = (),
) -> Iterator[Direction]:
    """Different directions, the simplest first. `count` of them are random."""
    joint, seen = _joint_moves(domain, bases, rng), set()
    simple = chain(single_moves(domain, bases), islice(joint, count // 10))
    for direction in chain(simple, hints, islice(joint, count)):
        if (key := describe(direction)) not in seen:
            seen.add(key)
            yield direction


def single_moves(
    domain: Domain, bases: Sequence[Constants], only: Container[str] | None = None
) -> Iterator[Direction]:
    """One parameter moves, and the others stay. At log₂ s, a power such as 4ⁿ is exact in s."""
    names = [name for name in _moving(domain) if only is None or name in only]
    for speed, base, name in product((_S, _LN_S, call("log2", _S)), bases, names):
        for curve in _curves(domain.parameters[name], speed):
            yield {**base, name: curve}
    # Two sides may also vanish together inside the ranges, as at p = q or at x = 1.
    reals = [name for name in names if name not in domain.integers]
    for base, name in product(bases[:1], reals):
        places = [
            ONE,
            *(base[other] for other in base if other != name and other not in domain.integers),
        ]
        for place in dict.fromkeys(places):
            yield from ({**base, name: place + step / _S} for step in (1, -1))


def _joint_moves(domain: Domain, bases: Sequence[Constants], rng: Random) -> Iterator[Direction]:
    """Several move, at random speeds. Some follow a bound that an assumption puts on them."""
    tied = [r for a in domain.side_conditions for r in (a, a.mirrored) if isinstance(r.left, Name)]
    while True:
        direction, speeds = dict(rng.choice(bases)), rng.choice((_SPEEDS[:1], _SPEEDS, _SPEEDS))
        for name in _moving(domain):
            if rng.random() < 0.6:
                direction[name] = rng.choice(_curves(domain.parameters[name], rng.choice(speeds)))
        for relation in (relation for relation in tied if rng.random() < 0.6):
            (name,), bound = relation.left.names, relation.right.substitute(direction)
            bound = rng.choice((bound, 2 * bound if ">" in relation.operator else bound / 2))
            direction[name] = call("ceil", bound) if name in domain.integers else bound
        yield direction


def suggested(
    sizes: Sizes, model: dict[str, Fraction], domain: Domain, bases: Sequence[Constants]
) -> Iterator[Direction]:
    """The curves with the sizes of a model that the search for a proof came upon."""
    for base in bases:
        direction = dict(base)
        for name in domain.fixed & sizes.domain.parameters.keys() & base.keys():
            direction[name] = number(sizes.value(sizes.constants.term(Name(name)), model))
        for name in (name for name in _moving(domain) if name in sizes.domain.parameters):
            span, rate = domain.parameters[name], sizes.rate(Name(name), model)
            if rate is None:
                direction[name] = ZERO
            elif rate:
                curve = _S ** number(rate) if rate > 0 else 1 / _S ** number(-rate)
                direction[name] = call("ceil", curve) if span.integer else curve
        yield direction


def _raised(base: str, power: str) -> str:
    return base if power == "1" else f"{base}^{power if power.isdigit() else f'({power})'}"


def _moving(domain: Domain) -> list[str]:
    return [name for name in domain.parameters if name not in domain.fixed]


def _curves(span: Range, speed: Term) -> list[Term]:
    """The ways to approach each end of a range."""
    large = call("ceil", speed) if span.integer else speed
    curves = [curve for curve, end in ((large, span.high), (-large, span.low)) if end is None]
    if span.integer:
        return curves or [number(span.high or 0)]
    small = ONE / speed
    if Fraction(0) in span or span.low == 0:
        curves.append(small)
    if span.low:
        curves.append(number(span.low) + small)
    if span.high is not None:
        curves.append(number(span.high) - small)
    return curves


def _level(scale: Scale) -> int:
    """How many logarithms deep its growth is."""
    return next((level for level, p in enumerate(scale) if signs(p) != range(1)), len(scale))
