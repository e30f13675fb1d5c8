"""Prove a claim for every problem, from the definitions of its terms."""

from properties.claims.claim import Claim, Context
from properties.claims.proofs.proving import Proving
from properties.claims.short_names import in_full
from properties.core.results import Result
from properties.kernel.table import axioms


def proved(claim: Claim, context: Context) -> Result | None:
    whole = in_full(claim, frozenset(claim.subject.computed))
    if claim.hidden or not (proof := Proving(whole, context).proof(thorough=False)):
        return None
    rows = [axioms()[theorem.arguments[0]] for theorem in proof.theorems if theorem.rule == "axiom"]
    scope = (
        "every finite problem"
        if any(row.is_finite for row in rows)
        else "every problem on which it has a value"
    )
    return proof.result(claim, context, scope)
