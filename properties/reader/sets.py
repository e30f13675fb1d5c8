"""Read hypotheses, points and sets of each, and what is said of them."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import pairwise, permutations
from typing import Any

from properties.logic.problems import BEST, EVERYTHING, equal_sets, is_empty
from properties.logic.terms import (
    SIGNS,
    TRUE,
    ZERO,
    Name,
    Relation,
    Term,
    bind,
    call,
    conjunction,
    negation,
)
from properties.problems.marks import HYPOTHESES, HYPOTHESIS, POINT, POINTS
from properties.reader.grammar import Node, is_bracket, joined, kind_of, opening_of, sole, tokens_of
from properties.reader.kinds import CONSTANTS, MEMBER_OF, SET_OF

Clauses = Sequence[tuple[str, Node]]


class Sets:
    """The part of a `Reader` that knows sets."""

    def __init__(self, reader: Any, kinds: dict[str, str]) -> None:
        self.reader, self.kinds = reader, kinds
        self._bound: dict[str, tuple[Term, str]] = {}

    @contextmanager
    def binding(self, names: dict[str, tuple[Term, str]]) -> Iterator[None]:
        outer, self._bound = self._bound, self._bound | names
        yield
        self._bound = outer

    def named(self, node: Node) -> tuple[Term, str] | None:
        """A lone name, perhaps with a subscript, if it is no number."""
        node = sole(node)
        name = str(node) if kind_of(node) == "NAME" else ""
        if (
            kind_of(node) == "item"
            and kind_of(node.children[0]) == "NAME"
            and len(node.children) == 2
        ):
            subscript = self.reader.subscript_of(node)[0]
            label = (
                "".join(t for t in tokens_of(subscript) if t not in "{}")
                if subscript is not None
                else ""
            )
            name = (
                f"{node.children[0]}_{label.replace('-', 'm').replace('+', 'p')}" if label else ""
            )
            if name and node.children[0] in self.kinds:
                self.kinds.setdefault(name, self.kinds[node.children[0]])
        if name in self._bound or name in CONSTANTS:
            return self._bound.get(name) or CONSTANTS[name]
        if name not in self.kinds:
            return None
        self.reader.uses.setdefault(name, 0)
        return Name(name), self.kinds[name]

    def member(self, node: Node, kind: str) -> Term:
        found = self.named(node)
        if found is None and kind == POINT and re.fullmatch(r"x(_\w+)?'*", str(sole(node))):
            found = Name(str(sole(node))), self.kinds.setdefault(str(sole(node)), POINT)
        if found is None or found[1] != kind:
            self.reader.fail(
                node,
                f"expected a {kind}" + (", such as h with h in H" if kind == HYPOTHESIS else ""),
            )
        return found[0]  # type: ignore[index]

    def set_of(self, node: Node, wanted: str = "") -> tuple[Term, str]:
        found = self.any_set(node)
        if found is None or (wanted and found[1] not in (wanted, "")):
            self.reader.fail(node, f"expected a {wanted or 'set'}")
        return found  # type: ignore[return-value]

    def any_set(self, node: Node) -> tuple[Term, str] | None:
        """A set and what it holds, or None for anything else. ∅ may hold either kind."""
        if named := self.named(node):
            return named if named[1] in (*MEMBER_OF, "") else None
        node = sole(node)
        if kind_of(node) == "side" and self.any_set(node.children[0]):
            signs, parts = (
                {*node.children[1::2]},
                [self.set_of(part) for part in node.children[::2]],
            )
            kinds = {kind for _, kind in parts} - {""}
            if "either" in signs and HYPOTHESES in kinds:
                self.reader.fail(node, "the class of disagreements H△H is not in the language")
            if signs == {"either"} and len(parts) == 2:
                halves = (call("without", a, b) for (a, _), (b, _) in permutations(parts))
                return call("union", *halves), POINTS
            if (
                len(signs) > 1
                or len(kinds) > 1
                or not signs <= {"union", "intersection", "without"}
            ):
                self.reader.fail(node, "put brackets around each operation, on sets of one kind")
            whole = parts[0][0]
            for part, _ in parts[1:]:
                whole = call(str(node.children[1]), whole, part)
            return whole, min(kinds, default="")
        if opening_of(node) == "\\{":
            return self._listed(joined(node.children[1]))
        if is_bracket(node) and len(node.children[1].children) == 1:
            return self.any_set(node.children[1])
        if (
            kind_of(node) == "run"
            and len(node.children) == 2
            and is_bracket(group := sole(node.children[1]))
        ):
            head = (
                str(sole(node.children[0]))
                if kind_of(sole(node.children[0])) == "NAME"
                else str(next(tokens_of(node)))
            )
            if head == "DIS":
                return call(
                    "DIS",
                    self.set_of(
                        group
                        if opening_of(group) == "\\{"
                        else self.reader.only(group.children[1]),
                        HYPOTHESES,
                    )[0],
                ), POINTS
            if (
                head in ("B", "B_cal", "B_D", "B_H")
                and len(parts := self.reader.arguments(group.children[1])) == 2
            ):
                return call(
                    "B", self.member(parts[0], HYPOTHESIS), self.reader.side(parts[1])
                ), HYPOTHESES
        return None

    def _listed(self, clauses: Clauses) -> tuple[Term, str] | None:
        """{h, g}, or {h ∈ V : …}."""
        first, *rest = clauses[0][1].children
        if len(clauses) == 1 or clauses[1][0] == ",":
            members = [self.named(clause) for _, clause in clauses]
            kinds = {member and member[1] for member in members}
            if kinds not in ({HYPOTHESIS}, {POINT}):
                return None
            z, same = Name("z'"), "same" if kinds == {HYPOTHESIS} else "same_point"
            ways = [call(same, z, member[0]) for member in members if member]
            return bind("set", z.name, call("or", *ways) if ways[1:] else ways[0]), SET_OF[
                str(kinds.pop())
            ]
        name = str(sole(first))
        whole, kind = (
            self.set_of(rest[1])
            if rest[:1] == ["in"]
            else (EVERYTHING, POINTS if name[0] in "xz" else HYPOTHESES)
        )
        with self.binding({name: (Name(name), MEMBER_OF[kind or HYPOTHESES])}):
            chosen = bind(
                "set",
                name,
                self.proposition(
                    [("", clauses[1][1]), *clauses[2:]]
                    if clauses[1][0] in (":", "given")
                    else clauses[1:]
                ),
            )
        return (chosen if whole == EVERYTHING else call("intersection", whole, chosen)), kind

    def _range(self, clauses: Clauses) -> tuple[list[str], Term, str, int] | None:
        """The names, the set and its kind in a leading `h, g ∈ V`, and its count of clauses."""
        for count, (_, clause) in enumerate(clauses, 1):
            first, *rest = clause.children
            if kind_of(sole(first)) != "NAME" or rest[:1] not in ([], ["in"]):
                return None
            if rest and (found := self.any_set(rest[1])):
                return (
                    [str(sole(c.children[0])) for _, c in clauses[:count]],
                    found[0],
                    found[1] or HYPOTHESES,
                    count,
                )
        return None

    def proposition(self, clauses: Clauses) -> Term:
        """Comparisons and relations of sets, joined by `and` and `or`, under ∀ and ∃."""
        for at, (join, _) in enumerate(clauses):
            if join in ("if", "exists") and (found := self._range(clauses[at:])):
                names, members, kind, count = found
                body = [
                    ("", clause) if n == 0 and own not in ("if", "exists") else (own, clause)
                    for n, (own, clause) in enumerate([*clauses[:at], *clauses[at + count :]])
                ]
                if not body:
                    self.reader.fail(clauses[at][1], "say what holds of these")
                with self.binding({name: (Name(name), MEMBER_OF[kind]) for name in names}):
                    value = self.proposition(body)
                for name in reversed(names):
                    chosen = bind("set", name, value)
                    value = (
                        call("subset", members, chosen)
                        if join == "if"
                        else negation(is_empty(call("intersection", members, chosen)))
                    )
                return value
        ways: list[list[Term]] = [[]]
        for at, (join, clause) in enumerate(clauses):
            if join == "=>":
                return call(
                    "=>",
                    self.proposition(clauses[:at]),
                    self.proposition([("", clause), *clauses[at + 1 :]]),
                )
            if join not in ("", ",", "and", "or"):
                self.reader.fail(clause, "expected a range, such as h in V, or `and`")
            ways += [[]] * (join == "or")
            ways[-1] = [*ways[-1], *(self.relations(clause) or self._comparisons(clause))]
        each = [conjunction(*way) for way in ways]
        return call("or", *each) if len(each) > 1 else each[0]

    def _comparisons(self, clause: Node) -> list[Term]:
        signs, sides = clause.children[1::2], clause.children[::2]
        if not signs or any(sign not in SIGNS for sign in signs):
            self.reader.fail(clause, "expected a comparison")
        values = [self.reader.side(side) for side in sides]
        return [
            Relation(a, str(sign), b) for sign, (a, b) in zip(signs, pairwise(values), strict=True)
        ]

    def relations(self, clause: Node, first: Node = None) -> list[Term]:
        """What a chain says of sets and their members. Nothing, if it compares numbers."""
        sides, signs = (
            [clause.children[0] if first is None else first, *clause.children[2::2]],
            clause.children[1::2],
        )
        if sole(clause) == "realizable":
            return [Relation(call("err", BEST), "==", ZERO)]
        if not signs or kind_of(signs[0]) != "RELATION":
            return []
        if named := self.named(sides[0]):
            if (
                named[1] in SET_OF
                and signs[0] in ("==", ":=", "!=", "in")
                and next(tokens_of(sides[1])) in ("argmin", "argmax")
            ):
                return [self._extreme(named[0], sides[1])]
            if named[1] in SET_OF and signs[0] in ("==", "!="):
                return [self._compared(named[0], str(signs[0]), sides[1], named[1])]
        if not self.any_set(sides[-1]):
            return []
        return [
            self._related(str(sign), a, b)
            for sign, (a, b) in zip(signs, pairwise(sides), strict=True)
        ]

    def _compared(self, one: Term, sign: str, node: Node, kind: str) -> Term:
        """Inside a probability, h ≠ g is about the point that is drawn."""
        other = self.member(node, kind)
        if kind == HYPOTHESIS and "X" in self._bound:
            return Relation(call("says", one, Name("x")), sign, call("says", other, Name("x")))
        if kind == POINT and one == other:
            self.reader.fail(node, "the event X = x is not in the language: call the point x_0")
        same = call("same" if kind == HYPOTHESIS else "same_point", one, other)
        return same if sign == "==" else negation(same)

    def _related(self, sign: str, left: Node, right: Node) -> Term:
        members, kind = self.set_of(right)
        if sign in ("in", "not in"):
            inside = call("in", self.member(left, MEMBER_OF.get(kind, HYPOTHESIS)), members)
            return (
                negation(inside) if sign == "not in" else TRUE if members == EVERYTHING else inside
            )
        other = self.set_of(left, kind)[0]
        if sign in ("subset", "superset"):
            pair = (other, members) if sign == "subset" else (members, other)
            return TRUE if pair[1] == EVERYTHING else call("subset", *pair)
        if sign not in ("==", ":=", "!="):
            self.reader.fail(left, "sets are compared with ⊆, = and ≠")
        return negation(equal_sets(other, members)) if sign == "!=" else equal_sets(other, members)

    def _extreme(self, chosen: Term, node: Node) -> Term:
        """That a hypothesis is among those at which a term is least, or greatest."""
        head = node.children[0].children[0].children[0]
        with self.under(head) as (names, members, _kind):
            value = self.reader.rest_of(node)
        h = Name(names[0])
        at_chosen = value.substitute({h.name: chosen})
        if members == EVERYTHING and value == call("err", h) and head.children[0] == "argmin":
            return TRUE if chosen == BEST else Relation(at_chosen, "<=", call("err", BEST))
        beats = Relation(at_chosen, "<=" if head.children[0] == "argmin" else ">=", value)
        return conjunction(
            call("in", chosen, members), call("subset", members, bind("set", h.name, beats))
        )

    @contextmanager
    def under(self, item: Node) -> Iterator[tuple[list[str], Term, str]]:
        """Bind the names under a sup or a sum, which run over a set."""
        names, members, kind = self.running(item) or self.reader.fail(
            item, "say over which set it runs, as in h in V"
        )
        with self.binding({name: (Name(name), MEMBER_OF[kind]) for name in names}):
            yield names, members, kind

    def running(self, item: Node) -> tuple[list[str], Term, str] | None:
        below = self.reader.subscript_of(item)[0]
        if below is None:
            return None
        if re.fullmatch(r"[hgf]'*", label := self.reader.label(below)):
            return [label], EVERYTHING, HYPOTHESES
        clauses = joined(below.children[1]) if is_bracket(below) else []
        if not (found := self._range(clauses)):
            return None
        names, members, kind, count = found
        if rest := clauses[count:]:
            with self.binding({names[0]: (Name(names[0]), MEMBER_OF[kind])}):
                members = call(
                    "intersection",
                    members,
                    bind("set", names[0], self.proposition([("", rest[0][1]), *rest[1:]])),
                )
        return names, members, kind
