"""Read a product: how far each slash, function and sum reaches. Nothing is guessed."""

from dataclasses import dataclass
from typing import Any, NoReturn

from lark import Token

from properties.logic.terms import Term, call, expectation, number, signed_chain
from properties.logic.typesetting import GREEK
from properties.reader.dots import DOTS, with_dots
from properties.reader.events import drawn_in, event, of_events
from properties.reader.grammar import Node, extent, is_bracket, kind_of, opening_of, sole, tokens_of
from properties.reader.operators import operator_of
from properties.reader.scope import suggestion
from properties.reader.spelling import NO_FUNCTIONS, ORDERS

LOGARITHMS = ("ln", "log", "log2", "log10")
_WITHOUT_BRACKETS = (
    *LOGARITHMS,
    *["exp", "sqrt", "sin", "cos", "tan", "arccos", "arcsin", "sinh", "cosh", "tanh"],
    *["cot", "arctan", "Mean", "Var"],
)


@dataclass(frozen=True)
class Factor:
    operator: str
    """*, /, or empty where it only stands beside the one before."""
    signs: list[Token]
    item: Node

    @property
    def atom(self) -> Node:
        return self.item.children[0]

    @property
    def scripts(self) -> list[Node]:
        return list(self.item.children[1:])


class Product:
    def __init__(self, reader: Any, node: Node) -> None:
        """The reader gives the value of each item."""
        self.reader, self.source, self.node = reader, reader.source, node
        self.factors: list[Factor] = []
        for operator, run in zip(["*", *node.children[1::2]], node.children[::2], strict=True):
            signs = [part for part in run.children if kind_of(part) == "SIGN"]
            first, *others = run.children[len(signs) :]
            self.factors += [Factor(operator, signs, first), *(Factor("", [], o) for o in others)]
        self.open_sums: list[tuple[int, str]] = []
        """The place and the index of each sum whose term has no brackets around it."""

    def value(self, start: int = 0, stop: int | None = None) -> Term:
        stop, operators, values = stop or len(self.factors), list[str](), list[Term]()
        at = before = start
        while at < stop:
            factor = self.factors[at]
            if at > start and not factor.operator:
                self._check_beside(start, before, at, stop)
            value, end = self._factor(at, stop, is_tight=factor.operator == "/")
            operators.append(factor.operator or "*")
            values.append(self.reader.signed(factor.signs, value))
            before, at = at, end
        if DOTS in values and len(values) > 1:
            operators, values = with_dots(self.reader, "prod", operators, values, self.node)
        return signed_chain("*", operators, values)

    def _text(self, start: int, stop: int) -> str:
        return str(self.reader.text(self.factors[start].item, self.factors[stop - 1].item))

    def _ask(self, at: int, start: int, stop: int, *groups: tuple[int, int]) -> NoReturn:
        """Show the factors from start to stop twice, with brackets around each group."""
        begin, end = extent(self.factors[start].item)[0], extent(self.factors[stop - 1].item)[1]
        text, readings = self.source.bare, []
        for first, last in groups:
            left, right = (
                extent(self.factors[first].item)[0],
                extent(self.factors[last - 1].item)[1],
            )
            readings.append(f"{text[begin:left].rstrip()}({text[left:right]}){text[right:end]}")
        self.source.ask(extent(self.factors[at].item)[0], *readings)
        raise AssertionError

    def _run_end(self, at: int, stop: int) -> int:
        return next((i for i in range(at + 1, stop) if self.factors[i].operator), stop)

    def _check_beside(self, start: int, before: int, at: int, stop: int) -> None:
        """Refuse two factors side by side, if they may be something else than a product."""
        last, this, reader = self.factors[at - 1], self.factors[at], self.reader
        if "DOTS" in (kind_of(last.atom), kind_of(this.atom)):
            return
        has_gap = self.source.has_gap(extent(this.item)[0])
        if self.factors[before].operator == "/":
            end = self._run_end(at, stop)
            self._ask(at, start, end, (before, end), (start, at))
        if kind_of(last.atom) == "NUMBER" and not last.scripts and before == at - 1:
            if kind_of(this.atom) == "NUMBER":
                reader.fail(this.item, "an operator is missing here: write a product with *")
            parts = this.atom.children if kind_of(this.atom) == "command" else []
            if parts[:1] == ["/"] and all(reader.label(part).isdecimal() for part in parts[1:]):
                one, other = self._text(at - 1, at), self._text(at, at + 1)
                self.source.ask(extent(this.item)[0], f"{one} + {other}", rf"{one} \cdot {other}")
        if last.scripts and last.scripts[-1].children[0].type == "POWER":
            self._check_exponent(last, this, has_gap)
        elif kind_of(last.atom) == "NAME" and before == at - 1 and is_bracket(this.atom):
            inner = this.atom.children[1]
            is_needed = kind_of(sole(inner)) in ("sum", "side") or bool(this.scripts)
            is_list = len(inner.children) > 1
            if this.atom.children[0] != "{" and (is_list or not (is_needed or has_gap)):
                if cause := NO_FUNCTIONS.get(last.atom):
                    reader.fail(last.item, cause)
                advice = (
                    ""
                    if last.atom in {*GREEK} - {"gamma"}
                    else suggestion(last.atom, reader.arities)
                )
                cause = f"unknown function {self._text(at - 1, at)!r}.{advice}".replace(
                    "\\\\", "\\"
                )
                reader.fail(last.item, f"{cause} Define it with let, or write a product with *")

    def _check_exponent(self, last: Factor, this: Factor, has_gap: bool) -> None:
        """Typed, e^-2x and 2^2k may have the second factor in their exponent."""
        _, *signs, exponent = last.scripts[-1].children
        is_monomial = kind_of(last.atom) == "NAME" != kind_of(exponent) and last.atom != "e"
        is_apart = has_gap or self.source.is_latex or is_monomial or kind_of(this.atom) == "group"
        if kind_of(exponent) in ("NAME", "NUMBER") and (signs or not is_apart) and exponent != "T":
            text, whole = self.reader.text, self.reader.text(last.item)
            base = whole[: extent(last.scripts[-1])[0] - extent(last.item)[0]]
            longer = f"{base}^({text([*signs, exponent][0], this.item)})"
            self.source.ask(extent(this.item)[0], longer, f"({whole})*{text(this.item)}")

    def _function(self, at: int, stop: int) -> str:
        """The function that starts here. With no argument, its name may be a variable's."""
        name: str = self.reader.function_of(self.factors[at].item)
        if name == "indicator" and self.factors[at].scripts:
            return name
        if not name or at + 1 == stop or self.factors[at + 1].operator:
            return ""
        return name if name in _WITHOUT_BRACKETS or self._has_brackets(name, at) else ""

    def _has_brackets(self, name: str, at: int) -> bool:
        if name == "theta" and self.factors[at].scripts:
            return False
        return is_bracket(self.factors[at + 1].atom)

    def _is_operator(self, at: int, stop: int) -> bool:
        return kind_of(self.factors[at].atom) == "BIG" or bool(self._function(at, stop))

    def _factor(self, at: int, stop: int, *, is_tight: bool) -> tuple[Term, int]:
        """One factor, and where it ends. A tight one is a divisor, or a function's argument."""
        if self.reader.sets and (found := self.reader.sets.factor(self, at, stop)):
            return found  # type: ignore[no-any-return]
        if not self._is_operator(at, stop):
            return self.reader.item(self.factors[at].item), at + 1
        with self.reader.deeper(self.factors[at].item, 0):
            if name := self._function(at, stop):
                return self._application(name, at, stop, is_tight)
            return self.repetition(at, stop, is_tight)

    def _application(self, name: str, at: int, stop: int, is_tight: bool) -> tuple[Term, int]:
        reader, head = self.reader, self.factors[at]
        below, above = reader.subscript_of(head.item)
        if name == "indicator" and below is not None and not above:
            return call("indicator", event(reader, below)), at + 1
        if name in ("Pr", "Mean", "Var") and below is not None:
            drawn_in(reader, below)
        if at + 1 == stop or (name in ("Pr", "indicator") and above):
            reader.fail(head.item, "this needs an event in brackets after it")
        first = self.factors[at + 1]
        if name == "Mean":
            value, end = self._expectation(at, stop)
            return reader.scripted(value, head.atom, above), end
        if is_bracket(first.atom):
            if first.scripts and name in LOGARITHMS and self._text(at, at + 1).startswith("\\"):
                self._ask_power(at)
            if name == "theta":
                self._check_radius(head, first)
            indices = (
                reader.subscripts(head.item) if name.rstrip("'") in reader.scope.indexed else []
            )
            value = reader.called(name, head.atom, first.atom, indices)
            end, later = at + 2, first.scripts
        else:
            with reader.deeper(head.item):
                argument, end = self._argument(name, at, stop, is_tight)
            value, later = reader.applied(name, [argument], head.atom), []
        if name in ORDERS:
            reader.scope.constants.update(*(part.names for part in reader.subscripts(head.item)))
        elif name == "log" and (base := reader.subscripts(head.item)):
            value = self._to_base(value, base, head)
        powers = reader.subscript_of(head.item)[1]
        if powers and (len(powers[0].children) != 2 or "-" in reader.text(powers[0])):
            advice = "after its argument, or name the inverse function"
            reader.fail(powers[0], f"write this power of {name} {advice}")
        value = reader.scripted(value, head.atom, powers)
        return reader.scripted(value, head.atom, later), end

    def _check_radius(self, head: Factor, first: Factor) -> None:
        """θ is a number too, and θ(d + ln n) is seldom its value at a radius."""
        reader, (opening, inner, _) = self.reader, first.atom.children
        is_bracketed = opening == "(" and is_bracket(sole(inner))
        is_factor = kind_of(sole(inner)) == "sum" or first.scripts or opening != "("
        is_factor = is_factor or self.source.has_gap(extent(first.item)[0])
        if not is_bracketed and (is_factor or any(reader.mentions(inner, n) for n in ("d", "vc"))):
            theta, text = reader.text(head.item), reader.text(inner)
            self.source.ask(extent(head.item)[0], f"{theta}*({text})", f"{theta}(({text}))")

    def _ask_power(self, at: int) -> NoReturn:
        head, first = self._text(at, at + 1), self.factors[at + 1]
        inner, scripts = (
            self.reader.text(first.atom),
            self.reader.text(first.scripts[0], first.item),
        )
        readings = f"({head}{inner}){scripts}", f"{head}({inner}{scripts})"
        self.source.ask(extent(first.scripts[0])[0], *readings)
        raise AssertionError

    def _to_base(self, natural: Any, base: list[Term], head: Factor) -> Term:
        if len(base) > 1:
            self.reader.fail(head.item, "a logarithm has one base")
        if base == [number(2)]:
            return call("log2", *natural.arguments)
        return call("/", natural, call("ln", *base))

    def _argument(self, name: str, at: int, stop: int, is_tight: bool) -> tuple[Term, int]:
        """An argument with no brackets is one factor, or a monomial such as 2n."""
        start, factors = at + 1, self.factors
        if self._is_operator(start, stop):
            is_whole = kind_of(factors[start].atom) == "BIG" and not is_tight
            value, end = self._factor(start, stop, is_tight=not is_whole)
            return value, end
        run = range(start + 1, self._run_end(start, stop))
        end = next((i for i in run if self._is_operator(i, stop)), run.stop)
        for i in range(start + 1, end):
            is_simple = all(kind_of(f.atom) in ("NAME", "NUMBER") for f in factors[i - 1 : i + 1])
            if not is_simple or name == "sqrt" or self.source.has_gap(extent(factors[i].item)[0]):
                self._ask(i, at, end, (start, end), (start, i))
        if end < stop and factors[end].operator == "/" and not self._function(end, stop):
            is_inverse = self._text(start, end) == "1" and name in LOGARITHMS
            if is_inverse and end + 1 < stop:
                self._ask(end + 1, at, stop, (start, end + 1), (start, stop))
            if not is_inverse or is_tight:
                self._ask(end, at, end + 1, (start, end + 1), (start, end))
            end += 1
        return self.value(start, end), end

    def repetition(self, at: int, stop: int, is_tight: bool) -> tuple[Term, int]:
        """A sum, say, takes the rest, up to the next one with the same index."""
        reader, big = self.reader, self.factors[at]
        kind = big.atom.split()[0]
        if at + 1 == stop or self.factors[at + 1].operator:
            reader.fail(big.item, f"this {kind} needs a term after it. Bracket one with a sign")
        counter, build = operator_of(reader, big.item)
        index = str(sole(counter))
        others = (i for i in range(at + 2, stop) if kind_of(self.factors[i].atom) == "BIG")
        end = next(
            (
                i
                for i in others
                if reader.text(self.factors[i].item).count(index) and self._binds(i, index)
            ),
            stop,
        )
        if kind == "integral" and opening_of(self.factors[at + 1].atom) == "{":
            end = at + 2
        elif kind == "derivative" and is_bracket(self.factors[at + 1].atom) and at + 2 < end:
            self._ask(at + 2, at, end, (at + 1, end), (at, at + 2))
        varying = [i for i in range(at + 1, end) if reader.mentions(self.factors[i].item, index)]
        short = max(varying, default=at + 1) + 1
        is_linear = kind in ("sum", "integral", "derivative", "limit")
        if short < end and (not is_linear or is_tight) and not self._function(short - 1, end):
            self._ask(short, at, end, (at + 1, end), (at, short))
        self.open_sums += [(at, index)] * (kind not in ("integral", "derivative"))
        with (
            reader.deeper(big.item),
            reader.binding(
                counter, is_index=kind not in ("integral", "derivative", "limit")
            ) as bound,
        ):
            whole = build(bound, self.value(at + 1, end))
        if kind == "derivative":
            reader.uses.setdefault(index, extent(big.item)[0])
        return whole, end

    def _binds(self, at: int, index: str) -> bool:
        """Whether this is an operator with that index. In ∑_j (∑_{k ≤ j}) only the first has j."""
        below = self.reader.subscript_of(self.factors[at].item)[0]
        names = [t for t in tokens_of(below) if t.type == "NAME"] if below is not None else []
        return names[:1] == [index] and not self.factors[at].atom.startswith("integral")

    def _expectation(self, at: int, stop: int) -> tuple[Term, int]:
        """With no square bracket, E takes the factors up to the next E, as in E XY or E(X − μ)²."""
        reader, first = self.reader, self.factors[at + 1]
        heads = (i for i in range(at + 2, stop) if self._function(i, stop) in ("Mean", "Pr", "Var"))
        end = min(self._run_end(at + 1, stop), next(heads, stop))
        if is_bracket(first.atom):
            is_round, inner = opening_of(first.atom) == "(", reader.text(first.atom.children[1])
            is_sum = kind_of(sole(first.atom.children[1])) == "sum"
            is_inside = (
                is_round
                and is_sum
                and (
                    bool(first.scripts) or (end > at + 2 and is_bracket(self.factors[at + 2].atom))
                )
            )
            if first.scripts and is_round != is_sum:
                power = reader.text(first.scripts[0], first.item)
                is_inside = self.source.takes_second(
                    extent(first.item)[0], f"(E[{inner}]){power}", f"E[({inner}){power}]"
                )
            if not is_inside:
                return reader.scripted(
                    of_events(reader, "Mean", first.atom), first.atom, first.scripts
                ), at + 2
        with reader.deeper(first.item):
            return expectation(self.value(at + 1, end)), end
