"""A property that holds with probability 1 − δ."""

import inspect
import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from operator import itemgetter
from typing import Any

from hypothesis import strategies as st

from properties.checking import arguments
from properties.checking.universal import Property, named_by
from properties.core.comparisons import Comparison
from properties.core.errors import InputError
from properties.core.results import Json, Result
from properties.core.search import Search
from properties.core.seeds import derive_seed
from properties.core.witnesses import make_witness
from properties.runtime.generation import sample
from properties.statistical.single import Coins, examine_trials


def holds_with_probability(
    *strategies: st.SearchStrategy[Any], source: str = "", cases: int = 20, seconds: float = 1.0
) -> Callable[[Callable[..., Comparison | bool]], Property]:
    """Make a property of a function that may be false for a δ share of its seeds.

    It takes the strategies' values, one of them named `delta`, and last a seed, from which all its
    randomness must come. `seconds` is roughly the most work that the search may take.
    """

    def make(function: Callable[..., Comparison | bool]) -> Property:
        law = _Law(function, st.tuples(*strategies), source, cases, seconds)
        return Property(*named_by(function), source, law.examine, law.recheck)

    return make


def holds_in_runs(
    *strategies: st.SearchStrategy[Any], source: str = "", cases: int = 20, seconds: float = 1.0
) -> Callable[[Callable[..., Comparison | bool]], Property]:
    """Like `holds_with_probability`, for a function of one run that can be tilted.

    In place of a seed it takes `Coins`, which opens its one task. If a value is named `epsilon`,
    the tilts favour the hypotheses whose excess error is above it.
    """

    def make(function: Callable[..., Comparison | bool]) -> Property:
        law = _Law(function, st.tuples(*strategies), source, cases, seconds, is_tilted=True)
        return Property(*named_by(function), source, law.examine, law.recheck)

    return make


@dataclass(frozen=True)
class _Law:
    function: Callable[..., Comparison | bool]
    strategy: st.SearchStrategy[tuple[Any, ...]]
    source: str
    cases: int
    seconds: float
    is_tilted: bool = False

    def examine(self, search: Search) -> Result:
        search = replace(search, seed=derive_seed(search.seed, named_by(self.function)[0]))
        cases = math.ceil(self.cases * search.effort)
        return self._result(sample(self.strategy, seed=search.seed, cases=cases), search)

    def recheck(self, witness: Json, search: Search) -> Result:
        search = replace(search, seed=derive_seed(search.seed, "replay"), effort=4 * search.effort)
        return self._result([arguments.from_witness(witness)], search)

    def _result(self, cases: list[tuple[Any, ...]], search: Search) -> Result:
        id, statement = named_by(self.function)
        position = list(self._named(cases[0])).index("delta") if cases else 0
        found = examine_trials(
            self._trial,
            cases,
            delta=itemgetter(position),
            search=search,
            seconds=self.seconds,
            epsilon=self._epsilon if self.is_tilted else None,
        )
        lines, witness = [found.evidence], None
        if found.case is not None:
            lines += arguments.describe(self._named(found.case))
            witness = make_witness("property", id, **arguments.to_witness(found.case))
        evidence = "\n".join(lines)
        return Result(
            id, found.verdict, evidence, witness, statement, self.source, details=found.details
        )

    def _trial(self, case: tuple[Any, ...], coins: Coins) -> str | None:
        outcome = self.function(*case, coins if self.is_tilted else coins.seed)
        return None if outcome else str(outcome)

    def _epsilon(self, case: tuple[Any, ...]) -> float:
        return float(self._named(case).get("epsilon", 1e-9))

    def _named(self, case: tuple[Any, ...]) -> dict[str, Any]:
        names = list(inspect.signature(self.function).parameters)
        if len(names) != len(case) + 1 or "delta" not in names[:-1]:
            raise InputError(
                f"the property {named_by(self.function)[0]} must take one value for each strategy, "
                "one of them named delta, and then a seed"
            )
        return dict(zip(names, case, strict=False))
