"""What a property returns: whether it held, with both sides to show if it did not."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from properties.core.tolerances import ROUNDING

Number = Fraction | float


@dataclass(frozen=True)
class Comparison:
    holds: bool
    left: Any
    relation: str
    right: Any
    about: str = ""

    def __bool__(self) -> bool:
        return self.holds

    def __str__(self) -> str:
        sides = f"{_formatted(self.left)} {self.relation} {_formatted(self.right)}"
        about = f"{self.about}: " if self.about else ""
        return f"{about}{sides} is {str(self.holds).lower()}"


def equal(left: object, right: object, about: str = "") -> Comparison:
    """Exactly equal. Arrays, lists and tuples are compared by their entries."""
    left, right = _plain(left), _plain(right)
    return Comparison(bool(left == right), left, "=", right, about)


def at_most(left: Any, right: Any, about: str = "") -> Comparison:
    """left ≤ right, with no tolerance. Between sets it means inclusion."""
    relation = "⊆" if isinstance(left, set | frozenset) else "≤"
    return Comparison(bool(left <= right), left, relation, right, about)


def close(fast: Any, exact: Any, about: str = "", *, within: Number | None = None) -> Comparison:
    """Floats equal exact values, entry by entry: up to `within`, or else to relative rounding."""
    fast, exact = _plain(fast), _plain(exact)
    return Comparison(_is_close(fast, exact, within), fast, "≈", exact, about)


def all_of(comparisons: Iterable[Comparison]) -> Comparison:
    """The first comparison that fails, if one does."""
    failures = (comparison for comparison in comparisons if not comparison.holds)
    return next(failures, Comparison(True, "failures", "=", 0))


def _is_close(fast: Any, exact: Any, within: Number | None) -> bool:
    if isinstance(fast, list) or isinstance(exact, list):
        return (
            isinstance(fast, list)
            and isinstance(exact, list)
            and len(fast) == len(exact)
            and all(_is_close(*pair, within) for pair in zip(fast, exact, strict=True))
        )
    return bool(
        fast == exact
        or abs(fast - exact) <= (ROUNDING * abs(exact) if within is None else within) < np.inf
    )


def _plain(value: object) -> object:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    return [_plain(entry) for entry in value] if isinstance(value, list | tuple) else value


def _formatted(value: object) -> str:
    if isinstance(value, set | frozenset):
        return f"{{{', '.join(sorted(map(_formatted, value)))}}}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_formatted, value))}]"
    if isinstance(value, Fraction) and value.denominator > 10**6:
        return f"{float(value):.15g}"
    return str(value)
