"""Drive Hypothesis from a seed, with no database and no deadline."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Generic, TypeVar

import hypothesis
from hypothesis import HealthCheck, Phase, Verbosity
from hypothesis.errors import Flaky, Unsatisfiable
from hypothesis.strategies import SearchStrategy

Case = TypeVar("Case")
PHASES = Phase.generate, Phase.shrink


@dataclass(frozen=True)
class Exploration(Generic[Case]):
    tried: int
    """Cases that were evaluated before the first failure. Hypothesis may repeat one."""
    failures: tuple[Case, ...]
    """Nothing, or the smallest failing case that was found."""


class _Failed(Exception):
    pass


def explore(
    strategy: SearchStrategy[Case], fails: Callable[[Case], bool], *, seed: int, cases: int
) -> Exploration[Case]:
    """Look for a case that fails among at most `cases`, and shrink it."""
    tried = 0
    failures: list[Case] = []

    @hypothesis.seed(seed)
    @hypothesis.settings(
        max_examples=max(1, cases),
        phases=PHASES,
        database=None,
        deadline=None,
        derandomize=False,
        report_multiple_bugs=False,
        suppress_health_check=list(HealthCheck),
        verbosity=Verbosity.quiet,
    )
    @hypothesis.given(strategy)
    def test(case: Case) -> None:
        nonlocal tried
        failed = fails(case)
        tried += not failures
        if failed:
            failures.append(case)
            raise _Failed

    with suppress(_Failed, Flaky, Unsatisfiable):
        test()
    return Exploration(tried, tuple(failures[-1:]))


def sample(strategy: SearchStrategy[Case], *, seed: int, cases: int) -> list[Case]:
    """At most `cases` values of a strategy."""
    drawn: list[Case] = []

    def note(case: Case) -> bool:
        drawn.append(case)
        return False

    explore(strategy, note, seed=seed, cases=cases)
    return drawn
