"""A CSV file that somebody else edits. A line that we do not change is written back as it was."""

import csv
import io
import re
from dataclasses import dataclass

from properties.core.errors import InputError
from properties.core.text import spreadsheet_text
from properties.problems.rows import split_rows
from properties.problems.sheet import plain_name


@dataclass
class AnswerRow:
    line: int
    cells: list[str]
    """Without their padding."""
    text: str


class LabellersTable:
    """The records may be in any order, and the header anywhere among them, as after a sort."""

    def __init__(self, text: str, source: str, separator: str, key: str) -> None:
        """The header is the first record with a cell named `key`."""
        self._source, self._separator = source, separator
        lines = text.removesuffix("\n").split("\n")
        rows = list(split_rows((f"{line}\n" for line in lines), source, separator))
        ends = [line for line, _ in rows[1:]] + [len(lines) + 1]
        self.records = [
            AnswerRow(line, list(cells), "\n".join(lines[line - 1 : end - 1]))
            for (line, cells), end in zip(rows, ends, strict=True)
        ]
        headers = (r for r in self.records if plain_name(key) in map(_name, r.cells))
        if (header := next(headers, None)) is None:
            raise InputError(f"{source} has no header with a column {key}; is a quote left open?")
        self.header: AnswerRow = header

    def column(self, name: str) -> int | None:
        found = [at for at, cell in enumerate(self.header.cells) if _name(cell) == _name(name)]
        if len(found) > 1:
            raise InputError(
                f"{self.place(self.header)}: there are two {name} columns, numbers {found[0] + 1} "
                f"and {found[1] + 1}. Rename the one that you added"
            )
        return found[0] if found else None

    def place(self, record: AnswerRow) -> str:
        return f"{self._source}, line {record.line}"

    def cell(self, record: AnswerRow, column: int | None) -> str:
        return record.cells[column] if column is not None and column < len(record.cells) else ""

    def set(self, record: AnswerRow, column: int, text: str, *, insert: bool = False) -> None:
        """Replace a cell, or with `insert` move it to the right."""
        written = next(csv.reader([record.text], delimiter=self._separator))
        if len(written) != len(record.cells):
            # Padding before a quote hides it from this literal reading.
            written = list(record.cells)
        for cells in (written, record.cells):
            cells += [""] * (column - len(cells))
            cells[column : column if insert else column + 1] = [spreadsheet_text(text)]
        record.text = joined(written, self._separator)

    def append(self, texts: list[str]) -> AnswerRow:
        cells = list(map(spreadsheet_text, texts))
        record = AnswerRow(len(self.records) + 1, cells, joined(cells, self._separator))
        self.records.append(record)
        return record

    def content(self) -> bytes:
        page = "".join(f"{record.text}\r\n" for record in self.records)
        # Excel needs the mark to see UTF-8, and other programs may stumble over it.
        return page.encode("utf-8" if page.isascii() else "utf-8-sig")


def joined(cells: list[str], separator: str) -> str:
    csv.writer(line := io.StringIO(), delimiter=separator).writerow(cells)
    return line.getvalue().removesuffix("\r\n")


def header_separator(text: str, *names: str) -> str | None:
    """The separator of the first line that has cells of all these names, if there is one."""
    wanted = set(map(plain_name, names))
    for line in text.split("\n"):
        for separator in ",;\t|" if re.search(names[0], line, re.IGNORECASE) else "":
            if wanted <= set(map(_name, line.replace('"', "").split(separator))):
                return separator
    return None


def _name(cell: str) -> str:
    """A name such as `@id` is written with a spreadsheet's mark for text, which may get lost."""
    return plain_name(cell.removeprefix("'"))
