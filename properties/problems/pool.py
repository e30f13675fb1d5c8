"""A pool: each model's prediction on each row, among any number of classes."""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from impl.arrays import Counts
from impl.selection.order import Classes
from impl.selection.race import UNKNOWN
from properties.core.errors import InputError
from properties.core.text import listed, quoted, suggestion
from properties.problems.sheet import Column, Sheet, as_column, as_text, require_size
from properties.problems.spellings import (
    TRUTH,
    Coded,
    KnownClasses,
    Value,
    coded,
    is_missing,
    must_be_exact,
    spelling_of,
)

MAX_POOL_CELLS = 120_000_000
MAX_POOL_BYTES = 1_000_000_000
MAX_MODELS = 10_000
NO_PREDICTION = frozenset({"", "nan", "na", "n/a", "#n/a", "<na>"})


@dataclass(frozen=True, eq=False)
class Pool:
    sheet: Sheet = field(repr=False)
    models: Sequence[int]
    """The sheet's columns of predictions."""
    predictions: Classes = field(repr=False)
    classes: KnownClasses
    """First those that are predicted, in sorted order."""
    predicted: int
    """The number of classes that some model predicts."""
    id: int | None = None
    notes: Sequence[str] = ()

    @property
    def rows(self) -> int:
        return int(self.predictions.shape[1])

    @property
    def names(self) -> list[str]:
        return [self.sheet.names[column] for column in self.models]

    @cached_property
    def other_columns(self) -> list[int]:
        """Those that are neither the id nor predictions."""
        return sorted(set(range(len(self.sheet.names))) - {*self.models, self.id})

    @cached_property
    def ids(self) -> Sequence[str]:
        return list(
            map(as_text, range(self.rows) if self.id is None else self.sheet.columns[self.id])
        )

    @cached_property
    def fingerprint(self) -> str:
        """It changes with the ids and the predictions, but not with their spelling or the file."""
        values = list(dict.fromkeys(self.classes.values[: self.predicted]))
        code = {value: number for number, value in enumerate(values)}
        loose = np.array([code[value] for value in self.classes.values[: self.predicted]], "<u4")
        models = {hashlib.sha256(loose[model]).hexdigest() for model in self.predictions}
        return digest([*sorted(models), *values, *(() if self.id is None else self.ids)], 10)

    def code(self, label: object, place: str) -> int:
        """The class of an answer, or UNKNOWN if it is left empty."""
        text, known = spelling_of(label), self.classes.spellings
        if (code := self.classes.code(text)) is not None:
            return code
        if is_missing(text, self.classes.values):
            return UNKNOWN
        if len(alike := [quoted(known[code]) for code in self.classes.alike(text)]) > 1:
            raise InputError(
                f"{place}: {quoted(text)} could be {' or '.join(alike)}. Write the class exactly"
            )
        hint = f" (did you mean {alike[0]}?)" if alike else suggestion(text, known)
        raise InputError(
            f"{place}: {quoted(text)} is no class{hint}. To skip a row, leave its label empty. "
            f"The classes are {listed(list(map(quoted, known)))}. Only if {quoted(text)} is a true "
            "class that every model misses, name it in --classes"
        )

    def codes(self, labels: Column, place: Callable[[int], str]) -> Counts:
        """`place` gives the words for the position of a label."""
        given, found = coded(labels, exactly=True), []
        for at, spelling in enumerate(given.spellings):
            code = self.classes.code(spelling)
            found.append(self.code(spelling, place(given.first_row(at))) if code is None else code)
        return np.take(np.array(found, dtype=np.int64), given.codes)


def digest(parts: Iterable[object], length: int) -> str:
    return hashlib.sha256("\0".join(map(str, parts)).encode()).hexdigest()[:length]


