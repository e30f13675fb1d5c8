"""The auditor of claims over numbers."""

from contextlib import suppress
from random import Random

from properties.claims.claim import Claim, Context
from properties.claims.domains import Domain
from properties.claims.numbers.explicit import Audit
from properties.claims.numbers.hidden import OrderAudit
from properties.claims.numbers.judge import Counterexample
from properties.claims.orders.directions import VARIABLE
from properties.claims.proofs.prover import Prover
from properties.claims.sampling import samples
from properties.core.errors import InputError
from properties.core.results import Json, Result, Verdict


def validate(claim: Claim) -> None:
    """Refuse assumptions that nothing satisfies, since they make any statement true."""
    domain = Domain(claim.parameters, claim.assumptions)
    if not domain.side_conditions:
        return
    reduced, _ = domain.definitions()
    is_empty = any(span.is_empty for span in reduced.parameters.values())
    points = samples(reduced.parameters, reduced.assumptions, Random(0), patience=40)
    if (is_empty or next(points, None) is None) and Prover().is_empty(reduced):
        ranges = Domain(claim.parameters).describe()
        assumed = " and ".join(map(str, domain.side_conditions))
        scope = f" with {ranges}" if ranges else ""
        raise InputError(f"{claim.place}, assume: nothing satisfies {assumed}{scope}")


def audit_claim(claim: Claim, context: Context) -> Result:
    audit = _audit(claim, context)
    try:
        return audit.verdict()
    except Counterexample as found:
        return audit.refuted(audit.judge.simplified(found.point))


def replay(claim: Claim, witness: Json, context: Context) -> Result:
    """Check a saved counterexample again, with no search."""
    audit = _audit(claim, context)
    if "direction" not in witness:
        return audit.refuted(audit.read(witness, "values"))
    with suppress(Counterexample):
        if refutation := audit.along(audit.read(witness, "direction", (VARIABLE,))):
            return refutation
    return claim.result(Verdict.UNDECIDED, "no failure could be confirmed in the saved direction")


def _audit(claim: Claim, context: Context) -> Audit:
    return (OrderAudit if claim.hidden else Audit)(claim, context)
