"""Draw a run's numbers under a mixture of shifts, and keep the likelihood ratio."""

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from impl.arrays import Floats
from impl.coins.laws import Law
from impl.tilt import ROUNDING, Shift, Tilt, log_weight_of

MOST_CELLS = 300_000
"""A call is left alone if its parameters, times the shifts, are more than this."""
LONGEST_BLOCK = 1024


@dataclass
class _Block:
    """Numbers of one law, drawn together. Only the first `used` were handed out."""

    law: Law
    numbers: Any
    place: int
    used: int
    is_one_place: bool = False
    sign: int = 1


class Shifter:
    """It follows one of the shifts. A *place* counts the numbers so far, or else the calls.

    Which numbers a shift moves depends only on their places, so its ratio is a sum over them, and
    can wait until the run has failed.
    """

    def __init__(self, tilt: Tilt, source: np.random.Generator) -> None:
        self._tilt, self._source = tilt, source
        self.shift = tilt.shifts[int(source.integers(len(tilt.shifts)))]
        self._blocks: list[_Block] = []
        self._series: _Block | None = None
        self._place = 0

    def one(self, law: Law) -> Any:
        """A single number. A series of one law is drawn ahead, in blocks that grow."""
        if self._tilt.alternates:
            numbers = self.many(law, 1)
            return None if numbers is None else numbers[0]
        last = self._series if self._series and self._series.law == law else None
        if last is None or last.used == len(last.numbers):
            if self._is_too_large(law):
                return None
            size = min(4 * last.used, LONGEST_BLOCK) if last else 1
            numbers = law.sample(self._source, self._shifts(size))
            last = self._series = _Block(law, numbers, self._place, 0)
            self._blocks.append(last)
        last.used += 1
        self._place += 1
        return last.numbers[last.used - 1]

    def many(self, law: Law, size: int) -> Any:
        """So many numbers, or None if the call is left alone."""
        if self._is_too_large(law):
            return None
        by_call, self._series = self._tilt.by_call, None
        shifts = self._shifts(1).repeat(size) / math.sqrt(size) if by_call else self._shifts(size)
        sign = -1 if self._tilt.alternates and len(self._blocks) % 2 else 1
        numbers = law.sample(self._source, sign * shifts)
        self._blocks.append(_Block(law, numbers, self._place, size, by_call, sign))
        self._place += 1 if by_call else size
        return numbers

    def log_weight(self) -> float:
        """ln(dP/dQ) of the numbers that were handed out."""
        members = _columns(self._tilt.shifts)
        ratios = np.zeros(len(self._tilt.shifts))
        for block in self._blocks:
            ratios += _log_ratios(block, *members)
        return log_weight_of(ratios)

    def _is_too_large(self, law: Law) -> bool:
        return law.size * len(self._tilt.shifts) > MOST_CELLS

    def _shifts(self, size: int) -> Floats:
        """Those of the next so many places."""
        shifts, (_, start, stop) = np.zeros(size), self.shift
        shifts[max(0, start - self._place) : max(0, stop - self._place)] = self.shift.per_place
        return shifts


@lru_cache(maxsize=16)
def _columns(shifts: tuple[Shift, ...]) -> tuple[Floats, Any, Any]:
    _, starts, stops = zip(*shifts, strict=True)
    return np.array([[shift.per_place] for shift in shifts]), np.array(starts), np.array(stops)


def _log_ratios(block: _Block, shifts: Floats, starts: Any, stops: Any) -> Floats:
    """ln(dQ/dP) of a block under each shift, raised by a bound on its rounding."""
    size, statistics = block.used, block.law.statistic(block.numbers[: block.used])
    if block.is_one_place:
        shifts = shifts / math.sqrt(size)
        first, last = 0 * starts, size * ((starts <= block.place) & (block.place < stops))
    else:
        first, last = (np.clip(ends - block.place, 0, size) for ends in (starts, stops))
    slopes, offsets = block.law.log_ratio(block.sign * shifts)
    if slopes.shape[1] == offsets.shape[1] == 1:
        sums = np.append(0, np.cumsum(statistics, dtype=np.float64))
        gains, costs = slopes[:, 0] * (sums[last] - sums[first]), offsets[:, 0] * (last - first)
    else:
        is_moved = (first[:, None] <= np.arange(size)) & (np.arange(size) < last[:, None])
        gains, costs = (slopes * is_moved) @ statistics, (offsets * is_moved).sum(axis=1)
    return np.asarray(gains - costs + ROUNDING * (np.abs(gains) + np.abs(costs)))
