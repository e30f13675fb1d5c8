"""The inner steps of the built-in CRP solver, on programs small enough to judge exactly."""

from fractions import Fraction

import numpy as np
from hypothesis import strategies as st

import spec
from impl.crp import Predictor
from impl.crp.contest import Answers, Contest
from impl.crp.generation import generate
from impl.crp.solve import GAP
from properties.checking.suites.solver import SOURCE, is_certified
from properties.checking.universal import holds_for
from properties.core.comparisons import Comparison, all_of, at_most
from properties.core.tolerances import SOLVER_GAP
from properties.problems.conversion import to_fast
from properties.problems.strategies import seeds

_SHAPES = st.sampled_from([(9, 30), (5, 12), (60, 12), (7, 80)])
_ETAS = st.sampled_from([Fraction(1, 16), Fraction(1, 4), Fraction(1, 256), Fraction(3, 8)])


def _contest(shape: tuple[int, int], eta: Fraction, seed: int) -> tuple[spec.Problem, Contest]:
    """A biased random table with repeated rows, where the majority is a poor guide."""
    rng = np.random.default_rng(seed)
    rows = np.where(rng.random(shape) < rng.random((shape[0], 1)), 1, -1)
    table = rows[rng.integers(shape[0], size=shape[0]) ** 2 // shape[0]]
    mass = [
        Fraction(n, 1024) for n in rng.multinomial(1024, rng.dirichlet([1] * shape[1])).tolist()
    ]
    problem = spec.Problem(tuple(mass), tuple(mass), tuple(map(tuple, table.tolist())))
    fast = to_fast(problem)
    return problem, Contest(fast.hypotheses, np.ones(len(table), bool), fast.mass, float(eta))


@holds_for(_SHAPES, _ETAS, seeds(), source=SOURCE, cases=50)
def added_rows_reach_the_optimum(shape: tuple[int, int], eta: Fraction, seed: int) -> Comparison:
    """The rounds that add rows and split cells end at a certified optimum, from any first row."""
    problem, contest = _contest(shape, eta, seed)
    if contest.total <= 2 * contest.budget:
        return all_of([])
    answers, duals = generate(contest, [seed % shape[0]], np.zeros(shape[0]), GAP)
    found = contest.predictor(contest.made_feasible(answers), duals)
    return is_certified(problem, problem.hypotheses, eta, found.xi, found.zeta, found.duals)


@holds_for(_SHAPES, _ETAS, st.sampled_from([1e-13, 0.5, 1e-15, 1e-9]), seeds(), cases=30)
def rounding_never_breaks_the_guarantee(
    shape: tuple[int, int], eta: Fraction, surplus: float, seed: int
) -> Comparison:
    """Answers that err more than η, however little, are shrunk just until they are feasible."""
    problem, contest = _contest(shape, eta / 4, seed)
    shares, duals = np.random.default_rng(seed).random((2, len(contest.mass))) / 2, np.zeros(1)

    def worst(found: Predictor) -> Fraction:
        exact = spec.Predictor(*(tuple(map(Fraction, s.tolist())) for s in (found.xi, found.zeta)))
        return max(spec.predictor_error(problem, exact, h) for h in set(problem.hypotheses))

    if (error := worst(contest.predictor(Answers(*shares), duals))) < eta / 2:
        return all_of([])
    given = Answers(*(shares * float(eta / 4 / error) * (1 + surplus)))
    error = worst(contest.predictor(contest.made_feasible(given), duals))
    return at_most(error, eta / 4, "its error") and at_most(eta / 4 * (1 - SOLVER_GAP), error)


ROUNDS = (added_rows_reach_the_optimum, rounding_never_breaks_the_guarantee)
