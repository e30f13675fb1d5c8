import json
import subprocess
import sys
from pathlib import Path

import pytest

from properties import InputError, replay
from properties.core.witnesses import save_witnesses

SAMPLE = Path(__file__).parents[1] / "release/samples/witness-v1-learner.json"
WITNESS = json.loads(SAMPLE.read_text())


def test_a_version_1_witness_replays_without_hypothesis():
    script = (
        "import sys; sys.modules['hypothesis'] = None; import properties; "
        f"sys.exit(10 + properties.replay({str(SAMPLE)!r}).exit_status)"
    )
    assert subprocess.run([sys.executable, "-c", script], timeout=120).returncode == 11


def test_a_mended_learner_passes_and_is_told_so():
    (result,) = replay(SAMPLE, learner="dbal", effort=0.1)
    assert result.verdict == "supported" and "no longer refutes" in result.evidence


def test_a_narrowed_declaration_puts_the_case_out_of_scope():
    (result,) = replay(WITNESS | {"overridden": []})
    assert result.verdict == "skipped" and "realizable" in result.evidence


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": "other"}, "not a witness"),
        ({"version": 2}, "version 2"),
        ({"id": "other"}, "does not check"),
        ({"epsilon": "2"}, "between 0 and 1"),
        ({"seed": "-1"}, "seed"),
        ({"problem": None}, "no problem"),
        ({"learner": "os:getcwd"}, "--learner"),
        ({"built_in": False}, "--learner"),
    ],
)
def test_a_damaged_witness_is_refused_and_never_names_code(change, message):
    with pytest.raises(InputError, match=message):
        replay(WITNESS | change)


def test_an_id_cannot_choose_the_directory_or_replace_another_witness(tmp_path):
    witnesses = [WITNESS | {"id": id} for id in ("../a", "A")]
    paths = save_witnesses(witnesses, tmp_path)
    assert paths == [tmp_path / "a.json", tmp_path / "A-2.json"]
    assert [json.loads(path.read_text()) for path in paths] == witnesses
