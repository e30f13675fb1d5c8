"""Lower bounds on a formula whose sum has no closed form, with which to refute an O-claim."""

from dataclasses import dataclass

from properties.models.domains import Domain
from properties.claims.proofs.prover import Prover
from properties.claims.proofs.summands import some_term
from properties.logic.terms import INF, ZERO, Term, Name, Relation, call
from properties.models.sums import limits
from properties.models.unrolling import term_at
from properties.logic.ranges import Range

SHARE = Name("share#")
"""Some number from 1/2 to 1, which may vary along a curve."""


@dataclass(frozen=True)
class Minorant:
    """For some value of SHARE, the formula is a lower bound wherever the condition holds."""

    formula: Term
    condition: Relation


def minorants(formula: Term, domain: Domain) -> list[Minorant]:
    """For a formula that is defined throughout, and grows with one sum of terms that are ≥ 0."""
    sums = formula.sums
    if not sums or sums[-1].function != "sum" or {*sums} != {*sums[-1].sums}:
        return []
    total, prover = sums[-1], Prover()
    first, last = limits(total, domain.integers)

    def given(value: Term) -> Term:
        return formula.rewrite(lambda part: value if part == total else part)

    term, among = some_term(total, domain)
    less, more = Name("less#"), Name("more#")
    facts = Relation(less, ">=", ZERO), Relation(more, ">=", ZERO), Relation(less, "<=", more)
    ordered = domain.given(*facts, **{less.name: Range(), more.name: Range()})
    if not (
        last != INF
        and prover.shows(Relation(term, ">=", ZERO), among)
        and prover.is_defined(given(less), ordered)
        and prover.shows(Relation(given(less), "<=", given(more)), ordered)
    ):
        return []
    # At least last/2 indices lie from last/2 to last, and the least of their terms is at one.
    upper_half = last / 2 * term_at(total, SHARE * last)
    return [
        Minorant(given(term_at(total, last)), Relation(first, "<=", last)),
        Minorant(given(upper_half), Relation(2 * call("max", first, 1), "<=", last)),
    ]
