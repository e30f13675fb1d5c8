"""Read the explicit text form, in which every product has its * and every binder its variable.

`str(term)` writes this form, and `parse(str(term))` is the same term. Axioms and certificates are
stored in it. It has one reading, and no defaults.
"""

import re
from collections.abc import Callable, Collection
from fractions import Fraction

from properties.logic.symbols import SYMBOLS, Binds
from properties.logic.terms import (
    CONSTANTS,
    INFIX,
    NEGATED,
    OUTCOME,
    Lambda,
    Name,
    Number,
    Term,
    call,
    expectation,
    probability,
)

MAX_DEPTH, MAX_DIGITS = 200, 4000
_TOKEN = re.compile(
    r"\s*(\d+(?:\.\d+)?(?:e-?\d{1,4})?|\|\w+\|'*|_\{|[^\W\d](?:[^\W_]|_(?!\{)|')*|=>|[<>=!]=|\S)"
)
_NAME = re.compile(r"\|\w+\|'*|[^\W\d][\w']*")
ABBREVIATIONS: dict[str, Callable[[Term], Term]] = {
    "E": expectation,
    "P": probability,
    "Var": lambda value: expectation((value - expectation(value)) ** 2),
}


def parse(text: str, random: Collection[str] = ()) -> Term:
    """`random` holds the names of the random variables. Raises ValueError on any other text."""
    parser = _Parser(text, random)
    term = parser.term(0)
    parser.take("")
    return term


def random_names(*terms: Term) -> list[str]:
    """What `parse` has to be told, to read these terms back."""
    applied = (part for term in terms for part in term.calls("apply"))
    return sorted({str(a.arguments[0]) for a in applied if a.arguments[-1] == Name(OUTCOME)})


class _Parser:
    def __init__(self, text: str, random: Collection[str]) -> None:
        self._tokens: list[str] = ["", *reversed(_TOKEN.findall(text))]
        self._random, self._depth = random, 0

    def take(self, wanted: str) -> None:
        if not self._accept(wanted):
            raise ValueError(f"expected {wanted or 'the end'}, not {self._tokens[-1] or 'the end'}")

    def term(self, context: int) -> Term:
        """The longest term whose operators bind more tightly than the context."""
        self._depth += 1
        left = call("neg", self.term(NEGATED)) if self._accept("-") else self._atom()
        while (binding := INFIX.get(operator := self._tokens[-1], 0)) > context:
            self.take(operator)
            operands = [left, self.term(binding - (operator in ("^", "=>")))]
            while operator in ("and", "or") and self._accept(operator):
                operands.append(self.term(binding))
            left = call(operator, *operands)
            if left.depth > MAX_DEPTH:
                raise ValueError(f"a term is nested more than {MAX_DEPTH} deep")
        self._depth -= 1
        return left

    def _accept(self, wanted: str) -> bool:
        is_next = self._tokens[-1] == wanted
        if is_next and wanted:
            self._tokens.pop()
        return is_next

    def _atom(self) -> Term:
        token = self._tokens[-1]
        if self._depth > MAX_DEPTH or len(token) > MAX_DIGITS:
            raise ValueError("a term is nested too deep, or a number is too long")
        if not (token[:1].isdecimal() or token == "(" or _NAME.fullmatch(token)):
            raise ValueError(f"expected a number, a name or a bracket, not {token or 'the end'}")
        self.take(token)
        if token[0].isdecimal():
            return Number(Fraction(token))
        if token == "(":
            inner = self.term(0)
            self.take(")")
            return inner
        if self._accept("("):
            return self._called(token, self._closed(")"))
        index = self._closed("}") if self._accept("_{") else []
        if token in self._random:
            return call("apply", Name(token), *index, Name(OUTCOME))
        if index:
            return call("entry", Name(token), *index)
        return call(token) if token in CONSTANTS else Name(token)

    def _closed(self, closing: str) -> list[Term]:
        terms = [self.term(0)]
        while self._accept(","):
            terms.append(self.term(0))
        self.take(closing)
        return terms

    def _called(self, name: str, terms: list[Term]) -> Term:
        if name in ABBREVIATIONS and len(terms) == 1:
            return ABBREVIATIONS[name](terms[0])
        if name == "variable":
            return Name(str(terms[0]))
        if name == "function":
            return self._function(terms, len(terms) - 1)
        if name not in SYMBOLS:
            return call("apply", Name(name), *terms)
        arguments, sorts = [], list(SYMBOLS[name].arguments)
        while terms and sorts:
            sort = sorts.pop(0) if len(sorts) > 1 else sorts[0]
            is_binder = isinstance(sort, Binds)
            count = sort.variables if isinstance(sort, Binds) else 0
            arguments.append(self._function(terms, count) if is_binder else terms.pop(0))
        return call(name, *arguments, *terms)

    def _function(self, terms: list[Term], count: int) -> Lambda:
        """Take a body and its variables from the front of a list."""
        body, *variables = terms[: count + 1]
        del terms[: count + 1]
        names = [variable.name for variable in variables if isinstance(variable, Name)]
        if len(names) != count or not count:
            raise ValueError("expected the name of a bound variable")
        return Lambda(tuple(names), body)
