"""Closed forms for three continuous families (Zhang 2017, "Disagreement Coefficient: Examples").

D_X is uniform, on [0, 1] or on the unit sphere of R^d. Arguments are exact numbers or sympy
symbols, with r ≥ 0 and η ≥ 0. The sources give only θ; the rest is derived here.
"""

from typing import Any

import sympy
from sympy import Max, Min, Piecewise, Rational, pi

Expr = Any
"""An int, a Fraction or a sympy expression. sympy has no type annotations."""

HALF = Rational(1, 2)


def threshold_disagreement_mass(target: Expr, r: Expr) -> Expr:
    """P[DIS(B(h*, r))] for the threshold at `target`: r to each side, as far as [0, 1] reaches."""
    target, r = _exact(target, r)
    return Min(r, target) + Min(r, 1 - target)


def threshold_disagreement_coefficient() -> Expr:
    """θ at any target strictly between 0 and 1."""
    return sympy.Integer(2)


def threshold_minimum_abstention(target: Expr, r: Expr, eta: Expr) -> Expr:
    """Φ(B(h*, r), η): the predictor answers on a stretch of length η at each end of DIS."""
    target, r, eta = _exact(target, r, eta)
    return Max(0, threshold_disagreement_mass(target, r) - 2 * eta)


def threshold_confidence_coefficient(target: Expr, eta: Expr) -> Expr:
    """σ(η): Φ/r peaks where the ball reaches an end of [0, 1]. It is 2 − 4η at target 1/2."""
    target, eta = _exact(target, eta)
    return Max(*(threshold_minimum_abstention(target, r, eta) / r for r in (target, 1 - target)))


def interval_disagreement_mass(start: Expr, width: Expr, r: Expr) -> Expr:
    """P[DIS(B(h*, r))] for the target [start, start + width].

    From r = width on, the ball holds every single point as an interval.
    """
    start, width, r = _exact(start, width, r)
    return Piecewise((_arms(start, width, r), r < width), (1, True))


def interval_disagreement_coefficient(width: Expr) -> Expr:
    """θ at a target that touches neither 0 nor 1. The empty target has width 0."""
    (width,) = _exact(width)
    return Piecewise((Max(1 / width, 4), width > 0), (sympy.oo, True)) if width != 0 else sympy.oo


def interval_abstention_bounds(start: Expr, width: Expr, r: Expr, eta: Expr) -> tuple[Expr, Expr]:
    """Φ(B(h*, r), η) lies between these two.

    If k ≥ 2 hypotheses each depart from a common one on a set of their own, a predictor answers on
    at most kη of these sets. Four move one end of the target; and for r > width, intervals of
    length r − width tile [0, 1].
    """
    start, width, r, eta = _exact(start, width, r, eta)
    tiles = Max(2, sympy.ceiling(1 / (r - width))) if r > width else None
    lower = Max(0, _arms(start, width, r) - 4 * eta, 1 - tiles * eta if tiles else 0)
    return lower, Max(0, interval_disagreement_mass(start, width, r) - 2 * eta)


def sphere_disagreement_mass(d: Expr, r: Expr) -> Expr:
    """P[DIS(B(h*, r))] = I_{sin²(πr)}(1/2, (d − 1)/2) up to r = 1/2, where it reaches 1."""
    d, r = _exact(d, r)
    return sympy.betainc_regularized(HALF, (d - 1) / 2, 0, sympy.sin(pi * Min(r, HALF)) ** 2)


def sphere_disagreement_coefficient(d: Expr) -> Expr:
    """θ = 2√π·Γ(d/2)/Γ((d − 1)/2). P[DIS] is concave in r, so this is its slope at 0."""
    (d,) = _exact(d)
    return 2 * sympy.sqrt(pi) * sympy.gamma(d / 2) / sympy.gamma((d - 1) / 2)


def sphere_coefficient_bounds(d: Expr) -> tuple[Expr, Expr]:
    """θ lies above the first and at or below the second, with equality at d = 2.

    This is Watson's inequality, not proved here: 1/4 < (Γ(x + 1)/Γ(x + 1/2))² − x ≤ 1/π for x ≥ 0.
    """
    (d,) = _exact(d)
    return sympy.sqrt(2 * pi * d - 3 * pi), sympy.sqrt(2 * pi * (d - 2) + 4)


def _arms(start: Expr, width: Expr, r: Expr) -> Expr:
    """The mass that the two ends of an interval sweep when each moves by at most r."""
    return Min(r, start) + Min(2 * r, width) + Min(r, 1 - start - width)


def _exact(*numbers: Expr) -> tuple[Expr, ...]:
    exact = tuple(sympy.sympify(number, strict=True) for number in numbers)
    if any(number.has(sympy.Float) for number in exact):
        raise TypeError(f"spec takes exact numbers (int or Fraction), not {numbers!r}")
    return exact
