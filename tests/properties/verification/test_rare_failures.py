"""Failures of probability 10⁻¹², which only a change of measure shows."""

import json
import math

import pytest
from scipy.stats import binom

from properties import InputError, audit, promises, replay, run, verify
from properties.verification import requirements

# Hypothesis 0 is wrong on a point of mass 0.0101, and wins every tie.
RIVAL = {"weights": [101, 9899], "positive": [0, 0], "hypotheses": [[1, -1], [-1, -1]]}
COIN = {"positive": ["2/5"], "hypotheses": [[1], [-1]]}
RARE = {"problems": RIVAL, "epsilon": 0.01, "delta": 1e-12, "effort": 0.03}


def failing_at(multiple):
    """On RIVAL it fails with probability exactly `multiple`·δ, by a choice between two sizes."""

    def learner(task, epsilon, delta):
        size = math.floor(math.log(multiple * delta) / math.log(0.9899))
        share = (multiple * delta / 0.9899**size - 0.9899) / 0.0101
        counts = task.draw(size + (task.rng.random() >= share))
        return task.hypotheses.mistakes(counts, task.label(counts)).argmin()

    return learner


def voting_at(multiple):
    """On COIN it fails with probability exactly `multiple`·δ."""

    def learner(task, epsilon, delta):
        is_wrong = task.label([1201])[0] > 600
        return int(not (is_wrong and task.rng.random() < multiple * delta / VOTE_FAILS))

    return learner


VOTE_FAILS = binom.sf(600, 1201, 0.4)


def test_a_rate_just_above_delta_is_refuted_and_its_witness_replays():
    result = verify(failing_at(1.15), **RARE)[requirements.ACCURACY]
    assert result.verdict == "refuted"
    assert 1e-12 <= result.details["confirmation"]["least_rate"] <= 1.15e-12
    witness = json.loads(json.dumps(result.witness))
    assert replay(witness, learner=failing_at(1.15), effort=0.1).exit_status == 1
    assert replay(witness, learner=failing_at(0.999), effort=0.1).ok
    with pytest.raises(InputError, match="tilt is damaged"):
        replay(witness | {"tilt": {"plans": []}}, learner=failing_at(1))


def test_support_measures_the_rate():
    result = verify(failing_at(0.02), **RARE)[requirements.ACCURACY]
    assert result.verdict == "supported"
    assert result.details["hardest"]["rate"] == pytest.approx(0.02e-12, rel=0.01)
    assert "at least 0.01" in result.evidence


@pytest.mark.slow
@pytest.mark.parametrize(
    ("make", "options"),
    [(failing_at, RARE), (voting_at, RARE | {"problems": COIN, "delta": VOTE_FAILS / 3})],
    ids=["no noise", "noise"],
)
def test_a_rate_of_exactly_delta_is_refuted_within_the_budget(make, options):
    """With alarms at the budget of 20%, more than 21 of 50 would come less than once in 10³."""

    def alarms(multiple):
        reports = (verify(make(multiple), seed=s, false_alarm=0.2, **options) for s in range(50))
        return sum(report.exit_status == 1 for report in reports)

    assert alarms(1) <= 21 < alarms(3)


def test_a_crash_that_only_a_tilt_brings_about_counts_by_its_weight():
    def learner(task, epsilon, delta):
        return 1 // min(1, int(task.draw(3000)[0]))

    assert verify(learner, **RARE).ok
    report = verify(learner, **RARE | {"delta": 1e-15})
    assert [r.id for r in report if r.verdict == "refuted"] == [requirements.ACCURACY]


@pytest.mark.medium
def test_a_label_bound_with_too_short_a_tail_is_refuted():
    def learner(task, epsilon, delta):
        counts = task.draw(4000) * [1, 0]
        return task.hypotheses.mistakes(counts, task.label(counts)).argmin()

    # P[Binomial(4000, 0.0101) > n] is 2·10⁻¹⁰ at n = 86, and 2·10⁻¹⁴ at n = 97.
    for bound, verdict in [("86", "refuted"), ("97", "supported")]:
        assert (
            verify(learner, labels=bound, **RARE | {"effort": 0.2})[requirements.LABELS].verdict
            == verdict
        )


def test_a_claim_over_runs_is_tilted_too():
    def learner(task, epsilon, delta):
        counts = task.draw(math.ceil((8 + math.log(1 / delta) / 2) / epsilon))
        return (
            len(task.hypotheses)
            - 1
            - task.hypotheses.mistakes(counts, task.label(counts))[::-1].argmin()
        )

    options = {"over": "runs", "family": "singletons:n=9", "learner": learner}
    assert audit("excess <= epsilon", assume="epsilon >= 1/10", **options).exit_status == 1


def test_a_light_point_after_many_heavy_ones_is_drawn_and_judged():
    light = {
        "weights": [10**11] * 1000 + [1],
        "positive": [0] * 1001,
        "hypotheses": [[-1] * 1000 + [1], [-1] * 1001],
    }
    options = {"assume": "realizable", "epsilon": 8e-15, "delta": 0.01, "trials": 20}
    assert run(light, algorithm="passive", **options).failures <= 3
    assert run(light, algorithm=promises()(lambda *_: 0), **options).failures == 20
    with pytest.raises(InputError, match="floating point"):
        run(light, epsilon=1e-16)
