"""A finite problem with its h* and its sets. `audit` and `verify` take every value from here."""

from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

import spec
from impl.arrays import Mask
from properties.models.evaluation import PROBLEM
from properties.models.exact_quantities import ExactQuantities
from properties.models.problems import Structure
from properties.models.quantities import Quantities
from properties.problems.loaded import FiniteProblem
from properties.problems.marks import HYPOTHESES, POINTS, Marks


@dataclass(frozen=True, eq=False)
class FiniteCase:
    problem: FiniteProblem
    center: int
    """The number of h*."""
    candidates: Mask | None = None
    """The V of short names such as dis_V. None stands for the whole class."""
    marks: Marks = field(default_factory=dict)

    @cached_property
    def table(self) -> spec.Problem:
        return self.problem.exact()

    @property
    def members(self) -> list[int]:
        """The numbers of the candidates."""
        if self.candidates is None:
            return list(range(len(self.problem.problem.hypotheses)))
        return np.flatnonzero(self.candidates).tolist()

    def values(self, names: Collection[str], *, rigorous: bool) -> dict[str, Any]:
        """Floats, or enclosures of their error. Terms on sets have no fast code, and are exact."""
        short = [name for name in names if name != PROBLEM]
        values = (self._fast.enclosures if rigorous else self._fast.floats)(short)
        return values | (self._for_terms_on_sets if PROBLEM in names else {})

    def exact_values(self, names: Collection[str]) -> dict[str, Any]:
        short = [name for name in names if name != PROBLEM]
        return self._exact.enclosures(short) | self._for_terms_on_sets

    @cached_property
    def _fast(self) -> Quantities:
        return Quantities(self.problem.problem, self.center, self.candidates)

    @cached_property
    def _exact(self) -> ExactQuantities:
        return ExactQuantities(self.table, self.center, self.members)

    @cached_property
    def _for_terms_on_sets(self) -> dict[str, Any]:
        sizes = {HYPOTHESES: len(self.table.hypotheses), POINTS: len(self.table.mass)}
        codes = range(max(sizes.values()))
        sets, lone = {}, {}
        for name, (kind, members) in self.marks.items():
            if kind in sizes:
                # In a Structure several codes can stand for one member, and a set holds them all.
                inside = set(members)
                sets[name] = frozenset(code for code in codes if code % sizes[kind] in inside)
            else:
                lone[name] = members[0]
        return lone | {PROBLEM: Structure(self.table, self.center, sets)}
