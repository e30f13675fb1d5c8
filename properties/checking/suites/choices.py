"""Choices inside a problem, drawn as plain numbers so that they fit a problem of any size."""

from collections import Counter
from fractions import Fraction

import numpy as np
from hypothesis import strategies as st

import spec
from impl.arrays import Mask
from properties.problems.strategies import integers
from spec.problem import Hypothesis, Sample

Examples = list[tuple[int, int, int]]


def picks() -> st.SearchStrategy[int]:
    """One hypothesis, through `picked`, or a non-empty set of them, through `subset`."""
    return st.integers(0, 63) | integers(0, 2**16)


def picked(problem: spec.Problem, pick: int) -> int:
    return pick % len(problem.hypotheses)


def subset(problem: spec.Problem, pick: int) -> Mask:
    """The bits of `pick` say who is left out, so that 0 is the whole class."""
    kept = np.array([not pick >> (i % 16) & 1 for i in range(len(problem.hypotheses))])
    return kept if kept.any() else ~kept


def members(problem: spec.Problem, mask: Mask) -> list[Hypothesis]:
    return [problem.hypotheses[i] for i in mask.nonzero()[0]]


def radii() -> st.SearchStrategy[Fraction]:
    """Radii that often equal a distance, where a closed ball differs from an open one."""
    return st.builds(lambda a, b: Fraction(min(a, b), b), st.integers(0, 12), st.integers(1, 12))


def examples() -> st.SearchStrategy[Examples]:
    """A non-empty labelled sample, through `sample_of`."""
    example = st.tuples(picks(), st.sampled_from([1, -1]), st.sampled_from([1, 2, 7, 10**12]))
    return st.lists(example, min_size=1, max_size=6)


def sample_of(problem: spec.Problem, drawn: Examples) -> Sample:
    return sum((Counter({(x % len(problem.mass), y): n}) for x, y, n in drawn), Counter())
