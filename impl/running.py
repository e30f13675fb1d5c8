"""One run of a learner on a problem."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import singledispatch
from typing import Any

from impl.answers import InvalidAnswerError
from impl.limits import LimitReached
from impl.problem import Problem
from impl.task import BaseTask, Conditions, Task
from impl.transcript import Transcript

Learner = Callable[[Any, float, float], Any]
"""learner(task, epsilon, delta) returns an answer, such as an index, or a halfspace's vector."""


class SetupError(Exception):
    """A learner was put together wrongly. That ends the whole job, and counts as no run."""


@dataclass(frozen=True)
class Run:
    """Exactly one of `excess`, `crash`, `invalid` and `limit` is set."""

    transcript: Transcript
    answer: Any = None
    excess: float | None = None
    crash: BaseException | None = None
    invalid: str | None = None
    limit: str | None = None
    abstention: float = 0.0


@singledispatch
def open_task(problem: object, conditions: Conditions, seed: int) -> BaseTask:
    """The task for a kind of problem. Each kind registers its own."""
    raise TypeError(f"no task for {type(problem).__name__}")


open_task.register(Problem, Task)


def run_learner(
    learner: Learner,
    problem: object,
    epsilon: float,
    delta: float,
    conditions: Conditions,
    seed: int,
) -> Run:
    """Run a learner once. Apart from a SetupError, the outcome is a value."""
    return run_on(open_task(problem, conditions, seed), learner, epsilon, delta)


def run_on(task: BaseTask, learner: Learner, epsilon: float, delta: float) -> Run:
    try:
        answer = learner(task, epsilon, delta)
    except LimitReached as reached:
        return Run(task._transcript, limit=str(reached))
    except SetupError:
        raise
    except MemoryError:
        return Run(task._transcript, limit="it ran out of memory")
    except (Exception, SystemExit) as crash:
        return Run(task._transcript, crash=crash)
    try:
        excess = task._excess(answer)
    except InvalidAnswerError as invalid:
        return Run(task._transcript, answer, invalid=str(invalid))
    return Run(task._transcript, answer, excess, abstention=task._abstention(answer))
