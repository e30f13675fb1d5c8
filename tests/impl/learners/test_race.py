"""The error rate of the race, summed exactly over every path of a coin."""

import numpy as np
import pytest

from impl.classes.table import Table
from impl.learners.race import Race, bets

PAIR = Table([[1], [-1]])
DELTA, FLIPS = 0.5, 80


def judged(batches, delta=DELTA, epsilon=0.2):
    race = Race(PAIR, np.ones(1), epsilon, delta)
    for weight, n, heads in batches:
        race.add(np.array([weight]), np.array([n]), np.array([heads]))
    return race.judge(np.ones(2, dtype=bool))


@pytest.mark.parametrize(
    ("weight", "bias", "excess"),
    # The last two have all the leak in favour of the first hypothesis, which loses the sample.
    [(1, 0.5, 0), (1, 0.6, 0.2), (0.75, 1 / 3, 0), (0.75, 0.45, 0.175)],
)
def test_the_race_errs_within_delta_at_all_sizes_together(weight, bias, excess):
    def errs(n, heads):
        standing = judged([(weight, n, heads)])
        return (
            not standing.survivors[0]
            or (standing.leader == 1 and standing.leader_excess < excess)
            or (standing.survivors[1] and standing.survivor_excess < excess)
        )

    unhurt, chance = np.ones(1), 0.0
    for n in range(1, FLIPS + 1):
        unhurt = np.append(unhurt * (1 - bias), 0) + np.append(0, unhurt * bias)
        hit = np.array([errs(n, heads) for heads in range(n + 1)])
        chance += unhurt[hit].sum()
        unhurt[hit] = 0
    assert DELTA / 20 < chance <= DELTA


@pytest.mark.parametrize("epsilon", [0.99, 0.5, 0.1, 1e-15])
def test_the_bets_share_at_most_the_whole_level(epsilon):
    assert all(0 < bet < 1 for bet, _ in bets(epsilon))
    assert sum(share for _, share in bets(epsilon)) <= 1


def test_a_clear_loser_is_dropped_and_a_tiny_lead_is_resolved():
    assert judged([(1, 20, 20)], 0.05).survivors.tolist() == [True, False]
    n = 10**15
    assert judged([(1, n, n // 2 + 3 * 10**7)], 0.05, 1e-7).survivors.all()
    assert not judged([(1, n, n // 2 + 3 * 10**8)], 0.05, 1e-7).survivors.all()


def test_an_old_leak_is_remembered():
    assert not judged([(1, 20, 20), (1, 1, 1)], 0.05).survivors.all()
    assert judged([(0.5, 20, 20), (1, 1, 1)], 0.05).survivors.all()
