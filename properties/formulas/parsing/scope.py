"""What the names of one claim are, and where its texts use them."""

import difflib
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field

from properties.formulas.functions import ABBREVIATIONS, ALIASES, FUNCTIONS
from properties.formulas.parsing.source import Source
from properties.formulas.parsing.spelling import ORDERS


@dataclass
class Scope:
    functions: Mapping[str, int] = field(default_factory=dict)
    """The computed and the defined functions, and how many arguments each takes."""
    computed: Collection[str] = ()
    """The names that have a value of their own."""
    declared: Collection[str] = ()
    """Names that are variables, whatever else they may be called."""
    sequences: set[str] = field(default_factory=set)
    """The stems whose subscripts are indices. A reader adds those that it comes upon."""
    uses: dict[Source, dict[str, int]] = field(default_factory=dict)
    """Where each name first stands in each text. A sequence a_i is listed as `a_`."""
    called: set[str] = field(default_factory=set)
    constants: set[str] = field(default_factory=set)
    """The subscripts of O, on which its constant may depend."""

    @property
    def arities(self) -> dict[str, int]:
        names = {name: name for name in FUNCTIONS} | ALIASES
        built_in = {alias: FUNCTIONS[name].arity for alias, name in names.items()}
        built_in |= dict.fromkeys((*ABBREVIATIONS, *ORDERS), 1) | {"sum": 4, "prod": 4}
        kept = {name: n for name, n in built_in.items() if n and name not in self.declared}
        return kept | dict(self.functions)


def suggestion(name: str, known: Iterable[str]) -> str:
    """The sentence that names the nearest known name, if one is near."""
    by_lower = {candidate.lower(): candidate for candidate in known if candidate != name}
    nearest = difflib.get_close_matches(name.lower(), by_lower, 1, 0.6)
    return f" Did you mean {by_lower[nearest[0]]}?" if nearest else ""
