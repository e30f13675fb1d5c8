"""Exact failure rates, and best constants."""

import json
import math
import random
from fractions import Fraction
from itertools import islice

import numpy as np
import pytest

from properties import InputError, promises, replay, verify
from properties.verification import requirements

TWO = {"weights": [4, 1], "positive": [1, 1], "hypotheses": [[1, -1], [1, 1]]}
NOISY = {"positive": ["2/5"], "hypotheses": [[1], [-1]]}


def drawing(task, epsilon, delta, n=10):
    counts = task.draw(n)
    return task.hypotheses.mistakes(counts, task.label(counts)).argmin()


def exactly(learner, delta=0.5, problem=TWO, **options):
    return verify(
        learner, exact=True, problems=problem, epsilon=0.1, delta=delta, jobs=0, **options
    )


def shuffled(rng):
    rng.shuffle(cards := [0, 1, 2])
    return cards == [2, 0, 1]


def between(rng):
    return 0.25 < rng.random() <= 1 / 3


@pytest.mark.parametrize(
    ("fails", "probability"),
    [
        (lambda task: task.draw(3, [1, 2])[1] == 0, "8/27"),
        (lambda task: not any(islice(task.stream(), 2)), "16/25"),
        (lambda task: between(task.rng), "1/12"),
        (lambda task: (task.rng.random(3) < [0.5, 0.5, 0.1]).all(), "1/40"),
        (lambda task: task.rng.integers(1, 6, 2, endpoint=True).sum() == 7, "1/6"),
        (lambda task: task.rng.binomial([2, 1], 0.5).sum() == 2, "3/8"),
        (lambda task: task.rng.multinomial(2, [1 / 3] * 3).max() == 2, "1/3"),
        (lambda task: task.rng.multivariate_hypergeometric([2, 3], 2)[0] == 2, "1/10"),
        (lambda task: task.rng.hypergeometric(3, 1, 2) == 2, "1/2"),
        (lambda task: task.rng.choice([7, 8], p=[0.3, 0.7]) == 7, "3/10"),
        (lambda task: task.rng.choice(3, 2, False, [0.5, 0.25, 0.25]).sum() == 3, "1/6"),
        (lambda task: task.rng.permutation(4)[0] == 3, "1/4"),
        (lambda task: shuffled(task.rng), "1/6"),
    ],
)
def test_each_source_of_randomness_is_walked(fails, probability):
    result = exactly(lambda task, epsilon, delta: int(not fails(task)))[requirements.ACCURACY]
    assert result.details["exact"]["probability"] == probability


def test_noisy_labels_are_walked():
    def votes(task, epsilon, delta):
        return int(task.label([2])[0] + (task.ask(0) > 0) < 2)

    result = exactly(votes, problem=NOISY)[requirements.ACCURACY]
    assert Fraction(result.details["exact"]["probability"]) == Fraction(44, 125)


def test_the_verdict_turns_at_the_exact_rate_and_the_witness_replays():
    assert exactly(drawing, 0.1073741824)[requirements.ACCURACY].verdict == "proved"
    refuted = exactly(drawing, 0.1073741823)[requirements.ACCURACY]
    assert refuted.verdict == "refuted" and "1048576/9765625" in refuted.evidence
    witness = json.loads(json.dumps(refuted.witness))
    assert replay(witness, learner=drawing, jobs=0).exit_status == 1


def test_a_rounded_chance_refutes_nothing():
    def learner(task, epsilon, delta):
        return int(task.rng.random() >= 0.1 + 0.2)

    assert exactly(learner, 0.3)[requirements.ACCURACY].verdict == "undecided"


@pytest.mark.parametrize(("bound", "verdict"), [("2", "proved"), ("1.999", "refuted")])
def test_the_mean_of_the_labels_is_exact(bound, verdict):
    def learner(task, epsilon, delta):
        return int(task.label(task.draw(10) * [0, 1]).any())

    assert exactly(learner, expected_labels=bound)[requirements.MEAN_LABELS].verdict == verdict


@pytest.mark.parametrize(
    ("draw", "reason"),
    [
        (lambda task: task.draw(10**6), "1,000,001 outcomes"),
        (lambda task: [task.draw(50) for _ in range(9)], "far more than the limit"),
        (lambda task: next(x for x in task.stream() if x), "more than 400 random choices"),
        (lambda task: task.rng.normal(), "task.rng.normal cannot be listed"),
        (lambda task: task.rng.random() * 2, "other than in a comparison"),
        (lambda task: np.sqrt(task.rng.random(2)), "after task.rng.random"),
        (lambda task: random.random(), "do not come from task.rng"),
    ],
)
def test_what_cannot_be_walked_is_refused(draw, reason):
    with pytest.raises(InputError, match=reason):
        exactly(lambda task, epsilon, delta: [draw(task), 1][1])


def test_exact_needs_one_finite_case():
    with pytest.raises(InputError, match="one case"):
        verify(drawing, exact=True, problems=TWO, epsilon=0.1)
    with pytest.raises(InputError, match="finite problem"):
        exactly(drawing, problem="sphere:d=2")


def test_the_least_whole_keyword_is_found_and_its_witness_replays():
    best = exactly(drawing, 0.1, best="n=1..40")[requirements.ACCURACY].details["best"]
    assert [best[key] for key in ("name", "kind", "refuted", "holds")] == ["n", "least", 10, 11]
    assert replay(best["witness"] | {"given": {"n": 3}}, learner=drawing, jobs=0).exit_status == 1
    assert replay(best["witness"] | {"given": {"n": 11}}, learner=drawing, jobs=0).ok


@pytest.mark.parametrize(
    ("bound", "kind", "turn"), [("c/epsilon", "least", 1), ("30/c", "greatest", 3)]
)
def test_a_constant_in_a_label_bound_is_bracketed(bound, kind, turn):
    best = exactly(drawing, labels=bound, best="c=0.1..4")[requirements.LABELS].details["best"]
    low, high = sorted([best["refuted"], best["holds"]])
    assert best["kind"] == kind and low <= turn <= high <= 1.03 * low


def test_a_range_with_no_turn_gives_no_bracket():
    assert exactly(drawing, 0.1, best="n=20..40").exit_status == 3
    assert exactly(drawing, 0.1, best="n=1..4").exit_status == 1


@pytest.mark.parametrize("best", ["n", "n=4..1", "n=a..b", "m=1..2", "delta=0.1..0.2"])
def test_a_bad_range_is_refused(best):
    with pytest.raises(InputError):
        exactly(drawing, best=best)


@pytest.mark.slow
def test_the_least_constant_is_found_by_search():
    @promises(assume="realizable")
    def tunable(task, epsilon, delta, c=2.0):
        n = math.ceil(c * math.log(len(task.hypotheses) / delta) / epsilon)
        return drawing(task, epsilon, delta, n)

    best = verify(tunable, best="c=0.1..4", effort=0.15)[requirements.ACCURACY].details["best"]
    assert best["refuted"] < 1 and 0.85 < best["holds"] < 1.1
