"""The table of cited facts. It is data, in `axioms/`, and the tests search each row for a fault."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from properties.logic.terms import Term
from properties.logic.text import parse


@dataclass(frozen=True)
class Axiom:
    """It holds for all real values of its names, and for all functions in place of its own."""

    statement: Term
    source: str
    triggers: tuple[tuple[Term, ...], ...]
    """Groups of patterns that tell a tactic when it may help. The kernel does not read them."""
    is_theorem: bool
    """Whether it is a theorem with a name, which a verdict that uses it cites."""
    is_finite: bool
    """Whether it holds only for finite problems."""


@cache
def axioms() -> Mapping[str, Axiom]:
    table = {}
    for path in sorted(Path(__file__).with_name("axioms").glob("*.toml")):
        document = tomllib.loads(path.read_text("utf-8"))
        random = document.pop("random", ())
        for name, row in document.items():
            groups = (row[key] for key in ("triggers", "other_triggers") if key in row)
            triggers = tuple(tuple(parse(text, random) for text in group) for group in groups)
            statement = parse(row["statement"], random)
            table[name] = Axiom(statement, row["source"], triggers, "cite" in row, "finite" in row)
    return table
