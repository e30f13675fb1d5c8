"""The file formats of tables. Each is read by a library, and chosen by its suffix or by name."""

import bz2
import gzip
import io
import lzma
import re
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePath
from typing import Any

import numpy as np

from properties.core.errors import InputError
from properties.core.text import (
    MAX_FILE_BYTES,
    decoded_lines,
    encoding_of,
    quoted,
    read_bytes,
    require_bytes,
)
from properties.problems.rows import (
    OPENING_CHARACTERS,
    SPACES,
    rows_sheet,
    separator_of,
    split_rows,
)
from properties.problems.sheet import MAX_CELLS, Column, Sheet, as_column, as_text, require_size
from properties.problems.workbook import first_sheet

COMPRESSIONS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}


@dataclass(frozen=True)
class TableFile:
    path: str
    format: str | None = None
    label: str | None = None
    header: bool | None = None
    most_bytes: int = MAX_FILE_BYTES
    most_cells: int = MAX_CELLS

    @cached_property
    def suffix(self) -> str:
        """The suffix that names the format, as `.csv` does in `table.csv.gz`."""
        name = PurePath(self.path.lower())
        return (name.with_suffix("") if name.suffix in COMPRESSIONS else name).suffix

    @cached_property
    def kind(self) -> str:
        if self.format is None:
            return next((n for n, known in FORMATS.items() if self.suffix in known.suffixes), "csv")
        if self.format not in FORMATS:
            raise InputError(f"--format is one of {', '.join(FORMATS)}, not {quoted(self.format)}")
        return self.format

    @cached_property
    def content(self) -> bytes:
        opener = COMPRESSIONS.get(PurePath(self.path.lower()).suffix, open)
        return read_bytes(self.path, self.most_bytes, opener)

    @cached_property
    def text(self) -> str:
        return "".join(self.lines())

    @cached_property
    def opening(self) -> str:
        """Enough of the text to tell its layout."""
        text = ""
        for line in self.lines():
            if len(text := text + line) >= OPENING_CHARACTERS:
                break
        return text

    @cached_property
    def encoding(self) -> str:
        return encoding_of(self.content)

    def lines(self) -> Iterator[str]:
        lines = decoded_lines(self.content, self.encoding, self.path)
        return (line.replace("\0", "") for line in lines)

    def sheet(self) -> Sheet:
        reader = FORMATS[self.kind].read
        try:
            sheet = reader(self)
        except ImportError as missing:
            raise InputError(
                f"to read {self.path}, install the extra `files`, as in "
                f'pip install ".[files]": {missing}'
            ) from None
        except (InputError, MemoryError):
            raise
        except Exception as error:
            # Each library has errors of its own for a file that is not of its format.
            raise InputError(f"cannot read {self.path} as {self.kind}: {error}") from error
        if not sheet.columns or not len(sheet.columns[0]):
            raise InputError(f"{self.path} has no rows")
        return sheet

    def require_cells(self, cells: int) -> None:
        require_size(self.path, cells, self.most_cells)

    def require_unpacked(self) -> None:
        """Refuse an archive by the sizes that it declares. No reader unpacks more."""
        if zipfile.is_zipfile(packed := io.BytesIO(self.content)):
            size = sum(member.file_size for member in zipfile.ZipFile(packed).infolist())
            require_bytes(self.path, size, self.most_bytes)


def _csv(file: TableFile, separator: str | None = None) -> Sheet:
    if re.match(r"\s*[-+.,\d]+( +\d+:[-+.\de]+)+ *\n", file.opening):
        raise InputError(f"{file.path} looks like a LIBSVM file: give --format libsvm")
    separator = separator or separator_of(file.opening)

    def lines() -> Iterator[str]:
        if separator == SPACES:
            return (re.sub(r"[ \t]+", " ", line) for line in file.lines())
        return file.lines()

    file.require_cells(sum(line.count(separator) + 1 for line in lines()))
    rows = split_rows(lines(), file.path, separator)
    return rows_sheet(rows, file.path, separator, file.label, file.header)


def _workbook(file: TableFile) -> Sheet:
    file.require_unpacked()
    # A cell that is really there takes room in the file, and a gap before a stray one takes none.
    most_cells = min(file.most_cells, max(MAX_CELLS, 5 * len(file.content)))
    page = first_sheet(file.content, file.path, most_cells)
    rows = ((line, tuple(as_text(cell).strip() for cell in row)) for line, row in page.rows)
    sheet = rows_sheet(rows, file.path, None, file.label, file.header)
    if page.is_alone:
        return sheet
    note = f"Only the first sheet, {quoted(page.name)}, was read."
    return Sheet(file.path, sheet.names, sheet.columns, sheet.lines, notes=(note, *sheet.notes))


