"""The launcher: a clean process that starts every worker, and ends them when pacspec ends.

The caller's process may hold threads and locks, so a fork of it can hang. The launcher is a new
interpreter that runs no user's code. It imports what the workers need once, so each of them starts
in milliseconds, with nothing left over from earlier work. Unlike the standard library's fork
server, it does not run the caller's script again.

`launcher()` gives the caller's end. The other end is `properties.runtime.supervisor`.
"""

import atexit
import os
import subprocess
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection, Pipe
from multiprocessing.reduction import recv_handle
from pathlib import Path

from properties.core.errors import InputError

_PROGRAM = (
    "import sys; sys.path[:] = sys.argv[2:]; "
    "from properties.runtime.supervisor import serve; serve(int(sys.argv[1]))"
)


class Launcher:
    def __init__(self) -> None:
        self._requests, theirs = Pipe()
        self._lock = threading.Lock()
        self.needed: dict[str, None] = {}
        """The modules that workers have had to import, which later ones should find loaded."""
        handle = theirs.fileno()
        if sys.platform == "win32":
            os.set_handle_inheritable(handle, True)
        else:
            os.set_inheritable(handle, True)
        path = [Path(entry).absolute() for entry in (*sys.path, str(Path(__file__).parents[2]))]
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-c", _PROGRAM, str(handle), *path],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                close_fds=sys.platform != "win32",
                pass_fds=() if sys.platform == "win32" else [handle],
                # A signal to the caller's group must leave it alive to end the workers.
                start_new_session=True,
            )

    @property
    def is_running(self) -> bool:
        return not self._requests.closed and self._process.poll() is None

    def preload(self, names: Sequence[str]) -> None:
        """Have it import these modules, or `module:NAME`, while the caller goes on."""
        with self._talking():
            self._requests.send(("preload", names))

    def start(self, folder: Path) -> tuple[int, Connection]:
        """A new worker's process id, and the connection to it. `folder` holds its files."""
        needed, self.needed = list(self.needed), {}
        self.preload(needed)
        with self._talking():
            self._requests.send(("start", folder, os.getpid()))
            pid = self._requests.recv()
            if isinstance(pid, OSError):
                raise pid
            return pid, type(self._requests)(recv_handle(self._requests))

    def end(self, pid: int) -> int | None:
        """Kill a worker and all that it started. Returns its exit status, if that is known."""
        with suppress(InputError), self._talking():
            self._requests.send(("end", pid))
            return int(self._requests.recv())
        return None

    def close(self) -> None:
        self._requests.close()
        self._process.terminate()
        self._process.wait()

    @contextmanager
    def _talking(self) -> Iterator[None]:
        with self._lock:
            try:
                yield
            except BaseException as error:
                # After Ctrl-C, an unread reply would be taken for that of the next request.
                self.close()
                if isinstance(error, OSError | EOFError):
                    raise InputError(
                        f"cannot start a worker process ({error!r}); --jobs 0 needs none"
                    ) from None
                raise


_current: Launcher | None = None
_starting = threading.Lock()


def launcher() -> Launcher:
    """This process's launcher, which starts at the first call."""
    global _current
    with _starting:
        if _current is None or not _current.is_running:
            _current = Launcher()
        return _current


@atexit.register
def _close() -> None:
    if _current:
        _current.close()


def _forget() -> None:
    """A fork of the caller gets a launcher of its own, and must not keep this one alive."""
    global _current, _starting
    if _current:
        _current._requests.close()
    _current, _starting = None, threading.Lock()


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_forget)
