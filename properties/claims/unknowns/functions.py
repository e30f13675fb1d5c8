"""Put plain formulas for the unknown functions of a claim."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice, product

from properties.claims.claim import Claim
from properties.claims.unknowns.instance import Instance
from properties.logic.ranges import Range
from properties.logic.terms import ONE, OUTCOME, Call, Lambda, Name, Relation, Term
from properties.logic.text import parse
from properties.models.points import Constants
from properties.models.polynomials import Unsupported
from properties.reader.declarations import supporting_line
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
    "max(x, 0)": "cases(x < 0, 0, 1)",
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
_ADJUSTABLE = ("x^2", "1/(1 + x^2)", "(1 + x/(1 + abs(x)))/2", "abs(x)", "max(x, 0)", "x", "exp(x)")
_FREE = {"centre": Range(), "width": Range(0, low_open=True), "height": Range(0, low_open=True)}
_MOST = 60
Shape = tuple[Term, Term]


def function_names(claim: Claim) -> list[str]:
    """Without the primes of their slopes."""
    values = (
        v
        for term in (claim.relation, *claim.assumptions, *claim.general)
        for v in term.calls("apply")
    )
    return sorted({str(v.parts[0]).rstrip("'") for v in values if v.parts[-1] != Name(OUTCOME)})


def needs_slope(claim: Claim) -> bool:
    """Whether it rules out corners. That f is convex does not, though it is said with f′."""
    return any(map(_needs_slope, (claim.relation, *claim.assumptions, *claim.general)))


def _needs_slope(term: Term) -> bool:
    match term:
        case Call("all", (Lambda((x,), Call("all", (Lambda((y,), body),))),)):
            core = body.parts[1] if isinstance(body, Call) and body.function == "=>" else body
            for name in (name for name in term.names if name.endswith("'")):
                if core.parts == supporting_line(Name(name[:-1]), Name(x), Name(y)):
                    return False
    return any(str(value.parts[0]).endswith("'") for value in term.calls("apply"))


def choices(claim: Claim, *, is_adjustable: bool = False) -> Iterator[dict[str, Term]]:
    """Formulas in x for each function and for its slope, which meet what is assumed of them."""
    names, has_slope = function_names(claim), needs_slope(claim)
    on_functions = [term for term in claim.general if term.names & {*names}]
    scales = [
        Name(name) for name in claim.parameters if any(name in term.names for term in on_functions)
    ]
    scales = [c for c in scales[:2] if c != X]

    def fitting_for(name: str) -> Iterator[dict[str, Term]]:
        shapes = _adjustable(name, scales) if is_adjustable else _fixed(scales)
        for shape, slope in shapes:
            is_allowed = not (has_slope and slope.calls("cases"))
            if is_allowed and _fits(claim, own := {name: shape, f"{name}'": slope}):
                yield own

    fitting = [list(fitting_for(name)) for name in names]
    ranked = sorted(islice(product(*(range(len(options)) for options in fitting)), 5000), key=sum)
    for ranks in ranked[: _MOST * len(names) or 1]:
        chosen = (options[rank] for options, rank in zip(fitting, ranks, strict=True))
        formulas = {name: formula for own in chosen for name, formula in own.items()}
        if len(names) < 2 or _fits(claim, formulas):
            yield formulas


def _fixed(scales: Sequence[Term]) -> list[Shape]:
    shapes = [(parse(shape), parse(slope)) for shape, slope in _SHAPES.items()]
    shapes += [(-shape, -slope) for shape, slope in shapes]
    return [(c * shape, c * slope) for c in scales for shape, slope in shapes] + shapes


def _adjustable(name: str, scales: Sequence[Term]) -> Iterator[Shape]:
    """Shapes with a free centre and width, and a height that is free or suits a bound."""
    centre, width, height = (Name(f"{word}_{name}") for word in _FREE)
    moved = {X.name: (X - centre) / width}
    heights = [height, ONE, *scales, *(c * width for c in scales)]
    for sign, shape, c in product((ONE, -ONE), _ADJUSTABLE, heights):
        value, slope = (parse(text).substitute(moved) for text in (shape, _SHAPES[shape]))
        factor = c if sign == ONE else -c
        yield (value, slope / width) if factor == ONE else (factor * value, factor * slope / width)


def _fits(claim: Claim, formulas: Mapping[str, Term]) -> bool:
    with suppress(ArithmeticError):
        return bool(with_functions(Instance(claim), formulas))
    return False


def substituted(term: Term, formulas: Mapping[str, Term]) -> Term:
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
    used = sorted({name for f in formulas.values() for name in f.names} - {X.name})
    scales = [name for name in used if name in instance.claim.parameters]
    free = {name: _FREE.get(name.partition("_")[0], Range()) for name in used if name not in scales}
    instance = instance.given((), free)
    claim, put = instance.claim, partial(substituted, formulas=formulas)
    own = [
        t
        for t in claim.general
        if t.names & formulas.keys()
        and not t.calls("converges")
        and t.names <= {*formulas, *claim.parameters}
    ]
    facts = [p for p in claim.domain.propositions if p.names <= claim.parameters.keys()]
    # L·x is L-Lipschitz only if L ≥ 0, which an author need not say.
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

    def described(at: Constants) -> str:
        values = {name: at[name] for name in free}
        plain = (name for name in formulas if not name.endswith("'"))
        return ", ".join(f"{name}(x) = {formulas[name].substitute(values)}" for name in plain)

    saved = {"functions": {name: str(formula) for name, formula in formulas.items()}}
    return replace(
        rest.changed(put).given(signs),
        saved=instance.saved | saved,
        words=(*instance.words, described),
        own=instance.own.union(free),
        is_narrow=instance.is_narrow or not any(X.name in f.names for f in formulas.values()),
    )
