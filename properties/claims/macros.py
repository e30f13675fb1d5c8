"""Expand the simple macros that a LaTeX file defines. Text is only replaced, never run."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from properties.core.errors import InputError

MAX_EXPANSIONS, MAX_LENGTH = 2000, 20_000

_COMMAND = re.compile(r"\\(?:[a-zA-Z]+|.)", re.DOTALL)
_DEFINITION = re.compile(
    r"\\(?P<kind>(?:re)?newcommand|providecommand|DeclareMathOperator|DeclarePairedDelimiter)\*?"
    r"\s*\{?\s*(?P<name>\\[a-zA-Z]+)\s*\}?\s*(?:\[(?P<count>\d)\]\s*(?:\[(?P<default>[^]]*)\])?)?"
    r"|(?P<everywhere>\\global\s*)?\\(?P<plain>g?def|let)\s*(?P<own>\\[a-zA-Z]+)\s*"
    r"(?P<marks>(?:#\d)*)=?\s*(?=[{\\])"
)
_GROUPING = re.compile(
    r"(?P<opens>\\begin\s*\{[^{}]*\}|\\begingroup\b|\{)|(?P<closes>\\end\s*\{[^{}]*\}|\\endgroup\b|\})"
    r"|(?P<argument>\\[a-zA-Z@]+\{)|\\."
)


@dataclass(frozen=True)
class Macro:
    start: int
    """Where it is defined."""
    end: int
    name: str
    body: str
    count: int = 0
    default: str | None = None
    """For its first argument, which is then optional."""
    kind: str = ""
    is_global: bool = False
    is_final: bool = False
    """Whether its body is one of LaTeX's own commands, as it was before any new definition."""


def macros_of(text: str) -> list[Macro]:
    found: list[Macro] = []
    for match in _DEFINITION.finditer(text):
        if found and match.start() < found[-1].end:
            continue
        body, end = _argument(text, match.end())
        count = int(match["count"] or 0) or (match["marks"] or "").count("#")
        kind = match["kind"] or match["plain"]
        if kind == "DeclareMathOperator":
            body = rf"\operatorname{{{body}}}"
        elif kind == "DeclarePairedDelimiter":
            closing, end = _argument(text, end)
            body, count = f"{body} #1 {closing}", 1
        name, body = match["name"] or match["own"], " ".join(body.split())
        is_global = kind == "gdef" or bool(match["everywhere"])
        found.append(
            Macro(match.start(), end, name, body, count, match["default"], kind, is_global)
        )
    return found


def in_force(text: str, macros: list[Macro], places: list[int]) -> Iterator[dict[str, Macro]]:
    """The macros at each of these rising places. As in TeX, a definition ends with its group."""
    scopes: list[dict[str, Macro]] = [{}]
    steps: list[tuple[int, Macro | str | None]] = [(at, "place") for at in places]
    steps += [(macro.start, macro) for macro in macros]
    steps += [(match.start(), match.lastgroup) for match in _GROUPING.finditer(text)]
    for _, step in sorted(steps, key=lambda step: step[0]):
        known = scopes[-1]
        if step == "place":
            yield dict(known)
        elif step in ("opens", "argument"):
            # The braces around an argument, as of \AtBeginDocument, are no group.
            scopes.append(known if step == "argument" else dict(known))
        elif step == "closes":
            scopes = scopes[:-1] or scopes
        elif isinstance(step, Macro) and not (step.kind == "providecommand" and step.name in known):
            copied = known.get(step.body, replace(step, is_final=True))
            for scope in scopes if step.is_global else [known]:
                scope[step.name] = copied if step.kind == "let" else step


def expanded(text: str, macros: dict[str, Macro], place: str) -> str:
    known = macros | {r"\ensuremath": Macro(0, 0, "", "#1", 1), r"\xspace": Macro(0, 0, "", "")}
    at = expansions = 0
    while match := _COMMAND.search(text, at):
        if (macro := known.get(match[0])) is None:
            at = match.end()
            continue
        if (expansions := expansions + 1) > MAX_EXPANSIONS or len(text) > MAX_LENGTH:
            raise InputError(f"{place}: the macro {match[0]} expands without end")
        at, end, arguments = match.start(), match.end(), [""]
        if macro.count and (starred := re.compile(r"\*").match(text, end)):
            end = starred.end()
        if macro.default is not None:
            optional = re.compile(r"\s*\[([^]]*)\]").match(text, end)
            arguments.append(optional[1] if optional else macro.default)
            end = optional.end() if optional else end
        while len(arguments) <= macro.count:
            argument, end = _argument(text, end)
            arguments.append(argument)
        pieces = re.split(r"#([1-9])", macro.body)
        pieces[1::2] = ("".join(arguments[int(n) : int(n) + 1]) for n in pieces[1::2])
        text = text[:at] + _joined([*pieces, text[end:]])
        at += len(macro.body) if macro.is_final else 0
    return text


def _joined(pieces: list[str]) -> str:
    """A space keeps a command apart from a letter that follows it."""
    text = ""
    for piece in pieces:
        is_glued = piece[:1].isalpha() and re.search(r"\\[a-zA-Z]+$", text)
        text += f" {piece}" if is_glued else piece
    return text


def _argument(text: str, at: int) -> tuple[str, int]:
    """A group without its braces, or else one token, and where it ends."""
    depth, start = 0, at
    for match in re.compile(r"\\(?:[a-zA-Z]+|.)|\S").finditer(text, at, at + MAX_LENGTH):
        start = start if depth else match.end()
        depth += {"{": 1, "}": -1}.get(match[0], 0)
        if depth <= 0:
            return text[start : match.start()] if match[0] == "}" else match[0], match.end()
    return "", at
