"""Audit a claim with explicit constants: search, try to prove, then search further."""

from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from itertools import islice, product
from random import Random

import numpy as np

from properties.claims.claim import Claim, Context
from properties.claims.numbers.descent import tight_points
from properties.claims.numbers.judge import FINAL_PRECISIONS, Counterexample, Judge, is_slow
from properties.claims.numbers.margins import SIZES, may_run_out
from properties.claims.orders.directions import (
    Direction,
    candidates,
    follow,
    single_moves,
    starting_points,
)
from properties.claims.orders.exponentials import log_ratio
from properties.claims.proofs.proving import Proof, Proving
from properties.core.errors import InputError
from properties.core.results import Json, Result, Verdict
from properties.core.seeds import derive_seed
from properties.core.witnesses import make_witness
from properties.kernel.solver import start_afresh
from properties.logic.calculus import defined
from properties.logic.intervals import Imprecise, bounds, signs, to_float
from properties.logic.sorts import has_sort
from properties.logic.symbols import NUMBER
from properties.logic.terms import PI, ZERO, E, Relation, Term
from properties.models.exact import PRECISIONS, decide, enclose, rational, show
from properties.models.floats import approximate, slack
from properties.models.points import Constants, Point, as_constants, describe, written
from properties.models.sampling import DECADES, degenerate_points, samples
from properties.models.series import eventual_signs, eventually
from properties.reader.syntax import parse_formula
from properties.tactics.prover import shows

FIRST_POINTS, FURTHER_POINTS = 60, 1000
"""Points tried before the search for a proof, and after it has failed."""
CURVES, PATIENCE = 100, 290
MANY_PARAMETERS = 7


