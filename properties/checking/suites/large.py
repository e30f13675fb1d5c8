"""The paths that only large inputs take, held against plain matrix arithmetic.

These sizes are past the exact definitions, so the other side is in floats, on whole numbers.
"""

import numpy as np
from hypothesis import strategies as st

from impl import crp, geometry
from impl.arrays import Floats, Signs
from impl.classes.table import SMALL_CELLS, Table
from impl.problem import Problem
from properties.checking.universal import holds_for
from properties.core.comparisons import Comparison, all_of, at_most, close, equal
from properties.core.tolerances import ROUNDING, SOLVER_GAP
from properties.problems.strategies import seeds

SOURCE = 'Zhang 2017, "Algorithm CRP"'
_SPREADS = st.sampled_from([0.3, 1.0, 3.0])


def _halfspaces(rng: np.random.Generator, size: int, points: int, spread: float) -> Signs:
    """Halfspaces in four dimensions, spread about one direction."""
    directions = np.eye(4)[0] + spread * rng.normal(size=(size, 4))
    return np.where(directions @ rng.normal(size=(4, points)) > 0, np.int8(1), np.int8(-1))


@holds_for(st.sampled_from([333, 64, 70, 5000]), st.sampled_from([2, 1000]), seeds(), cases=12)
def large_tables_multiply_exactly(points: int, levels: int, seed: int) -> Comparison:
    """A table that is packed into bits gives the products of its matrix."""
    rng = np.random.default_rng(seed)
    signs = _halfspaces(rng, SMALL_CELLS // points + 3, points, 0.3)
    table, labels, plus = Table(signs), signs[1], (signs > 0).astype(float)
    votes, weights = (rng.integers(-levels, levels, size).astype(float) for size in signs.shape)
    mask, differs = votes >= np.sort(votes)[-3], signs != labels
    least = np.where(differs, votes[:, None], np.inf).min(axis=0)
    return all_of(
        [
            equal(np.array_equal(table.table(), signs), True, "the table is the one given"),
            equal([table.row(2), table.column(points - 1)], [signs[2], signs[:, -1]], "lines"),
            equal(table.positive_sums(weights), plus @ weights, "A·w"),
            equal(table.positive_votes(votes), votes @ plus, "Aᵀ·v"),
            equal(table.distances(labels, weights), differs @ weights, "distances"),
            equal(table.least_dissent(labels, votes), least, "least_dissent"),
            equal(table.disagreement(mask), np.ptp(signs[mask], axis=0) > 0, "DIS(V)"),
        ]
    )


def _bounds(signs: Signs, mass: Floats, eta: float, found: crp.Predictor) -> tuple[float, float]:
    """The dual bound of a predictor's multipliers, and its largest error."""
    says_plus, says_minus = (signs > 0).astype(float), (signs < 0).astype(float)
    price = np.minimum(found.duals @ says_plus, found.duals @ says_minus).clip(0, 1)
    errors = says_minus @ (mass * found.xi) + says_plus @ (mass * found.zeta)
    return max(float(mass @ price - eta * found.duals.sum()), 0), float(errors.max())


@holds_for(_SPREADS, st.sampled_from([0.01, 0.1, 1e-4]), seeds(), source=SOURCE, cases=10)
def large_programs_are_solved(spread: float, eta: float, seed: int) -> Comparison:
    """On 80 hypotheses and 400 points, the predictor is feasible and meets its dual bound."""
    rng = np.random.default_rng(seed)
    signs, mass = _halfspaces(rng, 80, 400, spread), rng.dirichlet(np.ones(400))
    found = crp.solve_crp(signs, mass, eta)
    lower, worst = _bounds(signs, mass, eta, found)
    return all_of(
        [
            at_most(0, np.min([found.xi, found.zeta, found.gamma]), "the least of ξ, ζ and γ"),
            at_most(worst, eta * (1 + ROUNDING), "its largest error, against η"),
            close(mass @ (1 - found.xi - found.zeta), lower, "Φ", within=SOLVER_GAP),
        ]
    )


@holds_for(_SPREADS, st.sampled_from([1e-9, 0.02, 0.2]), seeds(), source=SOURCE, cases=12)
def sigma_is_within_its_stated_error(spread: float, tolerance: float, seed: int) -> Comparison:
    """The search for σ, with any tolerance, is as near to the best of all radii as it says."""
    signs, eta = _halfspaces(np.random.default_rng(seed), 14, 50, spread), 0.03
    problem = Problem(signs, np.ones(50), signs[0] > 0)
    radii, regions = geometry.disagreement_curve(problem)
    ratios = geometry.abstention_curve(problem, eta, radii) / radii
    peak = geometry.confidence_peak(problem, eta, tolerance=tolerance)
    theta, at_peak = (regions / radii).max(initial=0), ratios[radii == peak.radius].sum()
    return all_of(
        [
            close(peak.sigma, ratios.max(initial=0), "σ", within=peak.error + SOLVER_GAP),
            close(peak.sigma, at_peak, "Φ/r at its radius", within=peak.error + SOLVER_GAP),
            at_most(peak.error, tolerance * theta + SOLVER_GAP, "the stated error"),
        ]
    )


LARGE = (large_tables_multiply_exactly, large_programs_are_solved, sigma_is_within_its_stated_error)
