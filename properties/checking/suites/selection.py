"""The race of `select`, held against `spec.selection` on the same order and labels."""

from fractions import Fraction
from itertools import permutations

import numpy as np
from hypothesis import strategies as st

from impl.arrays import Counts
from impl.selection.order import random_order
from impl.selection.race import CONTENDERS, UNKNOWN, Race
from properties.checking.suites.replay import around_a_change
from properties.checking.suites.sampling import frequency_width
from properties.checking.universal import holds_for
from properties.core.comparisons import Comparison, all_of, close, equal
from properties.problems.strategies import seeds
from spec import selection

SOURCE = "Waudby-Smith and Ramdas 2020"


def _coins(seed: int) -> np.random.Generator:
    """Not the seed's own stream, which orders the rows: the labels would follow that order."""
    return np.random.default_rng((1, seed))


def _pool(rng: np.random.Generator, models: int, rows: int) -> tuple[Counts, Counts]:
    """Predictions among two or three classes by models of any quality, and the true labels."""
    classes = rng.integers(2, 4)
    truth = rng.integers(classes, size=rows)
    is_wrong = rng.random((models, rows)) < rng.random((models, 1))
    return np.where(
        is_wrong, (truth + rng.integers(1, classes, (models, rows))) % classes, truth
    ), truth


@holds_for(
    st.sampled_from([4, 2, 5, 1]),
    st.sampled_from([16, 6, 24, 1]),
    st.sampled_from([Fraction(d) for d in (0.3013, 0.7013, 0.05013)]),
    seeds(),
    source=SOURCE,
    cases=150,
)
def select_races_as_the_spec(size: int, rows: int, delta: Fraction, seed: int) -> Comparison:
    """After each batch, the leader, its bound, the survivors and the next rows are the spec's.

    One model has a twin. The labeller skips some rows, and labels some that were not asked.
    """
    rng = _coins(seed)
    predictions, truth = _pool(rng, size, rows)
    predictions = np.insert(predictions, rng.integers(size + 1), predictions[0], axis=0)
    race, table = Race(predictions, float(delta), seed), predictions.tolist()
    order, weights, allowed = race.order.tolist(), race.weights.tolist(), int(rng.integers(3))
    distinct = [column for column, model in enumerate(table) if table.index(model) == column]
    level, answers, checks = delta / max(len(distinct) - 1, 1), dict[int, int](), []
    known: dict[int, int] = {}

    def stands(column: int, rival: int, excess: int) -> bool:
        pair = table[column], table[rival]
        return not selection.rejects(*pair, excess, known, order, weights, level)

    for column in distinct:
        widest = max(selection.mistakes(table[column], rival) for rival in table)
        checks.append(equal(race.excess_bound(column), widest, "a bound before any label"))
    while True:
        leader, is_done = race.leader(allowed)
        wrong = [sum(model[row] != label for row, label in known.items()) for model in table]
        rivals = [rival for rival in distinct if stands(leader, rival, allowed + 1)]
        ahead = sum(wrong[column] < wrong[leader] for column in distinct)
        checks.append(equal(is_done, not rivals, "it is done"))
        checks.append(equal(ahead < (CONTENDERS if is_done else 1), True, "the leader leads"))
        if is_done:
            break
        most = int(rng.integers(1, rows // 2 + 2))
        disputed = (r for r in order if any(table[g][r] != table[leader][r] for g in rivals))
        wanted = [row for row in disputed if row not in answers][:most]
        checks.append(equal(race.next_rows(allowed, most), wanted, "the next rows"))
        if not wanted:
            break
        given = {*wanted, int(rng.integers(rows))} - set(answers)
        batch = {row: int(truth[row]) if rng.random() < 0.9 else UNKNOWN for row in sorted(given)}
        race.record(batch)
        answers |= batch
        known |= {row: label for row, label in batch.items() if label != UNKNOWN}
    column = int(rng.integers(len(table)))
    bounds = {
        rival: next(t for t in range(rows + 1) if not stands(column, rival, t + 1))
        for rival in range(len(table))
    }
    standings = [(rival, wrong[rival], stands(leader, rival, 0)) for rival in range(len(table))]
    bound = selection.excess_bound(table[leader], table, known, order, weights, delta)
    return all_of(
        [
            *checks,
            equal(Fraction(race.excess_bound(leader), rows), bound, "the leader's bound"),
            equal(sorted(race.standings(leader)), standings, "mistakes and survivors"),
            equal(race.rival_bounds(column), bounds, f"the bounds of column {column}"),
            equal(race.excess_bound(column), max(bounds.values()), "the largest of them"),
        ]
    )


@holds_for(st.sampled_from([40, 64, 256, 1024, 4096]), seeds(), source=SOURCE, cases=25)
def select_rejects_at_the_specs_level(rows: int, seed: int) -> Comparison:
    """Just above and below the δ at which a rival leaves the race, the spec's test agrees.

    The larger pools bring in the smaller bets. Only their first rows have labels.
    """
    rng = _coins(seed)
    predictions = np.arange(3)[:, None] * np.ones(rows, dtype=np.int64)
    truth = rng.choice(3, size=rows, p=[0.75, 0.15, 0.1])
    weights = rng.integers(2, 5, size=rows)
    order = Race(predictions, 0.5, seed, weights).order.tolist()
    known = {row: int(truth[row]) for row in order[:30] if rng.random() < 0.95}

    def survives(delta: float) -> bool:
        race = Race(predictions, delta, seed, weights)
        race.record(known)
        return next(alive for column, _, alive in race.standings(0) if column == 1)

    given = [0] * rows, [1] * rows, 0, known, order, weights.tolist()
    return all_of(
        equal(survives(delta), not selection.rejects(*given, Fraction(delta) / 2), f"at {delta}")
        for delta in around_a_change(survives, 1e-12, 0.9, within=1e-3)
    )


@holds_for(st.sampled_from([4, 1, 2, 19, 26, 110]), seeds(), cases=30)
def select_weighs_rows_as_the_spec(size: int, seed: int) -> Comparison:
    """A row's weight is the spec's, in whatever order the models are given."""
    predictions = _pool(_coins(seed), size, 12)[0]
    weights = Race(predictions, 0.05, seed).weights
    return equal(weights, selection.row_weights(predictions.tolist()), "the weights")


@holds_for(st.tuples(*[st.integers(2, 12)] * 3), seeds(), cases=5)
def select_orders_rows_by_their_weights(weights: tuple[int, ...], seed: int) -> Comparison:
    """Each next row of the order is drawn in proportion to its weight.

    Disjoint triples of rows are ordered independently. Each frequency gets Hoeffding's interval at
    level 10⁻¹⁸.
    """
    triples, orders = 20_000, list(permutations(range(3)))
    places = random_order(np.tile(weights, triples), seed).argsort().reshape(triples, 3)
    seen = [(places.argsort(axis=1) == order).all(axis=1).mean() for order in orders]
    chances = [selection.order_probability(order, weights) for order in orders]
    return close(seen, chances, "the orders of three rows", within=frequency_width(triples))


SELECTION = (
    select_races_as_the_spec,
    select_rejects_at_the_specs_level,
    select_weighs_rows_as_the_spec,
    select_orders_rows_by_their_weights,
)