class Audit:
    """One claim, with the parameters that its assumptions define put into it."""

    def __init__(self, claim: Claim, context: Context, kept: Container[str] = ()) -> None:
        start_afresh()
        self.claim, self.effort, self.context = claim, context.effort, context
        self.domain, self.defined = claim.domain.definitions(kept)
        self.goal = claim.relation.substitute(self.defined)
        self.judge = Judge(self.goal, self.domain)
        self.seed = derive_seed(context.seed, "numbers")
        self.points: list[Point] = []
        self.lost_curves = 0
        relations = (self.goal, *self.domain.side_conditions)
        self._constants = list(dict.fromkeys(_constants(relations)))
        self._samples = samples(
            self.domain.parameters,
            self.domain.assumptions,
            Random(self.seed),
            self._landmarks(),
            round(PATIENCE * min(1, self.effort)) + 10,
        )

    def verdict(self) -> Result:
        self.sample(FIRST_POINTS)
        self.try_degenerate_values()
        proof = self.proving.proof(thorough=False) if self.is_defined else None
        if not proof:
            self.search_closely()
            proof = self.proving.proof(thorough=True) if self.is_defined else None
        if not proof or not self.is_inhabited():
            # A binomial tail is slow too, but a bound on it often fails only in a narrow band.
            is_brief = self.is_slow and (self.goal.sums or not self.goal.calls("binomial_cdf"))
            self.sample(FURTHER_POINTS // 4 if is_brief else FURTHER_POINTS)
            if refutation := self.by_directions(CURVES):
                return refutation
        if self.judge.undefined:
            return self.undefined()
        if proof and self.is_inhabited():
            return self.proved(proof)
        if not self.is_tested:
            return self.nothing_evaluated()
        return self.shrinking() or self._supported()

    def searched(
        self, *, closely: bool = False, curves: bool = True, moving: Sequence[str] | None = None
    ) -> Result | None:
        """A refutation from a short search. With `moving`, only those parameters follow curves."""
        try:
            self.sample(FIRST_POINTS if closely or not self.is_slow else FIRST_POINTS // 6)
            if len(self.domain.parameters) <= MANY_PARAMETERS:
                self.try_degenerate_values()
            if closely and not self.claim.hidden:
                self.search_closely()
            if not (curves and self.points and (closely or self.claim.hidden)):
                return None
            bases = starting_points(self.domain, self.points)[: 3 if closely else 1]
            return next(
                filter(None, map(self.along, single_moves(self.domain, bases, moving))), None
            )
        except Counterexample as found:
            return self.smallest_refutation(found.point)

    @cached_property
    def proving(self) -> Proving:
        return Proving(self.claim, self.context, self.judge.suspect)

    def any_proof(self, *, thorough: bool = True) -> Proof | None:
        """A proof that both sides are defined and that the claim holds, with no search."""
        with suppress(Counterexample):
            return self.proving.proof(thorough=False) or (
                self.proving.proof(thorough=True) if thorough else None
            )
        return None

    def search_closely(self) -> None:
        self._try_irrationals()
        self.sample(FIRST_POINTS)
        self._descend()

    def try_degenerate_values(self) -> None:
        for point in degenerate_points(self.domain.parameters, self.points[:2], self.goal):
            self.judge.examine(as_constants(point))

    @property
    def is_slow(self) -> bool:
        """Whether a sum or an integral makes each point costly."""
        return any(map(is_slow, (self.goal, *self.domain.assumptions)))

    def draw(self, count: int) -> list[Point]:
        """Points for advice, and fewer where they are costly."""
        return list(islice(self._samples, count // 6 if self.is_slow else count))

    def sample(self, count: int) -> None:
        points = list(islice(self._samples, round(count * self.effort) + 1))
        for point in points:
            self.judge.examine(as_constants(point))
        self.points += points

    @property
    def is_defined(self) -> bool:
        """Whether both sides are proved to have a value throughout."""
        return not self.judge.undefined and self.proving.is_defined

    @property
    def is_tested(self) -> bool:
        """Whether it was settled at most of the points of moderate size, and held somewhere."""
        settled, unsettled = self.judge.ordinary[True], self.judge.ordinary[False]
        return bool(self.judge.held) and 3 * unsettled <= settled

    @property
    def sides(self) -> tuple[Term, Term]:
        return self.goal.left, self.goal.right

    @cached_property
    def _assumes_defined_sums(self) -> bool:
        """A series takes each term of a sum to have a value, which in an assumption it may not."""
        conditions = self.domain.side_conditions
        plain = [fact for fact in self.domain.propositions if not fact.sums]
        return all(shows(defined(condition), *plain) for condition in conditions if condition.sums)

    def by_directions(self, count: int, hints: Iterable[Direction] = ()) -> Result | None:
        """A refutation at the far end of a curve, beyond any scale that points can reach."""
        if not self.points:
            return None
        bases, count = starting_points(self.domain, self.points), round(count * self.effort)
        curves = candidates(self.domain, bases, Random(self.seed), count, hints)
        return next(filter(None, map(self.along, curves)), None)

    def along(self, direction: Direction) -> Result | None:
        if (
            self.judge.doubtful
            or (self.goal.sums and not self.is_defined)
            or not self._assumes_defined_sums
        ):
            return None
        try:
            evidence = self.failure_along(direction)
        except ArithmeticError:
            self.lost_curves += 1
            return None
        witness = self.witness(direction={name: str(curve) for name, curve in direction.items()})
        return self.claim.result(Verdict.REFUTED, evidence, witness) if evidence else None

    def failure_along(self, direction: Direction) -> str:
        values = follow(self.domain, direction)
        if values is None:
            return ""
        try:
            fails = eventually(self.goal.negation, values, self.domain.integers)
        except Imprecise:
            if not self.is_defined:
                raise
            gap = log_ratio(self.goal.left, self.goal.right, values, self.domain.integers)
            fails = not any(map(self.goal.admits, eventual_signs(gap)))
        return f"it fails for every large enough s, along {describe(direction)}" if fails else ""

    def is_inhabited(self) -> bool:
        """Whether some point meets the assumptions. Without one, a proof would be vacuous."""
        return bool(self.points or self.judge.held or self.judge.unresolved)

    def proved(self, proof: Proof) -> Result:
        # The reading gives the ranges, but not those of one part of a family.
        return proof.result(
            self.claim, self.context, "" if self.claim.over == "numbers" else self.domain.describe()
        )

    def shrinking(self) -> Result | None:
        """`undecided`, if large sizes could not be settled and the margin may still be used up."""
        counts = [
            name
            for name in sorted(self.domain.integers)
            if all(n in self.domain.parameters[name] for n in SIZES)
        ]
        for name, point in product(counts if self.judge.unresolved else (), self.points[:8]):
            values = {n: to_float(x) for n, x in point.items()} | {name: np.array(SIZES)}
            if all(
                np.all(slack(condition, values) >= 0) for condition in self.domain.side_conditions
            ):
                gaps = abs(approximate(self.goal.left - self.goal.right, values))
                margins = (x + np.zeros(len(SIZES)) for x in (slack(self.goal, values), gaps))
                if may_run_out(*margins) and not self._is_settled({**point, name: Fraction(10**9)}):
                    evidence = (
                        "no proof was found, and the margin still shrinks at "
                        f"{name} = {SIZES[-1]}, beyond which it could not be followed"
                    )
                    return self.claim.result(Verdict.UNDECIDED, evidence)
        return None

    def _is_settled(self, point: Point) -> bool:
        with suppress(ArithmeticError):
            return decide(self.goal, point, PRECISIONS[:1]) is not None
        return False

    def undefined(self) -> Result:
        assert self.judge.undefined
        point, reason = self.judge.undefined
        side = "right"
        try:
            enclose(self.goal.left, point)
        except ArithmeticError:
            side = "left"
        place = f" at {describe(point)}" if point else ""
        evidence = f"the {side} side is undefined{place}: {reason}"
        if self.judge.held:
            evidence += "\nno counterexample was found elsewhere: exclude such values with assume"
        return self.claim.result(Verdict.UNDECIDED, evidence, undefined=True)

    def nothing_evaluated(self) -> Result:
        evidence = "no values were found that satisfy the assumptions"
        if self.is_inhabited():
            evidence = "no proof was found, and its sides could not be computed closely enough"
        return self.claim.result(Verdict.UNDECIDED, evidence)

    def smallest_refutation(self, point: Constants) -> Result:
        """A counterexample that a solver or a far sample gave often has a much smaller cousin."""
        if len(describe(point := self.judge.simplified(point))) > 12 * len(point):
            small = samples(self.domain.parameters, self.domain.assumptions, Random(0), (), 20, 1)
            for other in sorted(
                map(as_constants, islice(small, 40 if self.is_slow else 300)),
                key=lambda p: len(describe(p)),
            ):
                if len(describe(other)) < len(describe(point)) and self.judge.fails(other):
                    return self.refuted(self.judge.simplified(other))
        return self.refuted(point)

    def refuted(self, point: Constants) -> Result:
        if not self.judge.fails_at(point):
            held = self.judge.contains(point) and self._holds_at(point)
            verdict = Verdict.SUPPORTED if held else Verdict.UNDECIDED
            outcome = "it holds" if held else "no failure could be confirmed"
            return self.claim.result(
                verdict, f"{outcome} at {describe(point)}, the one point tried"
            )
        witness = self.witness(values={name: written(point[name]) for name in sorted(point)})
        return self.claim.result(Verdict.REFUTED, self.at(point) + self.compared(point), witness)

    def compared(self, point: Constants) -> str:
        left, right = self.judge.sides(point)
        evidence = f"the left side is {left} and the right side is {right}"
        with suppress(ArithmeticError):
            gap = enclose(self.goal.left - self.goal.right, point, FINAL_PRECISIONS[-1])
            if isinstance(gap, float):
                return evidence
            if 0 in signs(gap):
                return f"both sides are exactly {min(left, right, key=len)}"
            if left == right:
                evidence += f", {show(gap, 3)} apart"
        return evidence

    def at(self, point: Constants, unsaid: Container[str] = ()) -> str:
        """Where something happens, with the values of the defined parameters too."""
        values = []
        for name, formula in self.defined.items():
            with suppress(ArithmeticError):
                values += [f"{name} = {show(enclose(formula, point))}"] * (name not in unsaid)
        said = {name: value for name, value in point.items() if name not in unsaid}
        places = ", ".join(filter(None, (describe(said, briefly=True), *values)))
        return f"at {places}: " if places else ""

    def witness(self, **fields: object) -> Json:
        return make_witness("claim", self.claim.id, claim=self.claim.table, **fields)

    def read(self, witness: Json, key: str, names: tuple[str, ...] = ()) -> Constants:
        """A formula in these names for each parameter."""
        texts, wanted = witness.get(key), self.domain.parameters.keys()
        if not isinstance(texts, Mapping) or not texts.keys() >= wanted:
            raise InputError(f"the witness needs {key} for {', '.join(wanted) or 'no parameter'}")
        return {n: parse_formula(str(texts[n]), names, f"the witness's {n}") for n in wanted}

    def _holds_at(self, point: Constants) -> bool:
        with suppress(Counterexample):
            self.judge.examine(point)
        return bool(self.judge.held)

    def _landmarks(self) -> list[Fraction]:
        marks = []
        for constant in self._constants:
            with suppress(ArithmeticError):
                value = enclose(constant, {})
                marks += [] if isinstance(value, float) else [bounds(value)[0]]
        return [mark for mark in marks if mark and 1e-300 < abs(mark) < 1e300]

    def _try_irrationals(self) -> None:
        """A strict inequality often fails only at e or π/2, or at a constant that it names."""
        has_waves = any(getattr(p, "function", "") in ("sin", "cos") for p in self.goal.walk())
        usual = [] if self.goal.admits(0) else [PI if has_waves else E]
        irrationals = [c for c in (*usual, *self._constants) if rational(c) is None][:6]
        for point in self.points[:2] or [dict.fromkeys(self.domain.parameters, Fraction(1))]:
            for name in (name for name in point if name not in self.domain.integers):
                for value in (form for c in irrationals for form in (c, 1 / c, c / 2)):
                    self.judge.examine({**as_constants(point), name: value})

    def _descend(self) -> None:
        if self.points and self.domain.parameters:
            rng = np.random.default_rng(self.seed)
            for point in tight_points(self.goal, self.domain, self.points, rng):
                self.judge.suspect(point)

    def _supported(self) -> Result:
        held, unresolved = self.judge.held, self.judge.unresolved
        evidence = (
            f"no proof was found; it held at {held:,} points, with the boundaries and any scales "
            f"from 1e-{DECADES} to 1e{DECADES} that are in range"
        )
        if not self.domain.parameters:
            evidence = "no proof was found; it holds as far as its two sides could be computed"
        if unresolved:
            evidence += f"; the arithmetic could not settle {unresolved:,} more"
        return self.claim.result(Verdict.SUPPORTED, evidence, points=held)


def _constants(relations: tuple[Relation, ...]) -> Iterator[Term]:
    for relation in relations:
        for part in relation.walk():
            is_number = has_sort(part, NUMBER) and not is_slow(part)
            if is_number and not part.names and part != ZERO:
                yield part
