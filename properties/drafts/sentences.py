"""Read one sentence of a paper: what it supposes and defines, and which of its displays claim."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import count

from properties.drafts.chains import DisplayStep, ParsedDisplay, formula_of, is_range, trimmed
from properties.drafts.cues import Lead, lead_of, qualifiers, supposing_cue
from properties.drafts.descriptions import assumptions_in, restricts, words_about
from properties.drafts.facts import Fact, Reach
from properties.drafts.outline import Piece
from properties.drafts.symbols import head_of, names_listed, subjects_of, symbols_in
from properties.reader.layout import remarks_in

_DEFINING = (":=", r"\coloneqq", r"\triangleq", r"\equiv")
_FAMILY = re.compile(
    r"^(?:\\\{|\()\s*(\\?[a-zA-Z]+)_\{?\w\}?\s*(?:\\\}|\))\s*_\{\w\s*=\s*([01])\}\s*\^\{?(\w)\}?$"
)
"""{X_i}_{i=1}^n."""
_EVERY_TERM = re.compile(
    r"(?!.*\\(?:sum|prod|max|min|sup|inf)).*(?:\\mathbb|Var|\\Pr).*_\{?[ij]\b.*"
)
"""μ = E X_i names no one number, but says something of every term."""


@dataclass
class Display:
    piece: Piece
    formula: ParsedDisplay
    claims: list[DisplayStep]
    """The steps that neither define nor suppose."""
    facts: list[Fact] = field(default_factory=list)
    """From its sentence, in the order of the text. Later all those in force, the nearest first."""
    doubt: str = ""
    """Words beside it, by which it may be meant to hold only sometimes."""
    known: frozenset[str] = frozenset()
    """The symbols that the draft has used before."""
    is_in_proof: bool = False


class Sentence:
    def __init__(
        self, parts: Sequence[str | Piece], number: int, defined: Collection[str], *, claims: bool
    ) -> None:
        """One in a definition, an assumption or an algorithm `claims` nothing."""
        self.formulas, numbers = [part for part in parts if isinstance(part, Piece)], count()
        words = "".join(part if isinstance(part, str) else f"⟦{next(numbers)}⟧" for part in parts)
        words = " ".join(re.sub(r"\\[a-zA-Z]+|[{}~\\]", " ", words).lower().split())
        self.words = re.sub(r"^\[[^]⟦]*\] ?", "", words)
        self.facts: list[Fact] = []
        self.displays: list[Display] = []
        self._texts = [_plain(piece.name) for piece in self.formulas]
        self._number, self._defined, self._claims = number, {*defined}, claims
        self._cases: list[Fact] = []
        """The facts of its latest `if`."""
        start, supposed_by = 0, ""
        for at, piece in enumerate(self.formulas):
            end = self.words.index(f"⟦{at}⟧")
            if piece.kind == "display":
                before = self.words[start:end].removeprefix(f"⟦{at - 1}⟧")
                is_listed = not before.strip(" ,and") and supposed_by in ("suppose", "assume", "if")
                supposed_by = supposed_by if is_listed else supposing_cue(before)
                self._display(piece, before, supposed_by)
                start = end
            elif not piece.problem:
                self._inline(at, lead_of(self.words, start, end))

    def _fact(self, text: str, piece: Piece, **fields: object) -> Fact:
        place = piece.first.file.path, piece.first.line
        fact = Fact(text, subjects_of(text), *place, sentence=self._number)
        return replace(fact, **fields)  # type: ignore[arg-type]

    def _definition(
        self, chain: Sequence[DisplayStep], piece: Piece, *, is_meant: bool
    ) -> Fact | None:
        """Unless it `is_meant` as one, an equation defines only a symbol with no definition."""
        step, head = chain[0], head_of(chain[0].left)
        is_list = re.search(r"^[^(]*,\s*\\[lc]?dots", step.right)
        if step.sign not in ("=", *_DEFINING) or not head or is_list:
            return None
        is_known = head.symbol in self._defined or head.symbol in symbols_in(step.right)
        if is_known and not is_meant and step.sign == "=":
            return None
        subjects, is_indexed = frozenset([head.symbol]), head.symbol.endswith("_")
        if not head.is_function and not is_indexed and _EVERY_TERM.fullmatch(step.right):
            return self._fact(f"{step.right} = {step.left}", piece, subjects=subjects)
        reach: Reach = "environment"
        if head.is_function or step.sign in _DEFINING or not self._claims:
            word = head.symbol.rstrip("_*")
            reach = "draft" if len(word) > 1 and f"\\{word}" not in step.left else "section"
        self._defined |= subjects
        text = f"{step.left} = {_closed_form(chain)}"
        return self._fact(text, piece, subjects=subjects, kind="definition", head=head, reach=reach)

    def _display(self, piece: Piece, before: str, supposed_by: str) -> None:
        formula, claims, stated = formula_of(piece.text), list[DisplayStep](), list[Fact]()
        is_meant = bool(supposed_by) or not self._claims
        for chain in formula.chains:
            if definition := self._definition(chain, piece, is_meant=is_meant):
                stated.append(definition)
                claims += chain[1:]
            elif supposed_by and len(chain) < 3 and self._claims:
                stated += [self._fact(step.text, piece) for step in chain]
            else:
                claims += [step for step in chain if step.sign not in (*_DEFINING, "=:")]
        self.facts += self._conditions(piece, formula)
        doubts = [*_remarks(piece, formula), *qualifiers(self.words, before, self._texts)]
        for earlier in self.displays if supposed_by == "where" else ():
            earlier.facts += stated
        claims = claims if self._claims else []
        self.displays.append(Display(piece, formula, claims, [*self.facts], next(iter(doubts), "")))
        self.facts += stated

    def _conditions(self, piece: Piece, formula: ParsedDisplay) -> Iterator[Fact]:
        """Those in a display, and the ranges in its remarks."""
        for text in formula.conditions:
            chains = formula_of(text).chains
            if chains and (definition := self._definition(chains[0], piece, is_meant=True)):
                yield replace(definition, reach="sentence")
            elif text and not names_listed(text):
                yield self._fact(text, piece, is_new=is_range(text))
        for remark in remarks_in(piece.text.replace("\n", " ")):
            for text in filter(is_range, remark.comparisons):
                yield self._fact(trimmed(text), piece, reach="sentence")

    def _inline(self, at: int, lead: Lead) -> None:
        piece, text = self.formulas[at], self._texts[at]
        formula, subjects, facts = formula_of(text), subjects_of(text), list[Fact]()
        reach = _reach(lead, text)
        if not formula.chains or lead.role == "goal":
            is_named = subjects and lead.role == "new" and lead.is_new
            facts += [self._fact(text, piece, kind="name", is_new=True)] * bool(is_named)
        elif found := self._definition(formula.chains[0], piece, is_meant=lead.is_given):
            is_value = not (found.head and found.head.is_function)
            passing = "sentence" if lead.role == "each" else reach
            facts.append(
                replace(found, reach=passing) if is_value and passing != "environment" else found
            )
        elif lead.is_given or (subjects and formula.steps[0].sign != "="):
            is_new = lead.is_new and is_range(text)
            facts.append(self._fact(text, piece, reach=reach, is_new=is_new))
        names = formula.steps[0].left if formula.steps else re.split(r":|\\colon", text)[0].strip()
        facts += self._described(names, at, lead, reach)
        is_last = all(later.kind != "display" for later in self.formulas[at:])
        if lead.role == "case" and not is_last:
            # A second case in one sentence takes the place of the first.
            is_over = self.displays and any(fact in self.displays[-1].facts for fact in self._cases)
            self.facts = [fact for fact in self.facts if not (is_over and fact in self._cases)]
            self._cases = [*([] if is_over else self._cases), *facts]
        elif lead.is_given:
            for earlier in self.displays:
                earlier.facts[:0] = facts
        self.facts += facts

    def _described(self, names: str, at: int, lead: Lead, reach: Reach) -> Iterator[Fact]:
        if not (subjects := names_listed(names)):
            return
        piece = self.formulas[at]
        adjectives, predicate = words_about(lead.rest, self.words.partition(f"⟦{at}⟧")[2])
        first, other_adjectives = assumptions_in(adjectives, names, self._texts)
        second, left_over = assumptions_in(predicate, names, self._texts)
        for text in dict.fromkeys([*first, *second]):
            yield self._fact(text, piece, subjects=subjects, reach=reach)
        is_restricted = restricts(f"{lead.cue} {adjectives}{predicate}")
        if left_over or (first and other_adjectives) or is_restricted:
            said = f"{adjectives}${names}$ {predicate}".strip(" .")
            said = re.sub(r"⟦(\d+)⟧", lambda match: f"${self._texts[int(match[1])]}$", said)
            kind = "restriction" if is_restricted else "description"
            yield self._fact(said, piece, subjects=subjects, kind=kind, reach=reach)


def _plain(text: str) -> str:
    text = trimmed(re.sub(r"\\(?:left|right)(?![a-zA-Z|.<>]|\\\|)", "", text))
    return _FAMILY.sub(r"\1_\2, \\dots, \1_{\3}", text)


def _reach(lead: Lead, text: str) -> Reach:
    if lead.role not in ("case", "substitution"):
        return "environment"
    is_lasting = lead.role == "case" or head_of(text.partition("=")[0])
    return "paragraph" if lead.opens_sentence and is_lasting else "sentence"


def _closed_form(chain: Sequence[DisplayStep]) -> str:
    """Of the sides that a definition is equal to, the first with no expectation."""
    for at, step in enumerate(chain):
        if at and step.sign != "=":
            break
        if not re.search(r"\\mathbb|\\Pr", step.right):
            return step.right
    return chain[0].right


def _remarks(piece: Piece, formula: ParsedDisplay) -> Iterator[str]:
    """Those that may put a condition on the display."""
    yield from formula.remarks
    for remark in remarks_in(piece.text.replace("\n", " ")):
        if remark.may_qualify or r"\footnote" in piece.text:
            yield remark.text
