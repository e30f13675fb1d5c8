"""The one setting that `compare` varies: ε, δ, or a parameter of a family."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from properties.core.errors import InputError
from properties.core.numbers import exact_number
from properties.core.text import quoted
from properties.problems.families import FAMILIES, parse_family
from properties.problems.notation import name_in


@dataclass(frozen=True)
class Sweep:
    setting: str
    values: tuple[Any, ...]

    @classmethod
    def of(cls, given: str | Mapping[str, Iterable[Any]]) -> "Sweep":
        """Read "flip=0,0.1,0.2", or {"flip": [0, 0.1, 0.2]}."""
        if isinstance(given, str):
            name, _, listing = given.partition("=")
            given = {name: [value.strip() for value in listing.split(",") if value.strip()]}
        if isinstance(given, Mapping) and len(given) == 1:
            ((name, values),) = given.items()
            if isinstance(values, Iterable) and (values := tuple(values)):
                return cls(name.strip().lower(), tuple(dict.fromkeys(values)))
        raise InputError("a sweep is one setting with its values, such as flip=0,0.1,0.2")

    def number(self, value: Any) -> float:
        return float(exact_number(value, f"the sweep's {self.setting}"))

    def member(self, source: Any, value: Any) -> str:
        """A family's text, with the setting at this value."""
        if not isinstance(source, str) or name_in(source) not in FAMILIES:
            raise InputError(
                f"only epsilon and delta can be swept on a file or on data, not "
                f"{quoted(self.setting)}; a family such as thresholds:n=1000 has more settings"
            )
        name, _, settings = source.partition(":")
        is_swept = re.compile(rf"\s*({re.escape(self.setting)}\s*=|$)", re.IGNORECASE).match
        kept = [setting for setting in settings.split(",") if not is_swept(setting)]
        parse_family(text := f"{name}:{','.join([*kept, f'{self.setting}={value}'])}")
        return text
