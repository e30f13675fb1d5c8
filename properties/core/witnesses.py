"""A counterexample as versioned JSON: making it, saving it and reading it back."""

import json
import os
import re
from collections.abc import Iterable, Iterator
from itertools import count
from pathlib import Path
from typing import Any, Literal, get_args

from properties.core.errors import InputError
from properties.core.files import StrPath, make_directory, write_whole
from properties.core.results import Json
from properties.core.text import read_text

FORMAT = "pacspec-witness"
VERSION = 1
Kind = Literal["learner", "claim", "property"]
_SUBJECT = (
    *("kind", "id", "owner", "claim", "learner", "constants", "given"),
    *("assume", "labels", "expected_labels", "classes", "lemma"),
)
"""The keys that say what a witness refutes. The others say how."""


def make_witness(kind: Kind, id: str, **fields: Any) -> Json:
    """The envelope, with the fields that this kind needs. A problem goes under `problem`."""
    return {"format": FORMAT, "version": VERSION, "kind": kind, "id": id, **fields}


def save_witnesses(witnesses: Iterable[Json], directory: StrPath) -> list[Path]:
    """Write each to a file named for its id. It replaces only one that refutes the same thing."""
    paths: list[Path] = []
    for witness in witnesses:
        id, taken = witness["id"], {path.name.lower() for path in paths}
        offered = (Path(directory, name) for name in _file_names(id) if name.lower() not in taken)
        path = next(path for path in offered if _is_free(path, witness))
        make_directory(directory)
        paths.append(path)
        entries = (f" {json.dumps(key)}: {json.dumps(value)}" for key, value in witness.items())
        write_whole(path, "{\n" + ",\n".join(entries) + "\n}\n")
    return paths


def read_witness(source: StrPath | Json, document: Any = None) -> Json:
    """A witness from a file, or from a result, with its envelope checked.

    `document` is what the file holds, if it has been read already.
    """
    place = "the witness" if isinstance(source, dict) else str(source)
    witness = source if isinstance(source, dict) else document or read_json(source)
    if not isinstance(witness, dict) or witness.get("format") != FORMAT:
        raise InputError(f'{place} is not a witness: it lacks "format": "{FORMAT}"')
    if witness.get("version") != VERSION:
        raise InputError(
            f"{place} has format version {witness.get('version')!r:.20}, "
            f"but this pacspec reads version {VERSION}"
        )
    if witness.get("kind") not in get_args(Kind) or not isinstance(witness.get("id"), str):
        raise InputError(f"{place} needs an id and a kind: {', '.join(get_args(Kind))}")
    return witness


def _is_free(path: Path, witness: Json) -> bool:
    def subject(of: Json) -> str:
        return json.dumps([of.get(key) for key in _SUBJECT], sort_keys=True)

    try:
        return not os.path.lexists(path) or subject(read_witness(path)) == subject(witness)
    except InputError:
        return False


def read_json(path: StrPath) -> Any:
    text = read_text(path)
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not valid JSON: {error}") from None


def _file_names(id: str) -> Iterator[str]:
    # An id is the user's text, and must not choose the directory.
    stem = re.sub(r"[^\w-]+", "-", id, flags=re.ASCII).strip("-")[:100] or "witness"
    yield f"{stem}.json"
    yield from (f"{stem}-{number}.json" for number in count(2))
