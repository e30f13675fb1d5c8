"""The pattern of each token, and how to make and measure one."""

import re

from lark import Token

from properties.reader.layout import BAR, SIZE, TEXT
from properties.reader.spelling import (
    ACCENTS,
    ADJECTIVES,
    CONDITION,
    SIGNS,
    spelled,
)

MAX_DEPTH = 60
TOO_DEEP = f"the formula is nested more than {MAX_DEPTH} deep"
ENDS_VALUE = frozenset({"WORD", "NAME", "NUMBER", "CLOSE", "POSTFIX", "TYPE", "DOTS"})
STARTS_VALUE = frozenset({"WORD", "NAME", "NUMBER", "OPEN", "BINARY", "UNARY", "ROOT", "BIG"})

_FONT = rf"(?:{TEXT}|\\(?:math(?:rm|sf|it|tt|cal|scr|bf|op)|operatorname\*?|boldsymbol|bm)\s*)"
_VARIABLE = r"(?:\\(?!right|end|quad|le|ge|cdot)[a-zA-Z]+|[a-zA-Z](?![a-zA-Z]))"
_D = r"(?:\\(?:mathrm|operatorname|text)\s*\{d\}|\{\\rm\s+d\}|\\partial(?![a-zA-Z])|d)"
DIFFERENTIAL = re.compile(rf"{_D}\s*({_VARIABLE})")
_ORDER = r"(?:\s*\^\s*\{?(?P<%s>\d)\}?)?"
_ADJECTIVE = "|".join(sorted(ADJECTIVES.values(), key=lambda words: not words.startswith("i\\")))
_REALS = r"(?:\\mathbb\s*(?:R|\{R\})|[ℝR])"
_ARROW = r"(?:\\(?:to|rightarrow|longrightarrow)(?![a-zA-Z])|->|→)"
_LETTER = rf"(?:{_FONT}?(?:\\?[a-zA-Z]+|\{{\s*\\?[a-zA-Z]+\s*\}}))"
TOKEN = re.compile(
    r"(?P<wide>\\q?quad(?![a-zA-Z])|&\s*&|(?:\\[;: ]\s*){2,})|"
    r"(?P<space>\s+|\\[,;:! ]|\\(?:en|thin)space|&)|(?P<row>\\\\)"
    r"|(?P<surely>(?:a\.s\.?|almost\s+surely|(?:with\s+probability|w\.p\.)\s*(?:1|one))[\s.]*$)|(?P<signs>(?:(?<=\\\{)|(?<=\\\{\s))(?:\\pm|±)\s*1\b)"
    r"|(?P<chance>(?:[wW]ith\s+probability|w\.p\.)(?:\s+(?:of\s+)?at\s+(?P<extreme>least|most))?)"
    rf"|(?P<maps>(?::|\\colon)\s*(?:{_REALS}|(?P<interval>[\[(][^][()]*[])]))\s*{_ARROW})"
    rf"(?P<any_value>\s*{_REALS}(?P<half>[_^](?:\+|\{{(?:\+|(?:>=?|\\geq?)\s*0)\}}))?(?![\w^]))?"
    r"|(?P<perp>\\perp(?:(?:\s|\\!)*\\perp)?(?![a-zA-Z])|[⊥⟂]|(?:is\s+)?independent\s+of\b)"
    r"|(?P<cases>\\(?:begin|end)\{d?cases\*?\})|(?P<dots>\.\.\.)"
    rf"|\\[dt]?frac\s*\{{\s*{_D}{_ORDER % 'order'}\s*\}}\s*"
    rf"\{{\s*{_D}\s*(?P<varied>{_VARIABLE}){_ORDER % 'again'}\s*\}}"
    r"|(?:\\(?:mathbbm?|mathbf|mathds|mathsf|mathrm|boldsymbol|operatorname\*?)|(?P<old>\{\\(?:bf|rm)\s))\s*"
    r"(?P<brace>\{\s*)?(?P<operator>[PEI1]|(?<=bb\{)V)(?![a-zA-Z0-9])(?(brace)\s*\}|(?(old)\s*\}))"
    r"|(?P<transposed>\^\s*(?:\\(?:top|intercal)|\{\s*(?:\\(?:top|intercal)|\\math[a-z]+\{T\})\s*\}))"
    r"|(?P<side>\^\s*(?:[-+](?=\s*\})|\{\s*[-+]\s*\}))"
    r"|\\?arg\s*(?:\\[,!]\s*)?\\?(?P<arg>min|max)(?![a-zA-Z])|(?P<exists>(?:there\s+(?:exists?|is)|for\s+some)\b)"
    r"|(?P<such>s\.t\.|such\s+that\b)|(?P<subset>subset(?:eq)?\b)"
    r"|(?P<lipschitz>-\s*Lipschitz(?:\s+(?:continuous|function))?)"
    rf"|(?:(?:is|are|be)\s+)?(?:an?\s+)?(?P<adjective>{_ADJECTIVE})(?![\w(])"
    r"|(?P<stop>\.(?=(?:\s|\\[,;: ])*(?:$|\\\\|\\end\{d?cases)))"
    r"|(?:\\in|∈|\bin\b|(?P<on>\bon\b))\s*(?:\\mathbb\s*\{?\s*(?P<set>[RZN])(?:\s*\})?|(?P<typed_set>[ℝℤℕ]))"
    r"(?P<part>\s*[_^]\s*(?:[+0*]|\{\s*(?:\+\+?|\*|(?:>=?|\\geq?)?\s*0)\s*\}))?(?P<dimension>\s*\^)?"
    r"|(?P<type>(?:(?:is|are)\s+)?(?:an?\s+)?(?:(?P<sign>positive|non-?negative)\s+)?"
    r"(?P<kind>real|integer)s?(?:\s+numbers?)?\b)"
    rf"|(?P<keyword>(?:{CONDITION}|and|then|implies|iff|in|or|on|over|by|otherwise|else|given)\b)"
    r"|(?P<thousands>[1-9][0-9]{0,2}(?:(?:\\,|\{,\})[0-9]{3})+(?![0-9])(?:\.[0-9]+)?)"
    r"|(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)"
    rf"|\\(?P<accent>{'|'.join(ACCENTS)})(?![a-zA-Z])\s*"
    rf"(?P<accented>\{{\s*{_LETTER}\s*\}}|{_FONT}?(?:\{{\w\}}|\\[a-zA-Z]+|[a-zA-Z]))"
    rf"|(?P<font>{_FONT}(?:\{{\s*[a-zA-Z](?:\w|\\_)*\s*\}}|(?<=\s)[a-zA-Z])|{_FONT}\{{\s*\\[a-zA-Z]+\s*\}}|{_FONT}?\{{+\\(?:rm|cal|bf|sf)\s+\w+\}}(?:(?<=\}})\}})??)"
    r"|(?P<mark>['′]|(?<=\bh)\*(?=\s*[,)])|\^\s*(?:\*|\\star|\\ast|\\prime|\{\s*(?:\*|\\star|\\ast|\\prime)\s*\}))"
    r"|(?P<positive>_\s*(?:\+|\{\s*\+\s*\})|\^\s*\+(?!\s*\}))|(?P<raised>⁻?[²³¹⁰⁴-⁹ⁿ]+)"
    rf"|(?P<size>{SIZE})\s*(?P<sized>{BAR})"
    r"|(?P<plain><=>|==>|=>|->|[<>=!:]=|[<>]~|\*\*|\\[a-zA-Z]+|\\.|_(?!\w))"
    r"|(?P<word>[^\W\d][^\W²³¹⁰-⁹ⁿ]*)|(?P<other>.)"
)
WORD = re.compile(r"(?P<word>[^\W\d][^\W²³¹⁰-⁹ⁿ]*)")


