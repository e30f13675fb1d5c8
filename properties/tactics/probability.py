"""Theorems about one expectation: that it is finite, and what a law or independence makes it."""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from itertools import pairwise, permutations

from properties.kernel import rules
from properties.kernel.table import axioms
from properties.kernel.theorems import Theorem
from properties.logic.symbols import LAWS
from properties.logic.terms import (
    ONE,
    ZERO,
    Call,
    Lambda,
    Name,
    Relation,
    Term,
    call,
    chained,
    conjuncts,
    number,
)
from properties.tactics.algebra import Algebra, product, tidy
from properties.tactics.context import (
    Context,
    NoProof,
    Prove,
    arithmetic,
    attempt,
    axiom,
    conclude,
    first,
    is_call,
    opaque_parts,
)
from properties.tactics.instances import with_instances
from properties.tactics.integrals import integral_of_tail
from properties.tactics.linear import Space, is_linear
from properties.tactics.naming import outside

_PARAMETERS = {
    "Binomial": "np",
    "Poisson": "m",
    "Uniform": "ab",
    "Exponential": "r",
    "Normal": "mv",
}
"""What the axioms call the parameters of each law."""


def laws_in(term: Term, context: Context, quickly: Prove) -> list[Call]:
    known = with_instances(term, context, quickly)
    return [
        f
        for f in known.facts
        if isinstance(f, Call) and f.function in LAWS and f.binder.names <= term.names
    ]


def of_law(law: Call, topic: str, context: Context, quickly: Prove, **more: Term) -> Theorem:
    if (name := f"{law.function}-{topic}") not in axioms():
        raise NoProof
    values = dict(zip(_PARAMETERS[law.function], law.arguments[1:], strict=True))
    known = with_instances(law, context, quickly)
    return conclude(axiom(name, X=law.binder, **values, **more), known, quickly)


def with_supports(term: Term, context: Context, quickly: Prove) -> Context:
    """With what the assumptions and the laws say of the random values in a term."""
    supports = (
        attempt(of_law, law, "support", context, quickly) for law in laws_in(term, context, quickly)
    )
    return with_instances(term, context.knowing(*filter(None, supports)), quickly)


def range_of(value: Term, space: Space) -> tuple[Term | None, Term | None]:
    """Constants between which a random value is known to lie."""
    if is_call(value, "indicator"):
        return ZERO, ONE
    low = high = None
    for fact in with_supports(value, space.inside, space.quickly).facts:
        if isinstance(fact, Relation) and fact.ascending.operator in ("<", "<="):
            small, large = fact.ascending.parts
            if small in (value, call("abs", value)) and not space.varies(large):
                low, high = low if small == value else -large, large
            elif large == value and not space.varies(small):
                low = small
    return low, high


def as_line(term: Term, space: Space) -> tuple[Term, Term, Term]:
    """The one random value of which a term is a linear function, the slope and the intercept."""
    algebra = Algebra()
    algebra.value(term)
    used = [u for u in algebra.unknowns if space.varies(u) and outside(term, {u: ZERO}) != term]
    for value in reversed(used):
        start, end = (outside(term, {value: x}) for x in (ZERO, ONE))
        if not space.varies(start) and algebra.constant(term - start - (end - start) * value) == 0:
            return value, tidy(end - start), tidy(start)
    raise NoProof


