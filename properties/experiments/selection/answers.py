"""The file of answers, which a labeller edits in a spreadsheet. It is the only state."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from pathlib import Path

from impl.selection.race import UNKNOWN
from properties.core.errors import InputError
from properties.core.files import StrPath, require_writable, write_whole
from properties.core.text import decode, quoted, read_bytes, spreadsheet_text
from properties.experiments.selection.labellers_table import (
    AnswerRow,
    LabellersTable,
    header_separator,
    joined,
)
from properties.problems.pool import MAX_POOL_BYTES, Pool, digest
from properties.problems.sheet import as_text, plain_name
from properties.problems.spellings import spelling_of, value_of

VERSION = 1
LABEL, KEY, ROW = "label", "pacspec_key", "row"
_KEY = re.compile(r"v(\d{1,9})-n(\d{1,9})-r(\d{1,9})-p(\w+)-s(-?\d{1,99})-c(\w+)", re.ASCII)
"""The format's version, the turn in which the row was asked, its number, and the settings."""

LONGEST_CELL = 32_000
"""A longer text is shown cut. Excel holds 32,767 characters in a cell."""
SPREADSHEET_DIGITS = 15
_NUMBER = re.compile(r"[-+]?\d{1,400}(?:[.,]\d{0,400})?(?:e[-+]?\d{1,3})?", re.ASCII | re.I)
_PARTLY_SORTED = "Were only some of the columns sorted? Undo that, and sort whole rows"


@dataclass
class _Entry:
    record: AnswerRow
    turn: int
    label: int


