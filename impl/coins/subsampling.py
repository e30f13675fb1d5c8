"""Tilt the coins with which a learner picks among the points, towards a rival of h*.

A call is taken to be about the points if its shape suggests so. A wrong guess wastes a run, and
does no other harm: the ratio is that of the numbers which were handed out, whatever they mean.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from impl.arrays import Counts, Floats
from impl.sampler import multinomial
from impl.tilt import ROUNDING, TiltedLaws, log_total
from impl.tilted_sampler import TiltedSampler

MOST_ITEMS = 200_000


class Items(NamedTuple):
    """The point behind each entry of a call, and their common label if it is known, or else 0."""

    points: Counts
    label: int = 0


class SubsamplingSampler(TiltedSampler):
    """Each plan multiplies the odds of an item in the rival's region by a factor of its own."""

    def __init__(self, laws: TiltedLaws, coins: np.random.Generator) -> None:
        super().__init__(laws, coins)
        self._everywhere = np.arange(len(laws.places))
        self._pool = self._plus = self._minus = np.zeros(len(laws.places), dtype=np.int64)
        self._streamed: int | None = None

    def draw(self, n: int, points: Counts, shares: Floats) -> Counts:
        counts = super().draw(n, points, shares)
        self._pool = self._spread(points, counts)
        return counts

    def stream(self, n: int) -> Iterator[int]:
        for self._streamed in super().stream(n):
            yield self._streamed

    def labels(self, points: Counts, counts: Counts) -> Counts:
        positives = super().labels(points, counts)
        self._plus = self._spread(points, positives)
        self._minus = self._spread(points, counts - positives)
        return positives

    def items(self, shape: tuple[int, ...], counts: Any = None) -> Items | None:
        """What an array may stand for: the points, the last draw, or the last streamed point."""
        if shape == self._everywhere.shape:
            is_plus, is_minus = (np.array_equal(counts, c) for c in (self._plus, self._minus))
            return Items(self._everywhere, is_plus - is_minus)
        if shape == (self._pool.sum(),) and shape[0] <= MOST_ITEMS:
            return Items(self._everywhere.repeat(self._pool))
        if shape == () and (point := self._streamed) is not None:
            self._streamed = None
            return Items(np.array([point])) if self._laws.places[point] >= 0 else None
        return None

    def population(self, given: Any) -> Items | None:
        """The same for what is chosen from. Whole numbers in range are taken for points."""
        array = np.asarray(given)
        if array.ndim == 0:
            return self.items((int(array),))
        is_whole = array.ndim == 1 and array.dtype.kind in "iu" and 0 < len(array) <= MOST_ITEMS
        if is_whole and 0 <= array.min() <= array.max() < len(self._everywhere):
            return Items(array.astype(np.int64))
        return self.items(array.shape[:1])

    def with_replacement(self, items: Items, n: int, shares: Floats) -> Counts:
        """How often each item is picked in n tries."""
        factors = self._laws.coin_factors(items.label)
        tilted = shares * np.exp(self._own(items, factors))
        counts = multinomial(self._coins, n, tilted / tilted.sum())
        rest = float(shares[self._laws.places[items.points] < 0].sum())
        normalizers = self._laws.log_normalizers(self._gathered(items, shares), rest, factors)
        self._record(self._gathered(items, counts) * factors, normalizers=n * normalizers)
        return counts

    def poisson(self, items: Items, rates: Floats) -> Counts:
        factors = self._laws.coin_factors(items.label)
        counts = self._coins.poisson(rates * np.exp(self._own(items, factors).clip(max=0)))
        factors = factors.clip(max=0)
        lost = self._gathered(items, rates) * np.expm1(factors)
        self._record(self._gathered(items, counts) * factors, -lost)
        return np.asarray(counts)

    def thin(self, items: Items, counts: Counts, chances: Floats) -> Counts:
        """How many of the copies of each item are kept, each with the item's chance."""
        factors = self._laws.coin_factors(items.label)
        kept = self._coins.binomial(counts, _with_odds(chances, self._own(items, factors)))
        at, places = self._inside(items)
        self._record_thinning(places, factors, counts[at], kept[at], chances[at])
        return kept

    def uniforms(self, items: Items) -> Floats:
        """A number for each item. A plan expects it to be kept if that is below the plan's cut."""
        factors, cuts = self._laws.coin_factors(items.label), self._laws.cuts
        cut, (at, places) = cuts[self._member[0]], self._inside(items)
        is_below = self._coins.random(len(at)) < _with_odds(cut, self._own(items, factors))
        numbers = within_a_side(self._coins, is_below, cut)
        self._record_thinning(places, factors, 1, 1 * (numbers[at] < cuts), cuts)
        return numbers

    def without_replacement(self, items: Items, copies: Counts, n: int) -> Counts:
        """How many of the copies of each item are among n of them all."""
        picked = self._pick(items, copies, n)
        self._record_picking(items, copies, self._gathered(items, picked)[None], np.array([[n]]))
        return picked

    def order(self, items: Items) -> Counts:
        """A permutation. A plan expects the learner to take the part before the plan's cut."""
        copies = np.ones(len(items.points), dtype=np.int64)
        sizes = np.ceil(self._laws.cuts * len(copies)).astype(np.int64)
        is_first = self._pick(items, copies, int(sizes[self._member[0], 0])) > 0
        parts = (self._coins.permutation(np.flatnonzero(part)) for part in (is_first, ~is_first))
        order = np.concatenate(list(parts))
        taken = [self._gathered(Items(items.points[order[:k]]), copies[:k]) for k in sizes[:, 0]]
        self._record_picking(items, copies, np.array(taken), sizes)
        return order

    def _pick(self, items: Items, copies: Counts, n: int) -> Counts:
        """Only the number that come from the region is tilted: as if it held fewer copies."""
        if not self._is_active:
            return self._coins.multivariate_hypergeometric(copies, n)
        plan, rival = self._member
        held, seeming, rest, size = self._urns(items, copies, np.array([[n]]))
        urn = (np.broadcast_to(x, seeming.shape)[plan, rival] for x in (seeming, rest, size))
        found = int(self._coins.hypergeometric(*map(int, urn)))
        found = int(held[0, rival]) - found if self._laws.avoids_the_rest[plan, 0] else found
        is_inside = np.isin(self._laws.places[items.points], self._region)
        pick = self._coins.multivariate_hypergeometric
        return np.asarray(pick(copies * is_inside, found) + pick(copies * ~is_inside, n - found))

    def _urns(self, items: Items, copies: Counts, n: Counts) -> tuple[Floats, ...]:
        """The copies in each region, as they are and as they seem; the others; and the picks."""
        laws, total = self._laws, copies.sum()
        inside = self._gathered(items, copies)[None]
        shrunk = inside * np.exp(-np.abs(laws.coin_factors(items.label)))
        held, size = laws.sums(inside).round(), np.where(laws.avoids_the_rest, total - n, n)
        seeming = np.maximum(laws.sums(shrunk).round(), size - (total - held))
        return held, np.minimum(seeming, held), total - held, size

    def _record_picking(self, items: Items, copies: Counts, picked: Floats, n: Counts) -> None:
        from scipy.special import gammaln

        held, seeming, rest, size = self._urns(items, copies, n)
        found = self._laws.sums(picked).round()
        found = np.where(self._laws.avoids_the_rest, held - found, found)

        def log_chance(good: Floats) -> Floats:
            """That of a hypergeometric count, less the terms that are free of `good`."""
            ways = gammaln(good + 1) - gammaln(np.maximum(good - found, 0) + 1)
            return np.asarray(ways - gammaln(good + rest + 1) + gammaln(good + rest - size + 1))

        rounding = ROUNDING * gammaln(held + rest + 2)
        ratios = np.where(found <= seeming, log_chance(seeming) - log_chance(held), -np.inf)
        self._ratios += np.where(self._active, ratios + rounding, 0)
        self._update()

    def _record_thinning(
        self, places: Counts, factors: Floats, counts: Any, kept: Counts, chances: Floats
    ) -> None:
        half = factors[:, places] / 2
        terms = (2 * kept - counts) * half, -counts * log_total(1 - chances, chances, half)
        gathered = np.zeros((2, *factors.shape))
        for total, term in zip(gathered, terms, strict=True):
            np.add.at(total.T, places, term.T)
        self._record(*gathered)

    def _record(self, *terms: Floats, normalizers: Floats | float = 0.0) -> None:
        self._add(*terms, normalizers=normalizers)
        self._update()

    def _own(self, items: Items, factors: Floats) -> Floats:
        """ln of the factor of each item, under the member that is followed."""
        if not self._is_active:
            return np.zeros(len(items.points))
        elsewhere = np.zeros(len(self._everywhere))
        return self._in_region(elsewhere, factors[self._member[0]])[items.points]

    def _inside(self, items: Items) -> tuple[Any, Counts]:
        """Which items lie in some rival's region, and their places among the laws' points."""
        places = self._laws.places[items.points]
        return places >= 0, places[places >= 0]

    def _gathered(self, items: Items, values: Floats | Counts) -> Floats:
        at, places = self._inside(items)
        return np.bincount(places, values[at], len(self._laws.points)).astype(np.float64)

    def _spread(self, points: Counts, values: Counts) -> Counts:
        spread = np.zeros(len(self._everywhere), dtype=np.int64)
        spread[points] = values
        return spread


def within_a_side(source: np.random.Generator, is_below: Any, cut: Any) -> Floats:
    """Uniform numbers in [0, 1), given on which side of the cut each lies."""
    shares = source.random(np.shape(is_below))
    above = np.minimum(cut + shares * (1 - cut), 1 - 2.0**-53)
    return np.asarray(np.where(is_below, shares * cut, above))


def _with_odds(chances: Floats, log_factors: Floats) -> Floats:
    raised = chances * np.exp(log_factors)
    return np.asarray(raised / (1 - chances + raised)).clip(0, 1)
