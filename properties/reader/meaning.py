"""Put definitions into a claim, write out its vectors, and mark what is random."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from properties.logic.ranges import Range
from properties.logic.symbols import LAWS
from properties.logic.terms import (
    INF,
    ONE,
    TRUE,
    Call,
    Lambda,
    Name,
    Relation,
    Term,
    bind,
    call,
    negation,
)
from properties.models.exact import rational
from properties.models.unrolling import INDEXED, limits_of
from properties.reader.clauses import Comparison, Conditions, Declaration, is_variable, stem_of
from properties.reader.declarations import meaning
from properties.reader.definitions import Definitions
from properties.reader.dots import DOTS
from properties.reader.operators import LENGTH
from properties.reader.quantifiers import Condition, indices_in
from properties.reader.randomness import (
    RANDOM_KINDS,
    at_outcome,
    inside_means,
    random_names,
    stems_in,
)
from properties.reader.spelling import OF_FUNCTIONS
from properties.reader.syntax import explicit
from properties.reader.texts import Texts
from properties.reader.variables import (
    counts_in,
    numbers_in,
)
from properties.reader.vectors import Vectors

_COUNTS = frozenset("dkmnKNT")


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
        self.lengths = {**_ranged_lengths(assumed), **assumed.lengths, **declared.lengths}
        self.definitions = Definitions(
            [*declared.comparisons, *self._averages(written)],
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
        self._check_words(terms)
        self._vectors = Vectors(self.declarations, terms, numbers, texts.statement)
        self.lengths |= self._vectors.lengths
        self._terms, self._stated = terms, [comparison.relation for comparison in stated]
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
        self._check_subscripts(terms)
        self._check_random_names(stated)
        ends = (end for term in terms for w in term.calls(*INDEXED) for end in limits_of(w))
        for name in sorted(self._random & {name for end in ends for name in end.names}):
            source, at = texts.place_of(name)
            source.fail("a random number of terms is not in the language", at)
        for d in self.declarations:
            for name in sorted(self._random & {n for x in d.arguments for n in x.names}):
                cause = "conditioning on a random variable is not in the language"
                d.source.fail(f"this law depends on {name}, and {cause}", d.at)

    def _check_random_names(self, stated: Sequence[Comparison]) -> None:
        """Refuse a name that is meant to be tied to a sample, and would be read as unrelated."""
        texts, assumed = self._texts, [c.relation for c in self.definitions.rest]
        asserted = frozenset[str]().union(*(c.relation.names for c in stated)) & self._random
        given = {stem_of(subject) for d in self.declarations for subject in d.subjects}
        given = {name for name in given if name not in self.definitions}
        given = given.union(*(relation.names for relation in assumed)) & self._random
        for name in sorted(asserted - given) if given and given.isdisjoint(asserted) else ():
            source, at = texts.place_of(name)
            source.fail(f"nothing is said of {name}: define it with let", at)
        own = {str(subject) for d in self.declarations for subject in d.subjects}
        bare = numbers_in(*assumed, *(c.relation for c in stated)) - own
        for name in sorted(bare & self._random & texts.scope.sequences):
            source, at = texts.place_of(name)
            source.fail(f"{name} stands with and without an index: write {name}_i", at)

    def _check_words(self, terms: Sequence[Term]) -> None:
        """Refuse a word or a law that would otherwise be lost."""
        scope, numbers = self._texts.scope, numbers_in(*terms)
        for name in sorted(scope.events & {n for t in terms for n in _without_events(t).names}):
            source, at = self._texts.place_of(name)
            source.fail(f"{name} stands as an event and as a number: compare it each time", at)
        worded = stems_in(self.declarations, OF_FUNCTIONS) - scope.sequences
        for name in sorted(numbers):
            if name in worded or (name.endswith("'") and name.rstrip("'") in scope.unknown):
                source, at = self._texts.place_of(name)
                source.fail(f"{name} is a function: write {name}(x), with any power after it", at)
        for d, name in [(e, stem_of(x)) for e in self.declarations for x in e.subjects]:
            if name in self.definitions and d.kind not in (
                "random",
                "constant",
                "function",
                "event",
            ):
                d.source.fail(f"{name} has a formula, so it cannot be called {d.kind} too", d.at)
            if d.kind == "constant" and name in scope.unknown:
                d.source.fail(f"write a constant function as {name}(x) = c", d.at)
            if d.kind in LAWS and name in scope.events:
                d.source.fail(f"{name} stands as an event too: compare it with something", d.at)
            if d.kind == "event" and name != name.rstrip("'") and name.rstrip("'") in scope.events:
                d.source.fail("write a complement as A^c, and another event with a letter", d.at)

    def _check_subscripts(self, terms: Sequence[Term]) -> None:
        """E_X[XY] holds Y fixed, and so is a conditional expectation."""
        drawn = self._texts.scope.random
        for names in (names for term in terms for names in inside_means(term) if names & drawn):
            for name in sorted(names & self._random - drawn):
                source, at = self._texts.place_of(name)
                advice = f'add it there, or write "let {name} constant"'
                source.fail(f"the subscript of P or E leaves out {name}: {advice}", at)

    def __call__(self, comparison: Comparison) -> Comparison:
        return self._finished(self.definitions.into(comparison))

    def conditions(self) -> list[Condition]:
        """Call it last, since reading a divergence adds one."""
        comparisons = [*map(self._finished, self.definitions.rest)]
        comparisons += self._vectors.conditions
        comparisons = [each for c in comparisons for each in self._with_named_constant(c)]
        found = [Condition(explicit(c), c.source, c.at) for c in comparisons]
        for subject, kind in self._texts.types.items():
            if kind == "integer" and not subject.parts and str(subject) in self.definitions:
                whole_number = Relation(subject, "==", call("floor", subject))
                place = self._texts.place_of(str(subject))
                found.append(Condition(self(Comparison(whole_number, *place)).relation, *place))
            elif kind == "integer" and (subject.parts or stem_of(subject) in self._random):
                whole = call("integer", at_outcome(subject, self._random))
                found.append(Condition(whole, *self._texts.place_of(stem_of(subject))))
        for d in self.declarations:
            if d.kind == "event":
                d = replace(
                    d, subjects=tuple(s for s in d.subjects if stem_of(s) not in self.definitions)
                )
            ends = self._ends()
            lengths = {stem_of(s): ends[0] for s in d.subjects if len(ends) == 1} | self.lengths
            found += [
                Condition(p, d.source, d.at)
                for p in meaning(d, lengths, self._texts.scope.sequences, self._random)
                if p != TRUE
            ]
        return [*found, *self._indices_inside([condition.proposition for condition in found])]

    def _ends(self, *stems: str) -> list[tuple[Term, Term]]:
        """The limits of the sums over any of these sequences, or over any sequence."""
        wholes = (w for term in self._terms for w in term.calls(*INDEXED))
        found = (
            (limits_of(whole)[0], limits_of(whole)[1])
            for whole in wholes
            if LENGTH.name not in whole.names
            and any(stem in stems or not stems for stem, _ in indices_in(whole))
        )
        return list(dict.fromkeys(found))

    def _indices_inside(self, assumed: Sequence[Term]) -> Iterator[Condition]:
        """Beside a_1, …, a_n or a sum up to n, the statement's a_j or a_2 is one of those terms."""
        statement = self._texts.statement
        free = frozenset[str]().union(*(relation.names for relation in self._stated))
        used = [pair for term in self._stated for pair in _free_terms(term)]
        used += [(stem, last) for stem in self.lengths for _, last in self._ends(stem)]
        for stem, index in dict.fromkeys(used):
            ends = [self.lengths[stem]] if stem in self.lengths else self._ends(stem)
            if not ends and any(LENGTH.name in term.names for term in self._terms):
                ends = self._ends() or [(ONE, Name("n"))]
            last = ends[0][1] if len(ends) == 1 else INF
            is_one = isinstance(index, Name) or (not index.names and (rational(index) or 0) > 1)
            if not (is_one and isinstance(last, Name) and index != last and index.names <= free):
                continue
            if index.names and any(
                {*index.names, last.name} <= c.names
                for c in assumed
                if isinstance(c, Relation) and not indices_in(c)
            ):
                continue
            is_plain = stem in self.lengths or index.names <= {*"ij"}
            if is_plain or statement.takes_second(0, f"{index} > {last}", f"{index} <= {last}"):
                yield Condition(Relation(index, "<=", last), statement, 0)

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

    def _averages(self, written: Sequence[Comparison]) -> Iterator[Comparison]:
        """X̄ is the mean of X_1, …, X_n, unless the claim says what it is."""
        conditions = (*self._texts.assumed.comparisons, *self._texts.declared.comparisons)
        names = frozenset[str]().union(*(c.relation.names for c in written))
        for name in sorted(names - {str(c.relation.left) for c in conditions}):
            stem, bar, length = name.partition("_bar")
            is_sample = stem[0].isupper() and stem in self._texts.scope.sequences
            first, last = self.lengths.get(stem, (ONE, Name("n")))
            if not bar or first != ONE or not (is_sample or stem in self.lengths):
                continue
            if not (length or stem in self.lengths or "n" in names or names.isdisjoint(_COUNTS)):
                source, at = self._texts.place_of(name)
                source.fail(f"say how long this sample is, as in {stem}_1, …, {stem}_n", at)
            last = Name(length[1:]) if length[1:].isalpha() else last
            total = bind("sum", "i", call("entry", Name(stem), Name("i")), first, last)
            if not length[1:] or length[1:] in _COUNTS:
                yield replace(written[0], relation=Relation(Name(name), ":=", total / last))

    def _finished(self, comparison: Comparison) -> Comparison:
        relation = self._vectors.written_out(comparison).relation
        if DOTS.name in relation.names:
            comparison.source.fail("these dots stand in no sum, product or list", comparison.at)
        left, right = (
            at_outcome(side.rewrite(self._with_length).rewrite(_as_event), self._random)
            for side in relation.arguments
        )
        return replace(comparison, relation=Relation(left, relation.operator, right))

    def _with_length(self, part: Term) -> Term:
        """A sum with no limits runs over its sequences, as the other sums do, or else up to n."""
        if not (isinstance(part, Call) and part.function in INDEXED and part.parts[2] == LENGTH):
            return part
        stems, statement = [stem for stem, _ in indices_in(part)], self._texts.statement
        known = [self.lengths[stem] for stem in stems if stem in self.lengths]
        known = known or self._ends(*stems) or self._ends()
        counts = {name for term in self._terms for name in term.names} & _COUNTS
        counts -= {str(index) for term in self._terms for _, index in indices_in(term)}
        if not stems or (not known and counts and "n" not in counts):
            statement.fail(r"give this sum its limits, as in \sum_{k=1}^{n}", 0)
        return call(part.function, part.binder, *(known or [(ONE, Name("n"))])[0])


