"""Parse the claim language. The text is never executed.

Numbers and names are cut out first, so Python's parser sees only placeholders, operators and
brackets. Its tree is then read through a whitelist.
"""

import ast
import difflib
import re
import unicodedata
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from itertools import pairwise
from typing import NoReturn

from properties.core.errors import InputError
from properties.core.text import counted
from properties.formulas.exact import PRECISIONS, decide
from properties.formulas.expressions import Call, Expression, Name, Number, Relation, call, number
from properties.formulas.functions import ALIASES, FUNCTIONS, lookup

MAX_LENGTH = 5000
MAX_DEPTH = 60
MAX_DIGITS = 3000
"""Of a numeral, and of a constant power. Python converts no more than 4300."""
HIDDEN = ("O", "Otilde")

_STRAY_COMMA = "a comma stands outside a function: write 0.5, not 0,5"
_TOKEN = re.compile(
    r"(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)"
    r"|(?P<name>[^\W\d][^\W²³¹⁰-⁹]*|∞)|(?P<sign>\*\*|[<>=!]=|\S)"
)
_SIGNS = {sign: sign for sign in ["+", "-", "*", "/", "**", "(", ")", ",", "<", ">"]} | {
    **{"<=": "<=", ">=": ">=", "==": "==", "!=": "!=", "=": "==", "^": "**"},
    **{"≤": "<=", "≥": ">=", "≠": "!=", "−": "-", "–": "-", "·": "*", "⋅": "*", "×": "*"},
}
_SPELLINGS = {"ε": "epsilon", "δ": "delta", "η": "eta", "ν": "nu", "β": "beta", "θ": "theta"} | {
    **{"σ": "sigma", "Φ": "phi", "π": "pi", "∞": "inf", "Õ": "Otilde"},
}
_OPERATORS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "^"}
_COMPARISONS = {ast.LtE: "<=", ast.Lt: "<", ast.GtE: ">=", ast.Gt: ">"} | {
    ast.Eq: "==",
    ast.NotEq: "!=",
}


@dataclass(frozen=True)
class _Token:
    kind: str
    text: str
    column: int


