"""Propose shifts of a run's random numbers, and vary those that brought failures about."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random

import numpy as np

from impl.tilt import Shift, Tilt
from properties.statistical.totals import Totals

REACHES = (0.45, 0.65, 0.8, 0.92, 1.03, 1.4)
"""Strengths, over the √(2 ln(1/δ)) standard deviations at which a tail has about the mass δ.

It takes the last to bring a count of rare events down to 0.
"""
STREAKS = (16, 32, 64)
SINGLE_PLACES, PREFIXES, PARTS = 4, 24, 6
KEPT = 12


def first_shifts(base: Tilt, delta: float, plain: Totals, cuts: Sequence[float]) -> list[Tilt]:
    """Mixtures that move all the numbers, a few of them, or those up to some place.

    `cuts` are chances with which a uniform number may be compared.
    """
    reach, numbers, calls = math.sqrt(-2 * math.log(delta)), plain.tosses, plain.coin_calls

    def mixture(windows: list[tuple[int, int]], reaches: Sequence[float] = REACHES) -> Tilt:
        strengths = [sign * share * reach for share in reaches for sign in (-1, 1)]
        shifts = (Shift(s, *window) for window in dict.fromkeys(windows) for s in strengths)
        return replace(base, shifts=tuple(shifts))

    whole = mixture([(0, numbers)])
    mixtures = [whole]
    if calls == 2:
        # Two samples are told apart when they move in opposite directions.
        mixtures.append(replace(mixture([(0, 2)]), by_call=True, alternates=True))
    if numbers > 1:
        mixtures += [replace(whole, cut=cut) for cut in cuts]
    if calls > 1:
        mixtures.append(replace(mixture(_parts(calls), REACHES[1::2]), by_call=True))
    if numbers == calls < STREAKS[0]:
        # It may toss for as long as its coins fall one way, which plain runs hardly show.
        streaks = (Shift(s * math.sqrt(n), 0, n) for n in STREAKS for s in (-1.6, -0.8, 0.8, 1.6))
        mixtures.append(replace(base, shifts=tuple(streaks), cut=0.5))
    if numbers > 1:
        # A stopping rule may be misled at any time, so the shift ends at any.
        stops = np.geomspace(min(numbers, reach**2 / 2), numbers, PREFIXES).round().astype(int)
        prefixes = mixture([(0, max(1, stop)) for stop in stops.tolist()], (1.0,))
        mixtures += [replace(prefixes, cut=cut) for cut in (None, *cuts)]
    if numbers > calls:
        mixtures.append(mixture(_parts(numbers), REACHES[1::2]))
    return mixtures


def varied_shifts(tilt: Tilt, totals: Totals, rng: Random) -> Iterator[Tilt]:
    """First the shifts that gave the heaviest failures, and then others near them."""
    best = [shift for shift in totals.heaviest() if isinstance(shift, Shift)][:KEPT]
    if best:
        near = (s._replace(strength=s.strength * f) for s in best for f in (0.92, 1, 1.08))
        yield replace(tilt, shifts=tuple(dict.fromkeys(near))[: 3 * KEPT])
    if tilt.cut is not None:
        odds = tilt.cut / (1 - tilt.cut) * rng.choice([0.5, 0.8, 1.25, 2])
        yield replace(tilt, cut=odds / (1 + odds))
    yield scaled(tilt, rng.choice([0.85, 1.15, 1.5]))


def scaled(tilt: Tilt, factor: float) -> Tilt:
    shifts = (shift._replace(strength=shift.strength * factor) for shift in tilt.shifts)
    return replace(tilt, shifts=tuple(shifts))


def _parts(places: int) -> list[tuple[int, int]]:
    """The first few places and the last, each alone, and equal parts of them all."""
    singles = [(at, at + 1) for at in (*range(min(places, SINGLE_PLACES)), places - 1)]
    width = math.ceil(places / PARTS)
    return singles + [(start, start + width) for start in range(0, places, width)]
