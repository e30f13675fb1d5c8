"""Search a continuous family where a value has no closed form: only bounds can refute there."""

import math
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from fractions import Fraction
from functools import partial
from random import Random
from typing import Any

from impl import sphere_geometry
from properties.claims.claim import Claim, Context
from properties.claims.computed.evidence import Evidence, Observation, extremity
from properties.claims.computed.judging import (
    Evaluation,
    Truth,
    as_floats,
    computed_names,
    describe_parameters,
    describe_sides,
    judge,
    read,
)
from properties.claims.computed.parameters import Parameters, constants_of, draw_parameters, plainer
from properties.claims.computed.witness import claim_witness, not_reproduced
from properties.claims.continuous import sphere_bounds
from properties.core.results import Result, Verdict
from properties.core.seeds import derive_seed
from properties.logic.intervals import Imprecise, bounds
from properties.logic.terms import Term
from properties.models.enclosures import Bounds, claim_values, float_function
from properties.models.exact import enclose
from spec import continuous

MODERATE = 1000
POINTS = 120
ENCLOSED_POINTS = 20
"""On the sphere, how many suspects get bounds on Φ or σ, which take a tenth of a second."""


def search(claim: Claim, context: Context) -> Result:
    evidence, names = Evidence(claim, MODERATE), computed_names(claim)
    enclosed = 0
    for point in _points(claim, context):
        if claim.over == "sphere":
            reading = read(claim, sphere_floats(int(point["d"]), names) | as_floats(point))
        else:
            reading = _worst_reading(claim, point)
        observation = Observation(
            reading, extremity(point.values()), partial(_describe, point, reading)
        )
        outcome = reading.outcome
        # Floats hold a tie to be an equality. Bounds on θ alone are sharp, and may know better.
        is_tie = outcome is Truth.UNKNOWN and claim.over == "sphere"
        is_cheap = claim.over != "sphere" or names == {"theta"}
        if is_tie and claim.relation.admits(0):
            outcome = Truth.HOLDS
        if outcome in (Truth.FAILS, Truth.UNKNOWN) or (is_tie and is_cheap):
            enclosed += not is_cheap
            bounded = _judge(claim, point) if enclosed <= ENCLOSED_POINTS else Truth.UNKNOWN
            if bounded is Truth.FAILS:
                return recheck(claim, _plainest(claim, point))
            if outcome is not Truth.HOLDS:
                outcome = bounded
        if outcome is Truth.UNKNOWN:
            evidence.unconfirmed = evidence.unconfirmed or observation
        evidence.add(outcome, observation)
    if undefined := evidence.undefined:
        return claim.result(Verdict.UNDECIDED, f"a side is undefined {undefined.describe()}")
    return evidence.result("the ends of the ranges, and random points at scales down to 1e-60")


def recheck(claim: Claim, point: Parameters) -> Result:
    if (outcome := _judge(claim, point)) is not Truth.FAILS:
        return not_reproduced(claim, outcome)
    evidence = f"at {describe_parameters(point)} {describe_sides(claim, _enclosures(claim, point))}"
    return claim.result(Verdict.REFUTED, evidence, claim_witness(claim, point))


def sphere_floats(d: int, names: frozenset[str]) -> dict[str, Any]:
    values = {
        "theta": sphere_geometry.disagreement_coefficient(d),
        "dis": float_function(partial(sphere_geometry.disagreement_mass, d)),
        "phi": float_function(partial(sphere_geometry.minimum_abstention, d)),
        "sigma": float_function(partial(sphere_geometry.confidence_coefficient, d)),
    }
    return {name: values[name] for name in names}


def sphere_enclosures(d: int) -> dict[str, Any]:
    functions = {name: partial(getattr(sphere_bounds, name), d) for name in ("dis", "phi", "sigma")}
    return claim_values({"theta": sphere_bounds.theta(d), **functions})


def _points(claim: Claim, context: Context) -> Iterator[Parameters]:
    rng, seen = Random(derive_seed(context.seed, claim.id)), set()
    usable = [given for given in claim.assumptions if not computed_names(claim, given)]
    landmarks = [*constants_of(claim), *map(Fraction, ("3", "10", "1000", "1/10", "1/100"))]
    is_quick = computed_names(claim) <= {"theta", "dis"}
    for _ in range(math.ceil(POINTS * context.effort * (4 if is_quick else 1))):
        point = draw_parameters(claim.parameters, usable, landmarks, rng)
        if point is not None and (key := tuple(point.values())) not in seen:
            seen.add(key)
            yield point


def _worst_reading(claim: Claim, point: Parameters) -> Evaluation:
    """Intervals have only bounds. An O is held to the worst sides that these allow."""
    if not claim.hidden:
        return Evaluation(Truth.UNKNOWN, 0)

    def end(side: Term, upper: bool, unknown: float) -> float:
        with suppress(ArithmeticError):
            value = enclose(side, _enclosures(claim, point))
            if (bound := value if isinstance(value, float) else bounds(value)[upper]) is not None:
                return float(bound)
        return unknown

    left, right = claim.relation.left, claim.relation.right
    return Evaluation(Truth.UNKNOWN, 0, end(left, True, math.inf), end(right, False, 0))


def _judge(claim: Claim, point: Parameters) -> Truth:
    return judge(claim, _enclosures(claim, point))


def _enclosures(claim: Claim, point: Parameters) -> dict[str, Any]:
    if claim.over == "sphere":
        return sphere_enclosures(int(point["d"])) | dict(point)
    return claim_values(_interval_functions(point["start"], point["width"])) | dict(point)


def _interval_functions(start: Fraction, width: Fraction) -> Mapping[str, Callable[..., Bounds]]:
    def phi(r: Fraction, eta: Fraction) -> Bounds:
        low, high = continuous.interval_abstention_bounds(start, width, r, eta)
        return Fraction(low.p, low.q), Fraction(high.p, high.q)

    def sigma(eta: Fraction) -> Bounds:
        """From below by a few radii. From above, Φ ≤ P[DIS] − 2η, and Φ = 0 up to r = η."""
        radii = {min(start, 1 - start - width, width / 2), width + 2 * eta, width * 1001 / 1000}
        radii = {min(r, Fraction(1)) for r in (*radii, width + 8 * eta, Fraction(1)) if r > 0}
        least = max(phi(r, eta)[0] / r for r in radii)
        if not (floor := max(min(width, Fraction(1, 4)), eta)):
            raise Imprecise
        return least, max(Fraction(0), 1 - 2 * eta) / floor

    return {"phi": phi, "sigma": sigma}


def _plainest(claim: Claim, point: Parameters) -> Parameters:
    for name, allowed in claim.parameters.items():
        options = ({**point, name: value} for value in plainer(point[name]) if value in allowed)
        point = next((p for p in options if _judge(claim, p) is Truth.FAILS), point)
    return point


def _describe(point: Parameters, reading: Evaluation) -> str:
    return f"{reading.sides}at {describe_parameters(point)}"
