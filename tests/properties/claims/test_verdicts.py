"""Claims of known truth, beyond the ledger. Many fail only in a corner, or hold with equality."""

import json
from pathlib import Path

import pytest

from properties.claims.claim import Context
from properties.claims.over_numbers import audit_claim, replay
from properties.claims.proofs.proving import Proving
from properties.claims.reading import read_claim

LONG = ("p*ln(p/q)", "(exp(x) + exp(-x))", "prod(")
"""These take seconds, as the sums do."""


def cases(name, only=None):
    found = []
    lines = Path(__file__).with_name(name).read_text("utf-8").splitlines()[1:]
    for verdict, statement, *assume in (line.split(" | ") for line in lines):
        table = {"id": "c", "statement": statement, "assume": [*(assume and assume[0].split("; "))]}
        if only in (None, verdict):
            id = " if ".join([statement, *assume])
            marks = (
                [pytest.mark.medium] if "sum(" in statement or statement.startswith(LONG) else []
            )
            found.append(pytest.param(verdict, table, id=id, marks=marks))
    return found


@pytest.mark.parametrize(
    ("verdict", "table"), [*cases("number_claims.txt"), *cases("order_claims.txt")]
)
def test_the_verdict_is_right_and_a_witness_replays(verdict, table):
    claim = read_claim(table, "test")
    result = audit_claim(claim, Context())
    assert result.verdict == verdict, result.evidence
    assert (result.witness is not None) == (verdict == "refuted")
    if result.witness:
        assert (
            replay(claim, json.loads(json.dumps(result.witness)), Context()).evidence
            == result.evidence
        )


# The search usually refutes a false claim first, and would hide an unsound prover.


@pytest.mark.parametrize(("_", "table"), cases("number_claims.txt", "refuted"))
def test_the_prover_alone_shows_no_false_claim(_, table):
    assert not Proving(read_claim(table, "test"), Context(effort=0.25)).proof(thorough=False)


@pytest.mark.parametrize(("_", "table"), cases("number_claims.txt", "undecided"))
def test_the_prover_alone_calls_no_undefined_side_defined(_, table):
    assert not Proving(read_claim(table, "test"), Context()).is_defined


@pytest.mark.parametrize(("_", "table"), cases("order_claims.txt", "refuted"))
def test_orders_of_magnitude_alone_show_no_false_claim(_, table):
    assert not Proving(read_claim(table, "test"), Context(effort=0.25)).proof(thorough=False)


@pytest.mark.parametrize(
    ("statement", "saved"),
    [
        ("epsilon <= 1/2", {"values": {"epsilon": "1/4"}}),
        ("epsilon <= 1", {"values": {"epsilon": "2"}}),
        ("n^2 >= 2*n - 1 + (n - floor(n))", {"values": {"n": "3/2"}}),
        ("1/epsilon <= O(1/epsilon^2)", {"direction": {"epsilon": "1/s"}}),
        ("epsilon <= O(1)", {"direction": {"epsilon": "s"}}),
        ("beta*n <= O(n)", {"direction": {"beta": "s", "n": "ceil(s)"}}),
        ("ln(d) <= Otilde(1)", {"direction": {"d": "ceil(s)"}}),
    ],
)
def test_a_forged_witness_refutes_nothing(statement, saved):
    claim = read_claim({"id": "c", "statement": statement}, "test")
    assert replay(claim, saved, Context()).verdict != "refuted"
