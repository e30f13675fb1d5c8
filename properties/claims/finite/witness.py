"""A counterexample on a finite problem: telling it, saving it, and checking it again."""

import spec
from properties.claims.claim import Claim
from properties.claims.computed.judging import (
    Outcome,
    computed_names,
    describe_parameters,
    describe_sides,
    judge,
)
from properties.claims.computed.parameters import Parameters
from properties.claims.computed.witness import claim_witness, not_reproduced, saved_parameters
from properties.claims.finite.exact_values import Certified
from properties.core.errors import InputError
from properties.core.results import Json, Result, Verdict
from properties.problems.description import LISTED, describe_problem
from properties.problems.problem_file import problem_from_json, problem_to_json


def refutation(claim: Claim, case: Certified, parameters: Parameters) -> Result:
    names = computed_names(claim)
    sides = describe_sides(claim, case.enclosures(names) | dict(parameters))
    at = f"at {describe_parameters(parameters)} " if parameters else ""
    lines = [f"{at}{sides}, checked in exact arithmetic", describe_problem(case.problem)]
    if any(name.endswith("_V") for name in names):
        lines.append(_tell_members(case))
    if case.problem.hypotheses[case.center] != spec.best_hypothesis(case.problem):
        lines.append(f"hypothesis {case.center} is optimal too, and the claim fails with it as h*")
    problem = problem_to_json(case.problem)
    witness = claim_witness(
        claim, parameters, problem=problem, best=case.center, candidates=list(case.members)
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
    case, parameters = Certified(problem, best, members), saved_parameters(claim, witness)
    outcome = judge(claim, case.enclosures(computed_names(claim)) | dict(parameters))
    if outcome is Outcome.FAILS:
        return refutation(claim, case, parameters)
    return not_reproduced(claim, outcome)


def _tell_members(case: Certified) -> str:
    if len(case.members) == len(case.problem.hypotheses):
        return "V is the whole class"
    if len(case.members) > LISTED:
        return f"V holds {len(case.members):,} of the hypotheses"
    noun = "numbers" if len(case.members) > 1 else "number"
    return f"V holds only {noun} {', '.join(map(str, case.members))}"
