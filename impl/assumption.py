"""The noise model that a learner may take for granted."""

from dataclasses import dataclass, fields


@dataclass(frozen=True, eq=False)
class Assumption:
    """A noise model as a learner sees it. What each one means is in properties/problems/noise.py.

    `flip` bounds the rate of RCN, and `beta` and `c` are Tsybakov's β and C.
    """

    name: str = "agnostic"
    flip: float | None = None
    beta: float | None = None
    c: float | None = None

    def __str__(self) -> str:
        values = {field.name: getattr(self, field.name) for field in fields(self)[1:]}
        settings = [f"{key}={v!r}".removesuffix(".0") for key, v in values.items() if v is not None]
        return f"{self.name}:{','.join(settings)}" if settings else self.name

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Assumption) and str(self) == str(other)

    def __hash__(self) -> int:
        return hash(str(self))
