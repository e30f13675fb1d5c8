"""Lower bounds on the mean labels of any (ε, δ) learner. docs/proofs/floor.md has the proofs."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress

import numpy as np

from impl.arrays import Floats, Mask, Signs
from impl.classes.base import rough_distances
from impl.classes.table import Table
from impl.lp import SolverError, solving, start, weighted
from impl.problem import TIE, Problem
from properties.learners.alternatives import SLACK, answer_test, divergence_row, slack
from properties.learners.nearest_laws import by_nearest_laws
from properties.problems.noise import NoiseModel

WORK = 40_000_000
"""Either bound looks at about this many hypotheses and points in all."""
LEAST_ROUNDS, MOST_ROUNDS = 4, 50
LEAST_TARGETS, MOST_TARGETS = 8, 2000
HALVINGS = 8
PASSES_PER_ROUND = 100


def label_floor(problem: Problem, model: NoiseModel, epsilon: float, delta: float) -> float | None:
    """The change-of-measure bound on this problem, or None if it is too large.

    An *alternative* is another law of the labels in the model, with no good answer in common with
    this one. A learner must tell each alternative apart, and every one gives a valid constraint.
    """
    if not (rounds := min(MOST_ROUNDS, WORK // (PASSES_PER_ROUND * _size(problem)))):
        return None
    floor = _by_even_shifts(problem, model, epsilon, delta, rounds)
    if model.is_agnostic and delta < 0.5:
        floor = max(floor, by_nearest_laws(problem, epsilon, delta, max(rounds, LEAST_ROUNDS)))
    return floor


def _by_even_shifts(
    problem: Problem, model: NoiseModel, epsilon: float, delta: float, rounds: int
) -> float:
    """Alternatives that move every label of a region alike, as any noise model may allow."""
    excess, star = problem.excess_errors, problem.hypotheses.row(problem.best)
    distance = problem.hypotheses.distances(star, problem.mass)
    untried, constraints = excess > epsilon + SLACK, list[Floats]()
    floor, asked = 0.0, np.zeros(len(star))

    def alternative(rival: Signs, changed: Mask) -> Floats | None:
        laws = _alternatives(problem, rival, changed, epsilon) if changed.any() else ()
        inside = (q for q in laws if not model.fault(Problem(problem.hypotheses, problem.mass, q)))
        return next(inside, None)

    for _ in range(rounds if delta < 0.5 else 0):
        if not untried.any():
            break
        # The cheapest plan so far tests these rivals least.
        tested = rough_distances(problem.hypotheses, star, asked)
        least = np.flatnonzero(untried & (tested <= tested[untried].min() + 1e-9))
        near = np.where(excess[least] > 2 * epsilon + slack(problem), excess[least], np.inf)
        choices = near, -distance[least], excess[least] / distance[least]
        for rival in {int(least[choice.argmin()]) for choice in choices}:
            signs = problem.hypotheses.row(rival)
            differs = (signs != star) & (problem.mass > 0)
            # An alternative that changes no point of the plan forces the plan to spread.
            unasked = alternative(signs, differs & (asked <= 0))
            other = alternative(signs, differs) if unasked is None else unasked
            untried[rival] = unasked is not None
            constraints += [] if other is None else _constraints(problem.positive, other, delta)
        if constraints:
            with suppress(SolverError), solving():
                bound, asked = _cheapest_plan(constraints)
                floor = max(floor, bound)
    return floor


def worst_target_floor(problem: Problem, epsilon: float, delta: float) -> float | None:
    """Fano's bound at the worst target of the class, at this problem's flip rate or at none."""
    if (most := min(MOST_TARGETS, WORK // _size(problem) // 2)) < LEAST_TARGETS:
        return None
    flips = np.abs((problem.hypotheses.row(problem.best) > 0) - problem.positive)[problem.mass > 0]
    flip = float(flips.min()) if np.ptp(flips) <= TIE and flips.max() < 0.5 else 0.0
    far, targets = np.ones(len(problem.hypotheses), dtype=bool), 0
    while far.any() and targets < most:
        target = problem.hypotheses.row(int(far.argmax()))
        apart = rough_distances(problem.hypotheses, target, problem.mass)
        far &= (1 - 2 * flip) * apart > 2 * epsilon + slack(problem)
        targets += 1
    needed = (1 - delta) * math.log(targets) - _entropy(min(delta, 0.5))
    return max(needed, 0.0) / (math.log(2) - _entropy(flip) + SLACK)


def _size(problem: Problem) -> int:
    hypotheses, points = problem.hypotheses.shape
    cells = hypotheses * points // 32 if isinstance(problem.hypotheses, Table) else 0
    return hypotheses + points + cells


def _alternatives(
    problem: Problem, rival: Signs, differs: Mask, epsilon: float
) -> Iterator[Floats]:
    """Laws that favour a rival on some points: a least shift, and then a mirror image."""
    own, shares_no_answer = problem.positive, answer_test(problem, epsilon)

    def shifted(by: float) -> Floats:
        return np.where(differs, np.clip(own + by * rival, 0, 1), own)

    if shares_no_answer(shifted(high := 1.0)):
        tie = float(problem.mass[differs] @ ((0.5 - own) * rival)[differs])
        tie, low = tie / float(problem.mass[differs].sum()), epsilon / 4
        # The shift past the tie is sought on a logarithmic scale.
        for _ in range(HALVINGS):
            middle = math.sqrt(low * high)
            low, high = (low, middle) if shares_no_answer(shifted(tie + middle)) else (middle, high)
        yield shifted(tie + high)
    if shares_no_answer(mirror := np.where(differs, 0.5 + np.abs(own - 0.5) * rival, own)):
        yield mirror


def _constraints(own: Floats, other: Floats, delta: float) -> list[Floats]:
    """Rows a with Σ a·E[labels at x] ≥ 1: from total variation, and from KL if it is finite."""
    rows = [np.abs(own - other) / (1 - 2 * delta), divergence_row(own, other, delta)]
    return [row for row in rows if np.isfinite(row).all()]


def _cheapest_plan(constraints: Sequence[Floats]) -> tuple[float, Floats]:
    """The fewest labels that meet all constraints, and where they are asked."""
    import pulp

    table = np.array(constraints)
    # Points in the same constraints are merged, each at its best worth. That lowers the bound.
    keys = np.random.default_rng(0).integers(2**40, size=len(table)) @ (table > 0)
    order = keys.argsort(kind="stable")
    starts = np.flatnonzero(np.diff(keys[order], prepend=-1))
    unit = table.max(axis=1).min()
    worth = np.maximum.reduceat(table[:, order], starts, axis=1) / unit
    program = pulp.LpProblem("floor", pulp.LpMinimize)
    labels = [program.add_variable(f"n{cell}", 0) for cell in range(len(starts))]
    program += weighted(labels, [1.0] * len(labels))
    for number, row in enumerate(worth):
        cells = row.nonzero()[0]
        program += weighted([labels[c] for c in cells], row[cells].tolist()) >= 1, f"row{number}"
    start(program)
    duals = np.abs([program.get_constraint_by_name(f"row{n}").pi for n in range(len(worth))])
    # The solver is not trusted: any multipliers give a bound, by weak duality.
    bound = float(duals.sum() / (duals @ table).max()) if duals.any() else 0.0
    sizes, asked = np.diff(starts, append=len(order)), np.empty(len(order))
    asked[order] = np.repeat([variable.varValue for variable in labels] / sizes, sizes)
    return bound, asked


def _entropy(p: float) -> float:
    return -sum(q * math.log(q) for q in (p, 1 - p) if q)
