"""What a word such as `independent` or `convex`, or a law, says as a proposition."""

from collections.abc import Collection, Iterator, Mapping
from itertools import combinations

from properties.logic.symbols import LAWS
from properties.logic.terms import (
    INF,
    ONE,
    OUTCOME,
    Lambda,
    Name,
    Relation,
    Term,
    call,
    chained,
    conjunction,
    expectation,
    for_all,
    implication,
    unused,
)
from properties.reader.conditions import INDEX, Declaration, stem_of
from properties.reader.descriptions import SIGN_WORDS
from properties.reader.randomness import at_outcome

Lengths = Mapping[str, tuple[Term, Term]]


def meaning(
    declaration: Declaration, lengths: Lengths, sequences: Collection[str], random: Collection[str]
) -> Iterator[Term]:
    """An index or the outcome may still be free in these."""
    kind, subjects = declaration.kind, declaration.subjects
    values = [at_outcome(subject, [stem_of(subject)]) for subject in subjects]
    if kind in LAWS:
        yield from (
            call(kind, Lambda((OUTCOME,), value), *declaration.arguments) for value in values
        )
    elif kind == "standard normal":
        yield from (call("Normal", Lambda((OUTCOME,), value), 0, 1) for value in values)
    elif kind in ("centered", "Rademacher"):
        yield from (Relation(expectation(value), "==", 0) for value in values)
        for value in values if kind == "Rademacher" else ():
            yield from (call("integer", value), Relation(value, ">=", -1), Relation(value, "<=", 1))
            yield Relation((value + 1) * (value - 1), "==", 0)
    elif kind == "disjoint":
        if len(values) < 2:
            declaration.source.fail("list the disjoint events, as in A, B, C", declaration.at)
        yield Relation(chained("+", values), "<=", 1)
    elif kind == "bounded" and all(stem_of(subject) in random for subject in subjects):
        for subject, value in zip(subjects, values, strict=True):
            yield Relation(call("abs", value), "<=", _bound(declaration, subject))
    elif kind == "event":
        yield from (Relation(value * (1 - value), "==", 0) for value in values)
    elif kind in ("independent", "iid"):
        yield from _independence(declaration, values, lengths)
    else:
        for subject in subjects:
            of = _of_sequence if stem_of(subject) in sequences else _of_function
            yield from filter(None, [of(declaration, subject)])


def _of_sequence(declaration: Declaration, subject: Term) -> Term | None:
    kind, a = declaration.kind, Name(stem_of(subject))
    term, following = (call("entry", a, index) for index in (INDEX, INDEX + 1))
    if kind.endswith("creasing") and not declaration.arguments:
        return Relation(term, _order_of(kind), following)
    if kind == "bounded":
        return Relation(call("abs", term), "<=", _bound(declaration, subject))
    if kind in ("convex", "concave", "Lipschitz") or kind.endswith("creasing"):
        declaration.source.fail(
            "write this condition on a sequence as a comparison", declaration.at
        )
    return None


def _bound(declaration: Declaration, subject: Term) -> Term:
    """The M of `bounded by M`, or else a new name."""
    given = [x for x in declaration.arguments if not isinstance(x, Relation)]
    return given[0] if given else Name(f"bound_{stem_of(subject)}")


def _order_of(kind: str) -> str:
    return ("<" if "increasing" in kind else ">") + "=" * ("strictly" not in kind)


def _independence(declaration: Declaration, values: list[Term], lengths: Lengths) -> Iterator[Term]:
    subjects, is_identical = declaration.subjects, declaration.kind == "iid"
    indices = [name for subject in subjects for name in subject.names - {stem_of(subject)}]
    if len(subjects) == 1 and len(indices) == 1:
        index = Name(unused("i", [stem_of(subjects[0])]))
        family = Lambda((index.name, OUTCOME), values[0].substitute({indices[0]: index}))
        ends = lengths.get(stem_of(subjects[0]), (ONE, INF))
        yield from (
            call(word, family, *ends)
            for word in ("independent_family", "same_law")[: 1 + is_identical]
        )
        return
    if indices or len(subjects) < 2:
        declaration.source.fail(
            "list two or more names, or one sequence, as in X_1, …, X_n", declaration.at
        )
    functions = [Lambda((OUTCOME,), value) for value in values]
    yield call("independent", *functions)
    yield from (
        call("independent", *pair) for pair in combinations(functions, 2) if len(functions) > 2
    )
    yield from (call("identical", functions[0], other) for other in functions[1:] if is_identical)


def _of_function(declaration: Declaration, f: Term) -> Term | None:
    """A convex f lies above a line through each of its points, whose slope is called f′."""
    kind, arguments = declaration.kind, declaration.arguments
    taken = f.names.union(*(argument.names for argument in arguments))
    x, y = (Name(unused(name, taken)) for name in "xy")
    at_x, at_y, slope = call("apply", f, x), call("apply", f, y), call("apply", Name(f"{f}'"), x)
    bounds = [argument for argument in arguments if isinstance(argument, Relation)]
    on_x, on_y = (conjunction(*bounds).substitute({INDEX.name: z}) for z in (x, y))
    if kind in ("convex", "concave"):
        inner = conjunction(*(Relation(x, bound.operator[0], bound.right) for bound in bounds))
        claim: Term = Relation(at_y, ">=" if kind == "convex" else "<=", at_x + slope * (y - x))
        premise = conjunction(inner, on_y)
    elif kind.endswith("creasing"):
        operator = _order_of(kind)
        premise = conjunction(on_x, on_y)
        claim = call("or", Relation(x, ">=", y), Relation(at_x, operator, at_y))
    elif kind == "Lipschitz":
        premise, claim = (
            conjunction(on_x, on_y),
            Relation(call("abs", at_x - at_y), "<=", arguments[0] * call("abs", x - y)),
        )
    elif kind == "bounded":
        return for_all(
            x.name, implication(on_x, Relation(call("abs", at_x), "<=", _bound(declaration, f)))
        )
    elif kind in SIGN_WORDS:
        return for_all(x.name, implication(on_x, Relation(at_x, SIGN_WORDS[kind], 0)))
    else:
        return None
    return for_all(x.name, for_all(y.name, implication(premise, claim)))
