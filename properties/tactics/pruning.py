"""Drop the facts that a proof does not need, so that a person can read it."""

from contextlib import suppress
from typing import Any

from properties.kernel import certificates, rules
from properties.kernel.theorems import Rejected, Theorem
from properties.logic.terms import Term, conjuncts
from properties.tactics.context import OutOfTime, check_time


def pruned(theorem: Theorem) -> Theorem:
    """As far as the time allows. The last steps come first, since they make earlier ones idle."""
    premises: dict[Theorem, list[Theorem]] = {}
    needed = {theorem}
    for line in reversed(certificates.lines_of(theorem)):
        if line in needed and line.rule == "arithmetic":
            premises[line] = _fewest(*line.arguments)
            needed.update(premises[line])
        elif line in needed:
            needed.update(certificates.premises_of(line))
    rebuilt: dict[Theorem, Theorem] = {}

    def renewed(value: Any) -> Any:
        return (
            [*map(renewed, value)]
            if isinstance(value, list | tuple)
            else rebuilt.get(value, value)
            if isinstance(value, Theorem)
            else value
        )

    for line in (line for line in certificates.lines_of(theorem) if line in needed):
        arguments = (
            (line.arguments[0], premises[line], *line.arguments[2:])
            if line in premises
            else line.arguments
        )
        # Only the lines matter here: `certificates.check` applies each rule again.
        rebuilt[line] = Theorem(
            line.hypotheses, line.conclusion, line.rule, tuple(map(renewed, arguments))
        )
    return rebuilt[theorem]


def _fewest(goal: Term, premises: list[Theorem], method: str, steps: int) -> list[Theorem]:
    """Try to do without ever shorter runs of the premises."""
    kept, size = list(dict.fromkeys(premises)), len(premises)
    given = [p for p in kept if {*conjuncts(p.conclusion)} & {*conjuncts(goal)}]
    if {*conjuncts(goal)} <= {part for p in given for part in conjuncts(p.conclusion)}:
        return given
    with suppress(OutOfTime):
        while size:
            for start in reversed(range(0, len(kept), size)):
                check_time()
                with suppress(Rejected):
                    fewer = kept[:start] + kept[start + size :]
                    rules.arithmetic(goal, fewer, method, max(steps // 4, 1))
                    kept = fewer
            size = min(size // 2, len(kept))
    return kept
