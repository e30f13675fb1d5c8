"""Read a set of numbers: an interval, a run of integers, or a list."""

from itertools import pairwise
from typing import Any

from properties.logic.terms import (
    INF,
    ONE,
    Relation,
    Term,
    chained,
)
from properties.models.exact import rational
from properties.reader.dots import DOTS
from properties.reader.grammar import (
    Node,
    is_bracket,
    sole,
)


def membership(reader: Any, subject: Term, node: Node) -> tuple[str, list[Relation]]:
    """The type that a set gives its member, and the comparisons that it stands for."""
    if not is_bracket(group := sole(node)):
        reader.fail(
            node,
            "expected an interval, such as (0, 1]. A set with a name is not in the language",
        )
    opening, text, closing = group.children
    ends, kind = [reader.formula(end) for end in reader.arguments(text)], "real"
    if opening == "\\{" and DOTS in ends:
        listed, rest = ends[: ends.index(DOTS)], ends[ends.index(DOTS) + 1 :]
        if not listed or any(rational(b - a) != 1 for a, b in pairwise(listed)) or rest[1:]:
            reader.fail(group, "expected consecutive integers, such as {1, …, n}")
        ends, kind = [listed[0], *(rest or [INF])], "integer"
    elif opening == "\\{":
        values = [value for end in ends if (value := rational(end)) is not None]
        is_known = len(values) == len(ends)
        kind = "integer" if is_known and not any(value % 1 for value in values) else "real"
        bounds = (
            [Relation(subject, ">=", min(values)), Relation(subject, "<=", max(values))]
            if is_known
            else []
        )
        is_full = kind == "integer" and max(values) - min(values) + 1 == len({*values})
        return kind, bounds + [Relation(chained("*", [subject - end for end in ends]), "==", 0)] * (
            not is_full
        )
    elif len(ends) == 1 and opening + closing == "[]":
        ends, kind = [ONE, *ends], "integer"
    elif len(ends) != 2 or opening not in "([":
        reader.fail(group, "expected an interval, such as (0, 1]")
    relations = (
        Relation(subject, ">" if opening == "(" else ">=", ends[0]),
        Relation(subject, "<" if closing == ")" else "<=", ends[1]),
    )
    return kind, [relation for relation in relations if relation.right not in (INF, -INF)]
