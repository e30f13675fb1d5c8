"""A column of labels, and columns of predictions, as ±1."""

import unicodedata
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from impl.arrays import Floats
from properties.core.errors import InputError
from properties.core.text import listed, quoted
from properties.problems.cells import COMMA, MISSING, POINT
from properties.problems.sheet import Sheet

Value = float | str
"""What a cell means: 1, 1.0, +1 and TRUE are one value, as are Yes and yes."""

_NUMBERS = {"true": 1.0, "false": 0.0}
_TRUTH: dict[Value, bool] = {
    **dict.fromkeys([1.0, "+", "yes", "y", "t", "positive", "pos"], True),
    **dict.fromkeys([0.0, -1.0, "-", "no", "n", "f", "negative", "neg"], False),
}
_ALSO_WORDS = ("none", "null", "nil", "missing", "-")
"""Spellings of a missing cell that can be one of two labels, as in none/some or +/-."""


def value_of(cell: object) -> Value:
    text = " ".join(unicodedata.normalize("NFKC", str(cell)).casefold().split()).replace("−", "-")
    numbers = COMMA.read([text]) if "," in text and "." not in text else POINT.read([text])
    return _NUMBERS.get(text, text) if numbers is None else float(numbers[0])


@dataclass(frozen=True)
class Labels:
    sheet: Sheet
    column: int
    values: frozenset[Value]
    positive: Value
    chosen: bool
    """Whether the user named the positive value."""
    note: str

    def signs(self, column: int) -> Floats:
        """The label column, or one of predictions, as ±1 with NaN where a cell is missing."""
        cells = _cells(self.sheet, column)
        meanings = {cell: value_of(cell) for cell in dict.fromkeys(cells)}
        used = {c: v for c, v in meanings.items() if v in self.values or v not in MISSING}
        is_positive = {value: value == self.positive for value in self.values}
        if not self.values.issuperset(used.values()):
            is_positive = self._as_truth_values(used.values()) or is_positive
        for cell, value in used.items():
            if value not in is_positive:
                raise InputError(
                    f"{self.sheet.source}: {self.sheet.cell(column, cells.index(cell))}, which is "
                    f"no value of the label {self.sheet.listing([self.column])}. Predictions are "
                    "spelled as the labels are, or as 0/1 for the label that --positive names"
                )
        signs = {cell: 1.0 if is_positive[value] else -1.0 for cell, value in used.items()}
        return np.array([signs.get(cell, np.nan) for cell in cells])

    def _as_truth_values(self, used: Iterable[Value]) -> dict[Value, bool] | None:
        """Predictions spelled 0/1, ±1 or yes/no beside labels spelled otherwise, if it is clear."""
        if not _is_two_valued(set(used)):
            return None
        if _is_two_valued(self.values):
            return {value: truth == _TRUTH[self.positive] for value, truth in _TRUTH.items()}
        return _TRUTH if self.chosen and self.values.isdisjoint(_TRUTH) else None


def read_labels(sheet: Sheet, column: int, positive: object) -> Labels:
    """With no `positive`, the labels must have two values: +1 is the yes, or else the greater."""
    counts, spelling = Counter[Value](), dict[Value, str]()
    for cell, count in Counter(_cells(sheet, column)).items():
        counts[value := value_of(cell)] += count
        spelling.setdefault(value, cell)
    wanted = None if positive is None else value_of(positive)
    values = {value for value in counts if value not in MISSING or value == wanted}
    if len(values) == 1 and len(words := counts.keys() & _ALSO_WORDS) == 1:
        values |= words

    def with_counts(chosen: set[Value]) -> str:
        return listed([f"{quoted(spelling[v])} ({n:,})" for v, n in counts.items() if v in chosen])

    name = f"{sheet.source}: the label {sheet.listing([column])}"
    if not values:
        raise InputError(f"{name} is missing in every row")
    if wanted is not None and wanted not in values:
        raise InputError(
            f"{name} is never {quoted(positive)}; its values are {with_counts(values)}"
        )
    if len(values) == 1:
        absent = (
            f", and {with_counts(counts.keys() - values)} as missing" if len(counts) > 1 else ""
        )
        raise InputError(f"{name} needs two values, but has only {with_counts(values)}{absent}")
    if wanted is None:
        if len(values) > 2:
            raise InputError(
                f"{name} has {len(values):,} values: {with_counts(values)}. "
                "Name the one that counts as +1 with --positive"
            )
        numeric = all(isinstance(value, float) for value in values)
        wanted = max(values, key=lambda v: (v,) if numeric else (_TRUTH.get(v, 0.5), str(v)))
    note = (
        f"Label {sheet.listing([column])}: +1 is {with_counts({wanted})}; "
        f"−1 is {with_counts(values - {wanted})}."
    )
    return Labels(sheet, column, frozenset(values), wanted, positive is not None, note)


def _is_two_valued(values: set[Value] | frozenset[Value]) -> bool:
    """Whether they are at most one yes and one no."""
    return values <= _TRUTH.keys() and len({_TRUTH[value] for value in values}) == len(values)


def _cells(sheet: Sheet, column: int) -> list[str]:
    cells = sheet.columns[column]
    if isinstance(cells, np.ndarray):
        return [repr(number).removesuffix(".0") for number in cells.tolist()]
    return list(cells)
