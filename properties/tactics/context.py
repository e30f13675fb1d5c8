"""What is known at one place in a proof, and the plainest ways to use it."""

import time
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import count
from typing import Protocol, TypeVar

from properties.kernel import rules
from properties.kernel.solver import Satisfiable
from properties.kernel.theorems import Rejected, Theorem
from properties.logic.ranges import Range, ranges_in
from properties.logic.symbols import BINDERS, FIELD, SYMBOLS
from properties.logic.terms import (
    APPLICATIONS,
    Call,
    Lambda,
    Name,
    Relation,
    Term,
    conjuncts,
    number,
)
from properties.models.domains import Domain

FEW_STEPS, STEPS = 20_000, 300_000
"""z3's work on a side condition, and on a goal."""
Found = TypeVar("Found")
Suspect = Callable[[dict[str, Fraction]], None]
"""A callback that receives a point at which the goal may fail."""
_deadline: ContextVar[float] = ContextVar("deadline", default=float("inf"))


class NoProof(ArithmeticError):
    """A tactic found no proof. That says nothing about the goal."""


class OutOfTime(Exception):
    """The search for a proof has used its time. No tactic catches this."""


class Prove(Protocol):
    def __call__(self, goal: Term, context: "Context", /) -> Theorem:
        """A theorem that concludes the goal from the context. Raises ArithmeticError if none."""


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """In CPU time, so that a busy machine proves as much as an idle one."""
    token = _deadline.set(min(_deadline.get(), time.process_time() + seconds))
    try:
        yield
    finally:
        _deadline.reset(token)


def check_time() -> None:
    if time.process_time() > _deadline.get():
        raise OutOfTime


def with_share(share: float, tactic: Callable[[], Theorem]) -> Theorem:
    """Give a tactic a share of the time that is left, so that it cannot starve the next."""
    with suppress(OutOfTime), time_limit(share * (_deadline.get() - time.process_time())):
        return tactic()
    check_time()
    raise NoProof


def attempt(tactic: Callable[..., Found], *arguments: object) -> Found | None:
    with suppress(ArithmeticError):
        return tactic(*arguments)
    return None


def first(*tactics: Callable[[], Theorem]) -> Theorem:
    """The theorem of the first tactic that succeeds."""
    for tactic in tactics:
        if found := attempt(tactic):
            return found
    raise NoProof


def arithmetic(goal: Term, premises: Sequence[Theorem], steps: int = FEW_STEPS) -> Theorem:
    check_time()
    try:
        return rules.arithmetic(goal, premises, "reals", steps)
    except Satisfiable:
        raise
    except Rejected:
        return rules.arithmetic(goal, premises, "cases", steps)


def axiom(name: str, /, **values: Term | int) -> Theorem:
    return rules.axiom(
        name, {k: v if isinstance(v, Term) else number(v) for k, v in values.items()}
    )


def is_call(term: Term, *functions: str) -> bool:
    return isinstance(term, Call) and term.function in functions


def is_opaque(term: Term) -> bool:
    """Whether it is a number with no formula: a sum, say, or the value of an unknown function."""
    if not isinstance(term, Call):
        return False
    symbol = SYMBOLS.get(term.function)
    return symbol is None or symbol.is_opaque or term.function in (*BINDERS, *APPLICATIONS)


def opaque_parts(term: Term) -> Iterator[Call]:
    """The outermost ones."""
    if isinstance(term, Call) and is_opaque(term):
        yield term
    elif not isinstance(term, Lambda) and not is_call(term, "converges"):
        for part in term.parts:
            yield from opaque_parts(part)


@lru_cache(maxsize=50_000)
def unknowns(term: Term) -> frozenset[Hashable]:
    """Its names, and for each opaque part the function or the summand that it is a value of."""
    if is_call(term, *FIELD):
        return frozenset(["the problem", *term.names])
    if isinstance(term, Call) and is_opaque(term) and term.parts:
        inner = term.parts[1:] if term.function in APPLICATIONS else ()
        return frozenset([(term.function, term.parts[0])]).union(*map(unknowns, inner))
    return (
        frozenset(term.names)
        if isinstance(term, Name)
        else frozenset().union(*map(unknowns, term.parts))
    )


def is_ground(proposition: Term) -> bool:
    """Whether it only compares numbers, with no quantifier."""
    if is_call(proposition, "and", "or", "not", "=>"):
        return all(map(is_ground, proposition.parts))
    return isinstance(proposition, Relation) or is_call(
        proposition, "integer", "true", "false", *FIELD
    )


