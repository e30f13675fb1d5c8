"""Read conditions: chains, lists such as `a, b > 0`, types, words and laws."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise, product

from lark import Token

from properties.logic.problems import as_relation
from properties.logic.symbols import SYMBOLS
from properties.logic.terms import ONE, Call, Name, Relation, Term, call, conjuncts
from properties.models.exact import rational
from properties.reader.dots import DOTS
from properties.reader.events import relation_of_events
from properties.reader.formulas import Reader
from properties.reader.grammar import Node, extent, is_bracket, kind_of, sole, tokens_of
from properties.reader.intervals import membership
from properties.reader.source import Source
from properties.reader.spelling import LAWS

Joined = Sequence[tuple[str, Node]]
"""Clauses, each with the word or the sign that stands before it."""
INDEX = Name("#index")
"""The index of the subject X_i that a list X_1, …, X_n stands for."""
EXISTS = "∃ ranges only over a set: hide a constant in O(…), or find it with --best"
SIGN_WORDS = {"positive": ">", "nonnegative": ">="}
_FOR = re.compile(r"\b(for|whenever)\W*$")
_IF = re.compile(r"\b(if|when)\W*$")
_FOR_ALL = re.compile(r"(for\s+(all|every|each|any)|forall|∀)(\W|\\q?quad)*(\w+\W*)?$")


@dataclass(frozen=True)
class Comparison:
    """Its operator may also be ≲, ≳, ≍ or :=, and its sides may hold O(…)."""

    relation: Relation
    source: Source
    at: int


@dataclass(frozen=True)
class Declaration:
    """A word or a law that is said of some names, such as `independent` or `Binomial`."""

    subjects: tuple[Term, ...]
    kind: str
    arguments: tuple[Term, ...]
    source: Source
    at: int


@dataclass
class Conditions:
    comparisons: list[Comparison] = field(default_factory=list)
    types: dict[Term, str] = field(default_factory=dict)
    """For each variable that is given one: real, integer, or interval."""
    subjects: list[Term] = field(default_factory=list)
    """The variables that the clauses are about."""
    declarations: list[Declaration] = field(default_factory=list)
    lengths: dict[str, tuple[Term, Term]] = field(default_factory=dict)
    """The first and the last index of each sequence that is listed with dots."""


def is_variable(value: Term) -> bool:
    return isinstance(value, Name) or (isinstance(value, Call) and value.function == "entry")


def stem_of(variable: Term) -> str:
    """The a of a, a_i or a(x)."""
    return str(variable.parts[0] if variable.parts else variable)


def read_conditions(
    reader: Reader, clauses: Joined, found: Conditions | None = None, is_assumed: bool = False
) -> Conditions:
    found, waiting, before = found or Conditions(), list[Term](), list[Comparison]()
    if reader.sets and (whole := over_a_set(reader, clauses, is_assumed)):
        found.comparisons.append(whole)
        return found
    is_universal = is_ranged = False
    for position, (join, clause) in enumerate(clauses):
        if join == "if":
            words = reader.source.bare[: extent(clause)[0]]
            is_universal, is_ranged = bool(_FOR_ALL.search(words)), bool(_FOR.search(words))
            if position and (is_universal or is_ranged or _IF.search(words)):
                _check_qualified(reader, clauses, position, found, bool(_IF.search(words)))
        elif not waiting and (is_universal or is_ranged):
            goes_on = join != ":" and is_range(reader, clause)
            is_universal, is_ranged = is_universal and goes_on, is_ranged and goes_on
        if reader.sets and (about_sets := _about_sets(reader, clauses, position)) is not None:
            found.comparisons += about_sets
            if is_universal:
                name = str(sole(clause.children[0]))
                reader.scope.universal.setdefault(reader.source, set()).add(name)
            continue
        if join == "exists":
            reader.fail(clause, EXISTS)
        if join == "or":
            reader.fail(clause, "`or` cannot join conditions: make one claim for each case")
        is_body = join == ":" and reader.source in reader.scope.universal
        if position and join not in (",", "and", "if") and not is_body:
            reader.fail(clause, f"a condition cannot follow `{join}`: join conditions with `and`")
        if of_events := relation_of_events(reader, clause):
            found.comparisons.append(Comparison(of_events, reader.source, extent(clause)[0]))
            continue
        first, *rest = clause.children
        subject = _subject(reader, first, rest)
        if not rest:
            if not is_variable(subject):
                reader.source.fail(
                    "expected a comparison with <=, <, >=, > or ==", extent(first)[1]
                )
            waiting.append(subject)
            if is_universal:
                reader.scope.universal.setdefault(reader.source, set()).add(str(subject))
                is_body = any(later == ":" for later, _ in clauses[position + 1 : position + 2])
                found.subjects, waiting = (
                    found.subjects + waiting * is_body,
                    waiting * (not is_body),
                )
            continue
        kinds = [str(part) for part in rest if kind_of(part) == "TYPE"]
        names = [*waiting, subject]
        # In 0 ≤ x_1, …, x_n ≤ 1 the list starts inside the comparison before it.
        low = before[-1] if DOTS in waiting and _starts_list(before, subject) else None
        names = [low.relation.right, *names] if low else names
        rest, subjects = rest[len(kinds) :], _listed(reader, names, first, found)
        if low:
            bound = Relation(low.relation.left, low.relation.operator, subjects[0])
            found.comparisons[found.comparisons.index(low)] = replace(low, relation=bound)
        if (waiting or kinds or rest[0] in ("in", "~")) and not is_variable(subject):
            if rest[:1] == ["~"]:
                reader.fail(rest[0], "this sign has no exact meaning here: use ≤, ≲ or O(…)")
            if waiting or kinds:
                reader.fail(first, "expected the name of a variable")
        if before and rest and not low and clauses[position - len(waiting)][0] == ",":
            one = clauses[position - len(waiting) - 1][1]
            _check_list(reader, before[-1], subject, rest, one, clause)
        signs = [SIGN_WORDS[kind] for kind in kinds if kind in SIGN_WORDS]
        for each, sign in product(subjects, signs):
            if str(each) not in reader.scope.unknown:
                found.comparisons.append(
                    Comparison(Relation(each, sign, 0), reader.source, extent(first)[0])
                )
        rest = _declared(reader, subjects, kinds, rest, found, extent(first)[0])
        before = []
        for each in subjects:
            own, before = comparisons_of(reader, each, rest)
            before = _in_order(reader, before, clause, found)
            found.comparisons += before
            if kind := next((kind for kind in kinds if kind in ("real", "integer")), own):
                found.types[each] = "integer" if "integer" in (own, found.types.get(each)) else kind
            sides = [each, *(comparison.relation.right for comparison in before)]
            sides += [side.parts[0] for side in sides if getattr(side, "function", "") == "abs"]
            found.subjects += (named := [side for side in sides if is_variable(side)][:1])
            if is_universal or (is_ranged and is_assumed):
                under = reader.scope.universal if is_universal else reader.scope.ranged
                under.setdefault(reader.source, set()).update(map(str, named))
                reader.scope.guards.update((c.source, c.at) for c in before)
        waiting = []
    if waiting and not is_universal and clauses[-len(waiting)][0] in (",", "and"):
        reader.fail(clauses[-1][1], "nothing is said of this name: give it a condition of its own")
    found.subjects += waiting
    return found


def _check_qualified(
    reader: Reader, clauses: Joined, at: int, found: Conditions, is_conditional: bool
) -> None:
    """Refuse a condition on the condition before it, where it would be assumed outright."""
    before, clause = clauses[at - 1][1], clauses[at][1]
    words = [part for part in before.children if kind_of(part) == "TYPE"]
    if words and str(sole(before.children[0])) in reader.scope.unknown:
        reader.fail(clause, f"say where it is {words[-1]} with `on`, as in: on [0, 1]")
    has_values = any(
        c.relation.calls("apply", "entry", *reader.scope.functions)
        for c in found.comparisons
        if c.source is reader.source
    )
    if is_conditional and not has_values and clauses[0][0] != "if":
        reader.fail(clause, "an assumption cannot be conditional: make one claim for each case")


def over_a_set(reader: Reader, clauses: Joined, is_whole: bool) -> Comparison | None:
    """A whole text under ∃, or an assumption under ∀, over a set."""
    assert reader.sets
    has_range = any(join == "exists" or (join == "if" and is_whole) for join, _ in clauses)
    if not has_range or not any(
        reader.sets.relations(c, c.children[0]) for _, c in clauses if c.children[1:2] == ["in"]
    ):
        return None
    return Comparison(
        as_relation(reader.sets.proposition(clauses)), reader.source, extent(clauses[0][1])[0]
    )


def _about_sets(reader: Reader, clauses: Joined, position: int) -> list[Comparison] | None:
    """What a clause says of sets. A lone name shares the relation of the end of its list."""
    assert reader.sets
    first = clauses[position][1].children[0]
    clause = next((c for _, c in clauses[position:] if len(c.children) > 1), clauses[position][1])
    if not (propositions := reader.sets.relations(clause, first)):
        return None
    is_definition = clause.children[1:2] in (["=="], [":="]) and len(propositions) == 1
    pair = (
        propositions[0].parts[0].parts
        if is_definition and len(conjuncts(propositions[0])) == 2
        else ()
    )
    if (
        pair
        and isinstance(pair[0], Name)
        and pair[0].name not in pair[1].names
        and all(getattr(part, "function", "") == "subset" for part in conjuncts(propositions[0]))
    ):
        return [Comparison(Relation(pair[0], ":=", pair[1]), reader.source, extent(first)[0])]
    parts = (part for proposition in propositions for part in conjuncts(proposition))
    return [Comparison(as_relation(part), reader.source, extent(first)[0]) for part in parts]


def _subject(reader: Reader, first: Node, rest: list[Node]) -> Term:
    """A function may stand with no argument where something is said of it."""
    is_described = not rest or kind_of(rest[0]) == "TYPE"
    known = {*reader.arities, *(reader.scope.kinds or ())}
    if is_described and kind_of(name := sole(first)) == "NAME" and name in known:
        reader.uses.setdefault(str(name), extent(name)[0])
        return Name(str(name))
    return reader.formula(first)


def _starts_list(before: Sequence[Comparison], last: Term) -> bool:
    first = before[-1].relation.right if before else DOTS
    return is_variable(first) and bool(first.parts) and stem_of(first) == stem_of(last)


def _listed(reader: Reader, subjects: list[Term], node: Node, found: Conditions) -> list[Term]:
    """X_1, …, X_n is the one subject X_i."""
    if DOTS not in subjects:
        return subjects
    entries = [subject for subject in subjects if subject != DOTS]
    if (
        subjects[-2] != DOTS
        or subjects[0] == DOTS
        or not all(e.parts for e in entries)
        or len({*map(stem_of, entries)}) > 1
    ):
        reader.fail(node, "expected a list such as X_1, …, X_n")
    if any(rational(b.parts[1] - a.parts[1]) != 1 for a, b in pairwise(entries[:-1])):
        reader.fail(node, "expected consecutive terms, such as X_1, X_2, …, X_n")
    found.lengths[stem_of(entries[0])] = entries[0].parts[1], entries[-1].parts[1]
    return [call("entry", entries[0].parts[0], INDEX)]


def _in_order(
    reader: Reader, chain: list[Comparison], node: Node, found: Conditions
) -> list[Comparison]:
    """a_1 ≥ a_2 ≥ … ≥ a_n is the one comparison a_i ≥ a_{i+1}."""
    sides = [side for c in chain[:1] for side in c.relation.parts[:1]]
    sides += [c.relation.right for c in chain]
    if DOTS not in sides[1:-1]:
        return chain
    stop = sides.index(DOTS) + 1
    start = next(at for at, side in enumerate(sides) if stem_of(side) == stem_of(sides[stop]))
    (term,) = _listed(reader, sides[start : stop + 1] if start < stop else [DOTS] * 2, node, found)
    signs = {c.relation.operator for c in chain[start:stop]}
    if len(signs) > 1:
        reader.fail(node, "the comparisons around these dots differ")
    step = Relation(term, signs.pop(), term.substitute({INDEX.name: INDEX + 1}))
    return [*chain[:start], replace(chain[start], relation=step), *chain[stop:]]


def _declared(
    reader: Reader,
    subjects: list[Term],
    kinds: list[str],
    rest: list[Node],
    found: Conditions,
    at: int,
) -> list[Node]:
    """Note the words and the law of a clause. What is left of it is a chain of comparisons."""
    words = [kind for kind in kinds if kind not in ("real", "integer")]
    if rest[:1] == ["~"]:
        law, values = _law(reader, rest[1])
        found.declarations.append(Declaration(tuple(subjects), law, values, reader.source, at))
        rest = rest[2:]
    if rest[:1] == ["in"] and len(rest) == 2 and _is_cube(sole(rest[1])):
        _note_vectors(reader, subjects, sole(rest[1]), found, at)
        rest = []
    size: tuple[Term, ...] = ()
    where: tuple[Term, ...] = ()
    while rest[:1] in (["on"], ["by"]):
        group = sole(rest[1])
        is_set = rest[0] == "on" and is_bracket(group) and group.children[0] != "{"
        if is_set and "random" in kinds:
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
    for word in words:
        own = size if word in ("Lipschitz", "bounded", "vector", "distribution") else ()
        is_function = stem_of(subjects[0]) in reader.scope.unknown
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


def _check_list(
    reader: Reader, last: Comparison, subject: Term, rest: list[Node], one: Node, other: Node
) -> None:
    """0 < a, b < 1 may bound both names on both sides."""
    before = last.relation
    is_shared = is_variable(before.right) and is_variable(subject) and len(one.children) == 3
    if is_shared and not before.left.names and before.operator[0] == rest[0][0] in "<>":
        left, right = reader.text(one), reader.text(other)
        low, high = reader.text(*one.children[:2]), reader.text(rest[0], rest[-1])
        both = f"{left} {high} and {low} {right}"
        reader.source.ask(extent(other)[0], both, f"{left} and {right}")


def comparisons_of(
    reader: Reader, subject: Term, rest: list[Node]
) -> tuple[str | None, list[Comparison]]:
    """The chain that starts with a value, and the type that an interval gives it."""
    operators: list[Token] = rest[::2]
    if operators != ["in"] or not is_bracket(sole(rest[1])):
        for operator in (o for o in operators if o in ("subset", "superset", "not in")):
            reader.fail(operator, "only sets of hypotheses and of points are in the language")
        for operator in (o for o in operators if o in ("~", "on", "by") or o.endswith("to")):
            reader.fail(operator, "this sign has no exact meaning here: use ≤, ≲, O(…) or a limit")
        sides = [subject, *map(reader.formula, rest[1::2])]
        return None, [
            Comparison(Relation(left, str(operator), right), reader.source, extent(operator)[0])
            for operator, (left, right) in zip(operators, pairwise(sides), strict=True)
        ]
    kind, relations = membership(reader, subject, rest[1])
    at = extent(rest[1])[0]
    return kind.replace("real", "interval"), [Comparison(r, reader.source, at) for r in relations]


def is_range(reader: Reader, clause: Node) -> bool:
    rest = clause.children[1:]
    if not rest or kind_of(rest[0]) == "TYPE" or rest[0] in ("in", "~", "subset", "superset"):
        return True
    varying = [side for side in map(reader.formula, clause.children[::2]) if side.names]
    return len(varying) == 1 and is_variable(varying[0])
