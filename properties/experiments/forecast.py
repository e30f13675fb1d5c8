"""What passive and active learning cost on a problem, found by running them."""

import math
from dataclasses import dataclass
from statistics import median_low

import numpy as np

from impl.assumption import Assumption
from impl.classes.stumps import Stumps
from impl.classes.table import Table
from impl.learners.catalogue import BUILT_IN
from impl.limits import LimitReached
from impl.problem import Problem
from impl.running import run_learner
from impl.sphere import Sphere
from impl.task import Conditions
from properties.core import progress
from properties.core.seeds import derive_seed
from properties.experiments.quantities import MeasuredQuantities
from properties.problems.loaded import LoadedProblem

RUNS_BY_SIZE = ((50_000, 9), (300_000, 3))
"""Runs of each learner, up to a size of the problem. A larger problem gets one."""
BETTING_SIZE = 300_000
"""`betting` makes many more passes over the class than DBAL, so a larger one goes without it."""
TABLE_CELLS_PER_UNIT = 32
"""A pass over this many cells of a table costs about what a point does in another class."""
SPHERE_DIMENSION, SPHERE_WORK = 100, 1_500_000
"""Runs on the sphere take about a second up to this d, and this d·(d + ln 1/δ)/ε."""
SAMPLED_ROWS, ROWS_PER_EPSILON = 50_000, 100
WORTHWHILE = 1.1
"""A smaller factor is within what the seed alone changes, and counts as no saving."""


@dataclass(frozen=True)
class Cost:
    """Medians over runs."""

    learner: str
    labels: int
    """What one pays: where no label is random, a point counts once however often it is asked."""
    calls: int
    """Calls to the oracle: the cost on an endless supply of such points."""
    most_labels: int = 0
    """What the costliest run paid."""


@dataclass(frozen=True)
class Forecast:
    passive: Cost
    """The cheaper of the built-in learner and the ERM on one sample."""
    actives: tuple[Cost, ...]
    runs: int
    pool: int | None
    """The number of points that have mass, if labelling each once tells everything."""
    sampled_rows: int | None = None
    """The number of rows that the runs were made on, if it is not all of them."""

    @property
    def active(self) -> Cost:
        """The cheapest of those that saved in every run, or else the first.

        Where runs vary widely, the least of several medians would show a saving by luck.
        """
        steady = [cost for cost in self.actives if cost.most_labels < self.passive.labels]
        return min(steady or self.actives[:1], key=lambda cost: cost.labels)

    @property
    def saving(self) -> float:
        """Passive learning needs this many times the labels."""
        return max(self.passive.labels, 1) / max(self.active.labels, 1)

    @property
    def saves_labels(self) -> bool:
        return self.saving >= WORTHWHILE


