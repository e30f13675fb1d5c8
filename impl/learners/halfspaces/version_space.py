"""The halfspaces that fit some examples, and membership in their DIS by a linear program."""

import numpy as np

from impl.arrays import Floats, Mask
from impl.lp import solving, start, weighted

BOX_SLACK = 1.001
"""The box is this much wider than the solver finds, so that it holds V for certain."""


class VersionSpace:
    """V = {w : w·e ≥ 0 for each example e}, seen from the examples' widest separator `center`.

    Write a point as (h, q): its product with `center`, in units of the margin, and its other d − 1
    coordinates. A member of V is then a vector u, which says the sign of h − q·u. The program finds
    the most that q·u can be, as the least Σλᵢhᵢ with Σλᵢqᵢ = q and λ ≥ 0 over the examples. These
    units keep it well scaled however small V is, and only its right side changes with the point.

    Two shortcuts are sound and spare most programs: a point is in DIS if two known members differ
    on it, and it is not if a box around V agrees on it.
    """

    @solving()
    def __init__(self, examples: Floats, center: Floats) -> None:
        import pulp

        self._margin = float((examples @ center).min())
        across = np.linalg.qr(center[:, None], mode="complete").Q[:, 1:]
        self._frame = np.column_stack([center / self._margin, across])
        self._axes = np.arange(len(center) - 1, dtype=np.int32)
        self._members = np.zeros((1, len(self._axes)))

        heights, *sides = (examples @ self._frame).T.tolist()
        program = pulp.LpProblem("dis", pulp.LpMinimize)
        multipliers = [program.add_variable(f"e{i}", 0) for i in range(len(examples))]
        program += weighted(multipliers, heights)
        for axis, side in enumerate(sides):
            program += weighted(multipliers, side) == 0, f"axis{axis}"
        self._model = start(program)
        reaches = [max(self._reach(q), self._reach(-q)) for q in np.eye(len(self._axes))]
        self._box = BOX_SLACK * np.array(reaches)

    @property
    def width(self) -> float:
        """DIS(V) lies in the band |center·x| ≤ width."""
        return min(self._margin * float(np.linalg.norm(self._box)), 1.0)

    def may_disagree(self, points: Floats) -> Mask:
        """The points that the box cannot settle. They include all of DIS(V) and its boundary."""
        placed = np.abs(points @ self._frame)
        return np.asarray(placed[:, 0] <= np.maximum(placed[:, 1:], 1e-300) @ self._box)

    def disagrees(self, point: Floats) -> bool:
        """Whether a point is in DIS(V)."""
        placed = point @ self._frame
        return self._can_err(placed) and self._can_err(-placed)

    @solving()
    def add(self, example: Floats) -> None:
        """Keep the members that fit one more example."""
        placed = example @ self._frame
        self._model.addCol(placed[0], 0, np.inf, len(self._axes), self._axes, placed[1:])
        self._members = self._members[self._members @ placed[1:] <= placed[0]]

    def _can_err(self, placed: Floats) -> bool:
        height, side = placed[0], placed[1:]
        return bool((self._members @ side > height).any() or self._reach(side) > height)

    @solving()
    def _reach(self, side: Floats) -> float:
        """The most that side·u is over V. It is ∞ if the solver finds no optimum, which is safe."""
        from highspy import HighsModelStatus

        self._model.changeRowsBounds(len(self._axes), self._axes, side, side)
        self._model.run()
        if self._model.getModelStatus() != HighsModelStatus.kOptimal:
            return np.inf
        member = np.array(self._model.getSolution().row_dual)
        self._members = np.vstack([self._members, member])
        return float(member @ side)
