"""What the names of one claim are, and where its texts use them."""

import difflib
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from properties.logic.terms import Term
from properties.reader.functions import ARITIES
from properties.reader.source import Source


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
    """Where each name first stands in each text. A sequence a_i is listed as `a`."""
    unknown: Collection[str] = ()
    """The functions that have no formula."""
    indexed: Collection[str] = ()
    """The defined functions whose first argument is a subscript, as in F_t(x)."""
    events: set[str] = field(default_factory=set)
    random: set[str] = field(default_factory=set)
    """The names that a subscript of P or E makes random."""
    subscripts: dict[str, set[str]] = field(default_factory=dict)
    """The text of each such subscript, with the names that it draws."""
    laws: list[Any] = field(default_factory=list)
    """The clauses in such subscripts that give a law, each with its reader."""
    kinds: dict[str, str] | None = None
    """Where the notation of the field is read: the names that are hypotheses, points or sets."""
    conditions: list[Term] = field(default_factory=list)
    """That each event on which a probability is conditioned can happen."""
    universal: dict[Source, set[str]] = field(default_factory=dict)
    """The names that the conditions of each text put under "for all"."""
    ranged: dict[Source, set[str]] = field(default_factory=dict)
    """Those that they put under a plain "for", which may mean the same."""
    guards: set[tuple[Source, int]] = field(default_factory=set)
    """The places of the comparisons that give those names their ranges."""
    distributions: set[str] = field(default_factory=set)
    """The names between which a total variation is taken."""
    called: set[str] = field(default_factory=set)
    constants: set[str] = field(default_factory=set)
    """The subscripts of O, on which its constant may depend."""

    @property
    def arities(self) -> dict[str, int]:
        kept = {name: n for name, n in ARITIES.items() if n and name not in self.declared}
        return kept | dict.fromkeys(self.unknown, 1) | dict(self.functions)


def suggestion(name: str, known: Iterable[str]) -> str:
    """The sentence that names the nearest known name, if one is near."""
    by_lower = {candidate.lower(): candidate for candidate in known if candidate != name}
    nearest = difflib.get_close_matches(name.lower(), by_lower, 1, 0.6)
    return f" Did you mean {by_lower[nearest[0]]}?" if nearest else ""
