"""Whether active learning will save labels, in plain words.

The runs decide the answer. The reasons only explain it, and each states a fact that was computed.
"""

import math
from collections.abc import Iterator

import numpy as np

from impl.geometry import ball
from impl.problem import Problem
from properties.core.seeds import derive_seed
from properties.core.text import counted
from properties.experiments.forecast import Forecast
from properties.experiments.quantities import MeasuredQuantities
from properties.problems.loaded import LoadedProblem

CLEAR_SAVING = 1.5
NEARLY_ALL = 0.9
MOST = 0.5
LARGE_THETA = 4
"""Twice that of thresholds."""
NEARLY_COIN_FLIPS = 0.4
HIDDEN_CONSTANT = 3
"""How far the order of growth on the sphere lies from the runs, where both can be had."""
SHUFFLES = 99
"""Labels that are unrelated to the points beat all of these shuffles one time in a hundred."""
SHUFFLED_SIZE = 30_000_000
"""Large problems get fewer shuffles: shuffles × (hypotheses + points) stays below this."""


def advice(
    loaded: LoadedProblem, found: MeasuredQuantities, costs: Forecast, epsilon: float, seed: int
) -> str:
    doubt = _doubt(loaded.problem, costs, seed) if loaded.domain == "finite" else None
    answer = _answer(loaded, found, costs, epsilon)
    return f"{doubt} {answer}" if doubt else answer


def _answer(
    loaded: LoadedProblem, found: MeasuredQuantities, costs: Forecast, epsilon: float
) -> str:
    passive, active = costs.passive, costs.active
    if not passive.labels and not active.labels:
        return (
            f"No: at ε = {epsilon:g} there are no labels to save. The hypotheses differ on so "
            "little of the data that any of them will do, and no learner asked for a label."
        )
    if costs.saves_labels:
        size = "Yes" if costs.saving >= CLEAR_SAVING else "A little"
        answer = (
            f"{size}: at ε = {epsilon:g}, active learning will save about "
            f"{min(1 - 1 / costs.saving, 0.999):.{1 if costs.saving > 100 else 0}%} of the labels, "
            f"a factor of {_rounded(costs.saving)}."
        )
    else:
        answer = f"No: at ε = {epsilon:g}, active learning will not save labels."
    sentences = [answer, _evidence(costs)]
    if loaded.domain == "finite":
        sentences += _reasons(loaded.problem, found, costs, epsilon)
    else:
        sentences.append("Both rely on noiseless labels, and margin's constants are empirical.")
    return " ".join(sentences)


def advice_without_runs(loaded: LoadedProblem, epsilon: float, cause: str) -> str:
    """On the sphere there is still the order of growth (Zhang 2017, "CBAL: Label Complexity")."""
    if loaded.domain == "finite":
        return f"Undecided: at ε = {epsilon:g}, {cause}. A larger ε needs fewer labels."
    from impl.sphere_geometry import confidence_coefficient

    sigma = max(1.0, confidence_coefficient(loaded.problem.dimension, min(epsilon, 0.25)))
    factor = (1 - 2 * loaded.problem.flip) / (sigma * epsilon * max(1.0, -math.log(epsilon)))
    answer = "Probably" if factor >= HIDDEN_CONSTANT else "Undecided"
    return (
        f"{answer}: at ε = {epsilon:g}, the orders of growth suggest that passive learning needs "
        f"(1 − 2·flip)/(σ(ε)·ε·ln 1/ε) = {_rounded(factor)} times the labels of active learning. "
        f"That leaves out constants, and nothing was run, because {cause}."
    )


def _evidence(costs: Forecast) -> str:
    passive, active = costs.passive, costs.active
    basis = "In one run" if costs.runs == 1 else f"In the median of {costs.runs} runs"
    if costs.sampled_rows:
        basis += f", on a random {costs.sampled_rows:,} rows and scaled to all of them"
    if costs.pool is None:
        spent = f"asked for {counted(active.labels, 'label')}"
    else:
        spent = f"labelled {active.labels:,} of the {counted(costs.pool, 'point')}"
    needed = f"all {passive.labels:,}" if passive.labels == costs.pool else f"{passive.labels:,}"
    return (
        f"{basis}, {active.learner} {spent}, where passive learning needs {needed} "
        "for the same guarantee."
    )


