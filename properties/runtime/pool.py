"""Spread calls over worker processes, each of which can die or be killed on its own."""

import tempfile
from collections import deque
from collections.abc import Callable, Generator, Iterable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from properties.runtime.child import POLL_SECONDS
from properties.runtime.pickling import packed, unpacked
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


class Pool:
    """Processes start when they are needed, and always from the thread that waits for them."""

    def __init__(self, size: int, memory: float, shared: Sequence[object] = ()) -> None:
        self._size, self._memory, self._shared = size, memory, shared
        self._folder = tempfile.TemporaryDirectory(prefix="pacspec-", ignore_cleanup_errors=True)
        self._idle: list[WorkerProcess] = []
        self._waiting: deque[_Call] = deque()
        self._running: dict[_Call, tuple[WorkerProcess, Future[bytes]]] = {}

    def map(
        self, function: Callable[[Any], Any], items: Iterable[Any], seconds: float
    ) -> Generator[Any]:
        work = packed(function, self._shared)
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
                self._running.pop(call)[0].kill()

    def close(self) -> None:
        for process in (*self._idle, *(process for process, _ in self._running.values())):
            process.kill()
        self._idle, self._running = [], {}
        self._folder.cleanup()

    def _advance(self) -> None:
        while self._waiting and len(self._running) < self._size:
            call = self._waiting.popleft()
            item = packed(call.item, self._shared)
            self._idle = [process for process in self._idle if process.is_alive]
            if not self._idle:
                folder = Path(tempfile.mkdtemp(dir=self._folder.name))
                self._idle.append(WorkerProcess(self._shared, self._memory, folder))
            future = self._idle[-1].start(call.function, item, call.seconds)
            self._running[call] = self._idle.pop(), future
        wait([future for _, future in self._running.values()], POLL_SECONDS, FIRST_COMPLETED)
        for call, (process, future) in list(self._running.items()):
            self._look_at(call, process, future)

    def _look_at(self, call: _Call, process: WorkerProcess, future: Future[bytes]) -> None:
        done = future.done()
        process.forward_output(idle=done)
        if done and not future.exception():
            call.outcome = future.result()
            self._idle.append(process)
        elif done and call.has_died:
            call.outcome = process.cause_of_death()
        elif done:
            # One death may be an accident, so the call gets a second process.
            process.kill()
            call.has_died = True
            self._waiting.appendleft(call)
        elif stopped := process.past_a_limit():
            process.kill()
            call.outcome = stopped
        else:
            return
        del self._running[call]


def _value(outcome: bytes | Stopped | None) -> Any:
    if not isinstance(outcome, bytes):
        return outcome
    returned, value = unpacked(outcome)
    if not returned:
        raise value
    return value
