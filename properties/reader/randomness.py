"""Find out which names are random, and make each a function of the outcome."""

from collections.abc import Collection, Iterator, Sequence

from properties.logic.symbols import LAWS, SYMBOLS
from properties.logic.terms import (
    APPLICATIONS,
    INFINITIES,
    OUTCOME,
    TRUE,
    Call,
    Lambda,
    Name,
    Relation,
    Term,
    call,
    conjunction,
    conjuncts,
    for_all,
    implication,
)
from properties.reader.conditions import Comparison, Declaration, stem_of

RANDOM_KINDS = frozenset({"random", "independent", "iid", "event", *LAWS}) | {
    "disjoint",
    "uncorrelated",
    "centered",
    "Rademacher",
    "standard normal",
}
_USUALLY_RANDOM = frozenset("XYZUVWS")
_OFTEN_RANDOM = frozenset({"xi", "zeta"})


def _heads(term: Term) -> set[str]:
    return {stem_of(part) for part in term.calls("apply")}


def inside_means(term: Term) -> Iterator[frozenset[str]]:
    """The names in each P or E, without those of the unknown functions."""
    for mean in term.calls("E"):
        yield mean.names.intersection(term.names) - _heads(mean)


def _outside_means(term: Term) -> frozenset[str]:
    return term.rewrite(lambda part: TRUE if getattr(part, "function", "") == "E" else part).names


def random_names(
    asserted: Sequence[Comparison],
    assumed: Sequence[Comparison],
    said: Collection[str],
    fixed: Collection[str],
    *,
    is_open: bool = False,
) -> set[str]:
    """`said` are random by the author's word, and `fixed` are counts or are declared numbers.

    Any other capital letter in a P or an E is random, unless it also stands outside them. X, Y, Z,
    U, V, W and S may stand outside in an assumption, as in X ≥ 0. If the claim `is_open`, and
    a P or an E has no such letter, all the names that stand only inside are random.
    """
    stated, given = (
        frozenset[str]().union(*(_outside_means(c.relation) for c in cs))
        for cs in (asserted, assumed)
    )
    places = [(c, names) for c in (*asserted, *assumed) for names in inside_means(c.relation)]
    capitals = {name for _, names in places for name in names if name[0].isupper()} - {*fixed}
    capitals = {name for name in capitals if len(name.partition("_")[0].rstrip("'")) == 1}
    random = {*said} | {n for n in capitals - stated if n[0] in _USUALLY_RANDOM or n not in given}
    random |= {n for n in given - stated - {*fixed} if n in ("X", "Y", "Z") and places}
    for comparison, names in places:
        random |= set() if names & random else names & capitals
        if is_open and not names & random:
            random |= names - stated - given - {*fixed}
        if names and not names & random:
            comparison.source.fail(
                "nothing in this P or E is random: say what is, as in `let x random`", comparison.at
            )
    for comparison, names in places:
        for name in sorted(names.difference(random, stated, fixed)):
            may_be = name in capitals or name.partition("_")[0] in _OFTEN_RANDOM
            choice = f"let {name} constant", f"let {name} random"
            if (
                may_be
                and comparison in asserted
                and comparison.source.takes_second(comparison.at, *choice)
            ):
                random.add(name)
    for comparison in asserted:
        for name in sorted(_outside_means(comparison.relation) & random):
            comparison.source.fail(f"{name} is random, and stands outside P and E", comparison.at)
    return random


def at_outcome(term: Term, random: Collection[str]) -> Term:
    """With X(outcome) for each random X. The nearest E binds the outcome."""
    match term:
        case Name(name) if name in random:
            return call("apply", term, Name(OUTCOME))
        case Call("entry", (Name(name) as head, index)) if name in random:
            return call("apply", head, at_outcome(index, random), Name(OUTCOME))
        case Call(function, (head, *arguments)) if function in APPLICATIONS:
            return call(function, head, *(at_outcome(argument, random) for argument in arguments))
        case Lambda(variables, body):
            return Lambda(variables, at_outcome(body, {*random} - {*variables}))
    return term.with_parts(at_outcome(part, random) for part in term.parts)


def finite_means(relation: Relation, with_laws: Collection[str]) -> Term:
    """That each expectation in it is finite, unless a law or the claim itself decides that,
    and that each event on which it conditions can happen."""

    def inside(term: Term) -> Term:
        if isinstance(term, Call) and term.function == "E":
            is_known = getattr(term.binder.body, "function", "") == "indicator" or _heads(term) <= {
                *with_laws
            }
            own = TRUE if is_known else call("converges", term)
            return conjunction(inside(term.binder.body), own)
        match term:
            case Call("/", (Call("E") as top, Call("E") as bottom)) if is_conditional(top, bottom):
                return conjunction(inside(top), inside(bottom), Relation(bottom, ">", 0))
        if isinstance(term, Call) and term.parts and isinstance(function := term.parts[0], Lambda):
            x, over = function.variables[0], SYMBOLS[term.function].over
            each = inside(function.body)
            if x in each.names:
                each = for_all(
                    x, implication(over(Name(x), *term.parts[1:]) if over else TRUE, each)
                )
            return conjunction(each, *map(inside, term.parts[1:]))
        return conjunction(*map(inside, term.parts))

    return inside(relation) if {*relation.parts}.isdisjoint(INFINITIES) else TRUE


def is_conditional(top: Term, bottom: Term) -> bool:
    """Whether top/bottom is a probability or a mean given an event."""
    match bottom.parts[0]:
        case Lambda(_, Call("indicator", (event,))):
            return any(
                {*conjuncts(event)} <= {*conjuncts(part.parts[0])}
                for part in top.calls("indicator")
            )
    return False


def stems_in(declarations: Sequence[Declaration], kinds: Collection[str]) -> set[str]:
    return {stem_of(subject) for d in declarations if d.kind in kinds for subject in d.subjects}
