"""Prove by z3: ask for a counterexample, and add the true lemmas that its model breaks."""

import math
import operator
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, cached_property
from itertools import chain, combinations, islice
from typing import Any

import z3
from flint import fmpq

from properties.kernel import rules
from properties.kernel.solver import MOST_UNKNOWNS, Satisfiable
from properties.kernel.table import axioms
from properties.kernel.theorems import Theorem
from properties.logic.intervals import bounds
from properties.logic.terms import Call, Name, Number, Relation, Term, call, number
from properties.models.exact import enclose
from properties.models.polynomials import FIELD
from properties.tactics.abstraction import Abstraction
from properties.tactics.algebra import fraction
from properties.tactics.context import STEPS, NoProof, Suspect, attempt, axiom, check_time, is_call
from properties.tactics.pairs import Pair

ORDER, TANGENT = ("sign-of-ln",), ("tangent",)
PADE = ("pade-1-1", "pade-2-1", "pade-2-2", "pade-3-2")
TAYLOR = (
    "taylor-2-above",
    "taylor-2-below",
    "taylor-3",
    "taylor-sinh",
    "taylor-4-below",
    "taylor-5",
)
ROUNDS = 14
_LEMMAS_PER_ROUND = 6
_LARGEST_LOGARITHM = 2000
_ROUNDING = 1e-12
_OPERATIONS: dict[str, Any] = (
    FIELD
    | {"^": pow, "and": lambda *x: all(x), "or": lambda *x: any(x)}
    | {
        **{"<": operator.lt, "<=": operator.le, "==": operator.eq},
        **{">": operator.gt, ">=": operator.ge, "!=": operator.ne},
    }
)


@dataclass(frozen=True)
class _Strategy:
    """Few lemmas keep z3 fast, so each attempt draws on only some."""

    lemmas: Sequence[str]
    anchored: bool = False
    """Whether to move the lemmas from u = 1 to the model's own point."""
    focused: bool = False
    """Whether to keep to the unknowns that stand in the goal or an assumption."""
    rounds: int = ROUNDS
    of_sums: bool = False
    """Whether to bound only the logarithms of sums, each divided by one of its own names."""


_QUICK = _Strategy(TANGENT, anchored=True, rounds=4)
_THOROUGH = (
    _Strategy(TANGENT, anchored=True, focused=True),
    _Strategy(TANGENT, anchored=True),
    _Strategy(TANGENT, anchored=True, of_sums=True),
    _Strategy(TANGENT + PADE),
    _Strategy(TANGENT + TAYLOR),
    _Strategy(TANGENT + PADE[:2] + TAYLOR[:3], anchored=True),
)


