"""The rounds of margin-based learning under noise, as docs/proofs/learners.md proves them.

They do not depend on the labels. Angles are exact sympy numbers.
"""

import math
from dataclasses import dataclass
from fractions import Fraction

import sympy
from sympy import Rational, pi, sqrt

from spec import reals
from spec.problem import require_exact

FIRST_ANGLE = sympy.acos(Rational(4, 5))
SHRINKING = sqrt(Rational(45, 100))


@dataclass(frozen=True)
class Round:
    """Label `size` points with |w·x| ≤ `width`, and turn w by `step`. It is then within `angle`."""

    size: int
    width: sympy.Expr
    step: sympy.Expr
    angle: sympy.Expr


def sample_size(m: int, squared_tau: Fraction, flip: Fraction, nats: Fraction) -> int:
    """The least n at which the mean of y·z in m dimensions is within arccos(4/5) of v."""
    first_coordinate = sympy.gamma(Rational(m, 2)) / sympy.gamma(Rational(m + 1, 2)) / sqrt(pi)
    mean = (1 - 2 * flip) * reals.sqrt((1 - squared_tau) ** (m - 1))
    mean *= Fraction(str(first_coordinate.evalf(50)))
    short, across = reals.sqrt(8 * nats), reals.sqrt(m + 2 * reals.sqrt(m * nats) + 2 * nats)
    # Both are to be divided by √(nm), and the angle's tangent is 3/4.
    return math.ceil(((short + across * 4 / 3) / mean) ** 2 / m)


def rounds(d: int, flip: Fraction, epsilon: Fraction, delta: Fraction) -> list[Round]:
    """The first takes the whole sphere. Each later one shrinks A by √0.45, until A ≤ πε."""
    require_exact(flip, epsilon, delta)
    angles = [FIRST_ANGLE]
    while angles[-1].evalf(50) > (pi * epsilon).evalf(50):
        angles.append(SHRINKING * angles[-1])
    nats, squared_tau = reals.ln(2 * len(angles) / delta), Fraction(1, 4 * (d - 1))
    found = [Round(sample_size(d, Fraction(0), flip, nats), sympy.S.One, pi, FIRST_ANGLE)]
    size = sample_size(d - 1, squared_tau, flip, nats)
    for angle in angles[:-1]:
        # τ = t·cot α/√(1 − t²) is largest at the band's edge and the least α that matters.
        nearest = ((SHRINKING - Rational(1, 2)) * angle).evalf(50)
        slope = sqrt(squared_tau).evalf(50) * sympy.tan(nearest)
        found.append(Round(size, slope / sqrt(1 + slope**2), angle / 2, SHRINKING * angle))
    return found
