"""Read the notation of the field: hypotheses, points, sets of each, and their numbers."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import pairwise
from typing import Any

from properties.logic.problems import BEST, EMPTY, EVERYTHING, equal_sets, is_empty, largest, region
from properties.logic.terms import (
    SIGNS,
    TRUE,
    ZERO,
    Call,
    Lambda,
    Name,
    Relation,
    Term,
    bind,
    call,
    conjunction,
    conjuncts,
    negation,
)
from properties.models.exact import rational
from properties.reader.grammar import Node, is_bracket, joined, kind_of, opening_of, sole, tokens_of
from properties.reader.source import Source

HYPOTHESIS, POINT, HYPOTHESES, POINTS = "hypothesis", "point", "set of hypotheses", "set of points"
WORDS = frozenset(
    ["DIS", "err", "er", "VC", "VCdim", "diam", "radius", "argmin", "argmax", "realizable"]
)
"""A run of these letters is one word."""
SIGNS_OF_FIELD = re.compile(
    r"VC|diam|radius|\bh\(X\)|H\}?\s*\|.*\|\s*\\mathcal\W*X|"
    r"DIS|\berr\b|\\(?:in|subset\w*)\W*(?:\\math\w+\W*)?H\b|[∈⊆]\s*[Hℋ]|"
    r"\b(?:in|subset) H\b|h\^\W*(?:\*|star)|(?:Phi|Φ|sigma|σ|\bB|\bR)\s*(?:\\left)?\("
)
_DISTRIBUTION = r"(?:cal|[DPXYxy_,~(){}])*"
_SET_OF = {HYPOTHESIS: HYPOTHESES, POINT: POINTS}
_MEMBER_OF = {HYPOTHESES: HYPOTHESIS, POINTS: POINT}
_CONSTANTS = {
    "H": (EVERYTHING, HYPOTHESES),
    "H_cal": (EVERYTHING, HYPOTHESES),
    "X_cal": (EVERYTHING, POINTS),
} | {**{"h_star": (BEST, HYPOTHESIS), "empty": (EMPTY, "")}}
_OF_SET = {"VC": "vc_of", "VCdim": "vc_of", "vc": "vc_of", "star": "star_of"}
_SET_RELATIONS = ("in", "not in", "subset", "superset")
Clauses = Sequence[tuple[str, Node]]


def kinds_of(sources: Sequence[Source]) -> dict[str, str]:
    """What each name is, from an ∈ or a ⊆, or else from its letter and its place."""
    kinds: dict[str, str] = {}
    tokens = [token for source in sources for token in (*source.tokens, None)]
    for at, this in enumerate(tokens):
        if this is None or this.type != "NAME" or this in _CONSTANTS:
            continue
        before, after = (
            [str(t) for t in tokens[max(at - 2, 0) : at]],
            [str(t) for t in tokens[at + 1 : at + 3]],
        )
        is_argument = before[-1:] in (["("], ["["], [","], ["_"], ["{"]) or after[:1] == ["("]
        if re.fullmatch(r"[VW](_\w+)?'*", this) or (
            before in (["DIS", "("], ["Phi", "("]) and this != "B"
        ):
            kinds.setdefault(str(this), HYPOTHESES)
        elif re.fullmatch(r"[hgf](_\w+)?'*", this) and is_argument:
            is_used = after[:1] == ["("] or any(
                t in (*WORDS, "R", "B", "theta", "rho") for t in tokens[max(at - 4, 0) : at]
            )
            kinds.update({str(this): HYPOTHESIS} if is_used else {})
        if stem := re.fullmatch(r"theta_([hgf](?:_\w+)?'*)", this):
            kinds.setdefault(stem[1], HYPOTHESIS)
    for _ in range(2):
        for at, this in enumerate(tokens[:-1]):
            first = str(tokens[at + 1])
            kind = _CONSTANTS.get(
                first, (None, {"DIS": POINTS, "B": HYPOTHESES}.get(first) or kinds.get(first))
            )[1]
            if this in ("in", "not in", "subset") and kind in _MEMBER_OF:
                for name in _names_before(tokens, at):
                    kinds[name] = kind if this == "subset" else _MEMBER_OF[kind]
    return {name: kind for name, kind in kinds.items() if name not in (*_CONSTANTS, "X", "Y")}


def _names_before(tokens: list[Any], at: int) -> Iterator[str]:
    """The h and g of `h, g ∈`."""
    while at and tokens[at - 1] is not None and tokens[at - 1].type == "NAME":
        before = tokens[at - 2] if at > 1 else None
        if before is not None and before.type not in ("JOIN", "OPEN"):
            return
        yield str(tokens[at - 1])
        at = at - 2 if before == "," else 0


class Sets:
    """The part of a `Reader` that knows this notation."""

    def __init__(self, reader: Any, kinds: dict[str, str]) -> None:
        self.reader, self.kinds = reader, kinds
        self._bound: dict[str, tuple[Term, str]] = {}

    @contextmanager
    def binding(self, names: dict[str, tuple[Term, str]]) -> Iterator[None]:
        outer, self._bound = self._bound, self._bound | names
        yield
        self._bound = outer

    def _named(self, node: Node) -> tuple[Term, str] | None:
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
        if name in self._bound or name in _CONSTANTS:
            return self._bound.get(name) or _CONSTANTS[name]
        if name not in self.kinds:
            return None
        self.reader.uses.setdefault(name, 0)
        return Name(name), self.kinds[name]

    def member(self, node: Node, kind: str) -> Term:
        found = self._named(node)
        if found is None and kind == POINT and re.fullmatch(r"x(_\w+)?'*", str(sole(node))):
            found = Name(str(sole(node))), self.kinds.setdefault(str(sole(node)), POINT)
        if found is None or found[1] != kind:
            self.reader.fail(
                node,
                f"expected a {kind}" + (", such as h with h in H" if kind == HYPOTHESIS else ""),
            )
        return found[0]  # type: ignore[index]

    def set_of(self, node: Node, wanted: str = "") -> tuple[Term, str]:
        found = self._set(node)
        if found is None or (wanted and found[1] not in (wanted, "")):
            self.reader.fail(node, f"expected a {wanted or 'set'}")
        return found  # type: ignore[return-value]

    def _set(self, node: Node) -> tuple[Term, str] | None:
        """A set and what it holds, or None for anything else. ∅ may hold either kind."""
        if named := self._named(node):
            return named if named[1] in (*_MEMBER_OF, "") else None
        node = sole(node)
        if kind_of(node) == "side" and self._set(node.children[0]):
            signs, parts = (
                {*node.children[1::2]},
                [self.set_of(part) for part in node.children[::2]],
            )
            kinds = {kind for _, kind in parts} - {""}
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
            return self._set(node.children[1])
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
            members = [self._named(clause) for _, clause in clauses]
            kinds = {member and member[1] for member in members}
            if kinds not in ({HYPOTHESIS}, {POINT}):
                return None
            z, same = Name("z'"), "same" if kinds == {HYPOTHESIS} else "same_point"
            ways = [call(same, z, member[0]) for member in members if member]
            return bind("set", z.name, call("or", *ways) if ways[1:] else ways[0]), _SET_OF[
                str(kinds.pop())
            ]
        name = str(sole(first))
        whole, kind = (
            self.set_of(rest[1])
            if rest[:1] == ["in"]
            else (EVERYTHING, POINTS if name[0] in "xz" else HYPOTHESES)
        )
        with self.binding({name: (Name(name), _MEMBER_OF[kind or HYPOTHESES])}):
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
            if rest and (found := self._set(rest[1])):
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
                with self.binding({name: (Name(name), _MEMBER_OF[kind]) for name in names}):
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
        if named := self._named(sides[0]):
            if (
                named[1] in _SET_OF
                and signs[0] in ("==", ":=", "!=", "in")
                and next(tokens_of(sides[1])) in ("argmin", "argmax")
            ):
                return [self._extreme(named[0], sides[1])]
            if named[1] in _SET_OF and signs[0] in ("==", "!="):
                same = call(
                    "same" if named[1] == HYPOTHESIS else "same_point",
                    named[0],
                    self.member(sides[1], named[1]),
                )
                return [same if signs[0] == "==" else negation(same)]
        if not self._set(sides[-1]):
            return []
        return [
            self._related(str(sign), a, b)
            for sign, (a, b) in zip(signs, pairwise(sides), strict=True)
        ]

    def _related(self, sign: str, left: Node, right: Node) -> Term:
        members, kind = self.set_of(right)
        if sign in ("in", "not in"):
            inside = call("in", self.member(left, _MEMBER_OF.get(kind, HYPOTHESIS)), members)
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
        with self._under(head) as (names, members, _kind):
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
    def _under(self, item: Node) -> Iterator[tuple[list[str], Term, str]]:
        """Bind the names under a sup or a sum, which run over a set."""
        names, members, kind = self._running(item) or self.reader.fail(
            item, "say over which set it runs, as in h in V"
        )
        with self.binding({name: (Name(name), _MEMBER_OF[kind]) for name in names}):
            yield names, members, kind

    def _running(self, item: Node) -> tuple[list[str], Term, str] | None:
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
            with self.binding({names[0]: (Name(names[0]), _MEMBER_OF[kind])}):
                members = call(
                    "intersection",
                    members,
                    bind("set", names[0], self.proposition([("", rest[0][1]), *rest[1:]])),
                )
        return names, members, kind

    def size(self, node: Node) -> Term | None:
        """|V|, if a set stands between the bars."""
        found = self._set(node)
        return found and call("point_count" if found[1] == POINTS else "size", found[0])

    def factor(self, product: Any, at: int, stop: int) -> tuple[Term, int] | None:
        """A number that starts at this factor of a product, and where it ends."""
        head, reader = product.factors[at], self.reader
        if kind_of(head.atom) == "BIG":
            return self._repetition(product, at, stop)
        if kind_of(head.atom) != "NAME":
            return None
        following = (
            product.factors[at + 1]
            if at + 1 < stop and not product.factors[at + 1].operator
            else None
        )
        group = following.atom if following and is_bracket(following.atom) else None
        subscript, scripts = reader.subscript_of(head.item)
        stem, _, label = str(head.atom).partition("_")
        if stem == "theta" and (center := self._center(label, subscript)):
            is_radius = (
                group is not None
                and not scripts
                and kind_of(sole(group.children[1])) != "sum"
                and opening_of(group) == "("
            )
            if group is not None and not scripts and not is_radius and opening_of(group) == "(":
                text = reader.text(group.children[1])
                is_radius = reader.source.takes_second(0, f"theta_h*({text})", f"theta_h(({text}))")
            value = call(
                "theta_of",
                center,
                reader.side(reader.only(group.children[1])) if is_radius and group else 0,
            )
            return reader.scripted(
                value, head.atom, following.scripts if is_radius and following else scripts
            ), at + 1 + is_radius
        if (
            group is not None
            and following
            and (called := self._called(head.item, stem, group)) is not None
        ):
            return reader.scripted(
                reader.scripted(called, head.atom, scripts), head.atom, following.scripts
            ), at + 2
        if (named := self._named(head.atom)) and named[1] != "label":
            reader.fail(head.item, f"a {named[1] or 'set'} stands where a number must")
        return named and (named[0], at + 1)

    def _center(self, label: str, subscript: Node) -> Term | None:
        if label in self._bound or label in self.kinds or label == "h_star":
            return (self._bound.get(label) or _CONSTANTS.get(label) or (Name(label), ""))[0]
        found = subscript is not None and self._named(
            subscript.children[1] if is_bracket(subscript) else subscript
        )
        return found[0] if found and found[1] == HYPOTHESIS else None

    def _called(self, item: Node, stem: str, group: Node) -> Term | None:
        reader, clauses = self.reader, joined(group.children[1])
        if stem in ("P", "Pr", "err", "er", "R", "rho", "Phi"):
            self._require_the_distribution(item)
        if stem in ("P", "Pr") or str(item.children[0]) in ("D_X", "D_cal_X"):
            return self._probability(group, clauses)
        if stem == "indicator":
            return call("indicator", self.proposition(clauses))
        first = self._named(clauses[0][1])
        if (named := self._named(item)) and named[1] == HYPOTHESIS:
            return call("says", named[0], self.member(reader.only(group.children[1]), POINT))
        if stem in ("err", "er", "R"):
            if any(join == "given" for join, _ in clauses):
                h = self.member(
                    next(t for t in tokens_of(clauses[0][1]) if t.type == "NAME"), HYPOTHESIS
                )
                return self._event(lambda x, y: Relation(call("says", h, x), "!=", y), clauses[1:])
            if len(clauses) > 1:
                reader.fail(group, "an error on a sample is not in the language")
            return call("err", self.member(clauses[0][1], HYPOTHESIS))
        if len(clauses) == 2 and stem in ("rho", "d") and first and first[1] == HYPOTHESIS:
            return call("rho", first[0], self.member(clauses[1][1], HYPOTHESIS))
        if (
            stem == "eta"
            and len(clauses) == 1
            and (first or re.fullmatch(r"x'*", str(sole(clauses[0][1]))))
        ):
            return call("flip_at", self.member(clauses[0][1], POINT))
        members = self._set(clauses[0][1]) if len(clauses[0][1].children) == 1 else None
        if members and len(clauses) == 2 and stem in ("Phi", "phi", "varphi"):
            return call("Phi", members[0], reader.side(clauses[1][1].children[0]))
        if members and len(clauses) == 1 and stem in (*_OF_SET, "diam", "radius"):
            h, g = Name("h'"), Name("g'")
            inner = (
                largest(g, call("rho", h, g), members[0])
                if stem == "diam"
                else call("rho", BEST, h)
            )
            return (
                call(_OF_SET[stem], members[0])
                if stem in _OF_SET
                else largest(h, inner, members[0])
            )
        return None

    def _require_the_distribution(self, item: Node) -> None:
        """With any other subscript or accent, it is about a sample or another distribution."""
        below = self.reader.subscript_of(item)[0]
        words = [str(item.children[0]).partition("_")[2], *(tokens_of(below) if below else ())]
        if not re.fullmatch(_DISTRIBUTION, "".join(words)):
            self.reader.fail(item, "a sample, or a second distribution, is not in the language")

    def _probability(self, group: Node, clauses: Clauses) -> Term:
        cut = next((at for at, (join, _) in enumerate(clauses) if join == "given"), len(clauses))
        own, given = clauses[:cut], clauses[cut:]
        if opening_of(group) == "\\{" and len(clauses) > 1 and clauses[1][0] == ":":
            return call("mass", self.set_of(group, POINTS)[0])
        if (
            len(given) == 1
            and str(sole(given[0][1])) == "x"
            and self._event(lambda *_: self._happens(own), ()) == call("err", BEST)
        ):
            return call("flip_at", self.member(given[0][1], POINT))
        return self._event(lambda *_: self._happens(own), given)

    def _happens(self, clauses: Clauses) -> Term:
        """An event, or that X falls in a set."""
        if len(clauses) == 1 and len(clauses[0][1].children) == 1:
            return call("in", Name("x"), self.set_of(clauses[0][1], POINTS)[0])
        return self.proposition([("", clauses[0][1]), *clauses[1:]])

    def _event(self, event: Any, given: Clauses) -> Term:
        """Its probability. Inside, X and x are the point that is drawn, and Y and y its label."""
        x, y = Name("x"), Name("y")
        with self.binding({"X": (x, POINT), "x": (x, POINT), "Y": (y, "label"), "y": (y, "label")}):
            own, condition = event(x, y), self._happens(given) if given else TRUE
        whole = _chance(conjunction(own, condition))
        if not given:
            return whole
        self.reader.scope.conditions.append(Relation(_chance(condition), ">", 0))
        return whole / _chance(condition)

    def _repetition(self, product: Any, at: int, stop: int) -> tuple[Term, int] | None:
        """A supremum or a sum over a set, or the supremum over radii that defines θ or σ."""
        item, kind = product.factors[at].item, str(product.factors[at].atom)
        if not self._running(item):
            whole, end = product.repetition(at, stop, False)
            return _as_coefficient(whole), end
        if at + 1 == stop or kind not in ("sup", "max", "inf", "min", "sum"):
            self.reader.fail(item, "expected sup, max, inf, min or a sum over the set, and a term")
        with self._under(item) as (names, members, own):
            uses = [
                i
                for i in range(at + 1, stop)
                if any(self.reader.mentions(product.factors[i].item, n) for n in names)
            ]
            end = max(uses, default=at + 1) + 1
            value = product.value(at + 1, end)
        product.open_sums += [(at, name) for name in names]
        for name in reversed(names):
            if kind == "sum":
                value = bind("point_total" if own == POINTS else "total", name, value, members)
            else:
                value = (
                    largest(Name(name), value, members)
                    if kind in ("sup", "max")
                    else -largest(Name(name), -value, members)
                )
        return value, end


def _chance(event: Term) -> Term:
    """By its own name, if it is an error, a distance or the mass of a set."""
    match event:
        case Call(
            "!=",
            (Call("says", (h, Name("x"))), Name("y")) | (Name("y"), Call("says", (h, Name("x")))),
        ):
            return call("err", h)
        case Call("!=", (Call("says", (h, Name("x"))), Call("says", (g, Name("x"))))):
            return call("rho", h, g)
    parts = conjuncts(event)
    if all(
        isinstance(p, Call)
        and p.function == "in"
        and p.parts[0] == Name("x")
        and "x" not in p.parts[1].names
        for p in parts
    ) and len(parts) in (1, 2):
        return call(
            "mass",
            call("intersection", *(p.parts[1] for p in parts)) if parts[1:] else parts[0].parts[1],
        )
    return call("chance", Lambda(("x", "y"), event))


def _as_coefficient(whole: Term) -> Term:
    """sup_r P[DIS(B(h, r))]/r is θ_h, and the same with Φ is σ."""
    match whole:
        case Call(
            "sup", (Lambda((name,), Call("/", (top, Name(bottom)))), Lambda() as condition)
        ) if name == bottom:
            r, balls = Name(name), top.calls("B")
            ends = [
                part.ascending for part in conjuncts(condition(r)) if isinstance(part, Relation)
            ]
            floors = [end.left for end in ends if end.right == r and name not in end.left.names]
            if (
                len(balls) == 1
                and balls[0].parts[1] == r
                and len(floors) == len(conjuncts(condition(r))) <= 1
            ):
                center, floor = balls[0].parts[0], floors[0] if floors else ZERO
                if top == region(balls[0]):
                    return call("theta_of", center, floor)
                if (
                    top.parts[:1] == (balls[0],)
                    and top.calls("Phi")
                    and floor == ZERO
                    and name not in top.parts[1].names
                ):
                    return call("sigma_of", center, top.parts[1])
    return whole


def as_noise_model(condition: Relation, free: frozenset[str]) -> Term:
    """η(x) = η and η(x) ≤ η are about every x, and Tsybakov's condition is about every t."""
    match condition.mirrored if condition.right.calls("flip_at") else condition:
        case Call("==" | "<=" as sign, (Call("flip_at", (Name(x),)), rate)) if (
            x not in free | rate.names
        ):
            return call("rcn" if sign == "==" else "massart", rate)
        case Call(
            "<=",
            (
                Call(
                    "chance",
                    (Lambda(_, Call(">=", (Call("flip_at"), Call("-", (half, Name(t)))))),),
                ),
                bound,
            ),
        ) if t not in free and half == call("/", 1, 2):
            c, power = (
                bound.parts if getattr(bound, "function", "") == "*" else (call("/", 1, 1), bound)
            )
            if (
                getattr(power, "function", "") == "^"
                and power.parts[0] == Name(t)
                and t not in c.names | power.parts[1].names
            ):
                exponent = power.parts[1]
                is_inverse = exponent.parts[1:] and exponent == 1 / exponent.parts[1]
                return call("tsybakov", exponent.parts[1] if is_inverse else 1 / exponent, c)
    return condition


def has_only_signs(term: Term, label: Term | None = None) -> bool:
    """Whether no label is used in a way that would differ if the labels were 0 and 1."""
    if isinstance(term, Lambda) and len(term.variables) == 2:
        label = Name(term.variables[1])
    others = [
        part for part in term.parts if part != label and getattr(part, "function", "") != "says"
    ]
    is_plain = getattr(term, "function", "") in ("==", "!=", "*") and {*map(rational, others)} <= {
        1,
        -1,
    }
    return (len(others) == len(term.parts) or is_plain) and all(
        has_only_signs(part, label) for part in others
    )
