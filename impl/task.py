"""The oracle that a learner talks to."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from impl.answers import Scoring
from impl.arrays import Counts, Mask, Signs
from impl.assumption import Assumption
from impl.coins.generator import own_coins
from impl.coins.subsampling import SubsamplingSampler
from impl.limits import MAX_CALLS, MAX_DRAW, STREAM_POINTS_PER_CALL, LimitReached
from impl.problem import Problem
from impl.sampler import Sampler
from impl.tilt import Tilt, tilted_laws
from impl.tilted_sampler import TiltedSampler
from impl.transcript import Noted, Reported, Transcript, examples_of


@dataclass(frozen=True)
class Conditions:
    """How a run is set up and watched."""

    assumption: Assumption
    max_calls: int = MAX_CALLS
    keep_rounds: bool = False
    watch_disagreement: bool = False
    tilt: Tilt | None = None
    """The law that the task and its coins follow, if it is not the problem's own."""
    scoring: Scoring = Scoring()  # noqa: RUF009


class BaseTask(ABC):
    """What every task does: keep the account, and separate the learner's coins from nature's."""

    def __init__(self, conditions: Conditions, seed: int) -> None:
        self.assumption = conditions.assumption
        self._conditions = conditions
        self._seed = seed
        self._nature = np.random.default_rng((0, seed))
        self._transcript = Transcript()

    @cached_property
    def rng(self) -> np.random.Generator:
        """The learner's own coins."""
        return own_coins(self._seed, self._conditions.tilt, self._transcript)

    def note(self, **values: float) -> None:
        """Record numbers of your own, for the lemmas that `verify` checks."""
        self._count_call()
        for name, value in values.items():
            number = np.asarray(value)
            if number.ndim or not isinstance(number.item(), Real):
                raise ValueError(f"the note {name} must be one number, not {value!r:.60}")
            self._transcript.notes.append(Noted(name, number.item(), len(self._transcript.reports)))

    @abstractmethod
    def _excess(self, answer: object) -> float:
        """The true excess error of an answer, or InvalidAnswerError."""

    def _abstention(self, answer: object) -> float:
        """The probability that a valid answer abstains."""
        return 0.0

    def _count_call(self) -> None:
        self._transcript.calls += 1
        if self._transcript.calls > self._conditions.max_calls:
            raise LimitReached(f"it had not ended after {self._conditions.max_calls:,} calls")


def draw_size(n: Any) -> int:
    """A number of draws as an int. numpy would truncate 2.5 silently."""
    if n > MAX_DRAW:
        raise LimitReached(f"it asked for more than {MAX_DRAW:.0e} draws at once")
    if not n >= 0 or n != int(n):
        raise ValueError(f"the number of draws must be a whole number, at least 0, not {n!r}")
    return int(n)


