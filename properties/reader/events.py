"""Read probabilities, expectations, indicators and cases: the formulas that hold comparisons."""

from collections.abc import Sequence
from itertools import pairwise, permutations
from typing import Any

from properties.logic.terms import (
    ONE,
    SIGNS,
    TRUE,
    Call,
    Name,
    Relation,
    Term,
    bind,
    call,
    conjunction,
    expectation,
    negation,
    probability,
)
from properties.reader.dots import DOTS, with_dots
from properties.reader.grammar import Node, extent, is_bracket, joined, kind_of, sole, tokens_of
from properties.reader.intervals import membership
from properties.reader.operators import limits, limits_in
from properties.reader.spelling import LAWS

Clauses = Sequence[tuple[str, Node]]
SEVERAL_LAWS = (
    "expectations over different laws are not in the language: give each law a variable of its own"
)
_GIVEN_A_VARIABLE = "conditioning on a random variable, as for a martingale, is not in the language"


def of_events(reader: Any, name: str, group: Node) -> Term:
    """The value of Pr, Mean, indicator or cases at what stands in a bracket."""
    clauses = joined(group.children[1])
    if name == "cases":
        if [join for join, _ in clauses[-2:]] != [",", ","]:
            reader.fail(group, "write cases(condition, value, otherwise)")
        return call(
            "cases", proposition(reader, clauses[:-2]), *(_value(reader, [c]) for c in clauses[-2:])
        )
    cut = next((at for at, (join, _) in enumerate(clauses) if join == "given"), len(clauses))
    own, given = clauses[:cut], clauses[cut:]
    if any(len(c.children) == 1 and not _is_event(reader, c) for _, c in given):
        reader.fail(given[0][1], _GIVEN_A_VARIABLE)
    if name == "Mean" and any(t in ("Mean", "Pr") for _, c in own for t in tokens_of(c)):
        _check_tower(reader, own[0][1])
    if name == "indicator":
        return call("indicator", proposition(reader, clauses))
    condition = proposition(reader, given) if given else TRUE
    if name == "Pr":
        value: Term = probability(conjunction(proposition(reader, own), condition))
    else:
        inside = _value(reader, own)
        value = expectation(inside * call("indicator", condition) if given else inside)
    return value / probability(condition) if given else value


def _check_tower(reader: Any, clause: Node) -> None:
    """In E[E[X | B]], B is a random variable, since given an event the outer E would do nothing."""
    tokens = list(tokens_of(clause))
    if "given" in tokens and tokens[0] in ("Mean", "Pr") and kind_of(sole(clause)) == "run":
        reader.fail(clause, _GIVEN_A_VARIABLE)


def drawn_in(reader: Any, subscript: Node) -> None:
    """Under P or E stands what is random, and perhaps its law."""
    clauses = joined(subscript.children[1]) if is_bracket(subscript) else [("", subscript)]
    names, is_named = set[str](), False
    for _, clause in clauses:
        has_law = kind_of(clause) == "clause" and clause.children[1:2] == ["~"]
        if has_law and next(tokens_of(clause.children[2])) in LAWS:
            reader.scope.laws.append((reader, clause))
            is_named = True
        drawn = clause.children[0] if kind_of(clause) == "clause" else clause
        names.update(str(t) for t in tokens_of(drawn) if t.type == "NAME")
    text = "".join(t for t in tokens_of(subscript) if t not in "{}")
    for other, drawn in reader.scope.subscripts.items():
        if other != text and not (is_named and drawn.isdisjoint(names)):
            reader.fail(subscript, SEVERAL_LAWS)
    reader.scope.subscripts[text] = names
    reader.scope.random |= names


def _value(reader: Any, clauses: Clauses) -> Term:
    if len(clauses) != 1 or len(clauses[0][1].children) != 1:
        reader.fail(clauses[-1][1], "expected one formula here")
    value: Term = reader.side(clauses[0][1].children[0])
    return value


def _is_event(reader: Any, clause: Node) -> bool:
    """A lone X or ℱ after a bar is a variable or a σ-field."""
    first = next(t for t in tokens_of(clause) if t.type != "OPEN")
    return (
        first[0] in "ABCDE"
        or first in reader.scope.events
        or any(t.type == "RELATION" for t in tokens_of(clause))
    )


