"""The plan of one `verify`: which cases get how much of the work, and in what order."""

import math
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import islice
from statistics import median

from impl.tilt import Tilt
from properties.core.search import Search
from properties.problems.description import short
from properties.problems.loaded import LoadedProblem
from properties.runtime.workers import Workers
from properties.statistical.runner import Record
from properties.statistical.search import CaseSearch
from properties.verification import duties
from properties.verification.cases import SMALL_DELTAS, SMALL_EPSILONS, Cases
from properties.verification.setting import Setting
from properties.verification.trials import LearnerTrials

Records = list[Record[Setting]]

SECONDS = 32
"""The counted seconds of a search at effort 1. A cheap learner takes less than that."""
SMALL_CASES, LARGE_CASES, FINE_CASES, PHASE_CASES = 90, 18, 18, 40
"""At most so many at effort 1; the first three for each level of ε."""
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
        searcher = self.searcher
        self._lower_delta(cases, listed)
        levels = self._lower_epsilon(cases, listed, SMALL_CASES, 0.13, large=False)
        small = [record for level in levels for record in level]
        searcher.pursue(small, 0.17 if self.trials.can_tilt(small) else 0.6)
        if len(levels) == len(cases.levels) > 1:
            levels += self._lower_epsilon_further(cases, listed, levels)
        searcher.pursue(searcher.screen_tilted(_hardest_first(levels), 0.13), 0.25)
        if cases.constructs:
            large = self._lower_epsilon(cases, (), LARGE_CASES, 0.05, large=True)
            searcher.pursue([record for level in large for record in level], 0.05)
            tilted = searcher.screen_tilted(_hardest_first(large), 0.04)
            if len(large) == len(cases.levels) and not searcher.confirmer.refuted:
                tilted += searcher.screen_tilted(self._enlarge_class(cases), 0.04)
            searcher.pursue(tilted, 0.08)
        if duties.PHASES in self.trials.claims:
            self._watch_phases([record.case for record in small])
        self._conclude()

    def retry(self, setting: Setting, seed: int, tilt: Tilt | None) -> None:
        """Spend a part of the work on one case, beginning with a run that once failed on it."""
        searcher = self.searcher
        saved = searcher.runner.admit([(setting, tilt)], [seed])
        searcher.searched += saved
        searcher.pursue(saved, 0.02)
        searcher.pursue(saved, 0.1)
        plain = searcher.screen([setting], 0.01) if tilt else saved
        searcher.pursue(plain + searcher.screen_tilted(plain, 0.02), 0.08)
        self._conclude()

    def retry_repeating(self, setting: Setting, seed: int) -> None:
        """Repeat runs on one case, at once and when a seed from the clock would have changed."""
        self.searcher.searched += self.searcher.runner.admit([(setting, None)], [seed])
        self.searcher.screen([setting] * math.ceil(REPEATED * self.search.effort), 0.1)
        time.sleep(1)
        self._conclude()

    def _lower_delta(self, cases: Cases, listed: Sequence[LoadedProblem]) -> None:
        """Find how small a δ the learner can afford, on a few easy cases."""
        if cases.only_delta:
            return
        easy = list(self._valid(islice(cases.at(cases.levels[0], listed, self.search.seed), 4)))
        costs: list[Records] = []
        for delta in (Fraction(1, 10), Fraction(1, 1000), *SMALL_DELTAS):
            if len(costs) > 1 and not self._can_afford(costs[-1], _growth(*costs[-2:]) ** 1.5):
                self._note_stop(f"δ stopped at {short(cases.least_delta)}", "a smaller δ")
                return
            settings = [replace(case, delta=delta, optional=delta in SMALL_DELTAS) for case in easy]
            costs.append(self.searcher.screen(settings, 0.01))
            if delta in SMALL_DELTAS and not any(record.totals.stops for record in costs[-1]):
                cases.small_deltas += (delta,)

    def _lower_epsilon(
        self, cases: Cases, listed: Sequence[LoadedProblem], most: int, share: float, *, large: bool
    ) -> list[Records]:
        """Screen level after level, for as long as the next one looks affordable."""
        levels: list[Records] = []
        most = math.ceil(most * self.search.effort * 6 / len(cases.levels))
        for level in cases.levels:
            offered = islice(cases.at(level, listed, self.search.seed, large=large), most)
            levels.append(self.searcher.screen(self._valid(offered), share / len(cases.levels)))
            if self.searcher.runner.stalled:
                break
            if level is not cases.levels[-1] and not self._can_afford(levels[-1], GROWTH):
                where = "On large problems, ε" if large else "ε"
                self._note_stop(f"{where} stopped near {min(level)}", "a smaller ε")
                break
        return levels

    def _lower_epsilon_further(
        self, cases: Cases, listed: Sequence[LoadedProblem], levels: list[Records]
    ) -> list[Records]:
        """Go down by powers of ten, expecting the cost to grow as it did in the last step."""
        further: list[Records] = []
        before, last = levels[-3], levels[-1]
        for epsilon in SMALL_EPSILONS:
            has_stopped = any(record.totals.stops for record in last)
            if has_stopped or not self._can_afford(last, 2 * _growth(before, last)):
                self._note_stop(f"ε stopped near {short(10 * epsilon)}", "a smaller ε")
                break
            most = math.ceil(FINE_CASES * self.search.effort)
            offered = islice(cases.at((epsilon,), listed, self.search.seed), most)
            before, last = last, self.searcher.screen(self._valid(offered), 0.01)
            further.append(last)
        return further

    def _enlarge_class(self, cases: Cases) -> Records:
        """Screen classes of about 10,000 hypotheses, at an ε at which runs are still short."""
        ended = [r for r in self.searcher.searched if not (r.tilt or r.totals.stops)]
        least = min((record.case.epsilon for record in ended), default=Fraction(1, 10))
        epsilon = cases.only_epsilon or min(max(10 * least, SMALL_EPSILONS[0]), Fraction(1, 20))
        reads_table = any(record.totals.reads_table for record in ended)
        return self.searcher.screen(
            cases.with_many_hypotheses(epsilon, reads_table=reads_table), 0.06
        )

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
        dearest = DEAREST_RUN * SECONDS * max(1, self.search.effort) / growth
        longest = self.trials.max_calls / growth / 2
        return bool(ended) and all(
            r.price <= dearest and r.totals.calls <= longest * r.totals.runs for r in ended
        )

    def _note_stop(self, what: str, further: str) -> None:
        self.notes.append(
            f"{what}, since runs at {further} would take too long. More effort goes further."
        )

    def _watch_phases(self, settings: list[Setting]) -> None:
        """The exact predicates are slow, so only some runs on tiny problems keep their rounds."""
        exact = (setting.in_fractions() for setting in settings if setting.cells <= PHASE_CELLS)
        tiny = [replace(setting, focus=duties.PHASES) for setting in exact]
        most = math.ceil(PHASE_CASES * self.search.effort)
        self.searcher.screen(tiny[:: max(1, len(tiny) // most)], 0.04)

    def _conclude(self) -> None:
        searcher, runner = self.searcher, self.searcher.runner
        if not runner.stalled:
            searcher.settle()
            searcher.measure(0.12)
        searcher.settle()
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


def _growth(before: Records, after: Records) -> float:
    """How much dearer the runs of one step were than those of the step before."""
    costs = [[r.price for r in records if not r.totals.stops] for records in (before, after)]
    return (
        max(1, max(costs[1]) / max(costs[0]), median(costs[1]) / median(costs[0]))
        if all(costs)
        else GROWTH
    )


def _hardest_first(levels: Sequence[Records]) -> Records:
    """The levels take turns, from a moderate ε outwards, and each begins with its classic cases."""
    places = {
        record: (place * (1 if record.case.is_classic else 2), abs(depth - len(levels) / 3))
        for depth, level in enumerate(levels)
        for place, record in enumerate(level)
    }
    return sorted(places, key=places.__getitem__)
