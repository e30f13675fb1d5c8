"""The benchmarks compare like with like, and say when a target is missed."""

import pytest

from benchmarks import crp, scale, selection
from benchmarks.measuring import Cost


@pytest.mark.parametrize("make", crp.SPEED_UPS)
def test_the_baselines_solve_the_same_program(make):
    signs = make(30, 60)
    assert crp.ours(signs) > 0
    assert crp.literal_pulp(signs) == pytest.approx(crp.ours(signs))
    assert crp.sparse_scipy(signs) == pytest.approx(crp.ours(signs))


def test_uniform_sampling_stops_by_the_same_rule_and_takes_more_rows():
    ((_, predictions, labels),) = selection.pools([])
    errors = (predictions != labels[:, None]).mean(axis=0)
    own, plain = (way(predictions, labels, 0, 0) for way in (selection.selected, selection.uniform))
    assert errors[own[0]] == errors[plain[0]] == errors.min() and own[1] < plain[1]


@pytest.mark.parametrize(
    ("cost", "word"),
    [(Cost(9, 9, 10**8), "met"), (Cost(11, 9, 10**8), "missed"), (Cost(9, 9, 10**10), "missed")],
)
def test_a_target_needs_both_time_and_memory(cost, word):
    assert word in scale._figures(cost, 10, scale.GIGABYTE)[-1]
