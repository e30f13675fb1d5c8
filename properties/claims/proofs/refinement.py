"""Prove by z3: ask for a counterexample, and add the true lemmas that its model breaks."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import chain, combinations, islice

import sympy

from properties.claims.domains import Domain
from properties.claims.proofs.abstraction import Abstraction
from properties.claims.proofs.lemmas import LEMMAS, ORDER, PADE, TANGENT, TAYLOR
from properties.claims.proofs.solver import STEPS, Clause, solve, value_in
from properties.claims.proofs.steps import Proof
from properties.formulas.expressions import SIGNS, Call, Relation
from properties.formulas.functions import FUNCTIONS
from properties.formulas.polynomials import Term

Suspect = Callable[[dict[str, Fraction]], None]
"""A callback that receives a point at which the goal may fail."""
Pair = tuple[Term, Term]
"""u and ln u."""

ROUNDS = 14
_LEMMAS_PER_ROUND = 6
_LARGEST_LOGARITHM = 2000
_ROUNDING = 1e-12


@dataclass(frozen=True)
class _Strategy:
    """Few lemmas keep z3 fast, so each attempt draws on only some."""

    lemmas: Sequence[str]
    anchored: bool = False
    """Whether to move the lemmas from u = 1 to the model's own point."""
    focused: bool = False
    """Whether to keep to the variables that stand in the goal or an assumption."""
    rounds: int = ROUNDS


_QUICK = _Strategy(TANGENT, anchored=True, rounds=4)
_THOROUGH = (
    _Strategy(TANGENT, anchored=True, focused=True),
    _Strategy(TANGENT, anchored=True),
    _Strategy(TANGENT + PADE),
    _Strategy(TANGENT + TAYLOR),
    _Strategy(TANGENT + PADE[:2] + TAYLOR[:3], anchored=True),
)


