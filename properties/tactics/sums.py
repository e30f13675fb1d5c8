"""Theorems about one sum, product, extreme or recurrence."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction

from properties.kernel import rules
from properties.kernel.theorems import Theorem
from properties.logic.calculus import defined
from properties.logic.intervals import to_float
from properties.logic.symbols import SYMBOLS
from properties.logic.terms import (
    INF,
    ONE,
    ZERO,
    Call,
    Lambda,
    Name,
    Relation,
    Term,
    call,
    chained,
    conjunction,
    conjuncts,
    number,
)
from properties.models.exact import enclose, rational
from properties.models.sums import WeightedTerm, pieces_of
from properties.models.unrolling import limits_of
from properties.tactics.boxes import enclosed
from properties.tactics.context import Context, NoProof, Prove, attempt, axiom, conclude, is_call

WRITTEN_TERMS, HEAD = 12, 16
"""At most so many terms are written out, and so many are added up before a tail is bounded."""


@dataclass(frozen=True)
class Reduction:
    """Theorems that take the place of an opaque part."""

    theorems: Sequence[Theorem]
    settled: Sequence[Term] = ()
    """Other parts that they bring in, of which they say all that is worth saying."""
    is_decisive: bool = False
    """It loses so little that the reductions after it are not worth trying."""


class Indexed:
    """A binder over the integers between two limits, at one place in a proof."""

    def __init__(self, whole: Call, context: Context, quickly: Prove) -> None:
        self.whole, self.context, self.quickly = whole, context, quickly
        self.k = context.fresh(whole.binder.variables[0], whole)
        self.first, self.last = limits_of(whole)
        self.in_range = SYMBOLS["sum"].over(self.k, self.first, self.last)  # type: ignore[misc]

    def holds(self, goal: Term) -> bool:
        return attempt(self.quickly, goal, self.context) is not None

    def holds_for_each(self, goal: Term) -> bool:
        return attempt(self.quickly, goal, self.context.given(self.in_range)) is not None

    def by(self, name: str, /, *known: Theorem, **values: Term | int) -> Theorem:
        """The conclusion of an axiom, in which f, a and b are the binder's own unless given."""
        own = {"f": self.whole.binder, "a": self.first} | (
            {} if self.last == INF else {"b": self.last}
        )
        return conclude(
            axiom(name, **{**own, **values}), self.context.knowing(*known), self.quickly
        )

    def with_values(self, *theorems: Theorem) -> list[Theorem]:
        """With the theorem that the formulas in them have a value, where that is easily proved."""
        parts = [part for theorem in theorems for part in conjuncts(defined(theorem.conclusion))]
        known = self.context.knowing(*theorems)
        plain = (part for part in parts if isinstance(part, Relation))
        return [*theorems, *filter(None, (attempt(self.quickly, part, known) for part in plain))]

    def of(self, function: Lambda, first: Term | None = None) -> "Indexed":
        whole = Call("sum", (function, self.first if first is None else first, self.last))
        return Indexed(whole, self.context, self.quickly)

    def linear(
        self, operator: str, pairs: Sequence[tuple[Term, Lambda]], *known: Theorem
    ) -> Theorem:
        rule = rules.linearity(self.whole, operator, *map(list, zip(*pairs, strict=True)))
        return conclude(rule, self.context.knowing(*known), self.quickly)

    def reductions(self) -> Iterator[Reduction]:
        """The sharpest first."""
        function = self.whole.function
        if not self.whole.names and (row := attempt(enclosed, self.whole)):
            yield Reduction([conclude(row, self.context, self.quickly)])
        if written := attempt(self.written_out):
            yield Reduction(
                written,
                [t.conclusion.parts[0] for t in written if is_call(t.conclusion, "==")],
                is_decisive=True,
            )
        if function in ("maximum", "minimum"):
            equation = conclude(rules.definition(self.whole), self.context, self.quickly)
            yield Reduction([equation, *self.extreme(f"arg{function[:3]}")])
        elif function == "prod":
            with suppress(ArithmeticError):
                yield Reduction(
                    [self.by("endless-prod-as-sum" if self.last == INF else "prod-as-sum")]
                )
        elif function == "sum":
            yield from self._of_sum()

    def _of_sum(self) -> Iterator[Reduction]:
        if self.last != INF and not all(
            self.holds(call("integer", x)) for x in (self.first, self.last)
        ):
            yield Reduction([self.by("sum-limits")], is_decisive=True)
        if self.last != INF and self.holds(Relation(self.last, "<", self.first)):
            yield Reduction([self.by("sum-empty")], is_decisive=True)
        if formula := attempt(self.by_formula, False):
            sharper = attempt(self.by_formula, True)
            is_sharper = sharper and len(sharper.theorems) > len(formula.theorems)
            yield Reduction(formula.theorems, formula.settled, is_decisive=not is_sharper)
            yield from [sharper] if sharper and is_sharper else []
        yield from filter(None, [attempt(self.by_power_tail)])
        if self.last == INF or not self.holds(Relation(self.first, "<=", self.last)):
            return
        body = self.whole.binder(self.k)
        for weight, rest in [(ONE, body), *self._weightings(body)]:
            if mean := attempt(self._weighted_mean, weight, rest):
                yield mean
            if weight == ONE and is_call(body, "+", "-"):
                parts = [Lambda((self.k.name,), part) for part in body.parts]
                signs = [ONE, ONE if is_call(body, "+") else -ONE]
                with suppress(ArithmeticError):
                    yield Reduction([self.linear("==", [*zip(signs, parts, strict=True)])])

    def written_out(self) -> list[Theorem]:
        """Equations for a binder with few terms, each in terms of the one before."""
        function, first, last = self.whole.function, rational(self.first), rational(self.last)
        if first is None or last is None or last - first >= WRITTEN_TERMS or first % 1 or last % 1:
            raise NoProof
        ends = [*map(number, range(int(first), int(last))), self.last] if last >= first else []
        if function == "recurrence":
            c = self.whole.arguments[3]
            steps = [self.by("recurrence-last", b=end, c=c) for end in ends[1:]]
            return self.with_values(self.by("recurrence-first", b=ends[0], c=c), *steps)
        if function not in ("sum", "prod"):
            raise NoProof
        empty = self.by(f"{function}-empty", b=ends[0] - 1 if ends else self.last)
        return self.with_values(empty, *(self.by(f"{function}-last", b=end) for end in ends))

    def last_step(self) -> Theorem:
        """It, from its value one step earlier."""
        more = {"c": self.whole.arguments[3]} if self.whole.function == "recurrence" else {}
        return self.by(f"{self.whole.function}-last", **more)

    def signs(self) -> list[Theorem]:
        """Enough for most side conditions, such as that a sum in a divisor is not 0."""
        term = self.whole.binder(self.k) if self.whole.function in ("sum", "prod") else None
        if term is None or not self.holds_for_each(Relation(term, ">=", 0)):
            return []
        if self.whole.function == "prod":
            positive = attempt(self.by, "prod-as-sum")
            return [positive] if positive else [self.by("prod-sign")]
        if self.last == INF:
            return [self.by("series-sign", s=1)]
        ends = (
            attempt(lambda j=j: self.by("sum-above-term", j=j)) for j in (self.first, self.last)
        )
        return [self.by("sum-sign", s=1), *filter(None, ends)]

    def extreme(self, place: str, function: Lambda | None = None) -> list[Theorem]:
        """That argmax or argmin is an index, and that no term goes beyond the one there."""
        f = function or self.whole.binder
        return [
            self.by(place, f=f),
            self.by(f"{place}-is-{'largest' if 'max' in place else 'least'}", f=f),
        ]

    def by_formula(self, with_head: bool) -> Reduction:
        """Split it into pieces that telescope or that the axioms bound. A series then converges."""
        function = Lambda((self.k.name,), self.whole.binder(self.k))
        pieces = pieces_of(
            function, self.first, self.last, lambda x: self.holds_for_each(Relation(x, ">", 0))
        )
        if pieces is None or (
            with_head and all(p.antidifference or p.function.names for p in pieces)
        ):
            raise NoProof
        pieces = pieces or [
            WeightedTerm(ZERO, Lambda((self.k.name,), ONE), Lambda((self.k.name,), self.k))
        ]
        theorems = [t for piece in pieces for t in self.of(piece.function).piece(piece, with_head)]
        if [(piece.weight, piece.function) for piece in pieces] != [(ONE, function)]:
            pairs = [(piece.weight, piece.function) for piece in pieces]
            theorems.insert(0, self.linear("==", pairs, *theorems))
        settled = [part for theorem in theorems for part in theorem.conclusion.calls("sum")]
        is_short = [
            part
            for part in settled
            if rational(part.parts[2]) is not None
            and part != self.whole
            and part.parts[1:] != self.whole.parts[1:]
            and (
                not part.names
                or rational(part.parts[2] - part.parts[1]) == -1
                or (self.last == INF and not with_head)
            )
        ]
        return Reduction(
            self.with_values(*theorems), [p for p in settled if p not in is_short], True
        )

    def convergence(self) -> Sequence[Theorem]:
        """Theorems among whose conclusions is that this series or product converges."""
        if self.whole.function == "prod":
            return [self.by("endless-prod-as-sum")]
        if formula := attempt(self.by_formula, False) or attempt(self.by_power_tail):
            return formula.theorems
        for weight, rest in self._weightings(self.whole.binder(self.k)):
            for bound in (ONE, call("abs", rest.substitute({self.k.name: self.first}))):
                with suppress(ArithmeticError):
                    return [self.by("series-comparison", c=bound, g=Lambda((self.k.name,), weight))]
        for simpler in (self.k**-2, number(2) ** -self.k):
            with suppress(ArithmeticError):
                return [self.by("series-comparison", c=100, g=Lambda((self.k.name,), simpler))]
        raise NoProof

    def piece(self, piece: WeightedTerm, with_head: bool) -> list[Theorem]:
        if piece.antidifference:
            return [self.by("telescope-exactly", F=piece.antidifference)]
        rows = (
            rules.axiom(name, values) for name, values in piece.instances(self.first, self.last)
        )
        found = [t for row in rows if (t := attempt(conclude, row, self.context, self.quickly))]
        if not found:
            raise NoProof
        start = rational(self.first)
        if with_head and start is not None and not piece.function.names:
            with suppress(ArithmeticError):
                cut = number(math.ceil(start) + HEAD - 1)
                split = self.by("series-split" if self.last == INF else "sum-split", *found, m=cut)
                return [
                    *found,
                    split,
                    *self.of(piece.function, number(cut.value + 1)).piece(piece, False),
                ]
        if with_head and start is not None and not piece.function.names and self.last != INF:
            with suppress(ArithmeticError):
                # A part of a series of positive terms is below the whole.
                series = Indexed(
                    Call("sum", (piece.function, self.first, INF)), self.context, self.quickly
                )
                whole = series.piece(piece, True)
                split = series.by("series-split", *whole, m=self.last)
                later = series.of(piece.function, self.last + 1)
                rest = later.by("series-split", split, m=self.last + 1)
                first = Indexed(
                    Call("sum", (piece.function, self.last + 1, self.last + 1)),
                    self.context,
                    self.quickly,
                )
                signs = [
                    *first.signs(),
                    series.of(piece.function, self.last + 1 + 1).by("series-sign", rest, s=1),
                ]
                positive = self.quickly(
                    Relation(piece.function(self.last + 1), ">", 0), self.context
                )
                below = self.context.derive(
                    Relation(self.whole, "<", series.whole), split, rest, positive, *signs
                )
                found += [*whole, below]
        return found

    def by_power_tail(self) -> Reduction:
        """A series with no parameter: add up its head, and put its tail between two powers."""
        f, start = self.whole.binder, rational(self.first)
        if self.whole.names or self.last != INF or start is None:
            raise NoProof
        m = math.ceil(start) + (48 if f.sums else 2000)
        sizes = [
            to_float(x)
            for k in (m, 2 * m, 1000 * m)
            if not isinstance(x := enclose(f(k), {}), float)
        ]
        if (
            len(sizes) < 3
            or not all(size * sizes[0] >= 0 for size in sizes)
            or not all(map(math.isfinite, sizes))
        ):
            raise NoProof
        p = (
            Fraction(min(round(2 * math.log2(sizes[0] / sizes[1])), 8), 2)
            if sizes[1]
            else Fraction(4)
        )
        weights = [
            Fraction(size * k ** float(p))
            for size, k in zip(sizes, (m, 2 * m, 1000 * m), strict=True)
        ]
        room = max(map(abs, weights)) / 50 or Fraction(1, 10**30)
        power = Lambda((self.k.name,), (0 + 1 * self.k) ** -p)
        tail, model = self.of(f, number(m)), self.of(power, number(m))
        known = [model.by("power-series", s=0, c=1, p=number(-p), x=m)]
        known.append(
            tail.by("series-comparison", *known, g=power, c=number(max(map(abs, weights)) + room))
        )
        known += [
            tail.linear(sign, [(number(c), power)], *known)
            for sign, c in (("<=", max(weights) + room), (">=", min(weights) - room))
        ]
        split = self.by("series-split", *known, m=m - 1)
        return Reduction(
            [split, *known],
            [p for t in (split, *known) for p in t.conclusion.calls("sum") if p.parts[2] == INF],
            True,
        )

    def _weighted_mean(self, weight: Term, rest: Term) -> Reduction:
        """Σ w·g lies between Σ w times the least and the greatest g, if w ≥ 0."""
        w, g = (Lambda((self.k.name,), part) for part in (weight, rest))
        inside, theorems, places = self.context.given(self.in_range), [], []
        inside = inside.knowing(
            self.quickly(conjunction(defined(weight * rest), Relation(weight, ">=", 0)), inside)
        )
        for place, operator in (("argmax", "<="), ("argmin", ">=")):
            is_index, beyond = self.extreme(place, g)
            places.append(at := call(place, g, self.first, self.last))
            known = self.context.knowing(is_index)
            has_value = self.quickly(defined(g(at)), known)
            compared = conclude(rules.instance(beyond, self.k), inside, self.quickly)
            goal = Relation(self.whole.binder(self.k), operator, g(at) * weight)
            pointwise = _scaled(goal, compared, inside.knowing(has_value), weight)
            everywhere = rules.generalize(rules.discharge(pointwise, self.in_range), self.k.name)
            theorems += [is_index, has_value, self.linear(operator, [(g(at), w)], everywhere)]
        return Reduction(theorems, places)

    def _weightings(self, body: Term) -> Iterator[tuple[Term, Term]]:
        """Ways to read it as Σ w·g where Σ w may have a formula, the sharpest first."""
        factors, k = _factors(body), self.k.name
        varying = [factor for factor in factors if k in factor.names]
        simple = [
            f for f in varying if pieces_of(Lambda((k,), f), self.first, self.last, lambda _: True)
        ]
        growing = [f for f in simple if any(k in p.parts[-1].names for p in f.calls("^", "exp"))]
        powers = [f for f in simple if not f.calls("ln", "log2")]
        for chosen in dict.fromkeys(
            map(tuple, filter(None, (powers, growing, *([f] for f in powers))))
        ):
            rest = list(factors)
            for factor in chosen:
                rest.remove(factor)
            if any(k in factor.names for factor in rest):
                yield chained("*", chosen), chained("*", rest)


def _scaled(goal: Relation, compared: Theorem, context: Context, weight: Term) -> Theorem:
    """From g ≤ h to w·g ≤ h·w, which is the goal but for the order of the factors."""
    assert isinstance(compared.conclusion, Relation)
    names = {name: Name(f"{name}'") for name in "wgh"}
    w, g, h = names.values()
    sign = Relation(weight, ">=", 0)
    premise = conjunction(Relation(w, ">=", 0), Relation(g, goal.operator, h))
    general = Context().derive(call("=>", premise, Relation(w * g, goal.operator, h * w)))
    values = dict(zip(map(str, (w, g, h)), (weight, *compared.conclusion.parts), strict=True))
    scaled = rules.modus_ponens(rules.substitute(general, values), [context.facts[sign], compared])
    return context.derive(goal, scaled)


def _factors(product: Term) -> list[Term]:
    match product:
        case Call("*", (x, y)):
            return _factors(x) + _factors(y)
        case Call("/", (x, y)):
            return _factors(x) + [ONE / factor for factor in _factors(y)]
    return [product]
