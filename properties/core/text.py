"""Text files, however they were saved, and users' words in messages."""

import io
import re
import unicodedata
import zlib
from collections.abc import Callable, Collection, Iterator
from difflib import get_close_matches
from itertools import islice
from lzma import LZMAError
from os import PathLike
from typing import Any

from properties.core.errors import InputError

MAX_FILE_BYTES = 250_000_000
ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")


def read_text(path: str | PathLike[str]) -> str:
    return decode(read_bytes(path, MAX_FILE_BYTES), path)


def read_bytes(path: str | PathLike[str], most: int, opener: Callable[..., Any] = open) -> bytes:
    """A file's content, which `opener` may unpack."""
    content = io.BytesIO()
    try:
        with opener(path, "rb") as file:
            # One read of `most` bytes would reserve them all, even for a small file.
            while content.tell() <= most and (block := file.read(1 << 20)):
                content.write(block)
    except (OSError, ValueError, EOFError, LZMAError, zlib.error) as error:
        raise InputError(f"cannot read {path}: {getattr(error, 'strerror', 0) or error}") from None
    require_bytes(path, content.tell(), most)
    return content.getvalue()


def require_bytes(path: str | PathLike[str], size: int, most: int) -> None:
    if size > most:
        raise InputError(f"{path} is past the limit of {most // 10**6:,} MB, as it is or unpacked")


def decode(content: bytes, path: str | PathLike[str]) -> str:
    """Text in UTF-8, UTF-16 or Windows-1252, with no byte-order mark and with \\n line ends."""
    return "".join(decoded_lines(content, encoding_of(content), path))


def encoding_of(content: bytes) -> str:
    import chardet

    detected = chardet.detect(content, max_bytes=len(content) + 1, include_encodings=ENCODINGS)
    return detected["encoding"] or "utf-8"


def decoded_lines(content: bytes, encoding: str, path: str | PathLike[str]) -> Iterator[str]:
    """The same a line at a time, which takes no memory."""
    text = io.TextIOWrapper(stream := io.BytesIO(content), encoding)
    try:
        yield from text
    except UnicodeDecodeError as error:
        at = stream.tell() - len(error.object) + error.start
        raise InputError(
            f"{path} is not text in UTF-8, UTF-16 or Windows-1252 (see byte {at:,}): "
            "save it as UTF-8"
        ) from None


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


def visible(text: str) -> str:
    """Spell out the characters that would steer a terminal or reorder a page. Lines stay lines."""
    return "".join(
        c if c.isprintable() or c == "\n" or unicodedata.category(c) == "Zs" else ascii(c)[1:-1]
        for c in text
    )


def spreadsheet_text(text: str) -> str:
    """Put a spreadsheet's mark for text before what it would compute. A number stays a number."""
    is_formula = len(text) > 1 and text.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{text}" if is_formula and not re.fullmatch(r"[-+][\d.,]+(e[-+]?\d+)?", text) else text
