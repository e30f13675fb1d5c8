"""The separator of widest margin, and how many iid examples it needs."""

import math
from bisect import bisect_left

import numpy as np

from impl.arrays import Floats
from impl.limits import MAX_DRAW, LimitReached
from impl.lp import solving
from impl.sphere import SphereTask, unit

SEPARATED = 0.999
"""A fit must reach this share of its margin on every example, or rounding has taken over."""
STEPS_PER_DIMENSION = 100
"""Far more steps than the solver takes. Its own limit is very low for a few examples."""


def labelled(task: SphereTask, points: Floats) -> Floats:
    """The examples y·x as rows: w is right on those whose product with it is positive."""
    return points * task.label(points)[:, None]


def widest_separator(task: SphereTask, examples: Floats) -> Floats:
    """The unit w whose least product with an example is greatest.

    It points at the nearest point of the examples' convex hull, which non-negative least squares
    finds.
    """
    from scipy.optimize import nnls

    lifted = np.vstack([np.ones(len(examples)), examples.T])
    with solving():
        steps = STEPS_PER_DIMENSION * len(lifted)
        weights, _ = nnls(lifted, np.eye(1, len(lifted))[0], maxiter=steps)
    # Summing the support would cancel to a tiny vector. Solving for equal margins on it does not.
    support = examples[weights > 0]
    separator = np.linalg.lstsq(support, np.ones(len(support)))[0]
    if (examples @ separator).min() >= SEPARATED:
        return unit(separator)
    if task.assumption.name == "realizable":
        raise LimitReached("the margin of its examples is too small for floating point")
    raise ValueError("no halfspace fits the labels, and this learner is for the realizable case")


def sample_size(dimension: int, epsilon: float, delta: float) -> int:
    """The least n with P[Binomial(n, ε) < d] ≤ δ, or else one more than a task ever draws.

    The widest separator of that many iid examples errs more than ε with probability at most δ,
    since it solves a convex program in d variables (Campi and Garatti 2008; not proved here).
    """
    from scipy.special import betaincc

    def is_enough(n: int) -> bool:
        return bool(betaincc(dimension, float(n - dimension + 1), epsilon) <= delta)

    return bisect_left(range(MAX_DRAW + 1), True, lo=dimension, key=is_enough)


def phase_targets(epsilon: float) -> list[float]:
    """ε_k for k = 1 … ⌈log₂ 1/ε⌉: each is half the one before, and the last is ε."""
    return [math.ldexp(epsilon, k) for k in range(-math.frexp(epsilon)[1], -1, -1)]
