"""The one grammar of the language.

It leaves a product as a flat run of items. How far a function, a sum or a slash reaches along that
run is for the reader, which asks where a person could take it either way.
"""

from collections.abc import Collection, Iterator
from functools import cache
from itertools import pairwise
from typing import Any

from lark import Lark, Token, Tree
from lark.exceptions import UnexpectedToken
from lark.lexer import Lexer

from properties.reader.source import Source
from properties.reader.tokens import span, token

Node = Any
"""A tree of the grammar, or a token."""

GRAMMAR = """
text: JOIN? clause (JOIN clause)*
clause: side TYPE* (RELATION side)*
?side: sum (INFIX sum)*
sum: product (SIGN product)*
product: run (TIMES run)*
run: SIGN* item+
item: atom script*
script: POSTFIX | (POWER | SUB) SIGN* atom
?atom: NAME | NUMBER | BIG | DOTS | group | command
group: OPEN text CLOSE
command: BINARY atom atom | UNARY atom | ROOT group atom | CALLED group

%declare JOIN TYPE RELATION INFIX SIGN TIMES POSTFIX POWER SUB NAME NUMBER BIG OPEN CLOSE
%declare BINARY UNARY ROOT CALLED DOTS
"""


class _Tokens(Lexer):
    def __init__(self, _: object) -> None:
        pass

    def lex(self, tokens: list[Token]) -> Iterator[Token]:  # type: ignore[override]
        return iter(tokens)


@cache
def _parser() -> Lark:
    return Lark(GRAMMAR, start="text", parser="lalr", lexer=_Tokens)


def parse(source: Source, functions: Collection[str]) -> Node:
    tokens, is_exponent = [], False
    for this, following in pairwise([*source.tokens, None]):
        assert this is not None
        # In 2^ceil(x) the exponent is the whole call.
        is_called = is_exponent and this in functions and following == "("
        tokens.append(token("CALLED", this, *span(this)) if is_called else this)
        is_exponent = this.type == "POWER" or (is_exponent and this.type == "SIGN")
    try:
        return _parser().parse(tokens)
    except UnexpectedToken as error:
        at = len(source.text.rstrip()) if error.token.type == "$END" else error.token.start_pos
        is_missing = "NAME" in error.expected and "RELATION" not in error.expected
        cause = "a number, a name or a bracket is missing" if is_missing else "this cannot stand"
        source.fail(f"{cause} here", at)


def extent(node: Node) -> tuple[int, int]:
    """Where it starts and ends in the text."""
    first = last = node
    while isinstance(first, Tree):
        first = first.children[0]
    while isinstance(last, Tree):
        last = last.children[-1]
    return span(first)[0], span(last)[1]


def is_bracket(node: Node) -> bool:
    return opening_of(node) in ("(", "[", "{", "\\{")


def opening_of(node: Node) -> str:
    return str(node.children[0]) if kind_of(node) == "group" else ""


def joined(text: Node) -> list[tuple[str, Node]]:
    """Its clauses, each with the word or the sign that stands before it."""
    parts = text.children if kind_of(text.children[0]) == "JOIN" else ["", *text.children]
    return [
        (join, _unwrapped(clause)) for join, clause in zip(parts[::2], parts[1::2], strict=True)
    ]


def _unwrapped(clause: Node) -> Node:
    """A whole comparison may stand in brackets."""
    while is_bracket(group := sole(clause)) and len(inner := group.children[1].children) == 1:
        if len(inner[0].children) == 1:
            break
        clause = inner[0]
    return clause


def sole(node: Node) -> Node:
    """The one thing that stands in it, or else the node where there are several."""
    while isinstance(node, Tree) and len(node.children) == 1:
        node = node.children[0]
    return node


def kind_of(node: Node) -> str:
    return str(node.data if isinstance(node, Tree) else node.type)


def tokens_of(node: Node) -> Iterator[Token]:
    waiting = [node]
    while waiting:
        if isinstance(part := waiting.pop(), Tree):
            waiting += reversed(part.children)
        else:
            yield part
