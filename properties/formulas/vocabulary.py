"""The names that a claim may use, and the ranges of its parameters."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction

from properties.formulas.expressions import Name, Number, Relation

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
            (operator + "=" * (not is_open), Fraction(end))
            for operator, end, is_open in ends
            if end is not None
        ]

    def narrowed(self, operator: str, bound: Fraction) -> "Range":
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

    def describe(self, name: str) -> str:
        low, high = (
            None if end is None else Number(Fraction(end)) for end in (self.low, self.high)
        )
        kind = "integer " * self.integer
        if low is None and high is None:
            return f"any {kind}{name}"
        if low == high:
            return f"{name} = {low}"
        if high is None:
            return f"{kind}{name} {'>' if self.low_open else '≥'} {low}"
        start = "" if low is None else f"{low} {'<' if self.low_open else '≤'} "
        return f"{kind}{start}{name} {'<' if self.high_open else '≤'} {high}"


_HALF = Fraction(1, 2)
_PROBABILITY = Range(0, 1, low_open=True, high_open=True)

PARAMETERS: Mapping[str, Range] = {
    "epsilon": _PROBABILITY,
    "delta": _PROBABILITY,
    "eta": Range(0, _HALF, high_open=True),
    "flip": Range(0, _HALF, high_open=True),
    "nu": Range(0, _HALF),
    "beta": Range(0, low_open=True),
    "r": Range(0, 1, low_open=True),
    "theta": Range(1),
    **dict.fromkeys("dnmtk", Range(1, integer=True)),
}

CONSTANTS = ("e", "pi", "inf")
FUNCTIONS: Mapping[str, int] = {
    **dict.fromkeys(("ln", "log", "log2", "exp", "sqrt", "ceil", "floor"), 1),
    **{"min": 2, "max": 2, "sum": 4},
}
"""Each function's number of arguments. `min` and `max` take more, too."""


@dataclass(frozen=True)
class World:
    """What a claim can be `over`."""

    auditor: str
    """The module with `audit_claim(claim, context) -> Result`, and perhaps `validate(claim)`."""
    computed: Mapping[str, int] = field(default_factory=dict)
    """The names that have a computed value, and how many arguments each takes."""
    parameters: Mapping[str, Range] = field(default_factory=dict)
    """Its own parameters, and those whose range differs from the usual one."""
    settings: tuple[str, ...] = ()
    """The further keys that a claim may have."""
    seconds: int = 120
    """The backstop for one claim. Work is counted, so a claim seldom comes near it."""


_GEOMETRY = {
    **dict.fromkeys(("theta", "theta_sup", "nu", "vc", "star"), 0),
    **{"sigma": 1, "dis": 1, "phi": 2},
}
_FINITE = _GEOMETRY | {
    **dict.fromkeys(("points", "hypotheses", "radius_V", "diam_V", "dis_V", "excess_V"), 0),
    "phi_V": 1,
}
_RUN = dict.fromkeys(("labels", "excess", "epsilon_k", "labels_k", "d", "flip", "beta"), 0)
_CONTINUOUS = "properties.claims.continuous.audit"

WORLDS: Mapping[str, World] = {
    "numbers": World("properties.claims.numbers.audit", seconds=60),
    "problems": World("properties.claims.finite.audit", _FINITE),
    "thresholds": World(_CONTINUOUS, _GEOMETRY, {"target": _PROBABILITY}),
    "intervals": World(
        _CONTINUOUS, _GEOMETRY, {"width": Range(0, 1, high_open=True), "start": _PROBABILITY}
    ),
    "sphere": World(_CONTINUOUS, _GEOMETRY, {"d": Range(2, integer=True)}),
    "runs": World(
        "properties.claims.runs.audit",
        _FINITE | _RUN,
        settings=("learner", "family", "noise", "constants"),
    ),
}
