"""Propose tilts, and vary those that brought failures about.

Any tilt gives a valid test, so these choices decide only what the search can see.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, zip_longest
from random import Random
from typing import Any

import numpy as np

from impl.tilt import Plan, Shift, Tilt
from properties.core.errors import InputError
from properties.core.results import Json
from properties.statistical.shifts import first_shifts, scaled, varied_shifts
from properties.statistical.totals import Totals

SPARE_NATS = 8.0
"""A tilt goes on until a failure would weigh about e⁻⁸·δ, and so could show nothing."""
MOST_WINDOWS = 16
BATCH_NATS = (0.6, 0.9, 1.25)
"""What one batch may spend, as a share of ln(1/δ)."""
PARTIAL_STRENGTHS = (-3, -1.5, -0.7, -0.3, -0.12, 0.12, 0.3, 0.6)
KEPT_PLANS = 4
SHARES = (
    0.004,
    0.01,
    0.02,
    0.033,
    0.05,
    0.07,
    0.1,
    0.14,
    0.2,
    0.25,
    0.33,
    0.4,
    0.5,
    0.67,
    0.8,
    0.9,
)
"""Guesses at the share of a sample that a learner uses."""


def first_tilts(
    epsilon: float | None, delta: float, plain: Totals, cuts: Sequence[float], rng: Random
) -> list[Tilt]:
    """Tilts for a case, given its plain runs. With no ε there is no rival, and only coins."""
    of_task = [] if epsilon is None else _towards_rivals(epsilon, delta, plain, rng)
    if not plain.tosses:
        return of_task
    of_coins = first_shifts(Tilt((), 0, 0), delta, plain, cuts)
    if not of_task or not plain.coin_calls:
        return [*of_task[:1], *of_coins, *of_task[1:]]
    whole = of_task[0]
    picks = replace(whole, plans=tuple(Plan(share, coins=1) for share in SHARES))
    leaves = replace(whole, plans=tuple(Plan(share, coins=-1) for share in SHARES[4:]))
    # A failure may need both an unlucky coin and an unlucky sample.
    both = [
        replace(whole, shifts=scaled(tilt, 0.7).shifts, by_call=tilt.by_call)
        for tilt in of_coins[:2]
    ]
    turns = zip_longest(of_task, [picks, *both, leaves], of_coins)
    return list(filter(None, chain.from_iterable(turns)))


def _towards_rivals(epsilon: float, delta: float, plain: Totals, rng: Random) -> list[Tilt]:
    """The first suits a learner that samples once."""
    nats, stages = -math.log(delta), plain.stages
    whole = Tilt((Plan(1),), epsilon * (1 + 1e-9), nats + SPARE_NATS)
    partial = replace(whole, plans=tuple(map(Plan, PARTIAL_STRENGTHS)), rivals="one")
    if stages <= 1 and plain.calls <= 4 * plain.runs:
        return [whole, partial]
    # A learner that decides as it goes is misled by a rival that seems to lead, not to tie.
    whole = replace(whole, plans=(Plan(1), Plan(2)), moves_mass=rng.random() < 0.75)
    strengths = np.geomspace(1.5, 1 / epsilon + 2, 20).round(2).tolist()
    early = replace(whole, plans=tuple(map(Plan, strengths)), nats=nats - 3, rivals="one")
    windows, width = _windows(stages)
    batches = [Plan(share * nats / width, *window) for share in BATCH_NATS for window in windows]
    by_phase = plain.phases > 1 and rng.random() < 0.5
    windows = _windows(plain.phases)[0] if by_phase else windows
    windows += [(start, math.inf) for start, _ in windows[1 :: max(1, len(windows) // 4)]]
    parts = [Plan(strength, *window) for strength in (1, 2) for window in windows]
    others = [
        early,
        replace(whole, plans=tuple(batches), by_batch=True),
        replace(whole, plans=tuple(parts), by_phase=by_phase, rivals=rng.choice(["alike", "all"])),
        partial,
    ]
    return [whole, *rng.sample(others, len(others))]


def varied(tilt: Tilt, totals: Totals, rng: Random) -> Iterator[Tilt]:
    """First the members that gave the heaviest failures, as the cross-entropy method would keep."""
    if tilt.shifts:
        yield from varied_shifts(tilt, totals, rng)
    if not tilt.plans:
        return
    best = [plan for plan in totals.heaviest() if isinstance(plan, Plan)][:KEPT_PLANS]
    if best and len(tilt.plans) > 1:
        factors = (0.85, 0.93, 1, 1.07, 1.15) if best[0].coins else (0.8, 1, 1.2)
        near = (p._replace(strength=p.strength * f) for p in best for f in factors)
        yield replace(tilt, plans=tuple(near), nats=tilt.nats + 1)
        yield replace(tilt, plans=(best[0],), nats=tilt.nats + 1)
    factor = rng.choice([0.8, 1.25, 2])
    changes = [
        replace(tilt, plans=tuple(p._replace(strength=p.strength * factor) for p in tilt.plans)),
        replace(tilt, rivals="alike" if tilt.rivals == "all" else "all"),
        replace(tilt, moves_mass=not tilt.moves_mass),
        replace(tilt, depth=rng.choice([0.3, 1]) if tilt.depth == 0 else 0),
    ]
    yield from rng.sample(changes, len(changes))


def moved(tilt: Tilt, epsilon: float, old_delta: float, delta: float) -> Tilt:
    """The same tilt for a case with another ε or δ."""
    growth = math.log(delta) / math.log(old_delta)
    scale = growth if tilt.by_batch else 1
    return replace(
        scaled(tilt, math.sqrt(growth)),
        plans=tuple(plan._replace(strength=plan.strength * scale) for plan in tilt.plans),
        above=epsilon * (1 + 1e-9),
        nats=tilt.nats + math.log(old_delta / delta),
    )


def tilt_to_json(tilt: Tilt) -> Json:
    """A plan is [strength, start, stop, coins], where a stop of null is the end of the run."""
    plans = [[s, a, None if b == math.inf else b, coins] for s, a, b, coins in tilt.plans]
    return vars(tilt) | {"plans": plans, "shifts": [list(shift) for shift in tilt.shifts]}


def tilt_from_json(saved: Any) -> Tilt | None:
    if saved is None:
        return None
    try:
        plans = tuple(
            Plan(float(s), int(a), math.inf if b is None else int(b), *map(float, coins))
            for s, a, b, *coins in saved["plans"]
        )
        shifts = tuple(Shift(float(s), int(a), int(b)) for s, a, b in saved.get("shifts", ()))
        numbers = {key: float(saved[key]) for key in ("above", "nats", "depth")}
        tilt = Tilt(**saved | numbers | {"plans": plans, "shifts": shifts})
        hash(tilt)
        is_in_range = (
            np.isfinite([*numbers.values(), *(p.strength + p.coins for p in plans)]).all()
            and all(abs(s) < 1e3 and 0 <= start < stop < 2**60 for s, start, stop in shifts)
            and (tilt.cut is None or 0 < tilt.cut < 1)
            and 0 <= tilt.depth <= 1
            and tilt.rivals in ("one", "alike", "all")
        )
    except (KeyError, TypeError, ValueError, OverflowError) as error:
        raise InputError(f"the witness's tilt is damaged: {error}") from None
    if not ((plans or shifts) and is_in_range):
        raise InputError("the witness's tilt is damaged: a value is out of range")
    return tilt


def _windows(length: int) -> tuple[list[tuple[int, float]], int]:
    """Equal windows that cover so many stages, and their width."""
    width = max(1, math.ceil(length / MOST_WINDOWS))
    return [(start, start + width) for start in range(0, max(1, length), width)], width
