"""Judge a claim at single points, rigorously."""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import count

from properties.core.shrinking import shrunk
from properties.logic.intervals import Undefined, bounds, length
from properties.logic.terms import Number, Relation, Term, call, number
from properties.models.domains import Domain
from properties.models.exact import PRECISIONS, decide, enclose, rational, show
from properties.models.points import Constants, Point, as_constants, describe
from properties.tactics.context import OutOfTime, check_time, time_limit
from properties.tactics.prover import shows

EXACT_TIES = 12
"""How often a tie that intervals cannot break is put to the prover."""
TIE_SECONDS = 1.5
"""CPU time for one tie. After one that takes longer, no other is tried."""
FINAL_PRECISIONS = (*PRECISIONS, 12_000)
_LONGEST_BITS, _SHRINKS = 7000, 3000
_AGREEMENT, _ORDINARY = Fraction(1, 10**6), 30
_SIMPLE, _CLOSE = 12, 1e-4


@dataclass
class Counterexample(Exception):
    point: Constants


class Judge:
    """Raises Counterexample at a point where the goal fails, and keeps count of the others."""

    def __init__(self, goal: Relation, domain: Domain) -> None:
        self.goal, self.domain, self._conditions = goal, domain, domain.side_conditions
        self.held = self.unresolved = self._imprecise = 0
        self.is_decisive: Callable[[Constants], bool] = lambda _: True
        """Whether a failure at this point refutes the claim."""
        self.is_admitted: Callable[[Constants], bool] = lambda _: True
        """Whether a point meets the assumptions that are too costly to ask of every point."""
        self.doubtful: Constants | None = None
        """A point where the goal fails, and which is not known to be admitted."""
        self.ordinary = {True: 0, False: 0}
        """How many points of moderate size were settled, and how many were not."""
        self.undefined: tuple[Constants, str] | None = None
        """A point of the domain where a side has no value, and the reason."""
        self._seen: set[tuple[Term, ...]] = set()
        self._ties = EXACT_TIES

    def examine(self, point: Constants) -> None:
        check_time()
        key = tuple(point[name] for name in self.domain.parameters)
        if key in self._seen or any(map(_is_too_long, key)):
            return
        self._seen.add(key)
        if not self.contains(point):
            return
        try:
            truth = self._truth(self.goal, point, on_tie=False)
        except Undefined as reason:
            if not self.undefined or len(describe(point)) < len(describe(self.undefined[0])):
                self.undefined = point, str(reason)
            return
        if truth is False and not self.is_admitted(point):
            self.doubtful = self.doubtful or point
            return
        if truth is False and self.is_decisive(point):
            raise Counterexample(point)
        holds = truth or (truth is None and self.goal.admits(0) and self._agree(point))
        self.held += holds
        self.unresolved += truth is None and not holds
        if all(not x or 1 / _ORDINARY <= abs(x) <= _ORDINARY for x in map(rational, key)):
            self.ordinary[bool(holds or truth is False)] += 1

    def suspect(self, point: Point) -> None:
        """Examine a point that is only near the place of interest, and rounder ones near it."""
        spans = self.domain.parameters
        if not point.keys() >= spans.keys():
            return
        point = {n: Fraction(round(point[n])) if spans[n].integer else point[n] for n in spans}
        for digits in (3, 8):
            self.examine(as_constants({name: _simplest(x, digits) for name, x in point.items()}))
        self.examine(as_constants(point))
        for name, x in point.items() if not self.goal.admits(0) else ():
            for closed_form in _closed_forms(x):
                self.examine({**as_constants(point), name: closed_form})

    def contains(self, point: Constants) -> bool:
        try:
            for name, span in self.domain.parameters.items():
                if (value := rational(point[name])) is not None:
                    if value not in span:
                        return False
                elif span.integer or not all(decide(end, point) for end in span.relations(name)):
                    return False
            return all(self._truth(c, point, on_tie=True) for c in self._conditions)
        except Undefined:
            return False

    def fails_at(self, point: Constants) -> bool:
        """A fresh and thorough check, for a witness."""
        self._ties = EXACT_TIES
        with suppress(Undefined):
            return (
                self.contains(point)
                and self._truth(self.goal, point, False, True) is False
                and self.is_admitted(point)
            )
        return False

    def simplified(self, point: Constants) -> Constants:
        """A counterexample with the roundest coordinates that still fail."""
        tries = count()
        for name in (*point, *point):
            point = shrunk(
                point, partial(_rounder, name), self.fails, lambda: next(tries) > _SHRINKS
            )
        return point

    def fails(self, point: Constants) -> bool:
        with suppress(Undefined):
            return (
                self.contains(point)
                and self._truth(self.goal, point, False) is False
                and self.is_admitted(point)
            )
        return False

    def sides(self, point: Constants) -> tuple[str, str]:
        """Both sides, with the digits that it takes to tell them apart."""
        texts = "?", "?"
        for digits in (6, 12, 24):
            with suppress(ArithmeticError):
                sides = (self.goal.left, self.goal.right)
                left, right = (show(enclose(e, point, PRECISIONS[-1]), digits) for e in sides)
                if left != right:
                    return left, right
                texts = (left, right) if digits == 6 else texts
        return texts

    def _truth(
        self, relation: Relation, point: Constants, on_tie: bool, thorough: bool = False
    ) -> bool | None:
        """The prover is asked only about a tie that would give the answer `on_tie`."""
        # A precise sum is slow, and is given up once it has often failed to help.
        is_futile = is_slow(relation) and self._imprecise > EXACT_TIES
        precisions = PRECISIONS[:1] if is_futile else PRECISIONS
        truth = decide(relation, point, FINAL_PRECISIONS if thorough else precisions)
        self._imprecise += truth is None
        if truth is not None or relation.admits(0) != on_tie or self._ties <= 0:
            return truth
        self._ties -= 1
        left, right = (side.substitute(point) for side in relation.parts)
        with suppress(OutOfTime), time_limit(TIE_SECONDS * (10 if thorough else 1)):
            return on_tie if shows(Relation(left, "==", right)) else None
        self._ties = 0
        return None

    def _agree(self, point: Constants) -> bool:
        """Whether the two sides are the same to many digits, which is all that a test can show."""
        with suppress(ArithmeticError):
            sides = [enclose(side, point) for side in self.goal.parts]
            ends = [end for side in sides if not isinstance(side, float) for end in bounds(side)]
            known = [end for end in ends if end is not None]
            return len(known) == 4 and max(known) - min(known) <= _AGREEMENT * max(
                *map(abs, known), _AGREEMENT
            )
        return False


