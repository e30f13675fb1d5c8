"""The places at which a text has two natural readings. Both are audited, and they must agree."""

from collections.abc import Collection
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Choice:
    """What an author would write for each reading."""

    first: str
    second: str


@dataclass
class Choices:
    seconds: Collection[Choice] = ()
    """The places at which the second reading is taken this time."""
    met: dict[Choice, None] = field(default_factory=dict)
    doubts: dict[str, None] = field(default_factory=dict)
    """Words that may qualify the claim and cannot be read. With one, nothing is refuted."""

    def takes_second(self, first: str, second: str) -> bool:
        choice = Choice(*(" ".join(text.replace("&", "").split()) for text in (first, second)))
        self.met[choice] = None
        return choice in self.seconds
