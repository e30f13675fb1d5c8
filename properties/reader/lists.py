"""Read a list of names, such as X_1, …, X_n, and a chain with dots."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from properties.logic.terms import Relation, Term, call
from properties.models.exact import rational
from properties.reader.conditions import (
    INDEX,
    Comparison,
    Conditions,
    is_variable,
    stem_of,
)
from properties.reader.dots import DOTS
from properties.reader.formulas import Reader
from properties.reader.grammar import Node, extent, kind_of


def with_list(
    reader: Reader, names: list[Term], before: Sequence[Comparison], node: Node, found: Conditions
) -> list[Term]:
    """The subjects. In 0 ≤ x_1, …, x_n ≤ 1 the list starts inside the comparison before it."""
    first = before[-1].relation.right if before and DOTS in names else DOTS
    if not (is_variable(first) and first.parts and stem_of(first) == stem_of(names[-1])):
        return _listed(reader, names, node, found)
    subjects, low = _listed(reader, [first, *names], node, found), before[-1]
    bound = Relation(low.relation.left, low.relation.operator, subjects[0])
    found.comparisons[found.comparisons.index(low)] = replace(low, relation=bound)
    return subjects


def _listed(reader: Reader, subjects: list[Term], node: Node, found: Conditions) -> list[Term]:
    """X_1, …, X_n is the one subject X_i."""
    if DOTS not in subjects:
        return subjects
    entries = [subject for subject in subjects if subject != DOTS]
    if (
        subjects[-2] != DOTS
        or subjects[0] == DOTS
        or not all(e.parts for e in entries)
        or len({*map(stem_of, entries)}) > 1
    ):
        reader.fail(node, "expected a list such as X_1, …, X_n")
    if any(rational(b.parts[1] - a.parts[1]) != 1 for a, b in pairwise(entries[:-1])):
        reader.fail(node, "expected consecutive terms, such as X_1, X_2, …, X_n")
    found.lengths[stem_of(entries[0])] = entries[0].parts[1], entries[-1].parts[1]
    return [call("entry", entries[0].parts[0], INDEX)]


def in_order(
    reader: Reader, chain: list[Comparison], node: Node, found: Conditions
) -> list[Comparison]:
    """a_1 ≥ a_2 ≥ … ≥ a_n is the one comparison a_i ≥ a_{i+1}."""
    sides = [side for c in chain[:1] for side in c.relation.parts[:1]]
    sides += [c.relation.right for c in chain]
    if DOTS not in sides[1:-1]:
        return chain
    stop = sides.index(DOTS) + 1
    start = next(at for at, side in enumerate(sides) if stem_of(side) == stem_of(sides[stop]))
    (term,) = _listed(reader, sides[start : stop + 1] if start < stop else [DOTS] * 2, node, found)
    signs = {c.relation.operator for c in chain[start:stop]}
    if len(signs) > 1:
        reader.fail(node, "the comparisons around these dots differ")
    step = Relation(term, signs.pop(), term.substitute({INDEX.name: INDEX + 1}))
    return [*chain[:start], replace(chain[start], relation=step), *chain[stop:]]


def check_list(
    reader: Reader, last: Comparison, subject: Term, rest: list[Node], one: Node, other: Node
) -> None:
    """0 < a, b < 1 may bound both names on both sides."""
    before, rest = last.relation, [part for part in rest if kind_of(part) != "TYPE"]
    is_shared = is_variable(before.right) and is_variable(subject) and len(one.children) == 3
    if is_shared and rest and not before.left.names and before.operator[0] == rest[0][0] in "<>":
        left, right = reader.text(one), reader.text(other)
        low, high = reader.text(*one.children[:2]), reader.text(rest[0], rest[-1])
        both = f"{left} {high} and {low} {right}"
        reader.source.ask(extent(other)[0], both, f"{left} and {right}")
