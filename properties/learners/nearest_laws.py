"""The floor with no assumption on the noise, by cutting planes. See docs/proofs/floor.md.

A *plan* is a mean number of labels at each point. Each round finds the rivals that the plan tests
least, and for each the alternative that is hardest to tell from the truth under that plan. A linear
program then gives the cheapest plan that tells all alternatives so far, and its dual the floor.
"""

import math
from collections.abc import Callable
from contextlib import suppress

import numpy as np

from impl.arrays import Counts, Floats, Mask
from impl.assumption import Assumption
from impl.classes.base import rough_distances
from impl.learners.betting.bets import Standing, best_bets
from impl.learners.betting.wealth import break_even
from impl.lp import Solver, SolverError, solving
from impl.problem import Problem
from impl.task import Conditions, Task
from properties.learners.alternatives import SLACK, answer_test, divergence_row, slack

MOST_CELLS, MOST_ROWS = 600, 220
"""Of the program. Points that all rivals so far treat alike make one cell."""
MARGIN_BINS, HALVINGS = 12, 15
RIVALS_A_ROUND, ALIKE, ANSWERS = 30, 0.3, 4
STEP = 0.16
"""The plan moves only so far towards the program's, which would swing from round to round."""
WORK = 10**8
"""Of all the programs together, as entries times rows. It is about a second."""
STALL, STALL_ROUNDS = 1.006, 4


def by_nearest_laws(problem: Problem, epsilon: float, delta: float, rounds: int) -> float:
    search, floors = _Search(problem, epsilon, delta), [0.0]
    with suppress(SolverError):
        for _ in range(rounds):
            search.add_alternatives()
            if not search.rows:
                break
            floors.append(max(floors[-1], search.solve()))
            has_stalled = (
                len(floors) > STALL_ROUNDS and floors[-1] <= STALL * floors[-1 - STALL_ROUNDS]
            )
            if has_stalled or search.work > WORK:
                break
    return floors[-1]


