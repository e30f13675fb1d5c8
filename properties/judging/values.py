"""A case, and the value that it and a run give to each name of a formula.

Each value comes in two forms: a float, which only proposes, and an enclosure, which decides.
"""

import math
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property, partial
from itertools import pairwise
from typing import Any

import numpy as np

import spec
from impl.answers import Scoring
from impl.arrays import Floats
from impl.running import Run
from properties.core.tolerances import SOLVER_GAP
from properties.judging.phases import OF_CANDIDATES, OF_PHASE, Phase, rounded
from properties.learners.transcripts import report_rounding
from properties.logic.problems import CANDIDATES, EARLIER_CANDIDATES
from properties.logic.symbols import AT_RADIUS
from properties.models.enclosures import Bounds, around, claim_values, float_function
from properties.models.evaluation import PROBLEM
from properties.models.finite_case import FiniteCase
from properties.models.problems import MOST_CELLS
from properties.problems.conversion import as_written
from properties.problems.loaded import LoadedProblem
from properties.problems.marks import HYPOTHESES
from properties.reader.spelling import spelled

MEASURED = ("hypotheses", "points", "nu", "theta", "theta_sup", "vc", "star")
OF_PROBLEM = frozenset({*MEASURED, "sigma", "dis", "phi", AT_RADIUS})
CENTERED = frozenset({"theta", AT_RADIUS, "sigma", "dis", "phi", "radius_V", PROBLEM})
"""These depend on which optimal hypothesis is called h*."""
EARLIER = "previous "
"""A name's value in the phase before has this in front, which no name of a user's can."""

Values = dict[str, Any]


