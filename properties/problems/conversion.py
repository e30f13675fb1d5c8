"""Carry values between spec's exact world and impl's floats."""

from fractions import Fraction

import numpy as np

import spec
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


def to_exact(problem: FastProblem) -> spec.Problem:
    weights = [as_written(weight) for weight in (problem.mass / problem.mass.max()).tolist()]
    total = sum(weights, Fraction(0))
    features = problem.features
    return spec.Problem(
        tuple(weight / total for weight in weights),
        tuple(map(as_written, problem.positive.tolist())),
        tuple(map(tuple, problem.predictions.tolist())),
        None if features is None else tuple(tuple(map(as_written, x)) for x in features.tolist()),
    )
