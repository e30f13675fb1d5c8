"""Put definitions into a claim, write out its vectors, and mark what is random."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace

from properties.logic.ranges import Range
from properties.logic.terms import (
    ONE,
    TRUE,
    Call,
    Name,
    Relation,
    Term,
    call,
    negation,
)
from properties.reader.conditions import Comparison, Declaration, stem_of
from properties.reader.declarations import meaning
from properties.reader.definitions import Definitions
from properties.reader.dots import DOTS
from properties.reader.lengths import Lengths, averages, listed_ends
from properties.reader.quantifiers import Condition
from properties.reader.randomness import (
    RANDOM_KINDS,
    at_outcome,
    inside_means,
    random_names,
    stems_in,
)
from properties.reader.refusals import check_conditioning, check_numbers, check_samples, check_words
from properties.reader.syntax import explicit
from properties.reader.texts import Texts
from properties.reader.variables import (
    counts_in,
)
from properties.reader.vectors import Vectors


@dataclass(frozen=True)
class Vocabulary:
    """What the subject of a claim gives its names."""

    computed: Mapping[str, int]
    """The names that have a computed value, and how many arguments each takes."""
    usual: Mapping[str, Range]
    homes: Mapping[str, str]
    """For each name that is computed over some subject, such a subject."""
    keeps: Callable[[Texts, Sequence[Relation]], Collection[str]] = lambda *_: ()
    """The computed names that a claim has made into variables of its own."""
    is_open: bool = False
    """Whether a name needs no declaration, as in a paper, where none is taken for a typo."""


class Meaning:
    """Puts definitions into a comparison, writes out its vectors, and marks what is random."""

    def __init__(self, texts: Texts, vocabulary: Vocabulary) -> None:
        self._texts, assumed, declared = texts, texts.assumed, texts.declared
        written = [link.comparison for link in texts.links]
        events = Declaration(
            tuple(self._event(name) for name in sorted(texts.scope.events)),
            "event",
            (),
            texts.statement,
            0,
        )
        declarations = [*assumed.declarations, *declared.declarations, events]
        said = stems_in(declarations, RANDOM_KINDS) | texts.scope.random
        inside = {
            name
            for c in written
            for names in inside_means(c.relation)
            for name in names
            if name[0].isupper() or name.endswith(("_hat", "_bar", "_tilde"))
        }
        sums = {
            str(c.relation.left)
            for c in assumed.comparisons
            if any(n[0].isupper() for n in c.relation.right.names) and not c.relation.calls("E")
        }
        listed = listed_ends(texts)
        self.definitions = Definitions(
            [*declared.comparisons, *averages(texts, listed)],
            assumed.comparisons,
            texts.scope.functions.keys() - vocabulary.computed.keys(),
            [comparison.relation for comparison in written],
            inside & sums,
        )
        stated = [self.definitions.into(comparison) for comparison in written]
        terms = [comparison.relation for comparison in (*stated, *self.definitions.rest)]
        self.declarations = [replace(d, arguments=self._arguments(d)) for d in declarations]
        numbers = {str(name) for name in (*texts.types, *assumed.subjects, *declared.subjects)}
        if unsaid := tuple(map(Name, sorted(texts.scope.distributions - numbers))):
            self.declarations.append(Declaration(unsaid, "distribution", (), texts.statement, 0))
        check_numbers(texts, self.declarations, terms)
        check_words(texts, self.declarations, self.definitions)
        self._vectors = Vectors(self.declarations, terms, numbers, texts.statement)
        self.lengths = Lengths({**listed, **self._vectors.lengths}, terms, texts.statement)
        self._stated = terms[: len(stated)]
        fixed = {
            *counts_in(terms),
            *stems_in(declarations, ["constant"]),
            *map(str, declared.types),
            *self._vectors.dimensions,
        }
        fixed |= {
            name for d in self.declarations for argument in d.arguments for name in argument.names
        }
        self._random = random_names(
            stated, self.definitions.rest, said, fixed - said, is_open=vocabulary.is_open
        )
        check_conditioning(texts, self.declarations, terms, self._random)
        subjects = [s for d in self.declarations for s in self._undefined(d).subjects]
        check_samples(texts, subjects, self._stated, terms[len(stated) :], self._random)

    def __call__(self, comparison: Comparison) -> Comparison:
        return self._finished(self.definitions.into(comparison))

    def conditions(self) -> list[Condition]:
        """Call it last, since reading a divergence adds one."""
        comparisons = [*map(self._finished, self.definitions.rest)]
        comparisons += self._vectors.conditions
        comparisons = [each for c in comparisons for each in self._with_named_constant(c)]
        found = [Condition(explicit(c), c.source, c.at) for c in comparisons]
        for subject, kind in self._texts.types.items():
            if kind == "integer" and not subject.parts and subject in self.definitions:
                whole_number = Relation(subject, "==", call("floor", subject))
                place = self._texts.place_of(str(subject))
                found.append(Condition(self(Comparison(whole_number, *place)).relation, *place))
            elif kind == "integer" and (subject.parts or stem_of(subject) in self._random):
                whole = call("integer", at_outcome(subject, self._random))
                found.append(Condition(whole, *self._texts.place_of(stem_of(subject))))
        ends = self.lengths.of_sums()
        for d in map(self._undefined, self.declarations):
            lengths = {stem_of(s): ends[0] for s in d.subjects if len(ends) == 1}
            said = meaning(d, {**lengths, **self.lengths.listed}, self._texts.scope, self._random)
            found += [Condition(p, d.source, d.at) for p in said if p != TRUE]
        assumed = [condition.proposition for condition in found]
        return [*found, *self.lengths.indices_inside(self._stated, assumed)]

    def _undefined(self, declaration: Declaration) -> Declaration:
        """Without the subjects that their formulas have replaced."""
        subjects = (s for s in declaration.subjects if s not in self.definitions)
        return replace(declaration, subjects=tuple(subjects))

    def _with_named_constant(self, comparison: Comparison) -> list[Comparison]:
        """Tsybakov's condition is often written with an O. Its constant is then called C."""
        left, right = comparison.relation.parts
        if not (left.calls("flip_at") and isinstance(right, Call) and right.function == "O"):
            return [comparison]
        self._texts.scope.constants.add((c := Name("C")).name)
        self._texts.scope.uses[comparison.source].setdefault(c.name, comparison.at)
        relations = Relation(left, "<=", c * right.parts[0]), Relation(c, ">", 0)
        return [replace(comparison, relation=relation) for relation in relations]

    def _event(self, name: str) -> Term:
        return (
            call("entry", Name(name), Name("#index"))
            if name in self._texts.scope.sequences
            else Name(name)
        )

    def _arguments(self, declaration: Declaration) -> tuple[Term, ...]:
        wrapped = (
            Comparison(Relation(x, "==", ONE), declaration.source, declaration.at)
            for x in declaration.arguments
        )
        return tuple(self.definitions.into(comparison).relation.left for comparison in wrapped)

    def _finished(self, comparison: Comparison) -> Comparison:
        relation = self._vectors.written_out(comparison).relation
        if DOTS.name in relation.names:
            comparison.source.fail("these dots stand in no sum, product or list", comparison.at)
        left, right = (
            at_outcome(side.rewrite(self.lengths.with_limits).rewrite(_as_event), self._random)
            for side in relation.arguments
        )
        return replace(comparison, relation=Relation(left, relation.operator, right))


def _as_event(part: Term) -> Term:
    """Where an event has a definition, that it happens is the proposition in its indicator."""
    match part:
        case Call("==" | "!=" as sign, (Call("indicator", (event,)), one)) if one == ONE:
            return event if sign == "==" else negation(event)
    return part