def convergence(whole: Call, context: Context, quickly: Prove) -> Theorem:
    goal, space = call("converges", whole), Space.of(whole, context, quickly)
    body = whole.binder(space.x)

    def by_equations() -> Theorem:
        return arithmetic(goal, equations_on(whole, context, quickly))

    def by_parts() -> Theorem:
        if (parts := space.monomials(body)) == [(ONE, body)]:
            raise NoProof
        return arithmetic(goal, [space.equation(body, parts)])

    def by_bound(bound: Term, known: Space) -> Theorem:
        row = axiom("dominated", X=whole.binder, Y=Lambda((space.x.name,), bound))
        inside = with_supports(
            body,
            known.inside.keeping(lambda fact: not any(map(is_linear, opaque_parts(fact)))),
            quickly,
        )
        below = known.everywhere(quickly(Relation(call("abs", body), "<=", bound), inside))
        return conclude(row, known.context.knowing(below), quickly)

    def by_multiple(others: list[Term], constants: list[Term], known: Context) -> Theorem:
        """It is at most a constant times 1 + Σ |g|, where each g has a finite mean."""
        sizes = [
            g if is_call(g, "^") and g.parts[1] == number(2) else call("abs", g) for g in others
        ]
        scale = 2 + 2 * chained("+", [c**2 for c in dict.fromkeys(constants)])
        bound, wider = scale * chained("+", [ONE, *sizes]), space.knowing(*known.facts.values())
        return by_bound(
            bound, wider.knowing(wider.equation(bound, [(scale, g) for g in (ONE, *sizes)]))
        )

    def by_others() -> Theorem:
        known, random = with_instances(whole, context, quickly), _random_values(body, space)
        finite = [
            f.parts[0] for f in known.facts if is_call(f, "converges") and is_call(f.parts[0], "E")
        ]
        others = [
            g
            for w in finite
            if isinstance(w, Call) and _random_values(g := w.binder(space.x), space) == random
        ]
        ends = [end for value in random for end in range_of(value, space) if end is not None]
        ways = [partial(by_multiple, [], ends, known)] * bool(ends)
        ways += [
            partial(by_multiple, [g], [*_constant_parts(g, space)], known)
            for g in others
            if g.size >= body.size and not g.calls("indicator")
        ]
        if is_call(body, "*") and len(random) > 1:
            ways.append(
                partial(
                    by_multiple,
                    [(x.parts[0] if is_call(x, "abs") else x) ** 2 for x in body.parts],
                    [],
                    known,
                )
            )
        return first(*ways)

    if body == ONE:
        return arithmetic(goal, [axiom("total-mass")])
    if is_call(body, "indicator"):
        return by_bound(ONE, space)
    events = [part for part in body.parts if is_call(body, "*") and is_call(part, "indicator")]
    if events and (
        found := attempt(by_bound, call("abs", body.parts[body.parts[0] in events]), space)
    ):
        return found
    if is_call(body, "abs") and (
        inner := attempt(quickly, call("converges", space.total(body.parts[0])), context)
    ):
        return rules.modus_ponens(
            axiom("absolute-mean", X=space.total(body.parts[0]).binder), [inner]
        )
    return first(
        lambda: with_instances(whole, context, quickly).facts.get(goal) or by_parts(),
        by_equations,
        by_others,
    )


def _constant_parts(term: Term, space: Space) -> Iterator[Term]:
    if not space.varies(term):
        yield from [term] if term.names else []
    elif not is_call(term, "apply") and not isinstance(term, Lambda):
        for part in term.parts:
            yield from _constant_parts(part, space)


def equations_on(whole: Term, context: Context, quickly: Prove) -> list[Theorem]:
    """What a law, independence or linearity says of the mean of a product."""
    if tail := attempt(integral_of_tail, whole, context, quickly):
        return [tail]
    if not (isinstance(whole, Call) and whole.function == "E"):
        return []
    space = Space.of(whole, context, quickly)
    body, found = whole.binder(space.x), list[Theorem]()
    for law in laws_in(whole, context, quickly):
        found += filter(
            None,
            [attempt(of_law, law, "moments", context, quickly)]
            if not body.calls("indicator", "exp")
            else [],
        )
        found += attempt(_by_law, law, body, space) or []
    for way in (_by_independence, _by_same_law, _of_sum):
        found += attempt(way, body, space) or []
    return found


def simplified(body: Term, space: Space) -> Term:
    """With what is known of the expectations in it at each index. This only proposes."""
    means = (part for part in opaque_parts(body) if space.varies(part) and is_call(part, "E"))
    return outside(body, {mean: value_of(mean, space.inside, space.quickly) for mean in means})


def value_of(whole: Call, context: Context, quickly: Prove) -> Term:
    """A plainer term that is likely to be provably equal."""
    space, terms = Space.of(whole, context, quickly), []
    for weight, monomial in space.monomials(simplified(whole.binder(space.x), space)):
        value: Term = space.size if monomial == ONE else space.total(monomial)
        for _ in range(2):
            known = with_instances(value, context, quickly)
            found = [
                t.conclusion
                for part in opaque_parts(value)
                for t in equations_on(part, known, quickly)
            ]
            facts = [
                f for whole in (*known.facts, *found) for f in conjuncts(whole) if is_call(f, "==")
            ]
            sides = [
                pair
                for fact in facts
                for pair in (fact.parts, fact.parts[::-1])[: 2 - is_linear(fact.parts[0])]
            ]
            value = outside(
                value, {left: right for left, right in reversed(sides) if is_linear(left)}
            )
        terms.append(weight * value)
    return tidy(chained("+", terms))


