"""Read comparisons: chains, lists such as `a, b > 0`, types, and what implies what."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from lark import Token

from properties.formulas.exact import rational
from properties.formulas.expressions import INF, ONE, Call, Expression, Name, Relation
from properties.formulas.parsing.grammar import Node, extent, kind_of, sole
from properties.formulas.parsing.products import is_bracket
from properties.formulas.parsing.reader import STRAY_COMMA, Reader
from properties.formulas.parsing.source import Source

Joined = Sequence[tuple[str, Node]]
"""Clauses, each with the word or the sign that stands before it."""
_ROW = "\\\\"


@dataclass(frozen=True)
class Comparison:
    """Its operator may also be ≲, ≳, ≍ or :=, and its sides may hold O(…)."""

    relation: Relation
    source: Source
    at: int


@dataclass
class Conditions:
    comparisons: list[Comparison] = field(default_factory=list)
    types: dict[Expression, str] = field(default_factory=dict)
    """For each variable that is given a set of its own: real, integer, or empty for its usual."""
    subjects: list[Expression] = field(default_factory=list)
    """The variables that the clauses are about."""


@dataclass(frozen=True)
class Link:
    """One comparison that a statement asserts, under its premises."""

    comparison: Comparison
    premises: tuple[Comparison, ...]


def joined(text: Node) -> Joined:
    parts = text.children if kind_of(text.children[0]) == "JOIN" else ["", *text.children]
    return [
        (str(join), _unwrapped(clause))
        for join, clause in zip(parts[::2], parts[1::2], strict=True)
    ]


def _unwrapped(clause: Node) -> Node:
    """A whole comparison may stand in brackets."""
    while is_bracket(group := sole(clause)) and len(inner := group.children[1].children) == 1:
        if len(inner[0].children) == 1:
            break
        clause = inner[0]
    return clause


def is_variable(value: Expression) -> bool:
    return isinstance(value, Name) or (isinstance(value, Call) and value.function.endswith("_"))


def read_conditions(reader: Reader, clauses: Joined, found: Conditions | None = None) -> Conditions:
    found, waiting, before = found or Conditions(), list[Expression](), list[Comparison]()
    for position, (join, clause) in enumerate(clauses):
        if position and join not in (",", "and", "if"):
            reader.fail(clause, f"a condition cannot follow `{join}`: join conditions with `and`")
        first, *rest = clause.children
        subject = reader.formula(first)
        if not rest:
            if not is_variable(subject):
                reader.source.fail(
                    "expected a comparison with <=, <, >=, > or ==", extent(first)[1]
                )
            waiting.append(subject)
            continue
        kind = str(rest.pop(0)) if kind_of(rest[0]) == "TYPE" else None
        if (waiting or kind or rest[0] == "in") and not is_variable(subject):
            reader.fail(first, "expected the name of a variable")
        if join == "," and before and not waiting and rest:
            _check_list(reader, before[-1], subject, rest, clauses[position - 1][1], clause)
        before = []
        for each in (*waiting, subject):
            own, before = _comparisons(reader, each, rest)
            found.comparisons += before
            if kind or own is not None:
                found.types[each] = kind or own or ""
            sides = [each, *(comparison.relation.right for comparison in before)]
            found.subjects += [side for side in sides if is_variable(side)][:1]
        waiting = []
    found.subjects += waiting
    return found


def _check_list(
    reader: Reader, last: Comparison, subject: Expression, rest: list[Node], one: Node, other: Node
) -> None:
    """0 < a, b < 1 may bound both names on both sides."""
    before = last.relation
    is_shared = is_variable(before.right) and is_variable(subject) and len(one.children) == 3
    if is_shared and not before.left.names and before.operator[0] == rest[0][0] in "<>":
        left, right = reader.text(one), reader.text(other)
        low, high = reader.text(*one.children[:2]), reader.text(rest[0], rest[-1])
        both = f"{left} {high} and {low} {right}"
        reader.source.ask(extent(other)[0], both, f"{left} and {right}")


def _comparisons(
    reader: Reader, subject: Expression, rest: list[Node]
) -> tuple[str | None, list[Comparison]]:
    """The chain that starts with a value, and the type that an interval gives it."""
    operators: list[Token] = rest[::2]
    if operators != ["in"] or not is_bracket(interval := sole(rest[1])):
        sides = [subject, *map(reader.formula, rest[1::2])]
        return None, [
            Comparison(Relation(left, str(operator), right), reader.source, extent(operator)[0])
            for operator, (left, right) in zip(operators, pairwise(sides), strict=True)
        ]
    opening, text, closing = interval.children
    ends, kind = [reader.formula(end) for end in reader.arguments(text)], ""
    if len(ends) == 1 and opening + closing == "[]":
        ends, kind = [ONE, *ends], "integer"
    elif len(ends) != 2 or opening not in "([":
        reader.fail(interval, "expected an interval, such as (0, 1]")
    elif (high := rational(ends[1])) is not None and high <= 1:
        kind = "real"
    relations = (
        Relation(subject, ">=" if opening == "[" else ">", ends[0]),
        Relation(subject, "<=" if closing == "]" else "<", ends[1]),
    )
    at = extent(interval)[0]
    return kind, [Comparison(r, reader.source, at) for r in relations if r.right not in (INF, -INF)]


def read_statement(reader: Reader, text: Node) -> tuple[list[Link], Conditions]:
    """What it asserts, and the conditions that stand before or after all of that."""
    clauses, conditions = list(joined(text)), Conditions()
    joins = [join for join, _ in clauses]
    if joins[0] == "if":
        ends = [at for at, join in enumerate(joins) if join in (":", "=>")][:1]
        ends = ends or [at for at, join in enumerate(joins) if join == ","][-1:]
        if not ends:
            reader.fail(text, "these conditions need a claim after them, as in `if …, then …`")
        if joins[ends[0]] == ",":
            _check_commas(reader, clauses[: ends[0]])
        read_conditions(reader, clauses[: ends[0]], conditions)
        clauses = clauses[ends[0] :]
    later = (at for at in range(1, len(clauses)) if _starts_conditions(reader, clauses, at))
    cut = next(later, len(clauses))
    _check_nothing_follows(reader, clauses[cut:])
    if cut < len(clauses) and clauses[cut][0] == ",":
        _check_commas(reader, clauses[cut:])
    read_conditions(reader, clauses[cut:], conditions)
    clauses = clauses[:cut]
    arrows = [at for at in range(1, cut) if clauses[at][0] in ("=>", "<=>")]
    if len(arrows) > 1:
        reader.fail(clauses[arrows[1]][1], "a statement has one implication: make two claims")
    if not arrows:
        return [Link(c, ()) for c in _asserted(reader, clauses)], conditions
    before, after = clauses[: arrows[0]], clauses[arrows[0] :]
    last, first = before[-1][1], after[0][1]
    if _ROW not in reader.text(last, first) and _ROW in reader.text(before[0][1], last):
        reader.fail(last, "the rows above may be premises, or claims: make two claims")
    if after[0][0] == "=>":
        read_conditions(reader, before, conditions)
        return [Link(c, ()) for c in _asserted(reader, after)], conditions
    left, right = (tuple(_asserted(reader, side)) for side in (before, after))
    return [*(Link(c, left) for c in right), *(Link(c, right) for c in left)], conditions


def _starts_conditions(reader: Reader, clauses: Joined, at: int) -> bool:
    """After a comma, only the range of a variable is plainly a condition."""
    if clauses[at][0] != "," or any(join in ("=>", "<=>") for join, _ in clauses[at:]):
        return clauses[at][0] == "if"
    clause = clauses[at][1]
    first, *rest = clause.children
    start = extent(first)[0]
    if re.fullmatch(r"\d,\d\d\d", reader.source.bare[start - 2 : start + 3]) or (
        not rest and kind_of(sole(first)) == "NUMBER"
    ):
        reader.source.fail(STRAY_COMMA, start - 1)
    if not _is_range(reader, clause):
        text = reader.text(clause)
        reader.source.ask(start, f"… if {text}", f"… and {text}")
    return True


def _is_range(reader: Reader, clause: Node) -> bool:
    rest = clause.children[1:]
    if not rest or kind_of(rest[0]) == "TYPE" or rest[0] == "in":
        return True
    varying = [side for side in map(reader.formula, clause.children[::2]) if side.names]
    return len(varying) == 1 and is_variable(varying[0])


def _check_nothing_follows(reader: Reader, conditions: Joined) -> None:
    """A further step or claim among the closing conditions would be assumed, and not checked."""
    for at, (join, clause) in enumerate(conditions):
        is_further = at > 0 and join != "if" and not _is_range(reader, clause)
        has_own = any(later == "if" for later, _ in conditions[at + 1 : at + 2])
        if _ROW in reader.text(conditions[0][1] if is_further else clause, clause) or (
            is_further and has_own
        ):
            reader.fail(
                clause,
                "a claim may go on here, after a condition: put all the conditions last and in "
                "one row, or make two claims",
            )


def _check_commas(reader: Reader, conditions: Joined) -> None:
    """Where only commas part the conditions from the claim, each must bound one variable."""
    join, last = conditions[-1]
    if conditions[0][0] == join == "," and len(last.children) == 1:
        reader.fail(last, "this may qualify the claim: write it as a comparison, or leave it out")
    for join, clause in conditions[1:]:
        if join == "," and not _is_range(reader, clause):
            sides = [reader.formula(side) for side in clause.children[::2]]
            if not any(is_variable(x) and sum(x in s.walk() for s in sides) == 1 for x in sides):
                reader.fail(
                    clause,
                    "this may be a condition or a claim: join conditions, and claims, with `and`",
                )


def _asserted(reader: Reader, clauses: Joined) -> Iterator[Comparison]:
    for position, (join, clause) in enumerate(clauses):
        first, *rest = clause.children
        if position and join != "and":
            reader.fail(clause, f"a claim cannot follow `{join}`: join claims with `and`")
        subject = reader.formula(first)
        if not rest or kind_of(rest[0]) == "TYPE":
            reader.source.fail("expected a comparison with <=, <, >=, > or ==", extent(first)[1])
        rising = [operator for operator in rest[::2] if operator[0] in "<≲"]
        falling = [operator for operator in rest[::2] if operator[0] in ">≳"]
        if rising and falling:
            turn = max(rising[0], falling[0], key=extent)
            reader.fail(turn, "the chain turns round here: write `and` or `if` between its parts")
        yield from _comparisons(reader, subject, rest)[1]
