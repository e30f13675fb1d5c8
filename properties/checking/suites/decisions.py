"""On the same labels, each fast learner makes every decision that the spec's learner makes.

A run's batches, reports and answer all depend on its confidence levels. So one run shows a wrong
level, where its rate of failure might take millions.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial
from itertools import cycle
from operator import mul

import numpy as np
from hypothesis import strategies as st

import spec
from impl.learners import a2, cal, dhm, hierarchical, iwal, phased, plal
from impl.learners.race import Race
from impl.running import Learner, run_on
from impl.transcript import examples_of
from properties.checking.suites.choices import picks, subset
from properties.checking.suites.replay import (
    DELTAS,
    EPSILONS,
    RecordingTask,
    around_a_change,
    decides_alike,
    on_grid,
)
from properties.checking.universal import holds_for
from properties.core.comparisons import Comparison, all_of, close, equal
from properties.core.tolerances import PROMISE_SLACK, ROUNDING
from properties.problems.conversion import to_fast
from properties.problems.strategies import integers, problems, seeds
from spec import families
from spec.learners import a2 as exact_a2
from spec.learners import cal as exact_cal
from spec.learners import clusters, rules
from spec.learners import dhm as exact_dhm
from spec.learners import iwal as exact_iwal
from spec.learners import phased as exact_phased
from spec.phases import Candidates, Round

SLIDES = "Zhang 2017"

_RUN = EPSILONS, DELTAS, seeds()


def _problems(model: str, most: int = 7) -> st.SearchStrategy[spec.Problem]:
    return problems(model, max_points=most, max_hypotheses=most).map(on_grid)


def _in_a_model(most: int) -> st.SearchStrategy[tuple[spec.Problem, str]]:
    models = ("agnostic", "realizable")
    return st.one_of([st.tuples(_problems(model, most), st.just(model)) for model in models])


@holds_for(_in_a_model(7), st.booleans(), *_RUN, source=SLIDES, cases=100)
def dbal_decides_as_the_spec(
    drawn: tuple[spec.Problem, str], is_passive: bool, epsilon: Fraction, delta: Fraction, seed: int
) -> Comparison:
    """DBAL and passive learning draw, prune, report and answer as the spec's do."""
    problem, model = drawn
    fast, exact = (
        module.passive if is_passive else module.dbal for module in (phased, exact_phased)
    )
    exact = partial(exact, realizable=model == "realizable")
    return decides_alike(fast, exact, RecordingTask(problem, seed, model), epsilon, delta)


def _with_spurs(problem: spec.Problem, is_noisy: bool) -> spec.Problem:
    """Ten more hypotheses, each of which also differs on a light point of its own."""
    light, spurs = spec.disagreement_mass(problem, problem.hypotheses) / 8, range(10)
    rows = [h + (-1,) * len(spurs) for h in problem.hypotheses]
    rows += [
        h + tuple(1 if x == spur else -1 for x in spurs)
        for spur, h in zip(spurs, cycle(problem.hypotheses))
    ]
    weights = problem.mass + (light,) * len(spurs)
    positive = problem.positive + tuple(Fraction(is_noisy * (x % 4), 4) for x in spurs)
    return spec.Problem(tuple(w / sum(weights) for w in weights), positive, tuple(rows))


@holds_for(_in_a_model(4), st.sampled_from([4.13, 0, 6.13]), *_RUN, source=SLIDES, cases=80)
def cbal_decides_as_the_spec(
    drawn: tuple[spec.Problem, str], ratio: float, epsilon: Fraction, delta: Fraction, seed: int
) -> Comparison:
    """Given the same predictors, CBAL draws, prunes, reports and answers as the spec's does.

    CBAL leaks only where much of DIS(V) is spread thin, so most cases add such points, and take
    the ε at which the predictor can answer them.
    """
    problem, model = drawn
    if ratio and spec.disagreement_mass(problem, problem.hypotheses):
        problem = _with_spurs(problem, model != "realizable")
        epsilon = Fraction(float(spec.disagreement_mass(problem, problem.hypotheses)) / ratio)
    fast = to_fast(problem := on_grid(problem, is_fine=True))

    def crp(candidates: Candidates, eta: Fraction) -> tuple[Fraction, ...]:
        mask = np.isin(range(len(problem.hypotheses)), list(candidates))
        gamma = fast.hypotheses.solve_crp(mask, fast.mass, float(eta)).gamma
        return tuple(map(Fraction, gamma.tolist()))

    exact = partial(exact_phased.cbal, realizable=model == "realizable", crp=crp)
    return decides_alike(phased.cbal, exact, RecordingTask(problem, seed, model), epsilon, delta)


