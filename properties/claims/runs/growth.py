"""What a sweep shows: the implied constant, the fitted exponent, and whether the ratio grows."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from statistics import fmean, linear_regression

from scipy.special import stdtrit

from properties.claims.claim import Claim
from properties.claims.computed.evidence import FREE_LOGARITHMS
from properties.claims.computed.judging import Evaluation, computed_names
from properties.claims.runs.instances import RunInstance
from properties.claims.runs.settings import RunSetting
from properties.core.results import Json, Result, Verdict
from properties.core.text import counted

EPSILON_DRIFT, FAMILY_DRIFT = {"O": 0.08, "Otilde": 0.15}, 0.5
"""The power of 1/ε, and of θ or 1/(1 − 2·flip), that lower-order terms may add to the ratio.

Over a sweep, a missing ln(1/ε) looks like a power of 0.15 to 0.3 of 1/ε.
"""
DELTA_DRIFT, EARLY_DELTA_DRIFT = 0.35, 1.1
"""The same for the power of ln(1/δ): past DEEP_DELTA, and before other terms have died away."""
DEEP_DELTA = 1e-30
LEAST_POINTS = 3


@dataclass(frozen=True)
class Point:
    """Means over the runs at one setting: the sides in the last phase, and the worst ratio."""

    setting: RunSetting
    left: float
    right: float
    ratio: float
    worst: Evaluation
    runs: int

    @property
    def depth(self) -> float:
        """ln(1/ε)."""
        return -math.log(self.setting.parameters["epsilon"])

    @property
    def discounted(self) -> float:
        """The logarithm of the ratio, less the logarithms that Õ grants."""
        instance = self.setting.instance
        if instance.claim.hidden == "O":
            return math.log(self.ratio)
        scale = self.depth + math.log(_hardness(instance) / self.setting.parameters["delta"])
        return math.log(self.ratio) - FREE_LOGARITHMS * math.log(max(1, scale))


@dataclass(frozen=True)
class Curve:
    """One problem: a family that the claim names, its `origin`, or else what `varies` it."""

    instance: RunInstance
    origin: str
    varies: str
    points: Sequence[Point]
    extras: Sequence[Point]
    """Settings that count for the constant, and not for the exponent."""
    by_delta: Sequence[Point]
    """At one ε, as δ falls."""


def conclude(claim: Claim, curves: Sequence[Curve]) -> Result:
    points = [point for curve in curves for point in (*curve.points, *curve.extras)]
    if not points:
        return claim.result(Verdict.UNDECIDED, "no run met the assumptions and gave both sides")
    worst = max(points, key=lambda point: point.worst.ratio)
    fits = [fit for curve in curves if (fit := _fit(curve))]
    finer = [point for curve in curves for point in curve.by_delta]
    varied = ["ε", *["δ"] * bool(finer), *dict.fromkeys(c.varies for c in curves if c.varies)]
    details: Json = {"fits": fits, "varied": varied}
    if worst.worst.ratio == math.inf:
        left = f"{claim.relation.left} is {worst.worst.left:.4g}"
        doubts = [f"the bound is zero where {left}, for {worst.setting}: no constant will do"]
        lines = []
    else:
        constant = details["implied_constant"] = worst.worst.ratio
        doubts = [*_doubts_in_epsilon(curves), *_doubts_in_delta(curves), *_doubts_across(curves)]
        lines = [f"the implied constant is {constant:.3g}, for {worst.setting}"]
        lines = lines if constant else ["the left side was never positive"]
        if computed_names(claim, claim.relation.left) == {"labels"}:
            details["sweep"] = [
                {"epsilon": math.exp(-point.depth), "labels": point.left}
                | {"bound": min(constant * point.right, 1e300), "series": curve.instance.family}
                for curve in curves
                for point in curve.points
            ]
    lines += [
        f"on {fit['family']} the power of 1/ε is {fit['exponent']:.2f} (95% interval "
        f"{fit['low']:.2f} to {fit['high']:.2f}), and the bound's is {fit['claimed']:.2f}"
        for fit in fits
    ]
    lines.append(
        f"{counted(sum(point.runs for point in points + finer), 'run')} on "
        f"{counted(len(curves), 'problem')}, down to ε = "
        f"{math.exp(-max(point.depth for point in points)):.3g}; a sweep neither proves nor refutes"
    )
    deltas = [float(point.setting.parameters["delta"]) for point in finer or points]
    reach = f"down to {min(deltas):.3g}" if finer else f"stayed at {max(deltas):.3g}"
    lines.append(f"it varied {', '.join(varied)}; δ {'went ' * bool(finer)}{reach}")
    verdict = Verdict.UNDECIDED if doubts else Verdict.SUPPORTED
    return claim.result(verdict, "\n".join([*doubts, *lines]), None, **details)


def _fit(curve: Curve) -> Json | None:
    """Least squares of each side's logarithm on ln(1/ε), with Student's interval for the left."""
    points = [point for point in curve.points if point.left > 0 and 0 < point.right < math.inf]
    if len(points) < LEAST_POINTS:
        return None
    depths, logs = [p.depth for p in points], [math.log(p.left) for p in points]
    slope, offset = linear_regression(depths, logs)
    misfit = sum((y - slope * x - offset) ** 2 for x, y in zip(depths, logs, strict=True))
    spread, freedom = sum((x - fmean(depths)) ** 2 for x in depths), len(points) - 2
    reach = float(stdtrit(freedom, 0.975)) * math.sqrt(misfit / freedom / spread)
    claimed = linear_regression(depths, [math.log(p.right) for p in points]).slope
    interval = {"low": slope - reach, "high": slope + reach}
    return {"family": curve.instance.family, "exponent": slope, **interval, "claimed": claimed}


def _doubts_in_epsilon(curves: Sequence[Curve]) -> Iterator[str]:
    """The ratio rises along the whole curve, and its finer half rises above all the coarser."""
    for curve in curves:
        points = [point for point in curve.points if point.ratio > 0]
        if len(points) < LEAST_POINTS:
            if points and points[-1] is curve.points[-1]:
                yield f"on {curve.instance.family} too few values of ε give a left side to fit"
            continue
        depths, levels = [p.depth for p in points], [p.discounted for p in points]
        half = (len(points) + 1) // 2
        rise = (max(levels[half:]) - max(levels[:half])) / (depths[-1] - depths[half - 1])
        if (
            min(linear_regression(depths, levels).slope, 2 * rise)
            > EPSILON_DRIFT[curve.instance.claim.hidden]
        ):
            yield (
                f"on {curve.instance.family} the ratio to the bound grows from "
                f"{points[0].ratio:.3g} to {points[-1].ratio:.3g} as ε falls"
            )


def _doubts_in_delta(curves: Sequence[Curve]) -> Iterator[str]:
    """The ratio rises as a power of ln(1/δ) over the last three values, to a new height."""
    for curve in curves:
        points = [point for point in curve.by_delta if 0 < point.ratio < math.inf]
        if len(points) < 2:
            continue
        deltas = [float(point.setting.parameters["delta"]) for point in points[-3:]]
        depths = [math.log(-math.log(delta)) for delta in deltas]
        slope = linear_regression(depths, [point.discounted for point in points[-3:]]).slope
        allowed = DELTA_DRIFT if deltas[-1] < DEEP_DELTA else EARLY_DELTA_DRIFT
        if slope > allowed and points[-1].ratio > 1.5 * points[0].ratio:
            yield (
                f"on {curve.instance.family} the ratio to the bound grows from "
                f"{points[0].ratio:.3g} to {points[-1].ratio:.3g} as δ falls to {deltas[-1]:.3g}"
            )


def _doubts_across(curves: Sequence[Curve]) -> Iterator[str]:
    """The constant may depend on β, but not on the noise rate or on θ."""
    for given, varies in product((c for c in curves if not c.varies), ("noise", "shape")):
        group = [c for c in curves if c.origin == given.origin and c.varies in ("", varies)]
        easy, *_, hard = sorted([given, *group], key=lambda curve: _hardness(curve.instance))
        ceiling = max((point.ratio for point in easy.points), default=0)
        finest = [point.ratio for point in hard.points[len(hard.points) // 2 :]]
        allowed = max(math.e, _hardness(hard.instance) / _hardness(easy.instance)) ** FAMILY_DRIFT
        if easy is not hard and finest and 0 < ceiling * allowed < fmean(finest):
            yield (
                f"the ratio to the bound grows from {ceiling:.3g} on {easy.instance.family} to "
                f"{fmean(finest):.3g} on {hard.instance.family}"
            )


def _hardness(instance: RunInstance) -> float:
    """dθ/(1 − 2·flip), which is under the logarithm of an Õ."""
    values = instance.fixed_values(frozenset({"d", "theta", "flip"}), rigorous=False)
    return float(values["d"] * max(1, values["theta"]) / (1 - 2 * values["flip"] or 1))