def _by_law(law: Call, body: Term, space: Space) -> list[Theorem]:
    context, quickly, x = space.context, space.quickly, law.binder(space.x)
    if is_call(body, "exp"):
        value, s, c = as_line(body.parts[0], space)
        theorem = of_law(law, "mgf", context, quickly, s=s, c=c)
        return (
            [space.knowing(theorem).equation(body, [(ONE, call("exp", s * x + c))]), theorem]
            if value == x
            else []
        )
    if not is_call(body, "indicator") or not isinstance(event := body.parts[0], Relation):
        return []
    halves = [h for h in half_lines(event, space) if h[0] == x]
    theorems = [of_law(law, "half-line", context, quickly, s=s, x=end) for _, s, end in halves]
    parts = [(ONE, call("indicator", Relation(s * x, ">=", end))) for _, s, end in halves]
    if event.admits(0):
        return [space.equation(body, parts), *theorems]
    if law.function == "Binomial":
        return [space.equation(body, [(ONE, ONE), (-ONE, call("indicator", event.negation))])]
    ends = dict(zip("ab", (*law.arguments[1:], ZERO), strict=False))
    rows = [axiom("no-atom", X=law.binder, x=s * end, **ends) for _, s, end in halves]
    theorems += [
        rules.modus_ponens(
            row,
            [
                arithmetic(
                    row.conclusion.parts[0], [with_instances(law, context, quickly).facts[law]]
                )
            ],
        )
        for row in rows
    ]
    parts += [(-ONE, call("indicator", Relation(x, "==", s * end))) for _, s, end in halves]
    return [space.equation(body, parts), *theorems]


def _function_of(body: Term, value: Term, *others: Name) -> Lambda:
    return Lambda(
        (*(name.name for name in others), "value'"), body.replaced({value: Name("value'")})
    )


def _random_values(term: Term, space: Space) -> list[Term]:
    values = (part for part in term.calls("apply") if part.parts[-1] == space.x)
    return list(dict.fromkeys(values))


def families(kind: str, context: Context) -> list[Call]:
    return [fact for fact in context.facts if isinstance(fact, Call) and fact.function == kind]


def _by_independence(body: Term, space: Space) -> list[Theorem]:
    powers, context = dict(Algebra().factors(body)[1]), space.context
    for x, y in permutations(_random_values(body, space), 2):
        own = {part: n for part, n in powers.items() if _random_values(part, space) == [x]}
        others = {part: n for part, n in powers.items() if _random_values(part, space) == [y]}
        if len(own) + len(others) < len(powers):
            break
        X, Y = (Lambda((space.x.name,), value) for value in (x, y))
        for family in (
            families("independent_family", context) if len(x.parts) == len(y.parts) == 3 else ()
        ):
            ends = {"a": family.parts[1], "b": family.parts[2], "j": x.parts[1], "k": y.parts[1]}
            row = axiom("independent-members", X=family.binder, **ends)
            context = context.knowing(
                *filter(None, [attempt(conclude, row, context, space.quickly)])
            )
        if call("independent", X, Y) in context.facts:
            f, g = (product(Fraction(1), part) for part in (own, others))
            row = axiom("independent-product", X=X, Y=Y, f=_function_of(f, x), g=_function_of(g, y))
            theorem = conclude(row, context, space.quickly)
            return (
                [theorem]
                if f * g == body
                else [space.knowing(theorem).equation(body, [(ONE, f * g)]), theorem]
            )
    return []


def _by_same_law(body: Term, space: Space) -> list[Theorem]:
    values = _random_values(body, space)
    for pair in families("identical", space.context):
        if values == [pair.parts[1](space.x)]:  # type: ignore[operator]
            f = _function_of(body, values[0])
            return [
                conclude(
                    axiom("identical-mean", X=pair.parts[0], Y=pair.parts[1], f=f),
                    space.context,
                    space.quickly,
                )
            ]
    for family in (
        families("same_law", space.context)
        if len(values) == 1 and len(values[0].parts) == 3
        else ()
    ):
        j, (a, b) = values[0].parts[1], family.parts[1:]
        f = _function_of(body, values[0])
        if family.binder(j, space.x) == values[0] and j != a and not space.varies(f):
            return [
                conclude(
                    axiom("same-mean", X=family.binder, f=f, j=j, a=a, b=b),
                    space.context,
                    space.quickly,
                )
            ]
    return []