def by_refinement(
    goal: Term, abstraction: Abstraction, suspect: Suspect, thorough: bool
) -> Theorem:
    if thorough:
        _take_more_logarithms(goal, abstraction)
    for strategy in _THOROUGH if thorough else (_QUICK,):
        if found := attempt(_Refinement(abstraction, strategy).run, goal, suspect):
            return found
        if not abstraction.pairs:
            break
    if abstraction.roots and not abstraction.pairs:
        # z3's other method may see through several roots where the first does not.
        with suppress(ArithmeticError):
            return rules.arithmetic(goal, abstraction.premises, "cases", STEPS)
    if not abstraction.integers and not abstraction.algebra.booleans:
        raise NoProof
    try:
        return rules.arithmetic(goal, abstraction.premises, "integers", STEPS // 3)
    except Satisfiable as found:
        suspect(Model(found).point)
        raise


def _take_more_logarithms(goal: Term, abstraction: Abstraction) -> None:
    """Of the roots and the products whose parts have logarithms already."""
    names = {name for pair in abstraction.pairs.values() for name in pair.value.names}
    products = [
        side
        for side in goal.parts
        if is_call(side, "*") and side.names <= names and not side.calls("+", "-")
    ]
    for part in [
        *(r for r, (base, _) in abstraction.roots.items() if base.names & names),
        *products,
    ]:
        attempt(abstraction.pair_of, part)


class Model:
    """The values that z3 gave to the unknowns."""

    def __init__(self, found: Satisfiable) -> None:
        self._translation = found.translation
        self._pairs: dict[Pair, tuple[Any, Any]] = {}
        given = {
            d.name(): found.model.eval(d(), True) for d in found.model.decls() if not d.arity()
        }
        self._values = [
            _number(given.get(f"v{place}", given.get(f"i{place}")))
            for place in range(len(found.translation.unknowns))
        ]

    @property
    def point(self) -> dict[str, Fraction]:
        pairs = zip(self._translation.unknowns, self._values, strict=False)
        return {u.name: fraction(x) for u, x in pairs if isinstance(u, Name)}

    def value(self, term: Term) -> Fraction:
        """Raises ArithmeticError if it has none."""
        quotient = self._translation.value(term)
        for unknown in self._translation.unknowns[len(self._values) :]:
            value = 1.0 if unknown.names else enclose(unknown, {})
            self._values.append(_number(1 if isinstance(value, float) else bounds(value)[0]))
        values = self._values + [fmpq(0)] * (MOST_UNKNOWNS - len(self._values))
        return fraction(quotient.top(*values) / quotient.bottom(*values))

    def of_pair(self, pair: Pair) -> tuple[Any, Any]:
        """Its value and its logarithm, as flint's fast fractions."""
        if pair not in self._pairs and pair.parents:
            (u, x), (v, y) = map(self.of_pair, pair.parents)
            self._pairs[pair] = (u * v, x + y) if is_call(pair.value, "*") else (u / v, x - y)
        elif pair not in self._pairs:
            self._pairs[pair] = _number(self.value(pair.value)), _number(self.value(pair.logarithm))
        return self._pairs[pair]

    def breaks(self, proposition: Term) -> bool:
        with suppress(ArithmeticError):
            return not _holds(proposition, self.value)
        return False


def _number(value: Any) -> Any:
    if isinstance(value, z3.AlgebraicNumRef):
        value = value.approx(25)
    if isinstance(value, z3.ExprRef):
        is_number = z3.is_rational_value(value) or z3.is_int_value(value)
        value = Fraction(value.as_string()) if is_number else None
    return fmpq(*Fraction(1 if value is None else value).as_integer_ratio())


def _holds(proposition: Term, value: Callable[[Term], Fraction]) -> bool:
    if isinstance(proposition, Relation):
        gap = value(proposition.left - proposition.right)
        return proposition.admits((gap > 0) - (gap < 0))
    match proposition:
        case Call("and" | "or" as connective, parts):
            return (all if connective == "and" else any)(_holds(part, value) for part in parts)
        case Call("=>", (premise, conclusion)):
            return not _holds(premise, value) or _holds(conclusion, value)
    raise NoProof


@cache
def _compiled(term: Term) -> Callable[[Any, Any], Any]:
    """A part of a lemma as a function of u and L. It is evaluated at each pair in each round."""
    if isinstance(term, Name):
        return (lambda u, _: u) if term.name == "u" else (lambda _, logarithm: logarithm)
    if isinstance(term, Number):
        return lambda *_: int(term.value)
    assert isinstance(term, Call)
    parts, function = [*map(_compiled, term.parts)], _OPERATIONS[term.function]
    return lambda u, logarithm: function(*(part(u, logarithm) for part in parts))


class _Refinement:
    def __init__(self, abstraction: Abstraction, strategy: _Strategy) -> None:
        self.abstraction, self.strategy, self.lemmas = abstraction, strategy, strategy.lemmas
        # The goal's pairs come last in the abstraction, and matter most.
        self.pairs = [p for p in reversed(abstraction.pairs.values()) if self._constant(p) != 1]
        if strategy.focused:
            sides = (s for p in abstraction.stated if isinstance(p, Relation) for s in p.parts)
            stated = {place for side in sides for place in self._unknowns(side)}
            own = [(p, self._unknowns(p.value) | self._unknowns(p.logarithm)) for p in self.pairs]
            self.pairs = [pair for pair, unknowns in own if set() < unknowns <= stated]
        self.added: dict[Term, Theorem] = {}

    def _constant(self, pair: Pair) -> Fraction | None:
        return self.abstraction.algebra.constant(pair.value)

    def _unknowns(self, term: Term) -> set[int]:
        if is_call(term, "inf") or (is_call(term, "neg") and is_call(term.parts[0], "inf")):
            return set()
        value = self.abstraction.algebra.value(term)
        return {at for at, n in enumerate((value.top * value.bottom).degrees()) if n > 0}

    def run(self, goal: Term, suspect: Suspect) -> Theorem:
        for _ in range(self.strategy.rounds):
            check_time()
            premises = [*self.abstraction.premises, *self.added.values()]
            try:
                return rules.arithmetic(goal, premises, "reals", STEPS)
            except Satisfiable as found:
                self.model = Model(found)
            suspect(self.model.point)
            broken = next(filter(None, map(self._new, self._tiers())), None)
            if not broken:
                break
            self.added |= {lemma.conclusion: lemma for lemma in broken}
        raise NoProof

    @cached_property
    def _joint(self) -> list[Pair]:
        both, algebra = list(combinations(self.pairs, 2)), self.abstraction.algebra
        joint = [*(one / other for one, other in both), *(one * other for one, other in both)]
        joint = [pair for pair in joint if self._constant(pair) is None]
        return [pair for pair in joint if algebra.key(pair.value) not in self.abstraction.pairs]

    def _new(self, lemmas: Iterator[Theorem]) -> list[Theorem]:
        return list(
            islice((x for x in lemmas if x.conclusion not in self.added), _LEMMAS_PER_ROUND)
        )

    def _tiers(self) -> Iterator[Iterator[Theorem]]:
        """Broken lemmas, the cheapest kinds first."""
        abstraction, anchored = self.abstraction, self.strategy.anchored
        single = [pair for pair in self.pairs if self._constant(pair) is None]
        if self.strategy.of_sums:
            sums = [pair for pair in single if is_call(pair.value, "+", "-")]
            names = [pair for pair in single if isinstance(pair.value, Name)]
            ratios = [s / n for s in sums for n in names if n.value.names < s.value.names]
            yield self._breaks(self._anchored(ratios + sums, True), TANGENT)
            return
        yield self._breaks(single, TANGENT)
        joint = self._joint
        yield self._breaks(joint, ORDER)
        yield (fact for fact in abstraction.spare_facts if self.model.breaks(fact.conclusion))
        yield self._breaks(single, self.lemmas)
        if anchored:
            yield self._fractions()
        yield self._breaks(joint, self.lemmas)
        if anchored:
            near = self._anchored(joint + single if self.strategy.focused else single + joint, True)
            yield chain(
                islice(self._breaks(self._anchored(joint, False), ORDER), _LEMMAS_PER_ROUND // 2),
                self._breaks(near, (*self.lemmas, *ORDER)),
            )
        yield self._fractions()

    def _valued(self, pairs: Iterable[Pair]) -> Iterator[tuple[Pair, Any, Any]]:
        for pair in pairs:
            if (values := attempt(self.model.of_pair, pair)) and values[0] > 0:
                yield pair, *values

    def _breaks(self, pairs: Iterable[Pair], names: Sequence[str]) -> Iterator[Theorem]:
        """For each pair, the first lemma that the model breaks, at u or at 1/u."""
        for pair, u, logarithm in self._valued(pairs):
            broken = (
                (pair**sign).lemma(name)
                for name in names
                for sign in (1, -1)
                if _fails(name, u**sign, sign * logarithm)
            )
            yield from islice((lemma for lemma in broken if lemma.conclusion not in self.added), 1)

    def _fractions(self) -> Iterator[Theorem]:
        """Cut away a value that is not an integer but must be."""
        integers = self.abstraction.integers
        for term in (*(a - b for a, b in combinations(integers, 2)), *integers):
            value = self.model.value(term)
            if value.denominator > 1 and (term in integers or abs(value) < 2):
                row = axiom("integer-gap", m=term, n=math.floor(value))
                known = [call("integer", x) for x in (term, number(math.floor(value)))]
                yield rules.modus_ponens(row, [*map(self.abstraction.follows, known)])

    def _anchored(self, pairs: list[Pair], near: bool) -> Iterator[Pair]:
        """u/a and L − ln a, for a simple a between the model's u and its exp(L), or near them."""
        for pair, u, logarithm in self._valued(pairs):
            if abs(logarithm) > _LARGEST_LOGARITHM:
                continue
            low, high = sorted(
                (math.log(int(u.p)) - math.log(int(u.q)), float(fraction(logarithm)))
            )
            ranges = [(low, low), (high, high)] if near else [(low - _ROUNDING, high + _ROUNDING)]
            for ends in ranges if high - low > _ROUNDING else ():
                yield pair / self.abstraction.pair_of(number(_smooth_between(*ends)))


def _fails(lemma: str, u: Any, logarithm: Any) -> bool:
    return not _compiled(axioms()[lemma].statement.parts[1])(u, logarithm)


def _smooth_between(low: float, high: float) -> Fraction:
    """The simplest 2ᵃ·3ᵇ with a logarithm in the range, or else the nearest."""
    nearest = round(min(max(low, 0), high) / math.log(2))
    powers = [(nearest + a, b) for b in (0, 1, -1, 2, -2) for a in sorted(range(-4, 5), key=abs)]
    logarithms = {(a, b): a * math.log(2) + b * math.log(3) for a, b in powers}
    a, b = min(powers, key=lambda p: max(low - logarithms[p], logarithms[p] - high, 0))
    return Fraction(2) ** a * Fraction(3) ** b
