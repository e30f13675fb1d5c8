import inspect
import json
import math
from unittest.mock import Mock

import pytest
import typer

import properties
from impl.limits import LimitReached
from properties import Report, Result, Verdict
from properties.cli.app import app
from properties.core.version import __version__

COMMANDS = typer.main.get_command(app).commands
OF_THE_FRONT = {"json", "report", "export", "witnesses", "list_only", "verbose"}
QUICK = {
    "check": "check class-sums-exactly --effort 0.05",
    "verify": "verify dbal --problem coin.json --epsilon 1/4 --delta 1/4 --effort 0.02",
    "audit": "audit 'epsilon^2 <= epsilon'",
    "measure": "measure coin.json",
    "run": "run coin.json --trials 2",
    "compare": "compare coin.json --algorithm dbal,mine.py:first --epsilon 0.1 --epsilon 1/4",
}
KEYS = {
    "measure": {"points", "hypotheses", "best_error", "theta", "sigma", "dis_mass", "phi"},
    "runs": {"labels", "distinct_labels", "excess_error", "phases"},
    "results": {"id", "verdict", "evidence", "witness", "replay"},
    "rows": {"algorithm", "epsilon", "median_labels", "failure_interval", "seconds"},
}


@pytest.mark.parametrize("name", [name for name in COMMANDS if name != "select"])
def test_each_flag_is_a_keyword_of_the_job_with_the_same_default(name):
    job = getattr(properties, name)
    keywords = dict(inspect.signature(job).parameters)
    if "reading" in keywords:
        keywords |= inspect.signature(properties.load_problem).parameters
    for flag in COMMANDS[name].params:
        if flag.name not in OF_THE_FRONT and flag.default not in (None, False):
            assert keywords[flag.name].default == flag.default
        assert flag.name in {*keywords, *OF_THE_FRONT}


@pytest.mark.parametrize("name", QUICK)
def test_each_command_gives_json_a_page_and_its_seed(pacspec, workspace, name):
    ran = pacspec(f"{QUICK[name]} --seed 5 --json --report page.html")
    assert ran.status == 0, ran.err
    content = json.loads(ran.out)
    assert (content["version"], content["command"], content["seed"]) == (__version__, name, 5)
    key = next((key for key in KEYS if key in content), "measure")
    assert KEYS[key] <= (content if key == "measure" else content[key][0]).keys()
    page = (workspace / "page.html").read_text(encoding="utf-8")
    assert f"<code>pacspec {name} " in page and "--seed 5 --json" in page
    assert not (workspace / "witnesses").exists()


def test_the_command_in_a_page_fixes_the_seed(pacspec, workspace):
    ran = pacspec("run coin.json --report page.html --export paper")
    assert ran.out.startswith("pacspec run coin.json  (seed 0)")
    assert "--export paper --seed 0</code>" in (workspace / "page.html").read_text(encoding="utf-8")
    assert (workspace / "paper" / "run-phases.csv").exists()


@pytest.mark.parametrize(
    "line",
    [
        "check class-sums-exactly mine.py:few_hypotheses --effort 0.3",
        "verify mine.py:first --assume realizable --effort 0.05",
        "audit '-theta >= -2'",
    ],
)
def test_a_refutation_ends_in_a_command_that_replays_it(pacspec, line):
    ran = pacspec(line)
    replay = next(told.strip() for told in ran.out.splitlines() if "pacspec replay" in told)
    assert ran.status == 1
    again = pacspec(replay)
    assert again.status == 1, again.err
    assert "\nrefuted " in again.out


def test_a_known_misprint_is_saved_only_on_request(pacspec, workspace):
    claim = '[[claim]]\nid = "../up"\nstatement = "d <= 3"\nexpect = "refuted"'
    (workspace / "claims.toml").write_text(claim)
    ran = pacspec("audit claims.toml")
    assert (ran.status, "replay" in ran.out) == (0, False)
    assert (
        "pacspec replay 'my dir/up.json'" in pacspec("audit claims.toml --witnesses 'my dir'").out
    )


def test_verdicts_outlive_a_witness_that_cannot_be_saved(pacspec, workspace):
    (workspace / "witnesses").touch()
    ran = pacspec("check mine.py:few_hypotheses")
    assert (ran.status, "refuted  few-hypotheses" in ran.out) == (1, True)
    assert "the witnesses were not saved" in ran.err


