"""A learner that takes its process down, and an error that is not the learner's."""

import ctypes
import multiprocessing
import os
import signal
import time

import numpy as np
import pytest

from properties import run, verify
from properties.verification import requirements, trials

COIN = {"positive": [1], "hypotheses": [[-1], [1]]}
ON_A_COIN = {"problems": COIN, "epsilon": 0.1, "delta": 0.1, "effort": 0.02}


def asks_for_ever(task, epsilon, delta):
    while True:
        task.ask(0)


def swallows_the_limit(task, epsilon, delta):
    try:
        asks_for_ever(task, epsilon, delta)
    except:  # noqa: E722
        return 0


def stuck_in_c(task, epsilon, delta):
    return 9**9**9


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(trials, "MAX_SECONDS", 0.5)
    monkeypatch.setattr(trials, "MAX_CALLS", 5000)


@pytest.mark.parametrize(
    ("learner", "said"),
    [
        (lambda *_: os._exit(0), "exit status 0, at test_misbehaving.py"),
        (lambda *_: os._exit(1), "exit status 1, at test_misbehaving.py"),
        (lambda *_: ctypes.string_at(0), "signal SIGSEGV, at test_misbehaving.py"),
    ],
)
def test_ending_the_process_refutes_with_the_case(learner, said):
    result = verify(learner, **ON_A_COIN)[requirements.ANSWERS]
    assert (result.verdict, result.witness["problem"]["positive"]) == ("refuted", [1])
    assert said in result.evidence
    assert run(COIN, algorithm=learner).runs[0].outcome == "crashed"


def test_a_rare_segfault_has_the_seed_of_its_own_run():
    def rarely(task, epsilon, delta):
        return ctypes.string_at(0) if task.rng.random() < 0.02 else 1

    seed = int(verify(rarely, **ON_A_COIN)[requirements.ANSWERS].witness["seed"])
    assert np.random.default_rng((1, seed)).random() < 0.02
    outcomes = [trial.outcome for trial in run(COIN, algorithm=rarely, trials=200).runs]
    calm = run(COIN, algorithm=lambda task, *_: int(task.rng.random() >= 0.02), trials=200)
    assert outcomes == [t.outcome.replace("inaccurate", "crashed") for t in calm.runs]


def test_endless_allocation_is_undecided_at_the_stated_limit():
    def hoards(task, epsilon, delta):
        kept = []
        while len(kept) < 400:
            kept.append(np.ones(10**6))
            time.sleep(0.002)

    report = verify(hoards, memory=0.1, **ON_A_COIN)
    assert report.exit_status == 3
    assert "memory limit of 0.1 GB" in report[requirements.ENDS].evidence


@pytest.mark.parametrize("learner", [stuck_in_c, asks_for_ever, swallows_the_limit])
def test_an_endless_run_supports_nothing(learner, impatient):
    report = verify(learner, **ON_A_COIN)
    assert report[requirements.ENDS].witness["problem"]["hypotheses"] == COIN["hypotheses"]
    assert {result.verdict for result in report} == {"undecided", "skipped"}
    assert not any("held in" in result.evidence for result in report)


def test_a_slow_step_is_waited_for_on_a_large_problem_only(impatient, monkeypatch):
    monkeypatch.setattr(trials, "MAX_SECONDS", 0.3)
    pauses = [0.45]

    def slow_to_start(task, epsilon, delta):
        time.sleep(pauses.pop() if pauses else 0)
        return 0

    for size, verdict in [(5, "undecided"), (200, "supported")]:
        report = verify(slow_to_start, **ON_A_COIN | {"problems": f"thresholds:n={size},target=0"})
        assert report[requirements.ENDS].verdict == verdict


def test_a_declared_bound_refutes_an_endless_run(impatient):
    report = verify(asks_for_ever, labels="1/epsilon", **ON_A_COIN)
    assert report[requirements.LABELS].verdict == "refuted"


def test_a_killed_run_keeps_the_labels_that_it_bought():
    (only,) = run(
        COIN, algorithm=lambda task, *_: [task.label([7]), time.sleep(60)], timeout=1
    ).runs
    assert (only.outcome, only.labels, only.distinct_labels) == ("unfinished", 7, 1)


@pytest.mark.parametrize(
    "learner",
    [
        lambda *_: __import__("not_installed"),
        lambda *_: os.write(os.open("/dev/full", os.O_WRONLY), b"log"),
        lambda *_: os.kill(os.getpid(), signal.SIGKILL),
        lambda *_: ctypes.CDLL(None).exit(1),
    ],
    ids=["an import", "a full disk", "the system's kill", "a library that gives up"],
)
def test_what_is_not_the_learners_doing_refutes_nothing(learner):
    assert verify(learner, **ON_A_COIN).exit_status == 3


BREAKS_THE_SOLVER = """
import os, highspy, pulp
from impl.learners.catalogue import BUILT_IN
dbal = BUILT_IN["dbal"]["sphere"]
aborts = eval(compile("lambda *_: os.abort()", pulp.__file__, "eval"))
if os.getpid() != {caller}:
    {fault}
"""


@pytest.mark.parametrize(
    "fault",
    [
        "pulp.LpProblem.solve = None",
        "highspy.Highs.changeRowsBounds = None",
        "pulp.LpProblem.solve = aborts",
    ],
)
def test_a_broken_solver_refutes_nothing(fault, tmp_path):
    (tmp_path / "mine.py").write_text(BREAKS_THE_SOLVER.format(fault=fault, caller=os.getpid()))
    report = verify(f"{tmp_path}/mine.py:dbal", problems="sphere:d=3", epsilon=0.05, effort=0.01)
    assert report.exit_status == 3
    assert report[requirements.ANSWERS].verdict == "undecided"


def test_a_learner_that_cannot_be_pickled_still_runs():
    generator = (x for x in ())
    with pytest.warns(RuntimeWarning, match="no limit on time"):
        assert verify(lambda *_: int(not generator.gi_running), **ON_A_COIN).ok


def test_no_jobs_means_the_callers_process():
    pids = set()
    assert verify(lambda *_: pids.add(os.getpid()) or 1, jobs=0, **ON_A_COIN).ok
    assert pids == {os.getpid()}


@pytest.mark.filterwarnings("ignore:.*fork")
def test_it_runs_inside_a_daemon_process():
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply(verify, ["dbal"], ON_A_COIN).ok
