"""Any hypothesis class, held against the table that it stands for."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np
from hypothesis import strategies as st

import spec
from impl import geometry
from impl.arrays import Counts, Floats, Mask
from impl.classes.base import HypothesisClass
from impl.classes.intervals import Intervals
from impl.classes.singletons import Singletons, Spurs
from impl.classes.stumps import Stumps
from impl.classes.table import Table
from impl.classes.thresholds import Thresholds
from impl.problem import Problem as FastProblem
from properties.checking.suites.choices import (
    Examples,
    examples,
    members,
    picked,
    picks,
    sample_of,
    subset,
)
from properties.checking.suites.solver import is_certified
from properties.checking.universal import Property, holds_for
from properties.core.comparisons import Comparison, all_of, at_most, close, equal
from properties.core.tolerances import ROUNDING
from properties.problems.noise import NoiseModel
from properties.problems.strategies import error_guarantees, integers, problems, problems_over
from spec import classes
from spec.problem import mistakes

Case = tuple[tuple[Any, ...], spec.Problem]

_NUMBERS = st.lists(st.integers(-9, 9) | integers(-(10**12), 10**12), min_size=1, max_size=7)


def class_agreement(
    build: Callable[..., HypothesisClass],
    table: Callable[..., Sequence[Sequence[int]]],
    *arguments: st.SearchStrategy[Any],
) -> tuple[Property, ...]:
    """The suite for a class: `build(*arguments)` must act as the ±1 rows of `table(*arguments)`.

    Keep the arguments small enough for exact arithmetic: some tens of points and hypotheses.
    """

    def with_problem(drawn: tuple[Any, ...]) -> st.SearchStrategy[Case]:
        rows = tuple(tuple(map(int, row)) for row in table(*drawn))
        return st.tuples(st.just(drawn), problems_over(rows, NoiseModel()))

    cases = st.tuples(*arguments).flatmap(with_problem)
    for_all_cases = partial(holds_for, cases, cases=150)

    @for_all_cases()
    def class_predicts_its_table(case: Case) -> Comparison:
        """The class's shape, table, rows and columns are those of its definition."""
        fast, rows = build(*case[0]), case[1].hypotheses
        columns = list(zip(*rows, strict=True))
        return equal(fast.shape, (len(rows), len(columns)), "the shape") and all_of(
            [
                equal(fast.table(), rows, "the table"),
                equal([fast.row(h) for h in range(len(rows))], rows, "the rows"),
                equal([fast.column(x) for x in range(len(columns))], columns, "the columns"),
            ]
        )

    @for_all_cases(_NUMBERS)
    def class_sums_exactly(case: Case, numbers: list[int]) -> Comparison:
        """A·w and Aᵀ·v are exact on whole numbers of either sign, and right on fractions too."""
        fast, matrix = build(*case[0]), np.array(case[1].hypotheses) > 0
        votes, weights = (np.resize(numbers, size) for size in matrix.shape)
        return all_of(
            [
                _multiplies(fast.positive_sums, matrix, weights, "A·w"),
                _multiplies(fast.positive_votes, matrix.T, votes, "Aᵀ·v"),
            ]
        )

    @for_all_cases(picks(), source="Jamieson 2010, Definition 4")
    def class_finds_the_disagreement_region(case: Case, pick: int) -> Comparison:
        """The class's DIS(V) is the exact one."""
        fast, problem, mask = build(*case[0]), case[1], subset(case[1], pick)
        region = spec.disagreement_region(problem, members(problem, mask))
        return equal(fast.disagreement(mask), [x in region for x in problem.points])

    @for_all_cases(examples(), source="Jamieson 2010, Definition 1")
    def class_counts_mistakes(case: Case, drawn: Examples) -> Comparison:
        """The class's mistakes on a sample are the exact ones, so it finds every ERM."""
        fast, problem, sample = build(*case[0]), case[1], sample_of(case[1], drawn)
        plus, minus = (np.array([sample.get((x, y), 0) for x in problem.points]) for y in (1, -1))
        exact = [mistakes(h, sample) for h in problem.hypotheses]
        return equal(fast.mistakes(plus + minus, plus), exact)

    @for_all_cases(picks(), _NUMBERS, source="Jamieson 2010, Definitions 5 and 6")
    def class_measures_distances_and_theta(case: Case, pick: int, numbers: list[int]) -> Comparison:
        """ρ and θ through the class are the exact ones, also where the masses are tiny.

        So are the two methods behind them, from labels outside the class and for either sign.
        """
        fast, problem, center = _fast_problem(build, case), case[1], picked(case[1], pick)
        h = problem.hypotheses[center]
        distances = fast.hypotheses.distances(np.array(h, dtype=np.int8), fast.mass)
        theta = geometry.disagreement_coefficient(fast, center=center)
        labels = np.array([1 if pick >> (x % 16) & 1 else -1 for x in problem.points], np.int8)
        differs = np.array(problem.hypotheses) != labels
        values, weights = (np.resize(numbers, size).astype(float) for size in differs.shape)
        least = np.where(differs, values[:, None], np.inf).min(axis=0)
        return all_of(
            [
                close(distances, [spec.distance(problem, h, g) for g in problem.hypotheses], "ρ"),
                close(theta, spec.disagreement_coefficient(problem, h), "θ"),
                equal(fast.hypotheses.distances(labels, weights), differs @ weights, "distances"),
                equal(fast.hypotheses.least_dissent(labels, values), least, "least_dissent"),
            ]
        )

    @for_all_cases(picks(), error_guarantees(), source='Zhang 2017, "Algorithm CRP"')
    def class_solves_the_crp(case: Case, pick: int, eta: Fraction) -> Comparison:
        """The predictor found through the class passes the exact certificate."""
        fast, problem, mask = _fast_problem(build, case), case[1], subset(case[1], pick)
        answer = fast.hypotheses.solve_crp(mask, fast.mass, float(eta))
        candidates = members(problem, mask)
        return is_certified(problem, candidates, eta, answer.xi, answer.zeta, answer.duals[mask])

    @for_all_cases(source="Vapnik and Chervonenkis 1971")
    def class_bounds_its_vc_dimension(case: Case) -> Comparison:
        """The class's `vc_dimension` is at least 1, and at least the exact d."""
        return at_most(max(1, spec.vc_dimension(case[1])), build(*case[0]).vc_dimension)

    return (
        class_predicts_its_table,
        class_sums_exactly,
        class_finds_the_disagreement_region,
        class_counts_mistakes,
        class_measures_distances_and_theta,
        class_solves_the_crp,
        class_bounds_its_vc_dimension,
    )


