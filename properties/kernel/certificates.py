"""Write a proof as JSON, and check one. `check` is the only maker of the verdict `proved`."""

import typing
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from properties.kernel import rules, solver
from properties.kernel.theorems import RULES, Rejected, Theorem, require
from properties.logic.calculus import defined
from properties.logic.terms import FALSE, INF, INFINITIES, Relation, Term, conjunction, conjuncts
from properties.logic.text import parse, random_names

MOST_LINES = 20_000
Json = dict[str, Any]


def obligation(statement: Term) -> Term:
    """What a proof must show: that both sides have a value, and then the statement."""
    return conjunction(defined(statement), statement)


def hypotheses(assumptions: Sequence[Term]) -> list[Term]:
    """What a proof may take for granted: that each assumption has a value, and is true.

    A term here is a real number, so an assumption that a sum is infinite cannot be used. Nor can
    one of which the tables cannot say when it has a value.
    """
    usable = [a for a in assumptions if not any(map(_says_infinite, a.walk()))]
    usable = [a for a in usable if FALSE not in defined(a).walk()]
    return conjuncts(conjunction(*map(obligation, usable)))


def _says_infinite(part: Term) -> bool:
    if not isinstance(part, Relation) or {*part.arguments}.isdisjoint(INFINITIES):
        return False
    rising = part.ascending
    return rising.operator != "<" or not (rising.right == INF or rising.left == -INF)


def lines_of(theorem: Theorem) -> list[Theorem]:
    """The theorems that it rests on, each after its own premises, and then itself."""
    done: dict[Theorem, None] = {}
    waiting = [theorem]
    while waiting:
        missing = [p for p in premises_of(waiting[-1]) if p not in done]
        if missing:
            waiting += reversed(missing)
        else:
            done.setdefault(waiting.pop())
    return list(done)


def premises_of(theorem: Theorem) -> list[Theorem]:
    return list(_all_of(theorem.arguments, Theorem))


def _all_of(value: Any, kind: type) -> Iterator[Any]:
    if isinstance(value, kind):
        yield value
    elif isinstance(value, list | tuple | Mapping):
        for part in value.values() if isinstance(value, Mapping) else value:
            yield from _all_of(part, kind)


def certificate(statement: Term, assumptions: Sequence[Term], theorem: Theorem) -> Json:
    """Each line names a rule and gives its arguments. A number in place of a theorem is a line."""
    lines = lines_of(theorem)
    numbers = {line: number for number, line in enumerate(lines, 1)}

    def encoded(value: Any) -> Any:
        if isinstance(value, Mapping):
            return {name: encoded(part) for name, part in value.items()}
        if isinstance(value, list | tuple):
            return [encoded(part) for part in value]
        if isinstance(value, Theorem):
            return numbers[value]
        return str(value) if isinstance(value, Term) else "oracle" if callable(value) else value

    terms = _all_of([statement, assumptions, [line.arguments for line in lines]], Term)
    return {
        "claim": str(statement),
        "assume": encoded(assumptions),
        "random": random_names(*terms),
        "lines": [[line.rule, *encoded(line.arguments)] for line in lines],
    }


def check(proof: Json, oracle: rules.Oracle) -> list[Theorem]:
    """The theorem of each line. Raises `Rejected` unless the last one is the claim."""
    solver.start_afresh()
    theorems, place = list[Theorem](), "the claim"

    def decoded(value: Any, kind: Any) -> Any:
        if typing.get_origin(kind) is Mapping:
            return {str(name): decoded(part, Term) for name, part in value.items()}
        if typing.get_origin(kind) is Sequence:
            return [decoded(part, *typing.get_args(kind)) for part in value]
        if kind is Theorem:
            require(type(value) is int and 0 < value <= len(theorems), "it cites no earlier line")
            return theorems[value - 1]
        if kind == rules.Oracle:
            return oracle
        value = parse(value, proof["random"]) if issubclass(kind, Term) else value
        require(isinstance(value, kind), "an argument is of the wrong kind")
        return value

    try:
        statement = decoded(proof["claim"], Term)
        granted = hypotheses(decoded(proof["assume"], Sequence[Term]))
        require(0 < len(proof["lines"]) <= MOST_LINES, f"a proof has 1 to {MOST_LINES:,} lines")
        for number, (name, *arguments) in enumerate(proof["lines"], 1):
            place = f"line {number}, rule {name}"
            kinds = list(typing.get_type_hints(RULES[name]).values())[:-1]
            theorems.append(RULES[name](*(decoded(*p) for p in zip(arguments, kinds, strict=True))))
        place = "the last line"
        require(theorems[-1].conclusion == obligation(statement), "it is not the claim")
        require(theorems[-1].hypotheses <= {*granted}, "it assumes more than the claim does")
    except (ArithmeticError, ValueError, LookupError, TypeError, AttributeError) as fault:
        raise Rejected(f"{place}: {fault}") from None
    return theorems
