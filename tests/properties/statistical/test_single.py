import math
import random

import pytest
from hypothesis import strategies as st
from scipy.stats import binom

from impl.limits import LimitReached
from properties import InputError, holds_with_probability
from properties.core.search import Search
from properties.runtime.workers import Workers
from properties.statistical.findings import finding
from properties.statistical.search import CaseSearch
from properties.statistical.single import _Trials, examine_trials


def coin(rate, coins):
    return "tails" if random.Random(getattr(coins, "seed", coins)).random() < rate else None


def examine(trial, cases, seed=0, false_alarm=1e-6, seconds=1, **options):
    search = Search(seed, 1, false_alarm)
    return examine_trials(
        trial, cases, delta=lambda _: 0.2, search=search, seconds=seconds, **options
    )


@pytest.mark.slow
def test_a_rate_of_exactly_delta_is_refuted_within_the_budget():
    """Were the true share of false alarms at the budget, this would fail once in 10⁴."""
    found = [examine(coin, [0.2] * 12, seed, 0.3, seconds=0.15) for seed in range(200)]
    alarms = sum(finding.verdict == "refuted" for finding in found)
    assert 0 < alarms <= binom.isf(1e-4, 200, 0.3)


def test_one_bad_case_among_many_is_found_and_shrunk():
    def trial(size, seed):
        return coin(0.5 if size >= 57 else 0.1, seed)

    found = examine(trial, [*range(40), 64], smaller=lambda size: [size // 2, size - 1])
    assert (found.verdict, found.case) == ("refuted", 57)
    assert 0.2 <= found.details["confirmation"]["least_rate"] <= 0.5


@pytest.mark.slow
def test_the_rate_that_would_have_been_caught_is_caught():
    """If the power is the stated nine in ten, or more, this fails at most once in 10⁴."""
    rate = examine(coin, [0.1], seconds=10).details["hardest"]["detectable_rate"]
    found = [examine(coin, [rate], seed, seconds=10).verdict for seed in range(20)]
    assert found.count("refuted") >= binom.ppf(1e-4, 20, 0.9)


def test_a_gross_failure_is_tested_after_other_tests_have_used_up_their_time():
    searcher = CaseSearch(_Trials(coin, lambda _: 0.2, None), Search(), 0.1, Workers())
    searcher.confirmer._wasted = math.inf
    searcher.narrow(searcher.screen([1.0], 0.4), 0.6)
    assert searcher.confirmer.refuted


def test_a_case_that_was_cleared_is_tested_again_on_more_evidence():
    searcher = CaseSearch(_Trials(coin, lambda _: 0.2, None), Search(), 1, Workers())
    (record,), (claim, _) = searcher.screen([0.5], 0.4), searcher.experiment.claims
    searcher.confirmer._tested[record, claim] = 20
    searcher.narrow([record], 0.6)
    assert claim in searcher.confirmer.refuted


def test_no_seed_is_counted_twice():
    seeds = []
    found = examine(lambda rate, c: seeds.append(c.seed) or coin(rate, c), [0.1, 0.2, 0.15])
    assert found.verdict == "supported"
    assert found.details["runs"] == len(set(seeds))


def test_a_limit_is_undecided_and_a_crash_refutes():
    def stopped(case, seed):
        raise LimitReached("too much")

    assert examine(stopped, [1]).verdict == "undecided"
    assert "ZeroDivisionError" in examine(lambda case, seed: 1 / case and None, [1, 0]).evidence
    assert examine(coin, []).verdict == "undecided"


def test_a_statistical_property_is_refuted_and_rechecked():
    def law(factor):
        @holds_with_probability(st.sampled_from([0.1, 0.2]))
        def heads_mostly(delta, seed):
            """Tails has probability at most δ."""
            return coin(factor * delta, seed) is None

        return heads_mostly

    witness = law(3).examine(Search()).witness
    assert law(3).recheck(witness, Search()).verdict == "refuted"
    assert law(0.5).recheck(witness, Search()).verdict == "supported"
    with pytest.raises(InputError, match="named delta"):
        holds_with_probability(st.just(1))(coin).examine(Search())


def test_a_shrunk_case_fails_in_the_way_that_the_first_did():
    def trial(size, coins):
        raise KeyError if size < 20 else ZeroDivisionError

    found = examine(trial, [64], smaller=lambda size: [size // 2, size - 1] if size else [])
    assert (found.case, "ZeroDivisionError" in found.evidence) == (20, True)


def test_runs_that_lean_against_a_claim_never_support_it():
    searcher = CaseSearch(_Trials(coin, lambda _: 0.5), Search(), 0.01, Workers())
    (record,) = searcher.screen([0.66], 1)
    searcher.runner.run([(record, 400)])
    searcher.confirm()
    assert finding(searcher, searcher.experiment.claims[0], "").verdict != "supported"