def _arff(file: TableFile) -> Sheet:
    import arff

    # Weka allows tabs, ranges and dates in a declaration, and the library does not.
    text = re.sub(r"(?im)^[ \t]*(@\w+)\t", r"\1 ", file.text)
    declaration = r"""(?im)^([ \t]*@attribute +(?:'[^'\n]*'|"[^"\n]*"|[^\s{]+))"""
    text = re.sub(rf"{declaration}[ \t]+(?:integer|real|numeric)\b.*", r"\1 NUMERIC", text)
    text = re.sub(rf"{declaration}[ \t]+date\b.*", r"\1 STRING", text)
    attributes = len(re.findall(r"(?im)^[ \t]*@attribute", text))
    file.require_cells(attributes * (text.count("\n") - attributes))
    table = arff.loads(text)
    names, rows = [name for name, _ in table["attributes"]], table["data"]
    columns = [
        np.array(cells, dtype=float) if kind == "NUMERIC" else as_column(cells)
        for (_, kind), cells in zip(table["attributes"], zip(*rows, strict=True), strict=False)
    ]
    return Sheet(file.path, names, columns, label=len(names) - 1)


def _libsvm(file: TableFile) -> Sheet:
    from sklearn.datasets import load_svmlight_file

    features, labels = load_svmlight_file(io.BytesIO(file.text.encode()), zero_based=True)
    used = np.unique(features.indices)
    file.require_cells(len(labels) * (len(used) + 1))
    columns = [labels, *features[:, used].toarray().T]
    return Sheet(file.path, ["label", *map(str, used)], columns, label=0)


def _parquet(file: TableFile) -> Sheet:
    from pyarrow.parquet import ParquetFile

    parquet = ParquetFile(io.BytesIO(file.content))
    about = parquet.metadata
    file.require_cells(about.num_rows * about.num_columns)
    size = sum(about.row_group(i).total_byte_size for i in range(about.num_row_groups))
    require_bytes(file.path, size, file.most_bytes)
    # A column at a time, since a table of words is far larger unpacked than as a sheet.
    stored = parquet.schema_arrow.names
    tables = (parquet.read([name], use_threads=False) for name in dict.fromkeys(stored))
    read = [
        (name, _arrow_column(column))
        for table in tables
        for name, column in zip(table.column_names, table.columns, strict=True)
    ]
    # pandas saves an index with no name under a name of its own.
    names = [re.sub(r"^__index_level_\d+__$", "", name.strip()) for name, _ in read]
    return Sheet(file.path, names, [column for _, column in read])


def _arrow_column(column: Any) -> Column:
    is_coded = hasattr(column.type, "index_type")
    return as_column((column.cast(column.type.value_type) if is_coded else column).to_numpy())


def _arrays(file: TableFile) -> Sheet:
    """The columns of an array A are A_0, A_1, …. Those of a lone array are 1, 2, …."""
    file.require_unpacked()
    loaded = np.load(io.BytesIO(file.content), allow_pickle=False)
    arrays = {"": loaded} if isinstance(loaded, np.ndarray) else dict(loaded)
    arrays = {name: array for name, array in arrays.items() if array.ndim}
    file.require_cells(sum(array.size for array in arrays.values()))
    if len({len(array) for array in arrays.values()}) > 1 or any(
        a.ndim > 2 for a in arrays.values()
    ):
        shapes = ", ".join(f"{name or 'it'} is {array.shape}" for name, array in arrays.items())
        raise InputError(f"{file.path}: each array must be rows, or rows × columns, but {shapes}")
    columns = {
        (name if array.ndim == 1 else f"{name}_{i}") if name else str(i + 1): as_column(column)
        for name, array in arrays.items()
        for i, column in enumerate(np.ascontiguousarray(np.atleast_2d(array.T)))
    }
    return Sheet(file.path, list(columns), list(columns.values()))


@dataclass(frozen=True)
class Format:
    suffixes: tuple[str, ...]
    read: Callable[[TableFile], Sheet]


FORMATS = {
    "csv": Format((), _csv),
    "spaces": Format((), lambda file: _csv(file, SPACES)),
    "arff": Format((".arff",), _arff),
    "libsvm": Format((".libsvm", ".svm", ".svmlight"), _libsvm),
    "xlsx": Format((".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"), _workbook),
    "parquet": Format((".parquet", ".pq"), _parquet),
    "npy": Format((".npy",), _arrays),
    "npz": Format((".npz",), _arrays),
}
