"""Cut a formula into chains of comparisons and the conditions beside them, without reading it.

So a step can be read although its neighbours cannot.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from properties.reader.layout import SIZE, TEXT, without_layout
from properties.reader.spelling import CONDITION

_END = r"(?![a-zA-Z])"
_RELATION = (
    r":=|=:|[<>=≤≥≠∈]|\\(?:[lg]eq?(?:slant|q)?|[lg]t|neq?|coloneqq|triangleq|equiv|lesssim|gtrsim"
    rf"|asymp|approx|sim(?:eq)?|ll|gg|propto|(?:not)?in|su[bp]set(?:eq)?|(?:prec|succ)\w*){_END}"
    r"|\bin(?=\s*[\[(])"
)
_WIDE = rf"\\q?quad{_END}|&\s*&|(?:\\[;: ]\s*){{2,}}"
_PART = re.compile(
    r"(?P<opens>[(\[{⟨]|\\\{|\\begin\{[^{}]*\}|\\l(?:angle|ceil|floor|[vV]ert|brace|brack))"
    r"|(?P<closes>[)\]}⟩]|\\\}|\\end\{[^{}]*\}|\\r(?:angle|ceil|floor|[vV]ert|brace|brack))"
    rf"|(?P<arrow>\\(?:implies|iff|(?:R|Longr|Leftr|Longleftr)ightarrow){_END}|\b(?:then|implies)\b)"
    rf"|(?P<relation>{_RELATION})|(?P<row>\\\\)|(?P<wide>{_WIDE}|[;:]|\band\b)|(?P<comma>,)"
    rf"|(?P<condition>\\forall{_END}|\b(?:{CONDITION})\b)|\\[a-zA-Z]+|\\.|[a-zA-Z]+"
)
_DELIMITERS = {
    rf"\\(?:{size})\s*(?:{bar})": f"{side}{command}"
    for side, size in (("l", "left|[bB]igg?l"), ("r", "right|[bB]igg?r"))
    for bar, command in ((r"\\\||\\Vert", "Vert"), (r"\||\\vert", "vert"))
} | {"⟨": "langle", "⟩": "rangle"}
_BEFORE_ARGUMENT = re.compile(rf"(?:(?<![a-zA-Z])[fghA-Z]|\S(?=\\))(?P<gap>\s*(?:{SIZE}\s*)?)\(")
_BLANK = rf"(?:\s|&|\\[,;:! ]|\\q?quad{_END}|\\\\)"
_OPERATOR = rf"(?:[-+*/]|\\(?:cdot|times){_END})"
_NAME = r"\|?\s*\\?[a-zA-Z]+(?:_\w|_\{[^{}]*\})?\s*\|?"
_NUMBER = r"(?:[-+\d\s./{}]|\\[dt]?frac|\\infty|\\pi)+"
_RANGE = re.compile(
    rf"(?:{_NUMBER}(?:{_RELATION})\s*)?{_NAME}(?:\s*,\s*{_NAME})*\s*"
    rf"(?:(?:\\in{_END}|\\sim{_END}|=\s*\d\s*,).*|(?!=)(?:{_RELATION})(?:{_NUMBER}|\s*{_NAME}))?"
)


@dataclass(frozen=True)
class DisplayStep:
    left: str
    sign: str
    right: str
    at: int
    """Where its sign stands in the formula."""

    @property
    def text(self) -> str:
        return f"{self.left} {self.sign} {self.right}"


@dataclass
class ParsedDisplay:
    chains: list[list[DisplayStep]] = field(default_factory=list)
    conditions: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    """What stands beside the chains, and is no comparison."""

    @property
    def steps(self) -> list[DisplayStep]:
        return [step for chain in self.chains for step in chain]


@dataclass
class _Clause:
    join: str
    start: int
    end: int
    signs: list[re.Match[str]] = field(default_factory=list)


def is_range(text: str) -> bool:
    """Whether it only names variables, or bounds them by a number, a name or a set."""
    return bool(_RANGE.fullmatch(trimmed(text)))


def trimmed(text: str) -> str:
    text = " ".join(re.sub(r"(?<!\\)\\ ", r"\\,", text).split())
    ending = re.match(r"(?:[\s&,.;]*?(?:[,;:!]\\(?!\\)|dauqq?\\|\\\\))*[\s&,.;]*", text[::-1])
    return re.sub(rf"^{_BLANK}*", "", text[: len(text) - (ending.end() if ending else 0)])


def top_level(text: str) -> Iterator[re.Match[str]]:
    """Its signs and words that stand in no bracket."""
    depth = 0
    for match in _PART.finditer(text):
        depth = max(0, depth + bool(match["opens"]) - bool(match["closes"]))
        if not depth and match.lastgroup not in (None, "opens", "closes"):
            yield match


def formula_of(latex: str) -> ParsedDisplay:
    latex = re.sub(r"\s", " ", latex)
    bare = without_layout(latex)
    # The reader takes W (x) for a product, so a size or a mere space must leave no gap there.
    gaps = {at for gap in _BEFORE_ARGUMENT.finditer(latex) for at in range(*gap.span("gap"))}

    def piece(start: int, end: int) -> str:
        text = "".join(bare[at] for at in range(start, end) if at not in gaps)
        text = text if "\\begin" in text else re.sub(rf"\\\\|{_WIDE}|&", " ", text)
        for pattern, command in _DELIMITERS.items():
            text = re.sub(pattern, rf"\\{command} ", text)
        return trimmed(text)

    found = ParsedDisplay()
    if arrows := [match for match in top_level(bare) if match["arrow"]]:
        ends = [0, *(at for arrow in arrows for at in arrow.span()), len(bare)]
        parts = [piece(start, end) for start, end in zip(ends[::2], ends[1::2], strict=True)]
        found.chains = [
            [DisplayStep(parts[n], a[0], parts[n + 1], a.start()) for n, a in enumerate(arrows)]
        ]
        return found
    is_condition = False
    for clause in _clauses(bare):
        text = piece(clause.start, clause.end)
        ends = [clause.start, *(at for sign in clause.signs for at in sign.span()), clause.end]
        sides = [piece(start, end) for start, end in zip(ends[::2], ends[1::2], strict=True)]
        goes_on = bool(found.chains and clause.signs) and not sides[0]
        follows = is_condition and bool(found.chains) and clause.join != "row"
        is_aligned = (
            clause.join == "row"
            and bool(clause.signs)
            and bare[: clause.signs[0].start()].rstrip().endswith("&")
        )
        is_beside = bool(found.chains or is_condition) and is_range(text) and not is_aligned
        is_condition = not goes_on and (clause.join == "condition" or follows or is_beside)
        if is_condition:
            found.conditions.append(text)
        elif not clause.signs:
            found.remarks += filter(None, [text])
        else:
            sides[0] = found.chains[-1][-1].right if goes_on else sides[0]
            found.chains += [] if goes_on else [[]]
            for n, sign in enumerate(clause.signs):
                found.chains[-1].append(DisplayStep(sides[n], sign[0], sides[n + 1], sign.start()))
    return found


def _clauses(bare: str) -> list[_Clause]:
    clauses, parts = [_Clause("", 0, len(bare))], list(top_level(bare))
    for at, match in enumerate(parts):
        clause, kind = clauses[-1], str(match.lastgroup)
        if kind == "relation":
            clause.signs.append(match)
        elif not trimmed(bare[clause.start : match.start()]):
            clause.start = match.end()
            clause.join = (
                kind if kind == "condition" or clause.join in ("wide", "comma") else clause.join
            )
        elif kind == "condition" or _parts(bare, clause, match, parts[at + 1 :]):
            clause.end = match.start()
            clauses.append(_Clause(kind, match.end(), len(bare)))
    return clauses


def _parts(bare: str, clause: _Clause, match: re.Match[str], later: list[re.Match[str]]) -> bool:
    """Whether a comma, a wide space or the end of a row ends the clause."""
    before, after = trimmed(bare[clause.start : match.start()]), trimmed(bare[match.end() :])
    if match["comma"]:
        return (
            bool(clause.signs)
            and not re.match(r"(\d+\s*,\s*)*\\[lc]?dots", after)
            and not before.endswith("dots")
        )
    if re.search(rf"(?:{_OPERATOR}|{_RELATION})$", before):
        return False
    if not clause.signs:
        return clause.join == "condition" or (clause.join != "" and bool(match["row"]))
    if re.match(_RELATION, after):
        return bool(match["row"])
    following = next((part for part in later if part["row"] or part["relation"]), None)
    has_sign = bool(following and following["relation"])
    if re.match(_OPERATOR, after):
        # A row that starts with a minus is a new claim if it is aligned like one.
        head = bare[match.end() : following.start()] if following else ""
        return has_sign and after[0] == "-" and head.rstrip().endswith("&") and head.count("&") == 1
    return has_sign or not match["row"] or bool(re.match(TEXT, after))
