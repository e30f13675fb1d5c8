"""Tilted laws, under which a rival of h* looks better than it is.

On the points where the rival differs from h*, the chance of an example is multiplied by e^−λ if
its label agrees with h*, and by e^λ if not. docs/proofs/change-of-measure.md has the argument.
"""

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Literal, NamedTuple

import numpy as np

from impl.arrays import Counts, Floats, Mask
from impl.problem import Problem

LARGEST_EXPONENT = 30.0
"""The largest |λ|. Without noise it all but removes the rival's errors from the samples."""
ROUNDING = 1e-14
"""ln(dQ/dP) is raised by this share of its terms' sizes, so rounding can only lower a weight."""
ALIKE = 1.05
FEW_RIVALS = 4
DENSE_CELLS = 2_000_000
"""Up to this size the rivals' regions are a matrix. It also bounds the arrays kept for plans."""


class Plan(NamedTuple):
    """How far to tilt, from stage `start` until just before stage `stop`.

    At strength 1 the rival ties with h*, and at 2 they change places. Below 0 the rival's errors
    come up more often.
    """

    strength: float
    start: int = 0
    stop: float = math.inf
    coins: float = 0
    """The strength on the learner's own picks among the points. Below 0, on those that it leaves.

    If it uses a share s of a sample, the likeliest way to fail has the `strength` s. So that is
    also the plan's guess at the share, where the coins do not tell it.
    """


class Shift(NamedTuple):
    """Move the learner's random numbers, from place `start` until just before place `stop`.

    Their sum moves by about `strength` standard deviations.
    """

    strength: float
    start: int
    stop: int

    @property
    def per_place(self) -> float:
        return self.strength / math.sqrt(self.stop - self.start)


@dataclass(frozen=True)
class Tilt:
    """A mixture: each run follows one plan for one rival, and one shift, all picked at random."""

    plans: tuple[Plan, ...]
    above: float
    """The rivals have more excess error than this, if any hypothesis has."""
    nats: float
    """A plan ends early once the data are about e^nats times likelier under it."""
    depth: float = 0
    """Which of their excess errors sets λ: from 0, the smallest, to 1."""
    rivals: Literal["one", "alike", "all"] = "alike"
    """The first rival with that excess error, those with about as much, or all."""
    moves_mass: bool = True
    """If not, only the labels are tilted."""
    by_phase: bool = False
    """Whether the plans count phases in place of stages."""
    by_batch: bool = False
    """If so, only batches of labels are tilted, and a strength is the nats spent on each."""
    shifts: tuple[Shift, ...] = ()
    by_call: bool = False
    """Whether the places of the shifts are calls to the generator, and not single numbers."""
    alternates: bool = False
    """Whether every other call is shifted the other way."""
    cut: float | None = None
    """If given, a uniform number is shifted only in its chance of falling below this."""


class LabelLaws(NamedTuple):
    """For each plan and point: Q[Y = +1], and ln(dQ/dP) of a label +1 and of a label −1."""

    positive: Floats
    log_plus: Floats
    log_minus: Floats