def _of_sum(body: Term, space: Space) -> list[Theorem]:
    if isinstance(body, Call) and body.function == "sum":
        (i,), (a, b) = body.binder.variables, body.parts[1:]
        row = axiom("mean-of-sum", X=Lambda((i, space.x.name), body.binder.body), a=a, b=b)
        return [conclude(row, space.context, space.quickly)]
    if (
        is_call(body, "^")
        and body.parts[1] == number(2)
        and isinstance(total := body.parts[0], Call)
    ):
        return [
            conclude(
                axiom("variance-of-sum", **Independent(total, space).values),
                space.context,
                space.quickly,
            )
        ]
    return []


class Independent:
    """A sum of functions f(i, X_i) of independent variables."""

    def __init__(self, total: Call, space: Space) -> None:
        if total.function != "sum":
            raise NoProof
        self.outcomes, self.indices = space, Space.of(total, space.context, space.quickly, space.x)
        i, self.term = self.indices.x, total.binder(self.indices.x)
        for family in families("independent_family", space.context):
            f = _function_of(self.term, family.binder(i, space.x), i)
            if family.parts[1:] == total.parts[1:] and not space.varies(f):
                self.values: dict[str, Term] = {
                    "X": family.binder,
                    "f": f,
                    "a": total.parts[1],
                    "b": total.parts[2],
                }
                return
        raise NoProof

    def _summed(self, term: Term) -> Term:
        return value_of(self.indices.total(term), self.outcomes.context, self.outcomes.quickly)

    def _names_of_mean(self, x: Term) -> list[Term]:
        """Each μ in the threshold that an assumption equates with some expectation."""
        equations = (f for f in self.outcomes.context.facts if is_call(f, "==") and f.calls("E"))
        return [
            side
            for f in equations
            for side in f.parts
            if isinstance(side, Name) and side.name in x.names
        ]

    def rows(self, s: Term, x: Term) -> Iterator[Theorem]:
        """The instances of the cited bounds on P(s·Σ ≥ x)."""
        outcomes, i = self.outcomes, self.indices.x.name
        at_index = Space("E", (), outcomes.x, self.indices.inside, outcomes.quickly)
        value, slope, start = as_line(self.term, at_index)
        low, high = range_of(value, at_index)
        mean = outcomes.total(self.term)
        m = self._summed(mean)
        values = {**self.values, "s": s, "x": x, "t": tidy(x - s * m), "n": self.indices.size}
        for law in laws_in(value, at_index.context, outcomes.quickly):
            if law.function == "Normal" and self.term == value:
                yield axiom("normal-sum", **values, m=law.parts[1], v=law.parts[2])
        if low is not None and high is not None:
            if x == ZERO:
                yield axiom("all-zero", **values, m=m)
            for name in self._names_of_mean(x):
                yield axiom("chernoff-relative", **values, m=name, d=tidy(x / name - s))
            width = tidy((slope * (high - low)) ** 2)
            middle = Lambda((i,), tidy(slope * (low + high) / 2 + start))
            yield axiom(
                "hoeffding", **values, m=middle, w=Lambda((i,), width), v=self._summed(width)
            )
            if m.names:
                yield axiom("chernoff-relative", **values, m=m, d=tidy(x / m - s))
            yield from (
                axiom(f"chernoff-{form}", **values, m=m) for form in ("above", "below", "in-kl")
            )
        variance, centre = (
            self._summed(outcomes.total(self.term**2) - mean**2),
            simplified(mean, self.indices),
        )
        ends = [slope * end + start for end in (low, high) if end is not None]
        sizes = [s * (end - centre) for end in ends] + [b - a for a, b in pairwise(ends)]
        for c in dict.fromkeys(c for c in map(tidy, sizes) if i not in c.names):
            yield from (axiom(name, **values, v=variance, c=c) for name in ("bernstein", "bennett"))


def half_lines(event: Term, space: Space) -> list[tuple[Term, Term, Term]]:
    """Each (T, s, x) for an event s·T ≥ x. Together they are the event, but for its boundary."""
    if is_call(event, "or"):
        return [half for part in event.parts for half in half_lines(part, space)]
    if not isinstance(event, Relation):
        raise NoProof
    rising = event.ascending
    if rising.operator not in ("<", "<="):
        raise NoProof
    value, slope, start = as_line(rising.right - rising.left, space)
    signs = (
        s for s in (1, -1) if attempt(space.quickly, Relation(s * slope, ">", 0), space.context)
    )
    if (s := next(signs, 0)) == 0:
        raise NoProof
    end = tidy(-start / (s * slope))
    if is_call(value, "abs") and s == 1:
        sides = (Relation(side, ">=", end) for side in (value.parts[0], -value.parts[0]))
        return [half for side in sides for half in half_lines(side, space)]
    return [(value, number(s), end)]
