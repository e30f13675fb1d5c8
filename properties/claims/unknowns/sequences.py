"""Try short sequences term by term, and long ones by formulas."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import islice, product

from properties.claims.claim import Claim
from properties.claims.unknowns.continuation import continues, links_indices
from properties.claims.unknowns.instance import Instance
from properties.logic.ranges import Range
from properties.logic.terms import (
    INF,
    ONE,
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
    implication,
    number,
)
from properties.models.exact import decide, rational
from properties.models.polynomials import Unsupported
from properties.models.unrolling import INDEXED, limits_of, written_out
from properties.reader.quantifiers import indices_in
from properties.tactics.prover import shows

LONGEST = 320
"""The most terms of one sequence that get a value each."""
MAX_PARTS = 6000
INDEX = Name("i")
FAMILIES = ("independent_family", "same_law")
_REALS = tuple(map(Fraction, ["1/2", "1/4", "1", "2", "1/10", "3", "1/100", "8", "1e-6"]))
_STEPS = (0, 1, 2, 3, 4, 7, 11)


def terms_of(claim: Claim) -> tuple[Term, ...]:
    return claim.relation, *claim.assumptions, *claim.general


def stems_of(claim: Claim) -> list[str]:
    """The sequences that are not random."""
    return sorted({str(entry.parts[0]) for term in terms_of(claim) for entry in term.entries})


def size_names(claim: Claim) -> list[str]:
    """The parameters that decide which terms a claim uses."""
    places = [index for term in terms_of(claim) for _, index in indices_in(term)]
    wholes = (whole for term in terms_of(claim) for whole in term.calls(*INDEXED, *FAMILIES))
    places += [end for whole in wholes if indices_in(whole) for end in limits_of(whole)]
    free = frozenset[str]().union(*(term.names for term in terms_of(claim)))
    return sorted(
        claim.parameters.keys() & free & {name for place in places for name in place.names}
    )


def short_sizes(claim: Claim) -> list[dict[str, Fraction]]:
    """Small values for those parameters, the shortest sequences first."""
    names = size_names(claim)
    options = [list(enumerate(_sizes(claim.parameters[name]))) for name in names]
    combined = sorted(islice(product(*options), 2000), key=lambda c: sum(rank for rank, _ in c))
    return [dict(zip(names, (x for _, x in c), strict=True)) for c in combined]


def _sizes(span: Range) -> list[Fraction]:
    start = Fraction(0 if span.low is None else span.low)
    return [x for x in ((start + step for step in _STEPS) if span.integer else _REALS) if x in span]


def with_terms(instance: Instance, sizes: Mapping[str, Fraction]) -> Instance:
    """With a name for each term, from index 1, or the least that is used, to the greatest."""
    if not all(size in instance.claim.parameters[name] for name, size in sizes.items()):
        raise Unsupported
    values = {name: number(size) for name, size in sizes.items()}
    fixed = instance.given((), {name: Range(x, x, integer=x % 1 == 0) for name, x in sizes.items()})
    claim = fixed.changed(lambda term: _unrolled(term.substitute(values))).claim
    single = [term for term in terms_of(claim) if not _is_about_indices(term)]
    used = [
        _whole(index)
        for term in single
        if not term.calls(*FAMILIES)
        for _, index in indices_in(term)
    ]
    ends = [
        rational(end)
        for term in single
        for whole in term.calls(*FAMILIES)
        for end in limits_of(whole)
    ]
    used += [int(end) for end in ends if end is not None]
    low, high = min([*used, 1]), max(used, default=0)
    if high - low > LONGEST:
        raise Unsupported
    indices = range(low, high + 1)
    blank = replace(fixed, claim=replace(claim, general=()))
    if any(map(links_indices, instance.claim.general)):
        endless = [term for term in claim.general if term.entries and _is_about_indices(term)]
        blank = replace(blank, continues=partial(continues, endless, indices))
    named = blank.given(_at_indices(term, indices) for term in claim.general).changed(
        lambda t: t.rewrite(_named)
    )
    new = [f"{stem}_{index}" for index in indices for stem in stems_of(claim)]
    free = frozenset[str]().union(*(term.names for term in terms_of(named.claim)))
    new = [name for name in new if name in free]
    again = replace(named, claim=replace(named.claim, general=())).given(
        named.claim.general, dict.fromkeys(new, Range())
    )
    return again.changed(lambda term: term).solved(new) if len(indices) < 14 else again


def _whole(index: Term) -> int:
    if (value := rational(index)) is None or value.denominator > 1:
        raise Unsupported
    return int(value)


def _is_about_indices(term: Term) -> bool:
    return (
        isinstance(term, Call)
        and term.function == "all"
        and any(term.binder.variables[0] in index.names for _, index in indices_in(term))
    )


def _at_indices(term: Term, indices: range) -> Term:
    """Its instances that speak only of these indices."""
    if isinstance(term, Call) and term.function in FAMILIES:
        first, last = (rational(end) for end in limits_of(term))
        inside = [
            i for i in indices if (first is None or i >= first) and (last is None or i <= last)
        ]
        members = [Lambda((OUTCOME,), term.binder(i, Name(OUTCOME))) for i in inside]
        if term.function == "same_law":
            return conjunction(*(call("identical", members[0], other) for other in members[1:]))
        return call("independent", *members) if len(members) > 1 else TRUE
    if not (isinstance(term, Call) and _is_about_indices(term)):
        return term
    found = []
    for i in range(indices.start - 3, indices.stop + 3):
        each = term.binder(i)
        guard, claim = (
            each.parts if isinstance(each, Call) and each.function == "=>" else (TRUE, each)
        )
        if not all(decide(part, {}) for part in conjuncts(guard) if not part.names):
            continue
        claim = _at_indices(_unrolled(claim), indices)
        if all(_whole(index) in indices for _, index in indices_in(claim)):
            found.append(implication(conjunction(*(p for p in conjuncts(guard) if p.names)), claim))
    return conjunction(*found)


def _unrolled(term: Term) -> Term:
    """With each binder over a sequence written out, if its limits are numbers."""
    if (
        isinstance(term, Call)
        and term.function in INDEXED
        and indices_in(term)
        and not any(e.names for e in limits_of(term))
    ):
        if (terms := written_out(term, LONGEST)) is None:
            raise Unsupported
        term = terms
    term = term.with_parts(map(_unrolled, term.parts))
    if term.size > MAX_PARTS:
        raise Unsupported
    return term


def _named(part: Term) -> Term:
    for stem, index in (
        indices_in(part)[-1:] if getattr(part, "function", "") in ("entry", "apply") else ()
    ):
        if str(part.parts[0]) == stem:
            name = Name(f"{stem}_{_whole(index)}")
            return name if len(part.parts) == 2 else call("apply", name, Name(OUTCOME))
    return part


def formula_choices(claim: Claim) -> Iterator[dict[str, Term]]:
    """Plain formulas in i for each sequence, which can then be of any length."""
    stems = stems_of(claim)
    starts = (
        rational(limits_of(whole)[0])
        for term in terms_of(claim)
        for whole in term.calls(*INDEXED)
        if whole.entries
    )
    i = INDEX + 1 if Fraction(0) in starts else INDEX
    formulas = [ONE, 1 / i, i, 1 / call("sqrt", i), 1 / i**2, number(2) ** -i, ONE / 2, -ONE]
    formulas += [1 / Name(name) for name in size_names(claim)]
    options = [(formula,) * len(stems) for formula in formulas]
    options += islice(product(formulas[:3], repeat=len(stems)), 9)
    is_odd = i - 2 * call("floor", i / 2)
    options += [(formula,) * len(stems) for formula in (is_odd, number(2) ** i)]
    for option in dict.fromkeys(options) if INDEX.name not in claim.parameters else ():
        yield dict(zip(stems, option, strict=True))


def with_formulas(instance: Instance, formulas: Mapping[str, Term]) -> Instance:
    """Raises Unsupported unless they are proved to meet the assumptions at every index."""
    if not formulas:
        return instance
    claim = instance.claim

    def put(part: Term) -> Term:
        if isinstance(part, Call) and part.function == "entry":
            return formulas[str(part.parts[0])].substitute({INDEX.name: part.parts[1]})
        return without_constant_sum(part)

    own = [
        term
        for term in claim.general
        if term.entries and term.names <= {*formulas, *claim.parameters}
    ]
    facts = [p for p in claim.domain.propositions if p.names <= claim.parameters.keys()]
    first = min(
        [1, *(x for t in terms_of(claim)[: 1 + len(claim.assumptions)] for x in _starts(t, claim))]
    )
    for term in own:
        assert isinstance(term, Call)
        i = Name("#index")
        guard = Relation(i, ">=", first if len({x for _, x in indices_in(term)}) == 1 else -10)
        if not shows(term.binder(i).rewrite(put), guard, *facts):
            raise Unsupported
    rest = replace(
        instance, claim=replace(claim, general=tuple(t for t in claim.general if t not in own))
    )
    words = ", ".join(f"{stem}_i = {formula}" for stem, formula in formulas.items())
    saved = {"sequences": {stem: str(formula) for stem, formula in formulas.items()}}
    return replace(
        rest.changed(lambda term: term.rewrite(put)),
        saved=instance.saved | saved,
        words=(*instance.words, lambda _: words),
    )


def _starts(term: Term, claim: Claim) -> Iterator[int]:
    """The indices that it uses when its sums start, and its parameters are least."""
    lows = {
        name: number(span.low) for name, span in claim.parameters.items() if span.low is not None
    }
    for end in (0, 1):
        places = {
            w.binder.variables[0]: limits_of(w)[end]
            for w in term.calls(*INDEXED)
            if limits_of(w)[end] != INF
        }
        indices = (
            rational(index.substitute(places).substitute(places).substitute(lows))
            for _, index in indices_in(term)
        )
        yield from (int(index // 1) for index in indices if index is not None)


def without_constant_sum(part: Term) -> Term:
    """A sum of equal terms is a product, which is exact at any length."""
    match part:
        case Call("sum", (Lambda((index,), body), _, last)) if (
            last != INF and index not in body.names
        ):
            count = call("max", 0, call("floor", part.parts[2]) - call("ceil", part.parts[1]) + 1)
            is_plain = part.parts[1] == ONE and isinstance(part.parts[2], Name)
            return (call("max", 0, call("floor", part.parts[2])) if is_plain else count) * body
    return part
