"""Workers on real processes, and on a real Dask cluster that listens on loopback alone."""

import os
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from impl.limits import LimitReached
from properties.core.errors import InputError
from properties.runtime import cluster
from properties.runtime.process import OUT_OF_TIME
from properties.runtime.workers import Workers
from properties.verification.command import verify

LEARNER = """
from beside_the_learner import SAMPLE

def learner(task, epsilon, delta):
    counts = task.draw(SAMPLE)
    return int(task.hypotheses.mistakes(counts, task.label(counts)).argmin())
"""

INTERRUPTED = """
import os, time
from properties.runtime.workers import Workers

def work(seconds):
    time.sleep(seconds)
    return os.getpid()

try:
    with Workers(2) as workers:
        seen = set()
        while len(seen) < 2:
            seen.update(workers.map(work, [0.05, 0.05]))
        for _ in workers.map(work, [0, 600]):
            print(*seen, flush=True)
except KeyboardInterrupt:
    print("stopped")
"""


def local_cluster(workers):
    from distributed import LocalCluster

    # The scheduler serves HTTP even with no dashboard, by default on every interface.
    return LocalCluster(
        n_workers=workers,
        threads_per_worker=1,
        host="127.0.0.1",
        scheduler_port=0,
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        silence_logs=50,
    )


@pytest.fixture(scope="module")
def scheduler():
    with local_cluster(2) as running:
        yield running.scheduler_address


@pytest.fixture(params=["processes", pytest.param("cluster", marks=pytest.mark.slow)])
def spread(request):
    if request.param == "processes":
        return {"jobs": 2}
    return {"scheduler": request.getfixturevalue("scheduler")}


@pytest.mark.slow
def test_the_cluster_listens_on_loopback_alone(scheduler):
    family = [psutil.Process(), *psutil.Process().children(recursive=True)]
    listening = [c for member in family for c in member.net_connections() if c.status == "LISTEN"]
    assert {connection.laddr.ip for connection in listening} == {"127.0.0.1"}


def test_results_and_errors_come_back_from_other_processes(spread):
    def limited(_):
        raise LimitReached("too large")

    items = [*range(200), "a", (len, "ab")]
    with Workers(**spread) as workers:
        results = list(workers.map(lambda item: (item, os.getpid()), iter(items)))
        assert [item for item, _ in results] == items
        assert os.getpid() not in {pid for _, pid in results}
        assert list(workers.map(abs, [])) == []
        with pytest.raises(LimitReached, match="too large"):
            list(workers.map(limited, [1]))
        with pytest.raises(InputError, match="cannot be sent"):
            list(workers.map((x for x in ()).send, [None]))


def test_a_worker_killed_mid_run_loses_nothing(spread, tmp_path):
    def square(n):
        if n == 20 and not (tmp_path / "killed").exists():
            (tmp_path / "killed").touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return n * n

    with Workers(**spread) as workers:
        assert list(workers.map(square, range(60))) == [n * n for n in range(60)]
    assert (tmp_path / "killed").exists()


def test_a_learner_file_gets_the_same_report_wherever_it_runs(spread, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", [*sys.path])
    monkeypatch.delitem(sys.modules, "beside_the_learner", raising=False)
    (tmp_path / "beside_the_learner.py").write_text("SAMPLE = 3")
    (tmp_path / "mine.py").write_text(LEARNER)
    target, options = f"{tmp_path}/mine.py:learner", {"assume": "realizable", "effort": 0.05}
    report = verify(target, **options, **spread).to_json()
    assert "refuted" in {result["verdict"] for result in report["results"]}
    assert report["results"] == verify(target, **options).to_json()["results"]


@pytest.mark.slow
def test_a_worker_that_lacks_a_module_is_named(scheduler, tmp_path, monkeypatch):
    (tmp_path / "only_here.py").write_text("def same(item): return item")
    monkeypatch.syspath_prepend(tmp_path)
    from only_here import same

    with Workers(scheduler=scheduler) as workers, pytest.raises(InputError, match="only_here"):
        list(workers.map(same, [1]))


@pytest.mark.slow
def test_a_worker_with_another_version_is_refused(scheduler, monkeypatch):
    monkeypatch.setattr(cluster, "__version__", "0.0")
    with Workers(scheduler=scheduler) as workers, pytest.raises(InputError, match=r"this is 0\.0"):
        list(workers.map(abs, [1]))


def test_a_call_that_dies_or_is_late_costs_no_other_call(spread):
    def work(item):
        return os._exit(0) if item == "dies" else time.sleep(item)

    with Workers(**spread) as workers:
        first, died, late, last = workers.map(work, [0, "dies", 600, 0], seconds=2)
    assert (first, died.crashed, late.reason, last) == (None, True, OUT_OF_TIME, None)


@pytest.mark.filterwarnings("error")
def test_leaving_early_ends_the_processes():
    with Workers(2) as workers:
        results = workers.map(lambda seconds: time.sleep(seconds) or os.getpid(), [0, 600, 600])
        pid = next(results)
    assert not psutil.pid_exists(pid)


def test_ctrl_c_stops_quietly_and_leaves_no_process():
    with subprocess.Popen(
        [sys.executable, "-c", INTERRUPTED],
        cwd=Path(__file__).parents[3],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        process_group=0,
        # A shell's background job starts with Ctrl-C ignored.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as program:
        pids = [int(pid) for pid in program.stdout.readline().split()]
        os.killpg(program.pid, signal.SIGINT)
        assert program.communicate(timeout=120) == ("stopped\n", "")
    assert [psutil.pid_exists(pid) for pid in pids] == [False, False]


@pytest.mark.slow
def test_a_cluster_with_no_worker_is_named(monkeypatch):
    monkeypatch.setattr(cluster, "PATIENCE_SECONDS", 0.2)
    with (
        local_cluster(0) as empty,
        Workers(scheduler=empty.scheduler_address) as workers,
        pytest.raises(InputError, match="has no worker"),
    ):
        list(workers.map(abs, [1]))


@pytest.mark.medium
def test_an_unreachable_scheduler_is_named(monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.3)
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{reserved.getsockname()[1]}"
        for wrong in (f"tcp://{address}", f"nonsense://{address}"):
            with pytest.raises(InputError, match=f"{wrong} cannot be reached"), Workers(1, wrong):
                pass


def test_a_missing_dask_gives_the_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(InputError, match="pip install"), Workers(scheduler="never used"):
        pass


@pytest.mark.parametrize("arguments", [(1, None, 0), (-2,), (1.5,), ("2",), (1, ""), (1, 8786)])
def test_bad_arguments_are_refused(arguments):
    with pytest.raises(InputError, match="must be"):
        Workers(*arguments)
