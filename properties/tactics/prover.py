"""Search for a proof. Nothing here is trusted: every step is a rule of the kernel."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import permutations

from properties.kernel import rules
from properties.kernel.certificates import hypotheses, obligation
from properties.kernel.table import axioms
from properties.kernel.theorems import Theorem
from properties.logic.terms import INF, ZERO, Call, Relation, Term, conjuncts, number
from properties.models.exact import rational
from properties.models.unrolling import INDEXED, limits_of
from properties.tactics import integrals, linear, probability, problems, tails
from properties.tactics.context import (
    Context,
    NoProof,
    Prove,
    Suspect,
    arithmetic,
    attempt,
    axiom,
    by_cases,
    check_time,
    conclude,
    first,
    is_call,
    is_ground,
    opaque_parts,
    unknowns,
    with_share,
)
from properties.tactics.induction import by_induction, counters, recurrence_sign
from properties.tactics.instances import with_constant_facts
from properties.tactics.moments import moment_facts
from properties.tactics.naming import by_naming
from properties.tactics.numeric import (
    Numeric,
    by_bound,
    by_written_cases,
    ignore,
    least_value_apart,
)
from properties.tactics.patterns import triggered
from properties.tactics.sums import Indexed, Reduction
from properties.tactics.trials import is_plausible

REDUCTIONS = 60
"""How many ways to remove its sums one goal may try."""
_WRITTEN_FACTORS = 6
_DEEPEST = 12
"""How deep side conditions may nest."""
_MOST_NESTED = 3
"""How deep expansions into moments may nest."""


class Prover:
    """Calls `suspect` with each point at which the goal may fail."""

    def __init__(
        self, suspect: Suspect = ignore, effort: float = 1, order: Prove | None = None
    ) -> None:
        self._suspect, self._effort, self._order = suspect, effort, order
        self._shown: dict[tuple[Term, frozenset[Theorem]], Theorem | None] = {}
        self._active: list[Term] = []
        self._nested = 0

    def quickly(self, goal: Term, context: Context) -> Theorem:
        """For a side condition."""
        if goal in context.facts:
            return context.facts[goal]
        if (key := (goal, context.key)) not in self._shown:
            if goal in self._active or len(self._active) > _DEEPEST:
                raise NoProof
            is_plain = not is_call(goal, "and", "=>", "all")
            self._active += [goal] * is_plain
            try:
                self._shown[key] = attempt(self._by_form, goal, context, self.quickly, False)
            finally:
                self._active = self._active[: len(self._active) - is_plain]
        if (found := self._shown[key]) is None:
            raise NoProof
        return found

    def briefly(self, goal: Term, context: Context) -> Theorem:
        """The same, for the claim itself."""
        return self._by_form(goal, context, self.briefly, False, self._suspect)

    def thoroughly(self, goal: Term, context: Context) -> Theorem:
        return self._by_form(goal, context, self.thoroughly, True, self._suspect)

    def patiently(self, goal: Term, context: Context) -> Theorem:
        """For a lemma that may be hard."""
        return attempt(self.quickly, goal, context) or self._by_form(
            goal, context, self.patiently, True
        )

    def _by_form(
        self,
        goal: Term,
        context: Context,
        prove: Prove,
        thorough: bool,
        suspect: Suspect | None = None,
    ) -> Theorem:
        """A side condition or a lemma has no `suspect`: its points say nothing of the claim."""
        check_time()
        if goal in context.facts:
            return context.facts[goal]
        assert isinstance(goal, Call)
        match goal.function, goal.arguments:
            case "and" | "true", _:
                for part in conjuncts(goal):
                    context = context.knowing(prove(part, context))
                return arithmetic(goal, [context.facts[part] for part in conjuncts(goal)])
            case "=>", (premise, conclusion):
                return rules.discharge(prove(conclusion, context.given(premise)), premise)
            case "all", _:
                x = context.fresh(goal.binder.variables[0], goal)
                return rules.generalize(prove(goal.binder(x), context), x.name)
            case "or", ways if known := [
                context.facts[way] for way in ways if way in context.facts
            ]:
                return arithmetic(goal, known[:1])
            case "or", ways if not is_ground(goal):
                return arithmetic(goal, [first(*(partial(prove, way, context) for way in ways))])
            case "converges", (Call() as whole,):
                return self._convergence(whole, context)
        return self._atomic(goal, context, thorough, suspect)

    def _atomic(
        self, goal: Term, context: Context, thorough: bool, suspect: Suspect | None
    ) -> Theorem:
        numeric: Prove = Numeric(self.quickly, thorough, suspect or ignore, self._effort)
        is_order = is_call(goal, "order")
        if is_order and self._order is None:
            raise NoProof
        if suspect is not None:
            context = with_constant_facts(context, self.quickly)
        if found := attempt(context.derive, goal):
            return found
        if not is_order and "the problem" in unknowns(goal).union(
            *(unknowns(t.conclusion) for t in context.about(goal))
        ):
            ways = [partial(problems.by_instances, goal, context, thorough or suspect is not None)]
            return first(
                *ways,
                partial(
                    problems.as_expectations,
                    goal,
                    context,
                    self.patiently if thorough else self.quickly,
                ),
            )
        if suspect is None and not is_order and not is_plausible(goal, context):
            raise NoProof
        if is_order and self._order:
            numeric = partial(by_written_cases, quickly=self.quickly, prove=self._order)
        finish = partial(self._finish, numeric=numeric)
        reduced = partial(self._reduced, finish=finish, thorough=thorough)
        again = self.patiently if thorough else self.quickly
        is_opaque = bool(_opaque_in(goal, context))
        ways = [partial(finish, goal, context)] if not is_opaque or not thorough else []
        ways.insert(
            0, partial(by_bound, goal, context, self._cited(goal, context), self.quickly, again)
        )
        if is_opaque:
            ways += [partial(numeric, goal, context)] * (not goal.names)
            ways += [partial(self._by_signs, goal, context, finish)] * (
                ZERO in goal.parts and not thorough
            )
            ways += [
                partial(linear.pointwise, goal, context, self.quickly, again),
                partial(reduced, goal, context),
            ]
        is_main = thorough or suspect is not None
        if is_main and not is_order:
            plain = partial(self._finish, numeric=Numeric(self.quickly, thorough))
            # The brief search has tried the sums, so the thorough one starts with induction.
            place = 0 if thorough else len(ways)
            ways[place:place] = [
                partial(by_induction, goal, n, context, self.quickly, again, plain)
                for n in counters(goal, context)
            ]
            rest = partial(self._reduced, finish=plain, thorough=thorough)
            ways += [partial(least_value_apart, goal, context, self.quickly, rest)] * thorough
        if is_order and thorough:
            f, g, allowance, constants = goal.parts
            row = axiom("order-by-constant", f=f, g=g, L=allowance, c=constants)
            ways.append(partial(conclude, row, context, self.patiently))
        is_shared = is_main and (is_opaque or bool(goal.calls("factorial")))
        return first(*(partial(with_share, 0.6, way) if is_shared else way for way in ways))

    def _finish(self, goal: Term, context: Context, numeric: Prove) -> Theorem:
        return by_naming(goal, probability.with_supports(goal, context, self.quickly), numeric)

    def _by_signs(self, goal: Term, context: Context, finish: Prove) -> Theorem:
        """Most side conditions on sums need only that their terms are positive."""
        signs = [
            t
            for part in opaque_parts(goal)
            if part.function == "sum"
            for t in self._signs(part, context)
        ]
        if not signs:
            raise NoProof
        return finish(goal, context.knowing(*signs))

    def _cited(self, goal: Term, context: Context) -> Iterator[Theorem]:
        """What the table of axioms says of a binomial term, a sum or a probability in the goal."""
        for part in dict.fromkeys(reversed(list(goal.outside_binders()))):
            if is_call(part, "sum", "binom", "binomial_cdf"):
                rows = [
                    row
                    for name, row in triggered(part)
                    if part.calls("sum") or axioms()[name].is_theorem
                ]
                rows += _binomial_rows(part, goal) if is_call(part, "binom") else []
                yield from filter(
                    None, (attempt(conclude, row, context, self.quickly) for row in rows)
                )
            elif is_call(part, "E"):
                assert isinstance(part, Call)
                if isinstance(goal, Relation) and part in goal.ascending.right.walk():
                    yield from tails.by_complement(part, context, self.quickly)
                yield from tails.cited_bounds(part, context, self.quickly)

    def _reduced(self, goal: Term, context: Context, finish: Prove, thorough: bool) -> Theorem:
        """Say what can be said of each opaque part, one way after another, and then finish."""
        tries_left = REDUCTIONS if thorough else REDUCTIONS // 4

        def prove(
            known: Context, waiting: list[Call], settled: frozenset[Term], finish: Prove = finish
        ) -> Theorem:
            nonlocal tries_left
            waiting = [part for part in waiting if part not in settled]
            if (tries_left := tries_left - 1) < 0:
                raise NoProof
            if not waiting:
                return finish(goal, known)
            part, *later = waiting
            for reduction in self._reductions(part, known):
                new = [p for t in reduction.theorems for p in opaque_parts(t.conclusion)]
                done = settled | {part, *reduction.settled}
                if found := attempt(
                    prove, known.knowing(*reduction.theorems), [*new, *later], done, finish
                ):
                    return found
                if reduction.is_decisive:
                    raise NoProof
            if (empty := self._may_be_empty(part, known)) is not None:
                again = lambda _, case: prove(case, waiting, settled, finish)  # noqa: E731
                return by_cases(goal, known, [(empty, again), (empty.negation, again)])
            return prove(known.knowing(*self._signs(part, known)), later, settled | {part}, finish)

        parts = [
            part for part in _opaque_in(goal, context) if part.function not in ("entry", "apply")
        ]
        stated = [p for t in context.about(goal) for p in opaque_parts(t.conclusion)]
        if not parts or not any(map(_is_moment, (*parts, *stated))):
            return prove(context, parts, frozenset())
        if self._nested >= _MOST_NESTED:
            raise NoProof
        self._nested += 1
        others = [part for part in parts if not _is_moment(part)]
        brief = (
            partial(self._finish, numeric=Numeric(self.quickly, False))
            if thorough and not is_call(goal, "order")
            else finish
        )
        try:
            for known in moment_facts(goal, context, self.quickly, self.patiently, thorough):
                if found := attempt(prove, known, others, frozenset(), brief):
                    return found
            if brief is not finish and (
                found := attempt(with_share, 0.5, partial(prove, known, others, frozenset()))
            ):
                return found
        finally:
            self._nested -= 1
        parts = [
            p
            for p in parts
            if p.function in INDEXED
            and (thorough or not linear.is_free(p) or not limits_of(p)[1].names)
        ]
        if not parts:
            raise NoProof
        return prove(context, parts, frozenset())

    def _reductions(self, part: Call, context: Context) -> Iterator[Reduction]:
        with suppress(ArithmeticError):
            if part.function in INDEXED:
                yield from Indexed(part, context, self.quickly).reductions()
            elif theorems := integrals.theorems_on(part, context, self.quickly, self.patiently):
                yield Reduction(theorems, is_decisive=True)

    def _may_be_empty(self, part: Call, context: Context) -> Relation | None:
        if part.function != "sum" or INF in limits_of(part) or part.entries:
            return None
        empty = Relation(limits_of(part)[1], "<", limits_of(part)[0])
        is_known = any(attempt(self.quickly, case, context) for case in (empty, empty.negation))
        return None if is_known else empty

    def _signs(self, part: Call, context: Context) -> list[Theorem]:
        if part.function == "recurrence":
            return recurrence_sign(part, context, self.quickly)
        return (
            attempt(Indexed(part, context, self.quickly).signs) or []
            if part.function in INDEXED
            else []
        )

    def _convergence(self, whole: Call, context: Context) -> Theorem:
        goal = Call("converges", (whole,))
        if whole.function == "E":
            return probability.convergence(whole, context, self.quickly)
        if whole.function in ("sum", "prod"):
            theorems = Indexed(whole, context, self.quickly).convergence()
        else:
            theorems = integrals.theorems_on(whole, context, self.quickly, self.patiently)
        return arithmetic(goal, theorems)


def _binomial_rows(term: Term, goal: Term) -> list[Theorem]:
    n, k = term.parts
    if (count := rational(k)) is not None and 0 <= count <= _WRITTEN_FACTORS:
        return [
            axiom("binom-step", n=n, k=k, j=number(count - 1))
            if count
            else axiom("binom-of-zero", n=n, k=k)
        ]
    others = [
        other.parts for other in goal.outside_binders() if is_call(other, "binom") and other != term
    ]
    pairs = permutations(others, 2) if len(others) <= _WRITTEN_FACTORS else ()
    rows = [
        axiom("pascal", m=n, k=k, n=a[0], j=b[1]) for a, b in pairs if a[0] == b[0] and a[1] == k
    ]
    return rows + [axiom(name, n=n, k=k) for name in ("binom", "binom-between-powers")]


def _opaque_in(goal: Term, context: Context) -> list[Call]:
    """Its opaque parts, with those that an equation gives to one of its names."""
    equations = (
        f
        for f in context.facts
        if is_call(f, "==") and any(not x.parts and x.names & goal.names for x in f.parts)
    )
    return list(dict.fromkeys(part for term in (goal, *equations) for part in opaque_parts(term)))


def _is_moment(part: Call) -> bool:
    return linear.is_free(part) or (part.function in ("maximum", "minimum") and bool(part.entries))


def shows(goal: Term, *facts: Term) -> bool:
    """Whether a quick search proves that the goal has a value and holds, given the facts."""
    with suppress(ArithmeticError):
        return bool(Prover().quickly(obligation(goal), Context().given(*hypotheses(facts))))
    return False
