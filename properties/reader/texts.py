"""Parse all the texts of one claim together, since each says what the others' names are."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NoReturn

from properties.core.errors import InputError
from properties.logic.terms import Term
from properties.reader.assertions import Link, read_statement
from properties.reader.choices import Choices
from properties.reader.clauses import read_conditions
from properties.reader.conditions import Conditions
from properties.reader.formulas import Reader
from properties.reader.grammar import Node, joined, parse
from properties.reader.layout import remarks_in, row_conditions
from properties.reader.names import (
    scope_of,
)
from properties.reader.scope import Scope
from properties.reader.source import Source

Span = tuple[int, int]


@dataclass(frozen=True)
class Texts:
    statement: Source
    links: list[Link]
    assumed: Conditions
    """From `assume`, and from the statement's own conditions."""
    declared: Conditions
    """From `let`."""
    scope: Scope

    @property
    def types(self) -> dict[Term, str]:
        """What is said to be an integer anywhere is one."""
        integers = {name: kind for name, kind in self.assumed.types.items() if kind == "integer"}
        return self.assumed.types | self.declared.types | integers

    def place_of(self, name: str) -> tuple[Source, int]:
        found = ((source, uses[name]) for source, uses in self.scope.uses.items() if name in uses)
        return next(found, (self.statement, 0))

    def fail_at(self, name: str, cause: str) -> NoReturn:
        source, at = self.place_of(name)
        source.fail(cause, at)


def read_texts(
    table: Mapping[str, Sequence[str]],
    place: str,
    computed: Mapping[str, int],
    usual: Collection[str],
    choices: Choices,
) -> Texts:
    statement, rows = _with_rows(str(table["statement"]), f"{place}, statement", choices)
    assumptions, lets = (
        [
            Source(text, f"{place}, {noun} {n}", choices)
            for n, text in enumerate(table.get(key, ()), 1)
        ]
        for key, noun in (("assume", "assumption"), ("let", "declaration"))
    )
    assumptions += _remarks(statement, choices)
    sources = [statement, *rows, *assumptions, *lets]
    scope = scope_of(sources, [*rows, *assumptions], lets, computed, usual)
    trees = {source: parse(source, scope.arities) for source in sources}
    while True:
        # A stem may turn out to be a sequence after some of its terms were read as names.
        # The same holds of an event.
        known = set(scope.sequences), set(scope.events)
        scope.uses, scope.laws = {source: {} for source in sources}, []
        scope.subscripts.clear()
        links, assumed = read_statement(Reader(statement, scope), trees[statement])
        given = Conditions()
        for source in (*assumptions, *lets):
            read_conditions(
                Reader(source, scope),
                joined(trees[source]),
                given if source in lets else assumed,
                True,
            )
        for source, row in rows.items():
            links = _under_row(Reader(source, scope), trees[source], row, links, assumed, len(rows))
        for reader, clause in list(scope.laws):
            read_conditions(reader, [("", clause)], assumed)
        scope.sequences.update(_indexed(given, assumed))
        if (scope.sequences, scope.events) == known:
            return Texts(statement, links, assumed, given, scope)


def _with_rows(text: str, place: str, choices: Choices) -> tuple[Source, dict[Source, Span]]:
    """The statement without the conditions that end its rows, and those, each with its row."""
    kept, rows = text, {}
    for row, (start, end) in row_conditions(text):
        rows[Source(text, place, choices, (" " * start + text[start:end]).ljust(len(text)))] = row
        before = re.sub(
            r"(?:[,\s&]|\\q?quad)*$", lambda wide: " " * len(wide[0]), kept[:start], count=1
        )
        kept = before + " " * (end - start) + kept[end:]
    return Source(text, place, choices, kept), rows


def _under_row(
    reader: Reader, tree: Node, row: Span, links: list[Link], assumed: Conditions, count: int
) -> list[Link]:
    """A condition on one row is about all the steps, or about that row alone."""
    own = [link for link in links if row[0] <= link.comparison.at < row[1]]
    text, source = reader.text(tree), reader.source
    is_on_each = count == len({source.typed[: link.comparison.at].count("\\\\") for link in links})
    if not is_on_each and not source.takes_second(
        row[0], f"{text} as an assumption", f"the row with {text} as a claim of its own"
    ):
        read_conditions(reader, joined(tree), assumed)
        return links
    shared = replace(assumed, comparisons=[])
    premises = tuple(read_conditions(reader, joined(tree), shared).comparisons)
    return [
        replace(link, premises=link.premises + premises) if link in own else link for link in links
    ]


def _remarks(statement: Source, choices: Choices) -> Iterator[Source]:
    """The comparisons in the remarks, if this time they are conditions."""
    names = {str(t) for t in statement.tokens if t.type in ("WORD", "NAME")}
    names |= {letter for name in names for letter in name}
    for remark in remarks_in(statement.text) if statement.is_latex else ():
        if remark.may_qualify:
            choices.doubts[remark.text] = None
        for text in remark.comparisons:
            try:
                source = Source(text, f"{statement.place}, a remark", choices)
            except InputError:
                choices.doubts[remark.text] = None
                continue
            is_about_it = any(t in names for t in source.tokens if t.type in ("WORD", "NAME"))
            if is_about_it and choices.takes_second(
                f"the claim without its remark on {text}", f"{text} as an assumption"
            ):
                yield source


def _indexed(*conditions: Conditions) -> Iterator[str]:
    """The stem of each `a_k = …` whose right side varies with k, and of each `X_i independent`."""
    for each in conditions:
        for relation in (comparison.relation for comparison in each.comparisons):
            stem, _, index = getattr(relation.left, "name", "").rpartition("_")
            indices = {index for entry in relation.entries for index in entry.parts[1].names}
            labelled = (name.rpartition("_") for name in relation.names)
            yield from (stem for stem, _, label in labelled if stem and label in indices & {*"ij"})
            varying = {name.rpartition("_")[2] for name in relation.right.names}
            if stem and index.isalpha() and index in varying and relation.operator in ("==", ":="):
                yield stem
        for declaration in (
            d
            for d in each.declarations
            if d.kind in ("independent", "iid") and len(d.subjects) == 1
        ):
            yield from filter(
                None, [getattr(declaration.subjects[0], "name", "").rpartition("_")[0]]
            )
