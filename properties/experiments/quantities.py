"""θ, σ and Φ of a loaded problem, and the curves behind them."""

from dataclasses import dataclass
from functools import singledispatch
from typing import Any, NamedTuple

import numpy as np

from impl import geometry
from impl.arrays import Counts, Floats
from impl.sphere import Sphere
from properties.core import progress
from properties.core.tolerances import SOLVER_GAP

DISAGREEMENT_RADII = 400
ABSTENTION_RADII = 24
"""Each of these costs a linear program."""
EXACT_HYPOTHESES = 100_000
ROUGH_TOLERANCE = 0.01
"""For a larger class, σ may be off by this share of θ: the last digits would take minutes."""


@dataclass(frozen=True)
class MeasuredQuantities:
    points: int | None
    """None on the sphere, as are the two counts below."""
    hypotheses: int | None
    optimal_hypotheses: int | None
    best_error: float
    theta: float
    """θ at h*, the first optimal hypothesis."""
    sigma: float
    sigma_error: float
    """0, unless the class is so large that σ is only known to within this."""
    dis_mass: float
    """P[DIS(H)]."""
    phi: float
    """Φ(H, η)."""


class Curves(NamedTuple):
    """P[DIS(B(h*, r))] at `radii`, and Φ(B(h*, r), η) at `phi_radii`.

    Divided by r, they peak at θ and σ.
    """

    radii: Floats
    dis_masses: Floats
    phi_radii: Floats
    phis: Floats


@singledispatch
def quantities(problem: Any, eta: float) -> tuple[MeasuredQuantities, float]:
    """Compute the quantities, and the radius at which σ is attained."""
    size, points = problem.hypotheses.shape
    progress.step("Computing θ")
    theta = geometry.disagreement_coefficient(problem)
    region = float(problem.mass[problem.hypotheses.disagreement(np.ones(size, dtype=bool))].sum())
    progress.step("Computing σ")
    if size <= EXACT_HYPOTHESES:
        sigma, peak, error = geometry.confidence_peak(problem, eta)
    else:
        sigma, peak, error = geometry.confidence_peak(problem, eta, tolerance=ROUGH_TOLERANCE)
    error = error if error > SOLVER_GAP * max(sigma, 1) else 0.0
    progress.step("Computing Φ")
    phi = geometry.minimum_abstention(problem, eta)
    counts = points, size, int(problem.optimal.sum())
    return MeasuredQuantities(
        *counts, problem.best_error, theta, sigma, error, min(region, 1.0), phi
    ), peak


@singledispatch
def curves(problem: Any, eta: float, peaks: list[float]) -> Curves:
    """Compute the curves on a bounded number of radii, among them that of θ and the `peaks`."""
    radii, masses = geometry.disagreement_curve(problem)
    if not radii.size:
        return Curves(radii, masses, radii, masses)
    plotted = np.union1d(_spread(radii, DISAGREEMENT_RADII), (masses / radii).argmax())
    solved = np.union1d(radii[_spread(radii, ABSTENTION_RADII)], peaks)
    progress.step("Computing Φ at each radius")
    phis = geometry.abstention_curve(problem, eta, solved)
    return Curves(radii[plotted], masses[plotted], solved, phis)


@quantities.register
def _sphere_quantities(problem: Sphere, eta: float) -> tuple[MeasuredQuantities, float]:
    from impl import sphere_geometry as sphere

    d = problem.dimension
    theta, sigma = sphere.disagreement_coefficient(d), sphere.confidence_coefficient(d, eta)
    phi = sphere.minimum_abstention(d, 1.0, eta)
    peak = sphere.widest_radius(d, eta) if eta else 0.0
    return MeasuredQuantities(None, None, None, problem.flip, theta, sigma, 0.0, 1.0, phi), peak


@curves.register
def _sphere_curves(problem: Sphere, eta: float, peaks: list[float]) -> Curves:
    from impl import sphere_geometry as sphere

    d = problem.dimension
    least = min(eta or 1, 0.1 / sphere.disagreement_coefficient(d)) / 10
    radii = np.union1d(np.geomspace(least, 1, DISAGREEMENT_RADII), peaks)
    masses = np.array([sphere.disagreement_mass(d, r) for r in radii])
    phis = sphere.band_mass(d, sphere.abstention_angles(d, radii, eta))
    return Curves(radii, masses, radii, phis)


def _spread(radii: Floats, most: int) -> Counts:
    """The places of at most so many radii, evenly spread on a logarithmic axis."""
    if len(radii) <= most:
        return np.arange(len(radii))
    return np.unique(radii[:-1].searchsorted(np.geomspace(radii[0], radii[-1], most)))
