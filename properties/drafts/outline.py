"""A draft as a row of pieces: prose, formulas, displays, marks and the ends of environments."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from properties.drafts.expansion import expanded
from properties.drafts.tokens import PARAGRAPH, Stream, Token, pieces_of, text_of
from properties.reader.layout import DISPLAYS

_DISPLAY = re.compile(rf"\\begin\{{((?:{DISPLAYS})\*?)\}}")
_CLOSING = {r"\[": r"\]", r"\(": r"\)", r"\begin{math}": r"\end{math}"}
_SECTIONS = {rf"\{name}" for name in ("part", "chapter", "section", "subsection", "subsubsection")}
_UNREAD = re.compile(r"\\(footnote|caption|index|todo|marginpar|cite[a-z]*|[hv]space)")
_REFERENCE = re.compile(r"\\(eq|auto|[cC]|name)?ref")


@dataclass(frozen=True)
class Piece:
    kind: str
    """`prose`, `inline`, `display`, `mark`, `begin`, `end`, `label`, `reference`, `section`, or
    `paragraph`, which an \\item starts too."""
    tokens: Sequence[Token]
    name: str = ""
    """Of an environment, a label or a reference."""

    @property
    def first(self) -> Token:
        return self.tokens[0]

    @cached_property
    def lines(self) -> tuple[int, int]:
        lines = [token.line for token in self.tokens if token.file is self.first.file]
        return self.first.line, max(lines)

    @cached_property
    def _pieces(self) -> list[str]:
        pieces, line = [], self.first.line
        for token, text in zip(self.tokens, pieces_of(self.tokens), strict=True):
            breaks = max(0, token.line - line) if token.file is self.first.file else 0
            pieces.append("\n" * breaks + text)
            line += breaks
        return pieces

    @cached_property
    def text(self) -> str:
        """With its macros expanded, and in the lines of its file."""
        return "".join(self._pieces)

    def token_at(self, at: int) -> Token:
        for token, text in zip(self.tokens, self._pieces, strict=True):
            if (at := at - len(text)) < 0:
                return token
        return self.tokens[-1]

    @property
    def problem(self) -> str:
        """Why its text may not be what TeX would set."""
        return next((token.text for token in self.tokens if token.kind == "problem"), "")

    @property
    def written(self) -> str:
        """Its lines as the author wrote them."""
        first, last = self.lines
        return "\n".join(self.first.file.text.split("\n")[first - 1 : last])


@dataclass(frozen=True)
class Outline:
    pieces: list[Piece]
    titles: dict[str, str]
    notes: list[str]

    @property
    def displays(self) -> list[Piece]:
        return [piece for piece in self.pieces if piece.kind == "display"]


def outline_of(path: str) -> Outline:
    draft, pieces = expanded(path), list[Piece]()
    for is_prose, run in groupby(_pieces(Stream(draft.tokens)), lambda p: isinstance(p, Token)):
        parts: list = list(run)  # type: ignore[type-arg]
        pieces += [Piece("prose", parts)] if is_prose else parts
    return Outline(pieces, draft.titles, draft.notes)


def _pieces(stream: Stream) -> Iterator[Piece | Token]:
    while stream:
        token = stream.pop()
        text, environment = token.text, _DISPLAY.fullmatch(token.text)
        if token.kind in ("mark", "problem"):
            yield from [Piece("mark", [token])] * (token.kind == "mark")
        elif text == "$" and stream and stream.waiting[-1].text == "$":
            yield from _formula("display", [token, stream.pop()], ["$", "$"], stream)
        elif text == r"\[" or (environment and token.kind != "own"):
            closing = rf"\end{{{environment[1]}}}" if environment else r"\]"
            yield from _formula("display", [token], [closing], stream)
        elif text == "$" or text in _CLOSING:
            yield from _formula("inline", [token], [_CLOSING.get(text, "$")], stream)
        elif match := re.fullmatch(r"\\(begin|end)\{(.*)\}", text):
            yield Piece(match[1], [token], match[2])
        elif text == r"\label" or _REFERENCE.fullmatch(text):
            yield Piece("label" if text == r"\label" else "reference", [token], stream.word())
        elif text in _SECTIONS or text in (PARAGRAPH, r"\item", r"\paragraph"):
            yield Piece("section" if text in _SECTIONS else "paragraph", [token])
        elif _UNREAD.fullmatch(text):
            stream.takes("*")
            stream.optional()
            aside = stream.argument()
            # A footnote would break its sentence in two, so it is read only if it holds a display.
            openings = (
                t.kind == "mark" or t.text == r"\[" or _DISPLAY.match(t.text) for t in aside
            )
            stream.push(aside if any(openings) or "$$" in text_of(aside) else [])
        else:
            yield token


def _formula(
    kind: str, opening: list[Token], closing: list[str], stream: Stream
) -> Iterator[Piece]:
    """One that is never closed ends with its paragraph, so that it costs no other."""
    inside, depth, is_closed = list[Token](), 0, False
    while stream and not is_closed:
        following = stream.waiting[-1].text
        starts_another = following == r"\[" or _DISPLAY.fullmatch(following)
        if starts_another or (following == PARAGRAPH and opening[0].text == "$"):
            break
        inside.append(stream.pop())
        depth += (following == "{") - (following == "}")
        is_end = [token.text for token in inside[-len(closing) :]] == closing
        is_closed = is_end and (depth <= 0 or closing != ["$"])
    if not is_closed:
        end = next((at for at, token in enumerate(inside) if token.text == PARAGRAPH), len(inside))
        stream.push(inside[end:])
        inside = [*inside[:end], opening[0].saying("this formula is never closed", "problem")]
    if kind == "inline":
        yield from (Piece("mark", [token]) for token in inside if token.kind == "mark")
        yield Piece(kind, [*opening, *inside], text_of(inside[:-1]).strip())
    else:
        yield Piece(kind, [*opening, *inside])
