"""Parse all the texts of one claim together, since each says what the others' names are."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from lark import Token

from properties.core.errors import InputError
from properties.logic.symbols import FUNCTIONS
from properties.logic.terms import Term
from properties.logic.typesetting import GREEK
from properties.reader.assertions import Link, read_statement
from properties.reader.choices import Choices
from properties.reader.clauses import Conditions, read_conditions
from properties.reader.formulas import Reader
from properties.reader.grammar import Node, joined, parse
from properties.reader.kinds import WORDS, kinds_of
from properties.reader.layout import constants_in, remarks_in, row_conditions
from properties.reader.rewording import (
    plain_sequences,
    reworded,
    typed_names,
    unknown_functions,
    with_normal_cdf,
    words_first,
)
from properties.reader.scope import Scope
from properties.reader.source import Source
from properties.reader.spelling import spelled
from properties.reader.tokens import after_atom
from properties.reader.words import BUILT_IN, split_words

_FUNCTION = re.compile(r"(?:^|JOIN )(\d+) \( (\d+(?: , \d+)*) \) (?:==|:=) ")
NAMED_POINT = re.compile(r"[abc]|\w+_(\d|star)")
"""As the argument of a function, such a name is more often one point than any."""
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
    scope = _scope(sources, [*rows, *assumptions], lets, computed, usual)
    trees = {source: parse(source, scope.arities) for source in sources}
    while True:
        # A stem may turn out to be a sequence after some of its terms were read as names.
        sequences, scope.uses, scope.laws = (
            set(scope.sequences),
            {source: {} for source in sources},
            [],
        )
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
        if scope.sequences == sequences:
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


def _scope(
    sources: Sequence[Source],
    assumptions: Sequence[Source],
    lets: Sequence[Source],
    computed: Mapping[str, int],
    usual: Collection[str],
) -> Scope:
    """Split the words of each source, and find out what its names are."""
    for source in sources:
        words_first(source)
    declared = {name for source in lets for name in _declared_words(source)}
    is_field = "theta" in computed
    split_words(sources, assumptions, {*usual, *computed, *declared, *(WORDS if is_field else ())})
    kinds = kinds_of(sources) if is_field else None
    functions = {name: arity for name, arity in computed.items() if arity}
    functions |= {"theta": 1} if "theta" in computed else {}
    indexed, worded = set(), [pair for source in sources for pair in typed_names(source)]
    taken = {"P", "E", "Pr", "Mean", "Var"}
    taken |= {*WORDS, "R", "eta", "rho", "Phi", *kinds} if kinds is not None else set()
    for source in sources:
        for name, parameters, start in _defined_functions(source, source is sources[0]):
            is_assumed = source not in lets
            if name in taken or (
                is_assumed and _is_one_value(name, parameters, start, source, sources)
            ):
                continue
            arity = len(parameters)
            stem, _, index = name.rpartition("_")
            if stem and _uses_index(source, stem, index):
                indexed.add(stem)
                functions[stem] = arity + 1
            elif name not in computed and (name not in FUNCTIONS or source in lets):
                functions[name] = arity
    functions |= {
        name + "'" * n: arity
        for name, arity in functions.items()
        if name not in computed
        for n in (1, 2, 3)
    }
    vectors = {name for name, kind in worded if kind in ("vector", "distribution")}
    reworded(sources, {*declared, *functions, *vectors})
    if not is_field and {"Phi", "phi"}.isdisjoint({*declared, *functions}):
        with_normal_cdf(sources)
    declared |= {name for name in ("e", "pi") if _is_variable(name, sources)}
    declared |= {
        name
        for name in BUILT_IN - {"e", "pi", "outcome"}
        if _is_only_compared(name, sources, assumptions)
    }
    values = {name for name, arity in computed.items() if not arity}
    scope = Scope(
        functions, values, declared - {"ln", "log", "exp", "sqrt", "sum", "inf"}, indexed=indexed
    )
    scope.kinds = kinds
    scope.unknown = (
        () if is_field else unknown_functions(sources, {*scope.arities, *vectors, *indexed})
    )
    scope.sequences = vectors | plain_sequences(sources, assumptions)
    scope.constants |= constants_in(sources[0].text)
    return scope


def _uses_index(source: Source, stem: str, index: str) -> bool:
    """Whether the t of F_t(x) stands in the formula too, and so is an argument and no label."""
    names = [name for name in _with_labels(source.tokens) if name != f"{stem}_{index}"]
    return index.isalpha() and (len(index) == 1 or index in GREEK) and index in names


def _is_only_compared(name: str, sources: Sequence[Source], assumptions: Sequence[Source]) -> bool:
    """A function's name is a variable if an assumption bounds it, and nothing calls it."""
    pairs = [
        (source, source.tokens[at + 1 : at + 2])
        for source in sources
        for at, t in enumerate(source.tokens)
        if t == name
    ]
    following = [(source, after[0].type if after else "") for source, after in pairs]
    is_bounded = any(source in assumptions and kind == "RELATION" for source, kind in following)
    return is_bounded and not any(kind == "OPEN" for _, kind in following)


