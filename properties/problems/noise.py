"""The noise models. To add one, write a subclass of NoiseModel and list it in NOISE_MODELS.

The *margin* of a point is 1/2 − η(x), where η(x) is the chance that a label contradicts h*.
"""

import math
from collections.abc import Mapping
from decimal import ROUND_CEILING, Context
from fractions import Fraction
from typing import ClassVar

import numpy as np

import spec
from impl.arrays import Counts, Floats
from impl.assumption import Assumption
from impl.problem import TIE, Problem
from properties.core.errors import InputError
from properties.core.tolerances import ROUNDING
from properties.problems.conversion import as_written
from properties.problems.notation import Parameter, parse

HALF = Fraction(1, 2)


class NoiseModel(Assumption):
    """The base class is the agnostic model. Every other one keeps the Bayes classifier in H."""

    parameters: ClassVar[Mapping[str, Parameter]] = {}
    examples: ClassVar[tuple[str, ...]] = ("agnostic",)
    """Messages quote the first, and the suites and tests try them all."""
    has_one_rate: ClassVar[bool] = False

    @property
    def is_agnostic(self) -> bool:
        return type(self) is NoiseModel

    def validate(self) -> None:
        """Refuse what the ranges of the parameters let through."""

    def contains(self, problem: spec.Problem) -> bool:
        """Decide in exact arithmetic whether a problem lies in the model."""
        return True

    def least_margin(self, noisier: Fraction) -> Fraction:
        """The narrowest margin allowed at a point, if this much mass is at least as noisy."""
        return Fraction(0)

    def least_mass(self, gap: Fraction) -> Fraction | None:
        """The mass s with 2s·least_margin(s) = gap, if the least margin depends on the mass."""
        return None

    def margin_profile(self, noisier: Floats) -> Floats:
        """The least margin at each of these masses, relative to that at mass 1."""
        return np.ones(len(noisier))

    def fault(self, problem: Problem) -> str | None:
        """Say what keeps a problem out of the model. It works in floats, and needs no table."""
        if self.is_agnostic:
            return None
        points = problem.mass.nonzero()[0]
        says_plus = problem.hypotheses.row(problem.best) > 0
        flips = np.where(says_plus, 1 - problem.positive, problem.positive)[points]
        if flips.max() >= 0.5:
            return (
                f"the best hypothesis is wrong on point {points[flips.argmax()]} with probability "
                f"{flips.max():.4g}, and the model needs less than 1/2 everywhere"
            )
        return self._fault(points, problem.mass[points], flips)

    def _fault(self, points: Counts, mass: Floats, flips: Floats) -> str | None:
        """The model's own part of `fault`, given η(x) < 1/2 on the support."""
        raise NotImplementedError


class Realizable(NoiseModel):
    examples = ("realizable",)
    has_one_rate = True

    def contains(self, problem: spec.Problem) -> bool:
        return spec.is_realizable(problem)

    def least_margin(self, noisier: Fraction) -> Fraction:
        return HALF

    def fault(self, problem: Problem) -> str | None:
        says_plus = problem.hypotheses.row(problem.best) > 0
        if (problem.positive != says_plus)[problem.mass > 0].any():
            return f"the best hypothesis has error {problem.best_error:.4g}, not 0"
        return None


class RandomClassificationNoise(NoiseModel):
    flip: float
    parameters: ClassVar = {"flip": Parameter(most=HALF)}
    examples = ("rcn:flip=0.1", "rcn:flip=0.4")
    has_one_rate = True

    def validate(self) -> None:
        if self.flip >= 0.5:
            raise InputError(f"flip must be at least 0 and below 1/2, not {self.flip:g}")

    def contains(self, problem: spec.Problem) -> bool:
        return spec.has_random_classification_noise(problem, as_written(self.flip))

    def least_margin(self, noisier: Fraction) -> Fraction:
        return HALF - as_written(self.flip)

    def _fault(self, points: Counts, mass: Floats, flips: Floats) -> str | None:
        rate = f"labels are flipped at the rate {flips.min():.12g}"
        # 1 − p is only as accurate as p, however small it is.
        if flips.max() - flips.min() > TIE:
            return (
                f"{rate} on point {points[flips.argmin()]} "
                f"and {flips.max():.12g} on point {points[flips.argmax()]}, not at one rate"
            )
        return f"{rate}, more than {self.flip:.12g}" if flips.min() > self.flip + TIE else None


class Tsybakov(NoiseModel):
    beta: float
    c: float
    parameters: ClassVar = {
        "beta": Parameter(None, Fraction(1, 100), 100),
        "c": Parameter(None, 1, 10**300),
    }
    examples = ("tsybakov:beta=1,c=2", "tsybakov:beta=2,c=3")

    def validate(self) -> None:
        if self.c < 2 ** (1 / self.beta):
            raise InputError(
                f"no problem has Tsybakov noise with beta={self.beta:g} and c={self.c:g}: "
                f"t = 1/2 needs c ≥ 2^(1/beta) = {2 ** (1 / self.beta):.6g}"
            )

    def contains(self, problem: spec.Problem) -> bool:
        # The exact test raises to β's numerator and denominator. Rounding β down keeps them small,
        # and only narrows the model.
        beta = as_written(self.beta)
        beta = beta if beta.denominator <= 1000 else Fraction(int(beta * 1000), 1000)
        return spec.has_tsybakov_noise(problem, beta, as_written(self.c))

    def least_margin(self, noisier: Fraction) -> Fraction:
        # Rounding β down only raises the margin, and covers the rounding in `contains`.
        exact = (float(noisier) / self.c) ** (math.floor(self.beta * 1000) / 1000)
        return min(HALF, Fraction(math.floor(exact * (1 + 1e-9) * 10**6) + 1, 10**6))

    def least_mass(self, gap: Fraction) -> Fraction:
        mass = math.exp((math.log(gap / 2) + self.beta * math.log(self.c)) / (1 + self.beta))
        return Fraction(f"{mass * 1.0001:.5g}")

    def margin_profile(self, noisier: Floats) -> Floats:
        return np.asarray(noisier ** min(self.beta, 8))

    def _fault(self, points: Counts, mass: Floats, flips: Floats) -> str | None:
        order = (0.5 - flips).argsort()
        with np.errstate(divide="ignore", over="ignore"):
            least = (mass[order].cumsum() / (0.5 - flips[order] + TIE) ** (1 / self.beta)).max()
        if least <= self.c * (1 + len(mass) * TIE + float(ROUNDING)):
            return None
        c = float(Context(prec=6, rounding=ROUND_CEILING).create_decimal(least))
        return f"too many labels are nearly coin flips: at beta={self.beta:g} it needs c ≥ {c:g}"


NOISE_MODELS: Mapping[str, type[NoiseModel]] = {
    "realizable": Realizable,
    "rcn": RandomClassificationNoise,
    "tsybakov": Tsybakov,
    "agnostic": NoiseModel,
}
EXAMPLES = tuple(text for model in NOISE_MODELS.values() for text in model.examples)


def noise_model(given: str | Assumption | None) -> NoiseModel:
    """Read a noise model such as "rcn:flip=0.2". None is the agnostic model."""
    if not isinstance(given, str | Assumption | None):
        raise InputError(f"assume must name a noise model, not {given!r:.60}")
    name, values = parse("agnostic" if given is None else str(given), "noise model", NOISE_MODELS)
    kind = NOISE_MODELS[name]
    if None in values.values():
        needed = " and ".join(values)
        raise InputError(f"the noise model {name} takes {needed}, as in {kind.examples[0]}")
    model = kind(name, **{key: float(value) for key, value in values.items()})
    model.validate()
    return model
