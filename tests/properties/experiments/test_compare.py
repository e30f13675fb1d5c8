import math
import statistics

import pytest
from scipy.stats import binomtest

from impl.promises import promises
from properties import InputError
from properties.experiments.compare import compare
from properties.experiments.run import run

NOISY = "thresholds:n=200,flip=0.1"
COIN = {"positive": [0.75], "hypotheses": [[1], [-1]]}


def guess(task, epsilon, delta):
    return int(task.rng.integers(2))


def test_a_row_is_what_run_gives():
    contest = compare(NOISY, algorithms=["passive", "dbal"], epsilons=[0.02, 0.1], trials=5, seed=3)
    assert [(row.algorithm, row.epsilon) for row in contest.rows] == [
        *(("passive", 0.1), ("passive", 0.02), ("dbal", 0.1), ("dbal", 0.02))
    ]
    alone = run(NOISY, algorithm="dbal", epsilon=0.02, trials=5, seed=3)
    assert contest.rows[-1] == alone
    labels = [trial.labels for trial in alone.runs]
    low, median, high = statistics.quantiles(labels, method="inclusive")
    row = contest.to_json()["rows"][-1]
    assert (row["median_labels"], row["label_quartiles"]) == (median, [low, high])
    assert "dbal took the fewest labels" in " ".join(str(contest).split())


def test_labels_count_up_to_the_learners_own_stop():
    def right_from_the_start(task, epsilon, delta):
        task.label([1000])
        return 0

    (row,) = compare(COIN, algorithms=[right_from_the_start], epsilons=[0.1]).rows
    assert row.label_quartiles == (1000, 1000, 1000)


def test_a_cheap_learner_that_fails_does_not_win():
    contest = compare(COIN, algorithms=[guess, "dbal"], epsilons=[0.1], trials=40)
    row = contest.to_json()["rows"][0]
    exact = binomtest(row["failures"], 40).proportion_ci()
    assert 0 < row["failures"] == 40 * row["failure_rate"]
    assert row["failure_interval"] == pytest.approx([exact.low, exact.high])
    assert "dbal took the fewest" in " ".join(str(contest).split())


def test_functions_of_one_name_stay_apart():
    contest = compare(COIN, algorithms=[lambda *_: 0, lambda *_: 1 // 0], epsilons=[0.1], trials=2)
    assert [(row.algorithm, row.failures) for row in contest.rows] == [
        *(("<lambda> (1)", 0), ("<lambda> (2)", 2))
    ]
    assert contest.exit_status == 1


def test_the_bounds_are_the_passive_one_and_each_declared_one():
    declared = promises(labels="3/epsilon")(lambda *_: 0)
    passive, own = compare(COIN, algorithms=[declared], epsilons=[0.1], trials=1).bounds
    assert passive.labels == {0.1: pytest.approx(2 * math.log(2 * 2 / 0.05) / 0.1**2)}
    assert own.labels == {0.1: pytest.approx(30)}


def test_each_domain_has_its_own_default_learners():
    def names(problem):
        return [row.algorithm for row in compare(problem, epsilons=[0.25], trials=1).rows]

    assert names(COIN) == ["passive", "dbal", "cbal"]
    assert names("sphere:d=2") == ["passive", "dbal", "margin"]


@pytest.mark.parametrize("options", [{"epsilons": []}, {"epsilons": [0.1, 2]}, {"algorithms": []}])
def test_bad_input_is_refused(options):
    with pytest.raises(InputError, match=r"epsilon|algorithm"):
        compare(COIN, **options)
