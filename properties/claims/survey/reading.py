"""Read each step of a display as a claim of its own, under the facts that bear on it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from properties.claims.claim import Claim
from properties.claims.description import describe
from properties.claims.reading import read_claim
from properties.claims.survey import reasons
from properties.claims.survey.stand_ins import MEAN, simplifications
from properties.core.errors import InputError
from properties.core.results import Json
from properties.drafts.chains import DisplayStep, is_range
from properties.drafts.facts import Fact, bearing_on
from properties.drafts.symbols import GROUP, symbols_in
from properties.logic.calculus import defined
from properties.logic.ranges import PARAMETERS, Range
from properties.logic.terms import Call, Relation, Term, conjuncts
from properties.reader.source import Unreadable

USUAL = {name: PARAMETERS[name] for name in ("epsilon", "delta", *"dnmk")} | dict.fromkeys(
    "NTK", Range(1, integer=True)
)
"""The usual ranges of active learning, such as η < 1/2, are not those of every paper."""
MAX_FACTS = 16

_BOLD = re.compile(r"\\(?:boldsymbol|bm|mathbf|bf|vec)[\s{]*(?:\\mathit[\s{]*)?(\\?[a-zA-Z]+)")
_MATRIX = re.compile(r"\bmatri|\^\s*\{[^{}]*\\times")


@dataclass(frozen=True)
class StepReading:
    step: DisplayStep
    claim: Claim | None = None
    written: Claim | None = None
    """The claim without what is implied."""
    facts: Sequence[Fact] = ()
    """Those that it assumes."""
    unread: Sequence[Fact] = ()
    """Those that bear on it too, and could not be read."""
    stand_ins: dict[str, str] = field(default_factory=dict)
    implied: Sequence[Relation] = ()
    """What must hold for the sides of the display to have values."""
    reason: str = ""
    cause: str = ""


def read_steps(steps: Sequence[DisplayStep], facts: Sequence[Fact]) -> list[StepReading]:
    readings = [_read(step, facts) for step in steps]
    plain = [r.claim for r in readings if r.claim and not r.stand_ins]
    shared = [condition for claim in plain for condition in _conditions_for_values(claim)]
    return [
        narrowed(reading, [*_conditions_for_values(reading.claim), *shared])
        if reading.claim
        else reading
        for reading in readings
    ]


def narrowed(reading: StepReading, conditions: Iterable[Relation]) -> StepReading:
    """The same, under those of these conditions that are about its variables, and are news."""
    claim, added = reading.written, list[Relation]()
    assert claim
    # Ranges come first, since they make most of the others plain.
    wanted = sorted(
        dict.fromkeys([*reading.implied, *conditions]), key=lambda c: (c.operator == "!=", c.size)
    )

    def under_them(step: Claim) -> Claim:
        domain = step.domain
        for condition in (c for c in wanted if c.names and c.names <= step.parameters.keys()):
            stronger = [Relation(condition.left, ">", condition.right)] * (
                condition.operator == "!="
            )
            if not any(map(domain.plainly, [condition, *stronger])):
                domain = domain.given(condition)
                added.append(condition)
        others = tuple((choice, under_them(other)) for choice, other in step.others)
        return replace(
            step, parameters=domain.parameters, assumptions=domain.assumptions, others=others
        )

    steps = [*map(under_them, claim.parts)]
    steps = [replace(step, reading=describe(steps)) for step in steps]
    whole = replace(steps[0], steps=tuple(steps)) if claim.steps else steps[0]
    return replace(reading, claim=whole, implied=[*dict.fromkeys(added)])


def _conditions_for_values(claim: Claim) -> list[Relation]:
    def first_way(condition: Term) -> Term:
        """Unless its exponent is an integer, a power is taken to have a positive base."""
        is_power = isinstance(condition, Call) and condition.function == "or"
        exponents = [part.parts[0] for part in condition.calls("integer")]
        is_whole = any(exponent.is_integer(claim.domain.integers) for exponent in exponents)
        return condition.parts[0] if is_power and not is_whole else condition

    found = (first_way(c) for step in claim.parts for c in conjuncts(defined(step.relation)))
    return [
        c
        for c in found
        if isinstance(c, Relation) and not c.calls("E", "sum", "integral", "apply", "entry")
    ]


def _read(step: DisplayStep, facts: Sequence[Fact]) -> StepReading:
    try:
        return _with_facts(step, step.text, symbols_in(step.text), facts, [])
    except InputError as error:
        refusal = StepReading(step, reason=reasons.concept_of(error), cause=reasons.cause_of(error))
    functions = {fact.head.symbol for fact in facts if fact.head and fact.head.is_function}
    for kept in (functions, ()) if functions & symbols_in(step.text) else [()]:
        for simple in simplifications(step, kept):
            with suppress(InputError):
                found = _with_facts(step, simple.text, simple.symbols, facts, simple.conditions)
                return replace(
                    found, stand_ins=simple.parts, reason=refusal.reason, cause=refusal.cause
                )
    return refusal


def _with_facts(
    step: DisplayStep, text: str, symbols: frozenset[str], facts: Sequence[Fact], given: list[str]
) -> StepReading:
    """A fact that cannot be read is left out, and so is one that contradicts a nearer one."""
    facts = [*facts, *_typical_terms(symbols, facts), *_numbered_terms(text, facts)]
    unread, given = list[Fact](), [*given, *_vectors(text)]
    while True:
        bearing = bearing_on(symbols, facts, unread)
        if any(fact.subjects & symbols and _MATRIX.search(fact.text) for fact in bearing):
            raise InputError("the step: a matrix is not in the language")
        stated = [f for f in bearing if f.kind in ("assumption", "definition") and f not in unread]
        used = stated[:MAX_FACTS]
        lets, assumed = (
            [f for f in used if f.kind == kind] for kind in ("definition", "assumption")
        )
        table: Json = {
            "id": "step",
            "statement": _as_latex(text),
            "let": [_as_latex(f.text) for f in lets],
        }
        table["assume"] = [*(_as_latex(fact.text) for fact in assumed), *given]
        try:
            claim = read_claim(table, "the step", usual=USUAL)
        except Unreadable as error:
            outside = re.match(r"(part\d+)\S* is random, and", error.cause)
            if fixed := [t for t in given if outside and re.search(rf"{outside[1]}\b.*random", t)]:
                given.remove(fixed[0])
                continue
            faulty = [fact for fact in used if _as_latex(fact.text) == error.text]
            if not faulty and not (used and _reads_alone(table, given)):
                raise
            unread.append((faulty or used)[-1])
        else:
            rest = [fact for fact in bearing if fact not in used and fact.kind != "name"]
            return StepReading(step, claim, claim, used, rest)


def _typical_terms(symbols: frozenset[str], facts: Sequence[Fact]) -> Iterator[Fact]:
    """A plain X of which nothing is said has the common law of X_1, …, X_n."""
    for fact in facts:
        match = re.fullmatch(r"([A-Z])_.*dots.*?(\\sim\b.*)", fact.text)
        if match and match[1] in symbols and not any(match[1] in other.subjects for other in facts):
            yield replace(fact, text=f"{match[1]} {match[2]}", subjects=frozenset([match[1]]))


def _numbered_terms(text: str, facts: Sequence[Fact]) -> Iterator[Fact]:
    """A range of x_i is that of x_1 and x_2 too."""
    for fact in (fact for fact in facts if is_range(fact.text)):
        for stem, index in re.findall(r"(\\?[a-zA-Z]+)_(\{?[ijkt]\b\}?)", fact.text)[:1]:
            for number in dict.fromkeys(re.findall(rf"{re.escape(stem)}_\{{?(\d)\b", text)):
                yield replace(fact, text=fact.text.replace(f"_{index}", f"_{number}"))


def _reads_alone(table: Json, given: list[str]) -> bool:
    with suppress(InputError):
        return bool(read_claim(table | {"let": [], "assume": given}, "the step", usual=USUAL))
    return False


def _vectors(text: str) -> list[str]:
    """A bold letter is no number. This also refuses what the reader would take for one law."""
    laws = {
        re.sub(r"[\s{}]", "", below)
        for below in re.findall(rf"(?:{MEAN})\s*(?:_\s*({GROUP}|\\?\w+))?", text)
    }
    if len(laws) > 1:
        raise InputError(f"the step: {reasons.SEVERAL_LAWS} are not in the language")
    bold = {*_BOLD.findall(text)} - {"E", "P", "Pr", "Var"}
    is_between_vectors = re.search(r"\\(?:top|intercal)[\s}(]*\\?[A-Z]", text)
    if is_between_vectors or any(letter.lstrip("\\")[0].isupper() for letter in bold):
        raise InputError("the step: a matrix is not in the language")
    return [rf"{letter} \text{{ vector}}" for letter in sorted(bold)]


def _as_latex(text: str) -> str:
    """With no backslash and no $, two letters side by side would be one name."""
    return f"${text}$" if "\\" not in text and re.search("[a-zA-Z0-9]{2}|[_^]", text) else text
