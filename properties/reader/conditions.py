"""What the conditions of a claim say: comparisons, types, words and laws."""

from dataclasses import dataclass, field

from properties.logic.terms import Call, Name, Relation, Term
from properties.reader.source import Source

INDEX = Name("#index")
"""The index of the subject X_i that a list X_1, …, X_n stands for."""


@dataclass(frozen=True)
class Comparison:
    """Its operator may also be ≲, ≳, ≍ or :=, and its sides may hold O(…)."""

    relation: Relation
    source: Source
    at: int


@dataclass(frozen=True)
class Declaration:
    """A word or a law that is said of some names, such as `independent` or `Binomial`."""

    subjects: tuple[Term, ...]
    kind: str
    arguments: tuple[Term, ...]
    source: Source
    at: int


@dataclass
class Conditions:
    comparisons: list[Comparison] = field(default_factory=list)
    types: dict[Term, str] = field(default_factory=dict)
    """For each variable that is given one: real, integer, or interval."""
    subjects: list[Term] = field(default_factory=list)
    """The variables that the clauses are about."""
    declarations: list[Declaration] = field(default_factory=list)
    lengths: dict[str, tuple[Term, Term]] = field(default_factory=dict)
    """The first and the last index of each sequence that is listed with dots."""


def is_variable(value: Term) -> bool:
    return isinstance(value, Name) or (isinstance(value, Call) and value.function == "entry")


def stem_of(variable: Term) -> str:
    """The a of a, a_i or a(x)."""
    return str(variable.parts[0] if variable.parts else variable)
