"""The loop of the learners that label inside DIS(V), and differ in how they compare hypotheses."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from itertools import count

import numpy as np

from impl.arrays import Counts, Floats, Mask
from impl.learners.deviation import erm_size
from impl.task import Task


@dataclass(frozen=True)
class Epoch:
    candidates: Mask
    region: Mask
    mass: float
    """Of the region, which is DIS of the candidates."""
    size: int
    """About this many labels may be bought."""
    nats: float
    """The epoch may be wrong with probability exp(−nats)."""


Comparison = tuple[int, Floats]
"""A leader, and for each h a bound on err(leader) − err(h). It need only be true of h*."""


def run_epochs(
    task: Task, epsilon: float, delta: float, compare: Callable[[Epoch], Comparison]
) -> int:
    """Drop what the leader beats, until it is within ε of all else. Sizes double unless DIS halves.

    Once that has cost half of what the ERM on DIS(V) needs, take the ERM.
    """
    hypotheses = task.hypotheses
    candidates, mass = np.ones(len(hypotheses), dtype=bool), math.inf
    size = first = math.ceil(math.log(len(hypotheses)) - math.log(delta / 4))
    for k in count(1):
        region = hypotheses.disagreement(candidates)
        earlier, mass = mass, float(task.mass @ region)
        task.report(candidates, mass)
        if mass <= epsilon:
            return int(candidates.argmax())
        size *= 1 if mass <= earlier / 2 else 2
        # An epoch costs about as much as all before it, or less.
        bought = task._transcript.labels
        if 2 * (bought + min(size, bought + first)) >= (
            enough := erm_size(len(hypotheses), epsilon / mass, delta / 2)
        ):
            break
        nats = math.log(2 * k * (k + 1)) - math.log(delta)
        leader, bounds = compare(Epoch(candidates, region, mass, size, nats))
        if bounds[candidates].max() <= epsilon:
            return leader
        candidates = candidates & (bounds >= 0)
    counts = task.draw(enough, region)
    return fewest_mistakes(task, candidates, counts, task.label(counts))[0]


def fewest_mistakes(task: Task, candidates: Mask, counts: Counts, positives: Counts) -> Comparison:
    """The candidate with the fewest mistakes, and how many more each hypothesis makes."""
    mistakes = task.hypotheses.mistakes(counts, positives)
    leader = int(np.where(candidates, mistakes, np.inf).argmin())
    return leader, mistakes - mistakes[leader]


class Stream:
    """A sample of D_X that doubles, and is labelled only where the candidates differ.

    So two candidates differ in mistakes just as they would if all of it had labels.
    """

    def __init__(self, task: Task) -> None:
        self._task, self.size = task, 0
        self.counts, self._positives = np.zeros((2, len(task.mass)), dtype=np.int64)

    def grow(self, epoch: Epoch) -> Comparison:
        more = self.size or epoch.size
        queried = self._task.draw(more) * epoch.region
        self.size += more
        self.counts += queried
        self._positives += self._task.label(queried)
        return fewest_mistakes(self._task, epoch.candidates, self.counts, self._positives)
