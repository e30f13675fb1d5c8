"""Search for the problem on which each learner for any noise costs most beside one-shot ERM."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from statistics import median

import numpy as np

from benchmarks.measuring import markdown
from impl.assumption import Assumption
from impl.learners.catalogue import BUILT_IN
from impl.learners.deviation import erm_size
from impl.problem import Problem
from impl.running import run_learner
from impl.task import Conditions

LEARNERS = ("passive", "dbal", "cbal", "betting", "a2", "dhm", "iwal")
LEARNERS += ("robust_cal", "rademacher", "iwal_loss", "active_cover")
DELTA = 0.05
STARTS, STEPS, SEARCH_RUNS, FINAL_RUNS = 60, 90, 3, 51


@dataclass(frozen=True)
class Case:
    predictions: np.ndarray
    weights: np.ndarray
    positive: np.ndarray
    epsilon: float

    def ratio(self, name: str, seeds: range) -> float:
        """The learner's median labels over those of one-shot ERM."""
        problem = Problem(self.predictions, self.weights, self.positive)
        learner, conditions = BUILT_IN[name]["finite"], Conditions(Assumption())
        runs = [run_learner(learner, problem, self.epsilon, DELTA, conditions, s) for s in seeds]
        assert all(run.excess is not None for run in runs)
        labels = median(run.transcript.labels for run in runs)
        return labels / erm_size(len(self.predictions), self.epsilon, DELTA)


def random_case(rng: np.random.Generator) -> Case:
    """Labels near a coin flip are the dear ones, so the margins are small multiples of ε."""
    size, points = rng.choice([2, 3, 4, 8, 30]), rng.choice([1, 2, 4, 12])
    epsilon = 10 ** rng.uniform(-3, math.log10(0.5))
    margins = epsilon * rng.choice([0, 0.5, 2, 20]) * rng.normal(size=points)
    predictions = rng.choice([-1, 1], (size, points))
    return Case(predictions, rng.exponential(size=points), (0.5 + margins).clip(0, 1), epsilon)


def neighbour(case: Case, rng: np.random.Generator) -> Case:
    """The case with one of its four parts changed a little."""
    noise, flipped = rng.normal(size=len(case.weights)), case.predictions.copy()
    flipped.flat[rng.integers(flipped.size)] *= -1
    changes = (
        {"predictions": flipped},
        {"weights": case.weights * np.exp(noise)},
        {"positive": (case.positive + case.epsilon * noise / 2).clip(0, 1)},
        {"epsilon": min(max(case.epsilon * math.exp(noise[0] / 2), 1e-3), 0.5)},
    )
    return replace(case, **changes[rng.integers(len(changes))])


def worst_case(name: str, starts: int = STARTS, steps: int = STEPS) -> Case:
    """Climb from the worst of some random cases."""
    rng, seeds = np.random.default_rng(0), range(SEARCH_RUNS)
    worst, most = None, -1.0
    for step in range(starts + steps):
        case = random_case(rng) if step < starts else neighbour(worst, rng)
        if (ratio := case.ratio(name, seeds)) >= most:
            worst, most = case, ratio
    return worst


def tables() -> Iterator[str]:
    rows = []
    for name in LEARNERS:
        case = worst_case(name)
        ratio = case.ratio(name, range(SEARCH_RUNS, SEARCH_RUNS + FINAL_RUNS))
        size, points = case.predictions.shape
        rows.append([name, f"{ratio:.2f}", f"{size} × {points}", f"{case.epsilon:.2g}"])
    yield markdown(["Learner", "Worst ratio found", "Hypotheses × points", "ε"], rows)
