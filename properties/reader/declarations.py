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
from properties.reader.scope import Scope

Lengths = Mapping[str, tuple[Term, Term]]


def meaning(
    declaration: Declaration, lengths: Lengths, scope: Scope, random: Collection[str]
) -> Iterator[Term]:
    """An index or the outcome may still be free in these."""
    kind, subjects = declaration.kind, declaration.subjects
    values = [at_outcome(subject, [stem_of(subject)]) for subject in subjects]
    is_listed = len(subjects) > 1 and not any(x.names for s in subjects for x in s.parts[1:])
    if kind in ("disjoint", "uncorrelated") and not is_listed:
        declaration.source.fail(f"list each of those that are {kind} by its name", declaration.at)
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
        yield Relation(chained("+", values), "<=", 1)
    elif kind == "uncorrelated":
        for x, y in combinations(values, 2):
            yield Relation(expectation(x * y), "==", expectation(x) * expectation(y))
    elif kind == "bounded" and stem_of(subjects[0]) not in scope.unknown:
        for subject in subjects:
            is_sequence = stem_of(subject) in scope.sequences and not subject.parts
            value = at_outcome(call("entry", subject, INDEX) if is_sequence else subject, random)
            yield Relation(call("abs", value), "<=", _bound(declaration, subject))
    elif kind == "event":
        yield from (Relation(value * (1 - value), "==", 0) for value in values)
    elif kind in ("independent", "iid"):
        yield from _independence(declaration, values, lengths)
    else:
        for subject in subjects:
            of = _of_sequence if stem_of(subject) in scope.sequences else _of_function
            yield from filter(None, [of(declaration, subject)])


def _of_sequence(declaration: Declaration, subject: Term) -> Term | None:
    kind, a = declaration.kind, Name(stem_of(subject))
    term, following = (call("entry", a, index) for index in (INDEX, INDEX + 1))
    if kind.endswith("creasing") and not declaration.arguments:
        return Relation(term, _order_of(declaration), following)
    if kind in ("convex", "concave", "Lipschitz") or kind.endswith("creasing"):
        declaration.source.fail(
            "write this condition on a sequence as a comparison", declaration.at
        )
    return None


def _bound(declaration: Declaration, subject: Term) -> Term:
    """The M of `bounded by M`, or else a new name."""
    given = [x for x in declaration.arguments if not isinstance(x, Relation)]
    return given[0] if given else Name(f"bound_{stem_of(subject)}")


def _order_of(declaration: Declaration) -> str:
    """To some authors a constant is increasing, and to others it is not."""
    kind = declaration.kind
    is_rising = kind in ("increasing", "strictly increasing", "nondecreasing")
    is_strict = kind.startswith("strictly")
    if kind in ("increasing", "decreasing"):
        weak = "nondecreasing" if is_rising else "nonincreasing"
        is_strict = declaration.source.takes_second(declaration.at, weak, f"strictly {kind}")
    return ("<" if is_rising else ">") + "=" * (not is_strict)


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


def supporting_line(f: Term, x: Term, y: Term) -> tuple[Term, Term]:
    """f(y), and the line through f(x) with the slope f′(x), above which a convex f lies."""
    slope = call("apply", Name(f"{f}'"), x)
    return call("apply", f, y), call("apply", f, x) + slope * (y - x)


def _of_function(declaration: Declaration, f: Term) -> Term | None:
    kind, arguments = declaration.kind, declaration.arguments
    taken = f.names.union(*(argument.names for argument in arguments))
    x, y = (Name(unused(name, taken)) for name in "xy")
    at_x, at_y = call("apply", f, x), call("apply", f, y)
    bounds = [argument for argument in arguments if isinstance(argument, Relation)]
    on_x, on_y = (conjunction(*bounds).substitute({INDEX.name: z}) for z in (x, y))
    if kind in ("convex", "concave"):
        inner = conjunction(*(Relation(x, bound.operator[0], bound.right) for bound in bounds))
        claim: Term = call(">=" if kind == "convex" else "<=", *supporting_line(f, x, y))
        premise = conjunction(inner, on_y)
    elif kind.endswith("creasing"):
        operator = _order_of(declaration)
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
    elif kind == "differentiable":
        has_slope = Relation(call("abs", call("apply", Name(f"{f}'"), x)), "<", INF)
        return for_all(x.name, implication(on_x, has_slope))
    elif kind == "into":
        return for_all(x.name, conjunction(*bounds).substitute({INDEX.name: at_x}))
    elif kind in SIGN_WORDS:
        return for_all(x.name, implication(on_x, Relation(at_x, SIGN_WORDS[kind], 0)))
    else:
        return None
    return for_all(x.name, for_all(y.name, implication(premise, claim)))
