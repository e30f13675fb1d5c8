"""Spread work over cores, or over a Dask cluster."""

import pickle
import signal
import warnings
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import ExitStack
from functools import cached_property
from numbers import Integral
from typing import Any, Self, TypeVar
from weakref import WeakSet

from properties.core.errors import InputError
from properties.runtime.cluster import Cluster, packed

Item = TypeVar("Item")
Value = TypeVar("Value")

MAX_DEATHS = 3
"""Worker processes may die this often in a row, with no result in between."""


class Workers:
    """`with Workers(jobs, scheduler) as workers`, then `workers.map` as often as needed.

    `jobs` is the number of processes, or −1 for one a core. A `scheduler` takes their place.
    Leaving the block, by Ctrl-C too, drops unfinished work and ends the processes.
    """

    def __init__(self, jobs: int = 1, scheduler: str | None = None) -> None:
        is_whole: bool = isinstance(jobs, Integral)
        if not is_whole or not (jobs >= 1 or jobs == -1):
            raise InputError(f"jobs must be a whole number from 1, or -1 for all cores: {jobs!r}")
        self._jobs = int(jobs)
        self._cluster = None if scheduler is None else Cluster(scheduler)
        self._unfinished: WeakSet[Generator[Any]] = WeakSet()
        self._cleanup = ExitStack()

    def __enter__(self) -> Self:
        if self._cluster:
            self._cleanup.enter_context(self._cluster.connected())
        elif self._jobs != 1:
            self._cleanup.callback(_end_processes)
        return self

    def __exit__(self, *_: object) -> None:
        with self._cleanup:
            for results in self._unfinished:
                results.close()

    def map(self, function: Callable[[Item], Value], items: Iterable[Item]) -> Iterator[Value]:
        """function(item) for each item, in order. It must be pure: a lost call is repeated."""
        if self._cluster:
            results = self._cluster.map(function, list(items))
        elif self._jobs != 1:
            results = _in_processes(self._jobs, function, list(items))
        else:
            return (function(item) for item in items)
        self._unfinished.add(results)
        return results


class _Parcel:
    """A function that is pickled once, however many batches carry it."""

    def __init__(self, function: Callable[[Any], Any]) -> None:
        self._bytes = packed(function)

    @cached_property
    def _function(self) -> Any:
        return pickle.loads(self._bytes)

    def __call__(self, item: Any) -> Any:
        return self._function(item)


def _in_processes(
    jobs: int, function: Callable[[Item], Value], items: list[Item]
) -> Generator[Value]:
    import joblib
    from joblib.externals.loky.process_executor import TerminatedWorkerError

    call, done, deaths = joblib.delayed(_Parcel(function)), 0, 0
    while done < len(items):
        results = joblib.Parallel(
            min(jobs, max(2, joblib.cpu_count())),
            backend="loky",
            return_as="generator",
            max_nbytes=None,
            # Ctrl-C reaches the whole process group. This process answers it, and ends the others.
            initializer=signal.signal,
            initargs=(signal.SIGINT, signal.SIG_IGN),
        )(map(call, items[done:]))
        try:
            for value in results:
                done, deaths = done + 1, 0
                yield value
        except TerminatedWorkerError:
            deaths += 1
            if deaths == MAX_DEATHS:
                raise InputError(
                    f"a worker process died {MAX_DEATHS} times in a row: the code that it ran "
                    "crashed the interpreter, called os._exit, or ran out of memory"
                ) from None
        finally:
            # joblib warns of the work that is dropped here on purpose.
            with warnings.catch_warnings(action="ignore"):
                results.close()


def _end_processes() -> None:
    """joblib would keep them for its next call, with the modules and paths that they have now."""
    from joblib.externals.loky import get_reusable_executor

    get_reusable_executor(reuse=True).shutdown(kill_workers=True)
