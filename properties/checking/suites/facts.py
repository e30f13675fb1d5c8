"""What the definitions imply, checked on spec itself in exact arithmetic."""

from fractions import Fraction
from itertools import product

from hypothesis import strategies as st

import spec
from properties.checking.suites.choices import Examples, examples, members, picks, sample_of, subset
from properties.checking.universal import holds_for
from properties.core.comparisons import Comparison, all_of, at_most, equal
from properties.problems.strategies import error_guarantees, problems

SLIDES = "Zhang 2017"


@holds_for(problems(), source=SLIDES, cases=80)
def distance_is_a_pseudometric(problem: spec.Problem) -> Comparison:
    """ρ(h, h) = 0, and ρ(f, h) ≤ ρ(g, f) + ρ(g, h), which gives symmetry too."""
    hypotheses = problem.hypotheses
    rho = {(g, h): spec.distance(problem, g, h) for g, h in product(hypotheses, repeat=2)}
    triangles = product(hypotheses, repeat=3)
    return all_of(
        [
            *(equal(rho[h, h], 0) for h in hypotheses),
            *(at_most(rho[f, h], rho[g, f] + rho[g, h]) for f, g, h in triangles),
        ]
    )


@holds_for(problems(), cases=80)
def errors_differ_by_at_most_the_distance(problem: spec.Problem) -> Comparison:
    """|err(h) − err(h′)| ≤ ρ(h, h′)."""
    return all_of(
        at_most(spec.error(problem, h) - spec.error(problem, g), spec.distance(problem, h, g))
        for h, g in product(problem.hypotheses, repeat=2)
    )


@holds_for(problems("rcn:flip=0.49"), source=SLIDES, cases=80)
def random_noise_scales_the_distance(problem: spec.Problem) -> Comparison:
    """Under random classification noise at rate η, the excess error of h is (1 − 2η)·ρ(h, h*)."""
    flip, best = spec.flip_rate(problem), spec.best_hypothesis(problem)
    assert flip is not None
    return all_of(
        equal(spec.excess_error(problem, h), (1 - 2 * flip) * spec.distance(problem, h, best))
        for h in problem.hypotheses
    )


@holds_for(problems(), source=SLIDES, cases=80)
def noise_models_are_nested(problem: spec.Problem) -> Comparison:
    """Realizable implies RCN, RCN implies Tsybakov noise, and every problem is agnostic."""
    flip = spec.flip_rate(problem)
    c = 2 / (1 - 2 * (flip or Fraction(0)))
    harder = [
        spec.is_realizable(problem),
        spec.has_random_classification_noise(problem, Fraction(1, 2)),
        spec.has_tsybakov_noise(problem, Fraction(1), c),
        spec.is_agnostic(problem, spec.best_error(problem)),
    ]
    return equal(harder, sorted(harder), "membership, from the easiest model to the hardest")


@holds_for(problems("tsybakov:beta=1,c=3"), source=SLIDES, cases=80)
def fitted_tsybakov_constant_is_the_least(problem: spec.Problem) -> Comparison:
    """A problem has Tsybakov noise with its fitted C, and with no smaller one."""
    c = Fraction(str(spec.tsybakov_constant(problem, Fraction(1))))
    nearby = (c, c * (1 - Fraction(1, 10**30)))
    return equal([spec.has_tsybakov_noise(problem, Fraction(1), k) for k in nearby], [True, False])


@holds_for(problems(), examples(), source="Jamieson 2010, Definitions 1 and 3", cases=80)
def candidate_sets_surround_the_minimizers(problem: spec.Problem, drawn: Examples) -> Comparison:
    """The version space lies among the ERMs, which are the confidence set of width zero."""
    hypotheses, sample = problem.hypotheses, sample_of(problem, drawn)
    minimizers = spec.empirical_risk_minimizers(hypotheses, sample)
    return all_of(
        [
            at_most(set(spec.version_space(hypotheses, sample)), set(minimizers)),
            equal(spec.confidence_set(hypotheses, sample, Fraction(0)), minimizers),
        ]
    )


@holds_for(problems(), picks(), source=f"{SLIDES}, Corollary", cases=80)
def disagreement_is_at_most_theta_times_radius(problem: spec.Problem, pick: int) -> Comparison:
    """P[DIS(V)] ≤ θ·radius(V)."""
    candidates = members(problem, subset(problem, pick))
    return at_most(
        spec.disagreement_mass(problem, candidates),
        spec.disagreement_coefficient(problem) * spec.radius(problem, candidates),
    )


@holds_for(problems(), source="Hanneke and Yang, JMLR 16, 2015", cases=80)
def theta_and_vc_dimension_are_at_most_the_star_number(problem: spec.Problem) -> Comparison:
    """θ ≤ θ_sup ≤ s, and d ≤ s."""
    theta_sup, star = spec.sup_disagreement_coefficient(problem), spec.star_number(problem)
    return all_of(
        [
            at_most(spec.disagreement_coefficient(problem), theta_sup, "θ against θ_sup"),
            at_most(theta_sup, star, "θ_sup against s"),
            at_most(spec.vc_dimension(problem), star, "d against s"),
        ]
    )


