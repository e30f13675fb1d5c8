"""The end of a bracket that holds, where the search cannot reach the best value."""

from fractions import Fraction

import pytest

from properties import Verdict
from properties.claims.best import bracketed
from properties.claims.claim import Context
from properties.claims.reading import read_claim


@pytest.mark.parametrize(
    ("proved_up_to", "holds", "verdict"), [(2, 2, "proved"), (1, 2.044, "supported")]
)
def test_a_supported_end_gives_way_to_a_proved_one_nearby(proved_up_to, holds, verdict):
    def audit(claim, _):
        c = claim.domain.parameters["c"].low
        if c > Fraction("2.044"):
            return claim.result(Verdict.REFUTED, "", {"c": str(c)})
        return claim.result(Verdict.PROVED if c <= proved_up_to else Verdict.SUPPORTED, "")

    claim = read_claim({"id": "c", "statement": "c <= 2", "let": ["c real"]}, "here")
    result = bracketed(claim, "c", Context(), audit, audit)
    best = result.details["best"]
    assert (result.verdict, best["holds"], best["refuted"]) == (verdict, holds, 2.045)
