"""Runs with the published constants follow the paper's formulas, as spec states them."""

import math
from fractions import Fraction

import spec
from impl.learners import published
from properties.checking.suites.phases import Setup, recorded, setups
from properties.checking.universal import holds_for
from properties.core.comparisons import Comparison, all_of, close, equal
from properties.core.tolerances import ROUNDING
from properties.problems.conversion import to_fast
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


PUBLISHED = (published_sample_sizes_are_unscaled, published_doubling_stops_and_prunes_on_time)
