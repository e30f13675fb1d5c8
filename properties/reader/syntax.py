"""Read one formula or one lemma, in LaTeX or as typed. The text is never executed."""

import re
from collections.abc import Collection, Iterable, Mapping

from properties.logic.problems import (
    CANDIDATES,
    EARLIER_CANDIDATES,
    SHORT_NAMES,
    V,
    as_relation,
    has_field_terms,
    of_a_phase,
    shortened,
)
from properties.logic.terms import SIGNS, Call, Relation, Term
from properties.reader.assertions import read_statement
from properties.reader.conditions import Comparison
from properties.reader.formulas import Reader
from properties.reader.grammar import parse
from properties.reader.kinds import kinds_of
from properties.reader.rewording import reworded
from properties.reader.scope import Scope, suggestion
from properties.reader.source import Source
from properties.reader.spelling import ORDERS
from properties.reader.words import keep_words, split_words

_SIGNS_OF_SETS = re.compile(r"DIS|\bV_\{?k|[|(]\s*[HV]\s*[|)]|\\mathcal|h\^\W*(?:\*|star)")


def parse_formula(
    text: str,
    names: Iterable[str],
    place: str,
    *,
    functions: Mapping[str, int] | None = None,
    if_hidden: str = "O(…) cannot stand here",
) -> Term:
    """A formula in the given names, such as a learner's declared label bound."""
    source, known = Source(text, place), list(names)
    split_words([source], [], [*known, *(functions or ())])
    reworded([source], known)
    reader = Reader(source, Scope(functions or {}, known, known, kinds=_kinds(source)))
    formula = reader.formula(reader.only(parse(source, reader.arities)))
    if has_field_terms(formula := shortened(formula, frozenset(known).union(functions or ()))):
        source.fail("a term on sets must have a short name here, as |H| and VC(H) have", 0)
    _require_numbers(formula, source)
    if orders_in(formula):
        source.fail(if_hidden, 0)
    for name in sorted(reader.uses.keys() - known):
        advice = suggestion(name, known) or f" The names: {', '.join(known) or 'none'}."
        source.fail(f"unknown name {name!r}.{advice}", reader.uses[name])
    return formula


def parse_lemma(
    text: str, names: Collection[str], functions: Mapping[str, int], place: str
) -> list[tuple[list[Relation], Relation]]:
    """Each comparison that it asserts, after its premises.

    No word is split into a product, since a learner may note a value under any name.
    """
    source = Source(text, place)
    keep_words(source)
    reader = Reader(source, Scope(functions, names, kinds=_kinds(source)))
    links, conditions = read_statement(reader, parse(source, reader.arities))
    for stem in sorted(reader.scope.sequences):
        source.fail("write a value of an earlier phase as previous(…)", reader.uses[stem])
    for link in links:
        _require_numbers(link.comparison.relation, source)
    if "integer" in conditions.types.values() or conditions.declarations:
        source.fail("a lemma cannot give a type to a name: the run gives each its value", 0)
    members = (reader.scope.kinds or {}).keys() - {V.name, CANDIDATES, EARLIER_CANDIDATES}
    for name in sorted(members & {n for link in links for n in link.comparison.relation.names}):
        source.fail(
            f"say over which set {name} runs, as in: for all {name} in V_k", reader.uses[name]
        )

    def meaning(comparison: Comparison) -> Relation:
        relation = explicit(comparison)
        return (
            as_relation(of_a_phase(relation, frozenset(SHORT_NAMES))) if reader.sets else relation
        )

    return [
        ([*map(meaning, (*conditions.comparisons, *link.premises))], meaning(link.comparison))
        for link in links
    ]


def _kinds(source: Source) -> dict[str, str] | None:
    """With no sign of sets, V, H and h are names like any other."""
    return kinds_of([source]) if _SIGNS_OF_SETS.search(source.text) else None


def _require_numbers(formula: Term, source: Source) -> None:
    if formula.calls("E", "norm", "inner", "transposed") or any(
        "#" in n or n == "…" for n in formula.names
    ):
        source.fail("only a formula in numbers can stand here", 0)


def orders_in(value: Term) -> list[Call]:
    return [part for part in value.walk() if isinstance(part, Call) and part.function in ORDERS]


def explicit(comparison: Comparison) -> Relation:
    """A comparison that hides no constant."""
    relation = comparison.relation
    if relation.operator == ":=":
        return Relation(relation.left, "==", relation.right)
    if relation.operator == "in" and not orders_in(relation):
        comparison.source.fail("expected an interval, such as (0, 1]", comparison.at)
    if relation.operator not in SIGNS or orders_in(relation):
        cause = "a constant cannot be hidden here: write it out"
        comparison.source.fail(cause, comparison.at)
    return relation
