"""What every recorded run of the phased learners must satisfy, whatever the luck of its draws."""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import combinations
from typing import Any

from hypothesis import strategies as st

import spec
from impl.assumption import Assumption
from impl.learners import loop, phased
from impl.task import Conditions, Task
from impl.transcript import Transcript
from properties.checking.suites.choices import members, picks, subset
from properties.checking.universal import holds_for
from properties.core.comparisons import Comparison, all_of, at_most, equal
from properties.core.tolerances import PROMISE_SLACK, ROUNDING, SOLVER_GAP
from properties.learners.legality import exact_phases, phase_faults
from properties.problems.conversion import to_fast
from properties.problems.strategies import deltas, epsilons, problems, seeds
from properties.statistical.single import Coins
from spec import phases

SLIDES = "Zhang 2017"
LEARNERS = ("dbal", "cbal", "passive")
MODELS = ("realizable", "agnostic")
CONSTANTS = ("tight", "published")

Setup = tuple[spec.Problem, str, str, str, Fraction, Fraction, int]
"""A problem, its noise model, a learner, its constants, ε, δ and a seed."""


def setups(
    models: tuple[str, ...] = MODELS,
    learners: tuple[str, ...] = LEARNERS,
    constants: tuple[str, ...] = CONSTANTS,
) -> st.SearchStrategy[Setup]:
    rest = st.sampled_from(learners), st.sampled_from(constants), epsilons(), deltas(), seeds()
    return st.one_of(
        [st.tuples(problems(model, max_hypotheses=8), st.just(model), *rest) for model in models]
    )


def transcript_of(setup: Setup, coins: Coins | None = None) -> Transcript:
    problem, model, name, constants, epsilon, delta, seed = setup
    learner: Callable[..., Any] = partial(getattr(phased, name), constants=constants)
    conditions = Conditions(Assumption(model), keep_rounds=True)
    coins = coins or Coins(seed)
    run = coins.run(learner, to_fast(problem), float(epsilon), float(delta), conditions)
    if run.excess is None:
        raise RuntimeError(f"the run did not finish: {run.crash or run.invalid or run.limit}")
    return run.transcript


def recorded(setup: Setup, coins: Coins | None = None) -> list[phases.Phase]:
    return exact_phases(setup[0], transcript_of(setup, coins))


def in_each(recorded: list[phases.Phase], holds: Callable[[phases.Phase], bool]) -> Comparison:
    broken = [k for k, phase in enumerate(recorded, start=1) if not holds(phase)]
    return equal(broken, [], "the phases that break it")


@holds_for(setups(), source=SLIDES, cases=150)
def recorded_runs_are_legal(setup: Setup) -> Comparison:
    """Each run ends, its V_k are nested, it queries only what it selected, and it reaches ε."""
    return equal(phase_faults(setup[0], setup[4], transcript_of(setup)), [], "faults")


@holds_for(setups(learners=("dbal",)), source=SLIDES, cases=80)
def dbal_samples_the_disagreement_region(setup: Setup) -> Comparison:
    """Each round of DBAL samples from DIS(V), all of it and nothing else."""
    is_legal = partial(phases.selects_the_disagreement_region, setup[0])
    return in_each(recorded(setup), lambda phase: all(map(is_legal, phase.rounds)))


@holds_for(setups(learners=("cbal",)), source=SLIDES, cases=80)
def cbal_samples_the_least_abstention(setup: Setup) -> Comparison:
    """Each phase of CBAL samples from an abstention region inside DIS(V), of mass Φ(V, η)."""
    is_legal = partial(phases.selects_the_least_abstention, setup[0], slack=SOLVER_GAP)
    return in_each(recorded(setup), lambda phase: all(map(is_legal, phase.rounds[:1])))


@holds_for(setups(models=("realizable",)), source="Jamieson 2010, Definition 3", cases=80)
def realizable_phases_keep_the_version_space(setup: Setup) -> Comparison:
    """With no noise, V_k is exactly the version space, and so h* ∈ V_k in every run."""
    problem = setup[0]
    best = problem.hypotheses.index(spec.best_hypothesis(problem))
    return in_each(
        recorded(setup),
        lambda phase: phases.keeps_the_version_space(problem, phase) and best in phase.after,
    )


@holds_for(setups(models=("agnostic",)), source=SLIDES, cases=80)
def noisy_phases_keep_a_minimizer(setup: Setup) -> Comparison:
    """Under noise, no round drops all the candidates that are best on the labels it judges by.

    Those are the round's own, the phase's, or the whole run's, by the rule.
    """
    problem, so_far = setup[0], list[phases.Round]()

    def is_legal(phase: phases.Phase) -> bool:
        kept = [*(step.candidates for step in phase.rounds[1:]), phase.after]
        verdicts = []
        for number, (step, after) in enumerate(zip(phase.rounds, kept, strict=False), start=1):
            so_far.append(step)
            windows = map(phases.pooled, [[step], phase.rounds[:number], so_far])
            verdicts.append(
                any(phases.keeps_a_minimizer(problem, step.candidates, s, after) for s in windows)
            )
        return all(verdicts)

    return in_each(recorded(setup), is_legal)


@holds_for(setups(models=("realizable",), constants=("tight",)), cases=150)
def tight_samples_are_large_enough(setup: Setup) -> Comparison:
    """With no noise, whichever survivor is h*, one above ε_k had a chance of at most δ/(|H| − 1).

    The chance is that of surviving every batch so far, computed exactly.
    """
    problem, delta, rounds = setup[0], setup[5], tuple[phases.Round, ...]()
    allowed = delta / max(len(problem.hypotheses) - 1, 1) * (1 + PROMISE_SLACK)
    checks = []
    for k, phase in enumerate(recorded(setup), start=1):
        rounds += phase.rounds
        for truth, rival in combinations(sorted(phase.after), 2):
            labels = tuple(Fraction(y > 0) for y in problem.hypotheses[truth])
            labelled = replace(problem, positive=labels)
            alone, target = frozenset({rival}), phase.target * (1 + PROMISE_SLACK)
            chance = phases.miss_probability(labelled, phases.Phase(target, alone, rounds, alone))
            checks.append(at_most(chance, allowed, f"hypothesis {rival} in phase {k}"))
    return all_of(checks)


@holds_for(problems(max_hypotheses=8), picks(), cases=80)
def skipping_a_phase_is_safe(problem: spec.Problem, pick: int) -> Comparison:
    """The bound by which a phase is skipped is at least diam(V), and at most P[DIS(V)]."""
    mask = subset(problem, pick)
    bound = loop.diameter_bound(Task(to_fast(problem), Conditions(Assumption()), 0), mask)
    candidates = members(problem, mask)
    return all_of(
        [
            at_most(spec.diameter(problem, candidates) * (1 - ROUNDING), bound),
            at_most(bound, spec.disagreement_mass(problem, candidates) * (1 + ROUNDING)),
        ]
    )


PHASES = (
    recorded_runs_are_legal,
    dbal_samples_the_disagreement_region,
    cbal_samples_the_least_abstention,
    realizable_phases_keep_the_version_space,
    noisy_phases_keep_a_minimizer,
    tight_samples_are_large_enough,
    skipping_a_phase_is_safe,
)
