"""A label is what was written."""

import numpy as np
import pandas as pd
import pytest

from properties import InputError, Selector, load_problem, make_problem, select

ALIKE = [("c", "C"), ("1.1", "1.10"), ("7", "07"), ("2", "²"), ("ss", "ß"), ("y", "Y")]


def positives(labels, positive=None):
    return make_problem(np.arange(len(labels)), labels, positive=positive).problem.positive.tolist()


@pytest.mark.parametrize(("one", "other"), ALIKE)
def test_a_model_that_confuses_two_spellings_is_not_chosen(one, other):
    truth = np.array([one, other, "x"] * 30)
    blind = np.where(truth == other, one, truth)
    found = select(np.column_stack([blind, truth]), truth.take, classes=[one])
    assert found.done and found.best == 1 and found.labels > 0


def test_long_numbers_that_are_one_float_are_two_classes():
    names = [str(10**17), str(10**17 + 1)]
    assert select([names] * 9, lambda rows: [names[1]] * len(rows)).best == 1


def test_a_loose_answer_is_taken_only_where_it_fits_one_class():
    selector = Selector([["Ab", "aB"], ["aB", "cd"], ["1.0", "1"]], epsilon=0)
    selector.tell([1, 2], [" CD", "+1"])
    assert selector.result().labels == 2 and "'1.0' and '1'" in selector.result().notes[-1]
    with pytest.raises(InputError, match="'ab' could be 'Ab' or 'aB'"):
        selector.tell([0], ["ab"])


@pytest.mark.parametrize("word", ["Skip", "none", "null"])
def test_a_word_that_is_no_class_is_told_to_leave_the_cell_empty(word):
    with pytest.raises(InputError, match=r"no class. To skip a row, leave its label empty.*--cla"):
        Selector([["mild", "severe"]]).tell([0], [word])


def test_it_stops_when_most_answers_are_what_no_model_says():
    selector = Selector([["a", "b"]] * 40, classes=["Skip"])
    selector.tell(np.arange(20), ["Skip"] * 10 + ["a"] * 10)
    assert selector.result().labels == 20
    selector.tell([20], ["Skip"])
    with pytest.raises(InputError, match="11 of the 21 answers are what no model ever says"):
        selector.result()


@pytest.mark.parametrize(("one", "other"), ALIKE)
def test_positive_names_one_spelling(one, other):
    assert positives([one, other, "x"], other) == [0, 1, 0]


@pytest.mark.parametrize(
    "labels",
    ["severe mild none", "1 2 None", "stop missense null", "EU AS NA", "+ ++ -", "a b missing"],
)
def test_a_word_that_may_be_a_class_is_not_dropped(labels):
    assert positives(labels.split(), labels.split()[0]) == [1, 0, 0]
    with pytest.raises(InputError, match=r"is read as a class\. If it means no label, empty"):
        positives(labels.split())


@pytest.mark.parametrize("labels", ["yes no NA", "M F NA", "1 0 null", "dog cat ?", "b a #N/A"])
def test_what_can_only_be_missing_is_left_out(labels):
    assert positives(labels.split()) == [1, 0]


@pytest.mark.parametrize("predictions", [["cat", "none", "dog"], ["cat", "Cat", "dog"]])
def test_a_prediction_that_may_be_another_class_is_refused(predictions):
    table = pd.DataFrame({"y": ["cat", "cat", "dog"], "model": predictions})
    with pytest.raises(InputError, match=f"{predictions[1]}' in row 1 .* no value of the label"):
        load_problem(table, label="y", predictions="model")
