"""Claims about free sequences: search short ones term by term, and long ones by formulas."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import islice, product

from properties.claims.claim import Claim
from properties.models.domains import ANY_INDEX, Domain, instances, narrowed
from properties.claims.proofs.prover import Prover
from properties.models.exact import rational
from properties.logic.terms import (
    ONE,
    Call,
    Term,
    Name,
    Relation,
    call,
    number,
)
from properties.models.unrolling import limits_of, written_out
from properties.logic.ranges import Range

LONGEST = 40
"""The most terms of one sequence that get a value each."""
MAX_PARTS = 1500
INDEX = Name("i")
_REALS = tuple(map(Fraction, ["1/2", "1/4", "1", "2", "1/10", "3", "1/100", "8", "1e-6"]))
_STEPS = (0, 1, 2, 3, 4, 7, 11)


def has_sequences(claim: Claim) -> bool:
    return any(relation.entries for relation in _relations(claim))


def size_names(claim: Claim) -> list[str]:
    """The parameters that decide which terms a claim uses."""
    own = (claim.relation, *claim.assumptions)
    places = [term.arguments[0] for relation in own for term in relation.entries]
    places += [end for r in own for whole in r.sums if whole.entries for end in limits_of(whole)]
    return sorted(claim.parameters.keys() & {name for place in places for name in place.names})


def short_cases(claim: Claim, most: int) -> Iterator[Claim]:
    """The claim at small lengths, the shortest first, with a parameter for each term."""
    names = size_names(claim)
    choices = [list(enumerate(_sizes(claim.parameters[name]))) for name in names]
    combined = sorted(islice(product(*choices), 2000), key=lambda c: sum(rank for rank, _ in c))
    cases = (with_terms(claim, dict(zip(names, (x for _, x in c), strict=True))) for c in combined)
    return islice(filter(None, cases), most)


def with_terms(claim: Claim, sizes: Mapping[str, Fraction]) -> Claim | None:
    """The sequences run from index 1, or from the least that is used, to the greatest."""
    if not all(size in claim.parameters[name] for name, size in sizes.items()):
        return None
    values = {name: number(size) for name, size in sizes.items()}
    relations = [_unrolled(r.substitute(values)) for r in (claim.relation, *claim.assumptions)]
    used = [rational(term.arguments[0]) for r in relations if r for term in r.entries]
    indices = [int(index) for index in used if index is not None and index.denominator == 1]
    if None in relations or len(indices) < len(used):
        return None
    low, high = min([*indices, _first_index(claim)]), max(indices, default=0)
    if high - low > LONGEST:
        return None
    every = [a.substitute(values) for a in claim.sequences]
    for instance in instances(every, [number(i) for i in range(low - 3, high + 4)]):
        if (written := _unrolled(instance)) is None:
            return None
        places = [rational(term.arguments[0]) for term in written.entries]
        if all(place is not None and place.denominator == 1 for place in places):
            relations += [written] if all(low <= (place or 0) <= high for place in places) else []
    goal, *assumptions = (r.rewrite(_named) for r in relations if r)
    ranges = dict(claim.parameters) | {name: Range(x, x) for name, x in sizes.items()}
    for relation in (goal, *assumptions):
        ranges |= dict.fromkeys(sorted(relation.names - ranges.keys()), Range())
    for assumption in assumptions:
        if isinstance(assumption.left, Name) and assumption.right == call("floor", assumption.left):
            ranges[assumption.left.name] = ranges[assumption.left.name].whole
        ranges = narrowed(ranges, assumption)
    if any(span.is_empty for span in ranges.values()):
        return None
    return replace(
        claim, relation=goal, assumptions=(*assumptions,), parameters=ranges, sequences=()
    )


def formula_cases(claim: Claim) -> Iterator[tuple[dict[str, Term], Claim]]:
    """The claim for sequences with plain formulas, which can be of any length."""
    stems, shift = stems_of(claim), 1 - _first_index(claim)
    i = INDEX + shift if shift else INDEX
    formulas = [ONE, 1 / i, i, 1 / call("sqrt", i), 1 / i**2, number(2) ** -i, ONE / 2, -ONE]
    formulas += [1 / Name(name) for name in size_names(claim)]
    choices = [(formula,) * len(stems) for formula in formulas]
    choices += islice(product(formulas[:3], repeat=len(stems)), 9)
    for choice in dict.fromkeys(choices) if INDEX.name not in claim.parameters else ():
        chosen = dict(zip(stems, choice, strict=True))
        if case := with_formulas(claim, chosen):
            yield chosen, case


def stems_of(claim: Claim) -> list[str]:
    return sorted({term.function[:-1] for r in _relations(claim) for term in r.entries})


def with_formulas(claim: Claim, formulas: Mapping[str, Term]) -> Claim | None:
    """None unless they are proved to meet the assumptions at every index."""

    def put(part: Term) -> Term:
        if isinstance(part, Call) and part.function.endswith("_"):
            return formulas[part.function[:-1]].substitute({INDEX.name: part.arguments[0]})
        return part

    prover, first = Prover(), _first_index(claim)
    for assumption in claim.sequences:
        at_zero = assumption.substitute({ANY_INDEX.name: number(0)})
        shifts = [rational(term.arguments[0]) for term in at_zero.entries]
        start = first - min((shift for shift in shifts if shift is not None), default=0)
        domain = Domain({**claim.parameters, ANY_INDEX.name: Range(start, integer=True)})
        given = assumption.rewrite(put)
        is_defined = all(prover.is_defined(side, domain) for side in (given.left, given.right))
        if not (is_defined and prover.shows(given, domain)):
            return None
    assumptions = tuple(assumption.rewrite(put) for assumption in claim.assumptions)
    return replace(
        claim, relation=claim.relation.rewrite(put), assumptions=assumptions, sequences=()
    )


def _relations(claim: Claim) -> tuple[Relation, ...]:
    return claim.relation, *claim.assumptions, *claim.sequences


def _first_index(claim: Claim) -> int:
    """The least index that the claim is seen to use, and at most 1."""
    lows = {n: number(s.low) for n, s in claim.parameters.items() if s.low is not None}
    indices = [Fraction(1)]
    for relation in (claim.relation, *claim.assumptions):
        starts = {name: limits_of(w)[0] for w in relation.sums for name in w.arguments[1].names}
        for term in relation.entries:
            with suppress(KeyError):
                index = rational(term.arguments[0].substitute(starts).substitute(lows))
                indices += [] if index is None else [index]
    return int(min(indices))


def _sizes(span: Range) -> list[Fraction]:
    start = Fraction(0 if span.low is None else span.low)
    return [x for x in ((start + step for step in _STEPS) if span.integer else _REALS) if x in span]


def _unrolled(relation: Relation) -> Relation | None:
    while wholes := [whole for whole in relation.sums if whole.entries]:
        terms = written_out(wholes[-1], LONGEST)
        if terms is None:
            return None
        relation = relation.replaced({wholes[-1]: terms})
        if any(islice(relation.walk(), MAX_PARTS, None)):
            return None
    return relation


def _named(part: Term) -> Term:
    if isinstance(part, Call) and part.function.endswith("_"):
        return Name(f"{part.function}{rational(part.arguments[0])}")
    return part
