from fractions import Fraction

import numpy as np
import pytest

import spec
from properties import Verdict
from properties.claims.command import audit
from properties.claims.finite import constructions
from properties.models import exact_quantities
from properties.problems import capacity
from properties.replaying import replay
from properties.runtime.generation import sample
from properties.strategies import problems


def audited(statement, *assume, **options):
    return audit(statement, over="problems", assume=assume, **options).results[0]


@pytest.mark.parametrize(
    ("claim", "points"),
    [
        (["theta >= 1"], 1),
        (["nu <= 1/2"], 1),
        (["theta <= 10"], 11),
        pytest.param(["theta <= 50*vc", "vc >= 1"], 51, marks=pytest.mark.slow),
        (["theta <= sqrt(hypotheses) + 20"], 26),
        pytest.param(["points <= 200"], 201, marks=pytest.mark.slow),
        (["theta <= 3", "nu == 0.3"], 4),
        pytest.param(["theta < hypotheses - 1", "hypotheses > 100"], 100, marks=pytest.mark.slow),
        (["sigma(eta) < theta", "theta > 0"], 1),
        pytest.param(["sigma(eta) <= 21", "eta > 0"], 22, marks=pytest.mark.slow),
        (["phi_V(eta) == dis_V", "eta < 1e-30"], 1),
        (["dis(r) >= 1e-20", "dis(r) > 0"], 2),
        (["dis_V >= dis(radius_V)"], 2),
        (["theta == theta_sup"], 2),
        (["theta <= O(nu)"], 1),
    ],
    ids=str,
)
def test_a_false_claim_has_a_least_witness_that_replays(claim, points):
    result = audited(*claim)
    assert result.verdict is Verdict.REFUTED, result.evidence
    assert len(result.witness["problem"]["weights"]) == points
    assert replay(result.witness).results[0].verdict is Verdict.REFUTED


@pytest.mark.parametrize(
    "claim",
    [
        ["theta <= star"],
        ["diam_V <= 2*radius_V"],
        ["radius_V <= 2*nu + excess_V"],
        ["dis_V - phi_V(eta) >= min(2*eta, dis_V)"],
        ["sigma(eta) < theta", "eta > 0", "theta > 0"],
        ["dis(r - 1/2) <= 1", "r >= 1/2"],
        ["theta <= O(points)"],
    ],
    ids=str,
)
@pytest.mark.slow
def test_a_true_claim_is_proved_or_supported(claim):
    result = audited(*claim, effort=0.1)
    assert result.verdict in (Verdict.PROVED, Verdict.SUPPORTED), result.evidence


def test_an_undefined_side_is_reported_and_refutes_nothing():
    result = audited("dis_V/radius_V <= theta", effort=0.1)
    assert result.verdict is Verdict.UNDECIDED
    assert "a side is undefined" in result.evidence


@pytest.mark.parametrize("claim", [["theta <= O(1)"], ["theta <= 0", "nu > 1"]], ids=str)
def test_a_growing_constant_or_no_valid_case_is_undecided(claim):
    assert audited(*claim, effort=0.3).verdict is Verdict.UNDECIDED


@pytest.mark.medium
def test_a_fault_in_the_fast_code_refutes_nothing(plant):
    plant("impl.geometry:disagreement_coefficient", lambda real: lambda *a, **k: 2 * real(*a, **k))
    assert audited("theta <= points", effort=0.05, jobs=0).verdict is not Verdict.REFUTED


def test_the_smallest_classes_are_all_there():
    """There are 80 sets of 3-bit strings up to the order of the bits, and half hold 000."""
    cases = constructions.smallest_cases(every_subset=False)
    assert sum(len(case.weights) == 3 for case in cases) == 40


def test_the_searches_for_vc_and_star_equal_the_definitions():
    for problem in sample(problems(max_points=7, max_hypotheses=14), seed=0, cases=60):
        table = np.array(problem.hypotheses)
        assert len(capacity.largest_shattered_set(table)) == spec.vc_dimension(problem)
        assert len(capacity.largest_star(table)) == spec.star_number(problem)


def test_certificates_enclose_the_exact_sigma(monkeypatch):
    monkeypatch.setattr(exact_quantities, "SIMPLEX_CELLS", 0)
    for problem in sample(problems("realizable"), seed=0, cases=25):
        exact = spec.confidence_coefficient(problem, Fraction(1, 70), problem.hypotheses[0])
        low, high = exact_quantities.ExactQuantities(problem, 0, [0])._sigma(Fraction(1, 70))
        assert low <= exact <= high <= low + Fraction(1, 10**5)
