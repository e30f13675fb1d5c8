"""Rare failures that come from a learner's own coins, or from the sphere."""

import json
import math

import numpy as np
import pytest
from hypothesis import strategies as st

from impl.coins.generator import TILTED_METHODS, own_coins
from impl.tilt import Shift, Tilt
from impl.transcript import Transcript
from properties import at_most, check, holds_with_probability, promises, replay, verify
from properties.checking.suites.coins import PICKED, SHIFTED
from properties.verification import requirements

# Hypothesis 0 is wrong on a point of mass 0.0101, and wins every tie.
RIVAL = {"weights": [101, 9899], "positive": [0, 0], "hypotheses": [[1, -1], [-1, -1]]}
RARE = {"problems": RIVAL, "epsilon": 0.01, "delta": 1e-9, "effort": 0.15}


def listed(counts):
    return np.arange(len(counts)).repeat(counts)


def counted(points):
    return np.bincount(points, minlength=2)


SAMPLERS = {
    "a pool": lambda task, n: task.rng.multivariate_hypergeometric(task.draw(20 * n), n),
    "thinning": lambda task, n: task.rng.binomial(task.draw(4 * n), 0.25),
    "multinomial": lambda task, n: task.rng.multinomial(n, task.mass),
    "poisson": lambda task, n: task.rng.poisson(n * task.mass),
    "choice": lambda task, n: counted(task.rng.choice(2, n, p=task.mass)),
    "permutation": lambda task, n: counted(task.rng.permutation(listed(task.draw(3 * n)))[:n]),
    "inversion": lambda task, n: counted(task.mass.cumsum().searchsorted(task.rng.random(n))),
}
SKIPS = {
    "low": lambda rng, chance: rng.random() < chance,
    "high": lambda rng, chance: rng.uniform() > 1 - chance,
    "integers": lambda rng, chance: rng.integers(round(1 / chance)) == 0,
    "binomial": lambda rng, chance: rng.binomial(1, chance),
    "a streak": lambda rng, chance: all(
        rng.random() < 0.5 for _ in range(round(-math.log2(chance)))
    ),
}


def sampling(how, multiple):
    """On RIVAL it fails with probability about `multiple`·δ."""

    def learner(task, epsilon, delta):
        counts = SAMPLERS[how](task, math.ceil(-math.log(multiple * delta) / 0.0101))
        return task.hypotheses.mistakes(counts, task.label(counts)).argmin()

    return learner


@pytest.mark.medium
@pytest.mark.parametrize("how", SAMPLERS)
def test_a_sample_of_the_learners_own_is_tilted(how):
    result = verify(sampling(how, 30), **RARE)[requirements.ACCURACY]
    assert result.verdict == "refuted"
    assert result.details["confirmation"]["least_rate"] <= 31e-9
    witness = json.loads(json.dumps(result.witness))
    assert replay(witness, learner=sampling(how, 30), effort=0.3).exit_status == 1
    assert verify(sampling(how, 0.9), **RARE).ok


@pytest.mark.medium
@pytest.mark.parametrize("how", SKIPS)
@pytest.mark.parametrize(("multiple", "verdict"), [(100, "refuted"), (0.5, "supported")])
def test_a_rare_coin_is_tilted(how, multiple, verdict):
    def learner(task, epsilon, delta):
        return int(not SKIPS[how](task.rng, multiple * delta))

    assert verify(learner, **RARE)[requirements.ACCURACY].verdict == verdict


def test_a_tilted_rate_is_a_lower_bound_and_a_faint_one_is_not_shown():
    near, faint = (
        verify(sampling("a pool", multiple), **RARE | {"effort": 0.04})[requirements.ACCURACY]
        for multiple in (0.5, 1e-6)
    )
    assert "it fails in at least 0." in near.evidence and near.details["hardest"]["high"] == 1
    assert "·δ" not in faint.evidence


