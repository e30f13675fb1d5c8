import math

import pytest

from impl.learners.phased import dbal
from properties import Verdict
from properties.claims.command import audit
from properties.core.errors import InputError
from properties.replaying import replay

LINE = "thresholds:n=2000,target=0.37"


def audited(statement, *assume, learner="dbal", family=LINE, effort=0.3):
    keys = {"learner": learner, "family": family, "assume": assume, "effort": effort}
    return audit(statement, over="runs", **keys).results[0]


def failing_at(share):
    def learner(task, epsilon, delta):
        return 0 if task.rng.random() < share * delta else 740

    return learner


@pytest.mark.parametrize(
    "claim", [["labels <= 20"], ["excess == 0"], ["radius_V <= epsilon_k/4"]], ids=str
)
def test_a_false_bound_is_refuted(claim):
    assert audited(*claim).verdict is Verdict.REFUTED


def test_a_true_bound_reports_its_slack():
    result = audited("labels <= 500*theta*ln(e/epsilon)*ln(e/delta)")
    assert result.verdict is Verdict.SUPPORTED
    assert "to spare" in result.evidence
    assert all(row["labels"] <= row["bound"] for row in result.details["sweep"])


def test_failures_within_delta_refute_nothing_and_more_do():
    claim = "excess <= epsilon", "delta == 0.1", "epsilon == 0.01"
    assert audited(*claim, learner=failing_at(0.5)).verdict is Verdict.SUPPORTED
    witness = audited(*claim, learner=failing_at(5)).witness
    with pytest.raises(InputError, match="--learner"):
        replay(witness)
    assert replay(witness, learner=dbal, effort=0.1).results[0].verdict is Verdict.SUPPORTED


@pytest.mark.parametrize(
    ("claim", "learner", "reason"),
    [
        (["labels <= 1"], lambda task, epsilon, delta: 1 / 0, "crashed"),
        (["dis_V <= 0"], failing_at(0), "reported no candidate set"),
        (["labels <= 1", "labels > 1e12"], failing_at(0), "assumptions were not met"),
    ],
)
def test_runs_that_say_nothing_leave_it_undecided(claim, learner, reason):
    result = audited(*claim, learner=learner, effort=0.1)
    assert result.verdict is Verdict.UNDECIDED
    assert reason in result.evidence


def test_a_sweep_fits_the_exponent():
    result = audited("labels <= Otilde(1/epsilon)", learner="passive", effort=1)
    (fit,) = result.details["fits"]
    assert result.verdict is Verdict.SUPPORTED
    assert fit["claimed"] == pytest.approx(1)
    assert fit["low"] < 1 < fit["high"] + 0.2


@pytest.mark.parametrize(
    ("statement", "keys", "reason"),
    [
        ("labels <= Otilde(ln(1/epsilon))", {"learner": "passive"}, "as ε falls"),
        ("labels <= O(1)", {}, "as ε falls"),
        ("labels <= Otilde(1/(1 - 2*flip))", {"family": f"{LINE},flip=0.2"}, "grows from"),
        (
            "labels <= Otilde(sigma(epsilon)*ln(1/epsilon))",
            {"learner": "cbal", "family": "singletons:n=1"},
            "the bound is zero",
        ),
    ],
)
@pytest.mark.medium
def test_a_sweep_leaves_a_false_order_undecided(statement, keys, reason):
    result = audited(statement, **keys)
    assert result.verdict is Verdict.UNDECIDED
    assert reason in result.evidence


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ('learner = "mine.py:learner"\nfamily = "singletons"', "never loads code"),
        ('learner = "dbal"', "needs a family"),
        ('family = "singletons"', "name a built-in learner"),
        ('learner = "dbal"\nfamily = "singletons:flip=0.1"\nnoise = "realizable"', "does not meet"),
        ('learner = "dbal"\nfamily = "sphere"', "dis_V has no value"),
    ],
)
def test_bad_settings_are_refused(tmp_path, keys, message):
    path = tmp_path / "claims.toml"
    path.write_text(f'[[claim]]\nid = "a"\nover = "runs"\nstatement = "dis_V <= 1"\n{keys}')
    with pytest.raises(InputError, match=message):
        audit(path)


@pytest.mark.parametrize(
    ("extra", "verdict"),
    [
        (lambda d: 1, "supported"),
        (lambda d: 1 / d, "undecided"),
        (lambda d: -math.log(d), "undecided"),
    ],
    ids=["none", "a power", "a logarithm"],
)
def test_a_sweep_varies_delta(extra, verdict):
    def learner(task, epsilon, delta):
        counts = task.draw(
            math.ceil(extra(delta) * math.log(len(task.hypotheses) / delta) / epsilon)
        )
        return task.hypotheses.mistakes(counts, task.label(counts)).argmin()

    claim = "labels <= O(ln(hypotheses/delta)/epsilon)"
    (result,) = audit(claim, over="runs", family="thresholds:n=1000", learner=learner)
    assert result.verdict == verdict and "δ" in result.details["varied"]


def test_a_range_in_which_no_learner_runs_is_refused():
    with pytest.raises(InputError, match=r"epsilon and delta in \(0, 1\)"):
        audit(
            "excess <= epsilon",
            over="runs",
            learner="dbal",
            family="thresholds:n=9",
            assume="epsilon >= 2",
            jobs=0,
        )
