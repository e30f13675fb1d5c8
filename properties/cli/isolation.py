"""Keep a job, and the user's code in it, away from standard output and the working directory."""

import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import chdir, contextmanager, redirect_stdout
from pathlib import Path

_STDOUT, _STDERR = 1, 2


@contextmanager
def isolated(*, own_code: bool) -> Iterator[None]:
    """With `own_code`, no __pycache__ appears beside the modules that the user's file imports."""
    caching = sys.dont_write_bytecode
    # Hypothesis keeps caches in the working directory, unless it is told of another.
    with (
        tempfile.TemporaryDirectory(prefix="pacspec-", ignore_cleanup_errors=True) as scratch,
        _variable("HYPOTHESIS_STORAGE_DIRECTORY", scratch),
        _output_diverted(),
        chdir(Path.cwd()),
        _variable("PYTHONDONTWRITEBYTECODE", "1" if own_code else ""),
    ):
        sys.dont_write_bytecode = caching or own_code
        try:
            yield
        finally:
            sys.dont_write_bytecode = caching


def close_output() -> None:
    """Send what is still to be printed, such as a C library's buffer at exit, to standard error."""
    os.dup2(_STDERR, _STDOUT)


@contextmanager
def _output_diverted() -> Iterator[None]:
    """The descriptor moves too, since C code, workers and subprocesses write to it directly."""
    stream, saved = sys.stdout, os.dup(_STDOUT)
    close_output()
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        stream.flush()
        os.dup2(saved, _STDOUT)
        os.close(saved)


@contextmanager
def _variable(name: str, value: str) -> Iterator[None]:
    """Set an environment variable, which workers inherit, unless the user has set it."""
    is_ours = name not in os.environ
    os.environ.setdefault(name, value)
    try:
        yield
    finally:
        if is_ours:
            del os.environ[name]