def token(kind: str, text: str, start: int, end: int) -> Token:
    return Token(kind, text, start, end_pos=end)


def span(part: Token) -> tuple[int, int]:
    return part.start_pos or 0, part.end_pos or 0


def after_atom(tokens: list[Token], at: int) -> int:
    """Where one token ends, or one whole bracket, with the signs before it."""
    depth = 0
    for end, part in enumerate(tokens[at:], at + 1):
        depth += (part.type == "OPEN") - (part.type == "CLOSE")
        if depth <= 0 and part.type != "SIGN":
            return end
    return len(tokens)


def letter_in(text: str) -> str:
    """The name inside fonts and braces."""
    name = re.sub(rf"{_FONT}|\\(rm|cal|bf|sf)\s|[{{}}\s]", "", text).replace("\\_", "_")
    return SIGNS[name][1] if SIGNS.get(name, "")[:1] == ("NAME",) else spelled(name.lstrip("\\"))


def group_after(tokens: list[Token], at: int) -> list[Token]:
    """The bracket that follows a name and its subscript, or nothing."""
    start = after_atom(tokens, at + 2) if tokens[at + 1 : at + 2] == ["_"] else at + 1
    is_bracket = tokens[start : start + 1] in (["("], ["["], ["\\{"], ["{"])
    return tokens[start : after_atom(tokens, start)] if is_bracket else []
