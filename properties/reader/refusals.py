"""Refuse a claim in which a word would be lost, or one name would stand for two things."""

from collections.abc import Container, Sequence

from properties.logic.symbols import LAWS
from properties.logic.terms import ONE, TRUE, Relation, Term
from properties.models.unrolling import INDEXED, limits_of
from properties.reader.conditions import Declaration, is_variable, stem_of
from properties.reader.randomness import inside_means, stems_in
from properties.reader.spelling import OF_FUNCTIONS
from properties.reader.texts import Texts
from properties.reader.variables import numbers_in

_SAID_OF_A_FORMULA = ("random", "constant", "function", "differentiable", "event")


def check_words(
    texts: Texts, declarations: Sequence[Declaration], defined: Container[Term]
) -> None:
    scope = texts.scope
    for d, subject in [(e, x) for e in declarations for x in e.subjects]:
        name = stem_of(subject)
        if subject in defined and d.kind not in _SAID_OF_A_FORMULA:
            d.source.fail(f"{name} has a formula, so it cannot be called {d.kind} too", d.at)
        if name in scope.called:
            d.source.fail(f"{name} is a function of the language: give yours another name", d.at)
        if d.kind == "constant" and name in scope.unknown:
            d.source.fail(f"write a constant function as {name}(x) = c", d.at)
        if d.kind in LAWS and name in scope.events:
            d.source.fail(f"{name} stands as an event too: compare it with something", d.at)
        if d.kind == "event" and name != name.rstrip("'") and name.rstrip("'") in scope.events:
            d.source.fail("write a complement as A^c, and another event with a letter", d.at)


def check_numbers(texts: Texts, declarations: Sequence[Declaration], terms: Sequence[Term]) -> None:
    """An event or a function is no number."""
    scope = texts.scope
    for name in sorted(scope.events & {n for t in terms for n in t.rewrite(_without_event).names}):
        texts.fail_at(name, f"{name} stands as an event and as a number: compare it each time")
    worded = stems_in(declarations, OF_FUNCTIONS) - scope.sequences
    for name in sorted(numbers_in(*terms)):
        if name in worded or (name.endswith("'") and name.rstrip("'") in scope.unknown):
            texts.fail_at(name, f"{name} is a function: write {name}(x), with any power after it")


def _without_event(part: Term) -> Term:
    """An event with a name has been read as A = 1, and its complement as A ≠ 1."""
    is_equation = isinstance(part, Relation) and part.operator in ("==", "!=")
    return TRUE if is_equation and is_variable(part.parts[0]) and part.parts[1] == ONE else part


def check_conditioning(
    texts: Texts, declarations: Sequence[Declaration], terms: Sequence[Term], random: set[str]
) -> None:
    """E_X[XY], a law with a random parameter and a sum of random length all hide a conditioning."""
    drawn = texts.scope.random
    for names in (names for term in terms for names in inside_means(term) if names & drawn):
        for name in sorted(names & random - drawn):
            advice = f'add it there, or write "let {name} constant"'
            texts.fail_at(name, f"the subscript of P or E leaves out {name}: {advice}")
    ends = (end for term in terms for whole in term.calls(*INDEXED) for end in limits_of(whole))
    for name in sorted(random & {name for end in ends for name in end.names}):
        texts.fail_at(name, "a random number of terms is not in the language")
    for d in declarations:
        for name in sorted(random & {n for x in d.arguments for n in x.names}):
            cause = "conditioning on a random variable is not in the language"
            d.source.fail(f"this law depends on {name}, and {cause}", d.at)


def check_samples(
    texts: Texts,
    subjects: Sequence[Term],
    stated: Sequence[Term],
    assumed: Sequence[Term],
    random: set[str],
) -> None:
    """A name that is meant to be tied to a sample would be read as unrelated to it."""
    asserted = random & {name for term in stated for name in term.names}
    given = random & {*map(stem_of, subjects)}.union(*(term.names for term in assumed))
    for name in sorted(asserted) if given and given.isdisjoint(asserted) else ():
        texts.fail_at(name, f"nothing is said of {name}: define it with let")
    bare = numbers_in(*assumed, *stated) - {*map(str, subjects)}
    for name in sorted(bare & random & texts.scope.sequences):
        texts.fail_at(name, f"{name} stands with and without an index: write {name}_i")
