"""What the phased learners promise with probability 1 − δ, tested on independent runs.

`pacspec verify` searches much harder for the problems on which a learner is weakest.
"""

from fractions import Fraction

from hypothesis import strategies as st

import spec
from properties.checking.probabilistic import holds_in_runs
from properties.checking.suites.phases import CONSTANTS, LEARNERS, MODELS, SLIDES, in_each, recorded
from properties.core.comparisons import Comparison
from properties.core.tolerances import PROMISE_SLACK
from properties.problems.strategies import epsilons, problems, rare_deltas
from properties.statistical.single import Coins
from spec import phases

_for_all_runs = holds_in_runs(
    st.one_of([st.tuples(problems(model), st.just(model)) for model in MODELS]),
    st.tuples(st.sampled_from(LEARNERS), st.sampled_from(CONSTANTS)),
    epsilons(),
    rare_deltas(),
    source=f'{SLIDES}, "Statistical Consistency"',
    cases=40,
    seconds=3,
)


@_for_all_runs
def phases_keep_an_optimum(
    drawn: tuple[spec.Problem, str],
    learner: tuple[str, str],
    epsilon: Fraction,
    delta: Fraction,
    coins: Coins,
) -> Comparison:
    """With probability 1 − δ, h* ∈ V_k in every phase."""
    run = recorded((*drawn, *learner, epsilon, delta, coins.seed), coins)
    return in_each(run, lambda phase: phases.keeps_an_optimum(drawn[0], phase))


@_for_all_runs
def phases_meet_their_targets(
    drawn: tuple[spec.Problem, str],
    learner: tuple[str, str],
    epsilon: Fraction,
    delta: Fraction,
    coins: Coins,
) -> Comparison:
    """With probability 1 − δ, no member of any V_k has an excess error above ε_k."""
    run = recorded((*drawn, *learner, epsilon, delta, coins.seed), coins)
    return in_each(run, lambda phase: phases.meets_its_target(drawn[0], phase, PROMISE_SLACK))


GUARANTEES = (phases_keep_an_optimum, phases_meet_their_targets)
