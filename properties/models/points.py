"""A point gives each parameter of a claim a value."""

from collections.abc import Mapping
from fractions import Fraction

from properties.logic.terms import Term, number
from properties.models.exact import rational

Point = dict[str, Fraction]
Constants = Mapping[str, Term]
"""A point whose coordinates may be irrational."""


def as_constants(point: Point) -> Constants:
    return {name: number(value) for name, value in point.items()}


def describe(point: Constants) -> str:
    return ", ".join(f"{name} = {written(point[name])}" for name in sorted(point))


def written(value: Term) -> str:
    """A constant, with a long run of nines or zeros shown as a small step from a round number."""
    if (x := rational(value)) is None or len(str(value)) < 12:
        return str(value)
    near = x.limit_denominator(100)
    stepped = f"{number(near)} {'+' if x > near else '-'} {number(abs(x - near))}"
    return min(str(value), stepped, key=len)
