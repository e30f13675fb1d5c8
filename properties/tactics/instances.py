"""Use a fact about every index, point or outcome at those that a goal names."""

from collections.abc import Iterator

from properties.kernel import rules
from properties.kernel.theorems import Theorem
from properties.logic.terms import APPLICATIONS, Call, Lambda, Name, Term, conjuncts
from properties.tactics.algebra import Algebra
from properties.tactics.context import Context, Prove, arithmetic, attempt, conclude, is_call

_MOST = 40
Place = tuple[Term, int]
"""An unknown function, and the position of one of its arguments."""


def with_instances(goal: Term, context: Context, quickly: Prove) -> Context:
    general = [
        t for fact, t in context.facts.items() if is_call(fact, "all") and fact.calls(*APPLICATIONS)
    ]
    if not general:
        return context
    algebra, arguments = Algebra(), dict[Place, dict[object, Term]]()
    for term in (goal, *(theorem.conclusion for theorem in context.about(goal))):
        for place, value in _arguments(term, frozenset()):
            arguments.setdefault(place, {}).setdefault(algebra.key(value), value)
    plain = context.keeping(lambda fact: not is_call(fact, "all"))

    def instances(theorem: Theorem) -> Iterator[Theorem]:
        fact = theorem.conclusion
        if is_call(fact, "and"):
            for part in conjuncts(fact):
                yield from instances(arithmetic(part, [theorem]))
        elif is_call(fact, "=>") and (met := attempt(conclude, theorem, plain, quickly)):
            yield from instances(met)
        elif not (isinstance(fact, Call) and fact.function == "all"):
            yield theorem
        else:
            variable, values = Name("#variable"), dict[object, Term]()
            for place, own in _arguments(fact.binder(variable), frozenset()):
                shift = algebra.constant(own - variable)
                for value in arguments.get(place, {}).values() if shift is not None else ():
                    value = algebra.tidy(value - shift) if shift else value
                    values.setdefault(algebra.key(value), value)
            for value in values.values():
                yield from instances(rules.instance(theorem, value))

    found = (each for theorem in general for each in instances(theorem))
    return context.knowing(*(each for each, _ in zip(found, range(_MOST), strict=False)))


def with_constant_facts(context: Context, quickly: Prove) -> Context:
    """What is said for each index and names none, such as 0 ≤ p of Bernoulli variables."""
    found = []
    for fact, theorem in context.facts.items():
        match fact:
            case Call("all", (Lambda((i,), Call("=>", (in_range, said))),)) if i not in said.names:
                starts = (
                    part.parts[0]
                    for part in conjuncts(in_range)
                    if is_call(part, "<=") and part.parts[1] == Name(i)
                )
                found += [
                    attempt(conclude, rules.instance(theorem, a), context, quickly) for a in starts
                ]
    return context.knowing(*filter(None, found))


def _arguments(term: Term, bound: frozenset[str]) -> Iterator[tuple[Place, Term]]:
    """Each argument of an unknown function that holds no bound name."""
    if isinstance(term, Lambda):
        bound = bound.union(term.variables)
    elif is_call(term, *APPLICATIONS):
        function, *values = term.parts
        yield from (((function, at), x) for at, x in enumerate(values) if x.names.isdisjoint(bound))
    for part in term.parts:
        yield from _arguments(part, bound)
