"""Run work on a Dask cluster whose workers have pacspec installed.

Everything travels as bytes inside tasks. So the scheduler needs no pacspec, and can hand a dead
worker's share to another. Each Dask worker makes its calls in a child process that it can kill.
"""

import logging
import operator
import pickle
import threading
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import closing, contextmanager
from functools import cache, partial
from typing import Any

from properties.core.errors import InputError
from properties.core.version import __version__
from properties.runtime.pickling import packed, unpacked
from properties.runtime.pool import WorkerPool

CONNECT_SECONDS = 10
"""How long to try to reach the scheduler."""

PATIENCE_SECONDS = 30
"""How long the cluster may be without a worker."""

BATCHES_PER_WORKER = 8
LARGEST_BATCH = 64

_ONE_AT_A_TIME = threading.Lock()
"""The threads of a Dask worker share one child process."""


class Cluster:
    def __init__(self, address: str, memory: float) -> None:
        if not isinstance(address, str) or not address.strip():
            raise InputError(f"scheduler must be an address like tcp://HOST:8786, not {address!r}")
        self._address, self._memory = address, memory
        self._client: Any = None

    @contextmanager
    def connected(self) -> Iterator[None]:
        try:
            from distributed import Client
            from distributed.utils import silence_logging_cmgr
        except ImportError:
            raise InputError('a scheduler needs Dask: pip install "dask[distributed]"') from None
        try:
            self._client = Client(self._address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, RuntimeError, TypeError) as error:
            raise self._failure(f"cannot be reached: {error.__cause__ or error}") from None
        # Dask would log a traceback for each failure that `map` turns into a message.
        with silence_logging_cmgr(logging.CRITICAL), closing(self._client):
            yield

    def map(
        self, function: Callable[[Any], Any], given: Iterable[Any], seconds: float
    ) -> Generator[Any]:
        from distributed import KilledWorker
        from distributed.comm import CommClosedError

        submit = partial(self._client.submit, pure=False)
        items, work = list(given), partial(_run_batch, __version__, function, seconds, self._memory)
        futures = [submit(pickle.loads, packed(work))]
        try:
            if error := self._finished(futures[0]).exception():
                raise self._failure(
                    f"has a worker that cannot load the work ({error!r}): each needs this version "
                    "of Python and of pacspec, and the packages that the learner imports"
                )
            share = len(items) // (BATCHES_PER_WORKER * max(1, len(self._client.nthreads())))
            size = min(max(1, share), LARGEST_BATCH)
            for start in range(0, len(items), size):
                futures.append(
                    submit(operator.call, futures[0], packed(items[start : start + size]))
                )
            for future in futures[1:]:
                values = pickle.loads(self._finished(future).result())
                if isinstance(values, BaseException):
                    raise values
                yield from values
        except KilledWorker:
            raise self._failure("lost one worker after another to the same piece of work") from None
        except (CancelledError, CommClosedError):
            raise self._failure("stopped answering, or cancelled the work") from None
        finally:
            for future in futures:
                future.release()

    def _finished(self, future: Any) -> Any:
        """Wait for as long as the cluster has a worker. Dask alone would wait for ever."""
        staffed = True
        while True:
            try:
                future.exception(timeout=PATIENCE_SECONDS / 2)
                return future
            except TimeoutError:
                was_staffed, staffed = staffed, bool(self._client.nthreads())
                if not (was_staffed or staffed):
                    raise self._failure("has no worker: start one with `dask worker`") from None

    def _failure(self, what: str) -> InputError:
        return InputError(f"the Dask scheduler at {self._address} {what}")


@cache
def _pool(memory: float) -> WorkerPool:
    return WorkerPool(1, memory)


def _run_batch(
    version: str, function: Callable[[Any], Any], seconds: float, memory: float, items: bytes
) -> bytes:
    if version != __version__:
        raise InputError(f"a Dask worker has pacspec {__version__}, but this is {version}")
    with _ONE_AT_A_TIME:
        try:
            return packed(list(_pool(memory).map(function, unpacked(items), seconds)))
        except Exception:
            raise
        except BaseException as stop:
            # Dask hangs on what is not an Exception, so it travels as a value.
            return packed(stop)
