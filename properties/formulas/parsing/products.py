"""Read a product: how far each slash, function and sum reaches. Nothing is guessed."""

from dataclasses import dataclass
from typing import Any, NoReturn

from lark import Token

from properties.formulas.exact import rational
from properties.formulas.expressions import INF, ONE, Expression, call, number, signed_chain
from properties.formulas.parsing.grammar import Node, extent, kind_of, sole
from properties.formulas.parsing.scope import suggestion
from properties.formulas.parsing.spelling import GREEK, ORDERS

LOGARITHMS = ("ln", "log", "log2", "log10")
_WITHOUT_BRACKETS = (
    *LOGARITHMS,
    *["exp", "sqrt", "sin", "cos", "tan", "arccos", "arcsin", "sinh", "cosh", "tanh"],
)
_LIMITS = r"write the limits as in \sum_{k=1}^{n}, \sum_{k \ge 1} or \sum_{1 \le k \le n}"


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


def is_bracket(node: Node) -> bool:
    return _opening(node) in ("(", "[", "{", "\\{")


def _opening(node: Node) -> str:
    return str(node.children[0]) if kind_of(node) == "group" else ""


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

    def value(self, start: int = 0, stop: int | None = None) -> Expression:
        stop, operators, values = stop or len(self.factors), list[str](), list[Expression]()
        at = before = start
        while at < stop:
            factor = self.factors[at]
            if at > start and not factor.operator:
                self._check_beside(start, before, at, stop)
            value, end = self._factor(at, stop, is_tight=factor.operator == "/")
            operators.append(factor.operator or "*")
            values.append(self.reader.signed(factor.signs, value))
            before, at = at, end
        result: Expression = signed_chain("*", operators, values)
        return result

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
        has_gap = self.source.has_gap(extent(this.item)[0])
        if self.factors[before].operator == "/":
            end = self._run_end(at, stop)
            self._ask(at, start, end, (before, end), (start, at))
        if kind_of(last.atom) == "NUMBER" and not last.scripts:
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
        if kind_of(exponent) in ("NAME", "NUMBER") and (signs or not is_apart):
            text, whole = self.reader.text, self.reader.text(last.item)
            base = whole[: extent(last.scripts[-1])[0] - extent(last.item)[0]]
            longer = f"{base}^({text([*signs, exponent][0], this.item)})"
            self.source.ask(extent(this.item)[0], longer, f"({whole})*{text(this.item)}")

    def _function(self, at: int, stop: int) -> str:
        """The function that starts here. With no argument, its name may be a variable's."""
        name: str = self.reader.function_of(self.factors[at].item)
        if not name or at + 1 == stop or self.factors[at + 1].operator:
            return ""
        return name if name in _WITHOUT_BRACKETS or self._has_brackets(name, at) else ""

    def _has_brackets(self, name: str, at: int) -> bool:
        if name == "theta" and self.factors[at].scripts:
            return False
        return is_bracket(self.factors[at + 1].atom)

    def _is_operator(self, at: int, stop: int) -> bool:
        return kind_of(self.factors[at].atom) == "BIG" or bool(self._function(at, stop))

    def _factor(self, at: int, stop: int, *, is_tight: bool) -> tuple[Expression, int]:
        """One factor, and where it ends. A tight one is a divisor, or a function's argument."""
        if not self._is_operator(at, stop):
            return self.reader.item(self.factors[at].item), at + 1
        with self.reader.deeper(self.factors[at].item, 0):
            if name := self._function(at, stop):
                return self._application(name, at, stop, is_tight)
            return self._repetition(at, stop, is_tight)

    def _application(self, name: str, at: int, stop: int, is_tight: bool) -> tuple[Expression, int]:
        reader, head, first = self.reader, self.factors[at], self.factors[at + 1]
        if is_bracket(first.atom):
            if first.scripts and name in LOGARITHMS and self._text(at, at + 1).startswith("\\"):
                self._ask_power(at)
            if name == "theta":
                self._check_radius(head, first)
            value, end, later = reader.called(name, head.atom, first.atom), at + 2, first.scripts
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

    def _to_base(self, natural: Any, base: list[Expression], head: Factor) -> Expression:
        if len(base) > 1:
            self.reader.fail(head.item, "a logarithm has one base")
        if base == [number(2)]:
            return call("log2", *natural.arguments)
        return call("/", natural, call("ln", *base))

    def _argument(self, name: str, at: int, stop: int, is_tight: bool) -> tuple[Expression, int]:
        """An argument with no brackets is one factor, or a monomial such as 2n."""
        start, factors = at + 1, self.factors
        if self._is_operator(start, stop):
            value, end = self._factor(start, stop, is_tight=True)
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

    def _repetition(self, at: int, stop: int, is_tight: bool) -> tuple[Expression, int]:
        """A sum or a product takes the rest, up to the next one with the same index."""
        reader, big = self.reader, self.factors[at]
        if at + 1 == stop or self.factors[at + 1].operator:
            reader.fail(big.item, f"this {big.atom} needs a term after it. Bracket one with a sign")
        counter, first, last = self._limits(big.item)
        index = str(sole(counter))
        others = (i for i in range(at + 2, stop) if kind_of(self.factors[i].atom) == "BIG")
        end = next(
            (i for i in others if sole(self._limits(self.factors[i].item)[0]) == index), stop
        )
        varying = [i for i in range(at + 1, end) if reader.mentions(self.factors[i].item, index)]
        short = max(varying, default=at + 1) + 1
        if short < end and (big.atom == "prod" or is_tight):
            self._ask(short, at, end, (at + 1, end), (at, short))
        self.open_sums.append((at, index))
        with reader.deeper(big.item), reader.binding(counter) as bound:
            return call(str(big.atom), self.value(at + 1, end), bound, first, last), end

    def _limits(self, item: Node) -> tuple[Node, Expression, Expression]:
        reader = self.reader
        below, above = reader.subscript_of(item)
        if below is None or not is_bracket(below) or len(below.children[1].children) > 1:
            reader.fail(item, _LIMITS)
        parts = below.children[1].children[0].children
        operators, sides = parts[1::2], parts[::2]
        if any(kind_of(operator) != "RELATION" for operator in operators) or len(above) > 1:
            reader.fail(item, _LIMITS)

        def limit(side: Node, operator: str, step: int) -> Expression:
            value: Expression = reader.side(side)
            if "=" in operator:
                return value
            if not value.is_integer([index.name for index in reader.indices.values()]):
                value = call("floor" if step > 0 else "ceil", value)
            beside = value + 1 if step > 0 else value - 1
            return beside if (known := rational(beside)) is None else number(known)

        if operators == ["=="] and above and len(above[0].children) == 2:
            return sides[0], reader.side(sides[1]), reader.atom(above[0].children[1])
        if operators in ([">="], [">"]) and not above:
            return sides[0], limit(sides[1], operators[0], 1), INF
        if len(operators) == 2 and {*operators} <= {"<=", "<"} and not above:
            return sides[1], limit(sides[0], operators[0], 1), limit(sides[2], operators[1], -1)
        if operators == ["in"] and not above and _opening(sole(sides[1])) == "[":
            return sides[0], ONE, reader.atom(sole(sides[1]))
        reader.fail(item, _LIMITS)
        raise AssertionError
