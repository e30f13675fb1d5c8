"""Exact intervals for a failure rate, and a sequential test of P[failure] ≤ δ."""

import math
from bisect import bisect_left

_STEPS = (0.125, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0)
"""The test's alternatives: rates whose log-odds exceed δ's by this much."""


def rate_interval(failures: int, runs: int, risk: float = 0.05) -> tuple[float, float]:
    """The Clopper–Pearson interval. It misses the true rate with probability at most `risk`."""
    from scipy.special import betaincinv

    passes = runs - failures
    lower = float(betaincinv(failures, passes + 1, risk / 2)) if failures else 0.0
    upper = 1 - float(betaincinv(passes, failures + 1, risk / 2)) if passes else 1.0
    return lower, upper


def evidence(failures: int, runs: int, delta: float) -> float:
    """The evidence against P[failure] ≤ δ, in nats: the log of a mean of likelihood ratios.

    If the rate is at most δ, each ratio is a non-negative supermartingale that starts at 1, and so
    is their mean. By Ville's inequality the evidence then *ever* reaches ln(1/α) with probability
    at most α, so it may be looked at after every run.
    """
    if delta <= 0:
        return math.inf if failures else 0.0
    ratios = [failures * step - runs * math.log1p(delta * math.expm1(step)) for step in _STEPS]
    top = max(ratios)
    return top + math.log(sum(math.exp(ratio - top) for ratio in ratios) / len(ratios))


def refutes(failures: int, runs: int, delta: float, false_alarm: float) -> bool:
    """The sequential test. However often it is asked, it errs with at most `false_alarm`."""
    return evidence(failures, runs, delta) >= -math.log(false_alarm)


def divergence(rate: float, delta: float) -> float:
    """The nats of evidence that a run brings on average: KL(rate ‖ δ), or 0 if rate ≤ δ."""
    if rate <= delta:
        return 0.0
    if delta <= 0:
        return math.inf
    passing = (1 - rate) * (math.log1p(-rate) - math.log1p(-delta)) if rate < 1 else 0.0
    return rate * math.log(rate / delta) + passing


def least_rate(failures: int, runs: int, false_alarm: float) -> float:
    """The largest δ that the sequential test refutes: a lower bound that allows for stopping."""
    low, high = 0.0, 1.0
    for _ in range(60):
        middle = (low + high) / 2
        low, high = (
            (middle, high) if refutes(failures, runs, middle, false_alarm) else (low, middle)
        )
    return low


def detectable_rate(runs: int, delta: float, false_alarm: float, power: float = 0.9) -> float:
    """The least failure rate that so many runs refute with probability `power`; 1 if none."""
    from scipy.special import betaincinv

    enough = bisect_left(range(runs + 1), True, key=lambda k: refutes(k, runs, delta, false_alarm))
    return float(betaincinv(enough, runs - enough + 1, power)) if enough <= runs else 1.0
