"""Collect the cases of a search that found no counterexample, and give its verdict."""

import math
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction

from properties.claims.claim import Claim
from properties.claims.computed.judging import Evaluation, Truth
from properties.core.results import Result, Verdict
from properties.core.text import counted

ALLOWED_GROWTH = 1.5
FREE_LOGARITHMS = 2
"""Õ allows any power of a logarithm. A finite range can only tell a low one from a real power."""


@dataclass(frozen=True)
class Observation:
    reading: Evaluation
    size: float
    """How large the case is, or how small its scales are."""
    describe: Callable[[], str]
    count: int = 0
    """How many points or hypotheses it has, whichever is more."""


class Evidence:
    def __init__(self, claim: Claim, moderate: float) -> None:
        """Cases up to the `moderate` size set the constant of an O, and larger ones test it."""
        self._claim, self._moderate = claim, moderate
        self._counts: Counter[Truth] = Counter()
        self._held: list[Observation] = []
        self._ties: dict[Truth, Observation] = {}
        self.undefined: Observation | None = None
        self.unconfirmed: Observation | None = None
        """A case that seems to fail, where the rigorous bounds are too wide to confirm it."""

    def add(self, outcome: Truth, case: Observation) -> None:
        self._counts[outcome] += 1
        if outcome is Truth.HOLDS:
            self._held.append(case)
        if outcome is Truth.UNDEFINED:
            self.undefined = self.undefined or case

    @property
    def has_held(self) -> bool:
        return bool(self._held)

    def note_tie(self, outcome: Truth, case: Observation) -> None:
        """A strict claim is in doubt until one of its ties has turned out to be mere rounding."""
        self._ties.setdefault(outcome, case)

    def result(self, searched: str) -> Result:
        """`searched` says where the cases came from."""
        lines = [f"held on {counted(len(self._held), 'case')}: {searched}"]
        verdict, details = Verdict.SUPPORTED, {"cases": float(len(self._held))}
        if not self._held:
            verdict = Verdict.UNDECIDED
            lines = [f"no case met the assumptions and could be decided, among {searched}"]
        elif self._claim.hidden:
            verdict, details["implied_constant"] = self._constant(lines)
        elif valued := [case for case in self._held if not math.isnan(case.reading.left)]:
            tightest = min(valued, key=lambda case: (case.reading.looseness, case.size))
            details["slack"] = max(tightest.reading.score, 0.0)
            lines.append(f"tightest: {tightest.describe()}")
            if self._still_shrinks(valued):
                verdict = Verdict.UNDECIDED
                lines.insert(0, "the margin still shrinks at the largest problems that were tried")
        if self.undefined:
            verdict, times = Verdict.UNDECIDED, counted(self._counts[Truth.UNDEFINED], "case")
            lines.insert(0, f"a side is undefined on {times}, such as: {self.undefined.describe()}")
            lines.append("no counterexample was found elsewhere: exclude such cases with assume")
        if self._counts[Truth.UNKNOWN]:
            lines.append(f"{counted(self._counts[Truth.UNKNOWN], 'case')} could not be decided")
        tie = None if Truth.HOLDS in self._ties else self._ties.get(Truth.UNKNOWN)
        if doubt := self.unconfirmed or tie:
            verdict = Verdict.UNDECIDED
            lines.insert(0, f"no bound decides it here: {doubt.describe()}")
        return self._claim.result(verdict, "\n".join(lines), **details, witness=None)

    def _still_shrinks(self, cases: list[Observation]) -> bool:
        """Whether each fourfold size takes about as much off the margin as the one before."""
        largest = max(case.count for case in cases)
        if largest < 32 or self._claim.relation.operator == "==":
            return False

        def ratio(case: Observation) -> float:
            score = min(case.reading.score, 1)
            return (1 - score) / (1 + score)

        first, second, last = (
            max((ratio(c) for c in cases if c.count <= largest / n), default=0) for n in (16, 4, 1)
        )
        return last < 0.999 and last > second * 1.001 and last - second >= 0.45 * (second - first)

    def _constant(self, lines: list[str]) -> tuple[Verdict, float]:
        """A finite search cannot refute an O. It supports one if the constant has settled."""
        power = FREE_LOGARITHMS if self._claim.hidden == "Otilde" else 0
        border = max(self._moderate, 4 * min(case.size for case in self._held))
        small = max(case.reading.ratio for case in self._held if case.size <= border)
        growing = [
            case
            for case in self._held
            if case.reading.ratio
            > ALLOWED_GROWTH * small * max(1, math.log(case.size, border)) ** power
        ]
        worst = max(growing or self._held, key=lambda case: case.reading.ratio)
        lines.append(f"the implied constant is {worst.reading.ratio:.4g}: {worst.describe()}")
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