class TiltedLaws:
    """The members of a mixture on one problem. Arrays are plans × `points`, or plans × rivals."""

    def __init__(self, problem: Problem, tilt: Tilt, rivals: Counts, lead: int) -> None:
        self.problem, self.tilt, self.rivals, hypotheses = problem, tilt, rivals, problem.hypotheses
        self.truth = hypotheses.row(problem.best)
        members = np.isin(np.arange(len(hypotheses)), [problem.best, *rivals])
        self.points = np.flatnonzero(hypotheses.disagreement(members) & (problem.mass > 0))
        self.places = np.full(len(problem.mass), -1)
        self.places[self.points] = np.arange(len(self.points))
        size = len(tilt.plans) * max(len(self.points), len(rivals))
        self.plans = tilt.plans[:: math.ceil(size / DENSE_CELLS)]
        self._strengths, self.starts, self.stops, coins = np.array(self.plans).T[:, :, None]
        self.tilts_coins, self.avoids_the_rest = bool(coins.any()), coins < 0
        shares = np.where(abs(self._strengths - 0.5) < 0.5, self._strengths, 0.5)
        self.cuts = np.where(self.avoids_the_rest, 1 - shares, shares)
        self.boundaries = {end for plan in self.plans for end in (plan.start, plan.stop)}
        self.nats = tilt.nats + math.log(len(self.plans) * len(rivals))

        self._is_plus = self.truth[self.points] > 0
        self._plus = plus = problem.positive[self.points]
        self._right, self._wrong = np.where(self._is_plus, [plus, 1 - plus], [1 - plus, plus])
        self._lead = self.region(lead)
        mass = problem.mass[self.points] * self._lead
        tie = (math.log(mass @ self._right) - math.log(max(mass @ self._wrong, 1e-300))) / 2
        exponents = np.array(
            [[0 if tilt.by_batch else exponent_of(plan.strength, tie)] for plan in self.plans]
        )
        self.labels, totals = self._label_laws(exponents)
        self.log_mass = totals if tilt.moves_mass else np.zeros_like(totals)
        self._coin_exponents = np.array([[exponent_of(abs(p.coins), tie)] for p in self.plans])

    def coin_factors(self, label: int) -> Floats:
        """ln of the factor on the odds of picking an example with this label, or 0 for any."""
        if label:
            factors = np.where(self._is_plus == (label > 0), -1, 1) * self._coin_exponents
        else:
            factors = self._unlabelled_coin_factors
        return np.asarray(np.where(self.avoids_the_rest, -factors, factors))

    def batch_labels(self, counts: Floats) -> LabelLaws:
        """The laws for a batch with so many labels at each of `points`."""
        if not self.tilt.by_batch:
            return self.labels
        # The divergence of the batch is about λ²/2 times the variance of the rival's mistakes.
        variance = 4 * float((counts * self._lead) @ (self._right * self._wrong))
        exponents = np.sqrt(2 * np.abs(self._strengths) / max(variance, 1e-3))
        return self._label_laws(np.minimum(exponents, LARGEST_EXPONENT))[0]

    def region(self, hypothesis: int) -> Mask:
        """Which of `points` it labels differently from h*."""
        return np.asarray((self.problem.hypotheses.row(hypothesis) != self.truth)[self.points])

    def sums(self, values: Floats, *, inside: bool = True) -> Floats:
        """Add each row of values over each rival's region, or over the rest of `points`."""
        if self._regions is not None:
            return values @ (self._regions if inside else 1 - self._regions)
        weights, labels = np.zeros(len(self.truth)), self.truth if inside else -self.truth
        totals = np.empty((len(values), len(self.rivals)))
        for row, total in zip(values, totals, strict=True):
            weights[self.points] = row
            total[:] = self.problem.hypotheses.distances(labels, weights)[self.rivals]
        return totals

    def log_normalizers(self, shares: Floats, rest: float, log_mass: Floats) -> Floats:
        """ln of the total tilted mass, given the shares of `points` and that of the rest."""
        change = self.sums(shares * np.expm1(log_mass))
        if change.min() > -0.5:
            return np.log1p(change)
        # 1 + change would lose a total that is nearly zero.
        outside = rest + self.sums(shares[None], inside=False)
        direct = np.log(outside + self.sums(shares * np.exp(log_mass)))
        return np.where(change > -0.5, np.log1p(np.maximum(change, -0.5)), direct)

    def _label_laws(self, exponents: Floats) -> tuple[LabelLaws, Floats]:
        """With them, ln of the factor by which the tilt multiplies each point's mass."""
        totals = log_total(self._right, self._wrong, exponents)
        towards_plus = np.where(self._is_plus, -exponents, exponents)
        log_plus, log_minus = towards_plus - totals, -towards_plus - totals
        positive = np.where(self._plus < 1, np.minimum(self._plus * np.exp(log_plus), 1), 1)
        return LabelLaws(positive, log_plus, log_minus), totals

    @cached_property
    def _unlabelled_coin_factors(self) -> Floats:
        return log_total(self._right, self._wrong, self._coin_exponents)

    @cached_property
    def stream_normalizers(self) -> Floats:
        mass = self.problem.mass
        rest = float(mass[self.places < 0].sum())
        return self.log_normalizers(mass[self.points], rest, self.log_mass)

    @cached_property
    def _regions(self) -> Floats | None:
        if math.prod(self.problem.hypotheses.shape) <= DENSE_CELLS:
            differ = (self.problem.predictions[self.rivals] != self.truth)[:, self.points]
            return np.asarray(differ.T, dtype=float)
        if len(self.rivals) > FEW_RIVALS:
            return None
        return np.array([self.region(rival) for rival in self.rivals.tolist()], dtype=float).T


@lru_cache(maxsize=16)
def tilted_laws(problem: Problem, tilt: Tilt) -> TiltedLaws | None:
    """None if there is no plan, or if every hypothesis is optimal, so that there is no rival."""
    excess = problem.excess_errors
    if not (tilt.plans and excess.any()):
        return None
    eligible = excess > tilt.above if excess.max() > tilt.above else excess == excess.max()
    gaps = np.unique(excess[eligible])
    gap = gaps[round(tilt.depth * (len(gaps) - 1))]
    lead = int((excess == gap).argmax())
    by_kind = {
        "one": np.arange(len(excess)) == lead,
        "alike": eligible & (excess >= gap / ALIKE) & (excess <= gap * ALIKE),
        "all": eligible,
    }
    return TiltedLaws(problem, tilt, np.flatnonzero(by_kind[tilt.rivals]), lead)


def log_weight_of(ratios: Floats) -> float:
    """ln(dP/dQ) for the even mixture Q of some laws, given ln(dQᵢ/dP) for each."""
    top = float(ratios.max())
    return -top - math.log(np.exp(ratios - top).mean())


def exponent_of(strength: float, tie: float) -> float:
    """λ. Up to strength 1 it is e^−λ that moves evenly, since without noise the tie is at ∞."""
    exponent = strength * tie if strength >= 1 else -math.log1p(strength * math.expm1(-tie))
    return max(-LARGEST_EXPONENT, min(exponent, LARGEST_EXPONENT))


def log_total(right: Floats, wrong: Floats, exponents: Floats) -> Floats:
    """ln(right·e^−λ + wrong·e^λ), accurate relative to λ however small that is."""
    small = np.clip(exponents, -1, 1)
    near = np.log1p(right * np.expm1(-small) + wrong * np.expm1(small))
    far = np.log(right * np.exp(-exponents) + wrong * np.exp(exponents))
    return np.where(exponents == small, near, far)