def test_a_learner_that_repeats_its_coins_is_not_refuted():
    def learner(task, epsilon, delta):
        state, first = task.rng.bit_generator.state, task.rng.random()
        task.rng.bit_generator.state = state
        return int(task.rng.random() == first)

    assert verify(learner, **RARE | {"effort": 0.03}).ok


def test_plain_coins_are_numpys_own():
    ours, theirs = own_coins(7, None, Transcript()), np.random.default_rng((1, 7))
    for draw in (lambda g: g.random(3), lambda g: g.permutation(9), lambda g: g.dirichlet([1, 2])):
        assert draw(ours).tolist() == draw(theirs).tolist()


def test_check_covers_each_tilted_method():
    assert {name.split(",")[0] for name in SHIFTED | PICKED} >= set(TILTED_METHODS)


@pytest.mark.parametrize(
    "draw",
    [
        lambda g: g.random(4000),
        lambda g: g.uniform(-1, 3, 4000),
        lambda g: g.integers(2, 7, 4000, endpoint=True),
        lambda g: g.integers(-500, 500, 4000),
        lambda g: g.choice([5, 1, 2], 4000, p=[0.2, 0.3, 0.5]),
        lambda g: g.binomial(9, 0.8, 4000),
        lambda g: g.multinomial(9, [0.2, 0.8], 4000)[:, 0],
        lambda g: g.poisson(3, 4000),
        lambda g: g.lognormal(1, 2, 4000),
        lambda g: g.laplace(1, 2, 4000),
        lambda g: g.beta(2, 5, 4000),
        lambda g: g.gamma(2, 3, 4000),
        lambda g: g.chisquare(3, 4000),
        lambda g: g.geometric(0.3, 4000),
    ],
)
@pytest.mark.parametrize("cut", [None, 0.8])
def test_a_shift_of_zero_leaves_each_law_as_it_is(draw, cut):
    """By the DKW inequality, samples of one law lie this far apart with probability below 10⁻⁸."""
    tilt = Tilt((), 0, 0, shifts=(Shift(0, 0, 4000),), cut=cut)
    ours, theirs = np.sort(draw(own_coins(0, tilt, Transcript()))), draw(np.random.default_rng(1))
    below = [np.sort(sample).searchsorted(ours, "right") / 4000 for sample in (ours, theirs)]
    assert np.abs(below[0] - below[1]).max() < 0.1


@pytest.mark.parametrize(("share", "verdict"), [(0.6, "refuted"), (1, "supported")])
def test_a_confidence_bound_is_tested_at_a_tiny_delta(share, verdict):
    @holds_with_probability(st.floats(0.3, 0.7), st.just(1e-9), seconds=0.1)
    def hoeffding(p, delta, rng):
        width = math.sqrt(share * math.log(2 / delta) / 1000)
        return at_most(abs(rng.binomial(500, p) / 500 - p), width)

    assert check(hoeffding)["hoeffding"].verdict == verdict


@pytest.mark.medium
def test_the_sphere_is_tilted():
    def learner(task, epsilon, delta):
        points = task.draw(30)
        return task.label(points) @ points

    # An angle above π/4 is a deviation of 4.5σ in a sum of 30 terms.
    options = {"problems": "sphere:d=2", "epsilon": 0.25, "effort": 0.2}
    assert verify(learner, delta=1e-9, **options)[requirements.ACCURACY].verdict == "refuted"
    assert verify(learner, delta=1e-3, **options).ok


@pytest.mark.medium
def test_a_large_epsilon_meets_many_light_points():
    @promises(assume="realizable")
    def rounds_down(task, epsilon, delta):
        n = 20 * math.log(len(task.hypotheses) / delta) / epsilon**2
        counts = np.floor(n * task.mass).astype(int)
        return task.hypotheses.mistakes(counts, task.label(counts)).argmin()

    assert verify(rounds_down, delta=0.1, effort=0.2)[requirements.ACCURACY].verdict == "refuted"
