"""A bound with hidden constants, held against runs over a range of ε, of δ, of the noise and of θ.

A finite sweep can support such a bound or leave it undecided. It never proves or refutes one.
"""

import math
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from random import Random
from statistics import fmean

from impl.limits import LimitReached
from properties.claims.claim import Claim, Context
from properties.claims.computed.judging import Evaluation, Truth, computed_names
from properties.claims.runs.growth import LEAST_POINTS, Curve, Point, conclude
from properties.claims.runs.instances import RunInstance, families_of, instance_of
from properties.claims.runs.settings import RunSetting, setting_at, within
from properties.core.results import Result, Verdict
from properties.core.seeds import derive_seed
from properties.logic.symbols import AT_RADIUS
from properties.logic.terms import number
from properties.problems.families import FAMILIES, parse_family
from properties.statistical.single import Coins

RUNS = 3
"""At each ε of each problem, at effort 1."""
FINEST, STEPS = {"finite": 12, "sphere": 8}, 6
"""ε falls in so many steps, to at most 2⁻¹² or 2⁻⁸."""
COSTLY_CALLS = 20_000
"""After a run with this many calls to the task, ε or δ falls no further."""
DELTA = Fraction(1, 20)
SMALL_DELTAS = tuple(Fraction(1, 10**2**k) for k in range(8))
"""ln(1/δ) doubles at each step, until it outweighs any other term of a bound."""
FLIPS = tuple(map(Fraction, ["1/20", "9/20"]))
BETAS = tuple(map(Fraction, ["1/2", "2"]))

_OF_SHAPE = {
    "theta",
    AT_RADIUS,
    "theta_sup",
    "sigma",
    "dis",
    "phi",
    "star",
    "points",
    "hypotheses",
    "d",
    "vc",
}


def sweep(claim: Claim, context: Context, rng: Random) -> Result:
    """A doubt may come from the chance in so few runs, so a longer sweep has the last word."""
    result = conclude(claim, list(_curves(claim, context, rng)))
    if result.verdict is Verdict.UNDECIDED and "implied_constant" in result.details:
        longer = replace(
            context, seed=derive_seed(context.seed, "again"), effort=4 * context.effort
        )
        return conclude(claim, list(_curves(claim, longer, rng)))
    return result


def _curves(claim: Claim, context: Context, rng: Random) -> Iterator[Curve]:
    for origin in families_of(claim):
        for family, varies in _members(claim, origin):
            instance = instance_of(claim, family, context.learner)
            measure = partial(_measure, instance, context, rng)
            resolved, finest = (
                _epsilons(instance, instance.loaded.problem.least_gap),
                _epsilons(instance, 0),
            )
            points = list(measure(resolved))
            if sum(point.ratio > 0 for point in points) < LEAST_POINTS and finest != resolved:
                points = list(measure(finest))
            extras = list(measure(just_below_gap(instance)))
            by_delta = [] if varies else list(_at_smaller_deltas(points, context, rng))
            yield Curve(instance, origin, varies, points, extras, by_delta)


