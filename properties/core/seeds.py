"""Seeds that depend on what they are for, and never on the order or the worker."""

import hashlib


def derive_seed(seed: int, *purpose: str | int) -> int:
    """A 128-bit seed. Different purposes give independent streams, so "fresh" seeds are fresh."""
    digest = hashlib.blake2b(repr((seed, *purpose)).encode(), digest_size=16).digest()
    return int.from_bytes(digest)