def _multiplies(
    product: Callable[[Floats], Floats], matrix: Mask, whole: Counts, about: str
) -> Comparison:
    given, shares = whole.astype(float), whole / (3 * max(1, np.abs(whole).max()))
    return all_of(
        [
            equal(product(given), matrix @ whole, about),
            equal(given, whole, f"the argument after {about}"),
            close(product(shares.copy()), matrix @ shares, about, within=ROUNDING),
        ]
    )


def _fast_problem(build: Callable[..., HypothesisClass], case: Case) -> FastProblem:
    arguments, problem = case
    mass, positive = np.array([problem.mass, problem.positive], dtype=np.float64)
    return FastProblem(build(*arguments), mass, positive)


_SIZES = st.integers(1, 7)
_SIZE_AND_PLACE = _SIZES.flatmap(lambda n: st.tuples(st.just(n), st.integers(0, n)))
_FEATURES = st.integers(1, 3).flatmap(
    lambda width: st.lists(st.tuples(*[st.integers(0, 3)] * width), min_size=1, max_size=7)
)
_WIDE = st.tuples(
    st.integers(1, 5).map(lambda f: [[x * (i + 1) % 31 for i in range(f)] for x in range(31)])
)
_BUILT_IN: dict[str, tuple[Any, Any, st.SearchStrategy[tuple[Any, ...]]]] = {
    "table": (Table, tuple, st.tuples(problems().map(lambda problem: problem.hypotheses))),
    "thresholds": (Thresholds, classes.thresholds, st.tuples(_SIZES)),
    "intervals": (Intervals, classes.intervals, st.tuples(_SIZES)),
    "singletons": (Singletons, classes.singletons, _SIZE_AND_PLACE),
    "spurs": (Spurs, classes.spurs, _SIZE_AND_PLACE),
    "stumps": (Stumps, classes.stumps, st.tuples(_FEATURES)),
}

_NAMED = st.one_of([st.tuples(st.just(name), entry[2]) for name, entry in _BUILT_IN.items()])


@holds_for(_NAMED | st.tuples(st.just("stumps"), _WIDE), cases=80)
def built_in_vc_bounds_are_sharp(named: tuple[str, tuple[Any, ...]]) -> Comparison:
    """The d of a family is exact. That of a table or of stumps is the most that counting allows."""
    name, arguments = named
    build, table, _ = _BUILT_IN[name]
    rows = tuple(table(*arguments))
    points = len(rows[0])
    if name in ("table", "stumps"):
        features = len(arguments[0][0]) if name == "stumps" else len(rows)
        # On k points, stumps on f features give at most 2f(k − 1) + 2 labellings.
        d = max(
            k
            for k in range(points + 1)
            if 2**k <= min(len(rows), max(2 * features * (k - 1) + 2, 1))
        )
    else:
        uniform = (Fraction(1, points),) * points
        d = spec.vc_dimension(spec.Problem(uniform, uniform, rows))
    return equal(build(*arguments).vc_dimension, max(d, 1))


CLASSES = (
    *class_agreement(
        lambda named: _BUILT_IN[named[0]][0](*named[1]),
        lambda named: _BUILT_IN[named[0]][1](*named[1]),
        _NAMED,
    ),
    built_in_vc_bounds_are_sharp,
)
