"""Find one simple condition under which a refuted claim is proved."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import permutations

from properties.claims.claim import Claim, Context
from properties.claims.numbers.explicit import Audit
from properties.claims.numbers.hidden import audit_of
from properties.core.results import Result
from properties.logic.terms import Name, Relation, number
from properties.models.exact import PRECISIONS, decide, rational
from properties.models.points import Point, as_constants
from properties.models.sampling import holds

POINTS, ATTEMPTS = 80, 3
_INTEGERS = tuple(
    map(Fraction, (*range(-1, 33), 40, 50, 64, 100, 200, 300, 500, 1000, 10**4, 10**6))
)
_SIZES = "0 1e-3 1e-2 1/10 1/5 1/4 1/3 1/2 2/3 3/4 9/10 1 3/2 2 3 4 5 10 100 1000"
_REALS = tuple(sign * Fraction(text) for text in _SIZES.split() for sign in (1, -1))
_SIGNS = {"<=": "≤", ">=": "≥"}


def sufficient_condition(claim: Claim, result: Result, context: Context) -> str:
    """The widest of those that the points tried do not contradict, or else the empty text."""
    audit = audit_of(claim, context)
    witness = _saved_point(audit, result)
    if witness is None or claim.hidden:
        return ""
    spans = audit.domain.parameters
    lines = [{**witness, name: x} for name in spans for x in _grid(audit, name)]
    truths: list[tuple[Point, bool]] = []
    for point in (witness, *lines, *audit.draw(POINTS)):
        with suppress(ArithmeticError):
            is_inside = audit.judge.contains(as_constants(point))
            if is_inside and (truth := decide(audit.goal, point, PRECISIONS[:1])) is not None:
                truths.append((point, truth))
    failures = [witness, *(point for point, truth in truths if not truth)]
    conditions = [
        c for c in _conditions(audit, witness) if not any(holds(c, point) for point in failures)
    ]
    kept = {c: sum(holds(c, point) for point, _ in truths) for c in conditions}
    conditions = sorted((c for c in conditions if kept[c] > 1), key=lambda c: -kept[c])
    for attempt in range(ATTEMPTS):
        if not conditions:
            break
        condition = conditions.pop(0)
        domain = claim.domain.given(condition)
        mended = replace(claim, parameters=domain.parameters, assumptions=domain.assumptions)
        trial = audit_of(mended, context)
        if refutation := trial.searched(closely=not audit.is_slow):
            if (failure := _saved_point(trial, refutation)) is not None:
                conditions = [c for c in conditions if not holds(c, failure)]
        elif trial.is_inhabited() and trial.any_proof(thorough=not (attempt or audit.is_slow)):
            sign = _SIGNS.get(condition.operator, condition.operator)
            return f"it holds for {condition.left} {sign} {condition.right}, which is proved"
        else:
            # A nearby bound on the same side would fare no better.
            side = condition.left, condition.operator[0]
            conditions = [c for c in conditions if (c.left, c.operator[0]) != side]
    return ""


def _saved_point(audit: Audit, result: Result) -> Point | None:
    if not result.witness or "values" not in result.witness:
        return None
    values = {name: rational(x) for name, x in audit.read(result.witness, "values").items()}
    point = {name: x for name, x in values.items() if x is not None}
    return point if len(point) == len(values) else None


def _grid(audit: Audit, name: str) -> list[Fraction]:
    span = audit.domain.parameters[name]
    return [x for x in dict.fromkeys(_INTEGERS if span.integer else _REALS) if x in span]


def _conditions(audit: Audit, witness: Point) -> Iterator[Relation]:
    names = sorted(audit.domain.parameters)
    for name in names:
        span = audit.domain.parameters[name]
        for x in _grid(audit, name):
            for operator in (
                ">=",
                "<=",
                *((">", "<") if x in (0, 1, witness[name]) and not span.integer else ()),
            ):
                part = span.narrowed(operator, x)
                if part.low is None or (part.low != part.high and not part.is_empty):
                    yield Relation(Name(name), operator, number(x))
    assumed = [assumption.ascending for assumption in audit.domain.assumptions]
    for a, b in permutations(map(Name, names), 2):
        if Relation(a, "<=", b) not in assumed:
            yield Relation(a, ">=", b)
