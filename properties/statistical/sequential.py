"""A sequential test of P[failure] ≤ δ, and intervals for a failure rate.

A failed run has a *weight*: 1 in a plain run, and dP/dQ in a tilted one. A run that did not fail
has weight 0. So the mean weight is at most P[failure], whatever the tilt.
"""

import math
from bisect import bisect_left
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from impl.arrays import Floats

BETS = 1 / (1 + np.exp(np.arange(10.8, -3.7, -0.8)))
"""The shares λ of its wealth that the test may stake on each run."""


@dataclass(frozen=True)
class Sample:
    """Independent runs: their number, and how many of them failed with each weight."""

    runs: int
    weights: Mapping[float, int]

    @property
    def failures(self) -> int:
        return sum(self.weights.values())

    @property
    def rate(self) -> float:
        return sum(weight * count for weight, count in self.weights.items()) / max(1, self.runs)

    @property
    def standard_error(self) -> float:
        square = sum(weight**2 * count for weight, count in self.weights.items())
        return math.sqrt(max(0, square - self.runs * self.rate**2)) / max(1, self.runs)

    @property
    def top_weight(self) -> float:
        return max(self.weights, default=0.0)

    @property
    def effective_failures(self) -> float:
        """Kish's effective sample size: so many equal weights would give as good an estimate."""
        top = self.top_weight
        squares = sum((weight / top) ** 2 * count for weight, count in self.weights.items())
        return (self.rate * self.runs / top) ** 2 / squares if squares else 0.0

    def evidence(self, delta: float) -> float:
        """The evidence against P[failure] ≤ δ, in nats: ln of the mean over λ of Π(1 − λ + λw/δ).

        If the claim is true, each product is a non-negative supermartingale that starts at 1, and
        so is their mean. By Ville's inequality the evidence then *ever* reaches ln(1/α) with
        probability at most α, so it may be looked at after every run.
        """
        if delta <= 0:
            return math.inf if self.weights else 0.0
        logs = self._log_wealth(delta)
        return float(np.logaddexp.reduce(logs)) - math.log(len(logs))

    def gain(self, delta: float) -> float:
        """The nats that one more run brings on average, if runs go on as they did."""
        if delta <= 0:
            return self.evidence(delta)
        return max(0.0, float(self._log_wealth(delta).max()) / max(1, self.runs))

    def optimistic(self, weight: float) -> "Sample":
        """The worst that is plausible: larger weights, and three more failures of this one."""
        factor = 1 + 2.5 * self.standard_error / self.rate if self.rate else 1
        weights = self._scaled(factor).weights
        return Sample(self.runs + 3, {**weights, weight: weights.get(weight, 0) + 3})

    def least_rate(self, false_alarm: float) -> float:
        """The largest δ that the test refutes: a lower bound that allows for stopping."""
        nats, rate = -math.log(false_alarm), self.rate
        # The bound is the rate, lowered by a whole number of thousandths of a nat.
        steps = range(50_000)
        lowered = bisect_left(
            steps, True, key=lambda step: self.evidence(rate * math.exp(-step / 1000)) >= nats
        )
        return rate * math.exp(-lowered / 1000) if lowered in steps else 0.0

    def interval(self) -> tuple[float, float]:
        """At 95%, and exact for failures. For a mean, only its lower end is rigorous."""
        if set(self.weights) <= {1.0}:
            return rate_interval(self.failures, self.runs)
        high = self.rate + 2 * self.standard_error + self.top_weight / self.runs
        return self.least_rate(0.025), high

    def detectable_rate(self, delta: float, false_alarm: float) -> float:
        """The least rate that runs like these would refute, or 1 if there is none.

        For plain runs, they would do so nine times in ten.
        """
        from scipy.special import betaincinv

        nats, runs = -math.log(false_alarm), self.runs
        if set(self.weights) <= {1.0}:
            enough = bisect_left(
                range(runs + 1), True, key=lambda k: Sample(runs, {1.0: k}).evidence(delta) >= nats
            )
            return float(betaincinv(enough, runs - enough + 1, 0.9)) if enough <= runs else 1.0
        least = self.least_rate(false_alarm)
        return min(1.0, delta * self.rate / least) if least else 1.0

    def _scaled(self, factor: float) -> "Sample":
        return Sample(self.runs, {factor * w: count for w, count in self.weights.items()})

    def _log_wealth(self, delta: float) -> Floats:
        ratios = np.fromiter(self.weights, float, len(self.weights))[:, None] / delta
        counts = np.fromiter(self.weights.values(), float, len(self.weights))
        passed = (self.runs - counts.sum()) * np.log1p(-BETS)
        return np.asarray(passed + counts @ np.log1p(BETS * (ratios - 1)))


def rate_interval(failures: int, runs: int, risk: float = 0.05) -> tuple[float, float]:
    """The Clopper–Pearson interval. It misses the true rate with probability at most `risk`."""
    from scipy.special import betaincinv

    passes = runs - failures
    lower = float(betaincinv(failures, passes + 1, risk / 2)) if failures else 0.0
    upper = 1 - float(betaincinv(passes, failures + 1, risk / 2)) if passes else 1.0
    return lower, upper
