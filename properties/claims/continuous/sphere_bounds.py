"""Bounds on the sphere's P[DIS], θ, Φ and σ that a refutation can rest on, for d ≥ 3.

Both integrands are monotone, so left and right Riemann sums enclose the integrals. The sums are
taken in floats, and each input and result moves outwards by far more than its rounding.
"""

import math
from fractions import Fraction
from functools import cache

import numpy as np

from impl import sphere_geometry
from impl.arrays import Floats
from properties.claims.continuous.closed_forms import from_sympy
from properties.core.tolerances import PROMISE_SLACK, ROUNDING
from properties.logic.intervals import bounds
from properties.models.enclosures import Bounds
from properties.models.exact import enclose
from spec import continuous

FINE, COARSE = 40_000, 2_000
"""Steps of a Riemann sum: at one radius, and at each of the RADII that cover all of them."""
RADII = 400
EXACT_DIMENSIONS = 2000
"""Beyond this, the factorials in θ are too long, and Watson's bounds are within 0.01%."""
TINY = Fraction(1, 10**250)
"""Floats lose a smaller radius or guarantee, so it is only known to lie between 0 and this."""

LOWER, UPPER = 0, 1
_NUDGE = (1 - float(ROUNDING), 1 + float(ROUNDING))
_MARGIN = (1 - float(PROMISE_SLACK), 1 + float(PROMISE_SLACK))


@cache
def theta(d: int) -> Bounds:
    exact = d <= EXACT_DIMENSIONS
    forms = (
        [continuous.sphere_disagreement_coefficient(d)] * 2
        if exact
        else continuous.sphere_coefficient_bounds(d)
    )
    low, high = (enclose(from_sympy(form), {}, 256) for form in forms)
    assert not isinstance(low, float) and not isinstance(high, float)
    return bounds(low)[LOWER] or Fraction(0), bounds(high)[UPPER] or Fraction(d)


def dis(d: int, r: Fraction) -> Bounds:
    if 2 * r >= 1:
        return Fraction(1), Fraction(1)
    if r < TINY:
        return 2 * r, min(theta(d)[UPPER] * r, Fraction(1))
    return _band(d, math.pi * r, LOWER, FINE), _band(d, math.pi * r, UPPER, FINE)


def phi(d: int, r: Fraction, eta: Fraction) -> Bounds:
    r = min(r, Fraction(1, 2))
    least, most = max(Fraction(0), 2 * (r - eta)), dis(d, r)[UPPER] - 2 * eta
    if 2 * r == 1 or not least:
        return least, least
    if r < TINY:
        return least, most
    if 0 < eta < TINY:
        return max(least, phi(d, r, TINY)[LOWER]), most
    angle = float(sphere_geometry.abstention_angles(d, [float(r)], float(eta))[0])
    low, high = (_abstention(d, float(r), float(eta), angle, side, FINE) for side in (LOWER, UPPER))
    return max(least, low), min(most, high)


def sigma(d: int, eta: Fraction) -> Bounds:
    """From below by one radius. From above, Φ/r ≤ Φ(r′)/r between neighbouring radii r < r′."""
    if not eta or 2 * eta >= 1:
        return (Fraction(0), Fraction(0)) if eta else theta(d)
    if eta < TINY:
        return sigma(d, TINY)[LOWER], theta(d)[UPPER]
    peak = Fraction(sphere_geometry.widest_radius(d, float(eta)))
    radii = np.geomspace(float(eta) * _NUDGE[LOWER], 0.5, RADII)
    angles = sphere_geometry.abstention_angles(d, radii, float(eta))
    most = max(
        _abstention(d, outer, float(eta), angle, UPPER, COARSE) / Fraction(inner)
        for inner, outer, angle in zip(radii[:-1], radii[1:], angles[1:], strict=True)
    )
    return phi(d, peak, eta)[LOWER] / peak, min(most, theta(d)[UPPER] * (1 - 2 * eta))


def _abstention(d: int, r: float, eta: float, angle: float, side: int, steps: int) -> Fraction:
    """Move the fast code's band until its error is certainly above η, or certainly within it."""
    reach = math.pi * r
    for shift in (0.5 / steps * 4**power for power in range(7) if eta and angle):
        band = min(angle * math.exp(shift if side == UPPER else -shift), reach)
        error = _error(d, band, reach * _NUDGE[side], side, steps)
        if (error <= eta) == (side == UPPER):
            return _band(d, band, side, steps)
    return _band(d, reach, side, steps) if side == UPPER or not eta else Fraction(0)


def _band(d: int, angle: float, side: int, steps: int) -> Fraction:
    """P[|w*·x| ≤ sin γ] = (θ/π)·∫ cos^(d − 2) ψ dψ from 0 to γ. The integrand falls."""
    angles = np.linspace(0, min(angle * _NUDGE[side], 40 / math.sqrt(d), math.pi / 2), steps + 1)
    heights = _survival(d, np.sin(angles) ** 2, side)
    total = heights[:-1].sum() if side == UPPER else heights[1:].sum()
    mass = float(theta(d)[side]) / math.pi * angles[-1] / steps * total * _MARGIN[side]
    return min(Fraction(mass), Fraction(1))


def _error(d: int, band: float, reach: float, side: int, steps: int) -> float:
    """The integral of `impl.sphere_geometry`, from γ to α. The integrand rises."""
    if band >= reach:
        return 0.0
    start = min(max(band, band * math.sqrt(d) / 60), reach)
    angles = np.append(band, np.geomspace(start, reach, steps))
    heights = _survival(d, (math.sin(band) / np.sin(angles)) ** 2, side)
    total = np.diff(angles) @ (heights[1:] if side == UPPER else heights[:-1])
    return float(total / math.pi * _MARGIN[side])


def _survival(d: int, squares: Floats, side: int) -> Floats:
    """(1 − s²)^(d/2 − 1)."""
    with np.errstate(divide="ignore"):
        return np.asarray(np.exp((d / 2 - 1) * np.log1p(-np.minimum(squares / _NUDGE[side], 1))))
