"""Array types, and exact summation in floating point."""

import math
from collections.abc import Iterator
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Counts = NDArray[np.int64]
Signs = NDArray[np.int8]
Mask = NDArray[np.bool_]

ArrayT = TypeVar("ArrayT", bound=NDArray[Any])

EXACT_BITS = 52
"""Sums of whole numbers below 2⁵² are exact in a float, in any order, with a bit to spare."""


def read_only(array: ArrayT) -> ArrayT:
    """A view of the locked array, since the owner of an array could unlock it again."""
    array.flags.writeable = False
    return array.view()


def as_floats(values: ArrayLike, name: str) -> Floats:
    try:
        return np.asarray(values, dtype=np.float64)
    except (TypeError, ValueError, OverflowError) as error:
        raise ValueError(f"{name} must be numeric: {error}") from None


def dot(one: Floats, other: Floats | Mask) -> float:
    """The dot product in one thread, since waking those of BLAS costs more than the sum."""
    return float(np.einsum("i,i", one, other.astype(np.float64, copy=False)))


def whole_parts(weights: Floats) -> Iterator[tuple[float, Floats]]:
    """Write weights as Σ unit·part, each part made of whole numbers that sum exactly.

    A prefix sum of floats loses a mass of 10⁻¹² beside one of 1, and leaves noise where the true
    difference is zero. Part by part, it does neither.
    """
    sizes = np.abs(weights)
    largest = float(sizes.max())
    if largest > 0 and ((sizes == largest) | (sizes == 0)).all():
        yield largest, np.sign(weights)
        return
    bits = EXACT_BITS - len(weights).bit_length()
    while largest > 0:
        unit = max(math.ldexp(1.0, math.frexp(largest)[1] - bits), 5e-324)
        part = np.trunc(weights / unit)
        yield unit, part
        weights = weights - part * unit
        largest = float(np.abs(weights).max())
