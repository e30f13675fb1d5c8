"""The verdict on a claim over numbers whose right side is O(…) or Õ(…)."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import cache, cached_property, partial
from random import Random

from properties.claims.claim import Claim, Context
from properties.claims.numbers.explicit import FIRST_POINTS, Audit
from properties.claims.orders.allowance import allowance
from properties.claims.orders.directions import (
    SLOW,
    VANISHES,
    VARIABLE,
    Direction,
    follow,
    growth,
    starting_points,
    suggested,
)
from properties.claims.orders.minorants import minorants
from properties.claims.orders.regime import SEARCHED, STARTS, Regime
from properties.claims.proofs.proving import Proving
from properties.core.results import Result, Verdict
from properties.logic.terms import INF, Relation, Term, call
from properties.models.exact import enclose, show
from properties.models.points import Constants, describe
from properties.models.sampling import samples
from properties.models.series import eventually
from properties.tactics.sizes import Sizes

JOINT_MOVES = 600


def audit_of(claim: Claim, context: Context) -> Audit:
    return (OrderAudit if claim.hidden else Audit)(claim, context)


class OrderAudit(Audit):
    """At a single point an O-claim fails only if its left side is positive and its right is not."""

    def __init__(self, claim: Claim, context: Context) -> None:
        left, right = claim.relation.left, claim.relation.right
        sizes: list[Term] = [call("ceil", call("min", 1, call("max", x, 0))) for x in (left, right)]
        if INF in left.walk():
            # This adds 1 just where a side is infinite, which no constant covers.
            for place, side in enumerate((left, right)):
                sizes[place] += 1 - call("ceil", 1 / (2 + call("max", side, 0)))
        domain, defined = claim.domain.definitions(claim.constants)
        self._whole, self.bound = claim, claim.relation.substitute(defined)
        self.regime = Regime(domain, self.bound.names)
        at_points = replace(
            self.regime.restricted(claim, SEARCHED), relation=Relation(sizes[0], "<=", sizes[1])
        )
        super().__init__(at_points, context, claim.constants)
        self.allowance = allowance(claim).substitute(self.defined)
        self.bounded = 0
        self._hints: Iterable[Direction] = ()
        self._minorants = cache(partial(minorants, self.bound.left, self.domain))
        self.judge.is_decisive = lambda point: (
            not self.regime.grows or self.along(point) is not None
        )

    def verdict(self) -> Result:
        self.sample(FIRST_POINTS)
        self.try_degenerate_values()
        whole = Proving(self._whole, self.context, observe=self._observe)
        can_prove = self.is_inhabited() and not self.judge.undefined
        if can_prove and (proof := whole.proof(thorough=False)):
            return self.proved(proof)
        self.sample(FIRST_POINTS)
        if refutation := self.by_directions(JOINT_MOVES, self._hints):
            return refutation
        unresolved = self.lost_curves
        if not self.is_inhabited():
            return self.nothing_evaluated()
        for start in STARTS if self.regime.grows else ():
            later = self.regime.restricted(self._whole, start)
            if self._is_inhabited(later) and (
                proof := Proving(later, self.context).proof(thorough=False)
            ):
                return proof.result(self._whole, self.context, self.regime.in_words(start))
        if self.judge.undefined:
            return self.undefined()
        if proof := whole.proof(thorough=True):
            return self.proved(proof)
        evidence = f"no proof was found; the ratio is bounded along {self.bounded:,} curves"
        if unresolved or not self.bounded:
            evidence += f", and could not be followed along {unresolved:,}"
            return self.claim.result(Verdict.UNDECIDED, evidence)
        return self.claim.result(Verdict.SUPPORTED, f"{evidence} to the ends of the ranges")

    @cached_property
    def proving(self) -> Proving:
        return Proving(self.regime.restricted(self._whole, SEARCHED), self.context)

    def _is_inhabited(self, claim: Claim) -> bool:
        domain, _ = claim.domain.definitions(claim.constants)
        is_empty = any(span.is_empty for span in domain.parameters.values())
        return (
            not is_empty
            and next(samples(domain.parameters, domain.assumptions, Random(0)), None) is not None
        )

    def refuted(self, point: Constants) -> Result:
        """One point shows nothing of large counts. A curve from it to their limits does."""
        if not self.regime.grows:
            return super().refuted(point)
        return self.along(point) or self.claim.result(
            Verdict.UNDECIDED, "no failure could be confirmed for large counts"
        )

    def smallest_refutation(self, point: Constants) -> Result:
        return (
            self.along(self.judge.simplified(point)) or self.refuted(point)
            if self.regime.grows
            else super().smallest_refutation(point)
        )

    def along(self, direction: Direction) -> Result | None:
        """Those that stand still move as slowly as the series can follow."""
        lost = self.lost_curves
        for speed in SLOW:
            self.lost_curves, before = lost, self.bounded
            found = super().along(moved := self.regime.moved(direction, speed))
            if found or moved == direction or self.bounded > before:
                return found
        return None

    @property
    def sides(self) -> tuple[Term, Term]:
        return self.bound.left, self.bound.right

    def failure_along(self, direction: Direction) -> str:
        values = follow(self.domain, direction)
        if values is None or not all(
            eventually(r, values, self.domain.integers) for r in self.regime.beyond(STARTS[-1])
        ):
            return ""
        rate = growth(
            self.bound, self.allowance, self.domain, direction, self._minorants, self.is_defined
        )
        self.bounded += rate == ""
        if not rate:
            return ""
        if rate == VANISHES:
            return (
                "the left side is positive and the bound is not, "
                f"for every large s along {describe(direction)}"
            )
        evidence = f"left/right grows like {rate} as s → ∞, along {describe(direction)}"
        if self.claim.hidden == "Otilde":
            evidence += ": faster than the logarithms that Õ allows"
        with suppress(ArithmeticError):
            ratio = (self.bound.left / self.bound.right).substitute(direction)
            seen = [show(enclose(ratio, {VARIABLE: 10**p}, 1200), 3) for p in (6, 60)]
            if not any("between" in value for value in seen):
                evidence += f"\nit is {seen[0]} at s = 1e6, and {seen[1]} at s = 1e60"
        return evidence

    def compared(self, point: Constants) -> str:
        left, right = (show(enclose(x, point, 12_000)) for x in (self.bound.left, self.bound.right))
        return f"the left side is {left} and the bound is {right}, so no constant is enough"

    def _observe(self, sizes: Sizes, model: dict[str, Fraction]) -> None:
        if self.points:
            self._hints = suggested(
                sizes, model, self.domain, starting_points(self.domain, self.points)
            )
