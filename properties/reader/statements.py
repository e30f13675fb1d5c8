"""Read what a claim asserts: each step as a proposition, with its domain."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from properties.logic.symbols import LAWS
from properties.logic.terms import (
    ONE,
    Name,
    Relation,
    conjuncts,
)
from properties.models.domains import Domain
from properties.reader.choices import Choices
from properties.reader.conditions import Comparison
from properties.reader.field_conditions import has_only_signs, with_field_conditions
from properties.reader.hidden_terms import Bound, bounds_of
from properties.reader.meaning import Meaning, Vocabulary
from properties.reader.operators import SIDE
from properties.reader.quantifiers import Condition, quantified
from properties.reader.randomness import (
    finite_means,
    stems_in,
)
from properties.reader.syntax import explicit
from properties.reader.texts import Texts, read_texts
from properties.reader.usual_terms import usual_terms
from properties.reader.variables import (
    open_thresholds,
    ranges_of,
    reject_bound_names,
    reject_typos,
)


@dataclass(frozen=True)
class Step:
    bound: Bound
    domain: Domain
    comparison: Comparison
    number: int
    """That of its comparison in the chain, or 0 if there is only one."""


@dataclass(frozen=True)
class Statement:
    steps: list[Step]
    texts: Texts
    computed: frozenset[str]


def read_statement(
    table: Mapping[str, Any], place: str, vocabulary: Vocabulary, choices: Choices
) -> Statement:
    texts = read_texts(table, place, vocabulary.computed, vocabulary.usual, choices)
    meaning_of = Meaning(texts, vocabulary)
    links = [meaning_of(link.comparison) for link in texts.links]
    premises = [[*map(meaning_of, link.premises)] for link in texts.links]
    asserted = [link.relation for link in links]
    shared = meaning_of.conditions()
    shared += [*usual_terms(texts, asserted, shared)]
    if texts.scope.kinds is not None:
        shared = with_field_conditions(shared, asserted, texts)
        for proposition in (*asserted, *(condition.proposition for condition in shared)):
            if not has_only_signs(proposition):
                texts.statement.fail(
                    "labels are −1 and +1: compare them with each other, or with those", 0
                )
    everything = [c.proposition for c in shared] + [p.relation for own in premises for p in own]
    computed = frozenset(vocabulary.computed) - {
        *vocabulary.keeps(texts, [*asserted, *(p for p in everything if isinstance(p, Relation))])
    }
    for name in sorted(computed):
        if Name(name) in meaning_of.definitions or Name(name) in texts.declared.subjects:
            source, at = texts.place_of(name)
            source.fail(f"here {name} has a value of its own: use assume", at)
    members = texts.scope.kinds or {}
    steps, domains = [], dict[tuple[Comparison, ...], Domain]()
    for number, (link, own) in enumerate(zip(links, premises, strict=True), 1):
        if (key := tuple(own)) not in domains:
            conditions = [*shared, *(Condition(explicit(p), p.source, p.at) for p in own)]
            plain, general = quantified(
                conditions, asserted, meaning_of.lengths.listed, texts, vocabulary.usual
            )
            reject_bound_names(plain, asserted)
            for name in open_thresholds(plain, [*asserted, *general]) - vocabulary.usual.keys():
                choices.doubts[f"for some {name}"] = None
            ranges = ranges_of(
                texts, [*asserted, *general], plain, vocabulary.usual, {*computed, *members}
            )
            assumptions = tuple(c.proposition for c in plain if isinstance(c.proposition, Relation))
            domains[key] = Domain(ranges, assumptions, tuple(general))
        domain = domains[key]
        finite = conjuncts(finite_means(link.relation, stems_in(meaning_of.declarations, LAWS)))
        domain = domain.given(*(part for part in finite if isinstance(part, Relation)))
        others = (part for part in (*domain.general, *finite) if not isinstance(part, Relation))
        domain = replace(domain, general=tuple(dict.fromkeys(others)))
        steps += [
            Step(bound, domain, link, number * (len(links) > 1)) for bound in _bounds(link, domain)
        ]
    assumed = [
        term for domain in domains.values() for term in (*domain.assumptions, *domain.general)
    ]
    if not vocabulary.is_open:
        reject_typos(
            texts, asserted, assumed, [*vocabulary.usual, *computed, *members], vocabulary.homes
        )
    return Statement(steps, texts, computed)


def _bounds(link: Comparison, domain: Domain) -> Iterator[Bound]:
    sides = (
        {"right-hand": ONE, "left-hand": -ONE} if SIDE.name in link.relation.names else {"": ONE}
    )
    for role, side in sides.items():
        relation = link.relation
        left, right = (part.substitute({SIDE.name: side}) for part in relation.arguments)
        for bound in bounds_of(
            replace(link, relation=Relation(left, relation.operator, right)), domain
        ):
            yield replace(
                bound, role=f"{role} limit" if role else bound.role and f"{bound.role} bound"
            )
