"""What Õ hides."""

from functools import reduce
from operator import mul

from properties.claims.claim import Claim
from properties.logic.terms import ONE, E, Name, Term, call

USUAL = {
    **{name: Name(name) for name in ("d", "theta")},
    **{name: 1 / Name(name) for name in ("epsilon", "delta")},
    "flip": 1 / (1 - 2 * Name("flip")),
}
"""In its usual range, each of these parameters makes its factor at least 1."""


def allowance(claim: Claim) -> Term:
    """Õ allows any power of this. A parameter that the claim lacks is taken where it is least."""
    names = [name for name in USUAL if name in claim.parameters]
    factors = [_factor(claim, name) for name in (*names, *sorted(claim.logarithmic - {*names}))]
    right = claim.relation.right
    if any(
        part.parts[-1].names - claim.constants for part in right.calls("^", "exp")
    ) or right.calls("factorial", "binom"):
        factors.append(1 + call("abs", right))
    return call("ln", E + reduce(mul, factors)) if factors and claim.hidden == "Otilde" else ONE


def _factor(claim: Claim, name: str) -> Term:
    span, x = claim.parameters[name], Name(name)
    if name in USUAL and span.is_within(name):
        return USUAL[name]
    if span.low is not None and span.low >= 1:
        return x
    return x + 1 / x if span.narrowed("<=", 0).is_empty else 1 + x**2
