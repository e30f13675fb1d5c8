"""A counterexample on a finite problem: telling it, saving it, and checking it again."""

from collections.abc import Sequence

import numpy as np

import spec
from properties.claims.claim import Claim
from properties.claims.computed.judging import (
    Truth,
    computed_names,
    describe_parameters,
    describe_sides,
    judge,
)
from properties.claims.computed.parameters import Parameters
from properties.claims.computed.witness import claim_witness, not_reproduced, saved_parameters
from properties.core.errors import InputError
from properties.core.results import Json, Result, Verdict
from properties.models.finite_case import FiniteCase
from properties.problems.description import LISTED, describe_problem, table_of
from properties.problems.loaded import FiniteProblem
from properties.problems.marks import HYPOTHESES, HYPOTHESIS, POINT, POINTS, Marks
from properties.problems.problem_file import problem_from_json, problem_to_json

_WIDEST = 76


def refutation(claim: Claim, case: FiniteCase, parameters: Parameters) -> Result:
    names = computed_names(claim)
    sides = describe_sides(claim, case.exact_values(names) | dict(parameters))
    at = f"at {describe_parameters(parameters)} " if parameters else ""
    lines = [f"{at}{sides}, checked in exact arithmetic", describe_problem(case.table)]
    uses_subset = any(name.endswith("_V") for name in names)
    marks = {**case.marks, **({"V": (HYPOTHESES, case.members)} if uses_subset else {})}
    is_small = len(case.table.hypotheses) <= LISTED >= len(case.table.mass)
    table = table_of(case.table, case.center, marks) if is_small else []
    if table and max(map(len, table)) <= _WIDEST:
        lines[1:] = table
    elif uses_subset or marks:
        lines += [_tell_members(name, members, case) for name, (_, members) in marks.items()]
    if case.table.hypotheses[case.center] != spec.best_hypothesis(case.table):
        lines.append(f"hypothesis {case.center} is optimal too, and the claim fails with it as h*")
    problem = problem_to_json(case.table)
    witness = claim_witness(
        claim, parameters, problem=problem, best=case.center, candidates=case.members
    )
    witness |= (
        {"named": {name: [kind, list(own)] for name, (kind, own) in marks.items()}} if marks else {}
    )
    return claim.result(Verdict.REFUTED, "\n".join(lines), witness)


def replay(claim: Claim, witness: Json) -> Result:
    problem = problem_from_json(witness.get("problem"), "the witness's problem")
    best, members = witness.get("best"), witness.get("candidates")
    numbers = range(len(problem.hypotheses))
    if not isinstance(members, list) or not all(
        type(h) is int and h in numbers for h in (best, *members)
    ):
        raise InputError('the witness needs "best" and "candidates": numbers of its hypotheses')
    assert isinstance(best, int)
    if best not in members or spec.excess_error(problem, problem.hypotheses[best]):
        raise InputError('the witness\'s "best" must be optimal, and one of its "candidates"')
    marks, parameters = _saved_marks(claim, witness, problem), saved_parameters(claim, witness)
    case = FiniteCase(FiniteProblem.of(problem), best, np.isin(numbers, members), marks)
    outcome = judge(claim, case.exact_values(computed_names(claim)) | dict(parameters))
    if outcome is Truth.FAILS:
        return refutation(claim, case, parameters)
    return not_reproduced(claim, outcome)


def _saved_marks(claim: Claim, witness: Json, problem: spec.Problem) -> Marks:
    saved, marks = witness.get("named"), {}
    for name, kind in claim.members.items():
        entry = saved.get(name) if isinstance(saved, dict) else None
        members = entry[-1] if isinstance(entry, list) and entry else None
        count = len(problem.mass if kind in (POINT, POINTS) else problem.hypotheses)
        is_valid = isinstance(members, list) and all(
            type(m) is int and 0 <= m < count for m in members
        )
        if not is_valid or (kind in (HYPOTHESIS, POINT) and not members):
            raise InputError(f'the witness needs the {kind} {name} under "named"')
        marks[name] = kind, list(members or ())
    return marks


def _tell_members(name: str, members: Sequence[int], case: FiniteCase) -> str:
    if len(members) == len(case.table.hypotheses):
        return f"{name} is the whole class"
    if len(members) > LISTED:
        return f"{name} has {len(members):,} members"
    noun = "numbers" if len(members) > 1 else "number"
    return f"{name} holds only {noun} {', '.join(map(str, members))}"
