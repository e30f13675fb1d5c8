"""Turn a claim over a continuous family into claims over numbers."""

import math
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from typing import Any

from properties.claims.claim import Claim
from properties.claims.computed.judging import computed_names, name_of
from properties.claims.continuous.closed_forms import ARGUMENTS, Part
from properties.logic.calculus import defined
from properties.logic.intervals import between, signs
from properties.logic.ranges import PARAMETERS, Range
from properties.logic.symbols import AT_RADIUS, SYMBOLS
from properties.logic.terms import (
    INF,
    INFINITIES,
    ONE,
    ZERO,
    Call,
    Name,
    Relation,
    Term,
    call,
)
from properties.models.domains import LENIENT, Domain, narrowed
from properties.models.exact import enclose, evaluate
from properties.tactics.prover import shows


class NotMonotone(Exception):
    """The claim does not plainly rise or fall with a value that has no closed form."""


def on_part(claim: Claim, part: Part) -> Claim | None:
    """The claim with the part's closed forms put in, or None if its ranges exclude the part."""
    own = claim.subject.parameters
    name, operator, bound = part.where
    ranges = {**own, **claim.parameters}
    ranges[name] = ranges[name].narrowed(operator, Fraction(bound))
    if ranges[name].is_empty:
        return None

    def closed(piece: Term) -> Term:
        form = part.exact.get(name_of(piece))
        value = _without_infinity(piece, ranges) if form is None else _applied(form, piece)
        for argument in _arguments(piece) if name_of(piece) in ARGUMENTS else ():
            # A formula may have a value at a negative radius or guarantee, or drop it altogether.
            # The quantity has none there, and neither has this root.
            if not _is_plainly_valid(argument, claim):
                value += 0 * call("sqrt", argument)
        return value

    def by_regions(piece: Term) -> Term:
        """P[DIS] is concave in r, but for its jump to 1 where r reaches an interval's width."""
        if name_of(piece) != AT_RADIUS:
            return piece
        (r,) = _arguments(piece)
        ratio = call("dis", r) / r
        return call("max", ratio, 1 / call("max", r, Name("width"))) if "width" in own else ratio

    relation = claim.relation.rewrite(by_regions).rewrite(closed)
    assumptions = [given.rewrite(by_regions).rewrite(closed) for given in claim.assumptions]
    if relation.right == INF:
        claim = replace(claim, hidden="")  # No constant changes an infinite bound.
    if claim.hidden == "Otilde" and (theta := part.exact.get("theta", ONE)).names:
        # Õ allows logarithms of θ, so the number engine has to know it by name.
        ranges["theta"] = PARAMETERS["theta"]
        assumptions.append(Relation(Name("theta"), "==", theta))
    derived = replace(claim, relation=relation, assumptions=tuple(assumptions), parameters=ranges)
    used = relation.names.union(claim.parameters, *(given.names for given in assumptions))
    used |= own.keys() if computed_names(derived) else set()
    if "start" in used:
        used |= {"width"}
        assumptions.append(Relation(Name("start") + Name("width"), "<", ONE))
    parameters = {key: ranges[key] for key in sorted(used & ranges.keys())}
    for given in assumptions:
        parameters = narrowed(parameters, given)
    if any(allowed.is_empty for allowed in parameters.values()):
        return None
    return replace(derived, assumptions=tuple(assumptions), parameters=parameters)


def _without_infinity(piece: Term, ranges: Mapping[str, Range]) -> Term:
    """An operation on inf, as its value. The kernel knows inf only as a whole side."""
    if (
        isinstance(piece, Relation)
        or not any(part in INFINITIES for part in piece.parts)
        or piece.sums
    ):
        return piece
    if name_of(piece) in ("min", "max") and INF in piece.parts:
        return (
            next((part for part in piece.parts if part != INF), INF)
            if name_of(piece) == "min"
            else INF
        )
    domain = Domain(ranges)
    others = [part for part in piece.parts if part not in INFINITIES]
    if name_of(piece) in ("+", "*", "/", "ln", "log2", "sqrt") and all(
        p.names <= ranges.keys() and shows(Relation(p, ">", 0), *domain.propositions)
        for p in others
    ):
        with suppress(ArithmeticError):
            value = enclose(piece.replaced(dict.fromkeys(others, ONE)), {})
            return INF if value == math.inf else ZERO if value == 0 else piece
    return piece


