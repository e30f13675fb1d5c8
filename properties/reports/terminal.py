"""A document as text for a terminal, a pipe or `str()`. Figures are left out."""

import io
from collections.abc import Iterator, Sequence
from itertools import groupby, zip_longest
from textwrap import TextWrapper, wrap

from rich.cells import cell_len, set_cell_size
from rich.console import Console
from rich.text import Text

from properties.reports.document import (
    Cell,
    Command,
    Document,
    Entries,
    Lines,
    Table,
    Toned,
    text_of,
)

_STYLES = {
    "proved": "bold green",
    "supported": "green",
    "refuted": "bold red",
    "undecided": "bold yellow",
    "skipped": "dim",
}
_INDENT = _GAP = 2


def to_text(document: Document, *, width: int = 80, color: bool = False) -> str:
    """Nothing is cut off to fit the width: text wraps, and a command runs over."""
    page = io.StringIO()
    console = Console(
        file=page,
        width=width,
        height=25,
        color_system="standard" if color else None,
        force_jupyter=False,
        legacy_windows=False,
    )
    seed = "" if document.seed is None else f"  (seed {document.seed})"
    console.print(_text(document.title, style="bold") + seed, soft_wrap=True)
    for block in document.blocks:
        if isinstance(block, str | Table):
            console.print()
        if isinstance(block, Entries):
            _print_entries(console, block)
        elif isinstance(block, Lines):
            _print_lines(console, block)
        elif isinstance(block, Table):
            console.print(_text(block.title, style="bold"))
            console.print(Text("\n".join(_grid(block, width))), soft_wrap=True)
        elif isinstance(block, str):
            console.print(_text(block))
    if document.summary:
        console.print(Text("\n") + Text(", ").join(map(_text, document.summary)))
    for note in document.notes:
        console.print(_text(f"note: {note}"))
    return "\n".join(line.rstrip(" ") for line in page.getvalue().splitlines())


def _text(cell: Cell, style: str = "") -> Text:
    """Rich reads markup only in a `str`, so every cell goes to it as `Text`."""
    style = _STYLES.get(cell.tone, "") if isinstance(cell, Toned) else style
    return Text.assemble((text_of(cell), style), overflow="fold")


def _grid(table: Table, width: int) -> Iterator[str]:
    """A crowded table wraps its titles, and then gives each name a line. A number stays whole."""
    titles = [text_of(title) for title in table.columns]
    rows = [[_line(cell, table.digits) for cell in row] for row in table.rows]
    widths = [max(map(cell_len, column)) for column in zip(titles, *rows, strict=True)]

    def needed() -> int:
        return sum(widths) + _GAP * (len(widths) - 1)

    def aligned(cells: Sequence[str]) -> str:
        return (" " * _GAP).join(
            " " * (size - cell_len(cell)) + cell if right else set_cell_size(cell, size)
            for cell, size, right in zip(cells, widths, table.numeric, strict=True)
        )

    if needed() > width:
        columns = zip(titles, *rows, strict=True)
        widths = [max(map(cell_len, [*title.split(), *cells])) for title, *cells in columns]
    names_apart = needed() > width and not table.numeric[0]
    if names_apart:
        titles[0], widths[0] = "", 0
    wrapped = (wrap(title, size or 1)[::-1] for title, size in zip(titles, widths, strict=True))
    yield from reversed([aligned(line) for line in zip_longest(*wrapped, fillvalue="")])
    yield "─" * needed()
    for name, group in groupby(rows, lambda row: row[0]):
        if names_apart:
            yield name
        yield from map(aligned, group)


def _line(cell: Cell, digits: int = 3) -> str:
    return text_of(cell, digits).replace("\n", "\\n")


def _print_lines(console: Console, lines: Lines) -> None:
    widths = [max(cell_len(_line(row[at])) for row in lines.rows) + _GAP for at in (0, 1)]
    for kind, name, remark in lines.rows:
        cells = [_text(kind), _text(_line(name), "bold")]
        for cell, width in zip(cells, widths, strict=True):
            cell.pad_right(width - cell.cell_len)
        console.print(Text.assemble(*cells, _line(remark)), soft_wrap=True)


def _print_entries(console: Console, entries: Entries) -> None:
    margin = max((len(text_of(row[0])) for row in entries.rows), default=0) + _INDENT
    for kind, name, *rest in entries.rows:
        headline = _text(kind)
        headline.pad_right(margin - len(headline))
        headline.append(_line(name), "bold")
        console.print(headline, soft_wrap=True)
        _print_indented(console, rest)


def _print_indented(console: Console, cells: Sequence[Cell]) -> None:
    """A line that wraps is indented further, so that an entry's sentences stay apart."""
    indent = " " * _INDENT
    for cell in filter(None, cells):
        if isinstance(cell, Command):
            console.print(Text(indent) + _text(cell, style="cyan"), soft_wrap=True)
            continue
        for line in text_of(cell).splitlines():
            further = 2 * indent + line[: len(line) - len(line.lstrip(" "))][: 2 * _INDENT]
            wrapper = TextWrapper(console.width, indent, further, break_on_hyphens=False)
            console.print(Text(wrapper.fill(line)), soft_wrap=True)
