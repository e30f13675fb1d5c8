"""Choose between a claim's short names, such as `dis_V`, and the terms that they stand for."""

from collections.abc import Callable
from dataclasses import replace

from properties.claims.claim import Claim
from properties.core.errors import InputError
from properties.logic.problems import (
    BEST,
    CANDIDATES,
    EARLIER_CANDIDATES,
    SHORT_NAMES,
    V,
    as_relation,
    has_field_terms,
    is_empty,
    of_a_phase,
    shortened,
    written_out,
)
from properties.logic.terms import Term, call, negation
from properties.problems.marks import HYPOTHESES

_HOLDS_BEST = as_relation(call("in", BEST, V))
_OF_V = frozenset(name for name, meaning in SHORT_NAMES.items() if V.name in meaning.names)


def with_short_names(claim: Claim) -> Claim:
    """The fast code computes those on problems of any size, and in closed form on the families.

    Over problems their V holds h*, so a V that need not stays a set.
    """
    if not has_field_terms(claim.relation, *claim.assumptions):
        return claim
    names = frozenset(claim.subject.computed) - claim.parameters.keys()
    if claim.over == "runs":
        implied = as_relation(negation(is_empty(V)))
        claim = _changed(claim, lambda term: term.substitute({CANDIDATES: V}))
        claim = replace(claim, assumptions=tuple(a for a in claim.assumptions if a != implied))
        for name in sorted(claim.members.keys() - {V.name, CANDIDATES, EARLIER_CANDIDATES}):
            raise InputError(
                f"{claim.place}: say over which set {name} runs, as in: for all {name} in V_k"
            )
        return replace(_changed(claim, lambda term: of_a_phase(term, names)), members={})
    if claim.over == "problems":
        if V.name in claim.members and any(
            _uses(term, _OF_V) for term in (claim.relation, *claim.assumptions)
        ):
            claim = in_full(claim, _OF_V)
        names -= _OF_V
    short = _changed(claim, lambda term: shortened(term, names))
    terms = (short.relation, *short.assumptions)
    if claim.over != "problems" and has_field_terms(*terms):
        raise InputError(
            f"{claim.place}: over {claim.over}, a term on sets must have a short name, "
            "such as P[DIS(B(h*, r))]"
        )
    free = frozenset[str]().union(*(term.names for term in terms))
    sizes = [size for term in (claim.relation, *claim.assumptions) for size in term.calls("size")]
    return replace(
        short,
        members={name: kind for name, kind in claim.members.items() if name in free},
        counts_distinct=SHORT_NAMES["hypotheses"].body in sizes,
    )


def in_full(claim: Claim, names: frozenset[str]) -> Claim:
    """With the meaning of each of these short names in its place."""
    names -= claim.parameters.keys()
    whole = _changed(claim, lambda term: written_out(term, names))
    if not any(_uses(term, _OF_V & names) for term in (claim.relation, *claim.assumptions)):
        return whole
    return replace(
        whole,
        assumptions=(*whole.assumptions, _HOLDS_BEST),
        members={**claim.members, V.name: HYPOTHESES},
    )


def _uses(term: Term, names: frozenset[str]) -> bool:
    return bool(term.names & names or term.calls(*names))


def _changed(claim: Claim, change: Callable[[Term], Term]) -> Claim:
    relation, *assumptions = (
        as_relation(change(term)) for term in (claim.relation, *claim.assumptions)
    )
    return replace(claim, relation=relation, assumptions=tuple(assumptions))
