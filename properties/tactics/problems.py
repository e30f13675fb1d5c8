"""Prove a claim about hypotheses and sets, from the axioms at the terms that occur."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations, permutations

from properties.kernel import rules
from properties.kernel.theorems import Theorem
from properties.logic.problems import largest
from properties.logic.symbols import FIELD
from properties.logic.terms import Call, Name, Term, call, unused
from properties.tactics.abstraction import Abstraction
from properties.tactics.context import (
    STEPS,
    Context,
    NoProof,
    Prove,
    attempt,
    axiom,
    check_time,
    is_call,
)
from properties.tactics.naming import by_equations
from properties.tactics.numeric import ignore
from properties.tactics.patterns import triggered
from properties.tactics.refinement import by_refinement

ROUNDS, MOST_FACTS = 7, 900
_PROBABILITIES = ("err", "rho", "mass", "chance")


def by_instances(goal: Term, context: Context, thorough: bool) -> Theorem:
    """First with the axioms that bring in few new terms, and then with the rest."""
    for is_wide in (False, True)[: 1 + thorough]:
        if found := attempt(
            _saturated, goal, context, is_wide, ROUNDS if thorough or not is_wide else 3
        ):
            return found
    raise NoProof


def _saturated(goal: Term, context: Context, is_wide: bool, rounds: int) -> Theorem:
    facts = {theorem.conclusion: theorem for theorem in context.ground}
    stated = _atoms(goal, *facts)
    seen: list[Call] = []
    new = stated
    for _ in range(rounds):
        check_time()
        found: list[Theorem] = []
        for atom in new:
            found += _about(atom, seen, stated, is_wide)
            seen.append(atom)
        found = [theorem for theorem in found if theorem.conclusion not in facts]
        facts |= {theorem.conclusion: theorem for theorem in found}
        if not found or len(facts) > MOST_FACTS:
            break
        if proof := attempt(_by_arithmetic, goal, list(facts.values())):
            return proof
        new = [
            atom for atom in _atoms(*(theorem.conclusion for theorem in found)) if atom not in seen
        ]
    raise NoProof


def _atoms(*terms: Term) -> list[Call]:
    parts = (part for term in terms for part in term.outside_binders())
    return list(
        dict.fromkeys(part for part in parts if isinstance(part, Call) and part.function in FIELD)
    )


def _by_arithmetic(goal: Term, facts: list[Theorem]) -> Theorem:
    """Only the facts with a function such as max or ln need the lemmas on it."""
    hard = [fact for fact in facts if _has_functions(fact.conclusion)]
    if not hard and not _has_functions(goal):
        return rules.arithmetic(goal, facts, "cases", STEPS)
    abstraction = Abstraction(Context({fact.conclusion: fact for fact in facts}), goal)
    with suppress(ArithmeticError):
        return rules.arithmetic(goal, abstraction.premises, "cases", STEPS)
    if not abstraction.pairs:
        raise NoProof
    return by_refinement(goal, abstraction, ignore, False)


def _has_functions(term: Term) -> bool:
    return any(
        is_call(part, "min", "max", "abs", "ln", "log2", "exp", "sqrt", "^", "indicator", "ceil")
        for part in term.outside_binders()
    )


def _about(atom: Call, seen: list[Call], stated: list[Call], is_wide: bool) -> Iterator[Theorem]:
    """The instances that a new atom calls for, alone or with those before it."""
    is_stated = atom in stated
    for _, instance in triggered(atom, seen):
        yield instance
    if atom.function in ("in", "says"):
        yield from filter(None, [attempt(rules.definition, atom)])
    for whole, membership in ((a, b) for other in seen for a, b in ((atom, other), (other, atom))):
        if (
            whole.function == "largest"
            and membership.function == "in"
            and membership.parts[1] == whole.parts[1]
        ):
            yield axiom("largest-is-above", F=whole.binder, S=whole.parts[1], h=membership.parts[0])
        if (
            whole.function == "theta_of"
            and membership.function == "mass"
            and is_call(membership.parts[0], "DIS")
        ):
            yield from _in_a_ball(whole, membership.parts[0].parts[0])
    if atom.function == "largest":
        yield axiom("largest-is-attained", F=atom.binder, S=atom.parts[1])
        yield from [
            axiom("largest-is-above", F=atom.binder, S=atom.parts[1], h=h)
            for h in _hypotheses(seen)
        ] * is_stated
    if atom.function == "theta_of":
        h, floor = atom.arguments
        yield from [axiom("theta-is-above", h=h, a=floor, r=floor)] * bool(floor.names)
        yield from [axiom("theta-is-attained", h=h, a=floor)] * is_wide
        for distance in (other for other in stated if other.function == "rho" and is_wide):
            yield axiom("theta-is-above", h=h, a=floor, r=distance)
            yield axiom(
                "region-holds-distance",
                S=call("B", h, distance),
                h=distance.parts[0],
                g=distance.parts[1],
            )
    if is_wide and is_stated and atom.function == "mass":
        yield axiom("mass", S=atom.parts[0])
        regions = [other.parts[0] for other in stated if other.function == "mass" and other != atom]
        for pair in combinations(regions[:4], 2):
            yield axiom("mass-is-subadditive", R=atom.parts[0], S=pair[0], T=pair[1])
    if is_wide and atom.function in ("mass", "err"):
        for one, other in (
            pair
            for own in seen
            if own.function == atom.function
            for pair in permutations((atom, own))
        ):
            if atom.function == "err" and (one in stated or other in stated):
                yield axiom("errors-are-near", h=one.parts[0], g=other.parts[0])
            elif atom.function == "mass" and not all(
                is_call(x.parts[0], "DIS") and is_call(x.parts[0].parts[0], "B")
                for x in (one, other)
            ):
                yield axiom("mass-is-monotone", S=one.parts[0], T=other.parts[0])


def _hypotheses(atoms: list[Call]) -> list[Term]:
    return list(
        dict.fromkeys(
            atom.parts[0] for atom in atoms if atom.function in ("err", "theta_of", "rho")
        )
    )


def _in_a_ball(theta: Call, members: Term) -> Iterator[Theorem]:
    """A set lies in the ball of its own radius, where θ bounds the region."""
    center, floor = theta.arguments
    if not (
        is_call(members, "B")
        and (
            members.parts[0] == center
            or members.parts[1].calls("largest", "theta_radius", "sigma_radius")
        )
    ):
        h = Name(unused("h", center.names))
        radius = largest(h, call("rho", center, h), members)
        yield axiom("theta-is-above", h=center, a=floor, r=radius)
        yield axiom("region-of-nothing", S=members)


def as_expectations(goal: Term, context: Context, prove: Prove) -> Theorem:
    """For a goal about an event on X and Y: write each probability as the mean of an indicator."""
    if not goal.calls("chance"):
        raise NoProof
    parts = [
        atom
        for atom in _atoms(goal, *(t.conclusion for t in context.ground))
        if atom.function in _PROBABILITIES
    ]
    return by_equations(goal, context.knowing(*map(rules.definition, parts)), prove)
