"""What runs inside a worker process: its set-up, one call, and the limits that a call sets."""

import contextvars
import ctypes
import faulthandler
import io
import mmap
import multiprocessing
import os
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable, Sequence
from functools import partial
from os import _exit
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits

from properties.runtime.pickling import packed, unpacked

POLL_SECONDS = 0.05


class Status(ctypes.Structure):
    """Memory that a worker shares with its parent, and that can still be read when it has died."""

    _fields_ = (
        ("began", ctypes.c_double),
        ("deadline", ctypes.c_double),
        ("position", ctypes.c_int64),
        ("step", ctypes.c_int64),
        ("counts", ctypes.c_double * 2),
    )

    @classmethod
    def at(cls, path: Path) -> "Status":
        with path.open("r+b") as file:
            return cls.from_buffer(mmap.mmap(file.fileno(), 0))


_status = Status()
_shared: Sequence[object] = ()
_counter: Callable[[], tuple[float, float]] | None = None


def begin_step(seconds: float, step: int = 0) -> None:
    """Have this worker killed unless it begins another step, or ends its call, within `seconds`.

    Outside a worker it does nothing.
    """
    count_with(None)
    now = time.monotonic()
    _status.step, _status.began, _status.deadline = step, now, now + seconds


def count_with(counter: Callable[[], tuple[float, float]] | None) -> None:
    """Keep two counts of this step where the parent finds them if the step never ends."""
    global _counter
    _counter = counter
    _status.counts[:] = 0, 0


def call_each(function: Callable[[Any], Any], items: Sequence[Any]) -> list[Any]:
    values = []
    for _status.position, item in enumerate(items):
        values.append(function(item))
    return values


def set_up(shared: Sequence[object], status: Path, output: Path, crash_report: Path) -> None:
    global _status, _shared
    _status, _shared = Status.at(status), shared
    # Ctrl-C reaches the whole process group. The parent answers it, and kills the workers.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # A file takes all that is printed, so a closed pipe cannot make the user's code raise.
    printed = os.open(output, os.O_WRONLY | os.O_APPEND)
    for descriptor in (1, 2):
        os.dup2(printed, descriptor)
    sys.stdout = sys.stderr = io.TextIOWrapper(
        io.FileIO(printed, "a"), "utf-8", "backslashreplace", line_buffering=True
    )
    report = os.open(crash_report, os.O_WRONLY)
    faulthandler.enable(report, all_threads=False)
    os._exit = partial(_exit_with_report, report)  # type: ignore[assignment]
    # OpenMP would wait for ever for the threads that it had before the fork.
    threadpool_limits(1, "openmp")
    threading.Thread(target=_follow_parent, daemon=True).start()


def call(function: bytes, item: bytes) -> bytes:
    """function(item), as whether it returned and what it returned or raised."""
    try:
        work = partial(unpacked(function, _shared), unpacked(item, _shared))
        # The caller's progress bar must not come along.
        outcome: tuple[bool, Any] = True, contextvars.Context().run(work)
    except BaseException as error:
        error.add_note(f"In a worker process:\n{traceback.format_exc()}")
        outcome = False, error
    count_with(None)
    for stream in (sys.stdout, sys.__stdout__):
        if stream and not stream.closed:
            stream.flush()
    return packed(outcome)


def _exit_with_report(report: int, status: int) -> None:
    """Say who ends the process, since a library that gives up also exits with a status."""
    faulthandler.dump_traceback(report, all_threads=False)
    _exit(status)


def _follow_parent() -> None:
    """Publish the counts, and end this process when its parent is gone."""
    parent = multiprocessing.parent_process()
    while parent is None or parent.is_alive():
        if counter := _counter:
            _status.counts[:] = counter()
        time.sleep(POLL_SECONDS)
    _exit(1)
