"""Cut a file into TeX's tokens, each with its place, and take arguments from a run of them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

PARAGRAPH = r"\par"
_LONGEST_ARGUMENT = 4000
"""In tokens, of one that is not in braces."""

_TOKEN = re.compile(
    r"(?P<unread>\\begin\s*\{(?P<verbatim>[vV]erbatim\*?|lstlisting|minted|comment|filecontents\*?)\}"
    r".*?(?:\\end\s*\{(?P=verbatim)\}|\Z)|\\(?:verb|lstinline)\*?(?P<end>[^\w\s{\[])[^\n]*?(?P=end)"
    r"|\\(?:url|href)\{[^{}#\n]*\})"
    r"|%+[ \t]*(?i:pacspec)\b[ \t]*:?(?P<mark>[^\n]*)"
    r"|(?P<comment>%[^\n]*(?:\n[ \t]*(?![ \t\n]))?)"
    r"|(?P<space>\s+)|\\(?:[a-zA-Z@]+|.)|.",
    re.DOTALL,
)


@dataclass(frozen=True)
class File:
    path: str
    text: str = field(repr=False, compare=False)


class Token(NamedTuple):
    """A command or one character. What a macro adds stands at the place of that macro."""

    text: str
    file: File
    line: int
    at: int
    kind: str = ""
    """`mark`, `problem`, `final` for a command that no later definition changes, `own` for the
    ends of the author's own environment, or `end` for the end of a file."""

    @property
    def place(self) -> str:
        return f"{self.file.path}, line {self.line}"

    @property
    def is_command(self) -> bool:
        return self.text.startswith("\\") and not self.kind

    def saying(self, text: str, kind: str = "") -> "Token":
        return Token(text, self.file, self.line, self.at, kind)


def tokens_in(file: File) -> Iterator[Token]:
    line = 1
    for match in _TOKEN.finditer(file.text):
        text, breaks = match[0], match[0].count("\n")
        if match["mark"] is not None:
            yield Token(match["mark"], file, line, match.start(), "mark")
        elif not match["comment"]:
            text = " " if match["unread"] else r"\ " if text == "\\\n" else text
            text = (PARAGRAPH if breaks > 1 else " ") if match["space"] else text
            yield Token(text, file, line, match.start())
        line += breaks


def tokens_at(text: str, place: Token) -> list[Token]:
    """Those of a text that stands in no file."""
    return [place.saying(token.text) for token in tokens_in(File("", text))]


def pieces_of(tokens: Iterable[Token]) -> Iterator[str]:
    """The text of each token. A space keeps a command apart from a letter that follows it."""
    last = ""
    for token in tokens:
        text = "" if token.kind in ("mark", "problem", "own") else token.text
        is_glued = text[:1].isalpha() and last[:1] == "\\" and last[-1].isalpha()
        yield " " * is_glued + (" " if text == PARAGRAPH else text)
        last = text or last


def text_of(tokens: Iterable[Token]) -> str:
    return "".join(pieces_of(tokens))


class Stream:
    """The tokens that are still to be read."""

    def __init__(self, tokens: Sequence[Token] = ()) -> None:
        self.waiting = [*reversed(tokens)]

    def __len__(self) -> int:
        return len(self.waiting)

    def push(self, tokens: Sequence[Token]) -> None:
        self.waiting += reversed(tokens)

    def pop(self) -> Token:
        return self.waiting.pop()

    def peek(self) -> str:
        """The next token that is no space, or nothing at the end of a file."""
        for token in reversed(self.waiting):
            if token.text != " " and token.kind != "mark":
                return "" if token.kind == "end" else token.text
        return ""

    def next(self) -> list[Token]:
        """That token, taken. A mark before it stays."""
        if not self.peek():
            return []
        marks = []
        while (token := self.pop()).text == " " or token.kind == "mark":
            marks += [token] * (token.kind == "mark")
        self.push(marks)
        return [token]

    def takes(self, text: str) -> bool:
        return self.peek() == text and bool(self.next())

    def until(self, *ending: str) -> list[Token]:
        """All before these tokens, where they stand outside braces. They are taken too."""
        found, depth = list[Token](), 0
        while self.waiting and self.waiting[-1].kind != "end":
            found.append(token := self.pop())
            if depth <= 0 and tuple(t.text for t in found[-len(ending) :]) == ending:
                return found[: -len(ending)]
            depth += (token.text == "{") - (token.text == "}")
        return found

    def is_in_paragraph(self, text: str) -> bool:
        near = islice(reversed(self.waiting), _LONGEST_ARGUMENT)
        ahead = (t.text for t in near if t.text in (text, PARAGRAPH) or t.kind == "end")
        return next(ahead, "") == text

    def argument(self) -> list[Token]:
        """A group without its braces, or else one token."""
        return [] if self.peek() == "}" else self.until("}") if self.takes("{") else self.next()

    def optional(self) -> list[Token] | None:
        is_given = self.peek() == "[" and self.is_in_paragraph("]") and self.takes("[")
        return self.until("]") if is_given else None

    def word(self) -> str:
        return text_of(self.argument()).strip()
