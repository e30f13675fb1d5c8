"""Prove by calculus: a gap that only widens away from a pivot is least at the pivot."""

from collections.abc import Iterator
from dataclasses import dataclass

from properties.kernel import rules
from properties.kernel.theorems import Theorem
from properties.logic.calculus import NoFormula, defined, derivative
from properties.logic.symbols import within
from properties.logic.terms import Lambda, Name, Relation, Term, call, conjunction, number
from properties.models.polynomials import Polynomials
from properties.tactics.context import (
    Context,
    Prove,
    arithmetic,
    attempt,
    by_cases,
    conclude,
)
from properties.tactics.logarithms import by_logic
from properties.tactics.trials import is_plausible

_MAX_PARTS = 130
"""Past this size a derivative is no simpler than the claim."""


@dataclass(frozen=True)
class PivotPlan:
    """To show `gap > 0`, or `≥ 0` or `= 0`, from its value at a pivot and its slope beyond it."""

    goal: Relation
    gap: Lambda
    x: Name
    pivot: Term
    sides: str
    """On which sides of the pivot x may lie: >, < or both."""
    is_strict: bool
    """The pivot lies outside the domain, and the slope has to make the gap positive."""

    @property
    def at_pivot(self) -> Relation:
        return Relation(0, "<=" if self.is_strict else self.goal.operator, self.gap(self.pivot))

    def slope(self, side: str, context: Context) -> tuple[Name, Term, Relation]:
        """A place between the pivot and x, and what must hold there."""
        y = context.fresh(self.x.name, self.goal)
        low, high = (self.pivot, self.x) if side == ">" else (self.x, self.pivot)
        operator = "==" if self.goal.operator == "==" else side + "=" * (not self.is_strict)
        return y, within(y, low, high, "<"), Relation(derivative(self.gap(y), y.name), operator, 0)

    def is_plausible(self, context: Context) -> bool:
        slopes = (self.slope(side, context) for side in self.sides)
        return is_plausible(self.at_pivot, context) and all(
            is_plausible(slope, context.given(between)) for _, between, slope in slopes
        )

    def carry_out(self, context: Context, quickly: Prove, prove: Prove) -> Theorem:
        context = context.knowing(quickly(defined(self.at_pivot), context))
        least = prove(self.at_pivot, context)

        def at_pivot(goal: Term, known: Context) -> Theorem:
            shape = Lambda((self.x.name,), Relation(0, self.goal.operator, self.gap(self.x)))
            return self._from_gap(
                rules.rewrite(least, known.facts[Relation(self.x, "==", self.pivot)], shape)
            )

        def beyond(side: str) -> Prove:
            def by_slope(goal: Term, known: Context) -> Theorem:
                step = self._step(side, known, quickly, prove)
                gap = by_logic(Relation(0, self.goal.operator, self.gap(self.x)), step, least)
                return self._from_gap(gap)

            return by_slope

        cases = [(Relation(self.x, side, self.pivot), beyond(side)) for side in self.sides]
        cases += [] if self.is_strict else [(Relation(self.x, "==", self.pivot), at_pivot)]
        return by_cases(self.goal, context, cases)

    def _from_gap(self, theorem: Theorem) -> Theorem:
        """From 0 ≤ right − left to left ≤ right."""
        a, b, operator = Name("a"), Name("b"), self.goal.operator
        general = arithmetic(call("=>", Relation(0, operator, b - a), Relation(a, operator, b)), [])
        return rules.modus_ponens(
            rules.substitute(general, {"a": self.goal.left, "b": self.goal.right}), [theorem]
        )

    def _step(self, side: str, context: Context, quickly: Prove, prove: Prove) -> Theorem:
        y, between, slope = self.slope(side, context)
        inside = context.given(between)
        smooth = quickly(conjunction(defined(self.gap(y)), defined(slope)), inside)
        inside, algebra = inside.knowing(smooth), Polynomials()
        tidy = Relation(algebra.expression(algebra.term(slope.left)), slope.operator, 0)
        inside = inside.knowing(quickly(defined(tidy), inside))
        inside = inside.knowing(inside.derive(slope, prove(tidy, inside)))
        whole = quickly(conjunction(smooth.conclusion, slope), inside)
        everywhere = rules.generalize(rules.discharge(whole, between), y.name)
        low, high = (self.pivot, self.x) if side == ">" else (self.x, self.pivot)
        rule = rules.monotone(self.gap, low, high, slope.operator)
        return conclude(rule, context.knowing(everywhere), quickly)


def plans(goal: Term, context: Context) -> Iterator[PivotPlan]:
    """Those whose parts hold at a few trial points."""
    if not isinstance(goal, Relation) or goal.operator == "!=" or goal.size > _MAX_PARTS:
        return
    relation, domain = goal.ascending, context.domain(goal)
    gap = relation.right - relation.left
    for name in sorted(gap.names, key=lambda n: -len(n)):
        try:
            derivative(gap, name)
        except NoFormula:
            continue
        x, span = Name(name), domain.parameters[name]
        stated = span.relations(name) + [r for a in domain.side_conditions for r in (a, a.mirrored)]
        ends = [
            r for r in stated if r.left == x and name not in r.right.names and r.operator[0] in "<>"
        ]
        inner: list[Term] = [
            number(c) for c in (0, 1) if c in span and c not in (span.low, span.high)
        ]
        inner += map(Name, sorted(gap.names - {name}))
        pivots = [(end.right, end.operator[0], "=" not in end.operator) for end in ends]
        for pivot, sides, is_excluded in [*pivots, *((pivot, "><", False) for pivot in inner)]:
            is_strict = is_excluded and relation.operator == "<"
            plan = PivotPlan(relation, Lambda((name,), gap), x, pivot, sides, is_strict)
            if attempt(plan.is_plausible, context):
                yield plan
