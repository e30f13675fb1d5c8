"""Turn work into bytes and back. What a worker already holds travels as a number."""

import io
import marshal
import pickle
import pkgutil
import sys
import threading
from collections.abc import Sequence
from functools import cache, lru_cache
from types import BuiltinFunctionType, CodeType, ModuleType
from typing import Any, Generic, TypeVar

import cloudpickle

from properties.core.errors import InputError
from properties.runtime.origins import Origin, is_users, origin_of

Value = TypeVar("Value")

KEPT_VALUES = 64
_kept: dict[bytes, "Reused[Any]"] = {}


class Reused(Generic[Value]):
    """A value that many calls take. It is pickled once, and a worker keeps its latest few."""

    def __init__(self, value: Value) -> None:
        self.value = value
        self.content: bytes | None = None


class CannotSend(InputError):
    """Pickling the work failed, or unpickling it did. The one argument is that error."""

    def __init__(self, cause: BaseException | str) -> None:
        super().__init__(str(cause))

    def __str__(self) -> str:
        return (
            f"the work cannot be sent to other processes ({self.args[0]}); "
            "--jobs 0 with no scheduler runs it in this one"
        )


def packed(work: object, shared: Sequence[object] = (), *, here: bool = False) -> bytes:
    """`here` says that the receiver is on this machine, and so can load the user's files."""
    content = io.BytesIO()
    try:
        _Pickler(content, shared, here).dump(work)
    except CannotSend:
        raise
    except Exception as error:
        raise CannotSend(error) from None
    return content.getvalue()


def unpacked(content: bytes, shared: Sequence[object] = ()) -> Any:
    class Unpickler(pickle.Unpickler):
        def persistent_load(self, key: int | bytes | Origin) -> object:
            if isinstance(key, int):
                return shared[key]
            if isinstance(key, Origin):
                return key.fetch()
            _kept[key] = reused = _kept.pop(key, None) or Reused(unpacked(key, shared))
            if len(_kept) > KEPT_VALUES:
                del _kept[next(iter(_kept))]
            return reused

    return Unpickler(io.BytesIO(content)).load()


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def __init__(self, file: io.BytesIO, shared: Sequence[object], here: bool) -> None:
        super().__init__(file)
        self._shared, self._here = shared, here
        self._positions = {id(value): at for at, value in enumerate(shared) if value is not None}

    def persistent_id(self, value: object) -> int | bytes | Origin | None:
        if type(value) is Reused:
            value.content = value.content or packed(value.value, self._shared, here=self._here)
            return value.content
        if (position := self._positions.get(id(value))) is not None:
            return position
        return origin_of(value) if self._here else None

    def reducer_override(self, value: Any) -> Any:
        if type(value) is CodeType:
            # cloudpickle would drop the file's name, which a message about a fault needs.
            return marshal.loads, (marshal.dumps(value),)
        # A cached function would travel by its name, which a worker may not know.
        if type(value) is _CACHED and is_users(value.__module__):
            return _cached, (value.cache_parameters(), value.__wrapped__)
        # What belongs to this process's threads starts afresh. Hypothesis's strategies hold some.
        if fresh := _OF_THREADS.get(type(value)):
            return fresh, ()
        # A compiled function may misname its module, as those behind Hypothesis's floats do.
        is_misnamed = type(value) is BuiltinFunctionType and value.__module__ not in sys.modules
        if is_misnamed and value.__module__ and (name := _full_name(value)):
            return pkgutil.resolve_name, (name,)
        return super().reducer_override(value)


_CACHED = type(cache(abs))
_OF_THREADS = {type(make()): make for make in (threading.Lock, threading.RLock)}


def _full_name(function: BuiltinFunctionType) -> str | None:
    """`module:name`, for an installed module that has this function."""
    for name, module in list(sys.modules.items()):
        has_it = type(module) is ModuleType and vars(module).get(function.__name__) is function
        if has_it and not is_users(name):
            return f"{name}:{function.__name__}"
    return None


def _cached(parameters: dict[str, Any], function: Any) -> Any:
    return lru_cache(**parameters)(function)
