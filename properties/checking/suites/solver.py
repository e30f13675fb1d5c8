"""Any solver of the CRP program, held against spec's exact certificate."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any

import numpy as np
from hypothesis import strategies as st

import spec
from impl import crp
from impl.arrays import Floats, Signs
from properties.checking.universal import Property, holds_for
from properties.core.comparisons import Comparison, all_of, at_most, close, equal
from properties.core.tolerances import ROUNDING, SOLVER_GAP
from properties.problems.strategies import error_guarantees, problems
from spec.problem import Hypothesis

SOURCE = 'Zhang 2017, "Algorithm CRP"'


def solver_agreement(solve: Callable[[Signs, Floats, float], Any]) -> tuple[Property, ...]:
    """The suite for a solver that takes and returns what `impl.solve_crp` does."""
    # A solver that adds rows or merges points begins to do so only on a larger program.
    small, large = (problems(max_points=most, max_hypotheses=most) for most in (12, 36))
    sized = st.sampled_from([small, small, large]).flatmap(lambda strategy: strategy)
    programs = sized, error_guarantees()

    def solved(problem: spec.Problem, eta: Fraction) -> tuple[Any, spec.Predictor, Fraction]:
        predictions = np.array(problem.hypotheses, dtype=np.int8)
        answer = solve(predictions, np.array(problem.mass, dtype=np.float64), float(eta))
        predictor = spec.Predictor(_exact(answer.xi), _exact(answer.zeta))
        return answer, predictor, spec.disagreement_mass(problem, problem.hypotheses)

    @holds_for(*programs, source=SOURCE, cases=60)
    def predictor_is_well_formed(problem: spec.Problem, eta: Fraction) -> Comparison:
        """ξ, ζ and γ are probabilities that sum to 1, and `abstention` is the mean of γ."""
        answer, predictor, _ = solved(problem, eta)
        least = min(*predictor.xi, *predictor.zeta, *predictor.gamma, *_exact(answer.duals))
        return all_of(
            [
                equal(len(answer.duals), len(problem.hypotheses), "one dual for each hypothesis"),
                at_most(-SOLVER_GAP, least, "the least of ξ, ζ, γ and the duals"),
                close(answer.gamma, predictor.gamma, "γ against 1 − ξ − ζ", within=SOLVER_GAP),
                close(
                    answer.abstention,
                    spec.abstention(problem, predictor),
                    "the abstention",
                    within=SOLVER_GAP,
                ),
            ]
        )

    @holds_for(*programs, source=SOURCE, cases=80)
    def predictor_keeps_its_guarantee(problem: spec.Problem, eta: Fraction) -> Comparison:
        """The predictor errs by at most η whichever candidate is h*, however small η is."""
        _, predictor, region = solved(problem, eta)
        worst = max(spec.predictor_error(problem, predictor, h) for h in problem.hypotheses)
        allowed = eta * (1 + SOLVER_GAP) or ROUNDING * region
        return at_most(worst, allowed, "its largest error, against η")

    @holds_for(*programs, source=SOURCE, cases=150)
    def predictor_is_certified_optimal(problem: spec.Problem, eta: Fraction) -> Comparison:
        """The duals prove, in rationals, that no predictor abstains less beyond a tiny gap."""
        answer, *_ = solved(problem, eta)
        return is_certified(problem, problem.hypotheses, eta, answer.xi, answer.zeta, answer.duals)

    return predictor_is_well_formed, predictor_keeps_its_guarantee, predictor_is_certified_optimal


def is_certified(
    problem: spec.Problem,
    candidates: Sequence[Hypothesis],
    eta: Fraction,
    xi: Floats,
    zeta: Floats,
    duals: Floats,
) -> Comparison:
    """The exact duality gap of a solver's answer is tiny beside P[DIS(V)]."""
    # A sure answer that was rounded below 1 would count as a gap, even where DIS(V) has no mass.
    answers = (
        tuple(Fraction(1) if abs(share - 1) <= ROUNDING else share for share in _exact(shares))
        for shares in (xi, zeta)
    )
    prices = [max(dual, Fraction(0)) for dual in _exact(duals)]
    lower, upper = spec.certify(problem, candidates, eta, spec.Predictor(*answers), prices)
    region = spec.disagreement_mass(problem, candidates)
    return at_most(upper - lower, SOLVER_GAP * region, "the duality gap")


def _exact(values: Floats) -> tuple[Fraction, ...]:
    return tuple(map(Fraction, np.asarray(values, dtype=np.float64).tolist()))


SOLVER = solver_agreement(lambda *program: crp.solve_crp(*program))
