"""Claims that are easily misread get the verdict that their author expects, or a refusal."""

import json
import re
from pathlib import Path

import pytest

from properties import replay
from properties.claims.claim import Context
from properties.claims.reading import read_claim
from properties.claims.running import audited
from properties.core.errors import InputError

LINES = Path(__file__).with_name("misreadings.txt").read_text("utf-8").splitlines()
ROWS = [line.split(" | ") for line in LINES if line and not line.startswith("#")]
CASES = {id: fields for id, *fields in ROWS}
OUTCOMES = {
    "true": {"proved"},
    "false": {"refuted"},
    "open": {"two readings"},
    "unrefuted": {"proved", "supported", "undecided", "two readings"},
    "unsupported": {"refuted", "undecided"},
    "unproved": {"refuted", "supported", "undecided", "two readings"},
}


def claim_of(statement, conditions="-"):
    texts = [] if conditions == "-" else conditions.split("; ")
    table = {"id": "c", "statement": statement, "assume": [], "let": []}
    for text in texts:
        key, _, rest = text.partition(" ")
        if key == "over":
            table["over"] = rest
        else:
            table["let" if key == "let" else "assume"].append(rest if key == "let" else text)
    return read_claim(table, "here")


def ids(*kinds):
    return [id for id in CASES if id.partition("-")[0] in kinds]


def test_every_line_is_one_case():
    assert len(ROWS) == len(ids(*OUTCOMES, "refused", "reads"))


@pytest.mark.parametrize("id", ids("refused"))
def test_a_refusal_names_its_cause(id):
    statement, conditions, message = CASES[id]
    with pytest.raises(InputError, match=re.escape(message)):
        claim_of(statement, conditions)


@pytest.mark.parametrize("id", ids("reads"))
def test_the_reading_says_what_the_author_meant(id):
    statement, conditions, meant = CASES[id]
    assert meant in claim_of(statement, conditions).reading["reading"]


@pytest.mark.medium
@pytest.mark.parametrize("id", ids(*OUTCOMES))
def test_the_verdict_is_as_the_id_says_and_a_witness_replays(id):
    (result,) = audited([claim_of(*CASES[id])], Context(), 0, None)
    outcome = "two readings" if "readings" in result.details else result.verdict
    assert outcome in OUTCOMES[id.partition("-")[0]], result.evidence
    if result.witness:
        assert replay(json.loads(json.dumps(result.witness)), jobs=0).exit_status == 1
