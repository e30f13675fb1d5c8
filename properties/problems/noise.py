"""Why a problem lies outside a noise model, found in floats and with no table."""

from decimal import ROUND_CEILING, Context

import numpy as np

from impl.arrays import Counts, Floats
from impl.assumption import Assumption
from impl.problem import TIE, Problem
from properties.core.tolerances import ROUNDING


def noise_fault(problem: Problem, assumption: Assumption) -> str | None:
    """What keeps a finite problem out of a noise model, or None if it lies inside."""
    if assumption.name == "agnostic":
        return None
    points = problem.mass.nonzero()[0]
    says_plus = problem.hypotheses.row(problem.best) > 0
    flips = np.where(says_plus, 1 - problem.positive, problem.positive)[points]
    if assumption.name == "realizable" and flips.any():
        return f"the best hypothesis has error {problem.best_error:.4g}, not 0"
    if flips.max() >= 0.5:
        return (
            f"the best hypothesis is wrong on point {points[flips.argmax()]} with probability "
            f"{flips.max():.4g}, and the model needs less than 1/2 everywhere"
        )
    if assumption.beta is not None and assumption.c is not None:
        return _tsybakov_fault(problem.mass[points], 0.5 - flips, assumption.beta, assumption.c)
    return _rate_fault(points, flips, assumption.flip or 0.0)


def _rate_fault(points: Counts, flips: Floats, allowed: float) -> str | None:
    # 1 − p is only as accurate as p, however small it is.
    if flips.max() - flips.min() > TIE:
        return (
            f"labels are flipped at the rate {flips.min():.12g} on point {points[flips.argmin()]} "
            f"and {flips.max():.12g} on point {points[flips.argmax()]}, not at one rate"
        )
    if flips.min() > allowed + TIE:
        return f"labels are flipped at the rate {flips.min():.12g}, more than {allowed:.12g}"
    return None


def _tsybakov_fault(mass: Floats, margins: Floats, beta: float, c: float) -> str | None:
    order = margins.argsort()
    with np.errstate(divide="ignore", over="ignore"):
        least = (mass[order].cumsum() / (margins[order] + TIE) ** (1 / beta)).max()
    if least <= c * (1 + len(mass) * TIE + float(ROUNDING)):
        return None
    enough = float(Context(prec=6, rounding=ROUND_CEILING).create_decimal(least))
    return f"too many labels are nearly coin flips: at beta={beta:g} it needs c ≥ {enough:g}"
