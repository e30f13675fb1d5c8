"""A sheet as a problem: each row is a point, and the class is stumps or columns of predictions."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from impl.arrays import Counts, Floats, Mask
from impl.classes.stumps import Stumps
from impl.problem import Problem
from properties.core.errors import InputError
from properties.core.text import counted, listed
from properties.problems.cells import is_number
from properties.problems.features import read_features
from properties.problems.labels import read_labels
from properties.problems.loaded import FiniteProblem
from properties.problems.sheet import Column, Sheet


def sheet_problem(
    sheet: Sheet,
    label: int,
    positive: object,
    chosen: Sequence[int] | None,
    predictions: Sequence[int] = (),
    *,
    all_features: bool = False,
    keep_missing: bool = False,
) -> FiniteProblem:
    """Columns are given by number. Unless features are `chosen`, every numeric one is used."""
    labels = read_labels(sheet, label, positive)
    truth = labels.signs(label)
    outputs = {column: labels.signs(column) for column in predictions}
    others = [column for column in range(len(sheet.names)) if column not in (label, *predictions)]
    features = read_features(
        _without_words_in(sheet, np.flatnonzero(np.isnan(truth))),
        others if chosen is None else chosen,
        named=chosen is not None,
        with_text=all_features,
    )
    inputs = sorted(features.numbers | features.texts) if chosen is None else chosen
    if not inputs and not outputs:
        raise InputError(
            f"{sheet.source} has no numeric column to cut into stumps. "
            f"{' '.join(features.remarks)} Name columns of a model's outputs with --predictions"
        )
    sparse = {} if keep_missing else features.numbers
    kept, left_out = _complete_rows(sheet, {label: truth} | outputs, sparse)
    cut, seen = features.columns(kept, keep_missing)
    try:
        stumps = None if outputs else Stumps(np.transpose(cut))
    except ValueError as error:
        raise InputError(f"{sheet.source}: {error}; name fewer columns with --features") from None
    problem = Problem(
        stumps or np.stack([*outputs.values()])[:, kept],
        np.ones(np.count_nonzero(kept)),
        truth[kept] > 0,
        np.column_stack(seen) if seen else None,
    )
    used = [
        f"{role} ({len(columns):,}): {sheet.listing([*columns])}."
        for role, columns in (("Features", inputs), ("Predictions", outputs))
        if columns
    ]
    notes = (*sheet.notes, labels.note, *used, *features.remarks, *left_out)
    return FiniteProblem(sheet.source, problem, notes=notes)


def _without_words_in(sheet: Sheet, rows: Counts) -> Sheet:
    """A row with no label, such as one of units or of totals, must not make a column text."""

    def cleared(cells: Column) -> Column:
        if isinstance(cells, np.ndarray):
            return cells
        words = {row for row in rows.tolist() if not is_number(cells[row])}
        return ["" if row in words else cell for row, cell in enumerate(cells)] if words else cells

    return replace(sheet, columns=list(map(cleared, sheet.columns)))


def _complete_rows(
    sheet: Sheet, needed: Mapping[int, Floats], features: Mapping[int, Floats]
) -> tuple[Mask, list[str]]:
    gaps = {column: np.isnan(values) for column, values in {**needed, **features}.items()}
    lacking = np.any([*gaps.values()], axis=0)
    causes = listed(
        [
            f"{sheet.listing([column])} in {len(rows):,} (first in {sheet.place(rows[0])})"
            for column, gap in gaps.items()
            if len(rows := gap.nonzero()[0])
        ]
    )
    if (lacking > np.any([gaps[column] for column in needed], axis=0)).any():
        causes += ". --keep-missing keeps the rows that lack only a feature"
    if lacking.all():
        raise InputError(f"{sheet.source}: every row lacks a value in a used column: {causes}")
    note = f"Left out {lacking.sum():,} of {counted(len(lacking), 'row')}, for a missing value: "
    return ~lacking, [f"{note}{causes}."] if causes else []
