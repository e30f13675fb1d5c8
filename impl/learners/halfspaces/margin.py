"""Margin-based active learning (Balcan and Long, COLT 2013, Algorithm 1), for noiseless labels.

This is CBAL with the band around the last separator as its abstention region. The rule has the
paper's form. **Its constants C₁ and C₂ are empirical**: `verify` supports them, and nothing proves
them. The band is divided by √d, as the paper's distribution is isotropic.
"""

import math

import numpy as np

from impl.arrays import Floats
from impl.learners.halfspaces.separator import labelled, phase_targets, widest_separator
from impl.promises import promises
from impl.sphere import SphereTask

C1, C2 = 3, 2


@promises(assume="realizable", domain="sphere")
def margin(task: SphereTask, epsilon: float, delta: float) -> Floats:
    """Label a fixed number of points in a band, fit all labels so far, and halve the band."""
    from impl.sphere_geometry import band_mass

    dimension, targets = task.dimension, phase_targets(epsilon)
    examples, separator = np.empty((0, dimension)), None
    for done, target in enumerate(targets):
        width = 1.0 if separator is None else min(C1 * target / math.sqrt(dimension), 1.0)
        size = math.ceil(C2 * (dimension + math.log(len(targets) - done) - math.log(delta)))
        points = task.draw(size, near=separator, width=width)
        examples = np.vstack([examples, labelled(task, points)])
        separator = widest_separator(task, examples)
        task._end_phase(target, float(band_mass(dimension, math.asin(width))))
    return np.asarray(separator)
