"""The value of a term about hypotheses and sets on one finite problem. Each comes from `spec`."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from fractions import Fraction
from functools import cache, reduce
from typing import Any

import spec
from properties.logic.calculus import definition
from properties.logic.intervals import Arithmetic, Imprecise, Real, Undefined, bounds
from properties.logic.terms import Call, Lambda, Name, Term
from properties.models import exact
from properties.models.evaluation import Values
from spec.disagreement import critical_radii
from spec.problem import flip_probability

Members = frozenset[int]
MOST_CELLS = 2500
"""The most predictions in a problem on which such terms are evaluated."""
SEARCHED_CELLS = 150
"""The same for a problem that a search makes up, since it tries many."""


class Structure:
    """A problem with its h*, and the sets that names stand for.

    A hypothesis or a point is its number. A set holds numbers, which may be of either kind.
    """

    def __init__(self, problem: spec.Problem, best: int, sets: Mapping[str, Members]) -> None:
        self.problem, self.best, self.sets = problem, best, sets
        self._known = cache(self._from_spec)
        self._codes = range(max(len(problem.hypotheses), len(problem.mass)))

    def __call__(self, term: Call, values: Values, arithmetic: Arithmetic) -> Real | bool:
        return _Evaluation(self, values, arithmetic).value(term)

    def hypothesis(self, code: int) -> tuple[int, ...]:
        """Every number is some hypothesis, and some point, so that no axiom needs a guard."""
        return self.problem.hypotheses[code % len(self.problem.hypotheses)]

    def point(self, code: int) -> int:
        return code % len(self.problem.mass)

    def _from_spec(self, symbol: str, *arguments: object) -> Any:
        problem, h = self.problem, self.hypothesis
        best = h(self.best)

        def among(members: Members) -> list[tuple[int, ...]]:
            return [
                h(code) for code in sorted({code % len(problem.hypotheses) for code in members})
            ]

        def capacity(measure: Callable[[spec.Problem], int], members: Members) -> int:
            return measure(replace(problem, hypotheses=tuple(among(members)))) if members else 0

        def radius(center: int, floor: Fraction, size: Callable[..., Fraction]) -> Fraction:
            radii = critical_radii(problem, h(center), floor) or [Fraction(1)]
            return max(radii, key=lambda r: size(spec.ball(problem, h(center), r)) / r)

        flips = [flip_probability(problem, best, x) for x in problem.support]
        first = replace(problem, hypotheses=(best, *problem.hypotheses))
        meanings: dict[str, Callable[..., object]] = {
            "err": lambda g: spec.error(problem, h(g)),
            "rho": lambda f, g: spec.distance(problem, h(f), h(g)),
            "mass": lambda region: spec.probability(problem, {*problem.points} & region),
            "DIS": lambda members: spec.disagreement_region(problem, among(members)),
            "B": lambda center, r: spec.ball(problem, h(center), r),
            "theta_of": lambda center, r: spec.disagreement_coefficient(problem, h(center), r),
            "Phi": lambda members, eta: (
                spec.minimum_abstention(problem, among(members), eta) if members else 0
            ),
            "sigma_of": lambda center, eta: spec.confidence_coefficient(problem, eta, h(center)),
            "size": lambda members: len(among(members)),
            "point_count": lambda region: len({*map(self.point, region)}),
            "vc_of": lambda members: capacity(spec.vc_dimension, members),
            "star_of": lambda members: capacity(spec.star_number, members),
            "flip_at": lambda x: flip_probability(problem, best, self.point(x)),
            "massart": lambda eta: max(flips) <= eta,
            "rcn": lambda eta: {*flips} == {eta},
            "tsybakov": lambda beta, c: spec.has_tsybakov_noise(first, beta, c),
            "theta_radius": lambda center, r: radius(
                center, r, lambda ball: spec.disagreement_mass(problem, ball)
            ),
            "sigma_radius": lambda center, eta: radius(
                center, Fraction(0), lambda ball: spec.minimum_abstention(problem, ball, eta)
            ),
        }
        return meanings[symbol](*arguments)


class _Evaluation:
    def __init__(self, structure: Structure, values: Values, arithmetic: Arithmetic) -> None:
        self.structure, self.values, self.arithmetic = structure, values, arithmetic
        self.known, self.codes = structure._known, structure._codes

    def at(self, function: Term, *codes: int) -> Values:
        assert isinstance(function, Lambda)
        return {**self.values, **dict(zip(function.variables, codes, strict=True))}

    def number(self, term: Term, values: Values | None = None) -> Real:
        value = exact.evaluate(term, values or self.values, self.arithmetic)
        if isinstance(value, float):
            raise Imprecise
        return value

    def holds(self, proposition: Term, values: Values | None = None) -> bool:
        if (truth := exact.truth_in(proposition, values or self.values, self.arithmetic)) is None:
            raise Imprecise
        return truth

    def code(self, term: Term) -> int:
        return int(bounds(self.number(term))[0] or 0)

    def monotone(self, symbol: str, first: object, term: Term) -> list[Any]:
        """Its values at the two ends of an argument that may not be negative."""
        low, high = bounds(self.number(term))
        if high is not None and high < 0:
            raise Undefined("a negative radius or guarantee")
        if low is None or high is None or low < 0:
            raise Imprecise
        return [self.known(symbol, first, end) for end in dict.fromkeys((low, high))]

    def members(self, term: Term) -> Members:
        structure = self.structure
        match term:
            case Name(name):
                return structure.sets[name]
            case Call("everything" | "empty" as name):
                return frozenset(self.codes if name == "everything" else ())
            case Call("union" | "intersection" | "without" as name, (one, other)):
                a, b = self.members(one), self.members(other)
                return a | b if name == "union" else a & b if name == "intersection" else a - b
            case Call("set", (function,)):
                return frozenset(
                    c for c in self.codes if self.holds(function.parts[0], self.at(function, c))
                )
            case Call("DIS", (inner,)):
                region = self.known("DIS", self.members(inner))
                return frozenset(c for c in self.codes if structure.point(c) in region)
        ball, *outer = self.monotone("B", self.code(term.parts[0]), term.parts[1])
        if outer and outer[0] != ball:
            raise Imprecise
        return frozenset(c for c in self.codes if structure.hypothesis(c) in ball)

    def value(self, term: Call) -> Real | bool:
        structure, a = self.structure, self.arithmetic
        match term.function, term.arguments:
            case "best", _:
                return Fraction(structure.best)
            case "in", (member, members):
                return self.code(member) in self.members(members)
            case "subset", (one, other):
                return self.members(one) <= self.members(other)
            case "plus", (h, x):
                return structure.hypothesis(self.code(h))[structure.point(self.code(x))] == 1
            case "same", (h, g):
                return structure.hypothesis(self.code(h)) == structure.hypothesis(self.code(g))
            case "same_point", (x, y):
                return structure.point(self.code(x)) == structure.point(self.code(y))
            case "says", _:
                return self.number(definition(term))
            case "chance", (function,):
                return self._chance(function)
            case "largest" | "attained" | "total" | "point_total", (function, members):
                return self._over(term.function, function, self.members(members))
            case "outside", (one, other):
                return Fraction(min(self.members(one) - self.members(other), default=0))
            case "voter", (members, x, label):
                point, vote = structure.point(self.code(x)), self.number(label)
                return Fraction(
                    min(
                        (
                            h
                            for h in self.members(members)
                            if structure.hypothesis(h)[point] == vote
                        ),
                        default=0,
                    )
                )
            case "theta_of" | "sigma_of" | "Phi" | "theta_radius" | "sigma_radius", (first, last):
                own = self.members(first) if term.function == "Phi" else self.code(first)
                ends = self.monotone(term.function, own, last)
                return a.hull(Fraction(ends[0]), Fraction(ends[-1]))
            case "massart" | "rcn" | "tsybakov", parameters:
                numbers = [self.number(parameter) for parameter in parameters]
                if not all(
                    isinstance(x, Fraction)
                    and (max(x.as_integer_ratio()) < 1000 or len(numbers) == 1)
                    for x in numbers
                ):
                    raise Imprecise
                return bool(self.known(term.function, *numbers))
            case "err" | "rho" | "flip_at", members:
                return Fraction(self.known(term.function, *map(self.code, members)))
        return Fraction(self.known(term.function, self.members(term.arguments[0])))

    def _chance(self, event: Term) -> Fraction:
        problem = self.structure.problem
        outcomes = (
            (x, y, p if y == 1 else 1 - p) for x, p in enumerate(problem.positive) for y in (1, -1)
        )
        return sum(
            (
                problem.mass[x] * p
                for x, y, p in outcomes
                if self.holds(event.parts[0], self.at(event, x, y))
            ),
            Fraction(0),
        )

    def _over(self, binder: str, function: Term, members: Members) -> Real:
        count = len(
            self.structure.problem.mass
            if binder == "point_total"
            else self.structure.problem.hypotheses
        )
        codes = sorted({code % count for code in members} if "total" in binder else members)
        terms = [self.number(function.parts[0], self.at(function, code)) for code in codes]
        if "total" in binder:
            return reduce(self.arithmetic.add, [Fraction(0), *terms])
        if binder == "attained":
            return Fraction(max(zip(terms, codes, strict=True), default=(0, 0))[1])
        if not terms:
            raise Undefined("a supremum over an empty set")
        return reduce(self.arithmetic.max, terms)