def with_bounds(claim: Claim, part: Part, *, harder: bool) -> Claim:
    """A claim that implies this one, if `harder`, or else one that follows from it."""
    assumptions = tuple(given for given in claim.assumptions if not computed_names(claim, given))
    rising = claim.relation.ascending
    if "<" not in rising.operator or not (harder or assumptions == claim.assumptions):
        raise NotMonotone

    def bound(piece: Term, above: bool) -> Term:
        if not computed_names(claim, piece):
            return piece
        function, arguments = name_of(piece), _arguments(piece)
        if function in part.bounds and not any(computed_names(claim, a) for a in arguments):
            return _applied(part.bounds[function][above], piece)
        ways = _directions(function, [_signs(argument, claim) for argument in arguments])
        if function == "^" and computed_names(claim, arguments[1]):
            raise NotMonotone
        moved = tuple(bound(a, above == way) for a, way in zip(arguments, ways, strict=True))
        # The argument only holds if each bound keeps the sign of what it replaces.
        if _directions(function, [_signs(argument, claim) for argument in moved]) != ways:
            raise NotMonotone
        return Call(function, moved)

    left, right = bound(rising.left, harder), bound(rising.right, not harder)
    return replace(claim, relation=Relation(left, rising.operator, right), assumptions=assumptions)


def is_defined_within_bounds(claim: Claim, part: Part) -> bool:
    """Whether both sides have a value, wherever between its bounds each computed value lies."""
    closed = tuple(given for given in claim.assumptions if not computed_names(claim, given))
    domain, names = Domain(claim.parameters, closed), dict[Term, Term]()
    sides = [
        s for s in (claim.relation.left, claim.relation.right) if name_of(s) not in part.bounds
    ]
    for piece in (p for side in sides for p in side.walk() if name_of(p) in part.bounds):
        low, high = (_applied(bound, piece) for bound in part.bounds[name_of(piece)])
        is_closed = not any(computed_names(claim, a) for a in _arguments(piece))
        if high == INF or not is_closed or (low + high).names - domain.parameters.keys():
            return False
        if piece not in names:
            names[piece] = name = Name(f"#value{len(names)}")
            known = Relation(low, "<=", name), Relation(name, "<=", high)
            domain = domain.given(*known, **{name.name: Range(0)})
    named = (Relation(side, "<", INF).replaced(names).left for side in sides if side != INF)
    return all(shows(defined(side), *domain.propositions) for side in named)


def _is_plainly_valid(argument: Term, claim: Claim) -> bool:
    if computed_names(claim, argument) or argument.names - claim.parameters.keys():
        return False
    is_defined = shows(defined(argument), *Domain(claim.parameters).propositions)
    return is_defined and -1 not in _signs(argument, claim)


def _directions(function: str, possible: list[range]) -> list[bool]:
    """For each argument, whether the function rises with it, given the signs that they may have."""
    if (entry := SYMBOLS.get(function)) and entry.increasing:
        return [True] * len(possible)
    if function in ("-", "neg"):
        return [True, False][-len(possible) :]
    if function in ("*", "/", "^") and not any(-1 in sign for sign in possible):
        return [True, function != "/"]
    raise NotMonotone


def _applied(form: Term, piece: Term) -> Term:
    holes = (hole.name for hole in ARGUMENTS.get(name_of(piece), ()))
    return form.substitute(dict(zip(holes, _arguments(piece), strict=True)))


def _arguments(piece: Term) -> tuple[Term, ...]:
    return piece.arguments if isinstance(piece, Call) else ()


def _signs(expression: Term, claim: Claim) -> range:
    """The signs that it may have over the claim's ranges. Every computed value is at least 0."""
    anything = between(0, None)
    values: dict[str, Any] = {
        name: (lambda *_: anything) if arity else anything
        for name, arity in claim.subject.computed.items()
    }
    for name, allowed in {**claim.subject.parameters, **claim.parameters}.items():
        values[name] = between(allowed.low, allowed.high)
    values |= dict.fromkeys(expression.names - values.keys(), between(None, None))
    try:
        value = evaluate(expression, values, LENIENT)
    except ArithmeticError:
        return range(-1, 2)
    return range(-1, 2) if isinstance(value, float) else signs(value)
