"""Let each value of an unknown function vary freely, and join the values by straight lines.

No list of formulas holds every bounded or Lipschitz function. A claim that takes f at a few points
is about a few numbers, which refute it if the line through them is proved to meet the conditions.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import combinations, pairwise, product

from properties.claims.unknowns.functions import X, function_names, needs_slope, substituted
from properties.claims.unknowns.instance import Instance
from properties.logic.ranges import Range
from properties.logic.terms import (
    ZERO,
    Call,
    Lambda,
    Name,
    Relation,
    Term,
    call,
    chained,
    number,
    unused,
)
from properties.models.exact import rational, show
from properties.models.points import Constants
from properties.models.polynomials import Unsupported
from properties.tactics.prover import shows

_MOST_VALUES = 12
_TAILS = tuple(Lambda((X.name,), rise) for rise in (ZERO, X, X / (1 + 1000 * X)))
"""Beyond its points a function stays level, goes straight on, or goes on and soon levels off."""
Values = Mapping[Term, Name]
"""The parameter that stands for each value, such as f(x + 1)."""
Graph = Sequence[tuple[Fraction, Fraction]]


def with_free_values(instance: Instance) -> Instance:
    """Raises Unsupported if a function stands under a binder, inside another, or with its slope."""
    claim = instance.claim
    used = [v for term in (claim.relation, *claim.assumptions) for v in term.calls("apply")]
    described = [v for term in claim.general for v in term.calls("apply")]
    names = sorted({str(value.parts[0]) for value in (*used, *described)})
    points = list(dict.fromkeys(value.parts[1] for value in used))
    if (
        not 0 < len(names) * len(points) <= _MOST_VALUES
        or needs_slope(claim)
        or any(x.calls("apply") or not x.names <= claim.parameters.keys() for x in points)
    ):
        raise Unsupported
    values = {
        call("apply", Name(f), point): Name(unused(f"{f}_at_{k}", claim.parameters))
        for f, (k, point) in product(names, enumerate(points, 1))
    }
    one_value_each = [
        call("or", Relation(a.parts[1], "!=", b.parts[1]), Relation(a, "==", b))
        for a, b in combinations(values, 2)
        if a.parts[0] == b.parts[0]
    ]
    at_points = [each for condition in claim.general for each in _at(condition, points)]
    parameters = {**claim.parameters, **{value.name: Range() for value in values.values()}}
    general = (*at_points, *one_value_each)
    plain = replace(instance, claim=replace(claim, parameters=parameters, general=general))
    found = plain.changed(lambda term: term.replaced(values))
    if found.claim.general or function_names(found.claim):
        raise Unsupported
    return replace(
        found.solved(value.name for value in values.values()),
        saved=instance.saved | {"interpolated": True},
        words=(*instance.words, partial(_described, values)),
        own=instance.own.union(value.name for value in values.values()),
        continues=lambda at: instance.continues(at) and _can_be_joined(claim.general, values, at),
    )


def _at(condition: Term, points: Sequence[Term]) -> Iterator[Term]:
    """What a condition on all points says of these."""
    if isinstance(condition, Call) and condition.function == "all":
        for point in points:
            yield from _at(condition.binder(point), points)
    else:
        yield condition


def _graphs(values: Values, at: Constants) -> dict[str, Graph]:
    """Each function's points in order, with its values. Empty if one of these is irrational."""
    graphs = dict[str, set[tuple[Fraction, Fraction]]]()
    for value, parameter in values.items():
        x, y = (rational(term.substitute(at)) for term in (value.parts[1], parameter))
        if x is None or y is None:
            return {}
        graphs.setdefault(str(value.parts[0]), set()).add((x, y))
    return {name: sorted(graph) for name, graph in graphs.items() if not name.endswith("'")}


def _can_be_joined(conditions: Sequence[Term], values: Values, at: Constants) -> bool:
    graphs = _graphs(values, at)
    for tail in _TAILS if graphs else ():
        lines = {name: _through(graph, tail) for name, graph in graphs.items()}
        lines |= {f"{name}'": _slope(graph) for name, graph in graphs.items()}
        if all(shows(substituted(each.substitute(at), lines)) for each in conditions):
            return True
    return False


def _segments(graph: Graph) -> list[tuple[Fraction, Fraction, Term]]:
    """The ends and the slope of each."""
    return [(a, b, number((v - u) / (b - a))) for (a, u), (b, v) in pairwise(graph)]


def _through(graph: Graph, tail: Lambda) -> Term:
    segments = _segments(graph)
    parts = [m * (call("min", call("max", X, a), b) - a) for a, b, m in segments]
    if segments:
        (first, _, before), (_, last, after) = segments[0], segments[-1]
        parts += [-before * tail(call("max", number(first) - X, 0))]
        parts += [after * tail(call("max", X - last, 0))]
    return chained("+", [number(graph[0][1]), *parts])


def _slope(graph: Graph) -> Term:
    """That of a line which touches the function, if this is convex or concave."""
    segments = _segments(graph)
    slope = segments[0][2] if segments else ZERO
    for start, _, own in segments[1:]:
        slope = call("cases", Relation(X, "<", start), slope, own)
    return slope


def _described(values: Values, at: Constants) -> str:
    graphs = _graphs(values, at)
    known = [f"{f}({show(x)}) = {show(y)}" for f, graph in graphs.items() for x, y in graph]
    return ", ".join(known) + " and straight lines between" * (len(known) > len(graphs))
