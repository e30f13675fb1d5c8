"""Build an exact problem in a noise model from a recipe."""

import math
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import accumulate
from typing import NamedTuple

import numpy as np

import spec
from impl.arrays import Floats, Mask
from properties.problems.classes import CLASSES, with_class
from properties.problems.loaded import FiniteProblem
from properties.problems.noise import NoiseModel
from properties.problems.shapes import MOST_HYPOTHESES, ON_POINTS
from properties.verification.recipes import FEW_POINTS, Recipe, pick

MEMBER_CELLS = 200_000
"""The largest table of a member of a declared class."""
SPLIT_CELLS = 5000


def build(
    recipe: Recipe, epsilon: Fraction, model: NoiseModel, given: Mask | None = None
) -> spec.Problem:
    """`given` takes the place of the recipe's shape. Its first row is the target."""
    rng = np.random.default_rng(recipe.seed)
    table = ON_POINTS[recipe.shape](recipe.size, rng) if given is None else given
    if not (core := _core(recipe, epsilon, model, table, rng)):
        return build(replace(recipe, seed=recipe.seed + 1), epsilon, model, given)
    if core.wanted > 1 and recipe.size > 1 and given is None:
        return build(replace(recipe, size=max(1, int(recipe.size / core.wanted))), epsilon, model)
    draft = _Draft(core.mass, core.margins, table != table[0], core.gaps)
    draft.surround(recipe, model, core.outer, rng)
    return _split(draft.finish(recipe, table[0], rng), recipe.pieces)


