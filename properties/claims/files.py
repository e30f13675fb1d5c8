"""Read a claims file, or the ledger, which is a folder of them."""

import re
import tomllib
from collections.abc import Iterator
from os import PathLike
from pathlib import Path

from properties.claims.claim import Claim
from properties.claims.reading import read_claim
from properties.core.errors import InputError
from properties.core.text import quoted, read_text

VERSION = 1
MAX_CHARACTERS = 1_000_000
LEDGER = Path(__file__).with_name("ledger")
_LOST_COMMAND = re.compile(r"[\b\f]|\t(heta|au|imes|ilde|ext)\b|\r(ight|ho|ceil|floor)\b")
"""Between double quotes, TOML reads the start of \\frac or \\theta as a control character."""
_QUOTING = r"put a formula with backslashes in single quotes, as in statement = 'n \le 2^n'"


def read_claims(path: str | PathLike[str], unknown: str = "") -> list[Claim]:
    # Text pasted from a page often has no-break spaces, which TOML does not take for spaces.
    text = read_text(path).replace("\N{NO-BREAK SPACE}", " ")
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"{path} is past the limit of {MAX_CHARACTERS:,} characters")
    claims: dict[str, Claim] = {}
    for table, place in _tables(text, str(path)):
        claim = read_claim(table, place, unknown)
        if claims.setdefault(claim.id, claim) is not claim:
            raise InputError(f"{claim.place}: an earlier claim has the same id")
    return list(claims.values())


def _tables(text: str, path: str) -> Iterator[tuple[object, str]]:
    try:
        document = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        advice = '. Put each value in straight quotes, as in statement = "n <= 2^n"'
        advice = f". {_QUOTING.capitalize()}" if "\\" in str(error) else advice
        raise InputError(f"{path} is not valid TOML: {error}{advice}") from None
    if (version := document.pop("version", VERSION)) != VERSION:
        raise InputError(
            f"{path} has format version {quoted(version)}, but this pacspec reads version {VERSION}"
        )
    tables = document.pop("claim", [])
    for key in document:
        raise InputError(f"{path}: unknown key {quoted(key)}. Start each claim with [[claim]]")
    if not isinstance(tables, list) or not tables:
        raise InputError(f"{path} holds no claim: start each with [[claim]], in double brackets")
    for number, table in enumerate(tables, 1):
        id = table.get("id") if isinstance(table, dict) else None
        place = f"{path}, claim {number}"
        for text in table.values() if isinstance(table, dict) else ():
            if _LOST_COMMAND.search(" ".join(map(str, text if isinstance(text, list) else [text]))):
                raise InputError(f"{place}: {_QUOTING}")
        yield table, f"{place} ({quoted(id)})" if id else place


def read_ledger() -> list[Claim]:
    return [claim for path in sorted(LEDGER.glob("*.toml")) for claim in read_claims(path)]