class Source:
    """One piece of text, where it stands, and the computed names that it may use."""

    def __init__(self, text: str, place: str, computed: Mapping[str, int]) -> None:
        self.text, self.place = " ".join(text.split()), place
        names = {name: name for name in FUNCTIONS} | ALIASES
        arities = {alias: FUNCTIONS[name].arity for alias, name in names.items()}
        self._arities = {**arities, "sum": 4, **computed}
        self.columns: dict[str, int] = {}
        """Where each name first stands."""
        self._tokens: dict[int, _Token] = {}

    def fail(self, cause: str, column: int) -> NoReturn:
        start = max(0, column - 50)
        excerpt = "".join(c if c.isprintable() else "?" for c in self.text[start : start + 90])
        caret = " " * (column - start) + "^"
        raise InputError(f"{self.place}, column {column + 1}: {cause}\n  {excerpt}\n  {caret}")

    def formula(self) -> Expression:
        return self._expression(self._tree(), {}, 0)

    def relations(self) -> list[Relation]:
        """The comparisons of a chain such as 0 < x <= 1."""
        tree = self._comparison()
        sides = [self._expression(side, {}, 0) for side in (tree.left, *tree.comparators)]
        return [
            Relation(left, _COMPARISONS[type(operator)], right)
            for operator, (left, right) in zip(tree.ops, pairwise(sides), strict=True)
        ]

    def statement(self) -> tuple[Relation, str]:
        """One comparison, and "O", "Otilde" or "" for what its right side was wrapped in."""
        tree, hidden = self._comparison(), ""
        if len(tree.ops) > 1:
            self._fail_at(tree.comparators[1], "a statement is one comparison: make two claims")
        operator, right = _COMPARISONS[type(tree.ops[0])], tree.comparators[0]
        if operator == "!=":
            self._fail_at(right, "a statement compares with <=, <, >=, > or ==")
        if isinstance(right, ast.Call) and self._token(right.func).text in HIDDEN:
            hidden = self._token(right.func).text
            if ">" in operator or len(right.args) != 1:
                self._fail_at(right, f"write an upper bound with one argument: … <= {hidden}(…)")
            operator, right = "<=", right.args[0]
        sides = self._expression(tree.left, {}, 0), self._expression(right, {}, 0)
        return Relation(sides[0], operator, sides[1]), hidden

    def _comparison(self) -> ast.Compare:
        tree = self._tree()
        if not isinstance(tree, ast.Compare):
            self.fail("expected a comparison with <=, <, >=, > or ==", len(self.text))
        return tree

    def _tree(self) -> ast.expr:
        if len(self.text) > MAX_LENGTH:
            self.fail(f"the text is longer than {MAX_LENGTH} characters", MAX_LENGTH)
        code, opened, previous = "", [], _Token("sign", "(", 0)
        for match in _TOKEN.finditer(self.text):
            token = _Token(match.lastgroup or "", self._spelled(match), match.start())
            self._check_order(previous, token)
            if token.text == "(":
                opened.append(token.column)
            elif token.text == ")":
                opened.pop() if opened else self.fail("this bracket closes nothing", token.column)
            elif token.text == "," and not opened:
                self.fail(_STRAY_COMMA, token.column)
            if len(opened) > MAX_DEPTH:
                self.fail(f"the formula is nested more than {MAX_DEPTH} deep", token.column)
            self._tokens[len(code)] = previous = token
            code += (token.text if token.kind == "sign" else "x") + " "
        if opened:
            self.fail("this bracket is never closed", opened[-1])
        self._check_order(previous, _Token("sign", ")", len(self.text)))
        try:
            return ast.parse(code, mode="eval").body
        except (SyntaxError, RecursionError, MemoryError):
            self.fail(f"the formula is malformed, or nested more than {MAX_DEPTH} deep", 0)

    def _spelled(self, match: re.Match[str]) -> str:
        if match.lastgroup != "sign":
            text = unicodedata.normalize("NFKC", match[0])
            return _SPELLINGS.get(text, text)
        if match[0] not in _SIGNS:
            advice = "write formulas with + - * / ^ and round brackets"
            self.fail(f"unexpected {match[0]!r}: {advice}", match.start())
        return _SIGNS[match[0]]

    def _check_order(self, previous: _Token, token: _Token) -> None:
        after_value = previous.kind != "sign" or previous.text == ")"
        starts_value = token.kind != "sign" or token.text == "("
        if after_value and starts_value and (previous.kind, token.text) != ("name", "("):
            self.fail("an operator is missing here: write a product with *", token.column)
        if not after_value and not starts_value and token.text not in ("+", "-"):
            self.fail("a number, a name or a bracket is missing here", token.column)

    def _token(self, node: ast.expr) -> _Token:
        return self._tokens[node.col_offset]

    def _fail_at(self, node: ast.expr, cause: str) -> NoReturn:
        self.fail(cause, self._token(node).column)

    def _expression(self, node: ast.expr, indices: Mapping[str, Name], depth: int) -> Expression:
        if depth > MAX_DEPTH:
            self._fail_at(node, f"the formula is nested more than {MAX_DEPTH} deep")
        match node:
            case ast.Name():
                return self._leaf(self._token(node), indices)
            case ast.UnaryOp(ast.UAdd(), operand):
                return self._expression(operand, indices, depth + 1)
            case ast.UnaryOp(ast.USub(), operand):
                function, parts = "neg", [operand]
            case ast.BinOp(left, operator, right):
                function, parts = _OPERATORS[type(operator)], [left, right]
            case ast.Call(ast.Name(), parts):
                function = self._function(self._token(node), len(parts))
                depth += len(parts) - 1
            case ast.Tuple():
                self._fail_at(node, _STRAY_COMMA)
            case _:
                self._fail_at(node, "a comparison cannot stand inside a formula")
        if function == "sum":
            return self._sum(parts, indices, depth + 1)
        arguments = [self._expression(part, indices, depth + 1) for part in parts]
        if _is_associative(function):
            return reduce(lambda x, y: Call(function, (x, y)), arguments)
        return self._moderate(Call(function, tuple(arguments)), node)

    def _leaf(self, token: _Token, indices: Mapping[str, Name]) -> Expression:
        text = token.text
        if token.kind == "number":
            digits, _, exponent = text.lower().partition("e")
            if len(exponent) > 9 or len(digits) + abs(int(exponent or 0)) > MAX_DIGITS:
                self.fail(f"this number has more than {MAX_DIGITS} digits", token.column)
            return Number(Fraction(text))
        if text in indices:
            return indices[text]
        if self._arities.get(text):
            self.fail(f"{text} is a function: write {text}(…)", token.column)
        if _is_constant(text):
            return Call(text)
        self.columns.setdefault(text, token.column)
        return Name(text)

    def _function(self, token: _Token, count: int) -> str:
        name = token.text
        known = {name: arity for name, arity in self._arities.items() if arity}
        if name in HIDDEN:
            self.fail(f"{name}(…) can only be the whole right side of a statement", token.column)
        if name not in known:
            advice = suggestion(name, [*known, *HIDDEN]) or f" The functions: {', '.join(known)}."
            self.fail(f"unknown function {name!r}.{advice} A product needs *", token.column)
        if count != known[name] and not (_is_associative(name) and count > 2):
            usage = ": sum(term, k, first, last)" if name == "sum" else ""
            self.fail(f"{name} takes {counted(known[name], 'argument')}{usage}", token.column)
        return ALIASES.get(name, name)

    def _sum(self, parts: list[ast.expr], indices: Mapping[str, Name], depth: int) -> Expression:
        term, counter, *limits = parts
        token = self._token(counter)
        if not isinstance(counter, ast.Name) or token.kind != "name" or _is_constant(token.text):
            self._fail_at(counter, "expected the name of the index: sum(term, k, first, last)")
        index = Name(f"{token.text}#{len(set(indices.values())) + depth}")
        inner = self._expression(term, {**indices, token.text: index}, depth)
        return Call("sum", (inner, index, *(self._expression(e, indices, depth) for e in limits)))

    def _moderate(self, expression: Call, node: ast.expr) -> Expression:
        """Refuse a constant power that is too large to work with, such as 9^9^9."""
        if expression.function not in ("^", "exp") or not all(
            isinstance(part, Number) or (isinstance(part, Call) and lookup(part.function))
            for part in expression.walk()
        ):
            return expression
        with suppress(ArithmeticError):
            size = Relation(call("max", expression, -expression), "<", number(10**MAX_DIGITS))
            if decide(size, {}, PRECISIONS[:1]) is False:
                self._fail_at(node, f"this power is too large: it has over {MAX_DIGITS} digits")
        return expression


def _is_constant(name: str) -> bool:
    return name == "inf" or (name in FUNCTIONS and FUNCTIONS[name].arity == 0)


def _is_associative(name: str) -> bool:
    return name in FUNCTIONS and FUNCTIONS[name].associative


def suggestion(name: str, known: Iterable[str]) -> str:
    """The sentence that names the nearest known name, if one is near."""
    by_lower = {candidate.lower(): candidate for candidate in known if candidate != name}
    nearest = difflib.get_close_matches(name.lower(), by_lower, 1, 0.6)
    return f" Did you mean {by_lower[nearest[0]]}?" if nearest else ""


def parse_formula(
    text: str, names: Iterable[str], place: str, *, functions: Mapping[str, int] | None = None
) -> Expression:
    """A formula in the given names, such as a learner's declared label bound."""
    source, known = Source(text, place, functions or {}), list(names)
    formula = source.formula()
    for name in sorted(formula.names.difference(known)):
        advice = suggestion(name, known) or f" The names: {', '.join(known) or 'none'}."
        source.fail(f"unknown name {name!r}.{advice}", source.columns[name])
    return formula
