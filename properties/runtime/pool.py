"""Spread calls over worker processes, each of which can die or be killed on its own."""

import tempfile
from collections import deque
from collections.abc import Callable, Generator, Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from multiprocessing.connection import wait
from pathlib import Path
from typing import Any

from properties.runtime.child import POLL_SECONDS, Inheritance
from properties.runtime.pickling import packed, unpacked
from properties.runtime.printing import Forwarder
from properties.runtime.process import Stopped, WorkerProcess

CALLS_AHEAD = 64
"""For each process, so many calls may be made beyond the one whose value is awaited."""


@dataclass(eq=False)
class _Call:
    function: bytes
    item: Any
    seconds: float
    outcome: bytes | Stopped | None = None
    has_died: bool = False


class WorkerPool:
    """Processes start when they are needed, and always from the thread that waits for them."""

    def __init__(self, size: int, memory: float, shared: Sequence[object] = ()) -> None:
        self._size, self._memory, self._shared = size, memory, shared
        self._folder = tempfile.TemporaryDirectory(prefix="pacspec-", ignore_cleanup_errors=True)
        self._idle: list[WorkerProcess] = []
        self._waiting: deque[_Call] = deque()
        self._running: dict[_Call, WorkerProcess] = {}
        self._printed = Forwarder()
        self._inheritance: Inheritance | None = None

    def map(
        self, function: Callable[[Any], Any], items: Iterable[Any], seconds: float
    ) -> Generator[Any]:
        work = packed(function, self._shared, here=True)
        calls = (_Call(work, item, seconds) for item in items)
        due = deque(islice(calls, CALLS_AHEAD * self._size))
        # Any other map waits until this one is read.
        self._waiting.extendleft(reversed(due))
        try:
            while due:
                while due[0].outcome is None:
                    self._advance()
                yield _value(due.popleft().outcome)
                for call in islice(calls, 1):
                    due.append(call)
                    self._waiting.append(call)
        finally:
            self._waiting = deque(call for call in self._waiting if call not in due)
            for call in self._running.keys() & due:
                self._kill(self._running.pop(call))

    def close(self) -> None:
        for process in (*self._idle, *self._running.values()):
            self._kill(process)
        self._idle, self._running = [], {}
        self._folder.cleanup()

    def _advance(self) -> None:
        while self._waiting and len(self._running) < self._size:
            call = self._waiting.popleft()
            item = packed(call.item, self._shared, here=True)
            self._running[call] = process = self._free_process()
            process.start(call.function, item, call.seconds)
        ended = wait([process.connection for process in self._running.values()], POLL_SECONDS)
        for call, process in list(self._running.items()):
            self._printed.forward(process.output)
            if process.connection in ended:
                self._collect(call, process)
            elif stopped := process.past_a_limit():
                self._kill(self._running.pop(call))
                call.outcome = stopped

    def _free_process(self) -> WorkerProcess:
        if self._idle:
            return self._idle.pop()
        self._inheritance = self._inheritance or Inheritance(packed(self._shared, here=True))
        folder = Path(tempfile.mkdtemp(dir=self._folder.name))
        return WorkerProcess(self._inheritance, self._memory, folder)

    def _collect(self, call: _Call, process: WorkerProcess) -> None:
        call.outcome = process.outcome()
        del self._running[call]
        if call.outcome is not None:
            self._idle.append(process)
            return
        self._kill(process)
        if call.has_died:
            call.outcome = process.cause_of_death()
        else:
            # One death may be an accident, so the call gets a second process.
            call.has_died = True
            self._waiting.appendleft(call)

    def _kill(self, process: WorkerProcess) -> None:
        process.kill()
        self._printed.forward(process.output)
        process.output.unlink(missing_ok=True)


def _value(outcome: bytes | Stopped | None) -> Any:
    if not isinstance(outcome, bytes):
        return outcome
    returned, value = unpacked(outcome)
    if not returned:
        raise value
    return value
