import numpy as np
import pytest
from skactiveml.classifier import ParzenWindowClassifier
from skactiveml.pool import QueryByCommittee, RandomSampling, UncertaintySampling
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB

import properties
from examples import uncertainty
from impl.assumption import Assumption
from impl.running import run_learner
from impl.task import Conditions
from properties import InputError, from_modal, from_skactiveml
from properties.verification import duties


def least_sure(model, rows):
    chosen = np.argsort(model.predict_proba(rows).max(axis=1))[:1]
    return chosen, rows[chosen]


COMMITTEE = [ParzenWindowClassifier(metric_dict={"gamma": gamma}) for gamma in (1, 30)]
LEARNERS = {
    "random": from_skactiveml(RandomSampling(), budget=12),
    "wrapped": from_skactiveml(UncertaintySampling(), model=LogisticRegression(), budget=12),
    "committee": from_skactiveml(QueryByCommittee(), model=COMMITTEE, budget=12),
    "modal": from_modal(least_sure, model=GaussianNB(), budget=lambda *_: 11.5),
}


@pytest.mark.parametrize("learner", LEARNERS.values(), ids=LEARNERS)
def test_an_adapted_strategy_spends_its_budget_learns_and_repeats_itself(learner):
    problem = properties.load_problem("thresholds:n=40,target=0.5").problem
    first, again = (
        run_learner(learner, problem, 0.1, 0.1, Conditions(Assumption()), 0) for _ in range(2)
    )
    assert first.crash is None and first.transcript.labels == 12 and first.excess <= 0.3
    assert (first.transcript.asked == again.transcript.asked).all()


@pytest.mark.slow
def test_uncertainty_sampling_misses_the_cluster_that_dbal_finds():
    options = {"problems": uncertainty.HIDDEN_CLUSTER, "assume": "realizable", "effort": 0.02}
    options |= {"epsilon": uncertainty.EPSILON, "delta": uncertainty.DELTA}
    learner = from_skactiveml(UncertaintySampling(), model=LogisticRegression(), budget=8)
    result = properties.verify(learner, **options)[duties.ACCURACY]
    assert result.verdict == "refuted"
    assert properties.verify("dbal", **options).ok


def test_a_missing_model_and_a_bad_budget_are_named():
    with pytest.raises(InputError, match="consults a classifier"):
        from_skactiveml(UncertaintySampling(), budget=5)
    with pytest.raises(InputError, match="budget"):
        from_skactiveml(RandomSampling(), budget=0.5)
