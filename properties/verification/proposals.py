"""Propose the cases of one `verify`, as far in ε, δ and size as the learner can afford.

Each case is run once as it is proposed, and that run's cost decides whether to go further.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import islice
from statistics import median

from properties.core.search import Search
from properties.problems.description import short
from properties.problems.loaded import LoadedProblem
from properties.statistical.runner import Record
from properties.statistical.search import CaseSearch
from properties.verification.cases import LARGE_EPSILONS, SMALL_DELTAS, SMALL_EPSILONS, Cases
from properties.verification.setting import Setting
from properties.verification.trials import LearnerTrials

Records = list[Record[Setting]]

SECONDS = 32
"""The counted seconds of a search at effort 1. A cheap learner takes less than that."""
SMALL_CASES, LARGE_CASES, FINE_CASES = 90, 18, 18
"""At most so many for each level of ε, at effort 1."""
GROWTH = 16
"""A run at the next level of ε may cost this many times more, as 1/ε² would."""
COSTLIEST_RUN = 0.04
"""The share of the work that one run may be expected to take."""


@dataclass
class Proposer:
    trials: LearnerTrials
    cases: Cases
    listed: Sequence[LoadedProblem]
    search: Search
    searcher: CaseSearch[Setting]
    notes: list[str] = field(default_factory=list)
    """Where it had to stop."""

    def lower_delta(self) -> None:
        """Find how small a δ the learner can afford, on a few easy cases."""
        if self.cases.only_delta:
            return
        easy = list(
            self._valid(
                islice(self.cases.at(self.cases.levels[0], self.listed, self.search.seed), 4)
            )
        )
        costs: list[Records] = []
        for delta in (Fraction(1, 10), Fraction(1, 1000), *SMALL_DELTAS):
            if len(costs) > 1 and not self._can_afford(costs[-1], _growth(*costs[-2:]) ** 1.5):
                self._note_stop(f"δ stopped at {short(self.cases.least_delta)}", "a smaller δ")
                return
            settings = [replace(case, delta=delta, optional=delta in SMALL_DELTAS) for case in easy]
            costs.append(self.searcher.screen(settings, 0.01))
            if delta in SMALL_DELTAS and not any(record.totals.stops for record in costs[-1]):
                self.cases.small_deltas += (delta,)

    def lower_epsilon(self, *, large: bool) -> list[Records]:
        """Screen level after level, for as long as the next one looks affordable."""
        levels: list[Records] = []
        most, share, listed = (LARGE_CASES, 0.05, ()) if large else (SMALL_CASES, 0.13, self.listed)
        most = math.ceil(most * self.search.effort * 6 / len(self.cases.levels))
        for level in self.cases.levels:
            offered = islice(self.cases.at(level, listed, self.search.seed, large=large), most)
            levels.append(
                self.searcher.screen(self._valid(offered), share / len(self.cases.levels))
            )
            if self.searcher.runner.stalled:
                break
            if level is not self.cases.levels[-1] and not self._can_afford(levels[-1], GROWTH):
                where = "On large problems, ε" if large else "ε"
                self._note_stop(f"{where} stopped near {min(level)}", "a smaller ε")
                break
        return levels

    def lower_epsilon_further(self, levels: list[Records]) -> list[Records]:
        """Go down by powers of ten, expecting the cost to grow as it did in the last step."""
        further: list[Records] = []
        before, last = levels[-3], levels[-1]
        for epsilon in SMALL_EPSILONS:
            has_stopped = any(record.totals.stops for record in last)
            if has_stopped or not self._can_afford(last, 2 * _growth(before, last)):
                self._note_stop(f"ε stopped near {short(10 * epsilon)}", "a smaller ε")
                break
            most = math.ceil(FINE_CASES * self.search.effort)
            offered = islice(self.cases.at((epsilon,), self.listed, self.search.seed), most)
            before, last = last, self.searcher.screen(self._valid(offered), 0.01)
            further.append(last)
        return further

    def enlarge_class(self) -> Records:
        """Screen classes of about 10,000 hypotheses, at an ε at which runs are still short."""
        ended, least = self._ended, self._least_epsilon
        epsilon = self.cases.only_epsilon or min(
            max(10 * least, SMALL_EPSILONS[0]), Fraction(1, 20)
        )
        reads_table = any(record.totals.reads_table for record in ended)
        return self.searcher.screen(
            self.cases.with_many_hypotheses(epsilon, reads_table=reads_table), 0.06
        )

    def large_epsilon_corners(self) -> Records:
        epsilons = (self.cases.only_epsilon,) if self.cases.only_epsilon else LARGE_EPSILONS
        return self.searcher.screen(self._valid(self.cases.corners(epsilons)), 0.02)

    def small_epsilon_corners(self) -> Records:
        """At the least ε that was reached. With the other extremes it may cost too much."""
        corners = () if self.cases.only_epsilon else self.cases.corners((self._least_epsilon,))
        optional = (replace(case, optional=True) for case in corners)
        return self.searcher.screen(self._valid(optional), 0.02)

    @property
    def _ended(self) -> Records:
        return [r for r in self.searcher.searched if not (r.tilt or r.totals.stops)]

    @property
    def _least_epsilon(self) -> Fraction:
        return min((record.case.epsilon for record in self._ended), default=Fraction(1, 10))

    def _valid(self, settings: Iterator[Setting]) -> Iterator[Setting]:
        """Without repeats, and without a construction that rounding took out of the model."""
        seen: set[object] = set()
        for setting in settings:
            key = (setting.problem_key, setting.epsilon, setting.delta)
            if key not in seen and (not setting.recipe or setting.lies_in(self.trials.model)):
                seen.add(key)
                yield setting

    def _can_afford(self, screened: Records, growth: float) -> bool:
        """Whether runs that cost so many times as much as these are short enough."""
        ended = [record for record in screened if not record.totals.stops]
        costliest = COSTLIEST_RUN * SECONDS * max(1, self.search.effort) / growth
        longest = self.trials.max_calls / growth / 2
        return bool(ended) and all(
            r.price <= costliest and r.totals.calls <= longest * r.totals.runs for r in ended
        )

    def _note_stop(self, what: str, further: str) -> None:
        self.notes.append(
            f"{what}, since runs at {further} would take too long. More effort goes further."
        )


def _growth(before: Records, after: Records) -> float:
    """How much costlier the runs of one step were than those of the step before."""
    costs = [[r.price for r in records if not r.totals.stops] for records in (before, after)]
    return (
        max(1, max(costs[1]) / max(costs[0]), median(costs[1]) / median(costs[0]))
        if all(costs)
        else GROWTH
    )


def hardest_first(levels: Sequence[Records]) -> Records:
    """The levels take turns, from a moderate ε outwards, and each begins with its classic cases."""
    places = {
        record: (place * (1 if record.case.is_classic else 2), abs(depth - len(levels) / 3))
        for depth, level in enumerate(levels)
        for place, record in enumerate(level)
    }
    return sorted(places, key=places.__getitem__)
