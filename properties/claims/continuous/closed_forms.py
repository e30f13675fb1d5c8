"""spec's closed forms as formulas of the claim language, for each part of a continuous family."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache, reduce
from typing import Any

import sympy

from properties.logic.terms import INF, ONE, PI, ZERO, Name, Term, call, number
from spec import continuous

RADIUS, GUARANTEE = Name("r#"), Name("eta#")
ARGUMENTS = {"dis": (RADIUS,), "phi": (RADIUS, GUARANTEE), "sigma": (GUARANTEE,)}
"""What stands for the arguments of a computed function, in its formula."""


@dataclass(frozen=True)
class Part:
    """The members of a family that share their formulas."""

    name: str
    where: tuple[str, str, int]
    """A parameter, a comparison and a bound."""
    exact: Mapping[str, Term]
    bounds: Mapping[str, tuple[Term, Term]] = field(default_factory=dict)
    """From below and from above, for what has no closed form."""


@cache
def parts_of(family: str) -> tuple[Part, ...]:
    return {"thresholds": _thresholds, "intervals": _intervals, "sphere": _sphere}[family]()


def from_sympy(form: Any) -> Term:
    if form.is_Rational:
        return number(Fraction(form.p, form.q))
    if form.is_Symbol:
        return Name(form.name)
    if isinstance(form, sympy.Piecewise):
        (inside, condition), (outside, _) = form.args
        step = call(
            "min", 1, call("max", 0, call("ceil", from_sympy(condition.gts - condition.lts)))
        )
        return from_sympy(outside) + step * (from_sympy(inside) - from_sympy(outside))
    if form.is_Atom:
        return {sympy.pi: PI, sympy.oo: INF}[form]
    parts = [from_sympy(argument) for argument in form.args]
    if form.is_Pow:
        return {-1: 1 / parts[0], sympy.S.Half: call("sqrt", parts[0])}[form.exp]
    operator = {sympy.Add: "+", sympy.Mul: "*", sympy.Min: "min", sympy.Max: "max"}[form.func]
    return reduce(lambda left, right: call(operator, left, right), parts)


_R, _ETA = sympy.symbols([RADIUS.name, GUARANTEE.name], real=True)
_SPARED = call("max", 0, 1 - 2 * GUARANTEE)


def _line(target: Any, vc: int) -> dict[str, Term]:
    theta = from_sympy(continuous.threshold_disagreement_coefficient())
    return {
        **{"theta": theta, "theta_sup": theta, "nu": ZERO, "vc": number(vc), "star": number(2)},
        "dis": from_sympy(continuous.threshold_disagreement_mass(target, _R)),
        "phi": from_sympy(continuous.threshold_minimum_abstention(target, _R, _ETA)),
        "sigma": from_sympy(continuous.threshold_confidence_coefficient(target, _ETA)),
    }


def _thresholds() -> tuple[Part, ...]:
    forms = _line(sympy.Symbol("target", real=True), vc=1)
    return (Part("an inner target", ("target", ">", 0), forms),)


def _intervals() -> tuple[Part, ...]:
    start, width = sympy.symbols("start width", positive=True)
    shared = {"theta_sup": INF, "nu": ZERO, "vc": number(2), "star": INF}
    theta = from_sympy(continuous.interval_disagreement_coefficient(width))
    dis = from_sympy(continuous.interval_disagreement_mass(start, width, _R))
    inner = {
        "phi": (ZERO, call("max", 0, dis - 2 * GUARANTEE)),
        "sigma": (_SPARED, theta * _SPARED),
    }
    empty = {"phi": (ZERO, _SPARED), "sigma": (_SPARED, INF)}
    return (
        Part("an inner target", ("width", ">", 0), shared | {"theta": theta, "dis": dis}, inner),
        Part("the empty target", ("width", "==", 0), shared | {"theta": INF, "dis": ONE}, empty),
    )


def _sphere() -> tuple[Part, ...]:
    low, high = map(from_sympy, continuous.sphere_coefficient_bounds(sympy.Symbol("d", real=True)))
    # P[DIS] is concave, from slope θ at 0 to 1 at r = 1/2, and diam − 2η ≤ Φ ≤ P[DIS] − 2η.
    dis = call("min", 1, 2 * RADIUS), call("min", 1, high * RADIUS)
    phi = [call("max", 0, region - 2 * GUARANTEE) for region in dis]
    bounds = {"theta": (low, high), "dis": dis, "phi": (phi[0], phi[1])}
    bounds["sigma"] = 2 * _SPARED, high * _SPARED
    exact = {"theta_sup": Name("theta"), "nu": ZERO, "vc": Name("d"), "star": INF}
    return (
        # On the circle the balls are those of a threshold in the middle of a line.
        Part("d = 2", ("d", "==", 2), _line(continuous.HALF, vc=2)),
        Part("d ≥ 3", ("d", ">=", 3), exact, bounds),
    )
