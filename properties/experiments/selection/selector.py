"""`select` and `Selector`: the choice of a model, from Python."""

import math
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from itertools import takewhile
from numbers import Integral, Real
from pathlib import Path
from typing import Any, Self

import numpy as np

from impl.arrays import Counts
from impl.selection.race import UNKNOWN, Race
from properties.core.errors import InputError
from properties.core.files import StrPath
from properties.core.numbers import require_probability
from properties.core.seeds import derive_seed
from properties.core.text import counted, listed, quoted
from properties.experiments.selection.answers import AnswersFile
from properties.experiments.selection.result import Progress, Selection, Standing
from properties.problems.conversion import as_written
from properties.problems.pool import Pool, pool_of

BATCH = 20
HISTORY_POINTS = 30
LEAST_ODD_ANSWERS = 8
"""Fewer answers that no model says could be a majority by chance."""


def select(
    predictions: Any,
    oracle: Callable[[Counts], Any],
    *,
    epsilon: float = 0.05,
    delta: float = 0.05,
    seed: int = 0,
    classes: Iterable[object] | None = None,
    batch: int | None = None,
) -> Selection:
    """Name a model whose error on the pool is within ε of the best, with probability 1 − δ.

    predictions: a rows × models array or DataFrame.
    oracle: from an array of row numbers to their labels. It gives None for a row that it skips, and
        is asked about each row at most once.
    classes: the labels that may occur although no model predicts them.
    batch: the most rows in one call of the oracle. By default the batches start at 1, and grow.
    """
    selector = Selector(predictions, epsilon=epsilon, delta=delta, seed=seed, classes=classes)
    selector._consult(oracle, batch)
    return selector.result()


