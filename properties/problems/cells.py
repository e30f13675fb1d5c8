"""The numbers in a sheet's columns, in whichever notation they were saved."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from impl.arrays import Floats
from properties.core.errors import InputError
from properties.problems.sheet import Sheet

MISSING = frozenset(
    {"", "na", "n/a", "n.a.", "#n/a", "#na", "<na>", "nan", "-nan", "nat", "null", "\\n", "none"}
    | {"nil", "missing", "?", ".", "..", "-", "--", "–", "—"}
)
"""How a missing cell is spelled, in lower case."""

_GROUPING = " '’\u00a0\u202f\u2009"
_UNITS = "%$€£¥₹"
_NAMED_UNIT = re.compile(r"(?<=\d )[A-Za-zµ°][A-Za-z/²³]{0,4}$")
_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_ACCOUNTING_MINUS = re.compile(r"\((.+)\)|(.+)-")


class Notation:
    """Numbers with one decimal mark. The other mark may separate thousands."""

    def __init__(self, decimal: str, thousands: str) -> None:
        whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:[{thousands}{_GROUPING}]\d{{3}})+)"
        number = rf"(?:{whole}(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][-+]?\d+)?"
        self.matches = re.compile(rf"[-+−]?{number}", re.ASCII).fullmatch
        self._is_plain = re.compile("[-+0-9eE.]*" if decimal == "." else "[-+0-9eE]*").fullmatch
        self._plain = str.maketrans(f"{decimal}−", ".-", thousands + _GROUPING)

    def read(self, cells: Sequence[str]) -> Floats | None:
        # Python's float knows the grammar of these characters, and is much faster.
        if self._is_plain("".join(cells)):
            with suppress(ValueError):
                return np.fromiter(map(float, cells), np.float64, len(cells))
        if not all(map(self.matches, cells)):
            return None
        return np.array("\n".join(cells).translate(self._plain).split(), dtype=np.float64)


POINT, COMMA = Notation(".", ","), Notation(",", ".")


@dataclass(frozen=True)
class NotNumeric:
    reason: str
    strays: int = 0
    """The cells that are neither numbers nor missing."""


def read_numbers(sheet: Sheet, columns: Sequence[int]) -> dict[int, Floats | NotNumeric]:
    """Each column's numbers, with NaN where one is missing, or why it has none."""
    readings = {column: _readings(sheet, column) for column in columns}
    # Columns that can be read in one way only show the notation of the file.
    evident = {next(iter(r)) for r in readings.values() if isinstance(r, dict) and len(r) == 1}
    return {
        column: r if isinstance(r, NotNumeric) else _choose(sheet, column, r, evident)
        for column, r in readings.items()
    }


def _readings(sheet: Sheet, column: int) -> dict[Notation, Floats] | NotNumeric:
    cells = sheet.columns[column]
    if isinstance(cells, np.ndarray):
        readings = dict.fromkeys((POINT, COMMA), cells.astype(np.float64))
    else:
        if readings := _in_each_notation(cells):
            return _finite(sheet, column, readings)
        rows = [row for row, cell in enumerate(cells) if cell.lower() not in MISSING]
        present = [cells[row] for row in rows]
        found = _in_each_notation(present) or _in_each_notation(present := _undressed(present))
        if not found:
            return _first_stray(sheet, column, dict(zip(rows, present, strict=True)))
        readings = {notation: np.full(len(cells), np.nan) for notation in found}
        for notation, numbers in found.items():
            readings[notation][rows] = numbers
    return _finite(sheet, column, readings)


def _finite(
    sheet: Sheet, column: int, readings: dict[Notation, Floats]
) -> dict[Notation, Floats] | NotNumeric:
    values = next(iter(readings.values()))
    if np.isnan(values).all():
        return NotNumeric(f"{sheet.listing([column])} is empty")
    if np.isinf(values).any():
        return NotNumeric(sheet.cell(column, int(np.isinf(values).argmax())))
    return readings


def _in_each_notation(cells: Sequence[str]) -> dict[Notation, Floats]:
    readings = {notation: notation.read(cells) for notation in (POINT, COMMA)}
    return {notation: numbers for notation, numbers in readings.items() if numbers is not None}


def _undressed(cells: Sequence[str]) -> list[str]:
    """With plain digits, a leading minus, and no unit. A unit must be the same in every cell."""
    named = _NAMED_UNIT.search(cells[0])
    unit = named[0] if named else next((unit for unit in _UNITS if unit in cells[0]), "")

    def undressed(cell: str) -> str:
        text = cell.replace(unit, "", 1).translate(_FULL_WIDTH).strip() if unit in cell else ""
        minus = _ACCOUNTING_MINUS.fullmatch(text)
        return f"-{(minus[1] or minus[2]).strip()}" if minus else text

    return list(map(undressed, cells))


def _first_stray(sheet: Sheet, column: int, cells: Mapping[int, str]) -> NotNumeric:
    written = sheet.columns[column]
    if stray := next(([r] for r, c in cells.items() if not is_number(c)), None):
        counts = Counter(written[row] for row in cells)
        strays = sum(count for cell, count in counts.items() if not is_number(*_undressed([cell])))
        return NotNumeric(sheet.cell(column, stray[0]), strays)
    comma, point = (next(r for r in cells if not n.matches(cells[r])) for n in (POINT, COMMA))
    raise InputError(
        f"{sheet.source} mixes decimal commas and decimal points: {sheet.cell(column, comma)}, "
        f"and {sheet.cell(column, point)}"
    )


def without_strays(cells: Sequence[str]) -> list[str]:
    """The column with an empty cell for each that is no number."""
    return [cell if is_number(*_undressed([cell])) else "" for cell in cells]


def is_number(cell: str) -> bool:
    return bool(POINT.matches(cell) or COMMA.matches(cell))


def _choose(
    sheet: Sheet, column: int, readings: Mapping[Notation, Floats], evident: set[Notation]
) -> Floats:
    """1.234 and 1,234 can each be read in two ways."""
    if len(readings) == 1:
        return next(iter(readings.values()))
    if len(evident) == 1:
        return readings[next(iter(evident))]
    point, comma = readings[POINT], readings[COMMA]
    if not (abs(point - comma) > 0).any():
        return point
    has_commas = abs(point) > abs(comma)
    if COMMA not in evident and sheet.separator != ";" and not has_commas.any():
        return point
    # Stumps see only the order, so two readings that agree on it give one problem.
    if (np.sort(point).searchsorted(point) == np.sort(comma).searchsorted(comma)).all():
        return np.where(has_commas, comma, point)
    row = int((abs(point - comma) > 0).argmax())
    raise InputError(
        f"{sheet.source}: {sheet.cell(column, row)}, which may be {point[row]:.10g} or "
        f"{comma[row]:.10g}; save it with a decimal point, commas between the cells and no "
        "thousands separator"
    )
