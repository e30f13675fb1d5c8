"""Which spellings in a column are one class, and which stand for no class at all.

A label is what was written. `c` and `C`, or `1.1` and `1.10`, are two classes as soon as one column
has both. Otherwise a loose spelling is harmless: one model may say `1.0` where another says `1`.
"""

import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from properties.problems.cells import COMMA, MISSING, POINT
from properties.problems.sheet import Column, as_text

Value = float | str
"""A cell read loosely: 1, 1.0, +1 and TRUE have one value, as have Yes and yes."""

TRUTH: dict[Value, bool] = {
    **dict.fromkeys([1.0, "+", "yes", "y", "t", "positive", "pos"], True),
    **dict.fromkeys([0.0, -1.0, "-", "no", "n", "f", "negative", "neg"], False),
}
_NUMBERS = {"true": 1.0, "false": 0.0}
_MARKS = {"?", ".", "..", "-", "--", "–", "—"}


def spelling_of(cell: object) -> str:
    """A cell as it was written, without what no reader can see."""
    return " ".join(unicodedata.normalize("NFC", as_text(cell)).split())


def value_of(cell: object) -> Value:
    text = " ".join(unicodedata.normalize("NFKC", str(cell)).casefold().split()).replace("−", "-")
    numbers = COMMA.read([text]) if "," in text and "." not in text else POINT.read([text])
    return _NUMBERS.get(text, text) if numbers is None else float(numbers[0])


def is_two_valued(values: Collection[Value]) -> bool:
    """Whether they are at most one yes and one no."""
    return all(v in TRUTH for v in values) and len({TRUTH[v] for v in values}) == len(values)


def is_missing(spelling: str, labels: Iterable[Value]) -> bool:
    """Whether a cell among these labels can only mean that there is no label.

    `none` may always be a class. `null` may be one among words, `NA` among codes such as `EU`,
    and `-` among marks such as `+`.
    """
    if (value := value_of(spelling)) not in MISSING or value in ("none", "nil"):
        return False
    words = [label for label in labels if isinstance(label, str) and label not in MISSING]
    if value in ("null", "missing") or (value == "nat" and spelling != "NaT"):
        return not words
    if value == "na":
        return not any(len(word) == 2 and word.isalpha() and word != "no" for word in words)
    return value not in _MARKS or all(any(map(str.isalnum, word)) for word in words)


@dataclass(frozen=True)
class Coded:
    """A column's classes in the order of their first rows, and each row's among them."""

    values: list[Value]
    spellings: list[str]
    codes: NDArray[np.unsignedinteger[Any]]

    def first_row(self, code: int) -> int:
        return int((self.codes == code).argmax())

    @property
    def told_apart(self) -> set[Value]:
        """The values that stand for several classes here."""
        return {value for value, classes in Counter(self.values).items() if classes > 1}


def coded(cells: Column, *, exactly: bool = False) -> Coded:
    """Each spelling is a class. But among yes and no, `Yes` is `yes`, unless read `exactly`."""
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
    written = list(map(spelling_of, found))
    values = {spelling: value_of(spelling) for spelling in written}
    present = {value for value in values.values() if value not in MISSING}
    is_yes_or_no = not exactly and len(present) == 2 and is_two_valued(present)
    keys = [values[spelling] if is_yes_or_no else spelling for spelling in written]
    spellings: dict[Value, str] = {}
    for key, spelling in zip(keys, written, strict=True):
        spellings.setdefault(key, spelling)
    code = {key: number for number, key in enumerate(spellings)}
    codes = np.array([code[key] for key in keys], np.min_scalar_type(len(code)))
    classes = list(spellings.values())
    return Coded([values[spelling] for spelling in classes], classes, codes[order][places])


@dataclass(frozen=True)
class KnownClasses:
    """The classes by their spellings. A class's code is its position."""

    spellings: Sequence[str]
    apart: Collection[Value] = ()
    """The values whose spellings some column tells apart. They must be written exactly."""

    @cached_property
    def values(self) -> list[Value]:
        return list(map(value_of, self.spellings))

    def alike(self, spelling: str) -> list[int]:
        """The classes that this could be, if it were spelled loosely."""
        return self._by_value.get(value_of(spelling), [])

    def code(self, spelling: str, *, exactly: bool = False) -> int | None:
        """The class that is written so, or else the one class that it fits loosely."""
        alike = self.alike(spelling)
        if len(alike) == 1 and not exactly and not must_be_exact(self.values[alike[0]], self.apart):
            return alike[0]
        return next((code for code in alike if self.spellings[code] == spelling), None)

    @cached_property
    def _by_value(self) -> dict[Value, list[int]]:
        codes: dict[Value, list[int]] = {}
        for code, value in enumerate(self.values):
            codes.setdefault(value, []).append(code)
        return codes


def must_be_exact(value: Value, apart: Collection[Value]) -> bool:
    """A long number is a name: its float is also that of its neighbours."""
    return value in apart or (isinstance(value, float) and abs(value) >= 2**53)
