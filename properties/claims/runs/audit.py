"""Claims about the runs of a learner on a family, which hold with probability 1 − δ."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import product
from random import Random
from typing import Any

from impl.limits import LimitReached
from properties.claims.claim import Claim, Context
from properties.claims.computed.judging import Evaluation, Truth, computed_names
from properties.claims.computed.witness import claim_witness, not_reproduced, saved_parameters
from properties.claims.runs.instances import RunInstance, families_of, instance_of
from properties.claims.runs.settings import RunSetting, setting_at, with_accuracy, within
from properties.claims.runs.sweep import just_below_gap, sweep
from properties.core.errors import InputError
from properties.core.results import Json, Result, Verdict
from properties.core.search import Search
from properties.core.seeds import derive_seed
from properties.statistical.single import Coins, examine_trials

SECONDS = 1.5
"""The counted work of one claim's search, at effort 1."""
SETTINGS = 18
EPSILONS = tuple(map(Fraction, ["1/100", "1/10000", "1/10", "1/1000", "1/2", "1/32", "9/10"]))
DELTAS = tuple(map(Fraction, ["1/20", "1e-9", "1/100", "1/2", "9/10"]))
COSTLY_EPSILON = Fraction(1, 100)
"""The usual ε stops here where a run's time grows with its labels, or its labels as 1/ε²."""


def validate(claim: Claim) -> None:
    for family in families_of(claim):
        # The learner may still come from the command line, and any learner shows other faults.
        instance_of(claim, family, None if "learner" in claim.table else "passive")


def audit_claim(claim: Claim, context: Context) -> Result:
    claim = with_accuracy(claim)
    rng = Random(derive_seed(context.seed, claim.id))
    if claim.hidden:
        return sweep(claim, context, rng)
    instances = [instance_of(claim, family, context.learner) for family in families_of(claim)]
    most = max(2, round(SETTINGS * context.effort / len(instances)))
    settings = [setting for instance in instances for setting in _settings(instance, most, rng)]
    if not settings:
        return claim.result(Verdict.UNDECIDED, "no ε and δ were found that meet the assumptions")
    result = _test(claim, settings, context)
    return _with_slack(result, settings, context) if result.verdict is Verdict.SUPPORTED else result


def replay(claim: Claim, witness: Json, context: Context) -> Result:
    """Repeat the statistical test on the saved case, with fresh seeds."""
    family, name = witness.get("problem"), witness.get("learner")
    if not isinstance(family, str) or not isinstance(name, str) or claim.hidden:
        raise InputError('the witness needs a "problem", a "learner" and explicit constants')
    if context.learner is None and not witness.get("built_in"):
        raise InputError(f"the witness is about your own learner: add --learner {name}")
    claim = with_accuracy(replace(claim, table=claim.table | {"learner": name}))
    setting = RunSetting(
        instance_of(claim, family, context.learner), saved_parameters(claim, witness)
    )
    if not setting.is_admitted:
        return not_reproduced(claim, Truth.OUTSIDE)
    result = _test(claim, [setting], context)
    return replace(result, witness=result.witness and result.witness | {"claim": witness["claim"]})


def _settings(instance: RunInstance, most: int, rng: Random) -> Iterator[RunSetting]:
    """ε and δ in pairs, the corners first. Any value that the assumptions allow may follow."""
    ranges = instance.claim.parameters
    is_costly = instance.loaded.domain == "sphere" or instance.learner.constants != "tight"
    usual = [epsilon for epsilon in EPSILONS if epsilon >= COSTLY_EPSILON or not is_costly]
    near_gap = [epsilon for epsilon in just_below_gap(instance) if epsilon >= min(usual)]
    epsilons = within(ranges["epsilon"], [*usual[:2], *near_gap, *usual[2:]])
    deltas = within(ranges["delta"], DELTAS)
    pairs: list[tuple[Any, Any]] = sorted(
        product(epsilons, deltas),
        key=lambda pair: (1 + epsilons.index(pair[0])) * (1 + deltas.index(pair[1])),
    )
    pairs += [(epsilon, None) for epsilon in epsilons] + [(None, delta) for delta in deltas]
    found = 0
    for position, pair in enumerate(pairs):
        if found == most or (found and position >= len(epsilons) * len(deltas)):
            return
        if setting := setting_at(instance, *pair, rng):
            found += 1
            yield setting


