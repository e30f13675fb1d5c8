"""A large table at one bit a cell. No step holds more than a small block of it as floats."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from impl.arrays import Floats, Mask, Signs

Words = NDArray[np.uint64]

BLOCK_CELLS = 2**16
"""A block of this many floats stays in the processor's cache."""

COMMON = 32
"""Counting the bits of a weight pays if at least one point in this many has it."""

SPARSE = 4
"""Picking out columns pays if it takes at most one in this many."""


def blocks(rows: int, width: int) -> Iterator[slice]:
    step = max(1, BLOCK_CELLS // width)
    return (slice(start, start + step) for start in range(0, rows, step))


def pack(bits: Mask) -> Words:
    """Pack the last axis, padded with zeros to whole words."""
    packed = np.packbits(bits, axis=-1)
    padded = np.zeros((*bits.shape[:-1], -(-packed.shape[-1] // 8) * 8), dtype=np.uint8)
    padded[..., : packed.shape[-1]] = packed
    return padded.view(np.uint64)


def unpack(words: Words, count: int | None = None) -> Signs:
    """0 and 1 again."""
    return np.unpackbits(words.view(np.uint8), axis=-1, count=count).view(np.int8)


def row_sums(words: Words, weights: Floats) -> Floats:
    """Count bits for each common weight, and multiply by the others."""
    sums = np.zeros(len(words))
    levels, counts = np.unique(weights[weights != 0], return_counts=True)
    is_common = counts * COMMON >= len(weights)
    if counts[~is_common].sum() * SPARSE > len(weights):
        for block in blocks(len(words), len(weights)):
            sums[block] = unpack(words[block], len(weights)).astype(np.float64) @ weights
        return sums
    for level in levels[is_common]:
        chosen = pack(weights == level)
        for block in blocks(*words.shape):
            sums[block] += level * np.bitwise_count(words[block] & chosen).sum(1, dtype=np.uint32)
    if (others := np.flatnonzero(np.isin(weights, levels[~is_common]))).size:
        bits = (128 >> others % 8).astype(np.uint8)
        for block in blocks(len(words), len(others)):
            picked = words[block].view(np.uint8).take(others // 8, axis=1) & bits
            sums[block] += (picked > 0) @ weights[others]
    return sums


def column_sums(words: Words, votes: Floats, points: int) -> Floats:
    sums = np.zeros(points)
    voters = np.flatnonzero(votes)
    for block in blocks(len(voters), points):
        sums += votes[voters[block]] @ unpack(words[voters[block]], points).astype(np.float64)
    return sums


def least_dissent(words: Words, labels: Signs, values: Floats) -> Floats:
    """Pass through the rows by increasing value, and note where each bit first differs."""
    order, reference = np.argsort(values), pack(labels > 0)
    least = np.full((len(reference), 64), np.inf)
    seen = np.zeros_like(reference)
    for block in blocks(*words.shape):
        dissent = words[order[block]] ^ reference
        dissent[0] |= seen
        covered = np.bitwise_or.accumulate(dissent, axis=0)
        fresh = np.diff(covered, axis=0, prepend=seen[None])
        rows, columns = np.nonzero(fresh)
        found, bits = np.nonzero(unpack(fresh[rows, columns][:, None]))
        least[columns[found], bits] = values[order[block][rows[found]]]
        seen = covered[-1]
    return least.ravel()[: len(labels)]