class _Search:
    def __init__(self, problem: Problem, epsilon: float, delta: float) -> None:
        self._problem, self._epsilon, self._delta = problem, epsilon, delta
        self._task = Task(problem, Conditions(Assumption()), 0)
        self._star = problem.hypotheses.row(problem.best)
        self._agreement = np.where(self._star > 0, problem.positive, 1 - problem.positive)
        self._agreement = self._agreement.clip(1e-9, 1 - 1e-9)
        self._distances = problem.hypotheses.distances(self._star, problem.mass)
        self._good = problem.excess_errors <= epsilon + SLACK
        self._open = ~self._good
        self._answers: dict[int, None] = {problem.best: None}
        """The good answers that were hardest to beat, the latest last."""
        self._is_alternative, self._solver = answer_test(problem, epsilon), Solver()
        # At first a point gets labels in inverse proportion to its nearest rival's distance.
        nearest = np.where(self._open, self._distances, 1)
        nearest = problem.hypotheses.least_dissent(self._star, nearest).clip(epsilon, 1)
        scales = np.round(np.log2(nearest))
        self._density = 2**-scales / (2**-scales @ problem.mass)
        """The plan, over the mass. It sums to 1 against the mass, and is even in each cell."""
        margins = 2 * self._agreement - 1
        bins = np.sign(margins) * np.round(MARGIN_BINS * np.log2(1 + np.abs(margins) / epsilon))
        self._cells = _numbered(np.where(problem.mass > 0, 100 * bins + scales, np.inf))
        self.rows: list[Floats] = []
        self.work = 0

    def add_alternatives(self) -> None:
        """For the rivals that the plan tests least, of which no two are much alike."""
        tested, added = self._how_well_tested(), 0
        for _ in range(3 * RIVALS_A_ROUND):
            tested[~self._open] = np.inf
            if added == RIVALS_A_ROUND or tested[rival := int(tested.argmin())] == np.inf:
                return
            if self._add_alternative(rival):
                added += 1
                tested[self._distances_from(rival) <= ALIKE * self._distances[rival]] = np.inf
            tested[rival] = np.inf

    def _how_well_tested(self) -> Floats:
        """A rival must beat each good answer. `betting` knows how fast the labels would deny it."""
        tested, problem = np.zeros(len(self._open)), self._problem
        for answer in list(self._answers)[-ANSWERS:] if self._open.any() else ():
            labels = problem.hypotheses.row(answer)
            agreement = np.where(labels == self._star, self._agreement, 1 - self._agreement)
            known = labels, agreement, self._distances_from(answer), self._open.astype(float)
            standing = Standing(self._task, self._epsilon, *known, None)
            growth = best_bets(standing, self._density * problem.mass, overshoot=0).growth
            tested[self._open] = np.maximum(tested[self._open], growth)
        return tested

    def _distances_from(self, hypothesis: int) -> Floats:
        hypotheses = self._problem.hypotheses
        return rough_distances(hypotheses, hypotheses.row(hypothesis), self._problem.mass)

    def _note_best_answer(self, law: Floats) -> int:
        """The answer, of those that are good for the truth, that does best under another law."""
        errors = self._problem.hypotheses.positive_sums(self._problem.mass * (1 - 2 * law))
        answer = int(np.where(self._good, errors, np.inf).argmin())
        self._answers[answer] = self._answers.pop(answer, None)
        return answer

    def _add_alternative(self, rival: int) -> bool:
        problem = self._problem
        differs: Mask = (problem.hypotheses.row(rival) != self._star) & (problem.mass > 0)
        at = np.flatnonzero(differs)
        agreement, ratios, is_plus = self._agreement[at], 1 / self._density[at], self._star[at] > 0

        def nearest(bets: Floats | float) -> Floats:
            """The law under which a bet is fair is the nearest one with its gap."""
            fair, law = break_even(agreement, bets * ratios), problem.positive.copy()
            law[at] = np.where(is_plus, fair, 1 - fair)
            return law

        low, high = self._epsilon * self._density[at].min() / 4, 1e4 * self._density[at].max()
        if not self._is_alternative(nearest(high)):
            # No rival within ε of that answer can beat it by more.
            answer = self._note_best_answer(nearest(high))
            self._open &= self._distances_from(answer) > self._epsilon + slack(problem)
            self._open[rival] = False
            return False
        bet = self._least(nearest, low, high, HALVINGS)
        answer = self._note_best_answer(law := nearest(bet))
        # Where that answer sides with the rival, the labels need only move enough to beat h*.
        if (shared := (problem.hypotheses.row(answer) != self._star)[at]).any():

            def eased(less: float) -> Floats:
                return nearest(np.where(shared, less, bet))

            law = eased(self._least(eased, bet / 100, bet, HALVINGS // 2))
        row = np.zeros(len(differs))
        row[at] = divergence_row(problem.positive[at], law[at], self._delta)
        if np.isfinite(row).all() and row.any():
            self.rows.append(row)
            if (cells := _numbered(2 * self._cells + differs)).max() < MOST_CELLS:
                self._cells = cells
        return True

    def _least(
        self, law_at: Callable[[float], Floats], low: float, high: float, halvings: int
    ) -> float:
        """About the least bet that gives an alternative, given that `high` does."""
        for _ in range(halvings):
            middle = math.sqrt(low * high)
            low, high = (low, middle) if self._is_alternative(law_at(middle)) else (middle, high)
        return high

    def solve(self) -> float:
        """The floor that the rows give. It moves the plan, and drops rows that do not bind."""
        table, order = np.array(self.rows), self._cells.argsort(kind="stable")
        starts = np.flatnonzero(np.diff(self._cells[order], prepend=-1))
        worth = np.maximum.reduceat(table[:, order], starts, axis=1)
        self.work += int(np.count_nonzero(worth)) * len(worth)
        scales = worth.max(axis=1)
        limits = [(column.nonzero()[0], column[column > 0]) for column in (worth.T / scales)]
        with solving():
            weights, labels = self._solver.maximize(
                scales.min() / scales, np.full(len(table), np.inf), limits, np.ones(len(limits))
            )
        if not (weights.any() and labels.any()):
            return 0.0
        masses = np.bincount(self._cells, self._problem.mass)
        density = (labels / labels.sum() / np.where(masses > 0, masses, 1))[self._cells]
        self._density += STEP * (density - self._density)
        spare = np.where(weights > 0, 0, worth @ labels)
        self.rows = [self.rows[row] for row in np.sort(spare.argsort()[:MOST_ROWS])]
        # The solver is not trusted: any multipliers give a bound, by weak duality.
        multipliers = weights / scales
        return float(multipliers.sum() / (multipliers @ table).max())


def _numbered(keys: Floats | Counts) -> Counts:
    return np.unique(keys, return_inverse=True)[1]
