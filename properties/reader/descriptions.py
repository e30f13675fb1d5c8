"""Read the words and the law that a clause gives its subjects."""

import re
from itertools import product

from properties.logic.symbols import SYMBOLS
from properties.logic.terms import ONE, Relation, Term, call
from properties.reader.conditions import (
    INDEX,
    Comparison,
    Conditions,
    Declaration,
    stem_of,
)
from properties.reader.formulas import Reader
from properties.reader.grammar import Node, is_bracket, kind_of, sole, tokens_of
from properties.reader.intervals import membership
from properties.reader.spelling import LAWS

SIGN_WORDS = {"positive": ">", "nonnegative": ">="}


def after_words(
    reader: Reader, subjects: list[Term], rest: list[Node], found: Conditions, at: int
) -> list[Node]:
    """Note the words and the law of a clause. What is left of it is a chain of comparisons."""
    kinds = [str(part) for part in rest if kind_of(part) == "TYPE"]
    rest = rest[len(kinds) :]
    found.comparisons += [
        Comparison(Relation(subject, SIGN_WORDS[kind], 0), reader.source, at)
        for subject, kind in product(subjects, kinds)
        if kind in SIGN_WORDS and str(subject) not in reader.scope.unknown
    ]
    words = [kind for kind in kinds if kind not in ("real", "integer")]
    if rest[:1] == ["~"]:
        law, given = _law(reader, rest[1])
        found.declarations.append(Declaration(tuple(subjects), law, given, reader.source, at))
        rest = rest[2:]
    if rest[:1] == ["in"] and len(rest) == 2 and _is_cube(sole(rest[1])):
        _note_vectors(reader, subjects, sole(rest[1]), found, at)
        rest = []
    is_function = str(subjects[0]) in reader.scope.unknown
    size: tuple[Term, ...] = ()
    where: tuple[Term, ...] = ()
    while rest[:1] in (["on"], ["by"], ["into"]):
        group = sole(rest[1])
        if rest[0] == "into":
            kind, bounds = membership(reader, INDEX, group)
            if kind == "integer" or not is_function:
                reader.fail(group, "expected a function that the claim uses, and an interval")
            values = Declaration(tuple(subjects), "into", tuple(bounds), reader.source, at)
            found.declarations.append(values)
            rest = rest[2:]
            continue
        is_set = rest[0] == "on" and is_bracket(group) and group.children[0] != "{"
        if is_set and not is_function and {"random", "bounded"} & {*kinds}:
            rest = [rest[0].update(value="in"), *rest[1:]]
            break
        if is_set and "vector" not in kinds:
            kind, bounds = membership(reader, INDEX, group)
            if "distribution" not in kinds and (kind == "integer" or group.children[0] == "\\{"):
                reader.fail(group, "expected an interval, such as [0, 1]")
            where = tuple(bounds)
        elif rest[0] == "by" or {"vector", "distribution"} & {*kinds}:
            size = (reader.formula(rest[1]),)
        else:
            reader.fail(group, "expected an interval, such as [0, 1]")
        rest = rest[2:]
    if is_function and rest[:1] == ["in"] and not is_bracket(sole(rest[1])):
        reader.fail(rest[0], "a function has one argument: leave out `in …`")
    if is_function and rest[:1] == ["in"]:
        reader.fail(
            rest[0], f"say what values it takes, as in {subjects[0]}(x) in [0, 1] for all x"
        )
    for word in words:
        own = size if word in ("Lipschitz", "bounded", "vector", "distribution") else ()
        is_said = (word == "bounded" and rest[:1] == ["in"]) or word in SIGN_WORDS
        if is_function or not is_said:
            found.declarations.append(
                Declaration(tuple(subjects), word, own + where, reader.source, at)
            )
    return rest


def _is_cube(item: Node) -> bool:
    """Whether it is a power of a set, such as [0, 1]^d."""
    is_scripted = kind_of(item) == "item" and is_bracket(item.children[0])
    return is_scripted and item.children[1].children[0] == "^"


def _note_vectors(
    reader: Reader, subjects: list[Term], cube: Node, found: Conditions, at: int
) -> None:
    dimension = reader.atom(cube.children[1].children[1])
    found.declarations.append(
        Declaration(tuple(subjects), "vector", (dimension,), reader.source, at)
    )
    reader.scope.sequences.update(map(stem_of, subjects))
    for subject in subjects:
        kind, bounds = membership(reader, each := call("entry", subject, INDEX), cube.children[0])
        found.types |= {each: kind} if kind == "integer" else {}
        found.comparisons += [Comparison(bound, reader.source, at) for bound in bounds]


def _law(reader: Reader, node: Node) -> tuple[str, tuple[Term, ...]]:
    name, run = next(tokens_of(node)), sole(node)
    inside = "".join(t for t in tokens_of(node) if t.type in ("NUMBER", "SIGN", "JOIN"))
    has_signs = "\\{" in list(tokens_of(node)) and inside.replace("+", "") in ("-1,1", "1,-1")
    if run in ("Rademacher", "Rad") or (LAWS.get(name) == "Uniform" and has_signs):
        return "Rademacher", ()
    if (
        name not in LAWS
        or kind_of(run) != "run"
        or len(run.children) != 2
        or not is_bracket(group := sole(run.children[1]))
    ):
        reader.fail(
            node, "expected a law with its parameters: Bernoulli, Bin, Poisson, Unif, Exp or N"
        )
    group = (
        inner if is_bracket(inner := sole(group.children[1])) and LAWS[name] == "Uniform" else group
    )
    law, values = LAWS[name], tuple(map(reader.formula, reader.arguments(group.children[1])))
    if law == "Normal" and any(
        re.fullmatch(r"I(_\w)?|Sigma|indicator", n) for n in values[-1].names
    ):
        reader.fail(group, "a matrix is not in the language, and so neither is a normal vector")
    if law == "Bernoulli" or (name == "B" and len(values) == 1):
        law, values = "Binomial", (ONE, *values)
    if len(values) != len(SYMBOLS[law].arguments) - 1 or (
        law == "Uniform" and group.children[0] == "\\{"
    ):
        reader.fail(group, f"these are not the parameters of the law {LAWS[name]}")
    return law, values