def _is_variable(name: str, sources: Sequence[Source]) -> bool:
    """Whether e or π, which a condition gives a range, is a variable this time."""
    for source in sources:
        kinds = [
            "JOIN" if source is not sources[0] else "",
            *(t.type for t in source.tokens),
            "JOIN",
            "JOIN",
            "JOIN",
        ]
        for at, this in enumerate(source.tokens):
            is_first = kinds[at] == "JOIN" and kinds[at + 2] in ("RELATION", "TYPE")
            has_range = is_first and (
                kinds[at + 2] == "TYPE" or kinds[at + 3] in ("NUMBER", "OPEN", "SIGN")
            )
            is_between = (
                kinds[at] == kinds[at + 2] == "RELATION"
                and kinds[at - 1] == kinds[at + 3] == "NUMBER"
            )
            if this == name and (has_range or (is_between and kinds[at - 2] == "JOIN")):
                return not source.takes_second(
                    0, f"let {name} real", f"no range for the constant {name}"
                )
    return False


def _declared_words(source: Source) -> Iterator[str]:
    """The words that stand alone before a comparison or a type, or start a definition."""
    kinds = ["JOIN", *(token.type for token in source.tokens), "JOIN"]
    for at, token in enumerate(source.tokens):
        before, after = kinds[at], kinds[at + 2]
        is_first = before == "JOIN" and after in ("JOIN", "TYPE", "RELATION", "SUB", "OPEN")
        is_word = token.type in ("WORD", "NAME") and not (after == "OPEN" and token in BUILT_IN)
        if is_word and (is_first or before == after == "RELATION"):
            yield spelled(token)


def _defined_functions(source: Source, is_statement: bool) -> Iterator[tuple[str, list[str], int]]:
    """Each h of `h(u) = …`, with its parameters and the place of its formula among the tokens.

    In a statement, only after the claim itself.
    """
    tokens = _with_labels(source.tokens)
    first = [*map(str, tokens), "if"].index("if") if is_statement else 0
    depth, shapes = 0, []
    for at, token in enumerate(tokens[first:], first):
        depth += (token.type == "OPEN") - (token.type == "CLOSE")
        is_kind = token.type == "NUMBER" or (token.type == "JOIN" and not depth)
        shapes.append(str(at) if token.type == "NAME" else token.type if is_kind else str(token))
    for match in _FUNCTION.finditer(" ".join(shapes)):
        places = [*map(int, match[2].split(" , "))]
        yield str(tokens[int(match[1])]), [str(tokens[at]) for at in places], places[-1] + 3


def _is_one_value(
    name: str, parameters: list[str], start: int, source: Source, others: Sequence[Source]
) -> bool:
    """Assumed, f(x) = 0, f′(x) = g(x) and f(a) = a are conditions on f, and give no formula."""
    tokens = _with_labels(source.tokens)
    formula = [*map(str, tokens[start:])]
    is_used = not {*parameters}.isdisjoint(formula)
    is_named_point = all(
        NAMED_POINT.fullmatch(parameter)
        and any(parameter in _with_labels(other.tokens) for other in others if other is not source)
        for parameter in parameters
    )
    is_condition = name.endswith("'") or name in formula or is_named_point or not is_used
    return tokens[start - 1] == "==" and is_condition


def _with_labels(tokens: list[Token]) -> list[Token]:
    """With a name and its plain subscript as one token, as `psi_Z` is when typed."""
    found, at = list[Token](), 0
    while at < len(tokens):
        end = after_atom(tokens, at + 2) if tokens[at + 1 : at + 2] == ["_"] else at
        label = [part for part in tokens[at + 2 : end] if part not in ("{", "}")]
        is_labelled = tokens[at].type == "NAME" and len(label) == 1
        found.append(
            tokens[at].update(value=f"{tokens[at]}_{label[0]}") if is_labelled else tokens[at]
        )
        at = end if is_labelled else at + 1
    return found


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
