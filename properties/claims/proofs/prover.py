"""Prove that a formula is defined, and that a comparison holds, on a whole domain.

Steps rewrite a goal, and `Prover.discharged` is the one place that proves what they leave.
"""

from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import partial
from itertools import chain

from properties.claims.domains import Domain
from properties.claims.proofs.binomials import binomial_steps
from properties.claims.proofs.boxes import cover
from properties.claims.proofs.cases import by_cases, least_value_apart, naming_terms
from properties.claims.proofs.induction import induction_steps
from properties.claims.proofs.logarithms import in_logarithms
from properties.claims.proofs.monotonicity import reductions
from properties.claims.proofs.refinement import Suspect, refute_negation
from properties.claims.proofs.steps import EMPTY, Goal, Proof, Step, finite
from properties.claims.proofs.summands import (
    by_formula,
    by_sign,
    sign_conditions,
    some_step,
    some_term,
    sum_steps,
)
from properties.formulas.exact import decide, rational
from properties.formulas.expressions import BINDERS, INF, ZERO, Call, Expression, Relation, call
from properties.formulas.functions import lookup
from properties.formulas.polynomials import Unsupported

FEW_BOXES, MANY_BOXES = 60, 1500
DERIVATIVES, REDUCTIONS = 4, 12
"""How deep an argument by calculus goes, and how many it tries in all."""
REWRITINGS = 60
"""How many steps one goal may try on its sums and special functions."""

Method = Callable[[Goal], Proof | None]


def _ignore(point: dict[str, Fraction]) -> None:
    pass


