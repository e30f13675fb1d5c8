import json
from pathlib import Path

import pytest

from properties import Verdict
from properties.core.errors import InputError
from properties.replaying import replay

SAMPLES = Path(__file__).parents[3] / "release/samples"


def saved(name, **changes):
    return json.loads((SAMPLES / f"witness-v1-{name}.json").read_text()) | changes


def test_a_mended_claim_holds_on_the_saved_case():
    witness = saved("problems")
    witness["claim"]["statement"] = "phi_V(eta) <= dis_V"
    assert replay(witness).results[0].verdict is Verdict.SUPPORTED


def test_any_optimal_hypothesis_can_be_the_center():
    star = {"positive": ["1/2", "1/2"], "hypotheses": [[1, -1], [-1, -1], [-1, 1]]}
    claim = {"id": "a", "over": "problems", "statement": "theta <= 1"}
    witnesses = [
        saved("problems", claim=claim, problem=star, best=h, candidates=[h]) for h in (0, 1)
    ]
    verdicts = [replay(witness).results[0].verdict for witness in witnesses]
    assert verdicts == [Verdict.SUPPORTED, Verdict.REFUTED]


@pytest.mark.parametrize(
    ("name", "changes"),
    [
        ("problems", {"claim": None}),
        ("problems", {"best": 1}),
        ("problems", {"candidates": [0, 99]}),
        ("problems", {"values": {"eta": "2"}}),
        ("sphere", {"part": "another"}),
        ("sphere", {"values": {}}),
        ("runs", {"learner": "mine.py:learner"}),
        ("runs", {"problem": 3}),
    ],
    ids=str,
)
def test_a_damaged_witness_is_refused(name, changes):
    with pytest.raises(InputError):
        replay(saved(name, **changes))
