"""What runs inside the launcher: start workers on request, and let none outlive the caller."""

import gc
import multiprocessing
import os
import pkgutil
import shutil
import signal
import sys
from collections.abc import Sequence
from contextlib import suppress
from multiprocessing.connection import Connection, Pipe
from multiprocessing.process import BaseProcess
from multiprocessing.reduction import send_handle
from pathlib import Path
from typing import Any

import psutil

from properties.runtime import child
from properties.runtime.printing import cut_to_limit

# Windows cannot fork, so there each worker imports for itself.
_CONTEXT: Any = multiprocessing.get_context("spawn" if sys.platform == "win32" else "fork")


def serve(handle: int) -> None:
    """Answer the requests of `Launcher` until its process closes the connection, or dies."""
    supervisor = _Supervisor(type(Pipe()[0])(handle))
    signal.signal(signal.SIGTERM, lambda *_: supervisor.shut_down())
    with suppress(EOFError, OSError):
        while True:
            if supervisor.requests.poll(child.POLL_SECONDS if supervisor.workers else None):
                request, *arguments = supervisor.requests.recv()
                getattr(supervisor, request)(*arguments)
            supervisor.watch()
    supervisor.shut_down()


class _Supervisor:
    def __init__(self, requests: Connection) -> None:
        self.requests = requests
        self.workers: dict[int, tuple[BaseProcess, Path]] = {}
        self._exit_statuses: dict[int, int | None] = {}
        self._pid = os.getpid()

    def preload(self, names: Sequence[str]) -> None:
        gc.disable()
        for name in names:
            # A worker that needs a broken module meets the error itself, and reports it.
            with suppress(Exception):
                pkgutil.resolve_name(name)
        # The workers' collectors then leave these pages alone, so they stay shared.
        gc.freeze()
        gc.enable()

    def start(self, folder: Path, caller: int) -> None:
        ours, theirs = Pipe()
        with ours, theirs:
            process = _CONTEXT.Process(
                target=child.serve, args=(theirs, folder, [ours, self.requests])
            )
            try:
                process.start()
            except OSError as error:
                self.requests.send(error)
                return
            self.workers[process.pid] = process, folder
            self.requests.send(process.pid)
            send_handle(self.requests, ours.fileno(), caller)

    def end(self, pid: int) -> None:
        self._kill(pid)
        del self.workers[pid]
        self.requests.send(self._exit_statuses.pop(pid))

    def watch(self) -> None:
        for pid, (process, folder) in self.workers.items():
            cut_to_limit(folder / child.OUTPUT)
            if not process.is_alive():
                # Its children hold its connection open, which would hide its death.
                self._kill(pid)

    def shut_down(self) -> None:
        # A new worker has this handler of SIGTERM until it sets its own.
        if os.getpid() == self._pid:
            for pid, (_, folder) in self.workers.items():
                self._kill(pid)
                shutil.rmtree(folder, ignore_errors=True)
        os._exit(0)

    def _kill(self, pid: int) -> None:
        if pid in self._exit_statuses:
            return
        process, descendants = self.workers[pid][0], []
        with suppress(psutil.Error):
            descendants = psutil.Process(pid).children(recursive=True)
        process.kill()
        for descendant in descendants:
            with suppress(psutil.Error):
                descendant.kill()
        if sys.platform != "win32":
            # The children of a dead worker are found only by their process group.
            with suppress(OSError):
                os.killpg(pid, signal.SIGKILL)
        process.join()
        self._exit_statuses[pid] = process.exitcode