def _doubt(problem: Problem, costs: Forecast, seed: int) -> str | None:
    """Say so if the class finds nothing in the labels, since a saving then means little."""
    best, used = f"{problem.best_error:.3g}", problem.mass > 0
    for sign, name in ((-1, "−1"), (1, "+1")):
        constant = np.full(len(used), sign, dtype=np.int8)
        if (problem.hypotheses.distances(constant, used)[problem.optimal] == 0).any():
            return (
                f"A constant is the best hypothesis: none beats saying {name} everywhere, which "
                f"has error {best}."
            )
    if costs.pool is None or not _is_no_better_than_chance(problem, seed):
        return None
    if problem.best_error < NEARLY_COIN_FLIPS:
        opening = "The class finds no pattern in the labels"
    else:
        opening = "The labels cannot be told from coin flips"
    return (
        f"{opening}: it reaches its best error, {best}, on shuffled labels too. There may be too "
        "few rows to show a pattern."
    )


def _reasons(
    problem: Problem, found: MeasuredQuantities, costs: Forecast, epsilon: float
) -> list[str]:
    if costs.saving >= CLEAR_SAVING:
        return [*_pool_size(costs)]
    return [*_obstacle(problem, found, epsilon), *_pool_size(costs)] or [
        "At so large an ε, learning ends before the candidates agree on much of the data."
    ]


def _obstacle(problem: Problem, found: MeasuredQuantities, epsilon: float) -> Iterator[str]:
    """Why the region that needs labels stays large, if it does."""
    nu = found.best_error
    near, tied = _region(problem, 2 * epsilon), _region(problem, 2 * nu + epsilon)
    if _bayes_error(problem) >= NEARLY_COIN_FLIPS:
        yield f"The labels are coin flips, or nearly: the best error is {nu:.3g}."
    elif nu >= NEARLY_COIN_FLIPS:
        yield f"The best error, {nu:.3g}, is too high: little better than a coin flip."
    elif near >= MOST and found.theta > LARGE_THETA:
        yield (
            f"Even the hypotheses within 2ε of the best disagree on {near:.0%} of the data "
            f"(θ = {found.theta:.3g}), so few points can be skipped."
        )
    elif tied >= MOST and nu > epsilon:
        yield (
            f"The best error, ν = {nu:.3g}, is too high: a hypothesis as far as 2ν + ε from the "
            f"best can be nearly as good, and those disagree on {tied:.0%} of the data."
        )


def _pool_size(costs: Forecast) -> Iterator[str]:
    """Passive learning cannot cost more than the pool, so a small one leaves little to save."""
    passive, active = costs.passive, costs.active
    if costs.pool is None or passive.labels < NEARLY_ALL * costs.pool:
        return
    endless = passive.calls / max(active.calls, 1)
    if endless >= CLEAR_SAVING * costs.saving:
        cause = "too few rows" if costs.saving < CLEAR_SAVING else "too few rows to save more"
        yield (
            f"There are {cause}: on an endless supply drawn from these, the factor would be "
            f"{_rounded(endless)} ({active.calls:,} labels against {passive.calls:,})."
        )
    elif not costs.saves_labels:
        yield "There are too few rows for any learner here to stop early: label each of them once."


def _region(problem: Problem, radius: float) -> float:
    """P[DIS(B(h*, radius))]."""
    return float(problem.mass @ problem.hypotheses.disagreement(ball(problem, radius)))


def _bayes_error(problem: Problem) -> float:
    return float(problem.mass @ np.minimum(problem.positive, 1 - problem.positive))


def _is_no_better_than_chance(problem: Problem, seed: int) -> bool:
    """A permutation test of the best error, where each point is a row with one label."""
    hypotheses, points = problem.hypotheses, len(problem.mass)
    if not problem.best_error or np.ptp(problem.mass) or not np.ptp(problem.positive):
        return False
    rng = np.random.default_rng(derive_seed(seed, "shuffles"))
    once, labels = np.ones(points, dtype=np.int64), problem.positive.astype(np.int64)
    fewest = hypotheses.mistakes(once, labels).min()
    shuffles = min(SHUFFLES, SHUFFLED_SIZE // sum(hypotheses.shape))
    return any(
        hypotheses.mistakes(once, rng.permutation(labels)).min() <= fewest for _ in range(shuffles)
    )


def _rounded(factor: float) -> str:
    return f"{float(f'{factor:.2g}'):,.10g}"
