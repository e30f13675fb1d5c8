"""Evaluate a claim on one case: in floats to guide a search, and rigorously to decide."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

from properties.claims.claim import Claim
from properties.claims.computed.parameters import Parameters
from properties.core.tolerances import SOLVER_GAP
from properties.logic.intervals import Undefined
from properties.logic.problems import as_proposition, has_field_terms
from properties.logic.symbols import FIELD, NUMBER
from properties.logic.terms import ZERO, Call, Name, Number, Relation, Term
from properties.models.evaluation import PROBLEM
from properties.models.exact import Values, decide, enclose, show
from properties.models.floats import approximate, slack
from properties.models.points import written

NEAR = 10 * float(SOLVER_GAP)
"""Floats do not decide between two sides this close."""


class Truth(Enum):
    HOLDS = auto()
    FAILS = auto()
    OUTSIDE = auto()
    """An assumption is false, or has no value."""
    UNDEFINED = auto()
    UNKNOWN = auto()
    """The enclosures are too wide to tell."""


@dataclass(frozen=True)
class Evaluation:
    outcome: Truth
    """UNKNOWN stands for a tie."""
    score: float
    """Lower is nearer to a counterexample. Above 1, the assumptions are not met."""
    left: float = math.nan
    right: float = math.nan

    @property
    def sides(self) -> str:
        """The start of a sentence, or nothing where a side has no value."""
        known = not (math.isnan(self.left) or math.isnan(self.right))
        return f"{self.left:.6g} against {self.right:.6g} " if known else ""

    @property
    def looseness(self) -> tuple[bool, float]:
        """Orders readings from the tightest. Two sides that vanish are tight, but say nothing."""
        return not (self.left or self.right), round(self.score, 6)

    @property
    def ratio(self) -> float:
        """The least constant that an O would need here."""
        if not self.left > 0 or self.right == math.inf:
            return 0.0
        return self.left / self.right if self.right > 0 else math.inf


def computed_names(claim: Claim, *relations: Relation | Term) -> frozenset[str]:
    """The computed values and functions in these parts of a claim, or else in all of it."""
    terms = relations or (claim.relation, *claim.assumptions)
    parts = (part for term in terms for part in term.walk())
    computed = claim.subject.computed.keys() - claim.parameters.keys()
    return (
        frozenset(computed)
        .intersection(map(name_of, parts))
        .union([PROBLEM] * has_field_terms(*terms))
    )


def name_of(part: Term) -> str:
    """A name, or the function of a call."""
    return part.function if isinstance(part, Call) else part.name if isinstance(part, Name) else ""


def read(claim: Claim, values: Mapping[str, Any]) -> Evaluation:
    """In floats. Under O only a bound of zero fails, and the score falls as the ratio grows."""
    for position, assumption in enumerate(claim.assumptions):
        margin = float(slack(assumption, values))
        if not (margin >= -NEAR if assumption.admits(0) else margin > 0):
            missed = len(claim.assumptions) - position
            return Evaluation(Truth.OUTSIDE, 1 + missed - (-1 if math.isnan(margin) else margin))
    left = float(approximate(claim.relation.left, values))
    right = float(approximate(claim.relation.right, values))
    sides = Relation(Name("left"), claim.relation.operator, Name("right"))
    margin = float(slack(sides, {"left": left, "right": right}))
    if math.isnan(margin):
        return Evaluation(Truth.UNDEFINED, 2)
    if claim.hidden and (right > 0 or left <= 0):
        return Evaluation(Truth.HOLDS, -math.log1p(left / right) if left > 0 else 1, left, right)
    outcome = Truth.HOLDS if margin > NEAR else Truth.FAILS
    return Evaluation(Truth.UNKNOWN if abs(margin) <= NEAR else outcome, margin, left, right)


def judge(claim: Claim, values: Values) -> Truth:
    """Rigorously. Under O, no constant lifts a bound of zero above a positive left side."""
    try:
        admitted = [decide(assumption, values) for assumption in claim.assumptions]
    except Undefined:
        return Truth.OUTSIDE
    if False in admitted:
        return Truth.OUTSIDE
    left, right = claim.relation.left, claim.relation.right
    ways = [Relation(left, "<=", ZERO), Relation(right, ">", ZERO)]
    try:
        truths = [decide(way, values) for way in (ways if claim.hidden else [claim.relation])]
    except Undefined:
        return Truth.UNDEFINED
    if True in truths:
        return Truth.HOLDS
    return Truth.UNKNOWN if None in (*truths, *admitted) else Truth.FAILS


def as_floats(parameters: Parameters) -> dict[str, float]:
    return {name: float(value) for name, value in parameters.items()}


def describe_parameters(parameters: Parameters) -> str:
    return ", ".join(f"{name} = {written(Number(value))}" for name, value in parameters.items())


def describe_sides(claim: Claim, values: Values) -> str:
    """Both sides, with the digits that tell them apart, and the computed values inside them."""
    if as_proposition(claim.relation) != claim.relation:
        return "it is false"
    sides = claim.relation.left, claim.relation.right
    left, right = (enclose(side, values) for side in sides)
    digits = next((n for n in (6, 12, 24, 80) if show(left, n) != show(right, n)), 6)
    computed = computed_names(claim)
    inner = {
        str(part): part
        for part in claim.relation.outside_binders()
        if name_of(part) in computed
        or (part.parts and name_of(part) in FIELD and FIELD[name_of(part)].sort == NUMBER)
        if part not in sides and part.names <= {*values, *claim.members}
    }
    where = ", ".join(f"{text} = {show(enclose(part, values))}" for text, part in inner.items())
    return (
        f"the left side is {show(left, digits)} and the {'bound' if claim.hidden else 'right'} is "
        f"{show(right, digits)}{', as ' if where else ''}{where}"
    )
