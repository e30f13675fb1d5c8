"""Read the numbers of the field: errors, probabilities, coefficients and sizes."""

import re
from typing import Any

from lark import Token

from properties.logic.problems import BEST, largest, region
from properties.logic.terms import (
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
)
from properties.problems.marks import HYPOTHESIS, POINT, POINTS
from properties.reader.grammar import Node, is_bracket, joined, kind_of, opening_of, sole, tokens_of
from properties.reader.kinds import CONSTANTS
from properties.reader.sets import Clauses, Sets

_DISTRIBUTION = r"(?:cal|[DPXYxy_,~(){}])*"
_OF_SET = {"VC": "vc_of", "VCdim": "vc_of", "vc": "vc_of", "star": "star_of"}


class QuantityReader(Sets):
    """The part of a `Reader` that knows the notation of the field."""

    def size(self, node: Node) -> Term | None:
        """|V|, if a set stands between the bars."""
        found = self.any_set(node)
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
        if (named := self.named(head.atom)) and named[1] != "label":
            reader.fail(head.item, f"a {named[1] or 'set'} stands where a number must")
        return named and (named[0], at + 1)

    def _center(self, label: str, subscript: Node) -> Term | None:
        if label in self._bound or label in self.kinds or label == "h_star":
            return (self._bound.get(label) or CONSTANTS.get(label) or (Name(label), ""))[0]
        found = subscript is not None and self.named(
            subscript.children[1] if is_bracket(subscript) else subscript
        )
        return found[0] if found and found[1] == HYPOTHESIS else None

    def _called(self, item: Node, stem: str, group: Node) -> Term | None:
        reader, clauses = self.reader, joined(group.children[1])
        if stem in ("P", "Pr", "err", "er", "R", "rho", "Phi"):
            self._require_the_distribution(item)
        if stem in ("P", "Pr") or str(item.children[0]) in ("D_X", "D_cal_X"):
            return self._probability(group, clauses)
        if stem == "Mean" and (event := _indicated(clauses)):
            return self._probability(event, joined(event.children[1]))
        if stem in ("Mean", "Var"):
            reader.fail(item, "over problems, an expectation is in the language only as P[…]")
        if stem == "indicator":
            return call("indicator", self.proposition(clauses))
        first = self.named(clauses[0][1])
        if (named := self.named(item)) and named[1] == HYPOTHESIS:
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
        members = self.any_set(clauses[0][1]) if len(clauses[0][1].children) == 1 else None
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
            and [*tokens_of(given[0][1])] in (["x"], ["X"], ["X", "==", "x"])
            and self._event(lambda *_: self._happens(own), ()) == call("err", BEST)
        ):
            return call("flip_at", self.member(Token("NAME", "x"), POINT))
        return self._event(lambda *_: self._happens(own), given)

    def _happens(self, clauses: Clauses) -> Term:
        """An event, or that X falls in a set."""
        if len(clauses) == 1 and len(clauses[0][1].children) == 1:
            return call("in", Name("x"), self.set_of(clauses[0][1], POINTS)[0])
        first = clauses[0][0] if clauses[0][0] in ("if", "exists") else ""
        return self.proposition([(first, clauses[0][1]), *clauses[1:]])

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
        if not self.running(item):
            whole, end = product.repetition(at, stop, False)
            return _as_coefficient(whole), end
        if at + 1 == stop or kind not in ("sup", "max", "inf", "min", "sum"):
            self.reader.fail(item, "expected sup, max, inf, min or a sum over the set, and a term")
        with self.under(item) as (names, members, own):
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


def _indicated(clauses: Clauses) -> Node:
    """The bracket after the indicator, if one is all that an expectation holds."""
    run = sole(clauses[0][1])
    is_pair = len(clauses) == 1 and kind_of(run) == "run" and len(run.children) == 2
    is_event = is_pair and sole(run.children[0]) == "indicator"
    return sole(run.children[1]) if is_event and is_bracket(sole(run.children[1])) else None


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
