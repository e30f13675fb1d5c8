"""Parse all the texts of one claim together, since each says what the others' names are."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass

from properties.formulas.functions import FUNCTIONS
from properties.formulas.parsing.clauses import (
    Conditions,
    Link,
    joined,
    read_conditions,
    read_statement,
)
from properties.formulas.parsing.grammar import parse
from properties.formulas.parsing.layout import bounded_in_remarks, constants_in
from properties.formulas.parsing.reader import Reader
from properties.formulas.parsing.scope import Scope
from properties.formulas.parsing.source import Source
from properties.formulas.parsing.spelling import spelled
from properties.formulas.parsing.words import BUILT_IN, is_explicit, split_words

_FUNCTION = re.compile(r"(?:^|JOIN )(\d+) \( \d+((?: , \d+)*) \) (?:==|:=) ")


@dataclass(frozen=True)
class Texts:
    statement: Source
    links: list[Link]
    assumed: Conditions
    """From `assume`, and from the statement's own conditions."""
    declared: Conditions
    """From `let`."""
    scope: Scope
    is_explicit: bool
    """Whether it is all typed, with a sign for every product and with no `let`."""

    def place_of(self, name: str) -> tuple[Source, int]:
        found = ((source, uses[name]) for source, uses in self.scope.uses.items() if name in uses)
        return next(found, (self.statement, 0))


def read_texts(
    table: Mapping[str, Sequence[str]],
    place: str,
    computed: Mapping[str, int],
    usual: Collection[str],
) -> Texts:
    statement = Source(str(table["statement"]), f"{place}, statement")
    assumptions, lets = (
        [Source(text, f"{place}, {noun} {n}") for n, text in enumerate(table.get(key, ()), 1)]
        for key, noun in (("assume", "assumption"), ("let", "declaration"))
    )
    sources = [statement, *assumptions, *lets]
    declared = {name for source in lets for name in _declared_words(source)}
    explicit = not lets and all(is_explicit(s, {*BUILT_IN, *computed, "Õ"}) for s in sources)
    split_words(sources, assumptions, {*usual, *computed, *declared})
    functions = {name: arity for name, arity in computed.items() if arity}
    functions |= {"theta": 1} if "theta" in computed else {}
    for source in sources:
        for name, arity in _defined_functions(source, source is statement):
            if name not in computed and (name not in FUNCTIONS or source in lets):
                functions[name] = arity
    values = {name for name, arity in computed.items() if not arity}
    scope = Scope(functions, values, declared - {"ln", "log", "exp", "sqrt", "sum", "inf"})
    scope.constants |= constants_in(statement.text)
    trees = {source: parse(source, scope.arities) for source in sources}
    while True:
        # A stem may turn out to be a sequence after some of its terms were read as names.
        sequences, scope.uses = set(scope.sequences), {source: {} for source in sources}
        links, assumed = read_statement(Reader(statement, scope), trees[statement])
        given = Conditions()
        for source in (*assumptions, *lets):
            found = given if source in lets else assumed
            read_conditions(Reader(source, scope), joined(trees[source]), found)
        scope.sequences.update(_indexed_by_definition(given, assumed, explicit))
        if scope.sequences == sequences:
            _check_remarks(statement, scope, [assumed, given])
            return Texts(statement, links, assumed, given, scope, explicit)


def _check_remarks(statement: Source, scope: Scope, conditions: Sequence[Conditions]) -> None:
    """A remark is not read, so it may not be the only place where a variable gets its range."""
    bounded = {name for c in conditions for each in c.comparisons for name in each.relation.names}
    for name, at in bounded_in_remarks(statement.text):
        if name in scope.uses[statement] and name not in bounded:
            statement.fail(f"this remark bounds {name}: give its range as an assumption too", at)


def _declared_words(source: Source) -> Iterator[str]:
    """The words that stand alone before a comparison or a type, or start a definition."""
    kinds = ["JOIN", *(token.type for token in source.tokens), "JOIN"]
    for at, token in enumerate(source.tokens):
        before, after = kinds[at], kinds[at + 2]
        is_first = before == "JOIN" and after in ("JOIN", "TYPE", "RELATION", "SUB", "OPEN")
        is_word = token.type in ("WORD", "NAME") and not (after == "OPEN" and token in BUILT_IN)
        if is_word and (is_first or before == after == "RELATION"):
            yield spelled(token)


def _defined_functions(source: Source, is_statement: bool) -> Iterator[tuple[str, int]]:
    """Each h of `h(u) = …`. In a statement, only after the claim itself."""
    tokens = source.tokens
    first = [*map(str, tokens), "if"].index("if") if is_statement else 0
    depth, shapes = 0, []
    for at, token in enumerate(tokens[first:], first):
        depth += (token.type == "OPEN") - (token.type == "CLOSE")
        is_kind = token.type == "NUMBER" or (token.type == "JOIN" and not depth)
        shapes.append(str(at) if token.type == "NAME" else token.type if is_kind else str(token))
    for match in _FUNCTION.finditer(" ".join(shapes)):
        yield str(tokens[int(match[1])]), 1 + match[2].count(",")


def _indexed_by_definition(declared: Conditions, assumed: Conditions, explicit: bool) -> set[str]:
    """The stem of each `a_k = …` whose right side varies with k."""
    stems = set()
    for comparison in (*declared.comparisons, *([] if explicit else assumed.comparisons)):
        relation = comparison.relation
        stem, _, index = getattr(relation.left, "name", "").rpartition("_")
        varying = {name.rpartition("_")[2] for name in relation.right.names}
        if stem and index.isalpha() and index in varying and relation.operator in ("==", ":="):
            stems.add(stem)
    return stems
