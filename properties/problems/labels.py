"""A column of labels, and columns of predictions, as ±1."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from operator import ge, gt, le, lt

import numpy as np

from impl.arrays import Floats
from properties.core.errors import InputError
from properties.core.text import listed, quoted
from properties.problems.cells import MISSING
from properties.problems.sheet import Sheet
from properties.problems.spellings import (
    TRUTH,
    KnownClasses,
    Value,
    coded,
    is_missing,
    is_two_valued,
    spelling_of,
    value_of,
)

_COMPARISONS = {"<": lt, "<=": le, "≤": le, ">": gt, ">=": ge, "≥": ge}


@dataclass(frozen=True)
class Labels:
    sheet: Sheet
    column: int
    written: KnownClasses
    """What the column holds, with its spellings of a missing cell."""
    classes: frozenset[int]
    positive: frozenset[int]
    chosen: bool
    """Whether the user named the positive classes."""
    note: str

    def signs(self, column: int) -> Floats:
        """The label column, or one of predictions, as ±1 with NaN where a cell is missing."""
        cells, known = coded(self.sheet.columns[column]), self.written
        apart = cells.told_apart
        is_positive: dict[int, bool | None] = {}
        for at, spelling in enumerate(cells.spellings):
            if (code := known.code(spelling, exactly=cells.values[at] in apart)) in self.classes:
                is_positive[at] = code in self.positive
            elif not is_missing(spelling, known.values):
                is_positive[at] = None
        if unknown := [at for at, found in is_positive.items() if found is None]:
            if not (truth := self._as_truth_values([cells.values[at] for at in is_positive])):
                cell = self.sheet.cell(column, cells.first_row(unknown[0]))
                raise InputError(
                    f"{self.sheet.source}: {cell}, which is no value of the label "
                    f"{self.sheet.listing([self.column])}. Spell the predictions as the labels "
                    "are spelled, or as 0/1 for the label that --positive names"
                )
            is_positive = {at: truth[cells.values[at]] for at in is_positive}
        signs = np.full(len(cells.values), np.nan)
        signs[list(is_positive)] = [1 if found else -1 for found in is_positive.values()]
        return np.take(signs, cells.codes)

    def _as_truth_values(self, used: list[Value]) -> dict[Value, bool] | None:
        """Predictions spelled 0/1, ±1 or yes/no beside labels spelled otherwise, if it is clear."""
        values = [self.written.values[code] for code in self.classes]
        if not is_two_valued(used):
            return None
        if is_two_valued(values):
            (positive,) = (self.written.values[code] for code in self.positive)
            return {value: truth == TRUTH[positive] for value, truth in TRUTH.items()}
        return TRUTH if self.chosen and TRUTH.keys().isdisjoint(values) else None


def read_labels(sheet: Sheet, column: int, positive: object) -> Labels:
    """With no `positive`, the labels must have two values: +1 is the yes, or else the greater."""
    cells = coded(sheet.columns[column])
    written, counts = KnownClasses(cells.spellings), np.bincount(cells.codes).tolist()
    every = set(range(len(counts)))
    classes = {code for code in every if not is_missing(cells.spellings[code], cells.values)}

    def with_counts(codes: set[int]) -> str:
        return listed([f"{quoted(cells.spellings[c])} ({counts[c]:,})" for c in sorted(codes)])

    name = f"{sheet.source}: the label {sheet.listing([column])}"
    wanted = set[int]()
    for part, matches in () if positive is None else _positive(positive, written, classes, name):
        if not matches and classes:
            raise InputError(
                f"{name} is never {quoted(part)}; its values are {with_counts(classes)}"
            )
        wanted |= matches
    classes |= wanted
    words = {code for code in every - classes if cells.values[code] in ("null", "missing", "-")}
    if len(classes) == len(words) == 1:
        classes |= words
    if not classes:
        raise InputError(f"{name} is missing in every row")
    if len(classes) == 1:
        absent = f", and {with_counts(every - classes)} as missing" if len(every) > 1 else ""
        raise InputError(f"{name} needs two values, but has only {with_counts(classes)}{absent}")
    if wanted == classes:
        raise InputError(f"{name} is {quoted(positive)} in every row, so no row would count as −1")
    doubtful = {code for code in classes - wanted if cells.values[code] in MISSING}
    advice = (
        f" {with_counts(doubtful)} is read as a class. If it means no label, empty those cells."
        if doubtful and len(classes) > 2
        else ""
    )
    if positive is None:
        if len(classes) > 2:
            raise InputError(
                f"{name} has {len(classes):,} values: {with_counts(classes)}.{advice} Name those "
                "that count as +1 with --positive, or choose among models of several classes with "
                "`pacspec select`"
            )
        wanted = {_greater(written, classes)}
    note = (
        f"Label {sheet.listing([column])}: +1 is {with_counts(wanted)}; "
        f"−1 is {with_counts(classes - wanted)}.{advice}"
    )
    chosen = positive is not None
    return Labels(sheet, column, written, frozenset(classes), frozenset(wanted), chosen, note)


def _greater(written: KnownClasses, classes: set[int]) -> int:
    """The greater number, or the yes, or else the later word."""
    values, spellings = written.values, written.spellings
    if all(isinstance(values[code], float) for code in classes):
        return max(classes, key=lambda c: (values[c], spellings[c]))
    return max(classes, key=lambda c: (TRUTH.get(values[c], 0.5), str(values[c]), spellings[c]))


def _positive(
    positive: object, written: KnownClasses, classes: set[int], name: str
) -> Iterator[tuple[object, set[int]]]:
    """Each label or comparison in `positive`, with the classes that it means.

    A label that occurs comes first, as `>50K` and `7,5` may.
    """
    if isinstance(positive, Iterable) and not isinstance(positive, str):
        parts = list(positive)
    else:
        parts = [positive] if written.alike(str(positive)) else [*str(positive).split(",")]
    for part in parts:
        code = written.code(spelling_of(part))
        compared = re.fullmatch(r"\s*([<>]=?|≤|≥)(.+)", str(part))
        if code is not None or not compared or isinstance(value_of(compared[2]), str):
            yield part, set() if code is None else {code}
            continue
        for word in sorted(written.spellings[c] for c in classes if type(written.values[c]) is str):
            raise InputError(f"{name} has {quoted(word)}, which is no number for {quoted(part)}")
        holds, limit = _COMPARISONS[compared[1]], value_of(compared[2])
        yield part, {code for code in classes if holds(written.values[code], limit)}
