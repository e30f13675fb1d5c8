"""Read what stands under and over a sum, an integral, a limit, a maximum or a supremum."""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any

from lark import Token

from properties.logic.ranges import PARAMETERS
from properties.logic.symbols import within
from properties.logic.terms import (
    INF,
    INFINITIES,
    ONE,
    TRUE,
    Lambda,
    Name,
    Relation,
    Term,
    call,
    conjunction,
    number,
)
from properties.models.exact import rational
from properties.reader.grammar import Node, extent, is_bracket, joined, kind_of, sole
from properties.reader.intervals import membership

LENGTH = Name("#length")
"""The last index of a sum with no limits. The sequences in it will settle that."""
SIDE = Name("#side")
"""1 or −1, in a limit from both sides. Each side becomes a step of its own."""
_LIMITS = r"write the limits as in \sum_{k=1}^{n}, \sum_{k \ge 1} or \sum_{1 \le k \le n}"
_COUNTERS = frozenset("ijkmn")

Build = Callable[[Name, Term], Term]
"""Gives the whole, from the bound name and the term after the operator."""


def operator_of(reader: Any, item: Node) -> tuple[Node, Build]:
    """The name that it binds, and how to build its value."""
    head = item.children[0]
    kind, *words = head.split()
    if words:
        counter = Token("NAME", words[0], head.start_pos, end_pos=head.end_pos)
        if kind == "derivative":
            return counter, lambda x, body: _derivative(body, x, int(words[1]))
        low, high = _ends_of_integral(reader, item)
        return counter, lambda x, body: reader.bound("integral", x, body, low, high)
    if kind == "limit":
        return _limit(reader, item)
    if kind in ("union", "intersection"):
        reader.fail(item, "a union or an intersection of events stands inside a probability")
    if kind in ("argmin", "argmax"):
        reader.fail(item, "a minimiser is not in the language")
    if kind in ("sum", "prod"):
        counter, first, last = limits(reader, item)
        return counter, lambda k, body: reader.bound(kind, k, body, first, last)
    return _extreme(reader, item, kind in ("max", "sup"))


def _derivative(body: Term, x: Name, order: int) -> Term:
    return (
        body
        if not order
        else _derivative(call("derivative", Lambda((x.name,), body), x), x, order - 1)
    )


def _script(reader: Any, script: Node) -> Term:
    _, *signs, atom = script.children
    value: Term = reader.signed(signs, reader.atom(atom))
    return value


def _ends_of_integral(reader: Any, item: Node) -> tuple[Term, Term]:
    scripts = {script.children[0].type: script for script in item.children[1:]}
    if scripts.keys() != {"SUB", "POWER"}:
        reader.fail(
            item, r"an integral has two ends, as in \int_0^1. One over a set is not in the language"
        )
    return _script(reader, scripts["SUB"]), _script(reader, scripts["POWER"])


def _limit(reader: Any, item: Node) -> tuple[Node, Build]:
    below, above = reader.subscript_of(item)
    parts = (
        below.children[1].children[0].children if below is not None and is_bracket(below) else []
    )
    if above or len(parts) != 3 or not parts[1].endswith("to"):
        reader.fail(item, r"write a limit as in \lim_{n \to \infty}")
    place, side = reader.side(parts[2]), {"down to": ONE, "up to": -ONE}.get(parts[1], SIDE)
    if side == SIDE and sole(parts[0]) in ("epsilon", "delta") and rational(place) == 0:
        side = ONE

    def build(x: Name, body: Term) -> Term:
        if any(x.name in entry.names for entry in body.entries):
            reader.fail(item, "the limit of a sequence with no formula is not in the language")
        near = (x if place == INF else -x) if place in INFINITIES else place + side / x
        return reader.bound("limit", x, body.substitute({x.name: near}))  # type: ignore[no-any-return]

    return parts[0], build


def limits(reader: Any, item: Node) -> tuple[Node, Term, Term]:
    """The index of a sum, and its first and last value."""
    below, above = reader.subscript_of(item)
    if below is not None and reader.label(below).isalpha() and not above:
        return sole(below.children[1]) if is_bracket(below) else below, ONE, LENGTH
    if below is None or not is_bracket(below) or len(below.children[1].children) > 1:
        reader.fail(item, _LIMITS)
    return limits_in(reader, below.children[1].children[0], above)


def limits_in(reader: Any, item: Node, above: Sequence[Node] = ()) -> tuple[Node, Term, Term]:
    """The same, from a clause such as 1 ≤ k ≤ n and the script above it."""
    parts = item.children
    operators, sides = parts[1::2], parts[::2]
    if not operators and kind_of(sole(item)) == "NAME" and not above:
        return item, ONE, LENGTH
    if parts[1:] == ["integer", ">", *parts[3:4]] and sole(parts[3]) == "0" and not above:
        return parts[0], ONE, INF
    if any(kind_of(operator) != "RELATION" for operator in operators) or len(above) > 1:
        reader.fail(item, _LIMITS)

    def limit(side: Node, operator: str, step: int) -> Term:
        value: Term = reader.side(side)
        if "=" in operator:
            return value
        if not value.is_integer(reader.indices):
            value = call("floor" if step > 0 else "ceil", value)
        beside = value + 1 if step > 0 else value - 1
        return beside if (known := rational(beside)) is None else number(known)

    if operators == ["=="] and above and len(above[0].children) == 2:
        return sides[0], reader.side(sides[1]), reader.atom(above[0].children[1])
    if operators in ([">="], [">"]) and not above:
        return sides[0], limit(sides[1], operators[0], 1), INF
    if operators in (["<="], ["<"]) and not above and kind_of(sole(sides[0])) == "NAME":
        if (end := str(sole(sides[1]))) in (
            "i",
            "j",
            *"kl" * (operators == ["<"]),
        ) and end not in reader.indices:
            reader.fail(
                item, "this may be a sum over pairs: write one sum, with its limits, for each index"
            )
        start = not _starts_at_one(reader) and reader.source.takes_second(
            0, f"1 <= {reader.text(sides[0])}", f"0 <= {reader.text(sides[0])}"
        )
        return sides[0], number(not start), limit(sides[1], operators[0], -1)
    if len(operators) == 2 and {*operators} <= {"<=", "<"} and not above:
        return sides[1], limit(sides[0], operators[0], 1), limit(sides[2], operators[1], -1)
    if operators == ["in"] and not above:
        kind, bounds = membership(reader, LENGTH, sides[1])
        if kind == "integer" and len(bounds) <= 2:
            return sides[0], bounds[0].right, bounds[1].right if bounds[1:] else INF
    reader.fail(item, _LIMITS)
    raise AssertionError