def _at_smaller_deltas(points: list[Point], context: Context, rng: Random) -> Iterator[Point]:
    """At a middling ε. A bound that does not name δ is about a fixed one."""
    if not (points := [point for point in points if point.ratio > 0]):
        return
    middle = points[(len(points) - 1) // 2].setting
    instance, epsilon = middle.instance, middle.parameters["epsilon"]
    if "delta" in instance.claim.relation.names:
        settings = (setting_at(instance, epsilon, delta, rng) for delta in SMALL_DELTAS)
        with suppress(LimitReached):
            yield from _points(filter(None, settings), context)


def just_below_gap(instance: RunInstance) -> list[Fraction]:
    """An ε at which the nearest rival is 1.5ε away: it needs labels, though σ(ε) may be 0."""
    gap = Fraction(instance.loaded.problem.least_gap).limit_denominator(10**6)
    return [gap * 2 / 3] if gap > Fraction(1, 2 ** FINEST["finite"]) else []


def _members(claim: Claim, family: str) -> Iterator[tuple[str, str]]:
    """The family as given, and again with other values of what the bound depends on."""
    name, settings = parse_family(family)
    named = computed_names(claim, claim.relation.right)
    changes: list[tuple[str, dict[str, Fraction | int]]] = []
    if settings.get("flip") and named & {"flip", "nu"}:
        changes += [("noise", {"flip": flip}) for flip in FLIPS]
    if "beta" in named:
        changes += [("beta", {"beta": beta}) for beta in BETAS]
    if named & _OF_SHAPE and (other_theta := FAMILIES[name].other_theta):
        changes.append(("shape", other_theta(**settings)))
    yield family, ""
    ranges = FAMILIES[name].parameters
    for varies, change in changes:
        values = settings | change
        if values != settings and all(
            ranges[key].least <= value <= ranges[key].most for key, value in change.items()
        ):
            given = (key for key in values if values[key] != ranges[key].default)
            yield f"{name}:{','.join(f'{key}={number(values[key])}' for key in given)}", varies


def _epsilons(instance: RunInstance, resolution: float) -> list[Fraction]:
    """Powers of two, down to a resolution where that leaves enough of them."""
    allowed = instance.claim.parameters["epsilon"]
    finest = FINEST[instance.loaded.domain]
    start = math.floor(-math.log2(allowed.high or 1))
    # Near the margin of the noise a learner costs only 1/ε², and its rise would look like a drift.
    if 0 < (flip := instance.fixed_values(frozenset({"flip"}), rigorous=False)["flip"]) < 1 / 2:
        start = max(start, math.ceil(-math.log2((1 - 2 * flip) / 8)))
    powers = [Fraction(1, 2**k) for k in range(max(2, start), max(finest, start + STEPS) + 1)]
    powers = [epsilon for epsilon in powers if epsilon in allowed] or within(allowed, ())
    resolved = [epsilon for epsilon in powers if epsilon >= resolution]
    chosen = resolved if len(resolved) >= STEPS else powers
    return chosen[:: -max(1, (len(chosen) - 1) // (STEPS - 1))][::-1]


def _measure(
    instance: RunInstance, context: Context, rng: Random, epsilons: list[Fraction]
) -> Iterator[Point]:
    delta = [*within(instance.claim.parameters["delta"], ()), DELTA][0]
    delta = DELTA if DELTA in instance.claim.parameters["delta"] else delta
    settings = (
        setting_at(instance, epsilon, delta, rng) or setting_at(instance, epsilon, None, rng)
        for epsilon in epsilons
    )
    return _points(filter(None, settings), context)


def _points(settings: Iterable[RunSetting], context: Context) -> Iterator[Point]:
    for setting in settings:
        count = max(2, round(RUNS * context.effort))
        seeds = [derive_seed(context.seed, str(setting), run) for run in range(count)]
        runs = [_observe(setting, seed) for seed in seeds]
        if judged := [run for run in runs if run.readings]:
            worst = [max(run.readings, key=lambda reading: reading.ratio) for run in judged]
            yield Point(
                setting,
                left=fmean(run.readings[-1].left for run in judged),
                right=fmean(run.readings[-1].right for run in judged),
                ratio=fmean(reading.ratio for reading in worst),
                worst=max(worst, key=lambda reading: reading.ratio),
                runs=len(judged),
            )
        if any(run.calls > COSTLY_CALLS for run in runs):
            return


@dataclass(frozen=True)
class _Observed:
    readings: list[Evaluation]
    calls: int


def _observe(setting: RunSetting, seed: int) -> _Observed:
    run = setting.instance.run(setting.parameters, Coins(seed))
    unjudged = (Truth.OUTSIDE, Truth.UNDEFINED)
    readings = [reading for reading in setting.readings(run) if reading.outcome not in unjudged]
    return _Observed(readings, run.transcript.calls)
