"""Carry values between spec's exact world and impl's floats."""

import math
from fractions import Fraction

import numpy as np

import spec
from impl.assumption import Assumption
from impl.problem import Problem as FastProblem


def to_fast(problem: spec.Problem) -> FastProblem:
    return FastProblem(
        np.array(problem.hypotheses, dtype=np.int8),
        np.array(problem.mass, dtype=np.float64),
        np.array(problem.positive, dtype=np.float64),
        None if problem.features is None else np.array(problem.features, dtype=np.float64),
    )


def as_written(number: float) -> Fraction:
    """The short fraction or decimal that a float was typed as: 0.1 is 1/10, and 1/3 is 1/3."""
    short = Fraction(number).limit_denominator(10_000)
    return short if float(short) == number else Fraction(repr(float(number)))


def satisfies(problem: spec.Problem, assumption: Assumption) -> bool:
    """Whether a problem lies, exactly, in a noise model."""
    if assumption.flip is not None:
        return spec.has_random_classification_noise(problem, as_written(assumption.flip))
    if assumption.beta is not None and assumption.c is not None:
        # The exact test raises to β's numerator and denominator. Rounding β down keeps them small,
        # and only narrows the model.
        beta = as_written(assumption.beta)
        beta = beta if beta.denominator <= 1000 else Fraction(int(beta * 1000), 1000)
        return spec.has_tsybakov_noise(problem, beta, as_written(assumption.c))
    return assumption.name == "agnostic" or spec.is_realizable(problem)


def least_margin(noisier: Fraction, beta: float, c: float) -> Fraction:
    """A t just above the solution of P = C·t^(1/β), where P is the mass that is this noisy."""
    # Rounding β down only raises t, and covers the rounding that the exact test makes.
    exact = (float(noisier) / c) ** (math.floor(beta * 1000) / 1000)
    return Fraction(math.floor(exact * (1 + 1e-9) * 10**6) + 1, 10**6)
