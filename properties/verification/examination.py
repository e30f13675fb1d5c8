"""The search of one `verify`: propose cases, screen them, confirm a suspect, and shrink it.

`Proposer` gives the cases. `CaseSearch.narrow` screens them by successive halving, and after each
round hands its suspects to `Confirmer`, which tests them on fresh seeds and shrinks them. The
numbers below are shares of the work.
"""

import math
import time
from collections.abc import Sequence
from dataclasses import replace

from impl.tilt import Tilt
from properties.core.search import Search
from properties.problems.description import short
from properties.problems.loaded import LoadedProblem
from properties.runtime.workers import Workers
from properties.statistical.search import CaseSearch
from properties.verification import requirements
from properties.verification.cases import Cases
from properties.verification.proposals import SECONDS, Proposer, Records, hardest_first
from properties.verification.setting import Setting
from properties.verification.trials import LearnerTrials

PHASE_CASES, PHASE_CELLS = 40, 60
REPEATED = 200


class Examination:
    def __init__(self, trials: LearnerTrials, search: Search, workers: Workers) -> None:
        self.trials, self.search = trials, search
        self.searcher = CaseSearch(trials, search, SECONDS, workers)
        self.notes: list[str] = []

    def explore(self, cases: Cases, listed: Sequence[LoadedProblem]) -> None:
        """Small problems come first, so that a witness is large only if its fault needs that."""
        propose = Proposer(self.trials, cases, listed, self.search, self.searcher, self.notes)
        small = self._search_small_problems(propose)
        if cases.constructs:
            self._search_large_problems(propose)
        if requirements.PHASES in self.trials.claims:
            self._watch_phases([record.case for record in small])
        self._conclude()

    def _search_small_problems(self, propose: Proposer) -> Records:
        searcher = self.searcher
        propose.lower_delta()
        levels = propose.lower_epsilon(large=False)
        small = [record for level in levels for record in level]
        searcher.narrow(small, 0.16)
        if len(levels) == len(propose.cases.levels) > 1:
            levels += propose.lower_epsilon_further(levels)
        tilted = searcher.screen_tilted(hardest_first(levels), 0.13)
        searcher.narrow(tilted, 0.24)
        return small

    def _search_large_problems(self, propose: Proposer) -> None:
        searcher = self.searcher
        corners = propose.large_epsilon_corners()
        levels = propose.lower_epsilon(large=True)
        goes_further = len(levels) == len(propose.cases.levels) and not searcher.confirmer.refuted
        if goes_further:
            corners += propose.small_epsilon_corners()
        searcher.narrow(corners + [record for level in levels for record in level], 0.04)
        tilted = searcher.screen_tilted(hardest_first([*levels, corners]), 0.04)
        if goes_further and not searcher.confirmer.refuted:
            tilted += searcher.screen_tilted(propose.enlarge_class(), 0.04)
        searcher.narrow(tilted, 0.08)

    def retry(self, setting: Setting, seed: int, tilt: Tilt | None) -> None:
        """Spend a part of the work on one case, beginning with a run that once failed on it."""
        searcher = self.searcher
        saved = searcher.runner.admit([(setting, tilt)], [seed])
        searcher.searched += saved
        searcher.narrow(saved, 0.02)
        searcher.narrow(saved, 0.1)
        plain = searcher.screen([setting], 0.01) if tilt else saved
        searcher.narrow(plain + searcher.screen_tilted(plain, 0.02), 0.08)
        self._conclude()

    def retry_repeating(self, setting: Setting, seed: int) -> None:
        """Repeat runs on one case, at once and when a seed from the clock would have changed."""
        self.searcher.searched += self.searcher.runner.admit([(setting, None)], [seed])
        self.searcher.screen([setting] * math.ceil(REPEATED * self.search.effort), 0.1)
        time.sleep(1)
        self._conclude()

    def _watch_phases(self, settings: list[Setting]) -> None:
        """The exact predicates are slow, so only some runs on tiny problems keep their rounds."""
        exact = (setting.in_fractions() for setting in settings if setting.cells <= PHASE_CELLS)
        tiny = [replace(setting, focus=requirements.PHASES) for setting in exact]
        most = math.ceil(PHASE_CASES * self.search.effort)
        self.searcher.screen(tiny[:: max(1, len(tiny) // most)], 0.04)

    def _conclude(self) -> None:
        searcher, runner = self.searcher, self.searcher.runner
        if not runner.stalled:
            searcher.confirm()
            searcher.measure(0.1)
        searcher.confirm()
        # By now the clock has moved on, and any hidden state has seen many other problems.
        cheap = [r for r in searcher.searched if r.traces and runner.affordable(r, 0.01)]
        runner.repeat(cheap[:REPEATED])
        stopped = [r for r in runner.records if r.totals.stops and r.case.optional and not r.tilt]
        if stopped:
            case, stop = stopped[0].case, stopped[0].totals.stops[0]
            self.notes.append(
                f"{len(stopped):,} of the costliest cases gave no evidence, such as one at "
                f"ε = {short(case.epsilon)} and δ = {short(case.delta)}: {stop.limit}."
            )
        if runner.clocked:
            self.notes.append(
                "Runs took far longer than their count of calls suggests, so the clock cut the "
                "search short. The same seed may search further on a faster machine."
            )
