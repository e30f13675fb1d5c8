"""Sums, integrals and expectations are linear: compare them point by point, and expand them."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from properties.kernel import rules
from properties.kernel.theorems import Theorem
from properties.logic.calculus import defined
from properties.logic.symbols import SYMBOLS
from properties.logic.terms import (
    APPLICATIONS,
    INFINITIES,
    ONE,
    TRUE,
    ZERO,
    Call,
    Lambda,
    Name,
    Number,
    Relation,
    Term,
    call,
    chained,
    conjuncts,
)
from properties.tactics.algebra import Algebra, product, tidy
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
from properties.tactics.naming import outside
from properties.tactics.trials import is_plausible

Combination = list[tuple[Term, Term]]
"""Weights, and terms in the variable of a space."""
_MOST_MONOMIALS = 24


def is_linear(term: Term) -> bool:
    return isinstance(term, Call) and term.function in SYMBOLS and SYMBOLS[term.function].linear


def is_free(term: Term) -> bool:
    """Whether it is an expectation, or sums or integrates an unknown function."""
    return is_linear(term) and (is_call(term, "E") or bool(term.parts[0].calls(*APPLICATIONS)))


@dataclass(frozen=True, eq=False)
class Space:
    """The binders with one symbol and one range, such as the sums from 1 to n."""

    function: str
    ends: tuple[Term, ...]
    x: Name
    context: Context
    quickly: Prove
    lean: Context | None = None
    """Fewer facts, which are enough at a single point."""

    @staticmethod
    def of(whole: Call, context: Context, quickly: Prove, *others: Term) -> "Space":
        x = context.fresh(whole.binder.variables[0], whole, *others)
        return Space(whole.function, whole.arguments[1:], x, context, quickly)

    def knowing(self, *theorems: Theorem) -> "Space":
        return Space(
            self.function,
            self.ends,
            self.x,
            self.context.knowing(*theorems),
            self.quickly,
            self.lean or self.context,
        )

    def has(self, term: Term) -> bool:
        return is_call(term, self.function) and term.parts[1:] == self.ends

    def total(self, body: Term) -> Call:
        return Call(self.function, (Lambda((self.x.name,), body), *self.ends))

    @cached_property
    def in_range(self) -> Term:
        over = SYMBOLS[self.function].over
        return over(self.x, *self.ends) if over else TRUE

    @cached_property
    def inside(self) -> Context:
        return (self.lean or self.context).given(self.in_range)

    def varies(self, term: Term) -> bool:
        return self.x.name in term.names

    def everywhere(self, theorem: Theorem) -> Theorem:
        """From a theorem at one point of the range to all of them."""
        guarded = theorem if self.in_range == TRUE else rules.discharge(theorem, self.in_range)
        return rules.generalize(guarded, self.x.name)

    def compare(
        self, body: Term, operator: str, others: Combination, prove: Prove, *at_point: Theorem
    ) -> Theorem:
        """That the body's total stands in this relation to the others' weighted totals."""
        weights, functions = [c for c, _ in others], [Lambda((self.x.name,), g) for _, g in others]
        rule = rules.linearity(self.total(body), operator, weights, functions)
        goal = Relation(body, operator, chained("+", [c * g for c, g in others]))
        inside = self.inside.knowing(*at_point)
        if not is_plausible(goal, inside):
            raise NoProof
        plain = [part for part in conjuncts(defined(goal)) if isinstance(part, Relation)]
        inside = inside.knowing(
            *filter(None, (attempt(self.quickly, part, inside) for part in plain))
        )
        return conclude(
            rule, self.context.knowing(self.everywhere(prove(goal, inside))), self.quickly
        )

    def equation(self, body: Term, others: Combination) -> Theorem:
        """The same for =, without the statement that it converges."""
        return self.compare(body, "==", others, self.quickly)

    @property
    def size(self) -> Term:
        """The total of 1."""
        if self.function == "E":
            return ONE
        if not {*self.ends}.isdisjoint(INFINITIES):
            raise NoProof
        return tidy(self.ends[1] - self.ends[0] + (self.function == "sum"))

    def unit(self) -> list[Theorem]:
        """That the total of 1 is its size."""
        if self.function == "E":
            return [axiom("total-mass")]
        identity, ends = Lambda((self.x.name,), self.x), dict(zip("ab", self.ends, strict=True))
        row = (
            axiom("telescope-exactly", f=Lambda((self.x.name,), ONE), F=identity, **ends)
            if self.function == "sum"
            else rules.antiderivative(identity, *self.ends)
        )
        return [conclude(row, self.context, self.quickly)]

    def monomials(self, body: Term) -> Combination:
        """The body as a sum of constants times products of the parts that vary."""
        algebra = Algebra()
        value = algebra.value(body.rewrite(_normal))
        content, factors = algebra.factors(algebra.term(value.bottom))
        below = {part: n for part, n in factors if self.varies(part)}
        divisor = product(content, {part: n for part, n in factors if part not in below})
        found: dict[Term, list[Term]] = {}
        for coefficient, powers in algebra.monomials(value.top):
            varying = {
                p: 1 if is_call(p, "indicator") else powers[p]
                for p in sorted(powers, key=str)
                if self.varies(p)
            }
            monomial = product(Fraction(1), varying)
            monomial = monomial / product(Fraction(1), below) if below else monomial
            found.setdefault(monomial, []).append(
                product(coefficient, {p: n for p, n in powers.items() if p not in varying})
            )
        if len(found) > _MOST_MONOMIALS:
            raise NoProof
        return [(tidy(chained("+", weights) / divisor), m) for m, weights in found.items()] or [
            (ZERO, ONE)
        ]


def _normal(part: Term) -> Term:
    """One way to write |x|², |xy| and the indicator of a compound event."""
    match part:
        case Call("^", (Call("abs", (x,)), Number(power))) if power % 2 == 0:
            return x**power
        case Call("^", (Call("sqrt", (x,)), Number(2))):
            return x
        case Call("abs", (Call("*", factors),)):
            return chained("*", [_normal(call("abs", factor)) for factor in factors])
        case Call("indicator", (Call("not", (event,)),)):
            return 1 - _normal(call("indicator", event))
        case Call("indicator", (Call("!=", sides),)):
            return 1 - call("indicator", Relation(sides[0], "==", sides[1]))
        case Call("indicator", (Call("and" | "or" as connective, events),)):
            each = [_normal(call("indicator", event)) for event in events]
            return (
                chained("*", each)
                if connective == "and"
                else 1 - chained("*", [1 - x for x in each])
            )
    return part


def pointwise(goal: Term, context: Context, quickly: Prove, prove: Prove) -> Theorem:
    """A goal that is linear in the totals of one space holds if it does for their bodies.

    For example, P(X ≥ a) ≤ E(X)/a holds since 1[X ≥ a] ≤ X/a at each outcome.
    """
    wholes = [part for part in dict.fromkeys(opaque_parts(goal)) if is_linear(part)]
    if (
        not isinstance(goal, Relation)
        or not goal.admits(0)
        or not wholes
        or {*goal.parts} & {*INFINITIES}
    ):
        raise NoProof
    space, rising = Space.of(wholes[0], context, quickly, goal), goal.ascending
    wholes, gap = [whole for whole in wholes if space.has(whole)], rising.right - rising.left
    if len(wholes) == 1 and not is_free(wholes[0]):
        raise NoProof
    zeros: dict[Term, Term] = dict.fromkeys(wholes, ZERO)
    rest = tidy(outside(gap, zeros))
    weights = [tidy(outside(gap, zeros | {whole: ONE}) - rest) for whole in wholes]
    if (
        Algebra().constant(
            gap - rest - chained("+", [c * w for c, w in zip(weights, wholes, strict=True)])
        )
        != 0
    ):
        raise NoProof
    parts: Combination = [
        (c, whole.binder(space.x)) for c, whole in zip(weights, wholes, strict=True)
    ]
    unit: Sequence[Theorem] = []
    if rest != ZERO:
        parts, unit = [*parts, (tidy(rest / space.size), ONE)], space.unit()
    body, space = chained("+", [c * g for c, g in parts]), space.knowing(*unit)
    split = space.equation(body, parts)
    sign = space.knowing(split).compare(
        body, "==" if goal.operator == "==" else ">=", [(ZERO, body)], prove
    )
    return context.derive(goal, *unit, sign, split)
