"""The closed forms for thresholds, intervals and the sphere, held against finite grids."""

import math
from fractions import Fraction

import numpy as np
from hypothesis import strategies as st
from scipy import integrate, special

from impl import families, geometry, sphere_geometry
from impl.arrays import Floats
from impl.problem import Problem
from properties.checking.universal import holds_for
from properties.core.comparisons import Comparison, all_of, at_most, close
from properties.core.tolerances import SOLVER_GAP
from properties.problems.strategies import error_guarantees, integers
from spec import continuous

SOURCE = "Zhang 2017, Disagreement Coefficient: Examples"
LINE = 40
"""Points on the grid of [0, 1]. Targets and radii are multiples of its step, so nothing is lost."""
LATITUDES, LONGITUDES = 60, 32
"""The grid of the globe, in cells of equal mass. A band's edge may miss one latitude."""
DIGITS = 40


def _steps(first: int, last: int) -> st.SearchStrategy[Fraction]:
    return integers(first, last).map(lambda k: Fraction(k, LINE))


def _ball(problem: Problem, r: Fraction, eta: Fraction) -> tuple[float, float]:
    """P[DIS] and Φ of B(h*, r)."""
    inside = geometry.ball(problem, float(r))
    region = float(problem.mass @ problem.hypotheses.disagreement(inside))
    return region, geometry.minimum_abstention(problem, float(eta), candidates=inside)


@holds_for(_steps(1, LINE - 1), _steps(1, LINE), error_guarantees(), source=SOURCE, cases=30)
def threshold_forms_match_the_grid(target: Fraction, r: Fraction, eta: Fraction) -> Comparison:
    """P[DIS(B)], Φ, θ and σ of thresholds on a grid are those of the closed forms."""
    grid = families.thresholds(LINE, target)
    finite = [
        *_ball(grid, r, eta),
        geometry.disagreement_coefficient(grid),
        geometry.confidence_coefficient(grid, float(eta)),
    ]
    closed = [
        continuous.threshold_disagreement_mass(target, r),
        continuous.threshold_minimum_abstention(target, r, eta),
        continuous.threshold_disagreement_coefficient(),
        continuous.threshold_confidence_coefficient(target, eta),
    ]
    return close(finite, list(map(float, closed)), "P[DIS], Φ, θ, σ", within=SOLVER_GAP)


@holds_for(_steps(1, 15), _steps(2, 24), _steps(1, 30), error_guarantees(), source=SOURCE, cases=30)
def interval_forms_match_the_grid(
    start: Fraction, width: Fraction, r: Fraction, eta: Fraction
) -> Comparison:
    """On a grid, intervals have the closed form's P[DIS(B)] and θ, and Φ lies within its bounds."""
    grid, step = families.intervals(LINE, start, start + width), Fraction(1, LINE)
    # A single point has the mass of one step here, so it joins the ball one step late.
    r += step * (r == width)
    theta = continuous.interval_disagreement_coefficient(width + step)
    region, phi = _ball(grid, r, eta)
    lower, upper = map(float, continuous.interval_abstention_bounds(start, width, r, eta))
    return all_of(
        [
            close(region, float(continuous.interval_disagreement_mass(start, width, r)), "P[DIS]"),
            close(geometry.disagreement_coefficient(grid), float(theta), "θ"),
            at_most(lower - SOLVER_GAP, phi, "Φ"),
            at_most(phi, upper + SOLVER_GAP, "Φ"),
        ]
    )


@holds_for(st.integers(2, 9) | integers(2, 1000), _steps(1, LINE), source=SOURCE, cases=30)
def sphere_geometry_matches_the_closed_forms(d: int, r: Fraction) -> Comparison:
    """The fast P[DIS(B)] and θ on the sphere are the exact ones, and θ lies within its bounds."""
    theta = continuous.sphere_disagreement_coefficient(d).evalf(DIGITS)
    region = continuous.sphere_disagreement_mass(d, r).evalf(DIGITS)
    lower, upper = (bound.evalf(DIGITS) for bound in continuous.sphere_coefficient_bounds(d))
    return all_of(
        [
            close(sphere_geometry.disagreement_mass(d, float(r)), float(region), "P[DIS]"),
            close(sphere_geometry.disagreement_coefficient(d), float(theta), "θ"),
            at_most(lower, theta, "θ"),
            at_most(theta, upper, "θ"),
        ]
    )


