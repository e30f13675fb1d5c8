"""Sample from a tilted law, and keep the likelihood ratio that corrects for it."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from impl.arrays import Counts, Floats
from impl.sampler import Sampler
from impl.tilt import ROUNDING, TiltedLaws, log_weight_of

FIRST_UPDATE, UPDATE_GROWTH = 16, 1.25
"""Single points and labels are added to the ratios in groups, which grow."""


class TiltedSampler(Sampler):
    """It follows one member of the mixture, and keeps ln(dQ/dP) of every member.

    Whether a member is active depends only on what was handed out so far, and never on which
    member is followed. That is what makes the mean of their ratios the mixture's.
    """

    def __init__(self, laws: TiltedLaws, coins: np.random.Generator) -> None:
        super().__init__(laws.problem, coins)
        self._laws, self._by_phase = laws, laws.tilt.by_phase
        self._ratios = np.zeros((len(laws.plans), len(laws.rivals)))
        self._member = divmod(int(coins.integers(self._ratios.size)), len(laws.rivals))
        self.plan = laws.plans[self._member[0]]
        self._singles: Counter[tuple[int, int]] = Counter()
        """Since the last update: streamed points as (x, 0), and labels as (x, ±1)."""
        self._seen, self._next_update = 0, float(FIRST_UPDATE)
        self._update()

    def draw(self, n: int, points: Counts, shares: Floats) -> Counts:
        laws = self._laws
        if not (self._is_any_active and laws.log_mass.any()):
            return super().draw(n, points, shares)
        tilted = shares * self._factors[points] if self._is_active else shares
        counts = super().draw(n, points, tilted / tilted.sum())
        places = laws.places[points]
        own_shares, own_counts = self._on_points(places, shares, counts)
        rest = float(shares[places < 0].sum())
        normalizers = laws.log_normalizers(own_shares, rest, laws.log_mass)
        self._add(own_counts * laws.log_mass, normalizers=n * normalizers)
        self._update()
        return counts

    def stream(self, n: int) -> Iterator[int]:
        # One at a time, so that a point which the learner never takes stays out of the ratio.
        for uniform in self._coins.random(n).tolist():
            totals = self._tilted_totals if self._is_active else self._totals
            point = bisect_right(totals, uniform * totals[-1])
            self._count_single(point, 0)
            yield point

    def labels(self, points: Counts, counts: Counts) -> Counts:
        chances = self._problem.positive
        if self._is_any_active:
            places = self._laws.places[points]
            (asked,) = self._on_points(places, counts)
            laws = self._laws.batch_labels(asked)
            if self._is_active:
                chances = self._in_region(chances, laws.positive[self._member[0]])
        positives = self._coins.binomial(counts, chances[points])
        if self._is_any_active:
            (plus,) = self._on_points(places, positives)
            self._add(plus * laws.log_plus, (asked - plus) * laws.log_minus)
        self.stage += 1
        self._update()
        return positives

    def is_positive(self, point: int) -> bool:
        if self._turn_to(point) and self.stage in self._laws.boundaries:
            self._update()
        chances = self._positive if self._is_active else self._problem.positive
        is_plus = bool(self._coins.random() < chances[point])
        self._count_single(point, 1 if is_plus else -1)
        return is_plus

    def end_phase(self) -> None:
        super().end_phase()
        if self._by_phase:
            self._update()

    def log_weight(self) -> float:
        self._add_singles()
        return log_weight_of(self._ratios)

    def _update(self) -> None:
        self._add_singles()
        laws, now = self._laws, self.phase if self._by_phase else self.stage
        self._active = (laws.starts <= now) & (now < laws.stops) & (self._ratios <= laws.nats)
        self._is_active = bool(self._active[self._member])
        self._is_any_active = self._is_active or bool(self._active.any())

    def _count_single(self, point: int, label: int) -> None:
        if self._is_any_active:
            self._singles[point, label] += 1
            self._seen += 1
            if self._seen >= self._next_update:
                self._next_update = UPDATE_GROWTH * self._seen + FIRST_UPDATE
                self._update()

    def _add_singles(self) -> None:
        if not self._singles:
            return
        laws, (points, labels) = self._laws, np.array(list(self._singles)).T
        counts = np.zeros((3, len(laws.points) + 1))
        np.add.at(counts, (labels, laws.places[points]), list(self._singles.values()))
        streamed, plus, minus = counts[:, :-1]
        terms = streamed * laws.log_mass, plus * laws.labels.log_plus, minus * laws.labels.log_minus
        self._add(*terms, normalizers=counts[0].sum() * laws.stream_normalizers)
        self._singles.clear()

    def _add(self, *terms: Floats, normalizers: Floats | float = 0.0) -> None:
        sizes = sum(map(np.abs, terms), 0 * terms[0]).sum(axis=1, keepdims=True)
        change = self._laws.sums(sum(terms[1:], terms[0])) - normalizers
        self._ratios += self._active * (change + ROUNDING * (sizes + np.abs(normalizers)))

    def _on_points(self, places: Counts, *values: Floats | Counts) -> Floats:
        """Rearrange values by the laws' points. Place −1 is a last column, which is dropped."""
        arranged = np.zeros((len(values), len(self._laws.points) + 1))
        arranged[:, places] = values
        return arranged[:, :-1]

    @cached_property
    def _region(self) -> Counts:
        return np.flatnonzero(self._laws.region(int(self._laws.rivals[self._member[1]])))

    def _in_region(self, elsewhere: Floats, values: Floats) -> Floats:
        changed = elsewhere.copy()
        changed[self._laws.points[self._region]] = values[self._region]
        return changed

    @cached_property
    def _factors(self) -> Floats:
        factors = np.exp(self._laws.log_mass[self._member[0]])
        return self._in_region(np.ones(len(self._problem.mass)), factors)

    @cached_property
    def _positive(self) -> Floats:
        return self._in_region(self._problem.positive, self._laws.labels.positive[self._member[0]])

    @cached_property
    def _totals(self) -> list[float]:
        return list(self._problem.mass.cumsum().tolist())

    @cached_property
    def _tilted_totals(self) -> list[float]:
        return list((self._problem.mass * self._factors).cumsum().tolist())
