"""A labeller at work, through the file of answers."""

import csv
import io
import json
import random
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

ROOT = Path(__file__).parents[3]
CALL = "select pool.csv --predictions 'model_*' --id bird --labels answers.csv --json"
KILLED = """
import os, signal, sys
from properties.cli import main
os.fsync = lambda descriptor: (os.ftruncate(descriptor, 99), os.kill(os.getpid(), signal.SIGKILL))
main(sys.argv[1:])
"""


def read(name="answers.csv", encoding="utf-8-sig", **dialect):
    return list(csv.DictReader(io.StringIO(Path(name).read_text(encoding)), **dialect))


def write(rows, name="answers.csv", encoding="utf-8", **dialect):
    with Path(name).open("w", encoding=encoding, newline="") as file:
        writer = csv.DictWriter(file, rows[0], **dialect)
        writer.writeheader()
        writer.writerows(rows)


def answered(rows):
    species = {row["bird"]: row["species"] for row in read(ROOT / "examples/penguin_models.csv")}
    return [row | {"label": species[row["bird"]]} for row in rows]


@pytest.fixture(autouse=True)
def pool(workspace):
    shutil.copy(ROOT / "examples/penguin_models.csv", "pool.csv")


def test_a_labeller_works_over_many_calls_and_one_is_killed_while_it_writes(pacspec):
    call, rng, given = f"{CALL} --epsilon 0.01 --batch 7", random.Random(0), {}
    for turn in range(50):
        if turn == 3:
            before = Path("answers.csv").read_bytes()
            words = call.replace("'", "").split()
            died = subprocess.run([sys.executable, "-c", KILLED, *words], timeout=120)
            assert died.returncode == -signal.SIGKILL
            assert Path("answers.csv").read_bytes() == before
        if (ran := pacspec(call)).status != 3:
            break
        rows = read(delimiter=";" if turn else ",")
        assert {row["bird"]: row["label"] for row in rows if row["label"]} == given
        assert all(row["remark"] == "süß" for row in rows if row["label"])
        assert len({row["bird"] for row in rows}) == len(rows) <= len(given) + 7
        rng.shuffle(rows := [row | {"remark": "süß"} for row in answered(rows)])
        given = {row["bird"]: row["label"] for row in rows}
        write(rows, encoding="cp1252", delimiter=";")
    found = json.loads(ran.out)
    assert ran.status == 0 and turn > 4 and found["done"] and found["excess_bound"] <= 0.01
    assert found["best"] in found["survivors"] and found["labels"] == len(given) < 150
    direct = pacspec(call.replace("--labels answers.csv", "--label species"))
    assert json.loads(direct.out)["labels"] == found["labels"]


def test_a_second_call_adds_nothing_and_an_empty_row_stays_while_others_come(pacspec):
    pacspec(CALL)
    first = Path("answers.csv").read_bytes()
    assert pacspec(CALL).status == 3 and Path("answers.csv").read_bytes() == first
    hard, *rest = read()
    assert not any(name.startswith("model") for name in hard)
    write([hard, *answered(rest)])
    assert json.loads(pacspec(f"{CALL} --epsilon 0").out)["labels"] == 19
    assert len(rows := read()) == 40 and rows[0] == hard


@pytest.mark.parametrize("name", ["long.csv", "long.parquet"])
def test_a_text_too_long_for_a_spreadsheet_is_cut_so_that_the_answers_can_be_read(pacspec, name):
    pool = pd.DataFrame({"text": ["ab " * 100_000], "a": ["x"], "b": ["y"]})
    (pool.to_csv if name.endswith("csv") else pool.to_parquet)(name, index=False)
    call = f"select {name} --predictions a,b --labels answers.csv --epsilon 0 --json"
    assert pacspec(f"{call} --show text").status == 3
    write([row | {"label": "y"} for row in read()])
    assert json.loads(pacspec(call).out)["best"] == "b" and len(read()[0]["text"]) == 32_000


def test_a_formula_stays_text_and_an_id_may_be_rounded(pacspec):
    cells = {"id": "=1+1", "label": "@x", "size": "-2", "a": "=x", "b": "y"}
    write([cells, cells | {"id": "0012345678901234567"}], "odd.csv")
    call = "select odd.csv --predictions a,b --id id --labels answers.csv --epsilon 0 --json"
    pacspec(f"{call} --show label,size")
    rows = sorted(read(), key=lambda row: row["id"])
    assert list(rows[0].values())[:4] == ["'=1+1", "'@x", "-2", ""]
    write([rows[0] | {"label": "'=x"}, rows[1] | {"label": "=x", "id": "1.23457E+16"}])
    assert json.loads(pacspec(call).out)["best"] == "a"


