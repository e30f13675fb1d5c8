"""The cases that `verify` tries: hard constructions, Hypothesis's problems, or the user's own."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import count, cycle, product
from typing import Any

import numpy as np

from properties.core.seeds import derive_seed
from properties.problems.families import FAMILIES, load_family
from properties.problems.loaded import FiniteProblem, LoadedProblem
from properties.problems.noise import NoiseModel
from properties.problems.shapes import subsets
from properties.problems.shrinking import smaller_problems
from properties.verification import recipes
from properties.verification.building import build, build_member
from properties.verification.recipes import FEW_POINTS, Recipe, pick
from properties.verification.setting import Setting

Fractions = tuple[Fraction, ...]


def _fractions(listed: str) -> Fractions:
    return tuple(map(Fraction, listed.split()))


LEVELS = (
    _fractions("1/2 3/10 3/10 1/4 1/4 1/5 9/10"),
    _fractions("1/8 1/10 1/10 1/15"),
    _fractions("1/20 1/32 1/40"),
    _fractions("1/100 1/100 1/128"),
    _fractions("1/250 1/400"),
    _fractions("1/1000 1/1000 1/1500"),
)
"""The values of ε, from the cheapest level to the costliest. Repeats are weights."""
DELTAS = _fractions("1/2 3/10 1/5 1/1000 1/1000 1/10000" + " 1/10 1/20" * 2 + " 1/100" * 4)
SMALL_EPSILONS = _fractions("1e-4 1e-5 1e-6 1e-7")
SMALL_DELTAS = _fractions("1e-6 1e-9 1e-12")
"""These two are tried as far as the cost of a run allows."""
MEASURED_DELTAS = _fractions("1/10 1/100 1/10000")
QUADRUPLE_POINTS = (16, 24)
"""The sets of four among so many points make classes of 1,821 and of 10,627 hypotheses."""
LARGE_CLASS, LARGE_TABLE = 10_000, 1000
"""The hypotheses of a large family, and the same for a learner that reads their whole table."""
DIMENSIONS = (2, 3, 4, 6)
NEIGHBOURS = 8
LARGE_EPSILONS = _fractions("9/10 2/5")
PIECES = 300


@dataclass
class Cases:
    model: NoiseModel
    classes: tuple[str, ...]
    only_epsilon: Fraction | None
    only_delta: Fraction | None
    constructs: bool
    """If not, only the problems that are listed are tried, and they stay as they are."""
    small_deltas: Fractions = ()
    """Those of SMALL_DELTAS that the learner can afford."""

    @property
    def levels(self) -> tuple[Fractions, ...]:
        return ((self.only_epsilon,),) if self.only_epsilon else LEVELS

    @property
    def least_delta(self) -> Fraction:
        return self.only_delta or min(DELTAS + self.small_deltas)

    def at(
        self, level: Fractions, listed: Sequence[LoadedProblem], seed: int, *, large: bool = False
    ) -> Iterator[Setting]:
        """Endlessly many cases, with ε from one level. Some may repeat."""
        rng = np.random.default_rng(derive_seed(seed, "cases", str(level), large))
        problems = cycle(listed[i] for i in rng.permutation(len(listed)))
        deltas = (self.only_delta,) if self.only_delta else DELTAS + self.small_deltas
        for number in count():
            epsilon, delta = pick(rng, level), pick(rng, deltas)
            is_classic = number % 3 == 0
            delta = self.least_delta if number % 6 == 0 or number % 7 == 1 else delta
            if self.constructs and (number % 6 != 2 or not listed):
                recipe = recipes.draw_recipe(rng, large=large, classic=is_classic)
                recipe = recipe if number or large else recipes.PLAINEST
                yield self._built(recipe, epsilon, delta)
            else:
                yield self._below_a_gap(self._case(next(problems), epsilon, delta), rng)

    def corners(self, epsilons: Fractions) -> Iterator[Setting]:
        """Each of these ε with each extreme of δ and of size: one rival, light points, many rivals.

        The other cases choose these at random, and so seldom take several extremes at once.
        """
        deltas = dict.fromkeys([self.only_delta or max(DELTAS), self.least_delta])
        sizes: list[dict[str, Any]] = [{"pieces": PIECES}, {}, {"large": True, "size": 99}]
        for (noise, order), size, epsilon in product(recipes.MANY_RIVALS, sizes, epsilons):
            recipe = replace(recipes.PLAINEST, noise=noise, order=order, **size)
            case = self._built(recipe, epsilon, max(deltas))
            yield from (self._at_delta(case, delta) for delta in deltas)

    def with_many_hypotheses(self, epsilon: Fraction, *, reads_table: bool) -> Iterator[Setting]:
        """Optional cases with about 10,000 hypotheses, at about this ε or above."""
        deltas = dict.fromkeys([self.least_delta, self.only_delta or Fraction(1, 100)])
        rng, rate = np.random.default_rng(0), noisiest_flips(self.model)[0]
        size = min(LARGE_TABLE if reads_table else LARGE_CLASS, int(1 / epsilon))
        for points in () if self.classes else QUADRUPLE_POINTS:
            for noise, order in recipes.MANY_RIVALS:
                recipe = replace(recipes.PLAINEST, size=points, noise=noise, order=order)
                table = build(recipe, epsilon, self.model, subsets(points, 0, 4))
                case = Setting(FiniteProblem.of(table), epsilon, self.least_delta, optional=True)
                if case.lies_in(self.model):
                    yield from (replace(case, delta=delta) for delta in deltas)
        for name in (name for name in self.classes or ["singletons"] if name in FAMILIES):
            # A class of intervals has about n²/2 members.
            n = int((2 * size) ** 0.5) if len(_family(name, 9, 0).exact().hypotheses) > 20 else size
            for problem in (_family(name, max(n, 1), flip) for flip in {0, rate}):
                near = self.only_epsilon or Fraction(1, max(n, 2))
                case = self._below_a_gap(
                    Setting(problem, near, self.least_delta, optional=True), rng, 1
                )
                yield from (replace(case, delta=delta) for delta in deltas)

    def near(self, setting: Setting, seed: int) -> Iterator[Setting]:
        """Cases that differ from this one in δ, in ε, or in one choice of its recipe."""
        rng = np.random.default_rng(seed)
        # Much smaller values may be more than the learner can afford.
        epsilons = [e for level in self.levels for e in level if e >= setting.epsilon]
        deltas = sorted({self.only_delta} if self.only_delta else {*DELTAS, *self.small_deltas})
        for number in range(NEIGHBOURS):
            recipe, epsilon = setting.recipe, setting.epsilon
            if recipe is None or number % 3 == 2:
                yield self._at_delta(setting, pick(rng, deltas))
                continue
            if number == 4:
                epsilon = pick(rng, epsilons or [epsilon])
            else:
                recipe = recipes.vary(recipe, rng)
            varied = self._built(recipe, epsilon, setting.delta)
            yield varied if varied.lies_in(self.model) else replace(setting)

    def at_other_deltas(self, setting: Setting) -> list[Setting]:
        deltas = () if self.only_delta else MEASURED_DELTAS + self.small_deltas
        return [self._at_delta(setting, delta) for delta in deltas if delta != setting.delta]

    def simpler(self, setting: Setting) -> Iterator[Setting]:
        """Cases in the promise's domain with a plainer recipe, then with less of the problem."""
        simpler = self._simpler(setting) if self.constructs else ()
        return (case for case in simpler if case.lies_in(self.model))

    def _simpler(self, setting: Setting) -> Iterator[Setting]:
        if not (problem := setting.problem.table):
            return
        for recipe in recipes.plainer(setting.recipe) if setting.recipe else ():
            plain = self._built(recipe, setting.epsilon, setting.delta)
            if len(plain.problem.exact().mass) <= max(FEW_POINTS, len(problem.mass)):
                yield plain
        for smaller in () if self.classes else smaller_problems(problem):
            yield replace(setting, problem=FiniteProblem.of(smaller), recipe=None)

    def _built(self, recipe: Recipe, epsilon: Fraction, delta: Fraction) -> Setting:
        if self.classes:
            name = self.classes[recipe.seed % len(self.classes)]
            problem = build_member(recipe, epsilon, self.model, name)
        else:
            problem = FiniteProblem.of(build(recipe, epsilon, self.model))
        return replace(self._case(problem, epsilon, delta), recipe=recipe)

    def _case(self, problem: LoadedProblem, epsilon: Fraction, delta: Fraction) -> Setting:
        is_fine = not self.only_epsilon and epsilon <= max(SMALL_EPSILONS)
        return self._at_delta(Setting(problem, epsilon, delta, optional=is_fine), delta)

    def _at_delta(self, setting: Setting, delta: Fraction) -> Setting:
        is_rare = not self.only_delta and delta in SMALL_DELTAS
        return replace(setting, delta=delta, optional=setting.optional or is_rare)

    def _below_a_gap(
        self, setting: Setting, rng: np.random.Generator, chance: float = 0.8
    ) -> Setting:
        """Move ε to just below the excess error of some hypothesis, if one is near."""
        if self.only_epsilon or setting.problem.domain != "finite":
            return setting
        gaps, epsilon = np.unique(setting.excess_errors), float(setting.epsilon)
        near = gaps[(epsilon * 0.7 < gaps) & (gaps < min(epsilon * 4, 0.95))]
        if near.size == 0 or rng.random() > chance:
            return setting
        gap = near[0] if chance == 1 else rng.choice(near)
        return replace(setting, epsilon=Fraction(f"{gap / recipes.BARELY_ABOVE:.6g}"))


def noisiest_flips(model: NoiseModel) -> tuple[float, ...]:
    """Flip rates at the edge of the model. The agnostic one has none, and gets two rates."""
    most = float(Fraction(1, 2) - model.least_margin(Fraction(1)))
    return (0.1, 0.3) if model.is_agnostic else (most,)


def spheres(model: NoiseModel) -> list[LoadedProblem]:
    """Spheres in a few dimensions, without noise and with as much as the model allows."""
    return [
        load_family(f"sphere:d={d}" + (f",flip={flip}" if flip else ""))
        for d in DIMENSIONS
        for flip in {0, *noisiest_flips(model)}
    ]


def _family(name: str, n: int, flip: float) -> LoadedProblem:
    return load_family(f"{name}:n={n}" + (f",flip={flip}" if flip else ""))
