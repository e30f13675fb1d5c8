"""Read `name:key=value,…`, the notation of families and of noise models."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from properties.core.errors import InputError
from properties.core.numbers import exact_number
from properties.core.text import listed, quoted, suggestion


@dataclass(frozen=True)
class Parameter:
    """A number from `least` to `most`. One whose default is an int must be whole."""

    default: Fraction | int | None = None
    least: Fraction | int = 0
    most: Fraction | int = 1

    def read(self, text: str, place: str) -> Fraction | int:
        value, whole = exact_number(text, place), isinstance(self.default, int)
        if not self.least <= value <= self.most or (whole and value.denominator != 1):
            raise InputError(
                f"{place} must be a {'whole number' if whole else 'number'} from "
                f"{float(self.least):,.10g} to {float(self.most):,.10g}, not {quoted(text.strip())}"
            )
        return int(value) if whole else value


def name_in(text: str) -> str:
    return text.partition(":")[0].strip().lower()


def parse(text: str, kind: str, table: Mapping[str, Any]) -> tuple[str, dict[str, Any]]:
    """Find the named entry of `table`, and give an exact value to each of its `parameters`."""
    name, place = name_in(text), f"the {kind} {quoted(text)}"
    if name not in table:
        raise InputError(
            f"unknown {kind} {quoted(name)}{suggestion(name, table)}: use one of {listed(table)}"
        )
    parameters, given = table[name].parameters, {}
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
                f"{name} takes {listed(parameters) or 'none'}"
            )
        if key in given:
            raise InputError(f"{place}: {key} is given twice")
        given[key] = parameters[key].read(value, f"{place}: {key}")
    return name, {key: given.get(key, p.default) for key, p in parameters.items()}
