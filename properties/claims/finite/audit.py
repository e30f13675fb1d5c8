"""Claims about every finite problem, every optimal h* in it, and every V that holds h*."""

import math
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from random import Random

import spec
from impl.arrays import Mask
from properties.claims.claim import Claim, Context
from properties.claims.computed.judging import Truth, computed_names
from properties.claims.computed.parameters import constants_of, draw_parameters
from properties.claims.finite import constructions
from properties.claims.finite.proving import proved
from properties.claims.finite.search import SMALL, Examiner, Example, FailingProblem
from properties.claims.finite.variation import POSITIVE, Construction
from properties.claims.finite.witness import refutation
from properties.claims.finite.witness import replay as replay_witness
from properties.claims.orders.regime import SEARCHED, Regime
from properties.core.results import Json, Result
from properties.core.seeds import derive_seed
from properties.logic.terms import Relation, Term, number
from properties.models.evaluation import PROBLEM
from properties.models.problems import SEARCHED_CELLS
from properties.problems.conversion import as_written
from properties.problems.marks import POINTS
from properties.problems.shapes import LARGEST_CUBE, OF_SIZE
from properties.problems.strategies import problems
from properties.runtime.generation import sample

SIZES = (4, 7, 11, 16, 25, 40, 64, 128, 256, 512)
"""Of the structured problems. More effort goes further, and a claim's own numbers are added."""
LARGEST_SIZE = 2000
RANDOM_PROBLEMS = 60
CLIMBING_STEPS = 150
WORK = 20_000_000
"""What one structured problem may cost, in predictions read."""

_NOISE = tuple(map(Fraction, ["1/2", "1/4", "49/100", "1/1000", "1e-30", "1"]))
_OF_LABELS = ("err", "chance", "flip_at", "massart", "rcn", "tsybakov")
_QUICK = {"theta", "nu", "points", "hypotheses", "radius_V", "dis_V", "excess_V"}
"""An assumption on these guides the choice of parameters. Any other only filters it."""
_PASSES = {"sigma": 100, "phi": 40, "phi_V": 40}
"""Roughly how often the solver reads the table."""


def validate(claim: Claim) -> None:
    """Accept every claim that parses: the search reports assumptions that no problem meets."""


def replay(claim: Claim, witness: Json, context: Context) -> Result:
    return replay_witness(claim, witness)


def search_claim(claim: Claim, context: Context) -> Result:
    """Look for a counterexample, and for no proof."""
    return audit_claim(claim, replace(context, effort=context.effort / 4), proves=False)


def audit_claim(claim: Claim, context: Context, *, proves: bool = True) -> Result:
    """The smallest problems come first, then a proof, and then the rest of the search."""
    search = _Search(_for_large_counts(claim), context)
    try:
        search.smallest()
        if proves and search.is_sound and (proof := proved(claim, context)):
            return proof
        return search.run()
    except FailingProblem as found:
        return refutation(claim, found.example.built.case, found.example.parameters)


def _for_large_counts(claim: Claim) -> Claim:
    """An O-claim may fail at a small count, or at a large ε, and still be true."""
    return (
        Regime(claim.domain, claim.relation.names).restricted(claim, SEARCHED)
        if claim.hidden
        else claim
    )


