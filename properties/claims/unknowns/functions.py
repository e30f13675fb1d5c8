"""Put plain formulas for the unknown functions of a claim."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import islice, product

from properties.claims.claim import Claim
from properties.claims.unknowns.instance import Instance
from properties.logic.terms import OUTCOME, Lambda, Name, Term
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
    "3/2 - x": "-1",
    "2*x - x^2": "2 - 2*x",
    "x^2 - x^3/3": "2*x - x^2",
}
"""Each with its slope. A monotone one is strictly so, since `increasing` may mean that.

The last three are positive, increasing or convex on [0, 1] and not far beyond it.
"""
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
    """Formulas in x for each function and for its slope."""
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
    ranked = sorted(islice(product(range(len(shapes)), repeat=len(names)), 5000), key=sum)
    for ranks in ranked[: _MOST * len(names) or 1]:
        yield {
            name + prime: shapes[rank][bool(prime)]
            for name, rank in zip(names, ranks, strict=True)
            for prime in ("", "'")
        }


def with_functions(instance: Instance, formulas: Mapping[str, Term]) -> Instance:
    """Raises Unsupported unless they are proved to meet what is assumed of them at every point."""
    if not formulas:
        return instance
    claim, values = (
        instance.claim,
        {name: Lambda((X.name,), formula) for name, formula in formulas.items()},
    )
    own = [
        t
        for t in claim.general
        if t.names & values.keys()
        and not t.calls("converges")
        and t.names <= {*values, *claim.parameters}
    ]
    facts = [p for p in claim.domain.propositions if p.names <= claim.parameters.keys()]

    def put(term: Term) -> Term:
        def applied(part: Term) -> Term:
            is_value = getattr(part, "function", "") == "apply" and str(part.parts[0]) in values
            if is_value and len(part.parts) != 2:
                raise Unsupported
            return values[str(part.parts[0])](part.parts[1]) if is_value else part

        return term.rewrite(applied)

    if any(
        name.endswith("''")
        for term in (claim.relation, *claim.assumptions)
        for name in term.names - claim.parameters.keys()
    ):
        raise Unsupported
    if not all(shows(put(term), *facts) for term in own):
        raise Unsupported
    rest = replace(
        instance, claim=replace(claim, general=tuple(t for t in claim.general if t not in own))
    )
    words = ", ".join(
        f"{name}(x) = {formula}" for name, formula in formulas.items() if not name.endswith("'")
    )
    saved = {"functions": {name: str(formula) for name, formula in formulas.items()}}
    return replace(
        rest.changed(put), saved=instance.saved | saved, words=(*instance.words, lambda _: words)
    )
