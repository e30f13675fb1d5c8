"""Save a report's witnesses, and say how to replay each."""

import shlex
from collections.abc import Sequence
from itertools import chain

from properties.cli.isolation import isolated
from properties.core.files import StrPath
from properties.core.results import Json, Report, Verdict
from properties.core.witnesses import save_witnesses

DIRECTORY = "witnesses"


def save_for_replay(
    report: Report, directory: StrPath | None, own_code: Sequence[str]
) -> dict[int, str]:
    """The commands, by a result's position. With no directory, only surprises are saved.

    `own_code` is each FILE.py:NAME or module:NAME on the command line.
    """
    saved = {
        at: result.witness
        for at, result in enumerate(report)
        if result.witness is not None and report.command != "replay"
        if directory or (result.verdict is Verdict.REFUTED and not result.expected)
    }
    paths = save_witnesses(saved.values(), directory or DIRECTORY)
    return {
        at: shlex.join(["pacspec", "replay", str(path), *_learner_flag(saved[at], own_code)])
        for at, path in zip(saved, paths, strict=True)
    }


def _learner_flag(witness: Json, own_code: Sequence[str]) -> list[str]:
    """A witness never makes `replay` load code, so the command has to name it."""
    owners = (target for target in own_code if _needs(witness, target))
    return next((["--learner", target] for target in owners), [])


def _needs(witness: Json, target: str) -> bool:
    if witness["kind"] == "property":
        from properties.checking.command import list_properties

        with isolated(own_code=True):
            members = chain.from_iterable(list_properties(target).values())
        return any(member.id == witness["id"] for member in members)
    return bool(witness["kind"] == "learner" or witness["claim"].get("over") == "runs")
