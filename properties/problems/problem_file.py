"""A problem as JSON: see docs/reference/problems.md."""

import json
import math
from collections import Counter
from fractions import Fraction
from typing import Any

import spec
from properties.core.errors import InputError
from properties.core.numbers import MAX_DIGITS, SMALLEST, exact_number
from properties.core.text import counted, listed, quoted, suggestion

VERSION = 1
KEYS = ("version", "weights", "positive", "hypotheses", "features")


def problem_to_json(problem: spec.Problem) -> dict[str, Any]:
    """The JSON object that `problem_from_json` reads back exactly."""

    def written(numbers: tuple[Fraction, ...]) -> list[int | str]:
        return [int(number) if number.denominator == 1 else str(number) for number in numbers]

    content: dict[str, Any] = {
        "version": VERSION,
        "weights": written(problem.mass),
        "positive": written(problem.positive),
        "hypotheses": [list(h) for h in problem.hypotheses],
    }
    if problem.features is not None:
        content["features"] = [written(row) for row in problem.features]
    return content


def parse_json(text: str, place: str) -> Any:
    """JSON with no repeated key. Decimals stay text, so that no digit is lost."""

    def unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        for key, times in Counter(key for key, _ in pairs).items():
            if times > 1:
                raise InputError(f"{place}: the key {quoted(key)} is given {times} times")
        return dict(pairs)

    def decimal(written: str) -> int | str:
        return int(written[:-2]) if written.endswith(".0") else written

    try:
        return json.loads(text, parse_float=decimal, parse_constant=str, object_pairs_hook=unique)
    except json.JSONDecodeError as error:
        raise InputError(
            f"{place}, line {error.lineno}, column {error.colno}: not valid JSON: {error.msg}"
        ) from None
    except RecursionError:
        raise InputError(f"{place}: the JSON is nested too deeply") from None
    except InputError:
        raise
    except ValueError:
        raise InputError(f"{place}: a number is past the limit of {MAX_DIGITS:,} digits") from None


def problem_from_json(content: object, place: str) -> spec.Problem:
    """The problem in a parsed JSON object. Messages begin with `place`."""
    try:
        given = _fields(content)
        positive = _numbers(given["positive"], "positive")
        if not positive:
            raise InputError("positive is empty: a problem needs at least one point")
        for x, chance in enumerate(positive):
            if not 0 <= chance <= 1:
                raise InputError(
                    f"positive[{x}] is {float(chance):.15g}, "
                    "but a probability is at least 0 and at most 1"
                )
        points = len(positive)
        return spec.Problem(
            _mass(given.get("weights", [1] * points), points),
            positive,
            _hypotheses(given["hypotheses"], points),
            _features(given["features"], points) if "features" in given else None,
        )
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def _fields(content: object) -> dict[str, Any]:
    if not isinstance(content, dict):
        raise InputError('a problem is a JSON object with the keys "positive" and "hypotheses"')
    given = {key: value for key, value in content.items() if value is not None}
    if exact_number(given.get("version", VERSION), "version") != VERSION:
        raise InputError(
            f"the format's version is {quoted(given['version'])}, and this release reads {VERSION}"
        )
    for key in map(str, content):
        if key not in KEYS:
            raise InputError(
                f"unknown key {quoted(key)}{suggestion(key.lower(), KEYS)}; "
                f"the keys are {listed(KEYS)}"
            )
    for key in ("positive", "hypotheses"):
        if key not in given:
            raise InputError(f'the key "{key}" is missing')
    return given


def _entries(value: object, place: str, points: int | None = None) -> list[Any]:
    value = value.tolist() if hasattr(value, "tolist") else value
    if not isinstance(value, list | tuple):
        raise InputError(f"{place} must be a list, not {quoted(value)}")
    if points is not None and len(value) != points:
        raise InputError(
            f"{place} has length {len(value):,}, but positive gives {counted(points, 'point')}"
        )
    return list(value)


def _numbers(value: object, place: str, points: int | None = None) -> tuple[Fraction, ...]:
    entries = _entries(value, place, points)
    return tuple(exact_number(entry, f"{place}[{x}]") for x, entry in enumerate(entries))


def _mass(value: object, points: int) -> tuple[Fraction, ...]:
    weights = _numbers(value, "weights", points)
    denominator, limit = 1, 10**MAX_DIGITS
    for x, weight in enumerate(weights):
        if weight < 0:
            raise InputError(f"weights[{x}] is negative: {float(weight):.15g}")
        if (denominator := math.lcm(denominator, weight.denominator)) >= limit:
            raise InputError(
                f"the common denominator of the weights up to weights[{x}] is past the limit of "
                f"{MAX_DIGITS:,} digits: write them as decimals"
            )
    if not (total := sum(weights)):
        raise InputError("the weights are all zero: some point must have mass")
    mass = tuple(weight / total for weight in weights)
    if (least := min(filter(None, mass))) < SMALLEST:
        raise InputError(f"weights[{mass.index(least)}] is below 1e-300 of the total weight")
    return mass


def _hypotheses(value: object, points: int) -> tuple[tuple[int, ...], ...]:
    rows = _entries(value, "hypotheses")
    if not rows:
        raise InputError("hypotheses is empty: the class needs at least one hypothesis")
    table, first_use = [], dict[int, str]()
    for h, given in enumerate(rows):
        place = f"hypotheses[{h}]"
        row = _entries(given, place, points)
        if not set(map(type, row)) <= {int, float, bool}:
            row = list(_numbers(row, place))
        for prediction in set(row):
            first_use.setdefault(prediction, f"{place}[{row.index(prediction)}]")
            if prediction not in (-1, 0, 1):
                raise InputError(
                    f"{first_use[prediction]} is {quoted(given[row.index(prediction)])}, "
                    "but a prediction is +1 or −1, or else 1 or 0"
                )
        table.append(tuple([1 if prediction == 1 else -1 for prediction in row]))
    if 0 in first_use and -1 in first_use:
        raise InputError(
            f"{first_use[0]} is 0 and {first_use[-1]} is −1: "
            "write all predictions as +1 and −1, or all as 1 and 0"
        )
    return tuple(table)


def _features(value: object, points: int) -> tuple[tuple[Fraction, ...], ...]:
    rows = _entries(value, "features", points)
    features = tuple(_numbers(row, f"features[{x}]") for x, row in enumerate(rows))
    for x, row in enumerate(features):
        if not row or len(row) != len(features[0]):
            raise InputError(
                f"features[{x}] has length {len(row):,}, "
                "but every point needs the same number of features, at least one"
            )
    return features
