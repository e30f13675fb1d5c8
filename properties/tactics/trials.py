"""Try a goal at a few points. This only saves the work of a hopeless proof."""

from contextlib import suppress
from functools import lru_cache
from itertools import islice
from random import Random

from properties.logic.ranges import Range
from properties.logic.terms import Relation, Term
from properties.models.domains import Domain
from properties.models.exact import PRECISIONS, decide
from properties.models.points import Point
from properties.models.sampling import samples
from properties.tactics.context import Context, check_time, opaque_parts

_POINTS, _PATIENCE = 10, 8


def is_plausible(goal: Term, context: Context) -> bool:
    check_time()
    facts = tuple(theorem.conclusion for theorem in context.about(goal))
    if not goal.names or any(any(opaque_parts(term)) for term in (goal, *facts)):
        return True
    names = tuple(sorted(goal.names.union(*(fact.names for fact in facts))))
    for point in _points(names, facts, context.integers.intersection(names)):
        with suppress(ArithmeticError):
            if decide(goal, point, PRECISIONS[:1]) is False:
                return False
    return True


@lru_cache(maxsize=500)
def _points(
    names: tuple[str, ...], facts: tuple[Term, ...], integers: frozenset[str]
) -> list[Point]:
    comparisons = [fact for fact in facts if isinstance(fact, Relation)]
    domain = Domain({name: Range(integer=name in integers) for name in names}).given(*comparisons)
    if any(span.is_empty for span in domain.parameters.values()):
        return []
    drawn = samples(domain.parameters, domain.assumptions, Random(0), patience=_PATIENCE, widest=3)
    others = [fact for fact in facts if fact not in comparisons]
    return [
        point for point in islice(drawn, _POINTS) if all(_holds(fact, point) for fact in others)
    ]


def _holds(fact: Term, point: Point) -> bool:
    with suppress(ArithmeticError):
        return bool(decide(fact, point, PRECISIONS[:1]))
    return False
