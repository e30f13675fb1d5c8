"""The result of `measure`."""

from collections.abc import Iterator

from properties.experiments.measure import Measurement
from properties.reports.document import Block, Chart, Document, Series, Table, number


def of_measurement(measured: Measurement, full: bool) -> Document:
    eta = f"{measured.eta:g}"
    rows = [
        ("points", None, measured.points),
        ("hypotheses", "|H|", measured.hypotheses),
        ("optimal hypotheses", None, measured.optimal_hypotheses),
        ("best error", "err(h*)", measured.best_error),
        ("disagreement coefficient", "θ", measured.theta),
        ("confidence coefficient", f"σ({eta})", measured.sigma),
        ("its possible error", "±", measured.sigma_error or None),
        ("mass of disagreement", "P[DIS(H)]", measured.dis_mass),
        ("least abstention", f"Φ(H, {eta})", measured.phi),
    ]
    known = [row for row in rows if row[-1] is not None]
    blocks: list[Block] = [Table("geometry", "Geometry", ("quantity", "symbol", "value"), known, 7)]
    floors = [
        (f"any learner that is told {measured.assume}, here", measured.floor),
        ("any learner, at the worst target (Fano)", measured.worst_target_floor),
        *(
            (f"{name}, as a multiple of the first", x)
            for name, x in measured.floor_multiples.items()
        ),
    ]
    if floors := [row for row in floors if row[1]]:
        title = f"Floors on the calls to the oracle, at ε = {measured.epsilon:g}"
        blocks.append(Table("floors", title, ("for", "value"), floors))
    if full:
        blocks += _geometry_chart(measured, eta)
    return Document(
        "measure", measured.name, measured.seed, blocks, [measured.advice], measured.notes
    )


def _geometry_chart(measured: Measurement, eta: str) -> Iterator[Chart]:
    curves = measured.curves()
    if not len(curves.radii):
        return
    span = [float(min(curves.radii)), float(max(curves.radii))]
    series = []
    for color, (name, radii, masses, peak, height) in enumerate(
        [
            ("P[DIS(B(h*, r))] / r", curves.radii, curves.dis_masses, "θ", measured.theta),
            (f"Φ(B(h*, r), {eta}) / r", curves.phi_radii, curves.phis, f"σ({eta})", measured.sigma),
        ]
    ):
        ratios = [mass / radius for mass, radius in zip(masses, radii, strict=True)]
        series.append(Series(name, list(radii), ratios, color))
        series.append(Series(f"{peak} = {number(height, 4)}", span, [height] * 2, color, "dashed"))
    title = "θ and σ are the peaks of these curves"
    yield Chart("coefficients", title, "radius r", "mass / r", series, log_x=True)