def proposition(reader: Any, clauses: Clauses) -> Term:
    """Comparisons and events, joined by commas, `and` and `or`."""
    joins = [join for join, _ in clauses]
    for at in (at for at, join in enumerate(joins) if join in ("if", "exists")):
        return _for_some_or_all(reader, clauses, at)
    if "or" in joins[1:] and "," in joins[1:]:
        reader.fail(clauses[-1][1], "beside a comma, put brackets around the events joined by `or`")
    ways: list[list[Term]] = [[]]
    for at, (join, clause) in enumerate(clauses):
        if at and join not in (",", "and", "or"):
            reader.fail(clause, "an event joins comparisons with `and` and `or`")
        if at and join == ",":
            _check_pair(reader, clauses[at - 1][1], clause)
        ways += [[]] * (join == "or" and at > 0)
        ways[-1] = [*ways[-1], _clause(reader, clause)]
    each = [conjunction(*way) for way in ways]
    return call("or", *each) if len(each) > 1 else each[0]


def _check_pair(reader: Any, one: Node, other: Node) -> None:
    """0 < X, Y < 1 may bound both on both sides."""
    parts = [*map(sole, one.children), *map(sole, other.children)]
    kinds = [kind_of(part) for part in parts]
    is_between = kinds == ["NUMBER", "RELATION", "NAME", "NAME", "RELATION", "NUMBER"]
    if is_between and parts[1][0] == parts[4][0] in "<>":
        low, sign, x, y, last, high = parts
        both = f"{low} {sign} {x} {last} {high} and {low} {sign} {y} {last} {high}"
        reader.source.ask(extent(other)[0], both, f"{reader.text(one)} and {reader.text(other)}")


def _for_some_or_all(reader: Any, clauses: Clauses, at: int) -> Term:
    """∃ i ≤ n: …, or … for all i ≤ n."""
    body = clauses[1:] if not at else clauses[:at]
    if not body or (at and at + 1 < len(clauses)):
        reader.fail(
            clauses[at][1], "expected one range of indices and an event, as in ∃ i ≤ n: X_i > t"
        )
    body = [("", body[0][1]), *body[1:]] if body[0][0] in (":", ",") else body
    counter, first, last = limits_in(reader, clauses[at][1])
    with reader.binding(counter) as index:
        each = proposition(reader, body)
    if not any(index.name in entry.names for entry in each.entries) and index.name not in "ijkmn":
        reader.fail(counter, "∃ and ∀ in an event range over an index, and not over reals")
    return _counted(index, each, first, last, is_union=clauses[at][0] == "exists")


def _counted(index: Name, each: Term, first: Term, last: Term, *, is_union: bool) -> Term:
    """Some of the events happen if the sum of their indicators is at least 1."""
    count = bind(
        "sum", index.name, call("indicator", each if is_union else negation(each)), first, last
    )
    return Relation(count, ">=" if is_union else "<", 1)


def relation_of_events(reader: Any, clause: Node) -> Relation | None:
    """A ⊆ B, A ∩ B = ∅ or A = {X > 0}, as a comparison of indicators."""
    tokens = list(tokens_of(clause))
    if len(clause.children) != 3 or not {"Pr", "Mean", "indicator"}.isdisjoint(tokens):
        return None
    left, sign, right = clause.children
    has_chance = any({"Pr", "Mean"} & {*source.tokens} for source in reader.scope.uses)
    has_event = any({t, t.partition("_")[0]} & reader.scope.events for t in tokens)
    is_inclusion = sign in ("subset", "superset") and has_chance and not reader.sets
    if not (is_inclusion or (has_event and sign in ("==", ":="))):
        return None
    one, other = (call("indicator", event(reader, side)) for side in (left, right))
    if sign in ("==", ":=") and kind_of(name := sole(left)) == "NAME" and not one.entries:
        return Relation(Name(str(name)), ":=", other)
    return Relation(one, {"subset": "<=", "superset": ">="}.get(sign, "=="), other)


def _clause(reader: Any, clause: Node) -> Term:
    first, *rest = clause.children
    if not rest:
        return event(reader, first)
    if rest[0] in ("in", "not in") and len(rest) == 2:
        kind, bounds = membership(reader, member := reader.side(first), rest[1])
        whole = [Relation(member, "==", call("floor", member))] * (kind == "integer")
        inside = conjunction(*bounds, *whole)
        return inside if rest[0] == "in" else negation(inside)
    for middle in (side for side in rest[1:-1:2] if kind_of(side) == "side"):
        advice = "write `and` or `or` between comparisons, and min(…, …) or max(…, …) of numbers"
        reader.fail(middle.children[1], f"this sign has two readings here: {advice}")
    if any(kind_of(sign) != "RELATION" or sign not in SIGNS for sign in rest[::2]):
        reader.fail(rest[0], "expected a comparison with <=, <, >=, >, == or !=")
    sides = [reader.side(side) for side in clause.children[::2]]
    return conjunction(
        *(
            Relation(a, str(sign), b)
            for sign, (a, b) in zip(rest[::2], pairwise(sides), strict=True)
        )
    )


