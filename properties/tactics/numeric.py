"""Prove a goal about plain numbers: by z3 with lemmas, by cases, by calculus or by boxes."""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial

from properties.kernel import rules
from properties.kernel.boxes import Uncovered
from properties.kernel.theorems import Theorem
from properties.logic.calculus import defined
from properties.logic.ranges import Range
from properties.logic.terms import (
    Call,
    Lambda,
    Name,
    Relation,
    Term,
    call,
    conjuncts,
    negation,
    number,
)
from properties.tactics.abstraction import Abstraction
from properties.tactics.algebra import tidy
from properties.tactics.boxes import by_boxes, hard_places
from properties.tactics.context import (
    Context,
    NoProof,
    Prove,
    Suspect,
    attempt,
    by_cases,
    conclude,
    first,
    is_call,
)
from properties.tactics.logarithms import in_logarithms
from properties.tactics.monotonicity import plans
from properties.tactics.naming import by_equations, outside, rewritten
from properties.tactics.refinement import by_refinement
from properties.tactics.trials import is_plausible

FEW_BOXES, MANY_BOXES = 60, 1500
DERIVATIVES, REDUCTIONS = 4, 12
"""How deep an argument by calculus goes, and how many it tries in all."""
SPLITS = 4
"""How deep cases may nest."""
_BY_CASES = ("kl", "entropy", "binom", "factorial")


def ignore(_: dict[str, Fraction]) -> None:
    """The points of a side condition say nothing of the goal."""


class Numeric:
    def __init__(
        self, quickly: Prove, thorough: bool, suspect: Suspect = ignore, effort: float = 1
    ) -> None:
        self._quickly, self._thorough, self._suspect, self._effort = (
            quickly,
            thorough,
            suspect,
            effort,
        )
        self._reductions_left, self._splits_left = REDUCTIONS, SPLITS

    def __call__(self, goal: Term, context: Context) -> Theorem:
        if found := attempt(context.derive, goal) or attempt(self._boxes, goal, context, 1):
            return found
        has_cases = any(is_call(part, *_BY_CASES) and part.names for part in goal.outside_binders())
        if has_cases and (found := attempt(by_written_cases, goal, context, self._quickly, self)):
            return found
        ways = [partial(in_logarithms, goal, context, self._quickly, self._by_solver)]
        near = context.keeping(lambda fact: fact.names <= goal.names)
        if goal.calls("sqrt") and len(near.about(goal)) < len(context.about(goal)):
            # With roots, z3 is soon lost among facts on other names.
            ways += [partial(Numeric(self._quickly, False)._by_solver, goal, near)]
        ways += [partial(self._by_solver, goal, context)]
        if not self._thorough:
            return first(*ways, partial(self._boxes, goal, context, FEW_BOXES))
        self._reductions_left = REDUCTIONS
        ways += [partial(self._without_abs, goal, context)]
        ways += [partial(self._by_calculus, goal, context, DERIVATIVES)]
        return first(*ways, partial(self._by_many_boxes, goal, context))

    def _boxes(self, goal: Term, context: Context, most: int) -> Theorem:
        return by_boxes(goal, context, self._quickly, self._suspect, most)

    def _without_abs(self, goal: Term, context: Context) -> Theorem:
        """|u| ≤ c is two comparisons, each of which has a slope."""
        match goal.ascending if isinstance(goal, Relation) else goal:
            case Call(operator, (Call("abs", (u,)), bound)) if operator in ("<", "<="):
                sides = [self(Relation(side, operator, bound), context) for side in (u, -u)]
                return self._by_solver(goal, context.knowing(*sides))
        raise NoProof

    def _in_cases(self, goal: Term, context: Context, case: Term) -> Theorem:
        if self._splits_left <= 0:
            raise NoProof
        self._splits_left -= 1
        try:
            prove = partial(by_equations, prove=self)
            return by_cases(goal, context, [(negation(case), prove), (case, prove)])
        finally:
            self._splits_left += 1

    def _by_solver(self, goal: Term, context: Context) -> Theorem:
        abstraction = Abstraction(context, goal)
        try:
            return by_refinement(
                goal, abstraction, self._suspect, self._thorough and not abstraction.splits
            )
        except ArithmeticError:
            cases = abstraction.splits or (
                abstraction.choices
                if abstraction.pairs and (self._thorough or self._splits_left == SPLITS)
                else []
            )
            if not cases or not is_plausible(goal, context):
                raise
        return self._in_cases(goal, context, cases[-1])

    def _by_calculus(self, goal: Term, context: Context, depth: int) -> Theorem:
        def prove(simpler: Term, known: Context) -> Theorem:
            return attempt(self._quickly, simpler, known) or self._by_calculus(
                simpler, known, depth - 1
            )

        def by_slopes(form: Term, known: Context) -> Theorem:
            for plan in plans(form, known):
                self._reductions_left -= 1
                if self._reductions_left < 0:
                    break
                if found := attempt(plan.carry_out, known, self._quickly, prove):
                    return found if found.conclusion == form else known.derive(form, found)
            raise NoProof

        if not depth or self._reductions_left <= 0:
            raise NoProof
        return attempt(in_logarithms, goal, context, self._quickly, by_slopes) or by_slopes(
            goal, context
        )

    def _by_many_boxes(self, goal: Term, context: Context) -> Theorem:
        """Boxes fail near a point of equality, and there another way may do."""
        many = partial(self._boxes, most=round(MANY_BOXES * self._effort) + 2)
        try:
            return many(goal, context)
        except Uncovered as left:
            if len(goal.names) != 1 or len(left.boxes[0]) != 1 or self._splits_left < SPLITS - 1:
                raise
            (name,) = goal.names
            cuts = list(
                hard_places(
                    attempt(self._coarse, goal, context) or left.boxes,
                    context.domain(goal).parameters[name],
                )
            )
        self._splits_left -= 1
        try:
            for cut in cuts[:1]:
                return by_cases(goal, context, [(cut.negation, many), (cut, self)])
        finally:
            self._splits_left += 1
        raise NoProof

    def _coarse(self, goal: Term, context: Context) -> list[dict[str, Range]]:
        try:
            self._boxes(goal, context, 3 * FEW_BOXES)
        except Uncovered as left:
            return left.boxes
        raise NoProof


