"""Values for a claim's free parameters, near the masses and numbers at which it may break."""

import math
from collections.abc import Mapping, Sequence
from fractions import Fraction
from random import Random

from properties.claims.claim import Claim
from properties.logic.ranges import Range
from properties.logic.terms import Number, Relation
from properties.models.exact import rational
from properties.models.sampling import samples

Parameters = Mapping[str, Fraction]

FACTORS = tuple(map(Fraction, ["1", "1", "1", "1/2", "1/4", "1/3", "2", "0.999", "1e-2", "1e-4"]))
LARGEST = 10**150
"""Parameters stay within this factor of 1, so that the fast code can multiply two."""


def constants_of(claim: Claim) -> list[Fraction]:
    """The positive numbers that a claim mentions, and their inverses."""
    parts = (part for relation in (claim.relation, *claim.assumptions) for part in relation.walk())
    values = {abs(value) for part in parts if (value := rational(part)) and _is_moderate(value)}
    return sorted(values | {1 / value for value in values})


def draw_parameters(
    ranges: Mapping[str, Range],
    assumptions: Sequence[Relation],
    landmarks: Sequence[Fraction],
    rng: Random,
) -> Parameters | None:
    """One point that meets the assumptions, with some coordinates pinned near a landmark."""
    pinned = dict(ranges)
    for name in ranges if landmarks else ():
        value = rng.choice(landmarks) * rng.choice(FACTORS)
        if rng.randrange(2) and value in ranges[name]:
            pinned[name] = ranges[name].narrowed("==", value)
    for allowed in (pinned, ranges):
        point = next(samples(allowed, assumptions, rng, landmarks, patience=2), None)
        if point is not None and all(map(_is_moderate, point.values())):
            return dict(sorted(point.items()))
    return None


def plainer(value: Fraction) -> list[Fraction]:
    """Numbers that are shorter to write: small round ones, and roundings of this one."""
    unit = Fraction(10) ** math.floor(math.log10(abs(value) or 1))
    options = [Fraction(0), *(value.limit_denominator(most) for most in (2, 4, 10, 100))]
    options += [Fraction(1, 10**k) for k in (2, 3, 6)]
    options += [unit * round(value / unit, digits) for digits in (0, 1, 3)]
    length = len(str(Number(value)))
    return [option for option in dict.fromkeys(options) if len(str(Number(option))) < length]


def _is_moderate(value: Fraction) -> bool:
    return not value or Fraction(1, LARGEST) < abs(value) < LARGEST
