"""Introduce names for an arbitrary term of a sum, for the mean term, and for weights."""

from collections.abc import Iterator
from functools import reduce
from operator import mul

from properties.claims.domains import Domain
from properties.formulas.expressions import INF, ONE, Call, Expression, Name, Relation
from properties.formulas.functions import FUNCTIONS
from properties.formulas.sums import form_of, limits
from properties.formulas.vocabulary import Range

Value = tuple[Expression, Domain]
"""A formula, and the domain with the facts about its new names."""


def fresh(kind: str, domain: Domain) -> str:
    """A name that neither a claim nor an earlier step has used: each step adds to the domain."""
    return f"{kind}#{len(domain.parameters)}."


def term_at(total: Call, index: Expression) -> Expression:
    term, counter = total.arguments[:2]
    return term.substitute(dict.fromkeys(counter.names, index))


def with_term(total: Call, term: Expression) -> Call:
    return Call("sum", (term, *total.arguments[1:]))


def some_term(total: Call, domain: Domain) -> Value:
    first, last = limits(total, domain.integers)
    index = Name(fresh("index", domain))
    within = [Relation(index, ">=", first)] + ([] if last == INF else [Relation(index, "<=", last)])
    return term_at(total, index), domain.given(*within, **{index.name: Range(integer=True)})


def mean_term(total: Call, domain: Domain) -> Value:
    """Some number between the least and the greatest term of a finite sum that has one."""
    mean = Name(fresh("mean", domain))
    domain = domain.given(**{mean.name: Range()})
    for operator in ("<=", ">="):
        term, domain = some_term(total, domain)
        domain = domain.given(Relation(mean, operator, term))
    return mean, domain


def weightings(total: Call) -> Iterator[tuple[Call, Call]]:
    """Ways to read it as Σ w·g where w may have a formula: Σ w and Σ g, the sharpest first."""
    term, index = total.arguments[:2]
    factors = _factors(term)
    varying = (f for f in factors if f.names & index.names)
    simple = [f for f in varying if form_of(with_term(total, f), frozenset(), "#")]
    growing = [f for f in simple if _is_exponential(f, index)]
    powers = [f for f in simple if not _is_logarithmic(f)]
    for chosen in filter(None, (powers, growing, *([f] for f in powers))):
        rest = list(factors)
        for factor in chosen:
            rest.remove(factor)
        yield with_term(total, reduce(mul, chosen)), with_term(total, reduce(mul, rest, ONE))


def _factors(product: Expression) -> list[Expression]:
    match product:
        case Call("*", (x, y)):
            return _factors(x) + _factors(y)
        case Call("/", (x, y)):
            return _factors(x) + [ONE / factor for factor in _factors(y)]
    return [product]


def _is_exponential(factor: Expression, index: Expression) -> bool:
    powers = (p for p in factor.walk() if isinstance(p, Call) and p.function in ("^", "exp"))
    return any(power.arguments[-1].names & index.names for power in powers)


def _is_logarithmic(factor: Expression) -> bool:
    entries = (FUNCTIONS.get(p.function) for p in factor.walk() if isinstance(p, Call))
    return any(entry and entry.logarithm for entry in entries)
