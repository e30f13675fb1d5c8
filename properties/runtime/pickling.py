"""Turn work into bytes and back. What a worker already holds travels as a number."""

import io
import pickle
from collections.abc import Sequence
from typing import Any

import cloudpickle

from properties.core.errors import InputError


def packed(work: object, shared: Sequence[object] = ()) -> bytes:
    positions = {id(value): position for position, value in enumerate(shared)}

    class Pickler(cloudpickle.Pickler):  # type: ignore[misc]
        def persistent_id(self, value: object) -> int | None:
            return positions.get(id(value))

    content = io.BytesIO()
    try:
        (Pickler if shared else cloudpickle.Pickler)(content).dump(work)
    except (TypeError, ValueError, pickle.PicklingError) as error:
        raise InputError(
            f"the work cannot be sent to other processes ({error}); "
            "--jobs 0 with no scheduler runs it in this one"
        ) from None
    return content.getvalue()


def unpacked(content: bytes, shared: Sequence[object] = ()) -> Any:
    class Unpickler(pickle.Unpickler):
        def persistent_load(self, position: int) -> object:
            return shared[position]

    return Unpickler(io.BytesIO(content)).load()
