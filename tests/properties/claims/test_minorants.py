"""A minorant refutes, so it must never exceed its formula."""

from fractions import Fraction

import pytest

from properties.claims.orders.minorants import SHARE, minorants
from properties.claims.reading import read_claim
from properties.logic.terms import Relation
from properties.models.domains import Domain
from properties.models.exact import decide


def found(formula):
    claim = read_claim({"id": "c", "statement": f"{formula} <= O(n)"}, "test")
    return claim.relation.left, minorants(claim.relation.left, Domain(claim.parameters))


@pytest.mark.parametrize(
    "formula", ["sum(k*ln(k + 1), k, 1, n)", "3*sum(2^(-k)*ln(k), k, 3, n) + n"]
)
def test_a_minorant_is_a_lower_bound_for_some_share(formula):
    left, bounds = found(formula)
    assert len(bounds) == 2
    for bound in bounds:
        below = Relation(bound.formula, "<=", left + Fraction(1, 10**9))
        for n in (n for n in range(1, 14) if decide(bound.condition, {"n": Fraction(n)})):
            shares = (Fraction(k, n) for k in range((n + 1) // 2, n + 1))
            assert any(decide(below, {"n": Fraction(n), SHARE.name: share}) for share in shares)


@pytest.mark.parametrize(
    "formula",
    [
        "n^2 - sum(k*ln(k), k, 1, n)",
        "n^2/(1 + sum(k*ln(k), k, 1, n))",
        "sum((k - 5)*ln(k), k, 1, n)",
        "sum(k*ln(k), k, 1, n) - sum(k*ln(k), k, 2, n)",
    ],
)
def test_there_is_none_unless_more_terms_give_more(formula):
    assert found(formula)[1] == []