def event(reader: Any, node: Node) -> Term:
    """A name, a bracket with comparisons, a complement, a union or an intersection."""
    node = sole(node) if kind_of(sole(node)) != "NAME" else node
    kind = kind_of(node)
    if kind == "side" and "…" in map(sole, node.children):
        return _with_dots(reader, node)
    if kind == "side":
        signs = {str(sign) for sign in node.children[1::2]}
        first, *others = (event(reader, part) for part in node.children[::2])
        if signs <= {"union", "max"}:
            return call("or", first, *others)
        if signs in ({"intersection"}, {"min"}, {"without"}):
            return conjunction(first, *(map(negation, others) if "without" in signs else others))
        if signs == {"either"} and len(others) == 1:
            ways = (conjunction(a, negation(b)) for a, b in permutations((first, *others)))
            return call("or", *ways)
        reader.fail(node, "put brackets around each union and each intersection")
    if is_bracket(node):
        return proposition(reader, joined(node.children[1]))
    while kind_of(node) in ("sum", "product", "run") and len(node.children) == 1:
        node = node.children[0]
    if kind_of(node) == "run" and len(node.children) == 2 and kind_of(node.children[0]) == "item":
        head, rest = node.children
        if sole(head) == "not":
            return negation(event(reader, rest))
        if head.children[0] in ("union", "intersection"):
            return _over_an_index(reader, head, rest)
    if kind_of(node) not in ("item", "NAME"):
        reader.fail(node, "expected an event, such as X > 0 or A")
    return _named_event(reader, node)


def _over_an_index(reader: Any, head: Node, rest: Node) -> Term:
    counter, first, last = limits(reader, head)
    with reader.binding(counter) as index:
        each = event(reader, rest)
    return _counted(index, each, first, last, is_union=head.children[0] == "union")


def _with_dots(reader: Any, node: Node) -> Term:
    """A_1 ∪ … ∪ A_n."""
    signs, parts = {str(sign) for sign in node.children[1::2]}, node.children[::2]
    values = [DOTS if sole(p) == "…" else call("indicator", event(reader, p)) for p in parts]
    _, (count, *others) = with_dots(reader, "sum", ["+"] * len(values), values, node)
    if others or signs not in ({"union"}, {"intersection"}):
        reader.fail(node, "put brackets around the events that the dots join")
    assert isinstance(count, Call)
    index, each = Name(count.binder.variables[0]), count.binder.body.parts[0]
    return _counted(index, each, count.parts[1], count.parts[2], is_union="union" in signs)


def _named_event(reader: Any, item: Node) -> Term:
    """An event A stands for its indicator, a random variable that is 0 or 1."""
    scripts = item.children[1:] if kind_of(item) == "item" else []
    if scripts and [str(t) for t in tokens_of(scripts[-1]) if t not in "{}"] in (
        ["^", "c"],
        ["^", "C"],
    ):
        inner = type(item)(item.data, item.children[:-1])
        return negation(event(reader, inner))
    value = reader.item(item) if kind_of(item) == "item" else reader.atom(item)
    name = value.parts[0] if isinstance(value, Call) and value.function == "entry" else value
    if not isinstance(name, Name):
        reader.fail(item, "expected an event, such as X > 0 or A")
    assert isinstance(name, Name)
    stem = str(name).removesuffix("_bar")
    if stem[0] in "UVWXYZ":
        reader.fail(item, f"expected an event: compare {stem} with something")
    if name.name in ("Omega", "empty"):
        return Relation(ONE, "==" if name.name == "Omega" else "!=", ONE)
    reader.scope.events.add(stem)
    reader.uses.setdefault(stem, 0)
    return Relation(
        value.substitute({str(name): Name(stem)}), "==" if stem == str(name) else "!=", ONE
    )


def by_cases(reader: Any, group: Node) -> Term:
    """The rows of a `cases`. Where no row applies it has no value."""
    rows: list[list[tuple[str, Node]]] = []
    for join, clause in joined(group.children[1]):
        rows += [[]] * (join == "row" or not rows)
        rows[-1] = [*rows[-1], ("" if join == "if" else join, clause)]
    value = call("/", 1, 0)
    for own, *condition in reversed(rows):
        if not condition:
            reader.fail(own[1], "each row of cases has a value and a condition")
        is_last = sole(condition[0][1]) == "otherwise"
        here = _value(reader, [own])
        value = here if is_last else call("cases", proposition(reader, condition), here, value)
    return value
