"""Draw points where bounds break: at boundaries, extreme scales, ties and round numbers."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import islice, product
from random import Random

from properties.logic.intervals import bounds, length
from properties.logic.ranges import Range
from properties.logic.terms import Call, Lambda, Name, Relation, Term, number
from properties.models.domains import Domain
from properties.models.exact import PRECISIONS, decide, enclose, rational
from properties.models.points import Point

DECADES = 60
FAR_DECADES = (100, 300, 1000)
"""Tried now and then, for what fails only once a logarithm is large."""
_LONGEST_BITS = 9000
_TRIES = 5
_CORNERS = 27
_LINEAR_PARTS = 200
_HALVINGS = 24


def samples(
    parameters: Mapping[str, Range],
    assumptions: Iterable[Relation],
    rng: Random,
    landmarks: Sequence[Fraction] = (),
    patience: int = 300,
    widest: int = DECADES,
) -> Iterator[Point]:
    """Points that satisfy the assumptions. It ends if `patience` draws in a row find none."""
    conditions = Domain(parameters, tuple(assumptions)).side_conditions
    if not all(holds(condition, {}) for condition in conditions if not condition.names):
        return
    failures = 0
    while failures < patience:
        point: Point = {}
        # Most points keep to moderate scales in all their coordinates at once.
        decades = min(widest, rng.choice((1, 1, 3, 3, 12, DECADES)))
        for name in rng.sample(sorted(parameters), len(parameters)):
            due = [c for c in conditions if name in c.names and c.names <= {name, *point}]
            coordinate = _Coordinate(name, point, due, rng)
            value = coordinate.draw(parameters[name], decades, [*landmarks, *point.values()])
            if value is None:
                failures += 1
                break
            point[name] = value
        else:
            failures = 0
            yield point


def degenerate_points(
    parameters: Mapping[str, Range], bases: Sequence[Point], goal: Relation
) -> Iterator[Point]:
    """Where formulas tend to break down, alone and all at once.

    These are the ends, 0, ±1, 1/2 and 2, and the places where a linear part of the goal is 0 or 1.
    """
    roots: dict[str, list[Fraction]] = {name: [] for name in parameters}
    for part in dict.fromkeys(islice(goal.walk(), _LINEAR_PARTS)):
        if (
            len(names := part.names) == 1
            and not isinstance(part, Lambda | Relation)
            and (name := min(names)) in roots
            and degree(part, name) == 1
        ):
            at_0, at_1 = (rational(part.substitute({name: number(x)})) for x in (0, 1))
            if at_0 is not None and at_1 is not None and at_0 != at_1:
                roots[name] += [(value - at_0) / (at_1 - at_0) for value in (0, 1)]
    special = {
        name: [
            Fraction(x)
            for x in dict.fromkeys(
                (span.low, span.high, 0, 1, -1, Fraction(1, 2), 2, *roots[name][-6:])
            )
            if x is not None and x in span
        ]
        for name, span in parameters.items()
    }
    for base in bases:
        yield from ({**base, name: x} for name, values in special.items() for x in values)
        choices = (values or [base[name]] for name, values in special.items())
        for values in islice(product(*choices), _CORNERS):
            yield dict(zip(special, values, strict=True))


def extreme_point(domain: Domain, given: Point, upwards: bool, rng: Random) -> Point | None:
    """Take the parameters in their order, each at the end of what those before it allow."""
    point, conditions = dict[str, Fraction](), domain.side_conditions
    for name, span in domain.parameters.items():
        due = [c for c in conditions if name in c.names and c.names <= {name, *point}]
        coordinate = _Coordinate(name, point, due, rng)
        value = given[name] if name in given else coordinate.end(span, upwards)
        if value is None and (value := coordinate.draw(span, 1, [])) is None:
            return None
        point[name] = value
    return point


def holds(relation: Relation, point: Point) -> bool:
    try:
        return bool(decide(relation, point, PRECISIONS[:1]))
    except ArithmeticError:
        return False


class _Coordinate:
    """The next parameter, and the assumptions that its value completes."""

    def __init__(self, name: str, point: Point, due: list[Relation], rng: Random) -> None:
        self.name, self.point, self.due, self.rng = name, point, due, rng

    def draw(self, span: Range, decades: int, landmarks: list[Fraction]) -> Fraction | None:
        wide = span
        for condition in self.due:
            with suppress(ArithmeticError):
                span = self._solved(span, condition)
        # A bound is usually tight where an assumption only just holds.
        for end in sorted({span.low, span.high} - {wide.low, wide.high}, key=str):
            if end is not None and end in span and self.rng.random() < 0.4:
                span = span.narrowed("==", Fraction(end))
        outside = None
        for _ in range(0 if span.is_empty else _TRIES):
            value = _draw(span, self.rng, decades, landmarks)
            if self._fits(value):
                is_bracketed = outside is not None and self.rng.random() < 0.5
                return self._boundary(value, outside, span) if outside and is_bracketed else value
            outside = value
        return None

    def end(self, span: Range, upwards: bool) -> Fraction | None:
        for condition in self.due:
            with suppress(ArithmeticError):
                span = self._solved(span, condition)
        end, way = (span.high, -1) if upwards else (span.low, 1)
        if end is None or span.is_empty:
            return Fraction(1) if 1 in span and self._fits(Fraction(1)) else None
        end = Fraction(end)
        if end not in span or (length(end) > 300 and span.low != span.high):
            end = (
                Fraction(float(end + way * (abs(end) or 1) * Fraction(1, 10**12)))
                if 1e-200 < abs(end) < 1e200
                else end + way
            )
        return Fraction(end) if end in span and self._fits(Fraction(end)) else None

    def _fits(self, value: Fraction) -> bool:
        return all(holds(condition, {**self.point, self.name: value}) for condition in self.due)

    def _solved(self, span: Range, condition: Relation) -> Range:
        """Narrow the range by an assumption that is linear in this parameter."""
        gap = condition.left - condition.right
        if degree(gap, self.name) > 1:
            return span
        at_0, at_1 = (gap.substitute({self.name: number(x)}) for x in (0, 1))
        slope, root = (enclose(e, self.point) for e in (at_1 - at_0, at_0 / (at_0 - at_1)))
        if isinstance(slope, float) or isinstance(root, float):
            return span
        operator = (condition if (bounds(slope)[0] or 0) > 0 else condition.mirrored).operator
        bound = bounds(root)[">" in operator]
        if bound is None or length(bound) > _LONGEST_BITS:
            return span
        if not isinstance(root, Fraction):
            bound += abs(bound) / 10**20 * (1 if ">" in operator else -1)
        return span.narrowed(operator, bound)

    def _boundary(self, inside: Fraction, outside: Fraction, span: Range) -> Fraction:
        for _ in range(_HALVINGS):
            cut = (inside + outside) / 2
            cut = Fraction(math.floor(cut)) if span.integer else cut
            if cut in (inside, outside):
                break
            inside, outside = (cut, outside) if self._fits(cut) else (inside, cut)
        return inside


def degree(expression: Term, name: str) -> float:
    """Its degree as a polynomial in the name, and infinite if it is none."""
    if name not in expression.names or isinstance(expression, Name):
        return int(name in expression.names)
    if not isinstance(expression, Call):
        return math.inf
    degrees = [degree(argument, name) for argument in expression.arguments]
    if expression.function in ("+", "-", "neg") or (expression.function == "/" and not degrees[1]):
        return max(degrees)
    return sum(degrees) if expression.function == "*" else math.inf


def _draw(span: Range, rng: Random, decades: int, landmarks: list[Fraction]) -> Fraction:
    while span.low is None or span.low != span.high:
        value = _proposal(span, rng, decades, landmarks)
        if span.integer:
            value = Fraction(math.floor(value) + rng.choice((0, 0, 1)))
        if value in span:
            return value
    return Fraction(span.low)


def _proposal(span: Range, rng: Random, decades: int, landmarks: list[Fraction]) -> Fraction:
    ends = [
        (Fraction(end), way) for end, way in ((span.low, 1), (span.high, -1)) if end is not None
    ]
    end, inwards = rng.choice(ends or [(Fraction(0), 1), (Fraction(0), -1)])
    exponent = rng.randint(-decades, decades)
    if decades == DECADES and rng.random() < 0.3:
        exponent = rng.choice((-1, 1)) * rng.choice((DECADES, DECADES, DECADES, *FAR_DECADES))
    scale = Fraction(10) ** exponent
    width = ends[1][0] - ends[0][0] if len(ends) == 2 else None
    match rng.randrange(10):
        case 0:
            return end
        case 1 if landmarks:
            mark = rng.choice(landmarks)
            mark = rng.choice((mark, mark, mark, -mark, 1 - mark, mark and 1 / mark))
            return mark * (1 + rng.choice((0, 0, 1, -1)) * min(scale, 1 / scale))
        case 2:
            return Fraction(2) ** rng.randint(-3 * decades, 3 * decades)
        case 3:
            return end + inwards * Fraction(rng.randint(1, 12), rng.choice((1, 1, 2, 3, 4, 10)))
        case 4 | 5:
            return end + inwards * (width or 10) * Fraction(rng.randint(1, 999), 1000)
    step = scale * rng.choice((1, 1, Fraction(rng.randint(10, 99), 10)))
    if width is None:
        return end + inwards * (max(step, 1 / step) if span.integer else step)
    return end + inwards * min(step, 1 / step) * rng.choice((width, min(width, Fraction(1))))
