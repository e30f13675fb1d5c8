"""Turn the grammar's trees into formulas: sums, brackets, commands, powers and names."""

import re
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from fractions import Fraction
from functools import reduce
from typing import NoReturn

from lark import Token

from properties.core.text import counted
from properties.logic.symbols import AT_RADIUS, SYMBOLS, Binds
from properties.logic.terms import (
    Call,
    E,
    Lambda,
    Name,
    Number,
    Relation,
    Term,
    bind,
    call,
    number,
    signed_chain,
    unused,
)
from properties.logic.typesetting import GREEK
from properties.models.exact import PRECISIONS, decide
from properties.reader.dots import DOTS, with_dots
from properties.reader.events import by_cases, event, of_events, proposition
from properties.reader.functions import ABBREVIATIONS, ALIASES, ON_EVENTS, WRITTEN_OUT
from properties.reader.grammar import (
    Node,
    extent,
    is_bracket,
    joined,
    kind_of,
    opening_of,
    sole,
    tokens_of,
)
from properties.reader.products import Product
from properties.reader.quantities import QuantityReader
from properties.reader.scope import Scope
from properties.reader.source import Source
from properties.reader.spelling import ACCENTS, ORDERS
from properties.reader.tokens import MAX_DEPTH, TOO_DEEP

MAX_DIGITS = 3000
"""Of a numeral, and of a constant power. Python converts no more than 4300."""
STRAY_COMMA = "a comma stands outside a function: write 0.5 and 1000, not 0,5 or 1,000"
_ALWAYS_FUNCTIONS = frozenset(
    ["ln", "log", "log2", "exp", "sqrt", "ceil", "floor", "min", "max", "sum"]
)
_MARKS = "|".join({*ACCENTS.values(), "star", "cal"})
_MARKED_TERM = re.compile(r"(.+)_([^\W_]+)('+|_star)")


