"""A property is a value. The command line, the Python API and pytest all examine it alike."""

import inspect
import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from hypothesis import strategies as st
from hypothesis.errors import UnsatisfiedAssumption

from impl.limits import LimitReached
from properties.checking import arguments
from properties.core.comparisons import Comparison
from properties.core.errors import InputError
from properties.core.results import Json, Result, Verdict
from properties.core.search import Search
from properties.core.seeds import derive_seed
from properties.core.text import counted
from properties.core.witnesses import make_witness
from properties.runtime.child import begin_step
from properties.runtime.generation import explore
from properties.runtime.user_code import outside_errors_as_limits

CASES = 500
SECONDS_PER_CASE = 60
"""A backstop for a case that never ends. Reaching it leaves the property undecided."""


@dataclass(frozen=True)
class Property:
    """One claim about the code. `recheck` repeats the test on a saved witness."""

    id: str
    statement: str
    source: str
    examine: Callable[[Search], Result]
    recheck: Callable[[Json, Search], Result] | None = None


def holds_for(
    *strategies: st.SearchStrategy[Any], source: str = "", cases: int = CASES
) -> Callable[[Callable[..., Comparison | bool]], Property]:
    """Make a property of a pure function that must hold for all the strategies' values.

    Its name gives the id, and the first paragraph of its docstring the statement. It returns a
    comparison or a bool. It is not for what holds only with probability 1 − δ.
    """

    def make(function: Callable[..., Comparison | bool]) -> Property:
        law = _Law(function, st.tuples(*strategies), source, cases)
        return Property(law.id, law.statement, source, law.examine, law.recheck)

    return make


def named_by(function: Callable[..., Any]) -> tuple[str, str]:
    """The id and the statement of the property that a function defines."""
    paragraph = (inspect.getdoc(function) or "").partition("\n\n")[0]
    return function.__name__.replace("_", "-"), " ".join(paragraph.split())


class _Law:
    def __init__(
        self,
        function: Callable[..., Comparison | bool],
        strategy: st.SearchStrategy[tuple[Any, ...]],
        source: str,
        cases: int,
    ) -> None:
        self.function, self.strategy, self.source, self.cases = function, strategy, source, cases
        self.id, self.statement = named_by(function)

    def examine(self, search: Search) -> Result:
        distinct: set[int] = set()

        def fails(case: tuple[Any, ...]) -> bool:
            fault = self._fault(case)
            distinct.add(hash(repr(case)))
            return fault is not None

        seed, cases = derive_seed(search.seed, self.id), math.ceil(self.cases * search.effort)
        try:
            failures = explore(self.strategy, fails, seed=seed, cases=cases).failures
            if failures:
                return self._confirmed(failures[0])
        except LimitReached as limit:
            return self._result(Verdict.UNDECIDED, f"a case reached a limit: {limit}")
        if not distinct:
            return self._result(Verdict.UNDECIDED, "the strategies gave no valid case")
        evidence = f"held on {counted(len(distinct), 'different case')}"
        return self._result(Verdict.SUPPORTED, evidence, cases=len(distinct))

    def recheck(self, witness: Json, search: Search) -> Result:
        case = arguments.from_witness(witness)
        self._bound(case)
        try:
            fault = self._fault(case)
        except (LimitReached, UnsatisfiedAssumption) as reason:
            return self._result(Verdict.UNDECIDED, f"the saved case cannot be judged: {reason}")
        if fault is None:
            return self._result(Verdict.SUPPORTED, "it holds on the saved case, the only one tried")
        return self._refuted(case, fault)

    def _confirmed(self, case: tuple[Any, ...]) -> Result:
        self._bound(case)
        if (fault := self._fault(case)) is None:
            evidence = "a case failed, then passed when it was repeated: the function is not pure"
            return self._result(Verdict.UNDECIDED, evidence)
        return self._refuted(case, fault)

    def _fault(self, case: tuple[Any, ...]) -> str | None:
        """What went wrong on a case, or None."""
        begin_step(SECONDS_PER_CASE)
        try:
            with outside_errors_as_limits():
                outcome = self.function(*case)
        except UnsatisfiedAssumption:
            raise
        except Exception as error:
            return f"it raised {type(error).__name__}: {error}"
        if not isinstance(outcome, Comparison | bool | np.bool_):
            raise InputError(
                f"the property {self.id} returned {outcome!r:.80}, not a comparison or a bool"
            )
        return None if outcome else str(outcome)

    def _bound(self, case: tuple[Any, ...]) -> dict[str, Any]:
        try:
            return dict(inspect.signature(self.function).bind(*case).arguments)
        except TypeError as error:
            raise InputError(f"the property {self.id} does not fit its cases: {error}") from None

    def _refuted(self, case: tuple[Any, ...], fault: str) -> Result:
        evidence = "\n".join([fault, *arguments.describe(self._bound(case))])
        witness = make_witness("property", self.id, **arguments.to_witness(case))
        return self._result(Verdict.REFUTED, evidence, witness)

    def _result(
        self, verdict: Verdict, evidence: str, witness: Json | None = None, **details: Any
    ) -> Result:
        return Result(
            self.id, verdict, evidence, witness, self.statement, self.source, details=details
        )
