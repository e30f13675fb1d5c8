"""A search and a proof that take about a second each, so that a whole paper takes minutes."""

from contextlib import suppress
from dataclasses import replace
from itertools import islice

# Now, since its import would else use up the time of the first step that needs it.
import scipy.special  # noqa: F401

from impl.limits import LimitReached
from properties.claims.claim import Claim, Context
from properties.claims.numbers.explicit import FIRST_POINTS, MANY_PARAMETERS, Audit
from properties.claims.numbers.hidden import audit_of
from properties.claims.numbers.judge import Counterexample
from properties.claims.proofs.proving import Proving
from properties.claims.unknowns.audit import described
from properties.claims.unknowns.instance import Instance
from properties.claims.unknowns.plans import has_unknowns, instances
from properties.core.results import Result, Verdict
from properties.core.text import counted
from properties.models.points import Constants
from properties.runtime.interruption import Interrupted, interrupted_after
from properties.tactics.context import OutOfTime, time_limit

SEARCH_SECONDS, PROOF_SECONDS = 1.0, 0.6
"""Of CPU time, at an effort of 1."""
INSTANCES = 8
_SHARE = 0.4
"""Of the points that a full audit tries."""
_STOPS = (Interrupted, OutOfTime, LimitReached, RecursionError)


def short_search(claim: Claim, context: Context) -> Result:
    """When its time is up, the points that it has tried are the evidence."""
    tried: list[tuple[Instance, Audit]] = []
    brief = replace(context, effort=_SHARE * context.effort)
    try:
        with suppress(*_STOPS), interrupted_after(SEARCH_SECONDS * context.effort):
            for instance in (
                islice(instances(claim), INSTANCES) if has_unknowns(claim) else [Instance(claim)]
            ):
                tried.append((instance, audit := audit_of(instance.claim, brief)))
                if not claim.hidden:
                    audit.sample(FIRST_POINTS)
                if not claim.hidden and len(audit.domain.parameters) <= MANY_PARAMETERS:
                    audit.try_degenerate_values()
                    audit.search_closely()
                if (claim.hidden or not instance.saved) and (found := audit.searched(closely=True)):
                    return described(instance, audit, found)
    except Counterexample as found:
        return _refutation(*tried[-1], found.point)
    if held := sum(audit.judge.held for _, audit in tried if audit.is_tested):
        return claim.result(
            Verdict.SUPPORTED, f"it held at {counted(held, 'point')} in a short search"
        )
    return claim.result(Verdict.UNDECIDED, "a short search could settle it at no ordinary point")


def _refutation(instance: Instance, audit: Audit, point: Constants) -> Result:
    with suppress(*_STOPS), interrupted_after(SEARCH_SECONDS):
        point = audit.judge.simplified(point)
    result = audit.refuted(point)
    verdict = result.verdict if result.witness else Verdict.UNDECIDED
    return described(instance, audit, replace(result, verdict=verdict))


def brief_proof(claim: Claim, context: Context) -> Result | None:
    """Only for a claim that held at some point, since else its assumptions may be empty."""
    seconds = PROOF_SECONDS * context.effort
    with suppress(*_STOPS), time_limit(seconds), interrupted_after(2 * seconds):
        if proof := Proving(claim, context).proof(thorough=False):
            return proof.result(claim, context)
    return None
