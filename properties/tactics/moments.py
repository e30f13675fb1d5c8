"""What holds between the totals of the products of unknown sequences or random variables.

Each total is expanded into such moments. A product of terms that are not negative has a total that
is not negative, and Cauchy–Schwarz and Jensen give more. z3 then has a question about numbers.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import combinations, combinations_with_replacement

from properties.kernel import rules
from properties.kernel.theorems import Theorem
from properties.logic.calculus import derivative
from properties.logic.terms import (
    APPLICATIONS,
    INFINITIES,
    ONE,
    ZERO,
    Call,
    Lambda,
    Name,
    Relation,
    Term,
    call,
    chained,
)
from properties.tactics.algebra import Algebra, product
from properties.tactics.context import (
    Context,
    NoProof,
    Prove,
    attempt,
    axiom,
    conclude,
    is_call,
    opaque_parts,
)
from properties.tactics.instances import with_instances
from properties.tactics.linear import Combination, Space, is_free
from properties.tactics.probability import equations_on, families, simplified, with_supports
from properties.tactics.sums import Indexed

_MOST_TOTALS = 30


def moment_facts(
    goal: Term, context: Context, quickly: Prove, prove: Prove, thorough: bool
) -> Iterator[Context]:
    """The context with more and more facts, the cheapest first."""
    context = with_instances(goal, context, quickly)
    # The moments of a sum of like variables come out in terms of the first of them.
    for family in families("same_law", context) if goal.calls("sum") else ():
        first = Lambda(family.binder.variables[1:], family.binder.body)
        at_first = first.substitute({family.binder.variables[0]: family.parts[1]})
        context = with_instances(at_first, context, quickly)
    stated = [goal, *(theorem.conclusion for theorem in context.about(goal))]
    moments = Moments(context, quickly, prove, goal)
    for part in dict.fromkeys(part for term in stated for part in opaque_parts(term)):
        moments.add(part)
    yield moments.context
    stages = [
        _Space.own_signs,
        _Space.cauchy_schwarz,
        _Space.pinsker,
        _Space.cells,
        _Space.signs,
        _Space.jensen,
    ]
    for more in stages[: None if thorough else 1]:
        before = moments.context.key
        for space in list(moments.spaces):
            more(space)
        if moments.context.key != before:
            yield moments.context


class Moments:
    def __init__(self, context: Context, quickly: Prove, prove: Prove, goal: Term) -> None:
        self.context, self.quickly, self.prove, self._goal = context, quickly, prove, goal
        self._lean = context
        self.spaces: list[_Space] = []
        self.extremes: list[Call] = []
        self._seen: set[Term] = set()

    def learn(self, find: Callable[..., Theorem | list[Theorem]], *arguments: object) -> bool:
        """Know what a tactic finds, if anything, and expand the totals in it."""
        found = attempt(find, *arguments) or []
        theorems = found if isinstance(found, list) else [found]
        self.context = self.context.knowing(*theorems)
        for part in (part for theorem in theorems for part in opaque_parts(theorem.conclusion)):
            self.add(part)
        return bool(theorems)

    def add(self, whole: Call) -> None:
        if whole in self._seen or len(self._seen) > 3 * _MOST_TOTALS:
            return
        self._seen.add(whole)
        if whole.function in ("maximum", "minimum"):
            self.extremes.append(whole)
            self.learn(
                lambda: list(next(Indexed(whole, self.context, self.quickly).reductions()).theorems)
            )
        if is_free(whole):
            space = next((s for s in self.spaces if s.space.has(whole)), None)
            if space is None:
                self.spaces.append(
                    space := _Space(self, Space.of(whole, self._lean, self.quickly, self._goal))
                )
            space.add(whole)


class _Space:
    def __init__(self, moments: Moments, space: Space) -> None:
        self._moments, self._first, self.learn = moments, space, moments.learn
        self.bodies: list[Term] = []
        """Those of the totals that are not expanded further."""
        self._written: list[Term] = []
        self._has_unit = False

    @property
    def space(self) -> Space:
        first = self._first
        return Space(
            first.function, first.ends, first.x, self._moments.context, first.quickly, first.context
        )

    def add(self, whole: Call) -> None:
        space, body = self.space, whole.binder(self._first.x)
        if not self._has_unit:
            self._has_unit = True
            self.learn(space.unit)
        parts = attempt(self._monomials, body) or [(ONE, body)]
        if parts == [(ONE, body)] or not self.learn(self.space.equation, body, parts):
            self.bodies += [body] if body != ONE else []
            self.learn(equations_on, whole, self._moments.context, space.quickly)
        self._written += [body] * (body != ONE and not is_call(body, "+", "-"))

    def _monomials(self, body: Term) -> Combination:
        return self.space.monomials(simplified(body, self.space))

    def own_signs(self) -> None:
        for body in list(self._written):
            self.learn(self._sign, self.space.total(body), body)

    def _sign(self, whole: Call, body: Term) -> list[Theorem]:
        space = self.space
        if whole.function == "sum":
            return Indexed(whole, self._first.context, space.quickly).signs()
        found = [space.compare(body, ">=", [(ZERO, body)], space.quickly)]
        if whole.function == "E":
            row = axiom("positive-mean", X=whole.binder)
            found += filter(None, [attempt(conclude, row, space.context, space.quickly)])
        return found

    def _is_known(self, body: Term) -> bool:
        """Whether its expansion brings in no new total."""
        monomials = attempt(self._monomials, body)
        return monomials is not None and all(m == ONE or m in self.bodies for _, m in monomials)

    def _not_negative(self, body: Term, *at_point: Theorem) -> Theorem:
        space = self.space
        space = space.knowing(split := space.equation(body, self._monomials(body)))
        sign = space.compare(body, ">=", [(ZERO, body)], space.quickly, *at_point)
        return space.context.derive(
            Relation(split.conclusion.calls("==")[-1].parts[1], ">=", 0), split, sign
        )

    def _generators(self) -> Iterator[tuple[Term, list[Theorem]]]:
        """Terms that are not negative at any point, with the theorems that it takes to see that."""
        space, every = self.space, chained("+", self.bodies)
        inside = with_supports(every, space.inside, space.quickly)
        for fact, theorem in inside.facts.items():
            if isinstance(fact, Relation) and fact.calls(*APPLICATIONS) and space.varies(fact):
                rising = fact.ascending
                yield from [(rising.right - rising.left, [theorem])] * (
                    rising.operator in ("<", "<=")
                )
        for part in dict.fromkeys(p for p in every.outside_binders() if space.varies(p)):
            if is_call(part, "indicator"):
                yield from ((part, []), (1 - part, []))
            elif is_call(part, "abs"):
                yield from ((part, []), (part - part.parts[0], []), (part + part.parts[0], []))
            elif is_call(part, "max", "min"):
                sign = 1 if is_call(part, "max") else -1
                yield from ((sign * (part - each), []) for each in part.parts)
        if space.function != "sum" or space.ends[1] in INFINITIES:
            return
        for body in self.bodies:
            with suppress(ArithmeticError):
                below = Indexed(space.total(body), space.inside, space.quickly).by(
                    "sum-above-term", j=space.x
                )
                yield space.total(body) - body, [below]

    def signs(self) -> None:
        generators = list(self._generators())
        products = [(f * g, [*a, *b]) for (f, a), (g, b) in combinations(generators, 2)]
        for body, theorems in [*generators, *products][: 4 * _MOST_TOTALS]:
            if self._is_known(body):
                self.learn(self._not_negative, body, *theorems)
        for whole in self._moments.extremes:
            if whole.parts[1:] == self.space.ends and self.space.function == "sum":
                self._against_extreme(whole)

    def _against_extreme(self, whole: Call) -> None:
        """Compare each term with its value where a sequence is largest, or least."""
        space, name = self.space, f"arg{whole.function[:3]}"
        place = call(name, *whole.arguments)
        every = Indexed(whole, space.context, space.quickly).extreme(name)[1]
        beyond = conclude(rules.instance(every, space.x), space.inside, space.quickly)
        gap = whole.binder(place) - whole.binder(space.x)
        for body in list(self.bodies):
            there = body.substitute({space.x.name: place})
            self.learn(
                lambda b=body: Indexed(space.total(b), space.context, space.quickly).by(
                    "sum-above-term", j=place
                )
            )
            for operator in ("<=", ">="):
                if self.learn(space.compare, body, operator, [(there, ONE)], space.quickly, beyond):
                    break
        for factor, theorems in self._generators():
            if self._is_known(body := factor * (gap if "max" in name else -gap)):
                self.learn(self._not_negative, body, beyond, *theorems)
        # Hölder's inequality: |x|·|y| ≤ |x|·max |y|, and xy ≤ |x|·|y|.
        for body, other in (
            (b, o) for b in list(self.bodies) for o in list(self.bodies) if is_call(b, "*")
        ):
            if body != other and is_call(other, "abs"):
                self.learn(
                    space.compare, body, "<=", [(whole.binder(place), other)], space.quickly, beyond
                )

    def _roots(self) -> list[Term]:
        """Terms whose squares have a total."""
        algebra, roots = Algebra(), [ONE]
        for body in self.bodies:
            powers = dict(algebra.factors(body)[1])
            if all(n % 2 == 0 for n in powers.values()):
                root = product(Fraction(1), {part: n // 2 for part, n in powers.items()})
                roots += [root, call("abs", root)]
            roots += [part for part in powers if is_call(part, "sqrt") and part not in roots]
        return roots

    def cauchy_schwarz(self) -> None:
        for f, g in combinations_with_replacement(self._roots(), 2):
            if f != g and self._is_known(f * g) and self._is_known(f**2) and self._is_known(g**2):
                self.learn(self._cauchy_schwarz, ONE, f, g)
        for weight in (
            body
            for body in list(self.bodies)
            if self.space.function == "E" and is_call(body, "indicator")
        ):
            for f in self._roots()[1:]:
                if self._is_known(weight * f):
                    self.learn(self._cauchy_schwarz, ONE, weight, f)

    def _cauchy_schwarz(self, weight: Term, f: Term, g: Term) -> Theorem:
        space = self.space
        w, one, other = (Lambda((space.x.name,), body) for body in (weight, f, g))
        if space.function == "E":
            row = axiom("weighted-cauchy-schwarz", w=w, X=one, Y=other)
            return conclude(row, space.context, space.quickly)
        if space.function != "sum" or space.ends[1] in INFINITIES:
            raise NoProof
        return axiom("cauchy-schwarz-for-sums", f=one, g=other, a=space.ends[0], b=space.ends[1])

    def jensen(self) -> None:
        """A convex function lies above its tangent at the mean, and a concave one below."""
        for body in list(self.bodies):
            powers = dict(Algebra().factors(body)[1])
            for part, n in powers.items():
                weight = product(Fraction(1), {p: k for p, k in powers.items() if p != part})
                inner = [x for x in part.parts if self.space.varies(x)]
                if n in (1, 2) and (
                    len(inner) != 1
                    or inner == [self.space.x]
                    or is_call(part, "indicator", "abs", "cases")
                    or n == 2
                ):
                    continue
                u = inner[0] if n == 1 else part
                for operator in (">=", "<=") if self._is_known(weight) else ():
                    if self.learn(
                        self._tangent, body, weight, part**n if n != 1 else part, u, operator
                    ):
                        break

    def _tangent(self, body: Term, weight: Term, curve: Term, u: Term, operator: str) -> Theorem:
        space, t = self.space, Name("#t")
        weighted = u if weight == ONE else weight * u
        mean = (
            space.total(weighted)
            if (weight, space.function) == (ONE, "E")
            else space.total(weighted) / space.total(weight)
        )
        shape = curve.replaced({u: t})
        is_unknown = is_call(curve, "apply")
        slope = (
            call("apply", Name(f"{curve.parts[0]}'"), t)
            if is_unknown
            else derivative(shape, t.name)
        )
        height, slope = (part.substitute({t.name: mean}) for part in (shape, slope))
        self._moments.add(space.total(weighted))
        tangent = [(height - slope * mean, weight), (slope, weighted)]
        return self.space.compare(body, operator, tangent, self._moments.prove)

    def pinsker(self) -> None:
        space = self.space
        for body in list(self.bodies) if space.function == "sum" else ():
            match body:
                case Call("cases", (_, _, Call("*", (p, Call("ln", (Call("/", (_, q)),)))))):
                    f, g = (Lambda((space.x.name,), part) for part in (p, q))
                    row = axiom("pinsker", f=f, g=g, a=space.ends[0], b=space.ends[1])
                    if self.learn(conclude, row, space.context, space.quickly):
                        self.learn(
                            self.space.equation, call("abs", q - p), [(ONE, call("abs", p - q))]
                        )

    def cells(self) -> None:
        """Cut the outcomes by each event g ≥ 0, and use Cauchy–Schwarz in each cell."""
        if self.space.function != "E":
            return
        for event in [
            body
            for body in self.bodies
            if is_call(body, "indicator") and isinstance(body.parts[0], Relation)
        ][:2]:
            relation = event.parts[0].ascending  # type: ignore[attr-defined]
            gap, signed = (
                relation.right - relation.left,
                [g for g, _ in self._generators() if not g.calls("indicator")],
            )
            theorems = [t for _, own in self._generators() for t in own]
            for cell, sign in (
                ((event, 1), (1 - event, -1)) if relation.operator in ("<", "<=") else ()
            ):
                for body in (cell * (sign * gap), *(cell * g for g in signed), cell * gap**2):
                    self.learn(self._not_negative, body, *theorems)
                self.learn(self._cauchy_schwarz, cell, ONE, gap)
                for root in self._roots()[1::2]:
                    self.learn(self._not_negative, cell * root**2)