_BATCHES = st.tuples(st.sampled_from([30, 3, 1000, 10**9]), st.sampled_from([0, 1, 4]))


@holds_for(_problems("agnostic"), picks(), st.lists(_BATCHES, max_size=3), *_RUN, cases=60)
def race_bounds_as_the_spec(
    problem: spec.Problem,
    pick: int,
    batches: list[tuple[int, int]],
    epsilon: Fraction,
    delta: Fraction,
    seed: int,
) -> Comparison:
    """After batches with any leaks, the leader, the survivors and their bounds are the spec's."""
    fast, mask, rng = to_fast(problem), subset(problem, pick), np.random.default_rng(seed)
    candidates = frozenset(np.flatnonzero(mask).tolist())
    race, rounds = Race(fast.hypotheses, fast.mass, float(epsilon), float(delta)), []
    for size, most_leak in batches:
        weights = 1 - rng.integers(most_leak + 1, size=len(fast.mass)) / 8
        counts = rng.multinomial(size, fast.mass * weights / (fast.mass @ weights))
        positives = rng.binomial(counts, fast.positive)
        race.add(weights, counts, positives)
        exact_weights, sample = tuple(map(Fraction, weights)), examples_of(counts, positives)
        rounds.append(Round(candidates, problem.mass, Fraction(1), exact_weights, sample))
    found, exact = race.judge(mask), rules.standing(problem, candidates, rounds, epsilon, delta)
    return all_of(
        [
            equal(found.leader, exact.leader, "the leader"),
            equal(np.flatnonzero(found.survivors), sorted(exact.survivors), "the survivors"),
            close(
                [found.leader_excess, min(found.survivor_excess, 1)],
                [exact.leader_excess, exact.survivor_excess],
                "the bounds on their excess errors",
                within=PROMISE_SLACK,
            ),
        ]
    )


@holds_for(_problems("realizable"), picks(), *_RUN, source="Cohn, Atlas and Ladner 1994", cases=100)
def cal_decides_as_the_spec(
    problem: spec.Problem, pick: int, epsilon: Fraction, delta: Fraction, seed: int
) -> Comparison:
    """CAL asks, stops, reports and answers as the spec's does.

    An honest stream seldom outlasts DIS(V), so most streams withhold a point.
    """
    withheld = (pick + 1) % len(problem.mass) if len(problem.support) > 1 else None
    task = RecordingTask(problem, seed, "realizable", withheld)
    return decides_alike(cal.cal, exact_cal.cal, task, epsilon, delta)


@holds_for(_problems("agnostic"), *_RUN, source="Balcan, Beygelzimer and Langford 2009", cases=60)
def a2_decides_as_the_spec(
    problem: spec.Problem, epsilon: Fraction, delta: Fraction, seed: int
) -> Comparison:
    """A² draws, prunes, reports and answers as the spec's does."""
    return decides_alike(a2.a2, exact_a2.a2, RecordingTask(problem, seed), epsilon, delta)


@holds_for(_problems("agnostic"), *_RUN, source="Dasgupta, Hsu and Monteleoni 2007", cases=60)
def dhm_decides_as_the_spec(
    problem: spec.Problem, epsilon: Fraction, delta: Fraction, seed: int
) -> Comparison:
    """DHM draws, infers, buys and answers as the spec's does."""
    return decides_alike(dhm.dhm, exact_dhm.dhm, RecordingTask(problem, seed), epsilon, delta)


