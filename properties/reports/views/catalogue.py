"""What `check --list` shows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from properties.core.results import Json
from properties.core.text import counted
from properties.core.version import __version__
from properties.reports.document import Document, Entries

if TYPE_CHECKING:
    from properties.checking.universal import Property

_KEYS = ("suite", "id", "statement", "source")


@dataclass(frozen=True)
class Catalogue:
    suites: Mapping[str, Sequence["Property"]]

    @property
    def rows(self) -> list[tuple[str, str, str, str]]:
        return [
            (suite, member.id, member.statement, member.source)
            for suite, members in self.suites.items()
            for member in members
        ]

    def to_json(self) -> Json:
        listed = [dict(zip(_KEYS, row, strict=True)) for row in self.rows]
        return {"version": __version__, "command": "check", "properties": listed}


def of_catalogue(catalogue: Catalogue) -> Document:
    table = Entries("properties", "Properties", _KEYS, catalogue.rows)
    summary = f"{len(table.rows):,} in {counted(len(catalogue.suites), 'suite')}"
    return Document("check", "--list", None, [table], [summary])
