"""One claim of each kind that `audit` reads, from its text to its verdict and its replay."""

import json
import tomllib
from pathlib import Path

import pytest

from properties import replay
from properties.claims.claim import Context
from properties.claims.reading import read_claim
from properties.claims.running import audited
from properties.core.errors import InputError

TABLES = {
    f"{path.stem}/{table['id']}": table
    for path in sorted(Path(__file__).parent.glob("*.toml"))
    for table in tomllib.loads(path.read_text("utf-8"))["claim"]
}
ASKS = "asks for one of two readings"
OUTCOMES = {
    "true": {"proved"},
    "false": {"refuted"},
    "open": {ASKS},
    "unrefuted": {"proved", "supported", "undecided", ASKS},
    "unsupported": {"refuted", "undecided"},
}


@pytest.mark.medium
@pytest.mark.parametrize("id", TABLES)
def test_the_verdict_is_as_the_id_says_and_a_witness_replays(id):
    wanted = OUTCOMES[TABLES[id]["id"].partition("-")[0]]
    try:
        (result,) = audited([read_claim(TABLES[id], id)], Context(), 0, None)
    except InputError as error:
        assert ASKS in wanted and "two readings" in str(error), str(error)
        return
    assert (ASKS if "readings" in result.details else result.verdict) in wanted, result.evidence
    if result.witness:
        assert replay(json.loads(json.dumps(result.witness)), jobs=0).exit_status == 1
