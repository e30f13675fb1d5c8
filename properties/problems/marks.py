"""The hypotheses, points and sets that a claim names on one problem."""

from collections.abc import Mapping, Sequence

HYPOTHESIS, POINT, HYPOTHESES, POINTS = "hypothesis", "point", "set of hypotheses", "set of points"

Marks = Mapping[str, tuple[str, Sequence[int]]]
"""The kind and the members of each name."""
