"""Add to a result the defaults that matter, a condition that mends it, and a plot."""

from dataclasses import replace

from properties.claims.advice.defaults import failing_readings, holding_readings
from properties.claims.advice.mending import sufficient_condition
from properties.claims.advice.plotting import plot_of
from properties.claims.claim import Claim, Context
from properties.claims.numbers.hidden import audit_of
from properties.claims.unknowns.plans import has_unknowns
from properties.core.results import Result, Verdict


def advised(claim: Claim, result: Result, context: Context) -> Result:
    """The same verdict, with more evidence."""
    details, condition = dict(result.details), ""
    if result.verdict is Verdict.REFUTED:
        defaults = list(holding_readings(claim, result, context))
        condition = "" if has_unknowns(claim) else sufficient_condition(claim, result, context)
    else:
        defaults = list(failing_readings(claim, context))
    plot = None if has_unknowns(claim) else plot_of(audit_of(claim, context), result)
    found = {"defaults": defaults, "condition": condition, "plot": plot}
    details |= {key: value for key, value in found.items() if value}
    evidence = "\n".join(filter(None, (result.evidence, condition, *defaults)))
    return replace(result, evidence=evidence, details=details)
