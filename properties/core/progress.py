"""How long work tells a front end what it is doing. With no listener, it is silent."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar


class Listener:
    def step(self, doing: str, done: int, total: int | None) -> None:
        """Work goes on: `done` of `total` parts are finished."""

    def found(self, result: object) -> None:
        """One result, run or row is final, and can be shown if the work is interrupted."""

    def hide(self) -> None:
        """From now on the work needs the terminal for itself."""


_SILENT = Listener()
_listener: ContextVar[Listener] = ContextVar("listener", default=_SILENT)


def step(doing: str, done: int = 0, total: int | None = None) -> None:
    _listener.get().step(doing, done, total)


def found(result: object) -> None:
    _listener.get().found(result)


def hide() -> None:
    _listener.get().hide()


@contextmanager
def heard_by(listener: Listener) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)
