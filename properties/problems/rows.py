"""A sheet from rows of text: split the lines of a CSV file, and find the header among the rows."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice, pairwise

from properties.core.errors import InputError
from properties.core.text import counted, listed, quoted
from properties.problems.cells import MISSING
from properties.problems.sheet import Sheet, plain_name, shared_words

OPENING_LINES = 50
"""The separator and the header are looked for in this many lines that are not empty."""
OPENING_CHARACTERS = 50_000
SPACES = " "
"""As a separator, it stands for any run of spaces and tabs."""

Row = tuple[int, tuple[str, ...]]
"""The line where a row begins, and its cells."""

ROWS_AT_ONCE = 1000

_is_number = re.compile(r"[-+]?[.,]?\d[.,\d]*(?:[eE][-+]?\d+)?").fullmatch


def separator_of(text: str) -> str:
    import clevercsv

    opening = re.sub(r'"[^"]*"', "x", text[:OPENING_CHARACTERS])
    lines = [line for line in opening.split("\n") if line.strip()][:OPENING_LINES]
    # Columns that are lined up with spaces may have a tab here and there.
    if lines and all(re.fullmatch(r"[^,;|\t]*|[^,;|]*\d  +[-\d.?][^,;|]*", line) for line in lines):
        return SPACES
    # Long cells say nothing about the separator, and slow the detector quadratically.
    sample = re.sub(r'[^,;\t|"\n]{40,}', "x", "\n".join(lines))
    dialect = clevercsv.Detector().detect(sample, delimiters=[",", ";", "\t", "|"])
    return str((dialect and dialect.delimiter) or ",")


def split_rows(lines: Iterable[str], source: str, separator: str) -> Iterator[Row]:
    # Only a strict reader notices a quote that swallows rows. It allows no padding after one.
    padding = re.compile(rf'" +(?=[{separator}\n]|$)')
    if separator != SPACES:
        lines = (padding.sub('"', line) if '" ' in line else line for line in lines)
    # The limit on a file's size is the only one that a cell needs.
    csv.field_size_limit(2**31 - 1)
    reader, line = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True), 1
    try:
        for cells in reader:
            yield line, tuple(map(str.strip, cells))
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{source}, line {line}: {error}; is a quote left open?") from None


def rows_sheet(
    given: Iterable[Row], source: str, separator: str | None, label: str | None, header: bool | None
) -> Sheet:
    """The table among the rows. The label's name helps to tell a title from the header."""
    rest = (row for row in given if any(row[1]))
    if not (opening := list(islice(rest, OPENING_LINES))):
        raise InputError(f"{source} is empty")
    start = _first_row([cells for _, cells in opening], None if header is False else label)
    first_line, first = opening[start]
    if header is False:
        names = tuple(str(i + 1) for i in range(max(_width(cells) for _, cells in opening[start:])))
    else:
        names = first[: _width(first)]
    width, skipped = len(names), [line for line, _ in opening[:start]]
    lines, body = list[int](), list[tuple[str, ...]]()
    columns: list[list[str]] = [[] for _ in names]
    for line, row in chain(opening[start + (header is not False) :], rest):
        fits = len(row) >= width and not any(row[width:])
        if fits and (header is False or row[:width] != names):
            lines.append(line)
            body.append(row)
            if len(body) >= ROWS_AT_ONCE and not _is_remark(row, width):
                _move(body, columns)
        elif fits or len(row) == 1:
            skipped.append(line)
        else:
            raise InputError(
                f"{source}, line {line}: the row has {counted(len(row), 'cell')}, but the "
                f"{'row' if header is False else 'header'} in line {first_line} has {width}"
                + _about(separator, row)
            )
    while body and _is_remark(body[-1], width):
        body.pop()
        skipped.append(lines.pop())
    _move(body, columns)
    if not lines:
        raise InputError(f"{source} has no rows below its header in line {first_line}")
    places = listed([str(line) for line in sorted(skipped)])
    notes = (f"Skipped as a title, a remark or a repeated header: line {places}.",)
    sheet = Sheet(source, names, columns, lines, separator, notes if skipped else ())
    if header is None and _lacks_header(sheet, label):
        raise InputError(
            f"{source}, line {first_line}: the first row looks like data, not like names: "
            f"{sheet.listing()}. Give --no-header to name the columns 1, 2, …, as in "
            "--no-header --label last, or --header if these are names"
        )
    return sheet


def _is_remark(row: tuple[str, ...], width: int) -> bool:
    """Whether it is like a remark below the table, which a spreadsheet pads to the full width."""
    return " " in row[0] and _width(row) == 1 < width


def _move(rows: list[tuple[str, ...]], columns: list[list[str]]) -> None:
    """Empty the rows into the columns, so that a large table is never held twice."""
    for column, cells in zip(columns, zip(*rows, strict=False), strict=False):
        column += shared_words(cells)
    rows.clear()


def _about(separator: str | None, row: tuple[str, ...]) -> str:
    if separator == "\t" and "" in row:
        return " (the separator is a tab; with --format spaces, several count as one)"
    return "" if separator is None else f" (the separator is {quoted(separator)})"


def _first_row(rows: list[tuple[str, ...]], label: str | None) -> int:
    """The first row as wide as most are, unless that lacks the label and a row of words has it."""
    widths = list(map(_width, rows))
    usual = max(Counter(widths).items(), key=lambda item: item[::-1])[0]
    # A row of data may lack its last values, where a title has no numbers.
    is_wide = [
        w >= usual or (w > 1 and all(map(_is_number, rows[i][:2]))) for i, w in enumerate(widths)
    ]
    wide_first = sorted(range(len(rows)), key=lambda i: not is_wide[i])
    for i in wide_first if label else ():
        is_repeated = sum(label in row for row in rows) > 1 and rows.count(rows[i]) == 1
        if plain_name(str(label)) in map(plain_name, rows[i]) and (
            i == wide_first[0] or not (is_repeated or any(map(_is_number, rows[i])))
        ):
            return i
    return wide_first[0]


def _lacks_header(sheet: Sheet, label: str | None) -> bool:
    """Whether the names are of a kind with the cells below them."""
    names, columns = sheet.names, sheet.columns
    if len(names) > 2 and all(
        a.isdecimal() and b == str(int(a[:18]) + 1) for a, b in pairwise(filter(None, names))
    ):
        return False
    for name, cells in zip(names, columns, strict=True):
        present = [cell for cell in cells[:OPENING_LINES] if cell.lower() not in MISSING]
        is_word = not _is_number(name) and name.lower() not in MISSING
        if is_word and present and all(map(_is_number, present)) and name not in cells:
            return False
    is_data = [bool(_is_number(n)) or n in cells for n, cells in zip(names, columns, strict=True)]
    if 2 * sum(is_data) <= len(names):
        return False
    named = sheet.named(label.strip()) if label else []
    if len(named) == 1:
        return names[named[0]] in columns[named[0]]
    return all(is_data[column] for column in sheet.at(label.strip())) if label else True


def _width(row: tuple[str, ...]) -> int:
    return max(i + 1 for i, cell in enumerate(row) if cell)