def make_pool(
    sheet: Sheet,
    models: Sequence[int],
    classes: str | Iterable[object] | None,
    id: int | None = None,
    label: int | None = None,
) -> Pool:
    """The column `label` adds no class, but it may tell two spellings apart."""
    if len(models) > MAX_MODELS:
        raise InputError(f"{len(models):,} models are past the limit of {MAX_MODELS:,}")
    given = classes.split(",") if isinstance(classes, str) else () if classes is None else classes
    declared = coded([text for text in map(spelling_of, given) if text], exactly=True)
    columns = [_predictions(sheet, column, declared) for column in models]
    truth = [] if label is None else [coded(sheet.columns[label])]
    apart = set[Value]().union(*(cells.told_apart for cells in (*columns, declared, *truth)))

    if not apart.isdisjoint(TRUTH):
        columns = [coded(sheet.columns[column], exactly=True) for column in models]

    def keys(cells: Coded) -> list[tuple[str, str]]:
        pairs = zip(cells.values, cells.spellings, strict=True)
        return [(str(value), text if must_be_exact(value, apart) else "") for value, text in pairs]

    spellings: dict[tuple[str, str], dict[str, None]] = {}
    for cells in columns:
        for key, text in zip(keys(cells), cells.spellings, strict=True):
            spellings.setdefault(key, {})[text] = None
    named = {key: next(iter(spellings[key])) for key in sorted(spellings)}
    code = {key: number for number, key in enumerate(named)}
    kind = np.min_scalar_type(len(code))
    predictions = np.empty((len(models), len(columns[0].codes)), dtype=kind)
    for model, cells in zip(predictions, columns, strict=True):
        model[:] = np.array([code[key] for key in keys(cells)], dtype=kind)[cells.codes]
    named |= dict(zip(keys(declared), declared.spellings, strict=True))
    merged = [" and ".join(map(quoted, texts)) for texts in spellings.values() if len(texts) > 1]
    notes = [f"Read as one class, since no column and no --classes has both: {listed(merged)}."]
    known = KnownClasses(list(named.values()), apart)
    pool = Pool(sheet, models, predictions, known, len(code), id, notes if merged else ())
    if id is not None:
        _require_distinct(pool, id)
    return pool


def _predictions(sheet: Sheet, column: int, declared: Coded) -> Coded:
    cells = coded(sheet.columns[column])
    for at, value in enumerate(cells.values):
        is_score = isinstance(value, float) and not value.is_integer()
        if (is_score or value in NO_PREDICTION) and value not in declared.values:
            what = "a score, not a class" if is_score else "no prediction"
            raise InputError(
                f"{sheet.source}: {sheet.cell(column, cells.first_row(at))}, which looks like "
                f"{what}. If it is a class, name it in --classes"
            )
    return cells


def pool_of(predictions: Any, classes: str | Iterable[object] | None) -> Pool:
    """A rows × models array or DataFrame."""
    if hasattr(predictions, "columns"):
        shape, names = predictions.shape, [str(name) for name in predictions.columns]
        cells = getattr(predictions, "iloc", predictions)
    else:
        try:
            cells = np.asarray(predictions)
        except ValueError:
            raise InputError("the rows of predictions differ in length") from None
        shape, names = cells.shape, [str(i) for i in range(cells.shape[-1] if cells.ndim else 0)]
    if len(shape) != 2 or 0 in shape:
        raise InputError(f"predictions must be rows × models, not of the shape {shape}")
    require_size("the predictions", shape[0] * shape[1], MAX_POOL_CELLS)
    arrays = (np.asarray(cells[:, i]) for i in range(shape[1]))
    columns = [as_column(array) if array.dtype == object else array for array in arrays]
    sheet = Sheet("the predictions", names, columns)
    return make_pool(sheet, range(shape[1]), classes)


def _require_distinct(pool: Pool, column: int) -> None:
    first: dict[str, int] = {}
    for row, name in enumerate(pool.ids):
        if first.setdefault(name, row) != row:
            raise InputError(
                f"{pool.sheet.source}: {pool.sheet.cell(column, row)} and in "
                f"{pool.sheet.place(first[name])}, so it cannot be the --id"
            )
