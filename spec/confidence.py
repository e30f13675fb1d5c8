"""Confidence-rated predictors, Φ and σ (Zhang 2017, "Algorithm CRP" and "CBAL: Label Complexity").

The slides weigh each of n unlabeled points by 1/n. Here a point weighs its mass, which is the same
program with equal points merged.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from fractions import Fraction

from spec.disagreement import ball, critical_radii, disagreement_region
from spec.problem import Hypothesis, Problem, best_hypothesis, require_exact
from spec.simplex import maximize


@dataclass(frozen=True)
class Predictor:
    """At x it says +1 with probability ξ[x], −1 with ζ[x], and otherwise abstains."""

    xi: tuple[Fraction, ...]
    zeta: tuple[Fraction, ...]

    def __post_init__(self) -> None:
        require_exact(*self.xi, *self.zeta)

    @property
    def gamma(self) -> tuple[Fraction, ...]:
        return tuple(1 - xi - zeta for xi, zeta in zip(self.xi, self.zeta, strict=True))


def predictor_error(problem: Problem, predictor: Predictor, h: Hypothesis) -> Fraction:
    """err(P): how often the predictor answers, and contradicts h."""
    return sum(
        (
            problem.mass[x] * (predictor.xi[x] if h[x] == -1 else predictor.zeta[x])
            for x in problem.points
        ),
        Fraction(0),
    )


def abstention(problem: Problem, predictor: Predictor) -> Fraction:
    """abs(P) = P[P(x) = ⊥]."""
    return sum((m * g for m, g in zip(problem.mass, predictor.gamma, strict=True)), Fraction(0))


def is_feasible(
    problem: Problem, candidates: Collection[Hypothesis], guarantee: Fraction, predictor: Predictor
) -> bool:
    """The CRP's constraints: ξ, ζ, γ ≥ 0, and error at most η whichever candidate is h*."""
    require_exact(guarantee)
    return min(*predictor.xi, *predictor.zeta, *predictor.gamma) >= 0 and all(
        predictor_error(problem, predictor, h) <= guarantee for h in candidates
    )


def dual_bound(
    problem: Problem,
    candidates: Sequence[Hypothesis],
    guarantee: Fraction,
    duals: Sequence[Fraction],
) -> Fraction:
    """By weak duality, no feasible predictor abstains less than this, for any multipliers λ ≥ 0.

    Σ_x m_x·min(1, Σ_h λ_h[h(x) = −1], Σ_h λ_h[h(x) = +1]) − η·Σ_h λ_h
    """
    require_exact(guarantee, *duals)
    if any(dual < 0 for dual in duals):
        raise ValueError("the multipliers must be non-negative")
    priced = [(h, dual) for h, dual in zip(candidates, duals, strict=True) if dual]
    return sum(
        problem.mass[x] * min(1, *(sum(dual for h, dual in priced if h[x] == y) for y in (-1, 1)))
        for x in problem.points
    ) - guarantee * sum(duals)


def made_feasible(
    problem: Problem, candidates: Collection[Hypothesis], guarantee: Fraction, predictor: Predictor
) -> Predictor:
    """Shrink a predictor until it is feasible. Answers that no candidate contradicts stay."""
    answers = [
        (max(xi, Fraction(0)), max(zeta, Fraction(0)))
        for xi, zeta in zip(predictor.xi, predictor.zeta, strict=True)
    ]
    clipped = Predictor(
        tuple(xi / max(Fraction(1), xi + zeta) for xi, zeta in answers),
        tuple(zeta / max(Fraction(1), xi + zeta) for xi, zeta in answers),
    )
    worst = max(predictor_error(problem, clipped, h) for h in candidates)
    if worst <= guarantee:
        return clipped

    def shrunk(shares: Sequence[Fraction], answer: int) -> tuple[Fraction, ...]:
        return tuple(
            share if all(h[x] == answer for h in candidates) else share * guarantee / worst
            for x, share in enumerate(shares)
        )

    return Predictor(shrunk(clipped.xi, 1), shrunk(clipped.zeta, -1))


def certify(
    problem: Problem,
    candidates: Sequence[Hypothesis],
    guarantee: Fraction,
    predictor: Predictor,
    duals: Sequence[Fraction],
) -> tuple[Fraction, Fraction]:
    """Exact bounds (lower, upper) on Φ(V, η) from any solver's answer, with no solver.

    Their gap is how far from optimal the answer can be. Infeasibility is charged to the gap.
    """
    feasible = made_feasible(problem, candidates, guarantee, predictor)
    lower = max(Fraction(0), dual_bound(problem, candidates, guarantee, duals))
    return lower, abstention(problem, feasible)


def minimum_abstention(
    problem: Problem, candidates: Collection[Hypothesis], guarantee: Fraction
) -> Fraction:
    """Φ(V, η): the least abstention of a feasible predictor. The value is certified."""
    return abstention(problem, best_predictor(problem, candidates, guarantee))


def best_predictor(
    problem: Problem, candidates: Collection[Hypothesis], guarantee: Fraction
) -> Predictor:
    """Algorithm CRP: a feasible predictor that abstains least."""
    require_exact(guarantee)
    if guarantee < 0:
        raise ValueError("no predictor has a negative error")
    rivals = list(dict.fromkeys(candidates))
    predictor, duals = _solve(problem, rivals, guarantee)
    lower, upper = certify(problem, rivals, guarantee, predictor, duals)
    if lower != upper:
        raise ArithmeticError(f"the exact simplex left Φ between {lower} and {upper}")
    return made_feasible(problem, rivals, guarantee, predictor)


def confidence_coefficient(
    problem: Problem,
    guarantee: Fraction,
    center: Hypothesis | None = None,
    floor: Fraction = Fraction(0),
) -> Fraction:
    """σ(η) = sup_r Φ(B(h*, r), η) / r."""
    center = best_hypothesis(problem) if center is None else center
    return max(
        (
            minimum_abstention(problem, ball(problem, center, r), guarantee) / r
            for r in critical_radii(problem, center, floor)
        ),
        default=Fraction(0),
    )


def _solve(
    problem: Problem, candidates: Sequence[Hypothesis], guarantee: Fraction
) -> tuple[Predictor, list[Fraction]]:
    """The CRP program in the answered masses m·ξ and m·ζ. Agreed points are answered for free."""
    contested = sorted(disagreement_region(problem, candidates) & problem.support)
    columns = [(x, answer) for x in contested for answer in (1, -1)]
    answered, duals = maximize(
        [Fraction(1)] * len(columns),
        [[Fraction(h[x] != answer) for x, answer in columns] for h in candidates]
        + [[Fraction(x == point) for x, _ in columns] for point in contested],
        [guarantee] * len(candidates) + [problem.mass[x] for x in contested],
    )
    shares = {(x, y): z / problem.mass[x] for (x, y), z in zip(columns, answered, strict=True)}
    xi, zeta = (
        tuple(shares.get((x, y), Fraction(candidates[0][x] == y)) for x in problem.points)
        for y in (1, -1)
    )
    return Predictor(xi, zeta), duals[: len(candidates)]
