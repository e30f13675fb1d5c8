"""Verdicts, and the report that `check`, `verify`, `audit` and `replay` return."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from properties.core.display import Displayable
from properties.core.version import __version__

Json = dict[str, Any]


class Verdict(StrEnum):
    PROVED = "proved"
    """An exact argument covers the whole stated domain. Sampling never proves."""
    SUPPORTED = "supported"
    """A search found nothing. The evidence says how far it looked."""
    REFUTED = "refuted"
    """There is a witness, re-checked independently of the search that found it."""
    UNDECIDED = "undecided"
    """Nothing could be concluded. The evidence says why."""
    SKIPPED = "skipped"
    """It does not apply. The evidence says why."""


@dataclass(frozen=True)
class Result:
    """The verdict on one property or claim, with its grounds in the field's words."""

    id: str
    verdict: Verdict
    evidence: str
    witness: Json | None = None
    statement: str = ""
    source: str = ""
    expected: bool = False
    """A refutation that the claim itself records as a known misprint."""
    details: Mapping[str, Any] = field(default_factory=dict)
    """The figures behind the evidence, as JSON. Their keys depend on the kind of property."""

    def to_json(self) -> Json:
        return {
            "id": self.id,
            "verdict": self.verdict.value,
            "evidence": self.evidence,
            "witness": self.witness,
            "statement": self.statement,
            "source": self.source,
            "expected": self.expected,
            "details": dict(self.details),
        }


@dataclass(frozen=True)
class Report(Displayable):
    """The results of one command. Iterate over it, or index it by a result's id."""

    command: str
    subject: str
    seed: int
    results: tuple[Result, ...]
    notes: tuple[str, ...] = ()

    def __iter__(self) -> Iterator[Result]:
        return iter(self.results)

    def __getitem__(self, id: str) -> Result:
        return {result.id: result for result in self.results}[id]

    @property
    def exit_status(self) -> int:
        """1 if something is refuted, 3 if something is undecided or nothing was evaluated, or 0.

        A known misprint that holds after all gives 1 too.
        """
        if any(r.verdict is Verdict.REFUTED and not r.expected for r in self.results):
            return 1
        holding = (r for r in self.results if r.verdict in (Verdict.PROVED, Verdict.SUPPORTED))
        if any("expect" in result.details for result in holding):
            return 1
        verdicts = {result.verdict for result in self.results}
        return 3 if Verdict.UNDECIDED in verdicts or verdicts <= {Verdict.SKIPPED} else 0

    @property
    def ok(self) -> bool:
        return self.exit_status == 0

    def to_json(self) -> Json:
        return {
            "version": __version__,
            "command": self.command,
            "subject": self.subject,
            "seed": self.seed,
            "results": [result.to_json() for result in self.results],
            "notes": list(self.notes),
        }
