"""Choosing a model on a finite pool, where each row has one true label.

The test is a betting martingale for sampling without replacement (Waudby-Smith and Ramdas 2020),
with unequal weights. docs/proofs/selection.md has the proof.
"""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from math import prod

Model = Sequence[object]
"""A prediction for each row."""

PERCENT_BY_HALVINGS = {1: 30, 2: 35, 3: 12, 4: 4, 6: 2, 8: 1, 10: 1}
LARGEST_STAKE = Fraction(98, 100)
LEAST_WEIGHT = 2


def mistakes(model: Model, labels: Sequence[object]) -> int:
    return sum(said != label for said, label in zip(model, labels, strict=True))


def excess_error(model: Model, models: Sequence[Model], labels: Sequence[object]) -> Fraction:
    """The model's error on the pool, less that of the best model."""
    least = min(mistakes(other, labels) for other in models)
    return Fraction(mistakes(model, labels) - least, len(labels))


def row_weights(models: Sequence[Sequence[int]]) -> list[int]:
    """2 plus the typical models that differ from their plurality. Ties go to the least."""

    def plurality(voters: Sequence[Sequence[int]]) -> list[int]:
        return [max(sorted(votes), key=votes.count) for votes in zip(*voters, strict=True)]

    distinct = sorted(set(map(tuple, models)))
    commonest, size = plurality(distinct), min(max(len(distinct) // 5, 3), 20)
    typical = sorted(distinct, key=lambda model: mistakes(model, commonest))[:size]
    return [
        LEAST_WEIGHT + sum(model[row] != label for model in typical)
        for row, label in enumerate(plurality(typical))
    ]


def order_probability(order: Sequence[int], weights: Sequence[int]) -> Fraction:
    """Each next row is drawn from those that are left, in proportion to its weight."""
    drawn = [weights[row] for row in order]
    return prod((Fraction(w, sum(drawn[i:])) for i, w in enumerate(drawn)), start=Fraction(1))


def bets(rows: int) -> dict[Fraction, Fraction]:
    """Each bet λ with its share of the first wealth. A small bet needs many rows: λ²·rows ≥ 16."""
    small = {
        Fraction(1, 2**halvings): Fraction(percent, 100)
        for halvings, percent in PERCENT_BY_HALVINGS.items()
        if rows >= 16 * 4**halvings
    }
    return {Fraction(1): 1 - sum(small.values(), Fraction(0)), **small}


def rejects(
    model: Model,
    rival: Model,
    excess: int,
    known: Mapping[int, object],
    order: Sequence[int],
    weights: Sequence[int],
    level: Fraction,
) -> bool:
    """Test the claim that the model makes at least `excess` more mistakes than the rival.

    If it is true, then with probability 1 − level over the order, no known labels reject it.
    """
    rows = [row for row in order if model[row] != rival[row]]
    scores = [
        1 + (model[row] == known[row]) - (rival[row] == known[row]) if row in known else 0
        for row in rows
    ]
    total = len(rows) - excess
    if sum(scores) > total:
        return True
    wealth = bets(len(rows))
    for i, (row, score) in enumerate(zip(rows, scores, strict=True)):
        if not any(scores[i:]):
            break  # From here on the wealth only falls.
        mean = Fraction(total - sum(scores[:i]), len(rows) - i)
        ratio = score / mean if score else Fraction(0)
        for bet in wealth:
            stake = min(bet * len(rows) / (len(rows) - i), LARGEST_STAKE)
            wealth[bet] *= 1 + stake * LEAST_WEIGHT / weights[row] * (ratio - 1)
        if sum(wealth.values()) >= 1 / level:
            return True
    return False


def excess_bound(
    model: Model,
    models: Sequence[Model],
    known: Mapping[int, object],
    order: Sequence[int],
    weights: Sequence[int],
    delta: Fraction,
) -> Fraction:
    """The largest excess error that the tests leave open. Models that predict alike count once."""
    level = delta / max(len(set(map(tuple, models))) - 1, 1)
    open_claims = [
        excess
        for rival in models
        for excess in range(1, len(order) + 1)
        if not rejects(model, rival, excess, known, order, weights, level)
    ]
    return Fraction(max(open_claims, default=0), len(order))
