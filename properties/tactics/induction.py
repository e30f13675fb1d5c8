"""Prove by induction on an integer at which sums, products or recurrences end."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

from properties.kernel import rules
from properties.kernel.theorems import Theorem
from properties.logic.calculus import defined
from properties.logic.terms import (
    INF,
    Call,
    Lambda,
    Name,
    Relation,
    Term,
    call,
    conjunction,
    number,
)
from properties.models.unrolling import limits_of
from properties.tactics.algebra import Algebra
from properties.tactics.context import Context, NoProof, Prove, attempt, conclude, opaque_parts
from properties.tactics.sums import Indexed

_LARGEST_OFFSET = 3
_STEPPED = ("sum", "prod", "recurrence")


def counters(goal: Term, context: Context) -> Iterator[Name]:
    """The integers with a least value that end a binder, or stand in an index or a factorial."""
    if INF in goal.walk():
        return
    places = [limits_of(whole)[1] for whole in goal.calls(*_STEPPED)]
    places += [part.parts[-1] for part in goal.calls("entry", "factorial")]
    ranges = context.domain(
        Relation(0, "<=", sum(map(Name, sorted(goal.names & context.integers)), number(0)))
    )
    for name in sorted(goal.names & context.integers):
        if any(name in place.names for place in places) and ranges.parameters[name].low is not None:
            yield Name(name)


def by_induction(
    goal: Term, n: Name, context: Context, quickly: Prove, prove: Prove, finish: Prove
) -> Theorem:
    """Show it for each m from the least n up to n. The facts stay about n itself.

    `prove` gets the first case, and `finish` the step, in which the sums are only named.
    """
    low = number(Fraction(context.domain(Relation(n, "==", n)).parameters[n.name].low or 0))
    m, own = context.fresh("m", goal), Lambda((n.name,), goal)
    claim = Lambda((m.name,), call("=>", Relation(m, "<=", n), own(m)))
    reached = conjunction(call("integer", m), Relation(low, "<=", m))
    later = Relation(m + 1, "<=", n)
    known = context.given(reached, claim(m), later)
    known = known.knowing(conclude(known.facts[claim(m)], known, quickly))
    known = known.keeping(lambda fact: fact != claim(m) and not _is_about_the_end(fact, n))
    steps = list(_steps(conjunction(own(m), own(m + 1)), m, known, quickly))
    if not steps and not goal.calls("entry", "factorial"):
        raise NoProof
    start = Relation(low, "<=", n)
    first = context.knowing(quickly(defined(own(low)), context))
    base = rules.discharge(prove(own(low), first), start)
    known = known.knowing(*steps)
    known = known.knowing(quickly(conjunction(defined(own(m)), defined(own(m + 1))), known))
    step = rules.discharge(finish(own(m + 1), known), later)
    every = rules.generalize(rules.discharge(step, conjunction(reached, claim(m))), m.name)
    for_all = conclude(rules.induction(claim, low), context.knowing(base, every), quickly)
    return conclude(conclude(rules.instance(for_all, n), context, quickly), context, quickly)


def _is_about_the_end(fact: Term, n: Name) -> bool:
    """Such a fact would only burden the step."""
    return isinstance(fact, Relation) and any(n.name in part.names for part in opaque_parts(fact))


def _steps(both: Term, m: Name, context: Context, quickly: Prove) -> Iterator[Theorem]:
    """Equations that bring each binder back to the earliest place at which it ends."""
    algebra, ends, waiting = (
        Algebra(),
        dict[tuple[object, ...], dict[int, Call]](),
        list(opaque_parts(both)),
    )
    for whole in waiting:
        if whole.function not in _STEPPED or m.name not in whole.names:
            continue
        offset = algebra.constant(limits_of(whole)[1] - m)
        opened = (whole.function, *whole.arguments[:2], *whole.arguments[3:])
        if (
            offset is None
            or offset % 1
            or abs(offset) > _LARGEST_OFFSET
            or m.name in whole.binder.names
        ):
            raise NoProof
        if int(offset) not in ends.setdefault(opened, {}):
            ends[opened][int(offset)] = whole
            if whole.function != "recurrence":
                waiting += opaque_parts(whole.binder(limits_of(whole)[1])) if offset > 0 else []
    for uses in ends.values():
        whole = uses[min(uses)]
        with suppress(ArithmeticError):
            yield from Indexed(whole, context, quickly).signs()
        for step in range(min(uses) + 1, max(uses) + 1):
            later = Call(whole.function, (*whole.arguments[:2], m + step, *whole.arguments[3:]))
            yield Indexed(uses.get(step, later), context, quickly).last_step()


def recurrence_sign(whole: Call, context: Context, quickly: Prove) -> list[Theorem]:
    """That it stays positive, or not negative, if its first value is and each step keeps that."""
    function, first, last, initial = whole.binder, *whole.arguments[1:]
    m = context.fresh("m", whole)
    at = Lambda((m.name,), call("recurrence", function, first, m, initial))
    reached = conjunction(call("integer", m), Relation(first, "<=", m))

    def staying(operator: str) -> Theorem:
        claim = Lambda((m.name,), Relation(at(m), operator, 0))
        start = Indexed(at(first), context, quickly).by("recurrence-first", c=initial)  # type: ignore[arg-type]
        base = context.derive(claim(first), start, quickly(Relation(initial, operator, 0), context))
        known, x = context.given(reached, claim(m)), context.fresh("x", whole, m)
        keeps = conjunction(defined(function(m, x)), Relation(function(m, x), operator, 0))
        premise = Relation(x, operator, 0)
        general = rules.discharge(quickly(keeps, context.given(reached, premise)), premise)
        kept = conclude(rules.substitute(general, {x.name: at(m)}), known, quickly)
        step = Indexed(at(m + 1), known, quickly).last_step()  # type: ignore[arg-type]
        step = known.derive(claim(m + 1), step, kept)
        every = rules.generalize(rules.discharge(step, conjunction(reached, claim(m))), m.name)
        for_all = conclude(rules.induction(claim, first), context.knowing(base, every), quickly)
        return conclude(rules.instance(for_all, last), context, quickly)

    return [found] if (found := attempt(staying, ">") or attempt(staying, ">=")) else []