def test_the_list_runs_nothing(pacspec):
    (listed,) = json.loads(pacspec("check --list --json mine.py:stops").out)["properties"]
    assert listed["id"] == "stops"
    assert "A class has one hypothesis." in pacspec("check --list mine.py:few_hypotheses").out


def test_notes_go_to_standard_error(pacspec):
    ran = pacspec("run coin.json --algorithm cal")
    assert "its promise does not apply" in ran.err and "note:" not in ran.out
    assert ran.status == 0


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("run coin.json --assume realizable", "does not meet the assumption realizable"),
        ("run coin.json --epsilon 2", "epsilon must lie strictly between 0 and 1"),
        ("run coin.json --delta nan", "--delta"),
        ("compare coin.json --epsilon 0.1,lots", "'lots'"),
        ("run missing.csv --label y", "cannot read missing.csv"),
        ("run coin.json --algorithm mine.py:frist", "did you mean"),
        ("measure 'a\x1b[2J.json'", "a\\x1b[2J.json"),
        ("check mine.py:stops --report missing/page.html", "cannot write missing/page.html"),
        ("check mine.py:stops --report coin.json", "must end in .html"),
        ("check mine.py:stops --export coin.json", "cannot write coin.json"),
        ("check mine.py:stops --witnesses coin.json/here", "cannot write coin.json/here"),
        ("check --effort 0", "effort"),
        ("mesure coin.json", "No such command"),
    ],
)
def test_bad_input_gets_one_message_before_any_work(pacspec, line, cause):
    ran = pacspec(f"{line} --json")
    assert (ran.status, ran.out) == (2, "")
    assert cause in ran.err and "Traceback" not in ran.err


def test_a_fault_of_ours_is_no_verdict(pacspec, plant):
    plant("properties.experiments.run:load_problem", lambda _: None)
    ran = pacspec("run coin.json")
    assert (ran.status, ran.out, "Traceback" in ran.err) == (70, "", True)


@pytest.mark.parametrize("escaping", [SystemExit(0), LimitReached("too large"), MemoryError()])
def test_a_job_that_is_cut_short_never_passes_for_success(pacspec, monkeypatch, escaping):
    monkeypatch.setattr("properties.run", Mock(side_effect=escaping))
    ran = pacspec("run coin.json")
    assert (ran.status, ran.out, ran.err.count("\n")) == (2, "", 1)


def test_json_has_no_infinity(pacspec, monkeypatch):
    result = Result("a", Verdict.UNDECIDED, "", details={"slack": [math.inf, math.nan]})
    report = Report("check", "", 0, (result,))
    monkeypatch.setattr("properties.check", lambda **_: report)
    ran = pacspec("check --json")
    assert json.loads(ran.out)["results"][0]["details"] == {"slack": ["inf", "nan"]}
    assert ran.status == 3


@pytest.mark.parametrize(
    ("line", "key", "known"),
    [
        ("run coin.json --algorithm mine.py:interrupted --trials 9", "runs", 2),
        ("compare coin.json --algorithm mine.py:interrupted --trials 2", "rows", 1),
        ("check mine.py:few_hypotheses mine.py:stops", "results", 1),
        ("check mine.py:stops", "results", 0),
    ],
)
def test_an_interruption_prints_what_is_known(pacspec, workspace, line, key, known):
    ran = pacspec(f"{line} --json --report page.html")
    content = json.loads(ran.out)
    assert (ran.status, content["interrupted"], len(content.get(key, ()))) == (130, True, known)
    assert not (workspace / "page.html").exists()
    assert ("it was interrupted" in " ".join(pacspec(line).out.split())) == bool(known)


def test_a_log_gets_progress_as_lines(pacspec, monkeypatch):
    monkeypatch.setattr("properties.cli.progress_bar.SECONDS_BETWEEN_LINES", 0)
    assert "dbal at ε = 0.05 3/3" in pacspec("run coin.json --trials 3").err


def test_the_version(pacspec):
    ran = pacspec("--version")
    assert (ran.status, ran.out) == (0, f"pacspec {__version__}\n")
