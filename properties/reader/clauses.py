"""Read the clauses of a condition, and note which names stand under "for all"."""

import re
from collections.abc import Sequence
from itertools import pairwise

from lark import Token

from properties.logic.problems import as_relation
from properties.logic.terms import Name, Relation, Term, conjuncts
from properties.reader.conditions import (
    Comparison,
    Conditions,
    is_variable,
)
from properties.reader.descriptions import after_words
from properties.reader.dots import DOTS
from properties.reader.events import relation_of_events
from properties.reader.formulas import Reader
from properties.reader.grammar import Node, extent, is_bracket, kind_of, sole
from properties.reader.intervals import membership
from properties.reader.lists import check_list, in_order, with_list

Joined = Sequence[tuple[str, Node]]
"""Clauses, each with the word or the sign that stands before it."""
EXISTS = "∃ ranges only over a set: hide a constant in O(…), or find it with --best"
_FOR = re.compile(r"\b(for|whenever)\W*$")
_IF = re.compile(r"\b(if|when)\W*$")
_FOR_ALL = re.compile(r"(for\s+(all|every|each|any)|forall|∀)(\W|\\q?quad)*(\w+\W*)?$")


def read_conditions(
    reader: Reader, clauses: Joined, found: Conditions | None = None, is_assumed: bool = False
) -> Conditions:
    found, waiting, before = found or Conditions(), list[Term](), list[Comparison]()
    if reader.sets and (whole := over_a_set(reader, clauses, is_assumed)):
        found.comparisons.append(whole)
        return found
    is_universal = is_ranged = False
    for position, (join, clause) in enumerate(clauses):
        if join == "if":
            words = reader.source.bare[: extent(clause)[0]]
            is_universal, is_ranged = bool(_FOR_ALL.search(words)), bool(_FOR.search(words))
            if position and (is_universal or is_ranged or _IF.search(words)):
                _check_qualified(reader, clauses, position, found, bool(_IF.search(words)))
        elif not waiting and (is_universal or is_ranged):
            goes_on = join != ":" and is_range(reader, clause)
            is_universal, is_ranged = is_universal and goes_on, is_ranged and goes_on
        if reader.sets and (about_sets := _about_sets(reader, clauses, position)) is not None:
            found.comparisons += about_sets
            if is_universal:
                name = str(sole(clause.children[0]))
                reader.scope.universal.setdefault(reader.source, set()).add(name)
            continue
        if join == "exists":
            reader.fail(clause, EXISTS)
        if join == "or":
            reader.fail(clause, "`or` cannot join conditions: make one claim for each case")
        is_body = join == ":" and reader.source in reader.scope.universal
        if position and join not in (",", "and", "if") and not is_body:
            reader.fail(clause, f"a condition cannot follow `{join}`: join conditions with `and`")
        if of_events := relation_of_events(reader, clause):
            found.comparisons.append(Comparison(of_events, reader.source, extent(clause)[0]))
            continue
        first, *rest = clause.children
        subject = _subject(reader, first, rest)
        if not rest:
            if not is_variable(subject):
                reader.source.fail(
                    "expected a comparison with <=, <, >=, > or ==", extent(first)[1]
                )
            waiting.append(subject)
            if is_universal:
                reader.scope.universal.setdefault(reader.source, set()).add(str(subject))
                is_body = any(later == ":" for later, _ in clauses[position + 1 : position + 2])
                found.subjects, waiting = (
                    found.subjects + waiting * is_body,
                    waiting * (not is_body),
                )
            continue
        subjects = with_list(reader, [*waiting, subject], before, first, found)
        is_shared = DOTS not in waiting and clauses[position - len(waiting)][0] == ","
        if before and is_shared:
            one = clauses[position - len(waiting) - 1][1]
            check_list(reader, before[-1], subject, rest, one, clause)
        _check_subject(reader, subject, clause, is_listed=bool(waiting))
        rest = after_words(reader, subjects, rest, found, extent(first)[0])
        for each in subjects:
            before, named = _note_chain(reader, each, rest, clause, found)
            if is_universal or (is_ranged and is_assumed):
                under = reader.scope.universal if is_universal else reader.scope.ranged
                under.setdefault(reader.source, set()).update(map(str, named))
                reader.scope.guards.update((c.source, c.at) for c in before)
        waiting = []
    if waiting and not is_universal and clauses[-len(waiting)][0] in (",", "and"):
        reader.fail(clauses[-1][1], "nothing is said of this name: give it a condition of its own")
    found.subjects += waiting
    return found


def _check_subject(reader: Reader, subject: Term, clause: Node, *, is_listed: bool) -> None:
    """Only a variable has a type or a law, or stands in a list."""
    first, following, *_ = clause.children
    if following == "~" and not is_variable(subject):
        reader.fail(following, "this sign has no exact meaning here: use ≤, ≲ or O(…)")
    if (is_listed or kind_of(following) == "TYPE") and not is_variable(subject):
        reader.fail(first, "expected the name of a variable")


