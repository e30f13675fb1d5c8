"""Text files, however they were saved, and users' words in messages."""

from collections.abc import Collection
from difflib import get_close_matches
from itertools import islice
from os import PathLike
from pathlib import Path

from properties.core.errors import InputError

MAX_FILE_BYTES = 250_000_000
ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")


def read_text(path: str | PathLike[str]) -> str:
    """A file in UTF-8, UTF-16 or Windows-1252, with no byte-order mark and with \\n line ends."""
    import chardet

    try:
        with Path(path).open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot read {path}: {getattr(error, 'strerror', error)}") from None
    if len(content) > MAX_FILE_BYTES:
        raise InputError(f"{path} is past the limit of {MAX_FILE_BYTES // 10**6} MB")
    detected = chardet.detect(content, max_bytes=MAX_FILE_BYTES, include_encodings=ENCODINGS)
    try:
        text = content.decode(detected["encoding"] or "utf-8")
    except UnicodeDecodeError as error:
        raise InputError(
            f"{path} is not text in UTF-8, UTF-16 or Windows-1252 (see byte {error.start:,}): "
            "save it as UTF-8, and a workbook as CSV"
        ) from None
    return text.replace("\r\n", "\n").replace("\r", "\n")


def quoted(value: object) -> str:
    """A user's value, short and with control characters escaped."""
    text = repr(value)
    return text if len(text) <= 60 else f"{text[:40]}…{text[-10:]}"


def listed(words: Collection[str], most: int = 12) -> str:
    more = f" and {len(words) - most:,} more" if len(words) > most else ""
    return ", ".join(islice(words, most)) + more


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def suggestion(word: str, known: Collection[str]) -> str:
    close = get_close_matches(word[:100], known, n=1)
    return f" (did you mean {quoted(close[0])}?)" if close else ""