def forecast(
    loaded: LoadedProblem,
    found: MeasuredQuantities,
    assumption: Assumption,
    epsilon: float,
    delta: float,
    seed: int,
) -> Forecast:
    """Run the built-in learners up to their own stop. LimitReached says why that cannot be done."""
    if loaded.domain == "sphere":
        _require_runnable(loaded.problem, epsilon, delta)
        # These learners' sample sizes do not depend on what they see, so one run is enough.
        rivals, runs, pool = ["margin"], 1, None
    else:
        rivals, runs, pool = ["dbal"], _runs(loaded.problem), _pool(loaded.problem)
        # CBAL samples as DBAL does unless its predictor more than halves the region.
        if found.sigma < found.theta / 2 and runs > 1:
            rivals.append("cbal")
        if _size(loaded.problem) <= BETTING_SIZE:
            rivals.append("betting")

    problem, rows, stands_for, share = loaded.problem, None, 1.0, 1.0
    if isinstance(problem, Problem) and (fewer := _on_fewer_rows(problem, epsilon, seed)):
        rows, stands_for = len(fewer.mass), len(problem.mass) / len(fewer.mass)
        # The union bound stays that of the whole class.
        problem, share = fewer, len(fewer.hypotheses) / len(problem.hypotheses)

    def cost(name: str) -> Cost:
        accounts = []
        for trial in range(runs):
            progress.step(f"Running {name}", trial, runs)
            run = run_learner(
                BUILT_IN[name][loaded.domain],
                problem,
                epsilon,
                delta * share,
                Conditions(assumption),
                derive_seed(seed, "measure", trial),
            )
            if run.crash is not None:
                raise run.crash
            if run.limit is not None:
                raise LimitReached(f"a run of {name} reached a limit: {run.limit}")
            distinct = run.transcript.distinct_labels
            if rows and (asked := run.transcript.asked) is not None:
                distinct = round(stands_for * float((1 - (1 - 1 / stands_for) ** asked).sum()))
            accounts.append((run.transcript.labels, distinct))
        calls, distinct = map(median_low, zip(*accounts, strict=True))
        most = max(account[pool is not None] for account in accounts)
        return Cost(name, calls if pool is None else distinct, calls, most)

    passive, actives = cost("passive"), tuple(map(cost, rivals))
    if loaded.domain == "finite":
        # A test that holds at every size costs a little more, so one sample can be cheaper.
        size = _one_sample_size(len(loaded.problem.hypotheses), assumption, epsilon, delta)
        if size < passive.calls:
            calls = math.ceil(size)
            reached = round(float((1 - (1 - loaded.problem.mass) ** calls).sum()))
            passive = Cost("passive", calls if pool is None else reached, calls)
    return Forecast(passive, actives, runs, pool, rows)


def _one_sample_size(size: int, assumption: Assumption, epsilon: float, delta: float) -> float:
    """On this many iid labels, the ERM of a class of this size keeps the guarantee.

    A hypothesis of excess error above ε does as well as h* with probability at most (1 − ε)ⁿ if h*
    never errs, and else exp(−nε²/2), by Hoeffding's inequality for differences in [−1, 1].
    """
    nats = math.log(size) - math.log(delta)
    if assumption.name == "realizable":
        return nats / -math.log1p(-epsilon)
    return 2 * nats / epsilon / epsilon


def _on_fewer_rows(problem: Problem, epsilon: float, seed: int) -> Problem | None:
    """Stumps on a random part of a very long table. A run's labels hardly depend on its length."""
    rows, points = math.ceil(max(SAMPLED_ROWS, ROWS_PER_EPSILON / epsilon)), len(problem.mass)
    if not isinstance(problem.hypotheses, Stumps) or points < 4 * rows or np.ptp(problem.mass):
        return None
    kept = np.random.default_rng(derive_seed(seed, "rows")).permutation(points)[:rows]
    return Problem(problem.hypotheses.on(kept), np.ones(rows), problem.positive[kept])


def _require_runnable(sphere: Sphere, epsilon: float, delta: float) -> None:
    if sphere.flip:
        raise LimitReached(
            "there is no passive learner of noisy halfspaces to set beside noisy_margin, "
            "whose labels `pacspec run --algorithm noisy_margin` counts"
        )
    d = sphere.dimension
    if d > SPHERE_DIMENSION or d * (d - math.log(delta)) / epsilon > SPHERE_WORK:
        raise LimitReached("runs would take too long at this d, ε and δ")


def _runs(problem: Problem) -> int:
    return next((runs for most, runs in RUNS_BY_SIZE if _size(problem) <= most), 1)


def _size(problem: Problem) -> int:
    hypotheses, points = problem.hypotheses.shape
    size = hypotheses + points
    if isinstance(problem.hypotheses, Table):
        size += hypotheses * points // TABLE_CELLS_PER_UNIT
    return size


def _pool(problem: Problem) -> int | None:
    positive = problem.positive[problem.mass > 0]
    return len(positive) if ((positive == 0) | (positive == 1)).all() else None
