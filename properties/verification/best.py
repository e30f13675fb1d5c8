"""`verify --best`: bracket the value of a constant at which a learner keeps its promises."""

import inspect
import math
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import pairwise

from impl.promises import Promises
from properties.core.errors import InputError
from properties.core.numbers import exact_number
from properties.core.results import Result, Verdict
from properties.core.text import quoted
from properties.learners.resolving import NamedLearner
from properties.verification import requirements

MOST_SEARCHES = 40
"""Each has this fraction of the command's chance of a false refutation."""
PRECISION = Fraction(1, 50)
"""The search ends when the two ends differ by this share."""

Results = dict[str, Result]
Search = Callable[[Fraction, bool], Results]
"""The verdicts at a value, by a full search or else by a quick one."""


@dataclass(frozen=True)
class Constant:
    name: str
    low: Fraction
    high: Fraction
    is_whole: bool
    """Whether the learner's keyword and both ends are whole numbers."""


def read_constant(text: str, learner: NamedLearner, promises: Promises) -> Constant:
    form = (
        re.fullmatch(r"\s*([^\W\d]\w*)\s*=(.+?)\.\.(.+)", text) if isinstance(text, str) else None
    )
    if not form:
        raise InputError(f"--best takes a name and a range, such as c=0.1..4, not {quoted(text)}")
    name, *ends = form.groups()
    low, high = (exact_number(end, "an end of --best") for end in ends)
    if low >= high:
        raise InputError(f"the range of --best must rise, and {quoted(text)} does not")
    keyword = keyword_of(learner, name)
    bounds = f"{promises.labels or ''} {promises.expected_labels or ''}"
    if name in ("epsilon", "delta") or not (keyword or re.search(rf"(?<![^\W\d]){name}\b", bounds)):
        raise InputError(f"{name} is no keyword of {learner.name}, nor a constant in a label bound")
    if keyword and not isinstance(keyword.default, int | float | Fraction | type | None):
        raise InputError(f"the keyword {name} of {learner.name} is not a number")
    is_int = keyword and (type(keyword.default) is int or keyword.annotation in (int, "int"))
    is_whole = bool(is_int) and all(re.fullmatch(r"\s*[+-]?\d+\s*", end) for end in ends)
    return Constant(name, low, high, is_whole)


def keyword_of(learner: NamedLearner, name: str) -> inspect.Parameter | None:
    """A parameter after the task, ε and δ."""
    parameters = list(inspect.signature(learner.func).parameters.values())[3:]
    return next((parameter for parameter in parameters if parameter.name == name), None)


def bracket(constant: Constant, search: Search) -> Results:
    """The verdicts at the best value that holds. Quick searches propose it; a full one decides."""
    tried: dict[Fraction, Results] = {}
    in_full: set[Fraction] = set()
    is_full = False
    for _ in range(MOST_SEARCHES):
        ends = _ends(tried)
        if untried := [end for end in (constant.low, constant.high) if end not in tried]:
            value = untried[0]
        elif ends and (middle := _next_cut(*ends, tried, constant.is_whole)) is not None:
            value = middle
        else:
            # If the quick search has missed a failure here, it is not trusted again.
            unsure = [x for x in (ends[1:] if ends else tried) if not _broken(tried[x])]
            if not (unsure := [x for x in unsure if x not in in_full]):
                break
            value, is_full = unsure[0], True
        tried[value] = search(value, is_full)
        in_full.update([value] if is_full else [])
    if (ends := _ends(tried)) and ends[1] in in_full:
        return _with_bracket(constant.name, tried, *ends)
    return _without_bracket(constant, tried)


def _broken(results: Results) -> list[str]:
    """The promises that were refuted, with accuracy first."""
    broken = [
        requirement for requirement, result in results.items() if result.verdict is Verdict.REFUTED
    ]
    return sorted(broken, key=lambda requirement: requirement != requirements.ACCURACY)


def _ends(tried: dict[Fraction, Results]) -> tuple[Fraction, Fraction] | None:
    """A refuted value, and its neighbour that holds. One that is undecided is neither."""
    verdicts = {x: {result.verdict for result in tried[x].values()} for x in sorted(tried)}
    values = [x for x in verdicts if _broken(tried[x]) or Verdict.UNDECIDED not in verdicts[x]]
    for low, high in pairwise(values):
        if bool(_broken(tried[low])) != bool(_broken(tried[high])):
            return (low, high) if _broken(tried[low]) else (high, low)
    return None


def _next_cut(
    bad: Fraction, good: Fraction, tried: dict[Fraction, Results], is_whole: bool
) -> Fraction | None:
    """Past any undecided values between the ends, on the side that holds."""
    nearest = min((x for x in tried if (x - good) * (bad - good) > 0), key=lambda x: abs(x - good))
    return _between(min(nearest, good), max(nearest, good), is_whole)


def _between(low: Fraction, high: Fraction, is_whole: bool) -> Fraction | None:
    """A round number near the middle, or None if the two are near enough."""
    if is_whole:
        return Fraction((low + high) // 2) if high - low > 1 else None
    if high - low <= max(PRECISION * max(-low, high), Fraction(1, 10**6) * (low * high == 0)):
        return None
    middle = math.sqrt(low) * math.sqrt(high) if low > 0 else float(low + high) / 2
    return Fraction(f"{middle:.3g}")


def _with_bracket(
    name: str, tried: dict[Fraction, Results], bad: Fraction, good: Fraction
) -> Results:
    requirement, kind = _broken(tried[bad])[0], "least" if bad < good else "greatest"
    held, failed = tried[good][requirement], tried[bad][requirement]
    low, high = sorted((bad, good))
    lines = [f"the {kind} {name} lies between {float(low):g} and {float(high):g}"]
    for value, result in ((good, held), (bad, failed)):
        lines.append(f"{name} = {float(value):g} is {result.verdict}:")
        lines += [f"  {line}" for line in result.evidence.splitlines()]
    best = {"name": name, "kind": kind, "holds": float(good), "refuted": float(bad)}
    details = {**held.details, "best": best | {"witness": failed.witness}}
    return tried[good] | {requirement: replace(held, evidence="\n".join(lines), details=details)}


def _without_bracket(constant: Constant, tried: dict[Fraction, Results]) -> Results:
    name, low, high = constant.name, float(constant.low), float(constant.high)
    if all(map(_broken, tried.values())):
        results = tried[constant.high]
        result = results[_broken(results)[0]]
        line = f"it is refuted at both ends, {name} = {low:g} and {high:g}. At {high:g}:"
    else:
        results = next(tried[x] for x in sorted(tried) if not _broken(tried[x]))
        requirement = next(
            (d for d in (requirements.ACCURACY, requirements.LABELS) if d in results),
            requirements.ENDS,
        )
        result = replace(results[requirement], verdict=Verdict.UNDECIDED)
        line = f"no bracket of {name} was found from {low:g} to {high:g}: widen the range"
    return results | {result.id: replace(result, evidence=f"{line}\n{result.evidence}")}
