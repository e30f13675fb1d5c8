"""Save a report's witnesses, and say how to replay each."""

import os
import shlex
from collections.abc import Sequence
from contextlib import suppress
from itertools import chain
from pathlib import Path

from properties.cli.isolation import isolated
from properties.core.files import StrPath
from properties.core.results import Json, Report, Verdict
from properties.core.witnesses import save_witnesses

DIRECTORY = "witnesses"


def save_for_replay(
    report: Report, directory: StrPath | None, own_code: Sequence[str]
) -> dict[int, str]:
    """The commands, by a result's position. With no directory, only surprises are saved.

    `own_code` is each FILE.py, FILE.py:NAME or module:NAME on the command line.
    """
    saved = {
        at: result.witness
        for at, result in enumerate(report)
        if result.witness is not None and report.command != "replay"
        if directory or (result.verdict is Verdict.REFUTED and not result.expected)
    }
    folder = directory or DIRECTORY
    owners = {at: next((t for t in own_code if _needs(saved[at], t)), None) for at in saved}
    paths = save_witnesses((_signed(saved[at], owners[at], folder) for at in saved), folder)
    # A witness never makes `replay` load code, so the command has to name it.
    return {
        at: shlex.join(["pacspec", "replay", str(path), *(["--learner", owner] if owner else [])])
        for (at, owner), path in zip(owners.items(), paths, strict=True)
    }


def _signed(witness: Json, owner: str | None, directory: StrPath) -> Json:
    """Two files may use one name, so a witness says whose it is, as seen from its directory."""
    if owner is None:
        return witness
    place, _, name = (owner, "", "") if owner.endswith(".py") else owner.rpartition(":")
    if (file := Path(place).expanduser().resolve()).is_file():
        with suppress(ValueError):
            place = Path(os.path.relpath(file, Path(directory).resolve())).as_posix()
    return witness | {"owner": place if witness["kind"] == "property" else f"{place}:{name}"}


def _needs(witness: Json, target: str) -> bool:
    if witness["kind"] == "property":
        from properties.checking.command import list_properties

        with isolated(own_code=True):
            members = chain.from_iterable(list_properties(target).values())
        return any(member.id == witness["id"] for member in members)
    return bool(witness["kind"] == "learner" or witness["claim"].get("over") == "runs")
