"""Margin-based learning under noise (Balcan, Broder and Zhang 2007), for RCN on the sphere.

As in the paper, each round labels a band around the last separator, and moves within a shrinking
ball. Departure: the paper minimises the errors in that ball, which is intractable. Here the step
follows the mean of y·x. The rule is derived and proved in docs/proofs/learners.md.
"""

import math

import numpy as np

from impl.arrays import Floats
from impl.limits import LimitReached
from impl.promises import promises
from impl.sphere import SphereTask, unit

AIM = math.acos(4 / 5)
"""A round finds the direction of the target to within this angle."""
SHRINK = math.sqrt(5 / 4 - math.cos(AIM))
COORDINATES = 10**6
"""In one draw."""
SMALLEST_EPSILON = 1e-12


@promises(assume="rcn:flip=0.1", adapts_to="rcn", domain="sphere")
def noisy_margin(task: SphereTask, epsilon: float, delta: float) -> Floats:
    """Know the target to within an angle A, step A/2 towards it, and so shrink A by a third."""
    from impl.sphere_geometry import band_mass

    if epsilon < SMALLEST_EPSILON:
        raise LimitReached("so thin a band is lost in floating point")
    d, signal = task.dimension, 1 - 2 * (task.assumption.flip or 0.0)
    rounds = max(0, math.ceil(math.log(math.pi * epsilon / AIM) / math.log(SHRINK)))
    nats = math.log(2 * (rounds + 1)) - math.log(delta)
    separator = _mean_direction(task, _sample_size(d, signal, nats), None, 1.0)
    task._end_phase(max(AIM / math.pi, epsilon), 1.0)
    slope = 1 / math.sqrt(4 * (d - 1))
    size = _sample_size(d - 1, signal * (1 - slope**2) ** ((d - 2) / 2), nats)
    for angle in (AIM * SHRINK**done for done in range(rounds)):
        # If the target is nearer than this, a step in any direction will do.
        half_width = math.atan(slope * math.tan((SHRINK - 1 / 2) * angle))
        towards = _mean_direction(task, size, separator, math.sin(half_width))
        separator = unit(math.cos(angle / 2) * separator + math.sin(angle / 2) * towards)
        task._end_phase(max(SHRINK * angle / math.pi, epsilon), float(band_mass(d, half_width)))
    return separator


def _sample_size(m: int, signal: float, nats: float) -> int:
    """For unit vectors z in m dimensions, where the mean of y·z is at least signal·E|z₁| long."""
    mean = signal * math.exp(math.lgamma(m / 2) - math.lgamma((m + 1) / 2)) / math.sqrt(math.pi)
    across = math.sqrt(m + 2 * math.sqrt(m * nats) + 2 * nats)
    return math.ceil((math.sqrt(8 * nats) + across / math.tan(AIM)) ** 2 / (m * mean**2))


def _mean_direction(task: SphereTask, size: int, axis: Floats | None, width: float) -> Floats:
    """The direction of Σ y·z, where z is the direction of x across the axis."""
    total, chunk = np.zeros(task.dimension), max(1, COORDINATES // task.dimension)
    for start in range(0, size, chunk):
        points = task.draw(min(chunk, size - start), near=axis, width=width)
        across = points if axis is None else unit(points - np.outer(points @ axis, axis))
        total += task.label(points) @ across
    if axis is None:
        return unit(total)
    # In the plane the votes can cancel. Any direction across the axis is then as good.
    total = total if np.linalg.norm(total) > 1e-6 else across[0]
    return unit(total - (total @ axis) * axis)
