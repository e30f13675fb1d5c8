"""Turn a goal about sums, expectations or sequences into one about plain numbers."""

from collections.abc import Hashable, Iterator
from itertools import combinations

from properties.kernel import rules
from properties.kernel.theorems import Theorem
from properties.logic.terms import (
    APPLICATIONS,
    INFINITIES,
    Call,
    Lambda,
    Name,
    Relation,
    Term,
    conjunction,
    unused,
)
from properties.tactics.algebra import Algebra
from properties.tactics.context import (
    Context,
    NoProof,
    Prove,
    attempt,
    is_call,
    is_opaque,
    opaque_parts,
)

_MOST_PARTS, _MOST_CONGRUENCES = 1500, 12


def outside(term: Term, values: dict[Term, Term]) -> Term:
    """Put terms for some parts, but not inside a binder, where arithmetic could not follow."""
    if term in values or isinstance(term, Lambda):
        return values.get(term, term)
    return term.with_parts(outside(part, values) for part in term.parts)


def rewritten(theorem: Theorem, equation: Theorem, term: Term, part: Term) -> Theorem:
    """Between a proposition and the same with the other side of an equation for this part."""
    hole = Name(unused("hole", term.names))
    return rules.rewrite(theorem, equation, Lambda((hole.name,), outside(term, {part: hole})))


def by_equations(goal: Term, context: Context, prove: Prove) -> Theorem:
    """Where a fact says what a name or an opaque part is, put that in its place everywhere."""
    for equation, part, value in _equations(context.about(goal), context.integers):
        if is_call(goal, "order") and value.names and part in goal.parts[-1].parts:
            continue  # The constant may depend on this name, and not on all in its formula.
        others = [
            t
            for t in context.ground
            if t is not equation and outside(t.conclusion, {part: value}) != t.conclusion
        ]
        simpler = outside(goal, {part: value})
        if (simpler == goal and not others) or simpler.size > _MOST_PARTS:
            continue
        rest = context.keeping(lambda fact: context.facts[fact] not in (equation, *others))  # noqa: B023
        rest = rest.knowing(*(rewritten(t, equation, t.conclusion, part) for t in others))
        found = by_equations(simpler, rest, prove)
        return found if simpler == goal else rewritten(found, equation, goal, part)
    return prove(goal, context)


def _equations(
    facts: list[Theorem], integers: frozenset[str]
) -> Iterator[tuple[Theorem, Term, Term]]:
    """Opaque parts come first. An integer is replaced only by one, and a name never in a binder."""
    for is_name in (False, True):
        for theorem in facts:
            fact = theorem.conclusion
            if not isinstance(fact, Relation) or fact.operator != "==":
                continue
            for part, value in (fact.parts, fact.parts[::-1]):
                if value in INFINITIES or part in value.walk():
                    continue
                if is_name and isinstance(part, Name):
                    if part.name not in integers or value.is_integer(integers):
                        yield theorem, part, value
                elif not is_name and is_opaque(part):
                    yield theorem, part, value


def by_naming(goal: Term, context: Context, prove: Prove) -> Theorem:
    """Prove it with a new name for each opaque part, and then put the parts back."""
    context = context.knowing(*_congruences(goal, context))
    facts = [t for t in context.about(goal) if any(opaque_parts(t.conclusion))]
    parts = list(
        dict.fromkeys(p for x in (goal, *(t.conclusion for t in facts)) for p in opaque_parts(x))
    )
    plain = context.keeping(lambda fact: not any(opaque_parts(fact)))
    if not parts:
        return by_equations(goal, plain, prove)
    algebra, chosen = Algebra(), dict[Hashable, Call]()
    same: dict[Term, Term] = {part: chosen.setdefault(algebra.key(part), part) for part in parts}
    names: dict[Term, Term] = {}
    for part in chosen.values():
        stem = str(part.arguments[0]) if part.function in APPLICATIONS else part.function[0].upper()
        names[part] = _fresh(stem, context, goal, names)
    tidied = (attempt(_in_one_spelling, t, t.conclusion, same, context) for t in facts)
    known = [theorem for theorem in tidied if theorem]
    premise = conjunction(*(outside(theorem.conclusion, names) for theorem in known))
    general = by_equations(outside(outside(goal, same), names), plain.given(premise), prove)
    values = {str(name): part for part, name in names.items()}
    found = rules.modus_ponens(rules.substitute(rules.discharge(general, premise), values), known)
    if found.conclusion != outside(goal, same):
        raise NoProof
    return found if found.conclusion == goal else context.derive(goal, found)


def _in_one_spelling(
    theorem: Theorem, term: Term, same: dict[Term, Term], context: Context
) -> Theorem:
    """With a_{n} for a_{n + 1 − 1}, say."""
    for part in dict.fromkeys(p for p in opaque_parts(term) if same[p] != p):
        theorem = rewritten(
            theorem, context.derive(Relation(part, "==", same[part])), theorem.conclusion, part
        )
    return theorem


def _fresh(stem: str, context: Context, goal: Term, names: dict[Term, Term]) -> Name:
    return context.fresh(
        f"{stem.strip('|')}_{len(names) + 1}".replace("'", "p"), goal, *names.values()
    )


def _congruences(goal: Term, context: Context) -> list[Theorem]:
    """That a_i = a_j if i = j, for the values that the goal names."""
    algebra = Algebra()
    parts = {algebra.key(p): p for p in opaque_parts(goal) if p.function in APPLICATIONS}
    return [
        rules.congruence(one, other)
        for one, other in combinations(parts.values(), 2)
        if one.parts[0] == other.parts[0]
        and len(one.parts) == len(other.parts) == 2
        and one.function == other.function
        and algebra.constant(one.parts[1] - other.parts[1]) is None
    ][:_MOST_CONGRUENCES]
