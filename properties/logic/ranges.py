"""Ranges of numbers, and the usual range of each parameter."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction

from properties.logic.terms import Call, Name, Number, Relation, Term

Bound = Fraction | int | None


@dataclass(frozen=True)
class Range:
    """An interval of reals or of integers. An end of None is unbounded."""

    low: Bound = None
    high: Bound = None
    low_open: bool = False
    high_open: bool = False
    integer: bool = False

    def __contains__(self, value: Fraction | float) -> bool:
        above = self.low is None or value > self.low or (value == self.low and not self.low_open)
        below = (
            self.high is None or value < self.high or (value == self.high and not self.high_open)
        )
        return above and below and not (self.integer and value % 1)

    @property
    def is_empty(self) -> bool:
        if self.low is None or self.high is None:
            return False
        return self.low > self.high or (self.low == self.high and self.low not in self)

    @property
    def whole(self) -> "Range":
        """The integers in it."""
        span = Range(integer=True)
        for operator, end in self._ends:
            span = span.narrowed(operator, end)
        return span

    @property
    def _ends(self) -> list[tuple[str, Fraction]]:
        ends = [(">", self.low, self.low_open), ("<", self.high, self.high_open)]
        return [
            (operator if is_open else f"{operator}=", Fraction(end))
            for operator, end, is_open in ends
            if end is not None
        ]

    def narrowed(self, operator: str, bound: Fraction | int) -> "Range":
        """The part that stands in this relation to a number. Integer ranges stay closed."""
        low, high, low_open, high_open = self.low, self.high, self.low_open, self.high_open
        strict = "=" not in operator
        if operator in (">", ">=", "==") and (low is None or (bound, strict) > (low, low_open)):
            low, low_open = bound, strict
            if self.integer:
                low, low_open = bound // 1 + 1 if strict else -(-bound // 1), False
        if operator in ("<", "<=", "==") and (
            high is None or (-bound, strict) > (-high, high_open)
        ):
            high, high_open = bound, strict
            if self.integer:
                high, high_open = -(-bound // 1) - 1 if strict else bound // 1, False
        return Range(low, high, low_open, high_open, self.integer)

    def relations(self, name: str) -> list[Relation]:
        return [Relation(Name(name), operator, Number(end)) for operator, end in self._ends]

    def conditions(self, name: str) -> list[Term]:
        """That a name lies in it, as propositions."""
        return [*[Call("integer", (Name(name),))] * self.integer, *self.relations(name)]

    def is_within(self, name: str) -> bool:
        """Whether it lies in the usual range of this name."""
        narrowed = self
        for operator, end in PARAMETERS[name]._ends:
            narrowed = narrowed.narrowed(operator, end)
        return narrowed == self

    def in_words(self, name: str) -> str:
        """With its type, as in `real x in (0, 1]`."""
        ends = [Number(end) for _, end in self._ends]
        if len(ends) < 2:
            signs = {">=": "≥", "<=": "≤"}
            part = "".join(f" {signs.get(sign, sign)} {Number(end)}" for sign, end in self._ends)
        elif self.low == self.high:
            return f"{name} = {ends[0]}"
        else:
            part = f" in {'[('[self.low_open]}{ends[0]}, {ends[1]}{'])'[self.high_open]}"
        return f"{'integer' if self.integer else 'real'} {name}{part}"

    def describe(self, name: str) -> str:
        low, high = (
            None if end is None else Number(Fraction(end)) for end in (self.low, self.high)
        )
        kind = "integer " if self.integer else ""
        if low is None and high is None:
            return f"any {kind}{name}"
        if low == high:
            return f"{name} = {low}"
        if high is None:
            return f"{kind}{name} {'>' if self.low_open else '≥'} {low}"
        start = "" if low is None else f"{low} {'<' if self.low_open else '≤'} "
        return f"{kind}{start}{name} {'<' if self.high_open else '≤'} {high}"


def ranges_in(propositions: Iterable[Term]) -> dict[str, Range]:
    """What `integer(n)`, and the comparisons of a name with a number, say of each name."""
    ranges: dict[str, Range] = {}
    for proposition in propositions:
        is_mirrored = isinstance(proposition, Relation) and isinstance(proposition.left, Number)
        match proposition.mirrored if is_mirrored else proposition:  # type: ignore[attr-defined]
            case Call("integer", (Name(name),)):
                ranges[name] = ranges.get(name, Range()).whole
            case Call("<" | "<=" | "==" | ">=" | ">" as operator, (Name(name), Number(bound))):
                ranges[name] = ranges.get(name, Range()).narrowed(operator, bound)
    return ranges


_HALF = Fraction(1, 2)
PROBABILITY = Range(0, 1, low_open=True, high_open=True)

PARAMETERS: Mapping[str, Range] = {
    "epsilon": PROBABILITY,
    "delta": PROBABILITY,
    "eta": Range(0, _HALF, high_open=True),
    "flip": Range(0, _HALF, high_open=True),
    "nu": Range(0, _HALF),
    "beta": Range(0, low_open=True),
    "r": Range(0, 1, low_open=True),
    "theta": Range(1),
    **dict.fromkeys("dnmtk", Range(1, integer=True)),
}
