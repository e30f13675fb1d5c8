"""The columns of a sheet that stumps may cut, as numbers."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from impl.arrays import Floats, Mask
from impl.limits import MAX_CLASS_SIZE
from properties.core.errors import InputError
from properties.problems.cells import MISSING, NotNumeric, read_numbers, without_strays
from properties.problems.sheet import Sheet, plain_name
from properties.problems.spellings import Coded, coded

FEW_STRAYS = 0.01
"""A column of numbers with at most this share of other cells, or with one, has typos."""
LEAST_NUMBERS = 10
"""With fewer numbers than this beside a word, the column may not be one of numbers at all."""
LEAST_NUMBERED_ROWS, LEAST_IDENTIFIED_ROWS = 5, 100


@dataclass(frozen=True)
class Features:
    sheet: Sheet
    numbers: dict[int, Floats]
    """With NaN where a cell is missing."""
    texts: dict[int, Coded]
    remarks: list[str]

    def columns(self, kept: Mask, keeps_missing: bool) -> tuple[list[Floats], list[Floats]]:
        """What stumps cut, and what a learner sees. The two differ where a cell is missing."""
        values = sum(len(text.values) for text in self.texts.values())
        if 2 * len(kept) * values > MAX_CLASS_SIZE:
            widest = max(self.texts, key=lambda column: len(self.texts[column].values))
            raise InputError(
                f"{self.sheet.source}: its text columns have {values:,} values, and 2 × rows × "
                f"values is past the limit of {MAX_CLASS_SIZE:,}. Name fewer with --features; "
                f"{self.sheet.listing([widest])} has the most"
            )
        cut, seen = [], []
        for numbers in (numbers[kept] for numbers in self.numbers.values()):
            if (gaps := np.isnan(numbers)).any():
                cut += [np.where(gaps, end, numbers) for end in (-np.inf, np.inf)]
                seen.append(np.where(gaps, 0 if gaps.all() else np.nanmedian(numbers), numbers))
            else:
                cut.append(numbers)
                seen.append(numbers)
        for text in self.texts.values():
            is_value = [text.codes[kept] == code for code in range(len(text.values))]
            gaps = np.isin(text.codes[kept], [i for i, v in enumerate(text.values) if v in MISSING])
            seen += [rows.astype(float) for rows in is_value]
            cut += seen[-len(is_value) :]
            if keeps_missing and gaps.any():
                cut += [(rows | gaps).astype(float) for rows in is_value]
        return cut, seen


def read_features(
    sheet: Sheet, columns: Sequence[int], *, named: bool, with_text: bool
) -> Features:
    """Text columns count if they were `named`, `with_text`, or if no column is numeric."""
    remarks = [
        f"Not used: column {c + 1}, which has no name." for c in columns if not sheet.names[c]
    ]
    read = read_numbers(sheet, [c for c in columns if named or sheet.names[c]])
    if not named:
        remarks += _mend_typos(sheet, read)
    numbers = {c: values for c, values in read.items() if not isinstance(values, NotNumeric)}
    others = {c: values for c, values in read.items() if isinstance(values, NotNumeric)}
    texts, remarks = {}, [] if named else remarks
    for column, other in others.items():
        if _is_text(sheet, column, other) and (named or with_text or not numbers):
            texts[column] = coded(sheet.columns[column])
            remarks.append(f"Read as text, with a stump for each value: {other.reason}.")
        elif named:
            raise InputError(f"{sheet.source}: a feature of numbers has a typo: {other.reason}")
        else:
            remarks.append(f"Not numeric, so not used: {other.reason}.")
    if any(other.strays > 1 for column, other in others.items() if column not in texts):
        remarks.append("To use text columns, name them in --features, or give --all-features.")
    features = Features(sheet, numbers, texts, remarks)
    if not named:
        remarks += _identifiers(features)
    return features


def _is_text(sheet: Sheet, column: int, found: NotNumeric) -> bool:
    return found.strays > max(1, FEW_STRAYS * len(sheet.columns[column]))


def _mend_typos(sheet: Sheet, read: dict[int, Floats | NotNumeric]) -> list[str]:
    """Take a few words among numbers as missing. Without their column it is another problem."""
    typos = {
        column: found
        for column, found in read.items()
        if isinstance(found, NotNumeric) and found.strays and not _is_text(sheet, column, found)
    }
    if not typos:
        return []
    columns = [without_strays(list(x)) if c in typos else x for c, x in enumerate(sheet.columns)]
    again, remarks = read_numbers(replace(sheet, columns=columns), list(read)), []
    for column, typo in typos.items():
        found = again[column]
        if not isinstance(found, NotNumeric) and (~np.isnan(found)).sum() >= LEAST_NUMBERS:
            read[column] = found
            remarks.append(f"Not a number, so taken as missing: {typo.reason}.")
    return remarks


def _identifiers(features: Features) -> Iterator[str]:
    """Remove each feature that is surely an id, and warn of those that may be one.

    In a table that is sorted by its label, one cut of the ids would make no error.
    """
    sheet = features.sheet
    for column in sorted(features.numbers | features.texts):
        rows, numbers = len(sheet.columns[column]), features.numbers.get(column)
        if numbers is None:
            is_distinct, span = len(features.texts[column].values) == rows, None
        else:
            is_distinct = not (numbers % 1).any() and len(np.unique(numbers)) == rows
            span = np.ptp(numbers) + 1
        name = re.sub("(?<=[a-z])(?=[A-Z])", " ", sheet.names[column])
        is_named_id = "id" in plain_name(name).split()
        if is_distinct and is_named_id and len(features.numbers) + len(features.texts) > 1:
            features.numbers.pop(column, None)
            features.texts.pop(column, None)
            yield f"Not used: {sheet.listing([column])} is an id. To use it, name it in --features."
            continue
        if is_distinct and span == rows >= LEAST_NUMBERED_ROWS:
            suspicion = "only numbers the rows"
        elif (is_distinct and rows >= LEAST_IDENTIFIED_ROWS) or is_named_id:
            suspicion = "looks like an id"
        else:
            continue
        yield (
            f"Warning: {sheet.listing([column])} {suspicion}. If it is no real feature, name the "
            "others with --features."
        )
