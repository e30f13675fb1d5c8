"""Steps that remove a special function, or the terms of a free sequence, from a goal."""

from collections.abc import Iterator

from properties.claims.domains import Domain, instances
from properties.claims.proofs.steps import Goal, Step, fresh
from properties.formulas.expressions import Call, Expression, Name, Relation, call, number
from properties.formulas.functions import FUNCTIONS
from properties.formulas.polynomials import Polynomials, tidied
from properties.formulas.vocabulary import Range


def by_cases(goal: Goal) -> Iterator[Step]:
    """For a goal with no sum. The cases of a function cover its domain."""
    for part in goal.relation.walk():
        entry = FUNCTIONS.get(part.function) if isinstance(part, Call) else None
        if isinstance(part, Call) and entry and entry.cases:
            goals = (
                Goal(
                    goal.relation.replaced({part: value.rewrite(_with_tidy_factorials)}),
                    goal.domain.given(*conditions),
                )
                for conditions, value in entry.cases(*part.arguments)
            )
            yield Step(f"the cases of {part.function}", tuple(goals), decisive=not entry.lemmas)
            return


def _with_tidy_factorials(part: Expression) -> Expression:
    """(2n − n)! is then plainly the n! that stands beside it."""
    if isinstance(part, Call) and part.function == "factorial":
        return call("factorial", tidied(part.arguments[0]))
    return part


def least_value_apart(goal: Goal) -> Iterator[Step]:
    """Many bounds hold with equality at the least value of an integer, and with room after it."""
    for name in sorted(goal.relation.names & goal.domain.integers)[:1]:
        if (low := goal.domain.parameters[name].low) is not None:
            least = {name: number(low)}
            at = Goal(
                goal.relation.substitute(least),
                goal.domain.given(Relation(Name(name), "==", least[name])),
            )
            later = Goal(goal.relation, goal.domain.given(Relation(Name(name), ">", least[name])))
            yield Step(f"taking {Name(name)} = {least[name]} apart", (at, later))


def naming_terms(goal: Goal) -> Step:
    """For a goal with no sum. Each term is a number, of which only the assumptions are known."""
    domain, algebra = goal.domain, Polynomials()
    plain = [assumption for assumption in domain.assumptions if not assumption.sums]
    terms = list(dict.fromkeys(term for r in (goal.relation, *plain) for term in r.terms))

    def key(term: Call) -> object:
        return term.function, algebra.term(term.arguments[0]).expand()

    present = set(map(key, terms))
    plain += [
        instance
        for instance in instances(domain.sequences, [term.arguments[0] for term in terms])
        if not instance.sums and present.issuperset(map(key, instance.terms))
    ]
    named, by_key = Domain(domain.parameters, fixed=domain.fixed), {}
    for term in terms:
        if key(term) not in by_key:
            by_key[key(term)] = name = fresh(term.function, named)
            named = named.given(**{name.name: Range()})
    names: dict[Expression, Expression] = {
        term: by_key[key(term)] for r in (goal.relation, *plain) for term in r.terms
    }
    named = named.given(*(assumption.replaced(names) for assumption in plain))
    return Step("naming the terms", (Goal(goal.relation.replaced(names), named),))
