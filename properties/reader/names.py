"""Find out from the tokens of a claim's texts which names are variables, and which functions."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence

from lark import Token

from properties.logic.symbols import FUNCTIONS
from properties.logic.typesetting import GREEK
from properties.reader.kinds import WORDS, kinds_of
from properties.reader.layout import constants_in
from properties.reader.rewording import (
    as_probability,
    plurals_last,
    reworded,
    with_normal_cdf,
    words_first,
)
from properties.reader.scope import Scope
from properties.reader.source import Source
from properties.reader.spelling import spelled
from properties.reader.tokens import after_atom
from properties.reader.unknown_names import plain_sequences, typed_names, unknown_functions
from properties.reader.words import BUILT_IN, split_words

_FUNCTION = re.compile(r"(?:^|JOIN )(\d+) \( (\d+(?: , \d+)*) \) (?:==|:=) ")
NAMED_POINT = re.compile(r"[abc]|\w+_(\d|star)")
"""As the argument of a function, such a name is more often one point than any."""


def scope_of(
    sources: Sequence[Source],
    assumptions: Sequence[Source],
    lets: Sequence[Source],
    computed: Mapping[str, int],
    usual: Collection[str],
) -> Scope:
    """Split the words of each source, and find out what its names are."""
    is_field = "theta" in computed
    for source in sources:
        as_probability(source, is_field=is_field)
        plurals_last(source)
        words_first(source)
    declared = {name for source in lets for name in _declared_words(source)}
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
