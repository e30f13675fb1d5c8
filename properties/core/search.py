"""The settings of one search."""

from dataclasses import dataclass

from properties.core.tolerances import FALSE_ALARM


@dataclass(frozen=True)
class Search:
    """How hard to look, and this property's share of the command's false-alarm budget."""

    seed: int = 0
    effort: float = 1
    false_alarm: float = FALSE_ALARM
