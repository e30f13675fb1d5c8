"""The race among models: who leads, what is proved, and which rows to ask about next."""

import math
from collections.abc import Mapping

import numpy as np

from impl.arrays import Counts, Mask
from impl.selection.betting import Comparison
from impl.selection.order import Classes, agreement, random_order, row_weights

UNKNOWN = -1
CONTENDERS = 3
"""This many of the models with the fewest mistakes may end the race."""


class Race:
    """Models that predict alike count once, as the first of them. Excess errors are in rows.

    Inside, models are sorted by their predictions and rows are in the random order.
    """

    def __init__(
        self, predictions: Classes, delta: float, seed: int, weights: Counts | None = None
    ) -> None:
        columns: dict[bytes, list[int]] = {}
        for position, model in enumerate(predictions):
            columns.setdefault(model.astype(model.dtype.newbyteorder(">")).tobytes(), []).append(
                position
            )
        self._columns = [columns[key] for key in sorted(columns)]
        distinct = predictions[[same[0] for same in self._columns]]
        self._agreements = agreement(distinct)
        self.weights = row_weights(distinct, self._agreements) if weights is None else weights
        self.order = random_order(self.weights, seed)
        self._place = np.argsort(self.order)
        self._predictions = distinct.take(self.order, axis=1)
        self._nats = math.log(max(len(distinct) - 1, 1)) - math.log(delta)
        self._sizes: dict[tuple[int, int], int] = {}
        self.forget()

    def forget(self) -> None:
        """Go back to the start, with no row asked about."""
        models, rows = self._predictions.shape
        self._labels = np.full(rows, UNKNOWN)
        self._is_asked = np.zeros(rows, dtype=bool)
        self._mistakes = np.zeros(models, dtype=np.int64)
        self._horizon = 0
        self._cleared: dict[tuple[int, int], Mask] = {}
        """For a model and an allowed excess, the rivals that are shown not to beat it by more."""

    def record(self, answers: Mapping[int, int]) -> None:
        """Take the labels of rows that had none. An UNKNOWN one is not asked about again."""
        rows, labels = (np.fromiter(part, np.int64) for part in (answers, answers.values()))
        places, is_known = self._place[rows], labels != UNKNOWN
        self._is_asked[places], self._labels[places] = True, labels
        self._mistakes += (self._predictions[:, places[is_known]] != labels[is_known]).sum(axis=1)
        self._horizon = max(self._horizon, int(places[is_known].max(initial=-1)) + 1)

    def leader(self, allowed: int) -> tuple[int, bool]:
        """The leading column, and whether it is shown to be within `allowed` of the best."""
        ranking = self._ranking()
        for model in ranking[:CONTENDERS]:
            if all(self._is_cleared(model, rival, allowed) for rival in ranking):
                return self._columns[model][0], True
        return self._columns[ranking[0]][0], False

    def next_rows(self, allowed: int, most: int) -> Counts:
        """The first rows not yet asked where the leader differs from a rival that may beat it."""
        ranking = self._ranking()
        leader, cleared = ranking[0], self._cleared_rivals(ranking[0], allowed)
        while True:
            places = self._disputed(leader, ~cleared, most)
            differs = self._predictions[:, places] != self._predictions[leader, places]
            # Tests are dear, and one rival that is not cleared is reason enough to ask.
            lacks_reason = np.ones(len(places), dtype=bool)
            for rival in (rival for rival in ranking if not cleared[rival]):
                if not lacks_reason.any():
                    break
                matters = (differs[rival] & lacks_reason).any()
                if matters and not self._is_cleared(leader, rival, allowed):
                    lacks_reason &= ~differs[rival]
            if not lacks_reason.any():
                return self.order[places]

    def excess_bound(self, column: int) -> int:
        """The most mistakes that this model can make beyond those of the best."""
        model, bound = self._model(column), 0
        for rival in self._ranking():
            bound = self._comparison(model, rival).bound(self._nats, bound)
        return bound

    def rival_bounds(self, column: int) -> dict[int, int]:
        """For each column, the most mistakes that this model can make beyond it, if it is best."""
        model, bounds = self._model(column), dict[int, int]()
        for rival, same in enumerate(self._columns):
            bounds |= dict.fromkeys(same, self._comparison(model, rival).bound(self._nats))
        return bounds

    def standings(self, column: int) -> list[tuple[int, int, bool]]:
        """Each column, its mistakes so far, and whether it may be better than this one, or tie."""
        model, found = self._model(column), []
        for rival in self._ranking():
            survives = not self._comparison(model, rival).rejects(0, self._nats)
            found += [(same, int(self._mistakes[rival]), survives) for same in self._columns[rival]]
        return found

    def rows_to_go(self, allowed: int) -> int:
        """A guess, by the normal approximation, at the labels that the leader still needs."""
        ranking, needed = self._ranking(), np.zeros(len(self._labels), dtype=bool)
        leader = ranking[0]
        for rival in (r for r in ranking if not self._is_cleared(leader, r, allowed)):
            places = np.flatnonzero(self._predictions[leader] != self._predictions[rival])
            known = np.count_nonzero(self._labels[places] != UNKNOWN)
            # Before any label, a rival is taken to lose three disputes in five.
            lead = (self._mistakes[rival] - self._mistakes[leader] + 4) / (known + 20)
            endless = 2 * (self._nats + 1) / (lead + (allowed + 1) / len(places)) ** 2
            needed[places[: max(known + 1, round(1 / (1 / endless + 1 / len(places))))]] = True
        return int(np.count_nonzero(needed & (self._labels == UNKNOWN)))

    def _ranking(self) -> list[int]:
        ranked: list[int] = np.lexsort((-self._agreements, self._mistakes)).tolist()
        return ranked

    def _model(self, column: int) -> int:
        return next(model for model, same in enumerate(self._columns) if column in same)

    def _cleared_rivals(self, model: int, allowed: int) -> Mask:
        return self._cleared.setdefault((model, allowed), np.zeros(len(self._columns), dtype=bool))

    def _is_cleared(self, model: int, rival: int, allowed: int) -> bool:
        # More labels never undo a rejection.
        cleared = self._cleared_rivals(model, allowed)
        if not cleared[rival]:
            cleared[rival] = self._comparison(model, rival).rejects(allowed + 1, self._nats)
        return bool(cleared[rival])

    def _comparison(self, model: int, rival: int) -> Comparison:
        own, other = self._predictions[model], self._predictions[rival]
        if (model, rival) not in self._sizes:
            self._sizes[model, rival] = int(np.count_nonzero(own != other))
        places = np.flatnonzero(own[: self._horizon] != other[: self._horizon])
        labels = self._labels[places]
        scores = np.where(labels == UNKNOWN, 0, 1 + (labels == own[places]))
        scores -= labels == other[places]
        return Comparison(self._sizes[model, rival], scores, self.weights[self.order[places]])

    def _disputed(self, leader: int, rivals: Mask, most: int) -> Counts:
        """The first places not yet asked about where one of the rivals differs from the leader."""
        found, start, width = np.zeros(0, dtype=np.int64), int(self._is_asked.argmin()), 4 * most
        while len(found) < most and start < len(self._labels):
            stretch = slice(start, start + max(width, self._horizon - start + width))
            differs = self._predictions[rivals, stretch] != self._predictions[leader, stretch]
            is_new = differs.any(axis=0) & ~self._is_asked[stretch]
            found, start, width = (
                np.append(found, start + is_new.nonzero()[0]),
                stretch.stop,
                8 * width,
            )
        return found[:most]
