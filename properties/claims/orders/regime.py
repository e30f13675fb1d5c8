"""An O-claim is about all large counts, and all small ε and δ."""

from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from random import Random

from properties.claims.claim import Claim
from properties.logic.ranges import PARAMETERS, Range
from properties.logic.symbols import SYMBOLS
from properties.logic.terms import Name, Relation, Term, call
from properties.models.domains import Domain
from properties.models.sampling import samples

STARTS = (2, 16, 10**4, 10**12)
"""From where a proof is tried, if none covers the whole range."""
SEARCHED = 16
_FAR = 10**9


class Regime:
    """The parameters that go to their limits. Each grows, or else vanishes."""

    def __init__(self, domain: Domain, names: frozenset[str]) -> None:
        self.grows: dict[str, bool] = {}
        usable = (
            a
            for a in domain.assumptions
            if a.names <= domain.parameters.keys()
            and all(getattr(p, "function", "+") in SYMBOLS for p in a.walk())
        )
        domain = replace(domain, assumptions=tuple(usable))
        names = (
            names.union(*(condition.names for condition in domain.side_conditions)) - domain.fixed
        )
        for name, span in domain.parameters.items():
            is_small = name.partition("_")[0] in ("epsilon", "delta") and span.low == 0 != span.high
            is_count = span.integer or PARAMETERS.get(name, span).integer
            is_large = is_count and span.high is None and span.low is not None
            if name in names and (is_small or is_large):
                self.grows[name] = not is_small
        if domain.side_conditions and not self._is_reached(domain):
            # The assumptions keep some of them from their limits, as n ≤ C does.
            tied = frozenset[str]().union(
                *(condition.names for condition in domain.side_conditions)
            )
            self.grows = {name: grows for name, grows in self.grows.items() if name not in tied}

    def _is_reached(self, domain: Domain) -> bool:
        moderate = {
            name: _moderate(span)
            for name, span in domain.parameters.items()
            if name in domain.fixed
        }
        far = domain.given(*self.beyond(_FAR), **moderate)
        is_empty = any(span.is_empty for span in far.parameters.values())
        return (
            not is_empty
            and next(samples(far.parameters, far.assumptions, Random(0)), None) is not None
        )

    def beyond(self, start: int) -> list[Relation]:
        return [
            Relation(Name(name), ">=", start)
            if grows
            else Relation(Name(name), "<=", Fraction(1, start))
            for name, grows in self.grows.items()
        ]

    def restricted(self, claim: Claim, start: int) -> Claim:
        domain = claim.domain.given(*self.beyond(start))
        return replace(claim, parameters=domain.parameters, assumptions=domain.assumptions)

    def in_words(self, start: int) -> str:
        signs = {">=": "≥", "<=": "≤"}
        return " and ".join(f"{r.left} {signs[r.operator]} {r.right}" for r in self.beyond(start))

    def moved(self, direction: Mapping[str, Term], speed: Term) -> dict[str, Term]:
        """The curve on which those that stood still go to their limits too, at this speed."""
        still = {name: grows for name, grows in self.grows.items() if not direction[name].names}
        return {
            **direction,
            **{name: call("ceil", speed) if grows else 1 / speed for name, grows in still.items()},
        }


def _moderate(span: Range) -> Range:
    narrower = span.narrowed("<=", 1000).narrowed(">=", -1000)
    return span if narrower.is_empty else narrower
