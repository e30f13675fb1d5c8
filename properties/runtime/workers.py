"""Where a command's work runs: in worker processes, on a Dask cluster, or in this process."""

import math
import os
import warnings
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from numbers import Integral, Real
from typing import Any, Self, TypeVar
from weakref import WeakSet

import psutil

from properties.core.errors import InputError
from properties.runtime.child import call_each
from properties.runtime.cluster import Cluster
from properties.runtime.origins import users_modules_copied
from properties.runtime.pickling import CannotSend
from properties.runtime.pool import WorkerPool
from properties.runtime.process import Stopped

Item = TypeVar("Item")
Value = TypeVar("Value")

MEMORY_GB = 8
"""What a worker may take by default, unless that is more than half of the machine's memory."""


class Workers:
    """`with Workers(jobs, scheduler) as workers`, then `workers.map` as often as needed.

    jobs: the number of processes, or −1 for one a core. With 0 the work runs in this process,
        where no limit on time or memory can be enforced.
    scheduler: a Dask scheduler, whose workers take the place of the local ones.
    memory: the GB that each process may take.
    shared: objects that each process gets once and then keeps, such as the learner. If they
        cannot be sent to a local process, the work runs in this one, with a warning.

    Leaving the block, by Ctrl-C too, drops unfinished work and ends the processes.
    """

    def __init__(
        self,
        jobs: int = 0,
        scheduler: str | None = None,
        memory: float | None = None,
        shared: Sequence[object] = (),
    ) -> None:
        is_whole: bool = isinstance(jobs, Integral)
        if not is_whole or jobs < -1:
            raise InputError(f"jobs must be a whole number from 0, or -1 for all cores: {jobs!r}")
        if memory is None:
            memory = min(MEMORY_GB, round(psutil.virtual_memory().total / 2e9, 1))
        is_number: bool = isinstance(memory, Real)
        if not is_number or not memory > 0:
            raise InputError(f"memory must be a number of GB above 0, not {memory!r}")
        cores = os.cpu_count() or 1
        self._size = cores if jobs == -1 else min(int(jobs), max(2, cores))
        self._memory, self._shared = float(memory), shared
        self._backend: Cluster | WorkerPool | None = None
        self._cluster = None if scheduler is None else Cluster(scheduler, self._memory)
        self._unfinished: WeakSet[Generator[Any]] = WeakSet()
        self._cleanup = ExitStack()

    def __enter__(self) -> Self:
        if self._cluster:
            self._cleanup.enter_context(self._cluster.connected())
            self._backend = self._cluster
        elif self._size:
            with ExitStack() as cleanup:
                cleanup.enter_context(users_modules_copied())
                pool = WorkerPool(self._size, self._memory, self._shared)
                cleanup.callback(pool.close)
                if self._can_share(pool):
                    self._backend, self._cleanup = pool, cleanup.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        with self._cleanup:
            for results in self._unfinished:
                results.close()

    def map(
        self, function: Callable[[Item], Value], items: Iterable[Item], seconds: float = math.inf
    ) -> Iterator[Value | Stopped]:
        """function(item) for each item, in order. It must be pure: a lost call is repeated.

        A call may take `seconds`, and can limit its own steps with `begin_step`.
        """
        if self._backend is None:
            return (function(item) for item in items)
        self._unfinished.add(results := self._backend.map(function, items, seconds))
        return results

    def map_grouped(
        self, function: Callable[[Item], Value], items: Sequence[Item], most: int
    ) -> Iterator[Value | Stopped]:
        """The same for quick calls, which cost less when so many travel together."""
        size = max(1, min(most, len(items) // max(1, self._size))) if self._backend else 1
        groups = [items[start : start + size] for start in range(0, len(items), size)]
        for group, found in zip(
            groups, self.map(partial(call_each, function), groups), strict=True
        ):
            if isinstance(found, Stopped):
                yield from self.map_grouped(function, group[: found.position], most)
                yield found
                yield from self.map(function, group[found.position + 1 :])
            else:
                yield from found

    def _can_share(self, pool: WorkerPool) -> bool:
        try:
            list(pool.map(bool, [None], math.inf))
        except CannotSend as error:
            warnings.warn(
                f"Your code cannot be copied to a worker process ({error.args[0]}), so it runs in "
                "this one, with no limit on time or memory. Name it as FILE.py:NAME to have them.",
                RuntimeWarning,
                stacklevel=4,
            )
            return False
        return True
