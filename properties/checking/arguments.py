"""The arguments of a failed property: told in words, and saved exactly for `replay`."""

import math
from fractions import Fraction
from typing import Any

import spec
from properties.core.errors import InputError
from properties.core.results import Json
from properties.problems.description import describe_problem
from properties.problems.problem_file import problem_from_json, problem_to_json

_COLLECTIONS = {"tuple": tuple, "list": list, "set": set, "frozenset": frozenset}


def describe(named: dict[str, Any]) -> list[str]:
    problems = [value for value in named.values() if isinstance(value, spec.Problem)]
    others = [
        f"{name} = {value if isinstance(value, Fraction) else repr(value)}"
        for name, value in named.items()
        if not isinstance(value, spec.Problem)
    ]
    return [*map(describe_problem, problems), *([", ".join(others)] if others else [])]


def to_witness(case: tuple[Any, ...]) -> Json:
    """The first problem also stands under `problem`, where every kind of witness has it."""
    problems = [problem_to_json(value) for value in case if isinstance(value, spec.Problem)]
    return {"arguments": [_saved(value) for value in case]} | (
        {"problem": problems[0]} if problems else {}
    )


def from_witness(witness: Json) -> tuple[Any, ...]:
    try:
        return tuple(map(_restored, witness["arguments"]))
    except InputError:
        raise
    except (KeyError, TypeError, ValueError, ZeroDivisionError, RecursionError) as error:
        raise InputError(f"the witness's arguments are damaged: {error}") from None


def _saved(value: Any) -> Any:
    if isinstance(value, spec.Problem):
        return {"problem": problem_to_json(value)}
    if isinstance(value, Fraction):
        return {"fraction": [value.numerator, value.denominator]}
    if isinstance(value, float):
        return value if math.isfinite(value) else {"float": repr(value)}
    if type(value) in _COLLECTIONS.values():
        return {type(value).__name__: [_saved(entry) for entry in value]}
    return value if isinstance(value, int | str | None) else {"unsaved": repr(value)}


def _restored(saved: Any) -> Any:
    if not isinstance(saved, dict):
        return saved
    ((kind, content),) = saved.items()
    if kind == "unsaved":
        raise InputError(f"the witness cannot be replayed: JSON could not hold {content:.80}")
    if kind == "problem":
        return problem_from_json(content, "the witness's arguments")
    if kind == "fraction":
        return Fraction(*map(int, content))
    return float(content) if kind == "float" else _COLLECTIONS[kind](map(_restored, content))
