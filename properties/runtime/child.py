"""What runs inside a worker process: its set-up, one call, and the limits that a call sets."""

import ctypes
import faulthandler
import gc
import mmap
import multiprocessing
import os
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from multiprocessing.connection import Connection
from os import _exit
from pathlib import Path
from typing import Any

import psutil
from threadpoolctl import threadpool_limits

from properties.runtime.pickling import CannotSend, packed, unpacked
from properties.runtime.printing import print_to

POLL_SECONDS = 0.05
STATUS, OUTPUT, CRASH_REPORT = "status", "output", "crash report"
"""The files in a worker's folder."""

SAFE_TO_PRELOAD = {
    *("spec", "impl", "properties"),
    *("flint", "highspy", "hypothesis", "lark", "mpmath", "numpy", "pulp", "scipy", "sympy", "z3"),
    *("modAL", "skactiveml", "sklearn"),
}
"""The packages that are known to leave a process fit to fork once they are imported."""


class Status(ctypes.Structure):
    """Memory that a worker shares with its parent, and that can still be read when it has died."""

    _fields_ = (
        ("began", ctypes.c_double),
        ("deadline", ctypes.c_double),
        ("call_deadline", ctypes.c_double),
        ("first_size", ctypes.c_double),
        ("position", ctypes.c_int64),
        ("step", ctypes.c_int64),
        ("counts", ctypes.c_double * 2),
    )

    @classmethod
    def at(cls, path: Path) -> "Status":
        with path.open("r+b") as file:
            return cls.from_buffer(mmap.mmap(file.fileno(), 0))


@dataclass(frozen=True)
class Inheritance:
    """What a new worker gets from the caller, whose process it does not descend from."""

    shared: bytes
    directory: Path = field(default_factory=Path.cwd)
    environment: dict[str, str] = field(default_factory=lambda: dict(os.environ))
    path: list[str] = field(default_factory=lambda: list(sys.path))
    arguments: list[str] = field(default_factory=lambda: list(sys.argv))
    recursion_limit: int = field(default_factory=sys.getrecursionlimit)
    writes_no_bytecode: bool = field(default_factory=lambda: sys.dont_write_bytecode)

    def accept(self) -> Sequence[object]:
        """Make this process like the caller's, and return the shared objects."""
        os.chdir(self.directory)
        os.environ.clear()
        os.environ.update(self.environment)
        sys.path[:], sys.argv[:] = self.path, self.arguments
        sys.setrecursionlimit(self.recursion_limit)
        sys.dont_write_bytecode = self.writes_no_bytecode
        try:
            shared: Sequence[object] = unpacked(self.shared)
        except (Exception, SystemExit) as error:
            raise CannotSend(error) from None
        return shared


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


def serve(calls: Connection, folder: Path, not_ours: Sequence[Connection]) -> None:
    """A worker's whole life. Each reply names the modules that the call had to import."""
    for connection in not_ours:
        connection.close()
    _set_up(folder)
    # Most of what a new worker allocates is modules, which a collection would scan in vain.
    gc.set_threshold(10_000)
    known = set(sys.modules)
    with suppress(EOFError, OSError):
        while True:
            outcome = _call(*calls.recv())
            new = (
                [m for m in list(sys.modules) if m not in known]
                if len(sys.modules) > len(known)
                else []
            )
            known.update(new)
            calls.send((outcome, [m for m in new if m.partition(".")[0] in SAFE_TO_PRELOAD]))
    _exit(0)


def _set_up(folder: Path) -> None:
    global _status
    _status = Status.at(folder / STATUS)
    if sys.platform != "win32":
        os.setpgid(0, 0)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    # The caller answers Ctrl-C, and has the workers killed.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    print_to(folder / OUTPUT)
    report = os.open(folder / CRASH_REPORT, os.O_WRONLY)
    faulthandler.enable(report, all_threads=False)
    os._exit = partial(_exit_with_report, report)  # type: ignore[assignment]
    if numpy_random := sys.modules.get("numpy.random"):
        # Each worker would otherwise repeat the launcher's stream.
        numpy_random.seed()
    threading.Thread(target=_follow_parent, daemon=True).start()


def _call(inheritance: Inheritance | None, function: bytes, item: bytes, seconds: float) -> bytes:
    """function(item), as whether it returned and what it returned or raised."""
    global _shared
    try:
        if inheritance:
            _shared = inheritance.accept()
            # On the small problems of a search, more threads only spin.
            threadpool_limits(1, "openmp")
        work = partial(unpacked(function, _shared), unpacked(item, _shared))
        # Loading counts against neither limit.
        _status.first_size = _status.first_size or psutil.Process().memory_info().rss
        _status.began = time.monotonic()
        _status.call_deadline = _status.began + seconds
        outcome: tuple[bool, Any] = True, work()
    except BaseException as error:
        error.add_note(f"In a worker process:\n{traceback.format_exc()}")
        outcome = False, error
    count_with(None)
    for stream in (sys.stdout, sys.__stdout__):
        if stream and not stream.closed:
            stream.flush()
    try:
        return packed(outcome)
    except CannotSend as error:
        return packed((False, error))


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
