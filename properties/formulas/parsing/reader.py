"""Turn the grammar's trees into formulas: sums, brackets, commands, powers and names."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from fractions import Fraction
from functools import reduce
from typing import NoReturn

from lark import Token

from properties.core.text import counted
from properties.formulas.exact import PRECISIONS, decide
from properties.formulas.expressions import (
    AT_RADIUS,
    Call,
    E,
    Expression,
    Name,
    Number,
    Relation,
    call,
    number,
    signed_chain,
)
from properties.formulas.functions import ABBREVIATIONS, ALIASES, FUNCTIONS, lookup
from properties.formulas.parsing.grammar import Node, extent, kind_of, sole, tokens_of
from properties.formulas.parsing.products import Product, is_bracket
from properties.formulas.parsing.scope import Scope
from properties.formulas.parsing.source import MAX_DEPTH, TOO_DEEP, Source
from properties.formulas.parsing.spelling import ACCENTS, GREEK, ORDERS

MAX_DIGITS = 3000
"""Of a numeral, and of a constant power. Python converts no more than 4300."""
STRAY_COMMA = "a comma stands outside a function: write 0.5 and 1000, not 0,5 or 1,000"
_ALWAYS_FUNCTIONS = frozenset(
    ["ln", "log", "log2", "exp", "sqrt", "ceil", "floor", "min", "max", "sum"]
)
_SIZES = {"|H|": "hypotheses", "|V|": "size_V"}
_MARKS = "|".join({*ACCENTS.values(), "star", "cal"})


class Reader:
    def __init__(self, source: Source, scope: Scope) -> None:
        self.source, self.scope, self.arities = source, scope, scope.arities
        self.uses = scope.uses.setdefault(source, {})
        self.indices: Mapping[str, Name] = {}
        self._depth = self._binders = 0

    def fail(self, node: Node, cause: str) -> NoReturn:
        self.source.fail(cause, extent(node)[0])

    def text(self, first: Node, last: Node = None) -> str:
        return self.source.bare[extent(first)[0] : extent(first if last is None else last)[1]]

    def formula(self, node: Node) -> Expression:
        """A whole side of a comparison."""
        if kind_of(node) == "side":
            self.fail(node.children[1], "put this operation and its two operands in brackets")
        value = self._total(node)
        if value.depth > 2 * MAX_DEPTH:
            self.fail(node, TOO_DEEP)
        return value

    def arguments(self, text: Node) -> list[Node]:
        """The formulas between the commas."""
        for part in text.children:
            if kind_of(part) == "JOIN" and part == "," and part is not text.children[0]:
                continue
            if kind_of(part) == "JOIN" or len(part.children) > 1:
                self.fail(part, "a comparison cannot stand inside a formula")
        return [clause.children[0] for clause in text.children[::2]]

    def only(self, text: Node) -> Node:
        first, *others = self.arguments(text)
        return self.fail(text.children[1], STRAY_COMMA) if others else first

    @contextmanager
    def deeper(self, node: Node, levels: int = 1) -> Iterator[None]:
        self._depth += levels
        if self._depth > MAX_DEPTH:
            self.fail(node, TOO_DEEP)
        yield
        self._depth -= levels

    @contextmanager
    def binding(self, node: Node) -> Iterator[Name]:
        """Inside, this name is the index of a sum or a product."""
        if kind_of(name := sole(node)) != "NAME" or self._is_constant(name):
            self.fail(node, "expected the name of the index: sum(term, k, first, last)")
        outer, self._binders = self.indices, self._binders + 1
        self.indices = {**outer, str(name): Name(f"{name}#{self._binders}")}
        yield self.indices[name]
        self.indices, self._binders = outer, self._binders - 1

    def side(self, node: Node) -> Expression:
        if kind_of(node) != "side":
            return self._total(node)
        left, operator, right = node.children
        if operator == "/":
            self._check_derivative(left, right)
        for operand in (left, right) if operator in ("min", "max") else ():
            if kind_of(sole(operand)) == "sum":
                self.fail(operand, f"put this operand in brackets, or write {operator}(…, …)")
        return call(str(operator), self._total(left), self._total(right))

    def _total(self, node: Node) -> Expression:
        products = [Product(self, part) for part in node.children[::2]]
        terms = [product.value() for product in products]
        for at, product in enumerate(products):
            for start, index in product.open_sums:
                for later, term in zip(products[at + 1 :], terms[at + 1 :], strict=True):
                    if any(name.rpartition("_")[2] == index for name in term.names):
                        self._ask_for_summand(product, start, later)
        return signed_chain("+", ["+", *node.children[1::2]], terms)

    def _ask_for_summand(self, product: Product, start: int, later: Product) -> NoReturn:
        big, first = (product.factors[at].item for at in (start, start + 1))
        self.source.ask(
            extent(later.node)[0],
            f"{self.text(big)} ({self.text(first, later.node)})",
            f"({self.text(big, product.node)})"
            + self.source.bare[extent(product.node)[1] : extent(later.node)[1]],
        )

    def signed(self, signs: Sequence[Token], value: Expression) -> Expression:
        if len(signs) > MAX_DEPTH:
            self.fail(signs[0], TOO_DEEP)
        return reduce(lambda x, sign: -x if sign == "-" else x, signs, value)

    def atom(self, node: Node) -> Expression:
        match kind_of(node):
            case "NAME":
                return self._named(node, None)
            case "NUMBER":
                digits, _, exponent = node.lower().partition("e")
                if len(exponent) > 9 or len(digits) + abs(int(exponent or 0)) > MAX_DIGITS:
                    self.fail(node, f"this number has more than {MAX_DIGITS} digits")
                return Number(Fraction(node))
            case "BIG":
                self.fail(node, f"put this {node} in brackets")
        with self.deeper(node):
            return self._group(node) if kind_of(node) == "group" else self._command(node)

    def _group(self, node: Node) -> Expression:
        opening, text, _ = node.children
        inner, letter = self.only(text), sole(text) if kind_of(sole(text)) == "NAME" else ""
        size = f"|{letter.removesuffix('_cal')}|"
        if opening == "|" and re.fullmatch(r"\|[A-Z]\|", size) and not self._is_number(letter):
            name = _SIZES[size] if _SIZES.get(size) in self.scope.computed else size
            self.uses.setdefault(name, extent(node)[0])
            return Name(name)
        function = {"⌈": "ceil", "⌊": "floor", "|": "abs"}.get(opening)
        return call(function, self.side(inner)) if function else self.side(inner)

    def _is_number(self, letter: str) -> bool:
        """A capital that stands only between bars is a set, and they give its size."""
        return letter in self.scope.declared or any(
            this == letter and source.tokens[max(at - 1, 0) : at + 2 : 2] != ["|", "|"]
            for source in self.scope.uses
            for at, this in enumerate(source.tokens)
        )

    def _command(self, node: Node) -> Expression:
        command, *operands = node.children
        if command.type == "CALLED":
            return self.called(str(command), command, operands[0])
        if command == "/":
            self._check_derivative(*operands)
        values = [self.atom(operand) for operand in operands]
        if command == "binom_sum":
            index = Name(f"i#{self._binders + 1}")
            return call("sum", call("binom", values[0], index), index, 0, values[1])
        if command.type == "ROOT":
            return self.power(values[1], 1 / values[0], node)
        return call(str(command), *values)

    def _check_derivative(self, above: Node, below: Node) -> None:
        """No one leaves d to cancel in a fraction such as d/(dx)."""
        top, bottom = ([t for t in tokens_of(n) if t not in ("{", "}")] for n in (above, below))
        is_differential = re.fullmatch(
            "NAME NAME( SUB (NAME|NUMBER))?( POWER (NAME|NUMBER))?",
            " ".join(token.type for token in bottom),
        )
        if is_differential and top[0] == bottom[0] == "d":
            self.fail(above, "a derivative is not in the language: write out its value")

    def called(self, name: str, node: Node, group: Node) -> Expression:
        parts, arity = self.arguments(group.children[1]), self.arities[name]
        is_associative = name in FUNCTIONS and FUNCTIONS[name].associative
        if len(parts) != arity and not (is_associative and len(parts) > 2):
            usage = f": {name}(term, k, first, last)" if arity == 4 else ""
            self.fail(node, f"{name} takes {counted(arity, 'argument')}{usage}")
        with self.deeper(node):
            if name not in ("sum", "prod") or name in self.scope.functions:
                return self.applied(name, [self.side(part) for part in parts], node)
            limits = [self.side(part) for part in parts[2:]]
            with self.binding(parts[1]) as index:
                return call(name, self.side(parts[0]), index, *limits)

    def applied(self, name: str, values: list[Expression], node: Node) -> Expression:
        if name in self.scope.functions:
            return call(AT_RADIUS if name == "theta" else name, *values)
        self.scope.called.add(name)
        if name in ABBREVIATIONS:
            return ABBREVIATIONS[name](*values)
        if len(values) > self.arities[name]:
            return reduce(lambda x, y: call(name, x, y), values)
        return self._moderate(call(ALIASES.get(name, name), *values), node)

    def item(self, item: Node) -> Expression:
        atom, scripts = item.children[0], item.children[1:]
        if kind_of(atom) == "group" and not scripts:
            self._check_rounding(atom)
        if kind_of(atom) != "NAME":
            return self.scripted(self.atom(atom), atom, scripts)
        subscript, scripts = self.subscript_of(item)
        return self.scripted(self._named(atom, subscript), atom, scripts)

    def _check_rounding(self, group: Node) -> None:
        """Where they group nothing, [n/2] may be a floor and \\{x\\} a fractional part."""
        opening, inner, _ = group.children
        parts, text = list(tokens_of(inner)), self.text(inner)
        operators = [str(t) for t in parts if t.type in ("SIGN", "TIMES", "BINARY")]
        is_quotient = operators == ["/"] and len(parts) <= 7
        if opening in ("[", "\\{") and (kind_of(sole(inner)) == "NAME" or is_quotient):
            floor = rf"\lfloor {text} \rfloor"
            other = floor if opening == "[" else f"({text} - {floor})"
            self.source.ask(extent(group)[0], f"({text})", other)

    def subscript_of(self, item: Node) -> tuple[Node, list[Node]]:
        """Its subscript or None, and its other scripts. LaTeX takes x^2_i for x_i^2."""
        scripts = item.children[1:]
        for at, script in enumerate(scripts[:2]):
            if script.children[0].type == "SUB" and len(script.children) == 2:
                return script.children[1], scripts[:at] + scripts[at + 1 :]
        return None, scripts

    def scripted(self, base: Expression, node: Node, scripts: Sequence[Node]) -> Expression:
        if not scripts:
            return base
        (mark, *rest), later = scripts[0].children, scripts[1:]
        if mark.type == "SUB":
            self.fail(mark, "only a name can have a subscript")
        is_factorial = bool(later) and later[0].children == ["!"]
        with self.deeper(mark):
            if mark.type == "POSTFIX":
                if is_factorial:
                    self.fail(mark, "a double factorial is not in the language")
                value = call("factorial", base) if mark == "!" else call("max", base, 0)
                return self.scripted(value, node, later)
            *signs, atom = rest
            if is_factorial:
                power = self.text(node, atom)
                self.source.ask(
                    extent(node)[0], f"({power})!", f"{self.text(node)}^({self.text(atom)}!)"
                )
            if re.fullmatch(r"\{\s*\(\s*\w\s*\)\s*\}", self.text(atom)):
                self.fail(atom, "this may be a power or an index: drop the brackets, or use _")
            exponent = self.signed(signs, self.scripted(self.atom(atom), atom, later))
            return self.power(base, exponent, node)

    def power(self, base: Expression, exponent: Expression, node: Node) -> Expression:
        return self._moderate(
            call("exp", exponent) if base == E else call("^", base, exponent), node
        )

    def label(self, subscript: Node) -> str:
        """A subscript's text, if it is one name or one numeral."""
        inner = sole(subscript.children[1] if is_bracket(subscript) else subscript)
        return str(inner) if isinstance(inner, Token) else ""

    def _named(self, token: Token, subscript: Node) -> Expression:
        stem, _, label = token.rpartition("_") if subscript is None else (token, "", "")
        label = label if subscript is None else self.label(subscript)
        name = str(token) if subscript is None else f"{token}_{label}"
        if name in self.indices:
            return self.indices[name]
        if stem and (label or subscript is not None) and self._is_term(token, stem, label):
            if name in self.scope.computed or not re.fullmatch(rf"[^_]+(_({_MARKS}))?", stem):
                self.fail(token, f"{name} cannot vary with an index: give the index another name")
            self.scope.sequences.add(str(stem))
            self.uses.setdefault(f"{stem}_", extent(token)[0])
            if subscript is None:
                kind = "NUMBER" if label.isdecimal() else "NAME"
                subscript = Token(kind, label, token.start_pos, end_pos=token.end_pos)
            return call(f"{stem}_", self.atom(subscript))
        is_function = name in _ALWAYS_FUNCTIONS or name in self.scope.functions
        if is_function and name not in self.scope.computed:
            self.fail(token, f"{name} is a function: write {name}(…)")
        if self._is_constant(name):
            return Call(name)
        self.uses.setdefault(name, extent(token)[0])
        return Name(name)

    def _is_term(self, token: Token, stem: str, label: str) -> bool:
        if not label or label in self.indices:
            return True
        if len(label) == 2 and not self.indices.keys().isdisjoint(label) and label not in GREEK:
            self.fail(token, "a sequence has one index")
        is_index = len(label) == 1 or label.isdecimal() or label in GREEK
        return (
            is_index
            and stem in self.scope.sequences
            and f"{stem}_{label}" not in self.scope.computed
        )

    def function_of(self, item: Node) -> str:
        """The function that an item names, or the empty text."""
        if kind_of(token := item.children[0]) != "NAME" or token in self.indices:
            return ""
        subscript, _ = self.subscript_of(item)
        name = str(token) if subscript is None else f"{token}_{self.label(subscript)}"
        if (
            name not in self.arities
            and (phi := re.sub("^(Phi|varphi)", "phi", name)) in self.arities
        ):
            return phi
        stem = name.partition("_")[0]
        has_subscript = stem in ("log", *ORDERS) and not name.endswith("_star")
        return name if name in self.arities else stem if has_subscript else ""

    def subscripts(self, item: Node) -> list[Expression]:
        """The base of a logarithm, or the names under an O."""
        token, (subscript, _) = item.children[0], self.subscript_of(item)
        if subscript is None and (label := token.partition("_")[2]):
            kind = "NUMBER" if label.isdecimal() else "NAME"
            subscript = Token(kind, label, token.start_pos, end_pos=token.end_pos)
        if subscript is not None and is_bracket(subscript):
            return [self.side(part) for part in self.arguments(subscript.children[1])]
        return [] if subscript is None else [self.atom(subscript)]

    def mentions(self, node: Node, index: str) -> bool:
        return any(t.rpartition("_")[2] == index for t in tokens_of(node))

    def _is_constant(self, name: str) -> bool:
        is_built_in = name == "inf" or (name in FUNCTIONS and FUNCTIONS[name].arity == 0)
        return is_built_in and name not in self.scope.declared

    def _moderate(self, expression: Call, node: Node) -> Expression:
        """Refuse a constant power that is too large to work with, such as 9^9^9."""
        if expression.function not in ("^", "exp") or not all(
            isinstance(part, Number) or (isinstance(part, Call) and lookup(part.function))
            for part in expression.walk()
        ):
            return expression
        with suppress(ArithmeticError):
            size = Relation(call("max", expression, -expression), "<", number(10**MAX_DIGITS))
            if decide(size, {}, PRECISIONS[:1]) is False:
                self.fail(node, f"this power is too large: it has over {MAX_DIGITS} digits")
        return expression
