"""`run`: let one learner learn one problem."""

from collections.abc import Iterable
from typing import Any, Unpack

from impl.assumption import Assumption
from impl.running import Learner
from properties.core import progress
from properties.core.numbers import require_epsilon, require_probability
from properties.experiments.run_plan import RunPlan
from properties.experiments.runs import Runs
from properties.problems.loading import Reading, load_problem
from properties.runtime.workers import Workers


def run(
    problem: Any,
    *,
    algorithm: str | Learner = "dbal",
    epsilon: float = 0.05,
    delta: float = 0.05,
    assume: str | Assumption | None = None,
    constants: str = "tight",
    trials: int = 1,
    timeout: float = 120,
    label: str | None = None,
    positive: object = None,
    features: str | Iterable[str] | None = None,
    predictions: str | Iterable[str] | None = None,
    seed: int = 0,
    jobs: int = 1,
    scheduler: str | None = None,
    memory: float | None = None,
    **reading: Unpack[Reading],
) -> Runs:
    """Run a learner `trials` times, each on fresh randomness and for at most `timeout` seconds.

    problem: what `load_problem` takes, with its `label`, `positive`, `features` and `predictions`.
    algorithm: a built-in's name, `FILE.py:NAME`, `module:NAME` or a function.
    assume: the noise model that the learner is told, which the problem must meet. By default it is
        the learner's own declaration, or else agnostic.
    """
    epsilon, delta = require_epsilon(epsilon), require_probability("delta", delta)
    loaded = load_problem(
        problem,
        label=label,
        positive=positive,
        features=features,
        predictions=predictions,
        **reading,
    )
    plan = RunPlan(loaded, assume, constants, delta, trials, timeout, seed)
    setup = plan.set_up(algorithm)
    progress.found(plan.result(setup, epsilon, ()))
    finished = []
    with Workers(jobs, scheduler, memory, [setup.learner.func, loaded.problem]) as workers:
        for trial in plan.repeat(setup, epsilon, workers):
            progress.found(trial)
            finished.append(trial)
    return plan.result(setup, epsilon, finished)
