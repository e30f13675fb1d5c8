import pickle
from fractions import Fraction as F

import numpy as np
import pandas as pd
import pytest
from hypothesis import strategies as st

import properties
from properties import InputError, Selector, Verdict, holds_with_probability, select
from properties.core.search import Search
from spec import selection


def graded(rows=300, models=6, classes=3, seed=0):
    rng = np.random.default_rng(seed)
    truth = rng.integers(classes, size=rows)
    is_wrong = rng.random((rows, models)) < np.linspace(0.5, 0.15, models)
    return np.where(is_wrong, rng.integers(classes, size=(rows, models)), truth[:, None]), truth


def adversarial(rivals, rows, excess, seed):
    """The last model is the best. The others agree among themselves, and are barely too bad."""
    rng = np.random.default_rng(seed)
    best = np.arange(rows) < rows // 3
    predictions = np.tile(best[:, None], rivals + 1)
    for rival in predictions.T[:-1]:
        rival[rng.permutation(rows // 3)[: rows // 4]] = False
        rival[rows // 3 + rng.permutation(rows // 2)[: rows // 4 + excess]] = True
    return predictions.astype(int), np.zeros(rows, dtype=int)


@holds_with_probability(
    st.tuples(st.sampled_from([1, 3, 8]), st.sampled_from([48, 120]), st.sampled_from([1, 4])),
    st.booleans(),
    st.sampled_from([F(1, 20), F(1, 5)]),
    cases=10,
    seconds=6,
)
def every_bound_is_true(shape, skips, delta, seed):
    """With probability 1 − δ, no bound that is ever shown is below the leader's excess error."""
    predictions, truth = adversarial(*shape, seed=0)
    models, epsilon = predictions.T.tolist(), (shape[2] - 1) / shape[1]
    selector = Selector(predictions, epsilon=epsilon, delta=float(delta), seed=seed)
    while len(rows := selector.ask(6)):
        # This labeller skips just the rows that would speak for the best model.
        is_skipped = skips & (predictions[rows, -1] == 0) & (rows != rows[-1]) & (rows % 2 == 0)
        selector.tell(rows, np.where(is_skipped, None, truth[rows]))
        found = selector.result()
        if found.excess_bound < float(selection.excess_error(models[found.best], models, truth)):
            return False
        if len(models) - 1 not in found.survivors:
            return False
    return True


@pytest.mark.slow
def test_the_promise_holds_on_adversarial_pools():
    assert every_bound_is_true.examine(Search(effort=4)).verdict is Verdict.SUPPORTED


@pytest.mark.slow
def test_a_test_that_ignores_delta_is_caught(plant, assert_caught):
    def careless(real):
        return lambda self, excess, nats: real(self, excess, 0.5)

    plant("impl.selection.betting:Comparison.rejects", careless)
    assert_caught(every_bound_is_true)


def test_each_row_is_asked_once_and_most_are_not_asked():
    predictions, truth = graded(rows=2000)
    asked = []
    found = select(predictions, lambda rows: asked.extend(rows) or truth[rows], epsilon=0.02)
    assert found.done and found.best == 5 and found.excess_bound <= 0.02
    assert found.labels == len(asked) == len(set(asked)) < 600
    assert np.ptp(predictions[asked], axis=1).all()


def test_epsilon_zero_ends_with_a_best_model_even_at_a_tie():
    predictions = np.array([[0, 1, 0], [1, 0, 1], [0, 0, 0]] * 20)
    found = select(predictions, np.zeros_like, epsilon=0)
    assert (found.done, found.excess_bound, found.survivors) == (True, 0, (0, 1, 2))
    assert found.labels <= 40


def test_one_model_or_equal_ones_need_no_label():
    for predictions in ([["a"], ["b"]], [["a", "A"], ["b", "b"]]):
        found = select(predictions, None, epsilon=0)
        assert (found.done, found.best, found.labels) == (True, 0, 0)


def test_a_lower_epsilon_goes_on_from_the_labels_in_hand():
    predictions, truth = graded(rows=1000)
    selector, spent = Selector(predictions, epsilon=0.1), []
    for selector.epsilon in (0.1, 0.01):
        while len(rows := selector.ask(1)):
            selector.tell(rows, truth[rows])
        spent.append(selector.result().labels)
    assert spent[0] < spent[1] <= 1.05 * select(predictions, truth.take, epsilon=0.01).labels


def test_words_in_a_data_frame_give_what_numbers_give():
    predictions, truth = graded()
    words = np.array(["ant", "bee", "cat"])
    named = select(pd.DataFrame(words[predictions], columns=[*"uvwxyz"]), lambda r: words[truth[r]])
    plain = select(predictions, truth.take)
    assert (named.best, named.labels) == (plain.best, plain.labels)
    assert named.to_json()["best"] == "uvwxyz"[plain.best]


def test_skipped_rows_cost_labels_and_do_not_stop_it():
    predictions, truth = graded(rows=2000)
    found = select(predictions, lambda rows: np.where(rows % 25, truth[rows], None))
    assert found.done and found.labels >= select(predictions, truth.take).labels
    assert not select(predictions[:50], lambda rows: [None] * len(rows)).done


def test_a_selector_is_saved_and_goes_on_as_if_it_had_not_stopped(tmp_path):
    predictions, truth = graded()
    selector = Selector(predictions, epsilon=0.01, seed=3)
    rows = selector.ask(9)
    assert (selector.ask(9) == rows).all()
    selector.tell(rows[:5], truth[rows[:5]])
    selector.save(tmp_path / "a.csv")
    loaded = Selector.load(tmp_path / "a.csv", predictions, epsilon=0.01, seed=3)
    pickled, expected = pickle.loads(pickle.dumps(selector)), selector.ask().tolist()
    assert expected[:4] == rows[5:].tolist()
    for again in (loaded, pickled):
        assert again.ask().tolist() == expected and again.result() == selector.result()
    selector.tell(rows[:1], (truth[rows[:1]] + 1) % 3)
    with pytest.raises(InputError, match="has the answer"):
        selector.save(tmp_path / "a.csv")


def test_a_corrected_label_counts_as_if_it_had_been_right():
    predictions, truth = graded()
    corrected, plain = Selector(predictions), Selector(predictions)
    corrected.tell(np.arange(300), predictions[:, 0])
    assert corrected.result().best == 0
    for selector in (corrected, plain):
        selector.tell(np.arange(300), truth)
    assert corrected.result() == plain.result()


@pytest.mark.parametrize(
    ("predictions", "answer", "options", "message"),
    [
        ([0, 1], 0, {}, "rows × models"),
        ([[0, 1], [1]], 0, {}, "differ in length"),
        ([[0.2, 0.9]], 0, {}, "a score, not a class"),
        ([[1, np.nan]], 0, {}, "no prediction"),
        ([[0, 1]], [7], {}, "row 0: '7' is no class"),
        ([[0, 1]], [0, 1], {}, "1 row got labels of the shape"),
        ([[0, 1]], 0, {"epsilon": -1}, "epsilon"),
        ([[0, 1]], 0, {"delta": 0}, "delta"),
        ([[0, 1]], 0, {"batch": 0}, "batch"),
    ],
)
def test_bad_input_gets_its_cause(predictions, answer, options, message):
    with pytest.raises(InputError, match=message):
        properties.select(predictions, lambda rows: answer, **options)
