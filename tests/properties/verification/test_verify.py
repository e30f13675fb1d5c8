import itertools
import math
import sys

import numpy as np
import pytest

import impl
from properties import InputError, promises, replay, strategies, verify
from properties.verification import requirements

COIN = {"positive": [1], "hypotheses": [[-1], [1]]}
ON_A_COIN = {"problems": COIN, "epsilon": 0.1, "delta": 0.1, "effort": 0.02}


@promises(assume="realizable")
def consistent(task, epsilon, delta):
    counts = task.draw(math.ceil(math.log(len(task.hypotheses) / delta) / epsilon))
    return task.hypotheses.mistakes(counts, task.label(counts)).argmin()


def verdicts(report):
    return {result.id: result.verdict for result in report}


def test_support_tells_its_grounds_and_what_was_not_declared_is_skipped():
    report = verify(consistent, effort=0.05)
    skipped = {
        requirement for requirement, verdict in verdicts(report).items() if verdict == "skipped"
    }
    assert report.ok
    assert skipped == {
        requirements.REPORTS,
        requirements.LABELS,
        requirements.MEAN_LABELS,
        requirements.DISAGREEMENT,
        requirements.PHASES,
    }
    accuracy = report[requirements.ACCURACY]
    assert f"{accuracy.details['runs']:,} runs" in accuracy.evidence
    assert 0.01 in {rate["delta"] for rate in accuracy.details["failure_rates"]}


def test_the_flag_overrides_the_declaration():
    assert verify(consistent, assume="rcn:flip=0.4", effort=0.05).exit_status == 1


@pytest.mark.slow
def test_a_learner_that_fails_at_exactly_delta_is_refuted_within_the_budget():
    """With alarms at the budget of 20%, more than 21 of 50 would come less than once in 10³."""

    def alarms(factor):
        def learner(task, epsilon, delta):
            return int(task.rng.random() >= factor * delta)

        options = ON_A_COIN | {"effort": 0.006, "false_alarm": 0.2}
        return sum(
            verify(learner, seed=seed, jobs=0, **options).exit_status == 1 for seed in range(50)
        )

    assert alarms(1) <= 21 < alarms(3)


def test_a_crash_names_the_line_and_counts_as_a_failure():
    def exits(task, epsilon, delta):
        sys.exit(0)

    report = verify(exits, **ON_A_COIN)
    assert "sys.exit(0)" in report[requirements.ANSWERS].evidence
    assert report[requirements.ACCURACY].verdict == "refuted"


@pytest.mark.parametrize("answer", [None, -1, 2, 1.0, True])
def test_an_answer_that_is_no_index_is_refuted(answer):
    assert verify(lambda *_: answer, **ON_A_COIN)[requirements.ANSWERS].verdict == "refuted"


def test_state_that_changes_only_later_is_caught():
    runs = itertools.count()

    def tires(task, epsilon, delta):
        task.label(task.draw(1 + (next(runs) > 50)))
        return 1

    assert verify(tires, **ON_A_COIN)[requirements.REPEATS].verdict == "refuted"


def test_prints_go_to_standard_error(capsys):
    verify(lambda *_: print("hello") or 1, **ON_A_COIN)
    printed = capsys.readouterr()
    assert not printed.out and "hello" in printed.err


@pytest.mark.medium
def test_a_variant_of_the_phase_loop_is_held_to_the_phase_predicates():
    def half_hearted(task, candidates, mass, guarantee):
        return np.full(len(mass), 0.5)

    options = {"assume": "realizable", "effort": 0.03}
    assert verify(impl.phased(half_hearted), **options)[requirements.PHASES].verdict == "refuted"
    assert verify("dbal", **options)[requirements.PHASES].verdict == "supported"


def test_a_strategy_and_a_bound_in_theta():
    options = {"problems": strategies.problems("realizable"), "effort": 0.05}
    bound = "ceil(ln(hypotheses/delta)/epsilon)"
    assert verify(consistent, labels=f"{bound} + theta", **options).ok
    assert verify(consistent, labels=f"{bound} - theta", **options).exit_status == 1


@pytest.mark.slow
def test_the_sphere_goes_through_the_same_engine():
    @promises(assume="realizable", domain="sphere")
    def ten_points(task, epsilon, delta):
        points = task.draw(10)
        return task.label(points) @ points

    witness = verify(ten_points, effort=0.03)[requirements.ACCURACY].witness
    assert witness["problem"].startswith("sphere:")
    assert replay(witness, learner=ten_points, effort=0.1).exit_status == 1
    assert verify("passive", problems="sphere:d=3", assume="realizable", effort=0.01).ok


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"assume": "noisy"}, "unknown noise model"),
        ({"labels": "O(1/epsilon)"}, "hidden constants"),
        ({"labels": "1/epsilom"}, "epsilom"),
        ({"labels": "1/flip"}, "uses flip"),
        ({"problems": "thresholds:n=5,flip=0.1"}, "does not meet"),
        ({"problems": []}, "no problem"),
        ({"problems": [COIN, "sphere:d=2"]}, "both"),
        ({"delta": 1}, "between 0 and 1"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(InputError, match=message):
        verify(consistent, **options)


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("def learner(:", r"SyntaxError.*mine.py, line 1"),
        ("\nimport not_installed", r"mine.py, line 2: import not_installed"),
        ("raise SystemExit", "SystemExit"),
        ("def lerner(task, epsilon, delta): ...", "did you mean 'lerner'"),
        ("\n\ndef learner(task): ...", r"takes \(task\), at mine.py, line 3"),
        ("learner = 3", "is 3"),
    ],
)
def test_a_bad_file_is_told_with_its_own_line(tmp_path, code, message):
    (tmp_path / "mine.py").write_text(code)
    with pytest.raises(InputError, match=message):
        verify(f"{tmp_path / 'mine.py'}:learner")