class Prover:
    """Searches for proofs, and calls `suspect` with each point where the goal may fail."""

    def __init__(self, suspect: Suspect = _ignore, effort: float = 1) -> None:
        self._suspect, self._effort = suspect, effort
        self._reductions_left = REDUCTIONS
        self._shown: dict[object, Proof | None] = {}
        # Conditions are about other domains, whose points say nothing of the goal.
        self._quiet = self if suspect is _ignore else Prover(effort=effort)

    def is_defined(self, expression: Expression, domain: Domain) -> bool:
        return self.definedness(expression, domain) is not None

    def shows(self, goal: Relation, domain: Domain) -> bool:
        return self._quickly(Goal(goal, domain)) is not None

    def is_empty(self, domain: Domain) -> bool:
        return self.proof(Goal(Relation(ZERO, "<", ZERO), domain)) is not None

    def definedness(self, expression: Expression, domain: Domain) -> tuple[Proof, ...] | None:
        """Why it has a finite value at every point, or None."""
        if not isinstance(expression, Call) or rational(expression) is not None:
            return ()
        if expression.function in BINDERS:
            return self._has_terms(expression, domain)
        parts = _joined(self.definedness(part, domain) for part in expression.arguments)
        for conditions in () if parts is None else _conditions(expression, domain):
            own = _all(self._quickly(Goal(condition, domain)) for condition in conditions)
            if own is not None:
                return _joined([parts, own])
        return None

    def proof(self, goal: Goal, *, thorough: bool = True) -> Proof | None:
        """Why the goal holds, given that it is defined everywhere."""
        if found := _at_once(goal):
            return found
        if INF in (goal.relation.left, goal.relation.right):
            return None
        finish = partial(self._without_sums, thorough=thorough)
        quickly = partial(
            self._quiet.rewritten, finish=partial(self._quiet._without_sums, thorough=False)
        )
        found = self._first(goal, binomial_steps(goal), quickly) or self.rewritten(goal, finish)
        if not found and goal.relation.sums:
            found = self._first(goal, by_sign(goal), self._quiet._quickly)
        if not found and thorough:
            finish = partial(self._quiet._without_sums, thorough=True)
            prove = partial(self._quiet.rewritten, finish=finish)
            found = self._first(goal, induction_steps(goal), prove)
            if not found and len(goal.relation.names) == 1:
                found = self._first(goal, least_value_apart(goal), prove)
        return found

    def rewritten(self, goal: Goal, finish: Method) -> Proof | None:
        """Remove sums, sequences and special functions, and leave the rest to `finish`.

        These steps only put equal values for parts, so they serve a claim with O as well.
        """
        steps_left = REWRITINGS

        def prove(goal: Goal) -> Proof | None:
            nonlocal steps_left
            if (steps_left := steps_left - 1) < 0:
                return None
            if any(span.is_empty for span in goal.domain.parameters.values()):
                return Proof(EMPTY, goal.relation)
            if goal.relation.sums:
                steps = sum_steps(goal, lambda g: self._quiet._quickly(g) is not None)
                return self._first(goal, steps, prove)
            if any(r.terms for r in (goal.relation, *goal.domain.assumptions)):
                return self._first(goal, [naming_terms(goal)], prove)
            for step in by_cases(goal):
                if (found := self._first(goal, [step], prove)) or step.decisive:
                    return found
            return finish(goal)

        return prove(goal)

    def discharged(self, step: Step) -> tuple[tuple[Goal, ...], tuple[Proof, ...]] | None:
        """The goals that a step leaves, and the proofs of its conditions. None if one has none."""
        proofs, known = self._established(step.conditions), list[Relation]()
        for group in step.facts if proofs is not None else ():
            tried = [(fact, self._established(fact.conditions)) for fact in group]
            usable = [(fact, found) for fact, found in tried if found is not None]
            if not usable:
                return None
            known += [relation for fact, _ in usable for relation in fact.relations]
            proofs = _joined([proofs, *(found for _, found in usable)])
        if proofs is None:
            return None
        return tuple(Goal(g.relation, g.domain.given(*known)) for g in step.goals), proofs

    def _first(self, goal: Goal, steps: Iterable[Step], prove: Method) -> Proof | None:
        for step in steps:
            if (left := self.discharged(step)) is None:
                continue
            if (parts := _all(map(prove, left[0]))) is not None:
                return Proof(step.name, goal.relation, parts, left[1])
            if step.decisive:
                break
        return None

    def _established(self, conditions: Iterable[Goal]) -> tuple[Proof, ...] | None:
        def defined_and_true(condition: Goal) -> tuple[Proof, ...] | None:
            sides = (s for s in (condition.relation.left, condition.relation.right) if s != INF)
            defined = _joined(self._quiet.definedness(side, condition.domain) for side in sides)
            proof = None if defined is None else self._quiet._quickly(condition)
            return _joined([defined, (proof,)]) if proof else None

        return _joined(map(defined_and_true, conditions))

    def _quickly(self, goal: Goal) -> Proof | None:
        domain = goal.domain
        key = goal.relation, tuple(domain.parameters.items()), domain.assumptions, domain.sequences
        if key not in self._shown:
            self._shown[key] = self.proof(goal, thorough=False)
        return self._shown[key]

    def _without_sums(self, goal: Goal, *, thorough: bool) -> Proof | None:
        if found := _at_once(goal):
            return found
        if goal.domain.plainly(goal.relation):
            return Proof("interval enclosure of the whole range", goal.relation)
        by_solver = partial(self._by_solver, thorough=thorough)
        found = self._first(goal, in_logarithms(goal), by_solver) or by_solver(goal)
        if not thorough:
            return found or self._by_boxes(goal, FEW_BOXES)
        self._quiet._reductions_left = REDUCTIONS
        return (
            found
            or self._quiet._by_calculus(goal, DERIVATIVES)
            or self._by_boxes(goal, round(MANY_BOXES * self._effort))
        )

    def _by_boxes(self, goal: Goal, budget: int) -> Proof | None:
        boxes = cover(goal.relation, goal.domain, self._suspect, budget)
        method = f"interval enclosure of the whole range in {boxes:,} boxes"
        return Proof(method, goal.relation) if boxes else None

    def _by_solver(self, goal: Goal, *, thorough: bool) -> Proof | None:
        try:
            return refute_negation(goal.relation, goal.domain, self._suspect, thorough=thorough)
        except Unsupported:
            return None

    def _by_calculus(self, goal: Goal, depth: int) -> Proof | None:
        if not depth or self._reductions_left <= 0:
            return None

        def prove(simpler: Goal) -> Proof | None:
            return self._quickly(simpler) or self._by_calculus(simpler, depth - 1)

        def by_slopes(form: Goal) -> Proof | None:
            for step in reductions(form):
                if self.discharged(step) is None:
                    continue
                self._reductions_left -= 1
                if self._reductions_left < 0:
                    break
                if found := self._first(form, [step], prove):
                    return found
            return None

        return self._first(goal, in_logarithms(goal), by_slopes) or by_slopes(goal)

    def _has_terms(self, whole: Call, domain: Domain) -> tuple[Proof, ...] | None:
        """Why each term of a sum, a product or a recurrence has a value, and a series converges."""
        if whole.function == "recurrence":
            first, last, initial = whole.arguments[3:]
            limits = Relation(first, "<=", last), Relation(last, "==", call("floor", last))
            start = [finite(initial, domain), *(Goal(limit, domain) for limit in limits)]
            ways = [
                [finite(*some_step(whole, domain))],
                *(sign_conditions(whole, s, domain) for s in (">", ">=")),
            ]
            tried = (self._established(chain(start, way)) for way in ways)
            return next((found for found in tried if found is not None), None)
        first, last = whole.arguments[2:]
        ends = [finite(end, domain) for end in ((first,) if last == INF else (first, last))]
        terms = self._established([*ends, finite(*some_term(whole, domain))])
        if terms is None or last != INF:
            return terms
        for step in by_formula(finite(whole, domain), whole):
            if (left := self.discharged(step)) is not None:
                return terms + left[1]
        return None