@dataclass(frozen=True)
class Case:
    """What a learner is run on."""

    problem: LoadedProblem
    epsilon: Fraction
    delta: Fraction
    memo: dict[object, Any] = field(default_factory=dict, kw_only=True, compare=False, repr=False)
    """Values that are kept between runs. Cases on the same problem may share it."""

    @property
    def exact_table(self) -> spec.Problem | None:
        """The problem in fractions, if `spec` is to give the errors."""
        return None

    @cached_property
    def excess_errors(self) -> Floats:
        if self.exact_table:
            return np.array([float(excess) for excess in self._exact_excess_errors])
        assert self.problem.domain == "finite"
        return self.problem.problem.excess_errors

    def exact_excess(self, answer: Any, scoring: Scoring) -> Fraction:
        """The excess error of a valid answer, by the definitions of `spec`."""
        table = self.exact_table
        assert table and self.problem.domain == "finite"
        if scoring.kind == "hypothesis":
            return self._exact_excess_errors[int(answer)]
        chances = scoring.chances(self.problem.problem, answer)
        plus, minus = (tuple(map(Fraction, each.tolist())) for each in chances)
        if scoring.kind == "classifier":
            error = spec.classifier_error(table, [2 * chance - 1 for chance in plus])
        else:
            cost = as_written(scoring.abstention_cost)
            error = spec.predictor_loss(table, spec.Predictor(plus, minus), cost)
        return error - self._least_error

    def centers(self, names: Collection[str]) -> list[int]:
        """The choices of h* that these names can tell apart."""
        return self._optima if CENTERED.intersection(names) else self._optima[:1]

    def before_a_run(
        self, names: frozenset[str], given: Mapping[str, Fraction], center: int, *, rigorous: bool
    ) -> Values:
        """ε, δ, d, the given constants, and those of the names that the problem alone decides."""
        key = (names.difference(given), center, rigorous)
        if key not in self.memo:
            self.memo[key] = self._measured(names & OF_PROBLEM.difference(given), center, rigorous)
        exact = {"epsilon": self.epsilon, "delta": self.delta, **given}
        known = exact if rigorous else {name: float(value) for name, value in exact.items()}
        return {"d": self.problem.problem.vc_dimension, **self.memo[key], **known}

    def of_run(self, run: Run, *, rigorous: bool) -> Values:
        """The labels of a run, and the figures of its answer."""
        figures = {"excess": run.excess or 0, "abstention": run.abstention}
        values = {name: self._computed(value, rigorous) for name, value in figures.items()}
        return values | {"labels": run.transcript.labels}

    def in_phases(
        self,
        whole: Values,
        phases: Sequence[Phase],
        names: frozenset[str],
        center: int,
        *,
        rigorous: bool,
    ) -> Iterator[Values]:
        """The values in each phase, given those of the whole run."""
        hidden = {spelled(name) for phase in phases for name in phase.notes}
        before: Values = {}
        for earlier, phase in pairwise([Phase(0), *phases]):
            values: Values = {"k": phase.number}
            if self.problem.domain == "finite" and names & {*OF_PHASE, PROBLEM}:
                values |= self._of_phase(earlier, phase, names, center, rigorous)
            values = {name: v for name, v in (values | whole).items() if name not in hidden}
            noted = {spelled(name): v for name, v in phase.notes.items() if not math.isnan(v)}
            values |= {name: self._computed(value, rigorous) for name, value in noted.items()}
            yield (before := values | {EARLIER + name: value for name, value in before.items()})

    def _of_phase(
        self, earlier: Phase, phase: Phase, names: frozenset[str], center: int, rigorous: bool
    ) -> Values:
        reported = {CANDIDATES: phase.candidates, EARLIER_CANDIDATES: earlier.candidates}
        marks = {
            name: (HYPOTHESES, np.flatnonzero(mask).tolist())
            for name, mask in reported.items()
            if mask is not None and PROBLEM in names
        }
        assert self.problem.domain == "finite"
        # The sets stand among the values, so that a phase that lacks one is not judged.
        problem, wanted, values = self.problem, set[str](), dict[str, Any](marks)
        if phase.candidates is not None:
            wanted |= names & OF_CANDIDATES
            values |= phase.values(rigorous=rigorous)
        # Only `spec` computes the terms on sets, so for them the problem must be small.
        if PROBLEM in names and math.prod(problem.problem.hypotheses.shape) <= MOST_CELLS:
            problem = self.memo[PROBLEM] = self.memo.get(PROBLEM) or problem.written_out(MOST_CELLS)
            wanted.add(PROBLEM)
        case = FiniteCase(problem, center, phase.candidates, marks)
        return values | case.values(wanted, rigorous=rigorous)

    def _computed(self, value: float, rigorous: bool) -> Any:
        """A number that was computed in floats. A whole one is taken to be exact."""
        if not rigorous or not math.isfinite(value):
            return float(value)
        error = report_rounding(float(self.epsilon))
        return Fraction(value) if value == int(value) else rounded(value, error)

    @cached_property
    def _errors(self) -> dict[tuple[int, ...], Fraction]:
        assert self.exact_table
        return {h: spec.error(self.exact_table, h) for h in set(self.exact_table.hypotheses)}

    @cached_property
    def _least_error(self) -> Fraction:
        return min(self._errors.values())

    @cached_property
    def _exact_excess_errors(self) -> list[Fraction]:
        assert self.exact_table
        return [self._errors[h] - self._least_error for h in self.exact_table.hypotheses]

    @cached_property
    def _optima(self) -> list[int]:
        """On the sphere, 0 stands for the one that there is."""
        is_finite = self.problem.domain == "finite"
        return np.flatnonzero(self.excess_errors == 0).tolist() if is_finite else [0]

    def _measured(self, names: frozenset[str], center: int, rigorous: bool) -> Values:
        if self.problem.domain == "sphere":
            sphere = self.problem.problem
            return _on_the_sphere(sphere.dimension, sphere.flip, rigorous) if names else {}
        case: FiniteCase = self.memo.setdefault(center, FiniteCase(self.problem, center))
        return case.values(names, rigorous=rigorous)


def _on_the_sphere(d: int, flip: float, rigorous: bool) -> Values:
    from impl import sphere_geometry

    theta = sphere_geometry.disagreement_coefficient(d)

    def theta_at(r: float) -> float:
        # P[DIS] is concave in the radius, so the least radius gives the supremum.
        return sphere_geometry.disagreement_mass(d, r) / r if r else theta

    def bounds_of(function: Callable[..., float]) -> Callable[..., Bounds]:
        def bounds(*arguments: Fraction) -> Bounds:
            value = function(*map(float, arguments))
            return around(value, SOLVER_GAP * value)

        return bounds

    functions: dict[str, Callable[..., float]] = {
        "dis": partial(sphere_geometry.disagreement_mass, d),
        "phi": partial(sphere_geometry.minimum_abstention, d),
        "sigma": partial(sphere_geometry.confidence_coefficient, d),
        AT_RADIUS: theta_at,
    }
    numbers = {"vc": d, "nu": flip, "theta": theta, "theta_sup": theta}
    infinite = dict.fromkeys(MEASURED, math.inf)
    if rigorous:
        enclosed = {name: around(value) for name, value in numbers.items()}
        return infinite | claim_values(enclosed | {n: bounds_of(f) for n, f in functions.items()})
    floats = {n: float_function(f, clipped=n != AT_RADIUS) for n, f in functions.items()}
    return infinite | numbers | floats
