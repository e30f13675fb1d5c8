"""The families of problems. To add one, add an entry to FAMILIES."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import Any

import impl.families
import spec.families
from impl.problem import Problem
from impl.sphere import Sphere
from properties.core.errors import InputError
from properties.core.text import quoted
from properties.problems.conversion import to_fast
from properties.problems.loaded import LoadedProblem, loaded
from properties.problems.notation import Parameter, parse


@dataclass(frozen=True)
class Family:
    """Each function takes the parameters as keywords, and may refuse them with a ValueError."""

    parameters: Mapping[str, Parameter]
    exact: Callable[..., spec.Problem] | None
    """The definition, if the members are finite."""
    fast: Callable[..., Problem | Sphere] | None = None
    """The same member with no table. Without this, the definition is converted."""
    other_theta: Callable[..., dict[str, Any]] | None = None
    """New values that make θ about four times as large or as small, for sweeps."""


_FLIP = Parameter(Fraction(0), most=Fraction(1, 2))
FAMILIES: Mapping[str, Family] = {
    "thresholds": Family(
        {
            "n": Parameter(10_000, 1, 10**7),
            "target": Parameter(Fraction(1, 2)),
            "flip": _FLIP,
            "beta": Parameter(None, Fraction(1, 100), 100),
        },
        spec.families.thresholds,
        impl.families.thresholds,
    ),
    "intervals": Family(
        {
            "n": Parameter(200, 1, 4000),
            "a": Parameter(Fraction(2, 5)),
            "b": Parameter(Fraction(3, 5)),
            "flip": _FLIP,
        },
        spec.families.intervals,
        impl.families.intervals,
        lambda a, b, **_: {"b": a + (b - a) / 4},
    ),
    "singletons": Family(
        {"n": Parameter(50, 1, 10**7), "flip": _FLIP},
        spec.families.singletons,
        impl.families.singletons,
        lambda n, **_: {"n": 4 * n},
    ),
    "spurs": Family(
        {"n": Parameter(5000, 1, 5 * 10**6), "line": Parameter(Fraction(1, 50)), "flip": _FLIP},
        spec.families.spurs,
        impl.families.spurs,
        lambda line, **_: {"line": 4 * line},
    ),
    "sphere": Family(
        {"d": Parameter(10, 2, 10**6), "flip": _FLIP},
        None,
        lambda d, flip: Sphere(d, float(flip)),
        lambda d, **_: {"d": max(2, d // 4)},
    ),
}


def parse_family(text: str) -> tuple[str, dict[str, Any]]:
    """Read a family's name and the exact value of each parameter. Nothing is built."""
    return parse(text, "family", FAMILIES)


def load_family(text: str) -> LoadedProblem:
    name, values = parse_family(text)
    family = FAMILIES[name]
    exact: Any = partial(family.exact, **values) if family.exact else None
    try:
        problem = family.fast(**values) if family.fast else to_fast(exact())
    except ValueError as error:
        raise InputError(f"the family {quoted(text)}: {error}") from None
    return loaded(text.strip(), problem, exact, family=text.strip())
