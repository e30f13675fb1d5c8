"""What follows a verdict: the defaults that matter, a mend, a plot, and the best constant."""

import pytest

from properties import replay
from properties.claims.command import audit
from properties.core.errors import InputError
from properties.reports.views import view


def audited(statement, **keys):
    return audit(statement, jobs=0, **keys).results[0]


@pytest.mark.parametrize(
    ("statement", "verdict", "said"),
    [
        ("exp(-t^2) <= exp(-t)", "undecided", "with  let t real  it fails at t = 1/2"),
        ("n k >= n if 0 <= k", "refuted", "it holds for k ≥ 1, which is proved"),
        ("epsilon^2 <= epsilon", "proved", "holds for 0 < epsilon < 1; fails at epsilon = 2"),
        ("n - d = O(n)", "undecided", "with  |n - d| <= O(…)  it fails"),
        ("log(x) <= x - 1 if x > 0", "proved", "holds with log as ln, but not as log2; fails at"),
        ("2^log(n) >= n", "refuted", "it is proved with log as log2"),
        ("floor(T) >= T if T >= 1", "undecided", "with  let T integer  it holds"),
        ("n*ln(n) <= Otilde(d)", "refuted", "faster than the logarithms that Õ allows"),
        ("beta n <= O(n)", "proved", "holds with a constant that depends on beta; fails along"),
        ("kappa n <~ n if kappa > 1", "refuted", "proved if the constant may depend on kappa"),
        ("n^2 <= 2^n", "refuted", "it holds for n ≥ 4, which is proved"),
        ("nu^2 < nu", "refuted", "it holds for nu > 0, which is proved"),
        ("d/n <= 1", "refuted", "it holds for n ≥ d, which is proved"),
        ("n <= O(n - 1)", "proved", "for n ≥ 2"),
    ],
)
def test_the_evidence_says_what_the_verdict_hangs_on(statement, verdict, said):
    result = audited(statement)
    assert (result.verdict, said in result.evidence) == (verdict, True), result.evidence


@pytest.mark.parametrize(
    ("statement", "let"), [("t <= t + 1", []), ("t <= t^2", "t integer"), ("1 <= O(ln(n))", [])]
)
def test_nothing_is_said_of_a_default_that_does_not_matter(statement, let):
    assert "defaults" not in audited(statement, let=let).details


def test_both_sides_are_plotted_through_the_witness():
    report = audit("n^2 <= 2^n", jobs=0)
    (chart,) = (
        block for block in view(report, full=True, replays={}).blocks if "sides" in block.name
    )
    left, right, witness = chart.series
    assert left.y == [n**2 for n in left.x] and right.y == [2**n for n in right.x]
    assert (witness.x, witness.y) == ([3, 3], [9, 8])


@pytest.mark.parametrize(
    ("statement", "name", "kind", "holds", "refuted"),
    [
        ("epsilon (1 - epsilon) <= c", "c", "least", 0.25, 0.2499),
        ("c epsilon <= 1 <= 1 + c", "c", "greatest", 1, 1.001),
        ("n^2 >= 1000", "n", "least", 32, 31),
        pytest.param("ln(n) <= c n", "c", "least", 0.3663, 0.3662, marks=pytest.mark.slow),
        pytest.param("sqrt(d) <= O(d^c)", "c", "least", 0.5, 0.4999, marks=pytest.mark.slow),
    ],
)
def test_the_best_constant_is_bracketed(statement, name, kind, holds, refuted):
    result = audited(statement, best=name, effort=0.2)
    best = result.details["best"]
    assert (result.verdict, best["kind"]) == ("proved", kind)
    assert (best["holds"], best["refuted"]) == (holds, refuted)
    assert replay(best["witness"], jobs=0).exit_status == 1


def test_a_constant_that_is_absent_or_never_enough_is_named():
    assert "it held at no c that was tried" in audited("n <= c", best="c", effort=0.2).evidence
    with pytest.raises(InputError, match="no claim has a constant 'c'"):
        audited("n <= d", best="c")


def test_an_old_witness_with_a_greek_letter_replays():
    witness = audited("α <= 1", assume="α > 0").witness
    assert replay(witness | {"values": {"α": "2"}}, jobs=0).exit_status == 1