class Context:
    """Some theorems, each under its conclusion. None of these is a conjunction."""

    def __init__(self, facts: Mapping[Term, Theorem] | None = None) -> None:
        self.facts = facts or {}

    def given(self, *propositions: Term) -> "Context":
        parts = (part for whole in propositions for part in conjuncts(whole))
        return self.knowing(*(rules.assume(part) for part in parts if part not in self.facts))

    def knowing(self, *theorems: Theorem) -> "Context":
        facts = dict(self.facts)
        for theorem in theorems:
            for part in (part for part in conjuncts(theorem.conclusion) if part not in facts):
                facts[part] = theorem if part == theorem.conclusion else arithmetic(part, [theorem])
        return Context(facts)

    def keeping(self, is_kept: Callable[[Term], bool]) -> "Context":
        return Context({fact: theorem for fact, theorem in self.facts.items() if is_kept(fact)})

    @cached_property
    def key(self) -> frozenset[Theorem]:
        return frozenset(self.facts.values())

    @cached_property
    def names(self) -> frozenset[str]:
        """Also those of the hypotheses, which a new name must avoid."""
        terms = (
            t for theorem in self.facts.values() for t in (*theorem.hypotheses, theorem.conclusion)
        )
        return frozenset().union(*(term.names for term in terms))

    def fresh(self, stem: str, *terms: Term) -> Name:
        taken = self.names.union(*(term.names for term in terms))
        candidates = (f"{stem}{n or ''}" for n in count())
        return Name(next(name for name in candidates if name not in taken))

    @cached_property
    def ground(self) -> list[Theorem]:
        return [theorem for fact, theorem in self.facts.items() if is_ground(fact)]

    @cached_property
    def integers(self) -> frozenset[str]:
        return frozenset(name for name, span in ranges_in(self.facts).items() if span.integer)

    def about(self, *goals: Term) -> list[Theorem]:
        """The ground facts that a chain of shared unknowns ties to some goals."""
        known, size = frozenset[Hashable]().union(*map(unknowns, goals)), -1
        while len(known) > size:
            size = len(known)
            known = known.union(
                *(own for t in self.ground if (own := unknowns(t.conclusion)) & known)
            )
        return [t for t in self.ground if not known or unknowns(t.conclusion) <= known]

    def domain(self, goal: Term) -> Domain:
        """What the facts about a goal's names say, as far as they are plain comparisons."""
        facts = [t.conclusion for t in self.about(goal) if not any(opaque_parts(t.conclusion))]
        names = sorted(goal.names.union(*(fact.names for fact in facts)))
        ranges = {name: Range(integer=name in self.integers) for name in names}
        return Domain(ranges).given(*(fact for fact in facts if isinstance(fact, Relation)))

    def derive(self, goal: Term, *theorems: Theorem) -> Theorem:
        """By arithmetic alone, from these theorems and as few facts as may be."""
        if goal in self.facts:
            return self.facts[goal]
        terms = [goal, *(theorem.conclusion for theorem in theorems)]
        known = frozenset[Hashable]().union(*map(unknowns, terms))
        near = [t for t in self.ground if unknowns(t.conclusion) <= known]
        tried: list[list[Theorem]] = []
        for facts in ([] if theorems else near, near, self.about(*terms)):
            if facts not in tried:
                tried.append(facts)
                if found := attempt(arithmetic, goal, [*theorems, *facts]):
                    return found
        raise NoProof


def conclude(conditional: Theorem, context: Context, prove: Prove) -> Theorem:
    """The conclusion of an implication, once its condition is proved, or any other theorem."""
    if not is_call(conditional.conclusion, "=>"):
        return conditional
    return rules.modus_ponens(conditional, [prove(conditional.conclusion.parts[0], context)])


def by_cases(goal: Term, context: Context, cases: Iterable[tuple[Term, Prove]]) -> Theorem:
    """Prove the goal in each case, and then that the cases leave nothing out."""
    proofs = [rules.discharge(prove(goal, context.given(case)), case) for case, prove in cases]
    some = Call("or", tuple(proof.conclusion.parts[0] for proof in proofs))
    covered = attempt(context.derive, some) or rules.arithmetic(
        some, context.about(some), "integers", STEPS
    )
    return rules.arithmetic(goal, [covered, *proofs], "cases", STEPS)