def _note_chain(
    reader: Reader, subject: Term, rest: list[Node], clause: Node, found: Conditions
) -> tuple[list[Comparison], list[Term]]:
    """Its comparisons, and the variable that they are about, if there is one."""
    own, chain = comparisons_of(reader, subject, rest)
    chain = in_order(reader, chain, clause, found)
    found.comparisons += chain
    types = (str(p) for p in clause.children if kind_of(p) == "TYPE" and p in ("real", "integer"))
    if kind := next(types, own):
        found.types[subject] = "integer" if "integer" in (own, found.types.get(subject)) else kind
    sides = [subject, *(comparison.relation.right for comparison in chain)]
    sides += [side.parts[0] for side in sides if getattr(side, "function", "") == "abs"]
    found.subjects += (named := [side for side in sides if is_variable(side)][:1])
    return chain, named


def _check_qualified(
    reader: Reader, clauses: Joined, at: int, found: Conditions, is_conditional: bool
) -> None:
    """Refuse a condition on the condition before it, where it would be assumed outright."""
    before, clause = clauses[at - 1][1], clauses[at][1]
    words = [part for part in before.children if kind_of(part) == "TYPE"]
    if words and str(sole(before.children[0])) in reader.scope.unknown:
        reader.fail(clause, f"say where it is {words[-1]} with `on`, as in: on [0, 1]")
    has_values = any(
        c.relation.calls("apply", "entry", *reader.scope.functions)
        for c in found.comparisons
        if c.source is reader.source
    )
    if is_conditional and not has_values and clauses[0][0] != "if":
        reader.fail(clause, "an assumption cannot be conditional: make one claim for each case")


def over_a_set(reader: Reader, clauses: Joined, is_whole: bool) -> Comparison | None:
    """A whole text under ∃, or an assumption under ∀, over a set."""
    assert reader.sets
    has_range = any(join == "exists" or (join == "if" and is_whole) for join, _ in clauses)
    if not has_range or not any(
        reader.sets.relations(c, c.children[0]) for _, c in clauses if c.children[1:2] == ["in"]
    ):
        return None
    return Comparison(
        as_relation(reader.sets.proposition(clauses)), reader.source, extent(clauses[0][1])[0]
    )


def _about_sets(reader: Reader, clauses: Joined, position: int) -> list[Comparison] | None:
    """What a clause says of sets. A lone name shares the relation of the end of its list."""
    assert reader.sets
    first = clauses[position][1].children[0]
    clause = next((c for _, c in clauses[position:] if len(c.children) > 1), clauses[position][1])
    if not (propositions := reader.sets.relations(clause, first)):
        return None
    is_definition = clause.children[1:2] in (["=="], [":="]) and len(propositions) == 1
    pair = (
        propositions[0].parts[0].parts
        if is_definition and len(conjuncts(propositions[0])) == 2
        else ()
    )
    if (
        pair
        and isinstance(pair[0], Name)
        and pair[0].name not in pair[1].names
        and all(getattr(part, "function", "") == "subset" for part in conjuncts(propositions[0]))
    ):
        return [Comparison(Relation(pair[0], ":=", pair[1]), reader.source, extent(first)[0])]
    parts = (part for proposition in propositions for part in conjuncts(proposition))
    return [Comparison(as_relation(part), reader.source, extent(first)[0]) for part in parts]


def _subject(reader: Reader, first: Node, rest: list[Node]) -> Term:
    """A function may stand with no argument where something is said of it."""
    is_described = not rest or kind_of(rest[0]) == "TYPE"
    known = {*reader.arities, *(reader.scope.kinds or ())}
    if is_described and kind_of(name := sole(first)) == "NAME" and name in known:
        reader.uses.setdefault(str(name), extent(name)[0])
        return Name(str(name))
    return reader.formula(first)


def comparisons_of(
    reader: Reader, subject: Term, rest: list[Node]
) -> tuple[str | None, list[Comparison]]:
    """The chain that starts with a value, and the type that an interval gives it."""
    operators: list[Token] = rest[::2]
    if operators != ["in"] or not is_bracket(sole(rest[1])):
        for operator in (o for o in operators if o in ("subset", "superset", "not in")):
            reader.fail(operator, "only sets of hypotheses and of points are in the language")
        for operator in (o for o in operators if o in ("~", "on", "by") or o.endswith("to")):
            reader.fail(operator, "this sign has no exact meaning here: use ≤, ≲, O(…) or a limit")
        sides = [subject, *map(reader.formula, rest[1::2])]
        return None, [
            Comparison(Relation(left, str(operator), right), reader.source, extent(operator)[0])
            for operator, (left, right) in zip(operators, pairwise(sides), strict=True)
        ]
    kind, relations = membership(reader, subject, rest[1])
    at = extent(rest[1])[0]
    return kind.replace("real", "interval"), [Comparison(r, reader.source, at) for r in relations]


def is_range(reader: Reader, clause: Node) -> bool:
    rest = clause.children[1:]
    if not rest or kind_of(rest[0]) == "TYPE" or rest[0] in ("in", "~", "subset", "superset"):
        return True
    varying = [side for side in map(reader.formula, clause.children[::2]) if side.names]
    return len(varying) == 1 and is_variable(varying[0])
