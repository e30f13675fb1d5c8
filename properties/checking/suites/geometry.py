"""impl's errors, balls, θ, Φ and σ equal spec's."""

from fractions import Fraction

import spec
from impl import geometry
from properties.checking.suites.choices import members, picked, picks, radii, subset
from properties.checking.suites.replay import on_grid
from properties.checking.universal import holds_for
from properties.core.comparisons import Comparison, all_of, at_most, close, equal
from properties.core.tolerances import ROUNDING, SOLVER_GAP
from properties.problems.conversion import to_fast
from properties.problems.strategies import error_guarantees, problems
from spec.disagreement import critical_radii

NOTES, SLIDES = "Jamieson 2010", "Zhang 2017"


@holds_for(problems(), source=f"{NOTES}, Definition 2", cases=80)
def errors_agree(problem: spec.Problem) -> Comparison:
    """The fast err(h) is the exact one, for every hypothesis."""
    exact = [spec.error(problem, h) for h in problem.hypotheses]
    # 1 − P[Y = +1 | x] is only accurate relative to 1.
    return close(to_fast(problem).errors, exact, within=ROUNDING)


@holds_for(problems(), source=SLIDES, cases=80)
def excess_errors_agree(problem: spec.Problem) -> Comparison:
    """The fast excess error is exact relative to ρ(h, h*), and exactly 0 for each optimal h."""
    fast = to_fast(problem)
    bests = spec.best_hypothesis(problem), problem.hypotheses[fast.best]
    return all_of(
        close(excess, exact, within=exact and ROUNDING * spec.radius(problem, bests, h))
        for h, excess in zip(problem.hypotheses, fast.excess_errors, strict=True)
        for exact in [spec.excess_error(problem, h)]
    )


@holds_for(problems().map(on_grid), source=SLIDES, cases=40)
def optima_agree(problem: spec.Problem) -> Comparison:
    """The fast h*, ν and least positive excess error are the exact ones."""
    fast, excess = to_fast(problem), [spec.excess_error(problem, h) for h in problem.hypotheses]
    exact = [spec.best_error(problem), min(filter(None, excess), default=1)]
    return equal(fast.best, excess.index(Fraction(0)), "h*") and close(
        [fast.best_error, fast.least_gap], exact, "ν and the least gap", within=ROUNDING
    )


@holds_for(problems(), picks(), radii(), source=f"{NOTES}, Definition 5", cases=80)
def balls_agree(problem: spec.Problem, pick: int, r: Fraction) -> Comparison:
    """The fast B(h, r) holds the closed ball, and nothing that is farther beyond rounding."""
    center = picked(problem, pick)
    h = problem.hypotheses[center]
    fast = set(members(problem, geometry.ball(to_fast(problem), float(r), center)))
    return all_of(
        [
            at_most(set(spec.ball(problem, h, r)), fast),
            at_most(fast, set(spec.ball(problem, h, r * (1 + ROUNDING)))),
        ]
    )


@holds_for(
    problems(max_points=8, max_hypotheses=8), picks(), source=f"{NOTES}, Definition 6", cases=80
)
def theta_agrees(problem: spec.Problem, pick: int) -> Comparison:
    """The fast θ_h is the exact one, at every h."""
    center = picked(problem, pick)
    return close(
        geometry.disagreement_coefficient(to_fast(problem), center=center),
        spec.disagreement_coefficient(problem, problem.hypotheses[center]),
    )


@holds_for(problems(), radii() | radii().map(lambda r: 3 * r), source=SLIDES, cases=80)
def supremum_of_theta_agrees(problem: spec.Problem, floor: Fraction) -> Comparison:
    """The fast θ_sup is the exact one, with any floor r₀ under the radius."""
    return close(
        geometry.sup_disagreement_coefficient(to_fast(problem), floor=float(floor)),
        spec.sup_disagreement_coefficient(problem, floor),
    )


@holds_for(problems(), picks(), error_guarantees(), source=SLIDES, cases=80)
def phi_agrees(problem: spec.Problem, pick: int, eta: Fraction) -> Comparison:
    """The fast Φ(V, η) is that of the exact simplex."""
    mask = subset(problem, pick)
    candidates = members(problem, mask)
    return close(
        geometry.minimum_abstention(to_fast(problem), float(eta), candidates=mask),
        spec.minimum_abstention(problem, candidates, eta),
        within=SOLVER_GAP * spec.disagreement_mass(problem, candidates),
    )


@holds_for(
    problems(max_hypotheses=8), picks(), error_guarantees(), radii(), source=SLIDES, cases=80
)
def sigma_agrees(problem: spec.Problem, pick: int, eta: Fraction, floor: Fraction) -> Comparison:
    """The fast σ(η), which skips most radii, is the exact one, which solves at them all."""
    fast, center = to_fast(problem), picked(problem, pick)
    h = problem.hypotheses[center]
    return all_of(
        close(
            geometry.confidence_coefficient(fast, float(eta), center=center, floor=float(r0)),
            spec.confidence_coefficient(problem, eta, h, r0),
            within=SOLVER_GAP * spec.disagreement_coefficient(problem, h, r0),
        )
        for r0 in (Fraction(0), floor)
    )


@holds_for(problems("realizable"), error_guarantees(), cases=50)
def curves_agree(problem: spec.Problem, eta: Fraction) -> Comparison:
    """The plotted P[DIS(B(h*, r))] and Φ(B(h*, r), η) are the exact ones, at every distance."""
    fast, best = to_fast(problem), spec.best_hypothesis(problem)
    radii, regions = geometry.disagreement_curve(fast)
    phis = geometry.abstention_curve(fast, float(eta), radii)
    exact_radii = critical_radii(problem, best, Fraction(0))
    # Distances that differ only by rounding are one radius on a curve.
    balls = [spec.ball(problem, best, Fraction(r) * (1 + ROUNDING / 1000)) for r in radii]
    missed = [r for r in exact_radii if not any(close(shown, r) for shown in radii)]
    return all_of(
        [
            equal(missed, [], "distances missing from the curve"),
            close(regions, [spec.disagreement_mass(problem, ball) for ball in balls]),
            close(
                phis,
                [spec.minimum_abstention(problem, ball, eta) for ball in balls],
                within=SOLVER_GAP,
            ),
        ]
    )


GEOMETRY = (
    errors_agree,
    excess_errors_agree,
    optima_agree,
    balls_agree,
    theta_agrees,
    supremum_of_theta_agrees,
    phi_agrees,
    sigma_agrees,
    curves_agree,
)