def by_written_cases(goal: Term, context: Context, quickly: Prove, prove: Prove) -> Theorem:
    """Write out each function that is defined by cases, so that calculus can see its formula."""
    part = next((p for p in goal.outside_binders() if is_call(p, *_BY_CASES) and p.names), None)
    if not isinstance(part, Call):
        return prove(goal, context)
    again = partial(by_written_cases, quickly=quickly, prove=prove)
    equation = conclude(rules.definition(part), context, quickly)
    choice = equation.conclusion.parts[1]
    while is_call(choice, "cases"):
        condition, then, otherwise = choice.parts
        open_parts = [c for c in conjuncts(condition) if not attempt(quickly, c, context)]
        failing = (attempt(quickly, negation(c), context) for c in open_parts)
        reason = next(filter(None, failing), None) if open_parts else quickly(condition, context)
        if reason is None:
            return by_cases(
                goal, context, [(negation(open_parts[0]), again), (open_parts[0], again)]
            )
        context, choice = context.knowing(reason), otherwise if open_parts else then
    context = context.knowing(quickly(defined(choice), context))
    equation = context.derive(Relation(part, "==", choice), equation)
    exact = outside(goal, {part: choice})
    tidied = choice.rewrite(
        lambda p: call("factorial", tidy(p.parts[0])) if is_call(p, "factorial") else p
    )
    simpler = outside(goal, {part: tidied})
    context = context.knowing(quickly(defined(simpler), context))
    found = again(simpler, context)
    return rewritten(
        found if simpler == exact else context.derive(exact, found), equation, goal, part
    )


def least_value_apart(goal: Term, context: Context, quickly: Prove, prove: Prove) -> Theorem:
    """Many bounds hold with equality at the least value of an integer, and with room after it."""
    (name,) = goal.names if len(goal.names) == 1 else ("",)
    if name not in context.integers or (low := context.domain(goal).parameters[name].low) is None:
        raise NoProof
    n, least = Name(name), number(low)

    def at_least(_: Term, known: Context) -> Theorem:
        instance = goal.substitute({name: least})
        found = prove(instance, context.knowing(quickly(defined(instance), context)))
        return rules.rewrite(found, known.facts[Relation(n, "==", least)], Lambda((name,), goal))

    return by_cases(
        goal, context, [(Relation(n, "==", least), at_least), (Relation(n, ">=", low + 1), prove)]
    )


def by_bound(
    goal: Term, context: Context, bounds: Iterator[Theorem], quickly: Prove, prove: Prove
) -> Theorem:
    """Put a cited bound in the place of what it bounds, which leaves a goal about numbers."""
    known = []
    for theorem in bounds:
        known.append(theorem)
        for bound in (part for part in conjuncts(theorem.conclusion) if isinstance(part, Relation)):
            for part, value in (bound.parts, bound.parts[::-1]):
                simpler = outside(goal, {part: value})
                if simpler == goal or not part.parts or part in value.walk():
                    continue
                has_value = attempt(quickly, defined(simpler), context)
                inside = context.knowing(*filter(None, [has_value]))
                step = (
                    attempt(inside.derive, call("=>", simpler, goal), theorem)
                    if has_value
                    else None
                )
                if (
                    step
                    and is_plausible(simpler, inside)
                    and (found := attempt(prove, simpler, inside))
                ):
                    return rules.modus_ponens(step, [found])
    raise NoProof
