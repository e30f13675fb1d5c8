"""Blank out the LaTeX that only lays a formula out. Every other character keeps its place."""

import re

from properties.formulas.parsing.spelling import CONDITION, plain_name

DISPLAYS = "equation|align|alignat|flalign|gather|multline|eqnarray|displaymath"
TEXT = r"\\(?:text|textrm|textup|textnormal|textit|textsc|mbox)\s*"
SIZE = r"\\(?:left|right|middle|[bB]igg?[lrm]?)(?![a-zA-Z])"

_INSIDE = r"(?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+\}"
_BRACED = rf"\s*\{{{_INSIDE}"
_WIDE = r"(?:\\q?quad|&\s*&)\s*"
_REASON = r"(?:[bB]y|[uU]sing|from|via|since)\b"
_CITED = rf"(?:{_REASON}|[A-Z][a-z]{{2}}|(?:\d+|[ivx]+|[a-z])\))"
_NO_CONDITION = rf"(?![^{{}}]*\b(?i:{CONDITION}|otherwise|unless|assum\w+|and)\b)"
_UNSEEN = "nonumber|notag|boxed|mathopen|mathclose|qedhere|allowbreak|limits|nolimits"
_DEPENDENCE = r"(?P<kept>\\(?:lesssim|gtrsim|asymp))\s*_\s*(\{[^{}]*\}|\\[a-zA-Z]+|\w)"
_PATTERNS = (
    # A remark that gives a reason. One that may state a condition, such as (n even), stays.
    rf"{_WIDE}\(\s*{TEXT}\{{{_NO_CONDITION}\s*{_CITED}{_INSIDE}\s*\)"
    rf"|{_WIDE}{TEXT}\{{{_NO_CONDITION}\s*\(?{_CITED}{_INSIDE}(?=\s*(?:$|\\\\|\\end|\\label))"
    rf"|{TEXT}\{{{_NO_CONDITION}\s*(?:\({_CITED}|{_REASON}){_INSIDE}",
    rf"(?P<kept>\\\\)(?:\*|\[[-\d.]+[a-z]+\])?|\$|\\[][()]|{SIZE}(?!\s*(?:\||\\vert))\.?"
    rf"|\\(?:begin|end)\{{(?:{DISPLAYS}|aligned|split|gathered)\*?\}}(?:(?<=at\}})\{{\d\}})?"
    rf"|\\(?:label|tag\*?|[hv]?phantom){_BRACED}|\{{\}}"
    rf"|\\(?:{_UNSEEN}|displaystyle|textstyle)(?![a-zA-Z])",
    _DEPENDENCE,
    rf"\\(?:under|over)brace(?P<kept>{_BRACED})\s*[_^](?:{_BRACED}|\w)",
    rf"\\(?:overset|stackrel){_BRACED}\s*\{{(?P<kept>\s*(?:\\[a-z]+|[<=>])\s*)\}}",
    rf"{TEXT}\{{(?P<kept>[\s,]*(?:{CONDITION}|and|then|implies|or)\b[^{{}}]*)\}}",
    r"(?<![<>])~",
)
"""Of each match only the group `kept` stays."""


def without_layout(latex: str) -> str:
    # Two formulas side by side, or far apart, are no product.
    latex = re.sub(r"(?<=[^\s$])\$ +\$(?!\$)|\\hspace\*?\{[^{}]*\}", _wide, latex)
    for pattern in _PATTERNS:
        latex = re.sub(pattern, _blanked, latex)
    return latex


def constants_in(latex: str) -> set[str]:
    """The names under a ≲, on which its constant may depend."""
    under = (match[2].strip("{}").split(",") for match in re.finditer(_DEPENDENCE, latex))
    return {plain_name(name) for names in under for name in names}


def _wide(match: re.Match[str]) -> str:
    return "&&".ljust(len(match[0]))


def _blanked(match: re.Match[str]) -> str:
    kept = match.groupdict().get("kept") or ""
    start = match.start("kept") - match.start() if kept else 0
    return (" " * start + kept).ljust(len(match[0]))
