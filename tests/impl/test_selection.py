"""The race against its definition, and the definition against its promise."""

from collections import Counter
from fractions import Fraction as F
from itertools import permutations, product

import numpy as np
import pytest
from scipy.stats import chisquare

from impl.selection.order import agreement, random_order, row_weights
from impl.selection.race import UNKNOWN, Race
from spec import selection


@pytest.mark.parametrize("seed", range(25))
def test_the_bound_and_the_survivors_are_those_of_the_definition(seed):
    rng = np.random.default_rng((1, seed))
    rows, classes, delta = (
        24 if seed % 5 else 70,
        rng.integers(2, 4),
        F(int(rng.choice([1, 6, 14])), 20),
    )
    truth = rng.integers(classes, size=rows)
    is_wrong = rng.random((4, rows)) < np.array([[0.1], [0.3], [0.6], [0.9]])
    models = np.where(is_wrong, rng.integers(classes, size=(4, rows)), truth)[[0, 1, 2, 3, 1]]
    race = Race(models, float(delta), seed)
    asked = [row for row in race.order[: rng.integers(rows + 1)].tolist() if rng.random() < 0.9]
    race.record(known := {row: int(truth[row]) for row in asked})
    given = known, race.order.tolist(), race.weights.tolist()
    table, level = models.tolist(), delta / (len(np.unique(models, axis=0)) - 1)
    for column in (0, 2):
        bound = selection.excess_bound(table[column], table, *given, delta)
        assert F(race.excess_bound(column), rows) == bound
        assert {other: survives for other, _, survives in race.standings(column)} == {
            other: not selection.rejects(table[column], rival, 0, *given, level)
            for other, rival in enumerate(table)
        }


@pytest.mark.parametrize("weights", [[2] * 5, [2, 2, 3, 9, 20]])
def test_no_true_claim_is_rejected_too_often_on_any_tiny_pool(weights):
    """Every labelling among three classes, and every order with its exact probability."""
    orders = {o: selection.order_probability(o, weights) for o in permutations(range(5))}
    assert sum(orders.values()) == 1
    model, rival, level, worst = [0] * 5, [1] * 5, F(2, 5), 0
    for truth in product(range(3), repeat=5):
        if weights == [2] * 5 and list(truth) != sorted(truth):
            continue
        excess = selection.mistakes(model, truth) - selection.mistakes(rival, truth)
        if excess >= 0 and (weights == [2] * 5 or sum(truth) % 4 == 0):
            known = dict(enumerate(truth))
            rate = sum(
                chance
                for order, chance in orders.items()
                if selection.rejects(model, rival, excess, known, order, weights, level)
            )
            worst = max(worst, rate)
    assert 0 < worst <= level


def test_a_label_that_is_left_out_never_helps_the_model():
    rng, rejected = np.random.default_rng(0), Counter()
    for _ in range(150):
        truth = dict(enumerate(rng.choice(3, size=10, p=[0.7, 0.2, 0.1]).tolist()))
        fewer = {row: label for row, label in truth.items() if rng.random() < 0.8}
        given = range(10), rng.integers(2, 5, 10).tolist(), F(1, 3)
        rejected[
            tuple(selection.rejects([0] * 20, [1] * 20, 0, k, *given) for k in (fewer, truth))
        ] += 1
    assert set(rejected) == {(False, False), (False, True), (True, True)}


def test_the_order_follows_the_weights():
    """A right law fails this test with probability 10⁻⁴."""
    weights = np.array([2, 3, 9])
    seen = Counter(tuple(random_order(weights, seed)) for seed in range(6000))
    expected = [6000 * float(selection.order_probability(order, [2, 3, 9])) for order in seen]
    assert chisquare(list(seen.values()), expected).pvalue > 1e-4


def test_a_row_weighs_more_where_the_typical_models_differ():
    models = np.array([[0, 0, 0, 0], [0, 0, 1, 0], [0, 1, 2, 0], [1, 1, 1, 1]])
    assert agreement(models).tolist() == [3, 4, 2, 1]
    assert row_weights(models, agreement(models)).tolist() == [2, 3, 4, 2]


def test_only_rows_in_dispute_are_asked_and_a_skipped_one_is_not_asked_again():
    race = Race(np.array([[0, 0, 0, 1], [0, 1, 0, 0]]), 0.05, 0)
    assert sorted(race.next_rows(0, 9)) == [1, 3]
    race.record({1: UNKNOWN})
    assert race.next_rows(0, 9).tolist() == [3]
