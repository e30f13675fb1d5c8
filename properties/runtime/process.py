"""One worker process, as its parent sees it: start a call, watch its limits, and kill it."""

import math
import multiprocessing
import os
import signal
import sys
import time
from collections.abc import Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil

from properties.runtime import child
from properties.runtime.user_code import describe_fatal_error

OUT_OF_TIME = "it ran out of time"


@dataclass(frozen=True)
class Stopped:
    """What `Workers.map` gives in place of a value when a call's process ended first."""

    reason: str
    crashed: bool = False
    """Whether the code that it ran ended the process. If not, a limit or an accident did."""
    position: int = 0
    """Which call of a group it was."""
    step: int = 0
    """The last step that it began."""
    seconds: float = 0
    """How long that step had taken."""
    counts: tuple[float, ...] = (0, 0)


class WorkerProcess:
    def __init__(self, shared: Sequence[object], memory: float, folder: Path) -> None:
        """`memory` is in GB, beyond what the process has at its start. `folder` is for it alone."""
        self._memory, self._read = memory, 0
        self._output, self._crash_report = folder / "output", folder / "crash report"
        for path in (self._output, self._crash_report):
            path.write_bytes(b"")
        (status := folder / "status").write_bytes(bytes(child.Status()))
        self._status = child.Status.at(status)
        files = status, self._output, self._crash_report
        self._executor = ProcessPoolExecutor(1, _context(), child.set_up, (shared, *files))
        # A daemon, such as a worker of the user's own pool, may not otherwise have children.
        caller = multiprocessing.current_process()
        was_daemon, caller.daemon = caller.daemon, False
        try:
            self._process = self._started()
        finally:
            caller.daemon = was_daemon
        self._usage = psutil.Process(self._process.pid)
        self._first_size = max(psutil.Process().memory_info().rss, self._usage.memory_info().rss)

    @property
    def is_alive(self) -> bool:
        return bool(self._process.is_alive())

    def start(self, function: bytes, item: bytes, seconds: float) -> Future[bytes]:
        now = time.monotonic()
        self._status.began, self._status.deadline = now, math.inf
        self._status.position = self._status.step = 0
        self._deadline, self._next_look = now + seconds, now + child.POLL_SECONDS
        return self._executor.submit(child.call, function, item)

    def past_a_limit(self) -> Stopped | None:
        if (now := time.monotonic()) < self._next_look:
            return None
        self._next_look = now + child.POLL_SECONDS / 2
        if now > min(self._deadline, self._status.deadline):
            return self._stopped(OUT_OF_TIME)
        with suppress(psutil.NoSuchProcess):
            if self._usage.memory_info().rss - self._first_size > self._memory * 1e9:
                return self._stopped(
                    f"it reached the memory limit of {self._memory:g} GB, which --memory sets"
                )
        return None

    def cause_of_death(self) -> Stopped:
        self._executor.shutdown()
        status = self._process.exitcode
        named = {member.value: member.name for member in signal.Signals}.get(-status, -status)
        reason = (
            f"it ended its process with exit status {status}"
            if status >= 0
            else f"its process was killed by signal {named}"
        )
        place = describe_fatal_error(self._crash_report.read_text("utf-8", "replace"))
        return self._stopped(reason + (place or ""), crashed=status == 0 or place is not None)

    def forward_output(self, *, idle: bool) -> None:
        """Copy what it has printed to this process's standard error."""
        if self._output.stat().st_size == self._read:
            return
        with self._output.open("r+b") as file:
            file.seek(self._read)
            text = file.read().decode(errors="replace")
            self._read = file.truncate(0) if idle else file.tell()
        with suppress(OSError, UnicodeError):
            print(text, end="", file=sys.stderr, flush=True)

    def kill(self) -> None:
        with suppress(psutil.NoSuchProcess):
            for process in (self._usage, *self._usage.children(recursive=True)):
                process.kill()
        self._executor.shutdown()
        self.forward_output(idle=True)

    def _started(self) -> Any:
        if highspy := sys.modules.get("highspy"):
            # HiGHS would hand work to threads that a fork leaves behind.
            highspy.Highs.resetGlobalScheduler(True)
        pid = self._executor.submit(os.getpid).result()
        return next(found for found in multiprocessing.active_children() if found.pid == pid)

    def _stopped(self, reason: str, *, crashed: bool = False) -> Stopped:
        status = self._status
        seconds, counts = time.monotonic() - status.began, tuple(status.counts)
        return Stopped(reason, crashed, status.position, status.step, seconds, counts)


def _context() -> Any:
    """A fork starts at once, and inherits even what cannot be pickled. Only Linux forks safely."""
    if sys.platform == "linux":
        return multiprocessing.get_context("fork")
    # Unlike Python's own spawn, loky does not run the user's script again.
    from loky.backend import get_context

    return get_context("loky")
