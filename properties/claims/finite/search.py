"""Try a claim on one problem at one choice of parameters, and shrink a counterexample."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

from impl.limits import LimitReached
from properties.claims.claim import Claim
from properties.claims.computed.evidence import Seen, Tally, extremity
from properties.claims.computed.judging import (
    Outcome,
    Reading,
    as_floats,
    computed_names,
    judge,
    read,
    tell_parameters,
)
from properties.claims.computed.parameters import Parameters, plainer
from properties.claims.finite.cases import Case
from properties.core.text import counted
from properties.runtime.clock import OutOfTime

MODERATE = 16
SMALL = 30
"""Up to this many predictions, the exact definitions are about as quick as the fast code."""
TIE_WORK = 600_000
"""The predictions that spec may read, over all larger cases, to decide what floats leave open."""
SHRINK_STEPS, SHRINK_CELLS = 400, 10**7


@dataclass(frozen=True)
class Probe:
    case: Case
    parameters: Parameters

    @property
    def cells(self) -> int:
        return self.case.departures.size


class Counterexample(Exception):
    """Ends the search. The probe fails in exact arithmetic."""

    def __init__(self, probe: Probe) -> None:
        self.probe = probe


class Examiner:
    def __init__(self, claim: Claim, effort: float) -> None:
        self.tally = Tally(claim, MODERATE)
        self._claim, self._names = claim, computed_names(claim)
        self._tie_work = TIE_WORK * effort

    def examine(self, probe: Probe, *, exactly: bool = False) -> Reading | None:
        """Count the probe, or raise Counterexample. None means that it is too large to compute."""
        if (reading := self._read(probe)) is None:
            return None
        story = partial(_story, probe.case.departures.shape, probe.parameters, reading)
        seen = Seen(reading, _extremity(probe), story)
        outcome, is_clear = reading.outcome, self._clearly_fails(probe, reading)
        if is_clear and self._judge(smaller := self._shrunk(probe)) is Outcome.FAILS:
            raise Counterexample(smaller)
        if exactly or is_clear or self._is_worth_deciding(probe, reading):
            outcome = self._judge(probe)
            if outcome is Outcome.FAILS:
                smaller = self._shrunk(probe)
                raise Counterexample(smaller if self._judge(smaller) is outcome else probe)
            if is_clear and outcome is Outcome.UNKNOWN:
                self.tally.unconfirmed = seen
        elif outcome is Outcome.FAILS:
            outcome = Outcome.UNKNOWN
        if outcome is Outcome.UNKNOWN and reading.outcome is outcome and not self._is_strict:
            outcome = Outcome.HOLDS
        if reading.outcome is Outcome.UNKNOWN and self._is_strict:
            self.tally.note_tie(outcome, seen)
        self.tally.add(outcome, seen)
        return reading

    @property
    def _is_strict(self) -> bool:
        return not self._claim.relation.admits(0)

    def _read(self, probe: Probe) -> Reading | None:
        try:
            values = probe.case.fast.floats(self._names) | as_floats(probe.parameters)
            return read(self._claim, values)
        except OutOfTime:
            raise
        except LimitReached:
            return None

    def _judge(self, probe: Probe) -> Outcome:
        return judge(self._claim, probe.case.exact.enclosures(self._names) | dict(probe.parameters))

    def _clearly_fails(self, probe: Probe, reading: Reading) -> bool:
        """By more than the fast code's error, so that it is safe to shrink before confirming."""
        if reading.outcome is not Outcome.FAILS:
            return False
        values = probe.case.fast.enclosures(self._names) | dict(probe.parameters)
        return judge(self._claim, values) is Outcome.FAILS

    def _is_worth_deciding(self, probe: Probe, reading: Reading) -> bool:
        if not self._may_fail(reading):
            return False
        if probe.cells <= SMALL:
            return True
        radii = len(set(probe.case.departures.sum(axis=1))) * len(set(probe.case.weights))
        work = (probe.cells + 10_000 * bool(self._names & {"sigma", "phi", "phi_V"})) * radii
        affordable = work <= self._tie_work / 2
        self._tie_work -= work * affordable
        return affordable

    def _may_fail(self, reading: Reading | None) -> bool:
        outcome = reading.outcome if reading else None
        return outcome is Outcome.FAILS or (outcome is Outcome.UNKNOWN and self._is_strict)

    def _shrunk(self, probe: Probe) -> Probe:
        steps = cells = 0
        options = self._simpler(probe)
        while (option := next(options, None)) and steps < SHRINK_STEPS and cells < SHRINK_CELLS:
            steps, cells = steps + 1, cells + option.cells
            if option.cells <= SMALL:
                fails = self._judge(option) is Outcome.FAILS
            else:
                fails = self._may_fail(self._read(option))
            if fails:
                probe, options = option, self._simpler(option)
        return probe

    def _simpler(self, probe: Probe) -> Iterator[Probe]:
        for name, value in probe.parameters.items():
            for option in plainer(value):
                if option in self._claim.parameters[name]:
                    yield replace(probe, parameters={**probe.parameters, name: option})
        yield from (replace(probe, case=case) for case in probe.case.simpler() if case.is_valid)


def _extremity(probe: Probe) -> float:
    case = probe.case
    lightest = min(filter(None, case.weights)) / max(case.weights)
    scales = [lightest, max(case.noise), *probe.parameters.values()]
    return max(*case.departures.shape, extremity(scales))


def _story(shape: tuple[int, ...], parameters: Parameters, reading: Reading) -> str:
    size, points = shape
    return (
        f"{reading.sides}on {counted(points, 'point')} and "
        f"{size:,} {'hypothesis' if size == 1 else 'hypotheses'}"
        f"{', at ' * bool(parameters)}{tell_parameters(parameters)}"
    )
