"""One worker process, as its parent sees it: start a call, watch its limits, and kill it."""

import math
import pickle
import signal
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from properties.runtime import child
from properties.runtime.launcher import launcher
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
    def __init__(self, inheritance: child.Inheritance, memory: float, folder: Path) -> None:
        """`memory` is in GB, beyond what the process has once loaded. `folder` is for it alone."""
        self._inheritance: child.Inheritance | None = inheritance
        self._memory, self._launcher = memory, launcher()
        self.output, self._crash_report = folder / child.OUTPUT, folder / child.CRASH_REPORT
        for path in (self.output, self._crash_report):
            path.write_bytes(b"")
        (folder / child.STATUS).write_bytes(bytes(child.Status()))
        self._status = child.Status.at(folder / child.STATUS)
        self._pid, self.connection = self._launcher.start(folder)
        self._exit_status: int | None = None

    def start(self, function: bytes, item: bytes, seconds: float) -> None:
        """`connection` becomes ready when the call has ended, or the process has."""
        status = self._status
        status.began, status.deadline, status.call_deadline = time.monotonic(), math.inf, math.inf
        status.position = status.step = 0
        self._next_look = status.began + child.POLL_SECONDS
        inheritance, self._inheritance = self._inheritance, None
        with suppress(OSError):
            self.connection.send((inheritance, function, item, seconds))

    def outcome(self) -> bytes | None:
        """That of the call that has ended, or None if the process died."""
        try:
            outcome, imported = self.connection.recv()
        except (EOFError, OSError, pickle.UnpicklingError):
            return None
        self._launcher.needed |= dict.fromkeys(imported)
        return bytes(outcome)

    def past_a_limit(self) -> Stopped | None:
        if (now := time.monotonic()) < self._next_look:
            return None
        self._next_look = now + child.POLL_SECONDS / 2
        if now > min(self._status.call_deadline, self._status.deadline):
            return self._stopped(OUT_OF_TIME)
        with suppress(psutil.NoSuchProcess):
            size = psutil.Process(self._pid).memory_info().rss
            if 0 < self._status.first_size < size - self._memory * 1e9:
                return self._stopped(
                    f"it reached the memory limit of {self._memory:g} GB, which --memory sets"
                )
        return None

    def cause_of_death(self) -> Stopped:
        """Why the process ended, once `kill` has collected its exit status."""
        if (status := self._exit_status) is None:
            return self._stopped("its process was lost")
        named = {member.value: member.name for member in signal.Signals}.get(-status, -status)
        reason = (
            f"it ended its process with exit status {status}"
            if status >= 0
            else f"its process was killed by signal {named}"
        )
        place = describe_fatal_error(self._crash_report.read_text("utf-8", "replace"))
        return self._stopped(reason + (place or ""), crashed=status == 0 or place is not None)

    def kill(self) -> None:
        if not self.connection.closed:
            self._exit_status = self._launcher.end(self._pid)
            self.connection.close()

    def _stopped(self, reason: str, *, crashed: bool = False) -> Stopped:
        status = self._status
        seconds, counts = time.monotonic() - status.began, tuple(status.counts)
        return Stopped(reason, crashed, status.position, status.step, seconds, counts)
