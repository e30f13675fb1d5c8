"""Each property of the continuous families' suite catches a fault that is planted for it."""

import pytest
import sympy

from properties.checking.suites import continuous as suite


@pytest.mark.parametrize(
    ("member", "target", "spoil"),
    [
        (
            suite.threshold_forms_match_the_grid,
            "spec.continuous:threshold_confidence_coefficient",
            lambda real: lambda target, eta: real(sympy.S.Half, eta),
        ),
        (
            suite.interval_forms_match_the_grid,
            "spec.continuous:_arms",
            lambda real: lambda start, width, r: sympy.Min(1, 4 * r),
        ),
        (
            suite.sphere_geometry_matches_the_closed_forms,
            "impl.sphere_geometry:disagreement_coefficient",
            lambda real: lambda d: real(d + 1),
        ),
        (
            suite.circle_matches_the_grid,
            "impl.sphere_geometry:widest_radius",
            lambda real: lambda d, eta: real(d, eta) / 2,
        ),
        (
            suite.band_is_the_best_predictor_on_a_globe,
            "impl.sphere_geometry:_band_error",
            lambda real: lambda d, band, reach: real(d + 1, band, reach),
        ),
        (
            suite.band_spends_its_guarantee,
            "impl.sphere_geometry:_band_error",
            lambda real: lambda d, band, reach: real(d, band, reach) * 1.001,
        ),
    ],
    ids=lambda value: getattr(value, "id", ""),
)
def test_a_wrong_formula_is_caught(plant, assert_caught, member, target, spoil):
    plant(target, spoil)
    assert_caught(member)
