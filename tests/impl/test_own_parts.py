"""A user's own class, solver or declaration is judged as what it is."""

from dataclasses import replace
from fractions import Fraction
from functools import partial

import numpy as np
import pytest
from hypothesis import strategies as st

import impl
import spec
from impl.classes.thresholds import Thresholds
from impl.promises import promises, promises_of
from properties import Verdict, class_agreement, solver_agreement
from properties.checking.suites.solver import is_certified
from properties.core.search import Search
from spec import classes


class Truncating(Thresholds):
    def positive_votes(self, votes):
        return super().positive_votes(np.trunc(votes))


class Overwriting(Thresholds):
    def positive_votes(self, votes):
        return np.cumsum(votes, out=votes)[:-1]


class Unsigned(Thresholds):
    def distances(self, labels, weights):
        return super().distances(labels, np.abs(weights))


class Floored(Thresholds):
    def least_dissent(self, labels, values):
        return super().least_dissent(labels, values).clip(0)


def verdict(suite, id):
    return next(member for member in suite if member.id == id).examine(Search()).verdict


@pytest.mark.parametrize(
    ("build", "id"),
    [
        (Truncating, "class-sums-exactly"),
        (Overwriting, "class-sums-exactly"),
        (Unsigned, "class-measures-distances-and-theta"),
        (Floored, "class-measures-distances-and-theta"),
    ],
)
def test_a_subtly_wrong_class_is_refuted(build, id):
    assert verdict(class_agreement(build, classes.thresholds, st.just(2)), id) is Verdict.REFUTED


@pytest.mark.medium
def test_a_solver_that_fails_only_on_larger_programs_is_refuted():
    def solve(predictions, mass, eta):
        answer = impl.solve_crp(predictions, mass, eta)
        return replace(answer, duals=answer.duals[:12])

    assert verdict(solver_agreement(solve), "predictor-is-well-formed") is Verdict.REFUTED


@pytest.mark.parametrize(("xi", "certified"), [(1 - 2e-16, True), (1 - 1e-9, False)])
def test_only_rounding_is_forgiven_in_a_sure_answer(xi, certified):
    problem = spec.Problem((1,), (1,), ((1,),))
    assert is_certified(problem, problem.hypotheses, Fraction(0), [xi], [0], [0]).holds is certified


@pytest.mark.parametrize("learner", [impl.dbal, partial(impl.dbal, constants="published")])
def test_a_declaration_leaves_the_learner_as_it_was(learner):
    before = promises_of(learner)
    first, second = (promises(assume=model)(learner) for model in ("realizable", "agnostic"))
    assert [promises_of(each).assume.name for each in (first, second)] == ["realizable", "agnostic"]
    assert promises_of(learner) == before


def test_transposed_features_are_refused():
    with pytest.raises(ValueError, match="a row for each"):
        impl.Problem(Thresholds(3), np.ones(3), np.ones(3), np.zeros((2, 3)))
