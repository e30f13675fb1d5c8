"""Run a learner along every path, and add up the probability that it breaks each promise."""

import math
import random
from collections import defaultdict
from dataclasses import dataclass, field
from fractions import Fraction

import numpy as np

from impl.running import Run, run_on
from properties.core.errors import InputError
from properties.runtime.child import begin_step
from properties.runtime.user_code import describe_error
from properties.verification.exact.task import ExactTask
from properties.verification.exact.tree import UNREPEATABLE, NotWalkable, Path
from properties.verification.setting import Setting
from properties.verification.trials import LearnerTrials, trace

MOST_RUNS = 50_000
"""At the default effort or less."""
PROBES, MARGIN = 20, 5
"""A tree is refused at once if so many random paths put its size this far past the limit."""
REPEATED = 500
"""So many runs are repeated, to see that the path alone decides them."""


@dataclass
class Tally:
    """The probability of the runs that broke a promise, that may have, and that were judged."""

    failed: Fraction = Fraction(0)
    close: Fraction = Fraction(0)
    judged: Fraction = Fraction(0)
    example: str = ""


@dataclass
class Walk:
    runs: int = 0
    tallies: defaultdict[str, Tally] = field(default_factory=lambda: defaultdict(Tally))
    mean_labels: Fraction = Fraction(0)
    is_rounded: bool = False


def walk(trials: LearnerTrials, effort: float, case: Setting) -> Walk:
    """Raises InputError if the runs cannot all be listed."""
    most, state = math.ceil(MOST_RUNS * max(1, effort)), _global_coins()
    try:
        _require_small(trials, case, most)
        found = _walk(trials, case, most)
        if _global_coins() != state:
            raise NotWalkable(UNREPEATABLE)
    except NotWalkable as obstacle:
        raise InputError(
            f"the runs of {trials.learner.name} cannot all be walked: {obstacle}. "
            "Try a smaller case, or leave out --exact"
        ) from None
    return found


def _require_small(trials: LearnerTrials, case: Setting, most: int) -> None:
    total = 0
    for seed in range(PROBES):
        _run(trials, case, probe := Path(random.Random(seed)))
        if (total := total + probe.estimated_size) > PROBES * MARGIN * most:
            raise NotWalkable(f"there seem to be far more than the limit of {most:,}")


def _walk(trials: LearnerTrials, case: Setting, most: int) -> Walk:
    found, path = Walk(), Path()
    while found.runs < most:
        run = _run(trials, case, path)
        if found.runs < REPEATED:
            path.rewind()
            if trace(_run(trials, case, path)) != trace(run):
                raise NotWalkable(UNREPEATABLE)
        found.runs += 1
        found.mean_labels += path.probability * run.transcript.labels
        for claim, judgement in trials.judge(case, run, certain=True):
            if judgement is None:
                continue
            tally = found.tallies[claim]
            tally.judged += path.probability
            if judgement.fault:
                tally.failed += path.probability
                tally.example = tally.example or judgement.fault
            elif judgement.is_close:
                tally.close += path.probability
        if not path.advance():
            found.is_rounded = path.is_rounded
            return found
    raise NotWalkable(f"there are more than the limit of {most:,}")


def _run(trials: LearnerTrials, case: Setting, path: Path) -> Run:
    assert case.problem.domain == "finite" and case.problem.table
    begin_step(trials.patience(case))
    task = ExactTask(case.problem.problem, case.problem.table, trials.conditions(case), path)
    run = run_on(task, trials.learner, float(case.epsilon), float(case.delta))
    if obstacle := path.obstacle or run.limit:
        raise NotWalkable(obstacle)
    if isinstance(run.crash, TypeError | AttributeError) and task._has_uniforms:
        # A real number might not have raised.
        raise NotWalkable(f"it raised {describe_error(run.crash)} after task.rng.random()")
    return run


def _global_coins() -> str:
    """The state of the generators that any module can reach."""
    key, *rest = np.random.get_state()[1:]  # type: ignore[index]  # noqa: NPY002
    return repr((random.getstate(), key.tobytes(), rest))
