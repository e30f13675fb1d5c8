"""CAL (Cohn, Atlas and Ladner 1994) and DBAL (Zhang 2017) for halfspaces, with noiseless labels.

Both read the passive learner's sample, and label only its points in DIS(V). The others cannot move
the widest separator, so both return the passive learner's answer and have its guarantee:
docs/proofs/learners.md has the proof. Departure: DBAL's phases extend one sample, not fresh
ones.
"""

import math
from collections.abc import Callable

import numpy as np

from impl.arrays import Floats
from impl.learners.halfspaces.separator import (
    labelled,
    phase_targets,
    sample_size,
    widest_separator,
)
from impl.learners.halfspaces.version_space import VersionSpace
from impl.promises import promises
from impl.sphere import SphereTask
from impl.task import draw_size


@promises(assume="realizable", domain="sphere")
def cal(task: SphereTask, epsilon: float, delta: float) -> Floats:
    """Shrink V after each label."""
    return _follow_sample(task, epsilon, delta, VersionSpace.add)


@promises(assume="realizable", domain="sphere")
def dbal(task: SphereTask, epsilon: float, delta: float) -> Floats:
    """Shrink V after each phase."""
    return _follow_sample(task, epsilon, delta, lambda space, example: None)


def _follow_sample(
    task: SphereTask, epsilon: float, delta: float, update: Callable[[VersionSpace, Floats], None]
) -> Floats:
    from impl.sphere_geometry import band_mass

    # The first d points are linearly independent, so each is in DIS.
    seen = dimension = task.dimension
    examples = labelled(task, task.draw(seen))
    center = widest_separator(task, examples)
    for target in phase_targets(epsilon):
        space = VersionSpace(examples, center)
        batch = draw_size(sample_size(dimension, target, delta)) - seen
        # Only the part of the batch that falls in a band around DIS(V) need ever be drawn.
        in_band = task.rng.binomial(batch, band_mass(dimension, math.asin(space.width)))
        points = task.draw(int(in_band), near=center, width=space.width)
        new = []
        for point in points[space.may_disagree(points)]:
            if space.disagrees(point):
                new.append(point * task.ask(point))
                update(space, new[-1])
        # An example that the whole box fits constrains nothing.
        examples = np.vstack([examples[space.may_disagree(examples)], *new])
        center, seen = widest_separator(task, examples), seen + batch
        task._end_phase(target, len(new) / max(batch, 1))
    return center
