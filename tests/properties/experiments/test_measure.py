import json
import math
from fractions import Fraction
from pathlib import Path

import pytest
from sklearn.datasets import load_breast_cancer

import spec
from impl.limits import LimitReached
from properties.core.errors import InputError
from properties.experiments.measure import measure
from properties.experiments.quantities import ABSTENTION_RADII, DISAGREEMENT_RADII
from properties.problems.arrays import make_problem
from properties.problems.loading import load_problem

PENGUINS = Path(__file__).parents[3] / "examples/penguins.csv"
BODY = "bill_length_mm,bill_depth_mm,flipper_length_mm,body_mass_g"
DATA = {
    "Adelie": lambda: load_problem(PENGUINS, label="species", positive="Adelie", features=BODY),
    "sex": lambda: load_problem(PENGUINS, label="sex", features=BODY),
    "breast cancer": lambda: make_problem(*load_breast_cancer(return_X_y=True)),
}


@pytest.mark.parametrize(
    ("data", "points", "stumps", "mistakes", "theta", "sigma"),
    [
        ("Adelie", 342, 780, 16, 2.948454, 2.725769),
        ("sex", 333, 772, 92, 2.468354, 2.285263),
        pytest.param("breast cancer", 569, 30_264, 44, 3.595745, 3.017787, marks=pytest.mark.slow),
    ],
)
def test_real_data_has_its_independently_computed_values(
    data, points, stumps, mistakes, theta, sigma
):
    found = measure(DATA[data]())
    assert (found.points, found.hypotheses) == (points, stumps)
    assert found.best_error == pytest.approx(mistakes / points, rel=1e-12)
    assert (found.theta, found.sigma) == pytest.approx((theta, sigma), abs=5e-7)


def test_the_json_holds_the_exact_definitions():
    loaded = load_problem(
        {
            "weights": [2, 1, 1, 3],
            "positive": [0, "1/2", 1, 0.2],
            "hypotheses": [[1, 1, 1, 0], [0, 1, 1, 0], [0, 0, 1, 0], [0, 0, 0, 0]],
        }
    )
    exact, eta = loaded.exact(), Fraction(1, 20)
    shown = json.loads(json.dumps(measure(loaded, eta=0.05).to_json(), allow_nan=False))
    expected = {
        "points": 4,
        "hypotheses": 4,
        "optimal_hypotheses": 2,
        "best_error": spec.best_error(exact),
        "theta": spec.disagreement_coefficient(exact),
        "sigma": spec.confidence_coefficient(exact, eta),
        "dis_mass": spec.disagreement_mass(exact, exact.hypotheses),
        "phi": spec.minimum_abstention(exact, exact.hypotheses, eta),
    }
    assert {key: shown[key] for key in expected} == pytest.approx(expected)
    assert "2 hypotheses are optimal" in shown["notes"][0]


def test_the_sphere_has_its_independently_computed_values():
    found = measure("sphere:d=1000", eta=0.001)
    assert (found.points, found.hypotheses, found.best_error) == (None, None, 0)
    assert (found.theta, found.sigma) == pytest.approx((79.207, 5.194), rel=1e-3)


@pytest.mark.parametrize("eta", [0, 0.01])
@pytest.mark.parametrize("text", ["thresholds:n=2000,target=0.37", "intervals:n=20", "sphere:d=9"])
def test_the_curves_are_short_and_peak_at_theta_and_sigma(text, eta):
    found = measure(text, eta=eta)
    radii, masses, phi_radii, phis = found.curves()
    peaks = (masses / radii).max(), (phis / phi_radii).max()
    assert peaks == pytest.approx((found.theta, found.sigma), rel=1e-6 if found.points else 1e-4)
    assert len(radii) <= DISAGREEMENT_RADII + 1
    assert found.points is None or len(phi_radii) <= ABSTENTION_RADII + 1


def test_one_hypothesis_has_nothing_to_measure():
    found = measure({"positive": [0.3], "hypotheses": [[1]]})
    assert (found.theta, found.sigma, found.phi, len(found.curves().radii)) == (0, 0, 0, 0)


def test_a_rough_sigma_says_how_far_off_it_may_be(monkeypatch):
    exact = measure(DATA["sex"]())
    monkeypatch.setattr("properties.experiments.quantities.EXACT_HYPOTHESES", 0)
    monkeypatch.setattr("properties.experiments.quantities.ROUGH_TOLERANCE", 0.1)
    rough = measure(exact.problem)
    assert exact.sigma_error == 0 < rough.sigma_error
    assert abs(rough.sigma - exact.sigma) <= rough.sigma_error + 1e-9
    assert "±" in rough.notes[-1]


def test_a_limit_of_the_solver_is_a_message(monkeypatch):
    def too_large(*_):
        raise LimitReached("too many rows")

    monkeypatch.setattr("impl.geometry.minimum_abstention", too_large)
    with pytest.raises(InputError, match="too large to measure: too many rows"):
        measure("singletons")


@pytest.mark.parametrize(
    "option",
    [
        {"eta": 0.5},
        {"eta": -0.1},
        {"epsilon": 0},
        {"epsilon": math.nan},
        {"delta": 1},
        {"delta": "0.1"},
        {"assume": "realizable"},
    ],
)
def test_an_option_out_of_range_is_named(option):
    with pytest.raises(InputError, match=next(iter(option))[:5]):
        measure("singletons:flip=0.1", **option)