class AnswersFile:
    """It gets each row's id and its `shown` columns. Whatever else it holds stays as it is."""

    def __init__(self, path: StrPath, pool: Pool, seed: int, shown: Sequence[int] = ()) -> None:
        if Path(path).suffix.lower() not in (".csv", ".tsv", ".txt"):
            raise InputError(f"the answers are kept as CSV, so the name {path} must end in .csv")
        self._path, self._pool, self._seed = path, pool, seed
        self._shown = [column for column in shown if column != pool.id]
        self._classes = digest(sorted(map(str, set(pool.classes.values))), 4)
        self._content = self._read()
        self._table = table = self._parse(decode(self._content, path).replace("\0", ""))
        self._entries: dict[int, _Entry] = {}
        self._class_lists: set[str] = set()
        columns = [table.column(name) for name in (KEY, LABEL, self._names[pool.id])]
        for record in table.records:
            self._take(record, *(table.cell(record, column) for column in columns))
        self._copied = self._copied_columns()
        self._require_whole_rows()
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
        """Add the rows and columns that the file lacks, and fill in the labels that it lacks."""
        if self._read() != self._content:
            raise InputError(f"{self._path} changed while it was in use, so it was left as it is")
        table, spellings = self._table, self._pool.classes.spellings
        before = table.content()
        for column in self._shown:
            self._show(column)
        turn = max((entry.turn for entry in self._entries.values()), default=0)
        places = {column: table.column(self._names[column]) for column in self._copied}
        for row, label in answers.items():
            if row not in self._entries:
                turn += 1
                self._entries[row] = _Entry(self._new_record(row, turn, places), turn, UNKNOWN)
            entry = self._entries[row]
            if label not in (UNKNOWN, entry.label):
                if entry.label != UNKNOWN:
                    raise InputError(
                        f"{self._path} has the answer {quoted(spellings[entry.label])} for "
                        f"{quoted(self._pool.ids[row])}, so {quoted(spellings[label])} is unsaved"
                    )
                table.set(entry.record, self._place_of(LABEL), spellings[label])
                entry.label = label
        if answers and (content := table.content()) != before:
            write_whole(self._path, content)
            self._content = content

    @cached_property
    def _names(self) -> dict[int | None, str]:
        """The name that each of the pool's columns has in this file. None is the row's number."""
        pool, names = self._pool, dict[int | None, str]()
        taken = {LABEL, plain_name(KEY)}
        for column in (pool.id, *pool.other_columns):
            name = ROW if column is None else pool.sheet.names[column] or f"column {column + 1}"
            while plain_name(name) in taken:
                name += " (pool)"
            taken.add(plain_name(name))
            names[column] = name
        return names

    def _place_of(self, name: str) -> int:
        at = self._table.column(name)
        assert at is not None
        return at

    def _read(self) -> bytes:
        if Path(self._path).exists():
            return read_bytes(self._path, MAX_POOL_BYTES)
        require_writable(self._path)
        return b""

    def _parse(self, text: str) -> LabellersTable:
        if not text.strip():
            names = [spreadsheet_text(self._names[self._pool.id]), LABEL, KEY]
            text = joined(names, "\t" if Path(self._path).suffix.lower() == ".tsv" else ",")
        if separator := header_separator(text, LABEL, KEY):
            return LabellersTable(text, str(self._path), separator, KEY)
        raise InputError(
            f"{self._path} is no file of answers: it lacks the columns {LABEL} and {KEY}. It was "
            "left as it is. To start, name a file that does not exist"
        )

    def _take(self, record: AnswerRow, key: str, answer: str, name: str) -> None:
        place, is_above = self._table.place(record), record.line < self._table.header.line
        if not _KEY.fullmatch(key.lower()) and any(_KEY.fullmatch(c.lower()) for c in record.cells):
            raise InputError(f"{place}: the key is not in the column {KEY}. Were cells moved?")
        is_title = is_above and not re.match(r"v\d+-n", key, re.IGNORECASE)
        if is_title:
            key = ""
        if plain_name(key) == plain_name(KEY) or not (key or answer):
            return
        turn, row = self._keyed(key, name, place) if key else (0, self._row_named(name))
        if row is not None and not key and _may_be_rounded(name):
            raise InputError(
                f"{place}: the id {quoted(name)} may have been rounded, and the row has no {KEY}. "
                "Put an apostrophe before the id, so that a spreadsheet keeps all its digits"
            )
        if row is None and is_title and not self._pool.classes.alike(answer):
            return
        if row is None:
            raise InputError(f"{place}: the answer {quoted(answer)} belongs to no row of the pool")
        if not self._pool.classes.alike(answer):
            answer = answer.removeprefix("'")
        label, earlier = self._pool.code(answer, place), self._entries.get(row)
        if earlier and UNKNOWN != earlier.label != label != UNKNOWN:
            raise InputError(f"{place}: {quoted(self._pool.ids[row])} has two different answers")
        if not earlier or earlier.label == UNKNOWN:
            self._entries[row] = _Entry(record, turn, label)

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
        # An id that became a date says nothing. Another row's id, or another number, does.
        is_telling = _NUMBER.fullmatch(own) and _NUMBER.fullmatch(name)
        if not _may_be_saved_as(own, name) and (is_telling or self._row_named(name) is not None):
            raise InputError(
                f"{place}: the id is {quoted(name)}, but the {KEY} is that of {quoted(own)}. "
                + _PARTLY_SORTED
            )
        self._class_lists.add(parts[6])
        return int(parts[2]), row

    def _row_named(self, name: str) -> int | None:
        """The row of this id, or else the only one whose id a spreadsheet may have saved so."""
        name = name if name in self._rows_by_id else name.removeprefix("'")
        if name in self._rows_by_id:
            return self._rows_by_id[name]
        alike = self._rows_by_loose_id.get(_loosely(name), []) if name else []
        return alike[0] if len(alike) == 1 else None

    @cached_property
    def _rows_by_id(self) -> dict[str, int]:
        return {name: row for row, name in enumerate(self._pool.ids)}

    @cached_property
    def _rows_by_loose_id(self) -> dict[str, list[int]]:
        rows: dict[str, list[int]] = {}
        for row, name in enumerate(self._pool.ids):
            rows.setdefault(_loosely(name), []).append(row)
        return rows

    def _cells(self, column: int | None) -> list[tuple[AnswerRow, str, str]]:
        """For each row that was asked: its record, and its cell in the file and in the pool."""
        at = self._table.column(self._names[column])
        return [
            (entry.record, self._table.cell(entry.record, at), self._pool_cell(row, column))
            for row, entry in self._entries.items()
            if entry.turn
        ]

    def _copied_columns(self) -> list[int | None]:
        """The pool's columns in the file. One that a labeller named alike must not be filled in."""
        copied = []
        for column, name in self._names.items():
            if (at := self._table.column(name)) is not None:
                pairs = [(cell, own) for _, cell, own in self._cells(column) if own]
                is_copy = (
                    all(cell for cell, _ in pairs)
                    if at < self._place_of(LABEL)
                    else pairs and all(_may_be_saved_as(own, cell) for cell, own in pairs)
                )
                if is_copy or column == self._pool.id:
                    copied.append(column)
        return copied

    def _require_whole_rows(self) -> None:
        """A column with the right cells in the wrong order was sorted without the keys."""
        for column in self._copied:
            found = self._cells(column)
            cells = [_loosely(cell) for _, cell, _ in found]
            right = [_loosely(own) for _, _, own in found]
            if cells != right and Counter(cells) == Counter(right):
                record, cell, own = next(r for r in found if _loosely(r[1]) != _loosely(r[2]))
                raise InputError(
                    f"{self._table.place(record)}: {quoted(self._names[column])} is "
                    f"{quoted(cell)}, but the {KEY} is that of {quoted(own)}. {_PARTLY_SORTED}"
                )

    def _show(self, column: int) -> None:
        """Give the file this column, and fill in its empty cells."""
        table, name = self._table, self._names[column]
        if table.column(name) is None:
            at = self._place_of(LABEL)
            names = list(table.header.cells)
            for record in table.records:
                if len(record.cells) > at:
                    table.set(record, at, name if record.cells == names else "", insert=True)
        if column not in self._copied:
            self._copied.append(column)
        at = self._place_of(name)
        for record, cell, own in self._cells(column):
            if own and not cell:
                table.set(record, at, own)

    def _pool_cell(self, row: int, column: int | None) -> str:
        cell = row if column is None else self._pool.sheet.columns[column][row]
        return as_text(cell)[:LONGEST_CELL]

    def _new_record(
        self, row: int, turn: int, places: Mapping[int | None, int | None]
    ) -> AnswerRow:
        cells = {at: self._pool_cell(row, column) for column, at in places.items()}
        settings = f"p{self._pool.fingerprint}-s{self._seed}-c{self._classes}"
        cells[self._place_of(KEY)] = f"v{VERSION}-n{turn}-r{row}-{settings}"
        width = len(self._table.header.cells)
        return self._table.append([cells.get(at, "") for at in range(width)])


