"""Named columns of cells, whatever they were read from."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import Any

import numpy as np
from numpy.typing import NDArray

from properties.core.errors import InputError
from properties.core.text import listed, quoted, suggestion

MAX_CELLS = 12_000_000

Column = Sequence[str] | NDArray[Any]
"""Cells as they were written, or numbers with NaN for a missing one."""


@dataclass(frozen=True)
class Sheet:
    source: str
    names: Sequence[str]
    columns: Sequence[Column]
    lines: Sequence[int] | None = None
    """Each row's line, if it comes from a text file or a workbook."""
    separator: str | None = None
    notes: tuple[str, ...] = ()
    label: int | None = None
    """The column of labels, in a format that has a place for it."""

    def find(self, name: object, purpose: str) -> int:
        """The column of this name, or else at this position, which counts from 1 or is `last`."""
        wanted = str(name).strip()
        found = self.named(wanted) or self.at(wanted)
        if not found:
            raise InputError(
                f"{self.source} has no column {quoted(wanted)} for {purpose}"
                f"{suggestion(wanted, self.names)}; its columns are {self.listing()}"
                + ("" if self.separator is None else f" (split at {self.separator!r})")
                + "".join(f". {note.removesuffix('.')}" for note in self.notes)
            )
        if len(found) > 1:
            raise InputError(
                f"{self.source}: columns {found[0] + 1} and {found[1] + 1} are both named "
                f"{quoted(wanted)}; rename one"
            )
        return found[0]

    def find_all(
        self, names: str | Iterable[object], purpose: str, reserved: dict[int, str]
    ) -> list[int]:
        """The columns of some names or patterns, in a list or in one text with commas between.

        `reserved` gives the role of each column that has another one. A pattern passes over them.
        """
        if isinstance(names, str | int):
            names = [names] if names in self.names else str(names).strip(", ").split(",")
        columns: list[int] = []
        for name in (str(name).strip() for name in names):
            matches = [] if self.named(name) else self._matching(name)
            columns += [c for c in matches if c not in reserved] or [self.find(name, purpose)]
        if not columns:
            raise InputError(f"{purpose} names no column of {self.source}")
        for column in reserved.keys() & columns:
            raise InputError(
                f"{self.listing([column])} is the {reserved[column]}, so it cannot be in {purpose}"
            )
        return list(dict.fromkeys(columns))

    def named(self, wanted: str) -> list[int]:
        """The columns of a name. Case and padding count only between two that are alike."""
        return [i for i, known in enumerate(self.names) if known == wanted] or [
            i for i, known in enumerate(self.names) if plain_name(known) == plain_name(wanted)
        ]

    def at(self, position: str) -> list[int]:
        places = {str(i + 1): i for i in range(len(self.names))} | {"last": len(self.names) - 1}
        return [places[position]] if position in places else []

    def listing(self, columns: Sequence[int] | None = None) -> str:
        chosen = range(len(self.names)) if columns is None else columns
        return listed([quoted(self.names[i]) for i in chosen], most=40)

    def place(self, row: int) -> str:
        return f"row {row} (from 0)" if self.lines is None else f"line {self.lines[row]}"

    def cell(self, column: int, row: int) -> str:
        """A cell's content and place, for a message."""
        content = str(self.columns[column][row])
        return f"{quoted(self.names[column])} has {quoted(content)} in {self.place(row)}"

    def _matching(self, pattern: str) -> list[int]:
        """`model_*` matches by its wildcards, and `model` matches model_0, model_1 and so on.

        Capitals and spaces count only if some name matches as it is written.
        """
        loose = [plain_name(name).replace(" ", "_") for name in self.names]
        return _matches(self.names, pattern) or _matches(
            loose, pattern.casefold().replace(" ", "_")
        )


def _matches(names: Sequence[str], pattern: str) -> list[int]:
    numbered = re.compile(rf"{re.escape(pattern)}_\d+").fullmatch
    return [i for i, name in enumerate(names) if fnmatchcase(name, pattern) or numbered(name)]


def plain_name(name: str) -> str:
    return " ".join(re.split(r"[\s_]+", unicodedata.normalize("NFKC", name).casefold())).strip()


def frame_sheet(frame: Any, source: str, most_cells: int = MAX_CELLS) -> Sheet:
    """A pandas or polars DataFrame."""
    require_size(source, frame.shape[0] * frame.shape[1], most_cells)
    names = [str(name).strip() for name in frame.columns]
    cells = getattr(frame, "iloc", frame)
    return Sheet(source, names, [as_column(cells[:, i]) for i in range(len(names))])


def as_column(values: Any) -> Column:
    array = np.asarray(values)
    if array.dtype.kind in "biuf":
        return array.view(np.uint8) if array.dtype == bool else array
    return shared_words([(c if type(c) is str else as_text(c)).strip() for c in array])


def shared_words(cells: Sequence[str]) -> list[str]:
    """The cells, with one object for all that are equal: 8 bytes a cell in place of 60."""
    first: dict[str, str] = {}
    return list(map(first.setdefault, cells, cells))


def as_text(cell: object) -> str:
    """A cell as one would type it: a whole number has no `.0`."""
    if isinstance(cell, float | np.floating):
        return str(cell).removesuffix(".0")
    return (
        cell.decode(errors="replace")
        if isinstance(cell, bytes)
        else str("" if cell is None else cell)
    )


def require_size(source: str, cells: int, most_cells: int = MAX_CELLS) -> None:
    if cells > most_cells:
        raise InputError(f"{source} has {cells:,} cells, past the limit of {most_cells:,}")
