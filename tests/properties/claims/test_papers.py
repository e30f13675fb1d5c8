"""Lemmas as papers print them. Each id starts with the truth."""

import json
import tomllib
from pathlib import Path

import pytest

from properties.claims.chains import gathered, saved_step
from properties.claims.claim import Context
from properties.claims.reading import read_claim
from properties.core.errors import InputError

TABLES = {
    f"{name}/{table['id']}": table
    for name in ("lemmas", "papers")
    for table in tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text("utf-8"))["claim"]
}
VERDICTS = {"true": "proved", "false": "refuted", "undefined": "undecided"}
ONLY_SUPPORTED = {"true-undefined-assumption", "true-bretagnolle", "true-fibonacci"}
"""Beyond the prover."""
QUICK = {"true-chain", "true-cauchy-schwarz", "true-angle", "false-cauchy-schwarz-reversed"} | {
    *("false-chain", "false-sauer", "false-exponential", "false-small-logarithm"),
    *("false-empty-sum", "false-empty-target", "false-contraction", "false-harmonic-series"),
}
AMBIGUOUS = [id for id in TABLES if "/ambiguous" in id]


@pytest.mark.parametrize(
    "id",
    [
        pytest.param(id, marks=[] if table["id"] in QUICK else [pytest.mark.medium])
        for id, table in TABLES.items()
        if id not in AMBIGUOUS
    ],
)
def test_the_verdict_is_the_truth_and_a_witness_replays(id):
    claim = read_claim(TABLES[id], "test")
    auditor = claim.subject.auditor()
    result = gathered(claim, [auditor.audit_claim(step, Context()) for step in claim.parts])
    expected = "supported" if claim.id in ONLY_SUPPORTED else VERDICTS[claim.id.partition("-")[0]]
    assert result.verdict == expected, result.evidence
    if witness := json.loads(json.dumps(result.witness)):
        step = saved_step(read_claim(witness["claim"], "test"), witness)
        assert auditor.replay(step, witness, Context()).verdict == "refuted"


def test_each_is_accepted_as_written_unless_it_is_ambiguous():
    for id, table in TABLES.items():
        if id in AMBIGUOUS:
            with pytest.raises(InputError, match=r"two readings|unknown function|is a function"):
                read_claim(table, id)
        else:
            assert read_claim(table, id).reading["reading"].startswith("read as")