class Selector:
    """`select`, one step at a time: `ask` for rows, and `tell` their labels.

    You may set `epsilon` at any time. It can be pickled, or saved as the command's file of answers.
    """

    def __init__(
        self,
        predictions: Any,
        *,
        epsilon: float = 0.05,
        delta: float = 0.05,
        seed: int = 0,
        classes: Iterable[object] | None = None,
    ) -> None:
        if not isinstance(seed, Integral):
            raise InputError(f"seed must be a whole number, not {quoted(seed)}")
        self.epsilon: float = epsilon
        self._delta: float = require_probability("delta", delta)
        self._seed: int = int(seed)
        self._pool: Pool = (
            predictions if isinstance(predictions, Pool) else pool_of(predictions, classes)
        )
        self._allowed()
        self._race: Race = _race(self._pool, self._delta, self._seed, {})
        self._answers: dict[int, int] = {}
        """The rows in the order in which they were asked, each with its class or UNKNOWN."""

    @classmethod
    def load(cls, path: StrPath, predictions: Any, *, epsilon: float, **settings: Any) -> Self:
        """Go on from a file of answers. The predictions, seed and classes must be the same."""
        if not Path(path).exists():
            raise InputError(f"cannot read {path}: there is no such file")
        selector = cls(predictions, epsilon=epsilon, **settings)
        selector._record(AnswersFile(path, selector._pool, selector._seed).answers())
        return selector

    def save(self, path: StrPath) -> None:
        """Add the rows and labels to a file of answers. No answer in it is lost or changed."""
        AnswersFile(path, self._pool, self._seed).write(self._answers)

    def ask(self, batch: int = BATCH) -> Counts:
        """The next rows to label. There are none when it is done, or if only skipped rows can help.

        A row that has no label is offered again until a later one has one. Then it is skipped.
        """
        _require_batch(batch)
        if self._race.leader(self._allowed())[1]:
            return np.zeros(0, dtype=np.int64)
        waiting = [*takewhile(lambda row: self._answers[row] == UNKNOWN, reversed(self._answers))]
        new = self._new_rows(batch - len(waiting)).tolist() if len(waiting) < batch else []
        return np.array([*waiting[::-1], *new][:batch], dtype=np.int64)

    def tell(self, rows: Any, labels: Any) -> None:
        """Give the labels of any rows, asked for or not. A second label for a row corrects it."""
        places, given = np.atleast_1d(rows), np.atleast_1d(labels)
        if places.size and (places.dtype.kind not in "iu" or places.ndim > 1):
            raise InputError(f"rows must be a list of whole numbers, not {quoted(rows)}")
        if ((places < 0) | (places >= self._pool.rows)).any():
            raise InputError(f"rows are numbered from 0 to {self._pool.rows - 1:,}: {quoted(rows)}")
        if given.shape not in (places.shape, (len(places), 1)):
            raise InputError(f"{counted(len(places), 'row')} got labels of the shape {given.shape}")
        codes = self._pool.codes(given.ravel(), lambda at: f"row {places[at]}")
        self._record(dict(zip(places.tolist(), codes.tolist(), strict=True)))

    def result(self) -> Selection:
        """The leader, and what is proved about it so far."""
        self._require_predicted_answers()
        pool, race, allowed = self._pool, self._race, self._allowed()
        best, done = race.leader(allowed)
        standings = tuple(Standing(*standing) for standing in race.standings(best))
        known = {row: label for row, label in self._answers.items() if label != UNKNOWN}
        classes = list(map(quoted, pool.classes.spellings))
        notes = [*pool.sheet.notes, f"Classes ({len(classes):,}): {listed(classes)}.", *pool.notes]
        return Selection(
            done=done,
            best=best,
            labels=len(known),
            excess_bound=race.excess_bound(best) / pool.rows,
            survivors=tuple(sorted(each.column for each in standings if each.survives)),
            labels_to_go=0 if done else race.rows_to_go(allowed),
            epsilon=float(self.epsilon),
            delta=self._delta,
            seed=self._seed,
            notes=tuple(notes),
            names=tuple(pool.names),
            _pool=pool.sheet.source,
            _rows=pool.rows,
            _standings=standings,
            _certificate=partial(_certificate, pool, self._delta, self._seed, known, best),
            _history=partial(_history, pool, self._delta, self._seed, known, allowed),
        )

    def _consult(self, oracle: Callable[[Counts], Any], batch: int | None) -> None:
        """Ask until it is done, or until only skipped rows could help."""
        if batch is not None:
            _require_batch(batch)
        while not self._race.leader(self._allowed())[1]:
            # A batch may overshoot the end by 1%, or by up to 10% where time matters more.
            asked = len(self._answers)
            size = batch or 1 + int(asked * min(max(asked / 200_000, 0.01), 0.1))
            if not len(rows := self._new_rows(size)):
                return
            self.tell(rows, oracle(rows.copy()))

    def _new_rows(self, most: int) -> Counts:
        rows = self._race.next_rows(self._allowed(), most)
        self._record(dict.fromkeys(rows.tolist(), UNKNOWN))
        return rows

    def _record(self, answers: Mapping[int, int]) -> None:
        changed = {row: label for row, label in answers.items() if self._answers.get(row) != label}
        corrects = any(self._answers.get(row, UNKNOWN) != UNKNOWN for row in changed)
        self._answers |= changed
        if corrects:
            self._race.forget()
        self._race.record(self._answers if corrects else changed)

    def _require_predicted_answers(self) -> None:
        """A word such as "skip" counts against every model alike, which hides their differences."""
        pool, known = self._pool, [label for label in self._answers.values() if label != UNKNOWN]
        odd = [pool.classes.spellings[label] for label in known if label >= pool.predicted]
        if len(odd) >= LEAST_ODD_ANSWERS and 2 * len(odd) > len(known):
            raise InputError(
                f"{len(odd):,} of the {len(known):,} answers are what no model ever says: "
                f"{listed(list(map(quoted, dict.fromkeys(odd))))}. To skip a row, leave its label "
                "empty. If the models have another name for such a class, answer with theirs"
            )

    def _allowed(self) -> int:
        """ε, in rows."""
        if not isinstance(self.epsilon, Real) or not 0 <= float(self.epsilon) < 1:
            raise InputError(f"epsilon must be at least 0 and below 1, not {quoted(self.epsilon)}")
        return math.floor(as_written(float(self.epsilon)) * self._pool.rows)


def _require_batch(batch: Any) -> None:
    if not isinstance(batch, Integral) or int(batch) < 1:
        raise InputError(f"batch must be a whole number above 0, not {quoted(batch)}")


def _race(pool: Pool, delta: float, seed: int, answers: Mapping[int, int]) -> Race:
    race = Race(pool.predictions, delta, derive_seed(seed, "select"))
    race.record(answers)
    return race


def _certificate(
    pool: Pool, delta: float, seed: int, known: Mapping[int, int], best: int
) -> dict[int, float]:
    bounds = _race(pool, delta, seed, known).rival_bounds(best)
    return {column: bound / pool.rows for column, bound in bounds.items()}


def _history(
    pool: Pool, delta: float, seed: int, known: Mapping[int, int], allowed: int
) -> list[Progress]:
    race, answers, done, history = _race(pool, delta, seed, {}), list(known.items()), 0, []
    for labels in (
        np.unique(np.linspace(0, len(known), HISTORY_POINTS).round()).astype(int).tolist()
    ):
        race.record(dict(answers[done:labels]))
        best, done = race.leader(allowed)[0], labels
        survivors = sum(survives for _, _, survives in race.standings(best))
        history.append(Progress(labels, race.excess_bound(best) / pool.rows, survivors))
    return history
