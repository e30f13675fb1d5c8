"""The terms that speak of one learning problem, and the short names that stand for some of them."""

from collections.abc import Mapping

from properties.logic.symbols import AT_RADIUS, FIELD
from properties.logic.terms import Call, Lambda, Name, Relation, Term, bind, call, conjunction

BEST, EVERYTHING, EMPTY = map(Call, ("best", "everything", "empty"))
V = Name("V")
CANDIDATES, EARLIER_CANDIDATES = "V_k", "V_km1"
_H, _G, _R, _ETA = map(Name, ("h", "g", "#r", "#eta"))


def region(hypotheses: Term) -> Term:
    """P[DIS(…)]."""
    return call("mass", call("DIS", hypotheses))


def largest(member: Name, value: Term, members: Term) -> Term:
    return bind("largest", member.name, value, members)


def is_empty(members: Term) -> Term:
    return call("subset", members, EMPTY)


def equal_sets(one: Term, other: Term) -> Term:
    return conjunction(
        *(call("subset", a, b) for a, b in ((one, other), (other, one)) if a != EMPTY)
    )


SHORT_NAMES: Mapping[str, Lambda] = {
    name: Lambda(tuple(hole.name for hole in holes), meaning)
    for name, holes, meaning in [
        ("theta", (), call("theta_of", BEST, 0)),
        (AT_RADIUS, (_R,), call("theta_of", BEST, _R)),
        ("theta_sup", (), largest(_H, call("theta_of", _H, 0), EVERYTHING)),
        ("nu", (), call("err", BEST)),
        ("vc", (), call("vc_of", EVERYTHING)),
        ("star", (), call("star_of", EVERYTHING)),
        ("hypotheses", (), call("size", EVERYTHING)),
        ("points", (), call("point_count", EVERYTHING)),
        ("dis", (_R,), region(call("B", BEST, _R))),
        ("phi", (_R, _ETA), call("Phi", call("B", BEST, _R), _ETA)),
        ("sigma", (_ETA,), call("sigma_of", BEST, _ETA)),
        ("radius_V", (), largest(_H, call("rho", BEST, _H), V)),
        ("diam_V", (), largest(_H, largest(_G, call("rho", _H, _G), V), V)),
        ("dis_V", (), region(V)),
        ("phi_V", (_ETA,), call("Phi", V, _ETA)),
        ("excess_V", (), largest(_H, call("err", _H) - call("err", BEST), V)),
        ("size_V", (), call("size", V)),
    ]
}
"""What each means. The fast code computes these on problems of any size."""


def has_field_terms(*terms: Term) -> bool:
    return any(term.calls(*FIELD) for term in terms)


def written_out(term: Term, names: frozenset[str]) -> Term:
    """With its meaning in the place of each of these short names."""
    meanings = {
        name: meaning()
        for name, meaning in SHORT_NAMES.items()
        if name in names and not meaning.variables
    }

    def applied(part: Term) -> Term:
        is_short = (
            isinstance(part, Call) and part.function in names and part.function in SHORT_NAMES
        )
        return SHORT_NAMES[getattr(part, "function", "")](*part.parts) if is_short else part

    return term.substitute(meanings).rewrite(applied)


def shortened(term: Term, names: frozenset[str]) -> Term:
    """With one of these short names in the place of each term that it stands for."""
    for name in (name for name in SHORT_NAMES if name in names):
        meaning = SHORT_NAMES[name]
        holes = [Name(variable) for variable in meaning.variables]
        if (values := _matched(meaning.body, term, holes)) is not None:
            return (
                call(name, *(shortened(values[hole], names) for hole in holes))
                if holes
                else Name(name)
            )
    return term.with_parts(shortened(part, names) for part in term.parts)


def of_a_phase(term: Term, names: frozenset[str]) -> Term:
    """Shortened, where V and V_k both mean the candidates that a phase of a run leaves."""
    return shortened(term.substitute({CANDIDATES: V}), names).substitute({V.name: Name(CANDIDATES)})


def _matched(pattern: Term, term: Term, holes: list[Name]) -> dict[Term, Term] | None:
    if pattern in holes or pattern == term:
        return {pattern: term}
    if not (
        isinstance(pattern, Call) and isinstance(term, Call) and pattern.function == term.function
    ):
        return None
    found = [_matched(a, b, holes) for a, b in zip(pattern.parts, term.parts, strict=True)]
    return None if None in found else {k: v for each in found for k, v in (each or {}).items()}


def as_relation(proposition: Term) -> Relation:
    """A claim is a comparison, so any other proposition stands as its indicator."""
    return (
        proposition
        if isinstance(proposition, Relation)
        else Relation(call("indicator", proposition), "==", 1)
    )


def as_proposition(relation: Term) -> Term:
    match relation:
        case Call("==", (Call("indicator", (proposition,)), _)) if relation == as_relation(
            proposition
        ):
            return proposition
    return relation
