"""Put a new name in the place of each part that cannot be read, such as f(X_1, …, X_n) or ‖Ax‖.

A step that holds for all values of the new names holds for those parts. One that fails shows
nothing.
"""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from properties.drafts.chains import DisplayStep
from properties.drafts.symbols import GROUP, NAME, SCRIPTS, symbols_in
from properties.reader.functions import ARITIES
from properties.reader.spelling import plain_name

MEAN = (
    r"\\(?:math(?:bb|bf|rm|sf)|operatorname\*?)\s*\{?\s*(?:[EP]|Var|Cov|Pr)\b\}?|\\Pr\b"
    r"|\b[EP](?=(?:_\{[^{}]*\}|_\\?\w+)?\s*[\[(])"
)
_START = re.compile(
    rf"(?P<mean>(?:{MEAN}){SCRIPTS})|(?P<norm>\\\||\\l?Vert(?![a-zA-Z]))|(?P<inner>\\langle)"
    rf"|(?P<name>{NAME})|(?:\\(?:text\w*|mbox|begin|end)|_)\s*{GROUP}|[_^]\s*(?:\\[a-zA-Z]+|\w)|\\[a-zA-Z]+|\\."
)
_BRACKET = re.compile(r"\\[{}]|\\.|[()\[\]{}]")
_BINDER = re.compile(
    rf"\\(?:sum|prod|max|min|sup|inf|lim|bigcup|bigcap)\s*(?:\^\s*(?:{GROUP}|\S)\s*)?_\s*({GROUP}|\\?\w+)"
)
_UNSAFE = re.compile(r"\\i*int|\\partial|\\frac\s*\{\s*(?:\\mathrm\s*\{)?d\b|\\arg")
_BUILT_IN = {*ARITIES, "e", "O", "I", "Omega", "Theta"}


@dataclass(frozen=True)
class Simplified:
    text: str
    parts: dict[str, str]
    """What each new name stands for."""
    conditions: list[str]
    """Beside a P or an E each new name is random, which is the more general."""
    symbols: frozenset[str]
    """Those of the author's that are left."""


def simplifications(step: DisplayStep, defined: Collection[str]) -> Iterator[Simplified]:
    """In the second, each expectation and probability is one number too."""
    ways = [False, True] if re.search(MEAN, step.text) else [False]
    if not _UNSAFE.search(step.text):
        yield from filter(None, (_simplified(step.text, defined, way) for way in ways))


def _simplified(text: str, defined: Collection[str], whole_means: bool) -> Simplified | None:
    bound = {s for match in _BINDER.finditer(text) for s in _indices(match[1])}
    names, conditions, pieces, rest, end = dict[str, str](), list[str](), list[str](), "", 0
    parts: dict[str, str] = {}
    for kind, start, stop in _parts(text, defined, whole_means):
        part = " ".join(text[start:stop].split())
        indices = sorted(bound & symbols_in(part))
        if len(indices) > 1 or not {*indices} <= {*"ijkstn"}:
            return None
        key = re.sub(r"\s|\\[,;!]", "", re.sub(r"\\[lr]?Vert", r"\\|", part))
        letter = f"part{len(names) + 1}"
        name = names.setdefault(key, rf"\mathrm{{{letter}}}" + "".join(f"_{i}" for i in indices))
        parts.setdefault(re.sub(r"\\mathrm|[{}]", "", name), part)
        if kind == "norm":
            conditions.append(rf"{name} \ge 0")
        if kind != "mean" and re.search(MEAN, text):
            conditions.append(rf"{name} \text{{ random}}")
        pieces.append(f"{text[end:start]}{{{name}}}")
        rest, end = f"{rest} {text[end:start]} {' '.join(indices)}", stop
    if not names:
        return None
    symbols = symbols_in(f"{rest} {text[end:]}")
    return Simplified("".join(pieces) + text[end:], parts, [*dict.fromkeys(conditions)], symbols)


def _indices(subscript: str) -> frozenset[str]:
    """In 1 ≤ i ≤ n only the i, but all that may be an index."""
    sides = re.split(r"[<>=]|\\(?:[lg]eq?|in|sim)(?![a-zA-Z])", subscript)
    return symbols_in(
        sides[1] if len(sides) == 3 and "," not in subscript else sides[0]
    ) or symbols_in(subscript)


def _parts(
    text: str, defined: Collection[str], whole_means: bool
) -> Iterator[tuple[str, int, int]]:
    at = 0
    while match := _START.search(text, at):
        at, stop = match.end(), 0
        if match["norm"] or match["inner"]:
            closing = re.compile(
                rf"(?:\\\||\\r?Vert(?![a-zA-Z]))(?:\s*_\s*(?:{GROUP}|\\[a-zA-Z]+|\S))?"
                if match["norm"]
                else r"\\rangle"
            )
            stop = found.end() if (found := closing.search(text, at)) else 0
        elif match["mean"] and whole_means:
            stop = _after_bracket(text, at, "([")
        elif match["name"]:
            at, stop = match.end("letter"), _after_application(text, match, defined)
        if stop:
            yield str(match.lastgroup), match.start(), (at := stop)


def _after_application(text: str, match: re.Match[str], defined: Collection[str]) -> int:
    """Where f(x), x^{(t)} or A_{ij} ends. a(b + c) is left as a product."""
    word = re.sub(r"\\(?:operatorname|math[a-z]+|text[a-z]*)|[{}\s]", "", match["letter"])
    if (
        plain_name(word) in _BUILT_IN
        or word == "1"
        or symbols_in(match["letter"] + "_" * ("_" in match["scripts"]) + "{}") & {*defined}
    ):
        return 0
    has_power = re.search(r"\^\s*\{?\s*[-\d]", match["scripts"])
    stop = 0 if has_power else _after_bracket(text, match.end(), "(")
    inside = text[match.end() : stop].strip()[1:-1]
    while (flat := re.sub(r"\([^()]*\)|\{[^{}]*\}|\[[^][]*\]", "", inside)) != inside:
        inside = flat
    if stop and (
        "," in inside or not re.search(r"[-+]", inside) or word in ("f", "g", "h", "F", r"\ell")
    ):
        return stop
    is_labelled = re.search(r"\^\s*\{\s*\(\s*\w[^{}]*\)\s*\}|_\s*\{[^{}]*,", match["scripts"])
    return match.end() if is_labelled and not has_power else 0


def _after_bracket(text: str, at: int, openings: str) -> int:
    if text[at:].lstrip()[:1] not in [*openings]:
        return 0
    depth = 0
    for match in _BRACKET.finditer(text, at):
        depth += (match[0][-1] in "([{") - (match[0][-1] in ")]}")
        if not depth:
            return match.end()
    return 0
