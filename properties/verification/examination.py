"""The plan of one `verify`: which cases get how much of the work, and in what order."""

import math
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from properties.core.search import Search
from properties.problems.loaded import LoadedProblem
from properties.runtime.workers import Workers
from properties.statistical.runner import Record
from properties.statistical.search import CaseSearch
from properties.verification import duties
from properties.verification.cases import Cases
from properties.verification.setting import Setting
from properties.verification.trials import LearnerTrials

SECONDS = 36
"""The counted seconds of a search at effort 1. A cheap learner takes about a third of that."""
SMALL_CASES, LARGE_CASES, PHASE_CASES = 110, 25, 40
"""At most so many at effort 1; the first two for each level of ε."""
PHASE_CELLS = 60
REPEATED = 200
GROWTH = 16
"""A run at the next level of ε may cost this many times more, as 1/ε² would."""
DEAREST_RUN = 0.04
"""The share of the work that one run may be expected to take."""


class Examination:
    """Small problems come first, so that a witness is small unless its fault needs a large one."""

    def __init__(self, trials: LearnerTrials, search: Search, workers: Workers) -> None:
        self.trials, self.search = trials, search
        self.searcher = CaseSearch(trials, search, SECONDS, workers)
        self.notes: list[str] = []

    def explore(self, cases: Cases, listed: Sequence[LoadedProblem]) -> None:
        small = self._descend(cases, listed, SMALL_CASES, 0.17, large=False)
        self.searcher.pursue(small, 0.5 if cases.constructs else 0.7)
        if cases.constructs:
            self.searcher.pursue(self._descend(cases, (), LARGE_CASES, 0.08, large=True), 0.17)
        if duties.PHASES in self.trials.claims:
            self._watch_phases([record.case for record in small])
        self._conclude()

    def retry(self, setting: Setting, seed: int) -> None:
        """Spend a part of the work on one case, beginning with a seed on which it once failed."""
        self.searcher.searched += self.searcher.runner.admit([setting], [seed])
        self.searcher.pursue(self.searcher.searched, 0.02)
        self.searcher.pursue(self.searcher.searched, 0.15)
        self._conclude()

    def retry_repeating(self, setting: Setting, seed: int) -> None:
        """Repeat runs on one case, at once and when a seed from the clock would have changed."""
        self.searcher.searched += self.searcher.runner.admit([setting], [seed])
        self.searcher.screen([setting] * math.ceil(REPEATED * self.search.effort), 0.1)
        time.sleep(1)
        self._conclude()

    def _descend(
        self,
        cases: Cases,
        listed: Sequence[LoadedProblem],
        most: int,
        share: float,
        *,
        large: bool,
    ) -> list[Record[Setting]]:
        """Screen level after level, for as long as the next one looks affordable."""
        records: list[Record[Setting]] = []
        most = math.ceil(most * self.search.effort * 6 / len(cases.levels))
        for level in cases.levels:
            offered = islice(cases.at(level, listed, self.search.seed, large=large), most)
            screened = self.searcher.screen(self._valid(offered), share / len(cases.levels))
            records += screened
            if self.searcher.runner.stalled:
                break
            if level is not cases.levels[-1] and not self._can_afford_more(screened):
                self.notes.append(
                    f"{'On large problems, ' * large}ε stopped near {min(level)}, since runs at a "
                    "smaller ε would take too long. More effort goes further."
                )
                break
        return records

    def _valid(self, settings: Iterator[Setting]) -> Iterator[Setting]:
        """Without repeats, and without a construction that rounding took out of the model."""
        seen: set[object] = set()
        for setting in settings:
            key = (setting.problem_key, setting.epsilon, setting.delta)
            if key not in seen and (not setting.recipe or setting.lies_in(self.trials.model)):
                seen.add(key)
                yield setting

    def _can_afford_more(self, screened: list[Record[Setting]]) -> bool:
        ended = [record for record in screened if not record.totals.stops]
        dearest = DEAREST_RUN * SECONDS * max(1, self.search.effort) / GROWTH
        longest = self.trials.max_calls / GROWTH / 2
        return bool(ended) and all(r.price <= dearest and r.totals.calls <= longest for r in ended)

    def _watch_phases(self, settings: list[Setting]) -> None:
        """The exact predicates are slow, so only some runs on tiny problems keep their rounds."""
        exact = (setting.in_fractions() for setting in settings if setting.cells <= PHASE_CELLS)
        tiny = [replace(setting, focus=duties.PHASES) for setting in exact]
        most = math.ceil(PHASE_CASES * self.search.effort)
        self.searcher.screen(tiny[:: max(1, len(tiny) // most)], 0.05)

    def _conclude(self) -> None:
        searcher = self.searcher
        searcher.survey(0.06)
        searcher.settle()
        # By now the clock has moved on, and any hidden state has seen many other problems.
        cheap = [r for r in searcher.searched if r.traces and searcher.runner.affordable(r, 0.01)]
        if not searcher.runner.stalled:
            searcher.runner.repeat(cheap[:REPEATED])
        if searcher.runner.clocked:
            self.notes.append(
                "Runs took far longer than their count of calls suggests, so the clock cut the "
                "search short. The same seed may search further on a faster machine."
            )
