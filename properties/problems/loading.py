"""Load a problem from a file, a family's text, a DataFrame or a Python value."""

import re
from collections.abc import Iterable
from copy import copy
from functools import partial
from os import PathLike, fspath
from os.path import exists
from typing import Any

import spec
from impl.problem import Problem
from impl.sphere import Sphere
from properties.core.errors import InputError
from properties.core.text import read_text
from properties.problems.conversion import to_fast
from properties.problems.dataset import named_columns, sheet_problem
from properties.problems.families import FAMILIES, load_family
from properties.problems.loaded import LoadedProblem, loaded
from properties.problems.notation import name_in
from properties.problems.problem_file import parse_json, problem_from_json
from properties.problems.sheet import Sheet, frame_sheet, read_sheet

__all__ = ["LoadedProblem", "load_problem"]


def load_problem(
    source: Any,
    *,
    label: str | None = None,
    positive: object = None,
    features: str | Iterable[str] | None = None,
    predictions: str | Iterable[str] | None = None,
) -> LoadedProblem:
    """Read a problem once, for any number of commands. Bad input raises InputError.

    source: the path of a JSON or CSV file; a family such as "thresholds:n=100"; a DataFrame; a dict
        with a JSON file's keys; a `spec.Problem` or an `impl.Problem`.
    label: for a CSV file or a DataFrame, the column of labels.
    positive: the label that counts as +1. It is needed unless there are exactly two.
    features: the columns that stumps may cut. By default, every numeric one.
    predictions: columns that hold the outputs of your own models. They are then the class.
    """
    found = _open(source, None if label is None else str(label))
    if isinstance(found, LoadedProblem):
        options = dict(label=label, positive=positive, features=features, predictions=predictions)  # noqa: C408
        for option, value in options.items():
            if value is not None:
                raise InputError(f"--{option} is for a CSV file or a DataFrame, not {found.name}")
        return found
    if label is None:
        raise InputError(
            f"{found.source}: name the column of labels with --label; "
            f"the columns are {found.listing()}"
        )
    column = found.find(label, "--label")
    outputs = (
        [] if predictions is None else named_columns(found, predictions, "--predictions", column)
    )
    if features is None:
        return sheet_problem(found, column, positive, [] if outputs else None, outputs)
    inputs = named_columns(found, features, "--features", column)
    return sheet_problem(found, column, positive, inputs, outputs)


def _open(source: Any, label: str | None) -> LoadedProblem | Sheet:
    if isinstance(source, LoadedProblem):
        return source
    if isinstance(source, str) and _names_a_family(source):
        return load_family(source)
    if isinstance(source, str | PathLike):
        path = fspath(source)
        text = read_text(path)
        if path.lower().endswith(".json") or text.lstrip().startswith("{"):
            return _from_exact(path, problem_from_json(parse_json(text, path), path))
        return read_sheet(text, path, label)
    if isinstance(source, dict):
        source = problem_from_json(source, "the problem")
    if isinstance(source, spec.Problem):
        return _from_exact("the problem", source)
    if isinstance(source, Problem | Sphere):
        return loaded("the problem", source)
    if hasattr(source, "columns"):
        return frame_sheet(source, "the DataFrame")
    raise InputError(
        f"a problem is a path, a family or a DataFrame, not {type(source).__name__}; "
        "make_problem takes arrays"
    )


def _names_a_family(text: str) -> bool:
    """A file of that name comes first. A misspelt family is told from a path by its shape."""
    shaped = name_in(text) in FAMILIES or re.match(r"\s*\w{2,}\s*:[^\\/]*=", text)
    return bool(shaped) and not exists(text)  # noqa: PTH110 (Path.exists raises on a long name)


def _from_exact(name: str, problem: spec.Problem) -> LoadedProblem:
    return loaded(name, to_fast(problem), partial(copy, problem))