class Reader:
    def __init__(self, source: Source, scope: Scope) -> None:
        self.source, self.scope, self.arities = source, scope, scope.arities
        self.uses = scope.uses.setdefault(source, {})
        self.indices: frozenset[str] = frozenset()
        self._bound: frozenset[str] = frozenset()
        self._depth = 0
        self.sets = None if scope.kinds is None else QuantityReader(self, scope.kinds)

    def fail(self, node: Node, cause: str) -> NoReturn:
        self.source.fail(cause, extent(node)[0])

    def text(self, first: Node, last: Node = None) -> str:
        return self.source.bare[extent(first)[0] : extent(first if last is None else last)[1]]

    def formula(self, node: Node) -> Term:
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
    def binding(self, node: Node, *, is_index: bool = True) -> Iterator[Name]:
        """Inside, this name is bound. As an index it makes a subscript the entry of a sequence."""
        if kind_of(name := sole(node)) != "NAME" or self._is_constant(name):
            self.fail(node, "expected the name of the index: sum(term, k, first, last)")
        outer = self.indices, self._bound
        self.indices, self._bound = (
            self.indices | ({str(name)} if is_index else set()),
            self._bound | {str(name)},
        )
        yield Name(str(name))
        self.indices, self._bound = outer

    def bound(self, binder: str, variable: Name, body: Term, *others: Term) -> Term:
        return bind(binder, variable.name, body, *others)

    def rest_of(self, node: Node) -> Term:
        """The value of a product without its first factor."""
        if len(node.children) > 1:
            self.fail(node, "put this term in brackets")
        return Product(self, node.children[0]).value(1)

    def side(self, node: Node) -> Term:
        if kind_of(node) != "side":
            return self._total(node)
        left, operator, right, *others = node.children
        if operator in ("union", "intersection", "without", "either"):
            self.fail(operator, "a set is not in the language here")
        if others:
            self.fail(others[0], "put brackets around one of these operations")
        if operator == "/":
            self._check_derivative(left, right)
        for operand in (left, right) if operator in ("min", "max") else ():
            if kind_of(sole(operand)) == "sum":
                self.fail(operand, f"put this operand in brackets, or write {operator}(…, …)")
        return call(str(operator), self._total(left), self._total(right))

    def _total(self, node: Node) -> Term:
        products = [Product(self, part) for part in node.children[::2]]
        terms = [product.value() for product in products]
        for at, product in enumerate(products):
            for start, index in product.open_sums:
                for later, term in zip(products[at + 1 :], terms[at + 1 :], strict=True):
                    if any(name.rpartition("_")[2] == index for name in term.names - self._bound):
                        self._ask_for_summand(product, start, later)
        signs = ["+", *node.children[1::2]]
        for at, (product, following) in enumerate(zip(products, terms[1:], strict=False)):
            ends_dots = DOTS in terms[at - 1 : at] or any(f.atom == "…" for f in product.factors)
            last = sole(product.factors[-1].item)
            if (
                ends_dots
                and kind_of(last) == "NAME"
                and "_" not in last
                and isinstance(following, Number)
            ):
                self.fail(last, "put the last term of the dots in brackets")
        if DOTS in terms and len(terms) > 1:
            signs, terms = with_dots(self, "sum", signs, terms, node)
        return signed_chain("+", signs, terms)

    def _ask_for_summand(self, product: Product, start: int, later: Product) -> NoReturn:
        big, first = (product.factors[at].item for at in (start, start + 1))
        self.source.ask(
            extent(later.node)[0],
            f"{self.text(big)} ({self.text(first, later.node)})",
            f"({self.text(big, product.node)})"
            + self.source.bare[extent(product.node)[1] : extent(later.node)[1]],
        )

    def signed(self, signs: Sequence[Token], value: Term) -> Term:
        if len(signs) > MAX_DEPTH:
            self.fail(signs[0], TOO_DEEP)
        return reduce(lambda x, sign: -x if sign == "-" else x, signs, value)

    def atom(self, node: Node) -> Term:
        match kind_of(node):
            case "NAME":
                return self._named(node, None)
            case "NUMBER":
                digits, _, exponent = node.lower().partition("e")
                if len(exponent) > 9 or len(digits) + abs(int(exponent or 0)) > MAX_DIGITS:
                    self.fail(node, f"this number has more than {MAX_DIGITS} digits")
                return Number(Fraction(node))
            case "DOTS":
                return DOTS
            case "BIG":
                self.fail(node, f"put this {node.split()[0]} in brackets")
        with self.deeper(node):
            return self._group(node) if kind_of(node) == "group" else self._command(node)

    def _group(self, node: Node) -> Term:
        opening, text, _ = node.children
        if opening == "|" and self.sets and (size := self.sets.size(text)) is not None:
            return size
        if opening == "cases":
            return by_cases(self, node)
        if opening == "‖":
            return self._norm(node, None)
        if opening == "⟨":
            if len(parts := self.arguments(text)) != 2:
                self.fail(node, "an inner product has two vectors")
            return call("inner", *map(self.side, parts))
        inner, letter = self.only(text), sole(text) if kind_of(sole(text)) == "NAME" else ""
        name = f"|{letter.removesuffix('_cal')}|"
        if (
            opening == "|"
            and re.fullmatch(r"\|[A-Z]\|", name)
            and not self._is_number(letter, node)
        ):
            self.uses.setdefault(name, extent(node)[0])
            return Name(name)
        function = {"⌈": "ceil", "⌊": "floor", "|": "abs"}.get(opening)
        return call(function, self.side(inner)) if function else self.side(inner)

    def _is_number(self, letter: str, node: Node) -> bool:
        """A capital that stands only between bars is a set, and they give its size."""
        is_random = (
            any("Pr" in s.tokens or "Mean" in s.tokens for s in self.scope.uses) and letter in "XYZ"
        )
        return (
            is_random
            or self._is_plainly_a_number(letter)
            or (
                letter not in "HVS"
                and not letter.endswith("_cal")
                and self.source.choices is not None
                and self.source.takes_second(
                    extent(node)[0], f"|\\mathcal{{{letter}}}|", f"abs({letter})"
                )
            )
        )

    def _is_plainly_a_number(self, letter: str) -> bool:
        return letter in self.scope.declared or any(
            this == letter and source.tokens[max(at - 1, 0) : at + 2 : 2] != ["|", "|"]
            for source in self.scope.uses
            for at, this in enumerate(source.tokens)
        )

    def _command(self, node: Node) -> Term:
        command, *operands = node.children
        if command.type == "CALLED":
            return self.called(str(command), command, operands[0])
        if command == "/":
            self._check_derivative(*operands)
        values = [self.atom(operand) for operand in operands]
        if command == "binom_sum":
            index = unused("i", values[0].names)
            return bind("sum", index, call("binom", values[0], Name(index)), 0, values[1])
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
            self.fail(above, r"write a derivative as \frac{d}{dx} before its term, or as f'(x)")

    def called(self, name: str, node: Node, group: Node, indices: Sequence[Term] = ()) -> Term:
        is_own = name in self.scope.functions or name in self.scope.unknown
        if ALIASES.get(name, name) in ON_EVENTS and not is_own:
            with self.deeper(node):
                return of_events(self, ALIASES.get(name, name), group)
        if name in WRITTEN_OUT and not is_own:
            with self.deeper(node):
                return self._written_out(name, node, group)
        parts, arity = self.arguments(group.children[1]), self.arities[name] - len(indices)
        if len(parts) != arity and not (name in ("min", "max") and len(parts) > 2):
            self.fail(node, f"{name} takes {counted(arity, 'argument')}")
        with self.deeper(node):
            return self.applied(name, [*indices, *map(self.side, parts)], node)

    def _written_out(self, name: str, node: Node, group: Node) -> Term:
        clauses, arguments = joined(group.children[1]), list[Term]()
        if len(clauses) != self.arities[name] or any(join != "," for join, _ in clauses[1:]):
            usage = f": {name}(term, k, first, last)" if len(WRITTEN_OUT[name]) == 3 else ""
            self.fail(node, f"{name} takes {counted(self.arities[name], 'argument')}{usage}")
        for sort in WRITTEN_OUT[name]:
            first, *clauses = clauses
            with ExitStack() as stack:
                count = sort.variables if isinstance(sort, Binds) else 0
                names = [stack.enter_context(self.binding(c)).name for _, c in clauses[:count]]
                is_condition = isinstance(sort, Binds) and sort.body == "proposition"
                value = (
                    proposition(self, [("", first[1])]) if is_condition else self._alone(first[1])
                )
            arguments.append(Lambda(tuple(names), value) if names else value)
            clauses = clauses[count:]
        return call(name, *arguments)

    def _alone(self, clause: Node) -> Term:
        if len(clause.children) > 1:
            self.fail(clause, "a comparison cannot stand inside a formula")
        return self.side(clause.children[0])

    def applied(self, name: str, values: list[Term], node: Node) -> Term:
        if name in self.scope.functions:
            return call(AT_RADIUS if name == "theta" else name, *values)
        if name in self.scope.unknown:
            self.uses.setdefault(name, extent(node)[0])
            return call("apply", Name(name), *values)
        self.scope.called.add(name)
        if ALIASES.get(name, name) == "TV":
            self.scope.distributions.update(str(x) for x in values if isinstance(x, Name))
        if (name := ALIASES.get(name, name)) in ABBREVIATIONS:
            return ABBREVIATIONS[name](*values)
        if DOTS in values and name in ("min", "max"):
            _, values = with_dots(self, f"{name}imum", ["+"] * len(values), values, node)
        if len(values) != self.arities[name]:
            return reduce(lambda x, y: call(name, x, y), values)
        return self._moderate(call(name, *values), node)

    def item(self, item: Node) -> Term:
        atom, scripts = item.children[0], item.children[1:]
        subscript, others = self.subscript_of(item)
        if opening_of(atom) == "‖":
            return self.scripted(self._norm(atom, subscript), atom, others)
        if atom == "1" and subscript is not None:
            return self.scripted(call("indicator", event(self, subscript)), atom, others)
        if kind_of(atom) == "group":
            is_positive_part = bool(scripts) and scripts[0].children == ["+"]
            return self.scripted(
                self.atom(atom) if is_positive_part else self._rounded(atom), atom, scripts
            )
        if kind_of(atom) != "NAME":
            return self.scripted(self.atom(atom), atom, scripts)
        return self.scripted(self._named(atom, subscript), atom, others)

    def _rounded(self, group: Node) -> Term:
        """Where they need not group, [n/2] may be a floor and \\{x\\} a fractional part."""
        opening, inner, _ = group.children
        value, text = self.atom(group), self.text(inner)
        if (
            opening not in ("[", "\\{")
            or kind_of(sole(inner)) == "sum"
            or "(" in map(str, tokens_of(inner))
        ):
            return value
        floor = rf"\lfloor {text} \rfloor"
        other = floor if opening == "[" else f"({text} - {floor})"
        if not self.source.takes_second(extent(group)[0], f"({text})", other):
            return value
        return call("floor", value) if opening == "[" else value - call("floor", value)

    def _norm(self, group: Node, subscript: Node) -> Term:
        inner = self.side(self.only(group.children[1]))
        if subscript is not None and self.label(subscript) == "TV":
            self.scope.distributions.update(inner.names)
            return call("norm", inner, 1) / 2
        if subscript is not None and self.label(subscript) in ("F", "op", "nuc"):
            self.fail(subscript, "a matrix is not in the language")
        return call("norm", inner, 2 if subscript is None else self.atom(subscript))

    def subscript_of(self, item: Node) -> tuple[Node, list[Node]]:
        """Its subscript or None, and its other scripts. LaTeX takes x^2_i for x_i^2."""
        scripts = item.children[1:]
        for at, script in enumerate(scripts[:2]):
            if script.children[0].type == "SUB" and len(script.children) == 2:
                return script.children[1], scripts[:at] + scripts[at + 1 :]
        return None, scripts

    def scripted(self, base: Term, node: Node, scripts: Sequence[Node]) -> Term:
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
                value = (
                    call("max", base, 0)
                    if mark == "+"
                    else call("factorial" if mark == "!" else "transposed", base)
                )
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

    def power(self, base: Term, exponent: Term, node: Node) -> Term:
        return self._moderate(
            call("exp", exponent) if base == E else call("^", base, exponent), node
        )

    def label(self, subscript: Node) -> str:
        """A subscript's text, if it is one name or one numeral."""
        inner = sole(subscript.children[1] if is_bracket(subscript) else subscript)
        return str(inner) if isinstance(inner, Token) else ""

    def _named(self, token: Token, subscript: Node) -> Term:
        if subscript is not None and re.fullmatch(
            r"\{?\s*\(\s*\w+\s*\)\s*\}", self.text(subscript)
        ):
            self.fail(subscript, "an order statistic is not in the language: write a plain index")
        whole = (
            f"{token}_{subscript}" if isinstance(subscript, Token) else token * (subscript is None)
        )
        marked = _MARKED_TERM.fullmatch(whole)
        if (
            marked
            and marked[2] + marked[3] not in self.indices
            and (marked[2] in self.indices or marked[1] + marked[3] in self.scope.sequences)
        ):
            # The star of w_i^* is on w, and not on its index.
            token, subscript = (
                Token(kind, text, token.start_pos, end_pos=token.end_pos)
                for kind, text in (
                    ("NAME", marked[1] + marked[3]),
                    ("NUMBER" if marked[2].isdecimal() else "NAME", marked[2]),
                )
            )
        stem, _, label = token.rpartition("_") if subscript is None else (token, "", "")
        label = label if subscript is None else self.label(subscript)
        name = str(token) if subscript is None else f"{token}_{label}"
        if name in self._bound:
            return Name(name)
        if stem and (label or subscript is not None) and self._is_term(token, stem, label):
            if name in self.scope.computed or not re.fullmatch(rf"[^_]+(_({_MARKS}))?", stem):
                self.fail(token, f"{name} cannot vary with an index: give the index another name")
            self.scope.sequences.add(str(stem))
            self.uses.setdefault(str(stem), extent(token)[0])
            if subscript is None:
                kind = "NUMBER" if label.isdecimal() else "NAME"
                subscript = Token(kind, label, token.start_pos, end_pos=token.end_pos)
            return call("entry", Name(str(stem)), self.atom(subscript))
        is_function = name in _ALWAYS_FUNCTIONS or name in self.scope.functions
        if is_function and name not in self.scope.computed:
            self.fail(token, f"{name} is a function: write {name}(…)")
        if name in ("Pr", "Mean", "indicator") and name not in self.scope.declared:
            self.fail(token, "this operator needs an argument in brackets")
        if self._is_constant(name):
            return Call(name)
        self.uses.setdefault(name, extent(token)[0])
        return Name(name)

    def _is_term(self, token: Token, stem: str, label: str) -> bool:
        if not label or label in self.indices:
            return True
        if len(label) == 2 and not self.indices.isdisjoint(label) and label not in GREEK:
            self.fail(token, "a sequence has one index: a matrix is not in the language")
        is_index = len(label) == 1 or label.isdecimal() or label in GREEK
        return (
            is_index
            and stem in self.scope.sequences
            and f"{stem}_{label}" not in self.scope.computed
        )

    def function_of(self, item: Node) -> str:
        """The function that an item names, or the empty text."""
        if kind_of(token := item.children[0]) != "NAME" or token in self._bound:
            return ""
        subscript, _ = self.subscript_of(item)
        name = str(token) if subscript is None else f"{token}_{self.label(subscript)}"
        if (
            name not in self.arities
            and (phi := re.sub("^(Phi|varphi)", "phi", name)) in self.arities
        ):
            return phi
        stem = name.partition("_")[0]
        has_subscript = stem.rstrip("'") in (
            "log",
            *ORDERS,
            "Pr",
            "Mean",
            "Var",
            "indicator",
            *self.scope.indexed,
        )
        has_subscript = has_subscript and not name.endswith("_star")
        return name if name in self.arities else stem if has_subscript else ""

    def subscripts(self, item: Node) -> list[Term]:
        """The base of a logarithm, or the names under an O."""
        token, (subscript, _) = item.children[0], self.subscript_of(item)
        if subscript is None and (label := token.partition("_")[2]):
            kind = "NUMBER" if label.isdecimal() else "NAME"
            subscript = Token(kind, label, token.start_pos, end_pos=token.end_pos)
        if subscript is not None and is_bracket(subscript):
            return [self.side(part) for part in self.arguments(subscript.children[1])]
        return [] if subscript is None else [self.atom(subscript)]

    def mentions(self, node: Node, index: str) -> bool:
        return any(
            index in (t.rpartition("_")[2], t.rstrip("'").removesuffix("_star").partition("_")[2])
            for t in tokens_of(node)
        )

    def _is_constant(self, name: str) -> bool:
        is_built_in = name in ("e", "pi", "inf")
        return is_built_in and name not in self.scope.declared

    def _moderate(self, expression: Term, node: Node) -> Term:
        """Refuse a constant power that is too large to work with, such as 9^9^9."""
        if getattr(expression, "function", "") not in ("^", "exp") or not all(
            isinstance(part, Number) or getattr(part, "function", "") in SYMBOLS
            for part in expression.walk()
        ):
            return expression
        with suppress(ArithmeticError):
            size = Relation(call("max", expression, -expression), "<", number(10**MAX_DIGITS))
            if decide(size, {}, PRECISIONS[:1]) is False:
                self.fail(node, f"this power is too large: it has over {MAX_DIGITS} digits")
        return expression