@holds_for(
    _problems("agnostic"), *_RUN, source="Beygelzimer, Hsu, Langford and Zhang 2010", cases=40
)
def iwal_decides_as_the_spec(
    problem: spec.Problem, epsilon: Fraction, delta: Fraction, seed: int
) -> Comparison:
    """IWAL draws, tosses its coins, weighs, stops and answers as the spec's does.

    Where weighted errors tie, it may lead with any of them.
    """
    return _iwal_decides_alike(RecordingTask(problem, seed), epsilon, delta)


def _iwal_decides_alike(task: RecordingTask, epsilon: Fraction, delta: Fraction) -> Comparison:
    # These take one path with the run, since each batch depends only on those before it.
    steps = iwal.iwal_steps(RecordingTask(task.exact, task._seed), float(delta) / 2)

    def choose(errors: Sequence[Fraction]) -> int:
        chosen, least = next(steps).leader, min(errors)
        return chosen if errors[chosen] <= least + ROUNDING else errors.index(least)

    return decides_alike(iwal.iwal, partial(exact_iwal.iwal, choose=choose), task, epsilon, delta)


_FOR_ANY_NOISE: dict[str, tuple[Learner, Callable[..., Comparison]]] = {
    "iwal": (iwal.iwal, _iwal_decides_alike),
    "a2": (a2.a2, partial(decides_alike, a2.a2, exact_a2.a2)),
    "dhm": (dhm.dhm, partial(decides_alike, dhm.dhm, exact_dhm.dhm)),
    "dbal": (
        phased.dbal,
        partial(decides_alike, phased.dbal, partial(exact_phased.dbal, realizable=False)),
    ),
}


@holds_for(DELTAS, seeds(), cases=20)
def learners_stop_at_the_specs_epsilon(delta: Fraction, seed: int) -> Comparison:
    """Just above and below an ε at which a run gains a batch, it still decides as the spec does.

    A bound that is off by a thousandth seldom changes a run, except at such an ε.
    """
    rng = np.random.default_rng(seed)
    table = np.where(np.arange(4) >= np.arange(4)[:, None], 1, -1) * rng.choice([1, -1], 4)
    mass = [Fraction(1 + n, 64) for n in rng.multinomial(60, rng.dirichlet([0.5] * 4)).tolist()]
    positive = [Fraction(n, 4) for n in rng.integers(5, size=4).tolist()]
    problem = spec.Problem(tuple(mass), tuple(positive), tuple(map(tuple, table.tolist())))
    checks = []
    for learner, decides in _FOR_ANY_NOISE.values():

        def calls(epsilon: float, learner: Learner = learner) -> int:
            run = run_on(RecordingTask(problem, seed), learner, epsilon, float(delta))
            return run.transcript.calls

        high = rng.uniform(0.02, 0.5)
        checks += [
            decides(RecordingTask(problem, seed), Fraction(epsilon), delta)
            for epsilon in around_a_change(calls, high / 2, high, within=1e-4)
        ]
    return all_of(checks)


@holds_for(st.integers(2, 5), *_RUN, cases=15)
def ties_end_as_the_spec(size: int, epsilon: Fraction, delta: Fraction, seed: int) -> Comparison:
    """When the labels split evenly, each learner for any noise goes to the spec's last stop."""
    table = tuple(((-1) ** i,) for i in range(size))
    problem = spec.Problem((Fraction(1),), (Fraction(1, 2),), table)
    return all_of(
        decides(RecordingTask(problem, seed, is_even=True), epsilon, delta)
        for _, decides in _FOR_ANY_NOISE.values()
    )


@holds_for(st.integers(0, 16), DELTAS, seeds(), cases=5)
def long_runs_decide_as_the_spec(target: int, delta: Fraction, seed: int) -> Comparison:
    """On noisy thresholds DIS(V) halves many times, and the late rounds are the spec's too."""
    problem = families.thresholds(16, Fraction(target, 16), flip=Fraction(1, 8))
    return all_of(
        decides(RecordingTask(problem, seed), Fraction(0.01013), delta)
        for _, decides in _FOR_ANY_NOISE.values()
    )


