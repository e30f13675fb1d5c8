"""From what a user typed or passed to a learner that is ready to run."""

import inspect
import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from dataclasses import dataclass
from functools import partial, wraps
from numbers import Real
from pathlib import Path
from typing import Any, get_args

from impl.answers import AnswerKind
from impl.promises import LearnerT, Promises, promises_of
from impl.promises import promises as declare
from impl.running import Learner
from properties.core.errors import InputError
from properties.problems.noise import noise_model
from properties.runtime.user_code import load_object, outside_errors_as_limits

CONSTANTS = ("tight", "published")
_ABOUT_THE_ANSWER = {"answer", "abstention_cost", "domain"}


@wraps(declare, assigned=["__doc__"])
def promises(*, assume: Any = None, **others: Any) -> Callable[[LearnerT], LearnerT]:
    require_answer(Promises(**{k: others[k] for k in others.keys() & _ABOUT_THE_ANSWER}))
    return declare(assume=None if assume is None else noise_model(assume), **others)


def require_answer(declared: Promises, domain: str | None = None) -> None:
    """Raise InputError unless such an answer can be judged on this domain, or on its own."""
    kind, cost, kinds = declared.answer, declared.abstention_cost, get_args(AnswerKind)
    if kind not in kinds:
        raise InputError(f"answer must be one of {', '.join(kinds)}, not {kind!r:.60}")
    if not isinstance(cost, Real) or not 0 <= float(cost) <= 1:
        raise InputError(f"abstention_cost must be a number from 0 to 1, not {cost!r:.60}")
    if cost and kind != "predictor":
        raise InputError(f'a {kind} never abstains: abstention_cost needs answer="predictor"')
    if (domain or declared.domain) == "sphere" and kind != "hypothesis":
        raise InputError(f"on the sphere a learner returns a halfspace, and not a {kind}")


@dataclass(frozen=True)
class NamedLearner:
    """A learner whose prints go to standard error. It can be sent to workers."""

    name: str
    func: Learner
    built_in: bool = False
    constants: str | None = None
    """The constants in use, if the learner offers a choice."""

    @property
    def promises(self) -> Promises:
        return promises_of(self.func)

    def __call__(self, task: Any, epsilon: float, delta: float) -> Any:
        with redirect_stdout(sys.stderr), outside_errors_as_limits():
            return self.func(task, epsilon, delta)


def resolve_learner(
    target: str | Learner, *, constants: str = "tight", domain: str | None = None
) -> NamedLearner:
    """A callable, `FILE.py:NAME`, `module:NAME` or a built-in's name.

    `domain` is "finite" or "sphere": it chooses among the built-in learners of one name.
    """
    if constants not in CONSTANTS:
        raise InputError(f"constants must be {' or '.join(CONSTANTS)}, not {constants!r}")
    if isinstance(target, NamedLearner):
        return target
    if isinstance(target, str) and ":" not in target:
        return _built_in(target, constants, domain)
    function = load_object(target) if isinstance(target, str) else target
    name = name_of(target)
    _require_signature(name, function)
    return NamedLearner(name, function)


def _built_in(name: str, constants: str, domain: str | None) -> NamedLearner:
    from impl.learners.catalogue import BUILT_IN

    if name not in BUILT_IN:
        if name.endswith(".py"):
            raise InputError(f"name the learner in the file too, as in {name}:learner")
        raise InputError(
            f"unknown learner {name!r}: use FILE.py:NAME, module:NAME, "
            f"or one of {', '.join(BUILT_IN)}"
        )
    forms = {str(kind): form for kind, form in BUILT_IN[name].items()}
    if domain is not None and domain not in forms:
        raise InputError(f"{name} runs on {' and '.join(forms)} problems, not on {domain} ones")
    function = forms[domain] if domain else forms.get("finite", next(iter(forms.values())))
    if "constants" not in inspect.signature(function).parameters:
        return NamedLearner(name, function, built_in=True)
    keywords = {"constants": constants}
    return NamedLearner(name, partial(function, **keywords), built_in=True, constants=constants)


def name_of(function: object) -> str:
    if isinstance(function, str):
        return function
    if isinstance(function, partial):
        return name_of(function.func)
    return str(getattr(function, "__name__", type(function).__name__))


def _require_signature(name: str, function: Callable[..., Any]) -> None:
    wanted = "a learner is a function of (task, epsilon, delta)"
    if not callable(function):
        raise InputError(f"{name} is {function!r:.60}, but {wanted}")
    try:
        signature = inspect.signature(function)
        signature.bind("task", "epsilon", "delta")
    except ValueError:
        return  # A compiled function may not tell its signature.
    except TypeError:
        code = getattr(inspect.unwrap(function), "__code__", None)
        place = f", at {Path(code.co_filename).name}, line {code.co_firstlineno}" if code else ""
        raise InputError(f"{name} takes {signature}{place}, but {wanted}") from None
