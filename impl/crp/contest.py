"""The CRP program on the contested points alone, seen from the candidates' majority vote."""

from dataclasses import dataclass

import numpy as np

from impl.arrays import Counts, Floats, Mask, Signs, read_only
from impl.classes.base import HypothesisClass, rough_distances
from impl.crp.predictor import Predictor
from impl.lp import Solver

MARGIN = 1e-12
"""The share of η that is left unspent, so that rounding cannot break the guarantee."""


@dataclass(frozen=True)
class Answers:
    """The share of each contested point that is answered with the majority, and against it."""

    following: Floats
    opposing: Floats


class Contest:
    """Where candidates agree, the predictor answers for free. This is the rest of the program.

    Each candidate dissents from the majority on few points, so in these terms the rows are sparse.
    """

    def __init__(
        self, hypotheses: HypothesisClass, candidates: Mask, mass: Floats, eta: float
    ) -> None:
        self.hypotheses, self.candidates, self.eta = hypotheses, candidates, eta
        self.budget = eta * (1 - 2 * MARGIN)
        self.size = int(np.count_nonzero(candidates))
        votes = hypotheses.positive_votes(candidates.astype(np.float64))
        self.majority: Signs = np.where(2 * votes > self.size, np.int8(1), np.int8(-1))
        self._agreed = (votes == 0) | (votes == self.size)
        self.points = np.flatnonzero(~self._agreed & (mass > 0))
        self.mass: Floats = mass[self.points]
        self.total = float(self.mass.sum())
        self.solver = Solver()

    def dissent(self, hypothesis: int) -> Counts:
        """The contested points, by position, where a hypothesis differs from the majority."""
        return np.flatnonzero((self.hypotheses.row(hypothesis) != self.majority)[self.points])

    def distances(self, labels: Signs, weights: Floats) -> Floats:
        """The weight of the contested points where each candidate differs from `labels`, or −∞."""
        distances = rough_distances(self.hypotheses, labels, self._spread(weights))
        return np.where(self.candidates, distances, -np.inf)

    def errors(self, answers: Answers) -> Floats:
        """The predictor's error if each candidate were the truth, or −∞."""
        net = self.mass * (answers.following - answers.opposing)
        return self.distances(self.majority, net) + float(self.mass @ answers.opposing)

    def coin(self) -> Answers:
        """Answer 2η of the mass by a fair coin. This is feasible whatever the candidates are."""
        half = np.full_like(self.mass, 0.5)
        if self.total > 2 * self.budget:
            half[:] = self.budget / self.total
        return Answers(half, half)

    def made_feasible(self, answers: Answers) -> Answers:
        """Shrink the answers if a sum that loses no digits finds an error too close to η."""
        errors = self.hypotheses.distances(
            self.majority, self._spread(self.mass * answers.following)
        )
        errors += self.hypotheses.distances(
            -self.majority, self._spread(self.mass * answers.opposing)
        )
        worst = errors[self.candidates].max()
        if worst <= self.eta * (1 - MARGIN):
            return answers
        scale = self.budget / worst
        return Answers(answers.following * scale, answers.opposing * scale)

    def predictor(self, answers: Answers, duals: Floats) -> Predictor:
        """The answers on every point. On a contested point of mass zero, it abstains."""
        # One of the two subtractions is exact, so the two shares never total more than 1.
        following = np.minimum(answers.following, 1 - answers.opposing)
        opposing = np.minimum(answers.opposing, 1 - following)
        following, opposing = self._spread(following) + self._agreed, self._spread(opposing)
        plus = self.majority > 0
        gamma = 1 - (following + opposing)
        return Predictor(
            xi=read_only(np.where(plus, following, opposing)),
            zeta=read_only(np.where(plus, opposing, following)),
            gamma=read_only(gamma),
            duals=read_only(duals),
            abstention=float(self.mass @ gamma[self.points]),
        )

    def _spread(self, values: Floats) -> Floats:
        spread = np.zeros(len(self.majority))
        spread[self.points] = values
        return spread
