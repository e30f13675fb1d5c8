"""One statistical claim, given as a function: the engine's front for audits and suites."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from impl.limits import LimitReached
from properties.core.errors import InputError
from properties.core.results import Verdict
from properties.core.search import Search
from properties.core.text import counted
from properties.runtime.user_code import describe_error, outside_errors_as_limits
from properties.runtime.workers import Workers
from properties.statistical.experiment import Case, Experiment, Outcome
from properties.statistical.findings import Finding, finding, unfinished
from properties.statistical.search import CaseSearch

_HOLDS, _RAISES = "the claim", "an exception"


@dataclass(frozen=True)
class _Trials(Experiment[Case]):
    attempt: Callable[[Case, int], str | None]
    delta: Callable[[Case], float]
    simpler: Callable[[Case], Iterable[Case]] | None
    claims = (_HOLDS, _RAISES)

    def trial(self, case: Case, seed: int) -> Outcome:
        try:
            with outside_errors_as_limits():
                fault = self.attempt(case, seed)
        except InputError:
            raise
        except LimitReached as limit:
            return Outcome(idle=self.claims, limit=str(limit))
        except Exception as error:
            return Outcome({_RAISES: f"it raised {describe_error(error)}"})
        return Outcome({} if fault is None else {_HOLDS: fault})

    def allowed(self, case: Case, claim: str) -> float:
        return float(self.delta(case)) if claim == _HOLDS else 0.0

    def smaller(self, case: Case) -> Iterable[Case]:
        return self.simpler(case) if self.simpler else ()


def examine_trials(
    trial: Callable[[Case, int], str | None],
    cases: Iterable[Case],
    *,
    delta: Callable[[Case], float],
    search: Search,
    seconds: float,
    smaller: Callable[[Case], Iterable[Case]] | None = None,
) -> Finding[Case]:
    """Examine "on every case, trial(case, seed) fails for at most a δ share of the seeds".

    A trial returns what failed, or None. If it raises, that one trial refutes the claim.
    """
    searcher = CaseSearch(_Trials(trial, delta, smaller), search, seconds, Workers())
    searcher.pursue(searcher.screen(cases, 0.4), 0.6)
    searcher.survey(0.15)
    searcher.settle()
    claim = _RAISES if _RAISES in searcher.confirmer.refuted else _HOLDS
    found = finding(searcher, claim, counted(len(searcher.searched), "case"))
    return found if found.verdict is Verdict.REFUTED else unfinished(searcher) or found
