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
from properties.problems.cells import MISSING
from properties.problems.labels import Value, coded, value_of
from properties.problems.sheet import Column, Sheet, as_text, require_size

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
    classes: dict[Value, str]
    """Each class with its spelling: first those that are predicted, in sorted order."""
    predicted: int
    """The number of classes that some model predicts."""
    id: int | None = None
    shown: Sequence[int] = ()
    """The columns that a labeller sees."""

    @property
    def rows(self) -> int:
        return int(self.predictions.shape[1])

    @property
    def names(self) -> list[str]:
        return [self.sheet.names[column] for column in self.models]

    @cached_property
    def ids(self) -> Sequence[str]:
        return list(
            map(as_text, range(self.rows) if self.id is None else self.sheet.columns[self.id])
        )

    @cached_property
    def fingerprint(self) -> str:
        """It changes with the ids and the predictions, but not with their spelling or the file."""
        models = {hashlib.sha256(model.astype("<u4")).hexdigest() for model in self.predictions}
        ids = () if self.id is None else self.ids
        return digest([*sorted(models), *list(self.classes)[: self.predicted], *ids], 10)

    @cached_property
    def _codes(self) -> dict[Value, int]:
        return {value: code for code, value in enumerate(self.classes)}

    def code(self, label: object, place: str) -> int:
        """The class of an answer, or UNKNOWN if it is left empty."""
        if (value := value_of(as_text(label))) in self._codes or value in MISSING:
            return self._codes.get(value, UNKNOWN)
        text, known = as_text(label), list(self.classes.values())
        raise InputError(
            f"{place}: {quoted(text)} is no class{suggestion(text, known)}. The classes are "
            f"{listed(list(map(quoted, known)))}. If it is no typo, name it in --classes"
        )

    def codes(self, labels: Column, place: Callable[[int], str]) -> Counts:
        """`place` gives the words for the position of a label."""
        given = coded(labels)
        found = [
            self._codes[value]
            if value in self._codes
            else self.code(given.spellings[at], place(given.first_row(at)))
            for at, value in enumerate(given.values)
        ]
        return np.take(np.array(found, dtype=np.int64), given.codes)


def digest(parts: Iterable[object], length: int) -> str:
    return hashlib.sha256("\0".join(map(str, parts)).encode()).hexdigest()[:length]


def make_pool(
    sheet: Sheet,
    models: Sequence[int],
    classes: str | Iterable[object] | None,
    id: int | None = None,
    shown: Sequence[int] = (),
) -> Pool:
    if len(models) > MAX_MODELS:
        raise InputError(f"{len(models):,} models are past the limit of {MAX_MODELS:,}")
    given = classes.split(",") if isinstance(classes, str) else () if classes is None else classes
    declared = {value_of(text): text for text in (as_text(c).strip() for c in given) if text}
    columns, spellings = [], dict[Value, str]()
    for column in models:
        columns.append(cells := coded(sheet.columns[column]))
        for at, value in enumerate(cells.values):
            is_score = isinstance(value, float) and not value.is_integer()
            if value not in declared and (is_score or value in NO_PREDICTION):
                what = "a score, not a class" if is_score else "no prediction"
                raise InputError(
                    f"{sheet.source}: {sheet.cell(column, cells.first_row(at))}, which looks like "
                    f"{what}. If it is a class, name it in --classes"
                )
            spellings.setdefault(value, cells.spellings[at])
    predicted = {value: spellings[value] for value in sorted(spellings, key=str)}
    code = {value: number for number, value in enumerate(predicted)}
    kind = np.min_scalar_type(len(code))
    predictions = np.empty((len(models), len(columns[0].codes)), dtype=kind)
    for model, cells in zip(predictions, columns, strict=True):
        model[:] = np.array([code[value] for value in cells.values], dtype=kind)[cells.codes]
    pool = Pool(sheet, models, predictions, predicted | declared, len(predicted), id, shown)
    if id is not None:
        _require_distinct(pool, id)
    return pool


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
    sheet = Sheet("the predictions", names, [np.asarray(cells[:, i]) for i in range(shape[1])])
    return make_pool(sheet, range(shape[1]), classes)


def _require_distinct(pool: Pool, column: int) -> None:
    first: dict[str, int] = {}
    for row, name in enumerate(pool.ids):
        if first.setdefault(name, row) != row:
            raise InputError(
                f"{pool.sheet.source}: {pool.sheet.cell(column, row)} and in "
                f"{pool.sheet.place(first[name])}, so it cannot be the --id"
            )