def _at_once(goal: Goal) -> Proof | None:
    relation = goal.relation
    if any(span.is_empty for span in goal.domain.parameters.values()):
        return Proof(EMPTY, relation)
    if INF in (relation.left, relation.right):
        is_true = relation.admits((relation.left == INF) - (relation.right == INF))
        return Proof("each side being defined", relation) if is_true else None
    is_whole = relation.right == call("floor", relation.left) and relation.admits(0)
    if is_whole and relation.left.is_integer(goal.domain.integers):
        return Proof("its form as an integer", relation)
    try:
        is_true = not relation.names and bool(decide(relation, {}))
    except ArithmeticError:
        return None
    return Proof("exact and interval arithmetic", relation) if is_true else None


def _all(proofs: Iterable[Proof | None]) -> tuple[Proof, ...] | None:
    return _joined(None if proof is None else (proof,) for proof in proofs)


def _joined(groups: Iterable[tuple[Proof, ...] | None]) -> tuple[Proof, ...] | None:
    """All of them, or None as soon as one is missing."""
    found: list[Proof] = []
    for group in groups:
        if group is None:
            return None
        found += group
    return tuple(found)


def _conditions(operation: Call, domain: Domain) -> list[list[Relation]]:
    """Sets of conditions on its operands, any of which gives an operation a finite value."""
    if operation.function.endswith("_"):
        return [[Relation(index, "==", call("floor", index)) for index in operation.arguments]]
    if operation.function != "^":
        entry = lookup(operation.function)
        return [entry.domain(*operation.arguments)] if entry and entry.domain else []
    x, y = operation.arguments
    power = rational(y)
    not_negative = [] if power is not None and power >= 0 else [Relation(y, ">=", ZERO)]
    if y.is_integer(domain.integers) or (power is not None and power.denominator == 1):
        return [[Relation(x, "!=", ZERO)], not_negative] if not_negative else [[]]
    return [[Relation(x, ">", ZERO)], [Relation(x, ">=", ZERO), *not_negative]]
