"""Interrupt our own code after some CPU time, which costs far less than a new worker."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

_TICK = 0.02


class Interrupted(BaseException):
    """No handler for errors may take it for one of its own."""


@contextmanager
def interrupted_after(seconds: float) -> Iterator[None]:
    """Only the main thread has signals. In any other, the worker's own limit is all there is."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return

    def interrupt(_: int, frame: FrameType | None) -> None:
        # A library may be left in a broken state, so wait until it returns.
        module = frame.f_globals.get("__name__", "") if frame else ""
        if module.startswith("properties.") and module != __name__:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
            raise Interrupted

    before = signal.signal(signal.SIGVTALRM, interrupt)
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds, _TICK)
    try:
        yield
    except SystemError as error:
        # So a C library reports what was raised in a function that it called back.
        if signal.getitimer(signal.ITIMER_VIRTUAL)[1]:
            raise
        raise Interrupted from error
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)
