"""Blank out the LaTeX that only lays a formula out. Every other character keeps its place."""

import re
from collections.abc import Iterator

from properties.formulas.parsing.spelling import CONDITION, plain_name

DISPLAYS = "equation|align|alignat|flalign|gather|multline|eqnarray|displaymath"
TEXT = r"\\(?:text|textrm|textup|textnormal|textit|textsc|mbox)\s*"
SIZE = r"\\(?:left|right|middle|[bB]igg?[lrm]?)(?![a-zA-Z])"

_INSIDE = r"(?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+\}"
_BRACED = rf"\s*\{{{_INSIDE}"
_WIDE = r"(?:\\q?quad|&\s*&)\s*"
_REASON = r"(?:[bB]y|[uU]sing|from|via|since)\b"
_CITED = rf"(?:{_REASON}|[A-Z][a-z]{{2}}|(?:\d+|[ivx]+|[a-z])\))"
_QUALIFIERS = (
    r"otherwise|unless|except|only|assum\w+|suppos\w+|and|some|even|odd|large|small|enough"
    r"|eventually|asymptotically|almost|up\s+to"
)
_NO_CONDITION = rf"(?![^{{}}]*\b(?i:{CONDITION}|{_QUALIFIERS})\b)"
_UNSEEN = "nonumber|notag|boxed|mathopen|mathclose|qedhere|allowbreak|limits|nolimits"
_DEPENDENCE = r"(?P<kept>\\(?:lesssim|gtrsim|asymp))\s*_\s*(\{[^{}]*\}|\\[a-zA-Z]+|\w)"
_FONTS = rf"(?:{TEXT}|\\(?:mathrm|rm|tiny|scriptsize)(?![a-zA-Z])|[\s{{])*"
_DEFINED = rf"\\(?:overset|stackrel){_FONTS}(?:[dD]ef\.?|\\Delta|\\triangle)[\s}}]*\{{\s*=\s*\}}"
_CHANGES_SIGN = (
    rf"{_FONTS}(?:[.+]|\\(?:cdot|times|log|ln|sim|approx)\b|w\.?h\.?p|a\.?s\b|asym|[^{{}}]*\\to\b)"
)
"""Such a mark on a comparison makes it hold only up to a factor, in the limit or by chance."""
_NAME = r"(?:\\[a-zA-Z]+|[a-zA-Z])(?:_\w)?"
_BOUND = r"\s*(?:[<>]=?|\\(?:[lg]eq?|neq?|in)(?![a-zA-Z]))\s*"
_BOUNDED = re.compile(
    rf"(?:[${{(]|\b(?:since|for|if|as)\b)\s*(?:[-\d./]+{_BOUND}({_NAME})(?={_BOUND}|\s*[$)}}])"
    rf"|({_NAME})(?={_BOUND}))"
)
_REMARKS = (
    # A remark that gives a reason. One that may state a condition, such as (n even), stays.
    rf"{_WIDE}\(\s*{TEXT}\{{{_NO_CONDITION}\s*{_CITED}{_INSIDE}\s*\)"
    rf"|{_WIDE}{TEXT}\{{{_NO_CONDITION}\s*\(?{_CITED}{_INSIDE}(?=\s*(?:$|\\\\|\\end|\\label))"
    rf"|{TEXT}\{{{_NO_CONDITION}\s*(?:\({_CITED}|{_REASON}){_INSIDE}",
    rf"\\tag\*?{_BRACED}",
    rf"\\(?:overset|stackrel)(?!{_CHANGES_SIGN}){_BRACED}"
    r"\s*\{(?P<kept>\s*(?:\\[a-z]+|[<=>])\s*)\}",
)
_PATTERNS = (
    *_REMARKS,
    rf"(?P<kept>\\\\)(?:\*|\[[-\d.]+[a-z]+\])?|\$|\\[][()]|{SIZE}(?!\s*(?:\||\\vert))\.?"
    rf"|\\(?:begin|end)\{{(?:{DISPLAYS}|aligned|split|gathered)\*?\}}(?:(?<=at\}})\{{\d\}})?"
    rf"|\\(?:label|[hv]?phantom){_BRACED}|\{{\}}"
    rf"|\\(?:{_UNSEEN}|displaystyle|textstyle)(?![a-zA-Z])",
    _DEPENDENCE,
    rf"\\(?:under|over)brace(?P<kept>{_BRACED})\s*[_^](?:{_BRACED}|\w)",
    rf"{TEXT}\{{(?P<kept>[\s,]*(?:{CONDITION}|and|then|implies|or)\b[^{{}}]*)\}}",
    r"(?<![<>])~",
)
"""Of each match only the group `kept` stays."""


def without_layout(latex: str) -> str:
    # Two formulas side by side, or far apart, are no product.
    latex = re.sub(r"(?<=[^\s$])\$ +\$(?!\$)|\\hspace\*?\{[^{}]*\}", _wide, latex)
    latex = re.sub(_DEFINED, lambda match: ":=".ljust(len(match[0])), latex)
    for pattern in _PATTERNS:
        latex = re.sub(pattern, _blanked, latex)
    return latex


def constants_in(latex: str) -> set[str]:
    """The names under a ≲, on which its constant may depend."""
    under = (match[2].strip("{}").split(",") for match in re.finditer(_DEPENDENCE, latex))
    return {plain_name(name) for names in under for name in names}


def bounded_in_remarks(latex: str) -> Iterator[tuple[str, int]]:
    """Each name to which a remark gives a range, as in (since $n > 3$), and its place."""
    for remark in (match for pattern in _REMARKS for match in re.finditer(pattern, latex)):
        for match in _BOUNDED.finditer(latex, *remark.span()):
            yield plain_name(match[1] or match[2]), match.start(1 if match[1] else 2)


def _wide(match: re.Match[str]) -> str:
    return "&&".ljust(len(match[0]))


def _blanked(match: re.Match[str]) -> str:
    kept = match.groupdict().get("kept") or ""
    start = match.start("kept") - match.start() if kept else 0
    return (" " * start + kept).ljust(len(match[0]))
