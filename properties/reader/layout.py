"""Blank out the LaTeX that only lays a formula out. Every other character keeps its place."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from properties.reader.spelling import ADJECTIVES, CONDITION, plain_name

DISPLAYS = "equation|align|alignat|flalign|gather|multline|eqnarray|displaymath|IEEEeqnarray|dmath"
TEXT = r"\\(?:text|textrm|textup|textnormal|textit|textsc|mbox)\s*"
BAR = r"(?:\||\\\||\\[vV]ert(?![a-zA-Z]))"
SIZE = r"\\(?:left|right|middle|[bB]igg?[lrm]?)(?![a-zA-Z])"

_INSIDE = r"(?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+\}"
_BRACED = rf"\s*\{{{_INSIDE}"
_WIDE = r"(?:\\q?quad|&\s*&)\s*"
_REASON = r"(?:[bB]y|[uU]sing|from|via|since)\b"
_CITED = rf"(?:{_REASON}|[A-Z][a-z]{{2}}|(?:\d+|[ivx]+|[a-z])\))"
_QUALIFIERS = (
    r"otherwise|unless|except|only|assum\w+|suppos\w+|some|even|odd|large|small|enough"
    r"|eventually|asymptotically|almost|up\s+to|sufficiently|w\.?h\.?p"
)
_UNSEEN = (
    "nonumber|notag|IEEEnonumber|IEEEyesnumber|displaybreak|boxed|[bx]?cancel|"
    "mathopen|mathclose|qedhere|allowbreak|limits|nolimits"
)
_DEPENDENCE = r"(?P<kept>\\(?:lesssim|gtrsim|asymp))\s*_\s*(\{[^{}]*\}|\\[a-zA-Z]+|\w)"
_FONTS = rf"(?:{TEXT}|\\(?:mathrm|mathclap|rm|tiny|scriptsize)(?![a-zA-Z])|[\s{{$])*"
_DEFINED = rf"\\(?:overset|stackrel){_FONTS}(?:[dD]ef\.?|\\Delta|\\triangle)[\s}}$]*\{{\s*=\s*\}}"
_IID = rf"\\(?:overset|stackrel){_FONTS}(?:{ADJECTIVES['iid']})[\s}}]*\{{\s*\\sim\s*\}}"
_TWO_FONTS = (
    r"(\\(?:boldsymbol|bm|operatorname\*?|text|mbox)\s*\{)\s*(?:\\(?:math(?:it|rm|sf)|text(?:up|rm|sf|normal))\s*\{|\{\\rm\s)\s*(\\?\w+)\s*\}\s*(\})",
    r"(\\(?:text|mbox|operatorname)\s*\{)\s*\\(?:bf|rm|sf)\s+(\w+)\s*(\})",
    r"\\(?:boldsymbol|bm|mathop|operatorname\*?|mbox)\s*\{\s*(\\nabla|\\math[a-z]+\s*\{\w+\})\s*\}",
)
"""Of a font inside another, only one says anything."""
_CHANGES_SIGN = (
    rf"{_FONTS}(?:[.+]|\\(?:cdot|times|log|ln|sim|approx)\b|w\.?h\.?p|a\.?s\b|asym|[^{{}}]*\\to\b"
    r"|(?:[dDLpP]|law|dist\w*|st|cx)\W*\})"
)
"""Such a mark makes a comparison hold only up to a factor, in the limit, in law or by chance."""
_REMARKS = (
    rf"{_WIDE}\(\s*(?P<remark>{TEXT}\{{{_INSIDE}(?:[^()\\]|\\[^\\]|\([^()]*\))*)\)",
    rf"{_WIDE}(?P<remark>{TEXT}\{{\s*{_CITED}{_INSIDE}(?:(?<=\s\}})(?:(?!\\\\|\\end|\\label).)*)?)"
    r"(?=[\s.,]*(?:$|\\\\|\\end|\\label|\\\]))",
    rf"(?P<remark>{TEXT}\{{\s*(?:\(|{_REASON}){_INSIDE})",
    rf"\\(?:tag\*?|footnote)(?P<remark>{_BRACED})",
    rf"\\(?:overset|stackrel)(?!{_CHANGES_SIGN})(?P<remark>{_BRACED})"
    r"\s*\{(?P<kept>\s*(?:\\[a-z]+|[<=>])\s*)\}",
)
_RELATION = r"(?:[<>=]|\\(?:[lg]eq?(?:slant)?|neq?|in)(?![a-zA-Z]))"
_WORDS = (
    rf"{CONDITION}|and|then|implies|or|otherwise|else|there|such|s\.t\.|"
    r"in|realizable|is|are|be|an?|on|over|-?Lipschitz|a\.s\.|w\.p\.|bounded\s+by|almost\s+surely|"
    r"With\s+probability"
)
_WORDS += rf"|real|integers?|positive|non-?negative|{'|'.join(ADJECTIVES.values())}"
_LIMIT = r"(?:[-+\d./]+|\\[a-zA-Z]+|[a-zA-Z])"
_ROW_CONDITION = re.compile(
    rf"(?:,?\s*{_WIDE})+(?P<condition>(?:{TEXT}\{{\s*(?:{CONDITION})\b|\\forall)[^&]*"
    rf"|(?:\s*{_LIMIT}\s*{_RELATION})+\s*(?:{_LIMIT}|[\[(][^&]*[\])]))[\s,.]*$"
)
_PATTERNS = (
    *_REMARKS,
    rf"(?P<kept>\\\\)(?:\*|\[[-\d.]+[a-z]+\])?|\\[][()]|{SIZE}(?!\s*{BAR})\.?"
    rf"|\\(?:begin|end)\{{(?:{DISPLAYS}|aligned|split|gathered)\*?\}}"
    r"(?:(?:(?<=at\})|(?<=at\*\}))\{\d\}|(?:(?<=Eeqnarray\})|(?<=Eeqnarray\*\}))\{[^{}]*\})?"
    rf"|\\(?:label|[hv]?phantom){_BRACED}|\{{\}}"
    rf"|\\(?:{_UNSEEN}|displaystyle|textstyle)(?![a-zA-Z])",
    _DEPENDENCE,
    rf"\\(?:under|over)brace(?P<kept>{_BRACED})\s*[_^](?:{_BRACED}|\w)",
    rf"{TEXT}\{{(?P<kept>[\s,]*(?:{_WORDS})(?![a-zA-Z])(?:[^{{}}]|\{{[^{{}}]*\}})*)\}}",
    rf"{TEXT}\{{(?P<kept>\s*\$[^{{}}]*\$[^{{}}]*|\s*[\w\\]+-Lipschitz[^{{}}]*)\}}",
    r"(?<![<>])~|\$",
)
"""Of each match only the group `kept` stays."""


def without_layout(latex: str) -> str:
    # Two formulas side by side, or far apart, are no product.
    latex = re.sub(r"(?<=[^\s$])\$ +\$(?!\$)|\\hspace\*?\{[^{}]*\}", _wide, latex)
    latex = re.sub(r"\\(?:left|[bB]igg?l)\s*<|\\(?:right|[bB]igg?r)\s*>", _angle, latex)
    for pattern in _TWO_FONTS:
        latex = re.sub(pattern, _inner_font, latex)
    latex = re.sub(_DEFINED, lambda match: ":=".ljust(len(match[0])), latex)
    latex = re.sub(_IID, lambda match: r" iid \sim".ljust(len(match[0])), latex)
    for pattern in _PATTERNS:
        latex = re.sub(pattern, _blanked, latex)
    return latex


def labels_in(latex: str) -> list[str]:
    return re.findall(r"\\label\s*\{([^{}]*)\}", latex)


def constants_in(latex: str) -> set[str]:
    """The names under a ≲, on which its constant may depend."""
    under = (match[2].strip("{}").split(",") for match in re.finditer(_DEPENDENCE, latex))
    return {plain_name(name) for names in under for name in names}


@dataclass(frozen=True)
class Remark:
    """A reason, a tag or a mark on a comparison."""

    text: str
    comparisons: list[str]
    may_qualify: bool
    """Whether its words may put a condition on the claim that is not among its comparisons."""


def remarks_in(latex: str) -> Iterator[Remark]:
    for pattern in _REMARKS:
        for match in re.finditer(pattern, latex := re.sub(_IID, _blanked, latex)):
            text = match["remark"].strip()
            inner = text[1:-1] if text.startswith("{") else text
            plain = re.sub(rf"{TEXT}\{{[^{{}}]*\}}|^\W*(?:{CONDITION}|{_REASON})", " ", inner)
            formulas = [*re.findall(r"\$([^$]*)\$", inner)] or [plain]
            comparisons = [f for f in formulas if re.search(_RELATION, f)]
            words = _QUALIFIERS if comparisons else f"{_QUALIFIERS}|{CONDITION}"
            yield Remark(inner, comparisons, bool(re.search(rf"\b(?i:{words})\b", inner)))
        latex = re.sub(pattern, _blanked, latex)


def row_conditions(latex: str) -> Iterator[tuple[tuple[int, int], tuple[int, int]]]:
    """In a display of several rows: the span of each row that ends in a condition, and of that."""
    if "cases}" in latex:
        return
    for pattern in (*_REMARKS, r"\\(?:label|end)\s*\{[^{}]*\}|\\no(?:number|tag)|\\\]"):
        latex = re.sub(pattern, _blanked, latex)
    rows = list(re.finditer(r"(?:(?!\\\\)\\?.)+", latex, re.DOTALL))
    rows = [row for row in rows if re.search(_RELATION, row[0])]
    for row in rows if len(rows) > 1 else ():
        found = _ROW_CONDITION.search(latex, *row.span())
        if found and re.search(_RELATION, latex[row.start() : found.start()]):
            yield row.span(), found.span("condition")


def _angle(match: re.Match[str]) -> str:
    return ("⟨" if match[0].endswith("<") else "⟩").rjust(len(match[0]))


def _inner_font(match: re.Match[str]) -> str:
    return "".join(match.groups("")).ljust(len(match[0]))


def _wide(match: re.Match[str]) -> str:
    return "&&".ljust(len(match[0]))


def _blanked(match: re.Match[str]) -> str:
    kept = match.groupdict().get("kept") or ""
    start = match.start("kept") - match.start() if kept else 0
    return (" " * start + kept).ljust(len(match[0]))
