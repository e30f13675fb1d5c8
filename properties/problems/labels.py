"""A column of labels, and columns of predictions, as ±1."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from operator import ge, gt, le, lt
from typing import Any

import numpy as np
from numpy.typing import NDArray

from impl.arrays import Floats
from properties.core.errors import InputError
from properties.core.text import listed, quoted
from properties.problems.cells import COMMA, MISSING, POINT
from properties.problems.sheet import Column, Sheet, as_text

Value = float | str
"""What a cell means: 1, 1.0, +1 and TRUE are one value, as are Yes and yes."""

_NUMBERS = {"true": 1.0, "false": 0.0}
_TRUTH: dict[Value, bool] = {
    **dict.fromkeys([1.0, "+", "yes", "y", "t", "positive", "pos"], True),
    **dict.fromkeys([0.0, -1.0, "-", "no", "n", "f", "negative", "neg"], False),
}
_COMPARISONS = {"<": lt, "<=": le, "≤": le, ">": gt, ">=": ge, "≥": ge}
_ALSO_WORDS = ("none", "null", "nil", "missing", "-")
"""Spellings of a missing cell that can be one of two labels, as in none/some or +/-."""


def value_of(cell: object) -> Value:
    text = " ".join(unicodedata.normalize("NFKC", str(cell)).casefold().split()).replace("−", "-")
    numbers = COMMA.read([text]) if "," in text and "." not in text else POINT.read([text])
    return _NUMBERS.get(text, text) if numbers is None else float(numbers[0])


@dataclass(frozen=True)
class Coded:
    """A column's different values in the order of their first rows, and each row's among them."""

    values: list[Value]
    spellings: list[str]
    codes: NDArray[np.unsignedinteger[Any]]

    def first_row(self, code: int) -> int:
        return int((self.codes == code).argmax())


def coded(cells: Column) -> Coded:
    found: Iterable[object]
    if isinstance(cells, np.ndarray) and cells.dtype.kind in "biuf":
        distinct = np.unique(cells := np.ascontiguousarray(cells))
        places, first = distinct.searchsorted(cells), np.full(len(distinct), len(cells))
        np.minimum.at(first, places, np.arange(len(cells)))
        found, order = distinct[first.argsort()], first.argsort().argsort()
    else:
        plain = cells.tolist() if isinstance(cells, np.ndarray) else cells
        numbered = {cell: number for number, cell in enumerate(dict.fromkeys(plain))}
        places = np.fromiter(map(numbered.get, plain), np.int64, len(cells))
        found, order = numbered, np.arange(len(numbered))
    written = list(map(as_text, found))
    meanings, spellings = list(map(value_of, written)), dict[Value, str]()
    for value, cell in zip(meanings, written, strict=True):
        spellings.setdefault(value, cell)
    code = {value: number for number, value in enumerate(spellings)}
    codes = np.array([code[value] for value in meanings], np.min_scalar_type(len(code)))
    return Coded(list(spellings), list(spellings.values()), codes[order][places])


@dataclass(frozen=True)
class Labels:
    sheet: Sheet
    column: int
    values: frozenset[Value]
    positive: frozenset[Value]
    chosen: bool
    """Whether the user named the positive values."""
    note: str

    def signs(self, column: int) -> Floats:
        """The label column, or one of predictions, as ±1 with NaN where a cell is missing."""
        cells = coded(self.sheet.columns[column])
        used = [value for value in cells.values if value in self.values or value not in MISSING]
        is_positive = {value: value in self.positive for value in self.values}
        if not self.values.issuperset(used):
            is_positive = self._as_truth_values(used) or is_positive
        for value in (value for value in used if value not in is_positive):
            row = cells.first_row(cells.values.index(value))
            raise InputError(
                f"{self.sheet.source}: {self.sheet.cell(column, row)}, which is "
                f"no value of the label {self.sheet.listing([self.column])}. Predictions are "
                "spelled as the labels are, or as 0/1 for the label that --positive names"
            )
        signs = {value: 1.0 if is_positive[value] else -1.0 for value in used}
        return np.take(np.array([signs.get(value, np.nan) for value in cells.values]), cells.codes)

    def _as_truth_values(self, used: Iterable[Value]) -> dict[Value, bool] | None:
        """Predictions spelled 0/1, ±1 or yes/no beside labels spelled otherwise, if it is clear."""
        if not _is_two_valued(set(used)):
            return None
        if _is_two_valued(self.values):
            (positive,) = self.positive
            return {value: truth == _TRUTH[positive] for value, truth in _TRUTH.items()}
        return _TRUTH if self.chosen and self.values.isdisjoint(_TRUTH) else None


def read_labels(sheet: Sheet, column: int, positive: object) -> Labels:
    """With no `positive`, the labels must have two values: +1 is the yes, or else the greater."""
    cells = coded(sheet.columns[column])
    counts = dict(zip(cells.values, np.bincount(cells.codes).tolist(), strict=True))
    spelling = dict(zip(cells.values, cells.spellings, strict=True))
    values = {value for value in counts if value not in MISSING}

    def with_counts(chosen: set[Value]) -> str:
        return listed([f"{quoted(spelling[v])} ({n:,})" for v, n in counts.items() if v in chosen])

    name = f"{sheet.source}: the label {sheet.listing([column])}"
    wanted = set[Value]()
    for part, matches in () if positive is None else _positive_parts(positive, set(counts), name):
        if not matches and values:
            raise InputError(
                f"{name} is never {quoted(part)}; its values are {with_counts(values)}"
            )
        wanted |= matches
    values |= wanted
    if len(values) == 1 and len(words := counts.keys() & _ALSO_WORDS) == 1:
        values |= words
    if not values:
        raise InputError(f"{name} is missing in every row")
    if len(values) == 1:
        absent = (
            f", and {with_counts(counts.keys() - values)} as missing" if len(counts) > 1 else ""
        )
        raise InputError(f"{name} needs two values, but has only {with_counts(values)}{absent}")
    if wanted == values:
        raise InputError(f"{name} is {quoted(positive)} in every row, so no row would count as −1")
    if positive is None:
        if len(values) > 2:
            raise InputError(
                f"{name} has {len(values):,} values: {with_counts(values)}. Name those that count "
                "as +1 with --positive, or choose among models of several classes with "
                "`pacspec select`"
            )
        numeric = all(isinstance(value, float) for value in values)
        wanted = {max(values, key=lambda v: (v,) if numeric else (_TRUTH.get(v, 0.5), str(v)))}
    note = (
        f"Label {sheet.listing([column])}: +1 is {with_counts(wanted)}; "
        f"−1 is {with_counts(values - wanted)}."
    )
    return Labels(sheet, column, frozenset(values), frozenset(wanted), positive is not None, note)


def _positive_parts(
    positive: object, values: set[Value], name: str
) -> Iterator[tuple[object, set[Value]]]:
    """Each label or comparison in `positive`, with the values that it means.

    A label that occurs comes first, as `>50K` and `7,5` may.
    """
    if isinstance(positive, Iterable) and not isinstance(positive, str):
        parts = list(positive)
    else:
        parts = [positive] if value_of(positive) in values else [*str(positive).split(",")]
    for part in parts:
        compared = re.fullmatch(r"\s*([<>]=?|≤|≥)(.+)", str(part))
        if value_of(part) in values or not compared or isinstance(value_of(compared[2]), str):
            yield part, values & {value_of(part)}
            continue
        for word in sorted(v for v in values if isinstance(v, str) and v not in MISSING):
            raise InputError(f"{name} has {quoted(word)}, which is no number for {quoted(part)}")
        holds, limit = _COMPARISONS[compared[1]], value_of(compared[2])
        yield part, {v for v in values if isinstance(v, float) and holds(v, limit)}


def _is_two_valued(values: set[Value] | frozenset[Value]) -> bool:
    """Whether they are at most one yes and one no."""
    return values <= _TRUTH.keys() and len({_TRUTH[value] for value in values}) == len(values)
