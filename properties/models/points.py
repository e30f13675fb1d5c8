"""A point gives each parameter of a claim a value."""

from collections.abc import Mapping
from fractions import Fraction
from itertools import groupby

from properties.logic.terms import Term, number
from properties.models.exact import rational

Point = dict[str, Fraction]
Constants = Mapping[str, Term]
"""A point whose coordinates may be irrational."""
_LISTED = 8


def as_constants(point: Point) -> Constants:
    return {name: number(value) for name, value in point.items()}


def describe(point: Constants, *, briefly: bool = False) -> str:
    """With `briefly`, only the first terms of a long sequence, and its last."""
    parts = []
    for _, group in groupby(sorted(point, key=_stem_and_index), lambda n: _stem_and_index(n)[0]):
        values = [f"{name} = {written(point[name])}" for name in group]
        parts += [*values[:3], "…", values[-1]] if briefly and len(values) > _LISTED else values
    return ", ".join(parts)


def _stem_and_index(name: str) -> tuple[str, int]:
    stem, _, index = name.rpartition("_")
    return (f"{stem}_", int(index)) if stem and index.isdecimal() else (name, 0)


def written(value: Term) -> str:
    """A constant, with a long run of nines or zeros shown as a small step from a round number."""
    if (x := rational(value)) is None or len(str(value)) < 12:
        return str(value)
    near = x.limit_denominator(100)
    stepped = f"{number(near)} {'+' if x > near else '-'} {number(abs(x - near))}"
    return min(str(value), stepped, key=len)
