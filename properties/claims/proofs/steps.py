"""What a proof is made of. A step only proposes: the prover alone discharges its conditions."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count

from properties.claims.domains import Domain
from properties.claims.proofs.solver import Query
from properties.formulas.expressions import INF, Expression, Name, Relation

EMPTY = "an empty range"
"""The method for a case that cannot arise."""


@dataclass(frozen=True)
class Goal:
    relation: Relation
    domain: Domain


def finite(expression: Expression, domain: Domain) -> Goal:
    """As a condition, this says that the formula has a value."""
    return Goal(Relation(expression, "<", INF), domain)


@dataclass(frozen=True)
class Fact:
    """Comparisons that may be assumed once the conditions are proved."""

    relations: tuple[Relation, ...] = ()
    conditions: tuple[Goal, ...] = ()


@dataclass(frozen=True)
class Step:
    """A goal that is defined throughout follows from `goals`, if the conditions hold.

    Each condition must be shown to have a value and to hold, on all of its domain.
    """

    name: str
    goals: tuple[Goal, ...]
    conditions: tuple[Goal, ...] = ()
    facts: tuple[tuple[Fact, ...], ...] = ()
    """At least one of each group must be proved. The goals may assume all that are."""
    decisive: bool = False
    """It loses so little that, where it applies, the steps after it are not worth trying."""


@dataclass(frozen=True)
class Proof:
    """Why a goal holds: a method, with the proofs of what it left and of its conditions."""

    method: str
    relation: Relation
    parts: tuple["Proof", ...] = ()
    conditions: tuple["Proof", ...] = ()
    queries: tuple[Query, ...] = ()
    """What z3 found contradictory."""

    @property
    def methods(self) -> list[str]:
        """The main line of the argument, each method once."""
        later = (m for part in self.parts for m in part.methods if m != EMPTY)
        return list(dict.fromkeys([self.method, *later]))

    def walk(self) -> Iterator["Proof"]:
        yield self
        for part in (*self.conditions, *self.parts):
            yield from part.walk()

    def lines(self, lead: str = "") -> list[str]:
        """An outline, with each step above the goals and the conditions that it left."""
        below = [line for part in dict.fromkeys(self.conditions) for line in part.lines("given ")]
        below += [line for part in self.parts for line in part.lines()]
        return [f"{lead}{self.relation}: by {self.method}", *(f"  {line}" for line in below)]


def fresh(kind: str, domain: Domain) -> Name:
    """A name that the domain lacks, also as the start of a longer one."""
    names = (f"{kind}{number}#" for number in count(1))
    return Name(next(n for n in names if not any(p.startswith(n) for p in domain.parameters)))
