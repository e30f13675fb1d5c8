"""A family of problems from its text, `name:key=value,…`."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import Any

import impl.families
import spec.families
from impl.sphere import Sphere
from properties.core.errors import InputError
from properties.core.numbers import exact_number
from properties.core.text import listed, quoted, suggestion
from properties.problems.loaded import LoadedProblem


@dataclass(frozen=True)
class Parameter:
    """A number from `least` to `most`. One whose default is an int must be whole."""

    default: Fraction | int | None
    least: Fraction | int = 0
    most: Fraction | int = 1

    def read(self, text: str, place: str) -> Fraction | int:
        value, whole = exact_number(text, place), isinstance(self.default, int)
        if not self.least <= value <= self.most or (whole and value.denominator != 1):
            raise InputError(
                f"{place} must be a {'whole ' * whole}number from {float(self.least):,.10g} to "
                f"{float(self.most):,.10g}, not {quoted(text.strip())}"
            )
        return int(value) if whole else value


_FLIP = Parameter(Fraction(0), most=Fraction(1, 2))
FAMILIES: Mapping[str, Mapping[str, Parameter]] = {
    "thresholds": {
        "n": Parameter(10_000, 1, 10**7),
        "target": Parameter(Fraction(1, 2)),
        "flip": _FLIP,
        "beta": Parameter(None, Fraction(1, 100), 100),
    },
    "intervals": {
        "n": Parameter(200, 1, 4000),
        "a": Parameter(Fraction(2, 5)),
        "b": Parameter(Fraction(3, 5)),
        "flip": _FLIP,
    },
    "singletons": {"n": Parameter(50, 1, 10**7), "flip": _FLIP},
    "spurs": {
        "n": Parameter(5000, 1, 5 * 10**6),
        "line": Parameter(Fraction(1, 50)),
        "flip": _FLIP,
    },
    "sphere": {"d": Parameter(10, 2, 10**6), "flip": _FLIP},
}


def family_name(text: str) -> str:
    return text.partition(":")[0].strip().lower()


def parse_family(text: str) -> tuple[str, dict[str, Any]]:
    """A family's name, and the exact value of each of its parameters. Nothing is built."""
    name, place = family_name(text), f"the family {quoted(text)}"
    if name not in FAMILIES:
        raise InputError(
            f"there is no family {quoted(name)}{suggestion(name, FAMILIES)}; "
            f"the families are {listed(FAMILIES)}"
        )
    parameters, given = FAMILIES[name], {}
    for setting in filter(str.strip, text.partition(":")[2].split(",")):
        key, equals, value = setting.partition("=")
        key = key.strip().lower()
        if not equals:
            raise InputError(
                f"{place}: {quoted(setting)} is not key=value "
                "(write numbers with a decimal point, and with no comma)"
            )
        if key not in parameters:
            raise InputError(
                f"{place}: unknown parameter {quoted(key)}{suggestion(key, parameters)}; "
                f"{name} takes {listed(parameters)}"
            )
        if key in given:
            raise InputError(f"{place}: {key} is given twice")
        given[key] = parameters[key].read(value, f"{place}: {key}")
    values: dict[str, Any] = {key: given.get(key, p.default) for key, p in parameters.items()}
    if "a" in values and values["a"] > values["b"]:
        raise InputError(f"{place}: a = {float(values['a']):g} is above b = {float(values['b']):g}")
    return name, values


def load_family(text: str) -> LoadedProblem:
    name, values = parse_family(text)
    if name == "sphere":
        try:
            return LoadedProblem(text.strip(), Sphere(values["d"], float(values["flip"])))
        except ValueError as error:
            raise InputError(f"the family {quoted(text)}: {error}") from None
    exact = partial(getattr(spec.families, name), **values)
    return LoadedProblem(text.strip(), getattr(impl.families, name)(**values), _exact=exact)