def refute_negation(
    goal: Relation, domain: Domain, suspect: Suspect, *, thorough: bool
) -> Proof | None:
    """Why the goal holds wherever it is defined."""
    abstraction = Abstraction(domain)
    abstraction.assume(goal.negation, "negated-goal")
    if thorough:
        _take_logarithms_of_roots(abstraction)
    for strategy in _THOROUGH if thorough else (_QUICK,):
        refinement = _Refinement(abstraction, strategy)
        if refinement.run(suspect):
            queries = (*abstraction.queries, abstraction.query(*refinement.added))
            return Proof(_method(abstraction, goal), goal, queries=queries)
        if not abstraction.logarithms:
            break
    if abstraction.integers:
        query = abstraction.query(integers=abstraction.integers)
        whole = solve(query.clauses, query.integers, STEPS // 3, nlsat=False)
        if whole.model:
            suspect(_point(abstraction, whole.model))
        if whole.contradictory:
            return Proof("z3, over the integers", goal, queries=(*abstraction.queries, query))
    return None


def _method(abstraction: Abstraction, goal: Relation) -> str:
    called = dict.fromkeys(part.function for part in goal.walk() if isinstance(part, Call))
    topics = [name for name in called if name in FUNCTIONS and FUNCTIONS[name].lemmas]
    topics += ["ln", "exp"] if abstraction.logarithms else []
    return f"z3, with lemmas on {' and '.join(topics)}" if topics else "z3"


def _point(abstraction: Abstraction, model: dict[str, Fraction]) -> dict[str, Fraction]:
    return {name: model.get(v.name, Fraction(1)) for name, v in abstraction.parameters.items()}


def _take_logarithms_of_roots(abstraction: Abstraction) -> None:
    under_logarithms = {s for u in abstraction.logarithms for s in u.free_symbols}
    for root, (base, _) in list(abstraction.roots.items()):
        if base.free_symbols & under_logarithms and abstraction.sign(root) > 0:
            abstraction.ln(root)


class _Refinement:
    def __init__(self, abstraction: Abstraction, strategy: _Strategy) -> None:
        self.abstraction, self.strategy, self.lemmas = abstraction, strategy, strategy.lemmas
        # The goal's pairs come last in the abstraction, and matter most.
        self.pairs = [pair for pair in reversed(abstraction.logarithms.items()) if pair[0] != 1]
        if strategy.focused:
            stated = abstraction.stated
            self.pairs = [(u, L) for u, L in self.pairs if set() < (u + L).free_symbols <= stated]
        self.added: list[Clause] = []
        self.model: dict[str, Fraction] = {}

    def run(self, suspect: Suspect) -> bool:
        for _ in range(self.strategy.rounds):
            answer = solve([*self.abstraction.facts, *self.added])
            if answer.model is None:
                return answer.contradictory
            self.model = answer.model
            suspect(_point(self.abstraction, self.model))
            broken = next(filter(None, map(self._new, self._tiers())), None)
            if not broken:
                break
            self.added += broken
        return False

    def _new(self, clauses: Iterator[Clause]) -> list[Clause]:
        return list(islice((c for c in clauses if c not in self.added), _LEMMAS_PER_ROUND))

    def _tiers(self) -> Iterator[Iterator[Clause]]:
        """Broken lemmas, the cheapest kinds first."""
        pairs = self.pairs
        single = [(u, L) for u, L in pairs if not u.is_Rational]
        joint = [
            (u * v**sign, L + sign * M)
            for sign in (-1, 1)
            for (u, L), (v, M) in combinations(pairs, 2)
            if not (u * v**sign).is_Rational
        ]
        joint = [pair for pair in joint if pair[0] not in self.abstraction.logarithms]
        yield self._breaks(single, TANGENT)
        yield self._breaks(joint, ORDER)
        yield (clause for clause in self.abstraction.spare_facts if self._is_broken(clause))
        yield self._breaks(single, self.lemmas)
        if self.strategy.anchored:
            yield self._fractions()
        yield self._breaks(joint, self.lemmas)
        if self.strategy.anchored:
            yield chain(
                islice(self._breaks(self._anchored(joint), ORDER), _LEMMAS_PER_ROUND // 2),
                self._breaks(
                    self._anchored(
                        joint + single if self.strategy.focused else single + joint, near=True
                    ),
                    (*self.lemmas, *ORDER),
                ),
            )
        yield self._fractions()

    def _is_broken(self, clause: Clause) -> bool:
        values = [(value_in(self.model, term), operator) for term, operator in clause]
        return all(value is not None for value, _ in values) and _fails(tuple(values))

    def _valued(self, pairs: Iterable[Pair]) -> Iterator[tuple[Term, Term, Fraction, Fraction]]:
        for u, L in pairs:
            x, y = value_in(self.model, u), value_in(self.model, L)
            if x is not None and y is not None and x > 0:
                yield u, L, x, y

    def _breaks(self, pairs: Iterable[Pair], lemmas: Sequence[str]) -> Iterator[Clause]:
        """For each pair, the first lemma that the model breaks."""
        for u, L, x, y in self._valued(pairs):
            broken = (
                (name, LEMMAS[name](u**sign, sign * L))
                for name in lemmas
                for sign in (1, -1)
                if _fails(LEMMAS[name](x**sign, sign * y))
            )
            for name, clause in islice((pair for pair in broken if pair[1] not in self.added), 1):
                self.abstraction.sources[clause] = name
                yield clause

    def _fractions(self) -> Iterator[Clause]:
        """Cut away a value that is not an integer but must be."""
        integers = self.abstraction.integers
        for term in (*(a - b for a, b in combinations(integers, 2)), *integers):
            value = value_in(self.model, term)
            if value is not None and value.denominator > 1 and (term.is_Symbol or abs(value) < 2):
                clause = (term - math.floor(value), "<="), (term - math.ceil(value), ">=")
                self.abstraction.sources[clause] = "integer"
                yield clause

    def _anchored(self, pairs: list[Pair], *, near: bool = False) -> Iterator[Pair]:
        """u/a and L − ln a, for a simple a between the model's u and its exp(L), or near them."""
        for u, L, x, y in self._valued(pairs):
            if abs(y) > _LARGEST_LOGARITHM:
                continue
            low, high = sorted((math.log(x.numerator) - math.log(x.denominator), float(y)))
            ranges = [(low, low), (high, high)] if near else [(low - _ROUNDING, high + _ROUNDING)]
            for ends in ranges if high - low > _ROUNDING else ():
                anchor = sympy.Rational(_smooth_between(*ends))
                yield u / anchor, L - self.abstraction.ln(anchor)


def _fails(clause: Clause) -> bool:
    return not any((value > 0) - (value < 0) in SIGNS[operator] for value, operator in clause)


def _smooth_between(low: float, high: float) -> Fraction:
    """The simplest 2ᵃ·3ᵇ with a logarithm in the range, or else the nearest."""
    nearest = round(min(max(low, 0), high) / math.log(2))
    powers = [(nearest + a, b) for b in (0, 1, -1, 2, -2) for a in sorted(range(-4, 5), key=abs)]
    logarithms = {(a, b): a * math.log(2) + b * math.log(3) for a, b in powers}
    a, b = min(powers, key=lambda p: max(low - logarithms[p], logarithms[p] - high, 0))
    return Fraction(2) ** a * Fraction(3) ** b
