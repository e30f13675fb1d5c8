import shlex
from types import SimpleNamespace

import pytest

from properties.cli import main

OWN_CODE = '''
import os, signal, subprocess, sys, time
import psutil, spec
from properties.checking.universal import holds_for
from properties.strategies import problems

def first(task, epsilon, delta):
    return 0

def noisy(task, epsilon, delta):
    import atexit, ctypes, neighbour
    print("by print")
    os.write(1, b"by descriptor\\n")
    sys.__stdout__.write("by the first stream\\n")
    subprocess.run([sys.executable, "-c", "print('by a child')"])
    ctypes.CDLL(None).puts(b"by C")
    atexit.register(print, "at exit")
    return 0

calls = []

def interrupted(task, epsilon, delta):
    calls.append(0)
    if len(calls) == 3:
        raise KeyboardInterrupt
    return 0

def prints(task, epsilon, delta):
    print("by print", flush=True)
    os.write(2, b"by descriptor\\n")
    return 0

def swallows(task, epsilon, delta):
    os.kill(psutil.Process().parent().ppid(), signal.SIGINT)
    while True:
        try:
            time.sleep(1)
        except:
            pass

@holds_for(problems(), cases=30)
def few_hypotheses(problem):
    """A class has one hypothesis."""
    return len(problem.hypotheses) < 2

@holds_for(problems(), cases=1)
def stops(problem):
    raise KeyboardInterrupt
'''


@pytest.fixture
def workspace(tmp_path, monkeypatch):
    (tmp_path / "mine.py").write_text(OWN_CODE)
    (tmp_path / "neighbour.py").touch()
    (tmp_path / "coin.json").write_text('{"positive": ["3/4"], "hypotheses": [[1], [-1]]}')
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def pacspec(workspace, capfd):
    def run(line):
        status = main(shlex.split(line.removeprefix("pacspec ")))
        out, err = capfd.readouterr()
        return SimpleNamespace(status=status, out=out, err=err)

    return run
