"""`audit --proofs`, `audit --explain`, and `replay` of a certificate."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from properties import replay
from properties.claims.proofs import files
from properties.kernel.certificates import MOST_LINES

SAMPLE = Path(__file__).parents[2] / "release/samples/certificate-v1.json"
STORED = json.loads(SAMPLE.read_text("utf-8"))
PROOF = STORED["proofs"][0]


def replayed(pacspec, document):
    Path("changed.json").write_text(json.dumps(document))
    return pacspec("replay changed.json --jobs 0")


@pytest.mark.parametrize(
    ("statement", "count"),
    [("ln(n) < n <= n^2", 2), ("d + n <= O(d*n)", 1), (r"\Pr[X > 1] \le 1", 1)],
)
def test_a_written_certificate_replays_and_holds_its_claim(pacspec, statement, count):
    (result,) = json.loads(pacspec(f"audit '{statement}' --proofs out --json").out)["results"]
    document = json.loads(Path(path := result["details"]["certificate"]).read_text("utf-8"))
    assert (document["format"], document["version"]) == ("pacspec-certificate", 1)
    assert len(document["proofs"]) == count
    run = pacspec(f"replay {path} --json")
    (again,) = json.loads(run.out)["results"]
    assert (run.status, again["verdict"]) == (0, "proved")
    assert all(proof["claim"] in again["statement"] for proof in document["proofs"])
    assert ("on trust" in again["evidence"]) == ("O(" in statement)


@pytest.mark.parametrize("statement", ["n^2 <= n", "n <= n + 1 <= 2"])
def test_a_claim_that_is_not_proved_gets_no_certificate(pacspec, statement):
    run = pacspec(f"audit '{statement}' --proofs out --json --jobs 0")
    assert run.status == 1 and "certificate" not in json.loads(run.out)["results"][0]["details"]
    assert not [*Path().glob("out/*.json")]


def test_an_explanation_has_numbered_lines_that_cite_earlier_ones(pacspec):
    line = "audit 'ln(x) <= x - 1 if x > 0' --json --jobs 0"
    (result,) = json.loads(pacspec(f"{line} --explain").out)["results"]
    lines = result["details"]["proof"]
    assert len(lines) > 2 and "ln(x) <= x - 1" in lines[-1]
    for number, text in enumerate(lines, 1):
        cited = re.findall(r"\d+", text.rpartition(", from ")[2]) if ", from " in text else []
        assert text.startswith(f"{number}. ") and all(int(n) < number for n in cited)
        assert text in result["evidence"]
    assert lines[0] not in json.loads(pacspec(line).out)["results"][0]["evidence"]


def test_the_stored_certificate_replays_with_no_tactic_and_no_sympy():
    script = (
        "import sys; sys.modules['sympy'] = sys.modules['properties.tactics'] = None; "
        f"import properties; sys.exit(10 + properties.replay({str(SAMPLE)!r}, jobs=0).exit_status)"
    )
    assert subprocess.run([sys.executable, "-c", script], timeout=120).returncode == 10


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"claim": "1 < 0"}, "the last line: it is not the claim"),
        ({"assume": []}, "it assumes more than the claim does"),
        ({"lines": [["arithmetic", "1 < 0", [], "reals", 99]]}, "line 1, rule arithmetic"),
        ({"lines": [["print", "x"]]}, "line 1, rule print"),
        ({"lines": [["assume"]]}, "line 1, rule assume"),
        ({"lines": [["assume", 3]]}, "line 1, rule assume"),
        ({"lines": [["enclosure", "pi > 3", "true", 10**9]]}, "too many boxes"),
        ({"lines": [None]}, "the kernel rejects it"),
        ({"lines": []}, "a proof has 1 to"),
        ({"claim": "(" * 5000}, "nested too deep"),
        ({"assume": [None], "random": [[]]}, "the kernel rejects it"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_a_wrong_proof_gets_the_rule_that_fails_and_no_verdict(pacspec, change, cause):
    run = replayed(pacspec, STORED | {"proofs": [PROOF, PROOF | change]})
    assert run.status == 3 and cause in " ".join(run.out.split())


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"version": 2}, "format version 2"),
        ({"proofs": []}, "a list of 1 to"),
        ({"proofs": [PROOF] * (files.MAX_PROOFS + 1)}, "a list of 1 to"),
        ({"proofs": ["x"]}, 'proof 1 needs "claim"'),
        ({"proofs": [PROOF | {"lines": None}]}, 'proof 1 needs "lines"'),
        ({"proofs": [PROOF | {"lines": [[]] * (MOST_LINES + 1)}]}, "at most 20,000 lines"),
        ({"proofs": [PROOF | {"claim": "x" * files.MAX_CHARACTERS}]}, "limit"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_is_damaged_or_too_large_is_refused(pacspec, change, cause):
    run = replayed(pacspec, STORED | change)
    assert run.status == 2 and cause in " ".join(run.err.split())


def test_a_certificate_saved_on_windows_reads_like_a_clean_one(tmp_path):
    (path := tmp_path / "c.json").write_text(SAMPLE.read_text("utf-8"), "utf-16", newline="\r\n")
    assert replay(path, jobs=0).results == replay(SAMPLE, jobs=0).results
