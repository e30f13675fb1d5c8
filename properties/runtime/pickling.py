"""Turn work into bytes and back. What a worker already holds travels as a number."""

import io
import pickle
from collections.abc import Sequence
from typing import Any, Generic, TypeVar

import cloudpickle

from properties.core.errors import InputError

Value = TypeVar("Value")

KEPT_VALUES = 64
_kept: dict[bytes, "Reused[Any]"] = {}


class Reused(Generic[Value]):
    """A value that many calls take. It is pickled once, and a worker keeps its latest few."""

    def __init__(self, value: Value) -> None:
        self.value = value
        self.content: bytes | None = None


def packed(work: object, shared: Sequence[object] = ()) -> bytes:
    positions = {id(value): position for position, value in enumerate(shared)}

    class Pickler(cloudpickle.Pickler):  # type: ignore[misc]
        def persistent_id(self, value: object) -> int | bytes | None:
            if type(value) is Reused:
                value.content = value.content or packed(value.value, shared)
                return value.content
            return positions.get(id(value))

    content = io.BytesIO()
    try:
        Pickler(content).dump(work)
    except (TypeError, ValueError, pickle.PicklingError) as error:
        raise InputError(
            f"the work cannot be sent to other processes ({error}); "
            "--jobs 0 with no scheduler runs it in this one"
        ) from None
    return content.getvalue()


def unpacked(content: bytes, shared: Sequence[object] = ()) -> Any:
    class Unpickler(pickle.Unpickler):
        def persistent_load(self, key: int | bytes) -> object:
            if isinstance(key, int):
                return shared[key]
            _kept[key] = reused = _kept.pop(key, None) or Reused(unpacked(key, shared))
            if len(_kept) > KEPT_VALUES:
                del _kept[next(iter(_kept))]
            return reused

    return Unpickler(io.BytesIO(content)).load()