def _split(problem: spec.Problem, pieces: int) -> spec.Problem:
    """The same errors on lighter points, as far as the table stays small."""
    pieces = min(pieces, SPLIT_CELLS // (len(problem.mass) * len(problem.hypotheses)))
    if pieces <= 1:
        return problem
    points = [x for x in problem.points for _ in range(pieces)]
    return spec.Problem(
        tuple(problem.mass[x] / pieces for x in points),
        tuple(problem.positive[x] for x in points),
        tuple(tuple(h[x] for x in points) for h in problem.hypotheses),
        positions(len(points)),
    )


def build_member(recipe: Recipe, epsilon: Fraction, model: NoiseModel, name: str) -> FiniteProblem:
    """A whole class in its natural order. The core is where the nearest rivals differ from h*."""
    rng = np.random.default_rng(recipe.seed)
    around = {"plain": 1, "spread": 200 if recipe.large else FEW_POINTS - recipe.size}
    points = recipe.size + max(1, around.get(recipe.around, pick(rng, (1, 2))))
    features = np.arange(points, dtype=float)[:, None]
    if CLASSES[name](features[::-1]).row(1).tolist() != CLASSES[name](features).row(1).tolist():
        # The class depends on the features, so they vary too.
        features = rng.integers(2 * points, size=(points, pick(rng, (1, 2, 3)))).astype(float)
    while np.prod(CLASSES[name](features).shape) > MEMBER_CELLS:
        features = features[: len(features) * 3 // 4]
    table = CLASSES[name](features).table() > 0
    target = pick(rng, (0, len(table) - 1, len(table) // 2, int(rng.integers(len(table)))))
    flips = table != table[target]
    in_core = np.zeros(len(features), dtype=bool)
    for rival in np.lexsort((rng.random(len(table)), flips.sum(axis=1))):
        if in_core.sum() < recipe.size and not (in_core.any() and (in_core | flips[rival]).all()):
            in_core |= flips[rival]
    inside = np.vstack([flips[target], flips[~flips[:, ~in_core].any(axis=1)]])[:, in_core]
    core = _core(replace(recipe, size=int(in_core.sum())), epsilon, model, inside, rng)
    if not core:
        return build_member(replace(recipe, seed=recipe.seed + 1), epsilon, model, name)
    if core.wanted > 1 and recipe.size > 1:
        smaller = replace(recipe, size=max(1, int(recipe.size / core.wanted)))
        return build_member(smaller, epsilon, model, name)
    # Every point keeps some mass, since a learner for one class may ask about any of them.
    rest = max(1 - sum(core.mass), epsilon / 10**6) / max(1, int((~in_core).sum()))
    own = iter(zip(core.mass, core.margins, strict=True))
    mass, margins = zip(*(next(own) if x else (rest, core.outer) for x in in_core), strict=True)
    total, signs = sum(mass), np.where(table, 1, -1).tolist()
    problem = spec.Problem(
        tuple(weight / total for weight in mass),
        tuple((1 + margin * y) / 2 for margin, y in zip(margins, signs[target], strict=True)),
        tuple(map(tuple, signs)),
        tuple(tuple(map(Fraction, row)) for row in features.tolist()),
    )
    return with_class(FiniteProblem.of(problem), name)


class _Core(NamedTuple):
    mass: list[Fraction]
    margins: list[Fraction]
    gaps: Floats
    outer: Fraction
    """The margin of the points around it."""
    wanted: Fraction
    """The mass that it would need. Above 1, its gap falls short of the recipe's."""


def _core(
    recipe: Recipe, epsilon: Fraction, model: NoiseModel, table: Mask, rng: np.random.Generator
) -> _Core | None:
    """Scale the masses and the noise under a table. None if all its rows tie."""
    weights = _weights(recipe, rng)
    profile = _profile(recipe, model, weights, rng)
    gaps = _gaps(table, weights * profile)
    if not gaps.any():
        return None
    sizes = np.unique(gaps[gaps > 0])
    gap = Fraction(sizes[round(recipe.depth * (len(sizes) - 1))]) / int(weights.sum())
    wanted, margins, outer = _scaled(
        recipe, model, epsilon * recipe.stretch / gap, weights, profile
    )
    unit = min(wanted, Fraction(1)) / int(weights.sum())
    return _Core([unit * int(weight) for weight in weights], margins, gaps, outer, wanted)


def _weights(recipe: Recipe, rng: np.random.Generator) -> Floats:
    points = np.arange(recipe.size)
    by_skew = {
        "equal": np.ones(recipe.size),
        "alternating": np.resize([1.0, 2.0], recipe.size),
        "doubling": 2.0 ** (points % 16),
        "one heavy": np.where(points == rng.integers(recipe.size), 2.0 * recipe.size, 1.0),
        "decades": 10.0 ** rng.integers(0, 4, recipe.size),
    }
    return by_skew[recipe.skew]


def _profile(
    recipe: Recipe, model: NoiseModel, weights: Floats, rng: np.random.Generator
) -> Floats:
    """Each point's margin 1 − 2η(x), relative to the widest. Below 0 the target is wrong there."""
    if recipe.margins != "even" and recipe.noise != "least" and not model.is_agnostic:
        return model.margin_profile(weights.cumsum() / weights.sum())
    if recipe.margins == "opposed" and model.is_agnostic:
        # A light clean point all but cancels a heavy noisy one, until a little mass is left out.
        return np.resize([1, -31 / 64], len(weights))
    if recipe.margins == "mixed" and model.is_agnostic:
        return rng.choice([1, 1, 1, 0.5, 0.25, 0, -0.5, -1], len(weights))
    return np.ones(len(weights))


def _gaps(table: Mask, worth: Floats) -> Floats:
    losses = (table != table[0]) @ worth
    return np.asarray(losses - losses.min())


def _scaled(
    recipe: Recipe, model: NoiseModel, product: Fraction, weights: Floats, profile: Floats
) -> tuple[Fraction, list[Fraction], Fraction]:
    """The core's mass, its margins, and the margin around it, with mass × margin = `product`."""
    if recipe.noise != "least" and (core := model.least_mass(product)):
        return _at_the_boundary(recipe, model, core, product, weights)
    most = min(Fraction(1), max(product, 2 * model.least_margin(Fraction(1))))
    between = Fraction(1, 2 ** int(-math.log2(most) / 2))
    by_noise = {
        "most": most,
        "least": Fraction(1),
        "between": between,
        "slight": max(most, Fraction(4, 5)),
    }
    margin = by_noise[recipe.noise]
    outer = margin if model.has_one_rate else Fraction(1)
    return product / margin, [margin * Fraction(share) for share in profile], outer


def _at_the_boundary(
    recipe: Recipe, model: NoiseModel, core: Fraction, product: Fraction, weights: Floats
) -> tuple[Fraction, list[Fraction], Fraction]:
    """The same for a model that allows more noise on less mass."""

    def margin(noisier: Fraction) -> Fraction:
        return 2 * model.least_margin(min(noisier, Fraction(1)))

    if core > 1:
        # Even the whole domain is too little at this noise, so there is less of it.
        wider = min(max(product, margin(core)), Fraction(1))
        return product / wider, [wider] * len(weights), Fraction(1)
    totals = accumulate(core * int(weight) / int(weights.sum()) for weight in weights)
    margins = [margin(core if recipe.margins == "even" else total) for total in totals]
    return core, margins, margin(Fraction(1)) if recipe.noise == "most" else Fraction(1)


@dataclass
class _Draft:
    """`flips[h, x]` says whether h differs from the target at x. `gaps` orders the hypotheses."""

    mass: list[Fraction]
    margins: list[Fraction]
    flips: Mask
    gaps: Floats

    def surround(
        self, recipe: Recipe, model: NoiseModel, margin: Fraction, rng: np.random.Generator
    ) -> None:
        rest, free = Fraction(1) - sum(self.mass), model.is_agnostic
        nobody = np.zeros(len(self.flips), dtype=bool)
        some = np.append(False, rng.random(len(nobody) - 1) < 0.8)
        match recipe.around:
            case "coin flips" if free:
                # Most of the noise between two hypotheses then says nothing about their gap.
                self._add_point(rest, Fraction(0), some)
            case "noisy" if free:
                self._add_point(
                    rest, pick(rng, (Fraction(-1), Fraction(0), Fraction(1, 2))), nobody
                )
            case "spread":
                parts = 200 if recipe.large else FEW_POINTS - len(self.mass)
                for _ in range(parts):
                    self._add_point(Fraction(rest, parts), margin, nobody)
            case "null point":
                self._add_point(rest, margin, nobody)
                self._add_point(Fraction(0), margin, some, always=True)
            case "near twin" if rest:
                self._add_point(rest * (1 - Fraction(1, 10**7)), margin, nobody)
                self._add_point(Fraction(rest, 10**7), margin, nobody)
                self._add_rival_at_last_point(1e-7)
            case "far rival" | "coin flips" if rest:
                self._add_point(rest, margin, nobody)
                self._add_rival_at_last_point(math.inf)
            case _:
                self._add_point(rest, margin, nobody)
        if recipe.around == "copies":
            copies = max(1, pick(rng, (20, 150, MOST_HYPOTHESES)) // len(self.gaps))
            repeats = np.where(self.gaps > 0, copies, 1)
            self.flips, self.gaps = self.flips.repeat(repeats, axis=0), self.gaps.repeat(repeats)

    def finish(self, recipe: Recipe, natural: Mask, rng: np.random.Generator) -> spec.Problem:
        points, in_core = len(self.mass), np.arange(len(self.mass)) < len(natural)
        padded = np.pad(natural, (0, points - len(natural)))
        target = {
            "natural": padded,
            "negated": ~padded,
            "random": rng.random(points) < 0.5,
            "core positive": in_core,
            "core negative": ~in_core,
        }[recipe.signs]
        rising = self.gaps.argsort(kind="stable")
        order = {
            "worst first": rising[::-1],
            "best first": rising,
            "best midway": np.roll(rising, len(rising) // 2),
            "natural": np.lexsort((self.flips ^ target).T),
            "shuffled": rng.permutation(rising),
        }[recipe.order]
        # The points around the core come after it, before it, or on both sides.
        places = np.roll(np.arange(points), rng.integers(points - len(natural) + 1))
        table = np.where(self.flips ^ target, 1, -1)[order][:, places]
        return spec.Problem(
            tuple(self.mass[x] for x in places),
            tuple((1 + self.margins[x] * (1 if target[x] else -1)) / 2 for x in places),
            tuple(map(tuple, table.tolist())),
            positions(points),
        )

    def _add_point(
        self, mass: Fraction, margin: Fraction, flipped: Mask, *, always: bool = False
    ) -> None:
        if mass or always:
            self.mass.append(mass)
            self.margins.append(margin)
            self.flips = np.column_stack([self.flips, flipped])

    def _add_rival_at_last_point(self, gap: float) -> None:
        self.flips = np.vstack([self.flips, np.arange(len(self.mass)) == len(self.mass) - 1])
        self.gaps = np.append(self.gaps, gap)


def positions(points: int) -> tuple[tuple[Fraction, ...], ...]:
    """One feature, for learners that need some: each point's place on a line."""
    return tuple((Fraction(x),) for x in range(points))
