"""A property that holds with probability 1 − δ."""

import inspect
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from operator import itemgetter
from random import Random
from typing import Any, Literal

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

Source = Literal["seed", "rng", "coins"]
Case = tuple[Any, ...]

TILTED_WORK = 10
SPARE_CASES = 10
"""So many times the cases are drawn, to give other values to those that come close to failing."""


def holds_with_probability(
    *strategies: st.SearchStrategy[Any],
    source: str = "",
    cases: int = 20,
    seconds: float = 1.0,
) -> Callable[[Callable[..., Comparison | bool]], Property]:
    """Make a property of a function that may be false with probability δ.

    It takes the strategies' values, one of them named `delta`, and last the source of all its
    randomness. If that is named `rng` it is a numpy Generator, which is tilted so that a tiny δ can
    be tested. Otherwise it is a seed. `seconds` is roughly the most work that the search may take,
    and with a generator it may take ten times that.
    """

    def make(function: Callable[..., Comparison | bool]) -> Property:
        takes_rng = list(inspect.signature(function).parameters)[-1:] == ["rng"]
        work = seconds * (TILTED_WORK if takes_rng else 1)
        takes: Source = "rng" if takes_rng else "seed"
        law = _Law(function, st.tuples(*strategies), source, cases, work, takes)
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
        law = _Law(function, st.tuples(*strategies), source, cases, seconds, "coins")
        return Property(*named_by(function), source, law.examine, law.recheck)

    return make


@dataclass(frozen=True)
class _Law:
    function: Callable[..., Comparison | bool]
    strategy: st.SearchStrategy[Case]
    source: str
    cases: int
    seconds: float
    takes: Source

    def examine(self, search: Search) -> Result:
        search = replace(search, seed=derive_seed(search.seed, named_by(self.function)[0]))
        cases = math.ceil(self.cases * search.effort)
        drawn = sample(self.strategy, seed=search.seed, cases=cases)
        if self.takes != "rng":
            return self._result(drawn, search)
        spare = sample(self.strategy, seed=search.seed + 1, cases=SPARE_CASES * cases)
        return self._result(drawn, search, spare)

    def recheck(self, witness: Json, search: Search) -> Result:
        search = replace(search, seed=derive_seed(search.seed, "replay"), effort=4 * search.effort)
        return self._result([arguments.from_witness(witness)], search)

    def _result(self, cases: list[Case], search: Search, spare: list[Case] | None = None) -> Result:
        id, statement = named_by(self.function)
        position = list(self._named(cases[0])).index("delta") if cases else 0
        found = examine_trials(
            self._trial,
            cases,
            delta=itemgetter(position),
            search=search,
            seconds=self.seconds,
            epsilon=self._epsilon if self.takes == "coins" else None,
            nearby=partial(_recombined, spare) if spare else None,
            cuts=self._cuts if self.takes == "rng" else None,
        )
        lines, witness = [found.evidence], None
        if found.case is not None:
            lines += arguments.describe(self._named(found.case))
            witness = make_witness("property", id, **arguments.to_witness(found.case))
        evidence = "\n".join(lines)
        return Result(
            id, found.verdict, evidence, witness, statement, self.source, details=found.details
        )

    def _trial(self, case: Case, coins: Coins) -> str | None:
        if self.takes == "rng":
            outcome = self.function(*case, coins.generator())
        else:
            outcome = self.function(*case, coins if self.takes == "coins" else coins.seed)
        return None if outcome else str(outcome)

    def _cuts(self, case: Case) -> list[float]:
        values = (value for name, value in self._named(case).items() if name != "delta")
        return [*(value for value in values if isinstance(value, float) and 0 < value < 1), 0.5]

    def _epsilon(self, case: Case) -> float:
        return float(self._named(case).get("epsilon", 1e-9))

    def _named(self, case: Case) -> dict[str, Any]:
        names = list(inspect.signature(self.function).parameters)
        if len(names) != len(case) + 1 or "delta" not in names[:-1]:
            raise InputError(
                f"the property {named_by(self.function)[0]} must take one value for each strategy, "
                "one of them named delta, and then a seed or rng"
            )
        return dict(zip(names, case, strict=False))


def _recombined(spare: list[Case], case: Case, seed: int) -> Iterator[Case]:
    """The case with one value from another. The strategies are independent, so it is valid."""
    rng = Random(seed)
    for place in rng.choices(range(len(case)), k=4 * len(case)):
        values = [other[place] for other in spare]
        if all(isinstance(value, int | float) for value in values):
            # Hypothesis crowds its numbers at the ends of a range, so aim at an even spread.
            others = sorted(set(values) - {case[place]})
            if not others:
                continue
            aim = rng.uniform(others[0], others[-1])
            aim = rng.choice([aim, (aim + 3 * case[place]) / 4])
            values = [min(others, key=lambda value: abs(value - aim))]
        yield (*case[:place], rng.choice(values), *case[place + 1 :])
