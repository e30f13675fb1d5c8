import json
import time
from pathlib import Path

import pytest

from properties.claims.command import audit
from properties.core.errors import InputError
from properties.runtime.child import begin_step

SAMPLE = Path(__file__).parents[2] / "release/samples/claims-v1.toml"
CLAIM = '[[claim]]\nid = "a"\nstatement = "n >= 1"\n'


def verdicts(report):
    return [result.verdict for result in report]


def test_a_file_of_version_1_is_audited():
    report = audit(SAMPLE)
    assert verdicts(report) == ["refuted", "proved", "skipped"]
    assert report["phases"].expected and report["phases"].source == "A draft, page 3"
    assert report.exit_status == 0
    assert json.dumps(report.to_json(), allow_nan=False)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_reads_like_a_clean_one(tmp_path, encoding):
    path = tmp_path / "claims.toml"
    path.write_text(SAMPLE.read_text("utf-8").replace(" =", "\xa0="), encoding, newline="\r\n")
    assert audit(path, only="phases").results == audit(SAMPLE, only="phases").results


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "holds no claim"),
        (CLAIM.replace("[[claim]]", "[claim]"), "double brackets"),
        (CLAIM.replace("claim", "claims"), "unknown key 'claims'"),
        (CLAIM.replace('"n >= 1"', "n >= 1"), "not valid TOML.*line 3"),
        (CLAIM + CLAIM, "claim 2 .*same id"),
        ("version = 2\n" + CLAIM, "format version 2"),
        (CLAIM + 'asume = ["n > 1"]', "Did you mean assume"),
        (CLAIM + "assume = [1]", "list of comparisons"),
        (CLAIM + 'over = "worlds"', "over must be one of"),
        (CLAIM + 'expect = "true"', "expect can only be"),
        (CLAIM + 'assume = ["n < d", "d < n"]', r"claim 1 \('a'\), assume: nothing satisfies"),
        (CLAIM + 'assume = ["n < ln(n)"]', "nothing satisfies"),
        (CLAIM + 'assume = ["2*n == 2*d + 1"]', "nothing satisfies"),
        (CLAIM + 'assume = ["1 > 2"]', "nothing satisfies"),
        ('[[claim]]\nid = "a"', "has no statement"),
    ],
)
def test_a_bad_file_gets_its_cause(tmp_path, text, cause):
    (tmp_path / "claims.toml").write_text(text)
    with pytest.raises(InputError, match=cause):
        audit(tmp_path / "claims.toml")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"claims": "absent (1).toml"}, "cannot read"),
        ({"claims": SAMPLE, "assume": "n > 1"}, "goes with one statement"),
        ({"claims": SAMPLE, "only": "phase"}, "did you mean 'phases'"),
        ({"claims": "n >= 1", "learner": "dbal"}, "no claim has over"),
        ({"claims": "n >= 1", "effort": 0}, "effort"),
    ],
)
def test_bad_arguments_get_their_cause(arguments, cause):
    with pytest.raises(InputError, match=cause):
        audit(**arguments)


def test_one_statement_is_audited_under_its_assumptions():
    assert audit("2*n <= n^2").exit_status == 1
    assert verdicts(audit("2*n <= n^2", assume="n >= 2")) == ["proved"]


def test_an_undefined_side_is_named_with_its_place():
    (result,) = audit("0 <= 1/nu")
    assert result.verdict == "undecided"
    assert "the right side is undefined at nu = 0: a division by 0" in result.evidence


@pytest.mark.slow
def test_a_partial_proof_names_its_part():
    (result,) = audit("sum(floor(n/k), k, 1, n) <= n*ln(n) + n - sqrt(n)/9 + 1", effort=0.02)
    assert result.verdict == "supported"
    assert result.evidence.endswith("on a part: integer 1 ≤ n ≤ 10")


def test_a_recorded_misprint_that_holds_is_noted(tmp_path):
    (tmp_path / "claims.toml").write_text(CLAIM + 'expect = "refuted"')
    assert audit(tmp_path / "claims.toml").notes == (
        "a is recorded as a misprint, but it is proved",
    )


def test_a_claim_out_of_time_is_undecided_and_the_others_run(monkeypatch):
    from properties.claims import running

    def slow_on_phases(claim, context, audit_claim=running._audit):
        if claim.id == "phases":
            begin_step(0.1)
            time.sleep(600)
        return audit_claim(claim, context)

    monkeypatch.setattr(running, "_audit", slow_on_phases)
    report = audit(SAMPLE)
    assert verdicts(report) == ["undecided", "proved", "skipped"]
    assert "120 seconds" in report["phases"].evidence