class Task(BaseTask):
    """A learner's view of a finite problem. A sample is a vector of counts over the points."""

    def __init__(self, problem: Problem, conditions: Conditions, seed: int) -> None:
        super().__init__(conditions, seed)
        self.hypotheses = problem.hypotheses
        self.mass = problem.mass
        self.features = problem.features
        self._problem = problem
        laws = tilted_laws(problem, conditions.tilt) if conditions.tilt else None
        tilted = SubsamplingSampler if laws and laws.tilts_coins else TiltedSampler
        self._sampler = self._transcript.sampler = (
            tilted(laws, self._nature) if laws else Sampler(problem, self._nature)
        )
        self._asked = self._transcript.asked = np.zeros(len(self.mass))
        self._can_stray = conditions.watch_disagreement or not self.mass.all()
        self._watched: Mask | None = None
        if conditions.watch_disagreement:
            self._watched = self.hypotheses.disagreement(np.ones(len(self.hypotheses), dtype=bool))

    @property
    def predictions(self) -> Signs:
        """The class as a read-only table of ±1, hypotheses × points."""
        self._transcript.reads_table = True
        return self._problem.predictions

    @property
    def vc_dimension(self) -> int:
        """An upper bound on d, at least 1."""
        return self.hypotheses.vc_dimension

    def draw(self, n: int, weights: ArrayLike | None = None) -> Counts:
        """Counts of n iid points from D_X, reweighted by `weights` and renormalised. Free."""
        self._count_call()
        n = draw_size(n)
        counts = np.zeros(len(self.mass), dtype=np.int64)
        if n == 0:
            return counts
        mass = self.mass if weights is None else self.mass * self._per_point(weights, "weights")
        # multinomial gives its remainder to the last cell, even one of probability 0.
        points = mass.nonzero()[0]
        shares = mass[points]
        total = shares.sum()
        if not 0 < total < np.inf or shares.min() < 0:
            raise ValueError(
                "cannot draw from a region of no mass"
                if points.size == 0
                else "weights must be finite and non-negative"
            )
        counts[points] = self._sampler.draw(n, points, shares / total)
        return counts

    def label(self, counts: ArrayLike) -> Counts:
        """How many of counts[x] fresh labels at each point are +1. Costs counts.sum()."""
        self._count_call()
        given = self._per_point(counts, "counts")
        points = given.nonzero()[0]
        positives = np.zeros(len(self.mass), dtype=np.int64)
        if points.size == 0:
            return positives
        asked = given[points]
        if asked.sum(dtype=np.float64) > MAX_DRAW:
            raise LimitReached(f"it asked for more than {MAX_DRAW:.0e} labels at once")
        if not asked.min() > 0 or (asked.dtype.kind == "f" and (asked % 1).any()):
            raise ValueError("counts must be whole numbers, at least 0")
        asked = asked.astype(np.int64, copy=False)
        if self._can_stray:
            self._note_strays(points)
        self._transcript.labels += int(asked.sum())
        self._asked[points] += asked
        positives[points] = self._sampler.labels(points, asked)
        if self._conditions.keep_rounds:
            self._transcript.examples.update(examples_of(given.astype(np.int64), positives))
        return positives

    def stream(self) -> Iterator[int]:
        """An endless stream of iid points from D_X. Free."""
        while True:
            self._count_call()
            yield from self._sampler.stream(STREAM_POINTS_PER_CALL)

    def ask(self, point: int) -> int:
        """One fresh ±1 label at a point."""
        self._count_call()
        if not isinstance(point, int | np.integer) or not 0 <= point < len(self.mass):
            raise ValueError(f"a point is an index from 0 to {len(self.mass) - 1}, not {point!r}")
        point = int(point)
        if not self.mass[point] or (self._watched is not None and not self._watched[point]):
            self._note_strays(np.array([point]))
        self._transcript.labels += 1
        self._asked[point] += 1
        label = 1 if self._sampler.is_positive(point) else -1
        if self._conditions.keep_rounds:
            self._transcript.examples[point, label] += 1
        return label

    def report(self, candidates: ArrayLike, excess: float) -> None:
        """Promise that this mask holds an optimal hypothesis, and none of larger excess error."""
        self._count_call()
        given = np.asarray(candidates)
        mask = given.astype(bool)
        if given.shape != (len(self.hypotheses),) or (
            given.dtype != bool and (given != mask).any()
        ):
            raise ValueError(f"candidates must be a mask over {len(self.hypotheses)} hypotheses")
        if np.isnan(excess := float(excess)):
            raise ValueError("the reported excess error must be a number, not NaN")
        self._transcript.reports.append(Reported(mask, excess, self._transcript.labels))
        self._sampler.end_phase()
        if self._watched is not None:
            self._watched = self.hypotheses.disagreement(mask)

    def _per_point(self, values: ArrayLike, name: str) -> "np.ndarray[Any, Any]":
        array = np.asarray(values)
        if array.shape != self.mass.shape:
            raise ValueError(
                f"{name} must have one entry for each of the {len(self.mass)} points, "
                f"not the shape {array.shape}"
            )
        return array.astype(np.float64) if array.dtype == object else array

    def _note_strays(self, points: Counts) -> None:
        account = self._transcript
        if account.outside_support is None and (strays := points[self.mass[points] == 0]).size:
            account.outside_support = int(strays[0])
        watching = self._watched is not None and account.outside_disagreement is None
        if watching and (strays := points[~np.asarray(self._watched)[points]]).size:
            account.outside_disagreement = int(strays[0])

    def _excess(self, answer: object) -> float:
        return self._conditions.scoring.excess(self._problem, answer)

    def _abstention(self, answer: object) -> float:
        return self._conditions.scoring.abstention(self._problem, answer)
