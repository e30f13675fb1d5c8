"""Part a statement into the comparisons that it asserts, and their conditions."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from properties.logic.problems import as_relation
from properties.logic.terms import Relation, call
from properties.reader.clauses import (
    EXISTS,
    Joined,
    comparisons_of,
    is_range,
    over_a_set,
    read_conditions,
)
from properties.reader.conditions import Comparison, Conditions, is_variable
from properties.reader.formulas import STRAY_COMMA, Reader
from properties.reader.grammar import Node, extent, joined, kind_of, sole

_ROW = "\\\\"


@dataclass(frozen=True)
class Link:
    """One comparison that a statement asserts, under its premises."""

    comparison: Comparison
    premises: tuple[Comparison, ...]


def read_statement(reader: Reader, text: Node) -> tuple[list[Link], Conditions]:
    """What it asserts, and the conditions that stand before or after all of that."""
    clauses, conditions = list(joined(text)), Conditions()
    joins = [join for join, _ in clauses]
    if joins[0] == "exists" or (joins[-1] == "exists" and "if" not in joins):
        whole = reader.sets and over_a_set(reader, clauses, False)
        return [Link(whole or reader.fail(text, EXISTS), ())], conditions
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
    closing, further = clauses[cut:], _second_claims(reader, clauses[cut:])
    if closing and closing[0][0] == closing[-1][0] == "," and len(closing[-1][1].children) == 1:
        reader.fail(
            closing[-1][1], "this may qualify the claim: write it as a comparison, or leave it out"
        )
    read_conditions(reader, [c for at, c in enumerate(closing) if at not in further], conditions)
    clauses = [*clauses[:cut], *(("and", closing[at][1]) for at in further)]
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
    text = reader.text(clause)
    return is_range(reader, clause) or reader.source.takes_second(
        start, f"… and {text}", f"… if {text}"
    )


def _second_claims(reader: Reader, conditions: Joined) -> list[int]:
    """The places among the closing conditions at which, this time, a further claim stands."""
    found = []
    for at, (join, clause) in enumerate(conditions):
        start = extent(clause)[0]
        before = reader.source.bare[extent(conditions[at - 1][1])[1] : start] if at else ""
        if join == "if" or "," not in before or is_range(reader, clause):
            continue
        sides = [reader.formula(side) for side in clause.children[::2]]
        is_bound = any(is_variable(x) and sum(x in s.walk() for s in sides) == 1 for x in sides)
        is_plain = all(getattr(p, "function", "+") in "+-*/" for s in sides for p in s.walk())
        is_listed = is_plain and conditions[0][0] == "if" and (join == "," or at > 1)
        text = reader.text(clause)
        if not (is_bound or is_listed) and reader.source.takes_second(
            start, f"… and {text} with no comma", f"{text} as a claim of its own"
        ):
            found.append(at)
    return found


def _check_nothing_follows(reader: Reader, conditions: Joined) -> None:
    """A further step or claim among the closing conditions would be assumed, and not checked."""
    for at, (join, clause) in enumerate(conditions):
        is_further = at > 0 and join != "if" and not is_range(reader, clause)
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
    for join, clause in conditions[1:]:
        if join == "," and not is_range(reader, clause):
            sides = [reader.formula(side) for side in clause.children[::2]]
            if not any(is_variable(x) and sum(x in s.walk() for s in sides) == 1 for x in sides):
                reader.fail(
                    clause,
                    "this may be a condition or a claim: join conditions, and claims, with `and`",
                )


def _asserted(reader: Reader, clauses: Joined) -> Iterator[Comparison]:
    for position, (join, clause) in enumerate(clauses):
        first, *rest = clause.children
        if position and join not in ("and", ","):
            reader.fail(clause, f"a claim cannot follow `{join}`: join claims with `and`")
        if reader.sets and (about_sets := reader.sets.relations(clause)):
            places = [extent(sign)[0] for sign in rest[::2]] or [extent(first)[0]]
            yield from (
                Comparison(as_relation(p), reader.source, at)
                for p, at in zip(about_sets, places, strict=False)
            )
            continue
        subject = reader.formula(first)
        if not rest or kind_of(rest[0]) == "TYPE":
            reader.source.fail("expected a comparison with <=, <, >=, > or ==", extent(first)[1])
        rising = [operator for operator in rest[::2] if operator[0] in "<≲"]
        falling = [operator for operator in rest[::2] if operator[0] in ">≳"]
        if rising and falling:
            turn = max(rising[0], falling[0], key=extent)
            reader.fail(turn, "the chain turns round here: write `and` or `if` between its parts")
        kind, comparisons = comparisons_of(reader, subject, rest)
        yield from comparisons
        if kind == "integer":
            whole = Relation(subject, "==", call("floor", subject))
            yield Comparison(whole, reader.source, extent(rest[1])[0])