@holds_for(problems(), error_guarantees(), source=SLIDES, cases=80)
def sigma_is_at_most_theta(problem: spec.Problem, eta: Fraction) -> Comparison:
    """σ(η) ≤ θ: abstaining on the whole disagreement region is always allowed."""
    return at_most(
        spec.confidence_coefficient(problem, eta), spec.disagreement_coefficient(problem)
    )


@holds_for(problems(), source=SLIDES, cases=50)
def without_errors_confidence_is_disagreement(problem: spec.Problem) -> Comparison:
    """Φ(V, 0) = P[DIS(V)], and so σ(0) = θ."""
    hypotheses, zero = problem.hypotheses, Fraction(0)
    return equal(
        [
            spec.minimum_abstention(problem, hypotheses, zero),
            spec.confidence_coefficient(problem, zero),
        ],
        [spec.disagreement_mass(problem, hypotheses), spec.disagreement_coefficient(problem)],
    )


@holds_for(problems(), error_guarantees(), error_guarantees(), cases=50)
def phi_falls_convexly(problem: spec.Problem, eta: Fraction, other: Fraction) -> Comparison:
    """Φ(V, η) is non-increasing and convex in η."""
    low, middle, high = (
        spec.minimum_abstention(problem, problem.hypotheses, guarantee)
        for guarantee in sorted([eta, other, (eta + other) / 2])
    )
    return all_of([at_most(high, low, "falling"), at_most(2 * middle, low + high, "convexity")])


@holds_for(problems(), picks(), error_guarantees(), cases=50)
def phi_grows_with_the_candidates(problem: spec.Problem, pick: int, eta: Fraction) -> Comparison:
    """Φ(V, η) ≤ Φ(V′, η) for V ⊆ V′."""
    return at_most(
        spec.minimum_abstention(problem, members(problem, subset(problem, pick)), eta),
        spec.minimum_abstention(problem, problem.hypotheses, eta),
    )


@holds_for(problems(), error_guarantees(), cases=80)
def phi_lies_between_diameter_and_disagreement(problem: spec.Problem, eta: Fraction) -> Comparison:
    """diam(V) − 2η ≤ Φ(V, η) ≤ max(0, P[DIS(V)] − 2η). For thresholds the two sides meet."""
    hypotheses = problem.hypotheses
    phi = spec.minimum_abstention(problem, hypotheses, eta)
    region = spec.disagreement_mass(problem, hypotheses)
    return all_of(
        [
            at_most(spec.diameter(problem, hypotheses) - 2 * eta, phi, "the lower bound"),
            at_most(phi, max(Fraction(0), region - 2 * eta), "the upper bound"),
        ]
    )


@holds_for(st.integers(2, 8), error_guarantees(), cases=30)
def singletons_share_the_guarantee(n: int, eta: Fraction) -> Comparison:
    """On n ≥ 2 equal points, the n singletons have Φ = max(0, 1 − nη)."""
    singletons = tuple(tuple(1 if x == i else -1 for x in range(n)) for i in range(n))
    problem = spec.Problem((Fraction(1, n),) * n, (Fraction(0),) * n, singletons)
    return equal(spec.minimum_abstention(problem, singletons, eta), max(Fraction(0), 1 - n * eta))


@holds_for(
    problems(),
    error_guarantees(),
    st.lists(st.integers(-1, 5).map(lambda k: Fraction(k, 4)), min_size=18, max_size=18),
    cases=50,
)
def any_certificate_brackets_phi(
    problem: spec.Problem, eta: Fraction, guesses: list[Fraction]
) -> Comparison:
    """Whatever predictor and multipliers a solver offers, Φ lies between the certified bounds."""
    hypotheses, points = problem.hypotheses, len(problem.mass)
    predictor = spec.Predictor(tuple(guesses[:points]), tuple(guesses[6 : 6 + points]))
    duals = [abs(guess) for guess in guesses[-len(hypotheses) :]]
    lower, upper = spec.certify(problem, hypotheses, eta, predictor, duals)
    phi = spec.minimum_abstention(problem, hypotheses, eta)
    return all_of([at_most(lower, phi, "the lower bound"), at_most(phi, upper, "the upper bound")])


FACTS = (
    distance_is_a_pseudometric,
    errors_differ_by_at_most_the_distance,
    random_noise_scales_the_distance,
    noise_models_are_nested,
    fitted_tsybakov_constant_is_the_least,
    candidate_sets_surround_the_minimizers,
    disagreement_is_at_most_theta_times_radius,
    theta_and_vc_dimension_are_at_most_the_star_number,
    sigma_is_at_most_theta,
    without_errors_confidence_is_disagreement,
    phi_falls_convexly,
    phi_grows_with_the_candidates,
    phi_lies_between_diameter_and_disagreement,
    singletons_share_the_guarantee,
    any_certificate_brackets_phi,
)
