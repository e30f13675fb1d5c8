"""Standard streams that never raise, so that a closed pipe or a full disk changes no verdict."""

import io
import sys
from typing import Any, TextIO


class ForgivingFile(io.FileIO):
    """It drops what it cannot write, and remembers why."""

    error: OSError | None = None

    def write(self, content: Any, /) -> int:
        try:
            return super().write(content)
        except OSError as error:
            self.error = error
            return len(content)


def forgive_errors() -> ForgivingFile:
    """Replace standard output and standard error. Returns the file under standard output."""
    output, errors = (ForgivingFile(descriptor, "w", closefd=False) for descriptor in (1, 2))
    sys.stdout, sys.stderr = _text(output, sys.stdout), _text(errors, sys.stderr)
    return output


def _text(file: ForgivingFile, replaced: TextIO) -> TextIO:
    # An old code page has no θ.
    return io.TextIOWrapper(
        io.BufferedWriter(file), replaced.encoding, "backslashreplace", line_buffering=True
    )
