"""Describe hard problems, in which some hypothesis has excess error just above ε.

A recipe puts a class on a *core* of points, and scales the core's mass and noise until one of its
gaps has the wanted size. The rest of the mass lies around the core.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

import numpy as np

from properties.problems.shapes import ON_POINTS

FEW_POINTS = 12
JUST_ABOVE, BARELY_ABOVE = Fraction(1001, 1000), Fraction(100_001, 100_000)
"""The first is easier to read. At δ = 10⁻¹² it would hide 3% of a failure rate."""

CHOICES: Mapping[str, Sequence[Any]] = {
    "shape": ("star",) * 4 + ("thresholds",) * 2 + ("shell", *ON_POINTS),
    "depth": (0, 0, 0, 0, 0.3, 0.6, 1),
    "stretch": (JUST_ABOVE,) * 4
    + (BARELY_ABOVE,) * 8
    + tuple(map(Fraction, ("1/10", "1/2", "3/2", "2", "4", "16"))),
    "skew": ("equal",) * 5 + ("doubling", "one heavy", "decades"),
    "noise": ("most",) * 4 + ("least", "least", "between", "slight"),
    "margins": ("even",) * 4 + ("mixed", "opposed"),
    "around": ("plain",) * 4
    + ("far rival", "coin flips", "coin flips", "noisy", "null point", "near twin", "copies")
    + ("spread",),
    "order": ("worst first",) * 3 + ("best first",) * 2 + ("natural", "shuffled", "best midway"),
    "signs": ("natural", "natural", "negated", "random", "core positive", "core negative"),
}
"""Repeats are weights."""
NEAR_TIES: Mapping[str, Sequence[Any]] = {
    "shape": ("spokes", "spokes", "scatter"),
    "size": (3, 3, 4),
    "skew": ("alternating",),
    "noise": ("least", "least", "slight"),
    "depth": (0, 0.6, 1, 1),
}
"""Opposed margins cancel only on these masses, and in a class that lacks the Bayes classifier."""
CLASSIC: Mapping[str, Sequence[Any]] = {
    "stretch": (BARELY_ABOVE,),
    "noise": ("most", "most", "most", "least"),
    "around": ("plain", "plain", "far rival", "coin flips"),
    "order": ("worst first", "worst first", "best first"),
    "signs": CHOICES["signs"],
}
"""The constructions of lower bounds: stars of equal masses, with the first of the other choices."""
MANY_RIVALS = (("most", "worst first"), ("least", "best first"))
"""The noise and the order of the largest tables."""
SIZES = {False: (1, 1, 1, 2, 2, 3, 4, 6, 9, 10, 10, 10), True: (20, 40, 99, 200, 300)}


@dataclass(frozen=True)
class Recipe:
    large: bool
    size: int
    """The points of the core, if they fit."""
    shape: str
    depth: float
    """Which of the gaps is scaled: from 0, the smallest, to 1."""
    stretch: Fraction
    """That gap, over ε."""
    skew: str
    noise: str
    margins: str
    """How the noise differs between the points, as far as the model allows."""
    around: str
    order: str
    signs: str
    seed: int
    pieces: int = 1
    """Each point is split into so many alike ones."""

    @property
    def is_classic(self) -> bool:
        return all(getattr(self, name) in CLASSIC.get(name, CHOICES[name][:1]) for name in CHOICES)


_FIRST = {name: choices[0] for name, choices in CHOICES.items()}
PLAINEST = replace(Recipe(large=False, size=1, seed=0, **_FIRST), stretch=BARELY_ABOVE)


def pick(rng: np.random.Generator, choices: Sequence[Any]) -> Any:
    return choices[int(rng.integers(len(choices)))]


def draw_recipe(rng: np.random.Generator, *, large: bool, classic: bool = False) -> Recipe:
    options = {**CHOICES, "size": SIZES[large]}
    if classic:
        options |= {name: CLASSIC.get(name, choices[:1]) for name, choices in CHOICES.items()}
    chosen = {name: pick(rng, choices) for name, choices in options.items()}
    if chosen["margins"] == "opposed" and not large:
        chosen |= {name: pick(rng, choices) for name, choices in NEAR_TIES.items()}
    elif chosen["skew"] != "equal":
        # It is the heavy points that a learner blind to the masses gets wrong.
        chosen["depth"] = pick(rng, (chosen["depth"], 1))
    return Recipe(large, seed=int(rng.integers(2**32)), **chosen)


def vary(recipe: Recipe, rng: np.random.Generator) -> Recipe:
    """The recipe with one choice made differently."""
    options = {**CHOICES, "size": SIZES[recipe.large]}
    name = pick(rng, ["size", *options])
    others = [value for value in options[name] if value != getattr(recipe, name)]
    return replace(recipe, **{name: pick(rng, others)})


def plainer(recipe: Recipe) -> Iterator[Recipe]:
    """The recipe with a small core, or with its choices set back to the first: all, then each."""
    changes = [{name: value} for name, value in _FIRST.items() if value != getattr(recipe, name)]
    if recipe.pieces > 1:
        changes += [{"pieces": recipe.pieces // k} for k in (10, 2) if recipe.pieces >= k]
    if recipe.large:
        changes.insert(0, {"large": False, "size": max(SIZES[False])})
    elif recipe.size > 1:
        changes += [{"size": recipe.size // 2}, {"size": recipe.size - 1}]
    if len(changes) > 4:
        changes.insert(0, _FIRST)
    return (replace(recipe, **change) for change in changes)
