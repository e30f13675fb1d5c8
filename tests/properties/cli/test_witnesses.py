"""A saved witness gives no data away, and replaces only its own."""

import json
import shutil
from pathlib import Path

import pytest

ON_A_TABLE = (
    "--problem data/pay.csv --label class --positive C --features pay --epsilon 0.1 --delta 0.1"
)
QUICK = "--problem coin.json --epsilon 0.1 --delta 0.1 --effort 0.01 --jobs 0"
WRONG = "def learner(task, epsilon, delta):\n    return 1\n"


def saved():
    return sorted(path.name for path in Path("witnesses").iterdir())


def test_a_witness_refers_to_a_table_and_replays_only_while_that_is_the_same(pacspec):
    Path("data").mkdir()
    rows = "".join(f"{48211 + 17 * i},{'cC'[i > 9]}\n" for i in range(20))
    Path("data/pay.csv").write_text(f"pay,class\n{rows}")
    ran = pacspec(f"verify mine.py:first {ON_A_TABLE} --effort 0.01 --jobs 0 --json")
    (result,) = (r for r in json.loads(ran.out)["results"] if r["verdict"] == "refuted")
    text = Path("witnesses", *saved()).read_text()
    assert "48211" not in text + ran.out and "hypotheses" not in text
    assert result["witness"]["problem"]["reading"]["positive"] == "C"
    replay = f"{result['replay']} --effort 0.01 --jobs 0"
    assert pacspec(replay).status == 1
    shutil.move("data/pay.csv", "pay.csv")
    assert pacspec(replay).status == 1
    Path("pay.csv").write_text(f"pay,class\n{rows}1,c\n")
    assert "has changed" in pacspec(replay).err
    Path("pay.csv").unlink()
    assert "is not there" in pacspec(replay).err


def test_learners_of_one_name_keep_a_witness_each(pacspec, workspace, monkeypatch):
    for folder in "abab":
        (workspace / folder).mkdir(exist_ok=True)
        (workspace / folder / "own.py").write_text(WRONG)
        shutil.copy(workspace / "coin.json", workspace / folder)
        monkeypatch.chdir(workspace / folder)
        assert pacspec(f"verify own.py:learner {QUICK} --witnesses ../witnesses").status == 1
    monkeypatch.chdir(workspace)
    assert len(saved()) == 2


@pytest.mark.parametrize(
    "commands",
    [
        ["audit 'n^2 <= n'", "audit 'n^3 <= n'", "audit 'n^2 <= n' --seed 1"],
        [
            "check mine.py:few_hypotheses",
            "check copy.py:few_hypotheses",
            "check ./mine.py:few_hypotheses",
        ],
    ],
)
def test_claims_of_one_id_keep_a_witness_each(pacspec, commands):
    shutil.copy("mine.py", "copy.py")
    assert [pacspec(f"{line} --effort 0.3 --jobs 0").status for line in commands] == [1, 1, 1]
    assert len(saved()) == 2
