"""What the text says of its symbols, and which of that bears on a formula."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Literal

from properties.drafts.symbols import Head, symbols_in

Reach = Literal["sentence", "paragraph", "environment", "section", "draft"]


@dataclass(frozen=True)
class Fact:
    text: str
    """As an assumption or a definition of a claim. For the other kinds, the author's words."""
    subjects: frozenset[str]
    file: str
    line: int
    kind: Literal["assumption", "definition", "name", "description", "restriction"] = "assumption"
    """A name is only introduced. A description is in words that are not understood, and so is a
    restriction, which has words such as `large enough` that matter to a plain number too."""
    head: Head | None = None
    reach: Reach = "environment"
    is_new: bool = False
    """Whether it brings its subjects in afresh, so that all earlier facts about them lapse."""
    sentence: int = 0

    @property
    def symbols(self) -> frozenset[str]:
        if self.kind not in ("assumption", "definition"):
            return self.subjects
        return symbols_in(self.text) - (self.head.parameters if self.head else frozenset())


def in_force(facts: Sequence[Fact]) -> list[Fact]:
    """Of facts in the order of the text, those that no later one ends, with the latest first."""
    found, renewed, defined = list[Fact](), dict[str, int](), set[str]()
    for fact in reversed(facts):
        about = fact.subjects or fact.symbols
        if any(renewed.get(symbol, fact.sentence) != fact.sentence for symbol in about):
            continue
        if fact.kind == "definition":
            if not defined.isdisjoint(about):
                continue
            defined |= about
        renewed |= dict.fromkeys(fact.subjects if fact.is_new else (), fact.sentence)
        found += [fact] * (fact not in found)
    return found


def bearing_on(
    symbols: Collection[str], facts: Sequence[Fact], unread: Collection[Fact] = ()
) -> list[Fact]:
    """The facts about these symbols, and about those that such facts bring in."""
    wanted, symbols_of = {*symbols}, {fact: fact.symbols for fact in facts}

    def bears(fact: Fact) -> bool:
        others = symbols_of[fact] - fact.subjects
        if fact.subjects & wanted:
            return True
        if fact.subjects:
            # b − a ≤ c is about a and b as well, but c = b − a only names their difference.
            return fact.kind == "assumption" and len(others) > 1 and others <= wanted
        capitals = {symbol for symbol in others if symbol[0].isupper() or symbol.endswith("_")}
        return bool(others) and (others <= wanted or bool(capitals and capitals <= wanted))

    while True:
        found = [fact for fact in facts if bears(fact)]
        more = wanted.union(*(symbols_of[fact] for fact in found if fact not in unread))
        if more == wanted:
            return found
        wanted = more
