"""Collect the cases of a search that found no counterexample, and give its verdict."""

import math
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction

from properties.claims.claim import Claim
from properties.claims.computed.judging import Outcome, Reading
from properties.core.results import Result, Verdict
from properties.core.text import counted

ALLOWED_GROWTH = 1.5
FREE_LOGARITHMS = 2
"""Õ allows any power of a logarithm. A finite range can only tell a low one from a real power."""


@dataclass(frozen=True)
class Seen:
    reading: Reading
    size: float
    """How large the case is, or how small its scales are."""
    story: Callable[[], str]


class Tally:
    def __init__(self, claim: Claim, moderate: float) -> None:
        """Cases up to the `moderate` size set the constant of an O, and larger ones test it."""
        self._claim, self._moderate = claim, moderate
        self._counts: Counter[Outcome] = Counter()
        self._held: list[Seen] = []
        self._ties: dict[Outcome, Seen] = {}
        self._undefined: Seen | None = None
        self.unconfirmed: Seen | None = None
        """A case that seems to fail, where the rigorous bounds are too wide to confirm it."""

    def add(self, outcome: Outcome, seen: Seen) -> None:
        self._counts[outcome] += 1
        if outcome is Outcome.HOLDS:
            self._held.append(seen)
        if outcome is Outcome.UNDEFINED:
            self._undefined = self._undefined or seen

    def note_tie(self, outcome: Outcome, seen: Seen) -> None:
        """A strict claim is in doubt until one of its ties has turned out to be mere rounding."""
        self._ties.setdefault(outcome, seen)

    def result(self, searched: str) -> Result:
        """`searched` says where the cases came from."""
        lines = [f"held on {counted(len(self._held), 'case')}: {searched}"]
        verdict, details = Verdict.SUPPORTED, {"cases": float(len(self._held))}
        if not self._held:
            verdict = Verdict.UNDECIDED
            lines = [f"no case met the assumptions and could be decided, among {searched}"]
        elif self._claim.hidden:
            verdict, details["implied_constant"] = self._constant(lines)
        elif valued := [seen for seen in self._held if not math.isnan(seen.reading.left)]:
            tightest = min(valued, key=lambda seen: (seen.reading.looseness, seen.size))
            details["slack"] = max(tightest.reading.score, 0.0)
            lines.append(f"tightest: {tightest.story()}")
        if self._undefined:
            times = counted(self._counts[Outcome.UNDEFINED], "case")
            lines.append(f"a side is undefined on {times}, such as: {self._undefined.story()}")
        if self._counts[Outcome.UNKNOWN]:
            lines.append(f"{counted(self._counts[Outcome.UNKNOWN], 'case')} could not be decided")
        tie = None if Outcome.HOLDS in self._ties else self._ties.get(Outcome.UNKNOWN)
        if doubt := self.unconfirmed or tie:
            verdict = Verdict.UNDECIDED
            lines.insert(0, f"no bound decides it here: {doubt.story()}")
        return self._claim.result(verdict, "\n".join(lines), **details, witness=None)

    def _constant(self, lines: list[str]) -> tuple[Verdict, float]:
        """A finite search cannot refute an O. It supports one if the constant has settled."""
        power = FREE_LOGARITHMS if self._claim.hidden == "Otilde" else 0
        border = max(self._moderate, 4 * min(seen.size for seen in self._held))
        small = max(seen.reading.ratio for seen in self._held if seen.size <= border)
        growing = [
            seen
            for seen in self._held
            if seen.reading.ratio
            > ALLOWED_GROWTH * small * max(1, math.log(seen.size, border)) ** power
        ]
        worst = max(growing or self._held, key=lambda seen: seen.reading.ratio)
        lines.append(f"the implied constant is {worst.reading.ratio:.4g}: {worst.story()}")
        if growing:
            lines[0] = (
                f"the implied constant grows, from {small:.4g} on moderate cases to "
                f"{worst.reading.ratio:.4g} on extreme ones; a finite search cannot refute an O"
            )
        is_settled = not growing and small < math.inf
        return Verdict.SUPPORTED if is_settled else Verdict.UNDECIDED, min(
            worst.reading.ratio, 1e300
        )


def extremity(values: Iterable[Fraction]) -> float:
    """A size for numbers: how large one is, or the cube root of how near it is to 0, 1/2 or 1."""
    sizes = [abs(value) for value in values]
    gaps = [gap for size in sizes for end in (0, 1, 2) if (gap := float(abs(2 * size - end)))]
    return max([1.0, *map(float, sizes), *(gap ** (-1 / 3) for gap in gaps)])
