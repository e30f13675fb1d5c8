"""The verdict on a claim over numbers whose right side is O(…) or Õ(…)."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial

from properties.claims.claim import Claim, Context
from properties.claims.numbers.explicit import FIRST_POINTS, Audit
from properties.claims.orders.allowance import allowance
from properties.claims.orders.directions import (
    VARIABLE,
    Direction,
    growth,
    starting_points,
    suggested,
)
from properties.claims.orders.minorants import minorants
from properties.tactics.sizes import Sizes
from properties.models.points import Constants, describe
from properties.claims.proofs.prover import Prover
from properties.claims.proofs.steps import Goal, Proof
from properties.core.results import Result, Verdict
from properties.models.exact import enclose, show
from properties.logic.terms import (
    INF,
    Term,
    Relation,
    call,
)
from properties.models.polynomials import Unsupported

JOINT_MOVES = 600
_EXPLICIT_CONSTANT = 1000


class OrderAudit(Audit):
    """At a single point an O-claim fails only if its left side is positive and its right is not."""

    def __init__(self, claim: Claim, context: Context) -> None:
        left, right = claim.relation.left, claim.relation.right
        sizes: list[Term] = [
            call("ceil", call("min", 1, call("max", x, 0))) for x in (left, right)
        ]
        if INF in left.walk():
            # This adds 1 just where a side is infinite, which no constant covers.
            for place, side in enumerate((left, right)):
                sizes[place] += 1 - call("ceil", 1 / (2 + call("max", side, 0)))
        at_points = replace(claim, relation=Relation(sizes[0], "<=", sizes[1]))
        super().__init__(at_points, context, claim.constants)
        self.bound = claim.relation.substitute(self.defined)
        self.allowance = allowance(claim).substitute(self.defined)
        self.bounded = 0
        self._hints: Iterable[Direction] = ()
        self._minorants = cache(partial(minorants, self.bound.left, self.domain))

    def verdict(self) -> Result:
        self.sample(FIRST_POINTS)
        self.try_degenerate_values()
        if self.judge.held and not self.domain.parameters:
            return self.proved(Proof("exact and interval arithmetic", self.bound))
        is_defined = self.is_defined
        if is_defined and self.is_inhabited() and (proof := self.by_orders()):
            return self.proved(proof)
        self.sample(FIRST_POINTS)
        if refutation := self.by_directions(JOINT_MOVES, self._hints):
            return refutation
        unresolved = self.lost_curves
        if self.judge.undefined:
            return self.undefined()
        if not self.is_inhabited():
            return self.nothing_evaluated()
        if is_defined and (proof := self._by_constant()):
            return self.proved(proof)
        evidence = f"no proof was found; the ratio is bounded along {self.bounded:,} curves"
        if unresolved or not self.bounded:
            evidence += f", and could not be followed along {unresolved:,}"
            return self.claim.result(Verdict.UNDECIDED, evidence)
        return self.claim.result(Verdict.SUPPORTED, f"{evidence} to the ends of the ranges")

    @property
    def sides(self) -> tuple[Term, Term]:
        return self.bound.left, self.bound.right

    def failure_along(self, direction: Direction) -> str:
        rate = growth(
            self.bound, self.allowance, self.domain, direction, self._minorants, self.is_defined
        )
        self.bounded += rate == ""
        if not rate:
            return ""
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

    def find_proof(self, thorough: bool) -> Proof | None:
        return self.by_orders() or (self._by_constant() if thorough else None)

    def _by_constant(self) -> Proof | None:
        explicit = replace(self.bound, right=_EXPLICIT_CONSTANT * self.bound.right)
        proof = Prover().proof(Goal(explicit, self.domain))
        return proof and Proof(f"the constant {_EXPLICIT_CONSTANT}", self.bound, (proof,))

    def by_orders(self) -> Proof | None:
        if INF in self.bound.walk() and not self.bound.sums:
            return None
        return Prover().rewritten(Goal(self.bound, self.domain), self._by_sizes)

    def _by_sizes(self, goal: Goal) -> Proof | None:
        try:
            sizes = Sizes(goal.relation, self.allowance, goal.domain)
            answer = sizes.solve()
        except Unsupported:
            return None
        if answer.model and self.points:
            bases = starting_points(self.domain, self.points)
            self._hints = suggested(sizes, answer.model, self.domain, bases)
        if not answer.contradictory:
            return None
        return Proof("comparing orders of magnitude", goal.relation, queries=sizes.queries)
