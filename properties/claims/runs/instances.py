"""A learner on one member of a family, and the values that a run gives to a claim's names."""

from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Any

from impl.assumption import Assumption
from impl.limits import SMALLEST_EPSILON, LimitReached
from impl.running import Run
from impl.task import Conditions
from properties.claims.claim import Claim
from properties.claims.computed.judging import computed_names
from properties.claims.computed.parameters import Parameters
from properties.core.errors import InputError
from properties.judging.phases import OF_PHASE
from properties.judging.values import Case
from properties.learners.resolving import NamedLearner, require_answer, resolve_learner
from properties.logic.symbols import AT_RADIUS
from properties.problems.families import load_family, parse_family
from properties.problems.loaded import LoadedProblem
from properties.runtime.user_code import describe_error
from properties.statistical.single import Coins


@dataclass(frozen=True)
class RunInstance:
    """A claim, a learner and a family's text, from which a worker builds the problem."""

    claim: Claim
    family: str
    learner: NamedLearner
    assumption: Assumption

    @property
    def loaded(self) -> LoadedProblem:
        return _loaded(self.family)

    def run(self, parameters: Parameters, coins: Coins) -> Run:
        """A run that gave an answer. Any other says nothing about a bound, and is a limit."""
        epsilon, delta = float(parameters["epsilon"]), float(parameters["delta"])
        conditions = Conditions(self.assumption, scoring=self.learner.promises.scoring)
        if epsilon < SMALLEST_EPSILON:
            raise LimitReached(f"floating point cannot serve an ε below {SMALLEST_EPSILON:g}")
        run = coins.run(self.learner, self.loaded.problem, epsilon, delta, conditions)
        if run.excess is None:
            crash = run.crash and f"it crashed: {describe_error(run.crash)}"
            raise LimitReached(
                f"{self.learner.name} gave no answer: {crash or run.invalid or run.limit}"
            )
        return run

    @property
    def constants(self) -> dict[str, Fraction]:
        """The names whose values the family's text gives."""
        settings = parse_family(self.family)[1]
        given = {name: settings.get(name) for name in ("flip", "beta")}
        given["vc"] = self.loaded.problem.vc_dimension
        return {name: Fraction(value) for name, value in given.items() if value is not None}

    def fixed_values(self, names: frozenset[str], *, rigorous: bool) -> dict[str, Any]:
        """Those of the names that the problem alone decides."""
        case = _any_case(self.family)
        values = case.before_a_run(names, self.constants, case.centers(())[0], rigorous=rigorous)
        return {name: values[name] for name in names & values.keys() - {"epsilon", "delta"}}

    def case(self, parameters: Parameters) -> Case:
        # The geometry is the same at every ε and δ.
        memo = _any_case(self.family).memo
        return Case(self.loaded, parameters["epsilon"], parameters["delta"], memo=memo)


def families_of(claim: Claim) -> list[str]:
    given = claim.table.get("family")
    families = [given] if isinstance(given, str) else given
    if not families or not isinstance(families, list) or {*map(type, families)} != {str}:
        raise InputError(
            f'{claim.place}: a claim over runs needs a family, such as "thresholds:n=1000", '
            "or a list of them"
        )
    return families


def instance_of(claim: Claim, family: str, own_learner: Any = None) -> RunInstance:
    """A user's own learner takes the place of the one that the claim names."""
    try:
        domain = _loaded(family).domain
        _require_values(claim, family, domain)
        target = _built_in_name(claim) if own_learner is None else own_learner
        constants = claim.table.get("constants", "tight")
        constants = "tight" if isinstance(constants, list) else constants
        learner = resolve_learner(target, constants=constants, domain=domain)
        if learner.promises.domain == "sphere" != domain:
            raise InputError(f"{learner.name} learns halfspaces: give it a family such as sphere")
        require_answer(learner.promises, domain)
        if "noise" not in claim.table:
            return RunInstance(claim, family, learner, _own_noise(family))
        return RunInstance(
            claim, family, learner, _loaded(family).require(str(claim.table["noise"]))
        )
    except InputError as error:
        raise InputError(f"{claim.place}: {error}") from None


def _built_in_name(claim: Claim) -> str:
    name = claim.table.get("learner")
    if not isinstance(name, str) or ":" in name:
        raise InputError(
            'name a built-in learner, such as learner = "dbal". A claim never loads code: '
            "give your own learner with --learner"
        )
    return name


def _require_values(claim: Claim, family: str, domain: str) -> None:
    names = computed_names(claim)
    lacking = (
        names & (OF_PHASE | {"k", "points", "hypotheses", "star", AT_RADIUS})
        if domain == "sphere"
        else set()
    )
    settings = parse_family(family)[1]
    lacking |= {name for name in names & {"flip", "beta"} if settings.get(name) is None}
    if lacking:
        raise InputError(f"{min(lacking)} has no value on the family {family!r}")


def _own_noise(family: str) -> Assumption:
    """The narrowest noise model that the family's text asks for and its problem meets."""
    settings = parse_family(family)[1]
    flip = settings.get("flip", 0)
    models = ["realizable", f"rcn:flip={flip}"]
    if beta := settings.get("beta"):
        # Twice the constant of the continuous family allows for the grid.
        c = 2 * (2 / max(1 - 2 * float(flip), 0.01)) ** (1 / float(beta))
        models = [f"tsybakov:beta={beta},c={c}"]
    for model in models:
        with suppress(InputError):
            return _loaded(family).require(model)
    return Assumption()


_loaded = lru_cache(maxsize=8)(load_family)


@lru_cache(maxsize=8)
def _any_case(family: str) -> Case:
    return Case(_loaded(family), Fraction(1), Fraction(1))
