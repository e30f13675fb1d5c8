"""The likelihood ratio dP/dQ of each tilted draw has mean 1 under the tilt.

Each mixture has a member that changes nothing and one other. So a weight is from 0 to 2, and the
sequential test of `verify` can be put to both the weight and 2 less the weight.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from impl.assumption import Assumption
from impl.coins.generator import own_coins
from impl.problem import Problem
from impl.sphere import Sphere, SphereTask
from impl.task import Conditions, Task
from impl.tilt import Plan, Shift, Tilt
from impl.transcript import Transcript
from properties.checking.universal import Property
from properties.core.results import Json, Result, Verdict
from properties.core.search import Search
from properties.core.seeds import derive_seed
from properties.core.witnesses import make_witness
from properties.statistical.sequential import Sample

RUNS = 600
"""Of each draw, at effort 1."""
NATS = -math.log(1e-12)
"""An honest draw reaches this much evidence, on either side, with probability at most 10⁻¹²."""

Draw = Callable[[int], Transcript]
"""One tilted run, from its seed."""


def _shifted(method: str, *arguments: Any, calls: int = 1, **options: Any) -> Draw:
    def draw(seed: int) -> Transcript:
        shifts = Shift(0, 0, 1), Shift(1.5 if seed % 2 else -1.5, 0, 3)
        rng = own_coins(seed, Tilt((), 0, 0, shifts=shifts, **options), transcript := Transcript())
        for _ in range(calls):
            getattr(rng, method)(*arguments)
        return transcript

    return draw


SHIFTED = {
    "random": _shifted("random", 4),
    "random, one at a time": _shifted("random", calls=4),
    "random, about a cut": _shifted("random", 4, cut=0.3),
    "uniform": _shifted("uniform", -1, 2, 3),
    "integers": _shifted("integers", 0, 5, 3),
    "integers, of a wide range": _shifted("integers", 0, 1000, 3),
    "choice": _shifted("choice", [4.0, 1.0, 2.0], 3, True, [0.2, 0.3, 0.5]),
    "multinomial": _shifted("multinomial", 20, [0.2, 0.3, 0.5], calls=2),
    "binomial": _shifted("binomial", [30, 5, 12], [0.2, 0.9, 0.5]),
    "binomial, by call": _shifted("binomial", 9, 0.4, 3, calls=2, by_call=True),
    "poisson": _shifted("poisson", 6, 3),
    "normal": _shifted("normal", 1, 2, 3),
    "normal, in turns": _shifted("normal", 1, 2, 3, calls=2, by_call=True, alternates=True),
    "standard_normal": _shifted("standard_normal", 3),
    "lognormal": _shifted("lognormal", 0, 1, 3),
    "laplace": _shifted("laplace", 0, 1, 3),
    "beta": _shifted("beta", 2, 3, 3),
    "gamma": _shifted("gamma", 3, 2, 3),
    "standard_gamma": _shifted("standard_gamma", 0.5, 3),
    "exponential": _shifted("exponential", 2, 3),
    "standard_exponential": _shifted("standard_exponential", 3),
    "chisquare": _shifted("chisquare", 4, 3),
    "geometric": _shifted("geometric", 0.3, 3),
}

_NOISY = Problem([[1, 1, 1], [-1, -1, 1]], [0.2, 0.1, 0.7], [0.9, 0.8, 0.6])
_NOTHING = Plan(0, start=99)


def _picked(pick: Callable[[Task, Any], object], coins: int = 1) -> Draw:
    """`pick` gets the task, and a sample of 40 points."""
    tilt = Tilt((_NOTHING, Plan(0.3, coins=coins)), 0, math.inf)

    def draw(seed: int) -> Transcript:
        task = Task(_NOISY, Conditions(Assumption(), tilt=tilt), seed)
        pick(task, task.draw(40))
        return task._transcript

    return draw


def _listed(counts: Any) -> Any:
    return np.arange(len(counts)).repeat(counts)


PICKED = {
    "multivariate_hypergeometric": _picked(lambda t, c: t.rng.multivariate_hypergeometric(c, 15)),
    "the rest of a pool": _picked(lambda t, c: t.rng.multivariate_hypergeometric(c, 25), -1),
    "binomial": _picked(lambda t, c: t.rng.binomial(c, 0.4)),
    "binomial, of labels": _picked(lambda t, c: t.rng.binomial(t.label(c), 0.4)),
    "poisson": _picked(lambda t, c: t.rng.poisson(c / 2)),
    "multinomial": _picked(lambda t, c: t.rng.multinomial(20, c / 40)),
    "choice": _picked(lambda t, c: t.rng.choice(3, 20, p=t.mass)),
    "choice, without replacement": _picked(lambda t, c: t.rng.choice(_listed(c), 15, False)),
    "integers": _picked(lambda t, c: t.rng.integers(40, size=20)),
    "random": _picked(lambda t, c: t.rng.random(40)),
    "random, in a stream": _picked(
        lambda t, c: [t.rng.random() for _ in zip(range(8), t.stream(), strict=False)]
    ),
    "permutation": _picked(lambda t, c: t.rng.permutation(40)),
    "shuffle": _picked(lambda t, c: t.rng.shuffle(_listed(c))),
}

_WEDGES = Tilt((_NOTHING, Plan(1)), 0.05, math.inf)
_LEANING = replace(_WEDGES, plans=(), shifts=(Shift(0, 0, 1), Shift(1.5, 0, 20)))


def _on_the_sphere(use: Callable[[SphereTask], object], flip: float, tilt: Tilt) -> Draw:
    def draw(seed: int) -> Transcript:
        use(task := SphereTask(Sphere(3, flip), Conditions(Assumption(), tilt=tilt), seed))
        return task._transcript

    return draw


ON_THE_SPHERE = {
    "points": _on_the_sphere(lambda t: t.draw(20), 0, _WEDGES),
    "a band": _on_the_sphere(lambda t: t.draw(12, near=[1, 0, 0], width=0.3), 0, _WEDGES),
    "labels": _on_the_sphere(lambda t: t.label(t.draw(30)), 0.2, _WEDGES),
    "leaning points": _on_the_sphere(lambda t: t.draw(20), 0, _LEANING),
}


def _fault(draw: Draw, seeds: Iterable[int]) -> str | None:
    weights = [min(2.0, math.exp(min(draw(seed).log_weight(), 1))) for seed in seeds]
    for side in (weights, [2 - weight for weight in weights]):
        if Sample(len(side), Counter(side)).evidence(1) >= NATS:
            return f"the mean weight of {len(weights):,} runs is {np.mean(weights):.3g}, and not 1"
    return None


def _mean_weight_is_one(id: str, statement: str, draws: Mapping[str, Draw]) -> Property:
    """Each draw is tested, and none is left to a strategy's choice."""

    def examine(search: Search, names: Iterable[str] = draws) -> Result:
        runs, first = math.ceil(RUNS * search.effort), derive_seed(search.seed, id)
        for name in names:
            # Odd and even seeds shift in opposite directions, in which a fault might cancel.
            halves = (range(first + start, first + runs, 2) for start in (0, 1))
            if fault := next(filter(None, (_fault(draws[name], half) for half in halves)), None):
                witness = make_witness("property", id, arguments=[name])
                return Result(id, Verdict.REFUTED, f"{name}: {fault}", witness, statement)
        return Result(id, Verdict.SUPPORTED, f"held in {runs:,} runs of each draw", None, statement)

    def recheck(witness: Json, search: Search) -> Result:
        saved = [name for name in draws if witness.get("arguments") == [name]]
        return examine(replace(search, effort=4 * search.effort), saved or draws)

    return Property(id, statement, "", examine, recheck)


COINS = (
    _mean_weight_is_one(
        "shifted-coins-have-mean-weight-one",
        "For each method of task.rng that is shifted, the likelihood ratio has mean 1.",
        SHIFTED,
    ),
    _mean_weight_is_one(
        "tilted-picks-have-mean-weight-one",
        "For each way to pick among the points with task.rng, the likelihood ratio has mean 1.",
        PICKED,
    ),
    _mean_weight_is_one(
        "tilted-spheres-have-mean-weight-one",
        "For the points and labels of a tilted sphere, the likelihood ratio has mean 1.",
        ON_THE_SPHERE,
    ),
)