def swapped(rows):
    rows[0]["bird"], rows[1]["bird"] = rows[1]["bird"], rows[0]["bird"]
    return rows


@pytest.mark.parametrize(
    ("change", "flags", "message"),
    [
        (lambda rows: [rows[0] | {"label": "Adele"}], "", "line 2: 'Adele' is no class (did you"),
        (lambda rows: rows, "--seed 1", "asked with --seed 0, not 1"),
        (lambda rows: rows, "--classes Emperor", "another list of classes"),
        (lambda rows: rows, "--predictions 'model_t*'", "the pool has changed"),
        (lambda rows: write(read("pool.csv")[::-1], "pool.csv") or rows, "", "pool has changed"),
        (swapped, "", "only some of the columns sorted"),
        (lambda rows: [rows[0] | {"label": x} for x in ("Adelie", "Gentoo")], "", "two different"),
        (lambda rows: [rows[0] | {"pacspec_key": "v2-x"}], "", "a later version"),
        (lambda rows: [rows[0] | {"pacspec_key": "7"}], "", "no pacspec_key that pacspec wrote"),
        (lambda rows: [rows[0] | {"pacspec_key": "", "bird": "?"}], "", "belongs to no row"),
        (lambda rows: [{"bird": "P002", "label": "Adelie"}], "", "no file of answers"),
        (lambda rows: rows, "--labels pool.csv", "no file of answers"),
        (lambda rows: rows, "--labels answers.xlsx", "must end in .csv"),
        (lambda rows: rows, "--label species", "say where the labels come from"),
        (lambda rows: rows, "--id island", "cannot be the --id"),
    ],
)
def test_a_mistake_gets_a_message_and_the_file_stays(pacspec, change, flags, message):
    pacspec(CALL)
    write(change(answered(read())))
    before = {name: Path(name).read_bytes() for name in ("answers.csv", "pool.csv")}
    ran = pacspec(f"{CALL} {flags}")
    assert ran.status == 2 and message in ran.err
    assert before == {name: Path(name).read_bytes() for name in before}


def test_a_new_class_and_an_answer_that_was_not_asked_for_are_taken(pacspec):
    pacspec(CALL)
    rows = answered(read())
    own = next(row for row in read("pool.csv") if row["bird"] not in {r["bird"] for r in rows})
    write([rows[0] | {"label": "emperor"}, *rows[1:], {"bird": own["bird"], "label": "Adelie"}])
    assert json.loads(pacspec(f"{CALL} --classes Emperor").out)["labels"] == 21


def test_the_terminal_asks_again_after_a_typo_and_saves_each_answer(pacspec, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("Adele\nadelie\n\nGentoo\n"))
    ran = pacspec(f"{CALL} --ask")
    assert ran.status == 3 and "did you mean 'Adelie'" in ran.err and "bill_length_mm: " in ran.err
    assert [row["label"] for row in read()] == ["Adelie", "", "Gentoo", ""]


def test_trials_give_each_runs_labels_and_true_excess_and_the_page_has_the_race(pacspec):
    ran = pacspec(
        CALL.replace("--labels answers.csv", "--label species --trials 4 --report p.html")
    )
    runs = json.loads(ran.out)["runs"]
    assert len(runs) == 4 and len({run["labels"] for run in runs}) > 1
    assert all(0 <= run["excess_error"] <= run["excess_bound"] <= 0.05 for run in runs)
    page = Path("p.html").read_text("utf-8")
    assert "The certificate" in page and "The race" in page and not Path("answers.csv").exists()


def test_a_stored_file_of_version_1_gives_the_same_certificate(pacspec):
    samples = ROOT / "tests/release/samples"
    shutil.copy(samples / "answers-v1-pool.csv", "pool.csv")
    pacspec(f"{CALL} --epsilon 0.1 --batch 6 --show '*'")
    # The guarantee of stored answers rests on the same random order.
    assert [row | {"label": row["species"]} for row in read()] == read(samples / "answers-v1.csv")[
        :6
    ]
    shutil.copy(samples / "answers-v1.csv", "answers.csv")
    found = json.loads(pacspec(f"{CALL} --epsilon 0.1").out)
    assert (found["done"], found["labels"], found["excess_bound"]) == (True, 18, 0 / 105)
