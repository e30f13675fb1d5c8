"""No answer is lost or misplaced, and the labeller sees only what was named."""

import csv
import json
import os
import select
import subprocess
import sys
import time
from pathlib import Path

import pytest

CALL = "select pool.csv --predictions a,b --id 1 --labels answers.csv --epsilon 0 --batch 8"
CTRL_C_WHILE_WRITING = """
import os, signal, sys
from properties.cli import main
writes = []
def fsync(descriptor):
    writes.append(descriptor)
    if len(writes) == 2:
        os.kill(os.getpid(), signal.SIGINT)
os.fsync = fsync
sys.exit(main())
"""


def rows_of(name="answers.csv"):
    with Path(name).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def save(rows, name="answers.csv"):
    with Path(name).open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)


def make_pool(ids="{:04}".format, id_name="id"):
    rows = [[ids(i), f"item {i}", f"{i}@example.org", "cat", "cat", "dog"] for i in range(200)]
    save([[id_name, "text", "address", "truth", "a", "b"], *rows], "pool.csv")


@pytest.fixture
def start(pacspec):
    def answered(flags="", **pool):
        make_pool(**pool)
        pacspec(f"{CALL} {flags}")
        header, *rows = rows_of()
        return header, [[*row[:-2], ("cat", "dog")[i % 2], row[-1]] for i, row in enumerate(rows)]

    return answered


@pytest.fixture
def labels(pacspec):
    return lambda: json.loads(pacspec(f"{CALL} --json").out)["labels"]


def test_the_file_has_the_id_and_what_is_named_and_keeps_its_columns(pacspec, labels):
    make_pool()
    first = " ".join(pacspec(CALL).out.split())
    assert "--show and any of 'text', 'address', 'truth'" in first
    assert rows_of()[0] == ["id", "label", "pacspec_key"]
    pacspec(f"{CALL} --show text")
    header, *rows = rows_of()
    save([header, *([*row[:2], "cat", row[3]] for row in rows[:2]), *rows[2:]])
    assert labels() == 2
    header, *rows = rows_of()
    assert header == ["id", "text", "label", "pacspec_key"] and len(rows) == 10
    assert all(row[1] == f"item {int(row[0])}" for row in rows)


def test_own_columns_come_back_as_they_were_and_get_nothing_from_the_pool(start, labels):
    header, rows = start()
    own = ["=A2&B2", "  two spaces ", "- a dash", "+49 30", "@me", 'a "b"\nc', "007", "x"]
    rows = [[*row, cell, "dog"] for row, cell in zip(rows, own, strict=True)]
    save([[*header, "=remark", "truth"], *rows])
    before = Path("answers.csv").read_bytes()
    assert labels() == 8 and Path("answers.csv").read_bytes().startswith(before)
    assert [row[-2:] for row in rows_of()[9:]] == [["", ""]] * 8


@pytest.mark.parametrize("above", [3, 8])
def test_answers_above_a_sorted_header_count(start, labels, above):
    header, rows = start()
    save([["Batch 1", "by me", "today"], *rows[:above], header, *rows[above:]])
    assert labels() == 8 == labels()


def test_a_second_label_column_is_refused(start, pacspec):
    header, rows = start()
    save([["Label", *header], *(["cat", *row] for row in rows)])
    assert "two label columns" in pacspec(CALL).err


@pytest.mark.parametrize(
    ("ids", "saved"),
    [
        ("{:04}".format, lambda id: str(int(id))),
        (lambda i: 10**15 + 10 * i + i % 2 * 3, lambda id: f"{id[:15]}0"),
        (lambda i: 10**15 + i, lambda id: f"{id[:15]}0"),
        (lambda i: 10**12 * (i + 1) + 7, lambda id: f"{int(id):.5E}".replace(".", ",")),
        (lambda i: 10**17 + i, lambda id: "1E+17"),
        (lambda i: 1000 + i, lambda id: f"{int(id):,}"),
        ("id-{}".format, str.upper),
        ("3-{}".format, lambda id: "March"),
    ],
)
def test_ids_may_change_as_in_a_spreadsheet_but_a_partial_sort_is_seen(
    start, labels, pacspec, ids, saved
):
    header, rows = start("--show text", ids=ids)
    rows = [[saved(row[0]), *row[1:]] for row in rows]
    save([header, *rows])
    assert labels() == 8
    moved = sorted(row[:3] for row in rows)
    save([header, *([*cells, row[3]] for cells, row in zip(moved, rows, strict=True))])
    assert "only some of the columns sorted" in pacspec(CALL).err


def test_an_id_that_lost_its_zeros_still_guards_alone(start, pacspec):
    header, (first, second, *_) = start()
    save([header, [int(second[0]), *first[1:]]])
    assert "only some of the columns sorted" in pacspec(CALL).err


def test_a_column_named_like_a_formula_is_filled(start):
    header, rows = start(id_name="@id")
    assert header[0] == "'@id" and all(len(row[0]) == 4 for row in rows)


class Terminal:
    def __init__(self, program):
        self.ours, theirs = os.openpty()
        self.process = subprocess.Popen(
            [sys.executable, "-c", program, *CALL.split(), "--ask"],
            stdin=theirs,
            stdout=theirs,
            stderr=theirs,
            env=os.environ | {"TERM": "xterm"},
        )
        os.close(theirs)

    def read(self, until, seconds=60):
        seen, end = b"", time.monotonic() + seconds
        while (
            until not in seen
            and select.select([self.ours], [], [], max(0, end - time.monotonic()))[0]
        ):
            seen += os.read(self.ours, 4096)
        return seen


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_on_a_terminal_typing_stays_visible_and_ctrl_c_loses_no_answer(workspace):
    make_pool()
    terminal = Terminal(CTRL_C_WHILE_WRITING)
    try:
        assert terminal.read(b"label: ").endswith(b"label: ")
        os.write(terminal.ours, b"do")
        assert terminal.read(b"\x1b", seconds=0.8) in (b"do", b"")
        os.write(terminal.ours, b"g\n")
        assert b"With 1 of 200 rows" in terminal.read(b"to go")
        assert terminal.process.wait(60) == 3
    finally:
        terminal.process.kill()
        os.close(terminal.ours)
    assert rows_of()[1][1] == "dog"
