"""Load a problem from a file, a family's text, a DataFrame or a Python value."""

import hashlib
import re
from collections.abc import Iterable, Iterator, Mapping
from copy import copy
from dataclasses import replace
from functools import partial
from os import PathLike, fspath
from os.path import exists, isfile
from pathlib import Path
from typing import Any, TypedDict

import spec
from impl.problem import Problem
from impl.sphere import Sphere
from properties.core.errors import InputError
from properties.problems.conversion import to_fast
from properties.problems.dataset import sheet_problem
from properties.problems.families import FAMILIES, load_family
from properties.problems.formats import TableFile
from properties.problems.loaded import LoadedProblem, loaded
from properties.problems.notation import name_in
from properties.problems.problem_file import parse_json, problem_from_json
from properties.problems.sheet import Sheet, frame_sheet

__all__ = [
    "LoadedProblem",
    "Reading",
    "given_flags",
    "is_family",
    "load_problem",
    "load_referenced",
]


class Reading(TypedDict, total=False):
    """The further keywords of `load_problem`, which the commands pass on."""

    header: bool | None
    format: str | None
    all_features: bool
    keep_missing: bool


_READING = {"label", "positive", "features", "predictions", *Reading.__annotations__}


def load_problem(
    source: Any,
    *,
    label: str | None = None,
    positive: object = None,
    features: str | Iterable[str] | None = None,
    predictions: str | Iterable[str] | None = None,
    header: bool | None = None,
    format: str | None = None,
    all_features: bool = False,
    keep_missing: bool = False,
) -> LoadedProblem:
    """Read a problem once, for any number of commands. Bad input raises InputError.

    source: the path of a JSON file or a table; a family such as "thresholds:n=100"; a DataFrame; a
        dict with a JSON file's keys; a `spec.Problem` or an `impl.Problem`.
    label: for a table, the column of labels: its name, its position from 1, or "last".
    positive: what counts as +1: a label, several, or a comparison such as ">=7". It is needed
        unless there are exactly two labels.
    features: the columns that stumps may cut. By default, every numeric one.
    predictions: columns that hold the outputs of your own models. They are then the class.
    header: False if the first row is data, and True if it is names that look like data.
    format: the table's format, if the file's suffix does not tell it.
    all_features: use the text columns too.
    keep_missing: keep a row that lacks a feature, and let it fall on either side of a cut.
    """
    positive, features, predictions = _kept(positive), _kept(features), _kept(predictions)
    options = {"all_features": all_features, "keep_missing": keep_missing}
    is_file = isinstance(source, str | PathLike) and not is_family(source)
    file = (
        TableFile(fspath(source), format, None if label is None else str(label), header)
        if is_file
        else None
    )
    found = _open(file or source)
    if isinstance(found, LoadedProblem):
        given = {"label": label, "positive": positive, "features": features, "format": format}
        for flag in given_flags(given | options | {"predictions": predictions, "header": header}):
            raise InputError(f"{flag} is for a CSV file or a DataFrame, not {found.name}")
        return found
    column = found.label if label is None else found.find(label, "--label")
    if column is None:
        raise InputError(
            f"{found.source}: name the column of labels with --label; "
            f"the columns are {found.listing()}"
        )
    if all_features and features is not None:
        raise InputError("give --features or --all-features, not both")
    reserved = {column: "label"}
    outputs = [] if predictions is None else found.find_all(predictions, "--predictions", reserved)
    inputs = None if features is None else found.find_all(features, "--features", reserved)
    if inputs is None and outputs and not all_features:
        inputs = []
    problem = sheet_problem(found, column, positive, inputs, outputs, **options)
    if file is None:
        return problem
    columns = {
        "label": label,
        "positive": positive,
        "features": features,
        "predictions": predictions,
    }
    reading = {key: _plain(value) for key, value in columns.items()} | {
        "header": header,
        "format": format,
    }
    reference = {
        "table": str(Path(file.path).absolute()),
        "reading": {key: value for key, value in (reading | options).items() if value is not None},
        "sha256": hashlib.sha256(file.content).hexdigest(),
    }
    return replace(problem, reference=reference)


def load_referenced(reference: Mapping[str, Any]) -> LoadedProblem:
    """The table that a witness refers to: where it was, or else in the working directory."""
    path, reading = reference.get("table"), reference.get("reading")
    if not (isinstance(path, str) and isinstance(reading, dict) and reading.keys() <= _READING):
        raise InputError('the witness is damaged: its problem needs a "table" and its "reading"')
    name = re.split(r"[\\/]", path)[-1]
    present = [place for place in (path, f"./{name}") if isfile(place)]  # noqa: PTH113
    for place in present:
        if hashlib.sha256(TableFile(place).content).hexdigest() == reference.get("sha256"):
            return load_problem(place, **reading)
    state = "has changed" if present else "is not there"
    raise InputError(
        f"the witness is about the table {path}, which {state}. "
        f"Put the table as it was in the working directory, under the name {name}"
    )


def _kept(value: Any) -> Any:
    """An iterator can be read only once."""
    return list(value) if isinstance(value, Iterator) else value


def _plain(value: object) -> str | list[str] | None:
    """A keyword's value as JSON."""
    if isinstance(value, Iterable) and not isinstance(value, str):
        return list(map(str, value))
    return None if value is None else str(value)


def given_flags(keywords: Mapping[str, object]) -> Iterator[str]:
    """The flag of each keyword of `load_problem` that is not at its default."""
    for keyword, value in keywords.items():
        if keyword == "header" and value is False:
            yield "--no-header"
        elif value is not None and (value is not False or keyword == "positive"):
            yield f"--{keyword.replace('_', '-')}"


def _open(source: Any) -> LoadedProblem | Sheet:
    if isinstance(source, LoadedProblem):
        return source
    if is_family(source):
        return load_family(source)
    if isinstance(file := source, TableFile):
        path = file.path
        if file.kind == "csv" and (file.suffix == ".json" or re.match(r"\s*{", file.opening)):
            return _from_exact(path, problem_from_json(parse_json(file.text, path), path))
        return file.sheet()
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


def is_family(text: object) -> bool:
    """A file of that name comes first. A misspelt family is told from a path by its shape."""
    if not isinstance(text, str):
        return False
    shaped = name_in(text) in FAMILIES or re.match(r"\s*\w{2,}\s*:[^\\/]*=", text)
    return bool(shaped) and not exists(text)  # noqa: PTH110 (Path.exists raises on a long name)


def _from_exact(name: str, problem: spec.Problem) -> LoadedProblem:
    return loaded(name, to_fast(problem), partial(copy, problem))
