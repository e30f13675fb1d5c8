"""Find the general term of a sum or a product that is written with dots."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from properties.logic.terms import (
    INF,
    ZERO,
    Call,
    Lambda,
    Name,
    Number,
    Relation,
    Term,
    call,
    number,
    unused,
)
from properties.models.evaluation import rational
from properties.models.polynomials import tidied
from properties.reader.grammar import Node

DOTS = Name("…")


@dataclass(frozen=True)
class Progression:
    function: Lambda
    first: Term
    last: Term
    before: int
    """How many of the terms written before the dots it covers."""
    after: int

    def is_whole(self, before: Sequence[Term]) -> bool:
        """Whether it has several terms, and leaves out none before it that looks like its own."""
        left_out = before[: -self.before][-1:]
        is_like = any(term.names == before[-1].names for term in left_out)
        length = rational(self.last - self.first) if self.last != INF else None
        return not is_like and (length is None or length > 0)


def with_dots(
    reader: Any, binder: str, signs: list[str], values: list[Term], node: Node
) -> tuple[list[str], list[Term]]:
    """The same terms, with one binder in the place of the dots and the terms around them."""
    at, plain = values.index(DOTS), "*" if binder == "prod" else signs[0]
    start = next((i + 1 for i in range(at, -1, -1) if i and signs[i] != plain), 0)
    stop = next((i for i in range(at + 1, len(values)) if signs[i] != plain), len(values))
    has_terms = start < at and (stop > at + 1 or stop == len(values)) and values.count(DOTS) == 1
    found = progressions(values[start:at], values[at + 1 : stop]) if has_terms else []
    if len(found) != 1 or not found[0].is_whole(values[start:at]):
        reader.fail(node, r"the dots do not show the general term: write it with \sum or \prod")
    (run,) = found
    start, stop = at - run.before, at + 1 + run.after
    whole = call(binder, run.function, run.first, run.last)
    return [*signs[: start + 1], *signs[stop:]], [*values[:start], whole, *values[stop:]]


def progressions(before: Sequence[Term], after: Sequence[Term]) -> list[Progression]:
    """The readings that cover most of the written terms. More than one is an ambiguity."""
    k = Name(unused("i", frozenset().union(*(term.names for term in (*before, *after)))))
    found: dict[object, Progression] = {}
    for function, start, stop, step in _candidates(before, after, k):
        covered = [
            next(
                (n for n, term in enumerate(terms) if not _same(function(place + way * n), term)),
                len(terms),
            )
            for terms, place, way in ((before[::-1], start, -step), (after, stop, step))
        ]
        if covered[0] and (
            covered[1] or (not after and covered[0] > 2 - bool(function.calls("entry")))
        ):
            ends = [
                _plain(start - step * (covered[0] - 1)),
                stop if stop == INF else _plain(stop + step * (covered[1] - 1)),
            ]
            first, last = ends[::step]
            found.setdefault(
                _plain(function(start + step)), Progression(function, first, last, *covered)
            )
    most = max((p.before + p.after for p in found.values()), default=0)
    return [p for p in found.values() if p.before + p.after == most]


def _candidates(
    before: Sequence[Term], after: Sequence[Term], k: Name
) -> Iterator[tuple[Lambda, Term, Term, int]]:
    """A general term, the index before the dots, the one after them, and the step."""
    model = after[0] if after else before[-1]
    places = (x for x in _numbers_in(model) if not (x.entries or isinstance(x, Relation)))
    for place in dict.fromkeys(places):
        function = Lambda((k.name,), model.replaced({place: k}))
        if not after:
            yield from [(function, place, INF, 1)] * isinstance(place, Number)
            continue
        heads = [part.parts[0] for part in model.calls("entry", "apply")]
        starts = [*map(number, range(-1, 6))] * bool(place.names) + _numbers_in(before[-1])
        for start in (s for s in dict.fromkeys(starts) if place not in heads and s not in heads):
            if _same(function(start), before[-1]) and not (
                place == model and (model.entries or start.entries)
            ):
                is_down = len(before) > 1 and _same(function(start + 1), before[-2])
                yield (
                    function,
                    start,
                    place,
                    -1
                    if is_down
                    or (start.names and not place.names)
                    or (rational(start - place) or 0) > 0
                    else 1,
                )


def _numbers_in(term: Term) -> list[Term]:
    """Its parts, also inside P and E, but under no other binder."""
    parts = [part for part in term.outside_binders() if not isinstance(part, Lambda)]
    means = (part for part in parts if isinstance(part, Call) and part.function == "E")
    return parts + [x for mean in means for x in _numbers_in(mean.binder.body)]


def _plain(term: Term) -> Term:
    """With its indices, exponents and constant parts worked out."""

    def worked_out(part: Term) -> Term:
        if not isinstance(part, Lambda) and (value := rational(part)) is not None:
            return number(value)
        if isinstance(part, Call) and part.function not in ("+", "-", "*", "/", "neg"):
            return call(
                part.function, *(x if isinstance(x, Lambda) else tidied(x) for x in part.parts)
            )
        return part

    with suppress(ArithmeticError):
        return tidied(term.rewrite(worked_out))
    return term


def _same(one: Term, other: Term) -> bool:
    return _plain(one - other) == ZERO
