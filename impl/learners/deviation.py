"""The stopping rules that several learners share: Bernstein's bound, and the size for the ERM."""

import math
import sys

import numpy as np

from impl.arrays import Floats


def erm_size(hypotheses: int, epsilon: float, delta: float) -> int:
    """On this many iid labels, the ERM has excess error at most ε with probability 1 − δ."""
    nats = math.log(hypotheses) - math.log(delta)
    return math.ceil(min(2 * nats / epsilon / epsilon, sys.float_info.max))


def bernstein_bounds(
    gaps: Floats, distances: Floats, variances: Floats, weights: Floats | float, c: float
) -> Floats:
    """The most by which each rival can beat the leader, from n iid comparisons with it.

    For each rival: `gaps` is the observed error less the leader's, `distances` is ρ, `variances`
    bounds one comparison's second moment and `weights` its size. The bound on a given rival fails
    with probability at most exp(−n·c).
    """
    bernstein = np.sqrt(2 * c * variances) + c * weights / 3 - gaps
    return np.asarray(np.minimum(bernstein, distances))
