"""Find the display that each `% pacspec:` comment marks, and read the comment."""

import re
import tomllib
from collections.abc import Sequence

from properties.core.errors import InputError
from properties.core.results import Json
from properties.drafts.outline import Piece

NEAR = 12
"""A marked display starts within so many lines of its comment."""

_SETTING = re.compile(
    r"(?:(let|assume)\b\s*[:=]?|(id|over|constants|expect|note|learner|family|noise)\s*[:=]|(step)\s*:)"
    r"\s*(.*)"
)
_COMPARISON = re.compile(r"[<>=≤≥]|\\(?:[lg]eq?(?:slant|q)?|lesssim|gtrsim|asymp)(?![a-zA-Z])")


def comments_on(pieces: Sequence[Piece]) -> dict[int, list[str]]:
    """The comments of each marked display, by its position among the pieces."""
    comments: dict[int, list[str]] = {}
    for at, piece in enumerate(pieces):
        marks = [token.text for token in piece.tokens if token.kind == "mark"]
        if marks and piece.kind in ("display", "mark"):
            comments.setdefault(at if piece.kind == "display" else _marked(pieces, at), []).extend(
                marks
            )
    return comments


def _marked(pieces: Sequence[Piece], at: int) -> int:
    """A mark never slides past a comparison, since the author may have meant that one."""
    mark = pieces[at].first
    for before in range(at - 1, max(at - 4, -1), -1):
        piece = pieces[before]
        if piece.kind == "display" and (piece.first.file, piece.lines[1]) == (mark.file, mark.line):
            return before
    advice = r"Put it just before \[ … \], an equation or an align"
    for after in range(at + 1, len(pieces)):
        piece = pieces[after]
        if piece.first.file is not mark.file or piece.first.line > mark.line + NEAR:
            break
        if piece.kind == "display":
            return after
        if piece.kind in ("inline", "prose") and (found := _COMPARISON.search(piece.text)):
            line = piece.token_at(found.start()).line
            advice = f"The comparison in line {line} is in no display. {advice}"
            break
        if piece.kind == "section" or (piece.kind == "end" and pieces[after - 1].text.strip()):
            break
    raise InputError(f"{mark.place}: no display follows this comment. {advice}")


def settings(comment: str, place: str) -> Json:
    """Between semicolons stand assumptions, or keys such as `let …` and `constants: kappa`."""
    table: Json = {}
    for item in filter(None, map(str.strip, re.split(r"(?<!\\);", comment))):
        match = _SETTING.fullmatch(item)
        key, value = (match[1] or match[2] or match[3], match[4]) if match else ("assume", item)
        if re.match(r"""\[?\s*["']""", value):
            try:
                value = tomllib.loads(f"value = {value}")["value"]
            except ValueError as error:
                raise InputError(f"{place}: the comment's {key} is malformed: {error}") from None
        if key == "constants" and isinstance(value, str) and value not in ("tight", "published"):
            table[key] = value.replace(",", " ").split()
        elif key in ("let", "assume"):
            table.setdefault(key, []).extend(value if isinstance(value, list) else [value])
        else:
            table[key] = value
    return table
