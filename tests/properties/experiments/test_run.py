import math
import time
from pathlib import Path

import pytest

from impl.promises import promises
from properties import InputError
from properties.experiments.run import run

PENGUINS = {
    "problem": Path(__file__).parents[3] / "examples" / "penguins.csv",
    "label": "species",
    "positive": "Adelie",
}
COIN = {"positive": [0.75], "hypotheses": [[1], [-1]]}


@pytest.mark.parametrize("constants", ["tight", "published"])
@pytest.mark.parametrize("algorithm", ["dbal", "cbal"])
def test_the_phases_account_for_every_label(algorithm, constants):
    result = run(**PENGUINS, algorithm=algorithm, constants=constants, epsilon=0.05)
    (only,) = result.to_json()["runs"]
    phases = only["phases"]
    if constants == "published":
        assert len(phases) == math.ceil(math.log2(1 / 0.05))
        assert phases[-1]["epsilon"] <= 0.05
    assert only["excess_error"] <= 0.05
    assert sum(phase["labels"] for phase in phases) == only["labels"]
    assert only["distinct_labels"] <= min(342, only["labels"] - 1)
    sizes = [phase["candidates"] for phase in phases]
    assert sizes == sorted(sizes, reverse=True)
    assert (result.constants, result.assume) == (constants, "agnostic")


def test_the_task_keeps_the_account():
    def thrice(task, epsilon, delta):
        task.label([3])
        return 1

    result = run(COIN, algorithm=thrice, epsilon=0.25)
    (only,) = result.runs
    assert (only.labels, only.distinct_labels, only.excess_error) == (3, 1, 0.5)
    assert (only.outcome, only.hypothesis, result.failures) == ("inaccurate", 1, 1)
    assert result.exit_status == 0
    assert run(COIN, algorithm=thrice, epsilon=0.5).failures == 0


def test_the_flag_overrides_the_declaration_which_overrides_agnostic():
    told = []

    def plain(task, epsilon, delta):
        told.append(str(task.assumption))
        return 0

    declared = promises(assume="rcn:flip=0.3")(lambda *arguments: plain(*arguments))
    run(COIN, algorithm=plain, jobs=0)
    run(COIN, algorithm=declared, jobs=0)
    run(COIN, algorithm=declared, assume="rcn:flip=0.4", jobs=0)
    assert told == ["agnostic", "rcn:flip=0.3", "rcn:flip=0.4"]


def test_a_violated_flag_is_an_error_and_a_violated_declaration_a_note():
    with pytest.raises(InputError, match="does not meet the assumption realizable"):
        run(**PENGUINS, algorithm="cal", assume="realizable")
    result = run(**PENGUINS, algorithm="cal")
    assert not result.promised
    assert "its promise does not apply" in result.notes[-1]
    assert result.runs[0].excess_error is not None
    assert run("thresholds:n=20", algorithm="cal").promised


def test_a_run_with_no_answer_is_shown_and_counted():
    def moody(task, epsilon, delta):
        task.label([2])
        mood = task.rng.integers(4)
        if mood == 0:
            raise KeyError("boom")
        return task.draw(10**17) if mood == 1 else [0, "zero"][mood - 2]

    result = run(COIN, algorithm=moody, trials=60)
    outcomes = result.to_json()["outcomes"]
    assert outcomes.keys() == {"accurate", "crashed", "invalid", "unfinished"}
    assert result.failures == 60 - outcomes["accurate"]
    assert {trial.labels for trial in result.runs} == {2}
    assert result.exit_status == 1
    assert f"{outcomes['crashed']} of 60 runs" in str(result)
    assert "KeyError: 'boom', at test_run.py" in str(result)


def test_a_crash_outside_the_learners_model_refutes_nothing():
    fragile = promises(assume="realizable")(lambda task, epsilon, delta: 1 // 0)
    assert run(COIN, algorithm=fragile).exit_status == 3


def test_an_endless_learner_is_not_waited_for_again():
    result = run(COIN, algorithm=lambda *_: time.sleep(600), trials=1000, timeout=0.05)
    assert [trial.outcome for trial in result.runs] == ["unfinished"]
    assert "no other was started" in result.notes[-1]
    assert result.exit_status == 3


def test_runs_depend_on_the_seed_alone():
    def labels(**options):
        result = run("thresholds:n=50,flip=0.2", trials=4, **options)
        return [trial.labels for trial in result.runs]

    assert labels(seed=1) == labels(seed=1, jobs=2) != labels(seed=2)
    assert len(set(labels())) > 1


def test_the_sphere_takes_the_same_door():
    result = run("sphere:d=3", algorithm="margin", epsilon=0.1)
    (only,) = result.runs
    assert only.labels == only.distinct_labels > 0
    assert only.hypothesis is None
    assert {phase.candidates for phase in only.phases} == {None}


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"epsilon": 0}, "epsilon"),
        ({"delta": 1}, "delta"),
        ({"trials": 0}, "trials"),
        ({"trials": 2.5}, "trials"),
        ({"trials": 10**9}, "trials"),
        ({"timeout": math.nan}, "timeout"),
        ({"assume": "noisy"}, "noise model"),
        ({"constants": "loose"}, "constants"),
        ({"algorithm": "dbl"}, "dbal"),
        ({"algorithm": promises(domain="sphere")(lambda *_: 0)}, "halfspaces"),
    ],
)
def test_bad_input_names_its_cause(options, cause):
    with pytest.raises(InputError, match=cause):
        run(COIN, **options)
