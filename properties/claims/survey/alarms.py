"""Tell a failure that is worth a look from one that only shows what the survey has missed.

Most lines of a proof are about particular things, which earlier pages define, and are false of
things in general. So a failure counts only in a step that stands on its own.
"""

import re
from collections.abc import Sequence

from properties.claims.claim import Claim
from properties.claims.survey.reading import StepReading
from properties.drafts.chains import formula_of
from properties.drafts.sentences import Display
from properties.drafts.symbols import names_listed, symbols_in
from properties.logic.terms import APPLICATIONS, Call, Name, Relation, Term
from properties.reader.variables import function_names

_OF_EITHER_SIGN = frozenset("abcsuvwxyz")


def missing_context(reading: StepReading, claim: Claim, display: Display) -> str:
    """Why the failure of this step is no alarm, or nothing."""
    if reading.stand_ins:
        return f"it fails if nothing is known of {', '.join(reading.stand_ins.values())}"
    if display.doubt:
        return f"the words “{display.doubt}” may qualify it"
    if claim.hidden and len(claim.relation.names) > 1:
        return "its hidden constant may depend on some of its names"
    return (
        _unread(reading, claim)
        or _unknown(reading, claim, display)
        or _one_sided(reading, claim, display)
    )


def _unread(reading: StepReading, claim: Claim) -> str:
    """One number may have a definition that is not understood, if it stands on both sides."""
    defined = {fact.head.symbol for fact in reading.facts if fact.head}
    unknowns = _symbols(function_names(claim.relation))
    shared = symbols_in(reading.step.left) & symbols_in(reading.step.right)
    definitions = [fact for fact in reading.unread if fact.head]
    for fact in reading.unread:
        if fact.kind in ("description", "restriction") and fact.subjects <= defined:
            continue
        is_number = unknowns.isdisjoint(_symbols(fact.subjects))
        is_shared = definitions == [fact] and fact.subjects <= shared
        if not (is_number and (fact.kind == "description" or is_shared)):
            return f"line {fact.line} says “{fact.text}”, which could not be read"
    return ""


def _unknown(reading: StepReading, claim: Claim, display: Display) -> str:
    """A function, a sequence or a random variable must be new, or else described in full."""
    described = _symbols(
        {
            s
            for fact in reading.facts
            if r"\text" in fact.text or r"\sim" in fact.text
            for s in fact.subjects
        }
    )
    bounded = _symbols(
        {s for fact in reading.facts if formula_of(fact.text).steps for s in fact.symbols}
    )
    left, right = map(function_names, claim.relation.parts)
    for name in sorted(left | right):
        if name in left ^ right and not _symbols({name}) <= bounded:
            return f"nothing bounds {name}, which stands on only one side"
        if _symbols({name}) <= _symbols(display.known) - described:
            return f"{name} may be a particular one, which the paper introduces earlier"
    told = {symbol for fact in reading.facts for symbol in fact.symbols}
    subjects = {symbol for fact in reading.facts for symbol in fact.subjects}
    for name in sorted((left | right) & (told | symbols_in(reading.step.text)) - subjects):
        if f"{name}_" in subjects:
            return f"nothing ties {name} to the {name}_i"
    for symbol in sorted(symbols_in(reading.step.text) & display.known - told):
        if symbol.endswith(("_", "*")) or symbol.startswith(("hat", "tilde")):
            return (
                f"{symbol.rstrip('_')} may be a particular one, which the paper introduces earlier"
            )
    return ""


def _one_sided(reading: StepReading, claim: Claim, display: Display) -> str:
    """A name on only one side can make any bound fail, unless something ties it to the other."""
    step, sides = reading.step, claim.relation.parts
    left, right = (_tied(side, claim) for side in sides)
    lone = (left ^ right) & claim.relation.names
    defined = {fact.head.symbol for fact in reading.facts if fact.head}
    for text, side in zip((step.left, step.right), sides, strict=True):
        is_value = isinstance(side, Name) or (
            isinstance(side, Call) and side.function in APPLICATIONS
        )
        if is_value and side.names & lone and not names_listed(text) & defined:
            return f"nothing says what {text} is"
    if not lone:
        return ""
    ranged = _symbols({s for fact in reading.facts for s in fact.subjects or fact.symbols})
    is_constant = not (left and right)
    is_new = _symbols(lone).isdisjoint(_symbols(display.known) - ranged)
    is_inner = step != display.claims[0] or claim.relation.operator != "=="
    if is_inner and (
        is_new if is_constant else left & right and _symbols(lone) <= ranged and len(lone) == 1
    ):
        return ""
    return f"nothing ties {', '.join(sorted(lone))} to the other side"


def _tied(side: Term, claim: Claim) -> frozenset[str]:
    """Its names, and those that the assumptions relate to them."""
    names = side.names
    written = [
        a for a in (*claim.assumptions, *claim.general) if getattr(a, "operator", "") != "!="
    ]
    for _ in written:
        names = names.union(*(a.names for a in written if a.names & names))
    return names


def _symbols(names: set[str] | frozenset[str]) -> set[str]:
    """Bare letters, by which the reader's names and the text's symbols can be compared."""
    return {re.sub(r"^(?:hat|bar|tilde|mathcal|var)(?=.)|[_*'].*|\|", "", name) for name in names}


def are_known(conditions: Sequence[Relation], display: Display) -> bool:
    """Whether the paper has used one of these names before, and so may have given its range."""
    return any(_symbols(condition.names) <= _symbols(display.known) for condition in conditions)


def likely_ranges(claim: Claim, display: Display) -> list[list[Relation]]:
    """A proof uses ranges that stand pages away. Most make names small, or else large."""
    known = _symbols(display.known) if display.is_in_proof else set()
    names = [
        Name(name)
        for name, span in claim.parameters.items()
        if span.low is None and _symbols({name}) <= known
    ]
    small = [
        relation for name in names for relation in (Relation(name, ">", 0), Relation(name, "<", 1))
    ]
    return [small, [Relation(name, ">=", 2) for name in names]] if names else []


def usual_conditions(reading: StepReading, claim: Claim) -> list[Relation]:
    """What goes without saying: σ and L are positive, and p is a probability."""
    found = []
    unread = _symbols({symbol for fact in reading.unread if fact.head for symbol in fact.subjects})
    for name, span in claim.parameters.items():
        (letter,) = _symbols({name})
        if span.low is None and (letter not in _OF_EITHER_SIGN or letter in unread):
            found.append(Relation(Name(name), ">", 0))
            found += [Relation(Name(name), "<", 1)] * (
                span.high is None and not span.integer and letter in {"p", "q", *unread}
            )
    return found
