"""The first sheet of a workbook, read in a process of its own.

calamine allocates the whole rectangle around a sheet's cells before it says how large that is, and
aborts the process if it cannot. So one stray cell far away costs gigabytes. This file is also the
program of that other process, which is why it imports so little.
"""

import io
import pickle
import subprocess
import sys
from typing import NamedTuple

BYTES_AT_START, BYTES_PER_CELL, BYTES_PER_FILE_BYTE = 400_000_000, 50, 200
"""They add up to the memory that the reading may take."""


class Page(NamedTuple):
    name: str
    is_alone: bool
    """Whether the workbook has no other sheet."""
    rows: list[tuple[int, list[object]]]
    """Each row that is not empty, with its number."""


def first_sheet(content: bytes, source: str, most_cells: int) -> Page:
    """A file that is no workbook raises ValueError."""
    import python_calamine  # noqa: F401 (to raise ImportError here)

    from properties.core.errors import InputError

    command = [sys.executable, "-P", __file__, str(most_cells)]
    done = subprocess.run(command, input=content, capture_output=True, check=False)
    found = pickle.loads(done.stdout) if done.returncode == 0 else None
    if isinstance(found, tuple):
        return Page(*found)
    if isinstance(found, Exception):
        raise found
    raise InputError(
        f"{source}: its first sheet is past the limit of {most_cells:,} cells. "
        "If the table is smaller, a stray cell lies far from it. "
        "Ctrl-End leads there in a spreadsheet. Delete it, or save the table as CSV"
    )


def _read(content: bytes, most_cells: int) -> object:
    """The members of a `Page`, or None if there are too many cells."""
    from python_calamine import CalamineWorkbook

    if sys.platform == "linux":
        import resource

        most = BYTES_AT_START + BYTES_PER_CELL * most_cells + BYTES_PER_FILE_BYTE * len(content)
        allowed, hard = resource.getrlimit(resource.RLIMIT_AS)
        resource.setrlimit(resource.RLIMIT_AS, (most if allowed < 0 else min(most, allowed), hard))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    page = book.get_sheet_by_index(0)
    if page.height * page.width > most_cells:
        return None
    rows = enumerate(page.to_python(), start=1 + (page.start or (0, 0))[0])
    filled = [(line, row) for line, row in rows if row.count("") < len(row)]
    return page.name, len(book.sheet_names) == 1, filled


if __name__ == "__main__":
    try:
        outcome = _read(sys.stdin.buffer.read(), int(sys.argv[1]))
    except MemoryError:
        outcome = None
    except BaseException as error:
        # The library's own errors cannot be pickled, and a panic is not even an Exception.
        outcome = None if "Cell limit" in str(error) else ValueError(str(error))
    pickle.dump(outcome, sys.stdout.buffer)
