"""Find the displays of a LaTeX draft that a `% pacspec:` comment marks, as tables of claims."""

import re
import tomllib
from collections.abc import Iterator
from pathlib import Path

from properties.claims.macros import expanded, in_force, macros_of
from properties.core.errors import InputError
from properties.core.results import Json
from properties.reader.layout import DISPLAYS

NEAR = 12
"""A marked display starts within so many lines of its comment."""

_SKIPPED = re.compile(
    r"\\begin\{(verbatim|lstlisting|minted|comment)\}.*?(?:\\end\{\1\}|\Z)|\\iffalse\b.*?(?:\\fi\b|\Z)"
    r"|\\verb(\W)[^\n]*?\2|(?P<kept>\\.)|%[^\n]*",
    re.DOTALL,
)
_MARK = re.compile(r"%+\s*pacspec\b:?(.*)", re.IGNORECASE)
_OPENING = re.compile(rf"\\begin\{{((?:{DISPLAYS})\*?)\}}|\\\[|\$\$|\\.")
_SETTING = re.compile(
    r"(?:(let|assume)\b\s*[:=]?|(id|over|constants|expect|note|learner|family|noise)\s*[:=])\s*(.*)"
)


def marked_claims(text: str, path: str) -> Iterator[tuple[Json, str]]:
    """Each table, and its place."""
    marks: list[tuple[int, str]] = []

    def blanked(match: re.Match[str]) -> str:
        if mark := _MARK.match(match[0]):
            marks.append((match.start(), mark[1]))
        return match["kept"] or _blank(match[0])

    text = _SKIPPED.sub(blanked, text)
    macros = macros_of(text)
    for macro in macros:
        text = text[: macro.start] + _blank(text[macro.start : macro.end]) + text[macro.end :]
    displays, comments = list(_displays(text)), dict[tuple[int, int], list[str]]()
    for at, comment in marks:
        line = _line(text, at)
        after = (d for d in displays if d[1] > text.rfind("\n", 0, at))
        if (display := next(after, None)) is None or text.count("\n", at, display[0]) > NEAR:
            raise InputError(
                rf"{path}, line {line}: no display follows this comment. "
                r"Put it just before \[ … \], an equation or an align"
            )
        comments.setdefault(display, []).append(comment)
    if not comments:
        raise InputError(f"{path} marks no display: put a comment `% pacspec:` before each one")
    meanings = in_force(text, macros, [start for start, _ in comments])
    for ((start, end), texts), earlier in zip(comments.items(), meanings, strict=True):
        line = _line(text, start)
        place = f"{path}, line {line}"
        labels = re.findall(r"\\label\s*\{([^{}]*)\}", text[start:end])
        statement = expanded(re.sub(r" +\n", "\n", text[start:end]), earlier, place)
        table = {"id": labels[0] if labels else f"line-{line}", "statement": statement}
        table |= {"source": f"{Path(path).name}, line {line}", "line": line}
        yield table | _settings(expanded("; ".join(texts), earlier, place), place), place


def _blank(text: str) -> str:
    return re.sub(r"[^\n]", " ", text)


def _line(text: str, at: int) -> int:
    return text.count("\n", 0, at) + 1


def _displays(text: str) -> Iterator[tuple[int, int]]:
    at = 0
    while match := _OPENING.search(text, at):
        closing = rf"\end{{{match[1]}}}" if match[1] else {r"\[": r"\]", "$$": "$$"}.get(match[0])
        at = match.end()
        if closing and (end := text.find(closing, at)) < 0:
            return
        if closing:
            at = end + len(closing)
            yield match.start(), at


def _settings(comment: str, place: str) -> Json:
    """Between semicolons stand assumptions, or keys such as `let …` and `constants: kappa`."""
    table: Json = {}
    for item in filter(None, map(str.strip, re.split(r"(?<!\\);", comment))):
        match = _SETTING.fullmatch(item)
        key, value = (match[1] or match[2], match[3]) if match else ("assume", item)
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
