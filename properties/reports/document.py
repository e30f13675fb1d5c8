"""What a report is made of. Every string in it is plain text, which each renderer escapes."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from properties.core.text import visible


@dataclass(frozen=True)
class Toned:
    """Text in the colour of a tone: a verdict, or `positive` or `negative` for a label."""

    text: str
    tone: str


@dataclass(frozen=True)
class Formula:
    """A statement as it was typed, and in the LaTeX that Matplotlib can typeset too."""

    text: str
    latex: str


@dataclass(frozen=True)
class Excerpt:
    """A display as its author wrote it, and with its macros expanded. Only a page typesets it."""

    text: str
    latex: str


@dataclass(frozen=True)
class Command:
    """A line to paste into a shell. It is never wrapped."""

    text: str


@dataclass(frozen=True)
class Span:
    """An interval. In CSV its ends get a column each."""

    low: float
    high: float


Cell = str | int | float | Span | Toned | Formula | Excerpt | Command | None


@dataclass(frozen=True)
class Table:
    name: str
    """The stem of the files that it is exported to."""
    title: str
    columns: Sequence[str | Formula]
    rows: Sequence[Sequence[Cell]]
    digits: int = 3
    """Significant digits of a float, everywhere but in CSV, which keeps them all."""

    @cached_property
    def numeric(self) -> list[bool]:
        """Which columns hold only numbers, and so align to the right."""
        return [
            all(isinstance(row[column], int | float | Span | None) for row in self.rows)
            for column in range(len(self.columns))
        ]


class Entries(Table):
    """A table whose rows are read one by one: two cells make a headline, and the rest follow."""


class Lines(Table):
    """A table whose rows are a verdict, a name and a remark. A terminal gives each one line."""


class Picture(Table):
    """A small coloured table that is also a figure."""


@dataclass(frozen=True)
class Series:
    label: str
    x: Sequence[float]
    y: Sequence[float]
    color: int | None = None
    """An index into the palette, or None for grey."""
    style: Literal["line", "dashed", "points"] = "line"
    low: Sequence[float] = ()
    high: Sequence[float] = ()


@dataclass(frozen=True)
class Chart:
    name: str
    title: str
    x_label: str
    y_label: str
    series: Sequence[Series]
    log_x: bool = False
    log_y: bool = False


@dataclass(frozen=True)
class Illustrated(Entries):
    """Entries, of which some have a chart beside them."""

    charts: Mapping[int, Chart] = field(default_factory=dict)


Block = str | Table | Chart


@dataclass(frozen=True)
class Document:
    command: str
    subject: str
    seed: int | None
    blocks: Sequence[Block]
    summary: Sequence[str | Toned] = ()
    """The outcome in a line. It opens a page, and closes a terminal's output."""
    notes: Sequence[str] = ()

    @property
    def title(self) -> str:
        return f"pacspec {self.command} {self.subject}".strip()


def text_of(cell: Cell, digits: int = 3) -> str:
    """A cell as a reader sees it."""
    if isinstance(cell, int | float):
        return number(cell, digits)
    if isinstance(cell, Span):
        return "–".join(dict.fromkeys(number(end, digits) for end in (cell.low, cell.high)))
    return visible(
        cell.text if isinstance(cell, Toned | Formula | Excerpt | Command) else cell or ""
    )


def number(value: float, digits: int = 3) -> str:
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    if isinstance(value, int) or 10 ** (digits - 1) <= abs(value) < 1e6:
        return f"{round(value):,}"
    return f"{value:.{digits}g}"
