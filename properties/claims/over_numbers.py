"""The auditor of claims over numbers, and over unknown sequences, functions and laws."""

from contextlib import suppress
from random import Random

from properties.claims.claim import Claim, Context
from properties.claims.numbers.hidden import audit_of
from properties.claims.numbers.judge import Counterexample
from properties.claims.orders.directions import VARIABLE
from properties.claims.unknowns import audit as unknowns
from properties.claims.unknowns.instance import Instance
from properties.claims.unknowns.plans import has_unknowns, instance_of
from properties.core.errors import InputError
from properties.core.results import Json, Result, Verdict
from properties.kernel.certificates import hypotheses
from properties.logic.terms import FALSE
from properties.models.domains import Domain
from properties.models.sampling import samples
from properties.tactics import context as tactics
from properties.tactics.prover import Prover


def validate(claim: Claim) -> None:
    """Refuse assumptions that nothing satisfies, since they make any statement true."""
    plain = (
        a for a in claim.assumptions if a.names <= claim.parameters.keys() and not a.calls("E")
    )
    domain = Domain(claim.parameters, tuple(plain))
    if not domain.side_conditions:
        return
    reduced, _ = domain.definitions()
    is_empty = any(span.is_empty for span in reduced.parameters.values())
    points = samples(reduced.parameters, reduced.assumptions, Random(0), patience=40)
    if is_empty or (next(points, None) is None and _is_contradictory(reduced)):
        ranges = Domain(claim.parameters).describe()
        assumed = " and ".join(map(str, domain.side_conditions))
        scope = f" with {ranges}" if ranges else ""
        raise InputError(f"{claim.place}, assume: nothing satisfies {assumed}{scope}")


def _is_contradictory(domain: Domain) -> bool:
    with suppress(ArithmeticError, tactics.OutOfTime), tactics.time_limit(4):
        return bool(
            Prover().patiently(FALSE, tactics.Context().given(*hypotheses(domain.propositions)))
        )
    return False


def audit_claim(claim: Claim, context: Context) -> Result:
    if has_unknowns(claim):
        return unknowns.audit_claim(claim, context, proves=True)
    audit = audit_of(claim, context)
    try:
        return audit.verdict()
    except Counterexample as found:
        return audit.smallest_refutation(found.point)


def search_claim(claim: Claim, context: Context) -> Result:
    """Look for a counterexample, and for no proof."""
    if has_unknowns(claim):
        return unknowns.audit_claim(claim, context, proves=False)
    audit = audit_of(claim, context)
    if refutation := audit.searched(closely=True):
        return refutation
    if audit.judge.undefined or not audit.is_tested:
        return audit.undefined() if audit.judge.undefined else audit.nothing_evaluated()
    return claim.result(Verdict.SUPPORTED, "a short search found no counterexample")


def replay(claim: Claim, witness: Json, context: Context) -> Result:
    """Check a saved counterexample again, with no search."""
    instance = instance_of(claim, witness) if has_unknowns(claim) else Instance(claim)
    if instance is None:
        return claim.result(Verdict.UNDECIDED, "the saved instance does not meet the assumptions")
    audit = unknowns.admitting(instance, audit_of(instance.claim, context))
    if "direction" not in witness:
        return unknowns.described(instance, audit, audit.refuted(audit.read(witness, "values")))
    with suppress(Counterexample):
        if refutation := audit.along(audit.read(witness, "direction", (VARIABLE,))):
            return unknowns.described(instance, audit, refutation)
    return claim.result(Verdict.UNDECIDED, "no failure could be confirmed in the saved direction")