@holds_for(DELTAS, seeds(), cases=30)
def hidden_errors_are_sought_as_the_spec(delta: Fraction, seed: int) -> Comparison:
    """With no noise, while the draws miss a rival's errors, a phase buys all the spec's labels."""
    rng = np.random.default_rng(seed)
    mass = [Fraction(1 + n, 64) for n in rng.multinomial(59, [0.2] * 5).tolist()]
    table = ((1,) * 5, (-1, 1, 1, 1, 1), *map(tuple, rng.choice([1, 1, -1], (3, 5)).tolist()))
    problem = spec.Problem(tuple(mass), (Fraction(1),) * 5, table)
    epsilon = Fraction(rng.uniform(0.1, 1) * float(mass[0]))
    return all_of(
        decides_alike(
            fast,
            partial(exact, realizable=True),
            RecordingTask(problem, seed, "realizable", withheld=0),
            epsilon,
            delta,
        )
        for fast, exact in (
            (phased.passive, exact_phased.passive),
            (phased.dbal, exact_phased.dbal),
        )
    )


@st.composite
def _pools(draw: st.DrawFn, sizes: st.SearchStrategy[int]) -> spec.Problem:
    """Tens of points with up to two features, labelled by a threshold but for a few."""
    size, rng = draw(sizes), np.random.default_rng(draw(seeds()))
    weights = rng.integers(draw(st.sampled_from([1, 0])), 9, size=size).tolist()
    weights[0] += 1
    # Each feature spans 1/2 or 8, so that scaling it to that range rounds nothing.
    grid = rng.integers(17, size=(size, draw(st.integers(0, 2))))
    weights[-1], grid[0], grid[-1] = weights[-1] + 1, 0, 16
    features = tuple(
        tuple(map(mul, row, (Fraction(1, 32), Fraction(1, 2)))) for row in grid.tolist()
    )
    line = grid[:, 0] if grid.size else 16 * np.arange(size) // size
    labels = (line >= draw(st.integers(0, 16))) ^ (rng.random(size) < draw(_FLIPS))
    table = np.where(line >= np.arange(0, 17, 2)[:, None], 1, -1)
    problem = spec.Problem(
        tuple(Fraction(weight, sum(weights)) for weight in weights),
        tuple(map(Fraction, labels.tolist())),
        tuple(map(tuple, table.tolist())),
        features if grid.size else None,
    )
    return on_grid(problem, is_fine=True)


_FLIPS = st.sampled_from([0, 0.03, 0.3])
_COARSE = st.sampled_from([Fraction(0.907), Fraction(0.503), Fraction(0.211)])


@holds_for(
    _pools(st.just(150) | integers(1, 80)),
    _COARSE,
    DELTAS,
    seeds(),
    source="Urner, Wulff and Ben-David 2013",
    cases=50,
)
def plal_decides_as_the_spec(
    problem: spec.Problem, epsilon: Fraction, delta: Fraction, seed: int
) -> Comparison:
    """PLAL cuts its cells, samples them, buys and answers as the spec's does."""
    return decides_alike(plal.plal, clusters.plal, RecordingTask(problem, seed), epsilon, delta)


@holds_for(_pools(integers(1, 80)), _COARSE, seeds(), source="Dasgupta and Hsu 2008", cases=25)
def hierarchical_decides_as_the_spec(
    problem: spec.Problem, epsilon: Fraction, seed: int
) -> Comparison:
    """Hierarchical sampling prunes its tree, samples, stops and answers as the spec's does."""
    fast, exact = hierarchical.hierarchical, clusters.hierarchical
    return decides_alike(fast, exact, RecordingTask(problem, seed), epsilon, Fraction(1, 2))


DECISIONS = (
    dbal_decides_as_the_spec,
    cbal_decides_as_the_spec,
    race_bounds_as_the_spec,
    cal_decides_as_the_spec,
    a2_decides_as_the_spec,
    dhm_decides_as_the_spec,
    iwal_decides_as_the_spec,
    learners_stop_at_the_specs_epsilon,
    ties_end_as_the_spec,
    long_runs_decide_as_the_spec,
    hidden_errors_are_sought_as_the_spec,
    plal_decides_as_the_spec,
    hierarchical_decides_as_the_spec,
)
