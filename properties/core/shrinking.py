"""Make a counterexample as simple as it can be."""

from collections.abc import Callable, Iterable
from typing import TypeVar

Case = TypeVar("Case")


def shrunk(
    case: Case,
    simpler: Callable[[Case], Iterable[Case]],
    fails: Callable[[Case], bool],
    is_spent: Callable[[], bool],
) -> Case:
    """Move to the first simpler case that still fails, until none does or the budget is spent."""
    while True:
        for option in simpler(case):
            if is_spent():
                return case
            if fails(option):
                case = option
                break
        else:
            return case
