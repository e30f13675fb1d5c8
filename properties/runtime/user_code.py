"""Load an object from a user's code, and say where in that code something went wrong."""

import errno
import importlib
import linecache
import re
import sys
import sysconfig
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from itertools import takewhile
from pathlib import Path
from types import FrameType, ModuleType
from typing import Any

import cloudpickle

from impl.limits import LimitReached
from impl.lp import SolverError
from properties.core.errors import InputError
from properties.core.seeds import derive_seed
from properties.core.text import listed, suggestion

_ROOT = Path(__file__).parents[2]
_PACKAGES = tuple(str(_ROOT / package / "_")[:-1] for package in ("spec", "impl", "properties"))
_LIBRARIES = ("<frozen", *map(sysconfig.get_path, ("stdlib", "purelib", "platlib")), *_PACKAGES)
_FAULTS_OF_THE_MACHINE = {errno.EPIPE, errno.ENOSPC, errno.EDQUOT, errno.ENOMEM, errno.EMFILE}


def load_object(text: str) -> Any:
    """The object that `FILE.py:NAME` or `module:NAME` names. A file is read afresh each time."""
    source, _, name = text.rpartition(":")
    if not source or not all(part.isidentifier() for part in name.split(".")):
        raise InputError(f"cannot read {text!r}: write FILE.py:NAME or module:NAME")
    try:
        with redirect_stdout(sys.stderr):
            found = _module(source)
    except (Exception, SystemExit) as error:
        raise InputError(f"cannot load {source}: {describe_error(error)}") from None
    for part in name.split("."):
        if not hasattr(found, part):
            known = _defined_in(found)
            hint = suggestion(part, known) or (f"; it has {listed(known)}" if known else "")
            raise InputError(f"{source} has no {name!r}{hint}")
        found = getattr(found, part)
    return found


def describe_error(error: BaseException) -> str:
    """An exception, with the last line of the user's own code that led to it."""
    if isinstance(error, SyntaxError) and error.filename:
        return f"SyntaxError: {error.msg}{_at(error.filename, error.lineno, error.text)}"
    return f"{traceback.format_exception_only(error)[0].strip():.300}{place_of(error)}"


def place_of(error: BaseException) -> str:
    places = [
        (file, number)
        for frame, number in traceback.walk_tb(error.__traceback__)
        if (file := _file_of(frame)).endswith((".py", ">")) and not file.startswith(_LIBRARIES)
    ]
    return _at(*places[-1], linecache.getline(*places[-1])) if places else ""


def describe_fatal_error(report: str) -> str | None:
    """Where the user's code was, from faulthandler's report on the end of a process.

    None if the fault cannot be traced to it, as when a solver that pacspec called was running.
    """
    frames = re.findall(r'^  File "(.*)", line (\d+) in (?!_exit_with)', report, re.MULTILINE)
    for file, number in takewhile(lambda frame: not frame[0].startswith(_PACKAGES), frames):
        if not file.startswith(_LIBRARIES):
            return _at(file, int(number), linecache.getline(file, int(number)))
    return None


@contextmanager
def outside_errors_as_limits() -> Iterator[None]:
    """Raise LimitReached for an error of a solver, an import or the machine: it refutes nothing."""
    try:
        yield
    except (SolverError, ImportError, MemoryError, OSError) as error:
        if isinstance(error, OSError) and error.errno not in _FAULTS_OF_THE_MACHINE:
            raise
        cause = "it ran out of memory" if isinstance(error, MemoryError) else "it could not be run"
        raise LimitReached(f"{cause}: {describe_error(error)}") from None


def _file_of(frame: FrameType) -> str:
    """Code that was sent to a worker loses its file name, but its globals keep it."""
    file = frame.f_code.co_filename
    return str(frame.f_globals.get("__file__", file)) if file == "<dynamic-code>" else file


def _at(file: str, number: int | None, line: str | None) -> str:
    return f", at {Path(file).name}, line {number}" + (f": {line.strip():.120}" if line else "")


def _module(source: str) -> ModuleType:
    if source.endswith(".py") or not all(part.isidentifier() for part in source.split(".")):
        return _run_file(Path(source).expanduser())
    _allow_imports_from(Path.cwd())
    return importlib.import_module(source)


def _run_file(path: Path) -> ModuleType:
    code, path = path.read_bytes(), path.resolve()
    # Its own name could be that of a module that is already in use.
    module = ModuleType(f"_loaded_{derive_seed(0, str(path)):x}")
    module.__file__ = str(path)
    _allow_imports_from(path.parent)
    linecache.checkcache(str(path))
    before = set(sys.modules)
    sys.modules[module.__name__] = module
    exec(compile(code, str(path), "exec"), vars(module))
    # A worker may not see these files, so their code travels with the work.
    for name in {module.__name__, *(set(sys.modules) - before)}:
        if Path(getattr(sys.modules[name], "__file__", None) or "").parent == path.parent:
            cloudpickle.register_pickle_by_value(sys.modules[name])
    return module


def _allow_imports_from(directory: Path) -> None:
    # Last on the path, so that a neighbouring random.py or spec.py shadows nothing.
    if str(directory) not in sys.path:
        sys.path.append(str(directory))
    importlib.invalidate_caches()


def _defined_in(owner: object) -> list[str]:
    return [name for name in dir(owner) if name[0] != "_" and callable(getattr(owner, name, None))]
