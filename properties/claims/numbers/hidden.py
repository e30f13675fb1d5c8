"""The verdict on a claim over numbers whose right side is O(…) or Õ(…)."""

from collections.abc import Container, Iterable
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial, reduce
from itertools import starmap
from operator import mul

from properties.claims.claim import Claim, Context
from properties.claims.domains import Domain
from properties.claims.numbers.explicit import FIRST_POINTS, Audit
from properties.claims.orders.directions import (
    VARIABLE,
    Direction,
    growth,
    starting_points,
    suggested,
)
from properties.claims.orders.minorants import minorants
from properties.claims.orders.sizes import FIXED, Sizes
from properties.claims.points import Constants, describe
from properties.claims.proofs.prover import Prover
from properties.core.results import Result, Verdict
from properties.formulas.exact import enclose, show
from properties.formulas.expressions import (
    INF,
    ONE,
    E,
    Expression,
    Name,
    Relation,
    call,
)
from properties.formulas.polynomials import Unsupported

JOINT_MOVES = 600
_EXPLICIT_CONSTANT = 1000
_LOGARITHMIC = {
    **{name: Name(name) for name in ("d", "theta")},
    **{name: 1 / Name(name) for name in ("epsilon", "delta")},
    "flip": 1 / (1 - 2 * Name("flip")),
}


def allowance(hidden: str, names: Container[str]) -> Expression:
    """Õ allows any power of this. A parameter that the claim lacks is taken where it is least."""
    factors = [factor for name, factor in _LOGARITHMIC.items() if name in names]
    return call("ln", E + reduce(mul, factors)) if factors and hidden == "Otilde" else ONE


class OrderAudit(Audit):
    """At a single point an O-claim fails only if its left side is positive and its right is not."""

    def __init__(self, claim: Claim, context: Context) -> None:
        left, right = claim.relation.left, claim.relation.right
        positive = [call("ceil", call("min", 1, x)) for x in (left, call("max", right, 0))]
        super().__init__(
            replace(claim, relation=Relation(positive[0], "<=", positive[1])), context, FIXED
        )
        self.bound = claim.relation.substitute(self.defined)
        self.allowance = allowance(claim.hidden, claim.parameters).substitute(self.defined)
        self.bounded = 0
        self._hints: Iterable[Direction] = ()
        self._minorants = cache(partial(minorants, self.bound.left, self.domain))

    def verdict(self) -> Result:
        self.sample(FIRST_POINTS)
        is_defined = self.is_defined
        if is_defined and self.is_inhabited() and self._is_bounded():
            return self.claim.result(Verdict.PROVED, self.proof("comparing orders of magnitude"))
        self.sample(FIRST_POINTS)
        if refutation := self.by_directions(JOINT_MOVES, self._hints):
            return refutation
        unresolved = self.lost_curves
        if self.judge.undefined:
            return self.undefined()
        if not self.is_inhabited():
            return self.nothing_evaluated()
        explicit = replace(self.bound, right=_EXPLICIT_CONSTANT * self.bound.right)
        if is_defined and (argument := Prover().argument(explicit, self.domain)):
            argument += f", with the constant {_EXPLICIT_CONSTANT}"
            return self.claim.result(Verdict.PROVED, self.proof(argument))
        evidence = f"no proof was found; the ratio is bounded along {self.bounded:,} curves"
        if unresolved or not self.bounded:
            evidence += f", and could not be followed along {unresolved:,}"
            return self.claim.result(Verdict.UNDECIDED, evidence)
        return self.claim.result(Verdict.SUPPORTED, f"{evidence} to the ends of the ranges")

    def failure_along(self, direction: Direction) -> str:
        rate = growth(self.bound, self.allowance, self.domain, direction, self._minorants)
        self.bounded += rate == ""
        if not rate:
            return ""
        evidence = f"left/right grows like {rate} as s → ∞, along {describe(direction)}"
        if self.claim.hidden == "Otilde":
            evidence += ": faster than the logarithms that Õ allows"
        with suppress(ArithmeticError):
            ratio = (self.bound.left / self.bound.right).substitute(direction)
            seen = [show(enclose(ratio, {VARIABLE: 10**p}, 1200), 3) for p in (6, 60)]
            evidence += f"\nit is {seen[0]} at s = 1e6, and {seen[1]} at s = 1e60"
        return evidence

    def compared(self, point: Constants) -> str:
        left, right = (show(enclose(x, point, 12_000)) for x in (self.bound.left, self.bound.right))
        return f"the left side is {left} and the bound is {right}, so no constant is enough"

    def _is_bounded(self) -> bool:
        if INF in self.bound.walk() and not self.bound.sums:
            return False
        ways = Prover().without_sums(self.bound, self.domain)
        return any(all(starmap(self._is_bounded_on, cases)) for cases in ways)

    def _is_bounded_on(self, goal: Relation, domain: Domain) -> bool:
        try:
            sizes = Sizes(goal, self.allowance, domain)
            answer = sizes.solve()
        except Unsupported:
            return False
        if answer.model:
            bases = starting_points(self.domain, self.points)
            self._hints = suggested(sizes, answer.model, self.domain, bases)
        return answer.contradictory
