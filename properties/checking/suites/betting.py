"""Each run of `betting` follows the stopping rule of `spec`, and that rule's bets are fair."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import islice
from typing import Any

import numpy as np
from hypothesis import strategies as st

import spec
from impl.assumption import Assumption
from impl.learners.betting.learner import Batch, betting_steps
from impl.learners.betting.sampling import stratified_counts
from impl.task import Conditions, Task
from impl.transcript import Examples, examples_of
from properties.checking.suites.replay import DELTAS, EPSILONS, on_grid
from properties.checking.suites.sampling import frequency_width
from properties.checking.universal import holds_for
from properties.core.comparisons import Comparison, all_of, at_most, close, equal
from properties.core.tolerances import PROMISE_SLACK
from properties.problems.conversion import to_fast
from properties.problems.strategies import problems, seeds
from spec.learners import betting as exact
from spec.reals import exp

STEPS = 40
_PROBLEMS = problems(max_points=6, max_hypotheses=6).map(on_grid)


def _fractions(values: Any) -> list[Fraction]:
    return [Fraction(value) for value in values.tolist()]


def _wager(leader: int, batch: Batch) -> exact.Wager:
    return exact.Wager(leader, _fractions(batch.agreement), _fractions(batch.law))


@holds_for(_PROBLEMS, EPSILONS, DELTAS, st.booleans(), seeds(), cases=80)
def betting_stops_as_the_spec(
    problem: spec.Problem, epsilon: Fraction, delta: Fraction, is_wild: bool, seed: int
) -> Comparison:
    """At each step, betting needs as many nats against each rival as the spec's rule does.

    A wild run has a random guess and design, so that its leader changes often.
    """
    task = Task(to_fast(problem), Conditions(Assumption(), keep_rounds=True), seed)
    source, points = np.random.default_rng(seed), len(problem.mass)
    parts: dict[str, Any] = {
        "guess": lambda _: source.choice([0, 0.3, 0.7, 1], points),
        "design": lambda _: source.integers(3, size=points) + (task.mass == task.mass.max()),
    }
    steps = betting_steps(task, float(epsilon), float(delta), **(parts if is_wild else {}))

    def compared() -> Iterator[Comparison]:
        accounts, top_ups, leader = [exact.Account()] * len(problem.hypotheses), 0, None
        seen = Examples()
        for number, step in enumerate(islice(steps, STEPS), start=1):
            if step.leader != leader and accounts[0].stakes:
                top_ups += 1
                accounts = [
                    exact.topped_up(problem, a, step.leader, epsilon, top_ups) for a in accounts
                ]
            leader = step.leader
            needs = [
                exact.need(problem, a, g, leader, epsilon, delta) for g, a in enumerate(accounts)
            ]
            yield close(
                step.need, needs, f"the needs at step {number}", within=1000 * PROMISE_SLACK
            )
            # The labels are read off the task, and not taken from the learner.
            bought, seen = task._transcript.examples - seen, task._transcript.examples.copy()
            if batch := step.batch:
                yield equal(bought, examples_of(batch.asked, batch.positives), "the batch")
                wager, bets = _wager(leader, batch), _fractions(batch.bets)
                accounts = [
                    exact.settled(problem, account, wager, g, bets[g], bought)
                    for g, account in enumerate(accounts)
                ]

    return all_of(compared())


_SHARES = st.lists(st.integers(0, 9), min_size=6, max_size=6)


@holds_for(
    _PROBLEMS, _SHARES, _SHARES, st.sampled_from([1, 30, Fraction(1, 20)]), seeds(), cases=60
)
def a_bet_against_the_optimum_is_fair(
    problem: spec.Problem, guesses: list[int], weights: list[int], bet: Fraction, seed: int
) -> Comparison:
    """One label multiplies the wealth against h* by at most e^(−λΔ) on average.

    Δ is the leader's excess error. That holds for any guess, any law and any bet λ.
    """
    best = problem.hypotheses.index(spec.best_hypothesis(problem))
    leader, heaviest = seed % len(problem.hypotheses), max(problem.mass)
    shares = [(w + (m == heaviest)) * (m > 0) for w, m in zip(weights, problem.mass, strict=False)]
    law = [Fraction(share, sum(shares)) for share in shares]
    wager = exact.Wager(leader, [Fraction(2 * guess + 1, 20) for guess in guesses], law)
    mean = sum(
        law[x] * chance * exp(exact.log_factor(problem, wager, best, Fraction(bet), x, y))
        for x in problem.points
        if law[x]
        for y, chance in ((1, problem.positive[x]), (-1, 1 - problem.positive[x]))
    )
    most = exp(-bet * spec.excess_error(problem, problem.hypotheses[leader]))
    return at_most(mean, most * (1 + PROMISE_SLACK), "the mean factor")


@holds_for(_SHARES, st.sampled_from([1, 2, 7, 10**12]), seeds(), cases=12)
def stratified_draws_follow_their_law(weights: list[int], size: int, seed: int) -> Comparison:
    """A batch of betting has its size, and on average the counts that its law gives.

    Each mean gets Hoeffding's interval at level 10⁻¹⁸. A count takes at most three values.
    """
    law, source = np.array([1, *weights]) / (1 + sum(weights)), np.random.default_rng(seed)
    order = source.permutation(np.flatnonzero(law))
    batches = np.array([stratified_counts(source, law, size, order) for _ in range(2000)])
    width = 2 * frequency_width(len(batches))
    return equal(set(batches.sum(axis=1).tolist()), {size}, "the sizes") and close(
        batches.mean(axis=0), size * law, "the mean counts", within=width
    )


BETTING = (
    betting_stops_as_the_spec,
    a_bet_against_the_optimum_is_fair,
    stratified_draws_follow_their_law,
)