def _test(claim: Claim, settings: Sequence[RunSetting], context: Context) -> Result:
    finding = examine_trials(
        _trial,
        settings,
        delta=lambda setting: float(setting.parameters["delta"]),
        search=Search(derive_seed(context.seed, claim.id), context.effort, context.false_alarm),
        seconds=SECONDS,
        epsilon=lambda setting: float(setting.parameters["epsilon"]),
    )
    setting, witness = finding.case, None
    if setting is not None and finding.verdict is Verdict.REFUTED:
        instance = setting.instance
        named = {"learner": instance.learner.name, "built_in": instance.learner.built_in}
        witness = claim_witness(claim, setting.parameters, problem=instance.family, **named)
    subject = setting or (
        f"{settings[0].instance.learner.name} on "
        + ", and on ".join(dict.fromkeys(each.instance.family for each in settings))
    )
    evidence = f"{subject}\n{finding.evidence}"
    return claim.result(finding.verdict, evidence, witness, **finding.details)


def _trial(setting: RunSetting, coins: Coins) -> str | None:
    """The engine takes an exception for a refutation, but here it says nothing about the bound."""
    try:
        return setting.failure(coins)
    except Exception as error:
        raise LimitReached(f"the claim could not be evaluated: {error!r}") from error


def _with_slack(result: Result, settings: Sequence[RunSetting], context: Context) -> Result:
    """One more run of each setting shows the slack, and whether the claim applied at all."""
    claim, seed = settings[0].instance.claim, derive_seed(context.seed, result.id, "slack")
    observed = [_observe(seed, setting) for setting in settings]
    seen = [(r, setting) for setting, run in zip(settings, observed, strict=True) for r in run]
    judged = [pair for pair in seen if pair[0].outcome not in (Truth.OUTSIDE, Truth.UNDEFINED)]
    undefined = [setting for reading, setting in seen if reading.outcome is Truth.UNDEFINED]
    if not judged:
        reason = "a side is undefined" if undefined else "the assumptions were not met"
        reason = reason if seen else "the learner reported no candidate set"
        return claim.result(Verdict.UNDECIDED, f"{reason} in the runs that were examined")
    tightest, setting = min(judged, key=lambda pair: pair[0].looseness)
    lines = [result.evidence, f"tightest: {tightest.left:.4g} against {tightest.right:.4g}"]
    details = {**result.details, "slack": tightest.score}
    low, high = (tightest.left, tightest.right)[:: -1 if ">" in claim.relation.operator else 1]
    lines[1] += f", a factor of {high / low:.3g} to spare" if 0 < low <= high else ""
    lines[1] += f", for {setting}"
    if undefined:
        lines.append(f"a side is undefined in some runs, as for {undefined[0]}")
    if computed_names(claim, claim.relation.left) == {"labels"}:
        details["sweep"] = [
            {"epsilon": float(s.parameters["epsilon"]), "labels": r.left, "bound": r.right}
            | {"series": s.instance.family}
            for r, s in judged
            if s.parameters["delta"] == judged[0][1].parameters["delta"] and r.right < 1e300
        ]
    is_tied = tightest.outcome is Truth.UNKNOWN and not claim.relation.admits(0)
    if is_tied and not float(tightest.left).is_integer():
        lines.append("the sides are equal up to rounding there, and the claim is strict")
        result = replace(result, verdict=Verdict.UNDECIDED)
    return replace(result, evidence="\n".join(lines), details=details)


def _observe(seed: int, setting: RunSetting) -> list[Evaluation]:
    return setting.readings(
        setting.instance.run(setting.parameters, Coins(derive_seed(seed, str(setting))))
    )
