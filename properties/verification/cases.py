"""The cases that `verify` tries: hard constructions, Hypothesis's problems, or the user's own."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import count, cycle

import numpy as np

from properties.core.seeds import derive_seed
from properties.problems.families import load_family
from properties.problems.loaded import FiniteProblem, LoadedProblem
from properties.problems.noise import NoiseModel
from properties.problems.shrinking import smaller_problems
from properties.verification import recipes
from properties.verification.building import build
from properties.verification.recipes import FEW_POINTS, JUST_ABOVE, pick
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
DELTAS = _fractions("1/2 3/10 1/5 1/1000 1/1000 1/10000" + " 1/10 1/20" * 3 + " 1/100" * 5)
DIMENSIONS = (2, 3, 4, 6)
NEIGHBOURS = 8


@dataclass(frozen=True)
class Cases:
    """With `constructs` off, only the `listed` problems are tried."""

    model: NoiseModel
    levels: tuple[Fractions, ...]
    deltas: Fractions
    constructs: bool

    def at(
        self,
        level: Fractions,
        listed: Sequence[LoadedProblem],
        seed: int,
        *,
        large: bool = False,
    ) -> Iterator[Setting]:
        """Endlessly many cases, with ε from one level. Some may repeat."""
        rng = np.random.default_rng(derive_seed(seed, "cases", str(level), large))
        problems = cycle(listed[i] for i in rng.permutation(len(listed)))
        for number in count():
            epsilon, delta = pick(rng, level), pick(rng, self.deltas)
            if self.constructs and (number % 5 or not listed):
                recipe = recipes.draw_recipe(rng, large=large)
                yield self._built(recipe, epsilon, delta)
            else:
                yield self._below_a_gap(Setting(next(problems), epsilon, delta), rng)

    def near(self, setting: Setting, seed: int) -> Iterator[Setting]:
        """Cases that differ from this one in δ, in ε, or in one choice of its recipe."""
        rng = np.random.default_rng(seed)
        epsilons = [epsilon for level in self.levels for epsilon in level]
        # Much smaller values may be more than the learner can afford.
        epsilons = [epsilon for epsilon in epsilons if epsilon >= setting.epsilon]
        for number in range(NEIGHBOURS):
            recipe, epsilon = setting.recipe, setting.epsilon
            if recipe is None or number % 3 == 0:
                yield replace(setting, delta=pick(rng, sorted(set(self.deltas))))
                continue
            if number == 4:
                epsilon = pick(rng, epsilons)
            else:
                recipe = recipes.vary(recipe, rng)
            varied = self._built(recipe, epsilon, setting.delta)
            yield varied if varied.lies_in(self.model) else replace(setting)

    def simpler(self, setting: Setting) -> Iterator[Setting]:
        """Cases in the noise model with a plainer recipe, and then with less of the problem."""
        return (simpler for simpler in self._simpler(setting) if simpler.lies_in(self.model))

    def _simpler(self, setting: Setting) -> Iterator[Setting]:
        if not (problem := setting.in_fractions().problem.table):
            return
        for recipe in recipes.plainer(setting.recipe) if setting.recipe else ():
            plain = build(recipe, setting.epsilon, self.model)
            if len(plain.mass) <= max(FEW_POINTS, len(problem.mass)):
                yield replace(setting, problem=FiniteProblem.of(plain), recipe=recipe)
        for smaller in smaller_problems(problem):
            yield replace(setting, problem=FiniteProblem.of(smaller), recipe=None)

    def _built(self, recipe: recipes.Recipe, epsilon: Fraction, delta: Fraction) -> Setting:
        return Setting(FiniteProblem.of(build(recipe, epsilon, self.model)), epsilon, delta, recipe)

    def _below_a_gap(self, setting: Setting, rng: np.random.Generator) -> Setting:
        """Move ε to just below the excess error of some hypothesis, if one is near."""
        if len(self.levels) == 1 or setting.problem.domain != "finite":
            return setting
        gaps, epsilon = np.unique(setting.excess_errors), float(setting.epsilon)
        near = gaps[(epsilon * 0.7 < gaps) & (gaps < min(epsilon * 4, 0.95))]
        if near.size == 0 or rng.random() < 0.2:
            return setting
        return replace(setting, epsilon=Fraction(f"{rng.choice(near) / JUST_ABOVE:.4g}"))


def spheres(model: NoiseModel) -> list[LoadedProblem]:
    """Spheres in a few dimensions, without noise and with as much as the model allows."""
    most = float(Fraction(1, 2) - model.least_margin(Fraction(1)))
    flips = (0.1, 0.3) if model.is_agnostic else (most,)
    return [
        load_family(f"sphere:d={d}" + (f",flip={flip}" if flip else ""))
        for d in DIMENSIONS
        for flip in {0, *flips}
    ]
