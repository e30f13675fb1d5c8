"""Answers that are not members of the class."""

from fractions import Fraction

import numpy as np
import pytest

import impl
import spec
from impl.answers import Scoring
from properties import InputError, load_problem, promises, replay, run, verify
from properties.verification import requirements

# h* is the second hypothesis, with error 1/4·1/10 + 3/4·3/10 = 1/4.
NOISY = {"weights": [1, 3], "positive": ["9/10", "3/10"], "hypotheses": [[1, 1], [1, -1]]}
QUICK = {"problems": NOISY, "epsilon": 0.1, "delta": 0.1, "effort": 0.01, "jobs": 0}


def predictor(xi, zeta):
    xi, zeta = np.array(xi), np.array(zeta)
    return impl.Predictor(xi, zeta, 1 - xi - zeta, np.zeros(2), 0.0)


def test_the_spec_defines_each_error():
    table, half = load_problem(NOISY).exact(), Fraction(1, 2)
    assert spec.classifier_error(table, [1, -1]) == spec.best_error(table) == Fraction(1, 4)
    assert spec.classifier_error(table, [0, -half]) == Fraction(1, 8) + Fraction(3, 10)
    cautious = spec.Predictor((1, 0), (0, half))
    assert spec.predictor_loss(table, cautious) == Fraction(1, 40) + Fraction(9, 80)
    assert spec.predictor_loss(table, cautious, half) == Fraction(11, 80) + Fraction(3, 16)


@pytest.mark.parametrize(
    ("scoring", "answer", "excess", "abstention"),
    [
        (Scoring("classifier"), [0, -0.5], 0.175, 0),
        (Scoring("predictor"), [1, 0], -0.225, 0.75),
        (Scoring("predictor", 0.5), predictor([1, 0], [0, 0.5]), 0.075, 0.375),
    ],
)
def test_the_fast_code_agrees(scoring, answer, excess, abstention):
    problem = load_problem(NOISY).problem
    assert scoring.excess(problem, answer) == pytest.approx(excess)
    assert scoring.abstention(problem, answer) == pytest.approx(abstention)


def test_the_cost_of_abstaining_decides_and_the_witness_keeps_it():
    def abstains(task, epsilon, delta):
        return [1, 0]

    # Its excess error is 0.75·cost − 0.225, which is ε at a cost of 13/30.
    assert verify(abstains, answer="predictor", abstention_cost=0.43, **QUICK).ok
    result = verify(abstains, answer="predictor", abstention_cost=0.44, **QUICK)[
        requirements.ACCURACY
    ]
    assert "it returned a predictor, with excess error 0.105" in result.evidence
    assert replay(result.witness, learner=abstains, effort=0.05, jobs=0).exit_status == 1


def test_a_bound_and_a_lemma_may_name_the_abstention():
    @promises(answer="predictor", lemmas=["abstention <= 3/4", "abstention < 0.7"])
    def learner(task, epsilon, delta):
        task.label([3, 0])
        return [1, 0]

    report = verify(learner, labels="4*abstention", **QUICK)
    assert [r.id for r in report if r.verdict == "refuted"] == ["lemma-2"]
    assert report[requirements.LABELS].details["worst_ratio"] == pytest.approx(1)
    assert verify(learner, labels="3*abstention", **QUICK)[requirements.LABELS].verdict == "refuted"


@pytest.mark.parametrize(
    ("kind", "answer", "message"),
    [
        ("hypothesis", np.array([1, -1]), 'declare promises(answer="classifier")'),
        ("hypothesis", predictor([1, 0], [0, 1]), 'declare promises(answer="predictor")'),
        ("classifier", 1, "for each of the 2 points"),
        ("classifier", [True, False], "for each of the 2 points"),
        ("classifier", [1, 1.5], "must be from −1 to 1"),
        ("classifier", [1, np.nan], "must be from −1 to 1"),
        ("predictor", [1, 0.5], "not +1, −1 or 0"),
        ("predictor", predictor([1, 0], [0.5, 0]), "not the chances of two labels"),
    ],
)
def test_an_answer_of_another_kind_is_explained(kind, answer, message):
    (trial,) = run(NOISY, algorithm=promises(answer=kind)(lambda *_: answer), jobs=0).runs
    assert trial.outcome == "invalid" and message in trial.fault


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"answer": "vote"}, "one of hypothesis, classifier, predictor"),
        ({"abstention_cost": 0.1}, "never abstains"),
        ({"answer": "predictor", "abstention_cost": 2}, "from 0 to 1"),
        ({"answer": "classifier", "problems": "sphere:d=2"}, "returns a halfspace"),
        ({"answer": "predictor", "expected_labels": "abstention"}, "differs between runs"),
    ],
)
def test_a_bad_declaration_is_refused(options, message):
    with pytest.raises(InputError, match=message):
        verify(lambda *_: 0, **options)