@holds_for(_steps(1, LINE), error_guarantees(), source=SOURCE, cases=15)
def circle_matches_the_grid(r: Fraction, eta: Fraction) -> Comparison:
    """In the plane, the band gives the P[DIS(B)], Φ and σ of the CRP program on a grid."""
    angles = np.arange(2 * LINE) * math.pi / LINE
    grid = _halfspaces(np.cos(angles[:, None] - angles - math.pi / (2 * LINE)))
    by_symmetry = [
        sphere_geometry.disagreement_mass(2, float(r)),
        sphere_geometry.minimum_abstention(2, float(r), float(eta)),
        sphere_geometry.confidence_coefficient(2, float(eta)),
    ]
    finite = [*_ball(grid, r, eta), geometry.confidence_coefficient(grid, float(eta))]
    return close(by_symmetry, finite, "P[DIS], Φ, σ", within=SOLVER_GAP)


@holds_for(_steps(2, LINE // 2), error_guarantees(), source=SOURCE, cases=15)
def band_is_the_best_predictor_on_a_globe(r: Fraction, eta: Fraction) -> Comparison:
    """In R³, the CRP program on a grid, which knows no symmetry, abstains as much as the band."""
    heights = np.repeat((np.arange(LATITUDES) + 0.5) * 2 / LATITUDES - 1, LONGITUDES)
    # Each latitude is turned by the golden angle, so that no meridian is favoured.
    around = np.arange(heights.size) * 2 * math.pi / LONGITUDES + heights * LATITUDES * 1.2
    tilts = np.repeat([0, math.pi * r / 2, math.pi * r], LONGITUDES)[:, None]
    towards = np.tile(np.arange(LONGITUDES) * 2 * math.pi / LONGITUDES, 3)[:, None]
    sideways = np.sqrt(1 - heights**2) * np.cos(around - towards)
    grid = _halfspaces(np.cos(tilts) * heights + np.sin(tilts) * sideways)
    return close(
        sphere_geometry.minimum_abstention(3, float(r), float(eta)),
        geometry.minimum_abstention(grid, float(eta)),
        "Φ",
        within=Fraction(2, LATITUDES),
    )


@holds_for(
    st.sampled_from([3, 4, 7, 50, 3000]),
    st.sampled_from([0.1, 0.35, 0.7, 1e-3, 1e-11]),
    st.sampled_from([0.1, 0.6, 0.003]),
    source=SOURCE,
    cases=30,
)
def band_spends_its_guarantee(d: int, r: float, share: float) -> Comparison:
    """In any dimension, w* errs exactly η outside the band of mass Φ, and σ is the peak of Φ/r.

    The error is integrated over w*·x, which is not how `impl` does it.
    """
    eta, angle = share * min(r, 0.5), math.pi * min(r, 0.5)
    phi = sphere_geometry.minimum_abstention(d, r, eta)
    edge = math.sqrt(special.betaincinv(0.5, (d - 1) / 2, phi))

    def errs_at(height: float) -> float:
        density = (1 - height**2) ** ((d - 3) / 2) / special.beta(0.5, (d - 1) / 2)
        needed = (height / math.tan(angle)) ** 2 / (1 - height**2)
        return float(density * special.betaincc(0.5, (d - 2) / 2, min(needed, 1)))

    # Past 12 deviations of both coordinates, nothing is left to integrate.
    top = math.sin(angle) * min(1, 12 / math.sqrt(d))
    error = integrate.quad(errs_at, edge, top, epsabs=0, epsrel=1e-9)[0]
    sigma = sphere_geometry.confidence_coefficient(d, eta)
    peak = sphere_geometry.widest_radius(d, eta)
    radii = np.minimum([r, *(peak * np.array([1, 0.5, 0.99, 1.01, 2]))], 0.5)
    ratios = sphere_geometry.band_mass(d, sphere_geometry.abstention_angles(d, radii, eta)) / radii
    return all_of(
        [
            close(error, eta, "the error outside the band", within=SOLVER_GAP * eta),
            close(sigma, ratios.max(), "σ", within=SOLVER_GAP * sigma),
        ]
    )


def _halfspaces(margins: Floats) -> Problem:
    """Points of equal mass, from each hypothesis's w·x. The first hypothesis is h*."""
    signs = np.where(margins > 0, 1, -1)
    return Problem(signs, np.ones(signs.shape[1]), signs[0] > 0)


CONTINUOUS = (
    threshold_forms_match_the_grid,
    interval_forms_match_the_grid,
    sphere_geometry_matches_the_closed_forms,
    circle_matches_the_grid,
    band_is_the_best_predictor_on_a_globe,
    band_spends_its_guarantee,
)
