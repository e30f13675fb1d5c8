"""The terms δ_i or n_i of a sequence may be meant to have the usual range of δ or n."""

from collections.abc import Iterator, Sequence

from properties.logic.ranges import PARAMETERS
from properties.logic.terms import Name, Relation, Term, call
from properties.reader.conditions import INDEX, stem_of
from properties.reader.quantifiers import Condition
from properties.reader.texts import Texts

_POSITIVE = frozenset({"epsilon", "delta", "sigma"})
_COUNTS = frozenset("nmkN")


def usual_terms(
    texts: Texts, asserted: Sequence[Term], assumed: Sequence[Condition]
) -> Iterator[Condition]:
    """The usual range of a sequence's terms, as a second reading where none is written."""
    propositions = [condition.proposition for condition in assumed]
    # A sequence with the name of a parameter is refused if nothing is said of it.
    stems = {stem_of(entry) for term in asserted for entry in term.entries} - PARAMETERS.keys()
    stems |= {stem_of(entry) for term in propositions for entry in term.entries}
    bounds = [p.ascending for p in propositions if isinstance(p, Relation)]
    bounded = {stem_of(b.right) for b in bounds if b.right in b.entries and not b.left.names}
    typed = {stem_of(subject) for subject in texts.types if subject.parts}
    for stem in sorted(stems & (_POSITIVE | _COUNTS) - typed):
        term, (source, at) = call("entry", Name(stem), INDEX), texts.place_of(stem)
        said: dict[str, Term] = {f"{stem}_i integer": call("integer", term)}
        said = said if stem in _COUNTS else {}
        said |= {} if stem in bounded else {f"{stem}_i > 0": Relation(term, ">", 0)}
        if said and source.takes_second(at, f"{stem}_i real", " and ".join(said)):
            yield from (Condition(proposition, source, at) for proposition in said.values())