def _starts_at_one(reader: Any) -> bool:
    """Whether the claim has sequences, and shows their first index to be 1."""
    texts = " ".join(source.text for source in reader.scope.uses)
    firsts = {*re.findall(r"(?:_\{?|[ijkt]\s*=\s*)([01])(?![\d.])", texts)}
    return bool(reader.scope.sequences) and firsts == {"1"}


def _extreme(reader: Any, item: Node, is_largest: bool) -> tuple[Node, Build]:
    """Over an index it is a maximum. Over the reals it is a supremum, however it is spelled."""
    below, above = reader.subscript_of(item)
    if below is None:
        reader.fail(item, "say over what it ranges, as in sup_{x > 0}")
    clauses = joined(below.children[1]) if is_bracket(below) else []
    parts = clauses[0][1].children if clauses else [below]
    is_between = len(parts) == 5 and kind_of(parts[1]) == "RELATION"
    counter = parts[2] if is_between else parts[0]
    if len(parts) == 3 and kind_of(sole(counter)) != "NAME":
        counter = parts[2]
    if kind_of(sole(counter)) != "NAME" or any(
        join == "," and len(parts) == 1 for join, _ in clauses
    ):
        reader.fail(
            item, "a supremum over several variables, or over a set, is not in the language"
        )

    def build(x: Name, body: Term) -> Term:
        is_index = any(x.name in entry.names for entry in body.entries)
        is_listed = parts[1:2] == ["in"] and membership(reader, x, parts[2])[0] == "integer"
        if len(parts) == 3 and x.name not in body.names and str(sole(parts[2])) in body.names:
            reader.fail(item, "write the variable first, as in sup_{x >= a}")
        is_counter = not is_index and not is_listed and _is_counter(reader, item, x, parts)
        has_end = is_between or (parts[1:2] in (["<="], ["<"]) and counter is parts[0])
        if is_index or above or is_listed or (is_counter and has_end):
            _, first, last = limits(reader, item)
            if last != INF:
                return reader.bound("maximum" if is_largest else "minimum", x, body, first, last)  # type: ignore[no-any-return]
        conditions = [call("integer", x)] if is_index or is_counter else []
        conditions += [_condition(reader, clause, x) for _, clause in clauses]
        if conditions == [call("integer", x), TRUE] or (conditions and not clauses):
            conditions.append(within(x, 1, INF))
        elif conditions in ([], [TRUE]) and x.name in PARAMETERS and "real" not in parts:
            span = PARAMETERS[x.name]
            if reader.source.takes_second(extent(item)[0], f"{x} in R", span.describe(x.name)):
                conditions += span.relations(x.name)
        whole = call(
            "sup",
            *(
                Lambda((x.name,), t)
                for t in (body if is_largest else -body, conjunction(*conditions))
            ),
        )
        return whole if is_largest else -whole

    return counter, build


def _is_counter(reader: Any, item: Node, x: Name, parts: list[Node]) -> bool:
    """Whether it is an integer. A t with t ≥ 1, or a k with k > 0, may be one or not."""
    if "real" in parts or not (
        x.name in _COUNTERS or (x.name in PARAMETERS and PARAMETERS[x.name].integer)
    ):
        return False
    signs, readings = parts[1::2], (f"{x} in an interval", f"{x} in {{1, …, n}}")
    if x.name not in _COUNTERS:
        is_open = bool(signs) and all(sign in ("<=", ">=") for sign in signs)
        return is_open and bool(reader.source.takes_second(extent(item)[0], *readings))
    ends = [str(sole(side)) for side in parts[::2]]
    is_open = signs == ["in"] or (ends[::2] == ["0", "1"]) or (signs == [">"] and ends[1] == "0")
    return not (is_open and reader.source.takes_second(extent(item)[0], f"{x} in Z", f"{x} real"))


def _condition(reader: Any, clause: Node, x: Name) -> Term:
    first, *rest = clause.children
    kinds = [part for part in rest if kind_of(part) == "TYPE"]
    rest = rest[len(kinds) :]
    typed = [call("integer", x)] * ("integer" in kinds)
    if rest[:1] == ["in"]:
        kind, bounds = membership(reader, reader.side(first), rest[1])
        return conjunction(*[call("integer", x)] * (kind == "integer"), *bounds)
    sides = [reader.side(side) for side in (first, *rest[1::2])]
    if any(sign not in ("<", "<=", ">", ">=", "!=") for sign in rest[::2]):
        reader.fail(clause, "expected a range, such as x > 0")
    return conjunction(
        *typed,
        *(Relation(a, str(s), b) for s, (a, b) in zip(rest[::2], pairwise(sides), strict=True)),
    )
