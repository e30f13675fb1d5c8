"""Write a file whole or not at all."""

import os
import secrets
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from properties.core.errors import InputError

StrPath = str | os.PathLike[str]


def require_writable(path: StrPath) -> None:
    """Raise InputError unless a file could be written here. It leaves nothing behind."""
    with _explained(path):
        target = Path(path).resolve()
        if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
            raise InputError(f"cannot write {path}: it is read-only, or not a plain file")
        tempfile.TemporaryFile(dir=target.parent).close()


def require_writable_directory(path: StrPath) -> None:
    """Raise InputError unless `make_directory` would give a directory that takes files."""
    with _explained(path):
        existing = next(folder for folder in (Path(path), *Path(path).parents) if folder.exists())
        tempfile.TemporaryFile(dir=existing).close()


def make_directory(path: StrPath) -> Path:
    with _explained(path):
        Path(path).mkdir(parents=True, exist_ok=True)
    return Path(path)


def write_whole(path: StrPath, content: str | bytes) -> None:
    """Replace a file in one step, so that a failure leaves the old one. Text is UTF-8."""
    require_writable(path)
    data = content if isinstance(content, bytes) else content.encode(errors="backslashreplace")
    target = Path(path).resolve()
    draft = target.with_name(f".{secrets.token_hex(8)}.part")
    with _explained(path):
        try:
            with draft.open("xb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


@contextmanager
def _explained(path: StrPath) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror or error}") from None
