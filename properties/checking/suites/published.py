"""Runs with the published constants follow the paper's formulas, as spec states them."""

import math
from fractions import Fraction

import numpy as np
from hypothesis import strategies as st

import spec
from impl.assumption import Assumption
from impl.learners import published
from impl.learners.loop import Phase
from impl.learners.phased import phased
from impl.problem import Problem
from impl.running import run_learner
from impl.task import Conditions
from properties.checking.suites.phases import Setup, recorded, setups
from properties.checking.universal import holds_for
from properties.core.comparisons import Comparison, all_of, close, equal
from properties.core.tolerances import PROMISE_SLACK, ROUNDING
from properties.problems.conversion import to_fast
from properties.problems.strategies import deltas
from spec import bounds, phases
from spec.disagreement import empirical_distance

PAPER = "Zhang and Chaudhuri, NIPS 2014"


def _schedule(setup: Setup, k: int) -> tuple[int, Fraction, Fraction]:
    """d, ε_k and δ_k."""
    problem, *_, epsilon, delta, _ = setup
    return (
        to_fast(problem).hypotheses.vc_dimension,
        Fraction(str(bounds.PUBLISHED_EPSILON.at(epsilon=epsilon, k=k))),
        Fraction(str(bounds.PUBLISHED_DELTA.at(epsilon=epsilon, delta=delta, k=k))),
    )


def _is_rounded_up(size: int, formula: float, about: str) -> Comparison:
    return close(size, formula + 0.5, about, within=0.5 + ROUNDING * formula)


@holds_for(setups(("realizable",), constants=("published",)), source=PAPER, cases=40)
def published_sample_sizes_are_unscaled(setup: Setup) -> Comparison:
    """With no noise, each phase has the paper's target, n_k unlabeled points, η and m_k labels."""

    def follows(k: int, phase: phases.Phase) -> Comparison:
        d, epsilon_k, delta_k = _schedule(setup, k)
        checks = [close(phase.target, epsilon_k / 2, f"the target of phase {k}")]
        for step in phase.rounds:
            sizes = {"d": Fraction(d), "epsilon_k": epsilon_k, "delta_k": delta_k}
            unlabeled = float(bounds.PUBLISHED_UNLABELED.at(**sizes))
            drawn = published.unlabeled_size(d, float(epsilon_k), float(delta_k))
            labels = float(bounds.PUBLISHED_LABELS.at(region=sum(step.selected), **sizes))
            checks += [
                close(step.guarantee, epsilon_k / 64, "η"),
                _is_rounded_up(drawn, unlabeled, "n_k"),
                _is_rounded_up(sum(step.sample.values()), labels, "m_k"),
            ]
        return all_of(checks)

    return all_of(follows(k, phase) for k, phase in enumerate(recorded(setup), start=1))


@holds_for(setups(("agnostic",), constants=("published",)), source=PAPER, cases=40)
def published_doubling_stops_and_prunes_on_time(setup: Setup) -> Comparison:
    """With noise, each phase stops at the first round that is sure enough, and keeps its V_j."""
    problem = setup[0]

    def follows(k: int, phase: phases.Phase) -> Comparison:
        d, epsilon_k, delta_k = _schedule(setup, k)
        outcomes = []
        for step in phase.rounds[-2:]:
            n, tau = sum(step.sample.values()), epsilon_k / (8 * sum(step.selected))
            s = float(bounds.PUBLISHED_DEVIATION.at(d=d, j=n.bit_length() - 1, delta=delta_k / 2))
            errors = {
                i: spec.empirical_error(problem.hypotheses[i], step.sample)
                for i in sorted(phase.before)
            }
            erm = problem.hypotheses[min(errors, key=errors.__getitem__)]
            apart = {i: empirical_distance(problem.hypotheses[i], erm, step.sample) for i in errors}
            widths = {i: s + math.sqrt(s * apart[i]) for i in errors}
            kept = {i for i in errors if errors[i] <= min(errors.values()) + tau / 2 + widths[i]}
            outcomes.append(kept if all(widths[i] <= tau / 6 for i in kept) else None)
        return equal(outcomes, [None, phase.after][2 - len(outcomes) :], f"V_j in phase {k}")

    return all_of(follows(k, phase) for k, phase in enumerate(recorded(setup), start=1))


@holds_for(
    st.integers(1, 3), st.integers(1, 3), st.integers(3, 13), deltas(), source=PAPER, cases=25
)
def published_rounds_stop_at_the_papers_deviation(
    d: int, k: int, j: int, delta: Fraction
) -> Comparison:
    """With φ just below the edge for round j, phase k stops there, and just above it, one later.

    Equal hypotheses leave s as the only width, and the selector sets φ.
    """
    epsilon, twins = Fraction(1, 8), Problem(np.ones((2**d, 3)), np.ones(3), np.full(3, 0.5))
    epsilon_k = float(bounds.PUBLISHED_EPSILON.at(epsilon=epsilon, k=k))
    delta_k = Fraction(str(bounds.PUBLISHED_DELTA.at(epsilon=epsilon, delta=delta, k=k)))
    edge = epsilon_k / (48 * float(bounds.PUBLISHED_DEVIATION.at(d=d, j=j, delta=delta_k / 2)))

    def last_round(phi: float) -> int:
        def rule(phase: Phase) -> None:
            if phase.number == k:
                published.published(phase)

        learner = phased(lambda *_: np.full(3, phi), rule)
        run = run_learner(learner, twins, float(epsilon), float(delta), Conditions(Assumption()), 0)
        # The rounds start at the first that has d labels.
        return run.transcript.labels + (1 << max(1, math.ceil(math.log2(d))))

    rounds = [last_round(edge * (1 + sign * float(PROMISE_SLACK))) for sign in (-1, 1)]
    return equal(rounds, [2 ** (j + 1), 2 ** (j + 2)], "twice the last round's labels")


@holds_for(st.integers(1, 60), deltas(), source=PAPER, cases=60)
def published_light_regions_get_their_labels(step: int, delta: Fraction) -> Comparison:
    """Where φ is so small that m_k is a few labels or none, a phase still buys ⌈m_k⌉."""
    phi, twins = 0.87**step / 2000, Problem([[1], [1]], [1], [1])
    learner = phased(lambda *_: [phi], published.published)
    run = run_learner(learner, twins, 0.5, float(delta), Conditions(Assumption("realizable")), 0)
    if run.crash is not None:
        raise run.crash
    sizes = {"d": Fraction(1), "epsilon_k": Fraction(1), "delta_k": delta / 2}
    labels = float(bounds.PUBLISHED_LABELS.at(region=Fraction(phi), **sizes))
    return equal(run.transcript.labels, max(math.ceil(labels), 0), "m_k")


PUBLISHED = (
    published_light_regions_get_their_labels,
    published_sample_sizes_are_unscaled,
    published_doubling_stops_and_prunes_on_time,
    published_rounds_stop_at_the_papers_deviation,
)
