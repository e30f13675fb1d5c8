"""Gather the verdicts on the steps of a chain into one result."""

from collections.abc import Sequence
from dataclasses import replace

from properties.claims.claim import Claim
from properties.claims.description import shown
from properties.core.errors import InputError
from properties.core.results import Json, Result, Verdict
from properties.logic.problems import as_proposition
from properties.logic.terms import written

WEAKEST_FIRST = (Verdict.REFUTED, Verdict.UNDECIDED, Verdict.SUPPORTED, Verdict.PROVED)


def gathered(claim: Claim, results: Sequence[Result]) -> Result:
    """The verdict is that of the weakest step, and the witness is the first."""
    if not claim.steps:
        return results[0]
    pairs = list(zip(claim.steps, results, strict=True))
    at = min(range(len(results)), key=lambda at: WEAKEST_FIRST.index(results[at].verdict))
    weakest, lines = results[at], []
    for step, result in pairs:
        lines += [
            f"{step.step} is {result.verdict}: {written(as_proposition(shown(step)), fully=True)}"
        ]
        lines += [f"  {line}" for line in result.evidence.splitlines()]
    details = dict(weakest.details)
    details["steps"] = [
        {"step": step.step, "statement": written(as_proposition(shown(step)), fully=True)}
        | {"verdict": result.verdict.value, "evidence": result.evidence}
        for step, result in pairs
    ]
    for key in ("smtlib", "certificates", "defaults"):
        if found := [entry for result in results for entry in result.details.get(key, ())]:
            details[key] = found
    if proofs := [
        [f"{step.step}:", *r.details["proof"]] for step, r in pairs if "proof" in r.details
    ]:
        details["proof"] = [line for proof in proofs for line in proof]
    witness = weakest.witness and weakest.witness | {"step": at + 1}
    return replace(weakest, evidence="\n".join(lines), witness=witness, details=details)


def saved_step(claim: Claim, witness: Json) -> Claim:
    number = witness.get("step", None if claim.steps else 1)
    if type(number) is not int or not 1 <= number <= len(claim.parts):
        raise InputError(f'the witness needs a "step" from 1 to {len(claim.parts)}')
    return claim.parts[number - 1]
