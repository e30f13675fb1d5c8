"""Load an object from a user's code, and say where in that code something went wrong."""

import errno
import inspect
import linecache
import pickle
import re
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from functools import partial, update_wrapper
from itertools import takewhile
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar

from impl.limits import LimitReached
from impl.lp import SolverError
from properties.core.errors import InputError
from properties.core.text import listed, suggestion
from properties.runtime.origins import LIBRARIES, PACKAGES, CodeSource, Origin, record_origin

Kind = TypeVar("Kind")

_FAULTS_OF_THE_MACHINE = {errno.EPIPE, errno.ENOSPC, errno.EDQUOT, errno.ENOMEM, errno.EMFILE}


def load_object(text: str) -> Any:
    """The object that `FILE.py:NAME` or `module:NAME` names. A file is read afresh each time."""
    place, _, name = text.rpartition(":")
    if not place or not all(part.isidentifier() for part in name.split(".")):
        raise InputError(f"cannot read {text!r}: write FILE.py:NAME or module:NAME")
    # A module that the caller has imported may have been changed since, so it is copied.
    is_fresh = place not in sys.modules
    source, found = _loaded(place)
    for part in name.split("."):
        if not hasattr(found, part):
            known = _defined_in(found)
            hint = suggestion(part, known) or (f"; it has {listed(known)}" if known else "")
            raise InputError(f"{place} has no {name!r}{hint}")
        found = getattr(found, part)
    if not is_fresh:
        return found
    value: Any = found
    if inspect.isfunction(value) and value.__code__.co_filename.startswith(LIBRARIES):
        # A library's function is also used without this file, and must not always bring it along.
        value = update_wrapper(partial(value), value)
    _record(value, Origin(source, tuple(name.split("."))))
    return value


def load_all(file: str, kind: type[Kind]) -> list[Kind]:
    """The objects of one kind that a file names, alone or in lists and tuples, in its order."""
    source, module = _loaded(file)
    found: dict[int, Kind] = {}
    for name, value in list(vars(module).items()):
        members = value if isinstance(value, list | tuple) else [value]
        if members and all(isinstance(member, kind) for member in members):
            _record(value, Origin(source, (name,)))
            found |= {id(member): member for member in members}
    return list(found.values())


def describe_error(error: BaseException) -> str:
    """An exception, with the last line of the user's own code that led to it."""
    if isinstance(error, SyntaxError) and error.filename:
        return f"SyntaxError: {error.msg}{_at(error.filename, error.lineno, error.text)}"
    return f"{traceback.format_exception_only(error)[0].strip():.300}{place_of(error)}"


def place_of(error: BaseException) -> str:
    places = [
        (file, number)
        for frame, number in traceback.walk_tb(error.__traceback__)
        if (file := frame.f_code.co_filename).endswith((".py", ">"))
        and not file.startswith(LIBRARIES)
    ]
    return _at(*places[-1], linecache.getline(*places[-1])) if places else ""


def describe_fatal_error(report: str) -> str | None:
    """Where the user's code was, from faulthandler's report on the end of a process.

    None if the fault cannot be traced to it, as when a solver that pacspec called was running.
    """
    frames = re.findall(r'^  File "(.*)", line (\d+) in (?!_exit_with)', report, re.MULTILINE)
    for file, number in takewhile(lambda frame: not frame[0].startswith(PACKAGES), frames):
        if not file.startswith(LIBRARIES):
            return _at(file, int(number), linecache.getline(file, int(number)))
    return None


@contextmanager
def outside_errors_as_limits() -> Iterator[None]:
    """Raise LimitReached for an error of a solver, an import or the machine: it refutes nothing."""
    try:
        yield
    except (SolverError, ImportError, MemoryError, OSError, pickle.PicklingError) as error:
        if isinstance(error, OSError) and error.errno not in _FAULTS_OF_THE_MACHINE:
            raise
        cause = "it ran out of memory" if isinstance(error, MemoryError) else "it could not be run"
        raise LimitReached(f"{cause}: {describe_error(error)}") from None


def _at(file: str, number: int | None, line: str | None) -> str:
    return f", at {Path(file).name}, line {number}" + (f": {line.strip():.120}" if line else "")


def _loaded(place: str) -> tuple[CodeSource, ModuleType]:
    try:
        if place.endswith(".py") or not all(part.isidentifier() for part in place.split(".")):
            path = Path(place).expanduser()
            source = CodeSource(str(path.resolve()), path.read_bytes())
        else:
            source = CodeSource(place)
        with redirect_stdout(sys.stderr):
            return source, source.run()
    except (Exception, SystemExit) as error:
        is_ours = isinstance(error, InputError) and not place_of(error)
        cause = error if is_ours else describe_error(error)
        raise InputError(f"cannot load {place}: {cause}") from None


def _record(value: object, origin: Origin) -> None:
    if isinstance(value, list | tuple):
        for position, member in enumerate(value):
            _record(member, Origin(origin.source, (*origin.steps, position)))
    elif callable(value) or hasattr(value, "__dict__"):
        record_origin(value, origin)


def _defined_in(owner: object) -> list[str]:
    return [name for name in dir(owner) if name[0] != "_" and callable(getattr(owner, name, None))]
