"""Named columns of cells, from a CSV file or a DataFrame."""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from impl.arrays import Floats
from properties.core.errors import InputError
from properties.core.text import counted, listed, quoted, suggestion

MAX_CELLS = 12_000_000
OPENING_LINES = 50
"""The separator and the header are looked for in this many lines that are not empty."""
OPENING_CHARACTERS = 50_000

Column = Sequence[str] | Floats
"""Cells as they were written, or numbers with NaN for a missing one."""


@dataclass(frozen=True)
class Sheet:
    source: str
    names: Sequence[str]
    columns: Sequence[Column]
    lines: Sequence[int] | None = None
    """Each row's line, if it comes from a file."""
    separator: str = ","
    notes: tuple[str, ...] = ()

    def find(self, name: object, purpose: str) -> int:
        """The column of this name. Case and padding count only between two that are alike."""
        wanted = str(name).strip()
        found = [i for i, known in enumerate(self.names) if known == wanted] or [
            i for i, known in enumerate(self.names) if plain_name(known) == plain_name(wanted)
        ]
        if not found:
            raise InputError(
                f"{self.source} has no column {quoted(wanted)} for {purpose}"
                f"{suggestion(wanted, self.names)}; its columns are {self.listing()}"
                + ("" if self.lines is None else f" (split at {self.separator!r})")
            )
        if len(found) > 1:
            raise InputError(
                f"{self.source}: columns {found[0] + 1} and {found[1] + 1} are both named "
                f"{quoted(wanted)}; rename one"
            )
        return found[0]

    def listing(self, columns: Sequence[int] | None = None) -> str:
        chosen = range(len(self.names)) if columns is None else columns
        return listed([quoted(self.names[i]) for i in chosen], most=40)

    def place(self, row: int) -> str:
        return f"row {row} (from 0)" if self.lines is None else f"line {self.lines[row]}"

    def cell(self, column: int, row: int) -> str:
        """A cell's content and place, for a message."""
        content = str(self.columns[column][row])
        return f"{quoted(self.names[column])} has {quoted(content)} in {self.place(row)}"


def plain_name(name: str) -> str:
    return " ".join(re.split(r"[\s_]+", unicodedata.normalize("NFKC", name).casefold())).strip()


def read_sheet(text: str, source: str, label: str | None) -> Sheet:
    """The table in a CSV file. The label's name helps to tell a title from the header."""
    text = text.replace("\0", "")
    separator = _separator(text)
    require_size(source, text.count(separator) + text.count("\n"))
    lines, rows = _rows(text, source, separator)
    if not rows:
        raise InputError(f"{source} is empty")
    start = _header(rows[:OPENING_LINES], label)
    names, skipped, body = rows[start], lines[:start], {}
    del names[_width(names) :]
    while len(rows) > start + 1 and _width(rows[-1]) == 1 < len(names) and " " in rows[-1][0]:
        # A remark below the table, which a spreadsheet pads to the full width.
        rows.pop()
        skipped.append(lines.pop())
    for line, row in zip(lines[start + 1 :], rows[start + 1 :], strict=True):
        fits = len(row) >= len(names) and not any(row[len(names) :])
        if fits and row[: len(names)] != names:
            body[line] = row
        elif fits or len(row) == 1:
            skipped.append(line)
        else:
            raise InputError(
                f"{source}, line {line}: the row has {counted(len(row), 'cell')}, but the header "
                f"in line {lines[start]} has {len(names)} (the separator is {separator!r})"
            )
    if not body:
        raise InputError(f"{source} has no rows below its header in line {lines[start]}")
    places = listed([str(line) for line in sorted(skipped)])
    note = f"Skipped as a title, a remark or a repeated header: line {places}."
    columns = list(zip(*body.values(), strict=False))[: len(names)]
    return Sheet(source, names, columns, list(body), separator, (note,) if skipped else ())


def frame_sheet(frame: Any, source: str) -> Sheet:
    """A pandas or polars DataFrame."""
    require_size(source, frame.shape[0] * frame.shape[1])
    names = [str(name).strip() for name in frame.columns]
    cells = getattr(frame, "iloc", frame)
    return Sheet(source, names, [as_column(cells[:, i]) for i in range(len(names))])


def as_column(values: Any) -> Column:
    array = np.asarray(values)
    if array.dtype.kind in "biuf":
        return array.astype(np.float64)
    return [str(value).strip() for value in array]


def require_size(source: str, cells: int) -> None:
    if cells > MAX_CELLS:
        raise InputError(f"{source} has {cells:,} cells, past the limit of {MAX_CELLS:,}")


def _separator(text: str) -> str:
    import clevercsv

    # Quoted and long cells say nothing about the separator, and slow the detector quadratically.
    outline = re.sub(r'"[^"]*"|[^,;\t|"\n]{40,}', "x", text[:OPENING_CHARACTERS])
    sample = "\n".join([line for line in outline.split("\n") if line.strip()][:OPENING_LINES])
    dialect = clevercsv.Detector().detect(sample, delimiters=[",", ";", "\t", "|"])
    return str((dialect and dialect.delimiter) or ",")


def _rows(text: str, source: str, separator: str) -> tuple[list[int], list[list[str]]]:
    """The rows that are not empty, with the line where each begins."""
    # Only a strict reader notices a quote that swallows rows, but it allows no padding after one.
    text = re.sub(rf'" +(?=[{separator}\n]|$)', '"', text)
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    lines, rows, line = [], [], 1
    try:
        for cells in reader:
            if any(row := list(map(str.strip, cells))):
                lines.append(line)
                rows.append(row)
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{source}, line {line}: {error}; is a quote left open?") from None
    return lines, rows


def _header(rows: list[list[str]], label: str | None) -> int:
    """The first row as wide as most are, unless that lacks the label and a row of words has it."""
    widths = list(map(_width, rows))
    usual = max(Counter(widths).items(), key=lambda item: item[::-1])[0]
    wide_first = sorted(range(len(rows)), key=lambda i: widths[i] < usual)
    for i in wide_first if label else ():
        has_numbers = any(re.fullmatch(r"[-+.,\d]+", cell) for cell in rows[i])
        if plain_name(str(label)) in map(plain_name, rows[i]) and (
            i == wide_first[0] or not has_numbers
        ):
            return i
    return wide_first[0]


def _width(row: list[str]) -> int:
    return max(i + 1 for i, cell in enumerate(row) if cell)
