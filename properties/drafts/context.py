"""Walk through a draft, and give each display the facts that are in force where it stands."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from properties.drafts.facts import Fact, in_force
from properties.drafts.outline import Outline, Piece
from properties.drafts.sentences import Display, Sentence
from properties.drafts.symbols import symbols_in

MAX_FACTS = 200
"""No more are kept in force, since a far one is seldom meant."""
MAX_PARTS = 100
"""A longer sentence is a table or a list, and is cut."""

_KINDS = {
    "proof": r"proof|^pf",
    "theorem": r"theorem|lemma|propos|coroll|claim|fact|observ|conject|^(thm|lem|prop|cor)",
    "definition": r"defin|assum|condition|algorithm|protocol|notation|^(def|ass)",
    "aside": r"remark|example|exercise|problem|solution|question|abstract|figure|table|^(rem|ex)",
}
_FULL_STOP = re.compile(
    r"(?<!\b[a-zA-Z]\.[a-zA-Z])(?<!\bresp)(?<!\b[eE]q)(?<!\bcf)(?<!\bal)[.?!](?=[\s}]|$)"
)
_ENDS_SENTENCE = re.compile(
    r"\.(?:[\s$&]|\\[,;:!\]\\]|\\(?:label|end|tag)\{[^{}]*\}|\\qedhere|\\no[a-z]+)*$"
)


@dataclass
class _Environment:
    name: str
    kind: str
    facts: list[Fact]
    labels: list[str] = field(default_factory=list)
    is_heading: bool = False
    """Whether a reference here would still name the theorem that a proof belongs to."""


def displays_in(outline: Outline) -> dict[int, Display]:
    """Each by its position among the pieces."""
    walk = _Walk(outline.titles)
    for piece in outline.pieces:
        walk.read(piece)
    walk.end_sentence()
    found = {id(display.piece): display for display in walk.displays}
    return {at: found[id(piece)] for at, piece in enumerate(outline.pieces) if id(piece) in found}


class _Walk:
    def __init__(self, titles: dict[str, str]) -> None:
        self.titles, self.open = titles, [_Environment("", "", [])]
        self.theorems: dict[str, list[Fact]] = {}
        """The facts at the end of each, by its label. The latest also has the empty label."""
        self.parts: list[str | Piece] = []
        self.displays: list[Display] = []
        self.known: frozenset[str] = frozenset()
        self.sentences = 0

    def read(self, piece: Piece) -> None:
        inner = self.open[-1]
        if piece.kind == "prose":
            *whole, rest = _FULL_STOP.split(piece.text)
            for text in whole:
                self.parts.append(text)
                self.end_sentence()
            self.parts.append(rest)
        elif piece.kind in ("inline", "display"):
            self.parts.append(piece)
            if _ENDS_SENTENCE.search(piece.text[-200:]) or len(self.parts) > MAX_PARTS:
                self.end_sentence()
        elif piece.kind == "label":
            inner.labels.append(piece.name)
        elif piece.kind == "reference" and inner.is_heading and piece.name in self.theorems:
            if re.search(
                r"^\s*[\[{(][^\]})]*$|^\W*(?:[pP]roof\s+)?of\b",
                "".join(p for p in self.parts if isinstance(p, str)),
            ):
                inner.facts, inner.is_heading = [*self.theorems[piece.name]], False
        elif piece.kind in ("paragraph", "section"):
            self._end_paragraph(piece.kind == "section")
        elif piece.kind in ("begin", "end") and (kind := self._kind(piece.name)):
            self.end_sentence()
            self._begin(piece.name, kind) if piece.kind == "begin" else self._end(piece.name)

    def end_sentence(self) -> None:
        parts, self.parts, inner = self.parts, [], self.open[-1]
        inner.is_heading &= not any(isinstance(part, Piece) or part.strip() for part in parts)
        if not any(isinstance(part, Piece) for part in parts):
            return
        self.sentences += 1
        defined = {fact.head.symbol for fact in inner.facts if fact.head}
        sentence = Sentence(parts, self.sentences, defined, claims=inner.kind != "definition")
        for display in sentence.displays:
            display.facts, display.known = in_force([*inner.facts, *display.facts]), self.known
            display.is_in_proof = inner.kind == "proof"
            self.displays.append(display)
        self.known = self.known.union(*(symbols_in(piece.text) for piece in sentence.formulas))
        inner.facts = in_force([*inner.facts, *self._lasting(sentence.facts)])[:MAX_FACTS][::-1]

    def _lasting(self, facts: list[Fact]) -> Iterator[Fact]:
        """The `if` of a theorem holds throughout its proof, and any other until the next `if`."""
        inner = self.open[-1]
        if any(fact.reach == "paragraph" for fact in facts):
            inner.facts = [fact for fact in inner.facts if fact.reach != "paragraph"]
        for fact in facts:
            if inner.kind == "theorem" and (
                fact.reach == "paragraph" or (fact.reach == "sentence" and not fact.head)
            ):
                yield replace(fact, reach="environment")
            elif fact.reach != "sentence":
                yield fact

    def _end_paragraph(self, ends_section: bool) -> None:
        # A blank line before a display does not end its sentence.
        last = next((p for p in reversed(self.parts) if not isinstance(p, str) or p.strip()), None)
        if not ends_section and isinstance(last, str) and re.search(r"[a-z,:]\s*$", last):
            return
        self.end_sentence()
        ended = ("paragraph", "environment", "section") if ends_section else ("paragraph",)
        self.open[-1].facts = [fact for fact in self.open[-1].facts if fact.reach not in ended]

    def _kind(self, name: str) -> str:
        title = self.titles.get(name, name.lower())
        kinds = (kind for kind, pattern in _KINDS.items() if re.search(pattern, title))
        return next(
            kinds, "theorem" if name in self.titles or name.startswith("restatable") else ""
        )

    def _begin(self, name: str, kind: str) -> None:
        facts = [fact for fact in self.open[-1].facts if fact.reach != "paragraph"]
        if kind == "theorem" and len(self.open) == 1:
            # A theorem states its own hypotheses, and takes only notation from the text around it.
            facts = [fact for fact in facts if fact.kind != "assumption" or len(fact.symbols) == 1]
        elif kind == "proof":
            facts = [*self.theorems.get("", facts)]
        self.open.append(_Environment(name, kind, facts, is_heading=kind == "proof"))

    def _end(self, name: str) -> None:
        if self.open[-1].name != name:
            return
        closed = self.open.pop()
        if closed.kind == "theorem":
            self.theorems |= dict.fromkeys(["", *closed.labels], closed.facts)
        elif closed.kind == "proof":
            self.theorems.pop("", None)
        if closed.kind in ("theorem", "definition"):
            outer = self.open[-1].facts
            outer += [f for f in closed.facts if f.reach in ("section", "draft") and f not in outer]