def _free_terms(term: Term) -> Iterator[tuple[str, Term]]:
    """Each sequence with its index, where no binder binds that."""
    if isinstance(term, Call) and term.function == "entry":
        yield str(term.parts[0]), term.parts[1]
    bound = {*term.variables} if isinstance(term, Lambda) else set()
    for part in term.parts:
        yield from (pair for pair in _free_terms(part) if bound.isdisjoint(pair[1].names))


def _as_event(part: Term) -> Term:
    """Where an event has a definition, that it happens is the proposition in its indicator."""
    match part:
        case Call("==" | "!=" as sign, (Call("indicator", (event,)), one)) if one == ONE:
            return event if sign == "==" else negation(event)
    return part


def _without_events(term: Term) -> Term:
    """With `true` for each A = 1 and A ≠ 1, which is how an event with a name is read."""

    def is_event(part: Term) -> bool:
        return (
            isinstance(part, Relation)
            and is_variable(part.left)
            and part.right == ONE
            and part.operator in ("==", "!=")
        )

    return term.rewrite(lambda part: TRUE if is_event(part) else part)


def _ranged_lengths(assumed: Conditions) -> dict[str, tuple[Term, Term]]:
    """`X_i independent for i = 1, …, n` lists X_1, …, X_n."""
    found = {}
    for d, subject in ((d, s) for d in assumed.declarations for s in d.subjects if s.parts):
        beside = [c.relation.ascending for c in assumed.comparisons if c.source is d.source]
        ends = [bound for bound in beside if bound.operator == "<="]
        lows = [bound.left for bound in ends if bound.right == subject.parts[1]]
        highs = [bound.right for bound in ends if bound.left == subject.parts[1]]
        if highs:
            found[stem_of(subject)] = lows[0] if lows else ONE, highs[0]
    return found
