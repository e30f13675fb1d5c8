"""Check the input, settle the programs that have a closed form, and pass on the others."""

import math
from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from impl.arrays import Floats, Mask, as_floats
from impl.classes.base import HypothesisClass
from impl.classes.table import as_class
from impl.crp.cells import solve_whole
from impl.crp.contest import Answers, Contest
from impl.crp.generation import generate
from impl.crp.predictor import Predictor
from impl.lp import solving

GAP = 1e-9
"""The duality gap, relative to P[DIS(V)], at which a program counts as solved."""

WHOLE_CELLS = 256
"""A program with this few candidates × contested points is solved whole, in one round."""

NEGLIGIBLE = 1e-12
"""A duality gap of this share of P[DIS(V)] is rounding."""


def solve_crp(
    predictions: HypothesisClass | ArrayLike,
    mass: ArrayLike,
    eta: float,
    *,
    candidates: ArrayLike | None = None,
) -> Predictor:
    """The predictor that abstains least, with error at most η whichever candidate is the truth.

    `predictions` is a class, or a hypotheses × points array of ±1. `mass` weighs the points, and is
    not normalised. `candidates` is a boolean mask over the hypotheses, all of them by default.
    """
    hypotheses = as_class(predictions)
    size, points = hypotheses.shape
    weights = as_floats(mass, "mass")
    if weights.shape != (points,):
        raise ValueError(f"mass must hold one number for each of the {points} points")
    if not (weights.min() >= 0 and weights.sum() < math.inf):
        raise ValueError("mass must be finite and non-negative")
    mask = np.ones(size, dtype=bool) if candidates is None else np.asarray(candidates)
    if mask.dtype != bool or mask.shape != (size,):
        raise ValueError(f"candidates must be a boolean mask over the {size} hypotheses")
    if not mask.any():
        raise ValueError("there must be at least one candidate")
    return solve(hypotheses, mask, weights, as_guarantee(eta))


def as_guarantee(eta: float) -> float:
    guarantee = as_floats(eta, "eta")
    if guarantee.ndim or not 0 <= guarantee < math.inf:
        raise ValueError(f"eta must be one finite, non-negative number, not {eta!r}")
    return float(guarantee)


def solve(
    hypotheses: HypothesisClass,
    candidates: Mask,
    mass: Floats,
    eta: float,
    likely_rows: Iterable[int] = (),
    gap: float = GAP,
) -> Predictor:
    """`solve_crp` on checked input. `likely_rows` are hypotheses that bound a similar program."""
    contest = Contest(hypotheses, candidates, mass, eta)
    duals = np.zeros(len(hypotheses))
    if contest.total <= 2 * contest.budget:
        return contest.predictor(contest.coin(), duals)
    if eta * contest.size <= NEGLIGIBLE * contest.total:
        return contest.predictor(contest.coin(), duals + candidates)

    majority = Answers(np.ones_like(contest.mass), np.zeros_like(contest.mass))
    errors = contest.errors(majority)
    farthest = int(errors.argmax())
    if errors[farthest] <= contest.budget:
        return contest.predictor(contest.made_feasible(majority), duals)

    # diam(V) − 2η ≤ Φ ≤ P[DIS(V)] − 2η, so two candidates that differ everywhere settle it.
    labels = hypotheses.row(farthest)
    opposite = int(contest.distances(labels, contest.mass).argmax())
    alike = (hypotheses.row(opposite) == labels)[contest.points]
    if contest.mass @ alike <= NEGLIGIBLE * contest.total:
        duals[[farthest, opposite]] = 1
        return contest.predictor(contest.coin(), duals)

    with solving():
        if contest.size * len(contest.mass) <= WHOLE_CELLS:
            answers, duals = solve_whole(contest)
        else:
            first = [farthest, opposite, *(row for row in likely_rows if candidates[row])]
            answers, duals = generate(contest, first, errors, gap)
    return contest.predictor(contest.made_feasible(answers), duals)
