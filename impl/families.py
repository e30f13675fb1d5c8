"""The finite families, with no table. Point i lies at (i + ½)/n.

Positions are taken as fractions, so that rounding never moves a point across the target.
"""

import math
from fractions import Fraction

import numpy as np

from impl.arrays import Floats, Mask
from impl.classes.intervals import Intervals
from impl.classes.singletons import Singletons, Spurs
from impl.classes.thresholds import Thresholds
from impl.problem import Problem

HALF = Fraction(1, 2)
NO_NOISE = Fraction(0)


def thresholds(
    n: int, target: Fraction = HALF, flip: Fraction = NO_NOISE, beta: Fraction | None = None
) -> Problem:
    """h* says +1 from `target` on. With `beta`, labels fade to coin flips towards the target."""
    place, points = target * n - HALF, np.arange(n)
    positive = _flipped(points >= math.ceil(place), flip)
    if beta is not None:
        distance = np.abs(points - round(place) - float(place - round(place))) / n
        positive = 0.5 + (positive - 0.5) * np.minimum(1, 2 * distance) ** float(beta)
    return Problem(Thresholds(n), np.ones(n), positive, _positions(n))


def intervals(n: int, a: Fraction, b: Fraction, flip: Fraction = NO_NOISE) -> Problem:
    """h* says +1 from `a` to `b`, both included."""
    if a > b:
        raise ValueError(f"a = {float(a):g} is above b = {float(b):g}")
    points = np.arange(n)
    inside = (points >= math.ceil(a * n - HALF)) & (points <= math.floor(b * n - HALF))
    return Problem(Intervals(n), np.ones(n), _flipped(inside, flip), _positions(n))


def singletons(n: int, flip: Fraction = NO_NOISE) -> Problem:
    """h* says −1 everywhere, and each other hypothesis says +1 on one point."""
    return Problem(Singletons(n), np.ones(n), np.full(n, float(flip)), _positions(n))


def spurs(n: int, line: Fraction, flip: Fraction = NO_NOISE) -> Problem:
    """Thresholds on a line of mass `line`. Each but h* is also wrong on a point of its own."""
    points = np.arange(2 * n)
    return Problem(
        Spurs(n, target=n // 2),
        np.repeat([float(line), float(1 - line)], n),
        _flipped((points >= n // 2) & (points < n), flip),
        np.column_stack([np.tile(_positions(n), 2), points >= n]),
    )


def _positions(n: int) -> Floats:
    return (np.arange(n) + 0.5) / n


def _flipped(is_positive: Mask, flip: Fraction) -> Floats:
    return np.where(is_positive, float(1 - flip), float(flip))
