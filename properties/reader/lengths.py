"""Find out where each sequence ends, from a list with dots, a dimension, or the sums over it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from properties.logic.terms import INF, ONE, Call, Lambda, Name, Relation, Term, bind, call
from properties.models.exact import rational
from properties.models.unrolling import INDEXED, limits_of
from properties.reader.conditions import Comparison, stem_of
from properties.reader.operators import LENGTH
from properties.reader.quantifiers import Condition, indices_in
from properties.reader.source import Source
from properties.reader.texts import Texts

Ends = tuple[Term, Term]
"""The first and the last index."""
_USUAL_ENDS = ONE, Name("n")
_COUNTS = frozenset("dkmnKNT")


def listed_ends(texts: Texts) -> dict[str, Ends]:
    """Of X_1, …, X_n, and of `X_i independent for i = 1, …, n`."""
    found, assumed = dict[str, Ends](), texts.assumed
    for declaration in assumed.declarations:
        beside = (c.relation for c in assumed.comparisons if c.source is declaration.source)
        bounds = [bound for r in beside if (bound := r.ascending).operator == "<="]
        for subject in (subject for subject in declaration.subjects if subject.parts):
            lows = [bound.left for bound in bounds if bound.right == subject.parts[1]]
            for high in (bound.right for bound in bounds if bound.left == subject.parts[1]):
                found[stem_of(subject)] = lows[0] if lows else ONE, high
    return found | assumed.lengths | texts.declared.lengths


def averages(texts: Texts, listed: Mapping[str, Ends]) -> Iterator[Comparison]:
    """X̄ is the mean of X_1, …, X_n, unless the claim says what it is."""
    conditions = (*texts.assumed.comparisons, *texts.declared.comparisons)
    names = frozenset[str]().union(*(link.comparison.relation.names for link in texts.links))
    for name in sorted(names - {str(c.relation.left) for c in conditions}):
        stem, bar, subscript = name.partition("_bar")
        length, (first, last) = subscript[1:], listed.get(stem, _USUAL_ENDS)
        is_sample = stem in listed or (stem[0].isupper() and stem in texts.scope.sequences)
        if not (bar and is_sample and first == ONE and length in ("", *_COUNTS)):
            continue
        if not (length or stem in listed or _may_be_n(names)):
            texts.fail_at(name, f"say how long this sample is, as in {stem}_1, …, {stem}_n")
        last = Name(length) if length else last
        total = bind("sum", "i", call("entry", Name(stem), Name("i")), first, last)
        yield replace(texts.links[0].comparison, relation=Relation(Name(name), ":=", total / last))


def _may_be_n(names: frozenset[str]) -> bool:
    """Whether a length that is not given can be called n: no other count may be meant."""
    return "n" in names or names.isdisjoint(_COUNTS)


@dataclass(frozen=True)
class Lengths:
    listed: Mapping[str, Ends]
    terms: Sequence[Term]
    """All that the claim says."""
    statement: Source

    def of_sums(self, *stems: str) -> list[Ends]:
        """The limits of the sums over any of these sequences, or over any sequence."""
        wholes = (whole for term in self.terms for whole in term.calls(*INDEXED))
        found = (
            limits_of(whole)
            for whole in wholes
            if LENGTH.name not in whole.names
            and any(stem in stems or not stems for stem, _ in indices_in(whole))
        )
        return list(dict.fromkeys((first, last) for first, last in found))

    def with_limits(self, part: Term) -> Term:
        """A sum with no limits runs over its sequences, as the other sums do, or else up to n."""
        if not (isinstance(part, Call) and part.function in INDEXED and part.parts[2] == LENGTH):
            return part
        stems = [stem for stem, _ in indices_in(part)]
        known = [self.listed[stem] for stem in stems if stem in self.listed]
        known = known or self.of_sums(*stems) or self.of_sums()
        names = frozenset[str]().union(*(term.names for term in self.terms))
        names -= {str(index) for term in self.terms for _, index in indices_in(term)}
        if not stems or not (known or _may_be_n(names)):
            self.statement.fail(r"give this sum its limits, as in \sum_{k=1}^{n}", 0)
        return call(part.function, part.binder, *(known[0] if known else _USUAL_ENDS))

    def indices_inside(
        self, stated: Sequence[Term], assumed: Sequence[Term]
    ) -> Iterator[Condition]:
        """Beside a_1, …, a_n or a sum up to n, the statement's a_j or a_2 is one of those terms."""
        free = frozenset[str]().union(*(term.names for term in stated))
        linked = [c.names for c in assumed if isinstance(c, Relation) and not indices_in(c)]
        used = [pair for term in stated for pair in _free_terms(term)]
        used += [(stem, last) for stem in self.listed for _, last in self.of_sums(stem)]
        for stem, index in dict.fromkeys(used):
            last = self._last(stem)
            is_name = isinstance(index, Name) and index.name in free and index != last
            is_open = is_name and not any(index.names | last.names <= names for names in linked)
            is_numeral = not index.names and (rational(index) or 0) > 1
            if not (isinstance(last, Name) and (is_open or is_numeral)):
                continue
            readings = f"{index} > {last}", f"{index} <= {last}"
            is_plain = stem in self.listed or index.names <= {*"ij"}
            if is_plain or self.statement.takes_second(0, *readings):
                yield Condition(Relation(index, "<=", last), self.statement, 0)

    def _last(self, stem: str) -> Term:
        ends = [self.listed[stem]] if stem in self.listed else self.of_sums(stem)
        if not ends and any(LENGTH.name in term.names for term in self.terms):
            ends = self.of_sums() or [_USUAL_ENDS]
        return ends[0][1] if len(ends) == 1 else INF


def _free_terms(term: Term) -> Iterator[tuple[str, Term]]:
    """Each sequence with its index, where no binder binds that."""
    if isinstance(term, Call) and term.function == "entry":
        yield str(term.parts[0]), term.parts[1]
    bound = {*term.variables} if isinstance(term, Lambda) else set()
    for part in term.parts:
        yield from (pair for pair in _free_terms(part) if bound.isdisjoint(pair[1].names))
