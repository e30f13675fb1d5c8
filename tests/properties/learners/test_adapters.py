import inspect
from functools import partial

import numpy as np
import pytest
import skactiveml.pool
from modAL.batch import uncertainty_batch_sampling
from modAL.disagreement import max_disagreement_sampling
from modAL.models import ActiveLearner, Committee
from modAL.uncertainty import uncertainty_sampling
from skactiveml.classifier import MixtureModelClassifier, ParzenWindowClassifier, SklearnClassifier
from skactiveml.pool import FourDs, QueryByCommittee, RandomSampling, UncertaintySampling
from sklearn.calibration import CalibratedClassifierCV
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import LinearSVC

import properties
from examples import uncertainty
from impl.assumption import Assumption
from impl.running import run_learner
from impl.task import Conditions
from properties import InputError, from_modal, from_skactiveml
from properties.learners import activeml
from properties.verification import requirements


def least_sure(model, rows):
    chosen = np.argsort(model.predict_proba(rows).max(axis=1))[:1]
    return chosen, rows[chosen]


COMMITTEE = [ParzenWindowClassifier(metric_dict={"gamma": gamma}) for gamma in (1, 30)]
LEARNERS = {
    "random": from_skactiveml(RandomSampling(), budget=12),
    "wrapped": from_skactiveml(UncertaintySampling(), model=LogisticRegression(), budget=12),
    "committee": from_skactiveml(QueryByCommittee(), model=COMMITTEE, budget=12),
    "global coins": from_modal(
        partial(uncertainty_sampling, random_tie_break=True),
        model=KNeighborsClassifier(1),
        budget=12,
    ),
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
    result = properties.verify(learner, **options)[requirements.ACCURACY]
    assert result.verdict == "refuted"
    assert properties.verify("dbal", **options).ok


def test_a_missing_model_and_a_bad_budget_are_named():
    with pytest.raises(InputError, match="consults a classifier"):
        from_skactiveml(UncertaintySampling(), budget=5)
    with pytest.raises(InputError, match="budget"):
        from_skactiveml(RandomSampling(), budget=0.5)


def run_once(learner, seed=0):
    problem = properties.load_problem("thresholds:n=40,target=0.5").problem
    return run_learner(learner, problem, 0.2, 0.2, Conditions(Assumption()), seed)


def exported_strategy(name):
    """A strategy of scikit-activeml, with the kind of model that it needs."""
    kind = getattr(skactiveml.pool, name)
    wanted = inspect.signature(kind).parameters
    options = {"classes": [-1, 1]} if "classes" in wanted else {}
    options |= {"query_strategy": UncertaintySampling()} if "query_strategy" in wanted else {}
    options |= {"n_jobs": 1} if "n_jobs" in wanted else {}
    if "ensemble" in inspect.signature(kind.query).parameters:
        return kind(**options), COMMITTEE
    return kind(**options), MixtureModelClassifier() if kind is FourDs else ParzenWindowClassifier()


FOR_CLASSES = [
    name
    for name in skactiveml.pool.__all__
    if inspect.isclass(kind := getattr(skactiveml.pool, name))
    and "reg" not in inspect.signature(kind.query).parameters
    and kind is not skactiveml.pool.ExpectedErrorReduction  # an abstract base
]


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", FOR_CLASSES)
def test_every_pool_strategy_for_classification_runs(name, monkeypatch):
    strategy, model = exported_strategy(name)
    answered, choose = [], activeml._ActiveML.choose
    monkeypatch.setattr(
        activeml._ActiveML, "choose", lambda *a: answered.append(choose(*a)) or answered[-1]
    )
    run = run_once(from_skactiveml(strategy, model=model, budget=5, pool=14, initial=2))
    assert run.excess is not None and run.transcript.labels == 5
    assert answered[-1] is not None


def committee():
    members = [ActiveLearner(GaussianNB()), ActiveLearner(KNeighborsClassifier(3))]
    return Committee(members)


signed = SklearnClassifier(LogisticRegression(), classes=[-1, 1], missing_label=0)
USES = {
    "a marker of its own": lambda: from_skactiveml(
        UncertaintySampling(missing_label=-1), model=LogisticRegression(), budget=12
    ),
    "signs as classes": lambda: from_skactiveml(
        UncertaintySampling(missing_label=0), model=signed, budget=12
    ),
    "a model as a keyword": lambda: from_skactiveml(UncertaintySampling(), clf=signed, budget=12),
    "neighbours in scikit-activeml": lambda: from_skactiveml(
        UncertaintySampling(), model=KNeighborsClassifier(), budget=12
    ),
    "neighbours": lambda: from_modal(uncertainty_sampling, model=KNeighborsClassifier(), budget=12),
    "calibrated": lambda: from_modal(
        uncertainty_sampling, model=CalibratedClassifierCV(LinearSVC(), cv=3), budget=12
    ),
    "ranked batch": lambda: from_modal(uncertainty_batch_sampling, model=GaussianNB(), budget=12),
    "an ActiveLearner": lambda: from_modal(ActiveLearner(GaussianNB()), budget=12),
    "an ActiveLearner as the model": lambda: from_modal(
        uncertainty_batch_sampling, model=ActiveLearner(LogisticRegression()), budget=12
    ),
    "a Committee": lambda: from_modal(committee(), budget=12),
    "a Committee as the model": lambda: from_modal(
        max_disagreement_sampling, model=committee(), budget=12
    ),
}


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("use", USES)
def test_an_ordinary_use_of_a_library_runs_within_its_budget(use):
    run = run_once(USES[use]())
    assert run.transcript.labels == 12 and run.excess <= 0.3


def test_a_batch_is_asked_whole_and_the_last_is_cut_to_the_budget():
    sizes = []

    class Watched(RandomSampling):
        def query(self, X, y, batch_size=1):
            sizes.append(batch_size)
            return super().query(X, y, batch_size=batch_size)

    def watched(model, rows, n_instances=1):
        sizes.append(n_instances)
        return uncertainty_sampling(model, rows, n_instances=n_instances)

    for learner in (
        from_skactiveml(Watched(), budget=18, initial=8, batch_size=4),
        from_modal(watched, model=GaussianNB(), budget=18, initial=8, n_instances=4),
        from_modal(partial(watched, n_instances=4), model=GaussianNB(), budget=18, initial=8),
    ):
        sizes.clear()
        assert run_once(learner).transcript.labels == 18
        assert sizes == [4, 4, 2]


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    ("learner", "cause"),
    [
        (from_modal(uncertainty_sampling, model=LinearSVC(), budget=9), "predict_proba"),
        (from_modal(least_sure, model=LogisticRegression(C=-1), budget=9), "'C' parameter"),
        (from_skactiveml(UncertaintySampling(), model=LogisticRegression(C=-1), budget=9), "'C'"),
        (from_skactiveml(UncertaintySampling(method="x"), model=GaussianNB(), budget=9), "method"),
        (from_skactiveml(RandomSampling(), budget=9, size=3), "size"),
    ],
)
@pytest.mark.parametrize("command", ["run", "verify"])
def test_a_strategy_that_cannot_be_driven_is_bad_input_and_no_refutation(learner, cause, command):
    with pytest.raises(InputError, match=f"(?s)the adapter cannot run .*{cause}"):
        if command == "run":
            properties.run("thresholds:n=40", algorithm=learner)
        else:
            properties.verify(learner, problems="thresholds:n=40", epsilon=0.2, delta=0.2)
