"""A table as CSV, with every digit of its numbers."""

import csv
import io

from properties.core.text import spreadsheet_text
from properties.reports.document import Cell, Span, Table, text_of


def to_csv(table: Table) -> str:
    page = io.StringIO()
    first = table.rows[0] if table.rows else table.columns
    header = [
        _field(text_of(column) + end)
        for column, cell in zip(table.columns, first, strict=True)
        for end in ((", from", ", to") if isinstance(cell, Span) else ("",))
    ]
    rows = ([_field(part) for cell in row for part in _parts(cell)] for row in table.rows)
    csv.writer(page).writerows([header, *rows])
    return page.getvalue()


def _parts(cell: Cell) -> tuple[Cell, ...]:
    return (cell.low, cell.high) if isinstance(cell, Span) else (cell,)


def _field(cell: Cell) -> str | float:
    return cell if isinstance(cell, int | float) else spreadsheet_text(text_of(cell))
