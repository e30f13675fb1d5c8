import math
import statistics

import numpy as np
import pytest
from scipy.stats import binomtest

from impl.promises import promises
from properties import InputError
from properties.experiments.compare import compare
from properties.experiments.run import run
from properties.reports.figures import appearance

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

    assert names(COIN) == ["passive", "dbal", "cbal", "betting"]
    assert names("sphere:d=2") == ["passive", "dbal", "margin"]


@pytest.mark.parametrize("options", [{"epsilons": []}, {"epsilons": [0.1, 2]}, {"algorithms": []}])
def test_bad_input_is_refused(options):
    with pytest.raises(InputError, match=r"epsilon|algorithm"):
        compare(COIN, **options)


def test_a_family_is_swept_with_a_bound_over_its_parameters():
    contest = compare(
        ["thresholds:flip=0.1, n=7", "singletons"],
        algorithms="dbal",
        sweep="n=20,10",
        epsilons=[0.2],
        bounds="n/(1 - 2*flip)",
        trials=2,
    )
    assert [row.problem for row in contest.rows] == [
        *(
            "thresholds:flip=0.1,n=10",
            "thresholds:flip=0.1,n=20",
            "singletons:n=10",
            "singletons:n=20",
        )
    ]
    assert contest.rows[1] == run("thresholds:flip=0.1,n=20", epsilon=0.2, trials=2)
    own = [bound["labels"] for bound in contest.to_json()["bounds"] if "flip" in bound["name"]]
    assert own == [[[10, 12.5], [20, 25]], [[10, 10], [20, 20]]]


def test_delta_is_swept_and_each_row_has_its_floor():
    contest = compare(COIN, algorithms="dbal", sweep={"delta": [1e-6, 0.1]}, trials=3)
    loose, strict = contest.to_json()["rows"]
    assert (loose["delta"], strict["delta"], strict["epsilon"]) == (0.1, 1e-6, 0.01)
    assert loose["floor"] < strict["floor"] < strict["median_labels"]
    mean = statistics.mean(trial.labels for trial in contest.rows[1].runs)
    assert strict["floor_multiple"] == pytest.approx(mean / strict["floor"])


@pytest.mark.parametrize(
    ("problem", "options", "message"),
    [
        (COIN, {"sweep": "flip=0,0.1"}, "only epsilon and delta"),
        (NOISY, {"sweep": "d=2,3"}, "unknown parameter 'd'"),
        (NOISY, {"sweep": "flip"}, "one setting with its values"),
        (NOISY, {"sweep": "delta=0.1,2"}, "delta must lie"),
        (NOISY, {"sweep": "n=5,6", "epsilons": [0.1, 0.2]}, "one setting is swept at a time"),
        (NOISY, {"bounds": ["2*q"]}, "q"),
    ],
)
def test_a_bad_sweep_is_refused(problem, options, message):
    with pytest.raises(InputError, match=message):
        compare(problem, **options)


def test_a_learner_that_reports_gets_a_phase_table_and_a_plot(tmp_path):
    def reporting(task, epsilon, delta):
        for least in (1, 3):
            task.label([least, 0, 0, 0])
            task.report(np.arange(5) >= least, 1 / least)
        return 4

    result = run("thresholds:n=4,target=1", algorithm=reporting)
    phases = [(p.epsilon, p.candidates, p.sampled_mass, p.labels) for p in result.runs[0].phases]
    assert phases == [(1, 4, 1, 1), (1 / 3, 2, 0.75, 3)]
    files = {file.name: file.read_bytes() for file in result.export(tmp_path)}
    assert files["run-region.png"].startswith(b"\x89PNG") and "run-phases.tex" in files


def test_any_number_of_learners_differ_in_colour_and_in_marker():
    colours, markers = zip(*map(appearance, range(100)), strict=True)
    assert len(set(colours)) == len(set(markers)) == 100