def _loosely(cell: str) -> str:
    """Without what a spreadsheet may change: the mark for text, capitals and leading zeros."""
    text = spelling_of(cell).removeprefix("'").casefold()
    return text.lstrip("0") or "0" if text.isdecimal() else text


def _may_be_rounded(name: str) -> bool:
    return name.isdecimal() and len(name.rstrip("0")) <= SPREADSHEET_DIGITS < len(name)


def _may_be_saved_as(own: str, saved: str) -> bool:
    """Whether a spreadsheet may have made `saved` of `own`, as it makes 1.23E+17 of a long id."""
    saved = saved.removeprefix("'")
    if not (_NUMBER.fullmatch(own) and _NUMBER.fullmatch(saved)):
        return value_of(own.removeprefix("'")) == value_of(saved)
    if re.fullmatch(r"\d{1,3}[.,]\d{3}", saved) and _loosely(own) == re.sub("[.,]", "", saved):
        return True
    exact, shown = (Decimal(text.replace(",", ".")) for text in (own, saved))
    last_digit = exact.adjusted() + 1 - SPREADSHEET_DIGITS
    if not saved.lstrip("+-").isdecimal():
        last_digit = max(last_digit, int(shown.as_tuple().exponent))
    return abs(exact - shown) < Decimal(10) ** last_digit
