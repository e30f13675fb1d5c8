"""Put plain formulas for the unknown functions of a claim."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice, product

from properties.claims.claim import Claim
from properties.claims.unknowns.instance import Instance
from properties.logic.terms import OUTCOME, Lambda, Name, Relation, Term
from properties.logic.text import parse
from properties.models.polynomials import Unsupported
from properties.tactics.prover import shows

X = Name("x")
_SHAPES = {
    "x": "1",
    "x^2": "2*x",
    "abs(x)": "cases(x < 0, -1, 1)",
    "exp(x)": "exp(x)",
    "exp(-x)": "-exp(-x)",
    "x^3": "3*x^2",
    "x + max(x, 0)": "cases(x < 0, 1, 2)",
    "x + min(x, 0)": "cases(x < 0, 2, 1)",
    "x^2 + 1": "2*x",
    "x + 1": "1",
    "abs(x) - 1": "cases(x < 0, -1, 1)",
    "x/(1 + abs(x))": "1/(1 + abs(x))^2",
    "1/(1 + x^2)": "-2*x/(1 + x^2)^2",
    "1": "0",
    # These are positive, increasing or convex on [0, 1], and not far beyond it.
    "3/2 - x": "-1",
    "2*x - x^2": "2 - 2*x",
    "x^2 - x^3/3": "2*x - x^2",
    # These take their values in [0, 1].
    "(1 + x/(1 + abs(x)))/2": "1/(2*(1 + abs(x))^2)",
    "(1 - x/(1 + abs(x)))/2": "-1/(2*(1 + abs(x))^2)",
    "x^2/(1 + x^2)": "2*x/(1 + x^2)^2",
}
"""Each with its slope."""
_MOST = 60


def function_names(claim: Claim) -> list[str]:
    """Without the primes of their slopes."""
    values = (
        v
        for term in (claim.relation, *claim.assumptions, *claim.general)
        for v in term.calls("apply")
    )
    return sorted({str(v.parts[0]).rstrip("'") for v in values if v.parts[-1] != Name(OUTCOME)})


def choices(claim: Claim) -> Iterator[dict[str, Term]]:
    """Formulas in x for each function and for its slope, which meet what is assumed of them."""
    names = function_names(claim)
    on_functions = [term for term in claim.general if term.names & {*names}]
    scales = [
        Name(name) for name in claim.parameters if any(name in term.names for term in on_functions)
    ]
    shapes = [(parse(shape), parse(slope)) for shape, slope in _SHAPES.items()]
    if any(
        name.endswith("'")
        for term in (claim.relation, *claim.assumptions, *claim.general)
        for name in term.names
    ):
        # One with a corner has no slope there.
        shapes = [(shape, slope) for shape, slope in shapes if not slope.calls("cases")]
    shapes += [(-shape, -slope) for shape, slope in shapes]
    shapes = [
        (c * shape, c * slope) for c in scales[:2] for shape, slope in shapes if c != X
    ] + shapes
    each = ([{name: shape, f"{name}'": slope} for shape, slope in shapes] for name in names)
    fitting = [[own for own in options if _fits(claim, own)] for options in each]
    ranked = sorted(islice(product(*(range(len(options)) for options in fitting)), 5000), key=sum)
    for ranks in ranked[: _MOST * len(names) or 1]:
        chosen = (options[rank] for options, rank in zip(fitting, ranks, strict=True))
        formulas = {name: formula for own in chosen for name, formula in own.items()}
        if len(names) < 2 or _fits(claim, formulas):
            yield formulas


def _fits(claim: Claim, formulas: Mapping[str, Term]) -> bool:
    with suppress(ArithmeticError):
        return bool(with_functions(Instance(claim), formulas))
    return False


def with_formulas(term: Term, formulas: Mapping[str, Term]) -> Term:
    """With each of these functions replaced by its formula in x."""

    def applied(part: Term) -> Term:
        if getattr(part, "function", "") != "apply" or str(part.parts[0]) not in formulas:
            return part
        if len(part.parts) != 2:
            raise Unsupported
        return Lambda((X.name,), formulas[str(part.parts[0])])(part.parts[1])

    return term.rewrite(applied)


def with_functions(instance: Instance, formulas: Mapping[str, Term]) -> Instance:
    """Raises Unsupported unless they are proved to meet what is assumed of them at every point."""
    if not formulas:
        return instance
    claim, put = instance.claim, partial(with_formulas, formulas=formulas)
    own = [
        t
        for t in claim.general
        if t.names & formulas.keys()
        and not t.calls("converges")
        and t.names <= {*formulas, *claim.parameters}
    ]
    facts = [p for p in claim.domain.propositions if p.names <= claim.parameters.keys()]
    # L·x is L-Lipschitz only if L ≥ 0, which an author need not say.
    scales = sorted({name for f in formulas.values() for name in f.names} - {X.name})
    signs = [Relation(Name(name), ">=", 0) for name in scales]
    if any(
        name.endswith("''")
        for term in (claim.relation, *claim.assumptions)
        for name in term.names - claim.parameters.keys()
    ):
        raise Unsupported
    if all(shows(put(term), *facts) for term in own):
        signs = []
    elif not (signs and all(shows(put(term), *facts, *signs) for term in own)):
        raise Unsupported
    rest = replace(
        instance, claim=replace(claim, general=tuple(t for t in claim.general if t not in own))
    )
    words = ", ".join(
        f"{name}(x) = {formula}" for name, formula in formulas.items() if not name.endswith("'")
    )
    saved = {"functions": {name: str(formula) for name, formula in formulas.items()}}
    return replace(
        rest.changed(put).given(signs),
        saved=instance.saved | saved,
        words=(*instance.words, lambda _: words),
        is_narrow=instance.is_narrow or not any(X.name in f.names for f in formulas.values()),
    )
