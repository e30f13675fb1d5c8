"""Try a claim on one problem at one choice of parameters, and shrink a counterexample."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from itertools import product

from impl.limits import LimitReached
from properties.claims.claim import Claim
from properties.claims.computed.evidence import Evidence, Observation, extremity
from properties.claims.computed.judging import (
    Evaluation,
    Truth,
    as_floats,
    computed_names,
    describe_parameters,
    judge,
    read,
)
from properties.claims.computed.parameters import Parameters, plainer
from properties.claims.finite.variation import Construction
from properties.core.shrinking import shrunk
from properties.core.text import counted

MODERATE = 16
SMALL = 30
"""Up to this many predictions, the exact definitions are about as quick as the fast code."""
TIE_WORK = 600_000
"""The predictions that spec may read, over all larger cases, to decide what floats leave open."""
SHRINK_STEPS, SHRINK_CELLS = 400, 10**7
RESCALINGS = (Fraction(1, 1000), Fraction(1000))


@dataclass(frozen=True)
class Example:
    built: Construction
    parameters: Parameters

    @property
    def cells(self) -> int:
        return self.built.departures.size


class FailingProblem(Exception):
    """Ends the search. The example fails in exact arithmetic."""

    def __init__(self, example: Example) -> None:
        self.example = example


class Examiner:
    def __init__(self, claim: Claim, effort: float) -> None:
        self.evidence = Evidence(claim, MODERATE)
        self._claim, self._names = claim, computed_names(claim)
        self._tie_work = TIE_WORK * effort

    def examine(self, example: Example, *, exactly: bool = False) -> Evaluation | None:
        """Count the example, or raise Counterexample. None means too large to compute."""
        if (reading := self._read(example)) is None:
            return None
        describe = partial(_describe, example.built.departures.shape, example.parameters, reading)
        seen = Observation(
            reading, _extremity(example), describe, max(example.built.departures.shape)
        )
        outcome, is_clear = reading.outcome, self._clearly_fails(example, reading)
        if is_clear and self._judge(smaller := self._shrunk(example)) is Truth.FAILS:
            raise FailingProblem(smaller)
        if (
            exactly
            or is_clear
            or (outcome is Truth.UNDEFINED and example.cells <= 40 * SMALL)
            or self._is_worth_deciding(example, reading)
        ):
            outcome = self._judge(example)
            if outcome is Truth.FAILS:
                smaller = self._shrunk(example)
                raise FailingProblem(smaller if self._judge(smaller) is outcome else example)
            if is_clear and outcome is Truth.UNKNOWN:
                self.evidence.unconfirmed = seen
        elif outcome is Truth.FAILS:
            outcome = Truth.UNKNOWN
        if outcome is Truth.UNKNOWN and reading.outcome is outcome and not self._is_strict:
            outcome = Truth.HOLDS
        if reading.outcome is Truth.UNKNOWN and self._is_strict:
            self.evidence.note_tie(outcome, seen)
        self.evidence.add(outcome, seen)
        return reading

    @property
    def _is_strict(self) -> bool:
        return not self._claim.relation.admits(0)

    def _read(self, example: Example) -> Evaluation | None:
        try:
            values = example.built.case.values(self._names, rigorous=False) | as_floats(
                example.parameters
            )
            return read(self._claim, values)
        except LimitReached:
            return None

    def _judge(self, example: Example) -> Truth:
        return judge(
            self._claim, example.built.case.exact_values(self._names) | dict(example.parameters)
        )

    def _clearly_fails(self, example: Example, reading: Evaluation) -> bool:
        """By more than the fast code's error, so that it is safe to shrink before confirming."""
        if reading.outcome is not Truth.FAILS:
            return False
        values = example.built.case.values(self._names, rigorous=True) | dict(example.parameters)
        return judge(self._claim, values) is Truth.FAILS

    def _is_worth_deciding(self, example: Example, reading: Evaluation) -> bool:
        if not self._may_fail(reading):
            return False
        if example.cells <= SMALL:
            return True
        radii = len(set(example.built.departures.sum(axis=1))) * len(set(example.built.weights))
        work = (example.cells + (10_000 if self._names & {"sigma", "phi", "phi_V"} else 0)) * radii
        if affordable := work <= self._tie_work / 2:
            self._tie_work -= work
        return affordable

    def _may_fail(self, reading: Evaluation | None) -> bool:
        outcome = reading.outcome if reading else None
        return outcome is Truth.FAILS or (outcome is Truth.UNKNOWN and self._is_strict)

    def _shrunk(self, example: Example) -> Example:
        """A plain parameter can hold the problem up, so it is also shrunk at other scales."""
        least = self._descended(example, self._simpler)
        for name, factor in product(least.parameters, RESCALINGS):
            value = least.parameters[name] * factor
            moved = replace(least, parameters={**least.parameters, name: value})
            if least.cells > SMALL and value in self._claim.parameters[name] and self._fails(moved):
                smaller = self._descended(moved, _smaller)
                if smaller.cells < least.cells:
                    least = self._descended(smaller, self._simpler)
        return least

    def _fails(self, example: Example) -> bool:
        if example.cells <= SMALL:
            return self._judge(example) is Truth.FAILS
        return self._may_fail(self._read(example))

    def _descended(
        self, example: Example, simpler: Callable[[Example], Iterator[Example]]
    ) -> Example:
        cells: list[int] = []

        def fails(option: Example) -> bool:
            cells.append(option.cells)
            return self._fails(option)

        return shrunk(
            example,
            simpler,
            fails,
            lambda: len(cells) >= SHRINK_STEPS or sum(cells) >= SHRINK_CELLS,
        )

    def _simpler(self, example: Example) -> Iterator[Example]:
        for name, value in example.parameters.items():
            for option in plainer(value):
                if option in self._claim.parameters[name]:
                    yield replace(example, parameters={**example.parameters, name: option})
        yield from _smaller(example)


def _smaller(example: Example) -> Iterator[Example]:
    return (replace(example, built=built) for built in example.built.simpler() if built.is_valid)


def _extremity(example: Example) -> float:
    built = example.built
    lightest = min(filter(None, built.weights)) / max(built.weights)
    scales = [lightest, max(built.noise), *example.parameters.values()]
    return max(*built.departures.shape, extremity(scales))


def _describe(shape: tuple[int, ...], parameters: Parameters, reading: Evaluation) -> str:
    size, points = shape
    return (
        f"{reading.sides}on {counted(points, 'point')} and "
        f"{size:,} {'hypothesis' if size == 1 else 'hypotheses'}"
        f"{', at ' if parameters else ''}{describe_parameters(parameters)}"
    )