def is_slow(term: Term) -> bool:
    return bool(term.calls("sum", "prod", "recurrence", "integral", "sup", "limit", "binomial_cdf"))


def _is_too_long(value: Term) -> bool:
    """A witness is saved as text, which must parse again."""
    return isinstance(value, Number) and length(value.value) > _LONGEST_BITS


def _decade(x: Fraction) -> int:
    return math.floor(math.log10(abs(x.numerator)) - math.log10(x.denominator) + 1e-12)


def _rounded(x: Fraction, digits: int, rounding: Callable[[Fraction], int] = round) -> Fraction:
    unit = Fraction(10) ** (_decade(x) - digits + 1) if x else Fraction(1)
    return rounding(x / unit) * unit


def _simplest(x: Fraction, digits: int) -> Fraction:
    return min(x.limit_denominator(10**digits // 3), _rounded(x, digits), key=lambda y: abs(y - x))


def _closed_forms(x: Fraction) -> Iterator[Term]:
    """Roots, logarithms and exponentials of simple fractions that lie close to x."""
    if 1e-3 < x < 100 and abs(x - x.limit_denominator(_SIMPLE)) > _CLOSE:
        inverses = {"sqrt": float(x**2), "cbrt": float(x**3), "ln": math.exp(x), "exp": math.log(x)}
        for function, inner in inverses.items():
            y = Fraction(inner).limit_denominator(_SIMPLE)
            if abs(y - inner) < _CLOSE and 0 < abs(y) < 1000:
                yield number(y) ** Fraction(1, 3) if function == "cbrt" else call(function, y)


def _rounder(name: str, point: Constants) -> Iterator[Constants]:
    return ({**point, name: number(value)} for value in _simpler(rational(point[name])))


def _simpler(x: Fraction | None) -> Iterator[Fraction]:
    """Rounder values, the roundest first, up to the value itself."""
    if x is None:
        return
    near = x.limit_denominator(100)
    plain = [*map(Fraction, ("1", "0", "1/2", "2", "1/10", "10", "1/4", "1/100", "100"))]
    plain += [-value for value in plain if value and x < 0]
    whole = [near] if x != near and near.denominator == 1 else []
    steps = [near + (x - near) / abs(x - near) / 10**k for k in (3, 6, 12, 30) if x != near]
    scales = [Fraction(10) ** k for k in (3, 6, 12, 30, 60) if abs(x) > 10**k]
    roundings = [_rounded(x, n, way) for n in (1, 2, 3, 6, 12) for way in (math.floor, math.ceil)]
    for value in (*plain, *scales, *whole, *steps, *roundings):
        if value == x:
            return
        yield value
    if x != near:
        yield near + _rounded(x - near, 1)