class _Search:
    def __init__(self, claim: Claim, context: Context) -> None:
        self._claim, self._effort = claim, context.effort
        self._seed = derive_seed(context.seed, claim.id)
        self._rng = Random(self._seed)
        self._names = computed_names(claim)
        self._uses_subset = any(name.endswith("_V") for name in self._names)
        terms = (claim.relation, *claim.assumptions)
        self._uses_labels = bool(self._names & {"nu", "excess_V"}) or any(
            t.calls(*_OF_LABELS) for t in terms
        )
        # A marked case has no two hypotheses alike, as |H| needs.
        is_marked = claim.counts_distinct or any(term.calls("says") for term in terms)
        self._kinds = dict(claim.members) | ({POSITIVE: POINTS} if is_marked else {})
        self._constants = constants_of(claim)
        self._guides = [
            assumption
            for assumption in claim.assumptions
            if assumption.names & claim.parameters.keys()
            and computed_names(claim, assumption) <= _QUICK
        ]
        self._examiner = Examiner(claim, context.effort)
        self._closest: dict[Truth, tuple[float, Example]] = {}
        self._most_points = self._most_hypotheses = 0

    @property
    def is_sound(self) -> bool:
        """Whether the assumptions were met, and no side was seen to lack a value."""
        return self._examiner.evidence.has_held and not self._examiner.evidence.undefined

    def smallest(self) -> None:
        for built in constructions.smallest_cases(every_subset=self._uses_subset):
            few = self._uses_subset and len(built.weights) > 2
            self._try(built, draws=1 if few else 6, exactly=True)
            for level in (
                ("1/4", "1/2", "1")[PROBLEM not in self._names :] if self._uses_labels else ()
            ):
                self._try(
                    built.with_noise(Fraction(level)), draws=2 if self._kinds else 1, exactly=True
                )

    def run(self) -> Result:
        cases = self._scaled(RANDOM_PROBLEMS)
        for problem in sample(
            problems(max_points=7, max_hypotheses=8), seed=self._seed, cases=cases
        ):
            built = Construction.around(problem, self._rng.choice(spec.optimal_hypotheses(problem)))
            self._try(self._subset(built), draws=3, exactly=built.departures.size <= SMALL)
        self._climb()
        shapes = list(OF_SIZE.values())
        for n in self._sizes():
            shapes = [shape for shape in shapes if self._try_shape(shape(n, self._rng))]
        self._climb()
        return self._examiner.evidence.result(
            f"{constructions.SMALLEST}; random problems; known shapes of up to "
            f"{self._most_points:,} points and {self._most_hypotheses:,} hypotheses; "
            "and variations of the tightest"
        )

    def _try_shape(self, table: Mask) -> bool:
        """Whether a larger one of its kind may still be within reach."""
        if self._cost(table) > WORK * self._effort:
            return len(table.T) <= LARGEST_CUBE
        return all(
            self._try(variant, draws=2)
            for built in constructions.weighted(table, self._rng)
            for variant in self._variants(built)
        )

    def _try(self, built: Construction, *, draws: int, exactly: bool = False) -> bool:
        """Whether the case was within reach."""
        times = self._scaled(draws) if self._claim.parameters or self._kinds else 1
        cases = (
            built.marked(self._kinds, self._rng) if self._kinds else built for _ in range(times)
        )
        examples = filter(None, map(self._with_parameters, cases))
        return all(self._score(example, exactly=exactly) < math.inf for example in examples)

    def _with_parameters(self, built: Construction) -> Example | None:
        if not self._claim.parameters:
            return Example(built, {})
        guides = [given.substitute(self._guiding_values(built, given)) for given in self._guides]
        landmarks = built.landmarks(self._rng) * 2 + self._constants[:8]
        drawn = draw_parameters(self._claim.parameters, guides, landmarks, self._rng)
        return None if drawn is None else Example(built, drawn)

    def _guiding_values(self, built: Construction, assumption: Relation) -> dict[str, Term]:
        values = built.case.values(computed_names(self._claim, assumption), rigorous=False)
        return {name: number(as_written(float(value))) for name, value in values.items()}

    def _score(self, example: Example, *, exactly: bool = False) -> float:
        if (reading := self._examiner.examine(example, exactly=exactly)) is None:
            return math.inf
        if reading.outcome is not Truth.OUTSIDE:
            self._most_hypotheses = max(self._most_hypotheses, len(example.built.members))
            self._most_points = max(self._most_points, len(example.built.weights))
        best = self._closest.get(reading.outcome, (math.inf,))[0]
        if round(reading.score, 6) <= best and example.cells <= 40 * SMALL:
            self._closest[reading.outcome] = round(reading.score, 6), example
        return reading.score

    def _climb(self) -> None:
        """Walk downhill from the tightest case, from a tie, and from the nearest to be admitted."""
        for outcome in (Truth.HOLDS, Truth.UNKNOWN, Truth.OUTSIDE):
            if outcome not in self._closest:
                continue
            least, example = self._closest[outcome]
            for _ in range(self._scaled(CLIMBING_STEPS) // 2):
                built, step = example.built.varied(self._rng), None
                if built.is_valid and self._rng.randrange(3):
                    step = Example(built, example.parameters)
                elif built.is_valid:
                    step = self._with_parameters(built)
                if step and (score := round(self._score(step), 6)) <= least:
                    least, example = score, step

    def _variants(self, built: Construction) -> Iterator[Construction]:
        yield built
        if self._uses_subset or self._uses_labels:
            level = self._rng.choice([*_NOISE, *(c for c in self._constants if c < 1)])
            noisy = built.with_noise(level) if self._uses_labels else built
            yield self._subset(noisy)

    def _subset(self, built: Construction) -> Construction:
        return constructions.subsets(built, self._rng) if self._uses_subset else built

    def _sizes(self) -> list[int]:
        further = [n for n in (1000, LARGEST_SIZE) if n <= SIZES[-1] * math.sqrt(self._effort)]
        usual = [n for n in SIZES if n <= SIZES[-1] * self._effort] + further
        named = [int(value) for value in self._constants if 4 < value < LARGEST_SIZE][-3:]
        return sorted({*usual, *(n + step for n in named for step in (-1, 0, 1))})

    def _cost(self, table: Mask) -> int:
        if PROBLEM in self._names:
            # A supremum inside another reads the class once for each of its members.
            wholes = self._claim.relation.calls("largest", "total", "set")
            is_nested = any(whole.binder.calls("largest", "total", "set") for whole in wholes)
            return table.size * (1 + is_nested * len(table) // 4) * WORK // SEARCHED_CELLS
        for_each = len(table) if self._names & {"theta_sup", "diam_V"} else 0
        passes = max((_PASSES.get(name, 1) for name in self._names), default=1)
        return (table.size + 300 * for_each) * max(for_each, passes)

    def _scaled(self, count: int) -> int:
        return math.ceil(count * self._effort)
