"""Each class against a table written out from its definition."""

import tracemalloc
from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest

from impl.classes import packed, table
from impl.classes.base import HypothesisClass, narrowed
from impl.classes.intervals import Intervals
from impl.classes.singletons import Singletons, Spurs
from impl.classes.stumps import Stumps
from impl.classes.table import Table
from impl.classes.thresholds import Thresholds
from impl.limits import LimitReached


class Minimal(HypothesisClass):
    """A user's class, with nothing but the two products."""

    def __init__(self, plus):
        self.plus, self.shape = plus.astype(float), plus.shape

    def positive_sums(self, weights):
        return self.plus @ weights

    def positive_votes(self, votes):
        return votes @ self.plus


def thresholds(n, rng):
    return Thresholds(n), [[x >= t for x in range(n)] for t in range(n + 1)]


def intervals(n, rng):
    ends = [(0, 0), *combinations(range(n + 1), 2)]
    return Intervals(n), [[a <= x < b for x in range(n)] for a, b in ends]


def singletons(n, rng):
    blank = int(rng.integers(n + 1))
    return Singletons(n, blank), np.insert(np.eye(n, dtype=bool), blank, False, axis=0)


def spurs(n, rng):
    _, own = singletons(n, rng)
    return Spurs(n, int(own.any(axis=1).argmin())), np.hstack([thresholds(n, rng)[1], own])


def stumps(n, rng):
    features = rng.integers(4, size=(n, 3))
    features[:, 2] = -features[:, 0]
    rows = [
        tuple((column > cut) == rising)
        for column in features.T
        for cut in np.unique(column)[:-1]
        for rising in (True, False)
    ]
    return Stumps(features), [*dict.fromkeys(rows), [True] * n, [False] * n]


def any_table(n, rng):
    """Tiny for few points, and multiplied as floats for more."""
    plus = rng.random((2 * n * n, n)) < 0.1
    return Table(np.where(plus, 1, -1)), plus


def packed_table(n, rng):
    plus = rng.random((23, 16 * n)) < 0.1
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(table, "SMALL_CELLS", 0)
        return Table(np.where(plus, 1, -1)), plus


def minimal(n, rng):
    plus = rng.random((5, n)) < 0.5
    return Minimal(plus), plus


@pytest.fixture(
    params=[thresholds, intervals, singletons, spurs, stumps, any_table, packed_table, minimal]
)
def cases(request, monkeypatch):
    monkeypatch.setattr(packed, "BLOCK_CELLS", 10)
    rng = np.random.default_rng(0)
    made = [request.param(n, rng) for n in (1, 2, 3, 4, 6, 9)]
    return [(hypotheses, np.where(plus, 1, -1), rng) for hypotheses, plus in made]


def test_rows_columns_and_table(cases):
    for hypotheses, signs, _ in cases:
        assert hypotheses.shape == signs.shape
        assert np.array_equal(hypotheses.table(), signs)
        assert np.array_equal([hypotheses.row(h) for h in range(len(signs))], signs)
        assert np.array_equal([hypotheses.column(x) for x in range(signs.shape[1])], signs.T)


@pytest.mark.parametrize("largest", [2, 10**12])
def test_products_are_exact_on_whole_numbers(cases, largest):
    for hypotheses, signs, rng in cases:
        votes, weights = (rng.integers(-largest, largest, size) for size in signs.shape)
        assert np.array_equal(hypotheses.positive_sums(weights * 1.0), (signs > 0) @ weights)
        assert np.array_equal(hypotheses.positive_votes(votes * 1.0), votes @ (signs > 0))


def test_disagreement(cases):
    for hypotheses, signs, rng in cases:
        for share in (0, 0.2, 0.5, 1):
            chosen = rng.random(len(signs)) < share
            contested = (signs[chosen] > 0).any(axis=0) & (signs[chosen] < 0).any(axis=0)
            assert np.array_equal(hypotheses.disagreement(chosen), contested)


def test_a_narrowed_class_keeps_the_candidates_and_all_their_differences(cases):
    for hypotheses, signs, rng in cases:
        for share in (0, 1, *[0.05, 0.1, 0.3] * 20):
            chosen = rng.random(len(signs)) < share
            part, kept, points = narrowed(hypotheses, chosen)
            assert np.array_equal(part.table()[kept], signs[chosen][:, points])
            elsewhere = np.delete(signs[chosen], points, axis=1)
            assert (elsewhere == elsewhere[:1]).all()


@pytest.mark.parametrize("largest", [5, 10**16])
def test_mistakes(cases, largest):
    for hypotheses, signs, rng in cases:
        counts = rng.integers(largest, size=signs.shape[1])
        positives = rng.integers(counts + 1)
        wrong = (signs < 0) @ positives + (signs > 0) @ (counts - positives)
        np.testing.assert_allclose(hypotheses.mistakes(counts, positives), wrong, rtol=1e-15)


def test_distances_keep_tiny_masses_and_exact_zeros(cases):
    for hypotheses, signs, rng in cases:
        mass = rng.random(signs.shape[1]) * 10.0 ** -rng.integers(30, size=signs.shape[1])
        center = signs[rng.integers(len(signs))]
        exact = [float(sum(map(Fraction, mass[row != center]))) for row in signs]
        np.testing.assert_allclose(hypotheses.distances(center, mass), exact, rtol=5e-16)


def test_least_dissent(cases):
    for hypotheses, signs, rng in cases:
        for labels in (*signs[:3], rng.choice([-1, 1], signs.shape[1])):
            values = rng.integers(len(signs), size=len(signs)) * 1.0
            least = np.where(signs != labels, values[:, None], np.inf).min(axis=0)
            assert np.array_equal(hypotheses.least_dissent(labels, values), least)


def test_no_set_larger_than_the_vc_bound_is_shattered(cases):
    for hypotheses, signs, _ in cases:
        size = hypotheses.vc_dimension + 1
        assert size >= 2
        if 2**size <= len(signs):
            for points in combinations(range(signs.shape[1]), size):
                assert len({tuple(row) for row in signs[:, points]}) < 2**size


def test_a_large_table_is_neither_copied_nor_widened():
    signs = np.ones((2000, 8000), dtype=np.int8)
    tracemalloc.start()
    hypotheses = Table(signs)
    hypotheses.distances(signs[0], np.linspace(0, 1, 8000))
    hypotheses.disagreement(np.ones(2000, dtype=bool))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < signs.nbytes


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: Table([[1, -1], [1]]), "differ in length"),
        (lambda: Table([]), "shape"),
        (lambda: Table([[1, 0]]), "holds 0"),
        (lambda: Table([["1"]]), "holds '1'"),
        (lambda: Table([[1, np.nan]]), "holds nan"),
        (lambda: Stumps([[1, np.nan]]), "NaN"),
        (lambda: Stumps([["a"]]), "numeric"),
        (lambda: Thresholds(0), "at least one point"),
        (lambda: Singletons(3, blank=4), "from 0 to 3"),
        (lambda: Intervals(10**6), "past the limit"),
    ],
)
def test_bad_classes_are_refused(make, cause):
    with pytest.raises(ValueError, match=cause):
        make()


def test_a_huge_table_is_refused_before_it_is_built():
    with pytest.raises(LimitReached, match="needs no table"):
        Thresholds(10**6).table()
