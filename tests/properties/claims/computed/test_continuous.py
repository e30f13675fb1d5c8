from fractions import Fraction

import pytest

from impl import sphere_geometry
from properties import Verdict
from properties.claims.command import audit
from properties.claims.continuous import sphere_bounds
from properties.core.errors import InputError
from properties.replaying import replay


def audited(over, statement, *assume, effort=1):
    return audit(statement, over=over, assume=assume, effort=effort).results[0]


@pytest.mark.parametrize(
    "claim",
    [
        ["thresholds", "theta < 2"],
        ["thresholds", "sigma(eta) == 2 - 4*eta"],
        ["intervals", "theta <= 1e9", "width > 0"],
        ["intervals", "dis(r) <= 4*r"],
        ["intervals", "sigma(eta) <= 4", "width > 0"],
        ["intervals", "theta^2 <= Otilde(theta)"],
        ["sphere", "theta <= 2.5066*sqrt(d)"],
        ["sphere", "theta <= O(ln(d))"],
        ["sphere", "dis(r) >= min(1, theta*r)"],
        ["sphere", "sigma(0.001) <= 5.19", "d == 1000"],
    ],
    ids=str,
)
def test_a_false_claim_is_refuted_and_replays(claim):
    result = audited(*claim)
    assert result.verdict is Verdict.REFUTED, result.evidence
    assert replay(result.witness).results[0].verdict is Verdict.REFUTED


@pytest.mark.parametrize(
    "claim",
    [
        ["thresholds", "sigma(eta) == 2 - 4*eta", "target == 1/2"],
        ["thresholds", "phi(r, eta) <= 2*r"],
        ["intervals", "theta == max(1/width, 4)"],
        ["intervals", "sigma(eta) <= theta"],
        ["intervals", "theta*ln(theta) <= Otilde(theta)"],
        ["sphere", "theta^2 <= 7*d"],
    ],
    ids=str,
)
def test_a_true_claim_is_proved_by_the_closed_forms(claim):
    result = audited(*claim)
    assert result.verdict is Verdict.PROVED, result.evidence


@pytest.mark.parametrize(
    ("claim", "verdict"),
    [
        (["sphere", "dis(r) <= theta*r"], Verdict.SUPPORTED),
        (["sphere", "sigma(0.001) <= 5.2", "d == 1000"], Verdict.SUPPORTED),
        (["sphere", "sigma(0) < theta", "d == 5"], Verdict.UNDECIDED),
        (["intervals", "phi(r, eta) <= phi(r, eta/2)"], Verdict.UNDECIDED),
    ],
    ids=str,
)
def test_a_numerical_value_neither_proves_nor_refutes_by_itself(claim, verdict):
    assert audited(*claim, effort=0.2).verdict is verdict


def test_a_negative_radius_inside_a_sum_has_no_value():
    result = audited("thresholds", "sum(dis(r - k/4), k, 0, 1) >= 0", effort=0.2)
    assert result.verdict is Verdict.UNDECIDED, result.evidence


def test_bounds_on_the_sphere_stay_true_below_the_range_of_floats():
    tiny, small = Fraction(1, 10**400), Fraction(1, 10**9)
    low, high = sphere_bounds.dis(5, tiny)
    assert 0 < low <= sphere_bounds.dis(5, small)[0] / small * tiny <= high
    assert sphere_bounds.sigma(5, tiny)[1] >= sphere_bounds.sigma(5, small)[0]
    assert sphere_bounds.phi(5, small, tiny)[1] >= sphere_bounds.phi(5, small, small / 10)[0]


def test_assumptions_that_exclude_the_family_are_refused():
    with pytest.raises(InputError, match="no member"):
        audited("thresholds", "sigma(eta) <= 1", "theta > 3")


@pytest.mark.parametrize("d", [3, 10, 10**9])
@pytest.mark.parametrize(("r", "eta"), [("0.3", "0.01"), ("1e-9", "1e-12"), ("0.49", "1e-40")])
def test_the_bounds_on_the_sphere_hold_the_fast_values_closely(d, r, eta):
    r, eta = Fraction(r), Fraction(eta)
    for (low, high), value in [
        (sphere_bounds.dis(d, r), sphere_geometry.disagreement_mass(d, float(r))),
        (sphere_bounds.phi(d, r, eta), sphere_geometry.minimum_abstention(d, float(r), float(eta))),
    ]:
        assert low <= value * (1 + 1e-12) and value * (1 - 1e-12) <= high <= low * 1.01
