"""Find the symbols in a formula that may not be readable, and what a formula is about.

A symbol is a letter or an operator's name, with its accent and its star. One with a subscript ends
in `_`, so that X_1 and X_i are one symbol, and X is another.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from properties.drafts.chains import formula_of, top_level, trimmed
from properties.logic.typesetting import GREEK

GROUP = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+\}"
_ACCENT = r"\\(?:wide)?(?:hat|tilde|bar|overline|vec|check|dot)(?![a-zA-Z])"
_FONT = r"\\(?:math(?:cal|scr|bf|sf|it|frak|bb)|boldsymbol|bm)(?![a-zA-Z])"
_LETTER = rf"(?:\\(?:var)?(?:{'|'.join(GREEK)}|ell)(?![a-zA-Z])|[a-zA-Z])"
_UPRIGHT = r"\\(?:operatorname\*?|math(?:rm|sf|it)|text(?:rm|up|sf|sc)?|mbox)"
_WORD = rf"(?:{_UPRIGHT}\s*\{{\s*[\w-]+\s*\}}|\{{\\rm\s+\w+\}})"
_DRESSED = (
    rf"(?:(?:{_ACCENT}|{_FONT})\s*)+(?:{GROUP}|{_LETTER})|\{{\\(?:cal|bf)\s+\w\}}|{_WORD}|{_LETTER}"
)
SCRIPTS = rf"(?:\s*'|\s*[_^]\s*(?:{GROUP}|\\[a-zA-Z]+(?:{GROUP})?|[^\s{{}}\\])){{0,8}}"
NAME = rf"(?P<letter>{_DRESSED})(?P<scripts>{SCRIPTS})"
_SYMBOL = re.compile(rf"{NAME}|\\(?:text\w*|mbox|begin|end)\s*{GROUP}|\\[a-zA-Z]+|\\.")
_STAR = r"\^\s*\{?\s*(?:\*|\\star|\\ast)"
_PLAIN = rf"(?!.*\^(?!\s*\{{?\s*(?:\*|\\star|\\ast|\\prime|\())){NAME}"
_HEAD = re.compile(rf"{_PLAIN}\s*(?:\((?P<arguments>[^()]*)\))?")
_LISTED = re.compile(r"\\[lc]?dots[cb]?|\.\.\.")
_BUILT_IN = frozenset(
    {"e", "pi", "Gamma", "O", "Var", "Cov", "Pr", "mathbbE", "mathbbP", "mathbfE", "mathbfP"}
)
_SETS = frozenset({"mathbbR", "mathbbN", "mathbbZ"})


@dataclass(frozen=True)
class Head:
    """A name, or a function at distinct names: what a definition has on its left."""

    symbol: str
    parameters: frozenset[str]
    is_function: bool


def _symbol(match: re.Match[str]) -> str:
    letter = re.sub(
        r"\\(?:operatorname\*?|math(?:rm|sf|it)|text\w*|mbox|rm|var|wide)|[\\{}\s]",
        "",
        match["letter"],
    )
    scripts = re.sub(
        GROUP, lambda group: "*" * bool(re.match(_STAR, f"^{group[0]}")), match["scripts"]
    )
    return (
        letter.replace("overline", "bar")
        + "*" * bool(re.search(_STAR, scripts))
        + "_" * ("_" in scripts)
    )


def symbols_in(text: str) -> frozenset[str]:
    return frozenset(_symbols(text)) - _BUILT_IN - _SETS


def _symbols(text: str) -> Iterator[str]:
    at = 0
    while match := _SYMBOL.search(text, at):
        # The scripts of a name hold symbols too.
        at = match.end("letter" if match["letter"] else 0)
        if match["letter"]:
            yield (symbol := _symbol(match))
            # X̄ is the mean of the X_i.
            yield from [f"{symbol[3:].rstrip('_')}_"] * symbol.startswith("bar")


def head_of(text: str) -> Head | None:
    text = re.sub(r"^\{(.*)\}(?=\s*(\(|$))", r"\1", trimmed(text))
    if (
        not (match := _HEAD.fullmatch(text))
        or (symbol := _symbol(match)).rstrip("_") in _BUILT_IN | _SETS
    ):
        return None
    if match["arguments"] is None:
        return Head(symbol, frozenset(), False)
    arguments = [part.strip() for part in re.split(r"[,;]|\\\|", match["arguments"])]
    are_names = all(re.fullmatch(NAME, part) or _LISTED.fullmatch(part) for part in arguments)
    if not are_names or "'" in match["scripts"]:
        return None
    return Head(symbol, symbols_in(f"{match['arguments']} {match['scripts']}"), True)


def names_listed(text: str) -> frozenset[str]:
    """The symbols of `x`, `|x|`, `x^2`, `a, b` or `X_1, …, X_n`. For any other formula, none."""
    text = re.sub(r"\\[lr]vert|\||\^\s*(?:2|\{2\})\s*$", "", text)
    cuts = [-1, *(match.start() for match in top_level(text) if match["comma"]), len(text)]
    parts = [text[start + 1 : end].strip() for start, end in pairwise(cuts)]
    heads = [head_of(part) for part in parts if not _LISTED.fullmatch(part)]
    are_names = all(head and not head.is_function for head in heads)
    return frozenset(head.symbol for head in heads if head and are_names)


def subjects_of(text: str) -> frozenset[str]:
    """The symbols that stand alone on a side of a comparison, or before a colon."""
    if function := re.match(r"([^:=]*?)(?::|\\colon).*\\(?:to|rightarrow|mapsto)\b", text):
        return names_listed(function[1])
    if not (steps := formula_of(text).steps):
        return names_listed(text)
    if len(steps) > 1 and (middle := names_listed(steps[0].right)):
        return middle
    return names_listed(steps[0].left) or (
        frozenset() if "=" in steps[0].sign else names_listed(steps[-1].right)
    )
