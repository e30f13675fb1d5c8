"""Lower bounds on a formula whose sum has no closed form, with which to refute an O-claim."""

from dataclasses import dataclass

from properties.logic.symbols import within
from properties.logic.terms import INF, ZERO, Name, Relation, Term, call
from properties.models.domains import Domain
from properties.models.unrolling import integer_limits
from properties.tactics.prover import shows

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
    total = sums[-1]
    first, last = integer_limits(total, domain.integers)

    def given(value: Term) -> Term:
        return formula.replaced({total: value})

    k, less, more = map(Name, ("#k", "#less", "#more"))
    ordered = Relation(less, ">=", ZERO), Relation(less, "<=", more)
    if not (
        last != INF
        and shows(
            Relation(total.binder(k), ">=", ZERO),
            *domain.propositions,
            call("integer", k),
            within(k, first, last),
        )
        and shows(Relation(given(less), "<=", given(more)), *domain.propositions, *ordered)
    ):
        return []
    # At least last/2 indices lie from last/2 to last, and the least of their terms is at one.
    upper_half = last / 2 * total.binder(SHARE * last)
    return [
        Minorant(given(total.binder(last)), Relation(first, "<=", last)),
        Minorant(given(upper_half), Relation(2 * call("max", first, 1), "<=", last)),
    ]
