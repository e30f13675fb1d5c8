"""What the proofs of `audit` take as known about a learning problem is true of spec."""

from contextlib import suppress
from fractions import Fraction
from random import Random
from typing import Any

import spec
from properties.checking.suites.choices import picks, radii, subset
from properties.checking.suites.replay import on_grid
from properties.checking.universal import Property, holds_for
from properties.core.comparisons import Comparison, all_of, close, equal
from properties.core.tolerances import SOLVER_GAP
from properties.kernel.table import axioms
from properties.logic.intervals import Undefined
from properties.logic.problems import SHORT_NAMES, V, has_field_terms
from properties.logic.terms import Call, Lambda, Name, Term, call, number
from properties.models.evaluation import PROBLEM
from properties.models.exact import decide, enclose
from properties.models.finite_case import FiniteCase
from properties.models.floats import approximate
from properties.models.problems import Structure
from properties.problems.conversion import to_fast
from properties.problems.loaded import FiniteProblem
from properties.problems.marks import HYPOTHESES
from properties.problems.strategies import problems
from spec.problem import flip_probability

_TRIES = 12
"""How many values an axiom's names take on each problem."""
_SETS, _MEMBERS = "ST", "fghx"
_FUNCTION = Lambda(("g",), call("err", Name("g")) - call("rho", Call("best"), Name("g")))


def holds_on(statement: Term, problem: spec.Problem, rng: Random) -> Comparison:
    """For random values of its names. Those often meet a premise such as h ∈ S ⊆ T."""
    best = problem.hypotheses.index(rng.choice(spec.optimal_hypotheses(problem)))
    codes = range(max(len(problem.hypotheses), len(problem.mass)))
    flips = [flip_probability(problem, problem.hypotheses[best], x) for x in problem.support]
    numbers = [*flips, max(flips), *problem.mass, Fraction(0), Fraction(-1, 2), Fraction(1)]
    statement = statement.rewrite(_with_function)
    for _ in range(_TRIES):
        larger, other = (frozenset(c for c in codes if rng.randrange(4)) for _ in _SETS)
        sets = dict(
            zip(_SETS, (other & larger if rng.randrange(3) else other, larger), strict=True)
        )
        sets["R"] = frozenset(c for c in other | larger if rng.randrange(4))
        values: dict[str, Any] = {
            name: rng.choice([*sets["S"], rng.choice(codes)] if name in _MEMBERS else numbers)
            for name in sorted(statement.names - sets.keys())
        }
        with suppress(Undefined):
            if decide(statement, {**values, PROBLEM: Structure(problem, best, sets)}) is not True:
                shown = {**values, **{n: sorted(s) for n, s in sets.items()}, "best": best}
                return equal(False, True, ", ".join(f"{n} = {v}" for n, v in shown.items()))
    return equal(True, True)


def _with_function(part: Term) -> Term:
    is_unknown = isinstance(part, Call) and part.function == "apply"
    return _FUNCTION(part.parts[1]) if is_unknown else part


def _of_axiom(name: str) -> Property:
    row = axioms()[name]

    def law(problem: spec.Problem, seed: int) -> Comparison:
        return holds_on(row.statement, problem, Random(seed))

    law.__name__, law.__doc__ = f"axiom_{name.replace('-', '_')}", str(row.statement)
    small = problems(max_points=4, max_hypotheses=5)
    return holds_for(small, picks(), source=row.source, cases=25)(law)


@holds_for(problems(max_points=5, max_hypotheses=6).map(on_grid), picks(), radii(), cases=25)
def short_names_agree(problem: spec.Problem, pick: int, r: Fraction) -> Comparison:
    """The fast value of each short name, such as dis_V, is the exact one of its definition."""
    fast, members = to_fast(problem), subset(problem, pick)
    members[fast.best] = True
    marks = {V.name: (HYPOTHESES, members.nonzero()[0].tolist())}
    case = FiniteCase(FiniteProblem.of(problem), fast.best, members, marks)
    # A radius just past r, since floats cannot tell on which side of a ball's edge r lies.
    argument, comparisons = number(r + Fraction(1, 997)), []
    for name, meaning in SHORT_NAMES.items():
        arguments = [argument] * len(meaning.variables)
        values = case.values([name], rigorous=False)
        found = approximate(call(name, *arguments) if arguments else Name(name), values)
        wanted = enclose(meaning(*arguments), case.exact_values([PROBLEM]))
        assert isinstance(wanted, Fraction)
        comparisons.append(
            close(float(found), wanted, name, within=100 * SOLVER_GAP * (1 + wanted))
        )
    return all_of(comparisons)


AXIOMS = (
    short_names_agree,
    *(_of_axiom(name) for name, row in axioms().items() if has_field_terms(row.statement)),
)
