"""Prove that a formula is defined, and that a comparison holds, on a whole domain."""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial

from properties.claims.domains import Domain
from properties.claims.proofs.boxes import cover
from properties.claims.proofs.logarithms import in_logarithms
from properties.claims.proofs.monotonicity import Step, reductions
from properties.claims.proofs.refinement import Suspect, refute_negation
from properties.claims.proofs.summands import (
    Value,
    fresh,
    mean_term,
    some_term,
    term_at,
    weightings,
    with_term,
)
from properties.formulas.exact import decide, rational
from properties.formulas.expressions import (
    INF,
    ZERO,
    Call,
    Expression,
    Name,
    Relation,
    number,
)
from properties.formulas.functions import lookup
from properties.formulas.polynomials import Unsupported
from properties.formulas.sums import form_of, limits
from properties.formulas.vocabulary import Range

FEW_BOXES, MANY_BOXES = 60, 1500
DERIVATIVES, REDUCTIONS = 4, 12
"""How deep an argument by calculus goes, and how many it tries in all."""
WRITTEN_TERMS = 12
"""A sum of at most so many terms is written out."""


def _ignore(point: dict[str, Fraction]) -> None:
    pass


class Prover:
    """Searches for proofs, and calls `suspect` with each point where the goal may fail."""

    def __init__(self, suspect: Suspect = _ignore, effort: float = 1) -> None:
        self._suspect, self._effort = suspect, effort
        self._reductions_left = REDUCTIONS

    def is_defined(self, expression: Expression, domain: Domain) -> bool:
        """Whether it has a finite value at every point."""
        if not isinstance(expression, Call) or rational(expression) is not None:
            return True
        if expression.function == "sum":
            return self._is_summable(expression, domain)
        return all(self.is_defined(part, domain) for part in expression.arguments) and any(
            all(self.shows(condition, domain) for condition in conditions)
            for conditions in _conditions(expression, domain)
        )

    def shows(self, goal: Relation, domain: Domain) -> bool:
        """A quick attempt, for the side conditions of a proof."""
        return bool(self.argument(goal, domain, thorough=False))

    def is_empty(self, domain: Domain) -> bool:
        return bool(self.argument(Relation(ZERO, "<", ZERO), domain))

    def argument(self, goal: Relation, domain: Domain, *, thorough: bool = True) -> str:
        """Why the goal holds, given that it is defined everywhere. Empty if no proof was found."""
        if any(span.is_empty for span in domain.parameters.values()):
            return "an empty range"
        if not goal.names and decide(goal, {}):
            return "exact and interval arithmetic"
        if INF in (goal.left, goal.right):
            is_true = goal.admits((goal.left == INF) - (goal.right == INF))
            return "each side being defined" if is_true else ""
        if goal.sums:
            for cases in self.without_sums(goal, domain):
                first, *others = (partial(self.argument, *c, thorough=thorough) for c in cases)
                if (argument := first()) and all(other() for other in others):
                    return f"a formula for the sum, and {argument}"
            return ""
        if domain.plainly(goal):
            return "interval enclosure of the whole range"
        forms = filter(None, (in_logarithms(goal, domain), goal))
        found = next(filter(None, (self._by_solver(form, domain, thorough) for form in forms)), "")
        if not thorough:
            return found or self._by_boxes(goal, domain, FEW_BOXES)
        return (
            found
            or self._by_calculus(goal, domain, DERIVATIVES)
            or self._by_boxes(goal, domain, round(MANY_BOXES * self._effort))
        )

    def without_sums(self, goal: Relation, domain: Domain) -> Iterator[list[Step]]:
        """Lists of cases with no sum. Each list implies the goal."""
        yield (plain := list(self._cases(goal, domain, weighted=False)))
        if goal.sums and (cases := list(self._cases(goal, domain, weighted=True))) != plain:
            yield cases

    def _cases(self, goal: Relation, domain: Domain, weighted: bool) -> Iterator[Step]:
        if not goal.sums:
            yield goal, domain
            return
        total = goal.sums[-1]
        for value, case in self._values(total, domain, weighted):
            yield from self._cases(_replaced(goal, total, value), case, weighted)

    def _by_boxes(self, goal: Relation, domain: Domain, budget: int) -> str:
        boxes = cover(goal, domain, self._suspect, budget)
        return f"interval enclosure of the whole range in {boxes:,} boxes" if boxes else ""

    def _by_solver(self, goal: Relation, domain: Domain, thorough: bool) -> str:
        try:
            return refute_negation(goal, domain, self._suspect, thorough=thorough)
        except Unsupported:
            return ""

    def _by_calculus(self, goal: Relation, domain: Domain, depth: int) -> str:
        # The steps are about other domains, whose points say nothing of the goal.
        quiet = self if self._suspect is _ignore else Prover()
        for steps in reductions(goal, domain, quiet.is_defined) if depth else ():
            quiet._reductions_left -= 1
            if quiet._reductions_left < 0:
                break
            if all(quiet.shows(*step) or quiet._by_calculus(*step, depth - 1) for step in steps):
                return "the signs of derivatives"
        return ""

    def _values(self, total: Call, domain: Domain, weighted: bool) -> Iterator[Value]:
        first, last = limits(total, domain.integers)
        start, stop = rational(first), rational(last)
        if start is not None and stop is not None and stop - start < WRITTEN_TERMS:
            terms = (term_at(total, number(k)) for k in range(int(start), int(stop) + 1))
            yield sum(terms, ZERO), domain
            return
        if last != INF and not self.shows(Relation(first, "<=", last), domain):
            yield from self._values(total, domain.given(Relation(first, "<=", last)), weighted)
            yield ZERO, domain.given(Relation(last + 1, "<=", first))
            return
        otherwise = self._by_weights if weighted else self._by_extreme_terms
        yield self._by_form(total, domain) or otherwise(total, domain)

    def _by_form(self, total: Call, domain: Domain) -> Value | None:
        def valid(guards: tuple[Relation, ...], *formulas: Expression) -> bool:
            sides = [side for guard in guards for side in (guard.left, guard.right)]
            return (
                all(quiet.is_defined(side, domain) for side in sides)
                and all(quiet.shows(guard, domain) for guard in guards)
                and all(quiet.is_defined(formula, domain) for formula in formulas)
            )

        quiet, form = Prover(), form_of(total, domain.integers, fresh("sum", domain))
        if form is None:
            return None
        domain = domain.given(**dict.fromkeys(form.unknowns, Range()))
        if not valid(form.guards, form.value):
            return None
        known: list[Relation] = []
        for name, estimates in form.unknowns.items():
            usable = [e for e in estimates if valid(e.guards, e.lower, e.upper)]
            if not usable:
                return None
            known += [Relation(e.lower, "<=", Name(name)) for e in usable]
            known += [Relation(Name(name), "<=", e.upper) for e in usable]
        return form.value, domain.given(*known)

    def _by_extreme_terms(self, total: Call, domain: Domain) -> Value:
        first, last = limits(total, domain.integers)
        if last == INF:
            name = fresh("series", domain)
            return Name(name), domain.given(**{name: Range()})
        mean, domain = mean_term(total, domain)
        return (last - first + 1) * mean, domain

    def _by_weights(self, total: Call, domain: Domain) -> Value:
        """Σ w·g is Σ w times a mean of g, if w ≥ 0. It is sharp where g varies slowly."""
        term, last = total.arguments[0], total.arguments[3]
        if last == INF:
            return self._by_extreme_terms(total, domain)
        if isinstance(term, Call) and term.function in ("+", "-"):
            values = []
            for part in (with_term(total, operand) for operand in term.arguments):
                value, domain = self._by_form(part, domain) or self._by_weights(part, domain)
                values.append(value)
            return Call(term.function, tuple(values)), domain
        for weights, rest in weightings(total):
            weight, among = some_term(weights, domain)
            is_weight = Prover().shows(Relation(weight, ">=", ZERO), among)
            if is_weight and (found := self._by_form(weights, domain)):
                mean, domain = mean_term(rest, found[1])
                return found[0] * mean, domain
        return self._by_extreme_terms(total, domain)

    def _is_summable(self, total: Call, domain: Domain) -> bool:
        first, last = total.arguments[2:]
        return (
            self.is_defined(first, domain)
            and (last == INF or self.is_defined(last, domain))
            and self.is_defined(*some_term(total, domain))
            and (last != INF or self._by_form(total, domain) is not None)
        )


def _replaced(goal: Relation, old: Expression, new: Expression) -> Relation:
    return goal.rewrite(lambda part: new if part == old else part)


def _conditions(operation: Call, domain: Domain) -> list[list[Relation]]:
    """Sets of conditions on its operands, any of which gives an operation a finite value."""
    if operation.function != "^":
        entry = lookup(operation.function)
        return [entry.domain(*operation.arguments)] if entry and entry.domain else []
    x, y = operation.arguments
    power = rational(y)
    not_negative = [] if power is not None and power >= 0 else [Relation(y, ">=", ZERO)]
    if y.is_integer(domain.integers) or (power is not None and power.denominator == 1):
        return [[Relation(x, "!=", ZERO)], not_negative] if not_negative else [[]]
    return [[Relation(x, ">", ZERO)], [Relation(x, ">=", ZERO), *not_negative]]
