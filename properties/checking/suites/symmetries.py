"""θ, Φ and σ of the fast code do not depend on how a problem is written down."""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from random import Random

import spec
from impl import geometry
from properties.checking.universal import Property, holds_for
from properties.core.comparisons import Comparison, close
from properties.core.tolerances import SOLVER_GAP
from properties.problems.conversion import to_fast
from properties.problems.shrinking import on_points
from properties.problems.strategies import error_guarantees, problems, seeds

Rewriting = Callable[[spec.Problem, Random], spec.Problem]


def symmetry(rewrite: Rewriting) -> Property:
    """The centre is the first hypothesis, which a rewriting must leave first."""

    def unchanged(problem: spec.Problem, eta: Fraction, seed: int) -> Comparison:
        before, after = _measured(problem, eta), _measured(rewrite(problem, Random(seed)), eta)
        return close(after, before, "θ, Φ and σ", within=2 * SOLVER_GAP * before[0])

    unchanged.__name__, unchanged.__doc__ = rewrite.__name__, rewrite.__doc__
    return holds_for(problems(), error_guarantees(), seeds(), cases=40)(unchanged)


def _measured(problem: spec.Problem, eta: Fraction) -> list[float]:
    fast = to_fast(problem)
    return [
        geometry.disagreement_coefficient(fast, center=0),
        geometry.minimum_abstention(fast, float(eta)),
        geometry.confidence_coefficient(fast, float(eta), center=0),
    ]


@symmetry
def reordering_points_changes_nothing(problem: spec.Problem, random: Random) -> spec.Problem:
    """θ, Φ and σ stay the same when the points are reordered."""
    order = random.sample(problem.points, len(problem.points))
    return on_points(problem, order, [problem.mass[x] for x in order])


@symmetry
def reordering_hypotheses_changes_nothing(problem: spec.Problem, random: Random) -> spec.Problem:
    """θ, Φ and σ stay the same when the hypotheses are reordered, with h* held fixed."""
    center, *others = problem.hypotheses
    return replace(problem, hypotheses=(center, *random.sample(others, len(others))))


@symmetry
def splitting_a_point_changes_nothing(problem: spec.Problem, random: Random) -> spec.Problem:
    """θ, Φ and σ stay the same when a point is split in two."""
    x, mass = random.choice(problem.points), list(problem.mass)
    part = mass[x] * Fraction(random.randint(1, 6), 7)
    mass[x] -= part
    return on_points(problem, [*problem.points, x], [*mass, part])


@symmetry
def repeating_a_hypothesis_changes_nothing(problem: spec.Problem, random: Random) -> spec.Problem:
    """θ, Φ and σ stay the same when a hypothesis is listed twice."""
    return replace(problem, hypotheses=(*problem.hypotheses, random.choice(problem.hypotheses)))


@symmetry
def a_point_of_mass_zero_changes_nothing(problem: spec.Problem, random: Random) -> spec.Problem:
    """θ, Φ and σ stay the same when a point of mass zero is added, whatever is said on it."""
    extended = tuple((*h, random.choice([-1, 1])) for h in problem.hypotheses)
    return spec.Problem((*problem.mass, Fraction(0)), (*problem.positive, Fraction(1)), extended)


@symmetry
def flipping_all_signs_changes_nothing(problem: spec.Problem, random: Random) -> spec.Problem:
    """θ, Φ and σ stay the same when +1 and −1 change places."""
    flipped = tuple(tuple(-y for y in h) for h in problem.hypotheses)
    return spec.Problem(problem.mass, tuple(1 - p for p in problem.positive), flipped)


SYMMETRIES = (
    reordering_points_changes_nothing,
    reordering_hypotheses_changes_nothing,
    splitting_a_point_changes_nothing,
    repeating_a_hypothesis_changes_nothing,
    a_point_of_mass_zero_changes_nothing,
    flipping_all_signs_changes_nothing,
)
