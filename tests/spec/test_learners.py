"""The spec's DBAL and CBAL run by themselves, with nothing of impl."""

from collections import Counter
from fractions import Fraction
from random import Random

import pytest

import spec
from spec import families
from spec.learners.phased import cbal, dbal, passive
from spec.reals import ln, sqrt


class Nature:
    def __init__(self, problem):
        self.problem, self.coins, self.labels, self.reports = problem, Random(0), 0, []

    def draw(self, n, weights):
        shares = [m * w for m, w in zip(self.problem.mass, weights, strict=True)]
        drawn = Counter(self.coins.choices(self.problem.points, shares, k=n))
        return [drawn[x] for x in self.problem.points]

    def label(self, counts):
        self.labels += sum(counts)
        points = (x for x, n in enumerate(counts) for _ in range(n))
        return Counter(
            (x, 1 if self.coins.random() < self.problem.positive[x] else -1) for x in points
        )

    def report(self, candidates, excess):
        self.reports.append((candidates, excess))


@pytest.mark.parametrize("flip", [Fraction(0), Fraction(1, 10)])
def test_each_learner_is_right_and_cbal_saves_labels(flip):
    problem = families.spurs(n=24, line=Fraction(1, 5), flip=flip)
    epsilon, costs = Fraction(3, 20), []
    for learner in (passive, dbal, cbal):
        nature = Nature(problem)
        answer = learner(problem, epsilon, Fraction(1, 10**6), nature, realizable=not flip)
        excess = [spec.excess_error(problem, h) for h in problem.hypotheses]
        assert excess[answer] <= epsilon
        for candidates, bound in nature.reports:
            assert min(excess[i] for i in candidates) == 0
            assert max(excess[i] for i in candidates) <= bound
        costs.append(nature.labels)
    assert costs[2] < costs[1] <= costs[0]


def test_the_irrational_values_have_fifty_digits_and_refuse_floats():
    assert abs(sqrt(2) ** 2 - 2) < Fraction(1, 10**48)
    assert abs(ln(6) - ln(2) + ln(Fraction(1, 3))) < Fraction(1, 10**48)
    with pytest.raises(TypeError):
        sqrt(0.5)
