"""A wall-clock backstop for work that may never end."""

import ctypes
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from traceback import walk_stack
from types import FrameType
from typing import Any

from impl.limits import LimitReached

REPEAT_SECONDS = 0.1
"""The interruption repeats, since a bare `except:` may swallow the first."""


class OutOfTime(LimitReached):
    def __str__(self) -> str:
        return "it ran out of time"


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Raise OutOfTime in this thread once the time is up. One long call into C finishes first."""
    # Only a signal interrupts a sleep, but Dask's threads and Windows cannot have one.
    can_signal = threading.current_thread() is threading.main_thread() and hasattr(
        signal, "setitimer"
    )
    with _by_signal(seconds) if can_signal else _by_watchdog(seconds):
        yield


@contextmanager
def _by_signal(seconds: float) -> Iterator[None]:
    outside, tracer, alarms = {frame for frame, _ in walk_stack(sys._getframe())}, sys.gettrace(), 0

    def interrupt(_: int, innermost: FrameType | None) -> None:
        nonlocal alarms
        if (alarms := alarms + 1) > 1:
            # The first was swallowed, so raise again on the first line of the `except` clause.
            for frame, _ in walk_stack(innermost):
                if frame not in outside:
                    frame.f_trace = _raise_on_a_line
            sys.settrace(lambda *_: None)
        raise OutOfTime

    handler = signal.signal(signal.SIGALRM, interrupt)
    outer, outer_repeat = signal.setitimer(signal.ITIMER_REAL, seconds, REPEAT_SECONDS)
    try:
        yield
    finally:
        left, _ = signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, handler)
        if alarms > 1:
            sys.settrace(tracer)
        if outer:
            signal.setitimer(signal.ITIMER_REAL, max(outer - seconds + left, 1e-3), outer_repeat)


def _raise_on_a_line(frame: FrameType, event: str, argument: object) -> Any:
    if event == "line":
        raise OutOfTime
    return _raise_on_a_line


@contextmanager
def _by_watchdog(seconds: float) -> Iterator[None]:
    thread, finished = ctypes.c_ulong(threading.get_ident()), threading.Event()

    def watch() -> None:
        wait = seconds
        while not finished.wait(wait):
            ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, ctypes.py_object(OutOfTime))
            wait = REPEAT_SECONDS

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        finished.set()
