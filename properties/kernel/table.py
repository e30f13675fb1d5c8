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
    triggers: tuple[Term, ...]
    """Patterns that tell a tactic when the axiom may help. The kernel does not read them."""
    is_theorem: bool
    """Whether it is a theorem with a name, which a verdict that uses it cites."""


@cache
def axioms() -> Mapping[str, Axiom]:
    table = {}
    for path in sorted(Path(__file__).with_name("axioms").glob("*.toml")):
        document = tomllib.loads(path.read_text("utf-8"))
        random = document.pop("random", ())
        for name, row in document.items():
            triggers = tuple(parse(text, random) for text in row.get("triggers", ()))
            statement = parse(row["statement"], random)
            table[name] = Axiom(statement, row["source"], triggers, row.get("cite", False))
    return table
