import pytest

from properties.experiments.measure import measure
from properties.experiments.run import run
from properties.reports.document import Chart
from properties.reports.views import view
from properties.reports.views.witness import MOST_HYPOTHESES, picture_of


def charts(value):
    return {b.name: b.series for b in view(value, full=True).blocks if isinstance(b, Chart)}


@pytest.mark.parametrize("problem", ["intervals:n=12,a=0.3,b=0.5", "sphere:d=3"])
def test_the_curves_peak_at_theta_and_sigma(problem):
    measured = measure(problem, eta=0.02, epsilon=0.2, assume="realizable")
    disagreement, theta, abstention, sigma = charts(measured)["coefficients"]
    assert (theta.y[0], sigma.y[0]) == (measured.theta, measured.sigma)
    assert max(disagreement.y) == pytest.approx(measured.theta, rel=1e-3)
    assert max(abstention.y) == pytest.approx(measured.sigma, rel=1e-3)
    assert f"{measured.sigma:.7g}" in str(measured)
    assert str(measured).split("\nnote:")[0].endswith(measured.advice.split()[-1])


def test_a_single_hypothesis_has_no_curve_and_still_a_page(tmp_path):
    problem = {"positive": [1], "hypotheses": [[1]]}
    assert charts(measure(problem)) == {}
    run(problem).write_report(tmp_path / "page.html")
    assert "with 0 labels" in (tmp_path / "page.html").read_text(encoding="utf-8")


def test_the_region_is_drawn_for_the_phases_that_sampled():
    result = run("thresholds:n=500", assume="realizable", epsilon=0.004)
    phases = dict(enumerate(result.runs[0].phases, start=1))
    region, targets = charts(result)["region"]
    assert dict(zip(region.x, region.y, strict=True)) == {
        k: phase.sampled_mass for k, phase in phases.items() if phase.labels
    }
    assert targets.y == [max(2.0**-k, 0.004) for k in phases]


def test_the_corner_of_a_large_witness_holds_the_best_hypothesis():
    table = [[1 if x == h else -1 for x in range(30)] for h in range(31)]
    picture = picture_of(
        {"id": "star", "problem": {"positive": [0] * 30, "hypotheses": table}}, "w"
    )
    assert f"{MOST_HYPOTHESES} of 31 hypotheses" in picture.title
    assert picture.rows[-1][0] == "h30 = h*"
    assert picture_of({"id": "family", "problem": "thresholds:n=9"}, "w") is None
