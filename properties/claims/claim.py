"""A claim: its comparisons, what it is about, and the values for which it is asserted."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Protocol

from properties.core.results import Json, Result, Verdict
from properties.core.tolerances import FALSE_ALARM
from properties.logic.ranges import Range
from properties.logic.terms import Relation, Term
from properties.models.domains import Domain
from properties.reader.choices import Choice


@dataclass(frozen=True)
class Context:
    """What an auditor is given beside its claim. `false_alarm` is this claim's share."""

    seed: int = 0
    effort: float = 1
    false_alarm: float = FALSE_ALARM
    learner: object = None
    """The user's own learner, as the command line or the caller named it."""
    keeps_proofs: bool = False
    """Whether a proof's details hold its certificate, and what z3 was asked as SMT-LIB."""
    explains: bool = False
    """Whether a proof is cut down to the facts that it needs, for a person to read."""
    best: str = ""
    """The constant whose best value is wanted, if any."""


@dataclass(frozen=True)
class Claim:
    id: str
    over: str
    subject: "Subject"
    relation: Relation
    """Under O or Õ it has <=, and its right side is their argument, with the floors put in."""
    hidden: str
    """O, Otilde, or empty where the constants are explicit."""
    assumptions: tuple[Relation, ...]
    parameters: Mapping[str, Range]
    """The free names, with ranges narrowed by the assumptions that compare one with a rational."""
    table: Json
    """The keys as they were written. `read_claim` makes the same claim of them again."""
    place: str
    constants: frozenset[str] = frozenset()
    """The parameters on which a hidden constant may depend."""
    logarithmic: frozenset[str] = frozenset()
    """Parameters whose logarithms Õ hides, beyond the usual ones."""
    general: tuple[Term, ...] = ()
    """The assumptions that are no comparisons: about every index, a law, or independence."""
    members: Mapping[str, str] = field(default_factory=dict)
    """The names that are hypotheses, points or sets of either, each with its kind."""
    counts_distinct: bool = False
    """Whether its `hypotheses` stands for |H|, in which no two members are alike."""
    reading: Json = field(default_factory=dict)
    """The whole claim as it was read, in text and in LaTeX."""
    steps: tuple["Claim", ...] = ()
    """The comparisons of a chain, each a claim. The chain's other fields are its first step's."""
    step: str = ""
    """Its name as a step of a chain."""
    defaulted: frozenset[str] = frozenset()
    """The parameters that have their usual range, since the author wrote none."""
    unfloored: Term | None = None
    """The right side as it was written, if a logarithm in it has got a floor."""
    others: tuple[tuple[Choice, "Claim"], ...] = ()
    """The other natural readings of this step, each with the choice that leads to it."""
    doubts: tuple[str, ...] = ()
    """Remarks that may qualify it, and cannot be read."""

    @property
    def parts(self) -> tuple["Claim", ...]:
        return self.steps or (self,)

    @property
    def domain(self) -> Domain:
        return Domain(self.parameters, self.assumptions, self.general, self.constants)

    def result(
        self, verdict: Verdict, evidence: str, witness: Json | None = None, **details: Any
    ) -> Result:
        table = self.table
        statement, source = " ".join(table["statement"].split()), table.get("source", "")
        expected = verdict is Verdict.REFUTED and "expect" in table
        details |= {"over": self.over, "assume": table.get("assume", []), **self.reading}
        details |= {"expect": table["expect"]} if "expect" in table else {}
        details |= {"note": table["note"]} if "note" in table else {}
        return Result(self.id, verdict, evidence, witness, statement, source, expected, details)


class Auditor(Protocol):
    """Gives the verdicts on the claims over one subject. Each auditor is a module."""

    def validate(self, claim: Claim) -> None:
        """Raise InputError if the claim cannot be audited as it is written."""

    def audit_claim(self, claim: Claim, context: Context) -> Result:
        """Prove, support or refute the claim."""

    def replay(self, claim: Claim, witness: Json, context: Context) -> Result:
        """Check a saved counterexample again, with no search."""


@dataclass(frozen=True)
class Subject:
    """What a claim can be `over`: the names that it may use, and who audits it."""

    auditor: Callable[[], Auditor]
    """Imports the auditor, so that a command loads only the libraries that its claims need."""
    computed: Mapping[str, int] = field(default_factory=dict)
    """The names that have a computed value, and how many arguments each takes."""
    parameters: Mapping[str, Range] = field(default_factory=dict)
    """Its own parameters, and those whose range differs from the usual one."""
    settings: tuple[str, ...] = ()
    """The further keys that a claim may have."""
    runs_learner: bool = False
    """Whether its verdicts are statistical, and so need a share of the false-alarm budget."""
    seconds: int = 120
    """The time limit for one claim. Work is counted, so a claim seldom comes near it."""
