"""The phase loop that passive learning, DBAL and CBAL share: select, query, prune."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from impl.arrays import Counts, Floats, Mask
from impl.classes.base import narrowed, rough_distances
from impl.learners.race import Race
from impl.task import Task
from impl.transcript import Examples, PhaseDetail, PhaseRecord, Round, examples_of

Selector = Callable[[Task, Mask, Floats, float], ArrayLike]
"""selector(task, candidates, mass, guarantee) gives each point a weight from 0 to 1.

Any two candidates may differ on at most 2·guarantee of the mass that it leaves out.
"""


@dataclass(frozen=True)
class Selection:
    """Where to sample: Γ is `pool` times `weights`, divided by their total φ, which is `mass`."""

    pool: Floats
    guarantee: float
    weights: Floats
    mass: float


class Phase:
    """What a rule works with. It must shrink `candidates` until none is worse than `target`.

    `number` is k, `last` is k₀ and `target` is ε_k = 2⁻ᵏ. `epsilon` and `delta` are the run's.
    `counts` and `positives` hold every label that `query` has bought in this or an earlier phase.
    """

    def __init__(self, task: Task, epsilon: float, delta: float, selector: Selector) -> None:
        self.task, self.epsilon, self.delta = task, epsilon, delta
        # ⌈log₂ 1/ε⌉, read off the exponent so that no rounding can lose a phase.
        self.number, self.last = 0, 1 - math.frexp(epsilon)[1]
        self.target = 1.0
        self.candidates: Mask = np.ones(len(task.hypotheses), dtype=bool)
        self.counts: Counts = np.zeros(len(task.mass), dtype=np.int64)
        self.positives: Counts = np.zeros(len(task.mass), dtype=np.int64)
        self._selector = selector
        self._proved = 1.0
        self._measured: int | None = None
        self._sampled_mass = 0.0
        self._keeps_rounds = task._conditions.keep_rounds
        self._selections: list[Round] = []
        self._rounds: list[Round] = []
        self._answer: int | None = None
        self._batches: list[tuple[int, float, float]] = []
        """What the tight rule keeps of each noiseless batch: its size, φ and leak."""

    def is_done(self) -> bool:
        """Whether what was proved, or the candidates' diameter, already meets the target."""
        # The candidates only shrink, so their number tells whether they have changed.
        if self._proved > self.target and (size := self._size()) != self._measured:
            self._measured = size
            self._proved = min(self._proved, diameter_bound(self.task, self.candidates))
        return self._proved <= self.target

    def select(self, guarantee: float, pool: Floats | None = None) -> Selection:
        """Ask the selector where to sample: in D_X, or in a pool with these masses."""
        pool = self.task.mass if pool is None else pool
        weights = np.asarray(self._selector(self.task, self.candidates, pool, guarantee), float)
        if weights.shape != pool.shape or not math.isfinite(mass := float(pool @ weights)):
            raise ValueError(f"a selector must give a weight to each of the {len(pool)} points")
        selection = Selection(pool, guarantee, weights, mass)
        if self._keeps_rounds:
            self._selections.append(self._round(selection, Examples()))
        return selection

    def query(self, selection: Selection, n: int) -> tuple[Counts, Counts]:
        """Label n iid points of the selection. Returns the counts, and how many were +1."""
        task, weights = self.task, selection.weights
        if selection.pool is not task.mass:
            weights = weights * selection.pool / np.where(task.mass > 0, task.mass, 1)
        counts = task.draw(n, weights)
        positives = task.label(counts)
        self.counts += counts
        self.positives += positives
        self._sampled_mass = self._sampled_mass or selection.mass
        if self._keeps_rounds:
            self._rounds.append(self._round(selection, examples_of(counts, positives)))
        return counts, positives

    def keep(self, candidates: Mask, proved: float = 1.0) -> None:
        """Go on with these candidates. `proved` bounds their excess error, if the rule knows."""
        self.candidates = np.array(candidates, dtype=bool)
        self._proved = min(self._proved, proved)

    @cached_property
    def _race(self) -> Race:
        """What the tight rule keeps of its noisy labels."""
        return Race(self.task.hypotheses, self.task.mass, self.epsilon, self.delta)

    def _finish(self, answer: int) -> None:
        """End the run with a certified answer. The last target is what the survivors have met."""
        self._answer = answer
        if not self.is_done():
            self.target = self._proved

    def _size(self) -> int:
        return int(np.count_nonzero(self.candidates))

    def _round(self, selection: Selection, sample: Examples) -> Round:
        """With copies, since a rule or a selector may go on to write to its arrays."""
        pool, weights = selection.pool.copy(), selection.weights.copy()
        return Round(self.candidates.copy(), pool, float(selection.guarantee), weights, sample)

    def _run(self, rule: "Rule") -> None:
        account = self.task._transcript
        self.number += 1
        self.target = 2.0**-self.number
        self._sampled_mass, self._selections, self._rounds = 0.0, [], []
        labels, earlier = account.labels, account.examples.copy() if self._keeps_rounds else None
        rule(self)
        self.task.report(self.candidates, self.target)
        self._proved = min(self._proved, self.target)
        summary = float(self.target), self._size(), self._sampled_mass, account.labels - labels
        survivors = detail = None
        if earlier is not None:
            survivors, seen = self.candidates.copy(), account.examples.copy()
            steps = tuple(self._selections), tuple(self._rounds)
            detail = PhaseDetail(
                self.number, float(self.epsilon), *steps, seen - earlier, seen, self._answer
            )
        account.phases.append(PhaseRecord(*summary, survivors, detail))


Rule = Callable[[Phase], None]
"""rule(phase) sets the sample sizes and the pruning test of one phase."""


def run_phases(task: Task, epsilon: float, delta: float, selector: Selector, rule: Rule) -> int:
    """Run ⌈log₂ 1/ε⌉ phases, or until the rule certifies an answer."""
    phase = Phase(task, epsilon, delta, selector)
    for _ in range(phase.last):
        phase._run(rule)
        if phase._answer is not None:
            return phase._answer
    # Any survivor would do.
    mistakes = task.hypotheses.mistakes(phase.counts, phase.positives)
    return int(np.where(phase.candidates, mistakes, np.inf).argmin())


def diameter_bound(task: Task, candidates: Mask) -> float:
    """diam(V) is at most P[DIS(V)], and at most the two largest distances to V's majority vote."""
    size = np.count_nonzero(candidates)
    if size < 2:
        return 0.0
    hypotheses, kept, points = narrowed(task.hypotheses, candidates)
    votes = hypotheses.positive_votes(kept.astype(np.float64))
    contested = task.mass[points] * ((votes > 0) & (votes < size))
    majority = np.where(2 * votes > size, np.int8(1), np.int8(-1))
    distances = rough_distances(hypotheses, majority, contested)[kept]
    distances.partition(-2)
    return float(min(contested.sum(), distances[-2] + distances[-1]))
