"""An alternative is a law of the labels that shares no good answer with the problem's own."""

import math
from collections.abc import Callable

import numpy as np

from impl.arrays import Floats
from impl.classes.base import rough_distances
from impl.problem import Problem

SLACK, SLACK_PER_POINT = 1e-13, 1e-15
"""More than the rounding of an excess error, so that two problems surely share no answer."""


def slack(problem: Problem) -> float:
    """A running sum over the points may round the same way at each of them."""
    return SLACK + SLACK_PER_POINT * len(problem.mass)


def answer_test(problem: Problem, epsilon: float) -> Callable[[Floats], bool]:
    """A test of whether another P[Y = +1 | x] is an alternative."""
    star = problem.hypotheses.row(problem.best)
    good = np.flatnonzero(problem.excess_errors <= epsilon + SLACK)

    def shares_no_answer(other: Floats) -> bool:
        gaps = rough_distances(problem.hypotheses, star, problem.mass * (2 * other - 1) * star)
        return bool(gaps[good].min() - gaps.min() > epsilon + slack(problem))

    return shares_no_answer


def divergence_row(own: Floats, other: Floats, delta: float) -> Floats:
    """The row a for which a sound learner has Σ a·E[labels at x] ≥ 1: KL over kl(δ, 1 − δ)."""
    from scipy.special import rel_entr

    divergence = np.abs(rel_entr(own, other) + rel_entr(1 - own, 1 - other))
    # The sum above cancels if the two are close, but it is never above the χ² divergence.
    with np.errstate(divide="ignore", invalid="ignore"):
        chi_square = np.nan_to_num((own - other) ** 2 / (other * (1 - other)), posinf=np.inf)
    divergence = np.where(chi_square < 1e-8, chi_square, divergence * (1 + 1e-6))
    return np.asarray(divergence / ((1 - 2 * delta) * (math.log1p(-delta) - math.log(delta))))
