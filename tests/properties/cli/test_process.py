"""What only a process of its own can show."""

import json
import os
import signal
import subprocess
import sys

import pytest

START = "import sys; from properties.cli import main; status = main();"


def launch(
    line, *, then="sys.exit(status)", stdout=subprocess.PIPE, stderr=subprocess.PIPE, **environment
):
    inherited = {k: v for k, v in os.environ.items() if not k.startswith(("HYPOTHESIS", "PYTHOND"))}
    return subprocess.run(
        [sys.executable, "-P", "-c", START + then, *line.split()],
        env=inherited | environment,
        stdout=stdout,
        stderr=stderr,
        timeout=300,
        # A shell's background job starts with Ctrl-C ignored.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )


@pytest.mark.skipif(os.name == "nt", reason="it calls the C library")
@pytest.mark.parametrize("jobs", [1, 2])
def test_json_is_alone_on_standard_output_and_no_file_is_left(workspace, jobs):
    before = sorted(workspace.iterdir())
    ran = launch(f"run coin.json --algorithm mine.py:noisy --trials 2 --jobs {jobs} --json")
    assert [run["outcome"] for run in json.loads(ran.stdout)["runs"]] == ["accurate"] * 2
    for way in ("print", "descriptor", "the first stream", "a child"):
        assert f"by {way}".encode() in ran.stderr
    assert sorted(workspace.iterdir()) == before


@pytest.mark.medium
def test_a_search_leaves_no_file_and_an_old_code_page_does_no_harm(workspace):
    before = sorted(workspace.iterdir())
    ran = launch("check mine.py:few_hypotheses --witnesses saved", PYTHONIOENCODING="ascii")
    assert (ran.returncode, rb"\u2212" in ran.stdout) == (1, True)
    assert sorted(workspace.iterdir()) == sorted([*before, workspace / "saved"])


def test_a_closed_pipe_changes_neither_the_status_nor_the_report(workspace):
    reading, writing = os.pipe()
    os.close(reading)
    ran = launch("run coin.json --algorithm mine.py:first --report page.html", stdout=writing)
    os.close(writing)
    assert (ran.returncode, ran.stderr.strip()) == (0, b"wrote page.html")


def test_help_loads_no_heavy_library():
    ran = launch("--help", then="print(*sys.modules, file=sys.stderr)")
    assert b"measure" in ran.stdout
    heavy = {"numpy", "scipy", "sympy", "hypothesis", "matplotlib", "pulp", "jinja2", "rich"}
    assert not heavy & set(ran.stderr.decode().split())


CHATTY = "verify mine.py:prints --problem coin.json --epsilon 0.1 --delta 0.1 --effort 0.001"


@pytest.mark.medium
def test_a_learner_that_prints_into_a_closed_pipe_gets_the_same_verdicts(workspace):
    reading, writing = os.pipe()
    os.close(reading)
    ran = launch(f"{CHATTY} --export out", stdout=writing, stderr=writing)
    os.close(writing)
    assert ran.returncode == 0
    assert "refuted" not in (workspace / "out/verify-verdicts.csv").read_text("utf-8")


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="no full device")  # noqa: PTH110
@pytest.mark.medium
def test_a_full_disk_gets_one_message_and_loses_no_report(workspace):
    with open("/dev/full", "wb") as full:  # noqa: PTH123
        ran = launch("audit n<=n+1 --report page.html", stdout=full)
    assert (ran.returncode, (workspace / "page.html").exists()) == (2, True)
    assert b"No space left" in ran.stderr and b"Traceback" not in ran.stderr


def test_a_bare_except_cannot_swallow_ctrl_c(workspace):
    assert launch("verify mine.py:swallows --problem coin.json").returncode == 130
