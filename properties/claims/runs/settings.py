"""One case of a claim over runs: an instance, with a value for ε, δ and each other parameter."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from random import Random

from impl.running import Run
from properties.claims.claim import Claim
from properties.claims.computed.judging import (
    Evaluation,
    Truth,
    computed_names,
    describe_parameters,
    judge,
    read,
)
from properties.claims.computed.parameters import Parameters, constants_of, draw_parameters
from properties.claims.runs.instances import RunInstance
from properties.core.errors import InputError
from properties.judging.judge import Lemma
from properties.judging.phases import OF_RUN
from properties.logic.ranges import PARAMETERS, Range
from properties.logic.terms import ONE, Relation
from properties.statistical.single import Coins

ATTEMPTS = 8


@dataclass(frozen=True)
class RunSetting:
    instance: RunInstance
    parameters: Parameters

    def __str__(self) -> str:
        instance = self.instance
        point = describe_parameters(self.parameters)
        return f"{instance.learner.name} on {instance.family} at {point}"

    @property
    def is_admitted(self) -> bool:
        """The assumptions that no run can change certainly hold."""
        claim = self.instance.claim
        fixed = tuple(a for a in claim.assumptions if not computed_names(claim, a) & {*OF_RUN, "k"})
        # With a statement that is always false, only the assumptions decide whether it fails.
        assumed = replace(claim, relation=Relation(ONE, "<", ONE), hidden="", assumptions=fixed)
        values = self.instance.fixed_values(computed_names(assumed), rigorous=True)
        return judge(assumed, values | dict(self.parameters)) is Truth.FAILS

    def readings(self, run: Run) -> list[Evaluation]:
        moments = self._lemma.moments(self.instance.case(self.parameters), run)
        return [read(self.instance.claim, values) for values in moments]

    def failure(self, coins: Coins) -> str | None:
        """How the claim fails in one run, by more than rounding, or None."""
        run = self.instance.run(self.parameters, coins)
        found = self._lemma.judge(self.instance.case(self.parameters), run)
        return found.fault if found else None

    @cached_property
    def _lemma(self) -> Lemma:
        claim = self.instance.claim
        given = {**self.instance.constants, **self.parameters}
        return Lemma([(claim.assumptions, claim.relation)], given)


def with_accuracy(claim: Claim) -> Claim:
    """Every run needs an ε and a δ in (0, 1), whatever the claim says of them."""
    own = {
        name: claim.parameters.get(name, PARAMETERS[name]).narrowed(">", 0).narrowed("<", 1)
        for name in ("epsilon", "delta")
    }
    if any(span.is_empty for span in own.values()):
        raise InputError(f"{claim.place}: a learner runs only with epsilon and delta in (0, 1)")
    return replace(claim, parameters={**own, **claim.parameters, **own})


def setting_at(
    instance: RunInstance, epsilon: Fraction | None, delta: Fraction | None, rng: Random
) -> RunSetting | None:
    """A setting that meets the assumptions. None for ε or δ leaves it to be drawn too."""
    claim = instance.claim
    ranges = dict(claim.parameters)
    for name, value in (("epsilon", epsilon), ("delta", delta)):
        if value is not None:
            if value not in ranges[name]:
                return None
            ranges[name] = Range(value, value)
    usable = [given for given in claim.assumptions if not computed_names(claim, given)]
    for _ in range(1 if len(ranges) == 2 and epsilon and delta else ATTEMPTS):
        drawn = draw_parameters(ranges, usable, constants_of(claim), rng)
        if drawn is not None and (setting := RunSetting(instance, drawn)).is_admitted:
            return setting
    return None


def within(allowed: Range, usual: Sequence[Fraction]) -> list[Fraction]:
    """The usual values that lie in a range, after the ends that a claim has set itself."""
    assert allowed.low is not None and allowed.high is not None
    low, high = Fraction(allowed.low), Fraction(allowed.high)
    step = (high - low) / 100
    ends = [high - step if allowed.high_open else high] if high < 1 else []
    if low > 0:
        ends.append(low + min(step, low / 100) if allowed.low_open else low)
    return [value for value in dict.fromkeys([*ends, *usual]) if value in allowed]
