"""Show progress on standard error, and remember what is already known."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

from properties.core.progress import Listener, heard_by
from properties.core.text import visible

SECONDS_BETWEEN_LINES = 5
"""A log gets a line this often, where a terminal gets a bar."""


class _Watcher(Listener):
    def __init__(self, bar: Progress, known: list[object]) -> None:
        self._bar, self._known = bar, known
        self._task = bar.add_task("working", total=None, count="")
        self._last_line = time.monotonic()

    def step(self, doing: str, done: int, total: int | None) -> None:
        doing, count = visible(doing), f"{done:,}/{total:,}" if total else ""
        # `update` can neither go back to an unknown total nor restart a finished task's clock.
        (task,) = self._bar.tasks
        task.total, task.finished_time = total, None
        self._bar.update(self._task, description=doing, completed=done, count=count)
        if self._bar.disable and time.monotonic() - self._last_line >= SECONDS_BETWEEN_LINES:
            self._last_line = time.monotonic()
            print(f"{doing} {count}".rstrip(), file=sys.stderr, flush=True)

    def found(self, result: object) -> None:
        self._known.append(result)

    def hide(self) -> None:
        if not self._bar.disable:
            self._bar.stop()


@contextmanager
def progress_bar(known: list[object]) -> Iterator[None]:
    """Whatever the work inside finds is added to `known`."""
    console = Console(stderr=True, markup=False, emoji=False, highlight=False)
    bar = Progress(
        SpinnerColumn(),
        TimeElapsedColumn(),
        BarColumn(bar_width=16),
        TextColumn("{task.fields[count]} {task.description}", markup=False),
        console=console,
        transient=True,
        refresh_per_second=4,
        disable=not console.is_interactive,
    )
    with bar, heard_by(_Watcher(bar, known)):
        yield
