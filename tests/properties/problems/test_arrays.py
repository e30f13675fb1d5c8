from fractions import Fraction as F
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier

from impl.problem import Problem
from properties.core.errors import InputError
from properties.problems.arrays import make_problem
from properties.problems.loading import load_problem
from spec.classes import stumps

PENGUINS = Path(__file__).parents[3] / "examples/penguins.csv"
X, Y = [[0, 5], [1, 3], [2, 3], [3, 4]], ["a", "b", "a", "b"]


def test_a_frame_and_its_arrays_give_the_problem_of_the_file():
    frame, expected = pd.read_csv(PENGUINS), load_problem(PENGUINS, label="sex").problem
    for loaded in [
        load_problem(frame, label="sex"),
        load_problem(frame.convert_dtypes().set_index(frame.index[::-1]), label="sex"),
        make_problem(frame.drop(columns="sex"), frame.sex),
        make_problem(frame.select_dtypes("number").to_numpy(), frame.sex.tolist()),
    ]:
        assert np.array_equal(loaded.problem.features, expected.features)
        assert np.array_equal(loaded.problem.positive, expected.positive)


def test_arrays_give_stumps():
    exact = make_problem(X, np.array([True, False, True, True]), positive=False).exact()
    assert (exact.hypotheses, exact.positive) == (stumps(X), (0, 1, 0, 0))


def test_fitted_classifiers_are_the_class_in_their_order():
    trees = [DecisionTreeClassifier(max_depth=k, random_state=0).fit(X, Y) for k in (1, 3, 3)]
    problem = make_problem(X, Y, classifiers=trees).problem
    assert problem.errors.tolist() == [1 - tree.score(X, Y) for tree in trees] == [0.25, 0, 0]
    assert problem.features.tolist() == X


def test_a_pool_may_be_whatever_the_classifiers_take():
    texts = ["bad film", "good film", "bad book", "good book"]
    model = make_pipeline(CountVectorizer(), MultinomialNB()).fit(texts, Y)
    problem = make_problem(texts, Y, classifiers=[model]).problem
    assert (problem.predictions.tolist(), problem.features) == ([[-1, 1, -1, 1]], None)


def test_a_fast_problem_is_exact_as_it_was_typed():
    exact = load_problem(Problem([[1, -1]], [1, 2], [0.1, 1 / 3])).exact()
    assert (exact.mass, exact.positive) == ((F(1, 3), F(2, 3)), (F(1, 10), F(1, 3)))


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: make_problem(X, Y[:3]), "3 labels, but 4 rows"),
        (lambda: make_problem(X, X), "one value a row"),
        (lambda: make_problem([[1], [1, 2]], [0, 1]), "differ in length"),
        (lambda: make_problem([], []), "is empty"),
        (lambda: make_problem(np.ones((4, 2, 2)), Y), "rows × columns"),
        (lambda: make_problem(X, Y, classifiers=[]), "at least one hypothesis"),
        (lambda: make_problem(X, Y, classifiers=DecisionTreeClassifier()), "must be a list"),
        (lambda: make_problem(X, Y, classifiers=[DecisionTreeClassifier()]), "not fitted"),
        (lambda: load_problem(np.array(X)), "make_problem takes arrays"),
        (lambda: load_problem("singletons", label="y"), "--label is for a CSV file"),
    ],
)
def test_bad_arguments_get_their_cause(make, message):
    with pytest.raises(InputError, match=message):
        make()
