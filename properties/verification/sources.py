"""Ready-made problems for `verify`: the user's own, or those that Hypothesis draws."""

import math
from collections.abc import Iterable
from dataclasses import replace
from os import PathLike
from typing import Any

from hypothesis.strategies import SearchStrategy

from properties.core.errors import InputError
from properties.core.search import Search
from properties.core.seeds import derive_seed
from properties.problems import strategies
from properties.problems.loaded import FiniteProblem, LoadedProblem
from properties.problems.loading import given_flags, load_problem
from properties.problems.noise import NoiseModel
from properties.runtime.generation import sample
from properties.verification.building import positions
from properties.verification.cases import spheres

DRAWN_PROBLEMS = 130


def own_problems(given: Any, search: Search, **columns: Any) -> list[LoadedProblem]:
    """The user's problems: one, several, or those that a Hypothesis strategy gives."""
    if given is None:
        for flag in given_flags(columns):
            raise InputError(f"{flag} is for a CSV file, and no problem was given")
        return []
    if isinstance(given, SearchStrategy):
        sources = _drawn(given, search)
    elif isinstance(given, str | PathLike | dict) or hasattr(given, "columns"):
        sources = [given]
    else:
        sources = list(given) if isinstance(given, Iterable) else [given]
    if not sources:
        raise InputError("no problem was given: leave `problems` out for verify's own")
    return [load_problem(source, **columns) for source in sources]


def default_problems(
    model: NoiseModel, domain: str, classes: tuple[str, ...], search: Search
) -> list[LoadedProblem]:
    """What stands beside the constructions: Hypothesis's awkward small problems, or spheres."""
    if domain == "sphere":
        return spheres(model)
    if classes:
        return []
    drawn = _drawn(strategies.problems(model, max_points=8, max_hypotheses=8), search)
    inside = filter(model.contains, drawn)
    return [FiniteProblem.of(replace(p, features=positions(len(p.mass)))) for p in inside]


def _drawn(strategy: SearchStrategy[Any], search: Search) -> list[Any]:
    cases = math.ceil(DRAWN_PROBLEMS * search.effort)
    return sample(strategy, seed=derive_seed(search.seed, "problems"), cases=cases)
