"""A worker gets the user's code as it is now, and nothing else of the caller's process."""

import functools
import os
import signal
import subprocess
import sys
import threading
import time

import psutil
import pytest

from properties import InputError, verify
from properties.runtime import printing
from properties.runtime.user_code import load_object
from properties.runtime.workers import Workers

ON_A_COIN = {
    "problems": {"positive": [1], "hypotheses": [[-1], [1]]},
    "epsilon": 0.1,
    "delta": 0.1,
    "effort": 0.001,
}

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", [*sys.path])

    def written(name, code):
        (path := tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(code)
        return path

    return written


def in_a_worker(function, item=None, seconds=60):
    with Workers(1, shared=[function]) as workers:
        return next(workers.map(function, [item], seconds))


def assert_ends(pid):
    deadline = time.monotonic() + 60
    while time.monotonic() < deadline:
        try:
            if psutil.Process(pid).status() == psutil.STATUS_ZOMBIE:
                return
        except psutil.NoSuchProcess:
            return
        time.sleep(0.02)
    os.kill(pid, signal.SIGKILL)
    pytest.fail("the process lives on")


def test_a_lock_that_a_thread_of_the_caller_holds_is_free_in_the_worker(write):
    code = "import threading\nLOCK = threading.Lock()\ndef take(_): return LOCK.acquire(timeout=5)"
    take = load_object(f"{write('mine.py', code)}:take")
    holder = threading.Thread(target=take, args=[None])
    holder.start()
    holder.join()
    assert in_a_worker(take) is True


@pytest.mark.medium
def test_a_file_that_used_joblib_while_it_loaded_can_use_it_again(write):
    code = """
from joblib import Parallel, delayed
def total(n): return sum(Parallel(2)(delayed(abs)(i) for i in range(n)))
total(3)
"""
    assert in_a_worker(load_object(f"{write('mine.py', code)}:total"), 5) == 10


def test_a_module_is_copied_as_it_is_now_and_not_as_its_file_says(write, monkeypatch):
    code = "ANSWER = 0\ndef learner(task, epsilon, delta): return ANSWER"
    monkeypatch.syspath_prepend(write("tuned_by_hand.py", code).parent)
    import tuned_by_hand

    tuned_by_hand.ANSWER = 1
    assert verify(tuned_by_hand.learner, **ON_A_COIN).ok
    assert verify("tuned_by_hand:learner", **ON_A_COIN).ok


def test_a_cached_function_travels():
    assert in_a_worker(functools.cache(lambda n: n + 1), 1) == 2


def test_a_worker_has_the_directory_and_variables_of_now_and_nothing_of_earlier_work(
    tmp_path, monkeypatch
):
    in_a_worker(lambda _: setattr(sys, "left_behind", True))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SET_LATE", "yes")
    found = in_a_worker(
        lambda _: (os.path.realpath("."), os.environ["SET_LATE"], hasattr(sys, "left_behind"))
    )
    assert found == (str(tmp_path), "yes", False)


def test_a_script_with_no_main_guard_runs_once(write):
    code = f"""
from properties import verify
print("began")
print(verify(lambda task, epsilon, delta: 1, **{ON_A_COIN}).ok)
"""
    ran = subprocess.run(
        [sys.executable, write("script.py", code)], capture_output=True, timeout=120
    )
    assert (ran.stdout.split(), ran.stderr) == ([b"began", b"True"], b"")


@pytest.mark.parametrize("own", ["spec/__init__.py", "impl.py", "statistics.py"])
@pytest.mark.parametrize(
    "code",
    ["import {}", "def learner(*_):\n    from {} import SLACK", "import between"],
    ids=["at the top", "in a function", "through a neighbour"],
)
def test_a_neighbour_that_another_module_would_hide_is_refused(write, own, code):
    name = own.partition("/")[0].removesuffix(".py")
    write(own, "SLACK = 2")
    write("between.py", f"import {name}")
    with pytest.raises(InputError, match=f"the name '{name}' clashes"):
        load_object(f"{write('mine.py', code.format(name))}:learner")


def test_a_package_that_hides_ours_is_named_at_import(write):
    write("spec/__init__.py", "")
    script = write("script.py", "import properties")
    ran = subprocess.run([sys.executable, script], capture_output=True, text=True, timeout=120)
    assert "the name 'spec' clashes" in ran.stderr


def test_each_file_gets_its_own_neighbours(write):
    code = "from common import VALUE\ndef value(_): return VALUE"
    for folder, value in [("a", 1), ("b", 22), ("a", 333)]:
        write(f"{folder}/common.py", f"VALUE = {value}")
        function = load_object(f"{write(f'{folder}/mine.py', code)}:value")
        assert (function(None), in_a_worker(function)) == (value, value)


def test_a_crash_with_a_live_child_is_a_crash_and_the_child_ends(tmp_path):
    def crashes(_):
        if (pid := os.fork()) == 0:
            time.sleep(600)
        (tmp_path / "child").write_text(str(pid))
        os._exit(1)

    assert in_a_worker(crashes).crashed
    assert_ends(int((tmp_path / "child").read_text()))


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL])
def test_no_worker_outlives_the_caller_even_in_compiled_code(write, ending):
    code = """
import os
from properties.runtime.workers import Workers
with Workers(1) as workers:
    list(workers.map(lambda _: print(os.getpid()) or 9**9**9, [0]))
"""
    with subprocess.Popen(
        [sys.executable, write("script.py", code)], stderr=subprocess.PIPE
    ) as caller:
        worker = int(caller.stderr.readline())
        caller.send_signal(ending)
    assert_ends(worker)


def test_endless_printing_is_cut_on_the_disk_and_on_the_screen(capsys):
    def prints(_):
        for _ in range(4):
            os.write(1, b"x" * printing.MAX_BYTES)
        while os.fstat(1).st_size > printing.MAX_BYTES + 1:
            time.sleep(0.01)
        return "cut"

    assert in_a_worker(prints) == "cut"
    shown = capsys.readouterr().err
    assert len(shown) < printing.MAX_BYTES + 200 and "the rest is not shown" in shown
