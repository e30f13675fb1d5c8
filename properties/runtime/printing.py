"""What workers print: it goes to a file, and from there to standard error, up to a limit."""

import io
import os
import sys
from contextlib import suppress
from pathlib import Path

MAX_BYTES = 5_000_000
"""So much of what one command's workers print is passed on."""


def print_to(path: Path) -> None:
    """In a worker: a file takes all that is printed, so a closed pipe makes no code raise."""
    printed = os.open(path, os.O_WRONLY | os.O_APPEND)
    for descriptor in (1, 2):
        os.dup2(printed, descriptor)
    sys.stdout = sys.stderr = io.TextIOWrapper(
        io.FileIO(printed, "a"), "utf-8", "backslashreplace", line_buffering=True
    )


def cut_to_limit(path: Path) -> None:
    """Drop what will never be passed on, so that endless printing cannot fill the disk."""
    with suppress(OSError):
        if path.stat().st_size > MAX_BYTES + 1:
            os.truncate(path, MAX_BYTES + 1)


class Forwarder:
    """Copies what is new in the workers' files to this process's standard error."""

    def __init__(self) -> None:
        self._read: dict[Path, int] = {}
        self._room = MAX_BYTES

    def forward(self, path: Path) -> None:
        start = self._read.get(path, 0)
        with suppress(OSError, UnicodeError):
            if self._room < 0 or path.stat().st_size <= start:
                return
            with path.open("rb") as file:
                file.seek(start)
                content = file.read(self._room + 1)
            self._read[path], self._room = start + len(content), self._room - len(content)
            print(content.decode(errors="replace"), end="", file=sys.stderr, flush=True)
            if self._room < 0:
                note = f"your code has printed {MAX_BYTES // 10**6} MB, and the rest is not shown"
                print(f"\nnote: {note}", file=sys.stderr, flush=True)
