"""Candidate sets, and the geometry of disagreement.

Balls are closed. A finite problem has finitely many distances, and a ball only changes at one of
them, so each supremum over r is a maximum.
"""

from collections.abc import Collection
from fractions import Fraction

from spec.problem import (
    Hypothesis,
    Point,
    Problem,
    Sample,
    best_hypothesis,
    empirical_error,
    mistakes,
    probability,
    require_exact,
)


def version_space(candidates: Collection[Hypothesis], sample: Sample) -> tuple[Hypothesis, ...]:
    """V_n: the candidates that agree with every example seen (Jamieson 2010, Definition 3)."""
    return tuple(h for h in candidates if mistakes(h, sample) == 0)


def confidence_set(
    candidates: Collection[Hypothesis], sample: Sample, width: Fraction
) -> tuple[Hypothesis, ...]:
    """{h : err(h, S) ≤ min err(h′, S) + width} (Zhang 2017, "Construction of Confidence Sets")."""
    require_exact(width)
    least = min(empirical_error(h, sample) for h in candidates)
    return tuple(h for h in candidates if empirical_error(h, sample) <= least + width)


def disagreement_region(problem: Problem, candidates: Collection[Hypothesis]) -> frozenset[Point]:
    """DIS(V): the points on which two candidates differ (Jamieson 2010, Definition 4)."""
    return frozenset(x for x in problem.points if len({h[x] for h in candidates}) > 1)


def disagreement_mass(problem: Problem, candidates: Collection[Hypothesis]) -> Fraction:
    """P[DIS(V)]."""
    return probability(problem, disagreement_region(problem, candidates))


def distance(problem: Problem, h: Hypothesis, other: Hypothesis) -> Fraction:
    """ρ(h, h′) = P[h(x) ≠ h′(x)] (Zhang 2017, "Label Complexity: Definitions")."""
    return probability(problem, [x for x in problem.points if h[x] != other[x]])


def empirical_distance(h: Hypothesis, other: Hypothesis, sample: Sample) -> Fraction:
    """ρ_S(h, h′): the share of a non-empty sample on which the two differ."""
    apart = sum(count for (x, _), count in sample.items() if h[x] != other[x])
    return Fraction(apart, sum(sample.values()))


def ball(problem: Problem, center: Hypothesis, r: Fraction) -> tuple[Hypothesis, ...]:
    """B(h, r) = {h′ ∈ H : ρ(h, h′) ≤ r} (Jamieson 2010, Definition 5)."""
    require_exact(r)
    return tuple(h for h in problem.hypotheses if distance(problem, center, h) <= r)


def radius(
    problem: Problem, candidates: Collection[Hypothesis], center: Hypothesis | None = None
) -> Fraction:
    """radius(V): the largest distance to a candidate from `center`, which defaults to h*."""
    center = best_hypothesis(problem) if center is None else center
    return max(distance(problem, center, h) for h in candidates)


def diameter(problem: Problem, candidates: Collection[Hypothesis]) -> Fraction:
    """diam(V): the largest distance between two candidates."""
    return max(radius(problem, candidates, h) for h in candidates)


def critical_radii(problem: Problem, center: Hypothesis, floor: Fraction) -> list[Fraction]:
    """Where a supremum over r > 0, r ≥ r₀ is attained: r₀ itself and the distances above it."""
    require_exact(floor)
    distances = {distance(problem, center, h) for h in problem.hypotheses}
    return sorted(r for r in distances | {floor} if r > 0 and r >= floor)


def capacity_function(problem: Problem, r: Fraction) -> Fraction:
    """Alexander's τ(r) = P[DIS(B(h*, r))] / r (Raginsky and Rakhlin 2011). Its supremum is θ."""
    return disagreement_mass(problem, ball(problem, best_hypothesis(problem), r)) / r


def disagreement_coefficient(
    problem: Problem, center: Hypothesis | None = None, floor: Fraction = Fraction(0)
) -> Fraction:
    """θ_h = sup_r P[DIS(B(h, r))] / r, at h* by default (Jamieson 2010, Definition 6)."""
    center = best_hypothesis(problem) if center is None else center
    return max(
        (
            disagreement_mass(problem, ball(problem, center, r)) / r
            for r in critical_radii(problem, center, floor)
        ),
        default=Fraction(0),
    )


def sup_disagreement_coefficient(problem: Problem, floor: Fraction = Fraction(0)) -> Fraction:
    """θ_sup = sup_h θ_h (Zhang 2017, "Factor 2: Disagreement Coefficient")."""
    return max(disagreement_coefficient(problem, h, floor) for h in problem.hypotheses)
