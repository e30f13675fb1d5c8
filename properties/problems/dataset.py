"""A sheet as a problem: each row is a point, and the class is stumps or columns of predictions."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from impl.arrays import Floats, Mask
from impl.classes.stumps import Stumps
from impl.problem import Problem
from properties.core.errors import InputError
from properties.core.text import counted, listed
from properties.problems.cells import NotNumeric, read_numbers
from properties.problems.labels import read_labels
from properties.problems.loaded import FiniteProblem
from properties.problems.sheet import Sheet


def sheet_problem(
    sheet: Sheet,
    label: int,
    positive: object,
    features: Sequence[int] | None,
    predictions: Sequence[int] = (),
) -> FiniteProblem:
    """Columns are given by number. With no `features`, every numeric one is used."""
    labels = read_labels(sheet, label, positive)
    truth = labels.signs(label)
    outputs = {column: labels.signs(column) for column in predictions}
    numbers, remarks = _features(sheet, label, features)
    if not numbers and not outputs:
        raise InputError(
            f"{sheet.source} has no numeric column to cut into stumps. {' '.join(remarks)} "
            "Name columns of a model's outputs with --predictions"
        )
    kept, left_out = _complete_rows(sheet, {label: truth} | numbers | outputs)
    points = np.column_stack([*numbers.values()])[kept] if numbers else None
    problem = Problem(
        np.stack([*outputs.values()])[:, kept] if points is None or outputs else Stumps(points),
        np.ones(np.count_nonzero(kept)),
        truth[kept] > 0,
        points,
    )
    used = [
        f"{role} ({len(columns):,}): {sheet.listing([*columns])}."
        for role, columns in (("Features", numbers), ("Predictions", outputs))
        if columns
    ]
    return FiniteProblem(
        sheet.source, problem, notes=(*sheet.notes, labels.note, *used, *remarks, *left_out)
    )


def named_columns(
    sheet: Sheet, names: str | Iterable[object], purpose: str, label: int
) -> list[int]:
    """The columns of a list of names, or of one text with commas between them."""
    if isinstance(names, str | int):
        names = [names] if names in sheet.names else str(names).strip(", ").split(",")
    columns = [sheet.find(name, purpose) for name in names]
    if not columns:
        raise InputError(f"{purpose} names no column of {sheet.source}")
    if label in columns:
        raise InputError(f"{sheet.listing([label])} is the label, so it cannot be in {purpose}")
    return list(dict.fromkeys(columns))


def _features(
    sheet: Sheet, label: int, chosen: Sequence[int] | None
) -> tuple[dict[int, Floats], list[str]]:
    """The features, and remarks on the other columns."""
    others = [column for column in range(len(sheet.names)) if column != label]
    numbers, remarks = {}, []
    for column, read in read_numbers(sheet, others if chosen is None else chosen).items():
        if isinstance(read, NotNumeric):
            if chosen is not None:
                raise InputError(f"{sheet.source}: a feature must be numeric, but {read.reason}")
            remarks.append(f"Not numeric, so not used: {read.reason}.")
        elif chosen is None and not sheet.names[column]:
            remarks.append(f"Not used: column {column + 1}, which has no name.")
        else:
            numbers[column] = read
            if chosen is None and len(read) > 10 and (np.diff(read) == 1).all():
                remarks.append(
                    f"{sheet.listing([column])} only counts the rows: if it is no real feature, "
                    "name the others with --features."
                )
    return numbers, remarks


def _complete_rows(sheet: Sheet, used: Mapping[int, Floats]) -> tuple[Mask, list[str]]:
    gaps = {column: np.isnan(values) for column, values in used.items()}
    lacking = np.any([*gaps.values()], axis=0)
    causes = listed(
        [
            f"{sheet.listing([column])} in {len(rows):,} (first in {sheet.place(rows[0])})"
            for column, gap in gaps.items()
            if len(rows := gap.nonzero()[0])
        ]
    )
    if lacking.all():
        raise InputError(f"{sheet.source}: every row lacks a value in a used column: {causes}")
    note = f"Left out {lacking.sum():,} of {counted(len(lacking), 'row')}, for a missing value: "
    return ~lacking, [f"{note}{causes}."] if causes else []
