"""The English words that tell whether a formula is supposed, defined, wanted or concluded.

The words of a sentence are in lower case, and each formula is its number between ⟦ and ⟧.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

_ROLES = {
    "goal": "show|prove|verify|claim|need|want|suffices|goal|whether|solv(?:e|ing)|iff|only if"
    "|equivalent(?:ly)? to|ensure|require|problem",
    "new": "let|fix|for (?:all|any|every|each|some)|given(?! by)|consider|denote[sd]?|defined?"
    "|(?<!can )write|set|choose|pick|take(?! values?)|called",
    "supposed": "suppose|assum(?:e|ing|ption)|where|such that|so that|satisfying|provided|recall"
    "|as long as|subject to|condition",
    "case": "if|when(?:ever)?|case",
    "substitution": "setting|plugging|substituting|taking(?! values?)|choosing|picking|letting",
    "each": "for",
    "reason": "since|because|using",
    "concluded": "then|have|get|obtain|see|implies|hence|thus|therefore|follows|holds|gives|yields"
    "|getting|giving|yielding|note|observe|so|conclude|becomes|find|know|can",
}
CUE = re.compile(rf"\b(?:{'|'.join(f'(?P<{role}>{words})' for role, words in _ROLES.items())})\b")
_SUPPOSING = ("new", "supposed", "case", "substitution")
_QUALIFYING = re.compile(
    r"probability (?:at least|of at least|greater|\d)|high probability|w\.p\b|w\.h\.p"
    r"|on (?:the|this) event|there (?:exists?|is|are)\b|for some\b|sufficiently|enough"
    r"|infinitely|approximately|roughly"
)


@dataclass(frozen=True)
class Lead:
    """The words from the last cue up to a formula."""

    role: str = ""
    cue: str = ""
    rest: str = ""
    opens_sentence: bool = False

    @property
    def is_given(self) -> bool:
        return self.role in (*_SUPPOSING, "each") or self.rest.endswith("with ")

    @property
    def is_new(self) -> bool:
        """Whether the formula's name comes in afresh, as x does in "let x > 0"."""
        is_subordinate = re.search(r"\b(?:that|where|with|of|to)\b", self.rest)
        return self.role in ("new", "each") and not is_subordinate


def lead_of(words: str, start: int, end: int) -> Lead:
    """That of an inline formula at `end`. No cue before `start` counts."""
    cues = [*CUE.finditer(words, start, end)]
    if not cues:
        return Lead(rest=words[start:end])
    cue, rest = cues[-1], words[cues[-1].end() : end]
    role = str(cue.lastgroup)
    # In "if x > 0, we note y > 0" the comma ends the condition.
    if role not in ("new", "supposed", "goal") and re.search(r"⟧ ?,(?! ?(and|⟦|$))", rest):
        role = "concluded"
    return Lead(role, cue[0], rest, bool(re.fullmatch(r"(\w+,? )?", words[: cue.start()])))


def supposing_cue(before: str) -> str:
    """The word by which the display after these words is no claim, as in "suppose that"."""
    cues = [cue for cue in CUE.finditer(before) if cue.lastgroup not in ("each", "reason")]
    if not cues or cues[-1].lastgroup not in _SUPPOSING:
        return ""
    has_ended = re.search(r"⟧[^⟦]*[,:]\s*$|,\s*(?:we|it)\b[^⟦]*$", before)
    goes_on = not has_ended or before.rstrip(" :,").endswith(("by", "as", "that"))
    return cues[-1][0] if goes_on and not cues[-1][0].startswith(("for", "given", "fix")) else ""


def qualifiers(words: str, before: str, formulas: Sequence[str]) -> Iterator[str]:
    """The words of a sentence by which its display, after `before`, may hold only sometimes."""
    yield from _QUALIFYING.findall(words)
    for text in formulas if "probability" in words else ():
        if re.match(r"(\\geq?|>)?\s*1\s*-\s*(?![\spq])", text):
            yield f"with probability {text}"
    goals = [cue[0] for cue in CUE.finditer(before) if cue.lastgroup == "goal"]
    yield from {*goals[-1:]} - {"show", "prove", "verify", "claim"}
