"""Drive Hypothesis so that the cases depend on the seed alone."""

import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Generic, TypeVar
from unittest import mock

import hypothesis
from hypothesis import HealthCheck, Phase, Verbosity
from hypothesis.errors import Flaky, Unsatisfiable
from hypothesis.internal.conjecture.providers import HypothesisProvider
from hypothesis.strategies import SearchStrategy

Case = TypeVar("Case")

_ONE_AT_A_TIME = threading.RLock()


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
        phases=(Phase.generate, Phase.shrink),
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

    # Hypothesis also draws literals from whatever local modules happen to be imported, which would
    # make the cases differ between the command line, pytest and a worker.
    no_literals = mock.patch.object(
        HypothesisProvider, "_maybe_draw_constant", lambda *_, **__: None, create=True
    )
    with _ONE_AT_A_TIME, no_literals, suppress(_Failed, Flaky, Unsatisfiable):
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
