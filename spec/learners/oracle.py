"""What a learner may ask of nature, and the ERM on the answers."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import Protocol

from spec.disagreement import disagreement_region
from spec.phases import Candidates, members
from spec.problem import Point, Problem, Sample, mistakes
from spec.reals import ln

Weights = tuple[Fraction, ...]


class Oracle(Protocol):
    def draw(self, n: int, weights: Weights) -> Sequence[int]:
        """How many of n iid points fall on each point, in proportion to D_X times the weights."""

    def label(self, counts: Sequence[int]) -> Sample:
        """So many fresh labels at each point."""

    def next_point(self) -> Point:
        """The next point of an iid stream from D_X."""

    def ask(self, x: Point) -> int:
        """One fresh label."""

    def toss(self, n: int, shares: Sequence[Fraction]) -> Sequence[int]:
        """The learner's own coins: how n iid choices fall, with these chances."""

    def thin(self, counts: Sequence[int], chances: Sequence[Fraction]) -> Sequence[int]:
        """The learner's own coins: how many draws of each point it keeps, with these chances."""

    def report(self, candidates: Candidates, excess: Fraction) -> None:
        """Promise that the candidates hold h*, and none of them has a larger excess error."""


def whole_class(problem: Problem) -> Candidates:
    return frozenset(range(len(problem.hypotheses)))


def everywhere(problem: Problem) -> Weights:
    return (Fraction(1),) * len(problem.mass)


def on_disagreement(problem: Problem, candidates: Candidates) -> Weights:
    """1 on DIS(V), and 0 elsewhere."""
    region = disagreement_region(problem, members(problem, candidates))
    return tuple(Fraction(x in region) for x in problem.points)


def weighted_mass(problem: Problem, weights: Weights) -> Fraction:
    """φ = Σ D_X·w."""
    return sum((m * w for m, w in zip(problem.mass, weights, strict=True)), Fraction(0))


def leader(problem: Problem, candidates: Candidates, sample: Sample) -> int:
    """ĥ: the first candidate with the fewest mistakes."""
    return min(sorted(candidates), key=lambda i: mistakes(problem.hypotheses[i], sample))


def erm_size(problem: Problem, epsilon: Fraction, delta: Fraction) -> int:
    """n(ε, δ) = ⌈2·ln(|H|/δ)/ε²⌉: on so many iid labels the ERM keeps the guarantee."""
    return math.ceil(2 * ln(len(problem.hypotheses) / delta) / epsilon**2)
