"""The file of answers, which a labeller edits in a spreadsheet. It is the only state."""

import csv
import io
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from impl.selection.race import UNKNOWN
from properties.core.errors import InputError
from properties.core.files import StrPath, require_writable, write_whole
from properties.core.text import decode, quoted, read_bytes, spreadsheet_text
from properties.problems.labels import value_of
from properties.problems.pool import MAX_POOL_BYTES, Pool, digest
from properties.problems.rows import OPENING_CHARACTERS, split_rows
from properties.problems.sheet import as_text, plain_name

VERSION = 1
LABEL, KEY, ROW = "label", "pacspec_key", "row"
_KEY = re.compile(r"v(\d{1,9})-n(\d{1,9})-r(\d{1,9})-p(\w+)-s(-?\d{1,99})-c(\w+)", re.ASCII)
"""The format's version, the turn in which the row was asked, its number, and the settings."""

LONGEST_CELL = 32_000
"""A longer text is shown cut. Excel holds 32,767 characters in a cell, and `csv` reads 131,072."""


@dataclass(frozen=True)
class _Entry:
    at: int
    """Its place among the file's rows."""
    turn: int
    label: int


class AnswersFile:
    """Whatever else it holds, such as the labeller's own columns, is written back as it is."""

    def __init__(self, path: StrPath, pool: Pool, seed: int) -> None:
        if Path(path).suffix.lower() not in (".csv", ".tsv", ".txt"):
            raise InputError(f"the answers are kept as CSV, so the name {path} must end in .csv")
        self._path, self._pool, self._seed = path, pool, seed
        self._classes = digest(sorted(map(str, pool.classes)), 4)
        self._content = self._read()
        text = decode(self._content, path).replace("\0", "")
        self._separator, self._rows, lines = self._split(text)
        header = next(at for at, row in enumerate(self._rows) if _has(row, KEY))
        self._names = list(map(plain_name, self._rows[header]))
        self._entries: dict[int, _Entry] = {}
        self._class_lists: set[str] = set()
        for at in range(header + 1, len(self._rows)):
            self._rows[at] += [""] * (len(self._names) - len(self._rows[at]))
            self._take(at, f"{path}, line {lines[at]}")
        is_explained = any(entry.label >= pool.predicted for entry in self._entries.values())
        if self._class_lists and self._classes not in self._class_lists and not is_explained:
            raise InputError(
                f"{path} was started with another list of classes. Give the same --classes as "
                "before, and add a class once an answer needs it"
            )

    def answers(self) -> dict[int, int]:
        """Each row's class, or UNKNOWN, in the order in which they were asked."""
        in_turn = sorted(self._entries.items(), key=lambda item: (item[1].turn, item[0]))
        return {row: entry.label for row, entry in in_turn}

    def write(self, answers: Mapping[int, int]) -> None:
        """Add the rows that the file lacks, and fill in the labels that it lacks."""
        if self._read() != self._content:
            raise InputError(f"{self._path} changed while it was in use, so it was left as it is")
        spellings = list(self._pool.classes.values())
        turn = max((entry.turn for entry in self._entries.values()), default=0)
        changed = False
        for row, label in answers.items():
            if row not in self._entries:
                turn, changed = turn + 1, True
                self._entries[row] = _Entry(len(self._rows), turn, UNKNOWN)
                self._rows.append(self._new_row(row, turn))
            entry = self._entries[row]
            if label not in (UNKNOWN, entry.label):
                if entry.label != UNKNOWN:
                    raise InputError(
                        f"{self._path} has the answer {quoted(spellings[entry.label])} for "
                        f"{quoted(self._pool.ids[row])}, so {quoted(spellings[label])} is unsaved"
                    )
                self._rows[entry.at][self._names.index(LABEL)], changed = spellings[label], True
                self._entries[row] = _Entry(entry.at, entry.turn, label)
        if changed:
            page = io.StringIO()
            rows = (map(spreadsheet_text, row) for row in self._rows)
            csv.writer(page, delimiter=self._separator).writerows(rows)
            # Excel needs the mark to see UTF-8, and other programs may stumble over it.
            content = page.getvalue().encode("utf-8" if page.getvalue().isascii() else "utf-8-sig")
            write_whole(self._path, content)
            self._content = content

    @cached_property
    def _columns(self) -> dict[str, int | None]:
        """The id and the shown columns, by their names in this file."""
        pool, columns = self._pool, dict[str, int | None]()
        taken = {LABEL, plain_name(KEY)}
        for column in (pool.id, *pool.shown):
            name = ROW if column is None else pool.sheet.names[column] or f"column {column + 1}"
            while plain_name(name) in taken:
                name += " (pool)"
            taken.add(plain_name(name))
            columns[name] = column
        return columns

    def _read(self) -> bytes:
        if Path(self._path).exists():
            return read_bytes(self._path, MAX_POOL_BYTES)
        require_writable(self._path)
        return b""

    def _split(self, text: str) -> tuple[str, list[list[str]], list[int]]:
        if not text.strip():
            tabs = Path(self._path).suffix.lower() == ".tsv"
            return "\t" if tabs else ",", [[*self._columns, LABEL, KEY]], [1]
        for line in text[:OPENING_CHARACTERS].split("\n"):
            for separator in ",;\t|":
                cells = line.replace('"', "").split(separator)
                if _has(cells, KEY) and _has(cells, LABEL):
                    lines, rows = zip(*split_rows(text, str(self._path), separator), strict=True)
                    return separator, list(map(list, rows)), list(lines)
        raise InputError(
            f"{self._path} is no file of answers: it lacks the columns {LABEL} and {KEY}. It was "
            "left as it is. To start, name a file that does not exist"
        )

    def _take(self, at: int, place: str) -> None:
        cells = dict(
            zip(self._names[::-1], self._rows[at][len(self._names) - 1 :: -1], strict=True)
        )
        key, answer = cells[plain_name(KEY)], cells[LABEL]
        name = cells.get(plain_name(spreadsheet_text(next(iter(self._columns)))), "")
        if plain_name(key) == plain_name(KEY) or not (key or answer):
            return
        turn, row = self._keyed(key, name, place) if key else (0, self._row_named(name))
        if row is None:
            raise InputError(f"{place}: the answer {quoted(answer)} belongs to no row of the pool")
        if value_of(answer) not in self._pool.classes:
            answer = answer.removeprefix("'")
        label, earlier = self._pool.code(answer, place), self._entries.get(row)
        if earlier and UNKNOWN != earlier.label != label != UNKNOWN:
            raise InputError(f"{place}: {quoted(self._pool.ids[row])} has two different answers")
        if not earlier or earlier.label == UNKNOWN:
            self._entries[row] = _Entry(at, turn, label)

    def _keyed(self, key: str, name: str, place: str) -> tuple[int, int]:
        """The turn and the row of a key. It counts above the id, which a spreadsheet may round."""
        parts = _KEY.fullmatch(key.lower())
        if re.match(r"v\d+-", key) and not key.startswith(f"v{VERSION}-"):
            raise InputError(f"{place}: a later version of pacspec wrote this row")
        if not parts:
            raise InputError(f"{place}: {quoted(key)} is no {KEY} that pacspec wrote")
        if parts[4] != self._pool.fingerprint or int(parts[3]) >= self._pool.rows:
            raise InputError(
                f"{place}: the pool has changed since this row was asked: its rows, their order, "
                "--id or the models' predictions. Restore it, or start a new file"
            )
        if int(parts[5]) != self._seed:
            raise InputError(
                f"{place}: this row was asked with --seed {parts[5]}, not {self._seed}"
            )
        row = int(parts[3])
        own = self._pool.ids[row]
        if self._row_named(name) not in (None, row) and value_of(name) != value_of(own):
            raise InputError(
                f"{place}: the id is {quoted(name)}, but the {KEY} is that of {quoted(own)}. "
                "Were only some of the columns sorted?"
            )
        self._class_lists.add(parts[6])
        return int(parts[2]), row

    def _row_named(self, name: str) -> int | None:
        return self._rows_by_id.get(name, self._rows_by_id.get(name.removeprefix("'")))

    @cached_property
    def _rows_by_id(self) -> dict[str, int]:
        return {name: row for row, name in enumerate(self._pool.ids)}

    def _new_row(self, row: int, turn: int) -> list[str]:
        cells = {
            plain_name(spreadsheet_text(name)): as_text(
                row if column is None else self._pool.sheet.columns[column][row]
            )[:LONGEST_CELL]
            for name, column in self._columns.items()
        }
        settings = f"p{self._pool.fingerprint}-s{self._seed}-c{self._classes}"
        cells[plain_name(KEY)] = f"v{VERSION}-n{turn}-r{row}-{settings}"
        return [cells.get(name, "") for name in self._names]


def _has(cells: Iterable[str], name: str) -> bool:
    return plain_name(name) in map(plain_name, cells)
